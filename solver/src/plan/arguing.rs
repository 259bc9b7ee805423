//! Draws a story's laws, and uses them to win it, to prove it sound, or to find its dead ends.

use std::sync::Arc;

use advc_vm::game::Ending;

use super::Plan;
use crate::budget::{Deadline, Halt, Limits, Stage};
use crate::laws::{Agent, BROKEN, Facts, Laws, Test, WON};
use crate::model::focus::{Focus, Lens};
use crate::model::{Model, Step};
use crate::moves::Move;
use crate::proof::{Kinship, Snag};
use crate::search::blame;
use crate::search::hunt::{Hunt, Trap};
use crate::search::planner::{Leg, Planner};
use crate::{Argument, DeadEnd, Playthrough, Win, proof, replay};

/// How many states a search through the laws may visit.
const MOST_STATES: usize = 5000;

/// Moves that a search through the laws has found, and the states before each.
struct Guide {
    moves: Vec<Arc<Move>>,
    states: Vec<Facts>,
}

fn moves<'a>(laws: &'a Laws, legs: &'a [Leg]) -> impl Iterator<Item = Arc<Move>> + 'a {
    legs.iter().filter_map(|leg| {
        if let Agent::Player(made) = &laws.all[leg.0].agent { Some(made.clone()) } else { None }
    })
}

/// The steps of some moves from the beginning, if they can all be made. It leaves the model before the last.
fn enact(
    model: &mut Model,
    moves: impl Iterator<Item = Arc<Move>>,
) -> Result<Option<Vec<Step>>, Halt> {
    let mut steps = Vec::from_iter(model.beginnings()?.pop());
    for made in moves {
        let Some(last) = steps.last().filter(|last| last.ending.is_none()) else { return Ok(None) };
        model.take(last);
        let Some(step) = model.make(&made)?.pop() else { return Ok(None) };
        steps.push(step);
    }
    Ok(Some(steps).filter(|steps| !steps.is_empty()))
}

impl Plan<'_> {
    pub(super) fn argue(&mut self, deadline: Deadline) {
        let (limits, mut focus) = (self.limits(deadline), Focus::partial(self.story));
        let argue = |lens: &Lens| {
            self.progress.begin(Stage::Reasoning);
            let laws = Laws::find(lens, limits, self.progress)?;
            self.apply(&laws, lens, limits)
        };
        // If the story cannot be put as laws, or time runs out, the other searches go on.
        focus.settle(argue).unwrap_or_default();
    }

    fn apply(&mut self, laws: &Laws, lens: &Lens, limits: Limits) -> Result<(), Halt> {
        let (planner, slots) = (Planner::new(laws), &laws.slots);
        let limits = limits.for_each_thread(2 * laws.bytes);
        let mut argument = Argument { laws: laws.all.len(), reversible: None, is_proof: false };
        if !laws.pairs.possible.contains(slots.ending(WON)) {
            if laws.is_complete && !self.has_win() {
                self.report.win = Win::Impossible;
                self.report.coverage.get_or_insert_default().argument = Some(argument);
            }
            return Ok(());
        }
        if !self.has_win() {
            self.progress.begin(Stage::Winning);
            let route = planner.route(&laws.beginnings[0], &planner.win(), MOST_STATES, limits)?;
            self.with_seed(|plan, lens| {
                let mut model = Model::new(lens, plan.deadline);
                let steps = enact(&mut model, moves(laws, route.as_deref().unwrap_or_default()))?;
                let steps = steps.filter(|steps| {
                    steps.last().is_some_and(|last| last.ending == Some(Ending::Won))
                });
                steps.map_or(Ok(()), |steps| plan.add_win(&mut model, steps))
            });
        }
        self.find_win_at_length(limits.deadline.share(0.5));
        let (Win::Found(way), true) = (&self.report.win, self.report.needs_every_state) else {
            return Ok(());
        };
        // A real game that the laws do not allow for shows that they cannot be trusted.
        let states =
            replay::watch(lens, way, self.options.seed, |machine| laws.read(lens, machine));
        let Some(states) = states else { return Ok(()) };
        let guide = Guide { moves: self.winning_moves.clone(), states };
        let mut is_proof = laws.is_complete;
        self.report.coverage.get_or_insert_default().argument = Some(argument);
        if laws.pairs.possible.contains(slots.ending(BROKEN)) {
            is_proof = false;
            self.break_invariants(laws, &planner, limits)?;
        }
        if self.options.dead_ends {
            self.progress.begin(Stage::Hunting);
            let hunt = |plan: &mut Self, kin: &Kinship, snags: &[Snag]| {
                let hunt = Hunt {
                    planner: &planner,
                    laws,
                    kin,
                    guide: &guide.states,
                    limits,
                    progress: plan.progress,
                };
                hunt.traps(snags).iter().for_each(|trap| plan.add_trap(laws, &guide, trap));
            };
            let (kin, suspects) = proof::suspects(laws);
            hunt(self, &kin, &suspects);
            if self.report.dead_ends.iter().any(|it| it.is_certain) {
                return Ok(());
            }
            let attempt = proof::attempt(laws, &guide.states, limits)?;
            argument.reversible = Some(attempt.undoing.reversible.count_ones(..));
            is_proof &= attempt.is_proved;
            if !attempt.is_proved {
                hunt(self, &attempt.undoing.kin, &attempt.snags);
            }
        }
        self.report.coverage.get_or_insert_default().argument =
            Some(Argument { is_proof, ..argument });
        Ok(())
    }

    fn break_invariants(
        &mut self,
        laws: &Laws,
        planner: &Planner,
        limits: Limits,
    ) -> Result<(), Halt> {
        let breaches = laws.all.iter().filter(|law| law.changes == [laws.slots.ending(BROKEN)]);
        let breaches: Vec<&[Test]> = breaches.map(|law| &law.tests[..]).collect();
        for tests in breaches {
            if self.report.broken_invariants.len() == self.report.invariants {
                break;
            }
            let Some(route) = planner.route(&laws.beginnings[0], tests, MOST_STATES, limits)?
            else {
                continue;
            };
            self.with_seed(|plan, lens| {
                let mut model = Model::new(lens, plan.deadline);
                let steps = enact(&mut model, moves(laws, &route))?;
                // An invariant need not hold once the story has ended.
                let goes_on = |steps: &Vec<Step>| steps.iter().all(|step| step.ending.is_none());
                let Some(steps) = steps.filter(goes_on) else { return Ok(()) };
                model.go(&steps);
                for invariant in
                    model.list(lens.story.rules.broken_invariants, [advc_vm::image::NONE; 2])?
                {
                    plan.add_breach(invariant, |plan| plan.replay(lens, &steps));
                }
                Ok(())
            });
        }
        Ok(())
    }

    fn add_trap(&mut self, laws: &Laws, guide: &Guide, trap: &Trap) {
        let lost = trap.legs.len() - trap.safe;
        let mut found: Option<(Playthrough, _)> = None;
        self.with_seed(|plan, lens| {
            let mut model = Model::new(lens, Deadline::after(super::GRACE));
            let all = guide.moves[..trap.after].iter().cloned().chain(moves(laws, &trap.legs));
            let Some(steps) = enact(&mut model, all)? else { return Ok(()) };
            let cause = blame::cause(&mut model, &steps[steps.len() - 1], false, |_| false);
            found = plan.replay(lens, &steps).map(|way| (way, cause));
            Ok(())
        });
        if let Some((way, cause)) = found {
            self.add_dead_end(DeadEnd {
                safe: way.commands.len() - lost,
                way,
                cause,
                is_certain: trap.is_certain && laws.is_complete,
            });
        }
    }
}
