//! Instruction selection: which values each step of the interpreter computes, and from what.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use matgraph_ir::code::{Code, LatticeKey, Op, Rate, Rates, Value};
use matgraph_ir::noise::{Kernel, Slot};
use matgraph_ir::number::Primitive;

use super::BLOCK;

/// A step whose values have no places yet.
pub(crate) enum Task {
    Primitive {
        primitive: Primitive,
        operands: SmallVec<[Value; 4]>,
        result: Value,
    },
    Call {
        call: Value,
        kernel: Kernel,
        operands: SmallVec<[Value; 4]>,
        scale: [Option<Value>; 3],
        results: [Option<Outcome>; 4],
    },
    WeightedRows {
        constant: Option<Value>,
        terms: Vec<(Value, TaskRow)>,
        result: Value,
    },
}

/// `value = result × weight + addend`
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) value: Value,
    pub(crate) weight: Option<Value>,
    pub(crate) addend: Option<Value>,
}

/// Indices into the lattices, and into that lattice's rows and functions.
#[derive(Clone, Copy)]
pub(crate) struct TaskRow {
    pub(crate) lattice: usize,
    pub(crate) row: usize,
    pub(crate) function: usize,
}

impl Task {
    /// The instruction that it stands for.
    pub(crate) fn label(&self) -> Value {
        let (Self::Primitive { result: label, .. }
        | Self::WeightedRows { result: label, .. }
        | Self::Call { call: label, .. }) = self;
        *label
    }

    pub(crate) fn operands(&self) -> SmallVec<[Value; 8]> {
        match self {
            Self::Primitive { operands, .. } => SmallVec::from_slice(operands),
            Self::Call { operands, scale, results, .. } => {
                let around =
                    results.iter().flatten().flat_map(|outcome| [outcome.weight, outcome.addend]);
                operands
                    .iter()
                    .copied()
                    .chain(scale.iter().copied().chain(around).flatten())
                    .collect()
            }
            Self::WeightedRows { constant, terms, .. } => {
                terms.iter().map(|(weight, _)| *weight).chain(*constant).collect()
            }
        }
    }

    pub(crate) fn results(&self) -> SmallVec<[Value; 4]> {
        match self {
            Self::Primitive { result, .. } | Self::WeightedRows { result, .. } => {
                [*result].into_iter().collect()
            }
            Self::Call { results, .. } => {
                results.iter().flatten().map(|outcome| outcome.value).collect()
            }
        }
    }
}

/// For each tap: its offset along x, the site's result that it takes, and its weight.
type RowFunction = SmallVec<[(i8, u8, Value); 4]>;

/// All that the sums read of one lattice.
pub(crate) struct FoundLattice {
    pub(crate) key: LatticeKey,
    /// The call for one of its sites.
    pub(crate) label: Value,
    /// Rows that differ only in how far down they are share one of these.
    pub(crate) functions: IndexSet<RowFunction, FxBuildHasher>,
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

/// The tasks that compute some values.
pub(crate) struct Selection {
    /// Operands first.
    pub(crate) tasks: Vec<Task>,
    pub(crate) lattices: Vec<FoundLattice>,
}

enum Pending {
    Value(Value),
    /// Its operands come off the stack before it does.
    Ready(Box<Task>),
}

struct Selector<'a> {
    code: &'a Code,
    rates: &'a Rates<'a>,
    lattices: IndexMap<LatticeKey, FoundLattice, FxBuildHasher>,
    /// For each call, what becomes of its results.
    outcomes: FxHashMap<Value, [Option<Outcome>; 4]>,
    /// For each value that a call computes, that call.
    makers: Vec<Option<Value>>,
}

impl Selection {
    pub(crate) fn new(code: &Code, rates: &Rates, roots: &[Value]) -> Self {
        let mut selector = Selector {
            code,
            rates,
            lattices: IndexMap::default(),
            outcomes: FxHashMap::default(),
            makers: code.table(None),
        };
        selector.find_outcomes(roots);

        // Depth first from the roots, so that each value is computed just before its first use and
        // few registers are live at once.
        let (mut tasks, mut is_seen) = (Vec::new(), code.table(false));
        let mut pending: Vec<Pending> =
            roots.iter().rev().map(|&root| Pending::Value(root)).collect();
        while let Some(next) = pending.pop() {
            let value = match next {
                Pending::Value(value) => selector.makers[value.index()].unwrap_or(value),
                Pending::Ready(task) => {
                    tasks.push(*task);
                    continue;
                }
            };
            if rates.of(value) != Rate::UNIFORM
                && !std::mem::replace(&mut is_seen[value.index()], true)
                && let Some((task, mut needed)) = selector.task(value)
            {
                needed.extend(task.operands());
                // The oldest first: it is the running sum of a long chain.
                needed.sort_unstable_by(|a, b| b.cmp(a));
                pending.push(Pending::Ready(Box::new(task)));
                pending.extend(needed.into_iter().map(Pending::Value));
            }
        }
        Self { tasks, lattices: selector.lattices.into_values().collect() }
    }
}

