//! Makes a [`Plan`]: sorts instructions into stages by rate, and gives their values registers.

use std::collections::BTreeMap;

use matgraph_ir::code::{Op, Rate, Rates, Value};
use matgraph_ir::passes::Stage;
use matgraph_ir::program::Program;

use super::allocate::allocate;
use super::group::Grouper;
use super::places::Places;
use super::select::{Selection, Task};
use super::{HeldSteps, MOST_LANES, Plan, ROW_WINDOW, Scalars};
use crate::simd::WIDEST_GRAIN;

impl Plan {
    /// The plan for a grid, or for batches of points.
    pub(crate) fn new(program: &Program, on_grid: bool) -> Self {
        let (code, channels) =
            program.code_for(if on_grid { Stage::CpuGrid } else { Stage::CpuPoints });
        let rates = Rates::new(&code, on_grid);
        let selection = Selection::new(&code, &rates, &channels);

        // These are read outside the steps, so no other value may reuse their registers.
        let mut pinned = channels.clone();
        pinned.extend(selection.lattices.iter().flat_map(|lattice| lattice.operands()));
        // All that does not change along a row is one stage, and the order of rates is one in which
        // operands come first.
        let (mut stages, mut sums) = (BTreeMap::<Rate, Vec<&Task>>::new(), Vec::new());
        for task in &selection.tasks {
            let stage = rates.of(task.results()[0]).stage();
            pinned.extend(stage.triggers());
            if let Task::WeightedRows { .. } = task {
                pinned.extend(task.operands());
                sums.push(task);
            } else {
                stages.entry(stage).or_default().push(task);
            }
        }
        let mut grouper = Grouper::new(&code, &rates, &selection.tasks, &pinned);
        let stages = stages.iter().map(|(&rate, tasks)| (rate, grouper.stage(tasks))).collect();
        let (registers, register_count) = allocate(&code, &rates, &stages, &pinned);

        let mut places = Places::new(
            &code,
            &rates,
            &channels,
            registers,
            lanes(register_count, &selection, on_grid),
        );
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
        plan.even_weights = places.spread_weights(&selection, register_count);
        plan.size = places.offset(register_count + plan.even_weights.len());
        plan.lattices = places.lattices(&selection, &mut plan.size);
        plan.size += ROW_WINDOW;
        plan.channels =
            channels.iter().map(|&channel| Some(places.operand(channel, Rate::SAMPLE))).collect();
        let uses = code.use_counts(&channels);
        for task in sums {
            // A sum that is a channel, and nothing else, writes the results itself.
            let is_own = |&channel: &Value| {
                channel == task.label()
                    && uses[channel.index()] == 1
                    && rates.of(channel) == Rate::SAMPLE
            };
            let channel = channels.iter().position(is_own);
            channel.inspect(|&channel| plan.channels[channel] = None);
            plan.sums.push(places.sum(task, channel, &plan.lattices));
        }
        for (rate, groups) in stages {
            let steps = places.steps(&groups, rate);
            match rate {
                Rate::ROW => plan.row_steps = steps,
                Rate::COLUMN => plan.column_steps = steps,
                Rate::SAMPLE => plan.sample_steps = steps,
                _ => plan.held.push(HeldSteps { triggers: places.triggers(rate), steps }),
            }
        }
        plan
    }
}

/// Long registers spread the cost of a dispatch; short ones stay in the cache. The thresholds keep
/// a buffer to about 1 MB, as long as registers can be made shorter.
fn lanes(registers: usize, selection: &Selection, on_grid: bool) -> usize {
    let rows: usize = selection
        .lattices
        .iter()
        .map(|lattice| lattice.functions.len() * lattice.extent(1).1 * lattice.extent(2).1)
        .sum();
    match registers + rows {
        ..=256 if on_grid => MOST_LANES,
        ..=16 => MOST_LANES,
        17..=1024 => MOST_LANES / 2,
        _ => WIDEST_GRAIN,
    }
}
