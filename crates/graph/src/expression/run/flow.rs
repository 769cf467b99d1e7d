//! Statements and control flow.
//!
//! A condition that differs from sample to sample runs both sides, whose variables are then joined by
//! selects. Samples that leave early are set aside with their variables, and joined in again where they
//! were bound for. The rest go on with exact values, so a loop's counter stays known after a `break`.

use matgraph_ir::build::Traced;

use super::{Departure, Halt, Machine, Ran, Variables, fail, fit};
use crate::expression::syntax::{Exit, Loop, Statement, Term};
use crate::expression::value::{Scalar, Type, Value, and, not, or};
use crate::expression::{Error, Span};
use crate::limits;

impl<'a> Machine<'a, '_> {
    /// Runs a function's statements or the script's, and gives what they return.
    pub(super) fn body(&mut self, statements: &[Statement]) -> Ran<Option<Value<'a>>> {
        self.block(statements)?;
        Ok(self.arrive(Exit::Return, 0))
    }

    fn is_reached(&self) -> bool {
        self.path.known() != Some(0.0)
    }

    fn block(&mut self, statements: &[Statement]) -> Ran<()> {
        for statement in statements {
            if !self.is_reached() {
                break;
            }
            self.steps += 1;
            self.execute(statement)?;
        }
        Ok(())
    }

    fn execute(&mut self, statement: &Statement) -> Ran<()> {
        match statement {
            Statement::Declare(slot, name, None) => {
                let kind = self.kind(name, None)?;
                *self.variable(*slot) = Some(self.zero(kind));
            }
            Statement::Declare(slot, name, Some(term)) => {
                let value = self.evaluate(term)?;
                let kind = self.kind(name, value.kind.length)?;
                *self.variable(*slot) = Some(fit(value, kind, &term.span)?);
            }
            Statement::Evaluate(term) => drop(self.evaluate(term)?),
            Statement::Block(statements) => {
                self.depth += 1;
                self.block(statements)?;
                self.depth -= 1;
            }
            Statement::If(term, sides) => {
                let condition = self.truth(term)?;
                self.step(&term.span, |machine| {
                    machine.branch(condition, |machine, side| machine.execute(&sides[side]))
                })?;
            }
            Statement::Loop(repeated) => {
                self.step(&repeated.span, |machine| machine.repeat(repeated))?
            }
            Statement::Leave(Exit::Return, term, span) => {
                let result = self.returned(term.as_ref(), span)?;
                self.depart(Exit::Return, self.constant(1.0), Some(result));
            }
            Statement::Leave(exit, ..) => self.depart(*exit, self.constant(1.0), None),
        }
        Ok(())
    }

    fn returned(&mut self, term: Option<&Term>, span: &Span) -> Ran<Value<'a>> {
        let mut value = term.map_or(Ok(Value::void()), |term| self.evaluate(term))?;
        let span = term.map_or(span, |term| &term.span);
        if self.running.is_empty() {
            if !value.kind.is_plain() {
                return fail(
                    span,
                    format!("the result must be a number or a vector, not {}", value.kind),
                );
            }
            value.kind = value.kind.of(Scalar::Float);
        }
        let kind = *self.result.get_or_insert(value.kind);
        fit(value, kind, span)
    }

    pub(super) fn truth(&mut self, term: &Term) -> Ran<Traced<'a>> {
        Ok(fit(self.evaluate(term)?, Type::BOOL, &term.span)?.parts[0])
    }

    /// Runs side 0 where `condition` holds, and side 1 elsewhere. Gives the results of those that ran.
    pub(super) fn branch<T>(
        &mut self,
        condition: Traced<'a>,
        mut run: impl FnMut(&mut Self, usize) -> Ran<T>,
    ) -> Ran<Vec<T>> {
        if let Some(known) = condition.known() {
            return Ok(vec![run(self, usize::from(known == 0.0))?]);
        }
        let (before, entry, departed) = (self.snapshot(), self.path, self.departures.len());
        self.path = and(entry, condition);
        let then = run(self, 0)?;
        let (variables, path) = (std::mem::replace(&mut self.variables, before), self.path);
        self.path = and(entry, not(condition));
        let otherwise = run(self, 1)?;
        if !self.is_reached() {
            self.variables = variables;
        } else if path.known() != Some(0.0) {
            self.join(condition, variables);
        }
        self.path = if self.departures.len() == departed { entry } else { or(path, self.path) };
        Ok(vec![then, otherwise])
    }

    fn snapshot(&mut self) -> Variables<'a> {
        self.steps += self.variables.len() / 8;
        self.variables.clone()
    }

    /// Takes the values in `others` where `condition` holds.
    fn join(&mut self, condition: Traced<'a>, others: Variables<'a>) {
        for (own, other) in self.variables.iter_mut().zip(others) {
            // A variable that only one side has is out of scope.
            if let (Some(own), Some(other)) = (own, other)
                && own.kind == other.kind
            {
                self.steps += own.parts.len() / 8;
                *own = other.or(condition, own);
            }
        }
    }

    /// Sets aside the samples here for which `condition` holds.
    fn depart(&mut self, exit: Exit, condition: Traced<'a>, result: Option<Value<'a>>) {
        let (path, variables) = (and(self.path, condition), self.snapshot());
        self.departures.push(Departure { exit, path, variables, result });
        self.path = and(self.path, not(condition));
    }

    /// Joins in the samples that have left by `exit` since there were `first` departures, and gives
    /// what they returned.
    fn arrive(&mut self, exit: Exit, first: usize) -> Option<Value<'a>> {
        let arrived: Vec<_> = self.departures.extract_if(first.., |it| it.exit == exit).collect();
        let mut joined: Option<Value> = None;
        for Departure { path, variables, result, .. } in arrived.into_iter().rev() {
            if self.is_reached() {
                self.join(path, variables)
            } else {
                self.variables = variables
            }
            self.path = or(path, self.path);
            joined = result
                .map(|result| joined.as_ref().map_or(result.clone(), |rest| result.or(path, rest)));
        }
        joined
    }

    fn repeat(&mut self, Loop { span, condition, tests_first, body, step }: &Loop) -> Ran<()> {
        let (entry, departed) = (self.path, self.departures.len());
        let mut is_counted = condition.is_some();
        for turn in 0.. {
            if let Some(term) = condition.as_ref().filter(|_| *tests_first || turn > 0) {
                let goes_on = self.truth(term)?;
                is_counted &= goes_on.known().is_some();
                if goes_on.known() != Some(1.0) {
                    self.depart(Exit::Break, not(goes_on), None);
                }
            }
            if !self.is_reached() {
                break;
            } else if turn == limits::EXPRESSION_TURNS {
                return Err(endless(span, is_counted));
            }
            let (start, before) = (self.path, self.departures.len());
            match self.execute(body) {
                Err(Halt::Error(_)) if !is_counted && self.is_over_limit() => {
                    return Err(endless(span, false));
                }
                other => other?,
            }
            self.arrive(Exit::Continue, before);
            if self.departures.len() == before {
                self.path = start;
            }
            if !self.is_reached() {
                break;
            }
            step.iter().try_for_each(|step| self.evaluate(step).map(drop))?;
            self.steps += 1;
            if self.is_over_limit() {
                return Err(endless(span, is_counted));
            }
        }
        self.arrive(Exit::Break, departed);
        if self.departures.len() == departed {
            self.path = entry;
        }
        Ok(())
    }
}

fn endless(span: &Span, is_counted: bool) -> Halt {
    let (turns, steps) = (limits::EXPRESSION_TURNS, limits::EXPRESSION_STEPS);
    Halt::Error(match is_counted {
        true => Error::new(
            span,
            format!(
                "this loop has no bound within the limit of {turns} turns, or {steps} steps in all"
            ),
        ),
        false => Error::new(span, "this loop has no bound that is known when compiling")
            .with_help("count up to a constant, and leave early with `break`"),
    })
}
