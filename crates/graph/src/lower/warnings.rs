//! Telling the user where a node does other than the file seems to ask.
//!
//! Only values that are known while lowering can be judged. That is why warnings come from a
//! lowering in which the parameters are constants.

use matgraph_ir::Domain;
use matgraph_ir::build::Traced;
use matgraph_ir::number::Number;

use super::Instance;
use crate::{Problem, Severity};

/// Rounding that multiplies a frequency or a speed by more than this is worth a warning.
const NOTICEABLE: f32 = 1.5;

impl<'a> Instance<'a, '_> {
    /// Warns about the node, or about one of its inputs.
    pub(crate) fn warn(&self, input: Option<&str>, message: &str, help: &str) {
        let problem = Problem { severity: Severity::Warning, ..Problem::error(&[], message) };
        self.report(input, problem.with_help(help));
    }

    /// Notes a problem. An error fails the compile.
    pub(crate) fn report(&self, input: Option<&str>, problem: Problem) {
        self.lowering.warnings.borrow_mut().add(self.node.blame(input, problem));
    }

    /// Warns that the node makes a seam, if that is what it does in this context.
    pub(crate) fn warn_of_seam(&self, input: Option<&str>, cause: &str, help: &str) {
        if self.context.must_tile.contains(&true) {
            self.warn(input, &format!("{cause}, which can leave a seam at the tile's edge"), help);
        }
    }

    /// Warns that the node reads the time, if the graph loops.
    pub(crate) fn warn_of_time(&self) {
        if self.loop_seconds().is_some() {
            let message =
                "the time jumps back to 0 at the end of each loop, which can break the loop";
            self.warn(None, message, "use a `speed`, such as that of a `wave` with frequency 0");
        }
    }

    /// Warns if an input lies outside 0..`most`, within which the node holds it.
    pub(crate) fn warn_if_clamped(&self, input: &str, most: f32, help: &str) {
        if let Some(given) = self.float(input).known().filter(|it| !(0.0..=most).contains(it)) {
            let held = given.clamp(0.0, most);
            self.warn(
                Some(input),
                &format!("{given} is outside 0..{most}, and acts as {held}"),
                help,
            );
        }
    }

    /// Warns if a tile rounds a small `exact` number of cells or waves up to a `whole` one.
    pub(crate) fn warn_if_too_coarse(&self, exact: Traced<'a>, whole: Traced<'a>) {
        let (Some(exact), Some(whole)) = (least_size(exact), least_size(whole)) else { return };
        if exact * NOTICEABLE < 1.0 && whole > 0.0 {
            let mut names = self.node.inputs.iter().map(|input| input.name);
            let input = names.find(|name| ["frequency", "count"].contains(name));
            let message =
                format!("the pattern must repeat, so a frequency of {exact} becomes {whole}");
            let help = match self.lowering.graph.domain {
                Domain::Tile => "for features larger than a tile, set the domain to `plane`",
                Domain::Tile3d => "for features larger than a tile, set the domain to `volume`",
                Domain::Plane | Domain::Volume => "`polar` repeats its source: use 1 or more",
            };
            self.warn(input, &message, help);
        }
    }

    /// Warns if a loop of `seconds` turns a `speed` into a much faster one of `steps` a loop.
    pub(super) fn warn_if_too_slow(&self, speed: Traced<'a>, steps: Traced<'a>, seconds: f32) {
        let (Some(speed), Some(steps)) = (least_size(speed), least_size(steps)) else { return };
        if steps > speed * seconds * NOTICEABLE {
            let (actual, needed) = (short(steps / seconds), short(steps / speed));
            let message =
                format!("a loop holds whole steps, so a speed of {speed} becomes {actual}");
            self.warn(
                Some("speed"),
                &message,
                &format!("that speed needs a `loop` of {needed} seconds"),
            );
        }
    }
}

/// The size of a value that is known, or the least over a fractal's octaves.
fn least_size(value: Traced) -> Option<f32> {
    let size = value.abs();
    let least = Some(size.bounds().low).filter(|&low| low > 0.0 && !size.varies());
    size.known().or(least).map(short)
}

/// A number to three digits, for a message.
fn short(number: f32) -> f32 {
    format!("{number:.2e}").parse().unwrap_or(number)
}
