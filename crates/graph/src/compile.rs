//! From a [`Graph`] to a [`Program`]: [resolve](crate::resolve) it, bypass its muted nodes, and
//! [lower](crate::lower) it.

use std::borrow::Cow;

use crate::lower::flat::FlatGraph;
use crate::lower::lower;
use crate::resolve::misspelt_outputs;
use crate::{Graph, Options, Problem, Problems, Program, Sampler};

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
        let options = Options { antialias: true, ..Options::default() };
        // The limit applies to the program with its parameters free. Whether a node tiles is
        // judged at their defaults.
        let check = |flat: &FlatGraph| {
            let mut warnings = lower(flat, &options, None)?.1;
            if !flat.parameters.is_empty() {
                let defaults = flat.parameters.iter().flat_map(|it| it.default.iter().copied());
                warnings = lower(flat, &options, Some(&defaults.collect::<Vec<_>>()))?.1;
            }
            warnings.extend(misspelt_outputs(flat));
            Ok(warnings)
        };
        self.with_flat(check).unwrap_or_else(|Problems(errors)| errors)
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
