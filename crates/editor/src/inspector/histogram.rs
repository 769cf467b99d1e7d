//! The histogram of what a `levels` node is given, with handles for its black and white.

use egui::{Id, Rect, Sense, Shape, Stroke, Ui, lerp, pos2, remap_clamp, vec2};
use matgraph::{Input, NodeId};

use super::value::rounded;
use crate::action::Actions;
use crate::document::{Edit, Sink};
use crate::preview::Thumbnails;
use crate::session::Session;
use crate::{theme, widgets};

pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    id: NodeId,
    thumbnails: &mut Thumbnails,
    actions: &mut Actions,
) -> Option<()> {
    let (node, probe) = (session.network().node(id)?, session.scene.probe_input(id, "value")?);
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::drag());
    let plot = area.shrink2(vec2(7.0, 0.0)).with_max_y(area.bottom() - 14.0);
    let painter = ui.painter();
    painter.rect_filled(plot, 3, theme::CANVAS);
    if let Some(shown) = thumbnails.get(Id::new("histogram"), probe, 128.0, session.time) {
        widgets::named(response.clone(), "Histogram of the input");
        let tallest = shown.counts.iter().max().map_or(1.0, |&count| count.max(1) as f32);
        for (bin, &count) in shown.counts.iter().enumerate() {
            let across = |bin: usize| lerp(plot.x_range(), bin as f32 / shown.counts.len() as f32);
            let top = plot.bottom() - (plot.height() - 4.0) * (count as f32 / tallest).sqrt();
            painter.rect_filled(
                Rect::from_min_max(pos2(across(bin), top), pos2(across(bin + 1), plot.bottom())),
                0,
                theme::DIM,
            );
        }
    }
    let handles = [("black", 0.0, theme::CANVAS), ("white", 1.0, theme::TEXT)].map(
        |(name, default, color)| {
            let &Input::Number(level) = node.inputs().get(name).unwrap_or(&Input::Number(default))
            else {
                return None;
            };
            let x = lerp(plot.x_range(), level.clamp(0.0, 1.0) as f32);
            painter.vline(x, plot.y_range(), (1.0, theme::ACCENT.gamma_multiply(0.6)));
            let corners = vec![
                pos2(x, plot.bottom() + 1.0),
                pos2(x + 6.0, area.bottom() - 1.0),
                pos2(x - 6.0, area.bottom() - 1.0),
            ];
            painter.add(Shape::convex_polygon(corners, color, Stroke::new(1.0, theme::TEXT)));
            Some((name, x))
        },
    );
    let pointer = response.interact_pointer_pos().filter(|_| response.dragged())?;
    if response.drag_started() {
        let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer).x;
        let nearest = handles
            .into_iter()
            .flatten()
            .min_by(|a, b| (a.1 - start).abs().total_cmp(&(b.1 - start).abs()));
        ui.data_mut(|data| data.insert_temp(response.id, nearest.map(|(name, _)| name)));
    }
    let name = ui.data(|data| data.get_temp::<Option<&'static str>>(response.id))??;
    let level = Input::Number(rounded(remap_clamp(pointer.x, plot.x_range(), 0.0..=1.0).into()));
    (node.inputs().get(name) != Some(&level))
        .then(|| actions.edit(Edit::Set(Sink::Node(id, name.to_owned()), Some(level))))
}
