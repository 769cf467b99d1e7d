//! Makes a [`Plan`]: sorts instructions into stages by rate, and gives their values registers.

mod point;
mod select;

use std::collections::BTreeMap;

use super::fold::Fold;
use super::fuse::fuse;
use super::lattice::{Lattice, Shape, WINDOWS, site_capacity};
use super::plan::{
    BLOCK, Call, GRAIN, Held, MOST_LANES, Operand, PADDING, Plan, Single, Step, Sum, Term, Weighted,
};
use super::scalars::{ScalarStep, Scalars};
use super::sheet::Sheet;
use super::transcendental::QUARTER_TURN;
use crate::Program;
use crate::noise::Slot;
use crate::number::Number;
use crate::program::{Code, Op, Primitive, Rate, Rates, Value};
use select::{FoundLattice, Selection, Task, TaskRow};

/// About the most floats that all of a volume's lattices keep.
const LAYER_FLOATS: usize = 2 << 20;

impl Plan {
    pub(super) fn new(program: &Program, on_grid: bool) -> Self {
        let (code, channels) = flatten(program, on_grid);
        let rates = Rates::new(&code, on_grid);
        let selection = Selection::new(&code, &rates, &channels);

        // All that does not change along a row is one stage, and the order of rates is one in which
        // operands come first.
        let mut stages: BTreeMap<Rate, Vec<&Task>> = BTreeMap::new();
        for task in &selection.tasks {
            stages.entry(rates.of(task.results()[0]).stage()).or_default().push(task);
        }
        let mut pinned: Vec<Value> = stages.keys().flat_map(Rate::triggers).copied().collect();
        pinned.extend(selection.lattices.iter().flat_map(|lattice| lattice.operands()));
        pinned.extend(&channels);
        let (registers, register_count) = allocate(&code, &rates, &stages, &pinned);

        let mut places =
            Places::new(&code, &rates, registers, lanes(register_count, &selection, on_grid));
        let mut plan = Self {
            lanes: places.lanes,
            scalars: Scalars::new(std::mem::take(&mut places.scalar_steps)),
            ..Self::default()
        };
        let input = |source| code.values().find(|&value| code[value].op == Op::Source(source));
        plan.inputs = program
            .point_sources()
            .into_iter()
            .map(|source| Some(places.register(input(source)?)))
            .collect();
        plan.size = places.offset(register_count);
        plan.lattices = places.lattices(&selection, &mut plan.size);
        plan.channels =
            channels.iter().map(|&channel| Some(places.operand(channel, Rate::SAMPLE))).collect();
        let uses = code.use_counts(&channels);
        for (rate, tasks) in stages {
            let mut steps = Vec::new();
            for task in tasks {
                match places.step(task, rate, &plan.lattices) {
                    Step::Sum(sum) if rate == Rate::SAMPLE => {
                        let result = task.results()[0];
                        let channel = channels
                            .iter()
                            .position(|&channel| channel == result && uses[result.index()] == 1);
                        channel.inspect(|&channel| plan.channels[channel] = None);
                        plan.block_sums.push(Sum { channel, ..*sum });
                    }
                    Step::Call(call) if is_block(&code, &rates, task.results()[0]) => {
                        plan.block_searches.push(*call);
                    }
                    step => steps.push(step),
                }
            }
            match rate {
                Rate::ROW => plan.row_steps = steps,
                Rate::COLUMN => plan.column_steps = steps,
                Rate::SAMPLE => plan.sample_steps = steps,
                _ => plan.held.push(Held {
                    triggers: rate.triggers().iter().map(|&value| places.register(value)).collect(),
                    steps,
                }),
            }
        }
        plan.fold = on_grid.then(|| Fold::new(&mut plan)).flatten();
        plan
    }
}

/// The program as straight-line code of what the interpreter has steps for.
fn flatten(program: &Program, on_grid: bool) -> (Code, Vec<Value>) {
    let (code, channels) = program.flattened(on_grid, |kernel| !kernel.is_fused());
    fuse(&code, &channels, on_grid)
}

