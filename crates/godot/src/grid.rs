//! Evenly spaced samples, as an object for GDScript.

use godot::prelude::*;
use matgraph::{Axis, Grid};

use crate::report::{Outcome, report};
use crate::values;

/// Evenly spaced positions for a [MatgraphSampler], which stay precise anywhere in a world.
///
/// Each argument that has a number for each axis may be a vector or, for 64 bits, an array.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub(crate) struct MatgraphGrid {
    pub(crate) grid: Grid,
}

impl MatgraphGrid {
    fn checked(grid: Grid) -> Outcome<Option<Gd<Self>>> {
        let is_finite = |axis: &Axis| axis.origin.is_finite() && axis.step.is_finite();
        match [grid.x, grid.y, grid.z].iter().all(is_finite) {
            true => Ok(Some(Gd::from_object(Self { grid }))),
            false => Err("a grid's positions must be finite".into()),
        }
    }

    /// The grid that `in_2d` or `in_3d` makes of a chunk.
    fn of_chunk(
        (index, size, cells): (&Variant, f64, i64),
        in_2d: fn([i32; 2], f64, u16) -> Grid,
        in_3d: fn([i32; 3], f64, u16) -> Grid,
    ) -> Outcome<Option<Gd<Self>>> {
        let cells = u16::try_from(cells).ok().filter(|&cells| cells > 0);
        let cells = cells.ok_or("`cells` must be from 1 to 65535")?;
        let index = values::numbers(index, "index")?;
        if index.iter().any(|&part| f64::from(part as i32) != part) {
            return Err("`index` must be whole numbers of 32 bits".into());
        }
        Self::checked(match index[..] {
            [x, y] => in_2d([x as i32, y as i32], size, cells),
            [x, y, z] => in_3d([x as i32, y as i32, z as i32], size, cells),
            _ => return Err("`index` must have two or three parts".into()),
        })
    }
}

#[godot_api]
impl MatgraphGrid {
    /// The vertices of one chunk of a 2D or 3D world: `cells + 1` along each axis. Chunks are `size`
    /// wide, and neighbours have the same values where they meet.
    #[func]
    fn chunk(index: Variant, size: f64, cells: i64) -> Option<Gd<Self>> {
        report(|| Self::of_chunk((&index, size, cells), Grid::chunk, Grid::chunk))
    }

    /// The centres of such a chunk's cells, as for a block world: `cells` along each axis.
    #[func]
    fn cells(index: Variant, size: f64, cells: i64) -> Option<Gd<Self>> {
        report(|| Self::of_chunk((&index, size, cells), Grid::cells, Grid::cells))
    }

    /// A rectangle or a box, from the corner `first` to the corner `last`, both included.
    #[func]
    fn between(first: Variant, last: Variant, counts: Variant) -> Option<Gd<Self>> {
        report(|| {
            let (first, last) =
                (values::numbers(&first, "first")?, values::numbers(&last, "last")?);
            let counts = values::numbers(&counts, "counts")?;
            if !matches!([first.len(), last.len(), counts.len()], [2, 2, 2] | [3, 3, 3]) {
                return Err("`first`, `last` and `counts` must all have two parts, or three".into());
            }
            let mut axes = [Axis::at(0.0); 3];
            for (axis, &count) in counts.iter().enumerate() {
                let count = values::whole(count, "counts")? as usize;
                axes[axis] = Axis::between(first[axis], last[axis], count);
            }
            let [x, y, z] = axes;
            Self::checked(Grid { x, y, z })
        })
    }
}
