//! The grammar run backwards: the line that a player would type for an action, so that a click can be one.

use super::Game;
use crate::image::{GrammarLine, GrammarToken, NONE, Phrasings, Value};
use crate::markup::plain;
use crate::matcher::Halt;

/// How many lines are tried for one action, and how many numbers for one question.
const MOST_TRIES: usize = 64;

/// An action to be put into words. `NONE` marks an empty slot.
pub struct Intent {
    pub verb: Value,
    /// By role.
    pub things: [Value; 3],
    /// Ways to name each of those, plainest first.
    pub names: [Vec<String>; 3],
    /// What fills a slot for a number, a text or a direction.
    pub value: Option<String>,
}

/// How near a line comes to meaning what was intended.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Unread,
    OtherThing,
    Asks,
    Same,
}

impl Game {
    /// The plainest line that would be read as this action, or else the nearest.
    pub fn line_for(&mut self, intent: &Intent) -> Option<String> {
        let program = self.world.machine.program().clone();
        let counts = intent.names.each_ref().map(|names| names.len().max(1));
        let namings = (0..counts.iter().product()).map(|number: usize| {
            [number % counts[0], number / counts[0] % counts[1], number / counts[0] / counts[1]]
        });
        let phrasings =
            phrasings(&program.image().grammar, intent, intent.things.map(|it| it != NONE));
        let tries = namings.flat_map(|naming| phrasings.iter().map(move |&line| (line, naming)));
        let mut best: Option<(Likeness, String)> = None;
        for (phrasing, naming) in tries.take(MOST_TRIES) {
            let line = self.spell(phrasing, intent, naming, "");
            let likeness = self.likeness(&line, intent);
            if likeness == Likeness::Same {
                return Some(line);
            }
            if best.as_ref().is_none_or(|(so_far, _)| likeness > *so_far) {
                best = Some((likeness, line));
            }
        }
        best.map(|(_, line)| line)
    }

    /// The action's command, in a form that has a target, with `gap` in each empty slot.
    pub fn sketch(&self, intent: &Intent, gap: &str) -> Option<String> {
        let grammar = &self.world.machine.program().image().grammar;
        let roles = [true, intent.things[1] != NONE, intent.things[2] != NONE];
        Some(self.spell(*phrasings(grammar, intent, roles).first()?, intent, [0; 3], gap))
    }

    /// The reply that picks one of these things, by role, if the open question is which of them is meant.
    pub fn choice_of(&mut self, things: [Value; 3]) -> Option<String> {
        let (start, player) = (self.world.machine.begin_turn(), self.player());
        let reply = (1..=MOST_TRIES).map(|number| number.to_string()).find(|reply| {
            let Some(pending) = self.open_question() else { return false };
            let before = pending.settled.things.clone();
            self.matcher.begin_line();
            let _ = self.matcher.read_answer(&mut self.world, reply, player, pending);
            let mut roles = things.iter().zip(&before).zip(&self.matcher.work.settled.things);
            roles.any(|((thing, before), after)| after.contains(thing) && !before.contains(thing))
        });
        self.world.machine.rollback(start);
        reply
    }

    fn spell(&self, line: GrammarLine, intent: &Intent, naming: [usize; 3], gap: &str) -> String {
        let program = self.world.machine.program();
        let pieces = line.tokens.iter().filter_map(|token| match *token {
            GrammarToken::Words { optional: true, .. } => None,
            GrammarToken::Words { choices, .. } => program.string(choices).split('/').next(),
            GrammarToken::Thing { role, .. } => {
                let name = intent.names[role as usize].get(naming[role as usize]);
                Some(name.map_or(gap, String::as_str))
            }
            _ => Some(intent.value.as_deref().unwrap_or(gap)),
        });
        plain(&pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")).into()
    }

    fn likeness(&mut self, line: &str, intent: &Intent) -> Likeness {
        let (start, player) = (self.world.machine.begin_turn(), self.player());
        self.matcher.begin_line();
        let outcome = self.matcher.read(&mut self.world, line, player, None);
        self.world.machine.rollback(start);
        let work = &self.matcher.work;
        match (outcome, &work.plan.attempts[..]) {
            _ if !work.rest.is_empty() => Likeness::Unread,
            // A story's command takes the line from the verb, whoever types it.
            (Ok(()), _) if work.plan.commands => Likeness::Same,
            (Ok(()), [read]) if read.verb == intent.verb && read.things == intent.things => {
                Likeness::Same
            }
            (Ok(()), _) => Likeness::OtherThing,
            (Err(Halt::Question(_)), _) => Likeness::Asks,
            (Err(_), _) => Likeness::Unread,
        }
    }
}

/// The verb's lines that have a place for these roles and for any value, and the fewest places besides.
fn phrasings<'a>(
    grammar: &'a Phrasings,
    intent: &Intent,
    roles: [bool; 3],
) -> Vec<GrammarLine<'a>> {
    let is_filled = |token: &GrammarToken| match *token {
        GrammarToken::Words { .. } => None,
        GrammarToken::Thing { role, .. } => Some(roles[role as usize]),
        _ => Some(intent.value.is_some()),
    };
    let slots = |line: &GrammarLine, filled| {
        line.tokens.iter().filter(|token| is_filled(token) == Some(filled)).count()
    };
    let given =
        roles.iter().filter(|&&wanted| wanted).count() + usize::from(intent.value.is_some());
    let fits = |line: &GrammarLine| line.verb as Value == intent.verb && slots(line, true) == given;
    let mut lines: Vec<_> = grammar.lines().filter(fits).collect();
    let fewest = lines.iter().map(|line| slots(line, false)).min();
    lines.retain(|line| Some(slots(line, false)) == fewest);
    lines
}
