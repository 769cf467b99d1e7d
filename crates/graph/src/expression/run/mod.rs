//! Runs a script on traced numbers.

mod calls;
mod flow;
mod terms;

use matgraph_ir::build::Traced;

use super::syntax::{Exit, Function, Slot, TypeName};
use super::value::{Scalar, Type, Value};
use super::{Error, Host, Script, Span};
use crate::limits;

/// Why a run stopped short.
pub(crate) enum Halt {
    Error(Box<Error>),
    /// An input was not ready.
    Waiting,
}

impl From<Box<Error>> for Halt {
    fn from(error: Box<Error>) -> Self {
        Self::Error(error)
    }
}

type Ran<T> = Result<T, Halt>;

/// The globals, and then a frame for each function that is running. `None` before a declaration.
type Variables<'a> = Vec<Option<Value<'a>>>;

/// The samples that have left by a `return`, a `break` or a `continue`.
struct Departure<'a> {
    exit: Exit,
    /// 1 for those samples.
    path: Traced<'a>,
    variables: Variables<'a>,
    result: Option<Value<'a>>,
}

struct Machine<'a, 's> {
    script: &'s Script,
    host: &'s dyn Host<'a>,
    variables: Variables<'a>,
    /// Where the running function's slots start.
    frame: usize,
    /// 1 for the samples that get here from the start of the running function.
    path: Traced<'a>,
    /// Those of the running function that have not yet reached where they lead.
    departures: Vec<Departure<'a>>,
    /// What the running function returns. The script's own first `return` decides its type.
    result: Option<Type>,
    running: Vec<&'s Function>,
    steps: usize,
    depth: usize,
    samples: usize,
}

/// The parts of the script's result, which are none if it reaches no `return`, and the steps it took.
pub(super) fn script<'a>(script: &Script, host: &dyn Host<'a>) -> Ran<(Vec<Traced<'a>>, usize)> {
    let mut variables = vec![None; script.program.globals];
    for (name, slot) in &script.program.given {
        variables[*slot] = Some(Value::floats(&match &**name {
            "position" => host.position(),
            "time" => vec![host.time()],
            _ => host
                .input(script.inputs.get_index_of(name).expect("it is free"), None)
                .ok_or(Halt::Waiting)?,
        }));
    }
    let mut machine = Machine {
        script,
        host,
        variables,
        frame: 0,
        path: host.tracer().constant(1.0),
        departures: Vec::new(),
        result: None,
        running: Vec::new(),
        steps: 0,
        depth: 0,
        samples: 0,
    };
    let result = machine.body(&script.program.main)?;
    Ok((result.map(|result| result.parts.to_vec()).unwrap_or_default(), machine.steps))
}

fn fail<T>(span: &Span, message: String) -> Ran<T> {
    Err(Error::new(span, message).into())
}

impl<'a> Machine<'a, '_> {
    fn constant(&self, value: f32) -> Traced<'a> {
        self.host.tracer().constant(value)
    }

    fn zero(&self, kind: Type) -> Value<'a> {
        Value::new(kind, |_| self.constant(0.0))
    }

    fn variable(&mut self, slot: Slot) -> &mut Option<Value<'a>> {
        match slot {
            Slot::Global(index) => &mut self.variables[index],
            Slot::Local(index) => &mut self.variables[self.frame + index],
        }
    }

    fn is_over_limit(&self) -> bool {
        self.steps > limits::EXPRESSION_STEPS || self.host.tracer().size() > limits::INSTRUCTIONS
    }

    /// Does one step of work, a level deeper.
    fn step<T>(&mut self, span: &Span, work: impl FnOnce(&mut Self) -> Ran<T>) -> Ran<T> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        if self.is_over_limit() {
            let most = limits::EXPRESSION_STEPS;
            return fail(
                span,
                format!(
                    "with its loops and calls written out, the code is over the limit of {most} steps"
                ),
            );
        } else if self.depth > 2 * limits::EXPRESSION_NESTING {
            return fail(
                span,
                format!(
                    "calls and code are nested past the limit of {} levels",
                    2 * limits::EXPRESSION_NESTING
                ),
            );
        }
        let done = work(self);
        self.depth -= 1;
        done
    }

    /// The type that a name stands for. An array with no stated length takes `length`.
    fn kind(&mut self, name: &TypeName, length: Option<usize>) -> Ran<Type> {
        let length = match &name.length {
            None => None,
            Some(None) => length.or(Some(1)),
            Some(Some(term)) => {
                let (value, most) = (self.evaluate(term)?, limits::EXPRESSION_ARRAY);
                let known = value
                    .parts
                    .first()
                    .filter(|_| value.kind.fits(Type::FLOAT))
                    .and_then(|it| it.known());
                let Some(length) =
                    known.filter(|it| it.fract() == 0.0 && (1.0..=most as f32).contains(it))
                else {
                    return fail(
                        &term.span,
                        format!("an array's length must be a constant from 1 to {most}"),
                    );
                };
                Some(length as usize)
            }
        };
        let kind = Type { length, ..name.element };
        self.steps += kind.size();
        Ok(kind)
    }
}

/// `value` as a value of the type `wanted`.
fn fit<'a>(value: Value<'a>, wanted: Type, span: &Span) -> Ran<Value<'a>> {
    if value.kind.fits(wanted) {
        return Ok(Value { kind: wanted, ..value });
    }
    let (error, name) =
        (Error::new(span, format!("expected {wanted}, not {}", value.kind)), wanted.to_string());
    Err(Halt::Error(match value.kind.is_plain() && wanted.is_plain() {
        true if value.kind.rows > wanted.rows => {
            error.with_help(format!("take `.{}` of it", &"xyzw"[..wanted.rows]))
        }
        true if wanted.scalar == Scalar::Bool => error.with_help("compare it, as in `x > 0.0`"),
        true if value.kind.rows == 1 || value.kind.rows == wanted.rows => {
            error.with_help(format!("write `{}(…)` around it", name.trim_matches('`')))
        }
        _ => error,
    }))
}
