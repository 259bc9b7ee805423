//! Lays a command's tokens against grammar lines, without yet asking what the slots name.

use std::cmp::Reverse;

use super::Parse;
use super::dictionary::job;
use super::grammar::{Part, Slot, Sort, Words};
use super::problem::Halt;
use super::token::Span;
use crate::image::{Origin, StringId};

/// No line of a real story is this long, and the search recurses once for each part.
const MAX_PARTS: usize = 64;

/// How much a command may leave out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leeway {
    Nothing,
    Preposition,
    Slots,
}

/// A preposition that the player left out.
#[derive(Clone, Copy)]
pub struct Supplied {
    /// The token that it belongs before.
    pub before: usize,
    pub spelling: StringId,
    pub rank: u16,
    pub after_verb: bool,
}

/// One way to lay the tokens against one line.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub line: u32,
    /// Where its slots' spans start in the pool, in the line's order.
    pub spans: usize,
    pub literals: u16,
    pub empty_slots: u16,
    pub supplied: Option<Supplied>,
    /// The rank of the last preposition that was left out for any reason.
    pub omitted_rank: u16,
}

impl Parse<'_> {
    /// Finds every layout of the verbs and commands, those that take precedence first.
    pub(super) fn lay_out(&mut self, leeway: Leeway) -> Result<(), Halt> {
        let (grammar, dictionary) = (self.grammar, self.dictionary);
        self.layouts.clear();
        let typed = self.tokens.iter().fold(0, |bits, token| bits | token.word.bit());
        let starting = dictionary.get(self.tokens[0].word).map_or(&[][..], |entry| &entry.lines);
        for &line in starting.iter().chain(&grammar.open) {
            let possible = leeway > Leeway::Nothing || grammar.line(line).telltale & typed != 0;
            if possible && (self.with_commands || grammar.line(line).origin != Origin::Command) {
                self.lay_out_line(line, leeway)?;
            }
        }
        self.layouts
            .sort_by_key(|layout| (grammar.line(layout.line).origin, Reverse(layout.literals)));
        Ok(())
    }

    pub(super) fn lay_out_line(&mut self, line: u32, leeway: Leeway) -> Result<(), Halt> {
        let parts = self.grammar.parts(line);
        if parts.len() > MAX_PARTS {
            return Ok(());
        }
        self.open_spans.clear();
        self.lay(parts, 0, Layout { line, ..Layout::default() }, leeway)
    }

    fn lay(
        &mut self,
        parts: &[Part],
        at: usize,
        layout: Layout,
        leeway: Leeway,
    ) -> Result<(), Halt> {
        self.spend(1)?;
        let Some((part, rest)) = parts.split_first() else { return self.keep(at, layout, leeway) };
        let words = match part {
            Part::Words(words) => words,
            Part::Slot(_) => {
                // A slot that comes first and is empty would make every command an unfinished one.
                if leeway == Leeway::Slots && at > 0 {
                    // "Show the apron to whom?" is a better question than "show the apron whom?"
                    let follows_slot = self.open_spans.last().is_some_and(|span| span.end == at);
                    let omitted_rank = if follows_slot { u16::MAX } else { layout.omitted_rank };
                    self.lay_empty(rest, at, Layout { omitted_rank, ..layout })?;
                }
                return self.lay_slot(rest, at, layout, leeway);
            }
        };
        let next = self.tokens.get(at).copied();
        if next.is_some_and(|token| self.grammar.choices(words).contains(&token.word)) {
            self.lay(rest, at + 1, Layout { literals: layout.literals + 1, ..layout }, leeway)?;
        } else if at > 0
            && !words.optional
            && self.grammar.line(layout.line).origin == Origin::Command
        {
            self.lay_past_article(words, parts, at, layout, leeway)?;
        }
        if words.optional {
            return self.lay(rest, at, layout, leeway);
        }
        let Some(rank) = words.preposition.filter(|_| leeway > Leeway::Nothing && at > 0) else {
            return Ok(());
        };
        let layout = Layout { omitted_rank: rank, ..layout };
        if leeway == Leeway::Slots {
            self.lay_empty(&rest[1..], at, layout)?;
        }
        let after_verb = self.open_spans.is_empty();
        // Text would accept anything, and so hide every mistake after the verb.
        let swallows =
            after_verb && matches!(rest[0], Part::Slot(Slot::Value { sort: Sort::Text, .. }));
        if next.is_some_and(|token| token.after_seam) {
            self.lay_slot(&rest[1..], at, layout, leeway)?;
        } else if layout.supplied.is_none() && !swallows {
            let supplied =
                Some(Supplied { before: at, spelling: words.spelling, rank, after_verb });
            self.lay_slot(&rest[1..], at, Layout { supplied, ..layout }, leeway)?;
        }
        Ok(())
    }

    /// A command's words often name a thing, so an article among them may be added, changed or left out.
    /// Such a layout counts as less literal, so that one with the very words comes first.
    fn lay_past_article(
        &mut self,
        words: &Words,
        parts: &[Part],
        at: usize,
        layout: Layout,
        leeway: Leeway,
    ) -> Result<(), Halt> {
        let layout = Layout { literals: layout.literals.saturating_sub(1), ..layout };
        let is_article =
            |word| self.dictionary.get(word).is_some_and(|it| it.jobs & job::ARTICLE != 0);
        let choices = self.grammar.choices(words);
        if choices.iter().copied().all(is_article) && matches!(parts.get(1), Some(Part::Words(_))) {
            return self.lay(&parts[1..], at, layout, leeway);
        }
        match self.tokens.get(at..) {
            Some([article, next, ..])
                if article.is(job::ARTICLE) && choices.contains(&next.word) =>
            {
                self.lay(parts, at + 1, layout, leeway)
            }
            _ => Ok(()),
        }
    }

    fn lay_slot(
        &mut self,
        rest: &[Part],
        at: usize,
        layout: Layout,
        leeway: Leeway,
    ) -> Result<(), Halt> {
        if self.open_spans.last().is_some_and(|span| span.is_empty() && span.end == at) {
            return Ok(());
        }
        let count = self.tokens.len();
        self.spend(count - at)?;
        for end in at + 1..=count {
            let can_follow = match (rest.first(), self.tokens.get(end)) {
                (None, next) => next.is_none(),
                (Some(Part::Words(words)), next)
                    if !words.optional && leeway == Leeway::Nothing =>
                {
                    next.is_some_and(|token| self.grammar.choices(words).contains(&token.word))
                }
                _ => true,
            };
            if can_follow {
                self.open_spans.push(Span::new(at, end));
                self.lay(rest, end, layout, leeway)?;
                self.open_spans.pop();
            }
            if self.tokens.get(end).is_some_and(|token| token.after_seam) {
                break;
            }
        }
        Ok(())
    }

    fn lay_empty(&mut self, rest: &[Part], at: usize, layout: Layout) -> Result<(), Halt> {
        self.open_spans.push(Span::new(at, at));
        self.lay(
            rest,
            at,
            Layout { empty_slots: layout.empty_slots + 1, ..layout },
            Leeway::Slots,
        )?;
        self.open_spans.pop();
        Ok(())
    }

    /// Keeps a layout that uses every token, unless less leeway would have found it.
    fn keep(&mut self, at: usize, layout: Layout, leeway: Leeway) -> Result<(), Halt> {
        let needs_leeway = match leeway {
            Leeway::Nothing => true,
            Leeway::Preposition => {
                layout.supplied.is_some() || self.tokens.iter().any(|token| token.after_seam)
            }
            Leeway::Slots => layout.empty_slots > 0 && layout.literals > 0,
        };
        if at == self.tokens.len() && needs_leeway {
            self.spend(500)?;
            let work = &mut **self;
            work.layouts.push(Layout { spans: work.spans.len(), ..layout });
            work.spans.extend_from_slice(&work.open_spans);
        }
        Ok(())
    }
}
