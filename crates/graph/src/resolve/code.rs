//! An expression's code, checked against the node's inputs.

use std::rc::Rc;

use super::{Resolver, Scope};
use crate::expression::{self, Script};
use crate::lower::flat::{Argument, Code, Expression, path};
use crate::problem::{Lines, suggestion};
use crate::{Node, Problem, limits};

impl<'g> Resolver<'g> {
    pub(super) fn code(
        &mut self,
        scope: &Scope<'g>,
        node: &'g Node,
        text: &str,
    ) -> Option<Argument> {
        let place = |key| path(scope.group, &["nodes", node.name(), key]);
        let mut given = indexmap::IndexMap::new();
        for (key, input) in node.inputs().iter().filter(|(key, _)| *key != "code") {
            given.insert(
                key.as_str(),
                self.value(scope, &place(key), input)
                    .filter(|it| self.is_no_material(&place(key), it)),
            );
        }
        if self.steps > limits::ALL_EXPRESSION_STEPS {
            let message = format!(
                "the expressions are over the limit of {} steps in all",
                limits::ALL_EXPRESSION_STEPS
            );
            return self.fail(&[], message, None);
        }
        let (lines, place) = (std::cell::LazyCell::new(|| Lines::new(text)), place("code"));
        let report = |resolver: &mut Self, expression::Error { span, message, help }| {
            let at = lines.location(span.clone());
            let message =
                format!("{message}, at line {}, column {} of the code", at.line, at.column);
            resolver.report.add(Problem {
                help,
                code: Some(span),
                ..Problem::error(&place, message)
            });
        };
        // A refusal may have taken as long as any code may.
        let refuse = |resolver: &mut Self, error: Box<expression::Error>| {
            resolver.steps += if error.message.contains("limit") || error.message.contains("bound")
            {
                limits::EXPRESSION_STEPS
            } else {
                0
            };
            report(resolver, *error);
        };
        let script = Script::parse(text).map_err(|error| refuse(self, error)).ok()?;
        self.steps += script.tokens;
        let missing = script.inputs.iter().filter(|(name, _)| !given.contains_key(&***name));
        for (name, free) in missing.take(8) {
            let help = Some(help_for(name, free.is_called, &script, given.keys().copied()));
            report(
                self,
                expression::Error {
                    span: free.span.clone(),
                    message: format!("`{name}` is not defined"),
                    help,
                },
            );
        }
        let inputs: Vec<Expression> =
            script.inputs.keys().map(|name| given.get(&**name)?.clone()).collect::<Option<_>>()?;
        let constants = |input: &Expression| {
            let part = |at| {
                if let Some(Expression::Constant(number)) = input.part(at) {
                    Some(number as f32)
                } else {
                    None
                }
            };
            (0..input.width()).map(part).collect()
        };
        let checked = script.check(
            &inputs.iter().map(constants).collect::<Vec<_>>(),
            self.graph.domain.dimensions(),
        );
        let checked = checked.map_err(|error| refuse(self, error)).ok()?;
        self.steps += checked.steps;
        let unused = given
            .keys()
            .filter(|key| !script.inputs.contains_key(**key))
            .map(|&key| key.to_owned())
            .collect();
        Some(Argument::Code(Rc::new(Code { script, inputs, unused, width: checked.width })))
    }
}

fn help_for<'a>(
    name: &str,
    is_called: bool,
    script: &'a Script,
    given: impl Iterator<Item = &'a str>,
) -> String {
    if let Some(hint) = expression::hint(name) {
        return hint.to_owned();
    }
    let built_in: Vec<&str> =
        if is_called { Script::functions().collect() } else { vec!["position", "time"] };
    let defined = script.defined.iter().map(|name| &**name).take(1000);
    let closest = Some(suggestion(name, given.take(1000).chain(defined).chain(built_in)))
        .filter(|it| it.starts_with("did"));
    closest.unwrap_or_else(|| format!("declare it, or give the node an input \"{name}\""))
}
