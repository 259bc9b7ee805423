//! The instructions of each function.

use std::fmt::Debug;

use super::{Checked, Verifier, ensure, row};
use crate::image::{Effect, FunctionId, Instruction, Op, Operand, Reg, Type, TypeId};
use crate::native::Shape;

struct Body<'a> {
    verifier: &'a Verifier<'a>,
    code: &'a [Instruction],
    /// Here and below, a shape is given as the first type that has it.
    registers: &'a [TypeId],
    result: Option<TypeId>,
    effect: Effect,
}

impl Verifier<'_> {
    /// Checks all the code, and finds each `Count` that is of a map.
    #[inline(never)]
    pub(super) fn code(&self) -> Checked<Vec<usize>> {
        let image = self.image;
        let (mut registers, mut map_counts) = (Vec::new(), Vec::new());
        for (id, function) in (0..).zip(&image.functions) {
            registers.clear();
            registers.extend(image.register_types(id).iter().map(|&ty| self.firsts[ty as usize]));
            let span = image.code_span(id);
            let code = &image.code[span.clone()];
            let body = Body {
                verifier: self,
                code,
                registers: &registers,
                result: function.result.map(|ty| self.firsts[ty as usize]),
                effect: function.effect,
            };
            self.named(function.name, || {
                for (at, instruction) in code.iter().enumerate() {
                    let op = instruction.op();
                    body.instruction(at, op).map_err(|problem| format!("at {at}, {instruction:?}: {problem}"))?;
                    if matches!(op, Op::Count(_, it) if matches!(body.shape_of(it), Some(Type::Map(..)))) {
                        map_counts.push(span.start + at);
                    }
                }
                ensure!(code.last().is_some_and(|last| last.op().stops()), "it runs off its end");
                Ok(())
            })
            .map_err(|problem| format!("function {id}: {problem}"))?;
        }
        Ok(map_counts)
    }
}

