//! Seeded random graphs, which meet the combinations that nobody thought of.

use std::sync::LazyLock;

use matgraph::Domain;
use matgraph::nodes::{self, Category, Kind, NodeType, Width};
use serde_json::json;

use crate::cases::{Batch, choices, is_subject, test_range};

/// A float that a later node can use.
#[derive(Clone)]
struct Wire {
    text: String,
    /// Roughly how many nodes the reference evaluates for it.
    cost: u32,
    /// Whether it holds a derivative. Finite differences of those are too rough to compare with.
    is_derived: bool,
}

const NODES: usize = 7;
const MOST_COST: u32 = 60;

/// The node types of the first release, which `defaults.txt` lists first. Drawing from the registry
/// would let each new node deal every graph afresh, and now and then one puts a test point on a
/// tie, where there is no one right answer.
static TYPES: LazyLock<Vec<&NodeType>> = LazyLock::new(|| {
    let lines = include_str!("../frozen/defaults.txt").lines();
    let names = lines.filter_map(|line| line.strip_prefix('@')?.split(' ').next());
    names.take(50).map(|name| nodes::find(name).expect("a frozen node stays")).collect()
});

/// A graph of a few nodes, each working on earlier ones.
pub fn graph(seed: u64) -> Batch {
    let mut random = fastrand::Rng::with_seed(seed);
    let domain = Domain::ALL[seed as usize % 3];
    let mut batch = Batch::new(format!("random graph {seed}"), domain);
    if seed.is_multiple_of(4) {
        batch.file["loop"] = 3.into();
    }
    let mut wires: Vec<Wire> = Vec::new();
    while wires.len() < NODES {
        let node = TYPES[random.usize(..TYPES.len())];
        let is_generator = matches!(node.category, Category::Noise | Category::Pattern);
        let has_subject = node.inputs.iter().any(|input| is_subject(node, input));
        if if wires.len() < 2 { !is_generator } else { !has_subject } {
            continue;
        }
        let name = format!("{}_{}", node.name, wires.len());
        let mut wire = Wire { text: format!("@{name}"), cost: 1, is_derived: false };
        let mut fields = json!({ "type": node.name });
        for input in node.inputs.iter().filter(|input| input.name != "algorithm") {
            let (low, high) = test_range(input);
            fields[input.name] = match input.kind {
                // An id must be constant over a cell.
                Kind::Number { .. }
                    if is_subject(node, input) && input.name != "id" && !wires.is_empty() =>
                {
                    let from = &wires[random.usize(wires.len().saturating_sub(3)..wires.len())];
                    wire.cost += from.cost * samples(node);
                    wire.is_derived |= from.is_derived;
                    from.text.clone().into()
                }
                Kind::Number { .. } if random.bool() => {
                    f64::from((low + (high - low) * random.f64()) as f32).into()
                }
                Kind::Count { min, .. } => random.u32(min..min + 3).into(),
                Kind::Number { .. } | Kind::Stops { .. } => continue,
                Kind::Keyword { .. } | Kind::Flag { .. } => {
                    random.choice(choices(input)).expect("a choice")
                }
            };
        }
        // Each sample adds a fold, and on a lattice point all of them cross. There is no slope to
        // agree on there, and the comparison can excuse only one fold.
        if node.name == "ambient_occlusion" {
            fields["samples"] = 1.into();
        }
        let derives = node.category == Category::Surface || node.name == "slope_warp";
        // Nothing has a derivative at the middle of `polar`, which is one of the awkward points.
        if wire.cost > MOST_COST || (derives || node.name == "polar") && wire.is_derived {
            continue;
        }
        wire.is_derived |= derives;
        let output = &node.outputs[random.usize(..node.outputs.len())];
        wire.text += &format!(".{}", output.name);
        batch.file["nodes"][&name] = fields;
        batch.file["outputs"][&name] = wire.text.clone().into();
        if output.width != Width::Parts(1) {
            let split = json!({ "type": "split", "value": wire.text });
            batch.file["nodes"][format!("{name}_parts")] = split;
            wire.text = format!("@{name}_parts.{}", if random.bool() { "x" } else { "y" });
        }
        wires.push(wire);
    }
    batch
}

/// Roughly how often a node's reference evaluates each input.
fn samples(node: &NodeType) -> u32 {
    match (node.category, node.name) {
        (_, "scatter") => 9,
        (Category::Surface, _) | (_, "fractal" | "slope_warp") => 4,
        _ => 1,
    }
}
