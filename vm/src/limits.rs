//! The bounds that keep any image or save from exhausting its host. `docs/limits.md` lists them all.

const MIB: usize = 1 << 20;

/// The size of an image, and of its short tables once decoded.
pub const IMAGE_BYTES: usize = 512 * MIB;
/// The size of a save, and of its tables once decoded.
pub const SAVE_BYTES: usize = 256 * MIB;
/// A story's title, author and IFID together.
pub const ABOUT_BYTES: usize = 64 << 10;
/// Things, verbs, exits, handlers and the like.
pub const ENTITIES: usize = 4_000_000;
/// Properties and methods times the entities that have them, with flags at 32 to a cell. A short run in
/// an image can stand for millions.
pub const CELLS: u64 = 64 << 20;
/// Lists, maps and records within each other. Comparing and saving recurse this far.
pub const TYPE_DEPTH: usize = 128;
/// A function's parameters: two in the call and seven in its `Arguments`.
pub const PARAMETERS: usize = 9;
/// A function's registers, which one byte names.
pub const REGISTERS: usize = 256;

/// The work of one turn, in about as many instructions.
pub const FUEL: u64 = 300_000_000;
/// Calls within calls.
pub const CALL_DEPTH: usize = 10_000;
/// All the texts, lists, maps and records that are still in use.
pub const HEAP_BYTES: usize = 64 * MIB;
/// One text, or all that are being built at once.
pub const TEXT_BYTES: usize = 8 * MIB;
/// What is said before the host takes it.
pub const OUTPUT_BYTES: usize = 4 * MIB;
/// Timers, random streams and text counters that have ever been used.
pub const COUNTERS: usize = 2_000_000;
/// The turns that can be undone.
pub const UNDO_TURNS: usize = 1_000;
/// The changes that those turns may hold between them. The latest turn is kept whatever its size.
pub const UNDO_CHANGES: usize = 1_000_000;
