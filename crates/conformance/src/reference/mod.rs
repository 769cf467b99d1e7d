//! A slow, plain evaluator of graph files in f64, which shares no code with the engine.
//!
//! Each node is written from its documentation, in the most direct way. Only what nothing else
//! defines comes from the engine: the inputs' defaults, the hash and its seeding, the noises'
//! normalising constants and the patterns' layouts. It takes no groups and does no antialiasing.

mod color;
mod fractal;
mod lattice;
mod math;
mod noise;
mod pattern;
mod place;
mod shape;
mod space;
mod surface;
mod ties;
mod vector;

use matgraph::Settings;
use matgraph::nodes::{Kind, Width};
use serde_json::Value;

use crate::Point;
use place::{Place, Sample};

/// A graph file at some settings.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    /// The file.
    pub file: &'a Value,
    /// Its parameters, seed and time.
    pub settings: &'a Settings,
    /// Which set of made-up rounding errors it has, if any. See [`Self::is_tie`].
    trial: Option<u64>,
}

/// The parts of a float or a vector.
type Parts = Vec<f64>;

/// A node's outputs by name. The first is the one that `"@node"` means.
type Outputs = Vec<(&'static str, Parts)>;

impl<'a> Reference<'a> {
    /// The reference for a file at these settings.
    pub fn new(file: &'a Value, settings: &'a Settings) -> Self {
        Self { file, settings, trial: None }
    }

    /// The parts of one of the graph's outputs.
    ///
    /// # Panics
    /// If the graph is wrong, or has a node type or a keyword that the reference lacks.
    pub fn output(self, name: &str, point: Point) -> Vec<f64> {
        let seed = self.settings.seed.unwrap_or(self.file["seed"].as_u64().unwrap_or(0) as u32);
        let place = Place {
            position: point,
            period: [1.0; 3],
            axes: self.axes(),
            wraps: self.file["domain"].as_str().unwrap_or("tile").starts_with("tile"),
            time_scale: 1.0,
            seed: lattice::graph_seed(seed),
        };
        self.value(&self.file["outputs"][name], &Sample::root(place))
    }

    /// The parts in a position.
    pub fn axes(self) -> usize {
        if matches!(self.file["domain"].as_str(), Some("volume" | "tile3d")) { 3 } else { 2 }
    }

    fn value(self, input: &'a Value, sample: &Sample<'a>) -> Parts {
        let Some(text) = input.as_str() else {
            return match input.as_array() {
                Some(items) => items.iter().map(|item| self.value(item, sample)[0]).collect(),
                None => literal(input),
            };
        };
        match text.split_at(1) {
            ("#", digits) => color::from_hexadecimal(digits),
            ("$", name) => match self.settings.parameters.iter().find(|given| given.0 == name) {
                Some((_, given)) => given.iter().copied().map(f64::from).collect(),
                None => self.value(&self.file["parameters"][name]["default"], sample),
            },
            ("@", wire) => {
                let (name, output) = wire.split_once('.').unwrap_or((wire, ""));
                if let Some((output, letter)) = output.split_once('.') {
                    let whole = self.wire(name, output, sample);
                    return vec![part(&whole, "xyzw".find(letter).expect("a part"))];
                }
                self.wire(name, output, sample)
            }
            _ => panic!("{input} is not a value"),
        }
    }

    fn wire(self, name: &str, output: &str, sample: &Sample<'a>) -> Parts {
        let fields = &self.file["nodes"][name];
        let node = Node { graph: self, fields, sample: sample.clone() };
        let outputs = match self.trial {
            None => node.outputs(),
            Some(trial) => ties::with_errors(&node, name, trial),
        };
        let found = outputs.into_iter().find(|each| output.is_empty() || each.0 == output);
        found.unwrap_or_else(|| panic!("the reference lacks `{output}` of {fields}")).1
    }
}

/// A graph's numbers are 32-bit floats.
fn literal(value: &Value) -> Parts {
    match value.as_array() {
        Some(items) => items.iter().flat_map(literal).collect(),
        None => vec![f64::from(value.as_f64().expect("a number") as f32)],
    }
}

/// One node at one sample.
#[derive(Clone)]
struct Node<'a> {
    graph: Reference<'a>,
    fields: &'a Value,
    sample: Sample<'a>,
}

