//! From a context to a kernel's arguments: cells, wrapping, seeds and clocks.

use super::Instance;
use crate::Domain;
use matgraph_ir::build::Traced;
use matgraph_ir::noise::{
    Algorithm, Arguments, Curve, Function, Kernel, Results, Site, Slot, UNIT, scramble,
};
use matgraph_ir::number::Number;

/// A lattice laid over a context.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    /// The sample's position, in cells.
    pub(crate) position: [Traced<'a>; 3],
    /// The cells in a unit of the context's position. In a tile, a whole number.
    pub(super) frequency: [Traced<'a>; 3],
    domain: Domain,
}

/// A lattice's seed, and its clocks if it is animated.
#[derive(Clone, Copy)]
pub(crate) struct Seeding<'a> {
    seed: Traced<'a>,
    clocks: Option<[Traced<'a>; 6]>,
}

/// Whether a seed that a file states is read exactly, rather than as a 32-bit float.
pub(crate) fn is_exact_seed(seed: f64) -> bool {
    seed.fract() == 0.0 && seed.abs() <= f64::from(u32::MAX)
}

fn word_of(seed: Traced<'_>) -> Traced<'_> {
    let high = (seed * (1.0 / 65536.0)).floor();
    word_of_halves([high, seed - high * 65536.0])
}

fn word_of_halves([high, low]: [Traced<'_>; 2]) -> Traced<'_> {
    let low = (low * 1024.0).floor();
    let word = high.to_word().word_multiply(high.word(0x632b_e5ab)).word_add(low.to_word());
    word.word_multiply(word.word(0x2c1b_3c6d))
}

impl<'a> Instance<'a, '_> {
    /// A lattice with `frequency` cells a unit. In a tile, the cells across round to a whole
    /// number, then up to one of `multiples`, which has one for each of the lattice's axes.
    pub(crate) fn cells(&self, frequency: [Traced<'a>; 3], multiples: &[Traced<'a>]) -> Cells<'a> {
        let context = &self.context;
        let frequency = [0, 1, 2].map(|axis| {
            let exact = frequency[axis] * context.scale[axis];
            let Some(&multiple) = multiples.get(axis).filter(|_| context.wraps) else {
                return exact;
            };
            let whole = exact.whole_size(1.0);
            let whole = match multiple.known() {
                Some(1.0) => whole,
                _ => (((whole - 0.5) / multiple).floor() + 1.0) * multiple,
            };
            self.warn_if_too_coarse(exact, whole);
            exact.side() * whole
        });
        let domain = Domain::with(multiples.len(), context.wraps);
        Cells {
            position: [0, 1, 2].map(|axis| context.position[axis] * frequency[axis]),
            frequency,
            domain,
        }
    }

    /// The lattice of the input `frequency`.
    pub(crate) fn noise_cells(&self) -> Cells<'a> {
        self.cells(self.vector("frequency"), &[self.constant(1.0); 3][..self.axes()])
    }

    /// A 2D lattice, the same at every z.
    pub(crate) fn flat_cells(
        &self,
        [columns, rows]: [Traced<'a>; 2],
        multiples: [Traced<'a>; 2],
    ) -> Cells<'a> {
        self.cells([columns, rows, self.constant(0.0)], &multiples)
    }

    /// A cell's size, in the position that this node sees.
    pub(crate) fn cell_size(&self, cells: &Cells<'a>) -> [Traced<'a>; 2] {
        [0, 1].map(|axis| self.context.scale[axis].div_or_zero(cells.frequency[axis]).abs())
    }

    /// The input `seed`, as a word.
    pub(super) fn own_seed(&self) -> Traced<'a> {
        self.noted_seed(self.seed_word("seed"))
    }

    /// An input that is a seed or an id, as a word. Seeds a 1,024th apart differ, so an id in 0..1
    /// can be one, while a device's rounding hardly ever changes it.
    pub(crate) fn seed_word(&self, name: &str) -> Traced<'a> {
        let Some(seed) = self.literal(name).filter(|&seed| is_exact_seed(seed)) else {
            return word_of(self.float(name));
        };
        // A float holds each 16-bit half of a whole seed exactly.
        word_of_halves(
            [seed.div_euclid(65536.0), seed.rem_euclid(65536.0)]
                .map(|half| self.constant(half as f32)),
        )
    }

    /// The context's seed with the input `seed`, before mixing.
    fn unmixed_seed(&self, algorithm: Algorithm) -> Traced<'a> {
        self.unmixed(self.own_seed(), algorithm)
    }

    fn unmixed(&self, word: Traced<'a>, algorithm: Algorithm) -> Traced<'a> {
        let seed = self.context.seed.word_add(word);
        // The float hashes take no offset at seed 0; the integer hash wants no special seed.
        if algorithm == Algorithm::Integer { seed.word_add(seed.word(0x68e3_1da4)) } else { seed }
    }

    /// What [`Self::still`] would be, with this as the input `seed`.
    pub(crate) fn seeded_by(&self, seed: Traced<'a>) -> Seeding<'a> {
        Seeding { seed: scramble(self.unmixed(word_of(seed), Algorithm::Integer)), clocks: None }
    }

    /// The seeding of a node that has the input `seed` and never moves.
    pub(crate) fn still(&self) -> Seeding<'a> {
        Seeding { seed: scramble(self.unmixed_seed(Algorithm::Integer)), clocks: None }
    }

    /// The seeding of a node that has the inputs `seed` and `speed`.
    pub(crate) fn animated(&self, algorithm: Algorithm) -> Seeding<'a> {
        let unmixed = self.unmixed_seed(algorithm);
        let speed = self.float("speed") * self.context.time_scale;
        let clocks = (speed.known() != Some(0.0)).then(|| {
            let (steps, period) = self.steps(2.0);
            let seed_at = |step: Traced<'a>| {
                let step = period.map_or(step, |period| step.modulo(period)).to_word();
                scramble(unmixed.word_add(step.word_multiply(step.word(0xb529_7a4d))))
            };
            let clock = |steps: Traced<'a>| {
                [
                    seed_at(steps.floor()),
                    seed_at(steps.floor() + 1.0),
                    steps.fract().eased(Curve::Smooth),
                ]
            };
            let ([a, b, c], [d, e, f]) = (
                clock(steps),
                clock(steps + speed.if_zero(self.constant(0.0), self.constant(0.5))),
            );
            [a, b, c, d, e, f]
        });
        Seeding { seed: scramble(unmixed), clocks }
    }
}

