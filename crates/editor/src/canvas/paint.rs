//! Draws the canvas. Text is laid out at the size it is seen at, so it is sharp at any zoom.

use egui::epaint::RectShape;
use egui::{
    Align2, Color32, CornerRadius, FontId, Painter, Pos2, Rect, Response, Sense, Shadow, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};
use egui_phosphor::regular as icons;

use super::stage::{FRAME_TITLE, SOCKET_ZOOM, Stage};
use crate::document::{Card, Item, Port, Sink, Source, measure};
use crate::preview::Thumbnails;
use crate::scene::Look;
use crate::theme;
use crate::widgets::{WHOLE, elided, paint};

/// Below this zoom, a card shows only its name and its picture.
const DETAIL_ZOOM: f32 = 0.58;
/// Below this, thousands of pictures could be in view, each too small to tell anything.
const PICTURE_ZOOM: f32 = 0.1;

impl Stage<'_> {
    /// A size of type, in steps so that zooming needs few sets of glyphs.
    fn type_size(&self, size: f32) -> f32 {
        (size * self.camera.zoom * 2.0).round() / 2.0
    }

    pub(super) fn paint_backdrop(&self, painter: &Painter) {
        painter.rect_filled(self.view, 0, theme::CANVAS);
        let zoom = self.camera.zoom;
        let step = 32.0 * zoom * 4_f32.powf((0.75 / zoom).log(4.0).ceil().max(0.0));
        let (origin, line) =
            (self.to_screen(Pos2::ZERO), Stroke::new(1.0, Color32::from_white_alpha(5)));
        let lines = |origin: f32, range: egui::Rangef| {
            let first = range.min + (origin - range.min).rem_euclid(step);
            (0..=(range.span() / step) as usize).map(move |index| first + index as f32 * step)
        };
        lines(origin.x, self.view.x_range())
            .for_each(|x| _ = painter.vline(x, self.view.y_range(), line));
        lines(origin.y, self.view.y_range())
            .for_each(|y| _ = painter.hline(self.view.x_range(), y, line));

        for (index, frame) in self.session.layout().frames.iter().enumerate() {
            let rect = self.rect_to_screen(frame.rect);
            let outline =
                if self.is_selected(Item::Frame(index)) { theme::ACCENT } else { theme::RAISED };
            painter.rect(
                rect,
                8.0 * zoom,
                Color32::from_white_alpha(7),
                (1.0, outline),
                StrokeKind::Inside,
            );
            let font = theme::bold(self.type_size(15.0).max(9.0));
            let text =
                painter.layout(frame.text.clone(), font, theme::DIM, rect.width() - 28.0 * zoom);
            let at = rect.min + vec2(14.0, 0.25 * FRAME_TITLE) * zoom;
            painter.with_clip_rect(rect.intersect(self.view)).galley(at, text, theme::DIM);
            let corner = rect.max - Vec2::splat(4.0);
            painter.line_segment(
                [corner - vec2(7.0, 0.0), corner - vec2(0.0, 7.0)],
                (1.0, theme::DIM),
            );
        }
    }

    /// The colour of an output, and what it carries.
    pub(super) fn source_style(&self, (item, row): (Item, usize)) -> (Color32, &'static str) {
        let scene = &self.session.scene;
        let width = item.node().and_then(|id| scene.width(id, row));
        theme::wire(width, item.node().map_or(Look::ByWidth, |id| scene.look(id, row)))
    }

    pub(super) fn paint_card(&self, ui: &Ui, card: &Card, thumbnails: &mut Thumbnails) {
        let (rect, zoom, faults) =
            (self.card_rect(card), self.camera.zoom, self.session.faults(card.item));
        let mut painter = ui.painter_at(self.view);
        let radius = (7.0 * zoom).round() as u8;
        if zoom >= SOCKET_ZOOM {
            let shadow = Shadow {
                offset: [0, 3],
                blur: 10,
                spread: 0,
                color: Color32::from_black_alpha(90),
            };
            painter.add(shadow.as_shape(rect, radius));
        }
        painter.rect_filled(rect, radius, theme::CARD);
        let severity = faults.iter().map(|fault| fault.severity).min();
        let outline =
            self.is_selected(card.item).then_some(theme::ACCENT).or(severity.map(theme::severity));
        if let Some(color) = outline {
            painter.rect_stroke(rect, radius, (1.5, color), StrokeKind::Outside);
        }
        if card.is_muted {
            painter.multiply_opacity(0.4);
        }
        self.paint_header(
            &painter,
            card,
            rect.with_max_y(rect.top() + measure::HEADER * zoom),
            radius,
        );
        if let Some(id) = card.item.node() {
            let corner = rect.min + vec2(measure::MARGIN, measure::HEADER + measure::MARGIN) * zoom;
            let place = Rect::from_min_size(corner, Vec2::splat(measure::PICTURE * zoom));
            let probe =
                (zoom >= PICTURE_ZOOM).then(|| self.session.scene.probe(id, card.shown_output()));
            let texture = probe.flatten().and_then(|probe| {
                let (slot, pixels) = (
                    ui.id().with((self.session.group(), id)),
                    place.width() * ui.pixels_per_point(),
                );
                thumbnails.get(slot, probe, pixels, self.session.time)
            });
            let plain = RectShape::filled(place, radius / 2, theme::CANVAS);
            painter.add(texture.map_or(plain.clone(), |shown| {
                RectShape { fill: Color32::WHITE, ..plain }.with_texture(shown.texture, WHOLE)
            }));
            if let Some(shown) = texture.filter(|_| zoom >= DETAIL_ZOOM) {
                crate::widgets::gain_badge(
                    &painter,
                    place.max - Vec2::splat(6.0 * zoom),
                    shown.gain,
                    self.type_size(10.0),
                );
            }
            if let Some(severity) = severity {
                let (at, size) =
                    (place.right_top() + vec2(-14.0, 14.0) * zoom, self.type_size(15.0).max(9.0));
                painter.circle_filled(at, 0.75 * size, theme::CANVAS);
                let color = theme::severity(severity);
                painter.text(
                    at,
                    Align2::CENTER_CENTER,
                    icons::WARNING,
                    theme::icon_font(size),
                    color,
                );
            }
        }
        if zoom < SOCKET_ZOOM {
            return;
        }
        let response = self.spot(ui, rect, (card.item, "card"), || format!("Node {}", card.title));
        let note = card.item.node().and_then(|id| self.session.network().node(id)?.note());
        if !faults.is_empty() || note.is_some() {
            response.on_hover_ui(|ui| {
                faults.iter().for_each(|fault| crate::inspector::problem(ui, fault));
                if let Some(note) = note {
                    ui.label(note);
                }
            });
        }
        self.paint_ports(ui, &painter, card);
    }

    fn paint_header(&self, painter: &Painter, card: &Card, rect: Rect, radius: u8) {
        let color =
            if card.item.node().is_some() { theme::category(card.category) } else { theme::TEXT };
        let top = CornerRadius { nw: radius, ne: radius, sw: 0, se: 0 };
        let strength = if card.item.node().is_some() { 0.42 } else { 0.16 };
        painter.rect_filled(rect, top, theme::CARD.lerp_to_gamma(color, strength));
        let (zoom, inset) = (self.camera.zoom, 8.0 * self.camera.zoom);
        let line = |text: &str, font, color, down: f32| {
            let text = elided(painter, text, font, color, rect.width() - 1.5 * inset);
            paint(
                painter,
                pos2(rect.left() + inset, rect.top() + down * zoom),
                Align2::LEFT_CENTER,
                text,
            );
        };
        if zoom >= DETAIL_ZOOM {
            line(&card.title, theme::bold(self.type_size(14.0)), Color32::WHITE, 13.0);
            let subtitle = if card.is_muted { "muted" } else { &card.subtitle };
            line(
                subtitle,
                FontId::proportional(self.type_size(11.5)),
                color.lerp_to_gamma(Color32::WHITE, 0.6),
                28.0,
            );
        } else if zoom >= 0.2 {
            line(
                &card.title,
                theme::bold(self.type_size(26.0).clamp(8.0, 11.0)),
                Color32::WHITE,
                19.0,
            );
        }
    }

    fn paint_ports(&self, ui: &Ui, painter: &Painter, card: &Card) {
        let shared = card.inputs.len().min(card.outputs.len());
        // Where both sockets of a row have one name, it is written once.
        let is_twin =
            |row: usize| row < shared && card.inputs[row].label == card.outputs[row].label;
        let room = |row: usize| {
            if row < shared && !is_twin(row) {
                0.5 * measure::WIDTH - 12.0
            } else {
                measure::WIDTH - 20.0
            }
        };
        for (row, (port, at)) in self.inputs(card).enumerate() {
            let look = match &port.end {
                _ if port.takes_material => Look::Material,
                Sink::Output(name) | Sink::Node(_, name) if name == "normal" => Look::Normal,
                _ => Look::ByWidth,
            };
            let style = theme::wire(port.width, look);
            let name = || format!("Input {} of {}", port.label, card.title);
            self.paint_port(ui, painter, port, (at, Align2::LEFT_CENTER, room(row)), style, name);
        }
        for (row, (port, at)) in self.outputs(card).enumerate() {
            let name = || format!("Output {} of {}", port.label, card.title);
            let style = self.source_style((card.item, row));
            self.paint_port::<Source>(
                ui,
                painter,
                port,
                (at, Align2::RIGHT_CENTER, if is_twin(row) { 0.0 } else { room(row) }),
                style,
                name,
            );
        }
    }

    fn paint_port<End: egui::AsId>(
        &self,
        ui: &Ui,
        painter: &Painter,
        port: &Port<End>,
        (at, side, room): (Pos2, Align2, f32),
        (color, carries): (Color32, &str),
        name: impl Fn() -> String,
    ) {
        let zoom = self.camera.zoom;
        let reach = vec2(2.0 * self.socket_reach(), measure::ROW * zoom);
        let response = self.spot(
            ui,
            Rect::from_center_size(at, reach),
            (&port.end, side == Align2::LEFT_CENTER),
            name,
        );
        let radius = if response.contains_pointer() { 6.0 } else { 4.2 } * zoom.max(0.6);
        painter.circle(
            at,
            radius,
            if port.is_wired { color } else { theme::CANVAS },
            (1.5 * zoom.max(0.6), color),
        );
        if zoom >= DETAIL_ZOOM && room > 0.0 {
            let color = match (port.is_wired, port.is_parameter) {
                (true, _) => theme::TEXT,
                (_, true) => theme::PARAMETER,
                _ => theme::DIM,
            };
            let text = elided(
                painter,
                &port.label,
                FontId::proportional(self.type_size(13.0)),
                color,
                room * zoom,
            );
            paint(painter, at - vec2(10.0 * zoom * side.x().to_sign(), 0.0), side, text);
        }
        response.on_hover_ui(|ui| {
            ui.label(format!("{}: {carries}", port.label));
            if !port.help.is_empty() {
                ui.weak(crate::widgets::prose(&port.help));
            }
        });
    }

    /// A painted thing as a widget, for tooltips and screen readers. The canvas takes its clicks.
    fn spot(
        &self,
        ui: &Ui,
        rect: Rect,
        key: impl egui::AsId,
        name: impl Fn() -> String,
    ) -> Response {
        let response = ui.interact(rect.intersect(self.view), ui.id().with(key), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name()));
        response
    }
}
