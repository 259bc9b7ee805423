//! Trees and code as bytes, so that the library is compiled when advc is built and not each time it runs.

use bincode::config::{self, Config};
use serde::{Deserialize, Serialize};

fn format() -> impl Config {
    config::standard().with_fixed_int_encoding()
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, format()).expect("plain data can be encoded")
}

/// Reads what [`encode`] wrote in the same build, from the start of `bytes`. Names and text borrow from them.
pub fn decode<'s, T: Deserialize<'s>>(bytes: &'s [u8]) -> T {
    let decoded = bincode::serde::borrow_decode_from_slice(bytes, format());
    decoded.expect("stored bytes are what this build encoded").0
}
