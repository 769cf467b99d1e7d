//! From a [`Graph`] to a [`Program`]: [resolve](crate::resolve) it, bypass its muted nodes, and
//! [lower](crate::lower) it.

use std::borrow::Cow;

use crate::lower::flat::FlatGraph;
use crate::lower::lower;
use crate::resolve::output_warnings;
use crate::{Graph, Options, Problem, Problems, Program, Sampler, Settings};

impl Graph {
    /// Compiles the graph for any back end.
    pub fn compile(&self, options: &Options) -> Result<Program, Problems> {
        self.with_flat(|flat| Ok(lower(flat, options, None)?.0))
    }

    /// Compiles the graph for the CPU.
    pub fn sampler(&self, options: &Options) -> Result<Sampler, Problems> {
        self.compile(options).map(Sampler::from)
    }

    /// Every error or, if there are none, every warning.
    pub fn problems(&self) -> Vec<Problem> {
        // The limit on a sample's cost applies to the antialiased program, which shaders use.
        let options = Options { antialias: true, ..Options::default() };
        let check = |flat: &FlatGraph| {
            lower(flat, &options, None)?;
            warnings(flat, &Settings::default())
        };
        self.with_flat(check).unwrap_or_else(|Problems(errors)| errors)
    }

    /// The warnings, with the parameters as `settings` has them. A graph with errors has none.
    pub fn warnings(&self, settings: &Settings) -> Vec<Problem> {
        self.with_flat(|flat| warnings(flat, settings)).unwrap_or_default()
    }

    /// Does `work` on the flat graph. Muted nodes are checked like any other, and then bypassed.
    fn with_flat<T>(
        &self,
        work: impl FnOnce(&FlatGraph) -> Result<T, Problems>,
    ) -> Result<T, Problems> {
        let flat = self.resolve()?;
        match self.unmuted() {
            Cow::Borrowed(_) => work(&flat),
            Cow::Owned(unmuted) => work(&unmuted.resolve()?),
        }
    }
}

fn warnings(flat: &FlatGraph, settings: &Settings) -> Result<Vec<Problem>, Problems> {
    let mut values = Vec::new();
    for parameter in &flat.parameters {
        let given = settings.parameters.iter().rfind(|(name, _)| *name == parameter.name);
        let given = given.map(|(_, parts)| parts).filter(|parts| !parts.is_empty());
        // A float widens.
        values.extend(
            given.unwrap_or(&parameter.default).iter().cycle().take(parameter.default.len()),
        );
    }
    let (_, mut warnings) = lower(flat, &Options::default(), Some(&values))?;
    warnings.extend(output_warnings(flat));
    Ok(warnings)
}
