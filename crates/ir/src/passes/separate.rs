//! Regroups arithmetic on lattices so that a grid can do most of it once for many samples.
//!
//! Whatever is linear in a lattice's numbers, be it an interpolation, a derivative, a sum of
//! octaves or a user's own arithmetic, expands to Σ y·x·tap, where each x depends on the column
//! alone and each y on the row alone. That is written as Σ y·(Σ x·tap), with [`Op::Dot`]s. An inner
//! sum holds the taps of one lattice row, so it changes only on entering a new cell, and a sample
//! costs one multiply-add for each.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::rewrite::Rewriter;
use crate::build::{Traced, Tracer};
use crate::code::{Code, LatticeKey, Op, Rate, Rates, Value};
use crate::noise::Function;
use crate::number::{Number, Primitive};

/// The most terms in an outer sum. Each is a lattice's row, but the first may be the constant 1.
pub const MOST_ROWS: usize = 48;

/// The terms at which a sum over several lattices is closed, since each step copies it.
const MOST_TERMS: usize = 400;

/// `±y × x × atom`, in the new code.
#[derive(Clone, Copy)]
struct Term {
    /// A tap, any other value that changes along a row, or the constant 1.
    atom: Value,
    /// For a tap: its lattice, its offsets down and in depth, and its place in that row.
    tap: Option<(Row, (i8, u8))>,
    /// 1 for all but taps.
    x: Value,
    y: Value,
    /// Kept out of `x` and `y`, so that a row and its negative are the same inner sum.
    is_negative: bool,
}

type Row = (usize, i8, i8);

/// A sum of terms.
type Form = Rc<[Term]>;

/// The same values, regrouped for a grid. The code must have no loops.
pub(super) fn separate(code: &Code, roots: &[Value]) -> (Code, Vec<Value>) {
    let rates = Rates::new(code, true);
    let (code, roots) = code.rewrite(roots, |rewriter, value| match rates.separable(value) {
        Some(kernel) if matches!(kernel.function, Function::Value(..) | Function::Gradient) => {
            rewriter.trace(value, kernel);
        }
        _ => rewriter.copy(value),
    });

    let mut pass = Separation {
        rewriter: Rewriter::new(&code),
        rates: Rates::new(&code, true),
        forms: code.table(None),
        is_written: code.table(false),
        lattices: IndexSet::default(),
    };
    let uses = code.use_counts(&roots);
    for value in code.values() {
        pass.visit(value, uses[value.index()]);
    }
    roots.iter().for_each(|&root| _ = pass.plain(root));
    let (code, roots) = pass.rewriter.finish(&roots);
    code.pruned(&roots)
}

struct Separation<'a> {
    rewriter: Rewriter<'a>,
    rates: Rates<'a>,
    /// The old values that are held as sums of terms, so that later operations can be folded in.
    forms: Vec<Option<Form>>,
    /// The old values that have been written to the new code.
    is_written: Vec<bool>,
    lattices: IndexSet<LatticeKey, FxBuildHasher>,
}

