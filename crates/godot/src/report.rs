//! Failures, as Godot's own classes report them.

use godot::global::Error;
use godot::prelude::godot_error;

/// A value, or the message for the log.
pub(crate) type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Runs a method's body. If it fails, logs why and gives an empty value.
pub(crate) fn report<T: Default>(body: impl FnOnce() -> Outcome<T>) -> T {
    body().unwrap_or_else(|error| {
        godot_error!("{error}");
        T::default()
    })
}

/// The same for a method that gives only `OK` or `failure`.
pub(crate) fn status(failure: Error, body: impl FnOnce() -> Outcome<()>) -> Error {
    if report(|| body().map(|()| true)) { Error::OK } else { failure }
}
