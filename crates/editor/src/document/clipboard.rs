//! Copying and pasting. What is copied is a whole graph file, and any graph file can be pasted.

use std::sync::Arc;

use egui::{Pos2, Vec2};
use matgraph::{Graph, Input, Network, NodeId, free_name};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::edit::Made;
use super::groups::is_kind;
use super::imports::used_imports;
use super::nodes::{copy_input, copy_nodes};
use super::{Board, CanvasLayout, Document, Editing, Frame, Item, Refusal};

/// From a card to its duplicate.
const OFFSET: Vec2 = Vec2::splat(36.0);

impl Document {
    /// A graph file that holds the items, and the groups, imports and parameters that they use.
    pub(crate) fn copied(&self, group: Option<&str>, items: &[Item]) -> Result<String, Refusal> {
        let (from, layout) = (self.network(group), self.layout(group));
        let mut graph = Graph { domain: self.graph.domain, ..Graph::default() };
        let copies = copy_nodes(from, &nodes(items), &mut graph.main, |input| match input {
            Input::Parameter(name) => {
                let own = group.and(from.parameters.get(name));
                Some(own.map_or(input, |own| &own.default).clone())
            }
            _ => None,
        })?;

        let (mut kinds, mut parameters) = (FxHashSet::default(), FxHashSet::default());
        let mut pending = vec![&graph.main];
        while let Some(network) = pending.pop() {
            for (_, node) in
                network.nodes().filter(|(_, node)| kinds.insert(node.kind().to_owned()))
            {
                pending.extend(self.graph.interface(node).and_then(|it| Some(it.group()?.1)));
            }
            parameters.extend(used_parameters(network));
        }
        graph.groups = self.graph.groups.clone();
        graph.groups.retain(|name, _| kinds.contains(name));
        graph.imports = self.graph.imports.clone();
        let used: Vec<String> = used_imports(&graph).into_iter().map(str::to_owned).collect();
        graph.imports.retain(|name, _| used.contains(name));
        graph.main.parameters = self.graph.main.parameters.clone();
        graph.main.parameters.retain(|name, _| parameters.contains(name));

        let mut layouts = self.layouts.clone();
        let positions = places(layout, &copies).collect();
        layouts.insert(
            None,
            CanvasLayout {
                positions,
                frames: frames(layout, items),
                is_saved: true,
                ..CanvasLayout::default()
            },
        );
        Ok(Self { graph: Arc::new(graph), layouts }.to_json())
    }
}

