//! A network as cards with sockets, and the wires between them.

use egui::{Vec2, vec2};
use indexmap::IndexMap;
use matgraph::nodes::{Category, Kind, Width};
use matgraph::{Graph, Input, Network, Node, NodeId, material};
use rustc_hash::FxBuildHasher;

use super::{Item, Sink, Source};

/// The sizes of a card's parts, in the canvas's units.
pub(crate) mod measure {
    pub(crate) const WIDTH: f32 = 132.0;
    pub(crate) const HEADER: f32 = 38.0;
    pub(crate) const PICTURE: f32 = 120.0;
    pub(crate) const MARGIN: f32 = 6.0;
    pub(crate) const ROW: f32 = 20.0;
    /// From one card to the next along a wire.
    pub(crate) const GAP: f32 = 56.0;
}

#[derive(Clone, Debug)]
pub(crate) struct Port<End> {
    pub(crate) end: End,
    pub(crate) label: String,
    pub(crate) help: String,
    /// Its parts, where its description fixes them.
    pub(crate) width: Option<usize>,
    pub(crate) takes_material: bool,
    pub(crate) is_wired: bool,
    /// Whether it is set to one of the graph's parameters.
    pub(crate) is_parameter: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Card {
    pub(crate) item: Item,
    pub(crate) title: String,
    pub(crate) subtitle: String,
    /// `None` for all but built-in nodes.
    pub(crate) category: Option<Category>,
    pub(crate) is_muted: bool,
    pub(crate) inputs: Vec<Port<Sink>>,
    /// The inputs that show only while a wire is held over the card.
    pub(crate) more_inputs: Vec<Port<Sink>>,
    pub(crate) outputs: Vec<Port<Source>>,
}

/// A wire, between rows of two cards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) from: (Item, usize),
    pub(crate) to: (Item, usize),
    /// Whether it carries one part of its source, or feeds one part of its input.
    pub(crate) is_partial: bool,
    /// Whether it is part of a cycle, and so carries nothing.
    pub(crate) is_cut: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Board {
    pub(crate) cards: IndexMap<Item, Card, FxBuildHasher>,
    pub(crate) links: Vec<Link>,
}

impl<End> Port<End> {
    fn new(end: End, label: &str, help: &str, width: Option<usize>) -> Self {
        Self {
            end,
            label: label.to_owned(),
            help: help.to_owned(),
            width,
            takes_material: false,
            is_wired: false,
            is_parameter: false,
        }
    }
}

impl Card {
    fn new(item: Item, title: &str, subtitle: &str) -> Self {
        Self {
            item,
            title: title.to_owned(),
            subtitle: subtitle.to_owned(),
            category: None,
            is_muted: false,
            inputs: Vec::new(),
            more_inputs: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// The rows that are always shown. Inputs and outputs share them.
    pub(crate) fn rows(&self) -> usize {
        self.inputs.len().max(self.outputs.len())
    }

    /// The output that its picture is of: the first that is used.
    pub(crate) fn shown_output(&self) -> usize {
        self.outputs.iter().position(|port| port.is_wired).unwrap_or(0)
    }

    /// From the top of the card to the middle of a row.
    pub(crate) fn row_offset(&self, row: usize) -> f32 {
        let picture = self.item.node().map_or(0.0, |_| measure::PICTURE + measure::MARGIN);
        measure::HEADER + picture + 4.0 + (row as f32 + 0.5) * measure::ROW
    }

    pub(crate) fn size(&self) -> Vec2 {
        vec2(measure::WIDTH, self.row_offset(self.rows()) - 0.5 * measure::ROW + 4.0)
    }

    fn of_node(graph: &Graph, id: NodeId, node: &Node, is_wired: impl Fn(&Input) -> bool) -> Self {
        let mut card = Self::new(Item::Node(id), node.name(), node.kind());
        card.is_muted = node.is_muted();
        let Some(interface) = graph.interface(node) else {
            // A node of an unknown type still shows its wires.
            for (name, _) in node.inputs().iter().filter(|(_, input)| is_wired(input)) {
                let port = Port::new(Sink::Node(id, name.clone()), name, "", None);
                card.inputs.push(Port { is_wired: true, ..port });
            }
            card.outputs.push(Port::new(Source::Node(id, String::new()), "?", "", None));
            return card;
        };
        card.category = interface.category();
        let all = interface.inputs();
        let choice = all.iter().find(|field| {
            matches!(field.kind, Kind::Keyword { .. }) && ["op", "mode"].contains(&field.name)
        });
        if let Some(field) = choice
            && let Some(Input::Keyword(word)) =
                node.inputs().get(field.name).or(field.default.as_ref())
        {
            card.subtitle = format!("{} · {word}", node.kind());
        }
        for field in &all {
            let end = Sink::Node(id, field.name.to_owned());
            let mut port = Port::new(end, field.name, field.help, field.width);
            port.takes_material = matches!(field.kind, Kind::Number { width: Width::Material, .. });
            port.is_wired = node.inputs().get(field.name).is_some_and(&is_wired);
            port.is_parameter = matches!(node.inputs().get(field.name), Some(Input::Parameter(_)));
            if field.is_socket || port.is_wired || port.is_parameter {
                card.inputs.push(port);
            } else if field.takes_wire() {
                card.more_inputs.push(port);
            }
        }
        let ports = interface.outputs().into_iter().map(|output| {
            Port::new(
                Source::Node(id, output.name.to_owned()),
                output.name,
                output.help,
                output.width,
            )
        });
        card.outputs = ports.collect();
        if interface.gathers_material() {
            card.outputs.push(Port::new(
                Source::Node(id, String::new()),
                material::WHOLE,
                "All its maps on one wire.",
                None,
            ));
        }
        if let Some(category) = card.category.filter(|_| card.subtitle == card.title) {
            card.subtitle = format!("{category:?}").to_lowercase();
        }
        card
    }

    fn of_inputs(network: &Network) -> Self {
        let mut card = Self::new(Item::Inputs, "Inputs", "of the group");
        let ports = network.parameters.iter().map(|(name, input)| {
            Port::new(Source::Input(name.clone()), name, input.note.as_deref().unwrap_or(""), None)
        });
        card.outputs = ports.collect();
        card.outputs.push(Port::new(Source::NewInput, "new…", "Wire this to add an input.", None));
        card
    }

    fn of_outputs(network: &Network, is_group: bool, is_wired: impl Fn(&Input) -> bool) -> Self {
        let (mut card, known) = match is_group {
            true => (Self::new(Item::Outputs, "Outputs", "of the group"), &[][..]),
            false => (Self::new(Item::Outputs, "Material", "outputs"), material::OUTPUTS),
        };
        let others = network.outputs().keys().map(|name| (name.as_str(), None));
        let whole = (!is_group).then_some((material::WHOLE, None));
        let known: Vec<_> =
            whole.into_iter().chain(known.iter().map(|it| (it.name, Some(it.width())))).collect();
        let others = others.filter(|(name, _)| known.iter().all(|known| known.0 != *name));
        for (name, width) in known.iter().copied().chain(others) {
            let port = Port::new(Sink::Output(name.to_owned()), name, "", width);
            let is_wired = network.outputs().get(name).is_some_and(&is_wired);
            card.inputs.push(Port { is_wired, takes_material: name == material::WHOLE, ..port });
        }
        card.inputs.push(Port::new(Sink::NewOutput, "new…", "Wire this to add an output.", None));
        card
    }
}

impl Board {
    pub(crate) fn new(graph: &Graph, group: Option<&str>) -> Self {
        let mut board = Self::default();
        let Some(network) = graph.network(group) else { return board };
        let is_wired = |input: &Input| !sources(graph, group, input).is_empty();
        let cards = network.nodes().map(|(id, node)| Card::of_node(graph, id, node, is_wired));
        let cards = cards.chain(group.map(|_| Card::of_inputs(network)));
        let cards = cards.chain([Card::of_outputs(network, group.is_some(), is_wired)]);
        board.cards.extend(cards.map(|card| (card.item, card)));

        for card in board.cards.values() {
            for (row, port) in card.inputs.iter().enumerate().filter(|(_, port)| port.is_wired) {
                let Some(input) = port.end.value(network) else { continue };
                for (source, is_part) in sources(graph, group, input) {
                    let is_partial = is_part || matches!(input, Input::List(_));
                    let is_cut = matches!(input, Input::Loose(_));
                    let link = |from| Link { from, to: (card.item, row), is_partial, is_cut };
                    board.links.extend(board.find_source(&source).map(link));
                }
            }
        }
        for link in &board.links {
            board.cards[&link.from.0].outputs[link.from.1].is_wired = true;
        }
        board
    }

    /// The card and row that a source is on.
    pub(crate) fn find_source(&self, source: &Source) -> Option<(Item, usize)> {
        let item = if let Source::Node(id, _) = source { Item::Node(*id) } else { Item::Inputs };
        Some((item, self.cards.get(&item)?.outputs.iter().position(|port| port.end == *source)?))
    }

    /// The card and row that a sink is on, if it is always shown.
    pub(crate) fn find_sink(&self, sink: &Sink) -> Option<(Item, usize)> {
        let item = if let Sink::Node(id, _) = sink { Item::Node(*id) } else { Item::Outputs };
        Some((item, self.cards.get(&item)?.inputs.iter().position(|port| port.end == *sink)?))
    }

    pub(crate) fn source(&self, link: &Link) -> &Source {
        &self.cards[&link.from.0].outputs[link.from.1].end
    }

    pub(crate) fn sink(&self, link: &Link) -> &Sink {
        &self.cards[&link.to.0].inputs[link.to.1].end
    }
}

impl Sink {
    /// What it is set to.
    pub(crate) fn value<'a>(&self, network: &'a Network) -> Option<&'a Input> {
        match self {
            Self::Node(id, name) => network.node(*id)?.inputs().get(name),
            Self::Output(name) => network.outputs().get(name),
            Self::NewOutput => None,
        }
    }
}

/// Where an input's wires come from, and whether each takes only a part.
fn sources(graph: &Graph, group: Option<&str>, input: &Input) -> Vec<(Source, bool)> {
    let mut found = Vec::new();
    let Some(network) = graph.network(group) else { return found };
    input.walk(&mut |part| {
        let wire = match part {
            Input::Wire(wire) => Some(wire.clone()),
            Input::Loose(text) => network.parse_wire(text),
            Input::Parameter(name) if group.is_some() && network.parameters.contains_key(name) => {
                return found.push((Source::Input(name.clone()), false));
            }
            _ => None,
        };
        if let Some((wire, node)) = wire.as_ref().and_then(|it| Some((it, network.node(it.node)?)))
        {
            // What follows an output, or stands in its place, is a part or a material's map.
            let (written, interface) = (wire.output.as_deref(), graph.interface(node));
            let outputs = interface.map(|it| it.outputs()).unwrap_or_default();
            let is_named = |name: &&str| {
                written
                    .and_then(|it| it.strip_prefix(name))
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            };
            let named =
                outputs.iter().map(|it| it.name).filter(is_named).max_by_key(|name| name.len());
            let output = named.or(interface.and_then(|it| it.first_output())).unwrap_or_default();
            let is_part = interface.is_some() && written.is_some_and(|it| it != output);
            found.push((Source::Node(wire.node, output.to_owned()), is_part));
        }
    });
    found
}
