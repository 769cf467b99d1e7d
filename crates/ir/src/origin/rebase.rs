//! Writes each value that grows with the position or the time as a big part plus a small one.
//!
//! Every rule is an identity, whatever big part it picks. The pick decides only where rounding falls.

use std::f64::consts::TAU;

use super::shared::Shared;
use super::tape::{self, Recorder, Slot, Tape};
use crate::Domain;
use crate::build::{Traced, Tracer};
use crate::code::{Code, Edge, Op, Source, Value};
use crate::noise::{self, Algorithm, Function, Kernel, STRIDES, Site};
use crate::number::{Number, Primitive};
use crate::pipeline::Buffer;

/// What is added to a split value goes to its big part in multiples of this.
const COARSE: f32 = 256.0;

/// `big + small`
#[derive(Clone, Copy)]
struct Split<'a> {
    big: Option<Slot<'a>>,
    small: Traced<'a>,
}

impl<'a> From<Traced<'a>> for Split<'a> {
    fn from(small: Traced<'a>) -> Self {
        Self { big: None, small }
    }
}

fn split<'a>(big: Slot<'a>, small: Traced<'a>) -> Split<'a> {
    Split { big: Some(big), small }
}

/// `code` has no loops, and `parameters` floats of its own.
pub(super) fn rebase(
    code: &Code,
    roots: &[Value],
    buffers: &[Buffer],
    parameters: usize,
    splits_time: bool,
) -> (Code, Vec<Value>, Tape) {
    let (tracer, recorder) = (Tracer::default(), Recorder::default());
    let mut pass = Rebase {
        old: code,
        shared: Shared::new(&tracer, &recorder, parameters),
        images: Vec::new(),
    };
    for value in code.values() {
        tracer.set_origin(code.origin(value));
        let operands = &code[value].operands;
        let image = match code[value].op {
            Op::Source(source @ Source::Position(axis)) => {
                split(recorder.push(tape::Op::Origin(axis), &[]), tracer.source(source))
            }
            Op::Source(Source::Time) if splits_time => {
                split(recorder.push(tape::Op::Time, &[]), tracer.constant(0.0))
            }
            _ if operands.iter().all(|it| pass.images[it.index()].big.is_none()) => {
                pass.copy(value)
            }
            Op::Primitive(primitive) => pass.primitive(value, primitive),
            Op::Call(kernel) => pass.call(value, kernel).into(),
            Op::Read(read) if read.edge == Edge::Repeat => {
                let size = buffers[usize::from(read.buffer)]
                    .size()
                    .map(|side| recorder.constant(side as f64));
                let position = [0, 1]
                    .map(|axis| pass.reduced(pass.images[operands[axis].index()], size[axis]));
                pass.bounded(value, tracer.push(Op::Read(read), &position))
            }
            _ => pass.copy(value),
        };
        pass.images.push(image);
    }
    let roots: Vec<Value> = roots.iter().map(|&root| pass.plain(root).value).collect();
    pass.shared.finish(&roots)
}

struct Rebase<'a> {
    old: &'a Code,
    shared: Shared<'a>,
    images: Vec<Split<'a>>,
}

