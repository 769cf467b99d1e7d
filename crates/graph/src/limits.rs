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