impl Body<'_> {
    #[inline(always)]
    fn instruction(&self, at: usize, op: Op) -> Checked {
        self.allows(op.effect())?;
        let fits = {
            #[inline(always)]
            |operand| self.operand_fits(at, operand)
        };
        match op.find_unfit(fits) {
            Some(operand) => Err(unfit(operand)),
            None => self.relations(at, op),
        }
    }

    #[inline(always)]
    fn operand_fits(&self, at: usize, operand: Operand) -> bool {
        let image = self.verifier.image;
        let shape = |register| self.shape_of(register);
        match operand {
            Operand::Any(it) => usize::from(it) < self.registers.len(),
            Operand::Bool(it) => matches!(shape(it), Some(Type::Bool)),
            // Cases are ordered, counted through and used as indexes.
            Operand::Int(it) => matches!(shape(it), Some(Type::Int | Type::Enum(_))),
            Operand::Text(it) => matches!(shape(it), Some(Type::Text)),
            Operand::Entity(it) => matches!(shape(it), Some(Type::Entity(_))),
            Operand::List(it) => matches!(shape(it), Some(Type::List(_))),
            Operand::Map(it) => matches!(shape(it), Some(Type::Map(..))),
            Operand::Record(it) => matches!(shape(it), Some(Type::Record(_))),
            Operand::Jump(by) => {
                (at + 1).checked_add_signed(by as isize).is_some_and(|to| to < self.code.len())
            }
            Operand::String(id) => (id as usize) < image.strings.ends.len(),
            Operand::Type(id) => (id as usize) < image.types.len(),
            Operand::Kind(id) => usize::from(id) < image.kinds.len(),
            Operand::Flag(id) => usize::from(id) < image.flags.len(),
            Operand::Property(id) => (id as usize) < image.properties.len(),
            Operand::Global(id) => (id as usize) < image.globals.len(),
            Operand::Context(id) => usize::from(id) < image.contexts.len(),
            Operand::Function(id) => (id as usize) < image.functions.len(),
            Operand::Method(id) => (id as usize) < image.methods.len(),
            Operand::Native(id) => (id as usize) < image.natives.len(),
            Operand::Site(id) => (id as usize) < image.sites.len(),
            Operand::Passed(_)
            | Operand::Literal(_)
            | Operand::Small(_)
            | Operand::Field(_)
            | Operand::Probe(_) => true,
        }
    }

    /// Checks that operands, each sound alone, agree with each other.
    #[inline(always)]
    fn relations(&self, at: usize, op: Op) -> Checked {
        let Verifier { image, natives, .. } = self.verifier;
        let of = |register: Reg| self.registers[usize::from(register)];
        let context = |id: u16| image.contexts[usize::from(id)].ty;
        let result = || self.result.ok_or("the function has no result");
        match op {
            Op::Const(dst, value) => self.verifier.value(value, self.shape(of(dst))),
            Op::Move(a, b) | Op::JumpIfEqual(a, b, _) | Op::JumpIfDifferent(a, b, _) => {
                self.holds(a, of(b))
            }
            Op::Same(_, a, b, ty) | Op::PushAll(a, b, ty) => {
                self.holds(a, of(b)).and(self.holds(a, ty))
            }
            Op::JumpIfContext(id, _) => {
                ensure!(self.shape(context(id)) == Type::Bool, "the context is not a Bool");
                Ok(())
            }

            Op::Call(dst, a, b, function) => {
                self.allows(image.functions[function as usize].effect)?;
                self.call(at, [dst, a, b], function)
            }
            Op::CallMethod(dst, a, b, method) => {
                let method = &image.methods[method as usize];
                self.allows(method.effect)?;
                self.call(at, [dst, a, b], method.declared)
            }
            Op::CallNative(dst, a, b, native) => {
                let native = natives[native as usize];
                self.allows(native.effect())?;
                let arguments = self.arguments(at, [a, b], native.parameters().len())?;
                let mut pairs = arguments.into_iter().zip(native.parameters().iter().copied());
                pairs.try_for_each(|(register, shape)| self.resembles(register, shape))?;
                native.result().map_or(Ok(()), |shape| self.resembles(dst, shape))
            }
            Op::Return(value) => self.holds(value, result()?),
            Op::ReturnConst(value) => self.verifier.value(value, self.shape(result()?)),
            Op::ReturnNothing() => {
                self.result.map_or(Ok(()), |_| Err("the function needs a result".into()))
            }

            Op::GetGlobal(it, id) | Op::SetGlobal(it, id) => {
                self.holds(it, image.globals[id as usize].ty)
            }
            Op::GetProperty(it, _, id) | Op::SetProperty(it, _, id) => {
                let property = &image.properties[id as usize];
                ensure!(
                    property.mutable || matches!(op, Op::GetProperty(..)),
                    "the property is constant"
                );
                self.holds(it, property.ty)
            }
            Op::GetContext(it, id) | Op::SetContext(it, id) => self.holds(it, context(id)),
            Op::GetContextField(dst, id, field) => self.holds(dst, self.field(context(id), field)?),

            Op::Count(_, collection) => {
                ensure!(
                    matches!(self.shape(of(collection)), Type::List(_) | Type::Map(..)),
                    "only collections have counts"
                );
                Ok(())
            }
            Op::GetElement(it, list, _)
            | Op::NextElement(it, list, ..)
            | Op::SetElement(list, _, it) => self.holds(it, self.contents(of(list)).1),
            Op::Push(list, it, ty) | Op::Insert(list, _, it, ty) | Op::Find(_, list, it, ty) => {
                self.holds(list, ty).and(self.holds(it, self.contents(of(list)).1))
            }
            Op::Sort(_, keys, ty) => {
                let key = self.shape(self.contents(of(keys)).1);
                ensure!(
                    matches!(key, Type::Int | Type::Enum(_) | Type::Text),
                    "{key:?} has no order"
                );
                self.holds(keys, ty)
            }
            Op::GetEntry(value, map, key, ty) | Op::SetEntry(map, key, value, ty) => {
                self.keyed(map, key, ty).and(self.holds(value, self.contents(of(map)).1))
            }
            Op::RemoveEntry(map, key, ty) => self.keyed(map, key, ty),
            Op::Keys(dst, map, _) => {
                ensure!(
                    self.contents(of(dst)).1 == self.contents(of(map)).0,
                    "the list cannot hold the keys"
                );
                Ok(())
            }
            Op::NewRecord(dst, ty) => self.holds(dst, ty),
            Op::InitField(record, field, it) | Op::GetField(it, record, field) => {
                self.holds(it, self.field(of(record), field)?)
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn shape(&self, ty: TypeId) -> Type {
        self.verifier.shapes[ty as usize]
    }

    #[inline(always)]
    fn shape_of(&self, register: Reg) -> Option<Type> {
        self.registers.get(usize::from(register)).map(|&ty| self.shape(ty))
    }

    #[inline(always)]
    fn allows(&self, effect: Effect) -> Checked {
        ensure!(effect <= self.effect, "it is {effect:?}, in a function that is {:?}", self.effect);
        Ok(())
    }

    #[inline(always)]
    fn holds(&self, register: Reg, ty: TypeId) -> Checked {
        match self.registers.get(usize::from(register)) {
            Some(&found) if found == self.verifier.firsts[ty as usize] => Ok(()),
            _ => Err(self.mistyped(register, &self.shape(ty))),
        }
    }

    fn resembles(&self, register: Reg, shape: Shape) -> Checked {
        match self.shape_of(register) {
            Some(found) if shape.describes(found, &self.verifier.shapes) => Ok(()),
            _ => Err(self.mistyped(register, &shape)),
        }
    }

    #[cold]
    fn mistyped(&self, register: Reg, expected: &dyn Debug) -> String {
        match self.shape_of(register) {
            Some(found) => format!("register {register} is {found:?}, not {expected:?}"),
            None => format!("there is no register {register}"),
        }
    }

    /// The types of a map's keys and values, or that of a list's elements twice.
    fn contents(&self, collection: TypeId) -> (TypeId, TypeId) {
        match self.shape(collection) {
            Type::Map(key, value) => (key, value),
            Type::List(element) => (element, element),
            _ => unreachable!("the operand was checked to be a collection"),
        }
    }

    fn keyed(&self, map: Reg, key: Reg, ty: TypeId) -> Checked {
        self.holds(map, ty)?;
        self.holds(key, self.contents(ty).0)
    }

    #[inline(always)]
    fn field(&self, record: TypeId, field: u8) -> Checked<TypeId> {
        match self.shape(record) {
            Type::Record(id) => {
                Ok(row(&self.verifier.image.records[id as usize].fields, field, "field")?.ty)
            }
            other => Err(format!("{other:?} has no fields")),
        }
    }

    #[inline(always)]
    fn arguments(&self, at: usize, [a, b]: [Reg; 2], count: usize) -> Checked<[Reg; 9]> {
        if count <= 2 {
            return Ok([a, b, 0, 0, 0, 0, 0, 0, 0]);
        }
        match self.code.get(at + 1).map(|next| next.op()) {
            Some(Op::Arguments(c, d, e, f, g, h, i)) => Ok([a, b, c, d, e, f, g, h, i]),
            _ => Err("its `Arguments` are missing".into()),
        }
    }

    #[inline(always)]
    fn call(&self, at: usize, [dst, a, b]: [Reg; 3], function: FunctionId) -> Checked {
        let parameters = self.verifier.parameters(function);
        let arguments = self.arguments(at, [a, b], parameters.len())?;
        for (&register, &ty) in arguments.iter().zip(parameters) {
            self.holds(register, ty)?;
        }
        let result = self.verifier.image.functions[function as usize].result;
        result.map_or(Ok(()), |ty| self.holds(dst, ty))
    }
}

#[cold]
fn unfit(operand: Operand) -> String {
    format!("{operand:?} is out of range or of another type")
}
