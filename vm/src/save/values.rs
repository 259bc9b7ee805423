//! Turns saved values into values of the types that this release gives them.

use super::restore::Restorer;
use super::{SaveError, Saved, ValueRef};
use crate::image::{NONE, Record, StringId, Type, TypeId, Value};
use crate::limits::TEXT_BYTES;
use crate::store::heap::SLOT_BYTES;

#[derive(Clone, Copy)]
pub(super) enum Converted {
    Kept(Value),
    /// It refers to something that was removed. A collection does without it.
    Gone,
    /// It is of another type, and so is any collection of it.
    Mistyped,
}

use Converted::{Gone, Kept, Mistyped};

impl Restorer<'_> {
    pub(super) fn value(&mut self, saved: ValueRef, ty: TypeId) -> Result<Converted, SaveError> {
        self.directory.budget.spend(4)?;
        if let Some(&known) = self.converted.get(&(saved, ty)) {
            return Ok(known);
        }
        self.directory.budget.spend(64)?;
        let converted =
            self.convert(self.save.values.get(saved as usize).ok_or(SaveError::Damaged)?, ty)?;
        self.converted.insert((saved, ty), converted);
        Ok(converted)
    }

    fn convert(&mut self, saved: &Saved, ty: TypeId) -> Result<Converted, SaveError> {
        let (program, image) = (self.program, &self.program.image);
        Ok(match (saved, image.types[ty as usize]) {
            (Saved::None, Type::Optional(_)) => Kept(NONE),
            (Saved::None, _) => Gone,
            (_, Type::Optional(inner)) => self.convert(saved, inner)?,
            (&Saved::Bool(truth), Type::Bool) => Kept(truth.into()),
            (&Saved::Int(number), Type::Int) if number != NONE => Kept(number),
            (&Saved::Text(text), Type::Text) => {
                let text = Some(self.string(text)?)
                    .filter(|text| text.len() <= TEXT_BYTES)
                    .ok_or(SaveError::TooLarge)?;
                self.room.spend(SLOT_BYTES + text.len())?;
                Kept(self.store.heap.new_text(text))
            }
            (&Saved::Entity(entity), Type::Entity(kind)) => self
                .entity(entity)?
                .filter(|&it| kind.is_none_or(|kind| program.is_a(it, kind)))
                .map_or(Gone, Kept),
            (&Saved::Case(name, case), Type::Enum(id)) => {
                let (now, old) =
                    (&image.enums[id as usize], [self.string(name)?, self.string(case)?]);
                match self.directory.part(old, now.name, now.cases.iter().copied())? {
                    Some(position) => Kept(position as Value),
                    None if self.directory.is_now(old[0], now.name) => Gone,
                    None => Mistyped,
                }
            }
            (Saved::List(elements), Type::List(element)) => {
                let rows = self.rows(elements.iter().map(|&it| [it]), [element])?;
                rows.map_or(Ok(Mistyped), |rows| self.object(rows.as_flattened()))?
            }
            (Saved::Map(entries), Type::Map(key, value)) => {
                let Some(mut rows) =
                    self.rows(entries.iter().map(|&entry| entry.into()), [key, value])?
                else {
                    return Ok(Mistyped);
                };
                // Entities and cases may be in another order now.
                let (heap, are_texts) = (&self.store.heap, program.shape(key) == Type::Text);
                let order = |&[key, _]: &[Value; 2]| {
                    if are_texts { (heap.text(key), 0) } else { (None, key) }
                };
                self.directory.budget.spend(
                    rows.iter()
                        .map(|row| order(row).0.map_or(0, str::len))
                        .fold(0, usize::saturating_add),
                )?;
                rows.sort_by_key(order);
                rows.dedup_by_key(|row| order(row));
                self.object(rows.as_flattened())?
            }
            (Saved::Record(name, fields), Type::Record(id)) => {
                self.record(*name, fields, &image.records[id as usize])?
            }
            _ => Mistyped,
        })
    }

    /// A collection's elements or entries, less those that are gone. There are none if one is mistyped.
    fn rows<const N: usize>(
        &mut self,
        saved: impl Iterator<Item = [ValueRef; N]>,
        types: [TypeId; N],
    ) -> Result<Option<Vec<[Value; N]>>, SaveError> {
        let mut rows = Vec::new();
        'rows: for saved in saved {
            let mut row = [NONE; N];
            for at in 0..N {
                row[at] = match self.value(saved[at], types[at])? {
                    Kept(value) => value,
                    Gone => continue 'rows,
                    Mistyped => return Ok(None),
                };
            }
            rows.push(row);
        }
        Ok(Some(rows))
    }

    fn record(
        &mut self,
        name: StringId,
        saved: &[(StringId, ValueRef)],
        now: &Record,
    ) -> Result<Converted, SaveError> {
        let name = self.string(name)?;
        if !self.directory.is_now(name, now.name) {
            return Ok(Mistyped);
        }
        self.directory.budget.spend(now.fields.len())?;
        let mut fields: Vec<_> =
            now.fields.iter().map(|field| self.program.field_fallback(field)).collect();
        for &(field, value) in saved {
            let old = [name, self.string(field)?];
            let Some(at) =
                self.directory.part(old, now.name, now.fields.iter().map(|it| it.name))?
            else {
                continue;
            };
            match self.value(value, now.fields[at].ty)? {
                Kept(value) => fields[at] = Some(value),
                Gone if fields[at].is_none() => return Ok(Gone),
                Gone | Mistyped => {}
            }
        }
        fields
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .map_or(Ok(Mistyped), |fields| self.object(&fields))
    }

    fn object(&mut self, items: &[Value]) -> Result<Converted, SaveError> {
        self.room.spend(SLOT_BYTES + size_of_val(items))?;
        let object = self.store.heap.new_object(items);
        self.store.heap.share(object);
        Ok(Kept(object))
    }
}
