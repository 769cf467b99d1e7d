//! What dragging does on the canvas.

use egui::{Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};
use matgraph::Input;

use super::stage::{Hit, Stage};
use crate::action::{Action, Actions};
use crate::document::{Attach, Edit, Frame, Item, Refusal, Sink, Source, measure};
use crate::session::Session;
use crate::theme;

pub(super) enum Drag {
    Pan,
    /// Selects what it touches, and what was `kept`.
    Box {
        start: Pos2,
        kept: Vec<Item>,
    },
    /// `last` is where on the canvas the pointer has brought the items.
    Move {
        items: Vec<Item>,
        last: Pos2,
        over: Option<Sink>,
    },
    Resize(usize),
    Wire(Wire),
    /// A reroute dot of the wire that ends there, which is yet to be made while the flag is set.
    Dot(Sink, usize, bool),
    /// Cuts the wires that its path on the screen has crossed.
    Knife(Vec<Pos2>, Vec<Sink>),
}

/// The edit that changes the reroute dots of the wire that ends at `sink`.
pub(super) fn rerouted(
    session: &Session,
    sink: &Sink,
    change: impl FnOnce(&mut Vec<Pos2>),
) -> Edit {
    let mut dots = session.layout().routes.get(sink).cloned().unwrap_or_default();
    change(&mut dots);
    Edit::Route(sink.clone(), dots)
}

pub(super) struct Wire {
    held: Held,
    /// The input that it was pulled off.
    lifted: Option<Sink>,
    /// The card under the pointer.
    over: Option<Item>,
    offer: Option<Offer>,
}

/// The end that is fixed.
enum Held {
    Source(Source),
    Sink(Sink),
}

/// What letting go would connect, and why that would be refused.
struct Offer {
    ends: (Source, Sink),
    refusal: Option<Refusal>,
}

impl Drag {
    pub(super) fn knife(start: Pos2) -> Self {
        Self::Knife(vec![start], Vec::new())
    }

    pub(super) fn start(stage: &Stage, at: Pos2, adds: bool, actions: &mut Actions) -> Self {
        let (session, board) = (stage.session, &stage.session.board);
        let kept = if adds { session.selection().to_vec() } else { Vec::new() };
        let wire = |held, lifted| Self::Wire(Wire { held, lifted, over: None, offer: None });
        match stage.hit(at) {
            Hit::Source(source) => wire(Held::Source(source), None),
            Hit::Sink(sink) => {
                let is_whole = !matches!(sink.value(session.network()), Some(Input::List(_)));
                match board.links.iter().find(|link| is_whole && *board.sink(link) == sink) {
                    Some(link) => wire(Held::Source(board.source(link).clone()), Some(sink)),
                    None => wire(Held::Sink(sink), None),
                }
            }
            Hit::Item(item) => {
                let mut items = session.selection().to_vec();
                if !stage.is_selected(item) {
                    items = [kept, vec![item]].concat();
                    actions.push(Action::Select(items.clone()));
                }
                let frames = items.iter().filter(|item| matches!(item, Item::Frame(_)));
                let rects: Vec<_> =
                    frames.filter_map(|&frame| session.layout().rect(board, frame)).collect();
                items.extend(
                    rects.into_iter().flat_map(|rect| session.layout().within(board, rect)),
                );
                items.sort();
                items.dedup();
                Self::Move { items, last: stage.to_layout(at), over: None }
            }
            Hit::FrameCorner(index) => Self::Resize(index),
            Hit::Wire(sink, stretch) => Self::Dot(sink, stretch, true),
            Hit::Dot(sink, number) => Self::Dot(sink, number, false),
            Hit::Nothing => Self::Box { start: stage.to_layout(at), kept },
        }
    }

