//! Shares the budget among the searches, and turns what they find into a report.

mod arguing;

use std::sync::Arc;
use std::time::Duration;

use advc_vm::game::Ending;
use advc_vm::image::Value;
use advc_vm::{Machine, Shape};

use crate::budget::{Deadline, Fuel, Halt, Limits, Progress, Stage};
use crate::model::focus::{Focus, Lens, Need};
use crate::model::state::State;
use crate::model::{Model, Step};
use crate::moves::Move;
use crate::replay::replay;
use crate::search::graph::Graph;
use crate::search::shorten::shorten;
use crate::search::winner::Winner;
use crate::search::{Level, Reached, blame};
use crate::story::Story;
use crate::{Coverage, DeadEnd, Doubt, DoubtKind, Options, Playthrough, Report, Verdict, Win};

/// A first try at each search gets this share of the time and only so much work, since laws may do better.
const FIRST_SHARE: f64 = 0.25;
const WINNING_FUEL: i64 = 1_000_000_000;
const EXPLORING_FUEL: i64 = 100_000_000;
/// Wording and replaying what was found may run this long after the deadline.
const GRACE: Duration = Duration::from_secs(5);

pub struct Plan<'a> {
    story: &'a Story,
    options: &'a Options,
    deadline: Deadline,
    progress: &'a Progress,
    report: Report,
    reached: Reached,
    seeded: Option<Focus<'a>>,
    winning_moves: Vec<Arc<Move>>,
    has_looked_at_length: bool,
}

