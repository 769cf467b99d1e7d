//! Turns tasks on values into operations on offsets in the buffer.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use matgraph_ir::code::{Code, Op, Rate, Rates, Read, Source, Value};
use matgraph_ir::noise::{Kernel, Slot};

use super::group::Group;
use super::lattice::site_capacity;
use super::scalars::ScalarStep;
use super::select::{Selection, Task};
use super::taps::{FoundLattice, TaskRow};
use super::{
    Call, Lattice, LatticeShape, Operand, PADDING, Placement, ReadResult, ReadStep, RowScalar,
    Searches, SiteBatch, SiteTable, Step, Tap, Triggers, WINDOWS, Weighted, WeightedRows, chain,
    is_block,
};

/// About the most floats that all of a volume's lattices cache: 8 MB.
const LAYER_FLOATS: usize = 2 << 20;

/// Where each value lies in the buffer.
pub(super) struct Places<'a> {
    pub(super) code: &'a Code,
    pub(super) rates: &'a Rates<'a>,
    /// A scalar's offset, or a register's number.
    pub(super) numbers: Vec<u32>,
    pub(super) scalar_steps: Vec<ScalarStep>,
    /// The values that the plan gives out.
    pub(super) channels: &'a [Value],
    first_register: usize,
    /// See [`Self::spread_weights`].
    even_weights: IndexSet<Value, FxBuildHasher>,
    registers: usize,
    pub(super) lanes: usize,
}

impl<'a> Places<'a> {
    pub(super) fn new(
        code: &'a Code,
        rates: &'a Rates<'a>,
        channels: &'a [Value],
        mut numbers: Vec<u32>,
        lanes: usize,
    ) -> Self {
        let mut scalar_steps = Vec::new();
        for value in code.values().filter(|&value| rates.of(value) == Rate::UNIFORM) {
            numbers[value.index()] = (Operand::RESERVED + scalar_steps.len()) as u32;
            scalar_steps.push(match code[value].op {
                Op::Constant(bits) | Op::Word(bits) => ScalarStep::Bits(bits),
                Op::Source(source) => ScalarStep::Source(source),
                Op::Primitive(primitive) => ScalarStep::Primitive(
                    primitive,
                    padded(&code[value].operands).map(|operand| numbers[operand.index()]),
                ),
                op => unreachable!("{op:?} is not uniform in unrolled code"),
            });
        }
        let first_register =
            (Operand::RESERVED + scalar_steps.len()).next_multiple_of(PADDING) + SiteTable::SIZE;
        Self {
            code,
            rates,
            numbers,
            scalar_steps,
            channels,
            first_register,
            even_weights: IndexSet::default(),
            registers: 0,
            lanes,
        }
    }

    pub(super) fn offset(&self, register: usize) -> usize {
        self.first_register + register * (self.lanes + PADDING)
    }

    pub(super) fn register(&self, value: Value) -> u32 {
        self.offset(self.numbers[value.index()] as usize) as u32
    }

    /// How a step of the stage `user` reads `value`.
    pub(super) fn operand(&self, value: Value, user: Rate) -> Operand {
        match self.rates.of(value).stage() {
            Rate::UNIFORM => Operand::Scalar(self.numbers[value.index()]),
            Rate::ROW if user != Rate::ROW => Operand::PerRow(self.register(value)),
            stage if is_block(self.rates, stage) => Operand::Block(self.register(value)),
            _ => Operand::Register(self.register(value)),
        }
    }

