//! Turns a [`FlatGraph`] into a [`Program`].
//!
//! A node is a function of a [`Context`], and is lowered once for each context it is sampled in.
//! No node calls another: one that needs an input in a new context says so and is run again once
//! that is done, so the depth of a graph costs no stack. Filters first make their [`passes`], and are
//! then functions of a context too, which read a [`texture`].

mod antialias;
mod cells;
mod context;
mod detail;
pub(crate) mod flat;
mod instance;
mod passes;
mod signal;
mod texture;
mod warnings;

use std::cell::{Cell, RefCell};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use antialias::{Alone, Edge, Fade, FadeRange, Pattern, linear_step, narrowed};
pub(crate) use cells::{Cells, Seeding, is_exact_seed};
pub(crate) use context::{Context, PLANES};
pub(crate) use instance::Instance;
pub(crate) use matgraph_ir::build::{dot, length};
pub(crate) use passes::{LowerPasses, Made, Passes};
pub(crate) use signal::Signal;
pub(crate) use texture::{Texture, Uv};

use crate::problem::{Report, suggestion};
use crate::{Problem, Problems, Severity, limits};
use flat::{Expression, FlatGraph, FlatNode, FlatOutput};
use matgraph_ir::build::{Traced, Tracer};
use matgraph_ir::code::{Geometry, Loop, Op, Origin, Source, Value};
use matgraph_ir::number::Number;
use matgraph_ir::pipeline::{Buffer, Schedule};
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
    /// Take the parameters that have `varies` with each point. Derivatives take them for constant, and
    /// filters see their one value. See [`Program::varying`].
    pub varying: bool,
    /// Take with each point the outputs of `geometry` that are used. Without this, the surface is the
    /// picture's own plane.
    pub geometry: bool,
    /// In a volume, which of the graph's axes a sample's x, y and z run along. Gradients and normals
    /// follow the sample's.
    pub slice: Slice,
}

/// The axis that a picture of a volume is taken across.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Slice {
    /// The picture's x and y are the graph's.
    #[default]
    Z,
    /// They are its x and z: a map of a world whose y is up.
    Y,
    /// They are its y and z.
    X,
}

impl Slice {
    /// All three.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The axis's name.
    pub const fn keyword(self) -> &'static str {
        ["z", "y", "x"][self as usize]
    }

    /// The graph's axes that a sample's x, y and z run along.
    pub fn axes(self) -> [usize; 3] {
        PLANES.1[self as usize]
    }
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

    fn order(&self, graph: &FlatGraph) -> [usize; 3] {
        if graph.domain.dimensions() == 3 { self.slice } else { Slice::Z }.axes()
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
    /// What each node's passes made.
    textures: &'a FxHashMap<usize, Vec<Texture>>,
    /// The buffers that have been read, by signature.
    buffers: RefCell<IndexMap<u64, Buffer, FxBuildHasher>>,
    /// The values that are just a texture, in the root context.
    plain_reads: RefCell<FxHashMap<Value, Texture>>,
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
    let pipeline = passes::Pipeline::new(graph, &graph.upstream_of(&wanted), fixed)?;
    let tracer = Tracer::for_graph();
    if options.detail {
        tracer.mark_seamless_floors();
    }
    let mut lowering = Lowering::new(graph, options, &tracer, fixed, &pipeline.textures);

    // Lowering in order of name makes the program the same whatever the file's order.
    let mut by_name: Vec<usize> = (0..wanted.len()).collect();
    by_name.sort_by_key(|&index| wanted[index].0);
    let mut values = vec![Vec::new(); wanted.len()];
    for index in by_name {
        values[index] = lowering.output(wanted[index])?;
    }
    let (mut warnings, mut header) = (lowering.warnings.take(), lowering.header());
    header.varying = varying(&tracer, &lowering.parameters, &values.concat());
    pipeline.warnings.iter().for_each(|warning| warnings.add(warning.clone()));
    if let Some(error) = warnings.problems.iter().find(|it| it.severity == Severity::Error) {
        return Err(error.clone().into());
    }
    drop(lowering);

    let (mut channels, mut outputs) = (Vec::new(), Vec::new());
    for ((name, ..), values) in wanted.into_iter().zip(&values) {
        let first = channels.len();
        channels.extend(values);
        outputs.push(ProgramOutput { name: (*name).to_owned(), channels: first..channels.len() });
    }
    let header = Header { outputs, ..header };
    let mut program = Program::new(&tracer, &channels, header.clone());
    let axes = if options.flat_pixels { 2 } else { graph.domain.dimensions() };
    if let Some(detail) = options.detail.then(|| detail::channels(&tracer, &values, axes)).flatten()
    {
        program = program.with_detail(Program::new(&tracer, &[channels, detail].concat(), header));
    }
    check_memory(graph, &program)?;
    Ok((program, warnings.problems))
}

