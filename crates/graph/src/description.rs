//! The terms in which a node type describes its inputs and outputs. Validation, the schema, the
//! editor, the reference and the tests all read these descriptions.

use serde_json::Value;

/// The keys of a node in a file that are not inputs.
pub(crate) const NODE_KEYS: [&str; 3] = ["type", "muted", "note"];

/// A heading in the list of node types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// Position, time, constants and images.
    Input,
    /// Random fields.
    Noise,
    /// Regular layouts.
    Pattern,
    /// Distances to shapes, and gradients.
    Shape,
    /// Nodes that sample their source somewhere else.
    Space,
    /// Arithmetic and curves.
    Math,
    /// Colouring and blending.
    Color,
    /// What follows from a height.
    Surface,
    /// All of a surface's maps on one wire.
    Material,
    /// Nodes that look at a whole neighbourhood, through a buffer.
    Filter,
}

/// An input of a node type.
#[derive(Clone, Copy, Debug)]
pub struct InputType {
    /// Its key in a file.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
    /// What it takes.
    pub kind: Kind,
    /// Whether the node samples it at other positions, times or seeds than its own.
    pub resampled: bool,
    /// Whether it usually has a wire. An editor always shows its socket, and a muted node passes it on.
    pub is_socket: bool,
}

/// What an input takes.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A float or a vector, which may be wired or a parameter.
    Number {
        /// Empty where leaving the input out has a meaning of its own. A vector that is too short
        /// for the domain ends in zeros.
        default: &'static [f64],
        /// How many parts it has. A float widens to any vector.
        width: Width,
        /// Where a slider should start and end.
        range: (f64, f64),
    },
    /// A whole number that shapes the program, and so cannot be wired.
    Count {
        /// Used where the input is left out.
        default: u32,
        /// The least allowed.
        min: u32,
        /// The greatest allowed.
        max: u32,
    },
    /// One of several words.
    Keyword {
        /// Used where the input is left out.
        default: &'static str,
        /// All that are allowed.
        choices: &'static [&'static str],
    },
    /// `true` or `false`.
    Flag {
        /// Used where the input is left out.
        default: bool,
    },
    /// Any text, as it is written.
    Text {
        /// Used where the input is left out.
        default: &'static str,
        /// What it stands for.
        kind: TextKind,
    },
    /// A list of `[position, value]`.
    Stops {
        /// Used where the input is left out.
        default: &'static [(f64, &'static [f64])],
        /// The values' width.
        width: Width,
        /// The keywords that a stop may have as a third item.
        easings: &'static [&'static str],
    },
}

/// What a text input stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextKind {
    /// Itself.
    Plain,
    /// The path of an image.
    Image,
    /// The path of a font.
    Font,
    /// GLSL. Each name that it leaves free is another input of the node.
    Code,
}

impl TextKind {
    /// Whether it names a file.
    pub fn is_path(self) -> bool {
        matches!(self, Self::Image | Self::Font)
    }
}

/// The number of parts in a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// Exactly this many.
    Parts(usize),
    /// As many as a position in the graph's domain.
    Position,
    /// Any, but the same for all of a node's inputs and outputs that have this width.
    Shared,
    /// A whole material. As an input it also takes a colour, for a material of that albedo.
    Material,
}

/// An output of a node type.
#[derive(Clone, Copy, Debug)]
pub struct OutputType {
    /// Its name in a wire.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
    /// How many parts it has, unless the inputs decide otherwise.
    pub width: Width,
    /// Works out the width from the inputs, or says why the output does not exist.
    pub(crate) width_rule: Option<WidthRule>,
}

pub(crate) type WidthRule = fn(&dyn Widths) -> Result<usize, &'static str>;

/// What an output's width may depend on: how one node's inputs are set.
pub(crate) trait Widths {
    /// The width of the node's [`Width::Shared`] inputs.
    fn shared(&self) -> usize;
    /// The width of a number input, unless it is left out and has no default.
    fn width(&self, input: &str) -> Option<usize>;
    /// The choice of a keyword input.
    fn keyword(&self, input: &str) -> &'static str;
}

impl InputType {
    const fn new(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { name, help, kind, resampled: false, is_socket: false }
    }

    /// A float with a slider from 0 to 1.
    pub(crate) const fn number(
        name: &'static str,
        default: &'static [f64],
        help: &'static str,
    ) -> Self {
        Self::new(name, Kind::Number { default, width: Width::Parts(1), range: (0.0, 1.0) }, help)
    }

    /// A value of any width that the node samples elsewhere.
    pub(crate) const fn source(help: &'static str) -> Self {
        Self::number("source", &[0.5], help).width(Width::Shared).resampled()
    }

    pub(crate) const fn count(
        name: &'static str,
        default: u32,
        [min, max]: [u32; 2],
        help: &'static str,
    ) -> Self {
        Self::new(name, Kind::Count { default, min, max }, help)
    }

    pub(crate) const fn keyword(
        name: &'static str,
        default: &'static str,
        choices: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self::new(name, Kind::Keyword { default, choices }, help)
    }

    pub(crate) const fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Kind::Flag { default }, help)
    }

    pub(crate) const fn text(
        name: &'static str,
        default: &'static str,
        kind: TextKind,
        help: &'static str,
    ) -> Self {
        Self::new(name, Kind::Text { default, kind }, help)
    }

    pub(crate) const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(crate) const fn stops(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self::new(name, kind, help)
    }

    pub(crate) const fn width(mut self, parts: Width) -> Self {
        if let Kind::Number { width, .. } = &mut self.kind {
            *width = parts;
        }
        self
    }

    pub(crate) const fn range(mut self, low: f64, high: f64) -> Self {
        if let Kind::Number { range, .. } = &mut self.kind {
            *range = (low, high);
        }
        self
    }

    pub(crate) const fn resampled(mut self) -> Self {
        self.resampled = true;
        self.socket()
    }

    pub(crate) const fn socket(mut self) -> Self {
        self.is_socket = true;
        self
    }

    /// The default as a file would state it, if there is one.
    pub fn default_json(&self) -> Option<Value> {
        let numbers = |parts: &[f64]| match parts {
            [] => None,
            [only] => Some(json_number(*only)),
            _ => Some(parts.iter().copied().map(json_number).collect()),
        };
        match self.kind {
            Kind::Number { default, .. } => numbers(default),
            Kind::Count { default, .. } => Some(default.into()),
            Kind::Keyword { default, .. } | Kind::Text { default, .. } => Some(default.into()),
            Kind::Flag { default } => Some(default.into()),
            Kind::Stops { default, .. } => default
                .iter()
                .map(|(at, value)| Some(Value::from([json_number(*at), numbers(value)?])))
                .collect(),
        }
    }
}

impl OutputType {
    pub(crate) const fn float(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Width::Parts(1), help)
    }

    /// An output named `value`, as wide as the node's [`Width::Shared`] inputs.
    pub(crate) const fn shared(help: &'static str) -> Self {
        Self::new("value", Width::Shared, help)
    }

    pub(crate) const fn new(name: &'static str, width: Width, help: &'static str) -> Self {
        Self { name, help, width, width_rule: None }
    }

    pub(crate) const fn width_by(mut self, rule: WidthRule) -> Self {
        self.width_rule = Some(rule);
        self
    }
}

/// A number as a file states it: a whole one has no point.
pub(crate) fn json_number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}
