//! Graphs that use a node type in every way that its description allows.

use std::sync::LazyLock;

use matgraph::nodes::{self, Category, InputType, Kind, NodeType, Width};
use matgraph::{Domain, Graph, Options, Program, Settings};
use serde_json::{Value, json};

use crate::Point;
use crate::compare::Planes;
use crate::reference::Reference;

/// A graph with many outputs, and settings to evaluate it at.
#[derive(Clone)]
pub struct Batch {
    /// What is in it, for messages.
    pub name: String,
    /// The graph's file.
    pub file: Value,
    /// None of them is the file's default.
    pub settings: Settings,
    /// False if it has a float hash, whose values depend on the device.
    pub is_portable: bool,
    /// Whether nobody chose its numbers, so that a sample may have no one right answer. Then the
    /// checks excuse the samples that the reference finds to be [ties](Reference::is_tie).
    pub may_tie: bool,
}

/// How a case sets a node's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Wiring {
    /// All are left out.
    Defaults,
    /// What the node works on is wired, and the rest are constants.
    Usual,
    /// The same with speeds other than 0.
    Animated,
    /// The same with speeds below 0.
    Backward,
    /// As `Usual`, with vectors wherever they are allowed.
    Vectors,
    /// Only what the node works on is set, as when it is first used.
    Fresh,
    /// All are constants, but for resampled inputs.
    Constants,
    /// All are parameters, but for resampled inputs.
    Parameters,
    /// All are wired.
    Wired,
}

/// The node types that are a function of position alone, at least by their `method`, and so have a
/// [`Reference`]. The rest are held to the references in `tests/conformance/filters`, or
/// are in [`crate::language`].
pub static POINTWISE: LazyLock<Vec<&NodeType>> = LazyLock::new(|| {
    let is_plain = |node: &&NodeType| !node.has_code() && node.category != Category::Material;
    nodes::ALL
        .iter()
        .copied()
        .filter(is_plain)
        .filter(|node| !node.has_passes() || has_method(node))
        .collect()
});

fn has_method(node: &NodeType) -> bool {
    node.inputs.iter().any(|input| input.name == "method")
}

/// The fields of a [pointwise](POINTWISE) node with nothing set.
pub(crate) fn bare(node: &NodeType) -> Value {
    if has_method(node) {
        json!({ "type": node.name, "method": "point" })
    } else {
        json!({ "type": node.name })
    }
}

/// The inputs of such a node that count while it reads no buffer.
pub fn pointwise_inputs(node: &NodeType) -> impl Iterator<Item = &'static InputType> {
    let is_of_filter =
        |name| matches!((node.name, name), (_, "method" | "area") | ("curvature", "radius"));
    node.inputs.iter().filter(move |input| !is_of_filter(input.name))
}

/// Whether a node works on this input, rather than being adjusted by it.
pub(crate) fn is_subject(node: &NodeType, input: &InputType) -> bool {
    let names = ["a", "b", "by", "color", "height", "height_a", "height_b", "id", "phase"];
    input.resampled
        || names.contains(&input.name)
        || input.name == "value" && node.name != "hsv"
        || (node.name, input.name) == ("warp", "offset")
}

/// Whether an input is one of `scatter`'s further sources or masks, which multiply its cost.
pub(crate) fn is_further(input: &InputType) -> bool {
    input.resampled && input.name.ends_with(['2', '3', '4'])
}

/// Whether a node's outputs hold derivatives of its inputs.
pub fn differentiates(node: &NodeType) -> bool {
    node.category == Category::Surface || node.name == "slope_warp"
}

/// Where an input's test values lie: within its slider, and low on one that counts cells.
pub(crate) fn test_range(input: &InputType) -> (f64, f64) {
    let Kind::Number { range: (low, high), .. } = input.kind else { return (0.0, 1.0) };
    let span = high - low;
    match input.name {
        "frequency" | "columns" | "rows" | "count" | "steps" => (2.2, 9.7),
        "scale" => (0.6, 1.9),
        "detail" => (1.2, 3.8),
        _ => (low + 0.07 * span, high - 0.07 * span),
    }
}

/// The values that a keyword or a flag can take.
pub(crate) fn choices(input: &InputType) -> Vec<Value> {
    match input.kind {
        Kind::Keyword { choices, .. } => choices.iter().map(|&choice| choice.into()).collect(),
        Kind::Flag { .. } => vec![true.into(), false.into()],
        Kind::Number { .. } | Kind::Count { .. } | Kind::Stops { .. } | Kind::Text { .. } => {
            Vec::new()
        }
    }
}

