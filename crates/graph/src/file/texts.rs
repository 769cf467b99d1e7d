//! Which inputs in a file are plain text, where `@`, `$` and `#` mean nothing.

use jsonc_parser::ast::Value;
use rustc_hash::FxHashSet;

use crate::graph::find_built_in;
use crate::limits;
use crate::nodes::Kind;

/// The inputs of groups that end at a built-in node's text, each as the group's name and its own.
#[derive(Default)]
pub(super) struct Texts {
    groups: FxHashSet<String>,
    inputs: FxHashSet<(String, String)>,
}

impl Texts {
    pub(super) fn new<'a>(groups: impl Iterator<Item = (&'a str, &'a Value<'a>)> + Clone) -> Self {
        let names = groups.clone().map(|(name, _)| name.to_owned());
        let mut texts = Self { groups: names.collect(), ..Self::default() };
        // Each is a group's input, and the type and the key of a node that it is given to.
        let mut uses = Vec::new();
        for (group, value) in groups {
            let nodes = value.as_object().and_then(|it| it.get_object("nodes"));
            for node in
                nodes.iter().flat_map(|it| &it.properties).filter_map(|it| it.value.as_object())
            {
                let kind = node.get_string("type").map_or("", |kind| &kind.value);
                uses.extend(node.properties.iter().filter_map(|input| {
                    let name = input.value.as_string_lit()?.value.strip_prefix('$')?;
                    Some(((group, name), kind, input.name.as_str()))
                }));
            }
        }
        for _ in 0..=limits::GROUP_DEPTH {
            let found: Vec<_> =
                uses.extract_if(.., |(_, kind, key)| texts.is_text(kind, key)).collect();
            if found.is_empty() {
                break;
            }
            texts.inputs.extend(
                found.into_iter().map(|((group, name), ..)| (group.to_owned(), name.to_owned())),
            );
        }
        texts
    }

    /// Whether a node of the type `kind` takes text at `key`.
    pub(super) fn is_text(&self, kind: &str, key: &str) -> bool {
        if self.groups.contains(kind) {
            return self.inputs.contains(&(kind.to_owned(), key.to_owned()));
        }
        let built_in = || find_built_in(&kind.trim().to_lowercase());
        let is_text = |node: &&crate::nodes::NodeType| {
            node.inputs
                .iter()
                .any(|input| input.name == key && matches!(input.kind, Kind::Text { .. }))
        };
        built_in().filter(is_text).is_some()
    }
}
