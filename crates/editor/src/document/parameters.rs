//! A graph's parameters, and a group's inputs.

use matgraph::nodes::Kind;
use matgraph::{Input, Node, NodeId, Parameter, free_name};

use super::nodes::map_inputs;
use super::wires::{networks_mut, uses};
use super::{Editing, Refusal, Sink};

impl Editing<'_> {
    pub(super) fn add_parameter(&mut self) {
        let name = free_name("amount", |name| self.is_parameter_taken(name));
        let (min, max) = (Some(0.0), Some(1.0));
        let parameter = Parameter { min, max, ..Parameter::new(Input::Number(0.5)) };
        self.network_mut().parameters.insert(name, parameter);
    }

    pub(super) fn expose(&mut self, id: NodeId, input: &str) -> Result<(), Refusal> {
        let (sink, document) = (Sink::Node(id, input.to_owned()), self.document.clone());
        let field = document
            .interface(self.group, id)?
            .inputs()
            .into_iter()
            .find(|field| field.name == input);
        let field = field.ok_or_else(|| Refusal(format!("there is no input `{input}`")))?;
        let is_literal = |input: &Input| !matches!(input, Input::Wire(_) | Input::Parameter(_));
        let literal = |value: &Input| value.map(&mut |part| Some(part.clone()).filter(is_literal));
        let default = sink.value(self.network()).and_then(literal).or(field.default);
        let default = default.unwrap_or(Input::Number(0.0));
        let range = match field.kind {
            Kind::Number { range, .. } if !field.is_socket => Some(range),
            _ => None,
        };
        let (min, max) = range.filter(|_| !matches!(default, Input::Color(_))).unzip();
        let note = Some(field.help.to_owned()).filter(|help| !help.is_empty());
        let name = free_name(input, |name| self.is_parameter_taken(name));
        self.network_mut().parameters.insert(
            name.clone(),
            Parameter { min, max, note, is_whole: field.is_whole, ..Parameter::new(default) },
        );
        self.set(&sink, Some(Input::Parameter(name)))
    }

    pub(super) fn rename_parameter(&mut self, old: &str, new: &str) -> Result<(), Refusal> {
        let Some(place) = self.network().parameters.get_index_of(old) else { return Ok(()) };
        if self.is_parameter_taken(new) {
            return Err(Refusal(format!(
                "a parameter or a group's input is already named `{new}`"
            )));
        }
        self.replace_parameter(old, &Input::Parameter(new.to_owned()), Some(new))?;
        _ = self.network_mut().parameters.replace_index(place, new.to_owned());
        Ok(())
    }

    /// Its default takes its place.
    pub(super) fn remove_parameter(&mut self, name: &str) -> Result<(), Refusal> {
        match self.network_mut().parameters.shift_remove(name) {
            Some(parameter) => self.replace_parameter(name, &parameter.default, None),
            None => Ok(()),
        }
    }

    /// Puts `value` wherever the parameter is used. What uses of the group gave it goes to `heir`.
    fn replace_parameter(
        &mut self,
        name: &str,
        value: &Input,
        heir: Option<&str>,
    ) -> Result<(), Refusal> {
        let replace = |input: &Input| {
            let is_use = matches!(input, Input::Parameter(used) if used == name);
            Some(if is_use { value } else { input }.clone())
        };
        map_inputs(self.network_mut(), replace)?;
        let Some(group) = self.group else {
            let groups = self.graph().groups.values_mut();
            let mut seeing = groups.filter(|group| !group.parameters.contains_key(name));
            return seeing.try_for_each(|group| map_inputs(group, replace));
        };
        for network in networks_mut(self.graph()) {
            for id in uses(network, group) {
                if let Some((given, heir)) = network.reset_input(id, name).zip(heir) {
                    network.set_input(id, heir, given)?;
                }
            }
        }
        Ok(())
    }

    /// A group's input hides a parameter of the same name, so neither may take the other's.
    pub(super) fn is_parameter_taken(&self, name: &str) -> bool {
        let mut networks = self.document.graph.networks();
        Node::KEYS.contains(&name)
            || networks.any(|(group, network)| {
                (group.is_none() || self.group.is_none() || group == self.group)
                    && network.parameters.contains_key(name)
            })
    }
}
