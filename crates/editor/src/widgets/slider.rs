//! A number that is dragged or typed.

use egui::{Atom, Color32, DragValue, Response, RichText, Shape, Ui, vec2};

use super::named;
use crate::theme;

/// Dragging stays within `range`, and is finer with Shift. A click allows any value to be typed.
pub(crate) struct Slider<'a> {
    pub(crate) label: &'a str,
    pub(crate) range: (f64, f64),
    pub(crate) is_whole: bool,
}

impl Slider<'_> {
    /// Fills the width that is left.
    pub(crate) fn show(&self, ui: &mut Ui, value: &mut f64) -> Response {
        let ((low, high), old) =
            ((self.range.0.min(self.range.1), self.range.0.max(self.range.1)), *value);
        let (size, backdrop) =
            (vec2(ui.available_width(), theme::ROW), ui.painter().add(Shape::Noop));
        let speed = ((high - low) / f64::from(size.x.max(120.0))).max(1e-9);
        let field = DragValue::new(value)
            .speed(if self.is_whole { 1.0 } else { speed })
            .prefix((RichText::new(self.label).color(theme::LABEL), Atom::grow()))
            .update_while_editing(false)
            .custom_formatter(|value, _| match value.abs() {
                0.0 | 1e-5..1e10 => (value + 0.0).to_string(),
                _ => format!("{value:e}"),
            })
            .custom_parser(super::evaluate);
        let scope = ui.scope(|ui| {
            let widgets = &mut ui.visuals_mut().widgets;
            widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
            widgets.hovered.weak_bg_fill = Color32::from_white_alpha(8);
            widgets.active.weak_bg_fill = Color32::from_white_alpha(14);
            ui.add_sized(size, field)
        });
        let mut response = named(scope.inner, self.label);
        // egui takes the typed text after all, in the frame after Escape.
        let (escaped, frame) = (response.id.with("escaped"), ui.ctx().cumulative_frame_nr());
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            ui.data_mut(|data| data.insert_temp(escaped, frame));
        }
        if ui.data(|data| data.get_temp(escaped)).is_some_and(|then: u64| frame <= then + 1) {
            *value = old;
        }
        if response.dragged() {
            *value = value.clamp(low.min(old), high.max(old));
        }
        if self.is_whole && response.dragged() {
            // The fractions of a slow drag add up.
            let pull = ui.input(|input| {
                f64::from(input.pointer.delta().x) * if input.modifiers.shift { 0.1 } else { 1.0 }
            });
            let id = response.id.with("exact");
            let exact = ui
                .data(|data| data.get_temp(id))
                .filter(|_| !response.drag_started())
                .unwrap_or(old);
            let exact = (exact + pull * speed).clamp(low.min(old), high.max(old));
            ui.data_mut(|data| data.insert_temp(id, exact));
            *value = exact.round();
        }
        response.flags.set(egui::response::Flags::CHANGED, *value != old);

        let mut filled = response.rect;
        filled.set_width(
            filled.width() * ((*value - low) / (high - low).max(1e-9)).clamp(0.0, 1.0) as f32,
        );
        let bars = [(response.rect, theme::CARD), (filled, theme::FILL)];
        ui.painter()
            .set(backdrop, bars.map(|(rect, color)| Shape::rect_filled(rect, 4, color)).to_vec());
        response
    }
}
