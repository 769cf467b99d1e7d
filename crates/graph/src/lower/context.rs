//! Where and when a node is sampled.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::Domain;
use matgraph_ir::build::{Traced, Tracer};
use matgraph_ir::code::{Loop, Mark, Op, Source};
use matgraph_ir::number::Number;

/// Everything that a node's value depends on besides its inputs.
///
/// The position that a node sees is `position × scale`. Keeping the two apart lets the tile's
/// period travel along: `position` repeats every 1.0, and `scale` says how much picture lies in
/// between. It also makes an octave cost no multiplication for each sample.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Context<'a> {
    pub(crate) position: [Traced<'a>; 3],
    pub(crate) scale: [Traced<'a>; 3],
    /// Multiplies every speed.
    pub(crate) time_scale: Traced<'a>,
    /// A word.
    pub(crate) seed: Traced<'a>,
    /// Whether generators must wrap where `position` repeats.
    pub(crate) wraps: bool,
    /// Whether the graph's tiling rests on the node repeating with `position`, along x and y.
    pub(crate) must_tile: [bool; 2],
    /// Whether only the unit square is shown, as one cell or copy among others.
    pub(crate) is_placed: bool,
    /// Whether those copies are all alike, having one seed.
    pub(crate) is_repeated: bool,
    /// The innermost loop around the node.
    pub(crate) scope: Option<Loop>,
}

impl<'a> Context<'a> {
    pub(super) fn root(tracer: &'a Tracer, domain: Domain) -> Self {
        let one = tracer.constant(1.0);
        let seed = tracer.source(Source::Seed);
        Self {
            position: [0, 1, 2].map(|axis| match usize::from(axis) < domain.dimensions() {
                true => tracer.source(Source::Position(axis)),
                false => tracer.constant(0.0),
            }),
            scale: [one; 3],
            time_scale: one,
            seed: seed.word_multiply(seed.word(0xa24b_aed5)),
            wraps: domain == Domain::Tile,
            must_tile: [domain == Domain::Tile; 2],
            is_placed: false,
            is_repeated: false,
            scope: None,
        }
    }

    /// Whether its scale or its speed differs from sample to sample.
    pub(crate) fn stretches(&self) -> bool {
        self.scale.iter().any(|scale| scale.varies()) || self.time_scale.varies()
    }

    /// The position that a node sees.
    pub(crate) fn seen(&self) -> [Traced<'a>; 3] {
        [0, 1, 2].map(|axis| self.position[axis] * self.scale[axis])
    }

    /// The way from `point` to the position: in a tile, from its nearest copy.
    pub(crate) fn offset_from(&self, point: [Traced<'a>; 3]) -> [Traced<'a>; 3] {
        [0, 1, 2].map(|axis| self.offsets_from(point[axis], axis, 1)[0])
    }

    /// Along one axis, the ways to the position from the `count` nearest copies of `point`. There
    /// is only one where the picture does not repeat.
    pub(crate) fn offsets_from(
        &self,
        point: Traced<'a>,
        axis: usize,
        count: u32,
    ) -> Vec<Traced<'a>> {
        let (offset, period) = (self.seen()[axis] - point, self.scale[axis]);
        if !self.wraps || axis == 2 {
            return vec![offset];
        }
        let first = offset - (offset.div_or_zero(period) + 0.5 * count as f32).floor() * period;
        (0..count).map(|copy| first + period * copy as f32).collect()
    }

    /// The context in which a node sees `position + amount × offset`.
    pub(crate) fn moved(self, offset: [Traced<'a>; 3], amount: Traced<'a>) -> Self {
        let moved = |axis: usize| {
            offset[axis].mul_add(amount.div_or_zero(self.scale[axis]), self.position[axis])
        };
        Self { position: [0, 1, 2].map(moved), ..self }
    }

    /// The context of a picture that is placed by the node which samples it, and so need not tile.
    pub(crate) fn placed(self, position: [Traced<'a>; 3]) -> Self {
        Self {
            position,
            scale: [position[0].constant(1.0); 3],
            must_tile: [false; 2],
            is_placed: true,
            is_repeated: true,
            ..self
        }
    }

    /// Another seed for each `word`; 0 keeps this one.
    pub(crate) fn reseeded(self, word: Traced<'a>) -> Self {
        let times = |factor| word.word_multiply(word.word(factor));
        let seed = self.seed.xor(times(0x9fb2_1c65)).word_add(times(0xd6e8_feb9));
        Self { seed, is_repeated: self.is_repeated && !word.varies(), ..self }
    }
}

/// The contexts so far, by number: each as it was asked for, and as nodes get it.
pub(super) struct Contexts<'a>(IndexMap<Context<'a>, Context<'a>, FxBuildHasher>);

impl<'a> Contexts<'a> {
    pub(super) fn new(root: Context<'a>) -> Self {
        Self([(root, root)].into_iter().collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn get(&self, number: usize) -> Context<'a> {
        self.0[number]
    }

    /// The number of `child`, a context made from `parent`.
    ///
    /// `derivative` must be able to vary the position alone, so the position is marked as a new
    /// variable, unless it is the parent's and nothing else has come to depend on that.
    pub(super) fn enter(&mut self, parent: usize, mut child: Context<'a>, axes: usize) -> usize {
        let outer = self.get(parent);
        child.position[axes..].copy_from_slice(&outer.position[axes..]);
        if child == outer {
            return parent;
        }
        let entry = self.0.entry(child);
        let number = entry.index();
        entry.or_insert_with(|| {
            if child.stretches() || child.position != outer.position {
                for (axis, part) in child.position[..axes].iter_mut().enumerate() {
                    *part = part
                        .tracer
                        .push(Op::Mark(Mark::Variable((3 * number + axis) as u32)), &[*part]);
                }
            }
            child
        });
        number
    }
}