/// Long registers spread the cost of a dispatch; short ones stay in the cache.
fn lanes(registers: usize, selection: &Selection, on_grid: bool) -> usize {
    let rows: usize = selection
        .lattices
        .iter()
        .map(|lattice| lattice.functions.len() * lattice.extent(1).1 * lattice.extent(2).1)
        .sum();
    match registers + rows {
        ..=256 if on_grid => MOST_LANES,
        ..=16 => MOST_LANES,
        // With room for a block of a chunk's 65 columns.
        17..=1024 if on_grid => 256 + GRAIN,
        17..=1024 => 256,
        1025..=4096 => 128,
        _ => GRAIN,
    }
}

/// A register number for each value that needs one, and how many there are.
///
/// A value that outlives its stage has a register to itself. The rest share.
fn allocate(
    code: &Code,
    rates: &Rates,
    stages: &BTreeMap<Rate, Vec<&Task>>,
    pinned: &[Value],
) -> (Vec<u32>, usize) {
    let mut uses_left = code.table(0u32);
    let mut is_pinned = code.table(false);
    pinned.iter().for_each(|value| is_pinned[value.index()] = true);
    for (&rate, tasks) in stages {
        for operand in tasks.iter().flat_map(|task| task.operands()) {
            uses_left[operand.index()] += 1;
            is_pinned[operand.index()] |= rates.of(operand).stage() != rate;
        }
    }
    let (mut registers, mut count, mut free) = (code.table(u32::MAX), 0, Vec::new());
    let mut fresh = |registers: usize| {
        count += registers as u32;
        count - registers as u32
    };
    for value in code
        .values()
        .filter(|&value| matches!(code[value].op, Op::Source(source) if source.varies()))
    {
        (registers[value.index()], is_pinned[value.index()]) = (fresh(1), true);
    }
    for task in stages.values().flatten() {
        for result in task.results() {
            let is_block = is_block(code, rates, result);
            is_pinned[result.index()] |= is_block;
            let shared = if is_pinned[result.index()] { None } else { free.pop() };
            registers[result.index()] =
                shared.unwrap_or_else(|| fresh(if is_block { BLOCK } else { 1 }));
        }
        // Only now, so that no result shares a register with an operand.
        for operand in task.operands() {
            uses_left[operand.index()] -= 1;
            if uses_left[operand.index()] == 0 && !is_pinned[operand.index()] {
                free.push(registers[operand.index()]);
            }
        }
    }
    (registers, count as usize)
}

/// Whether a value is worked out for a block of rows at once.
fn is_block(code: &Code, rates: &Rates, value: Value) -> bool {
    match code[value].op {
        Op::Dot => rates.of(value) == Rate::SAMPLE,
        Op::Result(_) => is_search(code, rates, code[value].operands[0]),
        _ => false,
    }
}

/// Whether a call runs on a block of rows at once: see [`super::search`].
fn is_search(code: &Code, rates: &Rates, call: Value) -> bool {
    let (Op::Call(kernel), [x, y, others @ ..]) = (code[call].op, &code[call].operands[..]) else {
        return false;
    };
    let fits = |(slot, &operand): (&Slot, &Value)| match slot {
        Slot::NearestX | Slot::NearestY => is_block(code, rates, operand),
        _ => rates.of(operand) == Rate::UNIFORM,
    };
    [rates.of(*x), rates.of(*y)] == [Rate::COLUMN, Rate::ROW]
        && kernel.shares_rows()
        && kernel.slots()[2..].iter().zip(others).all(fits)
}

/// Where each value lies in the buffer.
struct Places<'a> {
    code: &'a Code,
    rates: &'a Rates<'a>,
    /// A scalar's offset, or a register's number.
    numbers: Vec<u32>,
    scalar_steps: Vec<ScalarStep>,
    first_register: usize,
    lanes: usize,
}

