//! Where a pixel may hide something between its samples.
//!
//! A supersampler can see from a few samples that a pixel has an edge, but not that it has a
//! hairline or a speck which they all missed. The compiler can, since it knows each comparison that
//! the graph makes, and how fast the two sides approach each other.
//!
//! So each value gets a *surprise*: about how far it may depart, somewhere in the pixel, from the
//! smooth function that it is at the centre. Surprise is born where a pixel reaches a comparison's
//! other side, the end of a steep clamp or the next cell, and where it spans a noise's whole cell.
//! From there it spreads like the radius of an interval, so what is masked or faint stays small.

use matgraph_ir::build::{Traced, Tracer};
use matgraph_ir::code::{Instruction, Mark, Op, Source, Value};
use matgraph_ir::number::{Number, Primitive};
use rustc_hash::FxHashMap;

use crate::limits;

/// Half a pixel, and a fifth more for a value that does not change in a straight line.
const HALF_PIXEL: f32 = 0.6;

/// The [reach](Analysis::reach) at which a pixel spans 0.9 of a cell. A pixel's centre and corners
/// can then all fall on like places of different cells.
const UNRESOLVED: f32 = 0.9 * HALF_PIXEL;

/// The reach at which a texel can lie between a pixel's centre and its corners, and show in neither.
const UNSEEN_TEXELS: f32 = 1.5 * HALF_PIXEL;

/// A clamp is steep if it and those before it narrow a range this many times. What a gentler one
/// hides in half a pixel needs an operand that crosses its whole range in four, which samples show.
const STEEP: f32 = 8.0;

/// A clamp that narrows its own operand's range less than this only tidies its ends.
const CUT: f32 = 1.25;

/// A divisor whose size can be less than this may make a spike.
const NEAR_ZERO: f32 = 0.01;

/// A size below this is a guard against dividing by zero, not a feature.
const GUARD: f32 = 1e-20;

/// A ceiling that keeps products of surprises finite.
const LARGEST: f32 = 1e10;

/// `None` stands for a zero that costs no instruction.
type Surprise<'a> = Option<Traced<'a>>;

/// The greatest surprise among the parts of each of `outputs`. A pixel is a box of
/// [`Source::Footprint`] along the first `axes` axes.
///
/// `None` if the code would grow past its limit.
pub(super) fn channels(tracer: &Tracer, outputs: &[Vec<Value>], axes: usize) -> Option<Vec<Value>> {
    let (has_slope, values) = (tracer.code().table(false), sources(tracer, &outputs.concat()));
    let gains = tracer.code().table(1.0);
    let mut analysis = Analysis { tracer, axes, surprises: FxHashMap::default(), has_slope, gains };
    for value in values {
        analysis.visit(value);
        if tracer.size() > limits::INSTRUCTIONS {
            return None;
        }
    }
    let greatest = |parts: &Vec<Value>| {
        let parts = parts.iter().map(|&part| analysis.of(part));
        parts.fold(None, either).unwrap_or(tracer.constant(0.0))
    };
    Some(outputs.iter().map(greatest).map(|channel| channel.value).collect())
}

/// The varying values that `roots` depend on, in order. A slope counts as depending on just what it
/// is the slope of, since following its own instructions would take second derivatives.
fn sources(tracer: &Tracer, roots: &[Value]) -> Vec<Value> {
    let code = tracer.code();
    let mut is_live = code.table(false);
    roots.iter().for_each(|root| is_live[root.index()] = true);
    for value in code.values().rev() {
        match tracer.slope_of(value) {
            _ if !is_live[value.index()] => {}
            Some(height) => is_live[height.index()] = true,
            None => code[value].operands.iter().for_each(|operand| is_live[operand.index()] = true),
        }
    }
    code.values().filter(|&value| is_live[value.index()] && code.varies(value)).collect()
}

struct Analysis<'a> {
    tracer: &'a Tracer,
    axes: usize,
    surprises: FxHashMap<Value, Traced<'a>>,
    /// Whether each of the graph's own values depends on a slope.
    has_slope: Vec<bool>,
    /// For each of them, how many times the clamps that lead to it have narrowed a range.
    gains: Vec<f32>,
}

