//! What can change between evaluations without compiling again.

use super::Program;
use crate::code::Source;
use crate::suggestion::suggestion;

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

/// What a parameter can be set to: one number, which fills a whole vector, or one for each part.
pub trait ParameterValue {
    /// Its numbers.
    fn numbers(&self) -> &[f32];
}

impl ParameterValue for f32 {
    fn numbers(&self) -> &[f32] {
        std::slice::from_ref(self)
    }
}

impl<const PARTS: usize> ParameterValue for [f32; PARTS] {
    fn numbers(&self) -> &[f32] {
        self
    }
}

impl ParameterValue for &[f32] {
    fn numbers(&self) -> &[f32] {
        self
    }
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
    /// What rounding took off that, which counts after some minutes.
    pub time_rest: f32,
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
        let parameters =
            program.header.parameters.iter().flat_map(|each| each.default.clone()).collect();
        Self {
            time: 0.0,
            time_rest: 0.0,
            seed: program.header.seed,
            footprint: [0.0; 3],
            parameters,
        }
    }

    pub(crate) fn new(program: &Program, settings: &Settings) -> Result<Self, SettingsError> {
        let mut uniforms = Self::defaults(program);
        uniforms.seed = settings.seed.unwrap_or(program.header.seed);
        uniforms.set_time(program, settings.time)?;
        for (name, given) in &settings.parameters {
            uniforms.set_parameter(program, name, given)?;
        }
        Ok(uniforms)
    }

    /// Changes the time of `program`'s uniforms. An error changes nothing.
    pub fn set_time(&mut self, program: &Program, seconds: f64) -> Result<(), SettingsError> {
        // Wrapping in f64 keeps a loop as smooth after hours as at the start.
        let exact = program.header.loop_seconds.map_or(seconds, |span| seconds.rem_euclid(span));
        let time = exact as f32;
        if !time.is_finite() {
            return Err(SettingsError::NotFinite("the time".to_owned()));
        }
        (self.time, self.time_rest) = (time, (exact - f64::from(time)) as f32);
        Ok(())
    }

    /// Changes one parameter of `program`'s uniforms. An error changes nothing.
    pub fn set_parameter(
        &mut self,
        program: &Program,
        name: &str,
        given: &[f32],
    ) -> Result<(), SettingsError> {
        let Some(index) = program.header.parameters.iter().position(|each| each.name == name)
        else {
            let help =
                suggestion(name, program.header.parameters.iter().map(|each| each.name.as_str()));
            return Err(SettingsError::UnknownParameter { name: name.to_owned(), help });
        };
        let expected = program.header.parameters[index].default.len();
        if given.len() != 1 && given.len() != expected {
            let (name, given) = (name.to_owned(), given.len());
            return Err(SettingsError::WrongWidth { name, expected, given });
        }
        if !given.iter().all(|number| number.is_finite()) {
            return Err(SettingsError::NotFinite(format!("parameter `{name}`")));
        }
        let start: usize = program.header.parameters[..index].iter().map(|p| p.default.len()).sum();
        let slots = &mut self.parameters[start..start + expected];
        slots.iter_mut().zip(given.iter().cycle()).for_each(|(slot, number)| *slot = *number);
        Ok(())
    }

    /// Whether the time is too great for an animation in 32 bits, so that it needs the
    /// [rebased](crate::origin) program.
    pub fn is_late(&self) -> bool {
        self.time.abs() >= 1024.0
    }

    /// The value of a source; the seed comes as a float's bits. One that varies gives 0.
    pub fn get(&self, source: Source) -> f32 {
        match source {
            Source::Time => self.time,
            Source::Seed => f32::from_bits(self.seed),
            Source::Footprint(axis) => self.footprint[usize::from(axis)],
            Source::Parameter(index) => self.parameters[index as usize],
            Source::Position(_) | Source::Tangent(_) | Source::Bitangent(_) => 0.0,
            Source::Varying(index) => self.parameters[index as usize],
            Source::Argument(..) | Source::Geometry(..) => 0.0,
        }
    }
}
