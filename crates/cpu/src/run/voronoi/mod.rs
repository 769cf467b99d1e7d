//! Voronoi searches on a grid, where a grain's samples lie close together however they are warped.
//!
//! Each grain takes a `window` of 4 × 4 sites, and drops those that cannot be the answer anywhere in
//! its bounding box. One or two are usually left, where the kernel would try nine or more. A grain
//! that is too spread out for that is left to the kernel, which gives the same bits.
//!
//! Each phase is one long chain of dependent instructions. So it runs over all the grains before the
//! next one starts, and the CPU overlaps them.

mod window;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;

use matgraph_ir::noise::{self, Arguments, Listed, Slot};
use matgraph_ir::number::unrolled;

use super::{Grain, Grains, Machine};
use crate::plan::{BLOCK, Call, Searches};
use crate::simd::Lanes;
use window::{Bounds, Shortlists, Table};

#[inline(never)]
pub(super) fn run<S: Simd>(machine: &mut Machine<S>, searches: &Searches, grains: Grains) {
    let [Some(nearest), second, edge] = &searches.calls else {
        unreachable!("the nearest is always wanted")
    };
    let done = machine.simd.vectorize(
        #[inline(always)]
        || {
            let mut boxes = ArrayVec::<(usize, Bounds), { Grains::MOST }>::new();
            for grain in grains {
                let position = [
                    machine.grain(nearest.arguments[0], grain),
                    machine.grain(nearest.arguments[1], grain),
                ];
                if let Some(bounds) = Bounds::of(position) {
                    boxes.push((grain, bounds));
                }
            }
            let (mut lists, mut table) = (ArrayVec::<_, { Grains::MOST }>::new(), Table::EMPTY);
            for (grain, bounds) in &boxes {
                lists.push((*grain, Shortlists::new(machine, searches, &mut table, bounds)));
            }
            let mut done = [search::<S, 0>(machine, nearest, &lists, grains); 3];
            if let Some(call) = second {
                done[1] = search::<S, 1>(machine, call, &lists, done[0]);
            }
            if let Some(call) = edge {
                done[2] = search::<S, 2>(machine, call, &lists, done[0]);
            }
            done
        },
    );
    for (call, done) in searches.calls.iter().zip(done) {
        call.iter().for_each(|call| machine.call(call, grains.without(done)));
    }
}

/// Runs one search on those of `grains` that have shortlists, and gives those that it settled.
#[inline(always)]
fn search<S: Simd, const SEARCH: usize>(
    machine: &mut Machine<S>,
    call: &Call,
    lists: &[(usize, Shortlists)],
    grains: Grains,
) -> Grains {
    let (simd, jitter) = (machine.simd, machine.scalar(call.arguments[Slot::Jitter as usize]));
    let (mut done, mut list) = (Grains::default(), [Listed::default(); 16]);
    let mut arguments = Arguments::filled(Lanes::<S, 2>::splat(simd, jitter));
    let nearest = [Slot::NearestX, Slot::NearestY]
        .map(|slot| call.arguments[slot as usize].offset() as usize);
    let results =
        [0, 1].map(|axis| call.results[axis].map(|result| result.register.offset() as usize));
    'grains: for &(grain, ref lists) in lists.iter().filter(|&&(grain, _)| grains.contains(grain)) {
        let list = lists.list(SEARCH, &mut list);
        let position =
            [machine.grain(call.arguments[0], grain), machine.grain(call.arguments[1], grain)];
        for row in 0..BLOCK {
            let lane = row * machine.count + grain * Grain::<S>::COLUMNS;
            unrolled!(axis in 2 => {
                arguments.0[axis] = position[axis].0[row];
                if SEARCH > 0 {
                    arguments.0[Slot::NearestX as usize + axis] = Lanes::load(simd, machine.memory, nearest[axis] + lane);
                }
            });
            let Some(point) = noise::search_list::<_, SEARCH>(&arguments, list, lists.clearance)
            else {
                continue 'grains;
            };
            unrolled!(axis in 2 => {
                if let Some(register) = results[axis] {
                    point[axis].store(machine.memory, register + lane);
                }
            });
        }
        done.insert_if(grain, true);
    }
    done
}