/// The cases of one node type in every domain.
pub fn batches(node: &'static NodeType) -> Vec<Batch> {
    use Wiring::*;
    let mut combinations = vec![bare(node)];
    for input in pointwise_inputs(node).filter(|input| !choices(input).is_empty()) {
        let with_each = |fields: Value| {
            choices(input).into_iter().map(move |choice| {
                let mut fields = fields.clone();
                fields[input.name] = choice;
                fields
            })
        };
        combinations = combinations.into_iter().flat_map(with_each).collect();
    }
    // More would not fit in one shader. A test checks that every keyword is left.
    if combinations.len() > 40 {
        // A stride that no keyword's count of choices divides.
        let stride = [3, 5, 7].into_iter().find(|&it| !combinations.len().is_multiple_of(it));
        combinations = combinations.into_iter().step_by(stride.unwrap_or(11)).collect();
    }
    let (portable, float_hashes): (Vec<Value>, Vec<Value>) = combinations
        .into_iter()
        .partition(|fields| fields.get("algorithm").is_none_or(|name| name == "integer"));
    let has = |name| node.inputs.iter().any(|input| input.name == name);
    let moves = has("speed") || node.name == "time" || node.name == "fractal";
    // Arithmetic is cheap and folds in many ways. In other nodes the keywords take turns.
    let is_arithmetic = matches!(node.category, Category::Math | Category::Color);

    let mut all = Vec::new();
    for domain in Domain::ALL {
        let start = |kind| Builder::new(node, domain, kind);
        let mut main = start("still");
        main.add(Defaults, &bare(node));
        portable.iter().for_each(|fields| main.add(Usual, fields));
        for (turn, wiring) in [Fresh, Vectors, Constants, Parameters, Wired].into_iter().enumerate()
        {
            match is_arithmetic && domain == Domain::Plane {
                true => portable.iter().for_each(|fields| main.add(wiring, fields)),
                false => main.add(wiring, &portable[(turn + domain as usize) % portable.len()]),
            }
        }
        all.push(main.batch);
        if moves {
            let mut animated = start("animated");
            portable.iter().for_each(|fields| animated.add(Animated, fields));
            let mut looping = start("looping");
            looping.batch.file["loop"] = 3.into();
            for (turn, wiring) in [Animated, Backward, Parameters].into_iter().enumerate() {
                looping.add(wiring, &portable[(turn + domain as usize) % portable.len()]);
            }
            all.extend([animated.batch, looping.batch]);
        }
        if !float_hashes.is_empty() {
            let mut other = start("float hashes");
            other.batch.is_portable = false;
            for (fields, wiring) in float_hashes.iter().zip([Usual, Animated, Usual].iter().cycle())
            {
                other.add(*wiring, fields);
            }
            all.push(other.batch);
        }
    }
    all
}

struct Builder {
    batch: Batch,
    node: &'static NodeType,
    axes: usize,
    random: fastrand::Rng,
    cases: usize,
}

impl Builder {
    fn new(node: &'static NodeType, domain: Domain, kind: &str) -> Self {
        let batch = Batch::new(format!("{} ({kind})", node.name), domain);
        let random = fastrand::Rng::with_seed(7 + 100 * kind.len() as u64 + domain as u64);
        Self { batch, node, axes: domain.dimensions(), random, cases: 0 }
    }

    fn add(&mut self, wiring: Wiring, keywords: &Value) {
        let mut fields = keywords.clone();
        for input in pointwise_inputs(self.node).filter(|_| wiring != Wiring::Defaults) {
            if wiring == Wiring::Fresh && !is_subject(self.node, input)
                || is_further(input) && wiring != Wiring::Constants
            {
                continue;
            }
            fields[input.name] = match input.kind {
                // One case with turned octaves is enough, since they do not tile.
                Kind::Number { .. }
                    if (self.node.name, input.name) == ("fractal", "rotate")
                        && wiring != Wiring::Constants =>
                {
                    continue;
                }
                Kind::Number { .. }
                    if matches!(input.name, "weighting" | "erosion" | "detail" | "axis")
                        && self.cases.is_multiple_of(2) =>
                {
                    continue;
                }
                Kind::Number { width, .. } => self.number(wiring, input, width, keywords),
                // Each further move multiplies the rounding before it, until no two back ends can agree.
                Kind::Count { min, .. } if self.node.name == "warp" => {
                    self.random.u32(min..min + 2).into()
                }
                Kind::Count { min, .. } => self.random.u32(min..min + 5).into(),
                Kind::Stops { width, easings, .. } => self.stops(wiring, width, easings),
                Kind::Keyword { .. } | Kind::Flag { .. } | Kind::Text { .. } => continue,
            };
        }
        self.cases += 1;
        let words = keywords.as_object().expect("a node").values().skip(1);
        let words: String = words.map(|word| format!(" {word}").replace('"', "")).collect();
        let name = format!("{} {wiring:?}{words}", self.cases);
        self.batch.file["nodes"][&name] = fields;
        self.batch.expose(&name);
    }

