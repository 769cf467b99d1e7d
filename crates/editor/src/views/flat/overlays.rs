//! The figures that are painted over the 2D picture.

use egui::{Align2, Color32, FontId, Painter, Rect, Sense, Ui, Vec2, pos2, vec2};

use crate::preview::flat::{BINS, Histogram};
use crate::preview::reading::Reading;
use crate::theme;
use crate::widgets::{self, short};

/// The exact value at a place, which has this many `parts`, and its gradient.
pub(super) fn paint_reading(ui: &Ui, rect: Rect, Reading { at, results }: &Reading, parts: usize) {
    let list = |parts: &[f32]| parts.iter().map(|&part| short(part)).collect::<Vec<_>>().join("  ");
    let (value, gradient) = results.split_at(parts.min(results.len()));
    let mut text =
        format!("at     {}\nvalue  {}", list(&[at[0] as f32, at[1] as f32]), list(value));
    if !gradient.is_empty() {
        text += &format!("\nslope  {}", list(gradient));
    }
    let (painter, font) = (ui.painter_at(rect), FontId::monospace(11.5));
    let galley = painter.layout_no_wrap(text.clone(), font, theme::TEXT);
    let place = Rect::from_min_size(rect.min + Vec2::splat(12.0), galley.size());
    painter.rect_filled(place.expand(5.0), 4, theme::PANEL.gamma_multiply(0.9));
    painter.galley(place.min, galley, theme::TEXT);
    widgets::named(ui.interact(place, ui.id().with("reading"), Sense::hover()), &text);
}

pub(super) fn paint_histogram(painter: &Painter, view: Rect, histogram: &Histogram) {
    let panel = view.shrink(8.0).with_min_y(view.bottom() - 88.0);
    painter.rect_filled(panel, 5, theme::PANEL.gamma_multiply(0.92));
    let plot = panel.shrink(7.0).with_max_y(panel.bottom() - 21.0);
    let tallest = histogram.counts.iter().flatten().max().map_or(1.0, |&count| count.max(1) as f32);
    // These add up to grey where the parts agree.
    let tints = [[170, 40, 40], [30, 140, 40], [30, 50, 170], [30; 3]]
        .map(|[r, g, b]| Color32::from_rgb_additive(r, g, b));
    for (counts, tint) in histogram.counts.iter().zip(tints) {
        for (bin, &count) in counts.iter().enumerate() {
            let across = |bin: usize| egui::lerp(plot.x_range(), bin as f32 / BINS as f32);
            let top = plot.bottom() - plot.height() * count as f32 / tallest;
            let bar =
                Rect::from_min_max(pos2(across(bin), top), pos2(across(bin + 1), plot.bottom()));
            painter.rect_filled(
                bar,
                0,
                if histogram.counts.len() == 1 { theme::DIM } else { tint },
            );
        }
    }
    let ([low, high], font) = (histogram.span(), FontId::proportional(10.5));
    let extremes = format!("{} to {}", short(histogram.least), short(histogram.greatest));
    for (anchor, text, color) in [
        (Align2::LEFT_BOTTOM, short(low), theme::DIM),
        (Align2::CENTER_BOTTOM, extremes, theme::TEXT),
        (Align2::RIGHT_BOTTOM, short(high), theme::DIM),
    ] {
        painter.text(
            anchor.pos_in_rect(&panel.shrink2(vec2(7.0, 4.0))),
            anchor,
            text,
            font.clone(),
            color,
        );
    }
}
