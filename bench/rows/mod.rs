//! The rows of the table. To add some, write a module with its own `ROWS` and list it here.

mod build;
mod crowds;
mod editor;
mod growth;
mod kernels;
mod memory;
mod play;
mod sample;
mod solve;
mod state;
mod web;

use crate::Result;
use crate::figure::Figure;
use crate::lab::Lab;

pub fn all() -> Vec<Row> {
    [
        build::ROWS,
        play::ROWS,
        kernels::ROWS,
        memory::ROWS,
        crowds::ROWS,
        state::ROWS,
        sample::ROWS,
        solve::ROWS,
        editor::ROWS,
        growth::ROWS,
        web::ROWS,
    ]
    .concat()
}

#[derive(Clone)]
pub struct Row {
    pub name: &'static str,
    pub work: &'static str,
    pub measure: fn(&Lab) -> Result<Figure>,
}

impl Row {
    const fn new(
        name: &'static str,
        work: &'static str,
        measure: fn(&Lab) -> Result<Figure>,
    ) -> Row {
        Row { name, work, measure }
    }

    /// By its whole name, or by the part before a dash.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    }
}
