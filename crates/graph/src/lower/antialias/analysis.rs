//! What is in an exact value: the detail that it depends on, and whether it is just a mask.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::note::{Note, instruction, unmarked};
use matgraph_ir::build::Traced;
use matgraph_ir::code::{Op, Origin, Source, Value};
use matgraph_ir::noise::Function;
use matgraph_ir::number::{Interval, Number, Primitive};

/// Something that varies within a pixel. Two values with a detail in common may be correlated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    /// Whatever is drawn from this [`Note::Seed`], or read from this buffer.
    Random(Value),
    /// Any periodic pattern. Two of those can beat against each other, as a moiré.
    Regular,
    /// Jumps at unknown levels of this [field](Facts::field).
    Jumps(Value),
    /// One edge at a level of a field, and its [`Note::Edge`].
    Edge { field: Value, note: Value },
    /// The edges that a node offers to smooth.
    EdgesOf(Origin),
    /// The detail that a node offers to fade.
    FadeOf { node: Origin, is_regular: bool },
}

/// A sorted set of details.
#[derive(Clone)]
pub(super) enum Details {
    /// These.
    Few(Rc<[Detail]>),
    /// Too many to keep, which counts as having everything in common with any other value.
    Many,
}

impl Details {
    /// Keeps the time and memory for a value bounded.
    const MOST: usize = 128;

    pub(super) fn of(details: impl IntoIterator<Item = Detail>) -> Self {
        let mut details: Vec<Detail> = details.into_iter().collect();
        details.sort();
        details.dedup();
        if details.len() > Self::MOST { Self::Many } else { Self::Few(details.into()) }
    }

    pub(super) fn none() -> Self {
        Self::of([])
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::Few(details) if details.is_empty())
    }

    /// Whether any of them may pass `test`.
    pub(super) fn any(&self, test: impl Fn(&Detail) -> bool) -> bool {
        match self {
            Self::Few(details) => details.iter().any(test),
            Self::Many => true,
        }
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        let (Self::Few(ours), Self::Few(theirs)) = (self, other) else { return Self::Many };
        let (long, short) = if ours.len() < theirs.len() { (theirs, ours) } else { (ours, theirs) };
        if Rc::ptr_eq(long, short) || short.iter().all(|it| long.binary_search(it).is_ok()) {
            return Self::Few(long.clone());
        }
        Self::of(long.iter().chain(short.iter()).copied())
    }

    pub(super) fn only(&self, keep: impl Fn(&Detail) -> bool) -> Self {
        match self {
            Self::Few(details) => Self::of(details.iter().copied().filter(keep)),
            Self::Many => Self::Many,
        }
    }
}

/// A value that a mask switches between two values, which are the same for all samples.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    /// Exactly 0 or 1, with a note of its mean.
    pub(super) mask: Traced<'a>,
    /// The value where the mask is 0, and where it is 1.
    pub(super) values: [Traced<'a>; 2],
}

/// What is known of an exact value.
#[derive(Clone)]
pub(super) struct Facts<'a> {
    /// The earliest value of which this one is a function alone: its dominator among the values
    /// that vary. Two edges on one field have the same contours, and so may coincide. Edges on
    /// different fields are taken to cross only by chance.
    pub(super) field: Value,
    pub(super) details: Details,
    pub(super) sides: Option<Sides<'a>>,
    /// Whether it depends on a noise that has slopes.
    pub(super) is_noisy: bool,
    /// Whether it turns back at the same few heights everywhere, of which its bounds say nothing: as
    /// a pattern's slope or its sum over a loop does, the lesser of two functions of one value, or
    /// the lesser of a value and a hard mask.
    pub(super) has_hidden_ends: bool,
    /// Its bounds, with each noise taken as lying in 0..1 and its slope within ±1.5 a cell, about
    /// three standard deviations. The proven bounds of those are far looser. A parameter, which has
    /// none, is guessed to lie in 0..1.
    pub(super) usual_range: Interval,
}

impl Facts<'_> {
    /// Whether it depends on a periodic pattern.
    pub(super) fn is_periodic(&self) -> bool {
        self.details.any(|&detail| detail == Detail::Regular)
    }
}

/// The facts of each value that has been asked about.
#[derive(Default)]
pub(super) struct Analysis<'a>(FxHashMap<Value, Facts<'a>>);