/// See [`Program::varying`].
fn varying(tracer: &Tracer, parameters: &[Traced], channels: &[Value]) -> Vec<Source> {
    let source = |op| if let Op::Source(source) = op { Some(source) } else { None };
    let own =
        parameters.iter().filter(|it| it.varies()).filter_map(|it| source(it.instruction().op));
    let (code, mut all): (_, Vec<_>) = (tracer.code(), own.collect());
    let (mut is_live, mut used) = (code.table(false), Vec::new());
    channels.iter().for_each(|channel| is_live[channel.index()] = true);
    for value in code.values().rev() {
        if is_live[value.index()] {
            code[value].operands.iter().for_each(|operand| is_live[operand.index()] = true);
            if let Op::Source(Source::Geometry(kind, _)) = code[value].op {
                used.push(kind);
            }
        }
    }
    all.extend(
        Geometry::ALL.into_iter().filter(|kind| used.contains(kind)).flat_map(Geometry::sources),
    );
    all
}

/// Refuses a program whose buffers would not fit, before any is made.
fn check_memory(graph: &FlatGraph, program: &Program) -> Result<(), Problems> {
    let Some((bytes @ limits::BUFFER_BYTES.., pass)) =
        Schedule::new(program.buffers(), |_| false).peak()
    else {
        return Ok(());
    };
    let node = graph.nodes.iter().find(|node| node.name == pass.node && node.passes.is_some());
    let [needed, limit] = [bytes, limits::BUFFER_BYTES].map(|bytes| bytes.div_ceil(1 << 30));
    let message =
        format!("the buffers would take {needed} GiB here, and the limit on memory is {limit} GiB");
    let problem = Problem::error(&[], message).with_help("lower the resolution");
    Err(node.map_or(problem.clone(), |node| node.blame(None, problem)).into())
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
    fn new(
        graph: &'a FlatGraph<'a>,
        options: &'a Options,
        tracer: &'a Tracer,
        fixed: Option<&[f32]>,
        textures: &'a FxHashMap<usize, Vec<Texture>>,
    ) -> Self {
        let floats =
            graph.parameters.iter().flat_map(|each| each.default.iter().map(|_| each.varies));
        let parameters = floats.enumerate().map(|(index, varies)| match fixed {
            Some(values) => tracer.constant(values[index]),
            None if varies && options.varying => tracer.source(Source::Varying(index as _)),
            None => tracer.source(Source::Parameter(index as _)),
        });
        Self {
            graph,
            options,
            tracer,
            parameters: parameters.collect(),
            contexts: RefCell::new(context::Contexts::new(
                Context::root(tracer, graph.domain).put_back(options.order(graph)),
            )),
            done: FxHashMap::default(),
            has_inner_slopes: Cell::new(false),
            averager: RefCell::default(),
            warnings: RefCell::default(),
            textures,
            buffers: RefCell::default(),
            plain_reads: RefCell::default(),
        }
    }

    /// That of a program with no outputs yet.
    fn header(&self) -> Header {
        let (graph, name) = (self.graph, |node: &FlatNode| ProgramNode {
            name: node.name.to_owned(),
            owner: node.owner,
        });
        Header {
            outputs: Vec::new(),
            parameters: graph.parameters.clone(),
            nodes: graph.names.get_or_init(|| graph.nodes.iter().map(name).collect()).clone(),
            domain: graph.domain,
            seed: graph.seed,
            loop_seconds: graph.loop_seconds,
            on_surface: self.options.on_surface && graph.domain.dimensions() == 3,
            varying: Vec::new(),
            buffers: self.buffers.borrow().values().cloned().collect(),
            cache: graph.cache.clone(),
        }
    }

    /// The number by which a read names `buffer`.
    fn buffer_number(&self, buffer: &Buffer) -> u16 {
        let mut buffers = self.buffers.borrow_mut();
        buffers.insert_full(buffer.signature(), buffer.clone()).0 as u16
    }

    /// Runs `lower` for a node in the root context, as often as it takes.
    fn at_root<T>(
        &mut self,
        index: usize,
        lower: impl Fn(&Instance<'a, '_>) -> Result<T, Waiting>,
    ) -> Result<T, Problems> {
        let mut loops = Vec::new();
        loop {
            match self.attempt((index, 0), &mut loops, &lower) {
                _ if self.is_over_limit() => {
                    return Err(self.graph.nodes[index].blame(None, over_limit(&[])).into());
                }
                Ok(found) => return Ok(found),
                Err(Waiting(needed)) => self.run(needed)?,
            }
        }
    }

    /// Runs `lower` once, if the inputs that the node takes in its own context are ready. `loops` are
    /// those that earlier attempts made.
    fn attempt<T>(
        &self,
        task @ (index, context): Task,
        loops: &mut Vec<Loop>,
        lower: impl FnOnce(&Instance<'a, '_>) -> Result<T, Waiting>,
    ) -> Result<T, Waiting> {
        let node = &self.graph.nodes[index];
        let direct = node.inputs.iter().zip(&node.arguments).filter(|(input, _)| !input.resampled);
        self.require(
            |visit| direct.for_each(|(_, argument)| argument.visit_wires(visit)),
            context,
        )?;
        self.tracer.set_origin(Origin(index as u32));
        let instance = Instance::new(self, task, std::mem::take(loops));
        let lowered = lower(&instance);
        *loops = instance.into_loops();
        lowered
    }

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
            return Err(over_limit(&["outputs", name]).into());
        }
        Ok(parts.iter().map(|part| part.value).collect())
    }

    fn run(&mut self, tasks: Vec<Task>) -> Result<(), Problems> {
        // With each task go the loops that it has made, which a second run must use again.
        let mut stack: Vec<(Task, Vec<Loop>)> =
            tasks.into_iter().rev().map(|task| (task, Vec::new())).collect();
        while let Some((task @ (index, _), mut loops)) = stack.pop() {
            if self.done.contains_key(&task) {
                continue;
            }
            let node = &self.graph.nodes[index];
            match self.attempt(task, &mut loops, node.lower) {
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
                return Err(resampling.next().unwrap_or(node).blame(None, over_limit(&[])).into());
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
            Expression::Material { node, .. } => self.done[&(node, context)][0],
            Expression::Vector(ref parts) => {
                Signal::from_fn(parts.len(), |part| self.evaluate(&parts[part], context).part(0))
            }
        }
    }

    /// The derivatives by a context's position. In 2D the third is zero.
    fn derivatives(&self, value: Traced<'a>, context: usize) -> [Traced<'a>; 3] {
        let Context { position: variables, axes, .. } = self.contexts.borrow().get(context);
        std::array::from_fn(|axis| match axis < axes {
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
        let slopes = self.derivatives(value, 0);
        self.order().map(|axis| slopes[axis])
    }

    /// The graph's axes that the final sample's run along.
    fn order(&self) -> [usize; 3] {
        self.options.order(self.graph)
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

fn over_limit(path: &[&str]) -> Problem {
    let message =
        format!("a sample would cost more than the limit of {} instructions", limits::INSTRUCTIONS);
    let help = "nodes that sample a source many times multiply when nested, and so do derivatives: \
                use fewer octaves or fewer levels";
    Problem::error(path, message).with_help(help)
}
