//! The order in which passes run, and when each buffer can be freed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Buffer, Operation, Pass};
use crate::number::Interval;
use crate::program::Uniforms;

/// The passes that make some buffers, inputs first.
pub struct Schedule<'a> {
    /// One for each pass.
    pub steps: Vec<Step<'a>>,
}

/// A pass in a [`Schedule`].
pub struct Step<'a> {
    /// The pass.
    pub pass: &'a Pass,
    /// Those of its results that are used.
    pub wanted: Vec<&'a Buffer>,
    /// Those of its inputs that nothing needs afterwards.
    pub freed: Vec<&'a Buffer>,
}

impl<'a> Schedule<'a> {
    /// The passes for `roots`, leaving out what is needed only for buffers that are `at_hand`.
    pub fn new(roots: &'a [Buffer], mut at_hand: impl FnMut(&'a Buffer) -> bool) -> Self {
        let (mut order, mut seen) = (Vec::<&Pass>::new(), FxHashSet::default());
        let mut wanted = FxHashMap::<u64, Vec<&Buffer>>::default();
        // Depth first, so that few buffers are live at once.
        let mut pending: Vec<_> = roots.iter().rev().map(|root| (root, false)).collect();
        while let Some((buffer, is_ready)) = pending.pop() {
            if is_ready {
                order.push(&buffer.pass);
            } else if seen.insert(buffer.signature()) && !at_hand(buffer) {
                let results = wanted.entry(buffer.pass.signature).or_default();
                results.push(buffer);
                if results.len() == 1 {
                    pending.push((buffer, true));
                    pending.extend(buffer.pass.inputs.iter().rev().map(|input| (input, false)));
                }
            }
        }
        let mut needed: FxHashSet<u64> = roots.iter().map(Buffer::signature).collect();
        let step = |pass: &'a Pass| Step {
            pass,
            wanted: wanted.remove(&pass.signature).unwrap_or_default(),
            freed: pass.inputs.iter().filter(|input| needed.insert(input.signature())).collect(),
        };
        let mut steps: Vec<Step> = order.into_iter().rev().map(step).collect();
        steps.reverse();
        Self { steps }
    }

    /// The most bytes of buffers that are live at once, and the pass that is then running.
    pub fn peak(&self) -> Option<(u64, &'a Pass)> {
        let (bytes, mut live) = (|all: &[&Buffer]| all.iter().map(|it| it.bytes()).sum::<u64>(), 0);
        let during = self.steps.iter().map(|step| {
            let during = live + bytes(&step.wanted);
            live = during - bytes(&step.freed);
            (during, step.pass)
        });
        during.max_by_key(|&(bytes, _)| bytes)
    }
}

/// A range for the texels of each of `buffers` at any time and seed, under the parameters of
/// `uniforms`.
pub fn bounds(buffers: &[Buffer], uniforms: &Uniforms) -> Vec<Interval> {
    let mut known = FxHashMap::<u64, Interval>::default();
    for Step { pass, wanted, .. } in Schedule::new(buffers, |_| false).steps {
        let inputs: Vec<Interval> = pass.inputs.iter().map(|it| known[&it.signature()]).collect();
        let ranges = match &pass.operation {
            Operation::Fill(program, _) => {
                let all = program.bounds_given(uniforms, [Interval::ALL; 3], &inputs);
                wanted.iter().map(|buffer| all[buffer.output]).collect::<Vec<_>>()
            }
            Operation::Filter(filter) => {
                wanted.iter().map(|buffer| filter.bounds(buffer.output, &inputs)).collect()
            }
        };
        known.extend(wanted.iter().map(|buffer| buffer.signature()).zip(ranges));
    }
    buffers.iter().map(|buffer| known[&buffer.signature()]).collect()
}
