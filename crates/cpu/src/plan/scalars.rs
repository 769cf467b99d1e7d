//! The values that all samples share, which start a plan's buffer.

use matgraph_ir::code::Source;
use matgraph_ir::number::{Primitive, Scalar};

use super::Operand;

/// How to work out one scalar from those before it.
pub(crate) enum ScalarStep {
    Bits(u32),
    Source(Source),
    Copy(u32),
    Primitive(Primitive, [u32; 4]),
}

/// The sources that have new values.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Time,
    Seed,
    Footprint,
    Parameters,
    All,
}

impl Change {
    fn of(source: Source) -> Self {
        match source {
            Source::Time => Self::Time,
            Source::Seed => Self::Seed,
            Source::Footprint(_) => Self::Footprint,
            Source::Parameter(_) => Self::Parameters,
            Source::Position(_) | Source::Tangent(_) | Source::Bitangent(_) => Self::All,
            Source::Argument(..) | Source::Varying(_) | Source::Geometry(..) => Self::All,
        }
    }
}

#[derive(Default)]
pub(crate) struct Scalars {
    steps: Vec<ScalarStep>,
    /// For each [`Change`], the steps that it reaches.
    reached: [Vec<u32>; Change::All as usize + 1],
}

impl Scalars {
    pub(crate) fn new(steps: Vec<ScalarStep>) -> Self {
        let mut scalars = Self { steps, ..Self::default() };
        // For each scalar, a bit for each change that reaches it.
        let mut masks = vec![0u8; Operand::RESERVED];
        for (step, index) in scalars.steps.iter().zip(0..) {
            let mask = match *step {
                ScalarStep::Bits(_) => 0,
                ScalarStep::Source(source) => {
                    1 << Change::of(source) as u8 | 1 << Change::All as u8
                }
                ScalarStep::Copy(from) => masks[from as usize],
                ScalarStep::Primitive(_, operands) => {
                    operands.iter().fold(0, |mask, &at| mask | masks[at as usize])
                }
            };
            masks.push(mask);
            for (change, reached) in scalars.reached.iter_mut().enumerate() {
                reached.extend((mask >> change & 1 == 1).then_some(index));
            }
        }
        scalars
    }

    /// Every scalar.
    pub(crate) fn values(&self, source: impl Fn(Source) -> f32) -> Vec<f32> {
        let mut values = Vec::with_capacity(Operand::RESERVED + self.steps.len());
        values.extend([0.0, 1.0, 0.0, 0.0]);
        for step in &self.steps {
            values.push(step.value(&values, &source));
        }
        values
    }

    /// [`Self::update`] for new floats of all parameters.
    pub(crate) fn set_parameters(&self, values: &mut [f32], parameters: &[f32]) {
        self.update(values, Change::Parameters, |source| {
            let Source::Parameter(index) = source else { unreachable!("only those have changed") };
            parameters[index as usize]
        });
    }

    /// Redoes those of [`Self::values`] that a change reaches.
    pub(crate) fn update(
        &self,
        values: &mut [f32],
        change: Change,
        source: impl Fn(Source) -> f32,
    ) {
        for &index in &self.reached[change as usize] {
            let index = index as usize;
            values[Operand::RESERVED + index] = self.steps[index].value(values, &source);
        }
    }
}

impl ScalarStep {
    fn value(&self, before: &[f32], source: &dyn Fn(Source) -> f32) -> f32 {
        match *self {
            Self::Bits(bits) => f32::from_bits(bits),
            Self::Copy(from) => before[from as usize],
            Self::Source(wanted) => source(wanted),
            Self::Primitive(primitive, operands) => {
                primitive.apply(operands.map(|at| Scalar(before[at as usize]))).0
            }
        }
    }
}