fn float(value: f64) -> Outputs {
    vec![("value", vec![value])]
}

fn only(parts: Parts) -> Outputs {
    vec![("value", parts)]
}

/// One part. A float is every part of itself.
fn part(parts: &[f64], index: usize) -> f64 {
    parts[if parts.len() == 1 { 0 } else { index }]
}

/// Combines values part by part, widening floats.
fn each<const COUNT: usize>(values: [&[f64]; COUNT], apply: impl Fn([f64; COUNT]) -> f64) -> Parts {
    let width = values.iter().map(|parts| parts.len()).max().unwrap_or(1);
    (0..width).map(|index| apply(values.map(|parts| part(parts, index)))).collect()
}

impl<'a> Node<'a> {
    fn outputs(&self) -> Outputs {
        match self.kind() {
            "position" => self.with_axes("value", self.place().position),
            "geometry" => vec![
                ("position", self.sample.final_position().to_vec()),
                ("normal", vec![0.0, 0.0, 1.0]),
                ("color", vec![1.0; 4]),
            ],
            "project" => space::project(self),
            "triplanar" => space::triplanar(self),
            "time" => float(self.time() * self.place().time_scale),
            "value" => only(self.parts("value")),
            "switch" => math::switch(self),
            "hash" => noise::hash(self),
            "value_noise" => noise::value(self),
            "gradient_noise" => noise::gradient(self),
            "simplex_noise" => noise::simplex(self),
            "voronoi" => noise::voronoi(self),
            "random" => lattice::random(self),
            "wave" => pattern::wave(self),
            "bricks" => pattern::bricks(self),
            "hexagons" => pattern::hexagons(self),
            "weave" => pattern::weave(self),
            "circle" => shape::circle(self),
            "rounded_box" => shape::rounded_box(self),
            "polygon" => shape::polygon(self),
            "star" => shape::star(self),
            "line" => shape::line(self),
            "smooth_union" => shape::smooth_union(self),
            "linear_gradient" => shape::linear_gradient(self),
            "radial_gradient" => shape::radial_gradient(self),
            "fractal" => fractal::fractal(self),
            "transform" => space::transform(self),
            "warp" => space::warp(self),
            "directional_warp" => space::directional_warp(self),
            "slope_warp" => space::slope_warp(self),
            "mirror" => space::mirror(self),
            "repeat" => space::repeat(self),
            "polar" => space::polar(self),
            "scatter" => space::scatter(self),
            "reseed" => space::reseed(self),
            "math" => math::math(self),
            "combine" => math::combine(self),
            "split" => math::split(self),
            "smooth" => math::smooth(self),
            "threshold" => math::threshold(self),
            "remap" => math::remap(self),
            "levels" => math::levels(self),
            "curve" => math::curve(self),
            "terrace" => math::terrace(self),
            "ramp" => color::ramp(self),
            "blend" => color::blend(self),
            "height_blend" => color::height_blend(self),
            "hsv" => color::hsv(self),
            "derivative" => self.with_axes("gradient", surface::local_gradient(self, "value")),
            "normal" => surface::normal(self),
            "displace" => surface::displace(self),
            "normal_blend" => surface::normal_blend(self),
            "slope" => surface::slope(self),
            "curvature" => surface::curvature(self),
            "ambient_occlusion" => surface::ambient_occlusion(self),
            kind => panic!("the reference has no `{kind}`: add it"),
        }
    }

    fn with_axes(&self, name: &'static str, vector: Point) -> Outputs {
        let [x, y, z] = vector.map(|part| vec![part]);
        vec![(name, vector[..self.graph.axes()].to_vec()), ("x", x), ("y", y), ("z", z)]
    }

