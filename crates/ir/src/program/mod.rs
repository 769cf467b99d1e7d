//! The compiled form of a graph, which every back end starts from.

mod dump;
mod function;
mod settings;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub use function::Function;
pub use settings::{ParameterValue, Settings, SettingsError, Uniforms};

use crate::Domain;
use crate::build::Tracer;
use crate::code::{Code, Op, Origin, Rate, Rates, Source, Value};
use crate::number::{Interval, Number};
use crate::passes::Stage;
use crate::pipeline::{self, Buffer, Cache, Plane};

/// A value that a program's user can set without compiling again.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramParameter {
    /// Its name in the graph.
    pub name: String,
    /// One to four numbers.
    pub default: Vec<f32>,
    /// Whether it may be [given for each point](Program::varying).
    pub varies: bool,
}

/// One of a program's results.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramOutput {
    /// Its name in the graph.
    pub name: String,
    /// Its channels among all of the program's: the value's parts, then its gradient, if any.
    pub channels: std::ops::Range<usize>,
}

/// A node that instructions were made for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramNode {
    /// Its name in its network.
    pub name: String,
    /// The index of the node of the main network that it is, or is inside.
    pub owner: usize,
}

/// All of a [`Program`] but its code.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// See [`Program::outputs`].
    pub outputs: Vec<ProgramOutput>,
    /// See [`Program::parameters`].
    pub parameters: Vec<ProgramParameter>,
    /// A node for each [`Origin`].
    pub nodes: Arc<[ProgramNode]>,
    /// See [`Program::domain`].
    pub domain: Domain,
    /// The seed, unless a user sets another.
    pub seed: u32,
    /// See [`Program::loop_seconds`].
    pub loop_seconds: Option<f64>,
    /// See [`Program::is_on_surface`].
    pub on_surface: bool,
    /// See [`Program::varying`].
    pub varying: Vec<Source>,
    /// See [`Program::buffers`].
    pub buffers: Vec<Buffer>,
    /// See [`Program::cache`].
    pub cache: Arc<Cache<Plane>>,
}

/// A program without loops, regrouped for a grid.
pub struct Schedule {
    /// The instructions.
    pub code: Code,
    /// See [`Program::channels`].
    pub channels: Vec<Value>,
    /// How often each value changes.
    pub rates: Vec<Rate>,
}

/// A compiled graph, as `Graph::compile` gives it.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) code: Code,
    pub(crate) channels: Vec<Value>,
    pub(crate) header: Header,
    pub(crate) detail: Option<Arc<Program>>,
}

impl Program {
    /// The program that computes `channels`, which were traced by `tracer`. It keeps only those of
    /// the header's buffers that it reads.
    pub fn new(tracer: &Tracer, channels: &[Value], mut header: Header) -> Self {
        let (mut code, channels) = Stage::Program.run(&tracer.code(), channels);
        let mut used = IndexSet::<u16, FxBuildHasher>::default();
        for instruction in &mut code.instructions {
            if let Op::Read(read) = &mut instruction.op {
                read.buffer = used.insert_full(read.buffer).0 as u16;
            }
        }
        header.buffers = used.iter().map(|&old| header.buffers[usize::from(old)].clone()).collect();
        Self { code, channels, header, detail: None }
    }

    /// The same program, with a [detail](Self::detail) program.
    pub fn with_detail(self, detail: Self) -> Self {
        Self { detail: Some(Arc::new(detail)), ..self }
    }

    /// What tells a supersampler where to look, if that was asked for and fits the limit on cost.
    ///
    /// It has this program's channels, and then one for each output. That says about how far
    /// something within the pixel may be from what its centre suggests.
    pub fn detail(&self) -> Option<&Self> {
        self.detail.as_deref()
    }

    /// The code and the channels at a later stage of compiling.
    pub fn code_for(&self, stage: Stage) -> (Code, Vec<Value>) {
        stage.run(&self.code, &self.channels)
    }

