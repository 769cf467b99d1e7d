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
