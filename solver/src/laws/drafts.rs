//! Drafts of laws, and what commands are tried against: who can hear them and what they can name.

use std::hash::{DefaultHasher, Hash, Hasher};

use advc_vm::image::{NONE, Value};
use rustc_hash::FxHashMap;

use super::cases::{Cases, Guard};
use super::{Agent, BROKEN, ENDING, LOST, WON};
use crate::budget::Halt;
use crate::code::access::Class;
use crate::model::focus::{Lens, Need};
use crate::model::variables::Var;
use crate::model::{Effect, Model, Task};
use crate::moves::{BARE_LINE, Deed};

/// A law without its guard.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub agent: Agent,
    pub writes: Vec<(Var, Value)>,
    /// It is absent if the command was refused, since the cost then depends on more than is followed.
    pub turns: Option<Value>,
}

pub type Draft = (Guard, Outcome);

/// When someone can be given commands, and what their surroundings could answer.
#[derive(Default, PartialEq)]
pub struct Hearing {
    pub present: Vec<Guard>,
    pub willing: Vec<Guard>,
    pub watched: FxHashMap<Value, Vec<Guard>>,
}

impl Hearing {
    /// Stands for all that a naming depends on, besides the domains.
    pub fn setting(&self) -> u64 {
        digest(&self.willing)
    }
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// When a thing can be named: as being at hand, and as being at hand or remembered.
pub type Naming = [Vec<Guard>; 2];

pub fn hearing(cases: &mut Cases, actor: Value) -> Result<Hearing, Halt> {
    let (story, is_player) = (cases.model.lens.story, actor == cases.model.player());
    let present = cases.when(&Vec::new(), story.sieves.can_mention, &[actor, NONE])?;
    let mut hearing = Hearing { present, ..Hearing::default() };
    for guard in &hearing.present {
        hearing.willing.extend(cases.wherever(guard, |model| is_player || model.may_heed(actor))?);
    }
    for guard in &hearing.willing {
        let watchers =
            |model: &mut Model| model.runner.ask(&mut model.view, story.sieves.watchers, &[actor]);
        for (guard, handler) in cases.within(guard, watchers)? {
            for verb in cases.model.verbs_watched_by(handler) {
                let guards = hearing.watched.entry(verb).or_default();
                guards.extend((!guards.contains(&guard)).then(|| guard.clone()));
            }
        }
    }
    Ok(hearing)
}

pub fn naming(
    cases: &mut Cases,
    hearing: &Hearing,
    actor: Value,
    thing: Value,
) -> Result<Naming, Halt> {
    let (story, mut naming) = (cases.model.lens.story, Naming::default());
    for guard in &hearing.willing {
        let at_hand = cases.when(guard, story.sieves.can_mention, &[actor, thing])?;
        if story.forms.iter().any(|form| form.admits_absent != 0) {
            naming[1].extend(at_hand.iter().cloned().chain(cases.when(
                guard,
                story.rules.remembered,
                &[thing],
            )?));
        }
        naming[0].extend(at_hand);
    }
    Ok(naming)
}

/// What happens with no command: a line that is none, the passing of a turn, and the failing of an invariant.
pub fn background(cases: &mut Cases) -> Result<Vec<Draft>, Halt> {
    let (lens, anywhere) = (cases.model.lens, Guard::new());
    let line = Deed { form: BARE_LINE, actor: cases.model.player(), things: [NONE; 3] };
    let mut drafts =
        cases.within(&anywhere, |model| outcomes(lens, model.try_values(line), &[]))?;
    let owed = lens
        .variables
        .span(Class::Global(lens.story.owed))
        .next()
        .filter(|_| lens.meets(Need::Time));
    let close = |model: &mut Model| model.runner.perform(&mut model.view, Task::CloseTurn, |_| {});
    if !cases.within(&anywhere, |model| outcomes(lens, close(model), &[]))?.is_empty() {
        return Err(Halt::baffled());
    }
    if let Some(owed) = owed {
        let mark = cases.model.view.mark();
        cases.model.view.set(owed, 1);
        // A fault would take back whatever command came before it, which is as bad for a proof as losing.
        let fault = Outcome { agent: Agent::Time, writes: vec![(ENDING, LOST)], turns: None };
        drafts.extend(cases.within(&anywhere, |model| match close(model) {
            effects if effects.is_empty() => vec![fault.clone()],
            effects => outcomes(lens, effects, &[]),
        })?);
        cases.model.view.revert(mark);
    }
    let breach = Outcome { agent: Agent::Nobody, writes: vec![(ENDING, BROKEN)], turns: None };
    drafts.extend(cases.within(&anywhere, |model| {
        let broken = model.runner.ask(&mut model.view, lens.story.rules.broken_invariants, &[]);
        broken.first().map(|_| breach.clone()).into_iter().collect()
    })?);
    Ok(drafts)
}

/// Of the commands that change nothing, it keeps those with no words to them that let a turn pass.
pub fn outcomes(lens: &Lens, effects: Vec<Effect>, seen: &[Var]) -> Vec<Outcome> {
    let owed = lens.variables.span(Class::Global(lens.story.owed));
    let mut outcomes = Vec::<Outcome>::new();
    for Effect { by, writes, closing, .. } in effects {
        let writes = writes.iter().filter(|write| !owed.contains(&write.var));
        let mut writes: Vec<_> = writes.map(|write| (write.var, write.value)).collect();
        writes
            .extend(closing.verdict.map(|verdict| (ENDING, if verdict > 0 { WON } else { LOST })));
        let is_wait = closing.turns == 1
            && by.as_ref().is_some_and(|it| it.values.is_empty() && it.deed.things == [NONE; 3]);
        if !writes.is_empty() {
            writes.extend(seen.iter().map(|&seen| (seen, 1)));
        }
        writes.sort_unstable();
        let turns = (!closing.was_refused).then_some(closing.turns);
        if (is_wait || !writes.is_empty())
            && outcomes.iter().all(|known| (&known.writes, known.turns) != (&writes, turns))
        {
            outcomes.push(Outcome { agent: by.map_or(Agent::Time, Agent::Player), writes, turns });
        }
    }
    outcomes
}
