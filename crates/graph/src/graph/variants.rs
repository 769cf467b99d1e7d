//! Named sets of values for a graph's parameters.

use super::{Graph, Input};
use crate::problem::Report;
use crate::{Problems, Settings};

impl Graph {
    /// The settings of a variant, for a sampler or a bake of this graph.
    pub fn variant(&self, name: &str) -> Result<Settings, Problems> {
        let values = self.variant_values(name)?.iter();
        let parameters = values.map(|(name, value)| (name.clone(), value.numbers())).collect();
        Ok(Settings { parameters, ..Settings::default() })
    }

    /// Makes a variant's values the parameters' defaults. Those that it leaves out keep theirs.
    pub fn apply_variant(&mut self, name: &str) -> Result<(), Problems> {
        for (name, value) in self.variant_values(name)?.clone() {
            let Some(parameter) = self.main.parameters.get_mut(&name) else { continue };
            parameter.default = match (value, parameter.default.numbers().len()) {
                (number @ Input::Number(_), width @ 2..) => Input::List(vec![number; width]),
                (value, _) => value,
            };
        }
        Ok(())
    }

    fn variant_values(&self, name: &str) -> Result<&indexmap::IndexMap<String, Input>, Problems> {
        self.variants.get(name).ok_or_else(|| {
            let (mut report, known) = (Report::default(), self.variants.keys().map(String::as_str));
            report.unknown(
                &["variants"],
                format!("the graph has no variant `{name}`"),
                name,
                known,
            );
            Problems(report.problems)
        })
    }
}
