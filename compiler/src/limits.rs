//! How large the parts of a story may be.

/// Things, verbs, exits, handlers and other rules. A world of 100,000 rooms has about 1,100,000.
pub const ENTITIES: usize = 4_000_000;
/// An instruction names a kind, a flag or a context in 16 bits.
pub const KINDS: usize = 60_000;
pub const FLAGS: usize = 4_000;
pub const CONTEXTS: usize = 1_000;
/// Looking up a member climbs the kinds one by one.
pub const KIND_DEPTH: u32 = 1_000;
/// A call has room for nine arguments, and a method's first is `self`.
pub const PARAMETERS: usize = 8;
pub const FIELDS: usize = 200;
/// The slots of one verb that take values.
pub const VALUE_SLOTS: usize = 16;
/// An instruction names a register in 8 bits.
pub const REGISTERS: usize = 255;
/// Constants that are defined by one another are worked out by recursion.
pub const CONSTANT_DEPTH: usize = 100;
/// Lists, maps and records inside one another, which are compared and saved by recursion.
pub const TYPE_DEPTH: u32 = 16;
