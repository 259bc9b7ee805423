//! The module's two functions. Each gives the address of one buffer, which the page fills and then reads.
#![allow(unsafe_code, reason = "exporting a name counts as unsafe; there is no unsafe block")]

use std::cell::RefCell;

use advc_vm::game::Game;
use serde_json::json;

thread_local! {
    static GAME: RefCell<Option<Game>> = const { RefCell::new(None) };
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a message and the bytes that go with it.
#[unsafe(no_mangle)]
extern "C" fn advc_reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Serves the message, and leaves two 32-bit lengths followed by that much JSON and that many bytes.
#[unsafe(no_mangle)]
extern "C" fn advc_serve(message_length: usize) -> *const u8 {
    BUFFER.with_borrow_mut(|buffer| {
        let (message, bytes) = buffer.split_at(message_length);
        let (json, bytes) = match GAME.with_borrow_mut(|game| crate::serve(game, message, bytes)) {
            Ok((value, bytes)) => (json!({ "value": value }), bytes),
            Err(error) => (json!({ "error": error }), Vec::new()),
        };
        let json = json.to_string();
        let lengths = [json.len(), bytes.len()].map(|length| (length as u32).to_le_bytes());
        *buffer = [lengths.as_flattened(), json.as_bytes(), &bytes].concat();
        buffer.as_ptr()
    })
}
