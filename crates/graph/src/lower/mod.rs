//! Turns a [`FlatGraph`] into a [`Program`].
//!
//! A node is a function of a [`Context`], and is lowered once for each context it is sampled in.
//! No node calls another: one that needs an input in a new context says so and is run again once
//! that is done, so the depth of a graph costs no stack.

mod antialias;
mod cells;
mod context;
mod detail;
pub(crate) mod flat;
mod instance;
mod signal;
mod warnings;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

pub(crate) use antialias::{Alone, Edge, Fade, FadeRange, Pattern, linear_step, narrowed};
pub(crate) use cells::{Cells, Seeding, is_exact_seed};
pub(crate) use context::Context;
pub(crate) use instance::Instance;
pub(crate) use matgraph_ir::build::{dot, length};
pub(crate) use signal::Signal;

use crate::problem::{Report, suggestion};
use crate::{Problem, Problems, limits};
use flat::{Expression, FlatGraph, FlatNode, FlatOutput};
use matgraph_ir::build::{Traced, Tracer};
use matgraph_ir::code::{Loop, Origin, Source, Value};
use matgraph_ir::number::Number;
use matgraph_ir::program::{Header, Program, ProgramNode, ProgramOutput};

/// What to compile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The outputs, in the order wanted. None means all, in the graph's order.
    pub outputs: Vec<String>,
    /// Follow each float output with its derivatives along x and y, and z in a volume.
    pub gradient: bool,
    /// Follow each vector output with the derivatives of its first part, then its second, and so on.
    pub vector_gradients: bool,
    /// Estimate each output's mean over a pixel, from one sample: hard edges are smoothed and fine
    /// detail fades, wherever they reach the output linearly. Without this, every sample is exact.
    pub antialias: bool,
    /// Also make the [detail program](Program::detail), by which a bake spends its samples.
    pub detail: bool,
    /// Samples have no depth, as in a picture of a slice, so that a volume's antialiasing needs no
    /// derivatives along z.
    pub flat_pixels: bool,
    /// In a volume, take a tangent and a bitangent with each point, and give normals in that
    /// frame rather than in the plane of x and y.
    pub on_surface: bool,
    /// Bring the output `normal` to unit length, and make it flat where it has none, as every bake
    /// and export does.
    pub unit_normal: bool,
}

impl Options {
    /// Exact samples of one output.
    pub fn output(name: &str) -> Self {
        Self { outputs: vec![name.to_owned()], ..Self::default() }
    }

    /// The same, with [`gradient`](Self::gradient) on.
    pub fn with_gradient(self) -> Self {
        Self { gradient: true, ..self }
    }
}

/// A node type's definition, which writes its outputs' instructions.
pub(crate) type LowerNode = for<'a> fn(&Instance<'a, '_>) -> Lowered<'a>;

/// A node's outputs, or what must be lowered before they can be.
pub(crate) type Lowered<'a> = Result<Vec<Signal<'a>>, Waiting>;

/// Nodes that are needed in a context.
pub(crate) struct Waiting(Vec<Task>);

/// A node, and the number of a context.
type Task = (usize, usize);

struct Lowering<'a> {
    graph: &'a FlatGraph<'a>,
    options: &'a Options,
    tracer: &'a Tracer,
    /// The floats of all parameters.
    parameters: Vec<Traced<'a>>,
    contexts: RefCell<context::Contexts<'a>>,
    done: FxHashMap<Task, Vec<Signal<'a>>>,
    /// Whether a resampled node has differentiated by the final position, which its own context
    /// then no longer accounts for.
    has_inner_slopes: Cell<bool>,
    averager: RefCell<antialias::Averager<'a>>,
    warnings: RefCell<Report>,
}

