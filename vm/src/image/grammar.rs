//! The phrasings of verbs and commands.

use serde::{Deserialize, Serialize};

use super::{EntityId, KindId, StringId, span_of};

#[derive(Clone, Debug, Default)]
pub struct Phrasings {
    pub heads: Vec<LineHead>,
    /// Those of every line, end to end.
    pub tokens: Vec<GrammarToken>,
}

impl Phrasings {
    pub fn push(&mut self, GrammarLine { verb, origin, tokens }: GrammarLine) {
        self.tokens.extend(tokens);
        self.heads.push(LineHead { verb, origin, end: self.tokens.len() as u32 });
    }

    pub fn line(&self, row: usize) -> GrammarLine<'_> {
        let LineHead { verb, origin, .. } = self.heads[row];
        let span = span_of(&self.heads, row as u32, |head| head.end).unwrap_or_default();
        GrammarLine { verb, origin, tokens: &self.tokens[span] }
    }

    pub fn lines(&self) -> impl ExactSizeIterator<Item = GrammarLine<'_>> {
        (0..self.heads.len()).map(|row| self.line(row))
    }
}

/// A line whose tokens run from the previous line's end to its own.
#[derive(Clone, Copy, Debug)]
pub struct LineHead {
    pub verb: EntityId,
    pub origin: Origin,
    pub end: u32,
}

/// One `syntax` line, or one pattern that any number of commands share.
#[derive(Clone, Copy, Debug)]
pub struct GrammarLine<'a> {
    /// The verb, or the entity that stands for the pattern.
    pub verb: EntityId,
    pub origin: Origin,
    pub tokens: &'a [GrammarToken],
}

/// Where a line comes from, in order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Command,
    Story,
    Library,
}

#[derive(Clone, Copy, Debug)]
pub enum GrammarToken {
    /// `choices` holds the words as the author wrote them, with `/` between them.
    Words {
        choices: StringId,
        optional: bool,
    },
    Thing {
        role: Role,
        kind: KindId,
        many: bool,
    },
    /// A value slot, with its position among the verb's slots of that sort.
    Number(u8),
    Text(u8),
    Way(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Target,
    Item,
    Tool,
}
