//! The picture of a ramp or a curve, and what a place in it means.

use std::sync::Arc;

use egui::{Color32, Mesh, Pos2, Rangef, Rect, Shape, Ui, Vec2, pos2, remap, remap_clamp, vec2};
use matgraph::Input;

use super::Stop;
use super::values::{SAMPLES, literal, place};
use crate::inspector::value::{Form, numbers, rounded};
use crate::preview::picture;
use crate::scene::Look;
use crate::session::Session;
use crate::theme;

pub(super) struct Plot {
    pub(super) rect: Rect,
    /// The positions across it, and the values up it.
    pub(super) spans: [Rangef; 2],
    /// A ramp is a strip of colour with handles beneath. A curve is a line through them.
    pub(super) is_ramp: bool,
    /// The node's results, part after part.
    pub(super) planes: Arc<[f32]>,
}

impl Plot {
    fn to_screen(&self, at: Pos2) -> Pos2 {
        let y = remap(at.y, self.spans[1], self.rect.y_range().flip());
        pos2(
            remap(at.x, self.spans[0], self.rect.x_range()),
            if self.is_ramp { self.rect.bottom() + 9.0 } else { y },
        )
    }

    pub(super) fn to_value(&self, at: Pos2) -> Pos2 {
        pos2(
            remap_clamp(at.x, self.rect.x_range(), self.spans[0]),
            remap_clamp(at.y, self.rect.y_range().flip(), self.spans[1]),
        )
    }

    pub(super) fn distance(&self, stop: Pos2, pointer: Pos2) -> f32 {
        let handle = self.to_screen(stop);
        if self.is_ramp { (handle.x - pointer.x).abs() } else { handle.distance(pointer) }
    }

    /// A ramp's new stop has the colour that was there.
    pub(super) fn new_stop(&self, at: Pos2, stops: &[Stop]) -> Stop {
        let sample = remap_clamp(at.x, self.spans[0], 0.0..=(SAMPLES - 1) as f32).round() as usize;
        let parts: Vec<f64> =
            self.planes.chunks(SAMPLES).map(|plane| plane[sample].into()).collect();
        let has_lists = stops.iter().any(|stop| matches!(stop[1], Input::List(_)));
        let is_color =
            parts.len() >= 3 && (!has_lists || parts.iter().all(|part| (0.0..=1.0).contains(part)));
        let form = if is_color { Form::Color } else { Form::Parts(parts.len()) };
        vec![
            Input::Number(rounded(at.x.into())),
            if self.is_ramp { form.make(&parts) } else { form.make(&[at.y.into()]) },
        ]
    }

    pub(super) fn drag(&self, stop: &mut Stop, pointer: Pos2) {
        let at = self.to_value(pointer);
        for (part, value) in
            stop.iter_mut().zip([at.x, at.y]).take(if self.is_ramp { 1 } else { 2 })
        {
            if let Input::Number(number) = part {
                *number = rounded(value.into());
            }
        }
    }

    pub(super) fn paint(&self, ui: &Ui, session: &Session, stops: &[Stop], selected: usize) {
        let painter = ui.painter();
        let across =
            |sample: usize| egui::lerp(self.spans[0], sample as f32 / (SAMPLES - 1) as f32);
        let gain = if self.planes.len() == SAMPLES { picture::gain(&self.planes) } else { 1 };
        let shown = [0.0, 1.0 / gain as f32];
        if self.is_ramp {
            let mut mesh = Mesh::default();
            for (color, sample) in
                picture::pixels(&self.planes, SAMPLES, Look::ByWidth, shown).into_iter().zip(0..)
            {
                let x = self.to_screen(pos2(across(sample as usize), 0.0)).x;
                [self.rect.top(), self.rect.bottom()]
                    .into_iter()
                    .for_each(|y| mesh.colored_vertex(pos2(x, y), color));
                (2 * sample.max(1) - 2..2 * sample)
                    .for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
            }
            painter.add(mesh);
            crate::widgets::gain_badge(painter, self.rect.max - Vec2::splat(5.0), gain, 10.0);
        } else {
            painter.rect_filled(self.rect.expand(7.0), 4, theme::CANVAS);
            for part in (0..=4).map(|quarter| quarter as f32 / 4.0) {
                painter.vline(
                    egui::lerp(self.rect.x_range(), part),
                    self.rect.y_range(),
                    (1.0, theme::CARD),
                );
                painter.hline(
                    self.rect.x_range(),
                    egui::lerp(self.rect.y_range(), part),
                    (1.0, theme::CARD),
                );
            }
            let points = (0..SAMPLES)
                .map(|sample| self.to_screen(pos2(across(sample), self.planes[sample])));
            painter.add(Shape::line(points.collect(), (1.8, theme::TEXT)));
        }
        for index in (0..stops.len()).chain([selected]) {
            let parts: Vec<f32> =
                numbers(&literal(session, &stops[index][1])).iter().map(|&it| it as f32).collect();
            let fill = if self.is_ramp {
                picture::pixels(&parts, 1, Look::ByWidth, shown)[0]
            } else {
                theme::PANEL
            };
            let (at, outline) = (
                self.to_screen(place(session, &stops[index])),
                if index == selected { theme::ACCENT } else { theme::DIM },
            );
            if self.is_ramp {
                let tip = [Vec2::new(0.0, -11.0), vec2(4.0, -5.0), vec2(-4.0, -5.0)];
                painter.add(Shape::convex_polygon(
                    tip.map(|it| at + it).to_vec(),
                    outline,
                    (0.0, Color32::TRANSPARENT),
                ));
            }
            painter.circle(at, if self.is_ramp { 5.5 } else { 4.0 }, fill, (1.6, outline));
        }
    }
}
