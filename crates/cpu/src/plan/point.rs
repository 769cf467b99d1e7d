//! Makes the plan for one point. Calls to one kernel that do not depend on each other share a
//! vector, and everything else is scalar.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use matgraph_ir::code::{Op, Rate, Rates, Read, Value};
use matgraph_ir::noise::Kernel;
use matgraph_ir::number::Primitive;
use matgraph_ir::passes::Stage;
use matgraph_ir::program::Program;

use super::places::{Places, arguments, padded};
use super::scalars::{ScalarStep, Scalars};
use super::select::{Outcome, Selection, Task};
use super::{Call, Operand, Placement, Plan, PointStep, Weighted};

/// The most calls in one step, which is the widest vector.
const LANES: usize = 16;

/// What can run once a number of rounds of calls have.
#[derive(Default)]
struct Round<'a> {
    scalars: Vec<Scalar<'a>>,
    calls: IndexMap<Kernel, Vec<Member<'a>>, FxBuildHasher>,
}

enum Scalar<'a> {
    Primitive(Primitive, &'a [Value], Value),
    Read(Read, [Value; 2], Value),
    /// Adds a call's addend, which is left out of the call so that octaves do not wait for each other.
    Finish(Value, Value),
}

#[derive(Clone, Copy)]
struct Member<'a> {
    operands: &'a [Value],
    scale: [Option<Value>; 3],
    shift: [Option<Value>; 3],
    results: [Option<Outcome>; 4],
}

struct PointPlanner<'a> {
    places: Places<'a>,
    steps: Vec<PointStep>,
    uses: Vec<u32>,
}

impl Plan {
    pub(crate) fn for_point(program: &Program) -> Self {
        let (code, channels) = program.code_for(Stage::CpuPoints);
        let rates = Rates::new(&code, false);
        let selection = Selection::new(&code, &rates, &channels);
        let mut planner = PointPlanner {
            places: Places::new(&code, &rates, &channels, code.table(0), 1),
            steps: Vec::new(),
            uses: code.use_counts(&channels),
        };

        let mut inputs = vec![None; program.point_sources().len()];
        for value in code
            .values()
            .filter(|&value| matches!(code[value].op, Op::Source(source) if source.varies()))
        {
            let index = program
                .point_sources()
                .into_iter()
                .position(|source| code[value].op == Op::Source(source));
            inputs[index.unwrap_or(0)] = Some(planner.define(value));
        }
        for round in rounds(&selection, code.table(0)) {
            round.scalars.into_iter().for_each(|scalar| planner.scalar(scalar));
            for (kernel, members) in round.calls {
                members.chunks(LANES).for_each(|members| planner.calls(kernel, members));
            }
        }
        let channels =
            channels.iter().map(|&channel| Some(Operand::Scalar(planner.place(channel)))).collect();
        let PointPlanner { places: Places { scalar_steps, .. }, steps, .. } = planner;
        let size = Operand::RESERVED + scalar_steps.len();
        let scalars = Scalars::new(scalar_steps);
        Self { size, scalars, inputs, point_steps: steps, channels, ..Self::default() }
    }
}

/// Puts each task in the first round that has its operands. `depths` starts as zeros.
fn rounds<'a>(selection: &'a Selection, mut depths: Vec<usize>) -> Vec<Round<'a>> {
    let mut rounds: Vec<Round> = Vec::new();
    fn at<'a, 'b>(rounds: &'b mut Vec<Round<'a>>, depth: usize) -> &'b mut Round<'a> {
        rounds.resize_with(rounds.len().max(depth + 1), Round::default);
        &mut rounds[depth]
    }
    for task in &selection.tasks {
        match task {
            Task::Primitive { primitive, operands, result } => {
                let depth =
                    operands.iter().map(|operand| depths[operand.index()]).max().unwrap_or(0);
                at(&mut rounds, depth)
                    .scalars
                    .push(Scalar::Primitive(*primitive, operands, *result));
                depths[result.index()] = depth;
            }
            Task::Reads { position, reads } => {
                let depth = depths[position[0].index()].max(depths[position[1].index()]);
                for &(read, result) in reads {
                    at(&mut rounds, depth).scalars.push(Scalar::Read(read, *position, result));
                    depths[result.index()] = depth;
                }
            }
            Task::Call { kernel, operands, scale, shift, results, .. } => {
                // Scales and weights are uniform here.
                let depth =
                    operands.iter().map(|operand| depths[operand.index()]).max().unwrap_or(0);
                let member = Member { operands, scale: *scale, shift: *shift, results: *results };
                at(&mut rounds, depth).calls.entry(*kernel).or_default().push(member);
                for &Outcome { value, addend, .. } in results.iter().flatten() {
                    depths[value.index()] =
                        addend.map_or(0, |addend| depths[addend.index()]).max(depth + 1);
                    if let Some(addend) = addend {
                        at(&mut rounds, depths[value.index()])
                            .scalars
                            .push(Scalar::Finish(value, addend));
                    }
                }
            }
            Task::WeightedRows { .. } | Task::Searches(_) => unreachable!("these are for grids"),
        }
    }
    rounds
}

