//! The instructions of each function.
//!
//! They are sorted into batches of one sort, and each check is a short loop over a batch. Taken in the order
//! written, nearly every one would make the processor guess wrong, and checking would take twice as long.

use super::located::Located;
use super::{Checked, Verifier, at_row, ensure};
use crate::image::{Carrier, Effect, FunctionId, OP_COUNT, Op, Operand, Place, Reg, Type, TypeId};

/// Small enough that a batch of every sort stays in the cache.
const BATCH: usize = 128;

impl Verifier<'_> {
    /// Checks all the code, and finds each `Count` that is of a map.
    #[inline(never)]
    pub(super) fn code(&self) -> Checked<Vec<usize>> {
        let image = self.image;
        let mut batches = [(); OP_COUNT as usize].map(|()| Vec::with_capacity(BATCH));
        let mut map_counts = Vec::new();
        for function in 0..image.functions.len() as FunctionId {
            let (code, registers) = (image.code_of(function), image.register_types(function));
            if !code.last().is_some_and(|last| last.op().stops()) {
                return Err(self.within(function, "it runs off its end".into()));
            }
            for (at, &instruction) in (0..).zip(code) {
                let batch = &mut batches[usize::from(instruction.code())];
                batch.push(Located { instruction, registers, function, at });
                if batch.len() == BATCH {
                    self.empty(batch, &mut map_counts)?;
                }
            }
        }
        batches.iter_mut().try_for_each(|batch| self.empty(batch, &mut map_counts))?;
        Ok(map_counts)
    }

    #[inline(never)]
    fn empty(&self, all: &mut Vec<Located>, map_counts: &mut Vec<usize>) -> Checked {
        let Some(first) = all.first() else { return Ok(()) };
        let (batch, shifts) = (Batch { verifier: self, all }, first.instruction.shifts());
        if shifts.effect() > Effect::Pure {
            let effect = shifts.effect();
            batch.each(|it| self.allows(it, effect))?;
        }
        let mut operands = Ok(());
        shifts.for_each_place(|shift, place| {
            if operands.is_ok() {
                operands = batch.operand(shift, place);
            }
        });
        operands?;
        batch.relations(shifts)?;
        if let Op::Count(_, collection) = shifts {
            let of_maps = all
                .iter()
                .filter(|it| matches!(self.shape_of(it, it.get(collection)), Some(Type::Map(..))));
            map_counts
                .extend(of_maps.map(|it| self.image.code_span(it.function).start + it.at as usize));
        }
        all.clear();
        Ok(())
    }

    #[cold]
    fn within(&self, function: FunctionId, problem: String) -> String {
        let name = self.image.functions[function as usize].name;
        at_row("function", function as usize, self.under_name(name, problem))
    }
}

/// Instructions of one sort. Its methods are given that sort with [shifts](crate::image::Instruction::shifts)
/// for operands.
struct Batch<'a> {
    verifier: &'a Verifier<'a>,
    all: &'a [Located<'a>],
}

