//! The image format and the machine that plays it. It knows no verb, no English and no terminal.

mod container;
mod fault;
pub mod game;
pub mod image;
pub mod limits;
mod machine;
pub mod markup;
pub mod matcher;
mod native;
mod program;
pub mod save;
mod steps;
mod store;
mod verify;

pub use fault::{Fault, FaultKind, SourceLine};
pub use machine::{Machine, Mark, Moment, Observer, Place};
pub use native::{Native, Shape};
pub use program::{LoadError, Program, Signature};
pub use save::{Loss, Restored, SaveError};
