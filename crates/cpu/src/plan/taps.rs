//! Finds what a grid's sums read of each lattice.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use matgraph_ir::code::{Code, LatticeKey, Op, Rates, Tap, Value};

use super::BLOCK;

/// Indices into the lattices, and into that lattice's rows and its functions, or its blends if it has any.
#[derive(Clone, Copy)]
pub(crate) struct TaskRow {
    pub(crate) lattice: usize,
    pub(crate) row: usize,
    pub(crate) function: usize,
}

/// For each tap: its offset along x, the site's result that it takes, and its weight.
type RowFunction = SmallVec<[(i8, u8, Value); 4]>;

/// For each layer's share: its offset along z, its row function, and its weight.
type Blend = SmallVec<[(i8, usize, Value); 4]>;

/// All that the sums read of one lattice.
pub(crate) struct FoundLattice {
    pub(crate) key: LatticeKey,
    /// The call for one of its sites.
    pub(crate) label: Value,
    /// Rows that differ only in how far down they are share one of these.
    pub(crate) functions: IndexSet<RowFunction, FxBuildHasher>,
    /// If there are any, the sums read these and not the functions.
    pub(crate) blends: IndexSet<Blend, FxBuildHasher>,
    /// The offsets, down and in depth, of the rows that sums use.
    pub(crate) rows: IndexSet<[i8; 2], FxBuildHasher>,
    /// Those rows' weights in the sums.
    pub(crate) weights: Vec<Value>,
    /// The least and greatest offsets of its taps on each axis.
    reach: [(i8, i8); 3],
}

impl FoundLattice {
    pub(crate) fn operands(&self) -> impl Iterator<Item = Value> {
        self.key
            .1
            .iter()
            .copied()
            .chain(self.functions.iter().flatten().map(|&(.., weight)| weight))
            .chain(self.blends.iter().flatten().map(|&(.., weight)| weight))
    }

    /// The least offset along an axis, and the number of offsets from there.
    pub(crate) fn extent(&self, axis: usize) -> (i8, usize) {
        let (least, greatest) = self.reach[axis];
        (least, (greatest - least + 1) as usize)
    }

    /// The rows to keep, down and in depth, for a block of a grid's rows.
    pub(crate) fn ring(&self) -> [usize; 2] {
        [1, 2].map(|axis| {
            (self.extent(axis).1 + if axis == 1 { BLOCK - 1 } else { 0 }).next_power_of_two()
        })
    }
}

#[derive(Default)]
pub(super) struct Lattices(pub(super) IndexMap<LatticeKey, FoundLattice, FxBuildHasher>);

impl Lattices {
    /// Notes the term `weight × value` of an outer sum, and adds the values that it reads to `needed`.
    pub(super) fn term(
        &mut self,
        code: &Code,
        rates: &Rates,
        [weight, value]: [Value; 2],
        needed: &mut Vec<Value>,
    ) -> TaskRow {
        let parts = &code[value].operands;
        let (lattice, row, function) = if code[parts[1]].op == Op::Dot {
            let (mut blend, mut place) = (Blend::new(), (0, 0));
            for pair in parts.chunks(2) {
                let (lattice, [down, depth], function) =
                    self.function(code, rates, pair[1], needed);
                blend.push((depth, function, pair[0]));
                needed.push(pair[0]);
                place = (lattice, down);
            }
            (place.0, [place.1, 0], self.0[place.0].blends.insert_full(blend).0)
        } else {
            self.function(code, rates, value, needed)
        };
        self.0[lattice].weights.push(weight);
        TaskRow { lattice, row: self.0[lattice].rows.insert_full(row).0, function }
    }

    /// The lattice of an inner sum, its row's offsets along y and z, and its row function.
    fn function(
        &mut self,
        code: &Code,
        rates: &Rates,
        sum: Value,
        needed: &mut Vec<Value>,
    ) -> (usize, [i8; 2], usize) {
        let tap =
            |pair: &[Value]| (pair[0], rates.tap(pair[1]).expect("an inner sum has only taps"));
        let taps: Vec<(Value, Tap)> = code[sum].operands.chunks(2).map(tap).collect();
        let first = &taps[0].1;
        let entry = self.0.entry(first.lattice.clone());
        let index = entry.index();
        let lattice = entry.or_insert_with(|| FoundLattice {
            key: first.lattice.clone(),
            label: code[code[sum].operands[1]].operands[0],
            functions: IndexSet::default(),
            blends: IndexSet::default(),
            rows: IndexSet::default(),
            weights: Vec::new(),
            reach: first.offset.map(|offset| (offset, offset)),
        });
        for (weight, tap) in &taps {
            for (reach, offset) in lattice.reach.iter_mut().zip(tap.offset) {
                *reach = (reach.0.min(offset), reach.1.max(offset));
            }
            needed.push(*weight);
        }
        needed.extend(&first.lattice.1);
        let function =
            taps.iter().map(|(weight, tap)| (tap.offset[0], tap.result, *weight)).collect();
        (index, [first.offset[1], first.offset[2]], lattice.functions.insert_full(function).0)
    }
}