impl Selector<'_> {
    /// Whether a step of `user` can take `value` as one float for all its lanes.
    fn is_scalar(&self, value: Value, user: Value) -> bool {
        let rate = self.rates.of(value);
        rate == Rate::UNIFORM || !rate.along_row && self.rates.of(user).along_row
    }

    /// Lets each call also do the multiply-add that its result goes into.
    fn find_outcomes(&mut self, roots: &[Value]) {
        let code = self.code;
        let uses = code.use_counts(roots);
        let mut only_user = code.table(None);
        for value in code.values() {
            for operand in code[value].operands.iter().filter(|operand| uses[operand.index()] == 1)
            {
                only_user[operand.index()] = Some(value);
            }
        }
        for result in code.values() {
            let Op::Result(index) = code[result].op else { continue };
            let call = code[result].operands[0];
            let absorbed = only_user[result.index()].and_then(|user| {
                let (
                    Op::Primitive(Primitive::Multiply | Primitive::MultiplyAdd),
                    [a, b, addend @ ..],
                ) = (code[user].op, &code[user].operands[..])
                else {
                    return None;
                };
                let weight = if *a == result { *b } else { *a };
                // What the call now needs must not itself need the call.
                let is_ready = |value: Value| value < call || self.rates.of(value) == Rate::UNIFORM;
                let fits = (*a == result || *b == result)
                    && !is_search(code, self.rates, call)
                    && self.rates.of(user) == self.rates.of(call)
                    && self.is_scalar(weight, call)
                    && addend.iter().copied().chain([weight]).all(is_ready);
                fits.then(|| Outcome {
                    value: user,
                    weight: Some(weight),
                    addend: addend.first().copied(),
                })
            });
            let outcome = absorbed.unwrap_or(Outcome { value: result, weight: None, addend: None });
            self.makers[outcome.value.index()] = Some(call);
            self.outcomes.entry(call).or_default()[usize::from(index)] = Some(outcome);
        }
    }

    /// The task for a value, and what it needs besides its operands. A source has none.
    fn task(&mut self, value: Value) -> Option<(Task, Vec<Value>)> {
        let code = self.code;
        let mut operands = code[value].operands.clone();
        let mut needed = Vec::new();
        let task = match code[value].op {
            Op::Source(_) => return None,
            Op::Primitive(primitive) => Task::Primitive { primitive, operands, result: value },
            Op::Call(kernel) => {
                let mut scale = [None; 3];
                for axis in 0..kernel.domain.dimensions() {
                    let product = &code[operands[axis]];
                    if let (Op::Primitive(Primitive::Multiply), &[a, b]) =
                        (product.op, &product.operands[..])
                        && let Some((position, factor)) = [(a, b), (b, a)]
                            .into_iter()
                            .find(|&(_, factor)| self.is_scalar(factor, value))
                    {
                        (operands[axis], scale[axis]) = (position, Some(factor));
                    }
                }
                Task::Call { call: value, kernel, operands, scale, results: self.outcomes[&value] }
            }
            Op::Dot => {
                let (constant, terms): (Vec<_>, Vec<_>) =
                    operands.chunks(2).partition(|pair| code.constant(pair[1]) == Some(1.0));
                let terms = terms
                    .iter()
                    .map(|pair| (pair[0], self.row(pair[0], pair[1], &mut needed)))
                    .collect();
                Task::WeightedRows {
                    constant: constant.first().map(|pair| pair[0]),
                    terms,
                    result: value,
                }
            }
            op => unreachable!("{op:?} has no step of its own in unrolled code"),
        };
        Some((task, needed))
    }

    /// A term of an outer sum, which is a sum of taps.
    fn row(&mut self, weight: Value, value: Value, needed: &mut Vec<Value>) -> TaskRow {
        let tap = |pair: &[Value]| {
            (pair[0], self.rates.tap(pair[1]).expect("an inner sum has only taps"))
        };
        let taps: Vec<_> = self.code[value].operands.chunks(2).map(tap).collect();
        let first = &taps[0].1;
        let entry = self.lattices.entry(first.lattice.clone());
        let index = entry.index();
        let reach = first.offset.map(|offset| (offset, offset));
        let lattice = entry.or_insert_with(|| FoundLattice {
            key: first.lattice.clone(),
            label: self.code[self.code[value].operands[1]].operands[0],
            functions: IndexSet::default(),
            rows: IndexSet::default(),
            weights: Vec::new(),
            reach,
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
        lattice.weights.push(weight);
        let row = lattice.rows.insert_full([first.offset[1], first.offset[2]]).0;
        TaskRow { lattice: index, row, function: lattice.functions.insert_full(function).0 }
    }
}

/// Whether a value is worked out for a block of rows at once.
pub(super) fn is_block(code: &Code, rates: &Rates, value: Value) -> bool {
    match code[value].op {
        Op::Dot => rates.of(value) == Rate::SAMPLE,
        Op::Result(_) => is_search(code, rates, code[value].operands[0]),
        _ => false,
    }
}

/// Whether a call is a Voronoi search that runs on a block of rows at once.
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
