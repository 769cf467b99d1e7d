//! Which columns hold a point's coordinates.

use anyhow::{bail, ensure};

use super::cells::Separator;

pub(super) const AXES: [&str; 3] = ["x", "y", "z"];

/// The columns that a header names.
#[derive(Clone)]
pub(super) struct Columns {
    /// One for each axis.
    pub(super) places: Vec<usize>,
    /// How many there are in all.
    pub(super) count: usize,
}

impl Columns {
    /// `None` if the header leaves the axes to come in order.
    pub(super) fn named(
        header: &str,
        separator: Separator,
        axes: usize,
    ) -> anyhow::Result<Option<Self>> {
        // Between spaces, the unit in `x (m)` looks like a column.
        let is_unit = |cell: &str| separator == Separator::Spaces && cell.starts_with(['(', '[']);
        let labels = separator.split(header).filter(|cell| !is_unit(cell));
        let labels: Vec<String> = labels.map(str::to_lowercase).collect();
        let choices: &[&[&str]] =
            if axes == 2 { &[&["x", "y"], &["x", "z"], &["u", "v"]] } else { &[&AXES] };
        // A plain `x` wins over `normal x`, which serves where there is no other.
        for is_whole in [true, false] {
            for names in choices {
                let found: Vec<_> =
                    names.iter().map(|name| find(&labels, name, is_whole)).collect();
                if found.iter().all(|places| !places.is_empty()) {
                    if let Some((name, _)) = names.iter().zip(&found).find(|it| it.1.len() > 1) {
                        bail!("more than one column could be {name}; name only one so");
                    }
                    let places = found.concat();
                    if (1..axes).all(|axis| !places[..axis].contains(&places[axis])) {
                        return Ok(Some(Self { places, count: labels.len() }));
                    }
                }
            }
        }
        for (axis, name) in AXES.iter().enumerate() {
            ensure!(
                find(&labels, name, true).iter().all(|&place| place == axis),
                "the header names {name}, but not each of {}",
                AXES[..axes].join(", ")
            );
        }
        Ok(None)
    }
}

/// The labels that are `name`, apart from a unit; or, unless `is_whole`, that have it as a word.
fn find(labels: &[String], name: &str, is_whole: bool) -> Vec<usize> {
    let is_match = |label: &str| {
        let label = label.split(['(', '[']).next().unwrap_or_default();
        let mut words =
            label.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        if is_whole { words.eq([name]) } else { words.any(|word| word == name) }
    };
    (0..labels.len()).filter(|&place| is_match(&labels[place])).collect()
}
