//! Makes a [`Plan`]: sorts instructions into stages by rate, and gives their values registers.

mod select;

use std::collections::BTreeMap;

use super::fuse::fuse;
use super::lattice::Layout;
use super::plan::{
    Call, GRAIN, Held, Lattice, Operand, Plan, Row, ScalarStep, Step, Sum, Weighted,
};
use crate::Program;
use crate::noise::Slot;
use crate::program::{Code, Op, Rate, Rates, Source, Value};
use select::{Selection, Task, TaskRow};

/// The floats between registers, so that they do not all fall in the same cache sets.
const PADDING: usize = 16;

impl Plan {
    pub(super) fn new(program: &Program, on_grid: bool) -> Self {
        let (mut code, mut channels) =
            program.code.unroll(&program.channels, |kernel| !kernel.is_fused());
        if on_grid {
            (code, channels) = code.separated(&channels);
        }
        let (code, channels) = fuse(&code, &channels, on_grid);
        let rates = Rates::new(&code, on_grid);
        let selection = Selection::new(&code, &rates, &channels);

        // All that does not change along a row is one stage, and the order of rates is one in which
        // operands come first.
        let mut stages: BTreeMap<Rate, Vec<&Task>> = BTreeMap::new();
        for task in &selection.tasks {
            stages.entry(stage(rates.of(task.results()[0]))).or_default().push(task);
        }
        let mut pinned: Vec<Value> = stages.keys().flat_map(Rate::triggers).copied().collect();
        pinned.extend(selection.lattices.iter().flat_map(|lattice| lattice.operands()));
        pinned.extend(&channels);
        let (registers, register_count) = allocate(&code, &rates, &stages, &pinned);

        let mut places =
            Places::new(&code, &rates, registers, lanes(register_count, &selection, on_grid));
        let mut plan = Self {
            lanes: places.lanes,
            scalar_steps: std::mem::take(&mut places.scalar_steps),
            ..Self::default()
        };
        plan.uses_footprint =
            code.values().any(|value| matches!(code[value].op, Op::Source(Source::Footprint(_))));
        let input = |source| code.values().find(|&value| code[value].op == Op::Source(source));
        plan.inputs = program
            .point_sources()
            .into_iter()
            .map(|source| Some(places.register(input(source)?)))
            .collect();
        plan.channels =
            channels.iter().map(|&channel| places.operand(channel, Rate::SAMPLE)).collect();
        for (rate, tasks) in stages {
            let steps = tasks.into_iter().map(|task| places.step(task, rate)).collect();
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
        plan.size = places.offset(register_count);
        places.add_lattices(&selection, &mut plan);
        plan
    }
}

fn stage(rate: Rate) -> Rate {
    if rate.along_row || rate == Rate::UNIFORM { rate } else { Rate::ROW }
}

/// Long registers spread the cost of a dispatch; short ones stay in the cache.
fn lanes(registers: usize, selection: &Selection, on_grid: bool) -> usize {
    let rows: usize = selection
        .lattices
        .iter()
        .map(|lattice| lattice.functions.len() * lattice.ring().iter().product::<usize>())
        .sum();
    match registers + rows {
        ..=64 if on_grid => 512,
        ..=1024 => 256,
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
            is_pinned[operand.index()] |= stage(rates.of(operand)) != rate;
        }
    }
    let (mut registers, mut count, mut free) = (code.table(u32::MAX), 0, Vec::new());
    let mut fresh = || {
        count += 1;
        count - 1
    };
    for value in code
        .values()
        .filter(|&value| matches!(code[value].op, Op::Source(source) if source.varies()))
    {
        (registers[value.index()], is_pinned[value.index()]) = (fresh(), true);
    }
    for task in stages.values().flatten() {
        // A step reads all its operands for a sample before it writes a result.
        for operand in task.operands() {
            uses_left[operand.index()] -= 1;
            if uses_left[operand.index()] == 0 && !is_pinned[operand.index()] {
                free.push(registers[operand.index()]);
            }
        }
        for result in task.results() {
            let shared = if is_pinned[result.index()] { None } else { free.pop() };
            registers[result.index()] = shared.unwrap_or_else(&mut fresh);
        }
    }
    (registers, count as usize)
}