    fn number(&mut self, wiring: Wiring, input: &InputType, width: Width, fields: &Value) -> Value {
        use Wiring::*;
        let is_subject = is_subject(self.node, input);
        let is_vector = matches!(wiring, Vectors | Parameters | Wired) || is_subject;
        let parts = match width {
            Width::Parts(parts) if is_vector || matches!(input.name, "from" | "to") => parts,
            Width::Position if is_vector || matches!(input.name, "start" | "end") => self.axes,
            Width::Shared if fields["op"] == "rotate" && input.name == "b" => 1,
            Width::Shared if wiring == Vectors && matches!(self.node.name, "split" | "blend") => 4,
            Width::Shared if wiring == Vectors => 3,
            Width::Parts(_) | Width::Position | Width::Shared | Width::Material => 1,
        };
        let (low, high) = match (test_range(input), input.name, wiring) {
            (_, "speed", Usual | Vectors) => return 0.into(),
            ((_, high), "speed", Backward) => (-high, -0.5),
            // Near a divisor of 0 the steps lie closer together than rounding.
            (_, "b", Vectors) if fields["op"] == "mod" => (-1.1, -0.2),
            (_, "b", _) if fields["op"] == "mod" => (0.2, 1.1),
            // What a node works on also goes past its usual ends.
            ((low, high), ..) if is_subject => {
                (low - 0.3 * (high - low), high + 0.3 * (high - low))
            }
            (range, ..) => range,
        };
        let mut part = |_| match wiring {
            _ if input.resampled => self.noise(matches!(wiring, Animated | Backward)),
            Constants | Parameters => self.constant(low, high),
            _ if is_subject || wiring == Wired => self.signal(input.name, low, high),
            _ => self.constant(low, high),
        };
        let value = if parts == 1 { part(0) } else { (0..parts).map(part).collect() };
        if wiring == Parameters && !input.resampled { self.parameter(value) } else { value }
    }

    fn stops(&mut self, wiring: Wiring, width: Width, easings: &[&str]) -> Value {
        let is_color = width == Width::Shared && wiring != Wiring::Constants;
        let mut stops = Vec::new();
        // The third and fourth make a hard step, and the fifth is near enough to be antialiased.
        for (index, at) in [0.1, 0.3, 0.55, 0.55, 0.6, 0.9].into_iter().enumerate() {
            let mut value = match is_color {
                true => format!("#{:06x}", self.random.u32(..1 << 24)).into(),
                false => self.constant(0.0, 1.0),
            };
            let mut position = json!(at);
            match wiring {
                Wiring::Wired if index == 1 => position = self.signal("stop", 0.2, 0.4),
                Wiring::Wired if index == 4 => value = self.signal("stop", 0.0, 1.0),
                Wiring::Parameters if index == 1 => position = self.parameter(position),
                Wiring::Parameters if !is_color => value = self.parameter(value),
                _ => {}
            }
            let easing = easings.get(index).filter(|_| wiring == Wiring::Vectors);
            stops.push(Value::from_iter(
                [position, value].into_iter().chain(easing.map(|e| json!(e))),
            ));
        }
        stops.into()
    }

    /// A number that f32 holds exactly.
    fn constant(&mut self, low: f64, high: f64) -> Value {
        f64::from((low + (high - low) * self.random.f64()) as f32).into()
    }

    /// A parameter that the settings change from its default to `value`.
    fn parameter(&mut self, value: Value) -> Value {
        let parts = value.as_array().cloned().unwrap_or(vec![value]);
        let parts: Vec<f32> = parts.iter().flat_map(Value::as_f64).map(|at| at as f32).collect();
        let name = format!("setting_{}", self.batch.settings.parameters.len());
        let default = if parts.len() == 1 { json!(0.75) } else { json!(vec![0.75; parts.len()]) };
        self.batch.file["parameters"][&name] = json!({ "default": default });
        self.batch.settings.parameters.push((name.clone(), parts));
        format!("${name}").into()
    }

