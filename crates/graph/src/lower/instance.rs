//! All that a node's definition sees: its inputs and its context.

use std::cell::{Cell, RefCell};

use super::flat::{Argument, Code, Expression, FlatNode};
use super::{Context, Lowering, PLANES, Signal, Task, Waiting, dot};
use crate::arithmetic::normalized;
use matgraph_ir::build::Traced;
use matgraph_ir::code::{Geometry, Loop, Mark, Op, Source};
use matgraph_ir::number::Number;

/// One node in one context.
///
/// Asking for an input that the node's description lacks, or as another kind, is a bug that the
/// registry tests find, and panics.
pub(crate) struct Instance<'a, 'b> {
    pub(super) lowering: &'b Lowering<'a>,
    pub(super) node: &'b FlatNode<'b>,
    /// Its place among the graph's nodes.
    pub(super) index: usize,
    /// That of its context.
    pub(super) number: usize,
    /// For a node that lies in a `plane`, it has that plane's axes as x and y.
    pub(crate) context: Context<'a>,
    /// The axes that it has as x, y and z.
    order: [usize; 3],
    loops: RefCell<Vec<Loop>>,
    loops_used: Cell<usize>,
}

/// One stop of a ramp.
#[derive(Clone, Copy)]
pub(crate) struct Stop<'a> {
    pub(crate) position: Traced<'a>,
    pub(crate) value: Signal<'a>,
    pub(crate) easing: Option<&'static str>,
}

impl<'a, 'b> Instance<'a, 'b> {
    pub(super) fn new(lowering: &'b Lowering<'a>, (index, number): Task, loops: Vec<Loop>) -> Self {
        let (context, node) =
            (lowering.contexts.borrow().get(number), &lowering.graph.nodes[index]);
        let lies = context.axes == 3 && node.inputs.iter().any(|input| input.name == "plane");
        let plane = PLANES.0.iter().position(|&plane| lies && plane == node.keyword("plane"));
        let order = PLANES.1[plane.unwrap_or(0)];
        Self {
            lowering,
            node,
            index,
            number,
            context: context.reordered(order),
            order,
            loops: RefCell::new(loops),
            loops_used: Cell::new(0),
        }
    }

    pub(super) fn into_loops(self) -> Vec<Loop> {
        self.loops.into_inner()
    }

    /// The node with `offset` added to the position that it sees. Its inputs stay where they were.
    /// It is for generators: a loop started on it would be forgotten.
    pub(crate) fn moved(&self, offset: [Traced<'a>; 3]) -> Self {
        let mut moved = Self::new(self.lowering, (self.index, self.number), Vec::new());
        if offset.iter().any(|part| part.known() != Some(0.0)) {
            moved.context = self.context.moved(offset, self.constant(1.0));
        }
        moved
    }

    /// The number of parts of a position that count here.
    pub(crate) fn axes(&self) -> usize {
        self.context.axes
    }

    /// A value of position width. In a 2D picture within a volume, its third part is 0.
    pub(crate) fn as_position(&self, parts: &[Traced<'a>]) -> Signal<'a> {
        let part = |axis| {
            parts.get(axis).filter(|_| axis < self.axes()).copied().unwrap_or(self.constant(0.0))
        };
        Signal::from_fn(self.lowering.graph.domain.dimensions(), part)
    }

    /// What the surface gives with the final sample.
    pub(crate) fn geometry(&self, kind: Geometry) -> Signal<'a> {
        let root = self.lowering.contexts.borrow().get(0);
        let is_given =
            self.lowering.options.geometry && (kind != Geometry::Position || root.axes == 2);
        Signal::from_parts(&match kind {
            _ if is_given => {
                kind.sources().map(|source| self.lowering.tracer.source(source)).collect()
            }
            Geometry::Position => {
                // Its slope does not come by way of this context's position.
                self.lowering.has_inner_slopes.update(|so_far| so_far || self.number != 0);
                root.position.to_vec()
            }
            Geometry::Normal => (0..3)
                .map(|axis| self.constant(f32::from(axis == self.lowering.order()[2])))
                .collect(),
            Geometry::Color => vec![self.constant(1.0); 4],
        })
    }

    /// The most that an input is meant to be, if it is a number or a parameter.
    pub(crate) fn highest(&self, name: &str) -> Option<f32> {
        match *self.node.number(name)? {
            Expression::Constant(number) => Some(number as f32),
            Expression::Parameter { first, .. } => Some(self.lowering.graph.highest[first]),
            _ => None,
        }
    }

    /// The cells in a unit of the noise that an input comes from, by way of each node's first wire. It is
    /// 1 if no node on that way has a `frequency` that is not wired.
    pub(crate) fn frequency_behind(&self, name: &str) -> Traced<'a> {
        let first_wire = |arguments: &[Argument]| {
            let mut first = None;
            arguments
                .iter()
                .for_each(|it| it.visit_wires(&mut |node| _ = first.get_or_insert(node)));
            first
        };
        let mut next = first_wire(std::slice::from_ref(self.node.argument(name).1));
        while let Some(node) = next.map(|index| &self.lowering.graph.nodes[index]) {
            let place = node.inputs.iter().position(|input| input.name == "frequency");
            if let Some(given @ Argument::Number(value)) = place.map(|place| &node.arguments[place])
                && first_wire(std::slice::from_ref(given)).is_none()
            {
                let parts = self.lowering.evaluate(value, self.number).map(Number::abs);
                return parts
                    .parts()
                    .iter()
                    .take(self.axes())
                    .copied()
                    .reduce(Traced::max)
                    .expect("it has a part");
            }
            next = first_wire(&node.arguments);
        }
        self.constant(1.0)
    }

    pub(crate) fn constant(&self, value: f32) -> Traced<'a> {
        self.lowering.tracer.constant(value)
    }