impl Editing<'_> {
    /// The copies keep their wires from other nodes.
    pub(super) fn duplicate(&mut self, items: &[Item]) -> Made {
        let (from, layout) = (self.network().clone(), self.document.layout(self.group).clone());
        let copies = copy_nodes(&from, &nodes(items), self.network_mut(), |it| Some(it.clone()))?;
        Ok(Some(self.place_copies(&layout, items, &copies, OFFSET)))
    }

    pub(super) fn paste(&mut self, text: &str, at: Pos2) -> Made {
        let refusal = |error| {
            let cause = if text.contains('{') { format!(": {error}") } else { String::new() };
            Refusal(format!("the clipboard does not hold a graph{cause}"))
        };
        let mut pasted = Editing { document: Document::parse(text).map_err(refusal)?, group: None };
        pasted.fit_imports(&self.document.graph)?;
        pasted.unhide_built_ins(&self.document.graph)?;
        self.fit_parameters(&mut pasted)?;
        // Renaming a group changes those that use it, which may then differ in their turn.
        let ours = definitions(&self.document.graph);
        loop {
            let theirs = definitions(&pasted.document.graph);
            // A new group must not hide a built-in type from our nodes.
            let differs = |name: &&String| {
                is_kind(&self.document.graph, name) && ours.get(name) != theirs.get(name)
            };
            let Some(name) = pasted.document.graph.groups.keys().find(differs).cloned() else {
                break;
            };
            let graphs = [&self.document.graph, &pasted.document.graph];
            let new = free_name(&name, |name| graphs.iter().any(|graph| is_kind(graph, name)));
            pasted.rename_group(&name, &new)?;
        }
        let pasted = pasted.document;
        self.graph().imports.extend(pasted.graph.imports.clone());
        for (name, group) in pasted.graph.groups.iter().filter(|(name, _)| ours.get(name).is_none())
        {
            self.graph().groups.insert(name.clone(), group.clone());
            self.document.layouts.insert(Some(name.clone()), pasted.layout(Some(name)).clone());
        }
        for (name, parameter) in &pasted.graph.main.parameters {
            self.graph().main.parameters.entry(name.clone()).or_insert_with(|| parameter.clone());
        }

        let (from, layout) = (&pasted.graph.main, pasted.layout(None));
        let board = Board::new(&pasted.graph, None);
        let mut items = layout.items(&board);
        items.retain(|&item| item != Item::Outputs);
        let mut same = |input: &Input| Some(input.clone());
        let copies = copy_nodes(from, &nodes(&items), self.network_mut(), same)?;
        for (name, value) in from.outputs() {
            if self.group.is_none()
                && !self.network().outputs().contains_key(name)
                && let Some(value) = copy_input(value, &copies, &mut same)
            {
                self.network_mut().set_output(name, value)?;
            }
        }
        let by = layout.bounds(&board, &items).map_or(Vec2::ZERO, |all| at - all.center());
        Ok(Some(self.place_copies(layout, &items, &copies, by.round())))
    }

    /// Renames those of the pasted parameters whose names mean another value here.
    fn fit_parameters(&self, pasted: &mut Editing) -> Result<(), Refusal> {
        let (ours, theirs) = (&self.document.graph.main.parameters, pasted.document.graph.clone());
        for (name, parameter) in &theirs.main.parameters {
            let is_unfit = |name: &str| match ours.get(name) {
                _ if self.own_input(name).is_some() => true,
                Some(own) => own.default != parameter.default,
                None => false,
            };
            if is_unfit(name) {
                let new = free_name(name, |name| is_unfit(name) || pasted.is_parameter_taken(name));
                pasted.rename_parameter(name, &new)?;
            }
        }
        Ok(())
    }

    /// Keeps the built-in nodes what they are once they lie beside the groups and imports of `other`.
    fn unhide_built_ins(&mut self, other: &Graph) -> Result<(), Refusal> {
        let graph = self.document.graph.clone();
        let mut both = Graph { groups: graph.groups.clone(), ..Graph::default() };
        let hiding = other.groups.keys().chain(other.imports.keys()).chain(graph.imports.keys());
        both.groups.extend(hiding.map(|name| (name.clone(), Network::default())));
        for (group, network) in graph.networks() {
            let copy = self.graph().network_mut(group).expect("the group exists");
            for (id, node) in network.nodes() {
                if graph.interface(node).is_some_and(|interface| interface.built_in().is_some()) {
                    copy.set_kind(id, &both.built_in_kind(node.kind()))?;
                }
            }
        }
        Ok(())
    }

    fn place_copies(
        &mut self,
        from: &CanvasLayout,
        items: &[Item],
        copies: &FxHashMap<NodeId, NodeId>,
        by: Vec2,
    ) -> Vec<Item> {
        let mut made = Vec::new();
        for (item, at) in places(from, copies) {
            self.place(item, at + by);
            made.push(item);
        }
        for frame in frames(from, items) {
            let frame = Frame { rect: frame.rect.translate(by), ..frame };
            made.extend(self.set_frame(None, frame).into_iter().flatten());
        }
        made.sort();
        made
    }
}

fn nodes(items: &[Item]) -> Vec<NodeId> {
    items.iter().filter_map(|item| item.node()).collect()
}

fn frames(layout: &CanvasLayout, items: &[Item]) -> Vec<Frame> {
    let all = layout.frames.iter().enumerate();
    all.filter(|(index, _)| items.contains(&Item::Frame(*index)))
        .map(|(_, it)| it.clone())
        .collect()
}

/// Each copy, with the position of its original.
fn places(
    layout: &CanvasLayout,
    copies: &FxHashMap<NodeId, NodeId>,
) -> impl Iterator<Item = (Item, Pos2)> {
    copies.iter().map(|(&id, &copy)| (Item::Node(copy), layout.positions[&Item::Node(id)]))
}

/// The parameters of the graph that a network uses.
fn used_parameters(network: &Network) -> Vec<String> {
    let inputs = network.nodes().flat_map(|(_, node)| node.inputs().values());
    let mut names = Vec::new();
    for input in inputs.chain(network.outputs().values()) {
        input.walk(&mut |part| match part {
            Input::Parameter(name) if !network.parameters.contains_key(name) => {
                names.push(name.clone())
            }
            _ => {}
        });
    }
    names
}

/// The groups as a file states them.
fn definitions(graph: &Graph) -> Value {
    let groups = Graph { groups: graph.groups.clone(), ..Graph::default() };
    groups.to_json().parse::<Value>().unwrap_or_default()["groups"].take()
}
