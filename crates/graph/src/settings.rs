//! What can change between evaluations without compiling again.

use crate::problem::suggestion;
use crate::program::{Program, Source};

/// Parameters, seed and time, as a user states them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// Seconds.
    pub time: f64,
    /// Replaces the graph's seed.
    pub seed: Option<u32>,
    /// Values by parameter name. One number fills a whole vector.
    pub parameters: Vec<(String, Vec<f32>)>,
}

/// Why [`Settings`] do not fit a program.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum SettingsError {
    #[error("the graph has no parameter `{name}`; {help}")]
    UnknownParameter { name: String, help: String },
    #[error("parameter `{name}` takes {expected} number(s), not {given}")]
    WrongWidth { name: String, expected: usize, given: usize },
    #[error("{0} must be a finite number")]
    NotFinite(String),
}

/// [`Settings`] checked against a program: the values of the sources that all samples share.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniforms {
    /// Seconds, wrapped into the loop if there is one.
    pub time: f32,
    /// The graph's seed.
    pub seed: u32,
    /// A pixel's size when antialiasing points. A grid brings its own.
    pub footprint: [f32; 3],
    /// All parameters' numbers, end to end.
    pub parameters: Vec<f32>,
}

impl Uniforms {
    /// The graph's own seed and parameters, at time 0.
    pub fn defaults(program: &Program) -> Self {
        let parameters = program.parameters.iter().flat_map(|each| each.default.clone()).collect();
        Self { time: 0.0, seed: program.seed, footprint: [0.0; 3], parameters }
    }

    pub(crate) fn new(program: &Program, settings: &Settings) -> Result<Self, SettingsError> {
        let mut uniforms = Self::defaults(program);
        uniforms.seed = settings.seed.unwrap_or(program.seed);
        // Wrapping in f64 keeps a loop as smooth after hours as at the start.
        let time =
            program.loop_seconds.map_or(settings.time, |span| settings.time.rem_euclid(span));
        uniforms.time = time as f32;
        if !uniforms.time.is_finite() {
            return Err(SettingsError::NotFinite("the time".to_owned()));
        }
        for (name, given) in &settings.parameters {
            let Some(index) = program.parameters.iter().position(|each| each.name == *name) else {
                let names = program.parameters.iter().map(|each| each.name.as_str());
                let help = suggestion(name, names);
                return Err(SettingsError::UnknownParameter { name: name.clone(), help });
            };
            let expected = program.parameters[index].default.len();
            if given.len() != 1 && given.len() != expected {
                let (name, given) = (name.clone(), given.len());
                return Err(SettingsError::WrongWidth { name, expected, given });
            }
            if !given.iter().all(|number| number.is_finite()) {
                return Err(SettingsError::NotFinite(format!("parameter `{name}`")));
            }
            let start: usize = program.parameters[..index].iter().map(|p| p.default.len()).sum();
            let slots = &mut uniforms.parameters[start..start + expected];
            slots.iter_mut().zip(given.iter().cycle()).for_each(|(slot, number)| *slot = *number);
        }
        Ok(uniforms)
    }

    /// The value of a source; the seed comes as a float's bits. One that varies gives 0.
    pub fn get(&self, source: Source) -> f32 {
        match source {
            Source::Time => self.time,
            Source::Seed => f32::from_bits(self.seed),
            Source::Footprint(axis) => self.footprint[usize::from(axis)],
            Source::Parameter(index) => self.parameters[index as usize],
            Source::Position(_) | Source::Tangent(_) | Source::Bitangent(_) => 0.0,
            Source::Argument(..) => 0.0,
        }
    }
}
