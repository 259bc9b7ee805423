//! The things and numbers that a story singles out.

use std::collections::BTreeSet;

use advc_vm::image::{Column, FunctionId, Op, Type, TypeId, Value};

use super::Code;

#[derive(Clone, Default)]
pub struct Mentions {
    pub entities: BTreeSet<Value>,
    pub numbers: BTreeSet<Value>,
}

impl Mentions {
    /// Those in the story's own instructions, alone or in a list.
    pub fn in_code(code: &Code) -> Mentions {
        let (image, mut found) = (code.image(), Mentions::default());
        let mut registers = 0;
        for (id, function) in (0 as FunctionId..).zip(&image.functions) {
            for at in code.span(id).filter(|&at| code.is_authored(at)) {
                let (register, value) = match code.op(at) {
                    Op::Const(register, value) => (register, value),
                    Op::JumpIfEqualSmall(register, value, _)
                    | Op::JumpIfDifferentSmall(register, value, _)
                    | Op::JumpIfLessSmall(register, value, _)
                    | Op::JumpIfAtLeastSmall(register, value, _) => (register, value.into()),
                    _ => continue,
                };
                let ty = image.registers[registers + usize::from(register)];
                match (code.plain_type(ty), image.constant_items(value)) {
                    (Type::List(element), Some(items)) => {
                        items.iter().for_each(|&item| found.add(code, element, item))
                    }
                    _ => found.add(code, ty, value),
                }
            }
            registers = function.registers_end as usize;
        }
        found
    }

    /// These and those in its tables, which only guide guesses: no proof rests on them.
    pub fn with_tables(&self, code: &Code) -> Mentions {
        let (image, mut found) = (code.image(), self.clone());
        let is_own = |name| !code.program.string(name).starts_with("std.");
        let mut start = 0;
        for constant in &image.constants {
            let items = &image.pool[std::mem::replace(&mut start, constant.end as usize)..start];
            if let Type::List(element) = image.types[constant.ty as usize] {
                items.iter().for_each(|&item| found.add(code, element, item));
            }
        }
        for property in &image.properties {
            property.initial.runs.iter().for_each(|run| found.add(code, property.ty, run.1));
        }
        for global in image.globals.iter().filter(|global| is_own(global.name)) {
            found.add(code, global.ty, global.initial);
        }
        for kind in image.kinds.iter().filter(|kind| is_own(kind.name)) {
            found.entities.extend((kind.first..kind.first + kind.count).map(|it| it as Value));
        }
        for flag in image.flags.iter().filter(|flag| is_own(flag.name)) {
            found.entities.extend(entries(&flag.initial).filter(|it| it.1 == 1).map(|it| it.0));
        }
        found
    }

    fn add(&mut self, code: &Code, ty: TypeId, value: Value) {
        match code.plain_type(ty) {
            _ if value == advc_vm::image::NONE => {}
            Type::Entity(_) => _ = self.entities.insert(value),
            Type::Int => _ = self.numbers.insert(value),
            _ => {}
        }
    }
}

/// Each entity of a column, with its value.
pub fn entries(column: &Column) -> impl Iterator<Item = (Value, Value)> {
    let values = column.runs.iter();
    let values = values.flat_map(|&(count, value)| std::iter::repeat_n(value, count as usize));
    (column.first as Value..).zip(values)
}