impl<'a> Places<'a> {
    fn new(code: &'a Code, rates: &'a Rates<'a>, mut numbers: Vec<u32>, lanes: usize) -> Self {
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

    fn offset(&self, register: usize) -> usize {
        self.first_register + register * (self.lanes + PADDING)
    }

    fn register(&self, value: Value) -> u32 {
        self.offset(self.numbers[value.index()] as usize) as u32
    }

    /// How a step of the stage `user` reads `value`.
    fn operand(&self, value: Value, user: Rate) -> Operand {
        match self.rates.of(value).stage() {
            Rate::UNIFORM => Operand::Scalar(self.numbers[value.index()]),
            Rate::ROW if user != Rate::ROW => Operand::PerRow(self.register(value)),
            _ if is_block(self.code, self.rates, value) => Operand::Block(self.register(value)),
            _ => Operand::Register(self.register(value)),
        }
    }

    fn step(&self, task: &Task, rate: Rate, lattices: &[Lattice]) -> Step {
        let operand = |value| self.operand(value, rate);
        match task {
            Task::Primitive {
                primitive: primitive @ (Primitive::Sin | Primitive::Cos),
                operands,
                result,
            } if self.code.bounds(operands[0]).abs().high <= QUARTER_TURN => Step::NearSine {
                is_cosine: *primitive == Primitive::Cos,
                angle: operand(operands[0]),
                result: self.register(*result),
            },
            Task::Primitive { primitive, operands, result } => Step::Primitive {
                primitive: *primitive,
                operands: padded(operands).map(operand),
                result: self.register(*result),
            },
            Task::Call { kernel, operands, scale, results } => Step::Call(Box::new(Call::new(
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
            ))),
            Task::Sum { constant, terms, result } => {
                let term = |&(weight, row): &(Value, TaskRow)| {
                    let (base, offset) = lattices[row.lattice].place(row.row, row.function);
                    Term { weight: Single::new(operand(weight)), base, offset }
                };
                let constant = Single::new(constant.map_or(Operand::ZERO, operand));
                Step::Sum(Box::new(Sum {
                    channel: None,
                    constant,
                    terms: terms.iter().map(term).collect(),
                    result: self.register(*result),
                }))
            }
        }
    }

    /// Lays out, from `end` on, the lattices' sheets, the table of sites that they all share, and
    /// then each one's state.
    fn lattices(&self, selection: &Selection, end: &mut usize) -> Vec<Lattice> {
        let operand = |value| self.operand(value, Rate::SAMPLE);
        let widest =
            selection.lattices.iter().map(|lattice| lattice.extent(0).1).max().unwrap_or(0);
        let sheets = *end;
        *end += selection.lattices.len() * Sheet::SIZE;
        let (table, table_row) = (*end, site_capacity(widest, self.lanes));
        *end += if widest == 0 { 0 } else { 3 * table_row + WINDOWS };
        // Keeping a whole layer of rows spares a volume from drawing them again for each slice.
        let functions: usize =
            selection.lattices.iter().map(|lattice| lattice.functions.len()).sum();
        let layer = 1 << (LAYER_FLOATS / (2 * functions.max(1) * self.lanes)).clamp(1, 128).ilog2();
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
            let shape = Shape {
                taps: found.extent(0),
                ring: found.ring(),
                layer: if kernel.domain.dimensions() == 3 { layer } else { 1 },
                rows: found.rows.iter().copied().collect(),
                functions: functions.collect(),
                weights: found.weights.iter().map(|&weight| Single::new(operand(weight))).collect(),
            };
            Lattice::new(
                Call::new(*kernel, arguments, [Operand::ONE; 3], results),
                shape,
                self.lanes,
                sheets + number * Sheet::SIZE,
                end,
            )
        };
        selection.lattices.iter().enumerate().map(lattice).collect()
    }
}

fn padded(operands: &[Value]) -> [Value; 4] {
    [0, 1, 2, 3].map(|index| *operands.get(index).unwrap_or(&operands[0]))
}

fn arguments(
    kernel: crate::noise::Kernel,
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
