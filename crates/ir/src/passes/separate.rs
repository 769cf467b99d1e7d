//! Regroups arithmetic on lattices so that a grid can do most of it once for many samples.
//!
//! Whatever is linear in a lattice's numbers, be it an interpolation, a derivative, a sum of
//! octaves or a user's own arithmetic, expands to Σ y·x·tap, where each x depends on the column
//! alone and each y on the row alone. That is written as Σ y·(Σ x·tap), with [`Op::Dot`]s. An inner
//! sum holds the taps of one lattice row, so it changes only on entering a new cell, and a sample
//! costs one multiply-add for each.
//!
//! In a volume, the factors that depend on the slice alone make a sum between those two. It blends a
//! lattice's layers once for each of its rows, after which a slice costs what a plane does.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::rewrite::Rewriter;
use super::terms::{TapPlace, Term, X, Y, Z, merged, negated, times, write_sum};
use crate::code::{Code, LatticeKey, Op, Rate, Rates, Value};
use crate::noise::Function;
use crate::number::Primitive;

/// The terms at which a sum is closed, since each step copies it.
const MOST_TERMS: usize = 400;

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
        let is_closed = terms.len() > MOST_TERMS || uses > 1 && !self.is_of_one_lattice(&terms);
        self.forms[value.index()] = Some(terms.into());
        if is_closed {
            self.plain(value);
            self.forms[value.index()] = None;
        }
    }

    fn is_of_one_lattice(&self, terms: &[Term]) -> bool {
        let one = self.one();
        let mut lattices = terms
            .iter()
            .filter(|term| term.atom != one)
            .map(|term| term.tap.map(|tap| tap.lattice));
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
            let (kernel, operands) = &tap.lattice;
            let is_layered = kernel.domain.dimensions() == 3
                && self.rates.is_of_slice(self.rates.of(operands[Z]));
            let lattice = self.lattices.insert_full(tap.lattice).0;
            return Some(vec![Term {
                atom: self.rewriter.image(value),
                tap: Some(TapPlace { lattice, is_layered, offset: tap.offset, result: tap.result }),
                factors: [self.one(); 3],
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
        vec![Term { atom, tap: None, factors: [one, y, one], is_negative: false }]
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
            let is_of_slice =
                self.rates.is_of_slice(rate) && term.tap.is_some_and(|tap| tap.is_layered);
            let part = &mut term.factors[if rate.along_row {
                X
            } else if is_of_slice {
                Z
            } else {
                Y
            }];
            *part = times(new.traced(*part), new.traced(factor)).value;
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