impl Separation<'_> {
    fn visit(&mut self, value: Value, uses: u32) {
        let Some(terms) = self.expand(value) else {
            let old = self.rewriter.old;
            old[value].operands.iter().for_each(|&operand| _ = self.plain(operand));
            self.rewriter.copy(value);
            self.is_written[value.index()] = true;
            return;
        };
        // A long sum is worked out once, rather than again in each sum that uses it.
        let is_closed = !self.is_of_one_lattice(&terms) && (uses > 1 || terms.len() > MOST_TERMS);
        self.forms[value.index()] = Some(terms.into());
        if is_closed {
            self.plain(value);
            self.forms[value.index()] = None;
        }
    }

    fn is_of_one_lattice(&self, terms: &[Term]) -> bool {
        let one = self.one();
        let mut lattices =
            terms.iter().filter(|term| term.atom != one).map(|term| term.tap.map(|(row, _)| row.0));
        let first = lattices.next().flatten();
        first.is_some() && lattices.all(|lattice| lattice == first)
    }

    fn one(&self) -> Value {
        self.rewriter.new.constant(1.0).value
    }

    /// The value as a sum, if it is a tap or is linear in an open sum.
    fn expand(&mut self, value: Value) -> Option<Vec<Term>> {
        if let Some(tap) = self.rates.tap(value) {
            self.rewriter.copy(value);
            let ([column, down, depth], one) = (tap.offset, self.one());
            let place =
                ((self.lattices.insert_full(tap.lattice).0, down, depth), (column, tap.result));
            return Some(vec![Term {
                atom: self.rewriter.image(value),
                tap: Some(place),
                x: one,
                y: one,
                is_negative: false,
            }]);
        }
        let instruction = &self.rewriter.old[value];
        let Op::Primitive(primitive) = instruction.op else { return None };
        if !instruction.operands.iter().any(|operand| self.forms[operand.index()].is_some()) {
            return None;
        }
        let (first, second) = match (primitive, &instruction.operands[..]) {
            (Primitive::Negate, &[a]) => (negated(self.terms(a)), Vec::new()),
            (Primitive::Add, &[a, b]) => (self.terms(a), self.terms(b)),
            (Primitive::Subtract, &[a, b]) => (self.terms(a), negated(self.terms(b))),
            (Primitive::Multiply, &[a, b]) => (self.product(a, b)?, Vec::new()),
            (Primitive::MultiplyAdd, &[a, b, c]) => (self.product(a, b)?, self.terms(c)),
            (Primitive::Mix, &[a, b, t]) if self.can_scale(a, t) && self.can_scale(b, t) => {
                let (rate, t) = (self.rates.of(t), self.plain(t));
                let rest = (1.0 - self.rewriter.new.traced(t)).value;
                (self.scaled(a, rest, rate), self.scaled(b, t, rate))
            }
            _ => return None,
        };
        Some(merged(&self.rewriter.new, first, second))
    }

    fn terms(&mut self, value: Value) -> Vec<Term> {
        if let Some(form) = &self.forms[value.index()] {
            return form.to_vec();
        }
        let (one, plain) = (self.one(), self.plain(value));
        let (atom, y) = if self.rates.of(value).along_row { (plain, one) } else { (one, plain) };
        vec![Term { atom, tap: None, x: one, y, is_negative: false }]
    }

    fn can_scale(&self, value: Value, factor: Value) -> bool {
        let is_all_taps = |form: &Form| {
            form.iter().all(|term| term.tap.is_some()) && self.is_of_one_lattice(form)
        };
        let rate = self.rates.of(factor);
        !rate.along_row
            || rate == Rate::COLUMN && self.forms[value.index()].as_ref().is_some_and(is_all_taps)
    }

    fn product(&mut self, a: Value, b: Value) -> Option<Vec<Term>> {
        let (value, factor) =
            [(a, b), (b, a)].into_iter().find(|&(value, factor)| self.can_scale(value, factor))?;
        let plain = self.plain(factor);
        Some(self.scaled(value, plain, self.rates.of(factor)))
    }

    fn scaled(&mut self, value: Value, factor: Value, rate: Rate) -> Vec<Term> {
        let mut terms = self.terms(value);
        let new = &self.rewriter.new;
        for term in &mut terms {
            let part = if rate.along_row { &mut term.x } else { &mut term.y };
            *part = (new.traced(*part) * new.traced(factor)).value;
        }
        terms
    }

    /// The image of an old value, writing out its sum if it is one.
    fn plain(&mut self, value: Value) -> Value {
        if !std::mem::replace(&mut self.is_written[value.index()], true)
            && let Some(form) = &self.forms[value.index()]
        {
            let sum = write_sum(&self.rewriter.new, form);
            self.rewriter.replace(value, sum);
        }
        self.rewriter.image(value)
    }
}

fn negated(mut terms: Vec<Term>) -> Vec<Term> {
    terms.iter_mut().for_each(|term| term.is_negative ^= true);
    terms
}

fn signed(new: &Tracer, value: Value, is_negative: bool) -> Traced<'_> {
    if is_negative { -new.traced(value) } else { new.traced(value) }
}

/// Both sums in one, with like terms gathered.
fn merged(new: &Tracer, mut terms: Vec<Term>, more: Vec<Term>) -> Vec<Term> {
    for term in more {
        match terms
            .iter_mut()
            .find(|like| like.atom == term.atom && (like.x == term.x || like.y == term.y))
        {
            Some(like) => {
                let (sum, part) =
                    if like.x == term.x { (&mut like.y, term.y) } else { (&mut like.x, term.x) };
                let (so_far, part) = (new.traced(*sum), new.traced(part));
                *sum = if like.is_negative == term.is_negative {
                    so_far + part
                } else {
                    so_far - part
                }
                .value;
            }
            None => terms.push(term),
        }
    }
    terms
}

fn write_sum(new: &Tracer, terms: &[Term]) -> Value {
    let mut groups: Vec<Vec<Term>> = Vec::new();
    for &term in terms.iter().filter(|term| term.tap.is_some()) {
        let row = |term: &Term| (term.tap.map(|(row, _)| row), term.y);
        match groups.iter_mut().find(|group| row(&group[0]) == row(&term)) {
            Some(group) => group.push(term),
            None => groups.push(vec![term]),
        }
    }
    let row = |mut group: Vec<Term>| {
        group.sort_by_key(|term| term.tap);
        let first = group[0];
        let pair = |term: &Term| {
            [signed(new, term.x, term.is_negative != first.is_negative), new.traced(term.atom)]
        };
        [
            signed(new, first.y, first.is_negative),
            new.push(Op::Dot, &group.iter().flat_map(pair).collect::<Vec<_>>()),
        ]
    };
    let mut pairs: Vec<[Traced; 2]> = groups.into_iter().map(row).collect();
    let rest = terms
        .iter()
        .filter(|term| term.tap.is_none())
        .map(|term| [signed(new, term.y, term.is_negative), new.traced(term.atom)]);
    let (constant, others): (Vec<_>, Vec<_>) =
        rest.partition(|[_, atom]| atom.known() == Some(1.0));
    pairs.splice(0..0, constant);
    let sums = pairs.chunks(MOST_ROWS).map(|pairs| new.push(Op::Dot, pairs.as_flattened()));
    let sum = sums.reduce(|sum, more| sum + more).unwrap_or_else(|| new.constant(0.0));
    others.into_iter().fold(sum, |sum, [y, atom]| atom.mul_add(y, sum)).value
}
