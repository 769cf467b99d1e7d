//! Choices from a fuzzer's bytes.

use std::ops::{Deref, DerefMut};

use arbitrary::{Result, Unstructured};

/// The ends of ranges, and what lies past them.
const EXTREMES: [f64; 12] =
    [0.0, -0.0, 1.0, -1.0, 0.5, 1e-7, 1e-40, 360.0, 16_777_216.0, 3e9, 1e30, -3e38];

pub(crate) struct Dice<'a> {
    data: Unstructured<'a>,
    /// Whether a number may be any float, and not only such as a material would have.
    pub(crate) is_wild: bool,
}

impl<'a> Dice<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let mut data = Unstructured::new(bytes);
        Self { is_wild: data.arbitrary().unwrap_or(false), data }
    }

    pub(crate) fn number(&mut self) -> Result<f64> {
        let kinds = if self.is_wild { 4 } else { 2 };
        Ok(match self.choose_index(kinds)? {
            0 => f64::from(self.arbitrary::<u8>()?) / 255.0,
            1 => f64::from(self.arbitrary::<i8>()?) / 16.0,
            2 => *self.choose(&EXTREMES)?,
            _ => Some(self.arbitrary::<f32>()?).filter(|it| it.is_finite()).unwrap_or(0.0).into(),
        })
    }
}

impl<'a> Deref for Dice<'a> {
    type Target = Unstructured<'a>;
    fn deref(&self) -> &Self::Target {
        &self.data
    }
}

impl DerefMut for Dice<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.data
    }
}
