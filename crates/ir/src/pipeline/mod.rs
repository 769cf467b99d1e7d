//! The passes that make a program's buffers.
//!
//! A *buffer* is a picture with one float for each texel, which a program [reads](crate::code::Read).
//! A *pass* makes buffers from other buffers: it is a program that is evaluated at each texel, or a
//! [`Filter`]. Each buffer owns its pass and each pass its inputs, so they form a directed acyclic
//! graph, which a [`Cache`] walks.

mod cache;
mod plane;
mod schedule;
mod threads;

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

pub use cache::{Backend, Cache};
pub use plane::Plane;
pub use schedule::{Schedule, bounds};
pub use threads::Threads;

use crate::code::{Op, Source};
use crate::number::Interval;
use crate::program::{Program, Uniforms};

/// Work on whole pictures that no program can do. Its `Debug` text must tell it from any other.
pub trait Filter: Any + Debug + Send + Sync {
    /// The size of each output, given those of the inputs.
    fn sizes(&self, inputs: &[[usize; 2]]) -> Vec<[usize; 2]>;

    /// A range that holds an output's texels, given those of the inputs.
    fn bounds(&self, output: usize, inputs: &[Interval]) -> Interval;

    /// The outputs whose numbers are `wanted`, in that order. No thread count changes a bit.
    fn run(&self, inputs: &[&Plane], wanted: &[usize], threads: Threads) -> Vec<Plane>;
}

/// Where the square texels of a buffer lie, at z = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The top left corner of the first texel.
    pub corner: [f64; 2],
    /// A texel's side.
    pub texel: f64,
    /// The texels across and down.
    pub size: [usize; 2],
}

/// What a pass does.
pub enum Operation {
    /// Evaluates a program at the centres of texels, into a buffer for each channel.
    Fill(Box<Program>, Frame),
    /// Runs a filter.
    Filter(Arc<dyn Filter>),
}

/// One step of a pipeline.
pub struct Pass {
    /// What it does.
    pub operation: Operation,
    /// The buffers that it reads.
    pub inputs: Vec<Buffer>,
    /// The name of the node that it was made for.
    pub node: String,
    sizes: Vec<[usize; 2]>,
    /// Stands for all that its results depend on, but for the values of `sources`.
    signature: u64,
    /// The time, the seed and the parameters, as far as it or any pass before it reads them.
    sources: Vec<Source>,
}

/// One result of a pass.
#[derive(Clone)]
pub struct Buffer {
    /// The pass.
    pub pass: Arc<Pass>,
    /// Which of its results.
    pub output: usize,
}

impl Pass {
    /// The buffers that hold a program's channels.
    pub fn fill(node: &str, program: Program, frame: Frame) -> Vec<Buffer> {
        let (code, channels) = (program.code(), program.channels());
        let turns: Vec<u32> = code.loops.iter().map(|shape| shape.count).collect();
        let own = hash((&code.instructions, turns, channels, format!("{frame:?}")));
        let sources = code.values().filter_map(|value| match code[value].op {
            Op::Source(source @ (Source::Time | Source::Seed | Source::Parameter(_))) => {
                Some(source)
            }
            _ => None,
        });
        let (sources, inputs) = (sources.collect(), program.buffers().to_vec());
        let (sizes, node) = (vec![frame.size; channels.len()], node.to_owned());
        let operation = Operation::Fill(Box::new(program), frame);
        Self { operation, inputs, node, sizes, signature: own, sources }.linked()
    }

    /// The outputs of a filter.
    pub fn filter(node: &str, filter: Arc<dyn Filter>, inputs: Vec<Buffer>) -> Vec<Buffer> {
        let sizes = filter.sizes(&inputs.iter().map(Buffer::size).collect::<Vec<_>>());
        let (signature, node) = (hash(format!("{filter:?}")), node.to_owned());
        let operation = Operation::Filter(filter);
        Self { operation, inputs, node, sizes, signature, sources: Vec::new() }.linked()
    }

    /// Its buffers, once it has taken on all that its inputs depend on.
    fn linked(mut self) -> Vec<Buffer> {
        let inputs: Vec<u64> = self.inputs.iter().map(Buffer::signature).collect();
        self.signature = hash((self.signature, inputs));
        self.sources.extend(sources(&self.inputs));
        self.sources.sort_unstable();
        self.sources.dedup();
        let pass = Arc::new(self);
        (0..pass.sizes.len()).map(|output| Buffer { pass: pass.clone(), output }).collect()
    }

    /// The same for two passes that do the same, in any graph.
    pub fn signature(&self) -> u64 {
        self.signature
    }

    /// Stands for all that its results depend on, at these uniforms.
    fn key(&self, uniforms: &Uniforms) -> u64 {
        hash((self.signature, state(&self.sources, uniforms)))
    }
}

impl Buffer {
    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        self.pass.sizes[self.output]
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        4 * self.size()[0] as u64 * self.size()[1] as u64
    }

    /// The same for two buffers that are made in the same way, in any graph.
    pub fn signature(&self) -> u64 {
        hash((self.pass.signature, self.output))
    }
}

impl Debug for Buffer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size();
        write!(formatter, "{width}×{height} of {}", self.pass.node.escape_debug())
    }
}

/// The time, the seed and the parameters, as far as any of `buffers` depends on them. In order.
pub fn sources(buffers: &[Buffer]) -> Vec<Source> {
    let mut all: Vec<Source> = buffers.iter().flat_map(|it| &it.pass.sources).copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Stands for the values of `sources`. It does not allocate.
pub fn state(sources: &[Source], uniforms: &Uniforms) -> u64 {
    let mut hasher = DefaultHasher::new();
    sources.iter().for_each(|&source| hasher.write_u32(uniforms.get(source).to_bits()));
    if uniforms.is_late() && sources.contains(&Source::Time) {
        hasher.write_u32(uniforms.time_rest.to_bits());
    }
    hasher.finish()
}

/// A hash that is good enough to stand for its value, within one process.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
