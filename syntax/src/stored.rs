//! Trees as bytes, so that the library is parsed when advc is built and not each time it runs.

use bincode::config::{self, Config};

use crate::ast::File;

fn format() -> impl Config {
    config::standard().with_fixed_int_encoding()
}

pub fn encode(file: &File<'_>) -> Vec<u8> {
    bincode::serde::encode_to_vec(file, format()).expect("every tree can be encoded")
}

/// Reads what [`encode`] wrote in the same build. Names and text borrow from `bytes`.
pub fn decode(bytes: &[u8]) -> File<'_> {
    let decoded = bincode::serde::borrow_decode_from_slice(bytes, format());
    decoded.expect("a stored tree is one that this build encoded").0
}