impl<'a> Rebase<'a> {
    fn zero(&self) -> Slot<'a> {
        self.shared.recorder.constant(0.0)
    }

    fn joined(&self, value: Split<'a>) -> Traced<'a> {
        value.big.map_or(value.small, |big| value.small + self.shared.narrow(big))
    }

    /// An old value in one float. It is held in the old range, on which dropped guards rely.
    fn plain(&self, old: Value) -> Traced<'a> {
        self.held(old, self.images[old.index()])
    }

    fn held(&self, old: Value, image: Split<'a>) -> Traced<'a> {
        let (joined, bounds) = (self.joined(image), self.old.bounds(old));
        match (
            image.big.is_some() && bounds.low.is_finite(),
            image.big.is_some() && bounds.high.is_finite(),
        ) {
            (true, true) => joined.between(bounds.low, bounds.high),
            (true, false) => joined.at_least(bounds.low),
            (false, true) => joined.min(joined.constant(bounds.high)),
            (false, false) => joined,
        }
    }

    fn bounded(&self, old: Value, new: Traced<'a>) -> Split<'a> {
        new.tracer.0.borrow_mut().assume(new.value, self.old.bounds(old));
        new.into()
    }

    fn copy(&self, old: Value) -> Split<'a> {
        let operands: Vec<_> = self.old[old].operands.iter().map(|&it| self.plain(it)).collect();
        self.bounded(old, self.shared.tracer.push(self.old[old].op, &operands))
    }

    fn primitive(&self, old: Value, primitive: Primitive) -> Split<'a> {
        use Primitive::*;
        let operands = &self.old[old].operands;
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|at| self.images[operands.get(at).unwrap_or(&operands[0]).index()]);
        let is_fraction = || {
            let floor = &self.old[operands[1]];
            floor.op == Op::Primitive(Floor) && floor.operands[0] == operands[0]
        };
        let result = match primitive {
            Subtract if is_fraction() => self.whole_and_rest(a).1.fract().into(),
            Add => self.add(a, b),
            Subtract => self.add(a, negated(b)),
            Negate => negated(a),
            Multiply => self.multiply(a, b),
            MultiplyAdd => self.add(self.multiply(a, b), c),
            Mix => self.add(self.multiply(self.add(b, negated(a)), c), a),
            Divide => self.divide(a, b),
            Sqrt => self.sqrt(a),
            Abs => self.extreme(Max, a, negated(a)),
            Min | Max => self.extreme(primitive, a, b),
            Clamp => self.extreme(Min, self.extreme(Max, a, b), c),
            IfLess => self.select([a, b], [c, d]),
            Floor => {
                let (whole, rest) = self.whole_and_rest(a);
                split(whole, rest.floor())
            }
            ToWord => {
                let (whole, rest) = self.whole_and_rest(a);
                rest.floor().to_word().word_add(self.shared.word(whole)).into()
            }
            Sin | Cos => primitive.apply([self.reduced(a, self.zero().constant(TAU)); 4]).into(),
            Exp2 | Log2 | Atan | FlipSign | ToFloat | WordAdd | WordMultiply | Xor
            | ShiftRight(_) => return self.copy(old),
        };
        // A bounded product, such as a unit vector, may be scaled up again.
        let is_over = self.old.bounds(old).size().is_finite()
            && !matches!(primitive, Multiply | Divide | IfLess);
        if is_over || result.big.is_none() {
            self.bounded(old, self.held(old, result))
        } else {
            result
        }
    }

    /// A whole number, and what is left of the value.
    fn whole_and_rest(&self, value: Split<'a>) -> (Slot<'a>, Traced<'a>) {
        let whole = value.big.map_or(self.zero(), Slot::floor);
        (whole, self.from(whole, value))
    }

    /// The value less a multiple of `period`.
    fn reduced(&self, value: Split<'a>, period: Slot<'a>) -> Traced<'a> {
        self.joined(Split { big: value.big.map(|big| big.modulo(period)), ..value })
    }

    /// The value less `base`.
    fn from(&self, base: Slot<'a>, value: Split<'a>) -> Traced<'a> {
        match (value.big, self.shared.widen(value.small)) {
            (Some(big), _) if big.index == base.index => value.small,
            (Some(big), _) => value.small + self.shared.narrow(big - base),
            (None, Some(wide)) => self.shared.narrow(wide - base),
            (None, None) => value.small - self.shared.narrow(base),
        }
    }

    /// The value, with the bulk of it as its big part if all samples share it.
    fn coarse(&self, value: Split<'a>) -> Split<'a> {
        let is_small = value.small.bounds().size() < COARSE;
        if value.big.is_some() || is_small || self.shared.widen(value.small).is_none() {
            return value;
        }
        let bulk = (value.small * (1.0 / COARSE)).round() * COARSE;
        Split { big: self.shared.widen(bulk), small: value.small - bulk }
    }

    fn add(&self, a: Split<'a>, b: Split<'a>) -> Split<'a> {
        if a.big.is_none() && b.big.is_none() {
            return (a.small + b.small).into();
        }
        let [a, b] = [a, b].map(|it| self.coarse(it));
        Split {
            big: a.big.zip(b.big).map(|(a, b)| a + b).or(a.big).or(b.big),
            small: a.small + b.small,
        }
    }

    /// The value with its big part only where that outweighs the small one, and else with 0. Otherwise
    /// a product could be the difference of two far greater ones.
    fn anchored(&self, value: Split<'a>) -> (Slot<'a>, Traced<'a>) {
        let big = value.big.unwrap_or(self.zero());
        let kept = (self.shared.reach(value.small) * big.constant(4.0)).if_less(
            big.abs(),
            big,
            self.zero(),
        );
        (kept, if value.big.is_some() { self.from(kept, value) } else { value.small })
    }

    fn multiply(&self, a: Split<'a>, b: Split<'a>) -> Split<'a> {
        let (a, b) = if a.big.is_some() { (a, b) } else { (b, a) };
        match (a.big, b.big, self.shared.widen(b.small)) {
            (Some(big), None, Some(factor)) => split(big * factor, a.small * b.small),
            (Some(_), Some(_), _) => {
                let [(first, a), (second, b)] = [a, b].map(|it| self.anchored(it));
                let [near, far] = [first, second].map(|it| self.shared.narrow(it));
                // The same sum, in a form whose bounds know a square.
                let small = if a == b {
                    a.mul_add(a, a * (near + far))
                } else {
                    a.mul_add(b + far, near * b)
                };
                split(first * second, small)
            }
            _ => (self.joined(a) * b.small).into(),
        }
    }

    fn divide(&self, a: Split<'a>, b: Split<'a>) -> Split<'a> {
        let (shared, zero) = (&self.shared, self.zero());
        match (a.big, b.big, shared.widen(b.small)) {
            (Some(big), None, Some(divisor)) => {
                split(zero.if_less(divisor.abs(), big / divisor, zero), a.small / b.small)
            }
            (_, Some(_), _) => {
                let (below, under) = self.anchored(b);
                let above = a.big.or(shared.widen(a.small)).unwrap_or(zero);
                let quotient = zero.if_less(below.abs(), above / below, zero);
                let rest = under.mul_add(shared.narrow(-quotient), self.from(quotient * below, a));
                let small = rest / (under + shared.narrow(below));
                shared.set_reach(small, shared.reach(rest) / (below.abs() * zero.constant(0.75)));
                split(quotient, small)
            }
            _ => (self.joined(a) / b.small).into(),
        }
    }

    /// √(A + a) = √A + a / (√(A + a) + √A)
    fn sqrt(&self, value: Split<'a>) -> Split<'a> {
        let (big, small) = self.anchored(value);
        let root = big.with(Primitive::Max, &[self.zero()]).with(Primitive::Sqrt, &[]);
        let (plain, near) = ((small + self.shared.narrow(big)).root(), self.shared.narrow(root));
        let rest = near.if_zero(plain, small / (plain + near).at_least(f32::MIN_POSITIVE));
        self.shared.set_reach(rest, self.shared.reach(small) / root);
        split(root, rest)
    }

    /// What stands for a value at the block's middle, where that is known.
    fn middle(&self, value: Split<'a>) -> Slot<'a> {
        value.big.or(self.shared.widen(value.small)).unwrap_or(self.zero())
    }

    /// The one whose big part wins is the base. The other can win only where it is near that.
    fn extreme(&self, which: Primitive, a: Split<'a>, b: Split<'a>) -> Split<'a> {
        let base = self.middle(a).with(which, &[self.middle(b)]);
        let parts = [a, b].map(|it| self.from(base, it));
        let small = which.apply([parts[0], parts[1], parts[0], parts[0]]);
        let [first, second] = [a, b].map(|it| self.spread(it));
        self.shared.set_reach(small, first.with(Primitive::Max, &[second]));
        split(base, small)
    }

    /// How far a value strays from its [middle](Self::middle).
    fn spread(&self, value: Split<'a>) -> Slot<'a> {
        let is_shared = value.big.is_none() && self.shared.widen(value.small).is_some();
        if is_shared { self.zero() } else { self.shared.reach(value.small) }
    }

    fn select(&self, [a, b]: [Split<'a>; 2], [then, otherwise]: [Split<'a>; 2]) -> Split<'a> {
        // A test against a small limit, such as that for zero, needs the whole value.
        let is_small = |it: Split| it.big.is_none() && it.small.bounds().size() < COARSE;
        let [left, right] = match is_small(a) || is_small(b) || a.big.or(b.big).is_none() {
            true => [a, b].map(|it| self.joined(it)),
            false => [a, b].map(|it| self.from(self.middle(b), it)),
        };
        if then.big.or(otherwise.big).is_none() {
            return left.if_less(right, then.small, otherwise.small).into();
        }
        // The side that the whole block takes is the base, or else the lesser, which then loses nothing.
        let ([first, second], gap) =
            ([then, otherwise].map(|it| self.middle(it)), self.middle(a) - self.middle(b));
        let if_sure =
            |sure, unsure| (self.spread(a) + self.spread(b)).if_less(gap.abs(), sure, unsure);
        let taken = |then, otherwise| gap.if_less(self.zero(), then, otherwise);
        let base = if_sure(taken(first, second), first.abs().if_less(second.abs(), first, second));
        let small = left.if_less(right, self.from(base, then), self.from(base, otherwise));
        self.shared.set_reach(
            small,
            if_sure(taken(self.spread(then), self.spread(otherwise)), self.shared.reach(small)),
        );
        split(base, small)
    }

    fn call(&self, old: Value, mut kernel: Kernel) -> Traced<'a> {
        let (operands, axes, shared) =
            (&self.old[old].operands, kernel.domain.dimensions(), &self.shared);
        let mut arguments = kernel.arguments(operands.iter().map(|&it| self.plain(it)));
        let position: Vec<Split> =
            operands[..axes].iter().map(|it| self.images[it.index()]).collect();
        let is_simplex = kernel.function == Function::Simplex;
        match kernel.function {
            _ if kernel.domain.is_tiled() => {
                for (axis, &part) in
                    position.iter().enumerate().filter(|(_, part)| part.big.is_some())
                {
                    let Some(period) =
                        shared.widen(arguments.0[noise::Slot::PeriodX as usize + axis])
                    else {
                        continue;
                    };
                    let (whole, rest) = self.whole_and_rest(part);
                    let whole = shared.narrow(whole.modulo(period));
                    // Voronoi's points are measured from the sample's cell, so no rounding may leave that.
                    let next = rest.floor() + whole + 1.0;
                    let last = next - next.abs().at_least(1.0) * f32::EPSILON;
                    let is_voronoi = matches!(kernel.function, Function::Voronoi(..));
                    arguments.0[axis] =
                        if is_voronoi { (rest + whole).min(last) } else { rest + whole };
                }
            }
            // The float hashes have no bits to spare.
            Function::Site(Site::Value(algorithm)) | Function::Value(algorithm, _)
                if algorithm != Algorithm::Integer => {}
            _ => {
                // Simplex noise's lattice repeats its shape every two rows, or in 3D every three cells.
                let unit = self.zero().constant(if is_simplex { axes as f64 } else { 1.0 });
                let units = |part: &Split<'a>| {
                    part.big.map(|big| if is_simplex { (big / unit).floor() } else { big.floor() })
                };
                let units: Vec<_> = position.iter().map(units).collect();
                let skew = units
                    .iter()
                    .flatten()
                    .copied()
                    .reduce(|a, b| a + b)
                    .filter(|_| is_simplex && kernel.domain == Domain::Volume);
                for axis in 0..axes {
                    let whole =
                        units[axis].map(|units| if is_simplex { units * unit } else { units });
                    whole.inspect(|&whole| arguments.0[axis] = self.from(whole, position[axis]));
                    if let Some(cells) = whole.into_iter().chain(skew).reduce(|a, b| a + b) {
                        let word = shared.word(cells);
                        arguments.0[noise::Slot::OffsetX as usize + axis] =
                            word.word_multiply(word.word(STRIDES[axis]));
                        kernel.with_offset = true;
                    }
                }
            }
        }
        let operands: Vec<_> = kernel.slots().into_iter().map(|slot| arguments[slot]).collect();
        shared.tracer.push(Op::Call(kernel), &operands)
    }
}

fn negated(value: Split) -> Split {
    Split { big: value.big.map(|big| -big), small: -value.small }
}
