//! All that a node sees while it makes its buffers.
//!
//! A node's passes are lowered once, in the root context, however often the node is sampled. Each of
//! their programs has a tracer of its own, so that it depends only on what lies upstream: the same
//! buffer is then found again by other compiles of the graph, and after an edit elsewhere.

use std::sync::Arc;

use matgraph_ir::Domain;
use matgraph_ir::build::{Traced, Tracer};
use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Buffer, Filter, Frame, Pass};
use matgraph_ir::program::Program;
use rustc_hash::FxHashMap;

use super::flat::{Argument, FlatGraph, FlatNode};
use super::{Instance, Lowering, Options, Texture, Waiting};
use crate::description::Kind;
use crate::files::File;
use crate::{Problem, Problems, limits};

/// What makes a node type's buffers.
pub(crate) type LowerPasses = fn(&mut Passes) -> Made;

/// A node's textures, or why it can have none.
pub(crate) type Made = Result<Vec<Texture>, Problems>;

/// What the passes of a graph have come to.
#[derive(Default)]
pub(super) struct Pipeline {
    /// For each node that has passes, what they make.
    pub(super) textures: FxHashMap<usize, Vec<Texture>>,
    pub(super) warnings: Vec<Problem>,
    passes: usize,
    instructions: u64,
}

/// One node, as it makes its passes.
pub(crate) struct Passes<'b> {
    graph: &'b FlatGraph<'b>,
    index: usize,
    fixed: Option<&'b [f32]>,
    pipeline: &'b mut Pipeline,
    /// Where the next buffers lie.
    pub(crate) frame: Frame,
    /// What lies beyond them.
    pub(crate) edge: Edge,
}

impl Pipeline {
    /// Makes the passes of every node that `is_used`.
    pub(super) fn new(
        graph: &FlatGraph,
        is_used: &[bool],
        fixed: Option<&[f32]>,
    ) -> Result<Self, Problems> {
        let mut pipeline = Self::default();
        for (index, node) in graph.nodes.iter().enumerate().filter(|&(index, _)| is_used[index]) {
            let Some(make) = node.passes else { continue };
            let edge = if graph.domain.is_tiled() { Edge::Repeat } else { Edge::Clamp };
            let frame = Frame { corner: [0.0; 2], texel: 1.0, size: [1; 2] };
            let mut passes = Passes { graph, index, fixed, pipeline: &mut pipeline, frame, edge };
            passes.frame = passes.frame_across(graph.resolution as usize)?;
            let textures = make(&mut passes)?;
            pipeline.textures.insert(index, textures);
        }
        Ok(pipeline)
    }
}

impl<'b> Passes<'b> {
    fn node(&self) -> &'b FlatNode<'b> {
        &self.graph.nodes[self.index]
    }

    pub(crate) fn domain(&self) -> Domain {
        self.graph.domain
    }

    /// An error in the node, or in one of its inputs.
    pub(crate) fn error(&self, input: Option<&str>, message: &str, help: &str) -> Problems {
        let help = (!help.is_empty()).then(|| help.to_owned());
        self.node().blame(input, Problem { help, ..Problem::error(&[], message) }).into()
    }

