//! Controls for one value. Each gives the new value if it has changed.

use egui::{Button, RichText, Ui};
use matgraph::nodes::{Kind, TextKind};
use matgraph::{Color, Input, InputPort};

use crate::session::Session;
use crate::theme;
use crate::widgets::{self, Slider};

const AXES: [&str; 4] = matgraph::Wire::PARTS;

/// Whatever suits `value` and `kind`, in the width that is left. With `is_whole`, a drag steps.
pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    label: &str,
    (kind, is_whole): (Kind, bool),
    value: &Input,
) -> Option<Input> {
    match (value, kind) {
        (&Input::Number(mut number), Kind::Count { min, max, .. }) => {
            let (min, max) = (min.into(), max.into());
            let changed =
                Slider { label, range: (min, max), is_whole: true }.show(ui, &mut number).changed();
            changed.then(|| Input::Number(number.round().clamp(min, max)))
        }
        (&Input::Number(mut number), Kind::Number { range, .. }) => {
            let slider = Slider { label, range, is_whole };
            slider.show(ui, &mut number).changed().then_some(Input::Number(number))
        }
        (Input::List(parts), Kind::Number { .. }) if parts.len() <= AXES.len() => {
            let mut changed = None;
            ui.spacing_mut().item_spacing.y = 2.0;
            let is_span = parts.len() == 2 && ["from", "to"].contains(&label);
            let names = if is_span {
                ["low", "high", "", ""]
            } else if label == "area" {
                ["left", "top", "right", "bottom"]
            } else {
                AXES
            };
            for (index, (part, axis)) in parts.iter().zip(names).enumerate() {
                let new = ui.push_id(index, |ui| {
                    show(ui, session, &format!("{label} {axis}"), (kind, is_whole), part)
                });
                if let Some(new) = new.inner {
                    changed.get_or_insert_with(|| parts.clone())[index] = new;
                }
            }
            changed.map(Input::List)
        }
        (&Input::Color(color), _) => {
            widgets::labelled(ui, label, |ui| super::color::show(ui, label, color))
                .map(Input::Color)
        }
        (&Input::Flag(mut flag), _) => {
            let response = widgets::labelled(ui, label, |ui| ui.checkbox(&mut flag, ""));
            widgets::named(response, label).changed().then_some(Input::Flag(flag))
        }
        (Input::Keyword(word), Kind::Keyword { choices, .. }) => {
            widgets::labelled(ui, label, |ui| {
                let mut word = word.as_str();
                let changed =
                    widgets::choice(ui, label, &mut word, choices.iter().copied(), |word| {
                        word.replace('_', " ")
                    });
                changed.then(|| Input::Keyword(word.to_owned()))
            })
        }
        (Input::Keyword(text), Kind::Text { kind: TextKind::Plain, .. }) => {
            let mut text = text.clone();
            let field =
                egui::TextEdit::multiline(&mut text).desired_rows(1).desired_width(f32::INFINITY);
            let response = widgets::labelled(ui, label, |ui| ui.add(field));
            widgets::named(response, label).changed().then_some(Input::Keyword(text))
        }
        (Input::Keyword(name), Kind::Text { .. }) => widgets::labelled(ui, label, |ui| {
            widgets::name_field(ui, label, name, egui::FontId::proportional(13.0))
                .1
                .map(Input::Keyword)
        }),
        _ => {
            widgets::labelled(ui, label, |ui| chip(ui, session, value));
            None
        }
    }
}

/// A value that is set elsewhere, or that does not suit its input.
fn chip(ui: &mut Ui, session: &Session, value: &Input) {
    let (text, color) = match value {
        Input::Wire(wire) => (format!("← {}", session.network().wire_text(wire)), theme::TEXT),
        Input::Parameter(name) => (format!("${name}"), theme::PARAMETER),
        Input::Loose(text) => (format!("← {text}"), theme::ERROR),
        Input::Keyword(word) => (word.clone(), theme::DIM),
        Input::Number(number) => (number.to_string(), theme::ERROR),
        Input::Flag(_) | Input::Color(_) | Input::List(_) => ("…".to_owned(), theme::ERROR),
    };
    ui.add(egui::Label::new(RichText::new(text).color(color)).truncate());
}

/// The linear numbers in a value, with 0 for what is not one.
pub(super) fn numbers(value: &Input) -> Vec<f64> {
    match value {
        Input::Number(number) => vec![*number],
        Input::Color(color) => {
            color.linear().into_iter().map(|part| rounded(part.into())).collect()
        }
        Input::List(parts) => parts
            .iter()
            .map(|part| numbers(part)[0])
            .chain(parts.is_empty().then_some(0.0))
            .collect(),
        _ => vec![0.0],
    }
}

/// Short enough to read in a file.
pub(super) fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// What a literal can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Parts(usize),
    Color,
}

impl Form {
    pub(super) fn of(value: &Input) -> Self {
        if let Input::Color(_) = value { Self::Color } else { Self::Parts(numbers(value).len()) }
    }

    /// As near to `numbers` as this form allows.
    pub(super) fn make(self, numbers: &[f64]) -> Input {
        let part = |index: usize| numbers[index.min(numbers.len() - 1)];
        match self {
            Self::Parts(1) => Input::Number(rounded(part(0))),
            Self::Parts(count) => {
                Input::List((0..count).map(|index| Input::Number(rounded(part(index)))).collect())
            }
            Self::Color => {
                Input::Color(Color::nearest([0, 1, 2].map(part), numbers.get(3).copied()))
            }
        }
    }

    /// Menu items for the other forms that a field takes. Gives the one that was picked.
    pub(super) fn menu(self, ui: &mut Ui, field: &InputPort) -> Option<Self> {
        let forms = [
            (Self::Parts(1), "One number"),
            (Self::Parts(2), "Two numbers"),
            (Self::Parts(3), "Three numbers"),
            (Self::Parts(4), "Four numbers"),
            (Self::Color, "A colour"),
        ];
        let width = field.width;
        let fits = |form| match form {
            Self::Parts(count) => count == 1 || width.is_none_or(|width| width == count),
            Self::Color => width.is_none() || width == Some(3) && field.is_socket,
        };
        let forms = forms.into_iter().filter(|&(form, _)| fits(form) && width != Some(1));
        let picked =
            forms.filter(|&(form, text)| ui.add(Button::selectable(form == self, text)).clicked());
        picked.last().map(|(form, _)| form).filter(|&form| form != self)
    }
}
