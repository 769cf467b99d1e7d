//! Every change that can be made to a document.

use egui::{Pos2, Vec2};
use matgraph::{Domain, EditError, Input, NodeId, Parameter, Problem};

use super::{Alignment, Document, Editing, Frame, Item, Sink, Source};

/// A change to one network, or to the whole graph.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Adds a node of a type or a group, perhaps with one keyword set.
    Add {
        kind: String,
        choice: Option<(String, String)>,
        at: Pos2,
        attach: Option<Attach>,
    },
    /// Adds an `image` node for the file of this name.
    AddImage(String, Pos2),
    /// Imports the graph file of this name.
    Import(String),
    /// Points an import at another file, or removes it.
    SetImport(String, Option<String>),
    /// With `reconnect`, what fed each node goes on to its users.
    Remove {
        items: Vec<Item>,
        reconnect: bool,
    },
    Move {
        items: Vec<Item>,
        by: Vec2,
    },
    Arrange,
    Align(Vec<Item>, Alignment),
    /// Sets the reroute dots of the wire that ends at a sink.
    Route(Sink, Vec<Pos2>),
    /// Removes the wires that end at these.
    Cut(Vec<Sink>),
    /// Makes a use of a standard entry one of the graph's own groups.
    Embed(NodeId),
    /// From one place among the parameters to another.
    MoveParameter(usize, usize),
    SaveVariant(String),
    ApplyVariant(String),
    RemoveVariant(String),
    /// Sets an input or an output, or returns it to its default.
    Set(Sink, Option<Input>),
    /// `instead_of` is where the wire was lifted from.
    Connect {
        from: Source,
        to: Sink,
        instead_of: Option<Sink>,
    },
    /// Puts a node into the wire that ends at a sink.
    Insert(NodeId, Sink),
    /// Mutes the nodes or, if all are muted, brings them back.
    Mute(Vec<NodeId>),
    Rename(NodeId, String),
    SetKind(NodeId, String),
    Note(NodeId, String),
    /// Adds the nodes of a graph file's text.
    Paste(String, Pos2),
    Duplicate(Vec<Item>),
    Group(Vec<NodeId>),
    Ungroup(NodeId),
    RenameGroup(String, String),
    RemoveGroup(String),
    /// Makes a node's input a parameter, or an input of the group that it is in, perhaps by another name.
    Expose(NodeId, String, Option<String>),
    AddParameter,
    SetParameter(String, Parameter),
    RenameParameter(String, String),
    RemoveParameter(String),
    RenameOutput(String, String),
    RemoveOutput(String),
    /// Changes a frame, or adds one.
    SetFrame(Option<usize>, Frame),
    Property(Property),
}

/// How a new node is wired.
#[derive(Clone, Debug)]
pub(crate) enum Attach {
    After(Source),
    Before(Sink),
    /// Into the wire that ends there.
    Within(Sink),
}

#[derive(Clone, Debug)]
pub(crate) enum Property {
    Name(String),
    /// The note of the network that is being edited.
    Note(String),
    Domain(Domain),
    Seed(u32),
    Loop(Option<f64>),
    Resolution(Option<u32>),
}

/// Why an edit was not made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refusal(pub(crate) String);

impl From<EditError> for Refusal {
    fn from(error: EditError) -> Self {
        Self(error.to_string())
    }
}

impl From<&Problem> for Refusal {
    fn from(problem: &Problem) -> Self {
        // Its help is about a file's text.
        Self(problem.summary())
    }
}

/// What an edit has made, for the user to go on with.
pub(super) type Made = Result<Option<Vec<Item>>, Refusal>;

impl Edit {
    /// Whether it is refused if it leaves more errors than there were. The others are steps on a
    /// way, such as turning one operand into a colour before the other.
    fn must_be_sound(&self) -> bool {
        matches!(
            self,
            Self::Add { .. }
                | Self::Connect { .. }
                | Self::Insert(..)
                | Self::Rename(..)
                | Self::Group(_)
                | Self::Ungroup(_)
                | Self::RenameGroup(..)
                | Self::Expose(..)
                | Self::RenameParameter(..)
                | Self::RenameOutput(..)
        )
    }
}

impl Document {
    /// The document after an edit to `group`, and what the edit has made.
    pub(crate) fn edited(
        &self,
        group: Option<&str>,
        edit: Edit,
    ) -> Result<(Self, Option<Vec<Item>>), Refusal> {
        let must_be_sound = edit.must_be_sound();
        let mut editing = Editing { document: self.clone(), group };
        let made = editing.apply(edit)?;
        editing.tie_loose_wires();
        editing.prune_routes();
        editing.follow_code(self.network(group))?;
        if must_be_sound {
            let after = editing.document.graph.outline().errors;
            let before = if after.is_empty() { Vec::new() } else { self.graph.outline().errors };
            let new = after.iter().find(|error| !before.contains(error));
            if let Some(error) = new.filter(|_| after.len() > before.len()) {
                return Err(error.into());
            }
        }
        Ok((editing.document, made))
    }
}