    pub(crate) fn keyword(&self, name: &str) -> &'static str {
        self.node().keyword(name)
    }

    pub(crate) fn count(&self, name: &str) -> u32 {
        self.node().count(name)
    }

    pub(crate) fn text(&self, name: &str) -> &'b str {
        let Argument::Text(text) = self.node().argument(name).1 else {
            unreachable!("{name} is text")
        };
        text
    }

    /// The file that an input names, unless it is empty.
    pub(crate) fn file(&self, name: &str) -> Result<Option<&'b File>, Problems> {
        let (text, Kind::Text { kind, .. }) = (self.text(name), self.node().argument(name).0.kind)
        else {
            unreachable!("{name} is text")
        };
        match self.graph.files.get(text, kind) {
            _ if text.trim().is_empty() => Ok(None),
            Some(Ok(file)) => Ok(Some(file)),
            _ => {
                let help = "a graph that is read from text or bytes has no files until it is linked to them";
                Err(self.error(Some(name), &format!("`{text}` has not been read"), help))
            }
        }
    }

    /// The node's `area`, or in a tile the unit square, with `count` texels along its longer side.
    pub(crate) fn frame_across(&mut self, count: usize) -> Result<Frame, Problems> {
        let mut area = [0.0, 0.0, 1.0, 1.0];
        if !self.domain().is_tiled() && self.node().inputs.iter().any(|it| it.name == "area") {
            let known =
                self.inspect(|node| Ok(node.signal("area").array::<4>().map(Traced::known)))?;
            area = match known {
                [Some(left), Some(top), Some(right), Some(bottom)]
                    if left < right && top < bottom =>
                {
                    [left, top, right, bottom].map(f64::from)
                }
                _ => {
                    let help =
                        "write four plain numbers, [x0, y0, x1, y1], with x0 < x1 and y0 < y1";
                    return Err(self.error(Some("area"), "this is no fixed rectangle", help));
                }
            };
        }
        let sides = [area[2] - area[0], area[3] - area[1]];
        let texel = sides[0].max(sides[1]) / count as f64;
        let size = sides.map(|side| ((side / texel - 1e-3).ceil() as usize).max(1));
        Ok(Frame { corner: [area[0], area[1]], texel, size })
    }

    /// Finds something out from the node's inputs, in the root context.
    pub(crate) fn inspect<T>(
        &mut self,
        look: impl for<'a> Fn(&Instance<'a, '_>) -> Result<T, Waiting>,
    ) -> Result<T, Problems> {
        // A texel holds the mean of its area, which places hard edges between texels.
        let options = Options { antialias: true, flat_pixels: true, ..Options::default() };
        let tracer = Tracer::for_graph();
        tracer.fix_footprint(self.frame.texel as f32);
        let mut lowering =
            Lowering::new(self.graph, &options, &tracer, self.fixed, &self.pipeline.textures);
        let found = lowering.at_root(self.index, look)?;
        let warnings = lowering.warnings.take().problems;
        drop(lowering);
        self.pipeline.warnings.extend(warnings);
        self.pipeline.instructions += tracer.size();
        if self.pipeline.instructions > limits::PIPELINE_INSTRUCTIONS {
            let message = format!(
                "the passes are over the limit of {} instructions in all",
                limits::PIPELINE_INSTRUCTIONS
            );
            return Err(self.error(None, &message, "put a `cache` after what many filters share"));
        }
        Ok(found)
    }

    /// A texture for each part of an input.
    pub(crate) fn input(&mut self, name: &str) -> Made {
        self.fill(|node| Ok(node.sample(name, node.context)?.parts().to_vec()))
    }

    /// A texture for each of the values that `lower` gives. It sees the node in the root context.
    pub(crate) fn fill(
        &mut self,
        lower: impl for<'a> Fn(&Instance<'a, '_>) -> Result<Vec<Traced<'a>>, Waiting>,
    ) -> Made {
        let (name, frame, edge) = (self.node().name, self.frame, self.edge);
        self.count_pass()?;
        self.inspect(|node| {
            let (mut parts, lowering) = (lower(node)?, node.lowering);
            // One filter's result goes straight into the next.
            let existing = parts.iter().map(|part| {
                let known = lowering.plain_reads.borrow().get(&part.value)?.clone();
                let texture = Texture::new(known.buffer, frame, edge, known.range);
                (texture.area == known.area && texture.buffer.size() == frame.size)
                    .then_some(texture)
            });
            if let Some(textures) = existing.collect() {
                return Ok(textures);
            }
            lowering.average_output("", &mut parts);
            let channels: Vec<_> = parts.iter().map(|part| part.value).collect();
            let buffers = Pass::fill(
                name,
                Program::new(lowering.tracer, &channels, lowering.header()),
                frame,
            );
            let texture = |(buffer, part): (Buffer, &Traced)| {
                // A sample that overflows comes out as 0.
                let range = part.bounds();
                let range = if range.size().is_finite() {
                    range
                } else {
                    range.union(Interval::new(0.0, 0.0))
                };
                Texture::new(buffer, frame, edge, range)
            };
            Ok(buffers.into_iter().zip(&parts).map(texture).collect())
        })
    }

    /// Buffers of one texel, for the numbers that a filter takes. They are made from `inputs`, which
    /// must not vary.
    pub(crate) fn numbers(
        &mut self,
        inputs: &[&str],
        lower: impl for<'a> Fn(&Instance<'a, '_>) -> Vec<Traced<'a>>,
    ) -> Made {
        for &name in inputs {
            if self.varies(name)? {
                let help = "use a number or a parameter; to vary the effect, `blend` two of these nodes by a mask";
                return Err(self.error(
                    Some(name),
                    "this must be the same all over the picture",
                    help,
                ));
            }
        }
        let whole = self.frame;
        self.frame.size = [1, 1];
        let made = self.fill(|node| Ok(lower(node)));
        self.frame = whole;
        made
    }

    /// Whether an input differs from place to place.
    pub(crate) fn varies(&mut self, name: &str) -> Result<bool, Problems> {
        self.inspect(|node| Ok(node.signal(name).parts().iter().any(|part| part.varies())))
    }

    /// The outputs of a filter.
    pub(crate) fn filter<'t>(
        &mut self,
        filter: impl Filter,
        inputs: impl IntoIterator<Item = &'t Texture>,
    ) -> Made {
        self.shared_filter(Arc::new(filter), inputs)
    }

    pub(crate) fn shared_filter<'t>(
        &mut self,
        filter: Arc<dyn Filter>,
        inputs: impl IntoIterator<Item = &'t Texture>,
    ) -> Made {
        self.count_pass()?;
        let (buffers, ranges): (_, Vec<_>) =
            inputs.into_iter().map(|it| (it.buffer.clone(), it.range)).unzip();
        let outputs = Pass::filter(self.node().name, filter.clone(), buffers).into_iter();
        let texture = |buffer: Buffer| {
            let range = filter.bounds(buffer.output, &ranges);
            Texture::new(buffer, self.frame, self.edge, range)
        };
        Ok(outputs.map(texture).collect())
    }

    /// A filter with one output, on each of `parts` in turn. `others` are its further inputs.
    pub(crate) fn filter_each(
        &mut self,
        filter: impl Filter + Copy,
        parts: &[Texture],
        others: &[Texture],
    ) -> Made {
        let each = parts
            .iter()
            .map(|part| Ok(self.filter(filter, [part].into_iter().chain(others))?.remove(0)));
        each.collect()
    }

    fn count_pass(&mut self) -> Result<(), Problems> {
        self.pipeline.passes += 1;
        if self.pipeline.passes > limits::PASSES {
            return Err(self.error(
                None,
                &format!("the graph is over the limit of {} passes", limits::PASSES),
                "use fewer filters",
            ));
        }
        Ok(())
    }
}