    /// The same program with its seed fixed and one footprint for all axes, as an exported shader
    /// has them. What that makes constant or equal folds away.
    pub fn specialized(&self, seed: u32) -> Self {
        let (code, channels) = self.code_for(Stage::Export(seed));
        Self { code, channels, header: Header { seed, ..self.header.clone() }, detail: None }
    }

    /// The same program with only the channels of these numbers, and no named outputs.
    pub fn with_channels(&self, numbers: &[usize]) -> Self {
        let channels: Vec<Value> = numbers.iter().map(|&number| self.channels[number]).collect();
        let (code, channels) = self.code.clone().pruned(&channels);
        Self {
            code,
            channels,
            header: Header { outputs: Vec::new(), ..self.header.clone() },
            detail: None,
        }
    }

    /// The same program, with the instructions that `image` gives in the place of sources.
    pub(crate) fn with_sources_as(&self, image: impl Fn(Source) -> Option<Op>) -> Self {
        let (code, channels) =
            self.code.rewrite(&self.channels, |rewriter, value| match self.code[value].op {
                Op::Source(source) if let Some(op) = image(source) => {
                    let new = rewriter.push(value, op);
                    rewriter.replace(value, new);
                }
                _ => rewriter.copy(value),
            });
        Self { code, channels, header: self.header.clone(), detail: None }
    }

    /// The same program without loops.
    pub fn unrolled(&self) -> Self {
        let (code, channels) = self.code_for(Stage::Unrolled);
        Self { code, channels, header: self.header.clone(), detail: None }
    }

    /// The program as the CPU schedules it for a grid, for other back ends to do the same.
    pub fn schedule(&self) -> Schedule {
        let (code, channels) = self.code_for(Stage::GpuGrid);
        let rates = Rates::new(&code, true);
        Schedule { rates: code.values().map(|value| rates.of(value)).collect(), code, channels }
    }

    /// The instructions.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The floats that the program computes, output after output.
    pub fn channels(&self) -> &[Value] {
        &self.channels
    }

    /// The outputs, in the order of their channels.
    pub fn outputs(&self) -> &[ProgramOutput] {
        &self.header.outputs
    }

    /// The output with this name.
    pub fn output(&self, name: &str) -> Option<&ProgramOutput> {
        self.header.outputs.iter().find(|output| output.name == name)
    }

    /// The graph's parameters, in the order of [`Source::Parameter`].
    pub fn parameters(&self) -> &[ProgramParameter] {
        &self.header.parameters
    }

    /// The buffers that it reads, each with the passes that make it.
    pub fn buffers(&self) -> &[Buffer] {
        &self.header.buffers
    }

    /// Where the CPU finds the buffers that are built already.
    pub fn cache(&self) -> &Cache<Plane> {
        &self.header.cache
    }

    /// The graph's domain.
    pub fn domain(&self) -> Domain {
        self.header.domain
    }

    /// The seconds after which the animation repeats, if it does.
    pub fn loop_seconds(&self) -> Option<f64> {
        self.header.loop_seconds
    }

    /// Whether it was compiled for a surface in a volume.
    pub fn is_on_surface(&self) -> bool {
        self.header.on_surface
    }

    /// What each point consists of: its position; then, on a surface, its tangent and bitangent; then
    /// [what else varies](Self::varying).
    pub fn point_sources(&self) -> Vec<Source> {
        let kinds = [Source::Position, Source::Tangent, Source::Bitangent];
        let kinds = &kinds[..if self.header.on_surface { 3 } else { 1 }];
        let vectors =
            kinds.iter().flat_map(|kind| (0..self.header.domain.dimensions() as u8).map(kind));
        vectors.chain(self.varying().iter().copied()).collect()
    }

