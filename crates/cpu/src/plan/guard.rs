//! Finds the work that only one side of a select needs, such as a `scatter`'s source where it has no
//! copy. A grain in which no sample takes that side skips it, and the select hides what is left in
//! its registers, so no result changes by a bit.

use matgraph_ir::code::{Code, Rate, Rates, Value};
use matgraph_ir::number::Primitive;
use smallvec::SmallVec;

use super::select::Task;

/// The primitives that repay a test, and the break in a chain.
const LEAST_SAVING: u64 = 24;

/// The most nested selects that are remembered for a value.
const MOST_NESTED: usize = 4;

/// A test that holds wherever some work is needed: `sides[0] < sides[1]`, or its opposite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Guard {
    pub(super) sides: [Value; 2],
    pub(super) is_less: bool,
}

/// The guards that every use of a value so far lies under, outermost first. `None` before any use.
type Guards = Option<SmallVec<[Guard; MOST_NESTED]>>;

/// For each task's first result, the innermost guard that may skip the task. `pinned` are the
/// values that are always needed.
pub(super) fn find(
    code: &Code,
    rates: &Rates,
    tasks: &[Task],
    pinned: &[Value],
) -> Vec<Option<Guard>> {
    let (mut under, mut found) = (code.table::<Guards>(None), code.table(None));
    pinned.iter().for_each(|value| under[value.index()] = Some(SmallVec::new()));
    for task in tasks.iter().rev() {
        let (results, mut own) = (task.results(), None);
        for result in &results {
            under[result.index()].iter().for_each(|guards| narrow(&mut own, guards));
        }
        // Only a sample's steps can be skipped: any other result is kept for later rows.
        let own = own.filter(|_| rates.of(results[0]) == Rate::SAMPLE).unwrap_or_default();
        found[results[0].index()] = own.last().copied();
        for (index, operand) in task.operands().into_iter().enumerate() {
            let mut guards = own.clone();
            if let Task::Primitive { primitive: Primitive::IfLess, operands, .. } = task
                && index >= 2
            {
                guards.truncate(MOST_NESTED - 1);
                guards.push(Guard { sides: [operands[0], operands[1]], is_less: index == 2 });
            }
            narrow(&mut under[operand.index()], &guards);
        }
    }
    found
}

fn narrow(known: &mut Guards, more: &[Guard]) {
    known.get_or_insert_with(|| more.into()).retain(|guard| more.contains(guard));
}

/// Whether some tasks are worth a guard.
pub(super) fn pays(tasks: &[&Task]) -> bool {
    let cost = |task: &&Task| match task {
        Task::Primitive { .. } => 1,
        Task::Call { kernel, .. } => kernel.cost(),
        Task::Reads { reads, .. } => reads[0].0.cost(),
        Task::Searches(_) => LEAST_SAVING,
        Task::WeightedRows { .. } => unreachable!("sums run before the steps"),
    };
    tasks.iter().map(cost).sum::<u64>() >= LEAST_SAVING
}
