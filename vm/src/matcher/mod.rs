//! Matches typed words against the grammar.