    /// The steps of a stage.
    pub(super) fn steps(&self, groups: &[Group], stage: Rate) -> Vec<Step> {
        let (table, mut boxed) = (self.first_register - SiteTable::SIZE, None);
        let step = |group: &Group| match group {
            Group::Task(task @ Task::Searches(calls)) => {
                let calls = calls.iter().map(|call| self.call(call, stage)).collect();
                Step::Searches(Box::new(Searches::new(calls, table)), task.label())
            }
            Group::Task(task @ Task::Reads { position, reads }) => {
                let operand = |value| self.operand(value, stage);
                let mut results: Vec<_> =
                    reads.iter().map(|&(read, value)| (read, operand(value))).collect();
                results.sort_by_key(|(read, _)| read.orders[1]);
                let result = |(read, result): &(Read, Operand)| ReadResult {
                    bases: [0, 1].map(|axis| read.basis(axis)),
                    y_order: read.orders[1],
                    result: *result,
                };
                let step = ReadStep {
                    read: reads[0].0,
                    position: position.map(operand),
                    results: results.iter().map(result).collect(),
                };
                Step::Read(step, task.label())
            }
            Group::Task(task) => {
                let (call, label) = (Box::new(self.call(task, stage)), task.label());
                let Some(site) = call.corner_site() else { return Step::Call(call, label) };
                let position = Some([0, 1].map(|axis| task.operands()[axis]));
                let has_boxes = std::mem::replace(&mut boxed, position) == position;
                let table = Box::new(SiteTable::new(&call, site, table));
                Step::Corners { call, label, table, has_boxes }
            }
            Group::Chain { values, results, .. } => {
                Step::Chain(chain::links(self, stage, values, results))
            }
            Group::Guarded(guard, groups) => Step::Guarded {
                sides: guard.sides.map(|side| self.operand(side, stage)),
                is_less: guard.is_less,
                steps: self.steps(groups, stage),
            },
        };
        groups.iter().map(step).collect()
    }

    fn call(&self, task: &Task, stage: Rate) -> Call {
        let Task::Call { kernel, operands, scale, shift, results, .. } = task else {
            unreachable!("primitives run in chains, and sums before the steps")
        };
        let operand = |value| self.operand(value, stage);
        let results = results.map(|result| {
            result.map(|result| Weighted {
                weight: result.weight.map_or(Operand::ONE, operand),
                addend: result.addend.map_or(Operand::ZERO, operand),
                register: operand(result.value),
            })
        });
        let placement = Placement {
            scale: scale.map(|scale| scale.map_or(Operand::ONE, operand)),
            shift: shift.map(|shift| shift.map_or(Operand::ZERO, operand)),
        };
        Call::new(
            *kernel,
            arguments(*kernel, operands.iter().copied().map(operand)),
            placement,
            results,
        )
    }

    pub(super) fn sum(
        &self,
        task: &Task,
        channel: Option<usize>,
        lattices: &[Lattice],
    ) -> WeightedRows {
        let Task::WeightedRows { constant, terms, result } = task else {
            unreachable!("it is a sum")
        };
        let scalar = |value| RowScalar::new(self.operand(value, Rate::SAMPLE));
        let term = |&(weight, row): &(Value, TaskRow)| {
            lattices[row.lattice].term(self.weight(weight), row.row, row.function)
        };
        WeightedRows {
            channel,
            label: *result,
            triggers: self.triggers(self.rates.of(*result)),
            constant: constant.map_or(RowScalar::new(Operand::ZERO), scalar),
            terms: terms.iter().map(term).collect(),
            cache: lattices[0].first_cache,
            result: self.register(*result),
        }
    }

    /// The register with a weight for each row, or each column.
    fn weight(&self, weight: Value) -> u32 {
        let even = self.even_weights.get_index_of(&weight);
        even.map_or_else(
            || self.register(weight),
            |index| self.offset(self.registers + index) as u32,
        )
    }

    /// Gives a register, after the first `registers`, to each weight that is the same for all lanes. The
    /// results are the scalars to fill them with, and where.
    pub(super) fn spread_weights(
        &mut self,
        selection: &Selection,
        registers: usize,
    ) -> Vec<[u32; 2]> {
        let weights = selection.lattices.iter().flat_map(|lattice| {
            lattice
                .weights
                .iter()
                .chain(lattice.functions.iter().flatten().map(|(.., weight)| weight))
        });
        self.even_weights =
            weights.copied().filter(|&weight| self.rates.of(weight) == Rate::UNIFORM).collect();
        self.registers = registers;
        self.even_weights
            .iter()
            .map(|&weight| [self.numbers[weight.index()], self.weight(weight)])
            .collect()
    }

