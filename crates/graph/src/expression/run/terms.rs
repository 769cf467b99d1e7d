//! Terms, and the places that can be assigned to.

use matgraph_ir::build::Traced;

use super::{Machine, Ran, fail, fit};
use crate::expression::constructors::construct;
use crate::expression::operators::{self, compare};
use crate::expression::syntax::{Operator, Slot, Term, TermKind};
use crate::expression::value::{Scalar, Type, Value, and, choose, not, or};
use crate::expression::{Error, Span};

/// Some parts of a value, of the type `kind`.
pub(super) struct Parts<'a> {
    pub(super) kind: Type,
    /// Which they are, each way with where it holds. A varying index gives more than one.
    ways: Vec<(Traced<'a>, Vec<usize>)>,
}

/// Some parts of a variable.
pub(super) type Place<'a> = (Slot, Parts<'a>);

impl<'a> Parts<'a> {
    fn read(&self, whole: &Value<'a>) -> Value<'a> {
        let (first, rest) = self.ways.split_first().expect("there is a way");
        Value::new(self.kind, |at| {
            rest.iter().fold(whole.parts[first.1[at]], |other, (holds, way)| {
                choose(*holds, whole.parts[way[at]], other)
            })
        })
    }
}

impl<'a> Machine<'a, '_> {
    pub(super) fn evaluate(&mut self, term: &Term) -> Ran<Value<'a>> {
        let value = self.step(&term.span, |machine| machine.value(term))?;
        self.steps += value.parts.len() / 8;
        Ok(value)
    }

    fn value(&mut self, Term { kind, span }: &Term) -> Ran<Value<'a>> {
        Ok(match kind {
            &TermKind::Literal(number, scalar) => {
                Value::new(Type::vector(scalar, 1), |_| self.constant(number))
            }
            TermKind::Variable { slot, .. } => self.load(*slot, span)?,
            TermKind::Negate(operand) => {
                let value = self.evaluate(operand)?;
                if operators::common_type(&[&value]).is_none() {
                    return fail(span, format!("{} cannot be negated", value.kind));
                }
                Value::new(value.kind, |at| -value.parts[at])
            }
            TermKind::Not(operand) => {
                let truth = not(self.truth(operand)?);
                Value::new(Type::BOOL, |_| truth)
            }
            TermKind::Chain(first, rest) => {
                let value = self.evaluate(first)?;
                rest.iter().try_fold(value, |value, (operator, term)| {
                    self.binary(value, operator, term, &first.span)
                })?
            }
            TermKind::Choice(terms) => self.choice(terms, span)?,
            TermKind::Assign { operator, sides, gives_old } => {
                self.assign(*operator, sides, *gives_old)?
            }
            TermKind::Swizzle(whole, _) | TermKind::Length(whole) => {
                self.member(whole, kind, span)?
            }
            TermKind::Index(terms) => self.member(&terms[0], kind, span)?,
            TermKind::Construct(name, terms) => {
                let (kind, arguments) =
                    (self.kind(name, Some(terms.len().max(1)))?, self.all(terms)?);
                construct(kind, &arguments).or_else(|message| fail(span, message))?
            }
            TermKind::Call(name, terms) => self.call(name, terms, span)?,
        })
    }

    pub(super) fn all(&mut self, terms: &[Term]) -> Ran<Vec<Value<'a>>> {
        terms.iter().map(|term| self.evaluate(term)).collect()
    }

    fn load(&mut self, slot: Slot, span: &Span) -> Ran<Value<'a>> {
        self.variable(slot)
            .clone()
            .map_or_else(|| fail(span, "this is used before it has a value".to_owned()), Ok)
    }

    fn binary(
        &mut self,
        left: Value<'a>,
        operator: Operator,
        right: &Term,
        left_span: &Span,
    ) -> Ran<Value<'a>> {
        if operator == "," {
            return self.evaluate(right);
        } else if !matches!(operator, "&&" | "||") {
            return apply(operator, &left, &self.evaluate(right)?, &right.span);
        }
        let left = fit(left, Type::BOOL, left_span)?.parts[0];
        let is_needed = if operator == "&&" { left } else { not(left) };
        let found =
            self.branch(
                is_needed,
                |machine, side| if side == 0 { machine.truth(right) } else { Ok(left) },
            )?[0];
        Ok(Value::new(Type::BOOL, |_| {
            if operator == "&&" { and(left, found) } else { or(left, found) }
        }))
    }

    fn choice(&mut self, [condition, sides @ ..]: &[Term; 3], span: &Span) -> Ran<Value<'a>> {
        let condition = self.truth(condition)?;
        // Both sides decide the type, so that `c ? 1 : 0.5` is a float however much is known.
        let mut values = self.branch(condition, |machine, side| machine.evaluate(&sides[side]))?;
        if let Some(known) = condition.known().filter(|_| values[0].kind.scalar == Scalar::Int) {
            let (variables, skipped) = (self.variables.clone(), usize::from(known != 0.0));
            values.insert(skipped, self.evaluate(&sides[skipped])?);
            self.variables = variables;
        }
        let [then, otherwise] = &values[..] else { return Ok(values.remove(0)) };
        let kind = if then.kind.fits(otherwise.kind) { otherwise.kind } else { then.kind };
        if !otherwise.kind.fits(kind) {
            return fail(
                span,
                format!("the sides of `?:` are {} and {}", then.kind, otherwise.kind),
            );
        }
        Ok(Value { kind, ..then.or(condition, otherwise) })
    }

    fn member(&mut self, whole: &Term, selector: &TermKind, span: &Span) -> Ran<Value<'a>> {
        let whole = self.evaluate(whole)?;
        if let (TermKind::Length(_), Some((_, count))) = (selector, whole.kind.element()) {
            return Ok(Value::new(Type::vector(Scalar::Int, 1), |_| self.constant(count as f32)));
        }
        let all = self.whole(whole.kind);
        Ok(self.narrow(all, selector, span)?.read(&whole))
    }

    fn whole(&self, kind: Type) -> Parts<'a> {
        Parts { kind, ways: vec![(self.constant(1.0), (0..kind.size()).collect())] }
    }

    /// The parts that a swizzle or an index takes.
    fn narrow(
        &mut self,
        Parts { kind, ways }: Parts<'a>,
        selector: &TermKind,
        span: &Span,
    ) -> Ran<Parts<'a>> {
        match (selector, kind.element()) {
            (TermKind::Swizzle(_, picked), _)
                if kind.is_plain() && picked.iter().all(|&at| at < kind.rows) =>
            {
                let ways = ways
                    .into_iter()
                    .map(|(holds, way)| (holds, picked.iter().map(|&at| way[at]).collect()));
                Ok(Parts { kind: Type { rows: picked.len(), ..kind }, ways: ways.collect() })
            }
            (TermKind::Index(terms), Some((kind, count))) => {
                let index =
                    fit(self.evaluate(&terms[1])?, Type::vector(Scalar::Int, 1), &terms[1].span)?
                        .parts[0];
                if matches!(terms[1].kind, TermKind::Literal(at, _) if at >= count as f32) {
                    return fail(&terms[1].span, format!("the index must be less than {count}"));
                }
                let (index, size, mut narrowed) =
                    (index.between(0.0, count as f32 - 1.0), kind.size(), Vec::new());
                let places = index.known().map_or(0..count, |at| at as usize..at as usize + 1);
                for (at, (holds, way)) in
                    places.flat_map(|at| ways.iter().map(move |way| (at, way)))
                {
                    let is_there = compare("==", index, self.constant(at as f32));
                    narrowed.push((and(*holds, is_there), way[at * size..][..size].to_vec()));
                }
                self.steps += narrowed.len() * size;
                Ok(Parts { kind, ways: narrowed })
            }
            _ => fail(span, format!("{kind} has no such part")),
        }
    }

    pub(super) fn place(&mut self, Term { kind, span }: &Term) -> Ran<Place<'a>> {
        let whole = match kind {
            TermKind::Variable { slot, is_constant: false } => {
                let kind = self.load(*slot, span)?.kind;
                self.steps += kind.size() / 8;
                return Ok((*slot, self.whole(kind)));
            }
            TermKind::Variable { .. } => {
                return fail(span, "a constant cannot be changed".to_owned());
            }
            TermKind::Swizzle(whole, picked)
                if (1..picked.len()).all(|at| !picked[..at].contains(&picked[at])) =>
            {
                whole
            }
            TermKind::Index(terms) => &terms[0],
            _ => return fail(span, "this cannot be assigned to".to_owned()),
        };
        let (slot, parts) = self.step(span, |machine| machine.place(whole))?;
        Ok((slot, self.narrow(parts, kind, span)?))
    }

    pub(super) fn read(&mut self, (slot, parts): &Place<'a>) -> Value<'a> {
        parts.read(self.variable(*slot).as_ref().expect("a place has a value"))
    }

    pub(super) fn write(&mut self, (slot, parts): &Place<'a>, value: &Value<'a>) {
        let whole = self.variable(*slot).as_mut().expect("a place has a value");
        let all = std::rc::Rc::make_mut(&mut whole.parts);
        for (holds, way) in &parts.ways {
            way.iter()
                .zip(&*value.parts)
                .for_each(|(&at, &new)| all[at] = choose(*holds, new, all[at]));
        }
    }

    fn assign(
        &mut self,
        operator: Option<Operator>,
        [target, source]: &[Term; 2],
        gives_old: bool,
    ) -> Ran<Value<'a>> {
        let (place, given) = (self.place(target)?, self.evaluate(source)?);
        let old = self.read(&place);
        let new = operator
            .map_or(Ok(given.clone()), |operator| apply(operator, &old, &given, &source.span))?;
        let new = fit(new, old.kind, &source.span)?;
        self.write(&place, &new);
        Ok(if gives_old { old } else { new })
    }
}

fn apply<'a>(operator: Operator, a: &Value<'a>, b: &Value<'a>, span: &Span) -> Ran<Value<'a>> {
    operators::apply(operator, a, b).ok_or_else(|| {
        let error = Error::new(span, format!("`{operator}` cannot take {} and {}", a.kind, b.kind));
        let help = match operator {
            "%" => "for floats, write `mod(a, b)`",
            _ if [a, b].iter().any(|it| it.kind.scalar == Scalar::Bool) => {
                "`float(…)` makes a number of a `bool`"
            }
            "<" | ">" | "<=" | ">=" => "compare one part, or call `lessThan` or `step`",
            _ => "take as many parts of each, as with `.xy`",
        };
        error.with_help(help).into()
    })
}
