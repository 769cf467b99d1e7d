//! Type to find a node and add it.

use egui::{
    Align2, Area, FontId, Frame, Id, Key, Modifiers, Order, Painter, Pos2, Rect, ScrollArea, Sense,
    Stroke, TextEdit, Ui, vec2,
};
use matgraph::nodes::{self, Category, Kind, NodeType};

use super::stage::Stage;
use crate::action::Actions;
use crate::document::{Attach, Edit, Sink, Source, measure};
use crate::scene::Look;
use crate::session::Session;
use crate::theme;
use crate::widgets::{elided, named, paint, prose};

const WIDTH: f32 = 300.0;

pub(super) struct Search {
    screen: Pos2,
    /// Where on the canvas the node goes.
    at: Pos2,
    attach: Option<Attach>,
    entries: Vec<Entry>,
    query: String,
    highlighted: usize,
    is_new: bool,
}

/// A node type or a group, or a type with one keyword set, such as `math` with `multiply`.
pub(crate) struct Entry {
    /// The `type` of the node that it adds.
    pub(crate) kind: String,
    pub(crate) built_in: Option<&'static NodeType>,
    choice: Option<(String, String)>,
    pub(crate) category: Option<Category>,
    pub(crate) help: String,
}

impl Entry {
    /// All that can be added to the network in view. The groups and the imports come first.
    pub(crate) fn all(session: &Session) -> Vec<Self> {
        let graph = session.graph();
        let groups = graph.groups.keys().filter(|name| session.path().all(|open| open != *name));
        let built_ins = nodes::ALL.iter().map(|kind| graph.built_in_kind(kind.name));
        let entry = |kind: String| {
            let interface = graph.interface_of_kind(&kind)?;
            let help = prose(interface.help().unwrap_or("A group."));
            let (built_in, category) = (interface.built_in(), interface.category());
            Some(Self { kind, built_in, choice: None, category, help })
        };
        let (standard, imported): (Vec<_>, _) =
            graph.imported_kinds().into_iter().partition(|kind| graph.import_of(kind).is_none());
        groups.cloned().chain(imported).chain(built_ins).chain(standard).filter_map(entry).collect()
    }

    fn choices(&self) -> Vec<Self> {
        let inputs = self.built_in.into_iter().flat_map(|kind| kind.inputs);
        let words = inputs.flat_map(|input| match input.kind {
            Kind::Keyword { choices, .. } => {
                choices.iter().map(|&word| (input.name, word)).collect()
            }
            _ => Vec::new(),
        });
        let entry = |(input, word): (&str, &str)| Self {
            kind: self.kind.clone(),
            built_in: self.built_in,
            choice: Some((input.to_owned(), word.to_owned())),
            category: self.category,
            help: format!("{} with {input} set to {word}", self.kind),
        };
        words.map(entry).collect()
    }

    pub(crate) fn name(&self) -> &str {
        let kind = self.built_in.map_or(&*self.kind, |built_in| built_in.name);
        self.choice.as_ref().map_or(kind, |(_, word)| word)
    }

    /// How well it matches, the best least.
    pub(crate) fn rank(&self, query: &str) -> Option<(usize, bool)> {
        let (query, name) = (query.trim().to_lowercase(), self.name().to_lowercase());
        let (joined, is_choice) = (query.replace(' ', "_"), self.choice.is_some());
        let category =
            self.category.map_or("group".to_owned(), |it| format!("{it:?}").to_lowercase());
        let aliases = match (self.built_in, &*name) {
            (Some(kind), _) if !is_choice => kind.aliases(),
            (_, "one_minus") => &["invert"],
            (_, "saturate") => &["clamp"],
            _ => &[],
        };
        let tests = [
            name == joined && !is_choice,
            aliases.contains(&&*query),
            name == joined,
            name.starts_with(&joined)
                || name.split_once('.').is_some_and(|(_, own)| own.starts_with(&joined)),
            name.contains(&joined),
            aliases.iter().any(|alias| alias.contains(&query)),
            !is_choice && category.starts_with(&query),
            !is_choice && self.help.to_lowercase().contains(&query),
        ];
        Some((tests.iter().position(|&matches| matches)?, is_choice))
            .filter(|_| !(is_choice && query.is_empty()))
    }

    /// Whether its description lets it be wired so.
    fn fits(&self, session: &Session, attach: &Attach) -> bool {
        let Some(interface) = session.graph().interface_of_kind(&self.kind) else { return false };
        let board = &session.board;
        let takes = |source: &Source| {
            let look = board
                .find_source(source)
                .and_then(|(item, row)| Some(session.scene.look(item.node()?, row)));
            if look == Some(Look::Material) {
                return self.built_in.is_none_or(NodeType::carries_materials);
            }
            let found = board
                .find_source(source)
                .and_then(|(item, row)| session.scene.width(item.node()?, row));
            let fits = |wanted: Option<usize>| {
                wanted.zip(found).is_none_or(|(wanted, found)| found == 1 || wanted == found)
            };
            interface.inputs().iter().any(|field| field.is_socket && fits(field.width))
        };
        let gives = |sink: &Sink| {
            let wanted =
                board.find_sink(sink).and_then(|(item, row)| board.cards[&item].inputs[row].width);
            let fits = |given: Option<usize>| {
                wanted.zip(given).is_none_or(|(wanted, given)| given == 1 || wanted == given)
            };
            interface.outputs().iter().any(|output| fits(output.width))
        };
        match attach {
            Attach::After(source) => takes(source),
            Attach::Before(sink) => gives(sink),
            Attach::Within(sink) => {
                gives(sink)
                    && board
                        .links
                        .iter()
                        .any(|link| board.sink(link) == sink && takes(board.source(link)))
            }
        }
    }
}

