//! What a bake did that its user may not expect.

use std::fmt;

use matgraph::Interval;
use matgraph_bake::Band;

use crate::encode::{Map, SLACK};
use crate::packing::Component;
use crate::{Depth, Format};

/// Something to tell the user of a finished bake. Of a sequence, it names the first frame's files.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum Note {
    /// An output took values that its file does not hold.
    Clipped { output: String, found: Interval, held: Interval, file: String },
    /// A map is an EXR because a PNG could clip it.
    ExrForRange { map: String, bounds: Interval, file: String },
    /// A map is an EXR because the engine would lose precision in a PNG.
    ExrForPrecision { file: String },
    /// A map's file in another format is still there, from an earlier bake.
    Superseded { older: String, file: String },
}

impl Note {
    /// Why `auto` did not make this map a PNG, if it did not.
    pub(super) fn on_format(map: &Map, file: &str) -> Option<Self> {
        let file = file.to_owned();
        (map.format == Format::Exr).then(|| match map.excess {
            Some(bounds) => Self::ExrForRange { map: map.name.clone(), bounds, file },
            None => Self::ExrForPrecision { file },
        })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Clipped { output, found, held, file } => format!(
                "`{output}` runs from {}, and {file} clipped it to the range {}",
                span(found),
                span(held)
            ),
            Self::ExrForRange { map, bounds, file } => format!(
                "{file} is an EXR, because `{map}` can lie anywhere from {} and a PNG holds only 0 to 1",
                span(bounds)
            ),
            Self::ExrForPrecision { file } => {
                format!("{file} is an EXR, because the engine would read a PNG as 8 bits")
            }
            Self::Superseded { older, file } => {
                format!("an older {older} lies beside {file}, and was not updated")
            }
        })
    }
}

/// A range's ends to five digits, less the margin for rounding that takes a proven bound past 0.
fn span(&Interval { low, high }: &Interval) -> String {
    let is_margin = |end: f32| (high - low).is_finite() && end.abs() < SLACK * (high - low);
    let [low, high] = [low, high].map(|end| {
        let rounded = format!("{:.4e}", if is_margin(end) { 0.0 } else { end + 0.0 });
        match rounded.parse::<f32>() {
            Ok(plain) if plain.abs() < 1e9 => plain.to_string(),
            _ => rounded,
        }
    });
    format!("{low} to {high}")
}

/// The least and greatest value so far behind each part of a map that could be clipped.
pub(super) struct Extremes(Vec<(String, Component, Interval)>);

impl Extremes {
    pub(super) fn new(map: &Map) -> Self {
        let none = Interval { low: f32::INFINITY, high: f32::NEG_INFINITY };
        let parts = map.unbounded.iter().filter(|_| map.holds_levels());
        Self(parts.map(|(part, name)| (name.clone(), map.packing.component(*part), none)).collect())
    }

    pub(super) fn add(&mut self, band: &Band) {
        // Lanes that are kept apart let the loop be vectorised.
        const LANES: usize = 16;
        for (_, component, found) in &mut self.0 {
            let (mut lows, mut highs) = ([found.low; LANES], [found.high; LANES]);
            let planes = component.channel.into_iter().flat_map(|channel| band.plane(channel));
            for values in planes.flat_map(|plane| plane.chunks(LANES)) {
                for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(values) {
                    *low = if value < *low { value } else { *low };
                    *high = if value > *high { value } else { *high };
                }
            }
            found.low = lows.into_iter().fold(found.low, f32::min);
            found.high = highs.into_iter().fold(found.high, f32::max);
        }
    }

    /// A note for each output of which `file` lost more than rounding does.
    pub(super) fn notes(&self, map: &Map, file: String) -> Vec<Note> {
        let half_level = 0.5 / if map.depth == Depth::Eight { 255.0 } else { 65_535.0 };
        let note = |parts: &[(String, Component, Interval)]| {
            let (output, Component { scale, offset, .. }, _) = &parts[0];
            let found = parts.iter().map(|part| part.2).reduce(Interval::union)?;
            let is_lost = |value: f32| (offset + scale * value - 0.5).abs() > 0.5 + half_level;
            let [one, other] = [0.0, 1.0].map(|stored| (stored - offset) / scale);
            let held = Interval::new(one.min(other), one.max(other));
            let (output, file) = (output.clone(), file.clone());
            (is_lost(found.low) || is_lost(found.high)).then_some(Note::Clipped {
                output,
                found,
                held,
                file,
            })
        };
        self.0.chunk_by(|a, b| a.0 == b.0).filter_map(note).collect()
    }
}
