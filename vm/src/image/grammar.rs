//! The phrasings of verbs and commands.

use serde::{Deserialize, Serialize};

use super::{EntityId, KindId, StringId};

/// One `syntax` line, or one pattern that any number of commands share.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GrammarLine {
    /// The verb, or the entity that stands for the pattern.
    pub verb: EntityId,
    pub origin: Origin,
    pub tokens: Vec<GrammarToken>,
}

/// Where a line comes from, in order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    Command,
    Story,
    Library,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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