impl Search {
    pub(super) fn new(
        session: &Session,
        screen: Pos2,
        pointer: Pos2,
        visible: Rect,
        attach: Option<Attach>,
    ) -> Self {
        let mut entries = Entry::all(session);
        entries.retain(|entry| attach.as_ref().is_none_or(|attach| entry.fits(session, attach)));
        entries.extend(entries.iter().flat_map(Entry::choices).collect::<Vec<_>>());
        // A wired node's first socket lands where the wire was let go.
        let socket = measure::HEADER + measure::PICTURE + measure::ROW;
        let at = pointer
            - match attach {
                Some(Attach::After(_) | Attach::Within(_)) => vec2(0.0, socket),
                Some(Attach::Before(_)) => vec2(measure::WIDTH, socket),
                None => vec2(0.5 * measure::WIDTH, 0.5 * measure::HEADER),
            };
        let at = at.min(visible.max - vec2(measure::WIDTH, socket + measure::ROW)).max(visible.min);
        Self { screen, at, attach, entries, query: String::new(), highlighted: 0, is_new: true }
    }

    /// The wire that is waiting for the new node.
    pub(super) fn paint_wire(&self, stage: &Stage, painter: &Painter) -> Option<()> {
        let board = &stage.session.board;
        let (from, to) = match self.attach.as_ref()? {
            Attach::After(source) => (stage.output_socket(board.find_source(source)?), self.screen),
            Attach::Before(sink) => (self.screen, stage.input_socket(board.find_sink(sink)?)),
            Attach::Within(_) => return None,
        };
        painter.add(stage.curve(from, to, Stroke::new(2.0, theme::ACCENT)));
        Some(())
    }

    /// Says whether it stays open.
    pub(super) fn show(&mut self, context: &egui::Context, actions: &mut Actions) -> bool {
        let area = Area::new(Id::new("search"))
            .order(Order::Foreground)
            .fixed_pos(self.screen)
            .fade_in(false);
        let shown = area
            .show(context, |ui| Frame::popup(ui.style()).show(ui, |ui| self.contents(ui)).inner);
        if let Some(Entry { kind, choice, .. }) =
            shown.inner.map(|index| self.entries.swap_remove(index))
        {
            actions.edit(Edit::Add { kind, choice, at: self.at, attach: self.attach.take() });
            return false;
        }
        let is_dismissed = context.input(|input| {
            let is_outside =
                input.pointer.press_origin().is_some_and(|at| !shown.response.rect.contains(at));
            input.key_pressed(Key::Escape) || input.pointer.any_pressed() && is_outside
        });
        std::mem::take(&mut self.is_new) || !is_dismissed
    }

    /// Gives the entry that was picked.
    fn contents(&mut self, ui: &mut Ui) -> Option<usize> {
        ui.set_width(WIDTH);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        if self.is_new {
            // The letter of the key that opened it.
            ui.input_mut(|input| {
                input.events.retain(|event| !matches!(event, egui::Event::Text(_)))
            });
        }
        let field =
            TextEdit::singleline(&mut self.query).hint_text("Search nodes").margin(vec2(8.0, 5.0));
        let field = named(ui.add(field.desired_width(f32::INFINITY)), "Search nodes");
        field.request_focus();

        let ranks = self
            .entries
            .iter()
            .enumerate()
            .filter_map(|(index, entry)| Some((entry.rank(&self.query)?, index)));
        let mut found: Vec<_> = ranks.collect();
        found.sort_unstable();
        let step = (self.highlighted + usize::from(down)).saturating_sub(usize::from(up));
        self.highlighted =
            if field.changed() { 0 } else { step.min(found.len().saturating_sub(1)) };
        let mut picked = found.get(self.highlighted).filter(|_| enter).map(|&(_, index)| index);
        ScrollArea::vertical()
            .min_scrolled_height(280.0)
            .max_height(280.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (place, &(_, index)) in found.iter().enumerate() {
                    let response = row(ui, &self.entries[index], place == self.highlighted);
                    picked = picked.or(response.clicked().then_some(index));
                    if place == self.highlighted && (up || down || field.changed()) {
                        response.scroll_to_me(None);
                    }
                }
                if found.is_empty() {
                    ui.weak("No node matches.");
                }
            });
        picked
    }
}

fn row(ui: &mut Ui, entry: &Entry, is_highlighted: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 40.0), Sense::click());
    let painter = ui.painter();
    if is_highlighted || response.hovered() {
        painter.rect_filled(rect, 4, if is_highlighted { theme::FILL } else { theme::CARD });
    }
    painter.circle_filled(rect.min + vec2(12.0, 13.0), 4.0, theme::category(entry.category));
    for (text, font, color, down) in [
        (entry.name(), theme::bold(13.0), theme::TEXT, 13.0),
        (&entry.help, FontId::proportional(11.0), theme::DIM, 29.0),
    ] {
        paint(
            painter,
            rect.min + vec2(24.0, down),
            Align2::LEFT_CENTER,
            elided(painter, text, font, color, rect.width() - 32.0),
        );
    }
    named(response, &format!("Add {}", entry.name()))
}
