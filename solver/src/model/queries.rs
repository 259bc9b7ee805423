//! Works out the answers that the memo lacks.

use std::collections::VecDeque;
use std::sync::Arc;

use advc_vm::image::{FunctionId, NONE, Value};
use rustc_hash::FxHashSet;

use super::effect::Effect;
use super::runner::Task;
use super::typed::Slot;
use super::{Breadth, Model};
use crate::budget::Halt;
use crate::moves::{BARE_LINE, Deed, Given, Move, Sort};
use crate::{Doubt, DoubtKind};

/// The most that is tried in the value slots of one command, in one state.
const MOST_TYPED: usize = 400;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Query {
    Begin,
    CloseTurn,
    Ask(FunctionId, [Value; 2]),
    /// Every verb that takes this many things, with these.
    Verbs {
        actor: Value,
        things: [Value; 3],
    },
    /// The same, but only those that the sieve passes. That seldom depends on where the player is.
    Sifted {
        actor: Value,
        things: [Value; 3],
    },
    /// Whether the sieve passes one deed. It is kept by itself, so that a few that read much do not spoil the rest.
    Passes(Deed),
    /// One form, with every value.
    Deed(Deed),
    Move(Arc<Move>),
    /// Whether someone might take some order.
    Heeds(Value),
    /// Every command. Many states look alike from where the player stands.
    Everything,
}

#[derive(Default)]
pub struct Answer {
    pub values: Vec<Value>,
    pub effects: Vec<Arc<Effect>>,
    /// Deeds that are remembered apart, as they read so much more.
    pub apart: Vec<Deed>,
}

/// Adds an effect, unless an equal one is there that comes about more directly.
pub fn merge(effects: &mut Vec<Arc<Effect>>, effect: Effect) {
    match effects.iter_mut().find(|known| known.key == effect.key) {
        Some(known) if known.cost <= effect.cost => {}
        Some(known) => *known = Arc::new(effect),
        None => effects.push(Arc::new(effect)),
    }
}

