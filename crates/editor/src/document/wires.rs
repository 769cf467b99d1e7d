//! Wires, and the outputs that they end at.

use matgraph::{EditError, Graph, Input, Network, NodeId, Wire, free_name};

use super::nodes::map_inputs;
use super::{Editing, Refusal, Sink, Source};

impl Editing<'_> {
    pub(super) fn set(&mut self, sink: &Sink, value: Option<Input>) -> Result<(), Refusal> {
        match (sink, value) {
            (Sink::Node(id, name), Some(value)) => {
                self.network_mut().set_input(*id, name, value)?
            }
            (Sink::Node(id, name), None) => drop(self.network_mut().reset_input(*id, name)),
            (Sink::Output(name), None) if self.group.is_none() => self.remove_output(name)?,
            // A group's output stays, since its users have wires from it.
            (Sink::Output(name), value) => {
                self.network_mut().set_output(name, value.unwrap_or(Input::Number(0.0)))?;
            }
            (Sink::NewOutput, Some(value)) => {
                let name = output_name(self.network(), &value);
                self.rewire_users(Some)?;
                self.network_mut().set_output(&name, value)?;
            }
            (Sink::NewOutput, None) => {}
        }
        Ok(())
    }

    pub(super) fn connect(&mut self, from: &Source, to: &Sink) -> Result<(), Refusal> {
        // Automatic positions follow the wires, and would be others when the file is next opened.
        self.layout();
        match (from, to) {
            (Source::NewInput, Sink::Node(id, input)) => self.expose(*id, input, None),
            _ => self.set(to, Some(self.wire(from)?)),
        }
    }

    /// Connects the wires that a file held, once their nodes exist and they close no cycle.
    pub(super) fn tie_loose_wires(&mut self) {
        let (network, mut tied) = (self.network(), Vec::new());
        let nodes = network
            .nodes()
            .flat_map(|(id, node)| node.inputs().iter().map(move |it| (Some(id), it)));
        for (id, (name, input)) in nodes.chain(network.outputs().iter().map(|it| (None, it))) {
            let found = |part: &Input| match part {
                Input::Loose(text) => network.parse_wire(text).map(Input::Wire),
                _ => None,
            };
            let mut is_loose = false;
            input.walk(&mut |part| is_loose |= found(part).is_some());
            if is_loose {
                let sink = id.map_or(Sink::Output(name.clone()), |id| Sink::Node(id, name.clone()));
                tied.push((sink, input.map(&mut |part| found(part).or(Some(part.clone())))));
            }
        }
        tied.into_iter().for_each(|(sink, input)| _ = self.set(&sink, input));
    }

    /// What an input is set to, to have a wire from `source`.
    pub(super) fn wire(&self, source: &Source) -> Result<Input, Refusal> {
        match source {
            Source::Node(node, output) => {
                let first = self.document.interface(self.group, *node).ok();
                let first = first.and_then(|interface| interface.first_output());
                let output = (first != Some(output) && !output.is_empty()).then(|| output.clone());
                Ok(Input::Wire(Wire { node: *node, output }))
            }
            Source::Input(name) => Ok(Input::Parameter(name.clone())),
            Source::NewInput => Err(Refusal("a new input needs a node's input to feed".to_owned())),
        }
    }

    pub(super) fn kind(&self, id: NodeId) -> Result<&str, Refusal> {
        Ok(self.network().node(id).ok_or(EditError::NoSuchNode)?.kind())
    }

    /// Sets the first of a node's inputs that `wire` suits: a socket if one will do.
    pub(super) fn feed(&mut self, id: NodeId, wire: &Input) -> Result<(), Refusal> {
        let mut all = self.document.interface(self.group, id)?.inputs();
        all.retain(|field| field.takes_wire());
        // A mask says how much of something shows.
        let is_mask = matches!(wire, Input::Wire(Wire { output: Some(name), .. }) if name == "mask" || name == "alpha");
        let is_blend = matches!(self.kind(id)?, "blend" | "layer");
        all.sort_by_key(|field| {
            (!(is_mask && is_blend && ["t", "mask"].contains(&field.name)), !field.is_socket)
        });
        let sinks: Vec<_> = all.iter().map(|it| Sink::Node(id, it.name.to_owned())).collect();
        let none = format!("`{}` has no input for a wire", self.kind(id)?);
        self.first_sound(sinks.into_iter().map(|sink| (sink, wire.clone())), none)
    }

    /// Wires `sink` from the first of a node's outputs that suits it.
    pub(super) fn connect_first_fit(&mut self, id: NodeId, sink: &Sink) -> Result<(), Refusal> {
        let mut all = self.document.interface(self.group, id)?.outputs();
        // An output that has the sink's name, such as `normal`, is the one meant.
        let (Sink::Node(_, wanted) | Sink::Output(wanted)) = sink else {
            let first = all.first().map_or("", |first| first.name).to_owned();
            return self.connect(&Source::Node(id, first), sink);
        };
        all.sort_by_key(|output| output.name != wanted);
        let wires = all.iter().map(|output| self.wire(&Source::Node(id, output.name.to_owned())));
        let wires: Vec<_> = wires.collect::<Result<_, _>>()?;
        let none = format!("`{}` has no output", self.kind(id)?);
        self.first_sound(wires.into_iter().map(|wire| (sink.clone(), wire)), none)
    }

    /// Makes the first of some settings that adds no error, or else says what is wrong with the
    /// first of all.
    fn first_sound(
        &mut self,
        settings: impl Iterator<Item = (Sink, Input)>,
        none: String,
    ) -> Result<(), Refusal> {
        let (before, mut refusal) = (self.document.clone(), None);
        let errors = before.graph.outline().errors;
        for (sink, value) in settings {
            self.set(&sink, Some(value))?;
            match self.document.graph.outline().errors.iter().find(|it| !errors.contains(it)) {
                Some(error) => _ = refusal.get_or_insert_with(|| error.into()),
                None => return Ok(()),
            }
            self.document = before.clone();
        }
        Err(refusal.unwrap_or(Refusal(none)))
    }

    pub(super) fn insert(&mut self, id: NodeId, sink: &Sink) -> Result<(), Refusal> {
        let wire = sink.value(self.network()).cloned();
        self.feed(id, &wire.ok_or_else(|| Refusal("there is no wire there".to_owned()))?)?;
        self.connect_first_fit(id, sink)?;
        self.make_room(id);
        Ok(())
    }

    pub(super) fn rename_output(&mut self, old: &str, new: &str) -> Result<(), Refusal> {
        self.rewire_users(|output| Some(if output == old { new.to_owned() } else { output }))?;
        Ok(self.network_mut().rename_output(old, new)?)
    }

    pub(super) fn remove_output(&mut self, name: &str) -> Result<(), Refusal> {
        self.rewire_users(|output| Some(output).filter(|output| output != name))?;
        self.network_mut().remove_output(name);
        Ok(())
    }

    /// Before a group's outputs change, makes each wire from a use of it name the output that
    /// `rename` gives, or cuts it.
    fn rewire_users(&mut self, rename: impl Fn(String) -> Option<String>) -> Result<(), Refusal> {
        let Some(group) = self.group else { return Ok(()) };
        let first = self.document.graph.first_output(group).map(str::to_owned);
        for network in networks_mut(self.graph()) {
            let uses = uses(network, group);
            map_inputs(network, |input| match input {
                Input::Wire(wire) if uses.contains(&wire.node) => {
                    let (output, part) = wire.output_and_part();
                    let output = rename(output.or(first.as_deref())?.to_owned())?;
                    Some(named_wire(wire.node, &output, part))
                }
                _ => Some(input.clone()),
            })?;
        }
        Ok(())
    }
}

