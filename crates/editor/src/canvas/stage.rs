//! Where each thing on the canvas is on the screen in this frame, and what is under a point.

use egui::{Pos2, Rect, Vec2, vec2};

use crate::document::{Card, Item, Port, Sink, Source, measure};
use crate::session::Session;

/// The least and greatest zoom.
const ZOOMS: [f32; 2] = [0.04, 3.0];
/// Below this zoom, sockets are too small to aim at.
pub(super) const SOCKET_ZOOM: f32 = 0.3;
/// The height of the strip by which a frame is held.
pub(super) const FRAME_TITLE: f32 = 34.0;

#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub(super) center: Pos2,
    pub(super) zoom: f32,
}

impl Camera {
    /// Shows all of `bounds` in a view of `size`, but no larger than life.
    pub(super) fn fitting(bounds: Rect, size: Vec2) -> Self {
        let zoom = ((size - Vec2::splat(48.0)) / bounds.size()).min_elem().clamp(ZOOMS[0], 1.0);
        Self { center: bounds.center(), zoom }
    }

    /// Zooms, keeping what is `offset` from the middle of the view where it is.
    pub(super) fn zoom_about(&mut self, factor: f32, offset: Vec2) {
        let zoom = (self.zoom * factor).clamp(ZOOMS[0], ZOOMS[1]);
        self.center += offset / self.zoom - offset / zoom;
        self.zoom = zoom;
    }

    pub(super) fn to_layout(self, view: Rect, at: Pos2) -> Pos2 {
        self.center + (at - view.center()) / self.zoom
    }
}

#[derive(Clone, Debug)]
pub(super) enum Hit {
    Source(Source),
    Sink(Sink),
    Item(Item),
    FrameCorner(usize),
    /// The wire that ends there, and which of its stretches.
    Wire(Sink, usize),
    /// One of that wire's reroute dots.
    Dot(Sink, usize),
    Nothing,
}

pub(super) struct Stage<'a> {
    pub(super) session: &'a Session,
    pub(super) view: Rect,
    pub(super) camera: Camera,
    /// Those in view, the topmost last.
    pub(super) cards: Vec<&'a Card>,
    /// The card that shows all its inputs.
    pub(super) expanded: Option<Item>,
    selected: rustc_hash::FxHashSet<Item>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(
        session: &'a Session,
        view: Rect,
        camera: Camera,
        expanded: Option<Item>,
    ) -> Self {
        let selected = session.selection().iter().copied().collect();
        let mut stage = Self { session, view, camera, cards: Vec::new(), expanded, selected };
        let all = session.board.cards.values();
        let mut cards: Vec<_> =
            all.filter(|card| stage.card_rect(card).intersects(view.expand(16.0))).collect();
        cards.sort_by_key(|card| (Some(card.item) == expanded, stage.is_selected(card.item)));
        stage.cards = cards;
        stage
    }

    pub(super) fn is_selected(&self, item: Item) -> bool {
        self.selected.contains(&item)
    }

    pub(super) fn to_screen(&self, at: Pos2) -> Pos2 {
        self.view.center() + (at - self.camera.center) * self.camera.zoom
    }

    pub(super) fn to_layout(&self, at: Pos2) -> Pos2 {
        self.camera.to_layout(self.view, at)
    }

    pub(super) fn rect_to_screen(&self, rect: Rect) -> Rect {
        Rect::from_min_size(self.to_screen(rect.min), rect.size() * self.camera.zoom)
    }

    pub(super) fn card_rect(&self, card: &Card) -> Rect {
        let size = card.size() + vec2(0.0, self.more_inputs(card).len() as f32 * measure::ROW);
        self.rect_to_screen(Rect::from_min_size(self.session.layout().positions[&card.item], size))
    }

    fn more_inputs(&self, card: &'a Card) -> &'a [Port<Sink>] {
        if Some(card.item) == self.expanded { &card.more_inputs } else { &[] }
    }

    /// Each input that shows, and its socket.
    pub(super) fn inputs(&self, card: &'a Card) -> impl Iterator<Item = (&'a Port<Sink>, Pos2)> {
        let rows =
            card.inputs.iter().zip(0..).chain(self.more_inputs(card).iter().zip(card.rows()..));
        rows.map(|(port, row)| (port, self.socket((card.item, row), 0.0)))
    }

    pub(super) fn outputs(&self, card: &'a Card) -> impl Iterator<Item = (&'a Port<Source>, Pos2)> {
        card.outputs.iter().zip(0..).map(|(port, row)| (port, self.output_socket((card.item, row))))
    }

    pub(super) fn input_socket(&self, place: (Item, usize)) -> Pos2 {
        self.socket(place, 0.0)
    }

    pub(super) fn output_socket(&self, place: (Item, usize)) -> Pos2 {
        self.socket(place, measure::WIDTH)
    }

    fn socket(&self, (item, row): (Item, usize), across: f32) -> Pos2 {
        let down = self.session.board.cards[&item].row_offset(row);
        self.to_screen(self.session.layout().positions[&item] + vec2(across, down))
    }

    /// The topmost card at a point, with room for its sockets.
    pub(super) fn card_at(&self, at: Pos2) -> Option<&'a Card> {
        let margin = vec2(self.socket_reach(), 0.0);
        self.cards
            .iter()
            .rev()
            .copied()
            .find(|card| self.card_rect(card).expand2(margin).contains(at))
    }

    pub(super) fn socket_reach(&self) -> f32 {
        if self.camera.zoom < SOCKET_ZOOM { 0.0 } else { (10.0 * self.camera.zoom).max(6.0) }
    }

    /// Whether a point is level with a socket's row.
    pub(super) fn is_level(&self, socket: Pos2, at: Pos2) -> bool {
        (socket.y - at.y).abs() <= 0.5 * measure::ROW * self.camera.zoom
    }

    pub(super) fn hit(&self, at: Pos2) -> Hit {
        if let Some((sink, number)) = self.dot_near(at) {
            return Hit::Dot(sink, number);
        }
        if let Some(card) = self.card_at(at) {
            let is_near = |socket: Pos2| {
                self.is_level(socket, at) && (socket.x - at.x).abs() < self.socket_reach()
            };
            let sink = self.inputs(card).find(|&(_, socket)| is_near(socket));
            let source = self.outputs(card).find(|&(_, socket)| is_near(socket));
            return (sink.map(|(port, _)| Hit::Sink(port.end.clone())))
                .or(source.map(|(port, _)| Hit::Source(port.end.clone())))
                .unwrap_or(Hit::Item(card.item));
        }
        let mut frames = self.session.layout().frames.iter().enumerate().rev();
        let frame = frames.find_map(|(index, frame)| {
            let rect = self.rect_to_screen(frame.rect);
            let title = rect.with_max_y(rect.top() + (FRAME_TITLE * self.camera.zoom).max(12.0));
            let corner = (rect.max.distance(at) < 14.0).then_some(Hit::FrameCorner(index));
            corner.or(title.contains(at).then_some(Hit::Item(Item::Frame(index))))
        });
        frame
            .or_else(|| self.wire_near(at, 5.0).map(|(sink, stretch)| Hit::Wire(sink, stretch)))
            .unwrap_or(Hit::Nothing)
    }
}
