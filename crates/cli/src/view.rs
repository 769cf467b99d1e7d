//! The flags that say which part of a graph a bake shows.

use anyhow::{bail, ensure};
use matgraph::Slice;
use matgraph_export::{Projection, View};

use crate::arguments::{choice, count, finite, numbers, positive};

#[derive(clap::Args)]
pub(crate) struct ViewFlags {
    /// The pixels across the picture; three numbers make a volume texture
    #[arg(long, value_name = "N|WxH|WxHxD", default_value = "1024", value_parser = sides)]
    // The full paths stop clap from taking a list to mean that the flag is repeated.
    size: std::vec::Vec<usize>,
    /// Show this rectangle, not the unit square; a volume texture takes X0,Y0,Z0,X1,Y1,Z1
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = numbers, allow_hyphen_values = true)]
    bounds: Option<std::vec::Vec<f64>>,
    /// Show this plane of a volume, as in y=3; the picture's axes are the other two [default: z=0]
    #[arg(long, value_name = "AXIS=N", value_parser = slice)]
    slice: Option<(Slice, f64)>,
    /// Show a sphere about a volume's origin; with one number as the size, equirect is half as high
    #[arg(long, conflicts_with_all = ["bounds", "slice"], value_parser = choice(&[("equirect", Projection::Equirect), ("cube", Projection::Cube)]))]
    projection: Option<Projection>,
    /// The radius of that sphere
    #[arg(long, value_name = "R", default_value = "1", value_parser = positive, requires = "projection")]
    radius: f64,
}

impl ViewFlags {
    /// With the pixels across and down it.
    pub(crate) fn view(&self) -> anyhow::Result<(View, [usize; 2])> {
        let width = self.size[0];
        let usual_height =
            if self.projection == Some(Projection::Equirect) { width.div_ceil(2) } else { width };
        let view = match (self.size.get(2), self.bounds.as_deref(), self.projection) {
            (Some(&depth), bounds, _) => {
                ensure!(
                    self.slice.is_none() && self.projection.is_none(),
                    "a volume texture takes neither --slice nor --projection"
                );
                let &[x0, y0, z0, x1, y1, z1] = bounds.unwrap_or(&[0.0, 0.0, 0.0, 1.0, 1.0, 1.0])
                else {
                    bail!("for a volume texture, --bounds takes six numbers: X0,Y0,Z0,X1,Y1,Z1");
                };
                View::Volume { bounds: [[x0, x1], [y0, y1], [z0, z1]], depth }
            }
            (None, _, Some(projection)) => View::Sphere(projection, self.radius),
            (None, bounds, None) => {
                let &[x0, y0, x1, y1] = bounds.unwrap_or(&[0.0, 0.0, 1.0, 1.0]) else {
                    bail!("--bounds takes four numbers: X0,Y0,X1,Y1");
                };
                View::Flat { bounds: [[x0, x1], [y0, y1]], slice: self.slice }
            }
        };
        Ok((view, [width, self.size.get(1).copied().unwrap_or(usual_height)]))
    }
}

fn sides(text: &str) -> Result<Vec<usize>, &'static str> {
    let sides: Option<Vec<_>> = text.split(['x', 'X', '×']).map(|side| count(side).ok()).collect();
    sides.filter(|sides| sides.len() <= 3).ok_or("expected pixels above 0, as in 1024 or 1024x512")
}

fn slice(text: &str) -> Result<(Slice, f64), String> {
    let parts = text.split_once('=').and_then(|(axis, place)| {
        Some((
            Slice::ALL.into_iter().find(|it| it.keyword().eq_ignore_ascii_case(axis.trim()))?,
            place,
        ))
    });
    let (axis, place) = parts.ok_or("expected x, y or z and a number, as in y=3")?;
    Ok((axis, finite(place)?))
}
