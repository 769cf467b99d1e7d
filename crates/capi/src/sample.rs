//! Samples and bounds. Each size is checked here, where the Rust library would panic.

use matgraph::{Axis, Grid, Interval, Sampler};

use crate::pointers::{self, array, place, product, shared};
use crate::sampler::MatgraphSampler;
use crate::status::{Failure, MatgraphStatus, report};

/// The positions `origin + index * step`, for `count` indices from `first` on.
///
/// Grids that differ only in `first` and `count` give the same bits where they meet.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MatgraphAxis {
    /// The position of index 0.
    pub origin: f64,
    /// The distance between samples.
    pub step: f64,
    /// The first index.
    pub first: i64,
    /// The number of samples.
    pub count: usize,
}

/// Samples in rows along x, rows following each other along y, and slices along z.
#[repr(C)]
pub struct MatgraphGrid {
    /// Along a row.
    pub x: MatgraphAxis,
    /// From row to row.
    pub y: MatgraphAxis,
    /// From slice to slice. For a 2D grid, its `count` is 1.
    pub z: MatgraphAxis,
}

/// The values from `low` to `high`, both included. Either may be infinite.
#[repr(C)]
pub struct MatgraphInterval {
    /// The least.
    pub low: f32,
    /// The greatest.
    pub high: f32,
}

fn channels(sampler: &Sampler) -> usize {
    sampler.program().channels().len()
}

fn check_dimensions(dimensions: usize, expected: usize) -> Result<(), Failure> {
    let fault =
        || Failure::size(format!("`dimensions` is {dimensions}, but the graph has {expected}"));
    (dimensions == expected).then_some(()).ok_or_else(fault)
}

impl MatgraphGrid {
    fn checked(&self) -> Result<Grid, Failure> {
        let [x, y, z] = [self.x, self.y, self.z]
            .map(|MatgraphAxis { origin, step, first, count }| Axis { origin, step, first, count });
        let is_finite =
            [x, y, z].iter().all(|axis| axis.origin.is_finite() && axis.step.is_finite());
        is_finite.then_some(Grid { x, y, z }).ok_or_else(|| {
            Failure::invalid("an origin or a step of `grid` is not finite".to_owned())
        })
    }
}

/// Writes the grid that `in_2d` or `in_3d` makes of a chunk's index.
///
/// # Safety
/// The pointers must keep the header's contract.
unsafe fn chunk_grid(
    index: *const i32,
    dimensions: usize,
    grid: *mut MatgraphGrid,
    in_2d: impl Fn([i32; 2]) -> Grid,
    in_3d: impl Fn([i32; 3]) -> Grid,
) -> Result<(), Failure> {
    // SAFETY: the caller keeps the header's contract.
    let chunk = match *unsafe { array(index, dimensions, "index") }? {
        [x, y] => in_2d([x, y]),
        [x, y, z] => in_3d([x, y, z]),
        _ => return Err(Failure::size(format!("`dimensions` is {dimensions}, not 2 or 3"))),
    };
    let [x, y, z] = [chunk.x, chunk.y, chunk.z]
        .map(|Axis { origin, step, first, count }| MatgraphAxis { origin, step, first, count });
    // SAFETY: the caller keeps the header's contract.
    unsafe { place(grid, "grid") }?.write(MatgraphGrid { x, y, z });
    Ok(())
}

/// Checks the arguments of a call for points, and hands them to `sample`.
///
/// # Safety
/// The pointers must keep the header's contract.
unsafe fn with_points<T>(
    sampler: *const MatgraphSampler,
    (points, dimensions, count): (*const T, usize, usize),
    (results, capacity): (*mut f32, usize),
    sample: impl Fn(&Sampler, &[T], usize, &mut [f32]),
) -> Result<(), Failure> {
    // SAFETY: the caller keeps the header's contract.
    let sampler = &unsafe { shared(sampler, "sampler") }?.0;
    check_dimensions(dimensions, sampler.point_parts())?;
    let floats = product(&[count, dimensions], "points")?;
    let needed = product(&[count, channels(sampler)], "results")?;
    // SAFETY: the caller keeps the header's contract, and sampling only writes the results.
    let (points, results) = unsafe {
        let points = array(points, floats, "points")?;
        (points, pointers::results(results, capacity, needed, points)?)
    };
    sample(sampler, points, dimensions, results);
    Ok(())
}

/// Makes the grid of one chunk's vertices, in a world of 2 or 3 `dimensions` whose chunks are
/// `size` wide. It has `cells + 1` samples along each axis, and `index` has a number for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_grid_chunk(
    index: *const i32,
    dimensions: usize,
    size: f64,
    cells: u16,
    grid: *mut MatgraphGrid,
) -> MatgraphStatus {
    // SAFETY: the caller keeps the header's contract.
    report(|| unsafe {
        chunk_grid(
            index,
            dimensions,
            grid,
            |it| Grid::chunk(it, size, cells),
            |it| Grid::chunk(it, size, cells),
        )
    })
}

