//! Keeps an expression's inputs in step with its code.

use matgraph::{Input, InputPort, Network};

use super::{Editing, Refusal};

impl Editing<'_> {
    /// In each expression that differs from `before`, gives new names a value, and drops those that
    /// the code has lost unless the user has set them.
    pub(super) fn follow_code(&mut self, before: &Network) -> Result<(), Refusal> {
        let (graph, fresh) = (self.document.graph.clone(), Input::Number(InputPort::FRESH));
        for (id, node) in graph.network(self.group).into_iter().flat_map(Network::nodes) {
            if before.node(id).is_none_or(|old| old.inputs() == node.inputs()) {
                continue;
            }
            let Some(interface) = graph.interface(node) else { continue };
            let Some(free) = interface.names_in_code() else { continue };
            for port in interface.inputs().into_iter().filter(|port| port.takes_wire()) {
                match (node.inputs().get(port.name), port.default) {
                    (None, Some(default)) => {
                        self.network_mut().set_input(id, port.name, default)?
                    }
                    (Some(given), _) if *given == fresh && !free.contains(&port.name) => {
                        self.network_mut().reset_input(id, port.name);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
