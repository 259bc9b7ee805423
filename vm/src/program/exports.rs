//! Finding what an image exports, and checking that it is what the caller expects.

use super::{LoadError, Program};
use crate::image::{Exported, FunctionId, Image, KindId, StringId, TypeId, Value};
use crate::native::Shape;

impl Program {
    pub fn export(&self, name: &str) -> Option<Exported> {
        self.exports_named(name).next()
    }

    pub fn function(
        &self,
        name: &str,
        parameters: &[Shape],
        result: Option<Shape>,
    ) -> Result<FunctionId, LoadError> {
        self.find("function", name, |item| {
            let Exported::Function(id) = item else { return None };
            let function = self.image.functions[id as usize];
            let takes = usize::from(function.parameters) == parameters.len()
                && self
                    .image
                    .register_types(id)
                    .iter()
                    .zip(parameters)
                    .all(|(&ty, &shape)| self.has_shape(ty, shape));
            let gives = match (function.result, result) {
                (Some(ty), Some(shape)) => self.has_shape(ty, shape),
                (found, expected) => found.is_none() && expected.is_none(),
            };
            (takes && gives).then_some(id)
        })
    }

    pub fn property(&self, name: &str, shape: Shape) -> Result<u32, LoadError> {
        self.find("property", name, |item| match item {
            Exported::Property(id)
                if self.has_shape(self.image.properties[id as usize].ty, shape) =>
            {
                Some(id)
            }
            _ => None,
        })
    }

    pub fn global(&self, name: &str, shape: Shape) -> Result<u32, LoadError> {
        self.find("variable", name, |item| match item {
            Exported::Global(id) if self.has_shape(self.image.globals[id as usize].ty, shape) => {
                Some(id)
            }
            _ => None,
        })
    }

    pub fn constant(&self, name: &str, shape: Shape) -> Result<Value, LoadError> {
        self.find("constant", name, |item| match item {
            Exported::Constant(ty, value) if self.has_shape(ty, shape) => Some(value),
            _ => None,
        })
    }

    pub fn flag(&self, name: &str) -> Result<u32, LoadError> {
        self.find("flag", name, |item| if let Exported::Flag(id) = item { Some(id) } else { None })
    }

    pub fn kind(&self, name: &str) -> Result<KindId, LoadError> {
        self.find("kind", name, |item| if let Exported::Kind(id) = item { Some(id) } else { None })
    }

    pub fn record(&self, name: &str) -> Result<u32, LoadError> {
        self.find(
            "record",
            name,
            |item| if let Exported::Record(id) = item { Some(id) } else { None },
        )
    }

    /// The position of a record's field.
    pub fn field(&self, record: u32, name: &str, shape: Shape) -> Result<usize, LoadError> {
        let mut fields =
            self.image.records.get(record as usize).into_iter().flat_map(|record| &record.fields);
        let found = fields
            .position(|field| self.is_named(field.name, name) && self.has_shape(field.ty, shape));
        found.ok_or_else(|| lacks("field", name))
    }

    /// The values of some cases of an exported enum.
    pub(crate) fn cases<const N: usize>(
        &self,
        name: &str,
        wanted: [&str; N],
    ) -> Result<[Value; N], LoadError> {
        let cases = self.find("enum", name, |item| match item {
            Exported::Enum(id) => Some(&self.image.enums[id as usize].cases),
            _ => None,
        })?;
        let mut values = [0; N];
        for (value, case) in values.iter_mut().zip(wanted) {
            let found = cases.iter().position(|&it| self.is_named(it, case));
            *value = found.ok_or_else(|| lacks("case", case))? as Value;
        }
        Ok(values)
    }

    /// The library's value for each [`Role`](crate::image::Role).
    pub fn roles(&self) -> Result<[Value; 3], LoadError> {
        self.cases("SlotRole", ["targetSlot", "itemSlot", "toolSlot"])
    }

    #[inline]
    fn is_named(&self, id: StringId, name: &str) -> bool {
        self.image.strings.bytes(id) == Some(name.as_bytes())
    }

    fn exports_named(&self, name: &str) -> impl Iterator<Item = Exported> {
        let Image { exports, strings, .. } = &self.image;
        let first = exports.partition_point(|it| strings.bytes(it.name) < Some(name.as_bytes()));
        exports[first..]
            .iter()
            .take_while(move |export| self.is_named(export.name, name))
            .map(|export| export.item)
    }

    fn find<T>(
        &self,
        what: &str,
        name: &str,
        accept: impl Fn(Exported) -> Option<T>,
    ) -> Result<T, LoadError> {
        self.exports_named(name).find_map(accept).ok_or_else(|| lacks(what, name))
    }

    fn has_shape(&self, ty: TypeId, shape: Shape) -> bool {
        shape.describes(self.shape(ty), &self.shapes)
    }
}

fn lacks(what: &str, name: &str) -> LoadError {
    LoadError::Invalid(format!("it exports no {what} `{name}` of the expected type"))
}
