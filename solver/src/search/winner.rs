//! Finds a win by going from milestone to milestone. When it is stuck, it goes back and leaves one out.

use advc_vm::game::Ending;

use super::Reached;
use super::milestones::{self, Milestone, Milestones};
use super::scout::{Lead, Level, Scout};
use super::shorten::shorten;
use crate::budget::{Halt, Limits, Progress};
use crate::model::state::State;
use crate::model::{Model, Step};

/// A lead that has been taken.
#[derive(Clone)]
struct Leg {
    steps: Vec<Step>,
    milestones: Vec<Milestone>,
    is_risky: bool,
    end: State,
}

/// One line of play.
#[derive(Clone, Default)]
struct Trail {
    legs: Vec<Leg>,
    /// What is left until nothing else can be done.
    shunned: Milestones,
}

impl Trail {
    fn ending(&self) -> Option<Ending> {
        self.legs.last()?.steps.last()?.ending
    }

    fn milestones(&self) -> Milestones {
        self.legs.iter().flat_map(|leg| &leg.milestones).copied().collect()
    }

    fn before(&self, leg: usize) -> Trail {
        Trail { legs: self.legs[..leg].to_vec(), shunned: self.shunned.clone() }
    }
}

pub struct Winner<'a, 'm> {
    model: &'a mut Model<'m>,
    limits: Limits,
    progress: &'a Progress,
    /// What any line of play has reached.
    ever: Milestones,
    reached: &'a mut Reached,
}

impl<'a, 'm> Winner<'a, 'm> {
    pub fn new(
        model: &'a mut Model<'m>,
        limits: Limits,
        progress: &'a Progress,
        reached: &'a mut Reached,
    ) -> Self {
        Winner { model, limits, progress, reached, ever: Milestones::default() }
    }

    /// Carries on from some opening steps to a win, looking no harder than `effort`. Gives all the steps.
    pub fn search(&mut self, opening: &[Step], effort: Level) -> Result<Option<Vec<Step>>, Halt> {
        let mut trail = Trail::default();
        self.model.view.load(&State::default());
        self.add(
            &mut trail,
            Lead { steps: opening.to_vec(), milestones: Vec::new(), is_risky: false },
        );
        let mut level = Level::Fetch;
        loop {
            self.advance(&mut trail, level.max(Level::Shed).min(effort))?;
            self.ever.extend(trail.milestones());
            if trail.ending() == Some(Ending::Won) {
                return Ok(Some(trail.legs.into_iter().flat_map(|leg| leg.steps).collect()));
            }
            (trail, level) = match self.rethink(&trail, level)? {
                Some(better) => (better, Level::Fetch),
                None if level >= effort || trail.ending().is_some() => return Ok(None),
                None if level == Level::Fetch => (trail, Level::Shed),
                None if level == Level::Shed => (trail, Level::Everything),
                None => (trail, Level::Pairs),
            };
        }
    }

    /// Takes leads until there are none.
    fn advance(&mut self, trail: &mut Trail, hardest: Level) -> Result<(), Halt> {
        let mut achieved = trail.milestones();
        while trail.ending().is_none() {
            let mut lead = self.scout(trail, &mut achieved, &trail.shunned, hardest)?;
            if lead.is_none() && !trail.shunned.is_empty() {
                lead = self.scout(trail, &mut achieved, &Milestones::default(), Level::Glance)?;
            }
            let Some(lead) = lead else { break };
            achieved.extend(self.add(trail, lead));
        }
        Ok(())
    }

    fn scout(
        &mut self,
        trail: &Trail,
        achieved: &mut Milestones,
        shunned: &Milestones,
        hardest: Level,
    ) -> Result<Option<Lead>, Halt> {
        let start = &trail.legs[trail.legs.len() - 1].end;
        let levels = [Level::Glance, Level::Fetch, Level::Shed, Level::Everything, Level::Pairs];
        for level in levels.into_iter().filter(|&level| level <= hardest) {
            if let Some(mut lead) = Scout::new(level, achieved, shunned).search(
                self.model,
                start,
                self.limits,
                self.progress,
            )? {
                if level >= Level::Shed {
                    lead.steps = self.trim(start, &lead)?;
                }
                self.model.view.load(start);
                return Ok(Some(lead));
            }
        }
        Ok(None)
    }

    /// Leaves out the steps that a lead does not need, such as putting down everything to be rid of one thing.
    fn trim(&mut self, start: &State, lead: &Lead) -> Result<Vec<Step>, Halt> {
        let Some(last) = lead.steps.last() else { return Ok(Vec::new()) };
        let is_last = |step: &Step| {
            step.action.marks == last.action.marks
                && step.turn.marks == last.turn.marks
                && step.ending == last.ending
        };
        let is_direct = lead.milestones.iter().all(|it| !matches!(it, Milestone::Checkpoint(_)))
            && lead.milestones.iter().all(
                |it| !matches!(it, Milestone::Code(mark) if last.marks().all(|own| own != *mark)),
            );
        if is_direct {
            shorten(self.model, start, lead.steps.clone(), is_last)
        } else {
            Ok(lead.steps.clone())
        }
    }

    /// Takes a lead from the model's state, and gives all the milestones on the way.
    fn add(&mut self, trail: &mut Trail, lead: Lead) -> Vec<Milestone> {
        let known = trail.milestones();
        let mut milestones = lead.milestones;
        for step in &lead.steps {
            milestones.extend(
                milestones::of_step(self.model, step, false).filter(|it| !known.contains(it)),
            );
            self.reached.note(step);
            self.model.take(step);
        }
        let end = self.model.view.state();
        trail.legs.push(Leg {
            steps: lead.steps,
            milestones: milestones.clone(),
            is_risky: lead.is_risky,
            end,
        });
        milestones
    }

    /// Looks for a line of play that gets somewhere that none has yet, by doing without one leg.
    fn rethink(&mut self, trail: &Trail, level: Level) -> Result<Option<Trail>, Halt> {
        let mut suspects: Vec<_> = (1..trail.legs.len()).rev().collect();
        suspects.sort_by_key(|&leg| !trail.legs[leg].is_risky && leg + 1 != trail.legs.len());
        for leg in suspects {
            // Perhaps time was short, and something further off should have come first.
            let mut other = trail.before(leg);
            if let Some(lead) =
                self.scout(&other, &mut self.ever.clone(), &Milestones::default(), level)?
            {
                self.add(&mut other, lead);
            } else {
                other.shunned.extend(&trail.legs[leg].milestones);
                self.advance(&mut other, level.min(Level::Shed))?;
            }
            if other.ending().is_some() || !other.milestones().is_subset(&self.ever) {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }
}
