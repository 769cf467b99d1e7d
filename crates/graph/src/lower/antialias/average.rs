//! The mean of a value over a pixel, from the notes that it depends on linearly.
//!
//! | instruction | its mean |
//! |---|---|
//! | a sum, a difference, a loop's sum | that of the operands' means |
//! | a product, a mix, a select, a quotient by its numerator | the same, for uncorrelated factors |
//! | any function of one hard mask | the mix of its results on the two sides |
//! | anything else | the exact value at the pixel's centre, which is what `off` gives |

use rustc_hash::FxHashMap;

use super::ROUNDING;
use super::analysis::{Analysis, Detail, Details};
use super::note::{Note, instruction, unmarked};
use crate::limits;
use matgraph_ir::build::Traced;
use matgraph_ir::code::{Mark, Op, Value};
use matgraph_ir::number::{Number, Primitive};

/// Which notes may be used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Allowed {
    edges: bool,
    fades: bool,
    /// The normal of the mean slopes points the way of the mean normal, but is longer. So it serves
    /// only an output that is a normal itself.
    normals: bool,
    /// Whether an instruction may be worked out for both sides of a mask. Within those sides it may
    /// not, or each further mask would double the work.
    splits: bool,
}

impl Allowed {
    const NOTHING: Self = Self { edges: false, fades: false, normals: false, splits: false };
    const EDGES: Self = Self { edges: true, splits: true, ..Self::NOTHING };
    const FADES: Self = Self { fades: true, ..Self::NOTHING };

    /// Leaves `detail` exact, along with all others of its kind.
    fn forbid(&mut self, detail: Detail) {
        match detail {
            Detail::Jumps(_) | Detail::Edge { .. } | Detail::EdgesOf(_) => self.edges = false,
            Detail::Random(_) | Detail::Regular | Detail::FadeOf { .. } => self.fades = false,
        }
    }
}

/// An estimate of a value's mean over a pixel.
#[derive(Clone)]
struct Mean<'a> {
    value: Traced<'a>,
    /// What has been averaged out of it.
    removed: Details,
    /// What is still in it as sampled at the pixel's centre.
    sampled: Details,
}

/// A value whose mean is wanted. As an error, one whose mean must be found first.
type Task<'a> = (Traced<'a>, Allowed);

/// How an instruction depends on an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is added to the result.
    Term,
    /// The result is linear in it, but it is multiplied by the weight or the control.
    Factor,
    /// The result is linear in it, and it multiplies each factor.
    Weight,
    /// The result is not linear in it, so it stays exact. It too scales each factor.
    Control,
}

/// How many pairs of edges one instruction may test for overlap, at five instructions a pair.
/// With more, its edges stay exact.
const MOST_OVERLAP_TESTS: usize = 8;

/// How many instructions may be repeated for the two sides of a mask. With more, it stays exact.
const LONGEST_SPLIT: u8 = 24;

/// Finds means, and remembers them.
#[derive(Default)]
pub(in crate::lower) struct Averager<'a> {
    pub(super) analysis: Analysis<'a>,
    means: FxHashMap<(Value, Allowed), Mean<'a>>,
}

