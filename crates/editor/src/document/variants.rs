//! Named sets of values for the graph's parameters.

use super::{Editing, Refusal};

impl Editing<'_> {
    /// Gives a variant the present value of every parameter.
    pub(super) fn save_variant(&mut self, name: &str) {
        let graph = self.graph();
        let values = graph
            .main
            .parameters
            .iter()
            .map(|(name, parameter)| (name.clone(), parameter.default.clone()));
        graph.variants.insert(name.to_owned(), values.collect());
    }

    pub(super) fn apply_variant(&mut self, name: &str) -> Result<(), Refusal> {
        self.graph().apply_variant(name).map_err(|problems| Refusal::from(&problems.0[0]))
    }

    /// What the variants give a parameter of the graph goes to `heir`, or is dropped.
    pub(super) fn pass_on_variants(&mut self, name: &str, heir: Option<&str>) {
        for values in self.graph().variants.values_mut() {
            match (values.get_index_of(name), heir) {
                (Some(place), Some(heir)) => _ = values.replace_index(place, heir.to_owned()),
                _ => _ = values.shift_remove(name),
            }
        }
    }
}
