//! What the rules share as they read: the tokens, the mistakes, and how deep they are.

use std::ops::Range;

use super::advice;
use crate::layout::Docs;
use crate::limits::{MAX_CHAIN, MAX_NESTING};
use crate::{Diagnostic, Span, Token, codes};

pub struct Reader<'t, 's> {
    pub tokens: &'t [Token<'s>],
    docs: &'t [Docs],
    pub diagnostics: Vec<Diagnostic>,
    /// The position of a mistake that has not been recovered from.
    pub lost_at: Option<usize>,
    pub depth: usize,
    /// The links of the expression being read, and the most in any expression inside it.
    pub links: (usize, usize),
    /// The depth at which `=` assigns. At any other it is a slip for `==`.
    pub assigning_depth: Option<usize>,
    /// How the statement or declaration being read is written.
    pub example: &'static str,
}

impl<'t, 's> Reader<'t, 's> {
    pub fn new(tokens: &'t [Token<'s>], docs: &'t [Docs]) -> Self {
        Reader {
            tokens,
            docs,
            diagnostics: Vec::new(),
            lost_at: None,
            depth: 0,
            links: (0, 0),
            assigning_depth: None,
            example: "",
        }
    }

    pub fn is_lost(&self) -> bool {
        self.lost_at.is_some()
    }

    /// The span of the tokens at these positions, or of the first if there are none.
    pub fn span(&self, positions: Range<usize>) -> Span {
        let last = positions.end.max(positions.start + 1) - 1;
        self.tokens[positions.start].span.to(self.tokens[last].span)
    }

    /// The `///` lines before the token at `position`.
    pub fn docs_before(&self, position: usize) -> Option<Span> {
        let start = self.tokens[position].span.start;
        let found = self.docs.binary_search_by_key(&start, |&(before, _)| before);
        found.ok().map(|index| self.docs[index].1)
    }

    /// Reports a mistake that does not stop the reading.
    pub fn report(&mut self, mistake: Diagnostic) {
        if !self.is_lost() {
            self.diagnostics.push(mistake);
        }
    }

    /// Reports a mistake that nothing can be read past.
    pub fn give_up(&mut self, position: usize, mistake: Diagnostic) {
        self.report(mistake);
        self.lost_at.get_or_insert(position);
    }

    /// Gives up because the token at `position` is not `wanted`.
    pub fn miss(&mut self, position: usize, wanted: &str) {
        if !self.is_lost() {
            self.diagnostics.extend(advice::explain(self.tokens, position, wanted, self.example));
            self.lost_at = Some(position);
        }
    }

    /// Goes one level in, unless that is too deep.
    pub fn descend(&mut self, position: usize) {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            self.give_up(position, too_deep(self.tokens[position].span));
        }
    }

    /// Counts more links in the current chain, unless it is too long.
    pub fn link(&mut self, count: usize, position: usize) {
        self.links.0 += count;
        if self.links.0 + self.links.1 > MAX_CHAIN {
            let message = format!("An expression can chain at most {MAX_CHAIN} operations.");
            let mistake = codes::CHAIN_TOO_LONG.at(self.tokens[position].span, message);
            self.give_up(position, mistake.help("Work out parts of it first, each in a `let`."));
        }
    }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    codes::TOO_DEEP
        .at(span, format!("Blocks, brackets and insertions can nest at most {MAX_NESTING} deep."))
        .help("Move the inner part to a function or a declaration of its own.")
}
