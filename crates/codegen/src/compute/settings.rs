//! The values that all of a dispatch's samples share: mixed seeds, periods, scales and the like.
//!
//! The CPU works them out once, rather than every thread again.

use std::collections::BTreeMap;

use matgraph::Uniforms;
use matgraph::program::{Code, Op, Scalar, Value};

use crate::printer::Given;

/// The words that come first: the dispatch's width and height.
const SIZE_WORDS: usize = 2;

/// The words in the largest uniform buffer that every device has.
const UNIFORM_WORDS: usize = 4096;

/// The contents of a compute shader's binding 0.
pub(super) struct Settings {
    code: Code,
    /// Whether the CPU can work out each value.
    is_shared: Vec<bool>,
    /// The word for each of those that the shader reads.
    places: BTreeMap<Value, usize>,
}

impl Settings {
    pub(super) fn new(code: &Code, channels: &[Value]) -> Self {
        let (mut is_shared, mut read) = (code.table(false), channels.to_vec());
        for value in code.values() {
            let operands = &code[value].operands;
            is_shared[value.index()] = match code[value].op {
                Op::Constant(_) | Op::Word(_) | Op::Source(_) => !code.varies(value),
                Op::Primitive(_) => operands.iter().all(|operand| is_shared[operand.index()]),
                _ => false,
            };
            read.extend(operands.iter().filter(|_| !is_shared[value.index()]));
        }
        read.retain(|&value| is_shared[value.index()] && !is_literal(code, value));
        read.sort_unstable();
        read.dedup();
        Self { code: code.clone(), is_shared, places: read.into_iter().zip(SIZE_WORDS..).collect() }
    }

    fn length(&self) -> usize {
        (SIZE_WORDS + self.places.len()).next_multiple_of(4)
    }

    pub(super) fn declaration(&self) -> String {
        let space = if self.length() <= UNIFORM_WORDS { "uniform" } else { "storage, read" };
        format!("@group(0) @binding(0) var<{space}> settings: array<vec4u, {}>;", self.length() / 4)
    }

    /// How the shader comes by a value, if it does not compute it.
    pub(super) fn given(&self, value: Value) -> Option<Given> {
        let Some(place) = self.places.get(&value) else {
            return (self.is_shared[value.index()] && !is_literal(&self.code, value))
                .then_some(Given::Unused);
        };
        let word = format!("settings[{}][{}]", place / 4, place % 4);
        Some(Given::As(if self.code.is_word(value) {
            word
        } else {
            format!("bitcast<f32>({word})")
        }))
    }

    pub(super) fn words(&self, uniforms: &Uniforms, size: [u32; 2]) -> Vec<u32> {
        let mut values = self.code.table(Scalar(0.0));
        for value in self.code.values().filter(|value| self.is_shared[value.index()]) {
            let operands = self.code[value].operands.iter().map(|operand| values[operand.index()]);
            values[value.index()] = match self.code[value].op {
                Op::Constant(bits) | Op::Word(bits) => Scalar(f32::from_bits(bits)),
                Op::Source(source) => Scalar(uniforms.get(source)),
                Op::Primitive(primitive) => primitive.apply_each(operands),
                op => unreachable!("{op:?} is never shared"),
            };
        }
        let mut words = size.to_vec();
        words.extend(self.places.keys().map(|value| values[value.index()].0.to_bits()));
        words.resize(self.length(), 0);
        words
    }
}

fn is_literal(code: &Code, value: Value) -> bool {
    matches!(code[value].op, Op::Constant(_) | Op::Word(_))
}