impl Editing<'_> {
    fn apply(&mut self, edit: Edit) -> Made {
        let text = |text: String| Some(text).filter(|text| !text.is_empty());
        match edit {
            Edit::Add { kind, choice, at, attach } => return self.add(&kind, choice, at, attach),
            Edit::AddImage(file, at) => return self.add_image(file, at),
            Edit::Remove { items, reconnect } => return self.remove(&items, reconnect),
            Edit::Paste(text, at) => return self.paste(&text, at),
            Edit::Duplicate(items) => return self.duplicate(&items),
            Edit::Group(nodes) => return self.make_group(&nodes),
            Edit::Ungroup(id) => return self.ungroup(id),
            Edit::SetFrame(index, frame) => return Ok(self.set_frame(index, frame)),
            Edit::Import(file) => self.import(file)?,
            Edit::SetImport(name, Some(file)) => drop(self.graph().imports.insert(name, file)),
            Edit::SetImport(name, None) => self.remove_import(&name)?,
            Edit::Move { items, by } => self.shift(&items, by),
            Edit::Arrange => self.arrange(),
            Edit::Align(items, alignment) => self.align(&items, alignment),
            Edit::Route(sink, dots) => self.set_route(sink, dots),
            Edit::Cut(sinks) => sinks.iter().try_for_each(|sink| self.set(sink, None))?,
            Edit::Embed(id) => self.embed(id)?,
            Edit::MoveParameter(from, to) => self.move_parameter(from, to),
            Edit::SaveVariant(name) if name.trim().is_empty() => {
                return Err(EditError::EmptyName.into());
            }
            Edit::SaveVariant(name) => self.save_variant(name.trim()),
            Edit::ApplyVariant(name) => self.apply_variant(&name)?,
            Edit::RemoveVariant(name) => drop(self.graph().variants.shift_remove(&name)),
            Edit::Set(sink, value) => self.set(&sink, value)?,
            Edit::Connect { from, to, instead_of } => {
                instead_of.map_or(Ok(()), |old| self.set(&old, None))?;
                self.connect(&from, &to)?;
            }
            Edit::Insert(id, sink) => self.insert(id, &sink)?,
            Edit::Mute(nodes) => self.mute(&nodes)?,
            Edit::Rename(id, name) => self.rename_node(id, checked_name(&name)?)?,
            Edit::SetKind(id, kind) => self.network_mut().set_kind(id, &kind)?,
            Edit::Note(id, note) => self.network_mut().set_note(id, text(note))?,
            Edit::RenameGroup(old, new) => self.rename_group(&old, checked_name(&new)?)?,
            Edit::RemoveGroup(name) => self.remove_group(&name)?,
            Edit::Expose(id, input, name) => {
                self.expose(id, &input, name.as_deref().map(checked_name).transpose()?)?
            }
            Edit::AddParameter => self.add_parameter(),
            Edit::SetParameter(name, parameter) => self.set_parameter(name, parameter),
            Edit::RenameParameter(old, new) => self.rename_parameter(&old, checked_name(&new)?)?,
            Edit::RemoveParameter(name) => self.remove_parameter(&name)?,
            Edit::RenameOutput(old, new) => self.rename_output(&old, checked_name(&new)?)?,
            Edit::RemoveOutput(name) => self.remove_output(&name)?,
            Edit::Property(Property::Name(name)) => self.graph().name = text(name),
            Edit::Property(Property::Note(note)) => self.network_mut().note = text(note),
            Edit::Property(Property::Domain(domain)) => self.graph().domain = domain,
            Edit::Property(Property::Seed(seed)) => self.graph().seed = seed,
            Edit::Property(Property::Resolution(texels)) => self.graph().resolution = texels,
            Edit::Property(Property::Loop(seconds)) => self.graph().loop_seconds = seconds,
        }
        Ok(None)
    }
}

/// A name that a wire can spell without doubt.
fn checked_name(name: &str) -> Result<&str, Refusal> {
    match name.trim() {
        "" => Err(EditError::EmptyName.into()),
        name if name.contains('.') => {
            Err(Refusal("a name cannot hold a dot, which in a wire starts an output".to_owned()))
        }
        name => Ok(name),
    }
}
