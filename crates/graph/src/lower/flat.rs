//! What lowering starts from: a graph that has been checked, with its groups expanded, its names
//! turned into indices, and a value of known width for every input.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use matgraph_ir::Domain;
use matgraph_ir::pipeline::{Cache, Plane};
use matgraph_ir::program::{ProgramNode, ProgramParameter};

use super::{LowerNode, LowerPasses, Signal};
use crate::description::InputType;
use crate::expression::Script;
use crate::known_outputs::Maps;
use crate::{Files, Library, Problem};

/// A graph with no groups and no errors.
pub(crate) struct FlatGraph<'g> {
    pub(crate) domain: Domain,
    pub(crate) seed: u32,
    pub(crate) loop_seconds: Option<f64>,
    pub(crate) resolution: u32,
    pub(crate) parameters: Vec<ProgramParameter>,
    /// For each of their floats, the greater of its default and its slider's end.
    pub(crate) highest: Vec<f32>,
    /// Each after those that it has wires from.
    pub(crate) nodes: Vec<FlatNode<'g>>,
    /// What all its programs know of those nodes.
    pub(crate) names: OnceCell<Arc<[ProgramNode]>>,
    pub(crate) outputs: Vec<FlatOutput<'g>>,
    pub(crate) files: &'g Files,
    pub(crate) cache: &'g Arc<Cache<Plane>>,
}

impl FlatGraph<'_> {
    /// For each node, whether any of `outputs` depends on it.
    pub(crate) fn upstream_of(&self, outputs: &[&FlatOutput]) -> Vec<bool> {
        let mut is_used = vec![false; self.nodes.len()];
        outputs.iter().for_each(|output| output.1.visit_wires(&mut |node| is_used[node] = true));
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if is_used[index] {
                node.arguments
                    .iter()
                    .for_each(|it| it.visit_wires(&mut |node| is_used[node] = true));
            }
        }
        is_used
    }
}

/// An output's name, value and width.
pub(crate) type FlatOutput<'g> = (&'g str, Expression, usize);

/// A node of a built-in type, in the main network or in one use of a group.
pub(crate) struct FlatNode<'g> {
    pub(crate) group: Option<&'g str>,
    pub(crate) name: &'g str,
    /// For a node in a library: that, and the path of the linked graph's own node that uses it.
    pub(crate) import: Option<(&'g Library, Rc<[&'g str]>)>,
    /// The index of the main network's node that it is, or is within.
    pub(crate) owner: usize,
    /// Its type's inputs.
    pub(crate) inputs: &'static [InputType],
    /// One for each of `inputs`.
    pub(crate) arguments: Vec<Argument>,
    pub(crate) lower: LowerNode,
    pub(crate) passes: Option<LowerPasses>,
}

impl FlatNode<'_> {
    /// `problem`, placed at the node or at one of its inputs.
    pub(crate) fn blame(&self, input: Option<&str>, problem: Problem) -> Problem {
        let keys: Vec<&str> = ["nodes", self.name].into_iter().chain(input).collect();
        let own = Problem { path: Problem::error(&path(self.group, &keys), "").path, ..problem };
        match &self.import {
            Some((library, user)) => own.through_import(user, &library.file, &library.text),
            None => own,
        }
    }

    /// A number input, unless it is left out and has no default.
    pub(crate) fn number(&self, name: &str) -> Option<&Expression> {
        if let Argument::Number(value) = self.argument(name).1 { Some(value) } else { None }
    }

    /// The input called `name`, which the node's type must have.
    pub(crate) fn argument(&self, name: &str) -> (&'static InputType, &Argument) {
        let mut all = self.inputs.iter().zip(&self.arguments);
        all.find(|(input, _)| input.name == name).expect("a node asks only for its own inputs")
    }

    pub(crate) fn count(&self, name: &str) -> u32 {
        let Argument::Count(count) = self.argument(name).1 else {
            unreachable!("{name} is a count")
        };
        *count
    }

    pub(crate) fn keyword(&self, name: &str) -> &'static str {
        let Argument::Keyword(keyword) = self.argument(name).1 else {
            unreachable!("{name} is a keyword")
        };
        keyword
    }
}