    fn helper(&mut self, fields: Value) -> Value {
        let name = format!("helper_{}", self.batch.file["nodes"].as_object().expect("nodes").len());
        self.batch.file["nodes"][&name] = fields;
        format!("@{name}").into()
    }

    /// A source that shows the period, the seed and the time that it is sampled with.
    fn noise(&mut self, moves: bool) -> Value {
        let (frequency, seed) = (&[3, 2, 1][..self.axes], self.random.u8(..));
        let speed = if moves { 0.7 } else { 0.0 };
        self.helper(
            json!({ "type": "value_noise", "frequency": frequency, "seed": seed, "speed": speed }),
        )
    }

    /// A picture from `low` to `high` that tiles. It is smooth, unless it is to be a seed.
    fn signal(&mut self, input: &str, low: f64, high: f64) -> Value {
        let frequency = &[[1, 2, 1], [-2, 1, 1], [1, -1, 2], [1, 1, -1]][self.random.usize(..4)];
        let frequency = &frequency[..self.axes];
        let phase = self.constant(0.0, 1.0);
        let t = self.helper(match input {
            "seed" | "id" => json!({ "type": "hash", "frequency": 3 }),
            _ => json!({ "type": "wave", "frequency": frequency, "phase": phase }),
        });
        // Seeds step at every 1,024th, so theirs must be computed without rounding.
        let (low, high) = if matches!(input, "seed" | "id") { (0.0, 4.0) } else { (low, high) };
        self.helper(json!({ "type": "blend", "a": low, "b": high, "t": t }))
    }
}

impl Batch {
    /// A graph with nothing in it yet.
    pub fn new(name: String, domain: Domain) -> Self {
        let domain = domain.keyword();
        Self {
            name: format!("{name} in {domain}"),
            file: json!({ "matgraph": matgraph::file::VERSION, "domain": domain, "nodes": {}, "outputs": {} }),
            settings: Settings { time: 4.3125, seed: Some(11), parameters: Vec::new() },
            is_portable: true,
            may_tie: false,
        }
    }

    /// Makes each of a node's outputs an output of the graph.
    pub fn expose(&mut self, name: &str) {
        let fields = &self.file["nodes"][name];
        let node = matgraph::nodes::find(fields["type"].as_str().expect("a type")).expect("a node");
        let parts = fields["value"].as_array().filter(|_| node.name == "split").map(Vec::len);
        let outputs = node.outputs.iter().take(parts.unwrap_or(usize::MAX));
        for output in outputs.filter(|output| output.width != Width::Material) {
            let wire = format!("@{name}.{}", output.name);
            if output.width == Width::Parts(2) {
                self.file["outputs"][format!("{name}: {} y", output.name)] =
                    format!("{wire}.y").into();
            }
            self.file["outputs"][format!("{name}: {}", output.name)] = wire.into();
        }
    }

    /// Whether any node that `input` has wires from, however far back, [`differentiates`].
    pub fn holds_derivative(&self, input: &Value) -> bool {
        let Some(wire) = input.as_str().and_then(|text| text.strip_prefix('@')) else {
            return input
                .as_array()
                .is_some_and(|all| all.iter().any(|it| self.holds_derivative(it)));
        };
        let fields = &self.file["nodes"][wire.split('.').next().expect("a name")];
        fields["type"].as_str().and_then(matgraph::nodes::find).is_some_and(differentiates)
            || fields.as_object().expect("a node").values().any(|it| self.holds_derivative(it))
    }

    /// The graph, which must have no errors.
    pub fn graph(&self) -> Graph {
        crate::filtering::load(&self.file.to_string())
            .unwrap_or_else(|errors| panic!("{}: {errors}", self.name))
    }

    /// The compiled graph.
    pub fn compile(&self, options: &Options) -> Program {
        self.graph().compile(options).unwrap_or_else(|errors| panic!("{}: {errors}", self.name))
    }

    /// The parts in a position.
    pub fn axes(&self) -> usize {
        self.reference().axes()
    }

    /// The reference for this graph and these settings.
    pub fn reference(&self) -> Reference<'_> {
        Reference::new(&self.file, &self.settings)
    }

    /// All outputs according to the reference.
    pub fn expected(&self, points: &[Point]) -> Planes {
        let mut planes = Vec::new();
        for name in self.file["outputs"].as_object().expect("outputs").keys() {
            let values: Vec<_> =
                points.iter().map(|&at| self.reference().output(name, at)).collect();
            for part in 0..values[0].len() {
                planes.extend(values.iter().map(|value| value[part]));
            }
        }
        planes
    }
}
