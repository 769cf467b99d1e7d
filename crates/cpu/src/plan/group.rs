//! Gathers a stage's tasks into steps: runs of primitives into chains, and work that a select
//! often ignores under a guard.

use matgraph_ir::code::{Code, Rate, Rates, Value};
use rustc_hash::FxHashSet;

use super::guard::{self, Guard};
use super::select::Task;

/// The values that a chain may keep waiting in slots. With AVX2 they take 24 KB.
const MOST_WAITING: usize = 96;

/// The calls that may run ahead of the primitives that use them, each keeping its results waiting.
const MOST_EARLY_CALLS: usize = 16;

/// One step, whose values have no places yet.
pub(super) enum Group<'a> {
    /// Any task but a primitive.
    Task(&'a Task),
    Chain {
        /// Its primitives, in order.
        values: Vec<Value>,
        /// The values that it reads and does not compute.
        operands: Vec<Value>,
        /// Those of its values that are needed outside it, sorted.
        results: Vec<Value>,
    },
    Guarded(Guard, Vec<Group<'a>>),
}

impl Group<'_> {
    /// Calls `visit` with the operands and the results of each step, in order.
    pub(super) fn visit(&self, visit: &mut impl FnMut(&[Value], &[Value])) {
        match self {
            Self::Task(task) => visit(&task.operands(), &task.results()),
            Self::Chain { operands, results, .. } => visit(operands, results),
            Self::Guarded(guard, groups) => {
                visit(&guard.sides, &[]);
                groups.iter().for_each(|group| group.visit(visit));
            }
        }
    }
}

pub(super) struct Grouper<'a> {
    rates: &'a Rates<'a>,
    /// How often each value is read by the tasks that are in no group yet, or outside all tasks.
    reads_left: Vec<u32>,
    /// For each task's first result, the guard that may skip it.
    guards: Vec<Option<Guard>>,
}

impl<'a> Grouper<'a> {
    /// `pinned` are the values that are read outside the tasks.
    pub(super) fn new(code: &Code, rates: &'a Rates, tasks: &[Task], pinned: &[Value]) -> Self {
        let mut reads_left = code.table(0);
        let reads = tasks.iter().flat_map(Task::operands).chain(pinned.iter().copied());
        reads.for_each(|value| reads_left[value.index()] += 1);
        Self { rates, reads_left, guards: guard::find(code, rates, tasks, pinned) }
    }

    /// The steps of one stage. Stages must come in the order in which they run.
    pub(super) fn stage<'t>(&mut self, tasks: &[&'t Task]) -> Vec<Group<'t>> {
        let guard_of = |task: &Task| self.guards[task.results()[0].index()];
        let mut runs: Vec<(Option<Guard>, Vec<&Task>)> = Vec::new();
        let mut pending: FxHashSet<Value> = tasks.iter().flat_map(|task| task.results()).collect();
        for run in tasks.chunk_by(|a, b| guard_of(a) == guard_of(b)) {
            let is_ready = |guard: &Guard| !guard.sides.iter().any(|side| pending.contains(side));
            let guard = guard_of(run[0]).filter(|guard| is_ready(guard) && guard::pays(run));
            match runs.last_mut() {
                Some((None, unguarded)) if guard.is_none() => unguarded.extend(run),
                _ => runs.push((guard, run.to_vec())),
            }
            run.iter().flat_map(|task| task.results()).for_each(|value| _ = pending.remove(&value));
        }
        let mut groups = Vec::new();
        for (guard, run) in runs {
            // The select that a guard stands for comes later, so its sides are stored for both.
            let chained = self.chains(&calls_first(&run));
            match guard {
                Some(guard) => groups.push(Group::Guarded(guard, chained)),
                None => groups.extend(chained),
            }
        }
        groups
    }

    fn chains<'t>(&mut self, mut tasks: &[&'t Task]) -> Vec<Group<'t>> {
        let mut groups = Vec::new();
        while let [task, ..] = *tasks {
            let (mut values, mut operands, mut waiting) =
                (Vec::new(), Vec::new(), FxHashSet::default());
            while let [Task::Primitive { operands: own, result, .. }, ..] = *tasks
                && waiting.len() < MOST_WAITING
            {
                for &operand in own.iter().filter(|&&it| self.rates.of(it) != Rate::UNIFORM) {
                    operands.extend(waiting.insert(operand).then_some(operand));
                    self.reads_left[operand.index()] -= 1;
                    if self.reads_left[operand.index()] == 0 {
                        waiting.remove(&operand);
                    }
                }
                waiting.insert(*result);
                values.push(*result);
                tasks = &tasks[1..];
            }
            if values.is_empty() {
                task.operands().iter().for_each(|operand| self.reads_left[operand.index()] -= 1);
                groups.push(Group::Task(task));
                tasks = &tasks[1..];
            } else {
                let mut results = values.clone();
                results.retain(|value| waiting.contains(value));
                results.sort_unstable();
                groups.push(Group::Chain { values, operands, results });
            }
        }
        groups
    }
}

/// The same tasks, with calls and what they need moved ahead, so that chains are few and long.
fn calls_first<'t>(tasks: &[&'t Task]) -> Vec<&'t Task> {
    let (is_call, mut calls) = (|task: &Task| !matches!(task, Task::Primitive { .. }), 0);
    let mut sorted = Vec::with_capacity(tasks.len());
    for batch in tasks.split_inclusive(|task| {
        calls += usize::from(is_call(task));
        is_call(task) && calls % MOST_EARLY_CALLS == 0
    }) {
        let mut needed = FxHashSet::<Value>::default();
        let (early, late): (Vec<&Task>, Vec<&Task>) = batch.iter().rev().partition(|task| {
            let is_early = is_call(task) || needed.contains(&task.label());
            needed.extend(is_early.then(|| task.operands()).into_iter().flatten());
            is_early
        });
        sorted.extend(early.into_iter().rev().chain(late.into_iter().rev()));
    }
    sorted
}
