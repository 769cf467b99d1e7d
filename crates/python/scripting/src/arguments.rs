//! A call's options, by name.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use crate::Error;

/// The options of one call. Each reader gives `None` for one that is left out.
#[derive(Debug)]
pub struct Arguments {
    given: Map<String, Value>,
    /// The names that the call has looked for, by which a misspelt one is found.
    known: RefCell<Vec<&'static str>>,
}

impl Arguments {
    /// Reads a JSON object.
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        let given = serde_json::from_slice(json)
            .map_err(|error| Error::Argument(format!("the options cannot be read: {error}")))?;
        Ok(Self { given, known: RefCell::default() })
    }

    /// An option as `convert` reads it. If that gives nothing, it is not what was `expected`.
    pub(crate) fn read<'a, T>(
        &'a self,
        name: &'static str,
        expected: impl FnOnce() -> String,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        self.known.borrow_mut().push(name);
        let Some(value) = self.given.get(name) else { return Ok(None) };
        convert(value).map(Some).ok_or_else(|| {
            let shown: String = value.to_string().chars().take(80).collect();
            Error::Argument(format!("`{name}` must be {}, not {shown}", expected()))
        })
    }

    /// A string.
    pub fn text(&self, name: &'static str) -> Result<Option<&str>, Error> {
        self.read(name, || "a string".into(), Value::as_str)
    }

    /// A boolean, which is false unless it is given.
    pub fn flag(&self, name: &'static str) -> Result<bool, Error> {
        Ok(self.read(name, || "true or false".into(), Value::as_bool)?.unwrap_or(false))
    }

    pub(crate) fn number(&self, name: &'static str) -> Result<Option<f64>, Error> {
        self.read(name, || "a finite number".into(), number)
    }

    pub(crate) fn whole(
        &self,
        name: &'static str,
        range: RangeInclusive<i64>,
    ) -> Result<Option<i64>, Error> {
        let expected = || format!("a whole number from {} to {}", range.start(), range.end());
        self.read(name, expected, |value| whole(value, &range))
    }

    /// A whole number for each of `axes`, or one for all.
    pub(crate) fn wholes(
        &self,
        name: &'static str,
        axes: usize,
        range: RangeInclusive<i64>,
    ) -> Result<Option<Vec<i64>>, Error> {
        let expected =
            || format!("1 or {axes} whole numbers from {} to {}", range.start(), range.end());
        self.read(name, expected, |value| match value {
            Value::Array(_) => list(value, axes, |item| whole(item, &range)),
            _ => Some(vec![whole(value, &range)?; axes]),
        })
    }

    pub(crate) fn numbers(
        &self,
        name: &'static str,
        count: usize,
    ) -> Result<Option<Vec<f64>>, Error> {
        self.read(name, || format!("{count} finite numbers"), |value| list(value, count, number))
    }

    /// The ends along each of `axes`, from a box that is given corner by corner.
    pub(crate) fn bounds(&self, axes: usize) -> Result<Vec<[f64; 2]>, Error> {
        let corners = self.numbers("bounds", 2 * axes)?;
        let ends = |axis| corners.as_ref().map_or([0.0, 1.0], |all| [all[axis], all[axes + axis]]);
        Ok((0..axes).map(ends).collect())
    }

    /// One of `choices`, by its keyword.
    pub(crate) fn choice<T: Copy>(
        &self,
        name: &'static str,
        choices: &[T],
        keyword: fn(T) -> &'static str,
    ) -> Result<Option<T>, Error> {
        let keywords = || choices.iter().map(|&choice| keyword(choice));
        let expected = || format!("one of {}", keywords().collect::<Vec<_>>().join(", "));
        self.read(name, expected, |value| Some(choices[keywords().position(|it| value == it)?]))
    }

    /// Refuses any option that has not been looked for.
    pub fn finish(&self) -> Result<(), Error> {
        let known = self.known.borrow();
        match self.given.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => Err(Error::Argument(format!(
                "there is no option `{name}`; the options are {}",
                known.join(", ")
            ))),
            None => Ok(()),
        }
    }
}

/// The error for an option that has no default.
pub(crate) fn required<T>(name: &str, value: Option<T>) -> Result<T, Error> {
    value.ok_or_else(|| Error::Argument(format!("`{name}` must be given")))
}

/// One that a 32-bit float can hold too.
pub(crate) fn number(value: &Value) -> Option<f64> {
    value.as_f64().filter(|&number| (number as f32).is_finite())
}

fn whole(value: &Value, range: &RangeInclusive<i64>) -> Option<i64> {
    let whole = value.as_f64().filter(|number| number.fract() == 0.0)? as i64;
    range.contains(&whole).then_some(whole)
}

fn list<T>(value: &Value, count: usize, item: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    value.as_array().filter(|items| items.len() == count)?.iter().map(item).collect()
}
