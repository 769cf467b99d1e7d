//! Automatic layout.

use egui::{Direction, Pos2, Rect, pos2};
use egui_graph::{LayoutNode, LayoutParams};
use matgraph::Graph;
use rustc_hash::FxHashMap;

use super::{Board, CanvasLayout, Editing, Item, measure};

/// The gap between cards one above another.
const GAP: f32 = 24.0;

/// Untangling takes time in the number of columns that all wires cross. Past this many, cards are
/// only sorted into columns.
const MOST_CROSSINGS: usize = 6000;

/// The room between a frame and the cards in it: at the sides, and for its text.
const FRAME_MARGINS: [f32; 2] = [20.0, 48.0];

/// Gives a position to each card that has none, clear of the others.
pub(super) fn place_missing(graph: &Graph, group: Option<&str>, layout: &mut CanvasLayout) {
    let board = Board::new(graph, group);
    let columns = columns(graph, group, &board);
    let crossings =
        board.links.iter().map(|link| columns[&link.to.0].abs_diff(columns[&link.from.0]));
    if layout.positions.is_empty() && crossings.sum::<usize>() <= MOST_CROSSINGS {
        layout.positions = untangled(&board);
    }
    let top = layout.bounds(&board, layout.positions.keys()).map_or(0.0, |all| all.bottom() + GAP);
    let mut bottoms = FxHashMap::default();
    for card in board.cards.values() {
        layout.positions.entry(card.item).or_insert_with(|| {
            let bottom = bottoms.entry(columns[&card.item]).or_insert(top);
            let at = pos2(columns[&card.item] as f32 * (measure::WIDTH + measure::GAP), *bottom);
            *bottom += card.size().y + GAP;
            at
        });
    }
}

/// For each card, the most wires on a way to it.
fn columns(graph: &Graph, group: Option<&str>, board: &Board) -> FxHashMap<Item, usize> {
    let mut columns: FxHashMap<Item, usize> = board.cards.keys().map(|&item| (item, 0)).collect();
    let Some(network) = graph.network(group) else { return columns };
    let first = usize::from(group.is_some());
    for id in network.sorted() {
        let inputs = network.node(id).into_iter().flat_map(|node| node.inputs().values());
        let sources = inputs.flat_map(matgraph::Input::sources);
        let column = sources.map(|source| columns[&Item::Node(source)] + 1).max();
        columns.insert(Item::Node(id), column.unwrap_or(first));
    }
    let last = columns.values().max().map_or(0, |last| last + 1);
    columns.insert(Item::Outputs, last);
    columns
}

fn untangled(board: &Board) -> FxHashMap<Item, Pos2> {
    let id = |item: Item| egui_graph::NodeId(board.cards.get_index_of(&item).unwrap_or(0) as u64);
    let cards = board.cards.values().map(|card| {
        let offsets = |count| (0..count).map(|row| card.row_offset(row)).collect();
        let node = LayoutNode::new(card.size()).input_offsets(offsets(card.inputs.len()));
        (id(card.item), node.output_offsets(offsets(card.outputs.len())))
    });
    let wires = board.links.iter();
    let wires = wires.map(|link| ((id(link.from.0), link.from.1), (id(link.to.0), link.to.1)));
    let parameters =
        LayoutParams::new(Direction::LeftToRight).layer_gap(measure::GAP).node_gap(GAP);
    let places = egui_graph::layout(cards, wires, parameters);
    board.cards.keys().filter_map(|&item| Some((item, places.get(&id(item))?.round()))).collect()
}

impl CanvasLayout {
    /// The place of a card or a frame.
    pub(crate) fn rect(&self, board: &Board, item: Item) -> Option<Rect> {
        if let Item::Frame(index) = item {
            return Some(self.frames.get(index)?.rect);
        }
        Some(Rect::from_min_size(*self.positions.get(&item)?, board.cards.get(&item)?.size()))
    }

