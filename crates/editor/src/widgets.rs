//! Controls that several panes use.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Atom, Button, Color32, ComboBox, DragValue, FontId, Galley, Layout, Painter,
    Pos2, Rect, Response, RichText, Sense, Shape, TextEdit, Ui, pos2, vec2,
};

use crate::theme;

/// All of a texture.
pub(crate) const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// Gives a widget the name by which screen readers and tests know it.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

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
            .speed(speed)
            .prefix((RichText::new(self.label).color(theme::LABEL), Atom::grow()))
            .update_while_editing(false)
            .custom_formatter(|value, _| match value.abs() {
                0.0 | 1e-5..1e10 => (value + 0.0).to_string(),
                _ => format!("{value:e}"),
            })
            .custom_parser(|text| {
                text.trim()
                    .replace(',', ".")
                    .parse()
                    .ok()
                    .filter(|it: &f64| (*it as f32).is_finite())
            });
        let field = if self.is_whole { field.max_decimals(0) } else { field };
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
        if self.is_whole && *value != old {
            *value = value.round();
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

/// A field for a name, which gives the new one once typing ends.
pub(crate) fn name_field(
    ui: &mut Ui,
    label: &str,
    name: &str,
    font: FontId,
) -> (Response, Option<String>) {
    let id = ui.id().with(label);
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| name.to_owned());
    let field = TextEdit::singleline(&mut text).id(id).font(font).desired_width(f32::INFINITY);
    let response = named(ui.add(field.margin(vec2(8.0, 3.0))), label);
    if response.gained_focus() {
        focus_all(&response);
    }
    let is_done = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    let has_focus = response.has_focus();
    ui.data_mut(|data| match has_focus {
        true => _ = data.insert_temp(id, text.clone()),
        false => data.remove::<String>(id),
    });
    (response, Some(text).filter(|text| is_done && text != name))
}

/// A field for a comment, which gives each change.
pub(crate) fn note_field(ui: &mut Ui, note: Option<&str>) -> (Response, Option<String>) {
    let mut text = note.unwrap_or_default().to_owned();
    let field =
        TextEdit::multiline(&mut text).hint_text("Note").desired_rows(2).margin(vec2(8.0, 4.0));
    let response = named(ui.add(field.desired_width(f32::INFINITY)), "Note");
    let changed = response.changed().then_some(text);
    (response, changed)
}

/// Puts the cursor in a text field, with all its text selected.
pub(crate) fn focus_all(response: &Response) {
    use egui::text::{CCursor, CCursorRange};
    if !response.has_focus() {
        response.request_focus();
    }
    let mut state = TextEdit::load_state(&response.ctx, response.id).unwrap_or_default();
    state
        .cursor
        .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX / 2))));
    state.store(&response.ctx, response.id);
}

pub(crate) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title.to_uppercase()).font(theme::bold(10.5)).color(theme::DIM));
}

/// One line of text, cut short if it is wider than `width`.
pub(crate) fn elided(
    painter: &Painter,
    text: &str,
    font: FontId,
    color: Color32,
    width: f32,
) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

pub(crate) fn paint(painter: &Painter, at: Pos2, anchor: Align2, text: Arc<Galley>) {
    painter.galley(anchor.anchor_size(at, text.size()).min, text, theme::TEXT);
}

/// Says by how much a picture is brightened, if at all. `corner` is the badge's bottom right.
pub(crate) fn gain_badge(painter: &Painter, corner: Pos2, gain: u32, size: f32) {
    if gain > 1 {
        let text =
            painter.layout_no_wrap(format!("×{gain}"), FontId::proportional(size), theme::TEXT);
        let badge = Align2::RIGHT_BOTTOM.anchor_size(corner, text.size());
        painter.rect_filled(badge.expand2(vec2(0.3, 0.1) * size), 3, theme::CANVAS);
        painter.galley(badge.min, text, theme::TEXT);
    }
}

/// Words in the middle of a view that has nothing else to show, or has gone out of date.
pub(crate) fn placard(ui: &Ui, rect: Rect, text: &str) {
    named(ui.interact(rect, ui.id().with(text), Sense::hover()), text);
    let painter = ui.painter_at(rect);
    let text = painter.layout(
        text.to_owned(),
        FontId::proportional(13.0),
        theme::DIM,
        (rect.width() - 48.0).min(360.0),
    );
    let place = Rect::from_center_size(rect.center(), text.size());
    painter.rect_filled(place.expand(10.0), 6, theme::PANEL);
    painter.galley(place.min, text, theme::DIM);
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

/// The engine's words, which mark names as a terminal would.
pub(crate) fn prose(text: &str) -> String {
    let mut quotes = ['“', '”'].into_iter().cycle();
    let quoted = text
        .chars()
        .map(|letter| if letter == '`' { quotes.next().unwrap_or(letter) } else { letter });
    quoted.collect::<String>().replace("a float", "a number")
}

/// The rest of a pane, which a toolbar that is too wide for it must not stretch.
pub(crate) fn rest_of_pane(ui: &mut Ui, name: &str) -> Response {
    let rect = ui.available_rect_before_wrap().intersect(ui.clip_rect());
    let rect = Rect::from_min_size(rect.min, rect.size().max(egui::Vec2::splat(8.0)));
    named(ui.allocate_rect(rect, Sense::click_and_drag()), name)
}

/// A number with about four digits that matter.
pub(crate) fn short(value: f32) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-3..1e5 => format!(
            "{value:.*}",
            (3 - value.abs().log10().max(-1.0).floor() as i32).max(0) as usize
        ),
        _ => format!("{value:.2e}"),
    }
}
