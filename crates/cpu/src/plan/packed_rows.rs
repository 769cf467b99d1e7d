//! Plans a narrow grid's block of rows to lie end to end in one register, so that each step is
//! dispatched once for all of them and only the last row is padded.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Call, Operand, Operation, Plan, Step, Weighted};
use crate::simd::GRAIN;

/// A plan's sample steps, reading only scalars and registers that hold a whole block.
pub(crate) struct PackedRows {
    /// The registers that are the same for all rows, each with where it is laid out.
    pub(crate) columns: Vec<(Operand, u32)>,
    /// The same for the operands that change from row to row.
    pub(crate) rows: Vec<(Operand, u32)>,
    pub(crate) steps: Vec<Step>,
    pub(crate) channels: Vec<Option<Operand>>,
}

impl PackedRows {
    /// Takes its registers from the end of the plan's buffer. Held steps must follow the rows one
    /// by one, so a plan with any is never packed.
    pub(crate) fn new(plan: &mut Plan) -> Option<Self> {
        if !plan.held.is_empty() {
            return None;
        }
        let mut written = FxHashSet::default();
        let mut laid_out = IndexMap::<Operand, u32, FxBuildHasher>::default();
        let (first, stride) = (plan.size, plan.stride());
        let mut packed = |written: &FxHashSet<u32>, operand: Operand| match operand {
            Operand::Scalar(_) => operand,
            Operand::Register(at) if written.contains(&at) => operand,
            Operand::Register(_) | Operand::PerRow(_) | Operand::Block(_) => {
                let next = (first + laid_out.len() * stride) as u32;
                Operand::Register(*laid_out.entry(operand).or_insert(next))
            }
        };
        let mut steps = Vec::new();
        for step in &plan.sample_steps {
            let mut packed = |operand| packed(&written, operand);
            let operation = match step.operation {
                Operation::Primitive { primitive, operands, result } => {
                    let operands = operands.map(packed);
                    written.insert(result);
                    Operation::Primitive { primitive, operands, result }
                }
                Operation::NearSine { is_cosine, angle, result } => {
                    let angle = packed(angle);
                    written.insert(result);
                    Operation::NearSine { is_cosine, angle, result }
                }
                Operation::Call(ref call) => {
                    let (arguments, scale) =
                        (call.arguments.map(&mut packed), call.scale.map(&mut packed));
                    let results = call.results.map(|result| {
                        let Weighted { weight, addend, register } = result?;
                        Some(Weighted { weight: packed(weight), addend: packed(addend), register })
                    });
                    written.extend(results.iter().flatten().map(|result| result.register.offset()));
                    Operation::Call(Box::new(Call::new(call.kernel, arguments, scale, results)))
                }
                Operation::WeightedRows(_) => unreachable!("a sample's sums run on whole blocks"),
            };
            steps.push(Step { operation, label: step.label });
        }
        let channels =
            plan.channels.iter().map(|&channel| Some(packed(&written, channel?))).collect();
        let (columns, rows): (Vec<_>, Vec<_>) =
            laid_out.into_iter().partition(|(from, _)| matches!(from, Operand::Register(_)));
        // Laying out an operand costs about as much as a step saves.
        if rows.len() >= steps.len() {
            return None;
        }
        // The output of a last row reads whole vectors, which may reach past its register.
        plan.size += (columns.len() + rows.len()) * stride + GRAIN;
        Some(Self { columns, rows, steps, channels })
    }
}
