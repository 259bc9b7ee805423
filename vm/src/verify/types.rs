//! Types, and the values that an image may give them.

use rustc_hash::FxHashMap;

use super::{Checked, Verifier, each, ensure, row};
use crate::image::{NONE, Type, TypeId, Value};
use crate::limits::TYPE_DEPTH;

impl Verifier<'_> {
    #[inline(never)]
    pub(super) fn types(&mut self) -> Checked {
        let image = self.image;
        let mut first_of_shape: FxHashMap<Type, TypeId> = FxHashMap::default();
        each(&image.types, "type", |&ty| {
            let canonical = |inner| Checked::Ok(*row(&self.firsts, inner, "type")?);
            let shape = match ty {
                Type::Bool | Type::Int | Type::Text | Type::Entity(None) => ty,
                Type::Entity(Some(kind)) => {
                    row(&image.kinds, kind, "kind").map(|_| Type::Entity(None))?
                }
                Type::Enum(id) => row(&image.enums, id, "enum").map(|_| ty)?,
                Type::Record(id) => row(&image.records, id, "record").map(|_| ty)?,
                Type::List(element) => Type::List(canonical(element)?),
                Type::Map(key, value) => {
                    ensure!(
                        !is_compound(self.shape(key)?),
                        "a map's key is a collection or a record"
                    );
                    Type::Map(canonical(key)?, canonical(value)?)
                }
                Type::Optional(inner) => {
                    let shape = self.shape(inner)?;
                    ensure!(
                        !matches!(image.types[inner as usize], Type::Optional(_)),
                        "it is optional twice"
                    );
                    shape
                }
            };
            self.firsts.push(*first_of_shape.entry(shape).or_insert(self.shapes.len() as TypeId));
            self.shapes.push(shape);
            self.cases.push(self.count_cases(shape));
            Ok(())
        })?;
        let mut depths = vec![None; image.types.len()];
        (0..)
            .take(image.types.len())
            .try_for_each(|ty| self.depth(ty, 0, &mut depths).map(drop))?;
        each(&image.enums, "enum", |it| {
            self.named(it.name, || each(&it.cases, "case", |&case| self.string(case)))
        })
    }

    /// How many collections and records lie within each other in a type that is itself inside `outside`.
    fn depth(&self, ty: TypeId, outside: usize, known: &mut [Option<usize>]) -> Checked<usize> {
        let too_deep =
            || format!("type {ty} contains itself, or nests more than {TYPE_DEPTH} deep");
        let depth = match (self.shape(ty)?, known[ty as usize]) {
            _ if outside > TYPE_DEPTH => return Err(too_deep()),
            (_, Some(depth)) => depth,
            (Type::List(inner) | Type::Map(_, inner), _) => {
                1 + self.depth(inner, outside + 1, known)?
            }
            (Type::Record(id), _) => {
                let fields = &self.image.records[id as usize].fields;
                ensure!(
                    fields.len() <= 256,
                    "record {id} has more fields than an instruction can name"
                );
                let deeper =
                    |most: usize, ty| Checked::Ok(most.max(self.depth(ty, outside + 1, known)?));
                1 + fields.iter().map(|field| field.ty).try_fold(0, deeper)?
            }
            _ => 0,
        };
        known[ty as usize] = Some(depth);
        if depth > TYPE_DEPTH { Err(too_deep()) } else { Ok(depth) }
    }

    /// Checks that a value written in the image is one of this type.
    #[inline(always)]
    pub(super) fn value(&self, value: Value, ty: TypeId) -> Checked {
        let is_case = u64::from(value as u32) < *row(&self.cases, ty, "type")?;
        if is_case | (value == NONE) { Ok(()) } else { self.constant(value, ty) }
    }

    fn constant(&self, value: Value, ty: TypeId) -> Checked {
        let shape = self.shapes[ty as usize];
        let found =
            self.image.constants.get(value as usize).map(|it| self.firsts.get(it.ty as usize));
        ensure!(
            is_compound(shape) && found == Some(self.firsts.get(ty as usize)),
            "{value} is not a value of {shape:?}"
        );
        Ok(())
    }

    /// How many values a shape has, counting from zero. Those of a compound one are among the constants.
    fn count_cases(&self, shape: Type) -> u64 {
        let image = self.image;
        match shape {
            Type::Int => 1 << Value::BITS,
            Type::Bool => 2,
            Type::Text => image.strings.ends.len() as u64,
            Type::Entity(_) => image.entities.len() as u64,
            Type::Enum(id) => image.enums[id as usize].cases.len() as u64,
            _ => 0,
        }
    }

    #[inline(never)]
    pub(super) fn constants(&self) -> Checked {
        let image = self.image;
        each(&image.records, "record", |record| {
            self.string(record.name)?;
            each(&record.fields, "field", |field| {
                self.named(field.name, || self.value(field.default.unwrap_or(NONE), field.ty))
            })
        })?;
        let mut start = 0;
        each(&image.constants, "constant", |constant| {
            let items =
                image.pool.get(start..constant.end as usize).ok_or("it lies outside the pool")?;
            start = constant.end as usize;
            match self.shape(constant.ty)? {
                Type::List(element) => {
                    items.iter().try_for_each(|&value| self.value(value, element))
                }
                Type::Map(key, value) => {
                    let (entries, []) = items.as_chunks::<2>() else {
                        return Err("a key has no value".into());
                    };
                    entries.iter().try_for_each(|entry| {
                        self.value(entry[0], key).and(self.value(entry[1], value))
                    })
                }
                Type::Record(id) => {
                    let fields = &image.records[id as usize].fields;
                    ensure!(
                        items.len() == fields.len(),
                        "it has {} of {} fields",
                        items.len(),
                        fields.len()
                    );
                    items
                        .iter()
                        .zip(fields)
                        .try_for_each(|(&value, field)| self.value(value, field.ty))
                }
                shape => Err(format!("{shape:?} has no elements")),
            }
        })
    }
}

fn is_compound(shape: Type) -> bool {
    matches!(shape, Type::List(_) | Type::Map(..) | Type::Record(_))
}
