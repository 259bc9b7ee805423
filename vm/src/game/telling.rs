//! Hands the matcher's errors, questions and assumptions to the library, which words them.

use super::Game;
use super::library::Progress;
use crate::Fault;
use crate::image::{FunctionId, NONE, Value};
use crate::matcher::{Note, Pending, Problem, Question, Settled};

impl Game {
    pub(super) fn progress_of(
        &mut self,
        function: FunctionId,
        arguments: &[Value],
    ) -> Result<Progress, Fault> {
        let value = self.call(function, arguments)?;
        Ok(self.library.progress.case(value).unwrap_or(Progress::Refused))
    }

    pub(super) fn texts(&mut self, texts: &[String]) -> Value {
        let values: Vec<Value> = texts.iter().map(|text| self.text(text)).collect();
        self.world.machine.new_list(&values)
    }

    pub(super) fn tell_assumptions(&mut self) -> Result<(), Fault> {
        let (work, call, machine) =
            (&self.matcher.work, &self.library.call, &mut self.world.machine);
        for &note in &work.plan.notes {
            let (function, argument) = match note {
                Note::Reworded => (call.reworded, machine.new_text(&work.command())),
                Note::Chose(thing) => (call.chose, thing),
                Note::Shortfall(found) => (call.shortfall, found as Value),
            };
            machine.call(function, &[argument])?;
        }
        Ok(())
    }

    pub(super) fn explain(&mut self, problem: &Problem) -> Result<Progress, Fault> {
        let hints = self.texts(&problem.hints);
        let work = &self.matcher.work;
        let attempt =
            problem.attempt.map_or(NONE, |attempt| self.world.action(&attempt, work.actor));
        let machine = &mut self.world.machine;
        let [before, words, after] =
            work.around(problem).map(|text| machine.new_text(&text.replace('\n', " ")));
        let trouble = self.library.trouble.value(problem.trouble);
        let fields = [trouble, work.actor, attempt, problem.thing, before, words, after, hints];
        let arguments = [self.library.problem.make(machine, fields), machine.new_text(&work.rest)];
        let progress = self.progress_of(self.library.call.explain, &arguments)?;
        self.understood &= progress != Progress::Refused;
        Ok(progress)
    }

    /// Asks, and leaves with the library all that is needed to take up the command again.
    pub(super) fn ask(&mut self, question: &Question) -> Result<Progress, Fault> {
        self.understood = false;
        self.tell_assumptions()?;
        let (work, machine) = (&mut self.matcher.work, &mut self.world.machine);
        let (before, after) = work.text.split_at_checked(question.gap).unwrap_or((&work.text, ""));
        let [before, after, rest] = [before, after, &work.rest].map(|text| machine.new_text(text));
        let [targets, items, tools] =
            work.settled.things.each_ref().map(|things| machine.new_list(things));
        let (wanted, several) =
            (self.library.wanted.value(question.wanted), work.settled.several.into());
        let fields = [wanted, work.actor, before, after, rest, targets, items, tools, several];
        let [opening, closing] = question.wording.each_ref().map(|text| machine.new_text(text));
        let arguments = [
            self.library.question.make(machine, fields),
            machine.new_list(&question.choices),
            opening,
            closing,
        ];
        work.rest.clear();
        self.progress_of(self.library.call.ask, &arguments)
    }

    pub(super) fn open_question(&self) -> Option<Pending> {
        let machine = &self.world.machine;
        let record =
            Some(machine.global(self.library.open_question)).filter(|&record| record != NONE)?;
        let [wanted, actor, before, after, rest, targets, items, tools, several] =
            self.library.question.read(machine, record);
        let [before, after, rest] = [before, after, rest].map(|text| machine.text(text).to_owned());
        let things = [targets, items, tools].map(|things| machine.items(things).to_vec());
        let settled = Settled { things, several: several == 1 };
        Some(Pending {
            wanted: self.library.wanted.case(wanted)?,
            actor,
            before,
            after,
            rest,
            settled,
        })
    }
}