impl<'a> Plan<'a> {
    pub fn new(
        story: &'a Story,
        options: &'a Options,
        deadline: Deadline,
        progress: &'a Progress,
    ) -> Plan<'a> {
        let invariants = story.invariants.len();
        let report = Report {
            invariants,
            needs_every_state: options.dead_ends || invariants > 0,
            ..Report::default()
        };
        Plan {
            story,
            options,
            deadline,
            progress,
            report,
            reached: Reached::default(),
            seeded: None,
            winning_moves: Vec::new(),
            has_looked_at_length: false,
        }
    }

    pub fn carry_out(mut self) -> Report {
        let mut exact = None;
        if self.options.visits_states {
            self.find_win(Level::Shed, self.deadline.share(FIRST_SHARE), WINNING_FUEL);
        }
        if self.options.visits_states && !self.is_settled() {
            self.explore(&mut exact, self.deadline.share(FIRST_SHARE), EXPLORING_FUEL);
        }
        if !self.is_settled() {
            self.argue(self.deadline.share(0.9));
        }
        self.find_win_at_length(self.deadline.share(0.6));
        if self.options.visits_states && !self.is_settled() {
            self.explore(&mut exact, self.deadline, i64::MAX);
        }
        if self.report.needs_every_state || !self.has_win() {
            self.list_unreached();
        }
        self.report
    }

    /// Whether more searching could do nothing for the verdict.
    fn is_settled(&self) -> bool {
        let coverage = self.report.coverage.as_ref();
        match self.report.verdict() {
            Verdict::Proved => true,
            Verdict::Refuted if coverage.is_some_and(|it| it.argument.is_some()) => true,
            _ => coverage.is_some_and(|it| it.is_complete),
        }
    }

    fn limits(&self, deadline: Deadline) -> Limits {
        Limits { deadline, bytes: self.options.bytes, threads: self.options.threads.get() }
    }

    /// Runs a search in which chance follows the seed. Running out of time only means that it has found nothing.
    fn with_seed(&mut self, mut search: impl FnMut(&mut Self, &Lens) -> Result<(), Halt>) {
        let mut focus =
            self.seeded.take().unwrap_or_else(|| Focus::seeded(self.story, self.options.seed));
        focus.settle(|lens| search(self, lens)).unwrap_or_default();
        self.seeded = Some(focus);
    }

    fn has_win(&self) -> bool {
        matches!(self.report.win, Win::Found(_))
    }

    fn replay(&self, lens: &Lens, steps: &[Step]) -> Option<Playthrough> {
        replay(lens, steps, self.options.seed, Deadline::after(GRACE))
    }

    fn find_win(&mut self, effort: Level, deadline: Deadline, fuel: i64) {
        let fuel = Fuel::new(fuel);
        self.with_seed(|plan, lens| {
            lens.run_on(&fuel);
            plan.progress.begin(Stage::Winning);
            let mut model = Model::new(lens, deadline);
            let opening = model.beginnings()?;
            if opening.is_empty() {
                return Ok(());
            }
            let found =
                Winner::new(&mut model, plan.limits(deadline), plan.progress, &mut plan.reached)
                    .search(&opening, effort)?;
            fuel.fill();
            found.map_or(Ok(()), |steps| plan.add_win(&mut model, steps))
        });
    }

    /// The last resort, if no win is known yet. It is tried only once.
    fn find_win_at_length(&mut self, deadline: Deadline) {
        let is_wanted = self.options.visits_states && !self.has_win() && !self.is_settled();
        if is_wanted && !std::mem::replace(&mut self.has_looked_at_length, true) {
            self.find_win(Level::Pairs, deadline, i64::MAX);
        }
    }

    fn add_win(&mut self, model: &mut Model, steps: Vec<Step>) -> Result<(), Halt> {
        model.deadline = self.deadline.share(0.5);
        let wins = |step: &Step| step.ending == Some(Ending::Won);
        let short = match shorten(model, &State::default(), steps.clone(), wins) {
            Err(Halt::Short(_)) => None,
            short => Some(short?),
        };
        steps.iter().for_each(|step| self.reached.note(step));
        short.into_iter().chain([steps]).any(|steps| self.offer_win(model.lens, &steps));
        self.report.faults = model.lens.faults();
        Ok(())
    }

    /// Keeps a win if the real game follows it, which it says, and no shorter one is known.
    fn offer_win(&mut self, lens: &Lens, steps: &[Step]) -> bool {
        let way = self.replay(lens, steps);
        let is_playable = way.is_some();
        match (way, &self.report.win) {
            (Some(new), Win::Found(old)) if old.commands.len() <= new.commands.len() => {}
            (Some(new), _) => {
                self.report.win = Win::Found(new);
                self.winning_moves =
                    steps.iter().filter_map(|step| step.action.by.clone()).collect();
            }
            (None, Win::Found(_)) => {}
            (None, _) => self.report.win = Win::Unplayable,
        }
        is_playable
    }

    fn explore(&mut self, focus: &mut Option<Focus<'a>>, deadline: Deadline, fuel: i64) {
        let fuel = Fuel::new(fuel);
        let (limits, stops_at_win) = (self.limits(deadline), !self.report.needs_every_state);
        let outcome = focus.get_or_insert_with(|| Focus::exact(self.story)).settle(|lens| {
            self.progress.begin(Stage::Exploring);
            lens.run_on(&fuel);
            let mut model = Model::new(lens, deadline);
            let starts =
                model.beginnings()?.into_iter().map(|step| (State::default(), step)).collect();
            let mut graph = Graph::explore(
                lens,
                starts,
                limits,
                |graph| stops_at_win && graph.has_win(),
                self.progress,
            )?;
            model.deadline = Deadline::after(GRACE);
            fuel.fill();
            self.reached.extend(std::mem::take(&mut graph.reached));
            self.learn(&graph, &mut model)
        });
        if let Err(shortage) = outcome {
            self.report.coverage.get_or_insert_default().shortage = Some(shortage);
        }
    }

    /// Reports all that a graph shows.
    fn learn(&mut self, graph: &Graph, model: &mut Model) -> Result<(), Halt> {
        let lens = model.lens;
        let mut doubts = lens.doubts();
        let is_sure = doubts.is_empty();
        let mut play = |plan: &Self, steps: &[Step]| {
            let played = plan.replay(lens, steps);
            doubts.extend(
                played.is_none().then_some(Doubt { kind: DoubtKind::Unplayable, place: None }),
            );
            played
        };
        match graph.path_to_win(model)? {
            Some(steps) => _ = self.offer_win(lens, &steps),
            None if self.has_win() => {}
            None if graph.is_complete() && is_sure => self.report.win = Win::Impossible,
            None => {}
        }
        for &(invariant, node) in &graph.broken {
            let steps = graph.path_to(model, node)?;
            self.add_breach(invariant, |plan| play(plan, &steps));
        }
        if self.options.dead_ends {
            if graph.is_complete() {
                self.report.dead_ends.clear();
            }
            let (blunders, is_winnable) = graph.blunders();
            for blunder in blunders {
                let steps =
                    graph.path(model, blunder.from, |step| step.hash == graph.hash(blunder.to))?;
                let cause =
                    blame::cause(model, &steps[steps.len() - 1], blunder.is_late, &is_winnable);
                let way = play(self, &steps);
                way.into_iter().for_each(|way| {
                    self.add_dead_end(DeadEnd {
                        safe: way.commands.len().saturating_sub(1),
                        way,
                        cause: cause.clone(),
                        is_certain: is_sure,
                    })
                });
            }
        }
        // A win that the graph lacks shows that a player can do more than it assumed.
        if graph.is_complete() && !graph.has_win() && self.has_win() && is_sure {
            doubts.push(Doubt { kind: DoubtKind::Unplayable, place: None });
        }
        doubts.dedup();
        let coverage = self.report.coverage.get_or_insert_default();
        *coverage = Coverage {
            states: graph.len().max(if graph.is_complete() { 0 } else { coverage.states }),
            is_complete: graph.is_complete(),
            shortage: graph.shortage,
            is_timed: lens.meets(Need::Time),
            doubts,
            ..std::mem::take(coverage)
        };
        self.report.faults = lens.faults();
        Ok(())
    }

    /// Keeps one dead end for each line of the story, and for each command that the library carries out.
    fn add_dead_end(&mut self, new: DeadEnd) {
        let is_library =
            matches!(&new.cause, crate::Cause::Line(Some(line)) if line.file.starts_with("std/"));
        let is_twin = |old: &&mut DeadEnd| {
            old.cause == new.cause
                && (!is_library || old.way.commands.last() == new.way.commands.last())
        };
        let rank = |it: &DeadEnd| (!it.is_certain, it.way.commands.len());
        match self.report.dead_ends.iter_mut().find(is_twin) {
            Some(old) if rank(&new) < rank(old) => *old = new,
            Some(_) => {}
            None => self.report.dead_ends.push(new),
        }
    }

    fn add_breach(&mut self, invariant: Value, way: impl FnOnce(&Self) -> Option<Playthrough>) {
        let (program, machine) =
            (self.story.program(), Machine::new(self.story.program().clone(), 0));
        let name = program
            .property("Invariant.name", Shape::Text)
            .map(|name| machine.text(machine.property(invariant, name)));
        let name = name
            .ok()
            .filter(|name| !name.is_empty())
            .map_or_else(|| program.stable_name(invariant), String::from);
        if self.report.broken_invariants.iter().all(|known| known.0 != name) {
            let way = way(self);
            self.report.broken_invariants.extend(way.map(|way| (name, way)));
        }
    }

    fn list_unreached(&mut self) {
        let (story, reached) = (self.story, &self.reached);
        let coverage = self.report.coverage.get_or_insert_default();
        let rooms = story.rooms.clone().filter(|room| !reached.rooms.contains(room));
        coverage.unreached_rooms = rooms.map(|room| story.program().stable_name(room)).collect();
        // One line may be compiled for several handlers, and is reached if any of them is.
        let lines = |is_reached: bool| {
            let calls = story
                .landmarks
                .iter()
                .filter(|&&at| reached.marks.contains(&(at as u32)) == is_reached);
            calls
                .filter_map(|&at| Some((story.code.callee(at), story.code.source(at)?)))
                .collect::<Vec<_>>()
        };
        let (met, mut missed) = (lines(true), lines(false));
        missed.retain(|(callee, line)| {
            met.iter().all(|it| (it.0, &it.1.file, it.1.line) != (*callee, &line.file, line.line))
        });
        coverage.unreached_lines = missed.into_iter().map(|it| it.1).collect();
        coverage.unreached_lines.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        coverage.unreached_lines.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    }
}
