//! The preprocessor: `#define`, `#undef`, `#ifdef`, `#ifndef`, `#else` and `#endif`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Error;
use super::tokens::{Kind, Token};
use crate::limits;

struct Macro<'c> {
    /// `None` for a constant.
    parameters: Option<Vec<&'c str>>,
    body: Vec<Token<'c>>,
}

#[derive(Default)]
struct Preprocessor<'c> {
    macros: FxHashMap<&'c str, Rc<Macro<'c>>>,
    /// For each open `#ifdef`, whether its lines are kept.
    conditions: Vec<bool>,
    /// The macros that are being expanded, which stay as they are within themselves.
    open: Vec<&'c str>,
    tokens_made: usize,
}

pub(super) fn expand(tokens: Vec<Token<'_>>) -> Result<Vec<Token<'_>>, Box<Error>> {
    let (mut preprocessor, mut expanded, mut rest) =
        (Preprocessor::default(), Vec::new(), &tokens[..]);
    let is_directive = |token: &Token| token.starts_line && token.text == "#";
    while let [first, others @ ..] = rest {
        let ends =
            |next: &Token| if is_directive(first) { next.starts_line } else { is_directive(next) };
        let part;
        (part, rest) = rest.split_at(1 + others.iter().position(ends).unwrap_or(others.len()));
        if is_directive(first) {
            preprocessor.directive(part)?;
        } else if preprocessor.is_keeping() {
            preprocessor.replace(part, &mut expanded, 0)?;
        }
    }
    match tokens.last().filter(|_| !preprocessor.conditions.is_empty()) {
        Some(last) => Err(Error::new(&last.span, "an `#endif` is missing")),
        None => Ok(expanded),
    }
}

impl<'c> Preprocessor<'c> {
    fn is_keeping(&self) -> bool {
        !self.conditions.contains(&false)
    }

    fn directive(&mut self, line: &[Token<'c>]) -> Result<(), Box<Error>> {
        let [_, directive, rest @ ..] = line else { return Ok(()) };
        match (directive.text, rest, &mut self.conditions[..]) {
            ("ifdef" | "ifndef", [name], open) if open.len() < limits::EXPRESSION_NESTING => {
                self.conditions
                    .push(self.macros.contains_key(name.text) == (directive.text == "ifdef"));
            }
            ("else", [], [.., last]) => *last = !*last,
            ("endif", [], [_, ..]) => drop(self.conditions.pop()),
            ("version" | "extension" | "pragma" | "line", ..) => {}
            ("define" | "undef" | "error" | "include", _, open) if open.contains(&false) => {}
            ("undef", [name], _) => drop(self.macros.remove(name.text)),
            ("define", [name, body @ ..], _) if name.kind == Kind::Word => {
                // A space before the bracket makes it part of a constant.
                let has_list =
                    body.first().is_some_and(|it| it.text == "(" && it.span.start == name.span.end);
                let end = body.iter().position(|token| token.text == ")").filter(|_| has_list);
                let parameters = end.map(|end| {
                    body[..end]
                        .iter()
                        .filter(|it| it.kind == Kind::Word)
                        .map(|it| it.text)
                        .collect()
                });
                let body = body[end.map_or(0, |end| end + 1)..].to_vec();
                self.macros.insert(name.text, Rc::new(Macro { parameters, body }));
            }
            (other, ..) => {
                let error =
                    Error::new(&directive.span, format!("this `#{other}` is not supported"));
                return Err(error.with_help(
                    "there are `#define`, `#undef`, `#ifdef`, `#ifndef`, `#else` and `#endif`",
                ));
            }
        }
        Ok(())
    }

    fn replace(
        &mut self,
        mut rest: &[Token<'c>],
        out: &mut Vec<Token<'c>>,
        depth: usize,
    ) -> Result<(), Box<Error>> {
        while let [token, others @ ..] = rest {
            rest = others;
            self.count(token, 1, depth)?;
            let is_call = others.first().is_some_and(|next| next.text == "(");
            let found = self.macros.get(token.text).filter(|it| is_call || it.parameters.is_none());
            let Some(found) = found.filter(|_| !self.open.contains(&token.text)).cloned() else {
                out.push(token.clone());
                continue;
            };
            let mut arguments = FxHashMap::default();
            if let Some(parameters) = &found.parameters {
                let given =
                    split_arguments(&mut rest).filter(|given| given.len() == parameters.len());
                let wrong = || {
                    Error::new(
                        &token.span,
                        format!("`{}` takes {} arguments", token.text, parameters.len()),
                    )
                };
                for (&name, given) in parameters.iter().zip(given.ok_or_else(wrong)?) {
                    self.replace(given, arguments.entry(name).or_default(), depth + 1)?;
                }
            }
            let mut body = Vec::new();
            for part in &found.body {
                let parts =
                    arguments.get(part.text).map_or(std::slice::from_ref(part), Vec::as_slice);
                self.count(token, 1 + parts.len(), depth)?;
                body.extend_from_slice(parts);
            }
            self.open.push(token.text);
            self.replace(&body, out, depth + 1)?;
            self.open.pop();
        }
        Ok(())
    }

    fn count(&mut self, token: &Token, tokens: usize, depth: usize) -> Result<(), Box<Error>> {
        self.tokens_made += tokens;
        let (most, deepest) = (limits::EXPRESSION_TOKENS, limits::EXPRESSION_NESTING);
        if self.tokens_made > most {
            Err(Error::new(
                &token.span,
                format!("with its macros written out, the code is over the limit of {most} tokens"),
            ))
        } else if depth > deepest {
            Err(Error::new(
                &token.span,
                format!("macros are nested past the limit of {deepest} levels"),
            ))
        } else {
            Ok(())
        }
    }
}

/// Takes a bracketed list off the start of `rest`, unless it has no end.
fn split_arguments<'t, 'c>(rest: &mut &'t [Token<'c>]) -> Option<Vec<&'t [Token<'c>]>> {
    let (tokens, mut arguments, mut depth, mut start) = (*rest, Vec::new(), 0, 1);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        if depth == 0 && at > 1 || depth == 1 && token.text == "," {
            arguments.push(&tokens[std::mem::replace(&mut start, at + 1)..at]);
        }
        if depth == 0 {
            *rest = &tokens[at + 1..];
            return Some(arguments);
        }
    }
    None
}
