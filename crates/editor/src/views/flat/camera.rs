//! Which part of the plane the 2D view shows.

use egui::{Pos2, Rect, Vec2};

use crate::views::coordinate;
use crate::widgets;

/// The least and most of the plane across the view. Closer than this, floats show their steps.
const SPANS: [f64; 2] = [1e-4, 1e9];
/// Leaves a little room round the tiles.
const MARGIN: f64 = 1.04;

pub(super) struct Camera {
    center: [f64; 2],
    /// How much of the plane the shorter side shows.
    span: f64,
}

impl Camera {
    /// Shows this many tiles across, with the unit square in the middle.
    pub(super) fn framing(tiles: f64) -> Self {
        Self { center: [0.5; 2], span: MARGIN * tiles }
    }

    /// Fields for its middle and its span. `axes` are the names of the picture's.
    pub(super) fn fields(&mut self, ui: &mut egui::Ui, axes: [&str; 2]) {
        let speed = self.span / 200.0;
        for (axis, center) in axes.into_iter().zip(&mut self.center) {
            coordinate(ui, (axis, &format!("Centre {axis}")), center, speed);
        }
        coordinate(ui, ("span", "Span"), &mut self.span, speed);
        self.span = self.span.clamp(SPANS[0], SPANS[1]);
    }

    pub(super) fn span(&self) -> f64 {
        self.span
    }

    /// Zooms about the pointer, and pans.
    pub(super) fn steer(&mut self, response: &egui::Response) {
        let ((zoom, pan), rect) = (widgets::scrolling(response), response.rect);
        let (pan, fixed) =
            (pan + response.drag_delta(), response.hover_pos().unwrap_or(rect.center()));
        if zoom != 1.0 || pan != Vec2::ZERO {
            let before = self.to_plane(rect, fixed - pan);
            self.span = (self.span / f64::from(zoom)).clamp(SPANS[0], SPANS[1]);
            let after = self.to_plane(rect, fixed);
            self.center = [0, 1].map(|axis| self.center[axis] + before[axis] - after[axis]);
        }
    }

    /// How much of the plane one of the screen's points covers.
    pub(super) fn per_point(&self, rect: Rect) -> f64 {
        self.span / f64::from(rect.size().min_elem())
    }

    pub(super) fn to_plane(&self, rect: Rect, at: Pos2) -> [f64; 2] {
        [0, 1].map(|axis| {
            self.center[axis] + f64::from((at - rect.center())[axis]) * self.per_point(rect)
        })
    }

    pub(super) fn to_screen(&self, rect: Rect, start: [f64; 2], end: [f64; 2]) -> Rect {
        let point = |at: [f64; 2]| {
            rect.center()
                + Vec2::from(
                    [0, 1]
                        .map(|axis| ((at[axis] - self.center[axis]) / self.per_point(rect)) as f32),
                )
        };
        Rect::from_min_max(point(start), point(end))
    }
}
