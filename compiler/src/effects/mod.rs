//! Works out what every function can do, through all its calls, and holds pure code to its word.

mod promises;

use std::iter::successors;

use advc_syntax::Span;
use advc_vm::image::Effect;
use serde::{Deserialize, Serialize};

use self::promises::broken_promise;
use crate::body;
use crate::model::{FunctionId, MemberId, MemberKind, Model};
use crate::prebuilt::Linker;

/// A set of things that code can do.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effects(u8);

impl Effects {
    pub const NONE: Effects = Effects(0);
    pub const CHANGES: Effects = Effects(1);
    pub const DRAWS: Effects = Effects(2);
    pub const SAYS: Effects = Effects(4);
    /// Moves on the counter of a varying text.
    pub const VARIES: Effects = Effects(8);
    /// Shows a refusal, which a dry run holds back.
    pub const REFUSES: Effects = Effects(16);

    pub fn has(self, other: Effects) -> bool {
        self.0 & other.0 != 0
    }

    /// As the verifier knows them.
    pub fn at_most(self) -> Effect {
        match self {
            Effects::NONE => Effect::Pure,
            _ if self.has(Effects::CHANGES) || self.has(Effects::DRAWS) => Effect::Changes,
            _ => Effect::Shows,
        }
    }
}

/// A promise that some code makes, by the word that introduced it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Demand {
    Try,
    Needs,
    When,
    Let,
    Insertion,
}

impl Demand {
    fn forbidden(self) -> Effects {
        let varying = if self != Demand::Insertion { Effects::VARIES } else { Effects::NONE };
        Effects(Effects::CHANGES.0 | Effects::DRAWS.0 | Effects::SAYS.0 | varying.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Callee {
    Function(FunctionId),
    /// Any of the functions that give a member its code.
    Method(MemberId),
}

/// Something that a function does, or a call that it makes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Use {
    pub span: Span,
    pub effects: Effects,
    pub callee: Option<Callee>,
    pub demand: Option<Demand>,
    pub in_refusal: bool,
}

impl Use {
    /// What the function gains from this. What breaks a promise is reported here, and goes no further.
    fn passed_on(&self, effects: Effects) -> Effects {
        let effects = Effects(effects.0 & !self.demand.map_or(0, |demand| demand.forbidden().0));
        if self.in_refusal && effects != Effects::NONE { Effects::REFUSES } else { effects }
    }
}

/// One link in the list of a callee's callers. A method calls each of its functions, with no `used`.
struct Call<'m> {
    caller: usize,
    used: Option<&'m Use>,
    earlier: Option<u32>,
}

/// The effects of every function, then of every member.
#[derive(Default)]
pub struct Known {
    effects: Vec<Effects>,
    functions: usize,
}

impl Known {
    fn index(&self, callee: Callee) -> usize {
        match callee {
            Callee::Function(id) => id.0 as usize,
            Callee::Method(id) => self.functions + id.0 as usize,
        }
    }

    pub fn of(&self, callee: Callee) -> Effects {
        self.effects[self.index(callee)]
    }

    fn of_use(&self, used: &Use) -> Effects {
        Effects(used.effects.0 | used.callee.map_or(0, |callee| self.of(callee).0))
    }

    fn infer(model: &Model) -> Known {
        let functions = model.functions.len();
        let mut known =
            Known { effects: vec![Effects::NONE; functions + model.members.len()], functions };
        let (mut calls, mut latest) = (Vec::new(), vec![None; known.effects.len()]);
        let mut add = |callee: usize, caller, used| {
            calls.push(Call { caller, used, earlier: latest[callee] });
            latest[callee] = Some(calls.len() as u32 - 1);
        };
        for (caller, compiled) in model.compiled.iter().enumerate() {
            for used in &compiled.uses {
                known.effects[caller].0 |= used.passed_on(used.effects).0;
                if let Some(callee) = used.callee {
                    add(known.index(callee), caller, Some(used));
                }
            }
        }
        for member in MemberId::all(&model.members) {
            let method = known.index(Callee::Method(member));
            functions_of(model, member).for_each(|function| add(function.0 as usize, method, None));
        }

        let mut changed: Vec<usize> =
            (0..functions).filter(|index| known.effects[*index] != Effects::NONE).collect();
        while let Some(callee) = changed.pop() {
            let call = |index: Option<u32>| index.map(|index| &calls[index as usize]);
            for Call { caller, used, .. } in successors(call(latest[callee]), |it| call(it.earlier))
            {
                let gained = used
                    .map_or(known.effects[callee], |used| used.passed_on(known.effects[callee]));
                if gained.0 & !known.effects[*caller].0 != 0 {
                    known.effects[*caller].0 |= gained.0;
                    changed.push(*caller);
                }
            }
        }
        known
    }
}

pub fn functions_of<'m>(
    model: &'m Model,
    member: MemberId,
) -> impl Iterator<Item = FunctionId> + use<'m> {
    let member = &model.members[member];
    let given = if member.declared_function().is_some() { member.given.as_slice() } else { &[] };
    given.iter().map(|given| FunctionId(given.value as u32))
}

pub fn compile_and_check<'a>(model: &mut Model<'a>, mut library: Linker<'a>) {
    number_members(model);
    library.prepare(model);
    let functions = FunctionId::all(&model.functions);
    let compile = |function| {
        library.take(model, function).unwrap_or_else(|| body::compile(model, function, None))
    };
    model.compiled = functions.map(compile).collect();
    let mut known = Known::infer(model);

    // A narrowed type does not outlast a call that changes things, which is only now known.
    let mistaken = |function: &FunctionId| {
        model.compiled[function.0 as usize]
            .trusted
            .iter()
            .any(|it| known.of(*it).has(Effects::CHANGES))
    };
    let again: Vec<FunctionId> = FunctionId::all(&model.functions).filter(mistaken).collect();
    for function in &again {
        model.compiled[function.0 as usize] = body::compile(model, *function, Some(&known));
    }
    if !again.is_empty() {
        known = Known::infer(model);
    }

    let uses = model.compiled.iter().flat_map(|compiled| &compiled.uses);
    let broken: Vec<_> = uses.filter_map(|used| broken_promise(model, &known, used)).collect();
    broken.into_iter().for_each(|diagnostic| model.report(diagnostic));
    model.effects = known;
}

/// Gives each property and method its index in the image.
fn number_members(model: &mut Model) {
    let (mut properties, mut methods) = (0.., 0..);
    for member in &mut model.members {
        let slots = match member.kind {
            MemberKind::Stored { .. } | MemberKind::Gathered(_) => &mut properties,
            MemberKind::Computed(_) | MemberKind::Method(_) | MemberKind::Event(_) => &mut methods,
            MemberKind::Flag | MemberKind::Timer(_) => continue,
        };
        member.slot = slots.next().unwrap_or_default();
    }
}
