//! Copying code into a fresh builder, which is how every pass works. Each copy drops dead code,
//! and shares and folds whatever the pass has made equal or constant.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Code, Kernel, Op, Program, Source, Tracer, Value};

pub(crate) struct Rewriter<'a> {
    pub(crate) old: &'a Code,
    pub(crate) new: Tracer,
    images: Vec<Value>,
    /// The results of the calls that were traced rather than copied.
    traced: FxHashMap<Value, [Value; 4]>,
}

impl<'a> Rewriter<'a> {
    pub(crate) fn new(old: &'a Code) -> Self {
        let new = Tracer::default();
        new.0.borrow_mut().code.loops = old.loops.clone();
        Self { old, new, images: old.table(Value(u32::MAX)), traced: FxHashMap::default() }
    }

    /// What an old value has become.
    pub(crate) fn image(&self, old: Value) -> Value {
        self.images[old.index()]
    }

    pub(crate) fn operands(&self, old: Value) -> SmallVec<[Value; 8]> {
        self.old[old].operands.iter().map(|&operand| self.image(operand)).collect()
    }

    /// Makes `new` stand for `old`, with all that was known about it.
    pub(crate) fn replace(&mut self, old: Value, new: Value) {
        self.new.0.get_mut().assume(new, self.old.bounds(old));
        self.images[old.index()] = new;
    }

    pub(crate) fn copy(&mut self, old: Value) {
        let instruction = &self.old[old];
        let traced = instruction.operands.first().and_then(|call| self.traced.get(call));
        let new = if let (Op::Result(index), Some(results)) = (instruction.op, traced) {
            results[usize::from(index)]
        } else {
            self.push(old, instruction.op)
        };
        self.replace(old, new);
    }

    /// A new instruction with the images of `old`'s operands.
    fn push(&mut self, old: Value, op: Op) -> Value {
        let operands = self.operands(old);
        let builder = self.new.0.get_mut();
        builder.origin = self.old.facts[old.index()].origin;
        builder.push(op, &operands)
    }

    /// Replaces a call by the kernel's body, whose lattice points stay calls.
    pub(crate) fn trace(&mut self, old: Value, kernel: Kernel) {
        self.new.0.get_mut().origin = self.old.facts[old.index()].origin;
        self.traced.insert(old, self.new.trace(kernel, &self.operands(old), false));
    }

    /// The new code and the images of `roots`. It may hold dead code.
    pub(crate) fn finish(self, roots: &[Value]) -> (Code, Vec<Value>) {
        let roots = roots.iter().map(|&root| self.image(root)).collect();
        (self.new.into_code(), roots)
    }
}

impl Code {
    /// The values that `roots` depend on, operands first.
    pub(crate) fn live(&self, roots: &[Value]) -> Vec<Value> {
        let mut live = self.table(false);
        roots.iter().for_each(|root| live[root.index()] = true);
        for value in self.values().rev() {
            if live[value.index()] {
                self[value].operands.iter().for_each(|operand| live[operand.index()] = true);
            }
        }
        self.values().filter(|value| live[value.index()]).collect()
    }

    /// Rewrites what `roots` depend on. `visit` must give each value an image.
    pub(crate) fn rewrite(
        &self,
        roots: &[Value],
        mut visit: impl FnMut(&mut Rewriter, Value),
    ) -> (Self, Vec<Value>) {
        let mut rewriter = Rewriter::new(self);
        self.live(roots).into_iter().for_each(|value| visit(&mut rewriter, value));
        let (code, roots) = rewriter.finish(roots);
        code.pruned(&roots)
    }

    /// Only what `roots` depend on.
    pub(crate) fn pruned(mut self, roots: &[Value]) -> (Self, Vec<Value>) {
        let live = self.live(roots);
        let mut images = self.table(Value(u32::MAX));
        for (new, &old) in live.iter().enumerate() {
            images[old.index()] = Value(new as u32);
            self.instructions.swap(new, old.index());
            self.facts.swap(new, old.index());
            self.instructions[new]
                .operands
                .iter_mut()
                .for_each(|value| *value = images[value.index()]);
        }
        self.instructions.truncate(live.len());
        self.facts.truncate(live.len());
        (self, roots.iter().map(|root| images[root.index()]).collect())
    }

    /// Drops the marks, so that values which differed only by them are shared.
    pub(crate) fn unmarked(&self, roots: &[Value]) -> (Self, Vec<Value>) {
        self.rewrite(roots, |rewriter, value| match self[value].op {
            Op::Mark(_) => rewriter.replace(value, rewriter.operands(value)[0]),
            _ => rewriter.copy(value),
        })
    }

    /// Takes a kernel's value from the call for its gradient, where there is one.
    pub(crate) fn with_gradients_shared(self, roots: Vec<Value>) -> (Self, Vec<Value>) {
        let with_gradient: FxHashSet<(Kernel, &[Value])> = (self.instructions.iter())
            .filter_map(|instruction| match instruction.op {
                Op::Call(kernel) if kernel.with_gradient => {
                    Some((kernel, &instruction.operands[..]))
                }
                _ => None,
            })
            .collect();
        if with_gradient.is_empty() {
            return (self, roots);
        }
        self.rewrite(&roots, |rewriter, value| {
            if let Op::Call(kernel) = self[value].op
                && let kernel = (Kernel { with_gradient: true, ..kernel })
                && with_gradient.contains(&(kernel, &self[value].operands[..]))
            {
                let call = rewriter.push(value, Op::Call(kernel));
                rewriter.replace(value, call);
            } else {
                rewriter.copy(value);
            }
        })
    }
}

impl Program {
    /// The same program with its seed fixed and one footprint for all axes, as an exported shader
    /// has them. What that makes constant or equal folds away.
    pub fn specialized(&self, seed: u32) -> Self {
        let (code, channels) = self.code.rewrite(&self.channels, |rewriter, value| {
            let new = rewriter.new.0.get_mut();
            let image = match self.code[value].op {
                Op::Source(Source::Seed) => new.word(seed),
                Op::Source(Source::Footprint(_)) => new.source(Source::Footprint(0)),
                _ => return rewriter.copy(value),
            };
            rewriter.replace(value, image);
        });
        Self { code, channels, seed, ..self.clone() }
    }

    /// The same program without loops.
    pub fn unrolled(&self) -> Self {
        let (code, channels) = self.flattened(false, |_| false);
        Self { code, channels, ..self.clone() }
    }
}
