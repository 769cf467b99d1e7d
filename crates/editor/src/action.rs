//! What panes ask for. They only queue actions; [`crate::apply`] carries them out after the frame.

use std::path::PathBuf;

use matgraph::NodeId;
use matgraph_examples::Example;

use crate::command::Command;
use crate::dialogs::Naming;
use crate::document::{Attach, Edit, Item, Sink};
use crate::files::Orphan;
use crate::picker::Purpose;

pub(crate) enum Action {
    Edit(Edit),
    Select(Vec<Item>),
    /// Selects an item and brings it into view, entering its group if it is in one.
    Reveal {
        group: Option<String>,
        item: Item,
    },
    /// Shows an output of a node in the 2D view.
    View(NodeId, String),
    /// Goes back out, until this many groups are entered.
    Leave(usize),
    /// Selects the wire that ends there, and nothing else.
    SelectWire(Sink),
    /// Adds a node at a place, or else in the middle of the view.
    Add(Addition, Option<egui::Pos2>, Option<Attach>),
    /// Asks for a file or a folder.
    Pick(Purpose),
    AskName(Naming),
    /// Takes a folder out of the library.
    ForgetFolder(PathBuf),
    /// Shows the document of this number, or the start screen.
    ShowTab(Option<u64>),
    SetTime(f64),
    Command(Command),
    /// Opens or closes a document, after asking about any edits that would be lost.
    Go(Destination),
    Notify(String),
}

/// What the library offers.
#[derive(Clone)]
pub(crate) enum Addition {
    /// A `type` that the document knows.
    Kind(String),
    /// A graph file, or a group in it, which is imported first.
    File(PathBuf, Option<String>),
}

pub(crate) enum Destination {
    New,
    File(PathBuf),
    Example(Example),
    Recovered(Orphan),
    Close,
    Quit,
}

#[derive(Default)]
pub(crate) struct Actions(pub(crate) Vec<Action>);

impl Actions {
    pub(crate) fn push(&mut self, action: Action) {
        self.0.push(action);
    }

    pub(crate) fn edit(&mut self, edit: Edit) {
        self.push(Action::Edit(edit));
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.push(Action::Command(command));
    }
}
