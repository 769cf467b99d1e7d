//! Controls that several panes use.

mod arithmetic;
mod fields;
mod slider;
mod text;

pub(crate) use arithmetic::evaluate;
use egui::{
    Align, Align2, Button, ComboBox, FontId, Layout, Pos2, Rect, Response, RichText, Sense, Ui,
    pos2, vec2,
};
pub(crate) use fields::{focus_all, name_field, note_field};
pub(crate) use slider::Slider;
pub(crate) use text::{corner_note, elided, gain_badge, paint, placard, prose, refining, short};

use crate::theme;

/// All of a texture.
pub(crate) const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// Gives a widget the name by which screen readers and tests know it.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| {
        node.set_label(name);
        // egui describes only the widgets that can take the focus.
        if node.bounds().is_none() {
            let egui::Rect { min, max } = response.rect;
            node.set_bounds(egui::accesskit::Rect::new(
                min.x.into(),
                min.y.into(),
                max.x.into(),
                max.y.into(),
            ));
        }
    });
    response
}

pub(crate) fn icon_button(ui: &mut Ui, glyph: &str, name: &str) -> Response {
    icon_toggle(ui, glyph, name, false)
}

pub(crate) fn icon_toggle(ui: &mut Ui, glyph: &str, name: &str, is_on: bool) -> Response {
    let scope = ui.scope(|ui| {
        ui.spacing_mut().button_padding = vec2(3.5, 3.0);
        ui.add(Button::selectable(is_on, theme::icon(glyph)))
    });
    named(scope.inner, name).on_hover_text(name)
}

/// The button that a dialog is for.
pub(crate) fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(
        Button::new(RichText::new(text).font(theme::bold(13.0)).color(theme::CANVAS))
            .fill(theme::ACCENT),
    )
}

/// A label, and then what fills the rest of the row.
pub(crate) fn labelled<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let size = vec2((ui.available_width() * 0.38).min(120.0), theme::ROW);
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        let text =
            elided(ui.painter(), label, FontId::proportional(13.0), theme::LABEL, size.x - 8.0);
        paint(ui.painter(), rect.left_center() + vec2(8.0, 0.0), Align2::LEFT_CENTER, text);
        contents(ui)
    });
    row.inner
}

/// A row with `right` at its end, and `left` in the width that remains.
pub(crate) fn split<R>(
    ui: &mut Ui,
    left: impl FnOnce(&mut Ui) -> R,
    right: impl FnOnce(&mut Ui),
) -> R {
    let size = vec2(ui.available_width(), theme::ROW);
    let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        right(ui);
        ui.vertical(left).inner
    });
    row.inner
}

/// A menu of choices that fills the width that is left. Says whether the choice changed.
pub(crate) fn choice<T: PartialEq + Clone, Text: Into<String>>(
    ui: &mut Ui,
    name: &str,
    current: &mut T,
    all: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> Text,
) -> bool {
    let menu = ComboBox::from_id_salt(name).width(ui.available_width()).truncate();
    let shown = menu.selected_text(text(current).into()).show_ui(ui, |ui| {
        let option = |it: T| ui.selectable_value(current, it.clone(), text(&it).into()).changed();
        all.into_iter().map(option).fold(false, |any, changed| any | changed)
    });
    named(shown.response, name);
    shown.inner == Some(true)
}

pub(crate) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title.to_uppercase()).font(theme::bold(10.5)).color(theme::DIM));
}

/// How the wheel or a touchpad moves a view: a factor to zoom by, and a distance to pan.
pub(crate) fn scrolling(response: &Response) -> (f32, egui::Vec2) {
    let (mut zoom, mut pan) = (1.0, egui::Vec2::ZERO);
    if !response.contains_pointer() {
        return (zoom, pan);
    }
    response.ctx.input(|input| {
        for event in &input.events {
            match *event {
                egui::Event::MouseWheel {
                    unit: egui::MouseWheelUnit::Point,
                    delta,
                    modifiers,
                    ..
                } => {
                    if modifiers.command {
                        zoom *= (delta.y / 200.0).exp()
                    } else {
                        pan += delta
                    }
                }
                egui::Event::MouseWheel { delta, .. } => zoom *= 1.15_f32.powf(delta.y),
                egui::Event::Zoom(factor) => zoom *= factor,
                _ => {}
            }
        }
    });
    (zoom, pan)
}

/// The rest of a pane, which a toolbar that is too wide for it must not stretch.
pub(crate) fn rest_of_pane(ui: &mut Ui, name: &str) -> Response {
    let rect = ui.available_rect_before_wrap().intersect(ui.clip_rect());
    let rect = Rect::from_min_size(rect.min, rect.size().max(egui::Vec2::splat(8.0)));
    named(ui.allocate_rect(rect, Sense::click_and_drag()), name)
}
