//! Copying code into a fresh builder, which is how every pass works. Each copy drops dead code,
//! and shares and folds whatever the pass has made equal or constant.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::build::Tracer;
use crate::code::{Code, Op, Value};
use crate::noise::Kernel;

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
    pub(crate) fn push(&mut self, old: Value, op: Op) -> Value {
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
}
