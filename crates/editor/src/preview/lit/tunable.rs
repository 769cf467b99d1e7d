//! A graph in which every number that the user can drag now is a parameter, so that a drag compiles nothing.
//!
//! Only the numbers in the inspector are lifted. With all of them, nothing would fold away, and the
//! shaders would be several times as slow to compile and to run.

use matgraph::nodes::Kind;
use matgraph::{Graph, Grid, Input, InputPort, Network, Options, Parameter, Settings, material};
use matgraph_export::Error;

use super::Request;
use crate::document::Item;
use crate::preview::at_time;
use crate::scene::{draft, hash, structure};

/// The group in view, and the one item that is selected there.
#[derive(Clone, Default, Hash)]
pub(crate) struct Focus {
    pub(crate) group: Option<String>,
    pub(crate) item: Option<Item>,
}

pub(super) struct Tunable {
    pub(super) graph: Graph,
    /// The same for two graphs that the same shaders can draw.
    pub(super) key: u64,
}

impl Tunable {
    pub(super) fn new(request: &Request, focus: &Focus) -> Self {
        let mut graph = Graph::clone(&request.graph);
        let mut lifted = Lifted(Vec::new());
        lifted.lift_focus(&request.graph, &mut graph, focus);
        graph.main.parameters.extend(lifted.0);
        let key = hash((structure(&graph), request.subject.is_plane(), fallback_ranges(request)));
        Self { graph, key }
    }

    pub(super) fn settings(&self, time: f64) -> Settings {
        let parameters = self
            .graph
            .main
            .parameters
            .iter()
            .map(|(name, it)| (name.clone(), it.default.numbers()));
        Settings { time, seed: Some(self.graph.seed), parameters: parameters.collect() }
    }

    /// Whether it still gives what `plain` does. A few nodes limit a parameter more than a number, as
    /// `scatter` does its size.
    pub(super) fn is_faithful(&self, plain: &Graph, time: f64) -> bool {
        let survey = |graph: &Graph| {
            let (mut sampler, grid) =
                (draft(graph).sampler(&Options::default()).ok()?, Grid::image(23, 19));
            sampler.set(&at_time(time)).ok()?;
            let mut planes = vec![0.0; grid.samples() * sampler.program().channels().len()];
            sampler.grid(&grid, &mut planes);
            Some(planes)
        };
        let Some((own, plain)) = survey(&self.graph).zip(survey(plain)) else { return false };
        // Rounding can move a sample across an edge.
        100 * own
            .iter()
            .zip(&plain)
            .filter(|&(own, plain)| (own - plain).abs() > 0.01 * plain.abs().max(1.0))
            .count()
            <= own.len()
    }
}

/// The ranges of the outputs that stand in for a missing colour or displacement, which are compiled in.
fn fallback_ranges(request: &Request) -> Vec<Option<[u32; 2]>> {
    let graph = &request.graph;
    let names = material::color_output(graph)
        .into_iter()
        .chain(material::relief_output(graph).map(str::to_owned));
    let range =
        |name: String| material::shown_range::<Error>(&draft(graph), &name, &at_time(0.0)).ok();
    let names = names.filter(|name| name != "albedo" && name != "displacement");
    names
        .map(|name| range(name).map(|range| [range.start().to_bits(), range.end().to_bits()]))
        .collect()
}

/// The new parameters.
struct Lifted(Vec<(String, Parameter)>);

impl Lifted {
    /// Changes `graph`, which is a copy of `plain`.
    fn lift_focus(
        &mut self,
        plain: &Graph,
        graph: &mut Graph,
        Focus { group, item }: &Focus,
    ) -> Option<()> {
        let (group, network) = (group.as_deref(), plain.network(group.as_deref())?);
        match item {
            Some(Item::Node(id)) => {
                let node = network.node(*id)?;
                for port in plain.interface(node)?.inputs() {
                    if let Some(new) = node
                        .inputs()
                        .get(port.name)
                        .or(port.default.as_ref())
                        .and_then(|it| self.lift_port(&port, it))
                    {
                        graph.network_mut(group)?.set_input(*id, port.name, new).ok()?;
                    }
                }
            }
            Some(Item::Outputs) => {
                for (name, value) in network.outputs() {
                    graph.network_mut(group)?.set_output(name, self.lift(value, 1.0)).ok()?;
                }
            }
            // The sliders of a group's inputs set what its uses leave out.
            _ => {
                for port in plain.interface_of_kind(group?)?.inputs() {
                    let Some(new) = self.lift_port(&port, port.default.as_ref()?) else { continue };
                    for (outer, network) in plain.networks() {
                        let uses = Network::nodes(network).filter(|(_, it)| {
                            Some(it.kind()) == group && !it.inputs().contains_key(port.name)
                        });
                        for (id, _) in uses {
                            graph.network_mut(outer)?.set_input(id, port.name, new.clone()).ok()?;
                        }
                    }
                }
            }
        }
        Some(())
    }

    fn lift_port(&mut self, port: &InputPort, value: &Input) -> Option<Input> {
        match (port.kind, value) {
            // A seed is exact only as a number of 32 bits or less, which a parameter is not.
            (_, Input::Number(number)) if number.abs() > 16_777_216.0 => None,
            (Kind::Number { range, .. }, _) => Some(self.lift(value, range.1)),
            // Only constant stops are sorted by the compiler.
            (Kind::Stops { .. }, Input::List(stops))
                if stops.is_sorted_by_key(|it| it.numbers().first().copied()) =>
            {
                Some(self.lift(value, 1.0))
            }
            _ => None,
        }
    }

    /// `usual` is where the value's slider ends.
    fn lift(&mut self, value: &Input, usual: f64) -> Input {
        let lifted = value.map(&mut |part| {
            let highest = match *part {
                Input::Number(number) if number > usual => number.log2().ceil().exp2(),
                Input::Number(_) | Input::Color(_) => usual,
                _ => return Some(part.clone()),
            };
            // The editor gives no name a dot.
            let name = format!("dragged.{}", self.0.len());
            self.0.push((
                name.clone(),
                Parameter { max: Some(highest), ..Parameter::new(part.clone()) },
            ));
            Some(Input::Parameter(name))
        });
        lifted.expect("nothing is left out")
    }
}
