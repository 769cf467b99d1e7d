//! The checks that need no reference, on every node type that reads buffers.

use matgraph::{Grid, Interval, Options};
use matgraph_bake::Antialias;
use matgraph_conformance::area::{bake, cpu, cut, pieces};
use matgraph_conformance::cases::Batch;
use matgraph_conformance::compare::scattered;
use matgraph_conformance::filtering::batches;

use crate::back_ends::{cpu_grid, cpu_points};
use crate::checks::{self, Faults, require};

#[test]
fn the_cpu_agrees_with_itself() {
    require(batches(), checks::grid_equals_points);
    require(batches(), checks::no_footprint_is_exact);
    require(batches(), checks::instruction_sets_agree);
    require(batches(), checks::file_round_trips);
}

#[test]
fn the_gpu_equals_the_cpu() {
    require(batches(), checks::gpu_points_equal_cpu);
    require(batches(), checks::gpu_grid_equals_cpu);
    require(batches(), checks::library_validates);
}

#[test]
fn a_tile_repeats() {
    require(batches().into_iter().filter(|it| it.file["domain"] == "tile"), checks::tile_repeats);
}

#[test]
fn bounds_hold() {
    require(batches(), checks::stays_in_bounds);
    require(batches(), |batch| {
        let (sampler, mut faults) =
            (batch.graph().sampler(&Options::default()).unwrap(), Faults::new());
        let mut bounds = vec![Interval::ALL; sampler.program().channels().len()];
        for [x, y, _] in scattered(40, 2) {
            let grid = Grid::between([x, y], [x + 0.07, y + 0.03], [9, 9]);
            sampler.bounds_into(&grid.region(), &mut bounds);
            for (values, bounds) in cpu_grid(&sampler, &grid).chunks(81).zip(&bounds) {
                let outside = values.iter().find(|&&value| !bounds.contains(value as f32));
                faults.extend(outside.map(|value| format!("{value} leaves {bounds:?}")));
            }
        }
        faults
    });
}

/// Differences of 32-bit values are coarse, and some straddle a crease, so nine in ten must agree.
#[test]
fn slopes_are_those_of_the_values() {
    require(batches(), |batch: &Batch| {
        const STEP: f64 = 1.0 / 8192.0;
        let sampler = batch.graph().sampler(&Options::default().with_gradient()).unwrap();
        let (points, mut faults) = (scattered(100, 2), Faults::new());
        let found = cpu_points(&sampler, &points);
        for axis in 0..2 {
            let [back, ahead] = [-STEP, STEP].map(|step| {
                let mut moved = points.clone();
                moved.iter_mut().for_each(|point| point[axis] += step);
                cpu_points(&sampler, &moved)
            });
            let is_float = |name: &str| {
                batch.graph().compile(&Options::output(name)).unwrap().channels().len() == 1
            };
            for output in sampler.program().outputs().iter().filter(|it| is_float(&it.name)) {
                let is_wrong = |&at: &usize| {
                    let slope = found[at + 100 * (1 + axis)];
                    (slope - (ahead[at] - back[at]) / (2.0 * STEP)).abs()
                        > 0.02 * slope.abs().max(1.0)
                };
                let wrong = (100 * output.channels.start..).take(100).filter(is_wrong).count();
                faults.extend(
                    (wrong > 10).then(|| format!("{wrong} slopes of {} differ", output.name)),
                );
            }
        }
        faults
    });
}

#[test]
fn regions_and_thread_counts_change_no_bit() {
    require(batches().into_iter().filter(|it| it.file["domain"] == "tile"), |batch| {
        let mut batch = batch.clone();
        // Enough rows for several bands.
        batch.file["resolution"] = 300.into();
        let whole = Grid::image(100, 100);
        let baked = |threads: usize, parts: &[Grid]| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                bake(&mut cpu(&batch.graph(), Antialias::Auto), Antialias::Auto, &whole, parts)
            })
        };
        let parts = pieces(&whole, 1000);
        let is_same = cut(&baked(1, &[whole]), &whole, &parts) == baked(5, &parts);
        (!is_same).then(|| "the bits differ".to_owned()).into_iter().collect()
    });
}