/// The program for a graph, and the warnings that its nodes gave.
///
/// With `fixed`, the floats of all parameters are those constants rather than inputs of the
/// program, so that the nodes can judge them.
pub(crate) fn lower(
    graph: &FlatGraph,
    options: &Options,
    fixed: Option<&[f32]>,
) -> Result<(Program, Vec<Problem>), Problems> {
    let wanted = select(graph, options)?;
    let tracer = Tracer::for_graph();
    if options.detail {
        tracer.mark_seamless_floors();
    }
    let count = graph.parameters.iter().map(|parameter| parameter.default.len()).sum();
    let parameters = (0..count).map(|index| match fixed {
        Some(values) => tracer.constant(values[index]),
        None => tracer.source(Source::Parameter(index as _)),
    });
    let mut lowering = Lowering {
        graph,
        options,
        tracer: &tracer,
        parameters: parameters.collect(),
        contexts: RefCell::new(context::Contexts::new(Context::root(&tracer, graph.domain))),
        done: FxHashMap::default(),
        has_inner_slopes: Cell::new(false),
        averager: RefCell::default(),
        warnings: RefCell::default(),
    };

    // Lowering in order of name makes the program the same whatever the file's order.
    let mut by_name: Vec<usize> = (0..wanted.len()).collect();
    by_name.sort_by_key(|&index| wanted[index].0);
    let mut values = vec![Vec::new(); wanted.len()];
    for index in by_name {
        values[index] = lowering.output(wanted[index])?;
    }
    let warnings = lowering.warnings.take().problems;
    drop(lowering);

    let (mut channels, mut outputs) = (Vec::new(), Vec::new());
    for ((name, ..), values) in wanted.into_iter().zip(&values) {
        let first = channels.len();
        channels.extend(values);
        outputs.push(ProgramOutput { name: (*name).to_owned(), channels: first..channels.len() });
    }
    let node = |node: &FlatNode| ProgramNode { name: node.name.to_owned(), owner: node.owner };
    let header = Header {
        outputs,
        parameters: graph.parameters.clone(),
        nodes: graph.nodes.iter().map(node).collect(),
        domain: graph.domain,
        seed: graph.seed,
        loop_seconds: graph.loop_seconds,
        on_surface: options.on_surface && graph.domain.dimensions() == 3,
    };
    let mut program = Program::new(&tracer, &channels, header.clone());
    let axes = if options.flat_pixels { 2 } else { graph.domain.dimensions() };
    if let Some(detail) = options.detail.then(|| detail::channels(&tracer, &values, axes)).flatten()
    {
        program = program.with_detail(Program::new(&tracer, &[channels, detail].concat(), header));
    }
    Ok((program, warnings))
}

/// The outputs that `options` asks for.
fn select<'a>(
    graph: &'a FlatGraph,
    options: &Options,
) -> Result<Vec<&'a FlatOutput<'a>>, Problems> {
    if options.outputs.is_empty() {
        return Ok(graph.outputs.iter().collect());
    }
    let find = |name: &String| {
        graph.outputs.iter().find(|output| output.0 == name).ok_or_else(|| {
            let help = suggestion(name, graph.outputs.iter().map(|output| output.0));
            Problem::error(&["outputs"], format!("the graph has no output `{name}`"))
                .with_help(help)
                .into()
        })
    };
    options.outputs.iter().map(find).collect()
}

impl<'a> Lowering<'a> {
    fn output(&mut self, (name, expression, width): &FlatOutput) -> Result<Vec<Value>, Problems> {
        if let Err(Waiting(tasks)) = self.require(|visit| expression.visit_wires(visit), 0) {
            self.run(tasks)?;
        }
        let signal = self.evaluate(expression, 0);
        let mut parts: Vec<Traced> = (0..*width).map(|part| signal.part(part)).collect();
        self.average_output(name, &mut parts);
        if self.options.unit_normal && *name == "normal" {
            parts = unit_or_flat(&parts);
        }
        let Options { gradient, vector_gradients, .. } = *self.options;
        if gradient && *width == 1 || vector_gradients && *width > 1 {
            let axes = self.graph.domain.dimensions();
            (0..*width).for_each(|part| parts.extend(&self.gradient(signal.part(part))[..axes]));
            self.average_output(name, &mut parts[*width..]);
        }
        if self.is_over_limit() {
            return Err(over_limit(&["outputs", name]));
        }
        Ok(parts.iter().map(|part| part.value).collect())
    }

