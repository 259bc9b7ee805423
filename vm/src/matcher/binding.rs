//! Ways to find the library's exported functions, enums and records, checking their types once.

use crate::image::{NONE, Value};
use crate::{LoadError, Machine, Program, Shape};

/// Declares a table of the library's exported functions, and finds them in a program.
macro_rules! hooks {
    (@result) => { None };
    (@result $shape:tt) => { Some(hooks!(@shape $shape)) };
    (@shape [$element:ident]) => { Shape::List(&Shape::$element) };
    (@shape $shape:ident) => { Shape::$shape };
    ($table:ident { $($field:ident $name:literal ($($parameter:tt),*) $(-> $result:tt)?;)* }) => {
        #[derive(Clone, Copy)]
        pub struct $table { $(pub $field: FunctionId,)* }

        impl $table {
            pub fn find(program: &Program) -> Result<$table, LoadError> {
                Ok($table { $($field: program.function(
                    $name, &[$(hooks!(@shape $parameter)),*], hooks!(@result $($result)?),
                )?,)* })
            }
        }
    };
}
pub(crate) use hooks;

/// Declares an enum that mirrors one of the library's, with the name of each case.
macro_rules! mirrored {
    ($(#[$doc:meta])* $name:ident { $($case:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name { $($case,)* }

        impl $name {
            pub(crate) fn mirror(
                program: &$crate::Program,
            ) -> Result<$crate::matcher::Mirror<$name>, $crate::LoadError> {
                let values = program.cases(stringify!($name), [$($text),*])?;
                Ok($crate::matcher::Mirror([$($name::$case),*].into_iter().zip(values).collect()))
            }
        }
    };
}
pub(crate) use mirrored;

/// Each case of an enum, with the library's value for it.
pub struct Mirror<T>(pub Vec<(T, Value)>);

impl<T: Copy + Eq> Mirror<T> {
    pub fn value(&self, case: T) -> Value {
        self.0.iter().find(|pair| pair.0 == case).map_or(NONE, |pair| pair.1)
    }

    pub fn case(&self, value: Value) -> Option<T> {
        self.0.iter().find(|pair| pair.1 == value).map(|pair| pair.0)
    }
}

/// One of the library's records, with the places of the fields that the VM uses.
pub struct RecordType<const N: usize> {
    pub id: u32,
    pub fields: [usize; N],
}

impl<const N: usize> RecordType<N> {
    pub fn find(
        program: &Program,
        name: &str,
        wanted: [(&str, Shape); N],
    ) -> Result<Self, LoadError> {
        let id = program.record(name)?;
        let mut fields = [0; N];
        for (place, (field, shape)) in fields.iter_mut().zip(wanted) {
            *place = program.field(id, field, shape)?;
        }
        Ok(RecordType { id, fields })
    }

    pub fn make(&self, machine: &mut Machine, values: [Value; N]) -> Value {
        let fields: [_; N] = std::array::from_fn(|at| (self.fields[at], values[at]));
        machine.new_record(self.id, &fields)
    }

    pub fn read(&self, machine: &Machine, record: Value) -> [Value; N] {
        self.fields.map(|field| machine.items(record).get(field).copied().unwrap_or(NONE))
    }
}
