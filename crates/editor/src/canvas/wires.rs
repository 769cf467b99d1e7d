//! The ways of wires: where they run, what they touch, and how they are drawn.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};

use super::stage::{SOCKET_ZOOM, Stage};
use crate::document::{Link, Sink};
use crate::theme;
use crate::widgets::named;

impl Stage<'_> {
    /// The way of a wire from an output to an input.
    pub(super) fn curve(&self, from: Pos2, to: Pos2, stroke: Stroke) -> CubicBezierShape {
        let zoom = self.camera.zoom;
        let reach = vec2((0.5 * (to.x - from.x).abs()).clamp(32.0 * zoom, 160.0 * zoom), 0.0);
        CubicBezierShape::from_points_stroke(
            [from, from + reach, to - reach, to],
            false,
            Color32::TRANSPARENT,
            stroke,
        )
    }

    /// The reroute dots of the wire that ends at `sink`, on the screen.
    fn dots(&self, sink: &Sink) -> impl Iterator<Item = Pos2> {
        self.session.layout().routes.get(sink).into_iter().flatten().map(|&at| self.to_screen(at))
    }

    /// A curve for each stretch between its dots.
    fn stretches(&self, link: &Link) -> impl Iterator<Item = CubicBezierShape> {
        let ends = self.dots(self.session.board.sink(link)).chain([self.input_socket(link.to)]);
        ends.scan(self.output_socket(link.from), |from, to| {
            Some(self.curve(std::mem::replace(from, to), to, Stroke::NONE))
        })
    }

    /// Each straight piece of a whole wire that may lie in `area`, with the wire's end and the number of its stretch.
    fn pieces(&self, area: Rect) -> impl Iterator<Item = (&Sink, usize, [Pos2; 2])> {
        let (board, network) = (&self.session.board, self.session.network());
        let whole = board.links.iter().filter(move |link| {
            !matches!(board.sink(link).value(network), Some(matgraph::Input::List(_)))
        });
        whole.flat_map(move |link| {
            let near = self
                .stretches(link)
                .enumerate()
                .filter(move |(_, curve)| Rect::from_points(&curve.points).intersects(area));
            near.flat_map(move |(number, curve)| {
                let points = curve.flatten(Some(1.0));
                (1..points.len())
                    .map(move |at| (board.sink(link), number, [points[at - 1], points[at]]))
            })
        })
    }

    /// The end of the whole wire that passes nearest to `at`, if one comes within `reach`, and the stretch that does.
    pub(super) fn wire_near(&self, at: Pos2, reach: f32) -> Option<(Sink, usize)> {
        let distances =
            self.pieces(Rect::from_pos(at).expand(reach)).map(|(sink, number, [start, end])| {
                let along = (at - start).dot(end - start) / (end - start).length_sq().max(1e-6);
                (at.distance(start.lerp(end, along.clamp(0.0, 1.0))), sink, number)
            });
        let nearest = distances.filter(|it| it.0 <= reach).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, sink, number)| (sink.clone(), number))
    }

    pub(super) fn dot_near(&self, at: Pos2) -> Option<(Sink, usize)> {
        let mut sinks = self.session.layout().routes.keys();
        sinks.find_map(|sink| {
            Some((sink.clone(), self.dots(sink).position(|dot| dot.distance(at) < 9.0)?))
        })
    }

    /// The ends of the wires that a line on the screen crosses.
    pub(super) fn wires_crossing(&self, line: [Pos2; 2]) -> Vec<Sink> {
        let parts = |[start, end]: [Pos2; 2], ends: [Pos2; 2]| {
            let [first, second] = ends.map(|at| (end - start).rot90().dot(at - start) < 0.0);
            first != second
        };
        let crossed = self
            .pieces(Rect::from_points(&line))
            .filter(|&(.., piece)| parts(line, piece) && parts(piece, line));
        crossed.map(|(sink, ..)| sink.clone()).collect()
    }

    /// Draws them beneath the cards, or with `is_over`, faintly where they pass behind one. `lifted` is not
    /// drawn, and `marked` stand out.
    pub(super) fn paint_wires(
        &self,
        ui: &Ui,
        painter: &Painter,
        lifted: Option<&Sink>,
        marked: &[Sink],
        is_over: bool,
    ) {
        let board = &self.session.board;
        let cards: Vec<Rect> = self
            .cards
            .iter()
            .filter(|_| is_over)
            .map(|card| self.card_rect(card).shrink(3.0))
            .collect();
        if is_over && self.camera.zoom < SOCKET_ZOOM {
            return;
        }
        for link in board.links.iter().filter(|link| Some(board.sink(link)) != lifted) {
            let sink = board.sink(link);
            let stroke = || {
                self.wire_stroke(
                    link,
                    marked.contains(sink) || self.session.selected_wire() == Some(sink),
                )
            };
            for mut curve in self.stretches(link) {
                let hull = Rect::from_points(&curve.points);
                if is_over {
                    for &card in cards.iter().filter(|card| card.intersects(hull)) {
                        curve.stroke =
                            Stroke::new(0.7 * stroke().width, stroke().color.gamma_multiply(0.55))
                                .into();
                        painter.with_clip_rect(card.expand(3.0)).add(curve.clone());
                    }
                } else if hull.intersects(self.view) {
                    curve.stroke = stroke().into();
                    painter.add(curve);
                }
            }
            for (number, dot) in self.dots(sink).enumerate().filter(|_| is_over) {
                painter.circle(
                    dot,
                    4.5 * self.camera.zoom.max(0.7),
                    stroke().color.to_opaque(),
                    (1.5, theme::CANVAS),
                );
                named(
                    ui.interact(
                        Rect::from_center_size(dot, Vec2::splat(12.0)),
                        ui.id().with((sink, number)),
                        Sense::hover(),
                    ),
                    "Reroute dot",
                );
            }
        }
    }

    fn wire_stroke(&self, link: &Link, is_marked: bool) -> Stroke {
        let width = (2.2 * self.camera.zoom).max(1.0) * if link.is_partial { 0.55 } else { 1.0 };
        let is_of_selection = self.is_selected(link.from.0) || self.is_selected(link.to.0);
        match (is_marked, self.source_style(link.from).0) {
            (true, _) => Stroke::new(width + 1.5, theme::ACCENT),
            _ if link.is_cut => Stroke::new(width, theme::ERROR),
            (_, color) if is_of_selection => Stroke::new(width + 0.5, color),
            (_, color) => Stroke::new(width, color.gamma_multiply(0.62)),
        }
    }
}
