//! How much source the parser takes. These bound the stack of every pass that walks a tree.

/// The most bytes in one file.
pub const MAX_SOURCE_BYTES: usize = 512 << 20;

/// The most blocks, brackets, insertions, `{if}` sections and prefix operators inside one another.
pub const MAX_NESTING: usize = 64;

/// The most operators, dots, calls and indexes in one chain, with the longest chain nested in it.
pub const MAX_CHAIN: usize = 500;

/// The stack that each thread of rayon's pool needs for the deepest file. Unoptimised, chumsky's frames are large.
pub const STACK_BYTES: usize = if cfg!(debug_assertions) { 4 << 20 } else { 1 << 20 };