impl<'a> Averager<'a> {
    /// The mean of a part of an output.
    pub(super) fn output(&mut self, value: Traced<'a>, is_normal: bool) -> Traced<'a> {
        self.solve((value, Allowed { edges: true, fades: true, normals: is_normal, splits: true }))
    }

    /// The value with its edges smoothed, and nothing faded.
    pub(super) fn with_smooth_edges(&mut self, value: Traced<'a>) -> Traced<'a> {
        self.solve((value, Allowed::EDGES))
    }

    /// Gives up, with the exact value, once the code has passed its limit.
    fn solve(&mut self, task: Task<'a>) -> Traced<'a> {
        // The stack is on the heap, since a graph may be deep.
        let mut pending = vec![task];
        while let Some(&(value, allowed)) = pending.last()
            && value.tracer.size() <= limits::INSTRUCTIONS
        {
            match self.derive(value, allowed) {
                Ok(mean) => {
                    let mean = if mean.removed.is_empty() { self.exact(value) } else { mean };
                    self.means.insert((value.value, allowed), mean);
                    pending.pop();
                }
                Err(needed) => pending.push(needed),
            }
        }
        self.mean(task.0, task.1).map_or(task.0, |mean| mean.value)
    }

    fn exact(&mut self, value: Traced<'a>) -> Mean<'a> {
        Mean { value, removed: Details::none(), sampled: self.analysis.facts(value).details }
    }

    /// A mean that has been found already.
    fn mean(&mut self, value: Traced<'a>, allowed: Allowed) -> Result<Mean<'a>, Task<'a>> {
        if !value.varies() || !(allowed.edges || allowed.fades) {
            return Ok(self.exact(value));
        }
        self.means.get(&(value.value, allowed)).cloned().ok_or((value, allowed))
    }

    /// The mean of a value, from those of its operands.
    fn derive(&mut self, value: Traced<'a>, allowed: Allowed) -> Result<Mean<'a>, Task<'a>> {
        use {Primitive::*, Role::*};
        if let Some(sides) = self.analysis.facts(value).sides.filter(|sides| sides.mask != value) {
            let ([off, on], mask) = (sides.values, self.mean(sides.mask, allowed)?);
            return Ok(Mean { value: off.mix(on, mask.value), ..mask });
        }
        let (op, operands) = instruction(value);
        if let Some(note) = Note::on(value) {
            return self.noted(value, operands[0], note, allowed);
        }
        let roles: &[Role] = match op {
            Op::Mark(Mark::Frozen | Mark::Through | Mark::Faded) => {
                return self.mean(operands[0], allowed);
            }
            Op::Sum(_) => {
                let mean = self.linear(value, op, &operands, &[Term], allowed)?;
                return Ok(Mean { value: mean.value.like(value), ..mean });
            }
            Op::Primitive(Negate) => &[Term],
            Op::Primitive(Add | Subtract) => &[Term, Term],
            Op::Primitive(Multiply) => &[Factor, Weight],
            Op::Primitive(MultiplyAdd) => &[Factor, Weight, Term],
            Op::Primitive(Mix) => &[Factor, Factor, Weight],
            Op::Primitive(Divide) => &[Factor, Control],
            Op::Primitive(IfLess) => &[Control, Control, Factor, Factor],
            Op::Primitive(Min | Max | Clamp) if only_guards_rounding(value, &operands) => {
                &[Term, Control, Control]
            }
            Op::Primitive(Min | Max) => return self.by_sides(value, op, &operands, allowed),
            // Exact is right for any instruction, so a new one needs no rule.
            _ => return Ok(self.exact(value)),
        };
        match self.split(value, &operands, roles, allowed) {
            Some(mix) => self.mean(mix, Allowed { splits: false, ..allowed }),
            None => self.linear(value, op, &operands, roles, allowed),
        }
    }

    /// A product with the same hard mask in both factors, as a mix by that mask of its two sides.
    fn split(
        &mut self,
        value: Traced<'a>,
        operands: &[Traced<'a>],
        roles: &[Role],
        allowed: Allowed,
    ) -> Option<Traced<'a>> {
        let weight = roles.iter().position(|&role| role == Role::Weight)?;
        if !(allowed.edges && allowed.splits) {
            return None;
        }
        let Details::Few(details) = self.analysis.facts(operands[weight]).details else {
            return None;
        };
        details.iter().find_map(|&detail| {
            let Detail::Edge { note, .. } = detail else { return None };
            let mask = self.analysis.facts(value.tracer.traced(note)).sides?.mask;
            let is_shared = operands[..weight].iter().any(|&it| self.analysis.has(it, detail));
            if mask.value != note || !is_shared {
                return None;
            }
            let mut side = |side| self.side(value, (mask, detail), side, &mut { LONGEST_SPLIT });
            Some(side(0.0)?.mix(side(1.0)?, mask))
        })
    }

    /// `value` with a mask, which is `detail`, set to `side`. `None` if that takes more than
    /// `budget` instructions, or any but primitives.
    fn side(
        &mut self,
        value: Traced<'a>,
        (mask, detail): (Traced<'a>, Detail),
        side: f32,
        budget: &mut u8,
    ) -> Option<Traced<'a>> {
        if value == mask {
            return Some(value.constant(side));
        }
        if !self.analysis.has(value, detail) {
            return Some(value);
        }
        *budget = budget.checked_sub(1)?;
        let (op, operands) = instruction(value);
        let mut side_of = |&operand| self.side(operand, (mask, detail), side, budget);
        match op {
            Op::Mark(Mark::Variable(_)) => None,
            Op::Mark(_) => side_of(&operands[0]),
            Op::Primitive(_) => Some(
                value.tracer.push(op, &operands.iter().map(side_of).collect::<Option<Vec<_>>>()?),
            ),
            _ => None,
        }
    }

    /// The mean of `value`, which is `inner` with a note.
    fn noted(
        &mut self,
        value: Traced<'a>,
        inner: Traced<'a>,
        note: Note<'a>,
        allowed: Allowed,
    ) -> Result<Mean<'a>, Task<'a>> {
        let own = self.analysis.noted_details(value);
        Ok(match note {
            Note::Edge { .. } | Note::Edges { .. } | Note::Fade { .. }
                if self.is_locked(value, note) =>
            {
                self.exact(value)
            }
            Note::Edge { mean, .. } | Note::Edges { mean, .. } if allowed.edges => {
                Mean { value: mean, removed: own, ..self.exact(inner) }
            }
            Note::Fade { mean, kept, .. } if allowed.fades => {
                // Only the node's own edges are smoothed beneath its fade.
                let is_own = matches!(
                    Note::on(unmarked(inner, |it| Note::on(it).is_some())),
                    Some(Note::Edge { .. } | Note::Edges { .. })
                );
                let inner = self.mean(inner, if is_own { allowed } else { Allowed::NOTHING })?;
                let removed = inner.removed.union(&own);
                Mean { value: mean.mix(inner.value, kept), removed, ..inner }
            }
            Note::Fade { .. } => {
                let inner = self.mean(inner, allowed)?;
                Mean { sampled: inner.sampled.union(&own), ..inner }
            }
            Note::Prefiltered { mean, .. } if allowed.fades => {
                Mean { value: mean, removed: own, ..self.exact(inner) }
            }
            Note::Derivative { value: of, variable } if allowed.fades => Mean {
                value: of.tracer.slope(of.value, variable.value, true, limits::INSTRUCTIONS),
                removed: self.analysis.facts(of).details.only(|detail| {
                    matches!(detail, Detail::Random(_) | Detail::Regular | Detail::FadeOf { .. })
                }),
                sampled: Details::none(),
            },
            Note::Equals(other) => {
                let (mean, (op, mut operands)) = (self.mean(other, allowed)?, instruction(inner));
                // A clamp to fixed limits is kept, for the bounds that it proves.
                let is_clamp = op == Op::Primitive(Primitive::Clamp) && operands[0] == other;
                if !is_clamp || operands[1..].iter().any(|limit| limit.varies()) {
                    return Ok(mean);
                }
                operands[0] = mean.value;
                Mean { value: value.tracer.push(op, &operands), ..mean }
            }
            Note::Alone { others, sum } if allowed.edges => {
                let sum = self.mean(sum, Allowed::EDGES)?;
                // Under a quarter of an 8-bit step.
                let smooth = others.if_less(value.constant(1e-3), sum.value, inner);
                Mean { value: smooth, ..sum }
            }
            Note::Normal { axis, x, y } if allowed.normals && allowed.fades => {
                let (x, y) = (self.mean(x, Allowed::FADES)?, self.mean(y, Allowed::FADES)?);
                Mean {
                    value: super::upright(x.value, y.value)[axis],
                    removed: x.removed.union(&y.removed),
                    sampled: x.sampled.union(&y.sampled),
                }
            }
            Note::Seed
            | Note::Prefiltered { .. }
            | Note::Within(_)
            | Note::Edge { .. }
            | Note::Edges { .. }
            | Note::Derivative { .. }
            | Note::Alone { .. }
            | Note::Normal { .. } => self.exact(value),
        })
    }

    /// Whether a pattern is sampled where it says itself, or where another periodic one does, as
    /// under a warp. It is then sampled unevenly, and the mean that its node gives does not hold.
    fn is_locked(&mut self, value: Traced<'a>, note: Note<'a>) -> bool {
        let is_periodic = matches!(note, Note::Fade { is_regular: true, .. });
        self.analysis.facts(unmarked(value, |_| false)).details.any(|&detail| match detail {
            Detail::EdgesOf(node) => node == value.origin(),
            Detail::FadeOf { node, is_regular } => {
                node == value.origin() || is_regular && is_periodic
            }
            Detail::Random(_) | Detail::Regular | Detail::Jumps(_) | Detail::Edge { .. } => false,
        })
    }

    /// The mean of a `min` or `max` with a hard mask: the mix of its results on the two sides.
    fn by_sides(
        &mut self,
        value: Traced<'a>,
        op: Op,
        operands: &[Traced<'a>],
        allowed: Allowed,
    ) -> Result<Mean<'a>, Task<'a>> {
        for (switched, other) in [(operands[0], operands[1]), (operands[1], operands[0])] {
            if let Some(sides) = self.analysis.facts(switched).sides {
                let [off, on] = sides.values.map(|side| value.tracer.push(op, &[side, other]));
                return self.mean(off.mix(on, sides.mask), allowed);
            }
        }
        Ok(self.exact(value))
    }

    /// Whether a mix switches where its two sides are equal. That makes a crease rather than an edge,
    /// and to smooth the switch would round it the wrong way.
    fn is_crease(&mut self, mix: &[Traced<'a>]) -> bool {
        let Details::Few(details) = self.analysis.facts(mix[2]).details else { return false };
        let mut fields = |of: &[Traced<'a>]| {
            let mut fields: Vec<Value> =
                of.iter().map(|&it| self.analysis.facts(it).field).collect();
            fields.sort();
            fields
        };
        let sides = fields(&mix[..2]);
        details.iter().any(|&detail| {
            let Detail::Edge { field, .. } = detail else { return false };
            let (op, compared) = instruction(mix[2].tracer.traced(field));
            op == Op::Primitive(Primitive::Subtract) && fields(&compared) == sides
        })
    }

    /// The mean of an instruction that is linear in each operand but its controls.
    ///
    /// E\[ab] is E\[a]·E\[b] only if the two are uncorrelated, so a factor keeps the detail that it
    /// shares with the other. A term keeps the detail that another term could not average out,
    /// since in a − f(a) the two would no longer cancel.
    fn linear(
        &mut self,
        value: Traced<'a>,
        op: Op,
        operands: &[Traced<'a>],
        roles: &[Role],
        allowed: Allowed,
    ) -> Result<Mean<'a>, Task<'a>> {
        let at_first = |&role| if role == Role::Control { Allowed::NOTHING } else { allowed };
        let mut each_allowed: Vec<Allowed> = roles.iter().map(at_first).collect();
        if op == Op::Primitive(Primitive::Mix) && self.is_crease(operands) {
            each_allowed[2].edges = false;
        }
        let (means, edge_pairs) = loop {
            let means = operands.iter().zip(&each_allowed).map(|(&it, &how)| self.mean(it, how));
            let means = means.collect::<Result<Vec<_>, _>>()?;
            let (before, mut edge_pairs) = (each_allowed.clone(), Vec::new());
            for (one, mean) in means.iter().enumerate().filter(|(_, it)| !it.removed.is_empty()) {
                for other in (0..means.len()).filter(|&other| other != one) {
                    let allowed = &mut each_allowed[one];
                    if are_multiplied(roles[one], roles[other]) {
                        let details = self.analysis.facts(operands[other]).details;
                        check_product(value, &mean.removed, &details, allowed, &mut edge_pairs);
                    } else {
                        check_sum(&mean.removed, &means[other].sampled, allowed);
                    }
                }
            }
            edge_pairs.sort_by_key(|pair: &[Band; 2]| pair.map(|band| band.distance.value));
            edge_pairs.dedup();
            if edge_pairs.len() > MOST_OVERLAP_TESTS {
                each_allowed.iter_mut().for_each(|allowed| allowed.edges = false);
            }
            if each_allowed == before {
                break (means, edge_pairs);
            }
        };
        let union = |pick: for<'m> fn(&'m Mean<'a>) -> &'m Details| {
            means.iter().fold(Details::none(), |all, mean| all.union(pick(mean)))
        };
        let mut mean = value.tracer.push(op, &means.iter().map(|it| it.value).collect::<Vec<_>>());
        for [a, b] in edge_pairs {
            let gap = (a.offset - b.offset).abs() * 2.0;
            mean = gap.if_less(a.width + b.width, value, mean);
        }
        Ok(Mean { value: mean, removed: union(|it| &it.removed), sampled: union(|it| &it.sampled) })
    }
}

fn are_multiplied(a: Role, b: Role) -> bool {
    let scales = |role| matches!(role, Role::Weight | Role::Control);
    a == Role::Factor && scales(b) || b == Role::Factor && scales(a)
}

/// Forbids a factor to remove details that the `other` factor has too. Two edges at different
/// levels of one value are uncorrelated until their bands overlap, so they go in `edge_pairs`, to
/// be tested at each sample. `product` lends its tracer.
fn check_product<'a>(
    product: Traced<'a>,
    removed: &Details,
    other: &Details,
    allowed: &mut Allowed,
    edge_pairs: &mut Vec<[Band<'a>; 2]>,
) {
    use Detail::*;
    let Some((removed, other)) = comparable(removed, other, allowed) else { return };
    for (&ours, &theirs) in removed.iter().flat_map(|ours| other.iter().map(move |it| (ours, it))) {
        match (ours, theirs) {
            (Edge { field: a, note: our_note }, Edge { field: b, note }) if a == b => {
                let mut pair = [our_note, note].map(|note| Band::of(product.tracer.traced(note)));
                pair.sort_by_key(|band| band.distance.value);
                if pair[0].base == pair[1].base && pair[0].offset != pair[1].offset {
                    edge_pairs.push(pair);
                } else {
                    allowed.forbid(ours);
                }
            }
            (Edge { field: a, .. } | Jumps(a), Edge { field: b, .. } | Jumps(b)) if a == b => {
                allowed.forbid(ours);
            }
            (Random(_) | Regular, _) if ours == theirs => allowed.forbid(ours),
            _ => {}
        }
    }
}

/// Forbids a term to remove a node's detail that is still `sampled` in another term.
fn check_sum(removed: &Details, sampled: &Details, allowed: &mut Allowed) {
    let Some((removed, sampled)) = comparable(removed, sampled, allowed) else { return };
    for &detail in removed {
        if matches!(detail, Detail::EdgesOf(_) | Detail::FadeOf { .. }) && sampled.contains(&detail)
        {
            allowed.forbid(detail);
        }
    }
}

/// Both lists. Where one was too long to keep, forbids everything unless the other is empty.
fn comparable<'d>(
    removed: &'d Details,
    other: &'d Details,
    allowed: &mut Allowed,
) -> Option<(&'d [Detail], &'d [Detail])> {
    if let (Details::Few(removed), Details::Few(other)) = (removed, other) {
        return Some((removed, other));
    }
    if !other.is_empty() {
        *allowed = Allowed::NOTHING;
    }
    None
}

/// The band that an edge is smoothed over: where `distance`, which is `base + offset`, is within
/// half of `width` from zero. The offset is the same for all samples.
#[derive(Clone, Copy, PartialEq)]
struct Band<'a> {
    distance: Traced<'a>,
    base: Traced<'a>,
    offset: Traced<'a>,
    width: Traced<'a>,
}

impl<'a> Band<'a> {
    fn of(note: Traced<'a>) -> Self {
        let Some(Note::Edge { distance, width, .. }) = Note::on(note) else {
            unreachable!("an edge's detail names its note")
        };
        let (mut base, mut offset) = (distance, note.constant(0.0));
        loop {
            let (op, operands) = instruction(base);
            (base, offset) = match (op, &operands[..]) {
                (Op::Primitive(Primitive::Add), &[a, b] | &[b, a]) if !b.varies() => {
                    (a, offset + b)
                }
                (Op::Primitive(Primitive::Subtract), &[a, b]) if !b.varies() => (a, offset - b),
                _ => return Self { distance, base, offset, width },
            };
        }
    }
}

/// Whether the `min`, `max` or `clamp` that makes `value` leaves its first operand all but alone.
fn only_guards_rounding(value: Traced, operands: &[Traced]) -> bool {
    let (given, held) = (operands[0].bounds(), value.bounds());
    let slack = held.padded(ROUNDING * (held.high - held.low));
    operands[1..].iter().all(|limit| limit.known().is_some())
        && held.size().is_finite()
        && slack.contains(given.low)
        && slack.contains(given.high)
}
