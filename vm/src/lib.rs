//! The image format and the machine that plays it. It knows no verb, no English and no terminal.

pub mod game;
pub mod image;
pub mod markup;
pub mod matcher;
mod native;

pub use native::{Native, Shape};
