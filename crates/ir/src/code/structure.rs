//! Puts instructions in an order that can be run, with each loop's body gathered together.

use super::{Code, Loop, Op, Value};

/// Statements to run in order.
pub type Block = Vec<Statement>;

/// One step of a [`Block`].
#[derive(Debug)]
pub enum Statement {
    /// Computes a value.
    Value(Value),
    /// Runs a loop, and so computes its reductions.
    Loop {
        /// The loop.
        counted: Loop,
        /// One turn.
        body: Block,
        /// Its [`Op::Sum`] and [`Op::Least`] values.
        reductions: Vec<Value>,
    },
}

/// A loop with everything in it counts as one thing to put in order.
#[derive(Clone, Copy)]
enum Unit {
    Value(Value),
    Loop(Loop),
}

impl Code {
    /// What `roots` depend on, each value as late as it can be and in the outermost loop it can be.
    pub fn structure(&self, roots: &[Value]) -> Block {
        let mut reductions = vec![Vec::new(); self.loops.len()];
        for value in self.live(roots) {
            if let Op::Sum(counted) | Op::Least(counted) = self[value].op {
                reductions[counted.0 as usize].push(value);
            }
        }
        let unit = |value: Value| match self[value].op {
            Op::Sum(counted) | Op::Least(counted) => Unit::Loop(counted),
            _ => Unit::Value(value),
        };

        // Each unit joins its own scope's block once all that it needs has joined theirs. A loop
        // needs its whole body, and through that, everything outside that the body uses.
        let mut blocks: Vec<Block> = (0..=self.loops.len()).map(|_| Block::new()).collect();
        let block_of = |scope: Option<Loop>| scope.map_or(0, |counted| counted.0 as usize + 1);
        let mut seen = vec![false; self.instructions.len() + self.loops.len()];
        let mut pending: Vec<_> = roots.iter().rev().map(|&root| (unit(root), false)).collect();
        while let Some((current, ready)) = pending.pop() {
            let (index, members) = match &current {
                Unit::Value(value) => (value.index(), std::slice::from_ref(value)),
                Unit::Loop(Loop(index)) => {
                    (self.instructions.len() + *index as usize, &reductions[*index as usize][..])
                }
            };
            if ready {
                let statement = match current {
                    Unit::Value(value) => Statement::Value(value),
                    Unit::Loop(counted) => Statement::Loop {
                        counted,
                        body: std::mem::take(&mut blocks[block_of(Some(counted))]),
                        reductions: members.to_vec(),
                    },
                };
                blocks[block_of(self.scope(members[0]))].push(statement);
            } else if !std::mem::replace(&mut seen[index], true) {
                pending.push((current, true));
                let operands = members.iter().flat_map(|&member| &self[member].operands);
                pending.extend(operands.rev().map(|&operand| (unit(operand), false)));
            }
        }
        blocks.swap_remove(0)
    }
}
