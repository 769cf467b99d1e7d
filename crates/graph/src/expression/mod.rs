//! The GLSL of an `expression` node.
//!
//! ```text
//! code ─tokens, macros, parser▶ Script ─run▶ instructions
//! ```
//!
//! There is no separate type checker or optimiser. A script is *run* on traced numbers, as a node's
//! definition is: loops unroll, calls are inlined, and both sides of a branch are run and joined by
//! selects. So it becomes the same program as nodes do, and none of its text reaches a shader.

mod constructors;
mod functions;
mod highlight;
mod macros;
mod operators;
mod parser;
mod run;
mod syntax;
mod tokens;
mod value;

use std::cell::Cell;
use std::ops::Range;

use indexmap::IndexMap;
use matgraph_ir::build::{Traced, Tracer};
use matgraph_ir::code::Source;
use matgraph_ir::noise::Curve;

pub(crate) use functions::Noise;
pub use highlight::Lexeme;
pub(crate) use run::Halt;

/// Bytes of the code.
pub(crate) type Span = Range<usize>;

/// Code that has been parsed.
#[derive(Debug)]
pub(crate) struct Script {
    /// The names that it uses and does not define, in order, but for `position` and `time`.
    pub(crate) inputs: IndexMap<Box<str>, FreeName>,
    /// Whether it makes a picture from the position, other than by sampling its inputs.
    pub(crate) draws: bool,
    pub(crate) reads_time: bool,
    /// The names that it defines, for suggestions.
    pub(crate) defined: Vec<Box<str>>,
    /// Its length, with its macros written out.
    pub(crate) tokens: usize,
    program: syntax::Program,
}

/// A name that stands for one of the node's inputs.
#[derive(Clone, Debug)]
pub(crate) struct FreeName {
    /// Where it is first written.
    pub(crate) span: Span,
    /// Whether it is used as a value, and whether as a function.
    pub(crate) is_read: bool,
    pub(crate) is_called: bool,
}

/// What is wrong with some code.
#[derive(Debug)]
pub(crate) struct Error {
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl Error {
    fn new(span: &Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { span: span.clone(), message: message.into(), help: None })
    }

    fn with_help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }
}

/// What a script runs in. Vectors are lists of their parts.
pub(crate) trait Host<'a> {
    fn tracer(&self) -> &'a Tracer;
    fn position(&self) -> Vec<Traced<'a>>;
    fn time(&self) -> Traced<'a>;
    /// One of [`Script::inputs`], at a position or else at the node's own. `None` if it is not ready.
    fn input(&self, index: usize, position: Option<&[Traced<'a>]>) -> Option<Vec<Traced<'a>>>;
    fn gradient(&self, value: Traced<'a>) -> Vec<Traced<'a>>;
    fn noise(&self, noise: Noise, position: &[Traced<'a>], seed: Traced<'a>) -> Traced<'a>;
    /// From 0 at `low` to 1 at `high`, or a step if they are equal.
    fn rise(&self, value: Traced<'a>, ends: [Traced<'a>; 2], curve: Curve) -> Traced<'a>;
}

/// What a dry run has found.
pub(crate) struct Checked {
    /// The parts of the result.
    pub(crate) width: usize,
    /// The work that it took.
    pub(crate) steps: usize,
}

impl Script {
    pub(crate) fn parse(code: &str) -> Result<Self, Box<Error>> {
        parser::parse(macros::expand(tokens::split(code)?)?, code.len())
    }

    /// The names of the built-in functions.
    pub(crate) fn functions() -> impl Iterator<Item = &'static str> {
        functions::names()
    }

    /// Runs it, for the parts of its result.
    pub(crate) fn run<'a>(&self, host: &dyn Host<'a>) -> Result<Vec<Traced<'a>>, Halt> {
        run::script(self, host).map(|(parts, _)| parts)
    }

    /// Runs it knowing only the constant parts of its inputs. A real run knows at least as much, and
    /// so takes no branch that this one has not.
    pub(crate) fn check(
        &self,
        inputs: &[Vec<Option<f32>>],
        axes: usize,
    ) -> Result<Checked, Box<Error>> {
        let tracer = Tracer::for_graph();
        match run::script(self, &DryRun { tracer: &tracer, inputs, axes, unknowns: Cell::new(0) }) {
            Ok((parts, _)) if parts.is_empty() => {
                Err(Error::new(&(0..0), "the code never reaches a `return`"))
            }
            Ok((parts, steps)) => Ok(Checked { width: parts.len(), steps }),
            Err(Halt::Error(error)) => Err(error),
            Err(Halt::Waiting) => unreachable!("a dry run has all its inputs"),
        }
    }
}

/// What to write for a name that other shaders take for granted.
pub(crate) fn hint(name: &str) -> Option<&'static str> {
    Some(match name {
        "uv" | "vUv" | "st" | "fragCoord" | "gl_FragCoord" => {
            "the sample is at `position`, which runs from 0 to 1 across a tile"
        }
        "iTime" | "u_time" | "TIME" => "the seconds are `time`",
        "iResolution" | "u_resolution" => {
            "a graph has no resolution: `position` runs from 0 to 1 across a tile"
        }
        "PI" | "pi" => "add the line `#define PI 3.14159265`",
        "lerp" => "did you mean `mix`?",
        "frac" => "did you mean `fract`?",
        "atan2" => "did you mean `atan(y, x)`?",
        "fmod" => "did you mean `mod`?",
        "code" | "type" | "note" | "muted" => {
            "a node has a key of this name, so an input needs another"
        }
        _ => return None,
    })
}

struct DryRun<'a> {
    tracer: &'a Tracer,
    inputs: &'a [Vec<Option<f32>>],
    axes: usize,
    unknowns: Cell<u32>,
}

impl<'a> DryRun<'a> {
    /// A number of which nothing is known.
    fn unknown(&self) -> Traced<'a> {
        self.tracer.source(Source::Parameter(self.unknowns.replace(self.unknowns.get() + 1)))
    }
}

impl<'a> Host<'a> for DryRun<'a> {
    fn tracer(&self) -> &'a Tracer {
        self.tracer
    }

    fn position(&self) -> Vec<Traced<'a>> {
        (0..self.axes).map(|_| self.unknown()).collect()
    }

    fn time(&self) -> Traced<'a> {
        self.unknown()
    }

    fn input(&self, index: usize, _: Option<&[Traced<'a>]>) -> Option<Vec<Traced<'a>>> {
        let part =
            |part: &Option<f32>| part.map_or_else(|| self.unknown(), |it| self.tracer.constant(it));
        Some(self.inputs[index].iter().map(part).collect())
    }

    fn gradient(&self, _: Traced<'a>) -> Vec<Traced<'a>> {
        self.position()
    }

    fn noise(&self, _: Noise, _: &[Traced<'a>], _: Traced<'a>) -> Traced<'a> {
        self.unknown()
    }

    fn rise(&self, _: Traced<'a>, _: [Traced<'a>; 2], _: Curve) -> Traced<'a> {
        self.unknown()
    }
}
