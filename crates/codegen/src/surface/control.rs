//! A parameter as something to adjust.

use std::ops::RangeInclusive;

use matgraph::{Input, Parameter};

/// One of a graph's parameters, with what an inspector needs to show it.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// Its name in the graph, which can be any text.
    pub name: String,
    /// Its field in `Parameters`.
    pub field: String,
    /// One to four numbers. A colour's are linear.
    pub value: Vec<f32>,
    /// Whether the graph gives it as a colour.
    pub is_color: bool,
    /// Where a slider starts and ends: as the graph says, widened to hold the value.
    pub range: RangeInclusive<f32>,
    /// Whether the graph gives both ends of the range. Otherwise it is a guess.
    pub is_ranged: bool,
    /// Whether a mesh's vertices may give it.
    pub varies: bool,
    /// Its author's comment.
    pub note: Option<String>,
}

impl Control {
    pub(super) fn new(name: &str, parameter: &Parameter, field: &str, value: &[f32]) -> Self {
        let least = value.iter().copied().fold(f32::MAX, f32::min);
        let most = value.iter().copied().fold(f32::MIN, f32::max);
        let finite = |end: f64| (end as f32).clamp(f32::MIN, f32::MAX);
        let low = finite(parameter.min.unwrap_or((2.0 * f64::from(least)).min(0.0)));
        let high = finite(parameter.max.unwrap_or((2.0 * f64::from(most)).max(1.0)));
        Self {
            name: name.to_owned(),
            field: field.to_owned(),
            value: value.to_vec(),
            is_color: matches!(parameter.default, Input::Color(_)),
            range: low.min(least)..=high.max(most),
            is_ranged: parameter.min.is_some() && parameter.max.is_some(),
            varies: parameter.varies,
            note: parameter.note.clone(),
        }
    }

    /// The value as a colour picker shows it: a colour's red, green and blue in sRGB.
    pub fn shown(&self) -> Vec<f32> {
        let encode = |(part, &linear): (usize, &f32)| {
            if !self.is_color || part == 3 {
                return linear;
            }
            let linear = f64::from(linear);
            let curve = 1.055 * linear.powf(1.0 / 2.4) - 0.055;
            let encoded = if linear <= 0.003_130_8 { 12.92 * linear } else { curve };
            // Five decimals hide how one platform's `powf` differs from another's.
            ((encoded * 1e5).round() / 1e5) as f32
        };
        self.value.iter().enumerate().map(encode).collect()
    }
}
