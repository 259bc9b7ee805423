//! The author's tools that write about a story: `map`, `doc` and `messages`.

mod doc;
mod map;
mod messages;
#[path = "../support/mod.rs"]
mod support;
