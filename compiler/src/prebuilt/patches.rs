//! Finds the operands of the library's code that differ from one story to the next.

use std::ops::Range;

use advc_vm::image::{Op, Operand, Place, Type, TypeId, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::body::Compiled;
use crate::model::index_of;

/// Something that the code names by its index in the stored image.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Reference {
    Literal(Value, TypeId),
    /// An entity, in an operand of 16 bits.
    SmallEntity(i16),
    String(u32),
    Type(TypeId),
    Kind(u16),
    Flag(u16),
    Property(u32),
    Method(u32),
    Function(u32),
    Native(u32),
    Site(u32),
}

/// An operand to fill in.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Patch {
    /// The instruction, counted from the start of its function.
    pub at: u32,
    pub place: Place,
    /// A row of [`Patches::references`].
    pub reference: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Patches {
    pub all: Vec<Patch>,
    pub references: Vec<Reference>,
    #[serde(skip)]
    rows: FxHashMap<Reference, u32>,
}

impl Patches {
    /// Adds those of a function, and gives their rows.
    pub fn add(&mut self, function: &Compiled, result: TypeId, types: &[Type]) -> Range<usize> {
        let first = self.all.len();
        for (at, instruction) in (0..).zip(&function.code) {
            let op = instruction.op();
            let literal = match op {
                Op::Const(register, _)
                | Op::JumpIfEqualSmall(register, ..)
                | Op::JumpIfDifferentSmall(register, ..) => {
                    Some(function.registers[usize::from(register)])
                }
                Op::ReturnConst(_) => Some(result),
                _ => None,
            };
            op.for_each_place(|operand, place| {
                let Some(named) = reference(operand, literal, types) else { return };
                let reference = index_of(&mut self.rows, &mut self.references, named);
                self.all.push(Patch { at, place, reference });
            });
        }
        first..self.all.len()
    }
}

/// What an operand names. `literal` is the type of any value that its instruction holds.
fn reference(operand: Operand, literal: Option<TypeId>, types: &[Type]) -> Option<Reference> {
    Some(match (operand, literal.map(|ty| types[ty as usize])) {
        (Operand::Literal(_), Some(Type::Bool | Type::Int | Type::Enum(_))) => return None,
        (Operand::Literal(value), _) => Reference::Literal(value, literal?),
        (Operand::Small(entity), Some(Type::Entity(_))) => Reference::SmallEntity(entity),
        (Operand::String(id), _) => Reference::String(id),
        (Operand::Type(id), _) => Reference::Type(id),
        (Operand::Kind(id), _) => Reference::Kind(id),
        (Operand::Flag(id), _) => Reference::Flag(id),
        (Operand::Property(id), _) => Reference::Property(id),
        (Operand::Method(id), _) => Reference::Method(id),
        (Operand::Function(id), _) => Reference::Function(id),
        (Operand::Native(id), _) => Reference::Native(id),
        (Operand::Site(id), _) => Reference::Site(id),
        _ => return None,
    })
}
