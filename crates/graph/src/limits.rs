//! The sizes past which a graph is refused.

/// The bytes in a graph file.
pub const FILE_BYTES: usize = 8 << 20;

/// The numbers, strings, arrays and other JSON values in a graph file.
pub const VALUES: usize = 1_000_000;

/// How deep a file's arrays and objects may lie within one another. A graph's own keys need 8
/// levels, and reading this many fits on a stack of 256 KiB.
pub const NESTING: usize = 64;

/// The nodes in a graph, with each use of a group written out. A node with very long lists or
/// names counts as several.
pub const NODES: usize = 100_000;

/// How deep groups may be used within groups.
pub const GROUP_DEPTH: usize = 32;

/// The instructions that one sample takes, with loops written out and a noise counted as one.
pub const INSTRUCTIONS: u64 = 750_000;

/// The stops of a ramp or the points of a curve.
pub const STOPS: usize = 256;

/// The texels across a buffer.
pub const RESOLUTION: u32 = 16_384;

/// The passes that make a graph's buffers.
pub const PASSES: usize = 1024;

/// The instructions of all those passes, counted as for [`INSTRUCTIONS`].
pub const PIPELINE_INSTRUCTIONS: u64 = 4 * INSTRUCTIONS;

/// The bytes of the buffers that are needed at once.
pub const BUFFER_BYTES: u64 = 8 << 30;

/// The bytes in an image or a font file.
pub const IMAGE_FILE_BYTES: usize = 1 << 30;

/// The bytes of all of a graph's images, once they are decoded.
pub const IMAGE_BYTES: u64 = 4 << 30;

/// The tokens in an expression's code, with its macros written out.
pub const EXPRESSION_TOKENS: usize = 200_000;

/// The levels of brackets, blocks and operators within one another there.
pub const EXPRESSION_NESTING: usize = 100;

/// The operations in one expression, with its loops and calls written out.
pub const EXPRESSION_STEPS: usize = 200_000;

/// The same for all of a graph's expressions together.
pub const ALL_EXPRESSION_STEPS: usize = 4_000_000;

/// The turns of one of its loops.
pub const EXPRESSION_TURNS: usize = 4096;

/// The elements of one of its arrays.
pub const EXPRESSION_ARRAY: usize = 1024;

/// The times that it samples its inputs.
pub const EXPRESSION_SAMPLES: usize = 128;

/// The libraries that a graph imports, directly or not. Their text counts towards [`FILE_BYTES`].
pub const LIBRARIES: usize = 1024;

/// The imports in a chain.
pub const IMPORT_DEPTH: usize = 32;

/// The bytes in a packed file.
pub const PACKED_BYTES: usize = 256 << 20;
