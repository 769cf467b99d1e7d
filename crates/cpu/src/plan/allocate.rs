//! Register allocation.

use std::collections::BTreeMap;

use matgraph_ir::code::{Code, Op, Rate, Rates, Value};

use super::group::Group;
use super::{BLOCK, is_block};

/// A register number for each value that needs one, and how many there are.
///
/// A value that outlives its stage has a register to itself. The rest share.
pub(super) fn allocate(
    code: &Code,
    rates: &Rates,
    stages: &BTreeMap<Rate, Vec<Group>>,
    pinned: &[Value],
) -> (Vec<u32>, usize) {
    let mut uses_left = code.table(0u32);
    let mut is_pinned = code.table(false);
    pinned.iter().for_each(|value| is_pinned[value.index()] = true);
    for (&rate, groups) in stages {
        let mut count_uses = |operands: &[Value], _: &[Value]| {
            for &operand in operands {
                uses_left[operand.index()] += 1;
                is_pinned[operand.index()] |= rates.of(operand).stage() != rate;
            }
        };
        groups.iter().for_each(|group| group.visit(&mut count_uses));
    }
    // There are free lists for single registers and for blocks of them.
    let (mut registers, mut count, mut free) = (code.table(u32::MAX), 0, [Vec::new(), Vec::new()]);
    let kind = |value: Value| usize::from(is_block(rates, rates.of(value)));
    let mut fresh = |value: Value| {
        let size = [1, BLOCK as u32][kind(value)];
        count += size;
        count - size
    };
    // These are written before any step runs.
    for value in code.values() {
        let is_input = matches!(code[value].op, Op::Source(source) if source.varies());
        if is_input
            || code[value].op == Op::Dot
                && (uses_left[value.index()] > 0 || is_pinned[value.index()])
        {
            (registers[value.index()], is_pinned[value.index()]) = (fresh(value), true);
        }
    }
    let mut assign = |operands: &[Value], results: &[Value]| {
        for &result in results {
            let shared = if is_pinned[result.index()] { None } else { free[kind(result)].pop() };
            registers[result.index()] = shared.unwrap_or_else(|| fresh(result));
        }
        // Only now, so that no result shares a register with an operand.
        for &operand in operands {
            uses_left[operand.index()] -= 1;
            if uses_left[operand.index()] == 0 && !is_pinned[operand.index()] {
                free[kind(operand)].push(registers[operand.index()]);
            }
        }
    };
    stages.values().flatten().for_each(|group| group.visit(&mut assign));
    (registers, count as usize)
}
