//! One instruction, and what its function lets it do.

use std::fmt::Debug;

use super::{Checked, Verifier, row};
use crate::image::{Carrier, Effect, FunctionId, Instruction, Op, Reg, Type, TypeId};
use crate::native::{Native, Shape};

pub(super) struct Located<'a> {
    pub instruction: Instruction,
    pub registers: &'a [TypeId],
    pub function: FunctionId,
    /// Its position in the function.
    pub at: u32,
}

impl Located<'_> {
    /// The operand at a shift.
    #[inline(always)]
    pub fn get<T: Carrier>(&self, shift: T) -> T {
        T::at(shift, self.instruction)
    }

    /// The type of the register at a shift, which is known to exist.
    #[inline(always)]
    pub fn type_of(&self, shift: Reg) -> TypeId {
        self.registers[usize::from(self.get(shift))]
    }
}

impl Verifier<'_> {
    #[inline(always)]
    pub(super) fn shape_of(&self, it: &Located, register: Reg) -> Option<Type> {
        it.registers.get(usize::from(register)).map(|&ty| self.shapes[ty as usize])
    }

    #[inline(always)]
    pub(super) fn allows(&self, it: &Located, effect: Effect) -> Checked {
        let most = self.image.functions[it.function as usize].effect;
        if effect <= most { Ok(()) } else { Err(forbidden(effect, most)) }
    }

    #[inline(always)]
    pub(super) fn holds(&self, it: &Located, register: Reg, ty: TypeId) -> Checked {
        match it.registers.get(usize::from(register)) {
            Some(&found) if self.firsts[found as usize] == self.firsts[ty as usize] => Ok(()),
            _ => Err(self.mistyped(it, register, &self.shapes[ty as usize])),
        }
    }

    fn resembles(&self, it: &Located, register: Reg, shape: Shape) -> Checked {
        match self.shape_of(it, register) {
            Some(found) if shape.describes(found, &self.shapes) => Ok(()),
            _ => Err(self.mistyped(it, register, &shape)),
        }
    }

    #[cold]
    fn mistyped(&self, it: &Located, register: Reg, expected: &dyn Debug) -> String {
        match self.shape_of(it, register) {
            Some(found) => format!("register {register} is {found:?}, not {expected:?}"),
            None => format!("there is no register {register}"),
        }
    }

    #[inline(always)]
    pub(super) fn field(&self, record: TypeId, field: u8) -> Checked<TypeId> {
        match self.shapes[record as usize] {
            Type::Record(id) => {
                Ok(row(&self.image.records[id as usize].fields, field, "field")?.ty)
            }
            other => Err(format!("{other:?} has no fields")),
        }
    }

    #[inline(always)]
    fn arguments(&self, it: &Located, [a, b]: [Reg; 2], count: usize) -> Checked<[Reg; 9]> {
        if count <= 2 {
            return Ok([a, b, 0, 0, 0, 0, 0, 0, 0]);
        }
        match self.image.code_of(it.function).get(it.at as usize + 1).map(|next| next.op()) {
            Some(Op::Arguments(c, d, e, f, g, h, i)) => Ok([a, b, c, d, e, f, g, h, i]),
            _ => Err("its `Arguments` are missing".into()),
        }
    }

    #[inline(always)]
    pub(super) fn call(
        &self,
        it: &Located,
        [dst, a, b]: [Reg; 3],
        function: FunctionId,
    ) -> Checked {
        let parameters = self.parameters(function);
        let arguments = self.arguments(it, [a, b], parameters.len())?;
        for (&register, &ty) in arguments.iter().zip(parameters) {
            self.holds(it, register, ty)?;
        }
        let result = self.image.functions[function as usize].result;
        result.map_or(Ok(()), |ty| self.holds(it, dst, ty))
    }

    pub(super) fn native_call(
        &self,
        it: &Located,
        [dst, a, b]: [Reg; 3],
        native: Native,
    ) -> Checked {
        let arguments = self.arguments(it, [a, b], native.parameters().len())?;
        let mut pairs = arguments.into_iter().zip(native.parameters().iter().copied());
        pairs.try_for_each(|(register, shape)| self.resembles(it, register, shape))?;
        native.result().map_or(Ok(()), |shape| self.resembles(it, dst, shape))
    }
}

#[cold]
fn forbidden(effect: Effect, most: Effect) -> String {
    format!("it is {effect:?}, in a function that is {most:?}")
}
