//! Register allocation.

use std::collections::BTreeMap;

use matgraph_ir::code::{Code, Op, Rate, Rates, Value};

use super::BLOCK;
use super::select::{Task, is_block};

/// A register number for each value that needs one, and how many there are.
///
/// A value that outlives its stage has a register to itself. The rest share.
pub(super) fn allocate(
    code: &Code,
    rates: &Rates,
    stages: &BTreeMap<Rate, Vec<&Task>>,
    pinned: &[Value],
) -> (Vec<u32>, usize) {
    let mut uses_left = code.table(0u32);
    let mut is_pinned = code.table(false);
    pinned.iter().for_each(|value| is_pinned[value.index()] = true);
    for (&rate, tasks) in stages {
        for operand in tasks.iter().flat_map(|task| task.operands()) {
            uses_left[operand.index()] += 1;
            is_pinned[operand.index()] |= rates.of(operand).stage() != rate;
        }
    }
    let (mut registers, mut count, mut free) = (code.table(u32::MAX), 0, Vec::new());
    let mut fresh = |registers: usize| {
        count += registers as u32;
        count - registers as u32
    };
    for value in code
        .values()
        .filter(|&value| matches!(code[value].op, Op::Source(source) if source.varies()))
    {
        (registers[value.index()], is_pinned[value.index()]) = (fresh(1), true);
    }
    for task in stages.values().flatten() {
        for result in task.results() {
            let is_block = is_block(code, rates, result);
            is_pinned[result.index()] |= is_block;
            let shared = if is_pinned[result.index()] { None } else { free.pop() };
            registers[result.index()] =
                shared.unwrap_or_else(|| fresh(if is_block { BLOCK } else { 1 }));
        }
        // Only now, so that no result shares a register with an operand.
        for operand in task.operands() {
            uses_left[operand.index()] -= 1;
            if uses_left[operand.index()] == 0 && !is_pinned[operand.index()] {
                free.push(registers[operand.index()]);
            }
        }
    }
    (registers, count as usize)
}
