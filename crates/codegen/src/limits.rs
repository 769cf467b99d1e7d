//! The sizes past which a shader could hang a driver.

use matgraph::Program;

/// The most instructions in a shader. A driver's compile time grows faster than their number.
const MOST_INSTRUCTIONS: u64 = 16_384;

/// The greatest [`Program::cost`]. It keeps a thread's loops under the 65,535 turns at which Mesa's
/// software driver silently stops them.
const MOST_COST: u64 = 131_072;

/// The first of a GPU's limits that a program is over: the most allowed, and what is counted.
pub fn exceeded_limit(program: &Program) -> Option<(u64, &'static str)> {
    let sizes = [
        (program.code().values().len() as u64, MOST_INSTRUCTIONS, "instructions"),
        (program.cost(), MOST_COST, "operations a sample"),
    ];
    sizes.into_iter().find(|(size, limit, _)| size > limit).map(|(_, limit, what)| (limit, what))
}
