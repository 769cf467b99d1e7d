//! Instruction selection: which values each step of the interpreter computes, and from what.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use matgraph_ir::code::{Code, Op, Rate, Rates, Read, Value};
use matgraph_ir::noise::Kernel;
use matgraph_ir::number::Primitive;

use super::searches;
use super::taps::{FoundLattice, Lattices, TaskRow};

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
        /// The kernel is given `operand × scale + shift` as its position.
        scale: [Option<Value>; 3],
        shift: [Option<Value>; 3],
        results: [Option<Outcome>; 4],
    },
    /// A read and its derivatives, which share their texels. Each has its result.
    Reads {
        position: [Value; 2],
        reads: Vec<(Read, Value)>,
    },
    /// The call for a Voronoi node's nearest point, and then those that follow from it.
    Searches(Vec<Task>),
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

impl Task {
    /// The instruction that it stands for.
    pub(crate) fn label(&self) -> Value {
        match self {
            Self::Primitive { result, .. } | Self::WeightedRows { result, .. } => *result,
            Self::Reads { reads, .. } => reads[0].1,
            Self::Call { call, .. } => *call,
            Self::Searches(calls) => calls[0].label(),
        }
    }

    pub(crate) fn operands(&self) -> SmallVec<[Value; 8]> {
        match self {
            Self::Primitive { operands, .. } => SmallVec::from_slice(operands),
            Self::Call { operands, scale, shift, results, .. } => {
                let around =
                    results.iter().flatten().flat_map(|outcome| [outcome.weight, outcome.addend]);
                operands
                    .iter()
                    .copied()
                    .chain(scale.iter().chain(shift).copied().chain(around).flatten())
                    .collect()
            }
            Self::Reads { position, .. } => SmallVec::from_slice(position),
            Self::Searches(calls) => calls[0].operands(),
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
            Self::Reads { reads, .. } => reads.iter().map(|read| read.1).collect(),
            Self::Call { results, .. } => {
                results.iter().flatten().map(|outcome| outcome.value).collect()
            }
            Self::Searches(calls) => calls.iter().flat_map(Self::results).collect(),
        }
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
    lattices: Lattices,
    /// For each call, what becomes of its results.
    outcomes: FxHashMap<Value, [Option<Outcome>; 4]>,
    /// For each value that a call computes, that call.
    makers: Vec<Option<Value>>,
    /// For each call that leads [`Task::Searches`], all of those calls.
    searches: FxHashMap<Value, IndexSet<Value, FxBuildHasher>>,
    /// For each read that leads [`Task::Reads`], all of those reads.
    reads: FxHashMap<Value, Vec<(Read, Value)>>,
}

impl Selection {
    pub(crate) fn new(code: &Code, rates: &Rates, roots: &[Value]) -> Self {
        let mut selector = Selector {
            code,
            rates,
            lattices: Lattices::default(),
            outcomes: FxHashMap::default(),
            makers: code.table(None),
            searches: FxHashMap::default(),
            reads: FxHashMap::default(),
        };
        selector.find_outcomes(roots);
        selector.join_reads();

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
                // The oldest first: it is the running sum of a long chain. But a select's test
                // comes before its sides, which may then be skipped.
                let test = match &task {
                    Task::Primitive { primitive: Primitive::IfLess, operands, .. } => {
                        &operands[..2]
                    }
                    _ => &[],
                };
                needed.sort_unstable_by_key(|value| Reverse((!test.contains(value), *value)));
                pending.push(Pending::Ready(Box::new(task)));
                pending.extend(needed.into_iter().map(Pending::Value));
            }
        }
        Self { tasks, lattices: selector.lattices.0.into_values().collect() }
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
            let leader = searches::leader(code, self.rates, call);
            leader.inspect(|&leader| _ = self.searches.entry(leader).or_default().insert(call));
            let absorbed =
                only_user[result.index()].filter(|_| leader.is_none()).and_then(|user| {
                    let (
                        Op::Primitive(Primitive::Multiply | Primitive::MultiplyAdd),
                        [a, b, addend @ ..],
                    ) = (code[user].op, &code[user].operands[..])
                    else {
                        return None;
                    };
                    let weight = if *a == result { *b } else { *a };
                    // What the call now needs must not itself need the call.
                    let is_ready =
                        |value: Value| value < call || self.rates.of(value) == Rate::UNIFORM;
                    let fits = (*a == result || *b == result)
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
            self.makers[outcome.value.index()] = leader.or(Some(call));
            self.outcomes.entry(call).or_default()[usize::from(index)] = Some(outcome);
        }
    }

    /// Lets the first read of a buffer at a position make all the others there.
    fn join_reads(&mut self) {
        let (code, mut leaders) = (self.code, FxHashMap::default());
        for value in code.values() {
            let Op::Read(read) = code[value].op else { continue };
            let key = (Read { orders: [0; 2], ..read }, &code[value].operands[..]);
            let leader = *leaders.entry(key).or_insert(value);
            self.makers[value.index()] = Some(leader);
            self.reads.entry(leader).or_default().push((read, value));
        }
    }

    /// The task for a value, and what it needs besides its operands. A source has none.
    fn task(&mut self, value: Value) -> Option<(Task, Vec<Value>)> {
        let code = self.code;
        let operands = code[value].operands.clone();
        let mut needed = Vec::new();
        let task = match code[value].op {
            Op::Source(_) => return None,
            Op::Primitive(primitive) => Task::Primitive { primitive, operands, result: value },
            Op::Call(kernel) => match self.searches.get(&value) {
                Some(calls) => {
                    Task::Searches(calls.iter().map(|&call| self.call(call, 0)).collect())
                }
                None => self.call(value, kernel.domain.dimensions()),
            },
            Op::Read(_) => Task::Reads {
                position: [operands[0], operands[1]],
                reads: self.reads[&value].clone(),
            },
            Op::Dot => {
                let (constant, terms): (Vec<_>, Vec<_>) =
                    operands.chunks(2).partition(|pair| code.constant(pair[1]) == Some(1.0));
                let terms = terms
                    .iter()
                    .map(|pair| {
                        (
                            pair[0],
                            self.lattices.term(code, self.rates, [pair[0], pair[1]], &mut needed),
                        )
                    })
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

    /// The task for a call, which also does the multiply-adds that make its first `axes` operands.
    fn call(&self, value: Value, axes: usize) -> Task {
        let (code, mut operands) = (self.code, self.code[value].operands.clone());
        let Op::Call(kernel) = code[value].op else { unreachable!("a result follows a call") };
        let (mut scale, mut shift) = ([None; 3], [None; 3]);
        for axis in 0..axes {
            let product = &code[operands[axis]];
            if let Op::Primitive(Primitive::Multiply | Primitive::MultiplyAdd) = product.op
                && self.makers[operands[axis].index()].is_none()
                && let [a, b, ref addend @ ..] = product.operands[..]
                && addend.iter().all(|&addend| self.is_scalar(addend, value))
                && let Some((position, factor)) =
                    [(a, b), (b, a)].into_iter().find(|&(_, factor)| self.is_scalar(factor, value))
            {
                (operands[axis], scale[axis]) = (position, Some(factor));
                shift[axis] = addend.first().copied();
            }
        }
        Task::Call { call: value, kernel, operands, scale, shift, results: self.outcomes[&value] }
    }
}
