//! Shares the budget among the searches, and turns what they find into a report.

use advc_vm::game::Ending;
use advc_vm::image::Value;
use advc_vm::{Machine, Shape};

use crate::budget::{Deadline, Halt, Progress, Stage};
use crate::model::focus::{Focus, Lens, Luck, Need};
use crate::model::state::State;
use crate::model::{Model, Step};
use crate::replay::replay;
use crate::search::graph::{Graph, Limits};
use crate::search::shorten::shorten;
use crate::search::winner::Winner;
use crate::search::{Level, Reached, blame};
use crate::story::Story;
use crate::{Coverage, DeadEnd, Doubt, DoubtKind, Options, Playthrough, Report, Win};

/// The share of the time that a first try at each search gets, lest one that is hopeless starve the others.
const FIRST_WIN: f64 = 0.15;
const FIRST_GRAPH: f64 = 0.15;
/// Wording and replaying what was found may run this long after the deadline.
const GRACE: std::time::Duration = std::time::Duration::from_secs(5);

pub struct Plan<'a> {
    story: &'a Story,
    options: &'a Options,
    deadline: Deadline,
    progress: &'a Progress,
    report: Report,
    reached: Reached,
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
        Plan { story, options, deadline, progress, report, reached: Reached::default() }
    }

    pub fn carry_out(mut self) -> Report {
        let mut seeded = Focus::new(self.story, Luck::Seeded(self.options.seed));
        self.find_win(&mut seeded, Level::Shed, self.deadline.share(FIRST_WIN));
        if self.has_win() && !self.report.needs_every_state {
            return self.report;
        }
        let mut exact = Focus::new(self.story, Luck::Any);
        self.explore(&mut exact, self.deadline.share(FIRST_GRAPH));
        if !self.has_win() && !self.is_explored() {
            self.find_win(&mut seeded, Level::Pairs, self.deadline.share(0.6));
        }
        if !self.is_explored() && (self.report.needs_every_state || !self.has_win()) {
            self.explore(&mut exact, self.deadline);
        }
        self.list_unreached();
        self.report
    }

    fn has_win(&self) -> bool {
        matches!(self.report.win, Win::Found(_))
    }

    fn is_explored(&self) -> bool {
        self.report.coverage.as_ref().is_some_and(|coverage| coverage.is_complete)
    }

    fn replay(&self, lens: &Lens, steps: &[Step]) -> Option<Playthrough> {
        replay(lens, steps, self.options.seed, Deadline::after(GRACE))
    }

    fn find_win(&mut self, focus: &mut Focus, effort: Level, deadline: Deadline) {
        let outcome = focus.settle(|lens| {
            self.progress.begin(Stage::Winning);
            let mut model = Model::new(lens, deadline);
            let opening = model.beginnings()?;
            if opening.is_empty() {
                return Ok(());
            }
            let Some(steps) = Winner::new(&mut model, self.progress, &mut self.reached)
                .search(&opening, effort)?
            else {
                return Ok(());
            };
            model.deadline = self.deadline.share(0.5);
            let wins = |step: &Step| step.ending == Some(Ending::Won);
            let short = match shorten(&mut model, &State::default(), steps.clone(), wins) {
                Err(Halt::Short(_)) => None,
                short => Some(short?),
            };
            let played =
                short.into_iter().chain([steps]).find_map(|steps| self.replay(lens, &steps));
            self.report.win = played.map_or(Win::Unplayable, Win::Found);
            self.report.faults = lens.faults();
            Ok(())
        });
        // Running out of time only means that this search has found nothing.
        outcome.unwrap_or_default()
    }

    fn explore(&mut self, focus: &mut Focus, deadline: Deadline) {
        let (threads, bytes) = (self.options.threads.get(), self.options.bytes);
        let limits =
            Limits { deadline, bytes, threads, stops_at_win: !self.report.needs_every_state };
        let outcome = focus.settle(|lens| {
            self.progress.begin(Stage::Exploring);
            let mut model = Model::new(lens, deadline);
            let starts =
                model.beginnings()?.into_iter().map(|step| (State::default(), step)).collect();
            let mut graph = Graph::explore(lens, starts, limits, self.progress)?;
            model.deadline = Deadline::after(GRACE);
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
            Some(steps) => match (self.replay(lens, &steps), &self.report.win) {
                (Some(new), Win::Found(old)) if old.commands.len() <= new.commands.len() => {}
                (Some(new), _) => self.report.win = Win::Found(new),
                (None, Win::Found(_)) => {}
                (None, _) => self.report.win = Win::Unplayable,
            },
            None if self.has_win() => {}
            None if graph.is_complete() && is_sure => self.report.win = Win::Impossible,
            None => {}
        }
        for &(invariant, node) in &graph.broken {
            let name = self.invariant_name(invariant);
            if self.report.broken_invariants.iter().all(|known| known.0 != name) {
                let way = play(self, &graph.path_to(model, node)?);
                self.report.broken_invariants.extend(way.map(|way| (name, way)));
            }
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
                    self.add_dead_end(DeadEnd { way, cause: cause.clone(), is_certain: is_sure })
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
        match self.report.dead_ends.iter_mut().find(is_twin) {
            Some(old) if new.is_certain && !old.is_certain => *old = new,
            Some(_) => {}
            None => self.report.dead_ends.push(new),
        }
    }

    fn invariant_name(&self, invariant: Value) -> String {
        let (program, machine) =
            (self.story.program(), Machine::new(self.story.program().clone(), 0));
        let name = program
            .property("Invariant.name", Shape::Text)
            .map(|name| machine.text(machine.property(invariant, name)));
        name.ok()
            .filter(|name| !name.is_empty())
            .map_or_else(|| program.stable_name(invariant), String::from)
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