impl Model<'_> {
    pub(super) fn work_out(&mut self, query: &Query) -> Result<Answer, Halt> {
        let mut answer = Answer::default();
        let task = match query {
            Query::Begin => Task::Begin,
            Query::CloseTurn => Task::CloseTurn,
            Query::Move(made) => Task::Make(made),
            &Query::Ask(function, arguments) => {
                answer.values = self.runner.ask(&mut self.view, function, &arguments);
                return Ok(answer);
            }
            &Query::Heeds(who) => {
                answer.values.extend(self.may_heed(who).then_some(who));
                return Ok(answer);
            }
            Query::Everything => {
                answer.effects = self.list_actions(Breadth::All)?;
                return Ok(answer);
            }
            &Query::Deed(deed) => {
                self.try_values(deed).into_iter().for_each(|it| merge(&mut answer.effects, it));
                return Ok(answer);
            }
            &Query::Verbs { actor, things } => return Ok(self.try_verbs(actor, things)),
            &Query::Sifted { actor, things } => {
                let (repertoire, player) = (&self.lens.story.repertoire, self.player());
                for deed in self.deeds(actor, things) {
                    if repertoire.could_act(deed, player) {
                        answer.apart.extend(&self.answer(Query::Passes(deed))?.apart);
                    }
                }
                return Ok(answer);
            }
            &Query::Passes(deed) => {
                answer
                    .apart
                    .extend(self.sift(self.lens.story.sieves.sift_move, deed).then_some(deed));
                return Ok(answer);
            }
        };
        let mut met = FxHashSet::default();
        let effects = self.runner.perform(&mut self.view, task, |_| {}).into_iter();
        answer.effects.extend(effects.filter(|it| met.insert(it.key)).map(Arc::new));
        Ok(answer)
    }

    /// Each verb that takes just some things, and could make anything of them.
    fn deeds(&self, actor: Value, things: [Value; 3]) -> Vec<Deed> {
        let (story, player) = (self.lens.story, self.player());
        let arity = things.iter().filter(|&&thing| thing != NONE).count();
        let forms = (0..)
            .zip(&story.forms)
            .skip(1)
            .filter(|(_, form)| !form.is_command && form.arity() == arity);
        let deeds =
            forms.map(|(index, form)| Deed { form: index, actor, things: form.cast(things) });
        deeds
            .filter(|&deed| story.repertoire.could_matter(deed, player) && self.fits(deed))
            .collect()
    }

    fn try_verbs(&mut self, actor: Value, things: [Value; 3]) -> Answer {
        let (lens, mut answer) = (self.lens, Answer::default());
        for deed in self.deeds(actor, things) {
            let before = self.runner.reads.len();
            let effects = self.try_values(deed);
            if self.runner.reads[before..].iter().any(|&var| lens.variables.is_contents(var)) {
                self.runner.reads.truncate(before);
                answer.apart.push(deed);
            } else {
                effects.into_iter().for_each(|effect| merge(&mut answer.effects, effect));
            }
        }
        answer
    }

    /// Whether a deed's things are of the kinds that its form asks for.
    pub fn fits(&self, deed: Deed) -> bool {
        let kinds = self.lens.story.forms[deed.form as usize].kinds.into_iter().zip(deed.things);
        kinds.into_iter().all(|(kind, thing)| {
            kind.is_none_or(|kind| self.lens.story.program().is_a(thing, kind))
        })
    }

    /// The values to start from in a slot.
    fn first_values(&mut self, deed: Deed, sort: Sort) -> Vec<Given> {
        let (story, values) = (self.lens.story, &self.lens.values);
        let mut ask = |function, arguments: [Value; 2]| {
            self.runner.ask(&mut self.view, function, &arguments).into_iter()
        };
        let text = |number| values.text(number).to_string();
        match sort {
            Sort::Way => story.directions.clone().map(Given::Way).collect(),
            Sort::Number => ask(story.rules.numbers, [NONE; 2]).map(Given::Number).collect(),
            Sort::Text => {
                let about = [story.forms[deed.form as usize].verb, deed.things[0]];
                let mut texts: Vec<_> =
                    ask(story.rules.words, about).map(text).map(Given::Text).collect();
                if deed.form == BARE_LINE {
                    texts.extend(ask(story.rules.answers, [NONE; 2]).map(text).map(Given::Answer));
                }
                texts.push(Given::Text(story.strange_word.clone()));
                texts
            }
        }
    }

    /// Whether someone might take some order.
    pub fn may_heed(&mut self, who: Value) -> bool {
        let heeds = self.runner.ask(&mut self.view, self.lens.story.rules.heeds, &[who]) == [1];
        heeds || !self.runner.tracer.marks.is_empty()
    }

    /// Whether a deed changes anything when it is given to one of the library's sieves.
    pub fn sift(&mut self, sieve: FunctionId, deed: Deed) -> bool {
        self.runner.sieve = Some(sieve);
        let effects = self.try_values(deed);
        self.runner.sieve = None;
        effects.iter().any(|effect| !effect.writes.is_empty())
    }

    /// What to type first in the value slots of a deed.
    pub fn first_tuples(&mut self, deed: Deed) -> Vec<Vec<Given>> {
        let mut tuples = vec![Vec::new()];
        for &(sort, _) in &self.lens.story.forms[deed.form as usize].values {
            let values = self.first_values(deed, sort);
            let longer = |tuple: &Vec<Given>| {
                values
                    .iter()
                    .map(|it| [&tuple[..], std::slice::from_ref(it)].concat())
                    .collect::<Vec<_>>()
            };
            tuples = tuples.iter().flat_map(longer).collect();
        }
        tuples
    }

    /// Does a deed with every value that could make a difference, as far as that can be told.
    pub fn try_values(&mut self, deed: Deed) -> Vec<Effect> {
        let tuples = self.first_tuples(deed);
        self.try_from(deed, tuples)
    }

    /// Does a deed with some values, and with all that the story compares them with.
    pub fn try_from(&mut self, deed: Deed, mut tuples: Vec<Vec<Given>>) -> Vec<Effect> {
        let (lens, story) = (self.lens, self.lens.story);
        // Most moves have nothing to vary, and are spared the bookkeeping.
        if let [values] = &mut tuples[..]
            && values.iter().all(|it| matches!(it, Given::Way(_)))
        {
            let made = Arc::new(Move { deed, values: std::mem::take(values) });
            return self.runner.perform(&mut self.view, Task::Make(&made), |tracer| {
                for &(_, at) in &tracer.typed.escaped {
                    lens.doubt(Doubt::at(DoubtKind::Text, &story.code, at));
                }
            });
        }
        let mut trial = Trial { suggested: tuples.into(), ..Trial::default() };
        while let Some((values, is_guess)) = trial.next() {
            let made = Arc::new(Move { deed, values });
            let effects = self.runner.perform(&mut self.view, Task::Make(&made), |tracer| {
                for (slot, given) in &tracer.typed.suggested {
                    trial.suggested.push_back(varied(&made.values, *slot, given.clone()));
                }
                for &(slot, at) in &tracer.typed.escaped {
                    trial.escape(&made.values, slot, at, &story.mentioned_numbers);
                }
            });
            trial.effects.extend(effects.into_iter().map(|effect| (effect, is_guess)));
        }
        let (doubts, effects) = trial.finish();
        doubts.into_iter().for_each(|(kind, at)| self.lens.doubt(Doubt::at(kind, &story.code, at)));
        effects
    }
}