impl<'a> Analysis<'a> {
    fn of(&self, value: Value) -> Surprise<'a> {
        self.surprises.get(&value).copied()
    }

    fn visit(&mut self, value: Value) {
        let (instruction, slope_of) =
            (self.tracer.code()[value].clone(), self.tracer.slope_of(value));
        let origin = self.tracer.code().origin(value);
        self.tracer.set_origin(origin);
        self.has_slope[value.index()] = slope_of.is_some()
            || instruction.operands.iter().any(|operand| self.has_slope[operand.index()]);
        if slope_of.is_none() {
            self.gains[value.index()] = self.gain(self.tracer.traced(value), &instruction);
        }
        let surprise = match slope_of {
            // A bump that fits in a pixel has a slope of about its height over the pixel's size.
            Some(height) => self.of(height).map(|height| {
                let size = self.tracer.source(Source::Footprint(0));
                height * size.constant(1.0).div_or_zero(size)
            }),
            None => self.instruction(self.tracer.traced(value), &instruction),
        };
        if let Some(surprise) = surprise.filter(|surprise| surprise.known() != Some(0.0)) {
            self.surprises.insert(value, surprise);
        }
    }

    fn gain(&self, result: Traced<'a>, instruction: &Instruction) -> f32 {
        let is_clamp = matches!(
            instruction.op,
            Op::Primitive(Primitive::Clamp | Primitive::Min | Primitive::Max)
        );
        let gain = |&operand: &Value| {
            let narrowing = is_clamp.then(|| range(self.tracer.traced(operand)) / range(result));
            self.gains[operand.index()] * narrowing.unwrap_or(1.0).max(1.0)
        };
        instruction.operands.iter().map(gain).fold(1.0, f32::max)
    }

    fn is_steep(&self, result: Traced<'a>, operands: &[Traced<'a>]) -> bool {
        let is_cut = |&operand: &Traced| range(operand) > CUT * range(result);
        self.gains[result.value.index()] > STEEP && operands.iter().any(is_cut)
    }

    fn instruction(&self, result: Traced<'a>, instruction: &Instruction) -> Surprise<'a> {
        let operands = &instruction.operands[..];
        let all = || operands.iter().map(|&it| self.of(it)).fold(None, sum);
        match instruction.op {
            Op::Constant(_) | Op::Word(_) | Op::Source(_) | Op::Index(_) => None,
            Op::Primitive(primitive) => self.primitive(result, primitive, operands),
            Op::Mark(Mark::Seamless) => {
                let position = self.tracer.code()[operands[0]].operands[0];
                unresolved(self.reach(position))
            }
            Op::Mark(_) => self.of(operands[0]),
            Op::Power(..) | Op::Dot => all(),
            // Any turn of the loop may be the one that has something to hide.
            Op::Sum(counted) | Op::Least(counted) => all().map(|each| each.sum_over(counted)),
            // As a part of the range of its results.
            Op::Call(kernel) => {
                let positions = operands[..kernel.domain.dimensions()].iter();
                let reach = positions.map(|&part| self.reach(part)).fold(None, either);
                let words = operands.iter().filter(|&&it| self.is_word(it));
                let changed = words.map(|&word| self.of(word)).fold(None, either);
                // A noise changes by up to about twice its range in a cell.
                let moved = operands.iter().filter(|&&it| !self.is_word(it));
                let moved = moved.map(|&float| self.of(float)).fold(None, sum);
                let moved = moved.map(|moved| (moved * 2.0).min(moved.constant(1.0)));
                either(unresolved(reach), either(changed, moved))
            }
            Op::Read(_) => {
                let reach = operands.iter().map(|&part| self.reach(part)).fold(None, either);
                let unseen = reach.map(|reach| reach.pick(UNSEEN_TEXELS, 0.0, 1.0));
                let moved = all().map(|moved| moved.min(moved.constant(1.0)));
                Some(either(unseen, moved)? * range(result))
            }
            Op::Result(_) => Some(self.of(operands[0])? * range(result)),
        }
    }

    /// A word's surprise is 1 if it may change at all.
    fn primitive(
        &self,
        result: Traced<'a>,
        primitive: Primitive,
        operands: &[Value],
    ) -> Surprise<'a> {
        use Primitive::*;
        let operands = [0, 1, 2, 3].map(|index| *operands.get(index).unwrap_or(&operands[0]));
        let [a, b, c, d] = operands.map(|operand| self.tracer.traced(operand));
        let [of_a, of_b, of_c, of_d] = operands.map(|operand| self.of(operand));
        let (zero, one) = (a.constant(0.0), a.constant(1.0));
        let capped = |surprise: Traced<'a>| surprise.min(a.constant(range(result)));
        let choose = |a: Traced<'a>, b, then: Surprise<'a>, otherwise: Surprise<'a>| {
            then.or(otherwise)?;
            Some(a.if_less(b, then.unwrap_or(zero), otherwise.unwrap_or(zero)))
        };
        match primitive {
            Add | Subtract => sum(of_a, of_b),
            Multiply => product(a, of_a, b, of_b),
            MultiplyAdd => sum(product(a, of_a, b, of_b), of_c),
            Mix => {
                let ends =
                    of_a.or(of_b).map(|_| of_a.unwrap_or(zero).mix(of_b.unwrap_or(zero), c).abs());
                sum(ends, of_c.map(|amount| amount * plus((b - a).abs(), sum(of_a, of_b))))
            }
            Negate | Abs | Atan => of_a,
            Divide => {
                let near_pole =
                    (b.bounds().abs().low < NEAR_ZERO).then(|| self.smooth_reach(b.value));
                let of_b = sum(of_b, beyond(near_pole.flatten(), b.abs() * 0.5));
                let least = of_b.map_or(b.abs(), |of_b| b.abs() - of_b).at_least(GUARD);
                Some(capped(sum(of_a, of_b.map(|of_b| of_b * result.abs()))? / least))
            }
            Sqrt => of_a.map(|of_a| of_a * 2.0 / (result + of_a.sqrt()).at_least(GUARD)),
            Log2 => of_a
                .map(|of_a| capped(of_a * std::f32::consts::LOG2_E / (a - of_a).at_least(GUARD))),
            Exp2 => {
                let radius = sum(of_a, beyond(self.smooth_reach(a.value), one))?;
                let top = (a + radius).min(a.constant(a.bounds().high.min(LARGEST.log2())));
                Some((top.exp2() - (a - radius).min(top).exp2()).at_least(0.0))
            }
            Sin | Cos => {
                // An angle of a turn or less has been wrapped, by a floor that tells how fine it is.
                let reach = (range(a) > 7.0).then(|| self.smooth_reach(a.value)).flatten();
                let turns = reach.map(|reach| reach * (1.0 / std::f32::consts::TAU));
                either(of_a, unresolved(turns)).map(capped)
            }
            Floor => {
                let radius = sum(self.reach(a.value), of_a)?;
                let clearance = 0.5 - (a - result - 0.5).abs();
                Some(clearance.if_less(radius, radius + 1.0, zero))
            }
            Min | Max if self.is_steep(result, &[a, b]) => {
                let (lesser, greater) = if primitive == Min { (of_a, of_b) } else { (of_b, of_a) };
                let winner = choose(a, b, lesser, greater);
                let radius = sum(self.reach(gap(a, b).value), sum(of_a, of_b));
                let crossing = radius.map(|radius| (radius - (a - b).abs()).at_least(0.0));
                sum(winner, crossing).map(capped)
            }
            Min | Max => either(of_a, of_b),
            Clamp => {
                let reach = self.is_steep(result, &[a]).then(|| self.reach(a.value));
                // Samples see the slope between the ends, so only a flat part can hide anything.
                let inner = sum(reach.flatten(), of_a).map(|radius| {
                    let outside = (a - result).abs();
                    capped(zero.if_less(
                        outside,
                        (radius - outside).at_least(0.0),
                        of_a.unwrap_or(zero),
                    ))
                });
                either(inner, either(of_b, of_c))
            }
            IfLess if b.known().is_some_and(|limit| 0.0 < limit && limit < GUARD) => {
                // On a plateau at zero, the guarded function is not known, so it may be anything.
                let leaves = of_a.map(|of_a| zero.if_less(of_a, a.constant(range(result)), zero));
                choose(a, b, either(of_c, leaves), of_d)
            }
            IfLess => {
                let chosen = choose(a, b, of_c, of_d);
                let Some(radius) = sum(self.reach(gap(a, b).value), sum(of_a, of_b)) else {
                    return chosen;
                };
                let jump = match self.is_word(result.value) {
                    true => one,
                    false => capped(plus((c - d).abs(), sum(of_c, of_d))),
                };
                Some((a - b).abs().if_less(radius, jump, chosen.unwrap_or(zero)))
            }
            FlipSign => sum(of_a, of_b.map(|of_b| of_b * a.abs() * 2.0)),
            ToWord => of_a.map(|of_a| zero.if_less(of_a, one, zero)),
            ToFloat => of_a.map(|of_a| of_a * range(result)),
            WordAdd | WordMultiply | Xor | ShiftRight(_) => either(of_a, of_b),
        }
    }

    /// How far a value gets from the pixel's centre to its farthest corner, by its gradient.
    fn reach(&self, value: Value) -> Surprise<'a> {
        let along = |axis: u8| {
            let position = self.tracer.source(Source::Position(axis));
            let slope = self.tracer.derivative(value, position.value, limits::INSTRUCTIONS);
            slope.abs() * (self.tracer.source(Source::Footprint(axis)) * HALF_PIXEL)
        };
        let sides = (0..self.axes as u8).map(along).filter(|side| side.known() != Some(0.0));
        sides.reduce(|sum, side| sum + side)
    }

    /// [`Self::reach`] for a smooth function's operand. What is made of slopes is left out: it is
    /// nearly always a normal's length, which has no spikes and would take second derivatives.
    fn smooth_reach(&self, value: Value) -> Surprise<'a> {
        if self.has_slope[value.index()] { None } else { self.reach(value) }
    }

    fn is_word(&self, value: Value) -> bool {
        self.tracer.code().is_word(value)
    }
}