    pub(crate) fn bounds<'a>(
        &self,
        board: &Board,
        items: impl IntoIterator<Item = &'a Item>,
    ) -> Option<Rect> {
        items.into_iter().filter_map(|&item| self.rect(board, item)).reduce(Rect::union)
    }

    /// Every frame, and then every card.
    pub(crate) fn items(&self, board: &Board) -> Vec<Item> {
        (0..self.frames.len()).map(Item::Frame).chain(board.cards.keys().copied()).collect()
    }

    /// All that lies wholly within a rectangle.
    pub(crate) fn within(&self, board: &Board, rect: Rect) -> Vec<Item> {
        let is_inside =
            |&item: &Item| self.rect(board, item).is_some_and(|it| rect.contains_rect(it));
        self.items(board).into_iter().filter(is_inside).collect()
    }

    /// A frame's place around some items.
    pub(crate) fn around(&self, board: &Board, items: &[Item]) -> Option<Rect> {
        let ([side, top], mut rect) =
            (FRAME_MARGINS, self.bounds(board, items)?.expand(FRAME_MARGINS[0]));
        rect.min.y -= top - side;
        Some(rect)
    }
}

/// How some cards are lined up.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Alignment {
    /// With their tops level.
    Row,
    /// With their left sides level.
    Column,
    /// With equal gaps, along the way in which they spread most.
    Even,
}

impl Editing<'_> {
    /// No two are left overlapping.
    pub(super) fn align(&mut self, items: &[Item], alignment: Alignment) {
        let (board, layout) =
            (Board::new(&self.document.graph, self.group), self.document.layout(self.group));
        let cards = items.iter().filter(|&item| board.cards.contains_key(item));
        let mut cards: Vec<(Item, Rect)> =
            cards.filter_map(|&item| Some((item, layout.rect(&board, item)?))).collect();
        let corners =
            Rect::from_points(&cards.iter().map(|(_, rect)| rect.min).collect::<Vec<_>>());
        let along = match alignment {
            Alignment::Row => 0,
            Alignment::Column => 1,
            Alignment::Even => usize::from(corners.height() > corners.width()),
        };
        cards.sort_by(|a, b| a.1.min[along].total_cmp(&b.1.min[along]));
        let lengths: f32 = cards.iter().rev().skip(1).map(|(_, rect)| rect.size()[along]).sum();
        let (gap, mut next) =
            ((corners.size()[along] - lengths) / (cards.len() as f32 - 1.0), corners.min[along]);
        for (item, rect) in cards {
            let mut at = rect.min;
            if let Alignment::Even = alignment {
                at[along] = next;
                next += rect.size()[along] + gap.max(GAP);
            } else {
                (at[along], at[1 - along]) = (at[along].max(next), corners.min[1 - along]);
                next = at[along] + rect.size()[along] + GAP;
            }
            self.place(item, at);
        }
    }

    /// Lays the cards out afresh. Each frame goes on holding its cards.
    pub(super) fn arrange(&mut self) {
        let (graph, group) = (self.document.graph.clone(), self.group);
        let (board, layout) = (Board::new(&graph, group), self.layout());
        let cards = |rect| {
            let inside = layout.within(&board, rect).into_iter();
            inside.filter(|item| board.cards.contains_key(item)).collect()
        };
        let members: Vec<Vec<Item>> = layout.frames.iter().map(|frame| cards(frame.rect)).collect();
        layout.positions.clear();
        layout.routes.clear();
        place_missing(&graph, group, layout);
        for (index, members) in members.iter().enumerate() {
            if let Some(rect) = layout.around(&board, members) {
                layout.frames[index].rect = rect;
            }
        }
    }

    /// Puts a card to the right of its sources, and pushes all that is downstream of it on.
    pub(super) fn make_room(&mut self, id: matgraph::NodeId) {
        let mut downstream = rustc_hash::FxHashSet::default();
        let mut pending = self.network().users(id);
        while let Some(next) = pending.pop() {
            if downstream.insert(Item::Node(next)) {
                pending.extend(self.network().users(next));
            }
        }
        downstream.insert(Item::Outputs);
        let inputs = self.network().node(id).into_iter().flat_map(|node| node.inputs().values());
        let sources: Vec<_> = inputs.flat_map(matgraph::Input::sources).collect();
        let positions = &mut self.layout().positions;
        let ends =
            sources.iter().map(|&it| positions[&Item::Node(it)].x + measure::WIDTH + measure::GAP);
        let least = ends.fold(f32::NEG_INFINITY, f32::max);
        let Some(at) = positions.get_mut(&Item::Node(id)) else { return };
        at.x = at.x.max(least);
        let at = *at;
        let lefts = downstream.iter().filter_map(|item| Some(positions.get(item)?.x));
        let shift = at.x + measure::WIDTH + measure::GAP - lefts.fold(f32::INFINITY, f32::min);
        for item in downstream.into_iter().filter(|_| shift > 0.0) {
            positions.entry(item).and_modify(|at| at.x += shift);
        }
    }
}
