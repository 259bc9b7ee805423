//! The command loop.