    fn run(&mut self, tasks: Vec<Task>) -> Result<(), Problems> {
        // With each task go the loops that it has made, which a second run must use again.
        let mut stack: Vec<(Task, Vec<Loop>)> =
            tasks.into_iter().rev().map(|task| (task, Vec::new())).collect();
        while let Some((task @ (index, context), loops)) = stack.pop() {
            if self.done.contains_key(&task) {
                continue;
            }
            let node = &self.graph.nodes[index];
            let direct =
                node.inputs.iter().zip(&node.arguments).filter(|(input, _)| !input.resampled);
            let wires = |visit: &mut dyn FnMut(usize)| {
                direct.for_each(|(_, argument)| argument.visit_wires(visit))
            };
            self.tracer.set_origin(Origin(index as u32));
            let instance = Instance::new(self, node, context, loops);
            let lowered = self.require(wires, context).and_then(|()| (node.lower)(&instance));
            let loops = instance.into_loops();
            match lowered {
                Ok(outputs) => drop(self.done.insert(task, outputs)),
                Err(Waiting(needed)) => {
                    stack.push((task, loops));
                    stack.extend(needed.into_iter().rev().map(|task| (task, Vec::new())));
                }
            }
            if self.is_over_limit() {
                // The outermost node that multiplies work is the one to change.
                let open = stack.iter().map(|((index, _), _)| &self.graph.nodes[*index]);
                let mut resampling =
                    open.filter(|node| node.inputs.iter().any(|input| input.resampled));
                return Err(over_limit(&resampling.next().unwrap_or(node).path()));
            }
        }
        Ok(())
    }

    fn is_over_limit(&self) -> bool {
        // A node that adds no instruction, or a context, still takes time and memory.
        let bookkeeping = 3 * (self.done.len() + self.contexts.borrow().len()) as u64;
        self.tracer.size().max(bookkeeping) > limits::INSTRUCTIONS
    }

    /// Succeeds if every node that `wires` names has been lowered in `context`.
    fn require(
        &self,
        wires: impl FnOnce(&mut dyn FnMut(usize)),
        context: usize,
    ) -> Result<(), Waiting> {
        let mut missing = Vec::new();
        wires(&mut |node| {
            missing.extend(Some((node, context)).filter(|task| !self.done.contains_key(task)))
        });
        if missing.is_empty() { Ok(()) } else { Err(Waiting(missing)) }
    }

    fn evaluate(&self, expression: &Expression, context: usize) -> Signal<'a> {
        match *expression {
            Expression::Constant(number) => self.tracer.constant(number as f32).into(),
            Expression::Parameter { first, width } => {
                Signal::from_fn(width, |part| self.parameters[first + part])
            }
            Expression::Wire { node, output, part, .. } => {
                let whole = self.done[&(node, context)][output];
                part.map_or(whole, |part| whole.part(part).into())
            }
            Expression::Vector(ref parts) => {
                Signal::from_fn(parts.len(), |part| self.evaluate(&parts[part], context).part(0))
            }
        }
    }

    /// The derivatives by each of `variables`. In 2D the third is zero.
    fn derivatives(&self, value: Traced<'a>, variables: [Traced<'a>; 3]) -> [Traced<'a>; 3] {
        std::array::from_fn(|axis| match axis < self.graph.domain.dimensions() {
            true => {
                let by = variables[axis];
                let exact = self.tracer.slope(value.value, by.value, false, limits::INSTRUCTIONS);
                self.noted_derivative(exact, value, by)
            }
            false => self.tracer.constant(0.0),
        })
    }

    /// The derivatives by the final sample position.
    fn gradient(&self, value: Traced<'a>) -> [Traced<'a>; 3] {
        let root = self.contexts.borrow().get(0);
        self.derivatives(value, root.position)
    }
}

/// A normal at unit length. One that has no length, or has overflowed, points straight out.
fn unit_or_flat<'a>(normal: &[Traced<'a>]) -> Vec<Traced<'a>> {
    let squared = dot(normal, normal);
    let (zero, least) = (squared.constant(0.0), squared.constant(1e-30));
    let scale = least.if_less(squared, 1.0 / squared.sqrt(), zero);
    let unit = |(&part, flat): (&Traced<'a>, f32)| {
        zero.if_less(scale, part * scale, part.constant(flat)).assume(-1.0, 1.0)
    };
    normal.iter().zip([0.0, 0.0, 1.0]).map(unit).collect()
}

fn over_limit(path: &[&str]) -> Problems {
    let message =
        format!("a sample would cost more than the limit of {} instructions", limits::INSTRUCTIONS);
    let help = "nodes that sample a source many times multiply when nested, and so do derivatives: \
                use fewer octaves or fewer levels";
    Problem::error(path, message).with_help(help).into()
}
