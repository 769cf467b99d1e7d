//! matgraph's CPU back end: a SIMD interpreter, since consoles, iOS and the web forbid a JIT. Games
//! use the `matgraph` crate, which re-exports [`Sampler`].
//!
//! A *plan* is a program as a list of *steps*. A step reads and writes *registers*, each of which
//! holds one value for up to 512 samples, so one dispatch serves many SIMD vectors.
//!
//! | folder | job |
//! |---|---|
//! | `simd/` | SIMD vectors as a `Number`, and the choice of instruction set |
//! | `plan/` | from a program to steps: instruction selection, stages and register allocation |
//! | `run/` | runs steps; evaluates one point and batches of points |
//! | `grid/` | walks a grid, and redoes only what has changed |
//! | `bounds/` | the range of each channel over a box |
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
//!             advance the lattices' rows; weighted rows; Voronoi
//!             for each row
//!                 held steps, if triggered; sample steps; output
//! ```
//!
//! A noise whose x depends on the column alone, and whose y on the row alone, is *separable*. The
//! compiler rewrites it as Σ weight(row) × (Σ weight(column) × site). The inner sum is the same for
//! all of a cell's rows, so it is worked out once, on entering the cell, and cached. An octave of
//! value noise then costs a sample two multiply-adds. Any other noise is one kernel call per vector.
//!
//! # Glossary
//!
//! | word | meaning |
//! |---|---|
//! | vector | what one SIMD instruction works on: 4, 8 or 16 floats |
//! | register | an array in the plan's buffer, with one value for each lane |
//! | lane | a place in a register or a vector: one sample, column or row |
//! | grain | 64 lanes. Steps work on whole grains, so their loops need no remainder |
//! | scalar | a value that all lanes share |
//! | strip | neighbouring columns of a grid: the greatest power of two that a register has lanes for |
//! | band | as many neighbouring rows as a register has lanes. A bake's bands are another thing |
//! | block | four rows of a band, which share the loads of their sums and searches |
//! | tile | a strip, or the part of one that a thread takes |
//! | lattice | the whole-numbered points at which one octave of a noise has random numbers |
//! | cell | the square or cube between a lattice's points |
//! | slice | one z of a volume |
//! | site | the random numbers of one lattice point |
//! | tap | a read of the site at a fixed offset from the sample's cell |
//! | row function | an inner sum: one lattice row's taps, weighted for each column of the strip |
//! | weighted rows | an outer sum: cached row functions, weighted for each row of the block |
//! | held steps | steps that vary by column but change only on entering a new row of cells |
//! | trigger | a value of the row, whose change makes the held steps run |
//! | packed rows | a narrow strip's block, laid end to end so that each step runs once for it |

// Loops over axes index several arrays at once, and unroll more surely than iterator chains.
#![expect(clippy::needless_range_loop)]

mod axes;
mod bounds;
mod grid;
#[cfg(feature = "threads")]
mod parallel;
mod plan;
mod profile;
mod run;
mod sampler;
mod simd;

pub use axes::{Axis, Grid};
pub use profile::{Profile, ProfileEntry};
pub use sampler::Sampler;
pub use simd::InstructionSet;
