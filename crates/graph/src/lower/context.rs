//! Where and when a node is sampled.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::Domain;
use matgraph_ir::build::{Traced, Tracer};
use matgraph_ir::code::{Loop, Mark, Op, Source};
use matgraph_ir::number::Number;

/// The choices of an input `plane`, and for each the axes that serve as a picture's x, y and z.
pub(crate) const PLANES: (&[&str], &[[usize; 3]]) =
    (&["xy", "xz", "yz"], &[[0, 1, 2], [0, 2, 1], [1, 2, 0]]);

/// Everything that a node's value depends on besides its inputs.
///
/// The position that a node sees is `position × scale`. Keeping the two apart lets the tile's
/// period travel along: `position` repeats every 1.0, and `scale` says how much picture lies in
/// between. It also makes an octave cost no multiplication for each sample.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Context<'a> {
    pub(crate) position: [Traced<'a>; 3],
    pub(crate) scale: [Traced<'a>; 3],
    /// The parts of the position that count. A picture that is projected into a volume has 2.
    pub(crate) axes: usize,
    /// Multiplies every speed.
    pub(crate) time_scale: Traced<'a>,
    /// A word.
    pub(crate) seed: Traced<'a>,
    /// Whether generators must wrap where `position` repeats.
    pub(crate) wraps: bool,
    /// Whether the graph's tiling rests on the node repeating with `position`, along each axis.
    pub(crate) must_tile: [bool; 3],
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
            axes: domain.dimensions(),
            wraps: domain.is_tiled(),
            must_tile: [0, 1, 2].map(|axis| domain.is_tiled() && axis < domain.dimensions()),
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
        if !self.wraps || axis >= self.axes {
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
            must_tile: [false; 3],
            is_placed: true,
            is_repeated: true,
            ..self
        }
    }

    /// The same, with these of its axes as x, y and z.
    pub(crate) fn reordered(self, order: [usize; 3]) -> Self {
        Self {
            position: order.map(|axis| self.position[axis]),
            scale: order.map(|axis| self.scale[axis]),
            must_tile: order.map(|axis| self.must_tile[axis]),
            ..self
        }
    }

    /// Undoes [`Self::reordered`].
    pub(super) fn put_back(self, order: [usize; 3]) -> Self {
        self.reordered([0, 1, 2].map(|axis| order.iter().take_while(|&&own| own != axis).count()))
    }

    /// The 2D context of its x and y.
    pub(crate) fn flat(mut self) -> Self {
        (self.position[2], self.scale[2]) =
            (self.position[0].constant(0.0), self.position[0].constant(1.0));
        (self.must_tile[2], self.axes) = (false, 2);
        self
    }

    /// Which axes must tile once `matrix` has turned the position.
    pub(crate) fn must_tile_after(&self, matrix: [[Traced<'a>; 3]; 3]) -> [bool; 3] {
        matrix.map(|row| (0..3).any(|from| self.must_tile[from] && row[from].known() != Some(0.0)))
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
    pub(super) fn enter(&mut self, parent: usize, mut child: Context<'a>) -> usize {
        let (outer, axes) = (self.get(parent), child.axes);
        child.position[axes..].fill(outer.position[0].constant(0.0));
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
