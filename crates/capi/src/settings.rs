//! Parameters, a seed and a time, for a shader or a bake.

use std::ffi::c_char;

use matgraph::Settings;

use crate::pointers::{array, shared, text};
use crate::status::Failure;

/// A value for a parameter.
#[repr(C)]
pub struct MatgraphValue {
    /// The parameter's name.
    pub name: *const c_char,
    /// How many of `parts` are given: its width, or 1 to fill all of its parts.
    pub count: usize,
    /// A colour's are linear.
    pub parts: [f32; 4],
}

/// What replaces a graph's defaults. With all fields 0, nothing does.
#[repr(C)]
pub struct MatgraphSettings {
    /// Values for some parameters.
    pub parameters: *const MatgraphValue,
    /// How many there are.
    pub parameter_count: usize,
    /// The seed, or null for the graph's.
    pub seed: *const u32,
    /// Seconds.
    pub time: f64,
}

impl MatgraphSettings {
    /// # Safety
    /// Its pointers must keep the header's contract.
    pub(crate) unsafe fn read(&self) -> Result<Settings, Failure> {
        let mut settings = Settings { time: self.time, ..Settings::default() };
        if !self.seed.is_null() {
            // SAFETY: the caller keeps the header's contract.
            settings.seed = Some(*unsafe { shared(self.seed, "seed") }?);
        }
        // SAFETY: likewise.
        for value in unsafe { array(self.parameters, self.parameter_count, "parameters") }? {
            // SAFETY: likewise.
            let name = unsafe { text(value.name, "name") }?;
            let too_many = || Failure::size(format!("`{name}` is given {} parts", value.count));
            let parts = value.parts.get(..value.count).ok_or_else(too_many)?;
            settings.parameters.push((name.to_owned(), parts.to_vec()));
        }
        Ok(settings)
    }
}
