//! Makes a [`Plan`]: sorts instructions into stages by rate, and gives their values registers.

use std::collections::BTreeMap;

use matgraph_ir::code::{Op, Rate, Rates, Value};
use matgraph_ir::passes::Stage;
use matgraph_ir::program::Program;

use super::allocate::allocate;
use super::places::Places;
use super::select::{Selection, Task, is_block};
use super::{HeldSteps, MOST_LANES, Operation, PackedRows, Plan, Scalars, Step, WeightedRows};
use crate::simd::GRAIN;

impl Plan {
    /// The plan for a grid, or for batches of points.
    pub(crate) fn new(program: &Program, on_grid: bool) -> Self {
        let (code, channels) =
            program.code_for(if on_grid { Stage::CpuGrid } else { Stage::CpuPoints });
        let rates = Rates::new(&code, on_grid);
        let selection = Selection::new(&code, &rates, &channels);

        // All that does not change along a row is one stage, and the order of rates is one in which
        // operands come first.
        let mut stages: BTreeMap<Rate, Vec<&Task>> = BTreeMap::new();
        for task in &selection.tasks {
            stages.entry(rates.of(task.results()[0]).stage()).or_default().push(task);
        }
        // These are read outside the steps, so no other value may reuse their registers.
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
                match places.operation(task, rate, &plan.lattices) {
                    Operation::WeightedRows(sum) if rate == Rate::SAMPLE => {
                        // A sum that is a channel, and nothing else, writes the results itself.
                        let result = task.results()[0];
                        let channel = channels
                            .iter()
                            .position(|&channel| channel == result && uses[result.index()] == 1);
                        channel.inspect(|&channel| plan.channels[channel] = None);
                        plan.block_sums.push(WeightedRows { channel, ..*sum });
                    }
                    Operation::Call(call) if is_block(&code, &rates, task.results()[0]) => {
                        plan.block_searches.push((*call, task.label()));
                    }
                    operation => steps.push(Step { operation, label: task.label() }),
                }
            }
            match rate {
                Rate::ROW => plan.row_steps = steps,
                Rate::COLUMN => plan.column_steps = steps,
                Rate::SAMPLE => plan.sample_steps = steps,
                _ => plan.held.push(HeldSteps {
                    triggers: rate.triggers().iter().map(|&value| places.register(value)).collect(),
                    steps,
                }),
            }
        }
        plan.packed_rows = on_grid.then(|| PackedRows::new(&mut plan)).flatten();
        plan
    }
}

/// Long registers spread the cost of a dispatch; short ones stay in the cache. The thresholds keep
/// a buffer to about 2 MB at most, and were tuned on the gallery.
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