impl Batch<'_> {
    #[inline(always)]
    fn each(&self, check: impl Fn(&Located) -> Checked) -> Checked {
        self.all.iter().try_for_each(|it| check(it).map_err(|problem| self.blame(it, problem)))
    }

    #[cold]
    fn blame(&self, it: &Located, problem: String) -> String {
        self.verifier.within(it.function, format!("at {}, {:?}: {problem}", it.at, it.instruction))
    }

    /// The first whose index at a shift is past the end of a table with so many rows.
    fn first_past(&self, shift: impl Carrier + Into<u32>, rows: usize) -> Option<&Located<'_>> {
        self.all.iter().find(|it| it.get(shift).into() as usize >= rows)
    }

    #[inline(never)]
    fn operand(&self, shift: Operand, place: Place) -> Checked {
        let (verifier, image) = (self.verifier, self.verifier.image);
        let mut all = self.all.iter();
        macro_rules! shaped {
            ($register:ident, $shape:pat) => {
                all.find(|it| !matches!(verifier.shape_of(it, it.get($register)), Some($shape)))
            };
        }
        let unfit = match shift {
            Operand::Any(register) => {
                all.find(|it| usize::from(it.get(register)) >= it.registers.len())
            }
            Operand::Bool(register) => shaped!(register, Type::Bool),
            // Cases are ordered, counted through and used as indexes.
            Operand::Int(register) => shaped!(register, Type::Int | Type::Enum(_)),
            Operand::Text(register) => shaped!(register, Type::Text),
            Operand::Entity(register) => shaped!(register, Type::Entity(_)),
            Operand::List(register) => shaped!(register, Type::List(_)),
            Operand::Map(register) => shaped!(register, Type::Map(..)),
            Operand::Record(register) => shaped!(register, Type::Record(_)),
            Operand::Jump(by) => all.find(|it| {
                let to = (it.at + 1).checked_add_signed(it.get(by));
                to.is_none_or(|to| to as usize >= image.code_of(it.function).len())
            }),
            Operand::String(id) => self.first_past(id, image.strings.ends.len()),
            Operand::Type(id) => self.first_past(id, image.types.len()),
            Operand::Kind(id) => self.first_past(id, image.kinds.len()),
            Operand::Flag(id) => self.first_past(id, image.flags.len()),
            Operand::Property(id) => self.first_past(id, image.properties.len()),
            Operand::Global(id) => self.first_past(id, image.globals.len()),
            Operand::Context(id) => self.first_past(id, image.contexts.len()),
            Operand::Function(id) => self.first_past(id, image.functions.len()),
            Operand::Method(id) => self.first_past(id, image.methods.len()),
            Operand::Native(id) => self.first_past(id, image.natives.len()),
            Operand::Site(id) => self.first_past(id, image.sites.len()),
            Operand::Passed(_)
            | Operand::Literal(_)
            | Operand::Small(_)
            | Operand::Field(_)
            | Operand::Probe(_) => None,
        };
        unfit.map_or(Ok(()), |it| Err(self.blame(it, misfit(it.instruction.op(), place))))
    }

    /// Checks that operands, each sound alone, agree with each other.
    #[inline(never)]
    fn relations(&self, shifts: Op) -> Checked {
        let verifier = self.verifier;
        let Verifier { image, natives, shapes, .. } = verifier;
        let shape = |ty: TypeId| shapes[ty as usize];
        let holds = |it: &Located, register: Reg, ty| verifier.holds(it, it.get(register), ty);
        let contents = |it: &Located, register| contents(shape(it.type_of(register)));
        let keyed = |it: &Located, map, key, ty| {
            holds(it, map, it.get(ty))?;
            holds(it, key, contents(it, map).0)
        };
        let context = |it: &Located, id: u16| image.contexts[usize::from(it.get(id))].ty;
        let result = |it: &Located| {
            image.functions[it.function as usize].result.ok_or("the function has no result")
        };
        match shifts {
            Op::Const(dst, value) => self.each(|it| verifier.value(it.get(value), it.type_of(dst))),
            Op::Move(a, b) | Op::JumpIfEqual(a, b, _) | Op::JumpIfDifferent(a, b, _) => {
                self.each(|it| holds(it, a, it.type_of(b)))
            }
            Op::Same(_, a, b, ty) | Op::PushAll(a, b, ty) => {
                self.each(|it| holds(it, a, it.type_of(b)).and(holds(it, a, it.get(ty))))
            }
            Op::JumpIfContext(id, _) => self.each(|it| {
                ensure!(shape(context(it, id)) == Type::Bool, "the context is not a Bool");
                Ok(())
            }),

            Op::Call(dst, a, b, function) => self.each(|it| {
                let function = it.get(function);
                verifier.allows(it, image.functions[function as usize].effect)?;
                verifier.call(it, [dst, a, b].map(|shift| it.get(shift)), function)
            }),
            Op::CallMethod(dst, a, b, method) => self.each(|it| {
                let method = &image.methods[it.get(method) as usize];
                verifier.allows(it, method.effect)?;
                verifier.call(it, [dst, a, b].map(|shift| it.get(shift)), method.declared)
            }),
            Op::CallNative(dst, a, b, native) => self.each(|it| {
                let native = natives[it.get(native) as usize];
                verifier.allows(it, native.effect())?;
                verifier.native_call(it, [dst, a, b].map(|shift| it.get(shift)), native)
            }),
            Op::Return(value) => self.each(|it| holds(it, value, result(it)?)),
            Op::ReturnConst(value) => self.each(|it| verifier.value(it.get(value), result(it)?)),
            Op::ReturnNothing() => self.each(|it| {
                ensure!(result(it).is_err(), "the function needs a result");
                Ok(())
            }),

            Op::GetGlobal(value, id) | Op::SetGlobal(value, id) => {
                self.each(|it| holds(it, value, image.globals[it.get(id) as usize].ty))
            }
            Op::GetProperty(value, _, id) | Op::SetProperty(value, _, id) => {
                let only_reads = matches!(shifts, Op::GetProperty(..));
                self.each(|it| {
                    let property = &image.properties[it.get(id) as usize];
                    ensure!(only_reads || property.mutable, "the property is constant");
                    holds(it, value, property.ty)
                })
            }
            Op::GetContext(value, id) | Op::SetContext(value, id) => {
                self.each(|it| holds(it, value, context(it, id)))
            }
            Op::GetContextField(dst, id, field) => {
                self.each(|it| holds(it, dst, verifier.field(context(it, id), it.get(field))?))
            }

            Op::Count(_, collection) => self.each(|it| {
                ensure!(
                    matches!(shape(it.type_of(collection)), Type::List(_) | Type::Map(..)),
                    "only collections have counts"
                );
                Ok(())
            }),
            Op::GetElement(value, list, _)
            | Op::NextElement(value, list, ..)
            | Op::SetElement(list, _, value) => {
                self.each(|it| holds(it, value, contents(it, list).1))
            }
            Op::Push(list, value, ty)
            | Op::Insert(list, _, value, ty)
            | Op::Find(_, list, value, ty) => self
                .each(|it| holds(it, list, it.get(ty)).and(holds(it, value, contents(it, list).1))),
            Op::Sort(_, keys, ty) => self.each(|it| {
                let key = shape(contents(it, keys).1);
                ensure!(
                    matches!(key, Type::Int | Type::Enum(_) | Type::Text),
                    "{key:?} has no order"
                );
                holds(it, keys, it.get(ty))
            }),
            Op::GetEntry(value, map, key, ty) | Op::SetEntry(map, key, value, ty) => {
                self.each(|it| keyed(it, map, key, ty).and(holds(it, value, contents(it, map).1)))
            }
            Op::RemoveEntry(map, key, ty) => self.each(|it| keyed(it, map, key, ty)),
            Op::Keys(dst, map, _) => self.each(|it| {
                ensure!(
                    contents(it, dst).1 == contents(it, map).0,
                    "the list cannot hold the keys"
                );
                Ok(())
            }),
            Op::NewRecord(dst, ty) => self.each(|it| holds(it, dst, it.get(ty))),
            Op::InitField(record, field, value) | Op::GetField(value, record, field) => {
                self.each(|it| holds(it, value, verifier.field(it.type_of(record), it.get(field))?))
            }
            _ => Ok(()),
        }
    }
}

/// The types of a map's keys and values, or that of a list's elements twice.
fn contents(collection: Type) -> (TypeId, TypeId) {
    match collection {
        Type::Map(key, value) => (key, value),
        Type::List(element) => (element, element),
        _ => unreachable!("the operand was checked to be a collection"),
    }
}

#[cold]
fn misfit(op: Op, place: Place) -> String {
    let mut problem = String::new();
    op.for_each_place(|operand, at| {
        if at == place {
            problem = format!("{operand:?} is out of range or of another type");
        }
    });
    problem
}
