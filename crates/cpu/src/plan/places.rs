//! Turns tasks on values into operations on offsets in the buffer.

use matgraph_ir::code::{Code, Op, Rate, Rates, Value};
use matgraph_ir::noise::{Kernel, Slot};
use matgraph_ir::number::{Number, Primitive};

use super::lattice::site_capacity;
use super::scalars::ScalarStep;
use super::select::{FoundLattice, Selection, Task, TaskRow, is_block};
use super::{
    Call, Lattice, LatticeShape, Operand, Operation, PADDING, RowScalar, SiteBatch, WINDOWS,
    Weighted, WeightedRows,
};
use crate::simd::transcendental::QUARTER_TURN;

/// About the most floats that all of a volume's lattices cache: 8 MB.
const LAYER_FLOATS: usize = 2 << 20;

/// Where each value lies in the buffer.
pub(super) struct Places<'a> {
    code: &'a Code,
    pub(super) rates: &'a Rates<'a>,
    /// A scalar's offset, or a register's number.
    pub(super) numbers: Vec<u32>,
    pub(super) scalar_steps: Vec<ScalarStep>,
    first_register: usize,
    pub(super) lanes: usize,
}

impl<'a> Places<'a> {
    pub(super) fn new(
        code: &'a Code,
        rates: &'a Rates<'a>,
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
        let first_register = (Operand::RESERVED + scalar_steps.len()).next_multiple_of(PADDING);
        Self { code, rates, numbers, scalar_steps, first_register, lanes }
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
            _ if is_block(self.code, self.rates, value) => Operand::Block(self.register(value)),
            _ => Operand::Register(self.register(value)),
        }
    }

    pub(super) fn operation(&self, task: &Task, rate: Rate, lattices: &[Lattice]) -> Operation {
        let operand = |value| self.operand(value, rate);
        match task {
            Task::Primitive {
                primitive: primitive @ (Primitive::Sin | Primitive::Cos),
                operands,
                result,
            } if self.code.bounds(operands[0]).abs().high <= QUARTER_TURN => Operation::NearSine {
                is_cosine: *primitive == Primitive::Cos,
                angle: operand(operands[0]),
                result: self.register(*result),
            },
            Task::Primitive { primitive, operands, result } => Operation::Primitive {
                primitive: *primitive,
                operands: padded(operands).map(operand),
                result: self.register(*result),
            },
            Task::Call { kernel, operands, scale, results, .. } => {
                Operation::Call(Box::new(Call::new(
                    *kernel,
                    arguments(*kernel, operands.iter().copied().map(operand)),
                    scale.map(|scale| scale.map_or(Operand::ONE, operand)),
                    results.map(|result| {
                        result.map(|result| Weighted {
                            weight: result.weight.map_or(Operand::ONE, operand),
                            addend: result.addend.map_or(Operand::ZERO, operand),
                            register: operand(result.value),
                        })
                    }),
                )))
            }
            Task::WeightedRows { constant, terms, result } => {
                let term = |&(weight, row): &(Value, TaskRow)| {
                    lattices[row.lattice].term(
                        RowScalar::new(operand(weight)),
                        row.row,
                        row.function,
                    )
                };
                let constant = RowScalar::new(constant.map_or(Operand::ZERO, operand));
                Operation::WeightedRows(Box::new(WeightedRows {
                    channel: None,
                    label: *result,
                    constant,
                    terms: terms.iter().map(term).collect(),
                    result: self.register(*result),
                }))
            }
        }
    }

    /// Lays out, from `end` on, the lattices' site batches, the table of sites that they all share,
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
        let mut rows = 0;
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
                    .map(|&(column, result, weight)| (column, result, operand(weight)))
                    .collect()
            });
            rows += found.rows.len();
            let shape = LatticeShape {
                label: found.label,
                first_row: rows - found.rows.len(),
                taps: found.extent(0),
                ring: found.ring(),
                layer: if kernel.domain.dimensions() == 3 { layer } else { 1 },
                rows: found.rows.iter().copied().collect(),
                functions: functions.collect(),
                weights: found
                    .weights
                    .iter()
                    .map(|&weight| RowScalar::new(operand(weight)))
                    .collect(),
            };
            Lattice::new(
                Call::new(*kernel, arguments, [Operand::ONE; 3], results),
                shape,
                self.lanes,
                batches + number * SiteBatch::SIZE,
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
