//! Value and gradient noise at warped or turned positions on a grid.
//!
//! A grain's samples lie close together, and so mostly within a few cells. Their sites are hashed
//! once, into a table that fits a vector, and each corner is then one shuffle. A grain that is too
//! spread out for that is left to the kernel, which gives the same bits.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;

use matgraph_ir::Domain;
use matgraph_ir::noise::{self, Arguments, CornerSites, Formula, Kernel, Layout, Visitor};
use matgraph_ir::number::{Number, unrolled};

use super::{Grain, Grains, Machine};
use crate::plan::{BLOCK, Call, SiteTable};
use crate::simd::{Lanes, shuffle};

/// In cells. Further out, a cell's place in the table could round.
const FARTHEST: f32 = 1e6;

/// For each grain: its number, and for x and y the extremes of a call's operand.
pub(super) type Boxes = ArrayVec<(usize, [[f32; 2]; 2]), { Grains::MOST }>;

#[inline(never)]
pub(super) fn find_boxes<S: Simd>(
    machine: &Machine<S>,
    call: &Call,
    grains: Grains,
    boxes: &mut Boxes,
) {
    boxes.clear();
    if const { is_worthwhile::<S>() } {
        machine.simd.vectorize(
            #[inline(always)]
            || {
                for grain in grains {
                    let x = machine.grain(call.arguments[0], grain).extremes();
                    boxes.push((grain, [x, machine.grain(call.arguments[1], grain).extremes()]));
                }
            },
        );
    }
}

/// Runs a call on those grains whose cells fit the table, and gives them.
pub(super) fn run<S: Simd>(
    machine: &mut Machine<S>,
    call: &Call,
    table: &SiteTable,
    boxes: &Boxes,
) -> Grains {
    // The table's own call sees to wrapping and time.
    Kernel { domain: Domain::Plane, animated: false, ..call.kernel }.dispatch(Run {
        machine,
        call,
        table,
        boxes,
    })
}

/// It pays only with AVX2. A vector of four holds too few cells, and AVX-512 hashes so quickly that
/// the table takes longer.
const fn is_worthwhile<S: Simd>() -> bool {
    Lanes::<S, 1>::VECTOR == 8
}

struct Run<'a, 'b, S> {
    machine: &'a mut Machine<'b, S>,
    call: &'a Call,
    table: &'a SiteTable,
    boxes: &'a Boxes,
}

impl<S: Simd> Visitor for Run<'_, '_, S> {
    type Output = Grains;

    #[inline(never)]
    fn visit<F: Formula, L: Layout, const WITH_GRADIENT: bool>(self, formula: F) -> Grains {
        if const {
            is_worthwhile::<S>()
                && F::READS_CORNERS
                && matches!(L::DOMAIN, Domain::Plane)
                && !L::ANIMATED
        } {
            self.machine.simd.vectorize(
                #[inline(always)]
                || self.each::<F, WITH_GRADIENT>(formula),
            )
        } else {
            Grains::default()
        }
    }
}

impl<S: Simd> Run<'_, '_, S> {
    /// The sites in a row of the table. Each cell's first corner lies within the first vector.
    const COLUMNS: usize = 4;
    /// From the table's first cell to its last.
    const SPANS: [f32; 2] = [2.0, 1.0];

