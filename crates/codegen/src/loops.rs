//! Whether an exported shader keeps its loops.

use matgraph::Program;

/// Writing loops out may add this many instructions, and a quarter of those that there were.
const ALWAYS_ALLOWED: usize = 100;

/// The program without loops, if that is `forced` or leaves it about as short. Each octave's seed
/// and scale are then constants, which is faster.
pub(crate) fn unrolled_if_short(program: Program, forced: bool) -> Program {
    let (unrolled, length) =
        (program.unrolled(), |program: &Program| program.code().values().len());
    let is_short = length(&unrolled) <= length(&program) * 5 / 4 + ALWAYS_ALLOWED;
    if forced || is_short { unrolled } else { program }
}
