//! Short messages that come and go.

use egui::{Align2, Area, Frame, Id, Order, vec2};

use crate::theme;

/// The seconds that a message stays, and one more for this many letters.
const SECONDS: (f64, f64) = (3.0, 25.0);

#[derive(Default)]
pub(crate) struct Notices {
    /// The text, whether it is bad news, and when it was first shown.
    latest: Option<(String, bool, Option<f64>)>,
}

impl Notices {
    pub(crate) fn tell(&mut self, text: impl Into<String>) {
        self.latest = Some((text.into(), false, None));
    }

    pub(crate) fn warn(&mut self, text: impl Into<String>) {
        self.latest = Some((text.into(), true, None));
    }

    pub(crate) fn show(&mut self, context: &egui::Context) {
        let Some((text, is_bad, since)) = &mut self.latest else { return };
        let now = context.input(|input| input.time);
        let left = *since.get_or_insert(now) + SECONDS.0 + text.len() as f64 / SECONDS.1 - now;
        if left <= 0.0 {
            self.latest = None;
            return;
        }
        context.request_repaint_after_secs(left as f32);
        let area =
            Area::new(Id::new(("notice", &*text))).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -48.0));
        area.order(Order::Tooltip).interactable(false).show(context, |ui| {
            let stroke = (1.0, if *is_bad { theme::ERROR } else { theme::RAISED });
            Frame::popup(ui.style()).stroke(stroke).inner_margin(vec2(14.0, 9.0)).show(ui, |ui| {
                ui.set_max_width(520.0);
                ui.label(&*text);
            });
        });
    }
}

/// An error with its causes.
pub(crate) fn describe(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
