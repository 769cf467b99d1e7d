//! Precision far from the origin, and late in time, with lanes that stay 32 bits wide.
//!
//! Space is cut into *blocks*, and a sample's position is given from its block's middle, its *origin*.
//! `rebase` writes each value that grows with the position as a *big* part, which depends only on that
//! origin, plus a small one. Big parts are worked out once for a block, in 64 bits, on a `tape`. They
//! reach the program as further parameters, such as a lattice's whole cells and the fraction left over.
//!
//! The block at zero runs the plain program. A block depends on a position and on a grid's step alone,
//! so neighbouring chunks meet bit for bit.

mod rebase;
mod shared;
mod tape;

use crate::code::{Op, Source};
use crate::passes::Stage;
use crate::program::{Program, ProgramParameter, Uniforms};
use tape::Tape;

/// The size of blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blocks(f64);

impl Blocks {
    /// For single points, and for steps up to a quarter. A position rounds by under 4 millionths.
    pub const FINEST: Self = Self(256.0);

    /// For samples that lie `step` apart: at least 1,024 of them across.
    #[inline]
    pub fn for_step(step: f64) -> Self {
        let mut size = Self::FINEST.0;
        while size < 1024.0 * step.abs() && size < 1e300 {
            size *= 16.0;
        }
        Self(size)
    }

    /// From a block's middle to its sides.
    #[inline]
    pub fn reach(self) -> f64 {
        0.5 * self.0
    }

    /// The middle of the block that holds `position`, along one axis.
    #[inline]
    pub fn middle(self, position: f64) -> f64 {
        if position.abs() < self.reach() || !position.is_finite() {
            0.0
        } else {
            (position / self.0).round() * self.0
        }
    }

    /// The block that holds a point of two parts or three.
    #[inline]
    pub fn origin(self, point: &[f64]) -> Origin {
        Origin {
            position: [0, 1, 2].map(|axis| point.get(axis).map_or(0.0, |&it| self.middle(it))),
            reach: self.reach(),
        }
    }
}

/// The place that positions are given from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    /// In 2D its third part is 0.
    pub position: [f64; 3],
    /// About how far they go from there. It affects only rounding.
    pub reach: f64,
}

impl Origin {
    /// The graph's own.
    pub const ZERO: Self = Self::at([0.0; 3]);

    /// One for positions near `position`, such as a camera's.
    pub const fn at(position: [f64; 3]) -> Self {
        Self { position, reach: 0.5 * Blocks::FINEST.0 }
    }

    /// Whether it is the graph's own.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.position == [0.0; 3]
    }
}

/// A program for positions that are given from an [`Origin`].
#[derive(Clone, Debug)]
pub struct Rebased {
    /// It has no loops. After the graph's parameters it has `origin_0`, `origin_1` and so on, of four
    /// floats each.
    pub program: Program,
    tape: Tape,
    /// The floats in the graph's own parameters.
    own: usize,
}

/// What [`Rebased::parameters`] works in. Once it has been used for a program, it allocates no more.
#[derive(Debug, Default)]
pub struct Room {
    slots: Vec<u64>,
    parameters: Vec<f32>,
}

impl Room {
    /// One that holds nothing yet.
    pub const fn new() -> Self {
        Self { slots: Vec::new(), parameters: Vec::new() }
    }
}

impl Rebased {
    /// With `splits_time`, the time too reaches the program only through the further parameters.
    pub fn new(program: &Program, splits_time: bool) -> Self {
        let (code, channels) = program.code_for(Stage::Unrolled);
        let own = program.parameters().iter().map(|each| each.default.len()).sum();
        let (code, channels, tape) =
            rebase::rebase(&code, &channels, program.buffers(), own, splits_time);
        let mut header = program.header.clone();
        let is_taken =
            |stem: &String| program.parameters().iter().any(|each| each.name.starts_with(stem));
        let stem = (0..)
            .map(|count| "origin_".repeat(count + 1))
            .find(|stem| !is_taken(stem))
            .expect("they never end");
        let parameter = |index| ProgramParameter {
            name: format!("{stem}{index}"),
            default: vec![0.0; 4],
            varies: false,
        };
        header.parameters.extend((0..tape.outputs().div_ceil(4)).map(parameter));
        Self { program: Program { code, channels, header, detail: None }, tape, own }
    }

    /// The floats of all its parameters, given the uniforms of the program that it was made from.
    pub fn parameters<'a>(
        &self,
        uniforms: &Uniforms,
        origin: Origin,
        room: &'a mut Room,
    ) -> &'a [f32] {
        room.parameters.clear();
        room.parameters.extend(&uniforms.parameters[..self.own]);
        room.parameters.extend(self.tape.run(uniforms, origin, &mut room.slots));
        room.parameters.resize(self.own + self.tape.outputs().next_multiple_of(4), 0.0);
        &room.parameters
    }

    /// Its uniforms, likewise.
    pub fn uniforms(&self, uniforms: &Uniforms, origin: Origin) -> Uniforms {
        Uniforms {
            parameters: self.parameters(uniforms, origin, &mut Room::new()).to_vec(),
            ..*uniforms
        }
    }

    /// The seed and the floats of the graph's parameters that its further parameters depend on.
    pub fn sources(&self) -> Vec<Source> {
        self.tape.sources().collect()
    }

    /// The program with one origin built in, and with it those [sources](Self::sources). It has only the
    /// graph's parameters.
    pub fn fixed(&self, uniforms: &Uniforms, origin: Origin) -> Program {
        let (all, sources) = (self.uniforms(uniforms, origin), self.sources());
        let mut program = self.program.with_sources_as(|source| match source {
            Source::Seed if sources.contains(&source) => Some(Op::Word(all.seed)),
            Source::Parameter(index) if index as usize >= self.own || sources.contains(&source) => {
                Some(Op::Constant((all.get(source) + 0.0).to_bits()))
            }
            _ => None,
        });
        let count = program.header.parameters.len() - self.tape.outputs().div_ceil(4);
        program.header.parameters.truncate(count);
        program
    }
}