/// The width of a value's bounds.
fn range(value: Traced) -> f32 {
    (value.bounds().high - value.bounds().low).min(LARGEST)
}

/// A value that changes as `a − b` does, up to its sign, and is shared among several limits.
fn gap<'a>(a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    match (a.varies(), b.varies()) {
        (_, false) => a,
        (false, true) => b,
        (true, true) => a - b,
    }
}

/// 1 where a position in cells has too great a reach for samples to follow it.
fn unresolved(reach: Surprise) -> Surprise {
    reach.map(|reach| reach.pick(UNRESOLVED, 0.0, 1.0))
}

/// `reach`, where it is more than `limit`.
fn beyond<'a>(reach: Surprise<'a>, limit: Traced<'a>) -> Surprise<'a> {
    reach.map(|reach| limit.if_less(reach, reach, reach.constant(0.0)))
}

fn plus<'a>(value: Traced<'a>, surprise: Surprise<'a>) -> Traced<'a> {
    surprise.map_or(value, |surprise| value + surprise)
}

fn sum<'a>(a: Surprise<'a>, b: Surprise<'a>) -> Surprise<'a> {
    a.map(|a| plus(a, b)).or(b)
}

fn either<'a>(a: Surprise<'a>, b: Surprise<'a>) -> Surprise<'a> {
    a.zip(b).map(|(a, b)| a.max(b)).or(a).or(b)
}

fn product<'a>(
    a: Traced<'a>,
    of_a: Surprise<'a>,
    b: Traced<'a>,
    of_b: Surprise<'a>,
) -> Surprise<'a> {
    sum(of_a.map(|of_a| of_a * plus(b.abs(), of_b)), of_b.map(|of_b| of_b * a.abs()))
}
