//! What can be tested with this crate alone. The modules share one binary, so that it links once.

mod antialiasing;
mod editing;
mod errors;
mod examples;
mod expressions;
mod format_2;
mod games;
mod groups;
mod hash;
mod imports;
mod limits;
mod manual;
mod materials;
mod muting;
mod parts;
mod pitfalls;
mod same_bits;
mod scatter;
mod schema;
mod shortcuts;
mod snapshots;
mod support;
mod typing;
mod warnings;