pub(super) fn named_wire(node: NodeId, output: &str, part: Option<&str>) -> Input {
    let output = part.map_or_else(|| output.to_owned(), |part| format!("{output}.{part}"));
    Input::Wire(Wire { node, output: Some(output) })
}

pub(super) fn networks_mut(graph: &mut Graph) -> impl Iterator<Item = &mut Network> {
    [&mut graph.main].into_iter().chain(graph.groups.values_mut())
}

/// A network's nodes of one type or group.
pub(super) fn uses(network: &Network, kind: &str) -> Vec<NodeId> {
    network.nodes().filter(|(_, node)| node.kind() == kind).map(|(id, _)| id).collect()
}

/// A name for what a wire carries, as an input's or an output's.
pub(super) fn wire_name(network: &Network, value: &Input) -> String {
    match value {
        Input::Wire(wire) => network.wire_text(wire).replace('.', "_"),
        Input::Parameter(name) => name.clone(),
        _ => "value".to_owned(),
    }
}

fn output_name(network: &Network, value: &Input) -> String {
    // A known name would bring a width and a meaning that were not asked for.
    let is_known = |name: &str| matgraph::material::known(name).is_some();
    free_name(&wire_name(network, value), |name| {
        is_known(name) || network.outputs().contains_key(name)
    })
}
