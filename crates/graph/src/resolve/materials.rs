//! Taking a whole material apart, and making one of a group's outputs.

use super::{Ports, Resolver};
use crate::lower::flat::{Argument, Expression, FlatNode};
use crate::nodes::whole::{self, Map};
use crate::nodes::{self, NodeType};

impl<'g> Resolver<'g> {
    /// One map of the material that the flat node `node` gives, if there is a map of this name.
    pub(super) fn map_of(&mut self, node: usize, name: &str) -> Option<Expression> {
        Some(match whole::map(name)? {
            Map::Parts(parts) => {
                let mut parts: Vec<_> = parts
                    .map(|part| Expression::Wire { node, output: 0, part: Some(part), width: 1 })
                    .collect();
                if parts.len() == 1 { parts.remove(0) } else { Expression::Vector(parts) }
            }
            // As a node of its own, it costs nothing unless it is used.
            Map::Derived(lower, width) => {
                let arguments =
                    vec![Argument::Number(Expression::Material { node, maps: <_>::default() })];
                let (group, name, import) = (
                    self.nodes[node].group,
                    self.nodes[node].name,
                    self.nodes[node].import.clone(),
                );
                let owner = self.nodes[node].owner;
                self.nodes.push(FlatNode {
                    group,
                    name,
                    import,
                    owner,
                    inputs: whole::INPUTS,
                    arguments,
                    lower,
                    passes: None,
                });
                Expression::Wire { node: self.nodes.len() - 1, output: 0, part: None, width }
            }
        })
    }

    /// The material that the outputs of a group make, if any is a known one. `path` is the wire's.
    pub(super) fn bundle(
        &mut self,
        path: &[&str],
        ports: &Ports<'g>,
        (group, name): (Option<&'g str>, &'g str),
    ) -> Option<Option<Expression>> {
        let kind: &NodeType = nodes::find("material").expect("it is built in");
        let is_map = |name: &str| whole::map(name).is_some();
        ports.by_name.keys().find(|name| is_map(name))?;
        let mut arguments = Vec::new();
        for input in kind.inputs {
            arguments.push(match ports.by_name.get(input.name).filter(|_| is_map(input.name)) {
                Some(Ok(value)) if self.suits(path, value, input, kind) => {
                    Argument::Number(value.clone())
                }
                Some(_) => return Some(None),
                None => Argument::Absent,
            });
        }
        let (import, owner) = (self.import.clone(), self.owner.index());
        let flat = FlatNode {
            group,
            name,
            import,
            owner,
            inputs: kind.inputs,
            arguments,
            lower: kind.lower,
            passes: None,
        };
        let maps = whole::maps(kind, &flat);
        self.nodes.push(flat);
        Some(Some(Expression::Material { node: self.nodes.len() - 1, maps }))
    }
}