    /// What each point gives last, if the program was compiled for that: the floats of the parameters that
    /// vary, in the graph's order, and then the [`Geometry`](crate::code::Geometry) that its outputs use.
    pub fn varying(&self) -> &[Source] {
        &self.header.varying
    }

    /// Whether a point is more than a position, so that the program has no grid.
    pub fn needs_points(&self) -> bool {
        self.header.on_surface || !self.varying().is_empty()
    }

    /// The node that instructions of this origin were made for.
    pub fn node(&self, origin: Origin) -> Option<&ProgramNode> {
        self.header.nodes.get(origin.0 as usize)
    }

    /// The name of the node that first needed a value of `code`: its own, or its schedule's.
    pub fn node_name(&self, code: &Code, value: Value) -> Option<&str> {
        Some(&self.node(code.origin(value))?.name)
    }

    /// Roughly how many primitives one sample takes, counting those that all samples share as free.
    pub fn cost(&self) -> u64 {
        self.costs().map(|(_, cost)| cost).sum()
    }

    /// The turns of all its loops for one sample, apart from those within noises.
    pub fn turns(&self) -> u64 {
        let indices =
            self.code.values().filter(|&value| matches!(self.code[value].op, Op::Index(_)));
        indices.map(|index| self.code.trips(index)).sum()
    }

    /// [`Self::cost`] by the [owner](ProgramNode::owner) of the node that first needs each value.
    pub fn node_costs(&self) -> BTreeMap<usize, u64> {
        let mut costs = BTreeMap::new();
        for (value, cost) in self.costs() {
            let node = self.node(self.code.origin(value));
            node.inspect(|node| *costs.entry(node.owner).or_default() += cost);
        }
        costs
    }

    /// Whether any result changes with time.
    pub fn is_animated(&self) -> bool {
        self.code.values().any(|value| self.code[value].op == Op::Source(Source::Time))
            || pipeline::sources(self.buffers()).contains(&Source::Time)
    }

    fn costs(&self) -> impl Iterator<Item = (Value, u64)> {
        let weight = |value: Value| match self.code[value].op {
            Op::Call(kernel) => kernel.cost(),
            Op::Read(read) => read.cost(),
            _ => 1,
        };
        let varying = self.code.values().filter(|&value| self.code.varies(value));
        varying.map(move |value| (value, weight(value) * self.code.trips(value)))
    }

    /// A proven range for each channel, at any time and seed, under the parameters of `uniforms`.
    ///
    /// `region` limits the position along each axis; pass [`Interval::ALL`] for anywhere. A noise
    /// counts with its whole range here; `Sampler::bounds` is far tighter.
    pub fn bounds(&self, uniforms: &Uniforms, region: [Interval; 3]) -> Vec<Interval> {
        self.bounds_given(uniforms, region, &pipeline::bounds(self.buffers(), uniforms))
    }

    /// [`Self::bounds`], given the range of each buffer.
    pub(crate) fn bounds_given(
        &self,
        uniforms: &Uniforms,
        region: [Interval; 3],
        buffers: &[Interval],
    ) -> Vec<Interval> {
        let (code, channels) = self.code_for(Stage::Unrolled);
        let mut bounds: Vec<Interval> = Vec::with_capacity(code.instructions.len());
        for value in code.values() {
            let found = match code[value].op {
                Op::Source(Source::Position(axis)) => region[usize::from(axis)],
                Op::Source(source @ Source::Parameter(_)) => {
                    Interval::ALL.constant(uniforms.get(source))
                }
                Op::Read(read) => read.bounds(buffers[usize::from(read.buffer)]),
                _ => code.bounds_of(&code[value], |operand| bounds[operand.index()]),
            };
            bounds.push(found.within(code.bounds(value)));
        }
        channels.iter().map(|channel| bounds[channel.index()]).collect()
    }

    /// The values of the sources that all samples share.
    pub fn uniforms(&self, settings: &Settings) -> Result<Uniforms, SettingsError> {
        Uniforms::new(self, settings)
    }
}
