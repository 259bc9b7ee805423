//! Plays a typed line, one command at a time, reading each only after the last has run.

use super::library::Progress;
use super::{Game, MAX_LINE};
use crate::Fault;
use crate::image::NONE;
use crate::markup::plain;
use crate::matcher::{Halt, Problem, Trouble};

/// How a line goes on after one of its commands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Going {
    On,
    /// With a command that could be the answer to an open question.
    Afresh,
    Stopped,
}

impl Game {
    pub(super) fn play_line(&mut self, line: &str) {
        (self.understood, self.addressee, self.awaited, self.commands_left) =
            (true, None, None, MAX_LINE);
        self.matcher.begin_line();
        self.queue.clear();
        if line.len() > MAX_LINE && line.chars().nth(MAX_LINE).is_some() {
            self.guarded(|game| game.refuse_line(Trouble::TooLong));
            return;
        }
        if line.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            self.queue.push_str(line.trim());
        } else {
            self.queue.push_str(plain(&line.replace(char::is_whitespace, " ")).trim());
        }
        self.history.add_line(&self.queue);
        let going = if self.is_comment() {
            self.guarded(|game| game.call(game.library.call.comment, &[]).map(|_| Going::Stopped))
        } else {
            self.guarded(|game| game.hear_prompt()?.map_or_else(|| game.play_command(true), Ok))
        };
        self.play_queue(going);
    }

    pub(super) fn play_queue(&mut self, mut going: Option<Going>) {
        while let Some(next @ (Going::On | Going::Afresh)) = going
            && !self.queue.is_empty()
            && self.request.is_none()
        {
            going = self.guarded(|game| game.play_command(next == Going::Afresh));
        }
    }

    fn is_comment(&self) -> bool {
        let machine = &self.world.machine;
        machine
            .items(self.library.comment_marks)
            .iter()
            .any(|&mark| self.queue.starts_with(machine.text(mark)))
    }

    fn refuse_line(&mut self, trouble: Trouble) -> Result<Going, Fault> {
        self.matcher.forget_command(self.player());
        self.explain(&Problem::new(trouble, <_>::default()))?;
        Ok(Going::Stopped)
    }

    /// Offers the whole line to a prompt of the story's, if one is open.
    fn hear_prompt(&mut self) -> Result<Option<Going>, Fault> {
        if self.world.machine.global(self.library.open_prompt) == NONE {
            return Ok(None);
        }
        let line = self.world.machine.new_text(&self.queue);
        let progress = self.progress_of(self.library.call.hear, &[line])?;
        if progress == Progress::Passed {
            return Ok(None);
        }
        self.matcher.forget_command(self.player());
        std::mem::swap(&mut self.matcher.work.text, &mut self.queue);
        self.conclude(progress).map(Some)
    }

    fn play_command(&mut self, may_answer: bool) -> Result<Going, Fault> {
        if self.commands_left == 0 {
            return self.refuse_line(Trouble::TooInvolved);
        }
        self.commands_left -= 1;
        let player = self.player();
        let mut outcome = match self.open_question().filter(|_| may_answer) {
            Some(pending) => {
                self.matcher.read_answer(&mut self.world, &self.queue, player, pending)
            }
            None => Err(Halt::NoAnswer),
        };
        if matches!(outcome, Err(Halt::NoAnswer)) {
            outcome = self.matcher.read(&mut self.world, &self.queue, player, self.addressee);
        }
        // An answer may complete an order.
        self.addressee = Some(self.matcher.work.actor).filter(|&actor| actor != player);
        let progress = if outcome.is_ok() && self.matcher.work.plan.commands {
            self.play_pattern()?
        } else {
            self.follow(outcome)?
        };
        self.conclude(progress)
    }

    /// Runs the commands that match, then a verb if they all pass, then the commands that come after verbs.
    fn play_pattern(&mut self) -> Result<Progress, Fault> {
        let progress = self.follow(Ok(()))?;
        if progress != Progress::Passed {
            return Ok(progress);
        }
        let readings = self.world.machine.new_list(&self.actions);
        let line = self.world.machine.new_text(&self.matcher.work.command());
        let outcome = self.matcher.read_as_verb(&mut self.world);
        if outcome.is_err() {
            let progress =
                self.progress_of(self.library.call.obey_command, &[readings, line, 1])?;
            if progress != Progress::Passed {
                return Ok(progress);
            }
        }
        self.follow(outcome)
    }

    /// Acts on what the matcher made of a command.
    fn follow(&mut self, outcome: Result<(), Halt>) -> Result<Progress, Fault> {
        match outcome {
            Ok(()) => self.carry_out(),
            Err(Halt::Problem(problem)) => self.explain(&problem),
            Err(Halt::Question(question)) => self.ask(&question),
            Err(Halt::NoAnswer) => Ok(Progress::Refused),
            Err(Halt::Fault(fault)) => Err(*fault),
        }
    }

    fn carry_out(&mut self) -> Result<Progress, Fault> {
        self.tell_assumptions()?;
        let (work, call) = (&self.matcher.work, &self.library.call);
        self.actions.clear();
        self.actions.extend(
            work.plan.attempts.iter().map(|attempt| self.world.action(attempt, work.actor)),
        );
        if let ([action], None, false) = (&self.actions[..], work.plan.listed, work.plan.commands) {
            return self.progress_of(call.obey, &[*action]);
        }
        let actions = self.world.machine.new_list(&self.actions);
        let line = self.world.machine.new_text(&work.command());
        match work.plan.listed {
            Some(role) => self.progress_of(call.obey_list, &[actions, self.world.role(role), line]),
            None => self.progress_of(call.obey_command, &[actions, line, 0]),
        }
    }

    /// Notes what a command did, grants what it asked for, and says whether the line goes on.
    fn conclude(&mut self, progress: Progress) -> Result<Going, Fault> {
        if matches!(progress, Progress::Acted | Progress::Failed) {
            self.history.add_deed(&self.matcher.work.text);
        }
        std::mem::swap(&mut self.queue, &mut self.matcher.work.rest);
        if self.world.machine.global(self.library.open_request) != NONE {
            return self.grant_request();
        }
        if matches!(progress, Progress::Acted | Progress::Aside) {
            Ok(Going::On)
        } else {
            self.stop()
        }
    }

    /// Drops the rest of the line, and says so.
    pub(super) fn stop(&mut self) -> Result<Going, Fault> {
        if !self.queue.is_empty() {
            let rest = self.world.machine.new_text(&self.queue);
            self.call(self.library.call.skipped, &[rest])?;
        }
        Ok(Going::Stopped)
    }
}
