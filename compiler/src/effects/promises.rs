//! Explains how code that may only look comes to do more.

use std::collections::VecDeque;
use std::iter::successors;

use advc_syntax::Span;
use rustc_hash::FxHashMap;

use super::{Callee, Demand, Effects, Known, Use, functions_of};
use crate::codes;
use crate::model::{FunctionId, Model};

pub(super) fn broken_promise(
    model: &Model,
    known: &Known,
    used: &Use,
) -> Option<advc_syntax::Diagnostic> {
    let demand = used.demand?;
    let offending = Effects(known.of_use(used).0 & demand.forbidden().0);
    let (effect, does) = [
        (Effects::CHANGES, "changes the world"),
        (Effects::DRAWS, "draws a random value"),
        (Effects::SAYS, "says something"),
        (Effects::VARIES, "moves a varying text on"),
    ]
    .into_iter()
    .find(|(effect, _)| offending.has(*effect))?;
    let trail = trail(model, known, used, effect);
    let mut in_story = trail.iter().filter(|span| !model.in_library(**span));
    let (first, last) = (*in_story.next().unwrap_or(&used.span), in_story.next_back());

    let (rule, help) = match (demand, effect) {
        _ if first != used.span => (
            "The library reads this where it may only look".to_owned(),
            "Keep it to reading. What is to change or vary belongs in a handler or a description.",
        ),
        (Demand::Insertion, Effects::DRAWS) => (
            "An insertion may only look".to_owned(),
            "Write `{random}…{or}…{end}`, or draw the value with `let` first.",
        ),
        (Demand::Insertion, _) => (
            "An insertion or a refusal may only look".to_owned(),
            "Do this in a statement of its own, before the text.",
        ),
        (Demand::Try, Effects::SAYS) => (
            "`try` may only look and refuse".to_owned(),
            "To turn the action down, write `refuse`. Say other things in `before` or `on`.",
        ),
        (Demand::Try, _) => (
            "`try` may only look and refuse".to_owned(),
            "It also runs for actions that are only considered. Move this into `before`, `on` or `failed`.",
        ),
        _ => (
            format!("`{}` may only look", ["try", "needs", "when", "let"][demand as usize]),
            "It is tested at any time, and any number of times. Move this into a handler or a timer.",
        ),
    };
    let broken = codes::NOT_PURE.at(first, format!("{rule}, but this {does}.")).help(help);
    Some(last.into_iter().fold(broken, |broken, last| {
        broken.related(*last, format!("It comes to this, which {does}."))
    }))
}

/// The shortest chain of calls from a use to the code that has an effect.
fn trail(model: &Model, known: &Known, start: &Use, effect: Effects) -> Vec<Span> {
    let mut came_from: FxHashMap<FunctionId, (Span, Option<FunctionId>)> = FxHashMap::default();
    let mut queue = VecDeque::from([(start, None)]);
    while let Some((used, within)) = queue.pop_front() {
        if used.effects.has(effect) {
            let steps = successors(Some((used.span, within)), |(_, within)| {
                came_from.get(&(*within)?).copied()
            });
            let mut trail: Vec<Span> = steps.map(|(span, _)| span).collect();
            trail.reverse();
            return trail;
        }
        let called: Vec<FunctionId> = match used.callee {
            Some(Callee::Function(function)) => vec![function],
            Some(Callee::Method(member)) => functions_of(model, member).collect(),
            None => Vec::new(),
        };
        for function in called {
            if let std::collections::hash_map::Entry::Vacant(unseen) = came_from.entry(function) {
                unseen.insert((used.span, within));
                let uses = model.compiled[function.0 as usize].uses.iter();
                queue.extend(
                    uses.filter(|inner| inner.passed_on(known.of_use(inner)).has(effect))
                        .map(|inner| (inner, Some(function))),
                );
            }
        }
    }
    vec![start.span]
}
