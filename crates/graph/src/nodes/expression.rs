//! GLSL, which [`crate::expression`] runs.

use std::cell::Cell;

use matgraph_ir::build::Tracer;
use matgraph_ir::noise::{Algorithm, Curve, Function, Interpolation};

use super::prelude::*;
use crate::Problem;
use crate::description::TextKind;
use crate::expression::{Halt, Host, Noise};
use crate::lower::{Cells, Context, Waiting};

pub(super) const NODE: NodeType = NodeType {
    name: "expression",
    category: Category::Math,
    help: "A formula or a small program in GLSL. It runs on the CPU and in every export, with exact derivatives, as nodes do. Each name that it leaves free is an input, and `position` and `time` are given.",
    inputs: &[InputType {
        // Its other inputs are lowered only where the code reads them.
        resampled: true,
        ..InputType::text(
            "code",
            "0.5",
            TextKind::Code,
            "One expression, or functions and then statements that end in `return`. It may be a list of lines.",
        )
    }],
    outputs: &[OutputType::shared("What the code gives.")],
    example: Example::with(
        r#""code": "smoothstep(0.0, 0.1, abs(length(position - 0.5) - 0.5 * hills))", "hills": "@hills""#,
    ),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let code = node.code();
    let inputs = code.inputs.iter().zip(code.script.inputs.values());
    node.require(inputs.filter(|(_, name)| name.is_read).map(|(input, _)| input))?;
    if code.script.draws {
        let help = "draw with nodes and wire them in, or set the domain to `plane`";
        node.warn_of_seam(None, "the position does not repeat", help);
    }
    if code.script.reads_time {
        node.warn_of_time();
    }
    for key in &code.unused {
        node.warn(Some(key), "the code does not use this", "remove it");
    }
    let host = NodeHost { node, waiting: Cell::new(None) };
    let parts = match code.script.run(&host) {
        Ok(parts) => parts,
        Err(Halt::Waiting) => return Err(host.waiting.take().expect("an input was not ready")),
        Err(Halt::Error(error)) => {
            node.report(
                Some("code"),
                Problem {
                    help: error.help,
                    code: Some(error.span),
                    ..Problem::error(&[], error.message)
                },
            );
            Vec::new()
        }
    };
    Ok(vec![Signal::from_fn(code.width, |part| {
        parts.get(part).copied().unwrap_or(node.constant(0.0))
    })])
}

struct NodeHost<'a, 'b, 'n> {
    node: &'n Instance<'a, 'b>,
    waiting: Cell<Option<Waiting>>,
}

impl<'a> Host<'a> for NodeHost<'a, '_, '_> {
    fn tracer(&self) -> &'a Tracer {
        self.node.context.seed.tracer
    }

    fn position(&self) -> Vec<Traced<'a>> {
        self.node.as_position(&self.node.context.seen()).parts().to_vec()
    }

    fn time(&self) -> Traced<'a> {
        self.node.time() * self.node.context.time_scale
    }

    fn input(&self, index: usize, position: Option<&[Traced<'a>]>) -> Option<Vec<Traced<'a>>> {
        let (node, own) = (self.node, self.node.context);
        let moved = |axis: usize| match position.and_then(|position| position.get(axis)) {
            Some(&part) if part != own.seen()[axis] => {
                part * node.constant(1.0).div_or_zero(own.scale[axis])
            }
            _ => own.position[axis],
        };
        let sampled = node.sample_value(
            &node.code().inputs[index],
            Context { position: [0, 1, 2].map(moved), ..own },
        );
        sampled
            .map(|signal| signal.parts().to_vec())
            .map_err(|waiting| self.waiting.set(Some(waiting)))
            .ok()
    }

    fn gradient(&self, value: Traced<'a>) -> Vec<Traced<'a>> {
        self.node.as_position(&self.node.local_gradient(value)).parts().to_vec()
    }

    fn noise(&self, noise: Noise, position: &[Traced<'a>], seed: Traced<'a>) -> Traced<'a> {
        let (cells, seeding) = (Cells::endless(position), self.node.seeded_by(seed));
        let smooth = Function::Value(Algorithm::Integer, Interpolation::Corners(Curve::Smoother));
        match noise {
            Noise::Hash => cells.id(&cells.position.map(Number::floor), seeding),
            Noise::Value => cells.call(smooth, seeding, &[])[0],
            Noise::Gradient => cells.shifted(seeding).call(Function::Gradient, seeding, &[])[0],
            Noise::Simplex => cells.shifted(seeding).call(Function::Simplex, seeding, &[])[0],
        }
    }

    fn rise(&self, value: Traced<'a>, [low, high]: [Traced<'a>; 2], curve: Curve) -> Traced<'a> {
        match curve {
            Curve::Smooth => self.node.smoothstep(value, low, high),
            _ => self.node.eased_rise(value, low, high, curve),
        }
    }
}
