//! A graph's parameters, and a group's inputs.

use matgraph::nodes::Kind;
use matgraph::{Input, Node, NodeId, Parameter, free_name};

use super::nodes::map_inputs;
use super::wires::{networks_mut, uses};
use super::{Document, Editing, Refusal, Sink};

impl Editing<'_> {
    pub(super) fn add_parameter(&mut self) {
        let name = free_name("amount", |name| self.is_parameter_taken(name));
        let (min, max) = (Some(0.0), Some(1.0));
        let parameter = Parameter { min, max, ..Parameter::new(Input::Number(0.5)) };
        self.network_mut().parameters.insert(name, parameter);
    }

    pub(super) fn expose(
        &mut self,
        id: NodeId,
        input: &str,
        name: Option<&str>,
    ) -> Result<(), Refusal> {
        name.map_or(Ok(()), |name| self.check_free(name))?;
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
        let name = free_name(name.unwrap_or(input), |name| self.is_parameter_taken(name));
        self.network_mut().parameters.insert(
            name.clone(),
            Parameter { min, max, note, is_whole: field.is_whole, ..Parameter::new(default) },
        );
        self.set(&sink, Some(Input::Parameter(name)))
    }

    pub(super) fn rename_parameter(&mut self, old: &str, new: &str) -> Result<(), Refusal> {
        let Some(place) = self.network().parameters.get_index_of(old) else { return Ok(()) };
        self.check_free(new)?;
        self.replace_parameter(old, &Input::Parameter(new.to_owned()), Some(new))?;
        _ = self.network_mut().parameters.replace_index(place, new.to_owned());
        Ok(())
    }

    /// One that changes its section goes to the end of that, and one that changes its width leaves the variants.
    pub(super) fn set_parameter(&mut self, name: String, parameter: Parameter) {
        let (section, width) = (parameter.section.clone(), parameter.default.numbers().len());
        let parameters = &mut self.network_mut().parameters;
        let (place, old) = parameters.insert_full(name.clone(), parameter);
        let last = parameters
            .values()
            .enumerate()
            .rposition(|(at, it)| at != place && it.section == section);
        if old.as_ref().is_some_and(|old| old.section != section) {
            let end = if section.is_some() { parameters.len() - 1 } else { 0 };
            parameters.move_index(place, last.map_or(end, |last| last + usize::from(last < place)));
        }
        if self.group.is_none() && old.is_some_and(|old| old.default.numbers().len() != width) {
            self.pass_on_variants(&name, None);
        }
    }

    /// At the end of its section, it joins the next one rather than moving.
    pub(super) fn move_parameter(&mut self, from: usize, to: usize) {
        let parameters = &mut self.network_mut().parameters;
        match parameters.get_index(from).zip(parameters.get_index(to)) {
            Some(((_, own), (_, other))) if own.section == other.section => {
                parameters.move_index(from, to)
            }
            Some((_, (_, other))) => parameters[from].section = other.section.clone(),
            None => {}
        }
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
            self.pass_on_variants(name, heir);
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

    fn check_free(&self, name: &str) -> Result<(), Refusal> {
        match self.is_parameter_taken(name) {
            true => {
                Err(Refusal(format!("a parameter or a group's input is already named `{name}`")))
            }
            false => Ok(()),
        }
    }

    pub(super) fn is_parameter_taken(&self, name: &str) -> bool {
        self.document.is_parameter_taken(self.group, name)
    }
}

impl Document {
    /// A group's input hides a parameter of the same name, so neither may take the other's.
    pub(crate) fn is_parameter_taken(&self, within: Option<&str>, name: &str) -> bool {
        Node::KEYS.contains(&name)
            || self.graph.networks().any(|(group, network)| {
                (group.is_none() || within.is_none() || group == within)
                    && network.parameters.contains_key(name)
            })
    }
}
