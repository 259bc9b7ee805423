//! The machine: its faults and limits, its values, and what it does with images from strangers.

mod faults;
mod harness;
mod hostile;
mod images;
mod inheritance;
mod invariants;
mod limits;
mod packing;
mod steps;
#[path = "../support/mod.rs"]
mod support;
mod texts;
mod trimming;
mod values;

/// The replies to some commands, in a bare room with these declarations.
fn replies(declarations: &str, commands: &[&str]) -> Vec<String> {
    support::play(&format!("{}{declarations}", support::HALL), commands).split_off(1)
}