/// Makes the grid of the centres of such a chunk's cells, as for a block world: `cells` along each axis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_grid_cells(
    index: *const i32,
    dimensions: usize,
    size: f64,
    cells: u16,
    grid: *mut MatgraphGrid,
) -> MatgraphStatus {
    // SAFETY: the caller keeps the header's contract.
    report(|| unsafe {
        chunk_grid(
            index,
            dimensions,
            grid,
            |it| Grid::cells(it, size, cells),
            |it| Grid::cells(it, size, cells),
        )
    })
}

/// Samples one point of `dimensions` floats. `results` has room for `capacity` floats, and gets one
/// for each channel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sample_point(
    sampler: *const MatgraphSampler,
    point: *const f32,
    dimensions: usize,
    results: *mut f32,
    capacity: usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract, and sampling only writes the results.
        unsafe {
            let sampler = &shared(sampler, "sampler")?.0;
            check_dimensions(dimensions, sampler.point_parts())?;
            let point = array(point, dimensions, "point")?;
            sampler.point(point, pointers::results(results, capacity, channels(sampler), point)?);
        }
        Ok(())
    })
}

/// Samples `count` points, each of `dimensions` floats. `results` has room for `capacity` floats,
/// and gets all channels of the first point, then all of the second, and so on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sample_points(
    sampler: *const MatgraphSampler,
    points: *const f32,
    dimensions: usize,
    count: usize,
    results: *mut f32,
    capacity: usize,
) -> MatgraphStatus {
    // SAFETY: the caller keeps the header's contract.
    report(|| unsafe {
        with_points(sampler, (points, dimensions, count), (results, capacity), Sampler::interleaved)
    })
}

/// The same for 64-bit points, which stay precise anywhere in a world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sample_points_f64(
    sampler: *const MatgraphSampler,
    points: *const f64,
    dimensions: usize,
    count: usize,
    results: *mut f32,
    capacity: usize,
) -> MatgraphStatus {
    // SAFETY: the caller keeps the header's contract.
    report(|| unsafe {
        with_points(
            sampler,
            (points, dimensions, count),
            (results, capacity),
            Sampler::interleaved_f64,
        )
    })
}

/// Samples a grid. `results` has room for `capacity` floats, and gets all samples of the first
/// channel, then all of the second, and so on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sample_grid(
    sampler: *const MatgraphSampler,
    grid: *const MatgraphGrid,
    results: *mut f32,
    capacity: usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (MatgraphSampler(sampler), grid) =
            unsafe { (shared(sampler, "sampler")?, shared(grid, "grid")?) };
        let Grid { x, y, z } = grid.checked()?;
        if sampler.program().needs_points() {
            return Err(Failure::invalid(
                "the sampler takes more than a position with each point, so it has no grid"
                    .to_owned(),
            ));
        }
        let needed = product(&[y.count, z.count, x.count, channels(sampler)], "grid")?;
        // SAFETY: the caller keeps the header's contract, and sampling only writes the results.
        let results = unsafe { pointers::results::<_, u8>(results, capacity, needed, &[]) }?;
        sampler.grid(&Grid { x, y, z }, results);
        Ok(())
    })
}

/// Gives, for each channel, a range that no sample in a box leaves at the present settings.
/// `region` has a range for each of the `dimensions`, and `results` has room for `capacity` ranges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sample_bounds(
    sampler: *const MatgraphSampler,
    region: *const MatgraphInterval,
    dimensions: usize,
    results: *mut MatgraphInterval,
    capacity: usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract, and bounding only writes the results.
        // Both kinds of interval are `repr(C)`, with the same fields.
        let (sampler, region, results) = unsafe {
            let sampler = &shared(sampler, "sampler")?.0;
            check_dimensions(dimensions, sampler.program().domain().dimensions())?;
            let region = array(region.cast::<Interval>(), dimensions, "region")?;
            (
                sampler,
                region,
                pointers::results(results.cast(), capacity, channels(sampler), region)?,
            )
        };
        if !region.iter().all(|range| range.low <= range.high) {
            return Err(Failure::invalid(
                "an end of `region` is NaN, or its ends are swapped".to_owned(),
            ));
        }
        sampler.bounds_into(region, results);
        Ok(())
    })
}

/// The same for the box that holds a grid's samples. It is as tight anywhere in a world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sample_grid_bounds(
    sampler: *const MatgraphSampler,
    grid: *const MatgraphGrid,
    results: *mut MatgraphInterval,
    capacity: usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract, and bounding only writes the results.
        // Both kinds of interval are `repr(C)`, with the same fields.
        unsafe {
            let (sampler, grid) =
                (&shared(sampler, "sampler")?.0, shared(grid, "grid")?.checked()?);
            sampler.bounds_f64(
                &grid.exact_extent(),
                pointers::results::<_, u8>(results.cast(), capacity, channels(sampler), &[])?,
            );
        }
        Ok(())
    })
}
