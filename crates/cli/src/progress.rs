//! The progress bar.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::interrupt;

const STEPS: u64 = 1000;

/// A callback for an export, which shows a bar until it is dropped, and cancels on Ctrl-C.
pub(crate) fn bar(name: &str) -> anyhow::Result<impl FnMut(f64) -> ControlFlow<()> + use<>> {
    interrupt::defer()?;
    let bar = ProgressBar::new(STEPS)
        .with_style(ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>3}")?)
        .with_message(name.to_owned())
        .with_finish(ProgressFinish::AndClear);
    Ok(move |part: f64| {
        bar.set_position((part * STEPS as f64) as u64);
        interrupt::poll()
    })
}
