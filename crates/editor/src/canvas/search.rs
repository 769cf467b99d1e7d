//! Type to find a node and add it.

use egui::{Painter, Pos2, Rect, Stroke, vec2};
use matgraph::nodes::{self, Category, Kind, NodeType};

use super::list::{List, Outcome, Row};
use super::stage::Stage;
use crate::action::Actions;
use crate::document::{Attach, Edit, Sink, Source, measure};
use crate::scene::Look;
use crate::session::Session;
use crate::theme;
use crate::widgets::prose;

pub(super) struct Search {
    list: List,
    /// Where on the canvas the node goes.
    at: Pos2,
    attach: Option<Attach>,
    entries: Vec<Entry>,
}

/// A node type or a group, or a type with one keyword set, such as `math` with `multiply`.
pub(crate) struct Entry {
    /// The `type` of the node that it adds.
    pub(crate) kind: String,
    pub(crate) built_in: Option<&'static NodeType>,
    choice: Option<(String, String)>,
    pub(crate) category: Option<Category>,
    /// For an entry of the standard library, the part that it is in.
    pub(crate) shelf: Option<&'static str>,
    pub(crate) help: String,
    keywords: Vec<String>,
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
            let (shelf, keywords) = (
                interface.shelf(),
                interface.keywords().iter().map(|it| it.to_lowercase()).collect(),
            );
            Some(Self { kind, built_in, choice: None, category, shelf, help, keywords })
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
            shelf: None,
            keywords: match word {
                "one_minus" => vec!["invert".to_owned()],
                "saturate" => vec!["clamp".to_owned()],
                _ => Vec::new(),
            },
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
        let category = self.category.map_or(self.shelf.unwrap_or("group").to_owned(), |it| {
            format!("{it:?}").to_lowercase()
        });
        let tests = [
            name == joined && !is_choice,
            self.keywords.contains(&query) && self.shelf.is_none(),
            name == joined || name.split_once('.').is_some_and(|(_, own)| own == joined),
            name.starts_with(&joined)
                || name.split_once('.').is_some_and(|(_, own)| own.starts_with(&joined)),
            name.contains(&joined),
            self.keywords.iter().any(|alias| alias.contains(&query)),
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
        Self { list: List::new(screen, ["Search nodes", "Add"]), at, attach, entries }
    }

    /// The wire that is waiting for the new node.
    pub(super) fn paint_wire(&self, stage: &Stage, painter: &Painter) -> Option<()> {
        let board = &stage.session.board;
        let (from, to) = match self.attach.as_ref()? {
            Attach::After(source) => {
                (stage.output_socket(board.find_source(source)?), self.list.screen)
            }
            Attach::Before(sink) => (self.list.screen, stage.input_socket(board.find_sink(sink)?)),
            Attach::Within(_) => return None,
        };
        painter.add(stage.curve(from, to, Stroke::new(2.0, theme::ACCENT)));
        Some(())
    }

    /// Says whether it stays open.
    pub(super) fn show(&mut self, context: &egui::Context, actions: &mut Actions) -> bool {
        let outcome = self.list.show(context, &self.entries, Entry::rank, |it| Row {
            name: it.name(),
            detail: &it.help,
            category: it.category,
        });
        if let Outcome::Picked(index) = outcome {
            let Entry { kind, choice, .. } = self.entries.swap_remove(index);
            actions.edit(Edit::Add { kind, choice, at: self.at, attach: self.attach.take() });
        }
        matches!(outcome, Outcome::Open)
    }
}