/// The place in the file of `keys` within a group, or within the main network.
pub(crate) fn path<'a>(group: Option<&'a str>, keys: &[&'a str]) -> Vec<&'a str> {
    group.into_iter().flat_map(|group| ["groups", group]).chain(keys.iter().copied()).collect()
}

/// The value of one input.
#[derive(Clone, Debug)]
pub(crate) enum Argument {
    /// Left out, and with no default.
    Absent,
    Number(Expression),
    Count(u32),
    Keyword(&'static str),
    Flag(bool),
    Text(Box<str>),
    /// In order of position, where all positions are constant.
    Stops(Vec<Stop>),
    Code(Rc<Code>),
}

/// An expression's code, with its inputs.
#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) script: Script,
    /// One for each of the script's.
    pub(crate) inputs: Vec<Expression>,
    /// The node's keys that it does not use.
    pub(crate) unused: Vec<String>,
    /// The parts of its result.
    pub(crate) width: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub(crate) position: Expression,
    pub(crate) value: Expression,
    pub(crate) easing: Option<&'static str>,
}

impl Argument {
    /// Visits the nodes that it has wires from.
    pub(crate) fn visit_wires(&self, visit: &mut dyn FnMut(usize)) {
        match self {
            Self::Number(value) => value.visit_wires(visit),
            Self::Code(code) => code.inputs.iter().for_each(|input| input.visit_wires(visit)),
            Self::Stops(stops) => {
                stops
                    .iter()
                    .flat_map(|stop| [&stop.position, &stop.value])
                    .for_each(|value| value.visit_wires(visit));
            }
            Self::Absent | Self::Count(_) | Self::Keyword(_) | Self::Flag(_) | Self::Text(_) => {}
        }
    }

    /// The width of each value that it holds.
    pub(crate) fn widths(&self) -> Vec<usize> {
        match self {
            Self::Number(value) => vec![value.width()],
            Self::Code(code) => vec![code.width],
            Self::Stops(stops) => stops.iter().map(|stop| stop.value.width()).collect(),
            Self::Absent | Self::Count(_) | Self::Keyword(_) | Self::Flag(_) | Self::Text(_) => {
                Vec::new()
            }
        }
    }
}

/// A float, a vector or a material, with every name looked up.
#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Constant(f64),
    /// `width` floats from `first` on, among those of all parameters.
    Parameter {
        first: usize,
        width: usize,
    },
    Wire {
        node: usize,
        output: usize,
        /// The one part of the output that it carries, if not all.
        part: Option<usize>,
        width: usize,
    },
    /// Each part is a float.
    Vector(Vec<Expression>),
    /// A node's first output, which is a whole material.
    Material {
        node: usize,
        maps: Maps,
    },
}

impl Expression {
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Constant(_) => 1,
            Self::Parameter { width, .. } | Self::Wire { width, .. } => *width,
            Self::Vector(parts) => parts.len(),
            Self::Material { .. } => Signal::MATERIAL,
        }
    }

    /// A constant float or vector.
    pub(crate) fn of(parts: impl IntoIterator<Item = f64>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().map(Self::Constant).collect();
        if parts.len() == 1 { parts.remove(0) } else { Self::Vector(parts) }
    }

    /// One part, if there is such a part. A float is every part of itself.
    pub(crate) fn part(&self, index: usize) -> Option<Self> {
        match *self {
            Self::Constant(_) | Self::Parameter { width: 1, .. } | Self::Wire { width: 1, .. } => {
                Some(self.clone())
            }
            Self::Parameter { first, width } => {
                (index < width).then_some(Self::Parameter { first: first + index, width: 1 })
            }
            Self::Wire { node, output, width, .. } => {
                (index < width).then_some(Self::Wire { node, output, part: Some(index), width: 1 })
            }
            Self::Vector(ref parts) => parts.get(index).cloned(),
            Self::Material { .. } => None,
        }
    }

    /// The nodes that it has wires from.
    pub(crate) fn visit_wires(&self, visit: &mut dyn FnMut(usize)) {
        match self {
            Self::Wire { node, .. } | Self::Material { node, .. } => visit(*node),
            Self::Vector(parts) => parts.iter().for_each(|part| part.visit_wires(visit)),
            Self::Constant(_) | Self::Parameter { .. } => {}
        }
    }
}
