//! `advc solve`.

mod agreement;
mod large;
mod oracle;
mod random;
mod stories;
#[path = "../support/mod.rs"]
mod support;
mod typed;
