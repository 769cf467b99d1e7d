//! Automatic layout.

use egui::{Direction, Pos2, Rect, Vec2, pos2, vec2};
use egui_graph::{LayoutNode, LayoutParams};
use matgraph::Graph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::ListedFrame;
use super::{Board, CanvasLayout, Editing, Frame, Item, measure};

/// The gap between cards one above another.
const GAP: f32 = 24.0;

/// Untangling takes time in the number of columns that all wires cross. Past this many, cards are
/// only sorted into columns.
const MOST_CROSSINGS: usize = 6000;

/// The room between a frame and the cards in it: at the sides, and for its text.
const FRAME_MARGINS: [f32; 2] = [20.0, 48.0];

/// Places the cards and frames that a file has left without a position.
pub(super) fn open(graph: &Graph, group: Option<&str>, layout: &mut CanvasLayout) {
    let members = |frame: &ListedFrame| frame.nodes.iter().map(|&id| Item::Node(id)).collect();
    let members: Vec<Vec<Item>> = layout.listed.iter().map(members).collect();
    let board = place(graph, group, layout, &members);
    let frames = layout.listed.iter().zip(&members).filter_map(|(frame, members)| {
        Some(Frame { rect: layout.around(&board, members)?, text: frame.text.clone() })
    });
    let frames: Vec<Frame> = frames.collect();
    layout.frames.extend(frames);
}

/// Gives a position to each card that has none, clear of the others.
pub(super) fn place_missing(graph: &Graph, group: Option<&str>, layout: &mut CanvasLayout) {
    place(graph, group, layout, &[]);
}

/// The cards of each of the `frames` are kept together, if no card has a position yet.
fn place(
    graph: &Graph,
    group: Option<&str>,
    layout: &mut CanvasLayout,
    frames: &[Vec<Item>],
) -> Board {
    let board = Board::new(graph, group);
    let columns = columns(graph, group, &board);
    let crossings =
        board.links.iter().map(|link| columns[&link.to.0].abs_diff(columns[&link.from.0]));
    if layout.positions.is_empty() && crossings.sum::<usize>() <= MOST_CROSSINGS {
        layout.positions = untangled(&board, frames);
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
    board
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

/// Cards that are laid out as one, each with its offset from their corner.
struct Block {
    size: Vec2,
    cards: Vec<(Item, Vec2)>,
}

/// Lays out each frame's cards by themselves, and then the frames among the other cards.
fn untangled(board: &Board, frames: &[Vec<Item>]) -> FxHashMap<Item, Pos2> {
    let single =
        |item: &Item| Block { size: board.cards[item].size(), cards: vec![(*item, Vec2::ZERO)] };
    let mut loose: FxHashSet<Item> = board.cards.keys().copied().collect();
    let mut blocks = Vec::new();
    for members in frames {
        let members: Vec<Block> =
            members.iter().filter(|it| loose.remove(it)).map(single).collect();
        let places = layered(board, &members);
        let rects =
            places.iter().map(|(item, at)| Rect::from_min_size(*at, board.cards[item].size()));
        if let Some(inside) = rects.reduce(Rect::union) {
            let [side, top] = FRAME_MARGINS;
            let cards = places.iter().map(|&(item, at)| (item, at - inside.min + vec2(side, top)));
            blocks.push(Block {
                size: inside.size() + vec2(2.0 * side, top + side),
                cards: cards.collect(),
            });
        }
    }
    blocks.extend(board.cards.keys().filter(|item| loose.contains(item)).map(single));
    layered(board, &blocks).into_iter().collect()
}

/// Puts blocks in columns so that few of the wires between them cross, and gives each card's place.
fn layered(board: &Board, blocks: &[Block]) -> Vec<(Item, Pos2)> {
    let id = |index: usize| egui_graph::NodeId(index as u64);
    // Each card's block, and the numbers there of its first input and first output.
    let mut sockets = FxHashMap::default();
    let mut nodes = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (item, offset) in &block.cards {
            let card = &board.cards[item];
            sockets.insert(*item, (id(index), inputs.len(), outputs.len()));
            inputs.extend((0..card.inputs.len()).map(|row| offset.y + card.row_offset(row)));
            outputs.extend((0..card.outputs.len()).map(|row| offset.y + card.row_offset(row)));
        }
        nodes.push((
            id(index),
            LayoutNode::new(block.size).input_offsets(inputs).output_offsets(outputs),
        ));
    }
    let wires = board.links.iter().filter_map(|link| {
        let (from, to) = (sockets.get(&link.from.0)?, sockets.get(&link.to.0)?);
        (from.0 != to.0).then_some(((from.0, from.2 + link.from.1), (to.0, to.1 + link.to.1)))
    });
    let parameters =
        LayoutParams::new(Direction::LeftToRight).layer_gap(measure::GAP).node_gap(GAP);
    let corners = egui_graph::layout(nodes, wires, parameters);
    let placed = blocks
        .iter()
        .enumerate()
        .filter_map(|(index, block)| Some((block, *corners.get(&id(index))?)));
    placed
        .flat_map(|(block, corner)| {
            block.cards.iter().map(move |&(item, offset)| (item, (corner + offset).round()))
        })
        .collect()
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
        place(&graph, group, layout, &members);
        for (index, members) in members.iter().enumerate() {
            if let Some(rect) = layout.around(&board, members) {
                layout.frames[index].rect = rect;
            }
        }
    }

    /// Moves a card right or down, whichever is the shorter way, until it covers no other.
    pub(super) fn step_aside(&mut self, item: Item) -> Option<()> {
        let (board, layout) =
            (Board::new(&self.document.graph, self.group), self.document.layout(self.group));
        let others = board.cards.keys().filter(|&&other| other != item);
        let others: Vec<Rect> = others.filter_map(|&other| layout.rect(&board, other)).collect();
        let own = layout.rect(&board, item)?;
        let clear = |axis: usize| {
            let (mut rect, mut sorted) = (own, others.clone());
            sorted.sort_by(|a, b| a.min[axis].total_cmp(&b.min[axis]));
            for other in sorted {
                if other.intersects(rect) {
                    let mut at = rect.min;
                    at[axis] = other.max[axis] + GAP;
                    rect = Rect::from_min_size(at, own.size());
                }
            }
            rect.min
        };
        let [right, down] = [0, 1].map(clear);
        self.place(
            item,
            if right.distance(own.min) <= down.distance(own.min) { right } else { down },
        );
        Some(())
    }

    /// Puts a card to the right of its sources, and pushes all that is downstream of it on.
    pub(super) fn make_room(&mut self, id: matgraph::NodeId) {
        let mut downstream = FxHashSet::default();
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
