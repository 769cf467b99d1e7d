//! Words and numbers, as they are worded and painted.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Sense, Ui, vec2};

use super::named;
use crate::theme;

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

/// The engine's words, which mark names as a terminal would.
pub(crate) fn prose(text: &str) -> String {
    let mut quotes = ['“', '”'].into_iter().cycle();
    let quoted = text
        .chars()
        .map(|letter| if letter == '`' { quotes.next().unwrap_or(letter) } else { letter });
    quoted.collect::<String>().replace("a float", "a number")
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

/// Says, in the corner of the `view` at `rect`, that its picture is not yet the last. `done` is up to 1.
pub(crate) fn refining(ui: &Ui, rect: Rect, view: &str, done: f32) {
    let painter = ui.painter_at(rect);
    let text =
        painter.layout_no_wrap("Refining…".to_owned(), FontId::proportional(11.0), theme::LABEL);
    let place = Align2::LEFT_BOTTOM.align_size_within_rect(text.size(), rect.shrink(11.0));
    let back = place.expand2(vec2(5.0, 3.0));
    painter.rect_filled(back, 4, theme::PANEL.gamma_multiply(0.85));
    painter.rect_filled(back.with_max_x(egui::lerp(back.x_range(), done)), 4, theme::FILL);
    painter.galley(place.min, text, theme::LABEL);
    ui.interact(place, ui.id().with("refining"), Sense::hover()).widget_info(|| {
        let label = format!("Refining the {view} picture");
        let info = egui::WidgetInfo::labeled(egui::WidgetType::ProgressIndicator, true, label);
        egui::WidgetInfo { value: Some(done.into()), ..info }
    });
}

/// Names what has drawn a view, in its corner.
pub(crate) fn corner_note(ui: &Ui, rect: Rect, device: &str) {
    let at = rect.right_bottom() - vec2(8.0, 6.0);
    let place =
        ui.painter().text(at, Align2::RIGHT_BOTTOM, device, FontId::proportional(10.5), theme::DIM);
    named(
        ui.interact(place, ui.id().with("device"), Sense::hover()),
        &format!("Drawn by the {device}"),
    );
}
