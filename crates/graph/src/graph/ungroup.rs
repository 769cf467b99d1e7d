//! Replacing one use of a group by the group's nodes, as an edit.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::expand::{Expander, Named, Scope};
use super::{EditError, Graph, Input, Network, Node, NodeId, Wire, free_name};

/// Why [`Graph::ungroup`] was refused. The graph is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum UngroupError {
    #[error("`{0}` is not a group")]
    NotAGroup(String),
    #[error("the input `{0}` here would hide the parameter `{0}`")]
    HiddenParameter(String),
    #[error(
        "a wire takes part of a colour or a parameter, or all the outputs at once: use a `split` or a `material`"
    )]
    PartOfConstant,
    #[error(transparent)]
    Edit(#[from] EditError),
}

impl Graph {
    /// Replaces a use of a group, in the network `outer`, by copies of the group's nodes. It gives
    /// each of those nodes with its copy. The group itself stays, and no result changes.
    pub fn ungroup(
        &mut self,
        outer: Option<&str>,
        id: NodeId,
    ) -> Result<Vec<(NodeId, NodeId)>, UngroupError> {
        let original = self.network(outer).ok_or(EditError::NoSuchNode)?;
        let instance = original.node(id).ok_or(EditError::NoSuchNode)?;
        let group = self.interface(instance).and_then(|interface| interface.group());
        let group = (group.filter(|(name, _)| outer != Some(name)))
            .ok_or_else(|| UngroupError::NotAGroup(instance.name().to_owned()))?;

        let mut network = original.clone();
        // The use gives up its name first, since one of its nodes may have the same.
        network.rename_node(id, &free_name(" ", |name| original.find(name).is_some()))?;
        // The copies are added in the file's order, and wired in the order of their wires.
        let add = |(id, node): (NodeId, &Node)| Ok((id, network.add_unwired_copy(node)?));
        let copies: Vec<_> = group.1.nodes().map(add).collect::<Result<_, EditError>>()?;
        let mut copier = Copier {
            main: &self.main,
            outer_group: outer.map(|_| original),
            network,
            copies: copies.iter().copied().collect(),
            error: None,
        };
        let given = instance.inputs().iter().map(|(name, input)| (name.as_str(), input)).collect();
        let outputs = Scope::of_group(&mut copier, group, given).expand(&mut copier);
        let Copier { mut network, error, .. } = copier;
        error.map_or(Ok(()), Err)?;

        let (before, is_lost) = (network.clone(), Cell::new(false));
        network.redirect(id, |wire| {
            let Some(whole) = outputs.of(wire) else {
                // It takes a part of a material, or all the outputs as one.
                let material = outputs
                    .of(&Wire { node: id, output: None })
                    .filter(|it| matches!(it, Input::Wire(_)));
                let part = material
                    .zip(wire.output.as_ref())
                    .and_then(|(whole, part)| self.part_of(&before, whole, part));
                is_lost.set(is_lost.get() || part.is_none());
                return part;
            };
            let Some(part) = wire.output_and_part().1 else { return Some(whole.clone()) };
            let part = self.part_of(&before, whole, part);
            is_lost.set(is_lost.get() || part.is_none());
            part
        });
        if is_lost.get() {
            return Err(UngroupError::PartOfConstant);
        }
        network.remove_node(id)?;
        *self.network_mut(outer).ok_or(EditError::NoSuchNode)? = network;
        Ok(copies)
    }

    /// One part of a value, if it can be written without another node.
    fn part_of(&self, network: &Network, whole: &Input, part: &str) -> Option<Input> {
        match whole {
            Input::Wire(wire) if wire.output_and_part().1.is_none() => {
                let first = || self.interface(network.node(wire.node)?)?.first_output();
                let output = wire.output.as_deref().or_else(first)?;
                Some(Input::Wire(Wire {
                    node: wire.node,
                    output: Some(format!("{output}.{part}")),
                }))
            }
            Input::List(items) => {
                items.get(Wire::PARTS.iter().position(|&name| name == part)?).cloned()
            }
            // A float is every part of itself.
            Input::Wire(_) | Input::Number(_) => Some(whole.clone()),
            _ => None,
        }
    }
}

/// Expands a group into the network that uses it.
struct Copier<'g> {
    main: &'g Network,
    /// That network as it was, if it is itself a group, whose inputs can hide parameters.
    outer_group: Option<&'g Network>,
    network: Network,
    /// For each of the group's nodes, its copy in `network`.
    copies: FxHashMap<NodeId, NodeId>,
    error: Option<UngroupError>,
}

impl<'g> Copier<'g> {
    /// An input from inside the group, as it is written outside.
    fn outside(&mut self, scope: &Scope<'g, Self>, input: &Input) -> Input {
        let copy = input.map(&mut |part| match part {
            Input::Wire(wire) => {
                Some(Input::Wire(Wire { node: self.copies[&wire.node], ..wire.clone() }))
            }
            Input::Parameter(name) => match scope.look_up(self.main, name) {
                Some(Named::Input(&bound)) => Some(bound.clone()),
                Some(Named::Parameter(_)) | None => {
                    let hides = |outer: &Network| {
                        [name, name.trim()].iter().any(|&name| outer.parameters.contains_key(name))
                    };
                    if self.outer_group.is_some_and(hides) {
                        self.error = Some(UngroupError::HiddenParameter(name.clone()));
                    }
                    Some(part.clone())
                }
            },
            _ => Some(part.clone()),
        });
        copy.expect("no part is left out")
    }
}

impl<'g> Expander<'g> for Copier<'g> {
    type Binding = &'g Input;
    type Node = ();
    type Output = Input;

    fn default(&mut self, _: &'g str, _: &'g str, default: &'g Input) -> &'g Input {
        default
    }

    fn node(&mut self, scope: &Scope<'g, Self>, id: NodeId, node: &'g Node) -> Option<()> {
        for (name, input) in node.inputs() {
            let input = self.outside(scope, input);
            if let Err(error) = self.network.set_input(self.copies[&id], name, input) {
                self.error = Some(error.into());
            }
        }
        Some(())
    }

    fn output(&mut self, scope: &Scope<'g, Self>, _: &'g str, value: &'g Input) -> Input {
        self.outside(scope, value)
    }
}