/// The search through what could be typed in one command.
#[derive(Default)]
struct Trial {
    suggested: VecDeque<Vec<Given>>,
    /// The neighbours of numbers that escaped. If these run out, the story has bounded them.
    neighbours: VecDeque<Vec<Given>>,
    tried: FxHashSet<Vec<Given>>,
    /// With whether each came of a neighbour.
    effects: Vec<(Effect, bool)>,
    number_escape: Option<usize>,
    text_escape: Option<usize>,
    neighbours_tried: usize,
}

impl Trial {
    fn next(&mut self) -> Option<(Vec<Given>, bool)> {
        loop {
            let (values, is_guess) = match self.suggested.pop_front() {
                Some(values) => (values, false),
                None if self.neighbours_tried < MOST_TYPED => (self.neighbours.pop_front()?, true),
                None => return None,
            };
            if self.tried.insert(values.clone()) {
                self.neighbours_tried += usize::from(is_guess);
                return Some((values, is_guess));
            }
        }
    }

    fn escape(&mut self, values: &[Given], slot: Slot, at: usize, mentioned: &[Value]) {
        let Some(&Given::Number(number)) = values.get(slot) else {
            self.text_escape.get_or_insert(at);
            return;
        };
        let with = |number| varied(values, slot, Given::Number(number));
        if self.number_escape.replace(at).is_none() {
            self.suggested.extend(mentioned.iter().copied().map(with));
        }
        let neighbours = [number.checked_add(1), number.checked_sub(1).filter(|&it| it != NONE)];
        self.neighbours.extend(neighbours.into_iter().flatten().map(with));
    }

    fn finish(mut self) -> (Vec<(DoubtKind, usize)>, Vec<Effect>) {
        let unbounded = self
            .number_escape
            .filter(|_| self.neighbours.iter().any(|it| !self.tried.contains(it)));
        if unbounded.is_some() {
            // No proof can come of it now, so only the guesses that led somewhere new are worth their states.
            let mut courses = FxHashSet::default();
            self.effects
                .retain(|(effect, is_guess)| courses.insert(effect.marks.clone()) || !is_guess);
        }
        let doubts = [
            unbounded.map(|at| (DoubtKind::Number, at)),
            self.text_escape.map(|at| (DoubtKind::Text, at)),
        ];
        (doubts.into_iter().flatten().collect(), self.effects.into_iter().map(|it| it.0).collect())
    }
}

fn varied(values: &[Given], slot: Slot, given: Given) -> Vec<Given> {
    let mut values = values.to_vec();
    values[slot] = given;
    values
}