impl PointPlanner<'_> {
    fn place(&self, value: Value) -> u32 {
        self.places.numbers[value.index()]
    }

    /// The whole buffer is made of scalars, so that uniform lanes are filled in only once.
    fn push(&mut self, step: ScalarStep) -> u32 {
        self.places.scalar_steps.push(step);
        (Operand::RESERVED + self.places.scalar_steps.len() - 1) as u32
    }

    fn define(&mut self, value: Value) -> u32 {
        self.places.numbers[value.index()] = self.push(ScalarStep::Bits(0));
        self.place(value)
    }

    fn scalar(&mut self, scalar: Scalar) {
        let step = match scalar {
            Scalar::Primitive(primitive, operands, result) => PointStep::Primitive(
                primitive,
                padded(operands).map(|operand| self.place(operand)),
                self.define(result),
            ),
            Scalar::Read(read, position, result) => {
                PointStep::Read(read, position.map(|part| self.place(part)), self.define(result))
            }
            Scalar::Finish(value, addend) => {
                let (lane, before) = (self.place(value), self.place(addend));
                let result = self.define(value);
                // A running sum over neighbouring lanes, as of octaves, is one step.
                match self.steps.last_mut() {
                    Some(PointStep::Total { first, count, result: total })
                        if *total == before
                            && *first + *count == lane
                            && self.uses[addend.index()] == 1 =>
                    {
                        (*count, *total) = (*count + 1, result);
                        return;
                    }
                    _ if before + 1 == lane => PointStep::Total { first: before, count: 2, result },
                    _ => PointStep::Primitive(Primitive::Add, [lane, before, lane, lane], result),
                }
            }
        };
        self.steps.push(step);
    }

    /// A vector with these values in its first lanes, and `absent` for `None` and in the rest.
    fn vector(&mut self, values: &[Option<Value>], absent: f32) -> u32 {
        while !(Operand::RESERVED + self.places.scalar_steps.len()).is_multiple_of(LANES) {
            self.push(ScalarStep::Bits(0));
        }
        let places: [u32; LANES] =
            std::array::from_fn(|lane| match values.get(lane).copied().flatten() {
                None => self.push(ScalarStep::Bits(absent.to_bits())),
                Some(value) if self.places.rates.of(value) == Rate::UNIFORM => {
                    self.push(ScalarStep::Copy(self.place(value)))
                }
                Some(value) => {
                    let to = self.push(ScalarStep::Bits(0));
                    self.steps.push(PointStep::Copy { from: self.place(value), to });
                    to
                }
            });
        places[0]
    }

    /// One operand for all members, given each one's own. Where that is `absent`, it is 0 or 1.
    fn gather(
        &mut self,
        members: &[Member],
        absent: f32,
        of: impl Fn(&Member) -> Option<Value>,
    ) -> Operand {
        let values: Vec<Option<Value>> = members.iter().map(of).collect();
        if values.iter().any(|value| *value != values[0]) {
            return Operand::Register(self.vector(&values, absent));
        }
        let absent = if absent == 0.0 { Operand::ZERO } else { Operand::ONE };
        values[0].map_or(absent, |value| Operand::Scalar(self.place(value)))
    }

    fn calls(&mut self, kernel: Kernel, members: &[Member]) {
        let operands = (0..members[0].operands.len())
            .map(|index| self.gather(members, 1.0, |member| Some(member.operands[index])));
        let arguments = arguments(kernel, operands);
        let placement = Placement {
            scale: [0, 1, 2].map(|axis| self.gather(members, 1.0, |member| member.scale[axis])),
            shift: [0, 1, 2].map(|axis| self.gather(members, 0.0, |member| member.shift[axis])),
        };
        let results = [0, 1, 2, 3].map(|index| {
            members.iter().find_map(|member| member.results[index])?;
            let weight = self.gather(members, 1.0, |member| member.results[index]?.weight);
            let register = self.vector(&[], 0.0);
            for (member, lane) in members.iter().zip(register..) {
                if let Some(outcome) = member.results[index] {
                    self.places.numbers[outcome.value.index()] = lane;
                }
            }
            Some(Weighted { weight, addend: Operand::ZERO, register: Operand::Register(register) })
        });
        self.steps.push(PointStep::Calls(
            Box::new(Call::new(kernel, arguments, placement, results)),
            members.len(),
        ));
    }
}
