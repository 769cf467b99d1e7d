//! Shaders whose positions are given from a place far out in a world.

use matgraph::origin::{Origin, Rebased};
use matgraph::program::Source;
use matgraph::{Program, Uniforms};

use crate::names::setting_names;

/// An origin, and the settings that programs have had to fix with it.
pub(crate) struct Anchor {
    origin: Option<[f64; 3]>,
    fixed: Vec<Source>,
}

impl Anchor {
    pub(crate) fn new(origin: Option<[f64; 3]>) -> Self {
        Self { origin, fixed: Vec::new() }
    }

    /// `program`, for positions from the origin.
    pub(crate) fn apply(&mut self, program: Program, uniforms: &Uniforms) -> Program {
        let Some(origin) = self.origin else { return program };
        let rebased = Rebased::new(&program, false);
        self.fixed.extend(rebased.sources());
        rebased.fixed(uniforms, Origin::at(origin))
    }

    /// Those settings by name, in a sentence.
    pub(crate) fn fixed(&self, program: &Program, uniforms: &Uniforms) -> Option<String> {
        Some(format!("The origin has fixed {}.", setting_names(program, uniforms, &self.fixed)?))
    }

    /// Comment lines for the head of the file.
    pub(crate) fn comment(&self, program: &Program, uniforms: &Uniforms) -> String {
        let Some(origin) = self.origin else { return String::new() };
        let fixed =
            self.fixed(program, uniforms).map(|fixed| format!("// {fixed}\n")).unwrap_or_default();
        format!(
            "// Positions are given from {:?}.\n{fixed}",
            &origin[..program.domain().dimensions()]
        )
    }
}