/// Where each value lies in the buffer.
struct Places<'a> {
    rates: &'a Rates<'a>,
    /// A scalar's offset, or a register's number.
    numbers: Vec<u32>,
    scalar_steps: Vec<ScalarStep>,
    first_register: usize,
    lanes: usize,
}

impl<'a> Places<'a> {
    fn new(code: &Code, rates: &'a Rates<'a>, mut numbers: Vec<u32>, lanes: usize) -> Self {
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
        Self { rates, numbers, scalar_steps, first_register, lanes }
    }

    fn offset(&self, register: usize) -> usize {
        self.first_register + register * (self.lanes + PADDING)
    }

    fn register(&self, value: Value) -> u32 {
        self.offset(self.numbers[value.index()] as usize) as u32
    }

    /// How a step of the stage `user` reads `value`.
    fn operand(&self, value: Value, user: Rate) -> Operand {
        match stage(self.rates.of(value)) {
            Rate::UNIFORM => Operand::Scalar(self.numbers[value.index()]),
            Rate::ROW if user != Rate::ROW => Operand::PerRow(self.register(value)),
            _ => Operand::Register(self.register(value)),
        }
    }

    fn step(&self, task: &Task, rate: Rate) -> Step {
        let operand = |value| self.operand(value, rate);
        match task {
            Task::Primitive { primitive, operands, result } => Step::Primitive {
                primitive: *primitive,
                operands: padded(operands).map(operand),
                result: self.register(*result),
            },
            Task::Call { kernel, operands, scale, results } => Step::Call(Box::new(Call {
                kernel: *kernel,
                arguments: arguments(*kernel, operands.iter().copied().map(operand)),
                scale: scale.map(|scale| scale.map_or(Operand::ONE, operand)),
                results: results.map(|result| {
                    result.map(|result| Weighted {
                        weight: result.weight.map_or(Operand::ONE, operand),
                        addend: result.addend.map_or(Operand::ZERO, operand),
                        register: self.register(result.value),
                    })
                }),
            })),
            Task::Sum { terms, result } => {
                let row = |row: &TaskRow| match *row {
                    TaskRow::Value(value) => Row::Operand(operand(value)),
                    TaskRow::Lattice { lattice, function, offset } => {
                        Row::Lattice { lattice, function, offset }
                    }
                };
                let terms =
                    terms.iter().map(|(weight, source)| (operand(*weight), row(source))).collect();
                Step::Sum(Box::new(Sum { terms, result: self.register(*result) }))
            }
        }
    }

    /// Lays out the table of sites, which all lattices share, and then each one's state.
    fn add_lattices(&self, selection: &Selection, plan: &mut Plan) {
        let operand = |value| self.operand(value, Rate::SAMPLE);
        let widest =
            selection.lattices.iter().map(|lattice| lattice.extent(0).1).max().unwrap_or(0);
        let (table, table_row) = (plan.size, Layout::site_capacity(widest, self.lanes));
        plan.size += 3 * table_row;
        for found in &selection.lattices {
            let (kernel, operands) = &found.key;
            let mut arguments = arguments(*kernel, operands.iter().copied().map(operand));
            let cell = [arguments[0], arguments[1], arguments[2]];
            arguments[1..3].copy_from_slice(&Operand::SITE.map(Operand::Scalar));
            let results = [0, 1, 2, 3].map(|index| {
                let register = (table + index * table_row) as u32;
                (index < kernel.result_count()).then_some(Weighted {
                    weight: Operand::ONE,
                    addend: Operand::ZERO,
                    register,
                })
            });
            let functions = found.functions.iter().map(|function| {
                function
                    .iter()
                    .map(|&(column, result, weight)| (column, result, operand(weight)))
                    .collect()
            });
            let mut lattice = Lattice {
                sites: Call { kernel: *kernel, arguments, scale: [Operand::ONE; 3], results },
                cell,
                taps: found.extent(0),
                functions: functions.collect(),
                ring: found.ring(),
                state: plan.size,
            };
            let layout = Layout::new(&lattice, self.lanes);
            lattice.sites.arguments[0] = Operand::Register(layout.columns as u32);
            plan.size = layout.end;
            plan.lattices.push(lattice);
        }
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
