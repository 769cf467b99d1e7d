//! The terms that [`separate`](super::separate) expands a value into, and how their sum is written.

use smallvec::SmallVec;

use crate::build::{Traced, Tracer};
use crate::code::{Op, Value};
use crate::number::{Number, Primitive};

/// The most terms in an outer sum. Each is a lattice's row, but the first may be the constant 1.
pub const MOST_ROWS: usize = 48;

/// The places of a term's factors. Those for x and z are 1 for all but taps.
pub(super) const X: usize = 0;
pub(super) const Y: usize = 1;
pub(super) const Z: usize = 2;

/// `±y × z × x × atom`, in the new code.
#[derive(Clone, Copy)]
pub(super) struct Term {
    /// A tap, any other value that changes along a row, or the constant 1.
    pub(super) atom: Value,
    pub(super) tap: Option<TapPlace>,
    pub(super) factors: [Value; 3],
    /// Kept out of the factors, so that a row and its negative are the same inner sum.
    pub(super) is_negative: bool,
}

/// Which number of which lattice a tap reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TapPlace {
    pub(super) lattice: usize,
    /// Whether the lattice's z follows the grid's slices, so that its layers can be blended.
    pub(super) is_layered: bool,
    pub(super) offset: [i8; 3],
    pub(super) result: u8,
}

/// `a × b`, with the factors that are the same for all samples gathered into one.
pub(super) fn times<'a>(a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    let split = |value: Traced<'a>| {
        let (one, made) = (value.constant(1.0), value.instruction());
        let operands = made.operands.iter().map(|&operand| value.tracer.traced(operand));
        match (made.op, &operands.collect::<SmallVec<[_; 4]>>()[..]) {
            _ if !value.varies() => (one, value),
            (Op::Primitive(Primitive::Multiply), &[a, b] | &[b, a]) if !b.varies() => (a, b),
            (Op::Primitive(Primitive::Negate), &[a]) => (a, -one),
            _ => (value, one),
        }
    };
    let ((a, first), (b, second)) = (split(a), split(b));
    (a * b) * (first * second)
}

pub(super) fn negated(mut terms: Vec<Term>) -> Vec<Term> {
    terms.iter_mut().for_each(|term| term.is_negative ^= true);
    terms
}

fn signed(new: &Tracer, value: Value, is_negative: bool) -> Traced<'_> {
    if is_negative { times(new.traced(value), new.constant(-1.0)) } else { new.traced(value) }
}

/// Both sums in one, with the terms gathered that differ in only one factor.
pub(super) fn merged(new: &Tracer, mut terms: Vec<Term>, more: Vec<Term>) -> Vec<Term> {
    for term in more {
        let differs = |like: &Term, axis: usize| like.factors[axis] != term.factors[axis];
        let is_like = |like: &&mut Term| {
            like.atom == term.atom && (0..3).filter(|&axis| differs(like, axis)).count() < 2
        };
        let Some(like) = terms.iter_mut().find(is_like) else {
            terms.push(term);
            continue;
        };
        let axis = (0..3).find(|&axis| differs(like, axis)).unwrap_or(Y);
        let [so_far, part] = [&*like, &term].map(|term| new.traced(term.factors[axis]));
        like.factors[axis] =
            if like.is_negative == term.is_negative { so_far + part } else { so_far - part }.value;
    }
    terms
}

/// The taps in groups with the same key, in the order of each group's first.
fn grouped<K: PartialEq>(terms: &[Term], key: impl Fn(TapPlace, &Term) -> K) -> Vec<Vec<Term>> {
    let mut groups: Vec<(K, Vec<Term>)> = Vec::new();
    for (key, &term) in terms.iter().filter_map(|term| Some((key(term.tap?, term), term))) {
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => group.1.push(term),
            None => groups.push((key, vec![term])),
        }
    }
    let sorted = |(_, mut group): (K, Vec<Term>)| {
        group.sort_by_key(|term| term.tap);
        group
    };
    groups.into_iter().map(sorted).collect()
}

/// Writes Σ y·(Σ x·tap), or Σ y·(Σ z·(Σ x·tap)) for a layered lattice, and adds the other terms.
pub(super) fn write_sum(new: &Tracer, terms: &[Term]) -> Value {
    // The factor of a group's first term, with its sign against that of the group around it.
    let weight = |group: &[Term], axis: usize, around: bool| {
        signed(new, group[0].factors[axis], group[0].is_negative != around)
    };
    let dot = |pairs: Vec<[Traced; 2]>| new.push(Op::Dot, pairs.as_flattened());
    let row = |taps: &[Term]| {
        dot(taps
            .iter()
            .map(|&tap| [weight(&[tap], X, taps[0].is_negative), new.traced(tap.atom)])
            .collect())
    };
    let blend = |taps: &[Term]| {
        let layers = grouped(taps, |tap, term| (tap.offset[Z], term.factors[Z]));
        dot(layers
            .iter()
            .map(|layer| [weight(layer, Z, taps[0].is_negative), row(layer)])
            .collect())
    };
    let rows = grouped(terms, |tap, term| {
        (tap.lattice, tap.offset[Y], (!tap.is_layered).then_some(tap.offset[Z]), term.factors[Y])
    });
    let outer = |taps: &Vec<Term>| {
        let is_layered = taps[0].tap.is_some_and(|tap| tap.is_layered);
        [weight(taps, Y, false), if is_layered { blend(taps) } else { row(taps) }]
    };
    let mut pairs: Vec<[Traced; 2]> = rows.iter().map(outer).collect();
    let rest = terms.iter().filter(|term| term.tap.is_none());
    let rest = rest.map(|&term| [weight(&[term], Y, false), new.traced(term.atom)]);
    let (constant, others): (Vec<_>, Vec<_>) =
        rest.partition(|[_, atom]| atom.known() == Some(1.0));
    pairs.splice(0..0, constant);
    let sums = pairs.chunks(MOST_ROWS).map(|pairs| new.push(Op::Dot, pairs.as_flattened()));
    let sum = sums.reduce(|sum, more| sum + more).unwrap_or_else(|| new.constant(0.0));
    others.into_iter().fold(sum, |sum, [y, atom]| atom.mul_add(y, sum)).value
}