impl<'a> Analysis<'a> {
    pub(super) fn facts(&mut self, value: Traced<'a>) -> Facts<'a> {
        // The stack is on the heap, since a graph may be deep.
        let mut pending = vec![value];
        while let Some(&current) = pending.last() {
            if self.0.contains_key(&current.value) {
                pending.pop();
                continue;
            }
            let (op, mut operands) = instruction(current);
            if let Op::Mark(_) = op {
                operands.truncate(1);
            }
            let waiting = pending.len();
            let needed = operands.iter().copied().chain(edge_values(current)).chain(
                match Note::on(current) {
                    Some(Note::Derivative { value, .. }) => Some(value),
                    _ => None,
                },
            );
            pending.extend(needed.filter(|it| !self.0.contains_key(&it.value)));
            if pending.len() == waiting {
                let facts = self.derive(current, op, &operands);
                self.0.insert(current.value, facts);
            }
        }
        self.0[&value.value].clone()
    }

    /// Whether `value` may have `detail` in it.
    pub(super) fn has(&mut self, value: Traced<'a>, detail: Detail) -> bool {
        self.facts(value).details.any(|&it| it == detail)
    }

    /// The details that the note on `value` stands for, apart from those of its inputs.
    pub(super) fn noted_details(&self, value: Traced<'a>) -> Details {
        let (origin, field) = (value.origin(), |it: Traced| self.0[&it.value].field);
        match Note::on(value) {
            Some(Note::Seed) => Details::of([Detail::Random(value.value)]),
            Some(Note::Prefiltered { buffer, .. }) => Details::of([Detail::Random(buffer.value)]),
            Some(Note::Edge { distance, .. }) => Details::of([
                Detail::Edge { field: field(distance), note: value.value },
                Detail::EdgesOf(origin),
            ]),
            Some(Note::Edges { .. }) => {
                let jumps = edge_values(value).into_iter().map(|it| Detail::Jumps(field(it)));
                Details::of(jumps.chain([Detail::EdgesOf(origin)]))
            }
            Some(Note::Fade { seed, is_regular, .. }) => {
                let random = seed.known().is_none().then_some(Detail::Random(seed.value));
                let regular = is_regular.then_some(Detail::Regular);
                Details::of(
                    [random, regular, Some(Detail::FadeOf { node: origin, is_regular })]
                        .into_iter()
                        .flatten(),
                )
            }
            _ => Details::none(),
        }
    }

    /// The facts of a value, from those of its operands.
    fn derive(&self, value: Traced<'a>, op: Op, operands: &[Traced<'a>]) -> Facts<'a> {
        let all = || operands.iter().map(|operand| &self.0[&operand.value]);
        let note = Note::on(value);
        let inherited = all().fold(Details::none(), |sum, facts| sum.union(&facts.details));
        let jumps = |of: &[Traced<'a>]| self.common_field(of).map(Detail::Jumps);
        let details = match op {
            Op::Primitive(Primitive::Floor) if value.varies() => {
                inherited.union(&Details::of(jumps(operands).into_iter().chain([Detail::Regular])))
            }
            Op::Primitive(Primitive::Sin | Primitive::Cos) if value.varies() => {
                inherited.union(&Details::of([Detail::Regular]))
            }
            Op::Primitive(Primitive::IfLess) => {
                inherited.union(&Details::of(jumps(&operands[..2])))
            }
            // Voronoi's points keep to a grid. Other random values follow no pattern, whatever
            // the position that they are drawn at.
            Op::Call(kernel) if matches!(kernel.function, Function::Voronoi(..)) => {
                inherited.union(&Details::of([Detail::Regular]))
            }
            Op::Call(_) | Op::Read(_) => inherited.only(|&detail| detail != Detail::Regular),
            Op::Mark(_) => match note {
                // A slope is correlated with the patterns that it is the slope of.
                Some(Note::Derivative { value: of, .. }) => {
                    let details = &self.0[&of.value].details;
                    inherited.union(&details.only(|it| matches!(it, Detail::FadeOf { .. })))
                }
                // The edge's own comparison is no jump at an unknown level.
                Some(Note::Edge { distance, .. }) => {
                    let distance = &self.0[&distance.value];
                    let others = inherited.only(|&it| it != Detail::Jumps(distance.field));
                    others.union(&distance.details).union(&self.noted_details(value))
                }
                _ => inherited.union(&self.noted_details(value)),
            },
            _ => inherited,
        };
        let usual_range = match (op, note) {
            (_, Some(Note::Fade { seed, .. })) if seed.known().is_none() => Interval::new(0.0, 1.0),
            (Op::Primitive(primitive), _) => primitive.apply_each(all().map(|it| it.usual_range)),
            (Op::Result(1..), _) if matches!(instruction(operands[0]).0, Op::Call(it) if it.has_slope()) => {
                Interval::new(-1.5, 1.5)
            }
            (Op::Source(Source::Parameter(_)), _) => Interval::new(0.0, 1.0),
            (Op::Mark(_), _) => self.0[&operands[0].value].usual_range,
            _ => Interval::ALL,
        };
        let is_noise =
            matches!(op, Op::Call(kernel) if !matches!(kernel.function, Function::Site(_)));
        let is_noisy = is_noise && value.varies() || all().any(|facts| facts.is_noisy);
        let hides_ends = match (op, note) {
            (Op::Sum(_), _) | (_, Some(Note::Derivative { .. })) => {
                !is_noisy && details.any(|&detail| detail == Detail::Regular)
            }
            (Op::Primitive(Primitive::Min | Primitive::Max), _) => {
                let has_mask = all().any(|facts| facts.sides.is_some());
                operands.iter().all(|it| it.varies())
                    && (has_mask || self.common_field(operands).is_some())
            }
            _ => false,
        };
        // A pattern reaches its own bounds, whatever it is made of.
        let is_pattern = matches!(note, Some(Note::Fade { .. }));
        Facts {
            has_hidden_ends: hides_ends || !is_pattern && all().any(|facts| facts.has_hidden_ends),
            field: self.common_field(operands).unwrap_or(value.value),
            details,
            sides: self.sides(value, op, operands),
            is_noisy,
            usual_range: value.bounds().within(usual_range),
        }
    }

