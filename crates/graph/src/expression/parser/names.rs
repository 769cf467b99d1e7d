//! Scopes, and the names that the code leaves free.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Parsed;
use crate::expression::syntax::{Program, Slot, TermKind};
use crate::expression::tokens::Token;
use crate::expression::{Error, FreeName, Script, functions};

/// One use of a name that no scope has.
struct Use<'c> {
    token: Token<'c>,
    is_call: bool,
    /// Whether it lies within the brackets of a call to an input.
    is_in_sample: bool,
}

#[derive(Default)]
pub(super) struct Names<'c> {
    /// From the outermost in: each variable's slot, and whether it is constant.
    scopes: Vec<FxHashMap<&'c str, (Slot, bool)>>,
    globals: usize,
    /// The function that is being parsed, and its slots so far.
    function: Option<(&'c str, usize)>,
    free: FxHashMap<&'c str, usize>,
    /// By the function that they are in. Those outside any are under "".
    uses: FxHashMap<&'c str, Vec<Use<'c>>>,
    defined: Vec<Box<str>>,
    pub(super) open_samples: usize,
}

impl<'c> Names<'c> {
    pub(super) fn open_scope(&mut self) {
        self.scopes.push(FxHashMap::default());
    }

    pub(super) fn close_scope(&mut self) {
        self.scopes.pop();
    }

    pub(super) fn open_function(&mut self, name: &'c str) {
        self.function = Some((name, 0));
        self.uses.entry(name).or_default();
        self.defined.push(name.into());
        self.open_scope();
    }

    /// Gives its number of slots.
    pub(super) fn close_function(&mut self) -> usize {
        self.close_scope();
        self.function.take().map_or(0, |(_, slots)| slots)
    }

    pub(super) fn next_slot(&mut self) -> Slot {
        match &mut self.function {
            Some((_, slots)) => Slot::Local(std::mem::replace(slots, *slots + 1)),
            None => {
                self.globals += 1;
                Slot::Global(self.globals - 1)
            }
        }
    }

    pub(super) fn declare(&mut self, name: &Token<'c>, is_constant: bool) -> Parsed<Slot> {
        let slot = self.next_slot();
        self.defined.push(name.text.into());
        match self
            .scopes
            .last_mut()
            .expect("a scope is open")
            .insert(name.text, (slot, is_constant))
        {
            None => Ok(slot),
            Some(_) => Err(Error::new(&name.span, format!("`{}` is declared twice", name.text))),
        }
    }

    /// A name that no scope has is a global that starts as the input of that name.
    pub(super) fn variable(&mut self, name: &Token<'c>) -> TermKind {
        let known = self.scopes.iter().rev().find_map(|scope| scope.get(name.text)).copied();
        let (slot, is_constant) = known.unwrap_or_else(|| {
            self.note(name, false);
            let slot = *self.free.entry(name.text).or_insert(self.globals);
            self.globals = self.globals.max(slot + 1);
            (Slot::Global(slot), false)
        });
        TermKind::Variable { slot, is_constant }
    }

    /// Notes a call, and says whether it seems to be of an input.
    pub(super) fn call(&mut self, name: &Token<'c>) -> bool {
        self.note(name, true);
        !self.uses.contains_key(name.text) && !functions::exists(name.text)
    }

    fn note(&mut self, name: &Token<'c>, is_call: bool) {
        let uses = self.uses.entry(self.function.map_or("", |(name, _)| name)).or_default();
        uses.push(Use { token: name.clone(), is_call, is_in_sample: self.open_samples > 0 });
    }

    /// Only the functions that are called count, so a pasted file may hold others.
    pub(super) fn finish(mut self, mut program: Program, tokens: usize) -> Parsed<Script> {
        let (mut reached, mut pending) = (Vec::new(), vec![""]);
        while let Some(function) = pending.pop() {
            for each in self.uses.remove(function).unwrap_or_default() {
                let is_own = each.is_call && program.functions.contains_key(each.token.text);
                if is_own { pending.push(each.token.text) } else { reached.push(each) }
            }
        }
        reached.sort_by_key(|each| each.token.span.start);
        let (mut inputs, mut read) = (IndexMap::<Box<str>, FreeName>::new(), FxHashSet::default());
        let mut draws = false;
        for Use { token: Token { text, span, .. }, is_call, is_in_sample } in reached {
            if is_call {
                functions::refuse(text, &span)?;
            } else if read.insert(text) {
                program.given.push((text.into(), self.free[text]));
            }
            draws |= !is_call && text == "position" && !is_in_sample;
            let is_given =
                if is_call { functions::exists(text) } else { matches!(text, "position" | "time") };
            if !is_given {
                let input = inputs.entry(text.into()).or_insert(FreeName {
                    span,
                    is_read: false,
                    is_called: false,
                });
                (input.is_read, input.is_called) =
                    (input.is_read || !is_call, input.is_called || is_call);
            }
        }
        program.globals = self.globals;
        Ok(Script {
            inputs,
            draws,
            reads_time: read.contains("time"),
            defined: self.defined,
            tokens,
            program,
        })
    }
}