    #[inline(always)]
    fn each<F: Formula, const WITH_GRADIENT: bool>(self, formula: F) -> Grains {
        let Self { machine, call, table, boxes } = self;
        let (simd, zero) = (machine.simd, Lanes::<S, 2>::splat(machine.simd, 0.0));
        let (mut scale, mut shift, mut outcomes) = ([0.0; 2], [0.0; 2], [None; 3]);
        unrolled!(axis in 2 => {
            scale[axis] = machine.scalar(call.placement.scale[axis]);
            shift[axis] = machine.scalar(call.placement.shift[axis]);
        });
        unrolled!(index in 3 => {
            if let Some(result) = call.results[index] {
                outcomes[index] = Some((machine.scalar(result.weight), machine.fetch(result.addend), result.register.offset()));
            }
        });
        let positions = [call.arguments[0].offset(), call.arguments[1].offset()];
        let (mut done, mut origin) = (Grains::default(), [f32::NAN; 2]);
        for &(grain, extremes) in boxes {
            let Some(wanted) = Self::origin_for(extremes, [scale, shift], origin) else { continue };
            if wanted != origin {
                origin = wanted;
                machine.hash_table(table, origin, Lanes::<S, 2>::WIDTH, |site| {
                    [site % Self::COLUMNS, site / Self::COLUMNS]
                });
            }
            let (memory, stride) = (&mut *machine.memory, usize::from(machine.count as u16));
            let tables = Self::corner_tables(simd, memory, table);
            for row in 0..BLOCK {
                let lane = usize::from(grain as u8) * Grain::<S>::COLUMNS + row * stride;
                let mut arguments = Arguments::filled(zero);
                unrolled!(axis in 2 => {
                    let position = Lanes::load(simd, memory, positions[axis] as usize + lane);
                    arguments.0[axis] = position.affine(scale[axis], shift[axis]);
                });
                let corners = Self::look_up(&tables, origin, [arguments.0[0], arguments.0[1]]);
                let values =
                    noise::evaluate_between::<_, F, WITH_GRADIENT>(formula, &arguments, &corners);
                unrolled!(index in if WITH_GRADIENT { 3 } else { 1 } => {
                    if let Some((weight, addend, register)) = outcomes[index] {
                        let sum = values[index].mul_add(zero.constant(weight), addend.load(simd, memory, lane));
                        sum.store(memory, register as usize + lane);
                    }
                });
            }
            done.insert_if(grain, true);
        }
        done
    }

    /// The first cell of a table that holds a box, which is the `present` one if that does.
    #[inline(always)]
    fn origin_for(
        extremes: [[f32; 2]; 2],
        [scale, shift]: [[f32; 2]; 2],
        present: [f32; 2],
    ) -> Option<[f32; 2]> {
        let (mut first, mut fits, mut is_held) = ([0.0; 2], true, true);
        unrolled!(axis in 2 => {
            // These round as the samples do, so none lies outside.
            let a = extremes[axis][0].mul_add(scale[axis], shift[axis]).floor();
            let b = extremes[axis][1].mul_add(scale[axis], shift[axis]).floor();
            let (least, greatest) = if a < b { (a, b) } else { (b, a) };
            fits &= (greatest - least <= Self::SPANS[axis]) & (least.abs() < FARTHEST);
            is_held &= (least >= present[axis]) & (greatest <= present[axis] + Self::SPANS[axis]);
            // A new table lies ahead, in whichever direction the grains are going.
            first[axis] = if least < present[axis] { greatest - Self::SPANS[axis] } else { least };
        });
        fits.then_some(if is_held { present } else { first })
    }

    /// For each corner and number, a vector with that of each of the table's cells.
    #[inline(always)]
    fn corner_tables(simd: S, memory: &[f32], table: &SiteTable) -> CornerSites<S::f32s> {
        let numbers = &memory[table.numbers(0)..][..2 * SiteTable::SITES];
        let mut tables = [[S::f32s::splat(simd, 0.0); 2]; 4];
        unrolled!(corner in 4 => {
            unrolled!(which in 2 => {
                let at = which * SiteTable::SITES + corner / 2 * Self::COLUMNS + corner % 2;
                tables[corner][which] = Lanes::<S, 1>::load(simd, numbers, at).0[0];
            });
        });
        tables
    }

    #[inline(always)]
    fn look_up(
        tables: &CornerSites<S::f32s>,
        origin: [f32; 2],
        [x, y]: [Lanes<S, 2>; 2],
    ) -> CornerSites<Lanes<S, 2>> {
        let (columns, mut corners) = (Self::COLUMNS as f32, [[x; 2]; 4]);
        let places = y.floor().mul_add(x.constant(columns), x.floor())
            - x.constant(origin[1] * columns + origin[0]);
        unrolled!(part in 2 => {
            let shuffle = shuffle::new(Lanes::<S, 1>([places.0[part]]));
            unrolled!(corner in 4 => {
                corners[corner][0].0[part] = shuffle::apply::<S>(tables[corner][0], shuffle);
                corners[corner][1].0[part] = shuffle::apply::<S>(tables[corner][1], shuffle);
            });
        });
        corners
    }
}