    fn kind(&self) -> &'a str {
        self.fields["type"].as_str().expect("a node has a type")
    }

    fn axes(&self) -> usize {
        self.sample.place.axes
    }

    /// The axes that serve the node as x, y and z, and the order that undoes that.
    fn order(&self) -> [[usize; 3]; 2] {
        let default = if self.kind() == "project" { "xz" } else { "xy" };
        match self.fields["plane"].as_str().unwrap_or(default) {
            "xz" if self.axes() == 3 => [[0, 2, 1]; 2],
            "yz" if self.axes() == 3 => [[1, 2, 0], [2, 0, 1]],
            _ => [[0, 1, 2]; 2],
        }
    }

    fn place(&self) -> Place {
        self.sample.place.reordered(self.order()[0])
    }

    fn loop_seconds(&self) -> Option<f64> {
        self.graph.file["loop"].as_f64()
    }

    fn time(&self) -> f64 {
        let time = self.graph.settings.time;
        self.loop_seconds().map_or(time, |span| time.rem_euclid(span))
    }

    /// The same node, sampled where `step` says.
    fn elsewhere(&self, step: impl Fn(&Self) -> Place + 'a) -> Self {
        let (graph, fields) = (self.graph, self.fields);
        let step = move |sample: &Sample<'a>| {
            let node = Self { graph, fields, sample: sample.clone() };
            let place = step(&node);
            if place.axes == 3 { place.reordered(node.order()[1]) } else { place }
        };
        Self { graph, fields, sample: self.sample.then(std::rc::Rc::new(step)) }
    }

    fn description(&self, name: &str) -> &'static matgraph::nodes::InputType {
        let inputs = matgraph::nodes::find(self.kind()).expect("a node type").inputs;
        let found = inputs.iter().find(|input| input.name == name);
        found.unwrap_or_else(|| panic!("`{}` has no input `{name}`", self.kind()))
    }

    fn setting(&self, name: &str) -> Value {
        let given = self.fields.get(name).cloned();
        given.or_else(|| self.description(name).default_json()).expect("a default")
    }

    fn parts(&self, name: &str) -> Parts {
        if let Some(input) = self.fields.get(name) {
            return self.graph.value(input, &self.sample);
        }
        let mut parts = literal(&self.setting(name));
        let kind = self.description(name).kind;
        if matches!(kind, Kind::Number { width: Width::Position, .. }) && parts.len() > 1 {
            parts.resize(self.graph.axes(), 0.0);
        }
        parts
    }

    fn is_given(&self, name: &str) -> bool {
        self.fields.get(name).is_some()
    }

    fn float(&self, name: &str) -> f64 {
        self.parts(name)[0]
    }

    fn pair(&self, name: &str) -> [f64; 2] {
        let parts = self.parts(name);
        [0, 1].map(|index| part(&parts, index))
    }

    fn vector(&self, name: &str) -> Point {
        let parts = self.parts(name);
        self.order()[0].map(|axis| if axis < self.axes() { part(&parts, axis) } else { 0.0 })
    }

    fn keyword(&self, name: &str) -> String {
        self.setting(name).as_str().expect("a keyword").to_owned()
    }

    fn flag(&self, name: &str) -> bool {
        self.setting(name) == true
    }

    /// Each stop's position, value and easing, if it has one.
    fn stops(&self, name: &str) -> Vec<(f64, Parts, Option<&'a str>)> {
        let Some(given) = self.fields[name].as_array() else {
            let default = self.setting(name);
            let stops = default.as_array().expect("stops").iter();
            return stops.map(|stop| (literal(&stop[0])[0], literal(&stop[1]), None)).collect();
        };
        let value = |input| self.graph.value(input, &self.sample);
        given.iter().map(|stop| (value(&stop[0])[0], value(&stop[1]), stop[2].as_str())).collect()
    }
}
