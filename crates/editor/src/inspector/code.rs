//! The field for an expression's code.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{FontId, Stroke, TextBuffer, TextEdit, TextFormat, Ui, vec2};
use matgraph::{Lexeme, Problem};

use crate::{theme, widgets};

pub(super) fn is_about_code(problem: &Problem) -> bool {
    problem.input() == Some("code") && problem.imported.is_none()
}

/// Gives each change. `faults` are the node's.
pub(super) fn show(ui: &mut Ui, code: &str, faults: &[Problem]) -> Option<String> {
    let faults = faults.iter().filter(|fault| is_about_code(fault));
    let marked: Vec<_> = faults.clone().filter_map(|fault| fault.code.clone()).collect();
    let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let mut job = highlighted(text.as_str(), &marked);
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let mut text = code.to_owned();
    let field = TextEdit::multiline(&mut text).code_editor().desired_rows(4).margin(vec2(8.0, 6.0));
    let response =
        widgets::named(ui.add(field.desired_width(f32::INFINITY).layouter(&mut lay_out)), "code");
    faults.for_each(|fault| super::problem(ui, fault));
    response.changed().then_some(text)
}

fn highlighted(code: &str, marked: &[Range<usize>]) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (span, lexeme) in Lexeme::split(code) {
        let mut format = TextFormat::simple(FontId::monospace(12.0), theme::lexeme(lexeme));
        if marked.iter().any(|mark| mark.start < span.end && span.start < mark.end) {
            (format.underline, format.background) =
                (Stroke::new(1.5, theme::ERROR), theme::ERROR.gamma_multiply(0.18));
        }
        job.append(&code[span], 0.0, format);
    }
    if code.is_empty() {
        job.append("", 0.0, TextFormat::simple(FontId::monospace(12.0), theme::TEXT));
    }
    job
}
