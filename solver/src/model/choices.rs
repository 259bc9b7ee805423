//! Lists what a player could do: every form, with everything that can be named in each of its slots.

use std::sync::Arc;

use advc_vm::image::{NONE, Value};
use rustc_hash::FxHashMap;

use super::queries::Query;
use super::{Effect, Model};
use crate::budget::Halt;
use crate::moves::{BARE_LINE, Deed, Form};
use crate::story::consult;

/// How much is tried. Only `All` can prove anything.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    /// Commands that name nothing, such as directions.
    Bare,
    /// Things that seem to have a use, and pairs that the story names together.
    Likely,
    /// Also orders, pairs that could go together, and any pair for the story's own verbs.
    Plausible,
    All,
}

/// Different effects, in the order that they were met.
#[derive(Default)]
struct Effects {
    all: Vec<Arc<Effect>>,
    places: FxHashMap<u64, usize>,
}

impl Effects {
    fn add(&mut self, effect: &Arc<Effect>) {
        let place = *self.places.entry(effect.key).or_insert(self.all.len());
        match self.all.get_mut(place) {
            Some(known) if known.cost <= effect.cost => {}
            Some(known) => *known = effect.clone(),
            None => self.all.push(effect.clone()),
        }
    }
}

impl Model<'_> {
    /// The different effects that a command can have.
    pub fn actions(&mut self, breadth: Breadth) -> Result<Vec<Arc<Effect>>, Halt> {
        match breadth {
            Breadth::All => Ok(self.answer(Query::Everything)?.effects.clone()),
            _ => self.list_actions(breadth),
        }
    }

    pub(super) fn list_actions(&mut self, breadth: Breadth) -> Result<Vec<Arc<Effect>>, Halt> {
        let (story, player, mut effects) = (self.lens.story, self.player(), Effects::default());
        self.add(
            Query::Deed(Deed { form: BARE_LINE, actor: player, things: [NONE; 3] }),
            &mut effects,
        )?;
        if self.ask(story.rules.captive, [NONE; 2])? == 1 {
            return Ok(effects.all);
        }
        let names = self.names(player, breadth)?;
        self.add_verbs(player, &names, breadth, &mut effects)?;
        if story.forms.iter().any(|form| form.is_command) {
            let patterns = self.list(story.rules.patterns, [NONE; 2])?;
            self.add_forms(player, &names, |form| patterns.contains(&form.verb), &mut effects)?;
        }
        if breadth == Breadth::Plausible {
            let is_own = |form: &Form| form.is_authored && !form.is_command && form.arity() == 2;
            self.add_forms(player, &names, is_own, &mut effects)?;
        }
        let hearers = names.iter().filter(|&&it| story.people[it as usize] && it != player);
        for &hearer in hearers.filter(|_| breadth > Breadth::Likely) {
            let breadth = match breadth {
                _ if self.answer(Query::Heeds(hearer))?.values.is_empty() => Breadth::Bare,
                Breadth::All => breadth,
                _ => Breadth::Likely,
            };
            let names = self.names(hearer, breadth)?;
            self.add_verbs(hearer, &names, breadth, &mut effects)?;
        }
        Ok(effects.all)
    }

    fn names(&mut self, actor: Value, breadth: Breadth) -> Result<Vec<Value>, Halt> {
        if breadth == Breadth::Bare {
            return Ok(Vec::new());
        }
        let story = self.lens.story;
        let mut names = self.list(story.rules.names, [actor, NONE])?;
        names.retain(|&thing| breadth == Breadth::All || story.notable[thing as usize]);
        Ok(names)
    }

    fn add(&mut self, query: Query, effects: &mut Effects) -> Result<(), Halt> {
        let answer = self.answer(query)?;
        answer.effects.iter().for_each(|effect| effects.add(effect));
        answer.apart.iter().try_for_each(|&deed| self.add(Query::Deed(deed), effects))
    }

    fn add_verbs(
        &mut self,
        actor: Value,
        names: &[Value],
        breadth: Breadth,
        effects: &mut Effects,
    ) -> Result<(), Halt> {
        let forms = &self.lens.story.forms;
        let has_tools = forms.iter().any(|form| form.arity() == 3 && !form.is_command);
        let least = if breadth == Breadth::Likely { 2 } else { 1 };
        self.add(Query::Verbs { actor, things: [NONE; 3] }, effects)?;
        let query = |things| match breadth {
            Breadth::All => Query::Verbs { actor, things },
            _ => Query::Sifted { actor, things },
        };
        for &target in names {
            self.add(query([target, NONE, NONE]), effects)?;
        }
        if breadth == Breadth::Plausible {
            self.add_watched(actor, names, effects)?;
        }
        for &target in names {
            for &item in names {
                if breadth == Breadth::All || self.affinity(target, item) >= least {
                    for &tool in [NONE].iter().chain(if has_tools { names } else { &[] }) {
                        self.add(query([target, item, tool]), effects)?;
                    }
                }
            }
        }
        for (form, _) in (0..).zip(forms).filter(|(_, it)| it.admits_absent != 0 && !it.is_command)
        {
            self.add_form(form, actor, names, effects)?;
        }
        Ok(())
    }

    /// Tries with each thing the verbs that the surroundings could answer, which the sieve knows nothing of.
    fn add_watched(
        &mut self,
        actor: Value,
        names: &[Value],
        effects: &mut Effects,
    ) -> Result<(), Halt> {
        let mut verbs = Vec::new();
        for handler in self.list(self.lens.story.sieves.watchers, [actor, NONE])? {
            verbs.extend(self.verbs_watched_by(handler));
        }
        self.add_forms(
            actor,
            names,
            |form| form.arity() == 1 && verbs.contains(&form.verb),
            effects,
        )
    }

    fn add_forms(
        &mut self,
        actor: Value,
        names: &[Value],
        wanted: impl Fn(&Form) -> bool,
        effects: &mut Effects,
    ) -> Result<(), Halt> {
        let mut forms = (0..).zip(&self.lens.story.forms).filter(|(_, form)| wanted(form));
        forms.try_for_each(|(form, _)| self.add_form(form, actor, names, effects))
    }

    /// Tries one form. What the player remembers is asked only if it would let them do something new.
    fn add_form(
        &mut self,
        form: u32,
        actor: Value,
        names: &[Value],
        effects: &mut Effects,
    ) -> Result<(), Halt> {
        let story = self.lens.story;
        let Form { kinds, admits_absent, .. } = story.forms[form as usize];
        let [targets, items, tools] = std::array::from_fn(|role| match kinds[role] {
            None => vec![NONE],
            Some(_) if admits_absent >> role & 1 == 1 => story.things.clone().collect(),
            Some(_) => names.to_vec(),
        });
        for &target in &targets {
            for (&item, &tool) in
                items.iter().flat_map(|item| tools.iter().map(move |tool| (item, tool)))
            {
                let deed = Deed { form, actor, things: [target, item, tool] };
                if !self.fits(deed) || !story.repertoire.could_matter(deed, self.player()) {
                    continue;
                }
                for effect in &self.answer(Query::Deed(deed))?.effects {
                    if admits_absent == 0
                        || (!effects.places.contains_key(&effect.key) && self.can_type(deed)?)
                    {
                        effects.add(effect);
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the player could name all that a deed involves.
    pub(super) fn can_type(&mut self, deed: Deed) -> Result<bool, Halt> {
        let (story, player) = (self.lens.story, self.player());
        if deed.form == BARE_LINE {
            return Ok(true);
        }
        if self.ask(story.rules.captive, [NONE; 2])? == 1
            || (deed.actor != player && self.ask(story.rules.can_name, [player, deed.actor])? != 1)
        {
            return Ok(false);
        }
        for (role, thing) in deed.things.into_iter().enumerate().filter(|it| it.1 != NONE) {
            let may_be_absent = story.forms[deed.form as usize].admits_absent(role);
            if self.ask(story.rules.can_name, [deed.actor, thing])? != 1
                && !(may_be_absent && self.ask(story.rules.remembered, [thing, NONE])? == 1)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The verbs that a handler could make something of.
    pub fn verbs_watched_by(&mut self, handler: Value) -> Vec<Value> {
        if !self.lens.live_rules[handler as usize] {
            return Vec::new();
        }
        self.runner.ask(&mut self.view, self.lens.story.sieves.verbs_watched, &[handler])
    }

    fn affinity(&mut self, target: Value, item: Value) -> Value {
        let (function, machine) = (self.lens.story.aids.affinity, &mut self.runner.machine);
        *self.affinities.entry([target, item]).or_insert_with(|| {
            machine.begin_turn();
            consult(machine, function, &[target, item]).unwrap_or(0)
        })
    }
}