    /// The field of all those `values` that vary, if they have one in common.
    fn common_field(&self, values: &[Traced<'a>]) -> Option<Value> {
        let mut fields = values.iter().filter(|it| it.varies()).map(|it| self.0[&it.value].field);
        fields.next().filter(|&first| fields.all(|field| field == first))
    }

    fn sides(&self, value: Traced<'a>, op: Op, operands: &[Traced<'a>]) -> Option<Sides<'a>> {
        let of = |operand: &Traced| self.0[&operand.value].sides;
        match op {
            Op::Mark(_) => {
                let is_own = match Note::on(value) {
                    Some(Note::Edge { .. } | Note::Edges { .. }) => of(&operands[0]).is_none(),
                    Some(Note::Fade { .. }) => true,
                    _ => false,
                };
                if is_own && is_zero_or_one(value) {
                    return Some(Sides {
                        mask: value,
                        values: [0.0, 1.0].map(|it| value.constant(it)),
                    });
                }
                of(&operands[0])
            }
            Op::Primitive(_) => {
                let mask = operands.iter().find_map(of)?.mask;
                let side = |side: usize| {
                    let operands = operands.iter().map(|operand| match of(operand) {
                        Some(sides) => (sides.mask == mask).then_some(sides.values[side]),
                        None => (!operand.varies()).then_some(*operand),
                    });
                    Some(value.tracer.push(op, &operands.collect::<Option<Vec<_>>>()?))
                };
                Some(Sides { mask, values: [side(0)?, side(1)?] })
            }
            _ => None,
        }
    }
}

/// The values whose contours the edges noted on `value` follow.
fn edge_values(value: Traced<'_>) -> Vec<Traced<'_>> {
    match Note::on(value) {
        Some(Note::Edge { distance, .. }) => vec![distance],
        Some(Note::Edges { across, .. }) => across.into_iter().filter(|it| it.varies()).collect(),
        _ => Vec::new(),
    }
}

fn is_zero_or_one(value: Traced) -> bool {
    let (op, operands) = instruction(unmarked(value, |_| false));
    op == Op::Primitive(Primitive::IfLess)
        && operands[2..].iter().all(|side| matches!(side.known(), Some(0.0 | 1.0)))
}
