//! The ways in which reading a command can stop short of an action.

use super::binding::mirrored;
use super::token::Span;
use super::world::Attempt;
use crate::Fault;
use crate::image::{NONE, Value};

mirrored! {
    /// What went wrong. Of two troubles at the same word, the later here tells the player more.
    Trouble {
        Blank "blank",
        TooLong "tooLong",
        TooInvolved "tooInvolved",
        Garbled "garbled",
        NotADirection "notADirection",
        NotANumber "notANumber",
        ExtraWords "extraWords",
        UnknownVerb "unknownVerb",
        UnknownWord "unknownWord",
        OnlyDescribed "onlyDescribed",
        Absent "absent",
        Elsewhere "elsewhere",
        NotThere "notThere",
        NoReferent "noReferent",
        WrongKind "wrongKind",
        NumberTooLarge "numberTooLarge",
        SeveralThings "severalThings",
        NothingSuitable "nothingSuitable",
        NoSuchChoice "noSuchChoice",
    }
}

mirrored! {
    /// What a question asks for.
    Wanted {
        Choice "choice",
        Thing "thing",
        Person "person",
        Number "number",
        Text "text",
        Way "way",
    }
}

#[derive(Clone)]
pub struct Problem {
    pub trouble: Trouble,
    /// The words at fault.
    pub span: Span,
    /// The words that are free text in that reading, which no repair may touch.
    pub speech: Span,
    /// The words could name a thing that is elsewhere.
    pub looks_far: bool,
    /// The reading that got furthest, as far as it is known.
    pub attempt: Option<Attempt>,
    /// The thing that the trouble is about, if any.
    pub thing: Value,
    /// What the player may have meant.
    pub hints: Vec<String>,
}

impl Problem {
    pub fn new(trouble: Trouble, span: Span) -> Problem {
        Problem {
            trouble,
            span,
            speech: Span::default(),
            looks_far: false,
            attempt: None,
            thing: NONE,
            hints: Vec::new(),
        }
    }

    pub fn about(self, thing: Value) -> Problem {
        Problem { thing, ..self }
    }
}

/// The things that the player has already chosen for a command, in answer to questions.
#[derive(Clone, Default)]
pub struct Settled {
    /// By role.
    pub things: [Vec<Value>; 3],
    /// The player asked for more than one at once, and did not merely narrow the choice.
    pub several: bool,
}

pub struct Question {
    pub wanted: Wanted,
    /// What there is to choose from.
    pub choices: Vec<Value>,
    /// The place in the command's text where what is missing belongs.
    pub gap: usize,
    /// The command in full words, up to the gap and after it.
    pub wording: [String; 2],
}

pub enum Halt {
    Problem(Box<Problem>),
    Question(Box<Question>),
    /// The line was offered as an answer, and is not one.
    NoAnswer,
    Fault(Box<Fault>),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Fault(Box::new(fault))
    }
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Halt {
        Halt::Problem(Box::new(problem))
    }
}
