//! The parser: what it accepts, what it says of mistakes, and its limits.

mod accepted;
mod corpus;
mod diagnostics;
mod limits;
mod mutations;
#[path = "../support/mod.rs"]
mod support;
