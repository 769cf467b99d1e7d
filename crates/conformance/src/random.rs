//! Seeded random graphs, which meet the combinations that nobody thought of.

use matgraph::Domain;
use matgraph::nodes::{Category, InputType, Kind, NodeType, Width};
use serde_json::json;

use crate::cases::{
    Batch, POINTWISE, bare, choices, differentiates, is_further, is_subject, pointwise_inputs,
    test_range,
};

/// A float that a later node can use.
#[derive(Clone)]
struct Wire {
    text: String,
    /// Roughly how many nodes the reference evaluates for it.
    cost: u32,
}

const NODES: usize = 7;
const GENERATORS: usize = 2;
const MOST_COST: u32 = 60;

/// A graph of a few nodes of any types, each working on earlier ones.
///
/// The seed picks the domain and one of the types in turn, so a run of as many seeds as there are
/// types has them all, and four such runs have each in every domain. Nothing here avoids ties:
/// the [reference](crate::reference::Reference::is_tie) finds them.
pub fn graph(seed: u64) -> Batch {
    let mut random = fastrand::Rng::with_seed(seed);
    let (round, turn) = (seed as usize / POINTWISE.len(), seed as usize % POINTWISE.len());
    let mut batch =
        Batch::new(format!("random graph {seed}"), Domain::ALL[(round + turn) % Domain::ALL.len()]);
    batch.may_tie = true;
    if seed.is_multiple_of(4) {
        batch.file["loop"] = 3.into();
    }
    let mut wires: Vec<Wire> = Vec::new();
    // Generators come first, and the seed's own type directly after, so that it always fits.
    while wires.len() < NODES {
        let is_own = wires.len() == GENERATORS;
        let node = POINTWISE[if is_own { turn } else { random.usize(..POINTWISE.len()) }];
        let is_generator = !node.inputs.iter().any(|input| input.is_socket);
        if !is_own && is_generator != (wires.len() < GENERATORS) {
            continue;
        }
        let name = format!("{}_{}", node.name, wires.len());
        let mut wire = Wire { text: format!("@{name}"), cost: 1 };
        let mut fields = bare(node);
        for input in
            pointwise_inputs(node).filter(|input| input.name != "algorithm" && !is_further(input))
        {
            let (low, high) = test_range(input);
            fields[input.name] = match input.kind {
                Kind::Number { .. } if takes_wire(node, input) && !wires.is_empty() => {
                    let from = &wires[random.usize(wires.len().saturating_sub(3)..wires.len())];
                    wire.cost += from.cost * samples(node);
                    from.text.clone().into()
                }
                Kind::Number { .. } if random.bool() => {
                    f64::from((low + (high - low) * random.f64()) as f32).into()
                }
                Kind::Count { min, .. } => random.u32(min..min + 3).into(),
                Kind::Number { .. } | Kind::Stops { .. } | Kind::Text { .. } => continue,
                Kind::Keyword { .. } | Kind::Flag { .. } => {
                    random.choice(choices(input)).expect("a choice")
                }
            };
        }
        // The reference takes finite differences, which are too rough to take again.
        let mut inputs = fields.as_object().expect("a node").values();
        let is_twice = differentiates(node) && inputs.any(|input| batch.holds_derivative(input));
        if wire.cost > MOST_COST || is_twice {
            continue;
        }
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

fn takes_wire(node: &NodeType, input: &InputType) -> bool {
    input.is_socket || is_subject(node, input)
}

/// Roughly how often a node's reference evaluates each input.
fn samples(node: &NodeType) -> u32 {
    match (node.category, node.name) {
        (_, "scatter") => 9,
        (Category::Surface, _) | (_, "fractal" | "slope_warp") => 4,
        _ => 1,
    }
}