    pub(super) fn update(&mut self, stage: &Stage, pointer: Pos2, actions: &mut Actions) {
        let (session, at) = (stage.session, stage.to_layout(pointer));
        match self {
            Self::Pan => {}
            Self::Box { start, kept } => {
                let area = Rect::from_two_pos(*start, at);
                let mut items = session.layout().items(&session.board);
                items.retain(|&item| {
                    let rect = session.layout().rect(&session.board, item).unwrap_or(Rect::NOTHING);
                    let is_frame = matches!(item, Item::Frame(_));
                    kept.contains(&item)
                        || if is_frame { area.contains_rect(rect) } else { area.intersects(rect) }
                });
                actions.push(Action::Select(items));
            }
            Self::Move { items, last, over } => {
                let by = (at - *last).round();
                if by != Vec2::ZERO {
                    *last += by;
                    actions.edit(Edit::Move { items: items.clone(), by });
                }
                let mut links = session.board.links.iter();
                let is_free = matches!(items[..], [only @ Item::Node(_)] if links.all(|link| link.from.0 != only && link.to.0 != only));
                let takes_wire = |item| {
                    session.board.cards.get(item).is_some_and(|card| !card.inputs.is_empty())
                };
                let reach = 0.2 * measure::WIDTH * stage.camera.zoom;
                *over = (is_free && takes_wire(&items[0]))
                    .then(|| stage.wire_near(pointer, reach))
                    .flatten()
                    .map(|(sink, _)| sink);
            }
            Self::Resize(index) => {
                let Some(frame) = session.layout().frames.get(*index) else { return };
                let rect = Rect::from_min_max(
                    frame.rect.min,
                    at.round().max(frame.rect.min + vec2(80.0, 48.0)),
                );
                if rect != frame.rect {
                    actions.edit(Edit::SetFrame(
                        Some(*index),
                        Frame { rect, text: frame.text.clone() },
                    ));
                }
            }
            Self::Wire(wire) => wire.update(stage, pointer),
            Self::Dot(sink, number, is_new) => {
                let held = session.layout().routes.get(sink).and_then(|dots| dots.get(*number));
                if *is_new || held.is_some_and(|&held| held != at.round()) {
                    let replaced = *number..*number + usize::from(!std::mem::take(is_new));
                    actions.edit(rerouted(session, sink, |dots| drop(dots.splice(replaced, [at]))));
                }
            }
            Self::Knife(path, cut) => {
                for sink in stage.wires_crossing([path[path.len() - 1], pointer]) {
                    cut.extend(Some(sink).filter(|sink| !cut.contains(sink)));
                }
                path.push(pointer);
            }
        }
    }

    /// Gives how to wire a new node, if a wire was let go over nothing.
    pub(super) fn finish(self, actions: &mut Actions) -> Option<Attach> {
        match self {
            Self::Move { items, over: Some(sink), .. } => {
                actions.edit(Edit::Insert(items[0].node()?, sink))
            }
            Self::Wire(Wire { offer: Some(Offer { ends: (from, to), .. }), lifted, .. }) => {
                if lifted.as_ref() != Some(&to) {
                    actions.edit(Edit::Connect { from, to, instead_of: lifted });
                }
            }
            Self::Wire(Wire { lifted: Some(sink), .. }) => actions.edit(Edit::Set(sink, None)),
            Self::Wire(Wire { held: Held::Source(source), over: None, .. }) => {
                return Some(Attach::After(source));
            }
            Self::Wire(Wire { held: Held::Sink(sink), over: None, .. }) => {
                return Some(Attach::Before(sink));
            }
            Self::Knife(_, cut) if !cut.is_empty() => actions.edit(Edit::Cut(cut)),
            Self::Pan
            | Self::Box { .. }
            | Self::Move { .. }
            | Self::Resize(_)
            | Self::Wire(_)
            | Self::Dot(..)
            | Self::Knife(..) => {}
        }
        None
    }

    /// The card that should show all its inputs.
    pub(super) fn expanded(&self) -> Option<Item> {
        if let Self::Wire(Wire { held: Held::Source(_), over, .. }) = self { *over } else { None }
    }

    pub(super) fn lifted(&self) -> Option<&Sink> {
        if let Self::Wire(wire) = self { wire.lifted.as_ref() } else { None }
    }

    /// The wire that a node would be inserted in, or those that would be cut.
    pub(super) fn marked(&self) -> &[Sink] {
        match self {
            Self::Move { over, .. } => over.as_slice(),
            Self::Knife(_, cut) => cut,
            _ => &[],
        }
    }

