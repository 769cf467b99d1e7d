//! Calls of the code's own functions, of built-in ones, and of inputs.

use super::{Halt, Machine, Ran, fail, fit};
use crate::expression::syntax::{Function, Term};
use crate::expression::value::{Scalar, Type, Value};
use crate::expression::{Error, Span, functions};
use crate::limits;

impl<'a, 's> Machine<'a, 's> {
    pub(super) fn call(&mut self, name: &str, terms: &[Term], span: &Span) -> Ran<Value<'a>> {
        let overloads = self.script.program.functions.get(name).map_or(&[][..], Vec::as_slice);
        // What may be written back is found just once, as its index may have an effect.
        let (mut arguments, mut places) = (Vec::new(), Vec::new());
        for (at, term) in terms.iter().enumerate() {
            self.steps += overloads.len();
            let mut alike = overloads.iter().filter(|it| it.parameters.len() == terms.len());
            let place =
                alike.any(|it| it.parameters[at].is_out).then(|| self.place(term).ok()).flatten();
            arguments.push(match &place {
                Some(place) => self.read(place),
                None => self.evaluate(term)?,
            });
            places.push(place);
        }
        // An exact match comes first, then one that takes floats for integers, then a built-in one.
        let takes = |function: &&Function, test: fn(Type, Type) -> bool| {
            let mut pairs = function.parameters.iter().zip(&arguments);
            function.parameters.len() == arguments.len()
                && pairs.all(|(it, given)| {
                    it.kind.length.is_some() == given.kind.length.is_some()
                        && test(Type { length: None, ..given.kind }, it.kind.element)
                })
        };
        let exact = overloads.iter().find(|it| takes(it, |given, wanted| given == wanted));
        if let Some(function) = exact.or_else(|| overloads.iter().find(|it| takes(it, Type::fits)))
        {
            let (result, outputs) = self.inline((name, function), arguments, span)?;
            for (((parameter, place), term), output) in
                function.parameters.iter().zip(places).zip(terms).zip(outputs)
            {
                if parameter.is_out {
                    let place = place.map_or_else(|| self.place(term), Ok)?;
                    self.write(&place, &fit(output, place.1.kind, &term.span)?);
                }
            }
            return Ok(result);
        }
        if let Some((index, ..)) = self
            .script
            .inputs
            .get_full(name)
            .filter(|_| overloads.is_empty() && !functions::exists(name))
        {
            return self.sample(index, &arguments, span);
        }
        functions::call(self.host, name, &arguments).map_or_else(
            || {
                let kinds: Vec<String> = arguments.iter().map(|it| it.kind.to_string()).collect();
                fail(span, format!("`{name}` cannot take ({})", kinds.join(", ")))
            },
            Ok,
        )
    }

    /// Gives the function's result, and its parameters as it left them.
    fn inline(
        &mut self,
        (name, function): (&str, &'s Function),
        arguments: Vec<Value<'a>>,
        span: &Span,
    ) -> Ran<(Value<'a>, Vec<Value<'a>>)> {
        if self.running.iter().any(|&running| std::ptr::eq(running, function)) {
            let error =
                Error::new(span, format!("`{name}` calls itself, and recursion is not supported"));
            return Err(error.with_help("use a loop").into());
        }
        let (frame, one) = (self.variables.len(), self.constant(1.0));
        self.variables.resize(frame + function.slots, None);
        self.steps += function.slots / 8;
        self.running.push(function);
        let outer = (
            std::mem::replace(&mut self.frame, frame),
            std::mem::replace(&mut self.path, one),
            self.result,
        );
        let departures = std::mem::take(&mut self.departures);
        for (at, (parameter, argument)) in function.parameters.iter().zip(arguments).enumerate() {
            let kind = self.kind(&parameter.kind, argument.kind.length)?;
            let value = fit(argument, kind, span)?;
            self.variables[frame + at] =
                Some(if parameter.is_in { value } else { self.zero(kind) });
        }
        let kind = function.result.as_ref().map_or(Ok(Type::VOID), |name| self.kind(name, None))?;
        self.result = Some(kind);
        let result = self.body(&function.body)?.unwrap_or_else(|| self.zero(kind));
        self.running.pop();
        ((self.frame, self.path, self.result), self.departures) = (outer, departures);
        Ok((
            result,
            self.variables.drain(frame..).take(function.parameters.len()).flatten().collect(),
        ))
    }

    fn sample(&mut self, input: usize, arguments: &[Value<'a>], span: &Span) -> Ran<Value<'a>> {
        self.samples += 1;
        match arguments {
            _ if self.samples > limits::EXPRESSION_SAMPLES => fail(
                span,
                format!(
                    "the code is over the limit of {} samples of its inputs",
                    limits::EXPRESSION_SAMPLES
                ),
            ),
            [position]
                if (2..=3).any(|rows| position.kind.fits(Type::vector(Scalar::Float, rows))) =>
            {
                Ok(Value::floats(
                    &self.host.input(input, Some(&position.parts)).ok_or(Halt::Waiting)?,
                ))
            }
            _ => fail(span, "an input is sampled at one position, a `vec2` or a `vec3`".to_owned()),
        }
    }
}
