//! Saves: the laws that they obey, what later releases make of them, and the ones that are refused.

mod fixtures;
mod laws;
mod refusals;
mod releases;
#[path = "../support/mod.rs"]
mod support;

const APIARY: &str = include_str!("../fixtures/apiary.adv");
