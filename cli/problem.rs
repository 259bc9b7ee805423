//! Why a command stopped, and the exit status that goes with it.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::text::printable;

pub type Result<T = (), E = Problem> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Problem {
    pub status: u8,
    /// Empty if the cause has been shown already.
    pub message: String,
}

impl Problem {
    /// The story or a test is at fault, and the details have been shown.
    pub const REPORTED: Problem = Problem { status: 1, message: String::new() };

    /// The story, image or test is at fault.
    pub fn faulty(message: impl Display) -> Problem {
        Problem { status: 1, message: message.to_string() }
    }

    /// The call or a file could not be used.
    pub fn unusable(message: impl Display) -> Problem {
        Problem { status: 2, message: message.to_string() }
    }

    /// A file could not be used, as in `Problem::file("read", path, error)`.
    pub fn file(action: &str, path: &Path, cause: impl Display) -> Problem {
        Problem::unusable(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// What to tell the user, with a line break after it.
    pub fn notice(&self) -> String {
        if self.message.is_empty() {
            return String::new();
        }
        format!("advc: {}\n", printable(&self.message))
    }
}

/// A failure of the standard streams. A reader that has closed its pipe has merely seen enough.
impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Problem {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Problem { status: 0, message: String::new() },
            _ => Problem::unusable(format!("cannot use standard input or output: {error}")),
        }
    }
}