    pub(super) fn paint(&self, stage: &Stage, painter: &Painter, pointer: Pos2) {
        match self {
            Self::Box { start, .. } => {
                let (rect, fill) = (
                    Rect::from_two_pos(stage.to_screen(*start), pointer),
                    theme::ACCENT.gamma_multiply(0.08),
                );
                painter.rect(rect, 2, fill, (1.0, theme::ACCENT), StrokeKind::Inside);
            }
            Self::Wire(wire) => _ = wire.paint(stage, painter, pointer),
            Self::Knife(path, _) => {
                _ = painter.add(egui::Shape::dashed_line(path, (1.5, theme::ERROR), 6.0, 4.0))
            }
            Self::Pan | Self::Move { .. } | Self::Resize(_) | Self::Dot(..) => {}
        }
    }
}

impl Wire {
    /// The card and row of the fixed end.
    fn anchor(&self, stage: &Stage) -> Option<(Item, usize)> {
        match &self.held {
            Held::Source(source) => stage.session.board.find_source(source),
            Held::Sink(sink) => stage.session.board.find_sink(sink),
        }
    }

    fn update(&mut self, stage: &Stage, pointer: Pos2) {
        let card = stage.card_at(pointer);
        self.over = card.map(|card| card.item);
        let card = card.filter(|card| Some(card.item) != self.anchor(stage).map(|(item, _)| item));
        // Anywhere on a node but a socket's row means its first free socket.
        let ends = card.and_then(|card| match &self.held {
            Held::Source(source) => {
                let level = stage.inputs(card).find(|&(_, socket)| stage.is_level(socket, pointer));
                let free = card.item.node().and(card.inputs.iter().find(|port| !port.is_wired));
                Some((source.clone(), level.map(|(port, _)| port).or(free)?.end.clone()))
            }
            Held::Sink(sink) => {
                let level =
                    stage.outputs(card).find(|&(_, socket)| stage.is_level(socket, pointer));
                Some((
                    level.map(|(port, _)| port).or(card.outputs.first())?.end.clone(),
                    sink.clone(),
                ))
            }
        });
        if self.offer.as_ref().map(|offer| &offer.ends) != ends.as_ref() {
            self.offer = ends.map(|(from, to)| {
                let edit = Edit::Connect {
                    from: from.clone(),
                    to: to.clone(),
                    instead_of: self.lifted.clone(),
                };
                let refusal =
                    stage.session.linked_document().edited(stage.session.group(), edit).err();
                Offer { ends: (from, to), refusal }
            });
        }
    }

    fn paint(&self, stage: &Stage, painter: &Painter, pointer: Pos2) -> Option<()> {
        let (anchor, offer) = (self.anchor(stage)?, self.offer.as_ref());
        let card = self.over.and_then(|item| stage.session.board.cards.get(&item));
        let (from, to, color) = match self.held {
            Held::Source(_) => {
                let socket = card.zip(offer).and_then(|(card, it)| {
                    stage.inputs(card).find(|(port, _)| port.end == it.ends.1)
                });
                (
                    stage.output_socket(anchor),
                    socket.map_or(pointer, |(_, at)| at),
                    stage.source_style(anchor).0,
                )
            }
            Held::Sink(_) => {
                let socket = offer.and_then(|offer| stage.session.board.find_source(&offer.ends.0));
                (
                    socket.map_or(pointer, |place| stage.output_socket(place)),
                    stage.input_socket(anchor),
                    theme::TEXT,
                )
            }
        };
        let refusal = offer.and_then(|offer| offer.refusal.as_ref());
        let color = if refusal.is_some() { theme::ERROR } else { color };
        painter.add(stage.curve(from, to, Stroke::new((2.6 * stage.camera.zoom).max(1.5), color)));
        let text = painter.layout(
            crate::widgets::prose(&refusal?.0),
            FontId::proportional(12.5),
            Color32::WHITE,
            260.0,
        );
        let corner =
            (pointer + vec2(20.0, 22.0)).min(stage.view.max - text.size() - Vec2::splat(12.0));
        let rect = Rect::from_min_size(corner, text.size());
        painter.rect(rect.expand(7.0), 5, theme::PANEL, (1.0, theme::ERROR), StrokeKind::Inside);
        painter.galley(rect.min, text, Color32::WHITE);
        Some(())
    }
}