    pub(super) fn triggers(&self, rate: Rate) -> Triggers {
        Triggers(rate.triggers().iter().map(|&value| self.register(value)).collect())
    }

    /// Lays out, from `end` on, the lattices' site batches, the row of sites that they all share,
    /// and then each one's cached rows.
    pub(super) fn lattices(&self, selection: &Selection, end: &mut usize) -> Vec<Lattice> {
        let operand = |value| self.operand(value, Rate::SAMPLE);
        let widest =
            selection.lattices.iter().map(|lattice| lattice.extent(0).1).max().unwrap_or(0);
        let batches = *end;
        *end += selection.lattices.len() * SiteBatch::SIZE;
        let (table, table_row) = (*end, site_capacity(widest, self.lanes));
        *end += if widest == 0 { 0 } else { 3 * table_row + WINDOWS };
        // Keeping a whole layer of rows spares a volume from drawing them again for each slice.
        let functions: usize =
            selection.lattices.iter().map(|lattice| lattice.functions.len()).sum();
        let layer = 1 << (LAYER_FLOATS / (2 * functions.max(1) * self.lanes)).clamp(1, 128).ilog2();
        let (mut rows, first_cache) = (0, *end);
        let z = self
            .code
            .values()
            .find(|&value| self.code[value].op == Op::Source(Source::Position(2)));
        let z = z.map_or(Operand::ZERO, operand);
        let lattice = |(number, found): (usize, &FoundLattice)| {
            let (kernel, operands) = &found.key;
            let results = [0, 1, 2, 3].map(|index| {
                let register = Operand::Register((table + index * table_row) as u32);
                (index < kernel.result_count()).then_some(Weighted {
                    weight: Operand::ONE,
                    addend: Operand::ZERO,
                    register,
                })
            });
            let arguments = arguments(*kernel, operands.iter().copied().map(operand));
            let functions = found.functions.iter().map(|function| {
                function
                    .iter()
                    .map(|&(column, result, weight)| Tap {
                        column: (column - found.extent(0).0) as u8,
                        result,
                        weight: self.weight(weight),
                    })
                    .collect()
            });
            let share = |&(depth, function, weight): &(i8, usize, Value)| {
                ((depth - found.extent(2).0) as usize, function, RowScalar::new(operand(weight)))
            };
            rows += found.rows.len();
            let shape = LatticeShape {
                label: found.label,
                first_row: rows - found.rows.len(),
                taps: found.extent(0),
                ring: found.ring(),
                layer: if kernel.domain.dimensions() == 3 { layer } else { 1 },
                rows: found.rows.iter().copied().collect(),
                functions: functions.collect(),
                depths: found.extent(2),
                blends: found
                    .blends
                    .iter()
                    .map(|blend| blend.iter().map(share).collect())
                    .collect(),
                slice: RowScalar::new(if found.blends.is_empty() { arguments[2] } else { z }),
                weights: found
                    .weights
                    .iter()
                    .map(|&weight| RowScalar::new(operand(weight)))
                    .collect(),
            };
            Lattice::new(
                Call::new(*kernel, arguments, Placement::NONE, results),
                shape,
                self.lanes,
                batches + number * SiteBatch::SIZE,
                first_cache,
                end,
            )
        };
        selection.lattices.iter().enumerate().map(lattice).collect()
    }
}

/// Four operands, of which those that a primitive does not take repeat the first.
pub(super) fn padded(operands: &[Value]) -> [Value; 4] {
    [0, 1, 2, 3].map(|index| *operands.get(index).unwrap_or(&operands[0]))
}

/// A call's operands, each in its slot.
pub(super) fn arguments(
    kernel: Kernel,
    operands: impl Iterator<Item = Operand>,
) -> [Operand; Slot::COUNT] {
    let mut arguments = [Operand::ZERO; Slot::COUNT];
    kernel
        .slots()
        .into_iter()
        .zip(operands)
        .for_each(|(slot, operand)| arguments[slot as usize] = operand);
    arguments
}
