//! The sizes past which a shader could hang a driver.

use matgraph::Program;

/// The most instructions in a shader. A driver's compile time grows faster than their number.
const MOST_INSTRUCTIONS: u64 = 16_384;

/// The greatest [`Program::cost`]. A turn of a loop within a noise costs at least 16.
const MOST_COST: u64 = 262_144;

/// The most [`Program::turns`]. With those in noises, they stay under the 65,535 at which Mesa's software
/// driver silently stops a thread's loops.
const MOST_TURNS: u64 = 32_768;

/// The first of a GPU's limits that a program is over: the most allowed, and what is counted.
pub fn exceeded_limit(program: &Program) -> Option<(u64, &'static str)> {
    let sizes = [
        (program.code().values().len() as u64, MOST_INSTRUCTIONS, "instructions"),
        (program.cost(), MOST_COST, "operations a sample"),
        (program.turns(), MOST_TURNS, "turns of loops a sample"),
    ];
    sizes.into_iter().find(|(size, limit, _)| size > limit).map(|(_, limit, what)| (limit, what))
}
