//! Tries every command that could matter in every case, and drafts a law for each thing that comes of it.

use std::sync::Arc;

use advc_vm::image::{NONE, Value};
use rustc_hash::FxHashMap;

use super::cases::{Cases, Guard, both};
use super::{Agent, BROKEN, ENDING, LOST, WON};
use crate::budget::Halt;
use crate::code::access::Class;
use crate::model::focus::{Lens, Need};
use crate::model::variables::Var;
use crate::model::{Effect, Model, Task};
use crate::moves::{BARE_LINE, Deed, Given, Move, Sort};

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
    present: Vec<Guard>,
    willing: Vec<Guard>,
    watched: FxHashMap<Value, Vec<Guard>>,
}

/// When a thing can be named: as being at hand, and as being at hand or remembered.
pub type Naming = [Vec<Guard>; 2];

pub fn hearing(cases: &mut Cases, actor: Value) -> Result<Hearing, Halt> {
    let (story, is_player) = (cases.model.lens.story, actor == cases.model.player());
    let present = cases.when(&Vec::new(), story.sieves.can_mention, &[actor, NONE])?;
    let mut hearing = Hearing { present, ..Hearing::default() };
    for guard in &hearing.present {
        let heeds = |model: &mut Model| {
            if is_player || model.may_heed(actor) { vec![()] } else { Vec::new() }
        };
        hearing.willing.extend(cases.within(guard, heeds)?.into_iter().map(|it| it.0));
    }
    for guard in &hearing.willing {
        let watched = |model: &mut Model| {
            model.runner.ask(&mut model.view, story.sieves.verbs_watched, &[actor])
        };
        for (guard, verb) in cases.within(guard, watched)? {
            hearing.watched.entry(verb).or_default().push(guard);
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
fn outcomes(lens: &Lens, effects: Vec<Effect>, seen: &[Var]) -> Vec<Outcome> {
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

/// One person's commands.
pub struct Commands<'a> {
    pub actor: Value,
    pub hearing: &'a Hearing,
    /// For each thing.
    pub namings: Vec<&'a Naming>,
}

impl Commands<'_> {
    /// Drafts laws for the commands that name a thing first, or that name none.
    pub fn draft(&self, cases: &mut Cases, first: Value) -> Result<Vec<Draft>, Halt> {
        let (story, mut drafts) = (cases.model.lens.story, Vec::new());
        let mut others: FxHashMap<[bool; 2], Vec<Value>> = FxHashMap::default();
        for (index, form) in (0..).zip(&story.forms).skip(1) {
            if (first == NONE) != (form.arity() == 0)
                || (form.is_command && self.actor != cases.model.player())
            {
                continue;
            }
            let roles: Vec<_> = (0..3).filter(|&role| form.kinds[role].is_some()).collect();
            let [seconds, thirds] = [1, 2].map(|place| match roles.get(place) {
                None => vec![NONE],
                Some(&role) => {
                    let absent = [roles[0], role].map(|role| form.admits_absent >> role & 1 == 1);
                    others.entry(absent).or_insert_with(|| self.named_with(first, absent)).clone()
                }
            });
            for (&second, &third) in
                seconds.iter().flat_map(|it| thirds.iter().map(move |third| (it, third)))
            {
                let deed = Deed {
                    form: index,
                    actor: self.actor,
                    things: form.cast([first, second, third]),
                };
                if story.repertoire.could_matter(deed) && cases.model.fits(deed) {
                    self.draft_deed(cases, deed, &mut drafts)?;
                }
            }
        }
        Ok(drafts)
    }

    fn guards(&self, thing: Value, may_be_absent: bool) -> &[Guard] {
        &self.namings[thing as usize][usize::from(may_be_absent)]
    }

    /// The things that could be named in one command with another.
    fn named_with(&self, first: Value, absent: [bool; 2]) -> Vec<Value> {
        let can_meet =
            |guard| self.guards(first, absent[0]).iter().any(|own| both(own, guard).is_some());
        (0..self.namings.len() as Value)
            .filter(|&other| self.guards(other, absent[1]).iter().any(can_meet))
            .collect()
    }

    /// The guards under which a deed could be typed and could do more than let time pass.
    fn occasions(&self, cases: &mut Cases, deed: Deed) -> Result<Vec<Guard>, Halt> {
        let story = cases.model.lens.story;
        let form = &story.forms[deed.form as usize];
        let things = || (0..).zip(deed.things).filter(|it| it.1 != NONE);
        let sift = |model: &mut Model| {
            model.runner.is_sifting = true;
            let effects = model.try_values(deed);
            model.runner.is_sifting = false;
            effects.iter().any(|effect| !effect.writes.is_empty())
        };
        let could_act = form.arity() == 0 || story.repertoire.could_act(deed);
        let mut guards = match form.is_command || (could_act && cases.may_hold(sift)?) {
            true if form.arity() == 0 => self.hearing.present.clone(),
            true => vec![Guard::new()],
            false => self.hearing.watched.get(&form.verb).cloned().unwrap_or_default(),
        };
        for (role, thing) in things() {
            let named = self.guards(thing, form.admits_absent >> role & 1 == 1);
            guards = guards
                .iter()
                .flat_map(|guard| named.iter().filter_map(move |own| both(guard, own)))
                .collect();
        }
        Ok(guards)
    }

    fn draft_deed(
        &self,
        cases: &mut Cases,
        deed: Deed,
        drafts: &mut Vec<Draft>,
    ) -> Result<(), Halt> {
        let guards = self.occasions(cases, deed)?;

        if guards.is_empty() {
            return Ok(());
        }
        let (lens, story) = (cases.model.lens, cases.model.lens.story);
        let seen = lens
            .variables
            .offset(Class::Flag(story.sieves.seen))
            .filter(|_| story.repertoire.remembering.contains(deed.form as usize));
        let mut named = deed.things[..2].to_vec();
        named.dedup();
        let seen: &Vec<_> = &named
            .into_iter()
            .filter(|&thing| thing != NONE)
            .filter_map(|thing| Some(seen?.wrapping_add(thing as Var)))
            .collect();
        for guard in &guards {
            if story.forms[deed.form as usize].values != [(Sort::Way, 0)] {
                drafts.extend(
                    cases.within(guard, |model| outcomes(lens, model.try_values(deed), seen))?,
                );
                continue;
            }
            // Each direction has its own door and barriers, and trying them together would multiply their cases.
            for way in story.directions.clone() {
                let made = Arc::new(Move { deed, values: vec![Given::Way(way)] });
                drafts.extend(
                    cases.within(guard, |model| outcomes(lens, model.try_move(&made), seen))?,
                );
            }
        }
        Ok(())
    }
}
