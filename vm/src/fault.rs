//! What stops a turn.

use std::fmt;

use crate::limits::{CALL_DEPTH, HEAP_BYTES, OUTPUT_BYTES};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The calls that were under way, innermost first. A long chain is cut short.
    pub trace: Vec<SourceLine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    pub function: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Overflow,
    DivisionByZero,
    IndexOutOfRange {
        index: i32,
        count: usize,
    },
    Cycle,
    Fuel,
    CallDepth,
    Heap,
    Output,
    /// The story or the library gave its own reason.
    Story(String),
    /// A value was not of its register's type, which no compiled story can bring about.
    BadValue,
}

pub(crate) type Faulting<T = ()> = Result<T, FaultKind>;

/// Turns the absence of what a value should refer to into a fault.
pub(crate) trait OrBad<T> {
    fn or_bad(self) -> Faulting<T>;
}

impl<T> OrBad<T> for Option<T> {
    #[inline]
    fn or_bad(self) -> Faulting<T> {
        match self {
            Some(value) => Ok(value),
            None => Err(FaultKind::BadValue),
        }
    }
}

pub(crate) fn is_library_file(file: &str) -> bool {
    file.starts_with("std/")
}

impl Fault {
    /// The innermost line that the author wrote, or else the library's.
    pub fn location(&self) -> Option<&SourceLine> {
        self.trace.iter().find(|line| !is_library_file(&line.file)).or(self.trace.first())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(SourceLine { file, line, .. }) = self.location() {
            write!(f, "{file}:{line}: ")?;
        }
        self.kind.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Overflow => write!(f, "overflow: a number went beyond ±{}", i32::MAX),
            Self::DivisionByZero => write!(f, "division by zero"),
            Self::IndexOutOfRange { index, count } => {
                write!(f, "index {index} is out of range for a list of {count}")
            }
            Self::Cycle => write!(f, "a thing was moved into itself"),
            Self::Fuel => write!(f, "runaway loop: the turn did too much work"),
            Self::CallDepth => {
                write!(f, "runaway recursion: calls went more than {CALL_DEPTH} deep")
            }
            Self::Heap => write!(
                f,
                "out of memory: a text is too long, or values fill {} MiB",
                HEAP_BYTES >> 20
            ),
            Self::Output => {
                write!(f, "too much output: the turn said more than {} MiB", OUTPUT_BYTES >> 20)
            }
            Self::Story(reason) => f.write_str(reason),
            Self::BadValue => write!(f, "the image used a value of the wrong type"),
        }
    }
}
