//! Turns a run of primitives into the links of one chain.

use matgraph_ir::code::{Code, Op, Rate, Value};
use matgraph_ir::number::{Number, Primitive};
use rustc_hash::FxHashMap;

use super::link::{Action, FUNCTIONS, Form, Function, Link, Shape};
use super::places::Places;
use super::{Operand, is_block};
use crate::simd::transcendental::QUARTER_TURN;

/// A value that the chain has had in its accumulator.
struct Known {
    /// The link that put it there.
    maker: usize,
    /// The last link that reads it from its slot.
    last_reader: Option<usize>,
}

struct Chain<'a> {
    places: &'a Places<'a>,
    stage: Rate,
    links: Vec<Link>,
    /// Each read of a slot: the link, and its operand or else its `load`.
    reads: Vec<(usize, Option<usize>, Value)>,
    known: FxHashMap<Value, Known>,
    accumulator: Option<Value>,
}

/// The links that compute `values` in order, and store those that are among the sorted `results`.
pub(super) fn links(
    places: &Places,
    stage: Rate,
    values: &[Value],
    results: &[Value],
) -> Vec<Link> {
    let (links, reads, known) = <_>::default();
    let mut chain = Chain { places, stage, links, reads, known, accumulator: None };
    for &value in values {
        chain.compute(value);
        if results.binary_search(&value).is_ok() {
            let (action, at) = (Action::Store(chain.shape(value)), places.register(value));
            let channel = places
                .channels
                .iter()
                .take(usize::from(u8::MAX))
                .position(|&channel| channel == value);
            let detail = channel.map_or(0, |channel| channel as u8 + 1);
            chain.links.push(Link { detail, ..Link::new(action, [at, 0, 0], value) });
        }
    }
    joined(&chain.with_slots())
}

/// The same links, with each run that has an action of its own as one.
fn joined(mut links: &[Link]) -> Vec<Link> {
    let mut all = Vec::with_capacity(links.len());
    while let Some(&first) = links.first() {
        let longest =
            (2..=4).rev().find_map(|count| Some((Link::joined(links.get(..count)?)?, count)));
        let (link, count) = longest.unwrap_or((first, 1));
        all.push(link);
        links = &links[count..];
    }
    all
}

impl Chain<'_> {
    fn shape(&self, value: Value) -> Shape {
        match self.places.operand(value, self.stage) {
            _ if !is_block(self.places.rates, self.stage) => Shape::Flat,
            Operand::Block(_) => Shape::Block,
            Operand::Register(_) => Shape::Columns,
            Operand::PerRow(_) | Operand::Scalar(_) => Shape::Rows,
        }
    }

    fn is_scalar(&self, value: Value) -> bool {
        self.places.rates.of(value) == Rate::UNIFORM
    }

    fn push(&mut self, link: Link, result: Value) {
        self.known.insert(result, Known { maker: self.links.len(), last_reader: None });
        self.links.push(link);
        self.accumulator = Some(result);
    }

    /// Notes that the next link reads `value` from a slot.
    fn read(&mut self, value: Value, operand: Option<usize>) {
        self.known.entry(value).and_modify(|known| known.last_reader = Some(self.links.len()));
        self.reads.push((self.links.len(), operand, value));
    }

    fn compute(&mut self, value: Value) {
        let code = self.places.code;
        let Op::Primitive(primitive) = code[value].op else {
            unreachable!("a chain has primitives")
        };
        let mut operands = code[value].operands.clone();
        for &operand in &operands {
            if !self.is_scalar(operand) && !self.known.contains_key(&operand) {
                let (action, at) =
                    (Action::Load(self.shape(operand)), self.places.register(operand));
                self.push(Link::new(action, [at, 0, 0], value), operand);
            }
        }
        let held = operands.iter().position(|&operand| Some(operand) == self.accumulator);
        let first = || operands.iter().position(|&operand| !self.is_scalar(operand));
        let mut place =
            held.or_else(first).expect("a step changes as often as one of its operands");
        let own = operands.remove(place);
        if held.is_none() {
            self.read(own, None);
        }
        if place == 1 && primitive.commutes() {
            place = 0;
        }
        let (mut others, mut scalars) = ([0; 3], 0);
        for (index, &operand) in operands.iter().enumerate() {
            if self.is_scalar(operand) {
                others[index] = self.places.numbers[operand.index()];
                scalars |= 1 << index;
            } else {
                self.read(operand, Some(index));
            }
        }
        let single = |primitive| {
            Action::Apply([
                Some(Form { primitive, others: operands.len(), place, scalars }),
                None,
                None,
                None,
            ])
        };
        let (action, detail) = match (function(code, primitive, own), primitive) {
            (Some(function), _) => (Action::Function, function),
            (None, Primitive::ShiftRight(bits)) => (single(Primitive::ShiftRight(0)), bits),
            (None, _) => (single(primitive), 0),
        };
        self.push(Link { detail, ..Link::new(action, others, value) }, value);
    }

    /// Gives out the slots, each time the one that was freed last and so is surely in the cache.
    fn with_slots(mut self) -> Vec<Link> {
        let mut is_saved = vec![false; self.links.len()];
        self.known.values().for_each(|known| is_saved[known.maker] = known.last_reader.is_some());
        let (mut free, mut reads): (Vec<u8>, _) = ((1..=u8::MAX).rev().collect(), &self.reads[..]);
        for (index, is_saved) in is_saved.into_iter().enumerate() {
            while let [(reader, operand, value), rest @ ..] = reads
                && *reader == index
            {
                let known = self.known.get_mut(value).expect("a value is made before it is read");
                let slot = self.links[known.maker].save;
                match *operand {
                    Some(operand) => self.links[index].operands[operand] = slot.into(),
                    None => self.links[index].load = slot,
                }
                free.extend(known.last_reader.take_if(|last| *last == index).map(|_| slot));
                reads = rest;
            }
            if is_saved {
                self.links[index].save = free.pop().expect("a chain ends before its slots do");
            }
        }
        self.links
    }
}

/// The place in [`FUNCTIONS`] of a primitive of `operand`, if it has one.
fn function(code: &Code, primitive: Primitive, operand: Value) -> Option<u8> {
    let function = match (primitive, code.bounds(operand).abs().high <= QUARTER_TURN) {
        (Primitive::Sin, true) => Function::NearSine,
        (Primitive::Cos, true) => Function::NearCosine,
        (Primitive::Sin, false) => Function::Sine,
        (Primitive::Cos, false) => Function::Cosine,
        (Primitive::Exp2, _) => Function::Exp2,
        (Primitive::Log2, _) => Function::Log2,
        (Primitive::Atan, _) => Function::Atan,
        _ => return None,
    };
    FUNCTIONS.iter().position(|&known| known == function).map(|place| place as u8)
}
