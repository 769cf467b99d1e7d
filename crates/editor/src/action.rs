//! What panes ask for. They only queue actions; [`crate::apply`] carries them out after the frame.

use std::path::PathBuf;

use matgraph::NodeId;
use matgraph_examples::Example;

use crate::command::Command;
use crate::document::{Edit, Item, Sink};
use crate::files::Orphan;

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
    /// Adds a node in the middle of the view.
    AddHere(String),
    /// Asks for the image or the font of an input.
    PickFile(Sink),
    /// Asks for the file of an import.
    PickImport(String),
    SetTime(f64),
    Command(Command),
    /// Leaves the document, after asking about any unsaved edits.
    Go(Destination),
    Notify(String),
}

pub(crate) enum Destination {
    New,
    File(PathBuf),
    Example(Example),
    Recovered(Orphan),
    Start,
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
