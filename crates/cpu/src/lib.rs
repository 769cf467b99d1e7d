//! matgraph's CPU back end: a SIMD interpreter, since consoles, iOS and the web forbid a JIT. Games
//! use the `matgraph` crate, which re-exports [`Sampler`].
//!
//! A *plan* is a program as a list of *steps*. A step reads and writes *registers*, each of which
//! holds one value for hundreds of samples. Most steps are *chains* of primitives, which take one
//! *grain* of samples at a time through all their *links*, so that what lies between stays in the
//! CPU's registers or its first-level cache. The rest are calls to noise kernels.
//!
//! | folder | job |
//! |---|---|
//! | `simd/` | SIMD vectors as a `Number`, and the choice of instruction set |
//! | `plan/` | from a program to steps: instruction selection, stages, chains, guards and register allocation |
//! | `run/` | runs steps; evaluates one point and batches of points |
//! | `grid/` | walks a grid, and redoes only what has changed |
//! | `bounds/` | the range of each channel over a box |
//! | `world` | 64-bit points, and the choice between a program and its rebased form |
//! | `buffers` | runs the passes that make a program's buffers |
//!
//! # The grid path
//!
//! On a grid, most values depend on only the column or only the row. The plan sorts its steps into
//! *stages* by that *rate*, and the walk runs each stage only when its inputs have changed:
//!
//! ```text
//!           ◀──────────── strip ────────────▶
//!         ▲ ┌───────────────────────────────┬──
//!         │ │ row ┐                         │
//!         │ │ row │ block                   │
//!    band │ │ row │                         │
//!         │ │ row ┘                         │
//!         │ │ · ·●· · · ·●· · · ·●· · · ·●· │    a row of a lattice's sites
//!         ▼ ├───────────────────────────────┼──
//! ```
//!
//! ```text
//! for each strip
//!     column steps, with a lane for each column
//!     for each band
//!         row steps, with a lane for each row
//!         for each block
//!             advance the lattices' rows; weighted rows
//!             held steps, if triggered; sample steps; output
//! ```
//!
//! A noise whose x depends on the column alone, and whose y on the row alone, is *separable*. The
//! compiler rewrites it as Σ weight(row) × (Σ weight(column) × site). The inner sum is the same for
//! all of a cell's rows, so it is worked out once, on entering the cell, and cached. An octave of
//! value noise then costs a sample two multiply-adds. In a volume, a *blend* between the two sums
//! mixes the lattice's layers for each slice, so it costs the same there.
//!
//! Any other noise is a kernel call. A grain's samples lie close together even then, so Voronoi drops
//! the points that are too far from them all, and with AVX2 value and gradient noise hash their few
//! cells once.
//!
//! # Glossary
//!
//! | word | meaning |
//! |---|---|
//! | vector | what one SIMD instruction works on: 4, 8 or 16 floats |
//! | register | an array in the plan's buffer, with one value for each lane |
//! | lane | a place in a register or a vector: one sample, column or row |
//! | grain | eight vectors: on a grid, two in each row of a block. Steps work on whole grains |
//! | link | one instruction of a chain: a load, a store, or up to four primitives |
//! | slot | where a chain keeps a grain of a value that it needs again |
//! | guard | a select's test, by which a grain skips the steps for a side that it does not take |
//! | scalar | a value that all lanes share |
//! | strip | neighbouring columns of a grid: as many as a register has lanes |
//! | band | as many neighbouring rows as a register has lanes. A bake's bands are another thing |
//! | block | four rows of a band, which are worked out together |
//! | tile | a strip, or the part of one that a thread takes |
//! | lattice | the whole-numbered points at which one octave of a noise has random numbers |
//! | cell | the square or cube between a lattice's points |
//! | slice | one z of a volume |
//! | site | the random numbers of one lattice point |
//! | tap | a read of the site at a fixed offset from the sample's cell |
//! | row function | an inner sum: one lattice row's taps, weighted for each column of the strip |
//! | blend | a middle sum: the row functions of a lattice's layers, weighted for the slice |
//! | weighted rows | an outer sum: cached row functions, weighted for each row of the block |
//! | held steps | steps that vary by column but change only on entering a new row of cells |
//! | trigger | a value of the row, whose change makes the held steps run |

// Loops over axes index several arrays at once, and unroll more surely than iterator chains.
#![expect(clippy::needless_range_loop)]

mod axes;
mod bounds;
mod buffers;
mod grid;
#[cfg(feature = "threads")]
mod parallel;
mod plan;
mod profile;
mod run;
mod sampler;
mod simd;
mod world;

pub use axes::{Axis, Grid, Patch};
pub use buffers::{Cancelled, Passes};
pub use profile::{Profile, ProfileEntry};
pub use sampler::Sampler;
pub use simd::InstructionSet;
