//! Finds where the first command of a line ends, and reads it by any means.

use super::dictionary::job;
use super::forgive::Progress;
use super::lookup::Among;
use super::names::Fit;
use super::problem::{Halt, Problem, Settled, Trouble, Wanted};
use super::token::{SEAM, Span, Token, tokenize};
use super::word::Word;
use super::{Note, Parse};
use crate::image::Value;

/// How many repairs one command may need.
const MAX_REPAIRS: usize = 12;

/// A command that is waiting for the answer to a question.
pub struct Pending {
    pub wanted: Wanted,
    pub actor: Value,
    /// The command's text, before and after the place of anything that is missing.
    pub before: String,
    pub after: String,
    /// The commands that followed it on its line.
    pub rest: String,
    pub settled: Settled,
}

impl Parse<'_> {
    /// Takes the first command of a line as the text to read, and leaves the others in `rest`.
    pub(super) fn take_command(&mut self, line: &str) -> Result<(), Halt> {
        self.text.clear();
        self.text.push_str(line);
        self.rest.clear();
        self.retokenize()?;
        let is_separator = |token: &Token| token.is(job::STOP | job::THEN);
        // "and then look" has no command before its separator.
        let opening =
            self.tokens.iter().take_while(|token| is_separator(token) || token.is(job::AND));
        let start = self.tokens[..opening.count()]
            .iter()
            .rposition(is_separator)
            .map_or(0, |last| last + 1);
        if start == self.tokens.len() {
            // A line of marks alone, such as "?", may be a verb.
            let word = Word::of(line.trim());
            let is_word = self.dictionary.get(word).is_some_and(|entry| !entry.lines.is_empty());
            self.tokens.truncate(is_word.into());
            self.tokens.iter_mut().for_each(|token| (token.word, token.jobs) = (word, job::SYNTAX));
            return Ok(());
        }
        let ends = |&at: &usize| is_separator(&self.tokens[at]) && !self.is_inside_text(at);
        if let Some(end) = (start..self.tokens.len()).find(ends) {
            self.cut(end);
        }
        if start > 0 {
            let bytes = self.tokens[start].start as usize;
            self.text.drain(..bytes);
            self.retokenize()?;
        }
        Ok(())
    }

    /// Whether a full stop is within a file's name, as in "save ../old.advs", where no command could start.
    fn is_inside_text(&self, at: usize) -> bool {
        let token = self.tokens[at];
        let is_spaced =
            self.text[token.end as usize..].chars().next().is_none_or(char::is_whitespace);
        token.is(job::STOP) && self.tokens[0].is(job::RAW) && !is_spaced
    }

    /// Ends the command before this token, and moves what follows the separators to the front of `rest`.
    fn cut(&mut self, mut end: usize) {
        let next =
            self.tokens[end..].iter().find(|token| !token.is(job::STOP | job::THEN | job::AND));
        if let Some(later) = next.map(|next| self.text[next.start as usize..].to_owned()) {
            self.postpone(&later);
        }
        let work = &mut *self.work;
        while end > 1 && work.tokens[end - 1].is(job::AND) {
            end -= 1;
        }
        work.text.truncate(work.tokens[end].start as usize);
        work.tokens.truncate(end);
    }

    pub(super) fn retokenize(&mut self) -> Result<(), Halt> {
        self.spend(self.text.len())?;
        self.tokens.clear();
        tokenize(self.dictionary, &self.work.text, 0, true, &mut self.work.tokens);
        let mut at = 1;
        while at + 1 < self.tokens.len() {
            if self.tokens[at].is(job::STOP) && self.is_inside_name(at)? {
                self.tokens.remove(at);
            }
            at += 1;
        }
        Ok(())
    }

    /// Whether a full stop lies between two words of a name that has one, as in "Cmdr. Vex".
    fn is_inside_name(&mut self, at: usize) -> Result<bool, Halt> {
        // Later commands are read later, and perhaps in another room.
        if self.tokens[..at].iter().any(|token| token.is(job::STOP)) {
            return Ok(false);
        }
        self.need_scope()?;
        let words = [self.tokens[at - 1].word, self.tokens[at + 1].word];
        let mut names = self.scope.iter().map(|&(_, place)| self.names.get(place));
        Ok(words[0] != words[1]
            && names.any(|name| name.dotted && words.iter().all(|&word| name.find(word).is_some())))
    }

    /// Reads the command, splitting and repairing it if it cannot be read as typed.
    pub(super) fn understand(&mut self) -> Result<(), Halt> {
        self.split_pairs()?;
        let mut repairs = 0;
        loop {
            let mut problem = match self.read() {
                Ok(()) => break,
                Err(Halt::Problem(problem))
                    if problem.trouble > Trouble::TooInvolved && self.readings.is_empty() =>
                {
                    problem
                }
                Err(halt) => {
                    // Choices are told when the answer completes the command, but by then it needs no repair.
                    self.plan.notes.clear();
                    self.plan.notes.extend((repairs > 0).then_some(Note::Reworded));
                    return Err(halt);
                }
            };
            if problem.trouble == Trouble::SeveralThings && self.split_list(problem.span)? {
                continue;
            }
            if let Some(joiner) = self.joined_command()? {
                self.split_at(joiner, &problem)?;
            } else if repairs < MAX_REPAIRS && self.repair(&mut problem)? {
                repairs += 1;
            } else {
                return Err(Halt::Problem(problem));
            }
        }
        if let Some(supplied) = self.plan.supplied {
            let choices = self.world.machine.program().string(supplied.spelling);
            let word = format!("{} ", choices.split('/').next().unwrap_or(choices));
            let at = self.tokens[supplied.before].start as usize;
            self.text.insert_str(at, &word);
        }
        if repairs > 0 || self.plan.supplied.is_some() {
            self.plan.notes.insert(0, Note::Reworded);
        }
        Ok(())
    }

    /// Ends the command at a joining word. In "take and read the note", each verb gets the noun.
    fn split_at(&mut self, joiner: usize, problem: &Problem) -> Result<(), Halt> {
        let others = Span::new(1, self.tokens.len());
        let shares = joiner == 1
            && others.len() > 2
            && self.try_rewrite(others, "", problem)? == Progress::Unfinished;
        let noun = shares.then(|| self.spelling(others.from(3)).to_owned());
        self.cut(joiner);
        noun.map_or(Ok(()), |noun| {
            self.rewrite(self.text.len()..self.text.len(), &format!(" {noun}"))
        })
    }

    /// Makes two commands of "read the note and the map", for a verb that takes no list.
    fn split_list(&mut self, list: Span) -> Result<bool, Halt> {
        let Ok(nouns) = self.noun_list(list, Among::Near)? else { return Ok(false) };
        let [first, second, ..] = &self.nouns[nouns.clone()] else { return Ok(false) };
        if self.nouns[nouns].iter().any(|noun| noun.excluded) {
            return Ok(false);
        }
        let [whole, first, second] = [list, first.span, second.span].map(|span| self.bytes(span));
        let later = format!("{}{}", &self.text[..first.start], &self.text[second.start..]);
        self.postpone(&later);
        self.rewrite(first.end..whole.end, "").map(|()| true)
    }

    /// Makes two commands of "put the egg in the box and the key on the shelf", if each half reads whole.
    fn split_pairs(&mut self) -> Result<(), Halt> {
        let whole = Span::new(0, self.tokens.len());
        let is_link = |at: &usize| self.tokens[*at].is(job::PREPOSITION);
        let Some(link) = whole.range().skip(2).find(is_link) else { return Ok(()) };
        let Some(joiner) = (link + 2..whole.end).find(|&at| self.tokens[at].is(job::AND)) else {
            return Ok(());
        };
        if !(joiner + 2..whole.end).any(|at| is_link(&at)) {
            return Ok(());
        }
        for other_half in [whole.from(joiner), Span::new(1, joiner + 1)] {
            let no_problem = Problem::new(Trouble::Blank, Span::default());
            if self.try_rewrite(other_half, "", &no_problem)? != Progress::Understood
                || self.readings[0].text_words > 0
            {
                return Ok(());
            }
        }
        let verb = format!("{} ", self.spelling(Span::at(0)));
        self.cut(joiner);
        self.rest.insert_str(0, &verb);
        Ok(())
    }

    /// Puts a command at the front of `rest`.
    fn postpone(&mut self, command: &str) {
        let separator = if self.rest.is_empty() { "" } else { ". " };
        self.rest.insert_str(0, &format!("{}{separator}", command.replace(SEAM, " ").trim_end()));
    }

    /// The AND or comma, if any, after which a second command starts.
    pub(super) fn joined_command(&mut self) -> Result<Option<usize>, Halt> {
        let mut doubtful = None;
        for at in 1..self.tokens.len().saturating_sub(1) {
            let next = self.tokens[at + 1];
            if self.tokens[at].is(job::AND)
                && !next.is(job::FILLER)
                && self.starts_command(0)?
                && self.starts_command(at + 1)?
            {
                if !self.names_something_near(at + 1)? {
                    return Ok(Some(at));
                }
                doubtful = (at + 2 < self.tokens.len()).then_some(at).or(doubtful);
            }
        }
        Ok(doubtful)
    }

    pub(super) fn change_actor(&mut self, actor: Value) {
        (self.actor, self.has_scope, self.has_plurals) = (actor, false, false);
    }

    pub(super) fn is_bare_noun(&self) -> bool {
        self.readings.first().is_some_and(|reading| reading.layout.line == self.grammar.bare_noun)
    }

    /// Reads the first command of a line as the answer to a question.
    pub(super) fn take_answer(&mut self, pending: Pending, line: &str) -> Result<(), Halt> {
        self.take_command(line)?;
        if self.tokens.is_empty() {
            return Err(Halt::NoAnswer);
        }
        let (answer, later) = (self.text.trim().to_owned(), self.rest.clone());
        let could_be_command = self.starts_command(0)?;
        if pending.wanted != Wanted::Choice
            && (self.is_order()? || could_be_command && self.is_new_command(pending.wanted)?)
        {
            return Err(Halt::NoAnswer);
        }
        self.rest = [pending.rest, later]
            .iter()
            .filter(|rest| !rest.is_empty())
            .cloned()
            .collect::<Vec<_>>()
            .join(". ");
        self.settled = pending.settled;
        self.change_actor(pending.actor);
        if pending.wanted == Wanted::Choice {
            (self.text, self.answer) = (pending.before, Some(answer));
            self.retokenize()?;
            let outcome = self.read();
            // If the world has changed so that the question no longer arises, the line cannot be its answer.
            return if self.answer.take().is_some() { Err(Halt::NoAnswer) } else { outcome };
        }
        self.text = format!("{}{SEAM}{answer}{SEAM}{}", pending.before, pending.after);
        self.retokenize()?;
        match self.understand() {
            Err(Halt::Problem(_)) if could_be_command => Err(Halt::NoAnswer),
            outcome => outcome,
        }
    }

    /// Whether the command is a comma between someone who could take an order and a verb.
    pub(super) fn is_order(&mut self) -> Result<bool, Halt> {
        let Some(comma) = self.tokens.iter().position(|token| token.is(job::COMMA)) else {
            return Ok(false);
        };
        self.work.clear_reading();
        Ok(self.starts_command(comma + 1)?
            && self.read_line(self.grammar.order)?
            && self.best_likelihood(&self.readings[0].clone())? > 0)
    }

    /// Whether a line that starts with a verb is complete in itself, and not what the question wants.
    fn is_new_command(&mut self, wanted: Wanted) -> Result<bool, Halt> {
        let is_way =
            self.dictionary.phrase(&self.tokens).is_some_and(|entry| entry.direction.is_some());
        if wanted == Wanted::Way && is_way
            || self.tokens.len() > 1 && self.tokens[0].is(job::PREPOSITION)
        {
            return Ok(false);
        }
        let is_name = matches!(wanted, Wanted::Thing | Wanted::Person)
            && !is_way
            && self.is_whole_name(Span::new(0, self.tokens.len()))?;
        match self.read() {
            Ok(()) | Err(Halt::Question(_)) => Ok(!is_name && !self.is_bare_noun()),
            Err(Halt::Problem(_)) => Ok(false),
            Err(halt) => Err(halt),
        }
    }

    fn is_whole_name(&mut self, span: Span) -> Result<bool, Halt> {
        let (found, _) = self.look_up(span, Among::Near)?;
        Ok(self.candidates[found].iter().any(|candidate| candidate.fit > Fit::Modifier))
    }
}
