//! Type to find a node that is in the document, in any group, and go to it.

use egui::Pos2;
use matgraph::NodeId;
use matgraph::nodes::Category;

use super::list::{List, Outcome, Row};
use crate::action::{Action, Actions};
use crate::document::Item;
use crate::session::Session;

struct Place {
    group: Option<String>,
    id: NodeId,
    name: String,
    /// Its type, its group and its note.
    detail: String,
    category: Option<Category>,
}

pub(super) struct Find {
    list: List,
    places: Vec<Place>,
}

impl Find {
    pub(super) fn new(session: &Session, screen: Pos2) -> Self {
        let (graph, mut places) = (session.graph(), Vec::new());
        for (group, network) in graph.networks() {
            places.extend(network.nodes().map(|(id, node)| {
                let words = [
                    Some(node.kind().to_owned()),
                    group.map(|it| format!("in {it}")),
                    node.note().map(str::to_owned),
                ];
                Place {
                    group: group.map(str::to_owned),
                    id,
                    name: node.name().to_owned(),
                    detail: words.into_iter().flatten().collect::<Vec<_>>().join(" · "),
                    category: graph.interface(node).and_then(|it| it.category()),
                }
            }));
        }
        Self { list: List::new(screen, ["Find a node", "Go to"]), places }
    }

    /// Says whether it stays open.
    pub(super) fn show(&mut self, context: &egui::Context, actions: &mut Actions) -> bool {
        let rank = |place: &Place, query: &str| {
            let [query, name, detail] = [query.trim(), &place.name, &place.detail]
                .map(|it| it.to_lowercase().replace('_', " "));
            [
                name == query,
                name.starts_with(&query),
                name.contains(&query),
                detail.contains(&query),
            ]
            .iter()
            .position(|&matches| matches)
        };
        let outcome = self.list.show(context, &self.places, rank, |it| Row {
            name: &it.name,
            detail: &it.detail,
            category: it.category,
        });
        if let Outcome::Picked(index) = outcome {
            let Place { group, id, .. } = self.places.swap_remove(index);
            actions.push(Action::Reveal { group, item: Item::Node(id) });
        }
        matches!(outcome, Outcome::Open)
    }
}
