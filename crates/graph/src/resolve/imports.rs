//! Expanding a use of a library.

use std::mem::{replace, take};

use rustc_hash::FxHashMap;

use super::values::Binding;
use super::{Ports, Resolver, Scope};
use crate::{Library, Network, limits};

impl<'g> Resolver<'g> {
    /// Expands a library's group, or its whole graph, for the node at `user`. Inside, `$name` sees the
    /// library's parameters and none of the importer's.
    pub(super) fn imported(
        &mut self,
        user: Vec<&'g str>,
        (library, group, network): (&'g Library, Option<&'g str>, &'g Network),
        mut given: FxHashMap<&'g str, Option<Binding<'g>>>,
    ) -> Option<Ports<'g>> {
        self.size += library.graph.main.parameters.len() / 8;
        if self.size > limits::NODES {
            self.report.add(crate::Problem::too_many_nodes());
            return None;
        }
        let outermost = self
            .import
            .as_ref()
            .map_or_else(|| user[..].into(), |(_, outermost)| outermost.clone());
        let outer = (
            replace(&mut self.file, &library.graph),
            self.import.replace((library, outermost)),
            take(&mut self.report),
        );
        let parameters = library.graph.main.parameters.iter().map(|(name, parameter)| {
            let default =
                self.default_binding(&["parameters", name, "default"], &parameter.default);
            let set = if group.is_none() { given.remove(name.as_str()) } else { None };
            (name.as_str(), set.unwrap_or(default))
        });
        let parameters = parameters.collect();
        let parameters = replace(&mut self.parameters, parameters);
        let ports = match group {
            Some(name) => self.group(&["groups", name], (name, network), given),
            None => Some(self.network(Scope::main(network))),
        };
        let inner = take(&mut self.report).problems;
        ((self.file, self.import, self.report), self.parameters) = (outer, parameters);
        for problem in inner {
            self.report.add(problem.through_import(&user, &library.file, &library.text));
        }
        ports
    }
}