impl<'a> Seeding<'a> {
    /// An unrelated seeding for each `stream` other than 0.
    pub(crate) fn stream(self, stream: u32) -> Self {
        let seed = if stream == 0 {
            self.seed
        } else {
            scramble(self.seed.word_add(self.seed.word(stream)))
        };
        Self { seed, clocks: None }
    }

    /// An unrelated seeding for each word.
    pub(crate) fn salted(self, word: Traced<'a>) -> Self {
        Self { seed: scramble(self.seed.xor(word)), clocks: None }
    }

    /// The seed as a random number in 0..1.
    pub(crate) fn number(self) -> Traced<'a> {
        (self.seed.shift_right(8).to_float() * (1.0 / UNIT)).assume(0.0, 1.0)
    }
}

impl<'a> Cells<'a> {
    /// An endless lattice of unit cells, in two axes or three, sampled at `position`.
    pub(crate) fn endless(position: &[Traced<'a>]) -> Self {
        let domain = Domain::with(position.len(), false);
        Self {
            position: [position[0].constant(0.0); 3],
            frequency: [position[0].constant(1.0); 3],
            domain,
        }
        .at(position)
    }

    /// A number in 0..1 for a cell, such that the cells below any level spread evenly: the R2 dither.
    pub(crate) fn dither(&self, cell: [Traced<'a>; 2], seeding: Seeding<'a>) -> Traced<'a> {
        let step = |axis: usize, factor: u32| {
            let cell = if self.domain.is_tiled() {
                cell[axis].modulo(self.frequency[axis].abs())
            } else {
                cell[axis]
            };
            cell.to_word().word_multiply(cell.word(factor))
        };
        Seeding {
            seed: seeding.seed.word_add(step(0, 0xc13f_a9a9)).word_add(step(1, 0x91e1_0da5)),
            ..seeding
        }
        .number()
    }

    /// The number of axes along which it has cells.
    pub(super) fn axes(&self) -> usize {
        self.domain.dimensions()
    }

    /// The same lattice, sampled elsewhere.
    pub(crate) fn at(self, position: &[Traced<'a>]) -> Self {
        let mut moved = self;
        moved.position[..position.len()].copy_from_slice(position);
        moved
    }

    /// The same lattice, moved along each axis by 1/8 to 7/8 of a cell, as the seed says. The move
    /// is the same for every sample, so a grid can still work by columns and rows.
    pub(crate) fn shifted(self, seeding: Seeding<'a>) -> Self {
        // The seed is well mixed already. Any odd factors give three unrelated numbers from it.
        const FACTORS: [u32; 3] = [0x2545_f491, 0x6c8e_9cf5, 0x9e37_79b9];
        let mut moved = self;
        for (axis, factor) in FACTORS.into_iter().enumerate().take(self.domain.dimensions()) {
            let bits = seeding.seed.word_multiply(seeding.seed.word(factor)).shift_right(8);
            moved.position[axis] = self.position[axis] + bits.to_float().affine(0.75 / UNIT, 0.125);
        }
        moved
    }

    /// The context's position at a point of the lattice, along one axis.
    pub(crate) fn to_context(self, point: Traced<'a>, axis: usize) -> Traced<'a> {
        point.div_or_zero(self.frequency[axis])
    }

    /// Whether its cells' size differs from sample to sample.
    pub(crate) fn stretches(&self) -> bool {
        self.frequency.iter().any(|frequency| frequency.varies())
    }

    /// Calls a kernel at the position. `more` fills the slots that only some kernels have.
    pub(crate) fn call(
        &self,
        function: Function,
        seeding: Seeding<'a>,
        more: &[(Slot, Traced<'a>)],
    ) -> Results<Traced<'a>> {
        let mut arguments = Arguments::filled(seeding.seed);
        arguments.0[..3].copy_from_slice(&self.position);
        if self.domain.is_tiled() {
            // A skewed lattice wraps in sixths of a cell.
            let parts = if function == Function::Simplex && self.axes() == 3 { 6.0 } else { 1.0 };
            for axis in 0..self.axes() {
                let period = self.frequency[axis].abs().at_least(1.0) * parts;
                arguments.0[Slot::PeriodX as usize + axis] = period;
                arguments.0[Slot::InversePeriodX as usize + axis] = (1.0 / period).frozen();
            }
        }
        if let Some(clocks) = seeding.clocks {
            arguments.0[Slot::EvenFrom as usize..=Slot::OddBlend as usize].copy_from_slice(&clocks);
        }
        more.iter().for_each(|&(slot, value)| arguments[slot] = value);
        let animated = seeding.clocks.is_some();
        let kernel = Kernel {
            function,
            domain: self.domain,
            animated,
            with_gradient: false,
            with_offset: false,
        };
        seeding.seed.tracer.call(kernel, &arguments)
    }

    /// The random number in 0..1 of the lattice point at the position, which must be whole.
    pub(crate) fn hash(&self, algorithm: Algorithm, seeding: Seeding<'a>) -> Traced<'a> {
        self.call(Function::Site(Site::Value(algorithm)), seeding, &[])[0] * (1.0 / UNIT)
    }

    /// The random number in 0..1 of a cell.
    pub(crate) fn id(&self, cell: &[Traced<'a>], seeding: Seeding<'a>) -> Traced<'a> {
        self.at(cell).hash(Algorithm::Integer, seeding)
    }
}