    /// An input that may be left out.
    pub(crate) fn optional(&self, name: &str) -> Option<Signal<'a>> {
        let Argument::Number(value) = self.node.argument(name).1 else { return None };
        Some(self.lowering.evaluate(value, self.number))
    }

    pub(crate) fn signal(&self, name: &str) -> Signal<'a> {
        self.optional(name).expect("the input is a number with a default")
    }

    pub(crate) fn float(&self, name: &str) -> Traced<'a> {
        self.signal(name).part(0)
    }

    /// An input that is one number in the file, before it narrows to 32 bits.
    pub(super) fn literal(&self, name: &str) -> Option<f64> {
        match self.node.argument(name).1 {
            Argument::Number(Expression::Constant(number)) => Some(*number),
            _ => None,
        }
    }

    /// Whether an input with no default has been set.
    pub(crate) fn is_given(&self, name: &str) -> bool {
        self.node.number(name).is_some()
    }

    pub(crate) fn is_parameter(&self, name: &str) -> bool {
        matches!(self.node.number(name), Some(Expression::Parameter { .. }))
    }

    pub(crate) fn code(&self) -> &'b Code {
        let Argument::Code(code) = self.node.argument("code").1 else { unreachable!("it is code") };
        code
    }

    /// Succeeds once all of `values` are lowered in the node's own context.
    pub(crate) fn require<'v>(
        &self,
        values: impl Iterator<Item = &'v Expression>,
    ) -> Result<(), Waiting> {
        self.lowering
            .require(|visit| values.for_each(|value| value.visit_wires(visit)), self.number)
    }

    pub(crate) fn is_wired(&self, name: &str) -> bool {
        let mut is_wired = false;
        self.node.argument(name).1.visit_wires(&mut |_| is_wired = true);
        is_wired
    }

    /// An input of position width. In 2D its third part is zero.
    pub(crate) fn vector(&self, name: &str) -> [Traced<'a>; 3] {
        let mut parts: [Traced; 3] = self.signal(name).array();
        parts[self.axes()..].fill(self.constant(0.0));
        self.order.map(|axis| parts[axis])
    }

    pub(crate) fn count(&self, name: &str) -> u32 {
        self.node.count(name)
    }

    pub(crate) fn keyword(&self, name: &str) -> &'static str {
        self.node.keyword(name)
    }

    /// The entry of `table` at the place of a keyword among its input's choices.
    pub(crate) fn choice<T: Copy>(&self, name: &str, table: &[T]) -> T {
        let crate::description::Kind::Keyword { choices, .. } = self.node.argument(name).0.kind
        else {
            unreachable!("{name} is a keyword")
        };
        let keyword = self.keyword(name);
        table[choices.iter().take_while(|&&choice| choice != keyword).count()]
    }

    pub(crate) fn flag(&self, name: &str) -> bool {
        matches!(self.node.argument(name).1, Argument::Flag(true))
    }

    pub(crate) fn stops(&self, name: &str) -> Vec<Stop<'a>> {
        let Argument::Stops(stops) = self.node.argument(name).1 else {
            unreachable!("{name} has stops")
        };
        let evaluate = |value| self.lowering.evaluate(value, self.number);
        (stops.iter())
            .map(|stop| Stop {
                position: evaluate(&stop.position).part(0),
                value: evaluate(&stop.value),
                easing: stop.easing,
            })
            .collect()
    }

    /// An input, in another context. Unless it is marked as resampled, it is lowered in the node's
    /// own context too.
    pub(crate) fn sample(&self, name: &str, context: Context<'a>) -> Result<Signal<'a>, Waiting> {
        self.sample_value(self.node.number(name).expect("the input is a number"), context)
    }

    pub(crate) fn sample_value(
        &self,
        value: &Expression,
        context: Context<'a>,
    ) -> Result<Signal<'a>, Waiting> {
        let number = self.enter(context);
        self.lowering.require(|visit| value.visit_wires(visit), number)?;
        let [outer, inner] =
            [self.number, number].map(|it| self.lowering.contexts.borrow().get(it));
        let signal = self.lowering.evaluate(value, number);
        if inner.position == outer.position
            || inner.stretches()
            || self.lowering.has_inner_slopes.get()
        {
            return Ok(signal);
        }
        let through = |part: Traced<'a>| {
            let [x, y, z] = inner.position;
            part.tracer.push(Op::Mark(Mark::Through), &[part, x, y, z][..=inner.axes])
        };
        Ok(signal.map(through))
    }

    /// The number of a context that was made from the node's own.
    fn enter(&self, context: Context<'a>) -> usize {
        self.lowering.contexts.borrow_mut().enter(
            self.number,
            if context.axes == 3 { context.put_back(self.order) } else { context },
        )
    }

    /// Starts a loop of `count` turns inside `scope`, and gives its index.
    pub(crate) fn repeat(&self, count: u32, scope: Option<Loop>) -> (Loop, Traced<'a>) {
        let (tracer, used) =
            (self.lowering.tracer, self.loops_used.replace(self.loops_used.get() + 1));
        let mut loops = self.loops.borrow_mut();
        if used == loops.len() {
            loops.push(tracer.new_loop(count, scope));
        }
        (loops[used], tracer.push(Op::Index(loops[used]), &[]))
    }

    /// The seconds after which the graph's animation repeats.
    pub(crate) fn loop_seconds(&self) -> Option<f32> {
        self.lowering.graph.loop_seconds.map(|seconds| seconds as f32)
    }

    /// The graph's time, wrapped into its loop.
    pub(crate) fn time(&self) -> Traced<'a> {
        let time = self.lowering.tracer.source(Source::Time);
        self.loop_seconds().map_or(time, |span| time.modulo(self.constant(span)))
    }

    /// The steps that an animation has made at the input `speed`, and in a looping graph how many
    /// make a loop: a whole number, at least `fewest` unless the speed is zero.
    pub(crate) fn steps(&self, fewest: f32) -> (Traced<'a>, Option<Traced<'a>>) {
        let speed = self.float("speed") * self.context.time_scale;
        match self.loop_seconds() {
            None => (self.time() * speed, None),
            Some(span) => {
                let steps = (speed * span).whole_or_zero(fewest);
                self.warn_if_too_slow(speed, steps, span);
                (self.time() / span * steps, Some(steps.abs()))
            }
        }
    }

    /// The derivatives by the position that this node sees.
    pub(crate) fn local_gradient(&self, value: Traced<'a>) -> [Traced<'a>; 3] {
        let slopes = self.lowering.derivatives(value, self.number);
        [0, 1, 2]
            .map(|axis| slopes[axis] * self.constant(1.0).div_or_zero(self.context.scale[axis]))
    }

    /// The directions, by final position, in which the picture's x and y grow.
    pub(crate) fn frame(&self) -> [[Traced<'a>; 3]; 2] {
        if self.lowering.options.on_surface && self.lowering.graph.domain.dimensions() == 3 {
            [Source::Tangent, Source::Bitangent]
                .map(|kind| [0, 1, 2].map(|axis| self.lowering.tracer.source(kind(axis))))
        } else {
            [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
                .map(|direction| direction.map(|part| self.constant(part)))
        }
    }

    /// The directions in the final picture in which the node's own x and y grow, at unit length.
    pub(crate) fn orientation(&self) -> [[Traced<'a>; 2]; 2] {
        [0, 1].map(|axis| {
            let gradient = self.lowering.gradient(self.context.seen()[axis]);
            let way = normalized(&self.frame().map(|direction| dot(&gradient, &direction)));
            [way[0].frozen(), way[1].frozen()]
        })
    }

    /// The derivatives along the final picture's x and y.
    pub(crate) fn slopes(&self, value: Traced<'a>) -> [Traced<'a>; 2] {
        self.lowering.has_inner_slopes.update(|so_far| so_far || self.number != 0);
        let gradient = self.lowering.gradient(value);
        self.frame().map(|direction| dot(&gradient, &direction))
    }
}
