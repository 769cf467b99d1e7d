//! What a node's input, an output or a parameter's default is set to.

use std::fmt;

use super::NodeId;

/// The setting of an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A float or a count.
    Number(f64),
    /// `true` or `false`.
    Flag(bool),
    /// One of an input's choices, or text such as a file's name.
    Keyword(String),
    /// `"#rrggbb"`
    Color(Color),
    /// `"$name"`: a parameter or, inside a group, one of its inputs.
    Parameter(String),
    /// `"@node"`, `"@node.output"` or `"@node.output.x"`
    Wire(Wire),
    /// What followed the `@` of a wire that could not be connected, kept so that saving loses
    /// nothing.
    Loose(String),
    /// A vector, or the stops of a ramp.
    List(Vec<Input>),
}

/// A connection from a node's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wire {
    /// The node that it comes from.
    pub node: NodeId,
    /// The output's name, or `None` for the first. One of [`Self::PARTS`] may follow after a dot.
    pub output: Option<String>,
}

impl Wire {
    /// The names of a vector's parts.
    pub const PARTS: [&str; 4] = ["x", "y", "z", "w"];

    /// The output's name, and that of the part if the wire carries only one.
    pub fn output_and_part(&self) -> (Option<&str>, Option<&str>) {
        match self.output.as_deref().and_then(|output| output.rsplit_once('.')) {
            Some((output, part)) => (Some(output), Some(part)),
            None => (self.output.as_deref(), None),
        }
    }
}

impl Input {
    /// This input and all inputs within it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        if let Self::List(items) = self {
            items.iter().for_each(|item| item.walk(visit));
        }
    }

    pub(crate) fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        if let Self::List(items) = self {
            items.iter_mut().for_each(|item| item.walk_mut(visit));
        }
    }

    /// A copy in which `replace` has had its say on all but lists. Where it gives `None` the input
    /// is left out, or within a list becomes 0.
    pub fn map(&self, replace: &mut impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        let Self::List(items) = self else { return replace(self) };
        let items = items.iter().map(|item| item.map(replace).unwrap_or(Self::Number(0.0)));
        Some(Self::List(items.collect()))
    }

    /// The numbers written in it, with a colour's as linear ones.
    pub fn numbers(&self) -> Vec<f32> {
        let mut numbers = Vec::new();
        self.walk(&mut |part| match part {
            Self::Number(number) => numbers.push(*number as f32),
            Self::Color(color) => numbers.extend(color.linear()),
            _ => {}
        });
        numbers
    }

    /// The nodes that its wires come from.
    pub fn sources(&self) -> Vec<NodeId> {
        let mut sources = Vec::new();
        self.walk(&mut |input| {
            if let Self::Wire(wire) = input {
                sources.push(wire.node);
            }
        });
        sources
    }
}

impl From<f64> for Input {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

/// A wire from the node's first output.
impl From<NodeId> for Input {
    fn from(node: NodeId) -> Self {
        Self::Wire(Wire { node, output: None })
    }
}

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color {
    /// Red, green and blue, as written.
    pub rgb: [u8; 3],
    /// Opacity, which is linear.
    pub alpha: Option<u8>,
}

impl Color {
    /// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8));
        let digits: Vec<u8> = digits.collect::<Option<_>>()?;
        let bytes: Vec<u8> = match digits.len() {
            3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
            6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
            _ => return None,
        };
        Some(Self { rgb: [bytes[0], bytes[1], bytes[2]], alpha: bytes.get(3).copied() })
    }

    /// The colour nearest to some linear numbers.
    pub fn nearest(rgb: [f64; 3], alpha: Option<f64>) -> Self {
        let encode = |linear: f64| match linear {
            ..=0.003_130_8 => linear * 12.92,
            _ => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
        };
        let byte = |part: f64| (part * 255.0).round() as u8;
        Self { rgb: rgb.map(encode).map(byte), alpha: alpha.map(byte) }
    }

    /// The three or four numbers that it stands for in a graph.
    pub fn linear(self) -> Vec<f32> {
        let decode = |byte: u8| match f64::from(byte) / 255.0 {
            dark @ ..=0.04045 => (dark / 12.92) as f32,
            light => ((light + 0.055) / 1.055).powf(2.4) as f32,
        };
        self.rgb
            .map(decode)
            .into_iter()
            .chain(self.alpha.map(|alpha| f32::from(alpha) / 255.0))
            .collect()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("#")?;
        self.rgb.iter().chain(&self.alpha).try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}
