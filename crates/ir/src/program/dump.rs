//! A program as text, for reading and for snapshots.

use std::fmt::{self, Write};

use super::Program;
use crate::code::{Block, Code, Op, Rates, Source, Statement, Value};
use crate::number::Primitive;
use crate::passes::Stage;

const AXES: [&str; 3] = ["x", "y", "z"];

/// The column at which comments start.
const COMMENT_COLUMN: usize = 56;

impl Program {
    /// The code at a stage of compiling, with one instruction to a line, in the order of running.
    ///
    /// Constants and sources are written where they are used. Each line's comment gives the node
    /// that first needed the value and, on a grid, what the value changes with.
    pub fn dump(&self, stage: Stage) -> String {
        let (code, channels) = match stage {
            Stage::Program => (self.code.clone(), self.channels.clone()),
            later => self.code_for(later),
        };
        let on_grid = matches!(stage, Stage::CpuGrid | Stage::GpuGrid);
        let mut dump = Dump {
            program: self,
            code: &code,
            rates: on_grid.then(|| Rates::new(&code, true)),
            names: code.table(String::new()),
            count: 0,
            text: String::new(),
        };
        dump.write(&channels).expect("writing to a string does not fail");
        dump.text
    }

    fn source_name(&self, source: Source) -> String {
        let part = |name: &str, axis: u8| format!("{name}.{}", AXES[usize::from(axis)]);
        match source {
            Source::Position(axis) => AXES[usize::from(axis)].to_owned(),
            Source::Tangent(axis) => part("tangent", axis),
            Source::Bitangent(axis) => part("bitangent", axis),
            Source::Footprint(axis) => part("footprint", axis),
            Source::Time => "time".to_owned(),
            Source::Seed => "seed".to_owned(),
            Source::Geometry(kind, part) => format!("geometry.{}[{part}]", kind.name()),
            Source::Argument(index, _) => format!("argument{index}"),
            Source::Parameter(index) | Source::Varying(index) => {
                let all = self.parameters().iter();
                let mut floats =
                    all.flat_map(|each| (0..each.default.len()).map(move |at| (each, at)));
                let (parameter, at) =
                    floats.nth(index as usize).expect("it is one of these floats");
                let name = parameter.name.escape_debug();
                if parameter.default.len() == 1 {
                    format!("${name}")
                } else {
                    format!("${name}[{at}]")
                }
            }
        }
    }
}

struct Dump<'a> {
    program: &'a Program,
    code: &'a Code,
    rates: Option<Rates<'a>>,
    /// How each value so far is written as an operand.
    names: Vec<String>,
    /// The values that have been given a number.
    count: usize,
    text: String,
}

impl Dump<'_> {
    fn write(&mut self, channels: &[Value]) -> fmt::Result {
        writeln!(self.text, "domain {}", self.program.domain().keyword())?;
        for parameter in self.program.parameters() {
            let name = parameter.name.escape_debug();
            writeln!(self.text, "parameter ${name} = {:?}", parameter.default)?;
        }
        for (index, buffer) in self.program.buffers().iter().enumerate() {
            writeln!(self.text, "buffer{index} = {buffer:?}")?;
        }
        self.block(&self.code.structure(channels), "")?;
        for output in self.program.outputs() {
            let parts = self.list(&channels[output.channels.clone()]);
            writeln!(self.text, "output {} = {parts}", output.name.escape_debug())?;
        }
        Ok(())
    }

    fn block(&mut self, block: &Block, indent: &str) -> fmt::Result {
        for statement in block {
            match statement {
                Statement::Value(value) => self.instruction(*value, indent)?,
                Statement::Loop { counted, body, reductions } => {
                    let inner = format!("{indent}  ");
                    writeln!(self.text, "{indent}loop {} times {{", self.code.turns(*counted))?;
                    self.block(body, &inner)?;
                    reductions.iter().try_for_each(|&value| self.instruction(value, &inner))?;
                    writeln!(self.text, "{indent}}}")?;
                }
            }
        }
        Ok(())
    }

    fn instruction(&mut self, value: Value, indent: &str) -> fmt::Result {
        let instruction = &self.code[value];
        let operands = self.list(&instruction.operands);
        let (text, is_inline) = match instruction.op {
            Op::Constant(bits) => (format!("{:?}", f32::from_bits(bits)), true),
            Op::Word(bits) => (format!("{bits:#x}"), true),
            Op::Source(source) => (self.program.source_name(source), true),
            Op::Result(index) => (format!("{operands}.{index}"), true),
            Op::Primitive(Primitive::ShiftRight(bits)) => {
                (format!("shift_right({operands}, {bits})"), false)
            }
            Op::Primitive(primitive) => (format!("{}({operands})", primitive.name()), false),
            Op::Dot => (format!("dot({operands})"), false),
            Op::Call(kernel) => (format!("{}({operands})", kernel.name()), false),
            Op::Read(read) => (format!("{}({operands})", read.name()), false),
            Op::Index(_) => ("index".to_owned(), false),
            Op::Power(_, 0) => (format!("pow({operands}, index)"), false),
            Op::Power(_, lowered) => (format!("pow({operands}, index - {lowered})"), false),
            Op::Sum(_) => (format!("sum({operands})"), false),
            Op::Least(_) => (format!("where_least({operands})"), false),
            Op::Mark(mark) => (format!("{mark:?}({operands})"), false),
        };
        if is_inline {
            self.names[value.index()] = text;
            return Ok(());
        }
        let name = format!("v{}", self.count);
        let line = format!("{indent}{name} = {text}");
        (self.names[value.index()], self.count) = (name, self.count + 1);
        let node = self.program.node_name(self.code, value).unwrap_or_default().escape_debug();
        let rate = self.rates.as_ref().map(|rates| format!(", {}", rates.of(value).name()));
        writeln!(self.text, "{line:COMMENT_COLUMN$} # {node}{}", rate.unwrap_or_default())
    }

    fn list(&self, values: &[Value]) -> String {
        let names: Vec<&str> = values.iter().map(|value| &*self.names[value.index()]).collect();
        names.join(", ")
    }
}
