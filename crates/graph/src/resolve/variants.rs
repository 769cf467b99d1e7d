//! Checks that each variant fits the parameters.

use matgraph_ir::program::ProgramParameter;
use rustc_hash::FxHashMap;

use super::Resolver;
use crate::lower::flat::Expression;

impl Resolver<'_> {
    pub(super) fn check_variants(&mut self, declared: &[ProgramParameter]) {
        let graph = self.graph;
        let widths: FxHashMap<_, _> =
            declared.iter().map(|it| (&it.name, it.default.len())).collect();
        for (variant, values) in &graph.variants {
            for (name, value) in values {
                let path = ["variants", variant, name];
                if !graph.main.parameters.contains_key(name) {
                    let known = graph.main.parameters.keys().map(String::as_str);
                    self.report.unknown(
                        &path,
                        format!("there is no parameter `{name}`"),
                        name,
                        known,
                    );
                } else if let Some((parts, &width)) =
                    self.literal(&path, value).zip(widths.get(name))
                {
                    self.fit(&path, &Expression::of(parts.into_iter().map(f64::from)), width);
                }
            }
        }
    }
}
