//! Checks every index, jump, register, type and effect of an image, once, before anything runs.
//!
//! Each pass is kept out of line. A browser compiles a busy function again, and a large one holds up the page.

mod code;
mod located;
mod tables;
mod types;

use crate::image::{Image, StringId, Type, TypeId};
use crate::markup::excerpt;
use crate::native::Native;

/// What is wrong, and where.
type Checked<T = ()> = Result<T, String>;

macro_rules! ensure {
    ($test:expr, $($message:tt)*) => {
        if !$test {
            return Err(format!($($message)*));
        }
    };
}
use ensure;

/// What the verifier works out, and the machine needs.
pub(crate) struct Findings {
    /// Each type with its kinds and optionality erased. Equal shapes are equal values.
    pub shapes: Vec<Type>,
    pub natives: Vec<Native>,
    /// Where each `Count` of a map is.
    pub map_counts: Vec<usize>,
}

struct Verifier<'a> {
    image: &'a Image,
    shapes: Vec<Type>,
    /// For each type, the first of the same shape.
    firsts: Vec<TypeId>,
    /// For each type, how many values it has that are not constants.
    cases: Vec<u64>,
    natives: Vec<Native>,
}

pub(crate) fn verify(image: &Image) -> Checked<Findings> {
    let mut verifier = Verifier {
        image,
        shapes: Vec::new(),
        firsts: Vec::new(),
        cases: Vec::new(),
        natives: Vec::new(),
    };
    verifier.strings()?;
    verifier.types()?;
    verifier.tables()?;
    let map_counts = verifier.code()?;
    let Verifier { shapes, natives, .. } = verifier;
    Ok(Findings { shapes, natives, map_counts })
}

#[inline]
fn row<'a, T>(table: &'a [T], index: impl Into<u32>, what: &str) -> Checked<&'a T> {
    let index = index.into();
    table.get(index as usize).ok_or_else(|| missing(what, index))
}

#[cold]
fn missing(what: &str, index: u32) -> String {
    format!("there is no {what} {index}")
}

/// Checks each row of a table, and says which was at fault.
#[inline]
fn each<T>(table: &[T], what: &str, mut check: impl FnMut(&T) -> Checked) -> Checked {
    for (index, row) in table.iter().enumerate() {
        if let Err(problem) = check(row) {
            return Err(at_row(what, index, problem));
        }
    }
    Ok(())
}

#[cold]
fn at_row(what: &str, index: usize, problem: String) -> String {
    format!("{what} {index}: {problem}")
}

impl Verifier<'_> {
    #[inline]
    fn string(&self, id: StringId) -> Checked {
        row(&self.image.strings.ends, id, "string").map(drop)
    }

    #[inline]
    fn shape(&self, ty: TypeId) -> Checked<Type> {
        row(&self.shapes, ty, "type").copied()
    }

    /// Checks something that has a name, and gives the name if it is at fault.
    fn named(&self, name: StringId, check: impl FnOnce() -> Checked) -> Checked {
        self.string(name)?;
        check().map_err(|problem| self.under_name(name, problem))
    }

    #[cold]
    fn under_name(&self, name: StringId, problem: String) -> String {
        format!("`{}`: {problem}", excerpt(self.image.strings.get(name)))
    }
}
