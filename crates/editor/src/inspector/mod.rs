//! The settings of what is selected, built from the nodes' descriptions.

mod code;
mod color;
mod histogram;
mod input;
mod material;
pub(crate) mod parameters;
mod stops;
mod value;
mod variants;

use egui::{FontId, Response, RichText, Ui};
use egui_phosphor::regular as icons;
use matgraph::{Input, Node, NodeId, Problem, nodes};

use crate::action::Actions;
use crate::command::Command;
use crate::document::{Edit, Frame, Item, Sink};
use crate::preview::Thumbnails;
use crate::session::Session;
use crate::{theme, widgets};

#[derive(Default)]
pub(crate) struct Inspector {
    /// Whether to put the cursor in the selection's name.
    pub(crate) is_renaming: bool,
}

impl Inspector {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        thumbnails: &mut Thumbnails,
        actions: &mut Actions,
    ) {
        let name = ui.push_id((session.group(), session.selection().first()), |ui| match *session
            .selection()
        {
            [] => material::show(ui, session, actions),
            [Item::Node(id)] => {
                Some(node(ui, session, id, session.network().node(id)?, thumbnails, actions))
            }
            [Item::Frame(index)] => Some(frame(ui, session, index, actions)),
            [Item::Inputs] => parameters::show(ui, session, actions),
            [Item::Outputs] => material::outputs(ui, session, actions),
            _ => several(ui, session, actions),
        });
        if std::mem::take(&mut self.is_renaming)
            && let Some(field) = name.inner
        {
            widgets::focus_all(&field);
        }
    }
}

/// Gives the field for its name.
fn node(
    ui: &mut Ui,
    session: &Session,
    id: NodeId,
    node: &Node,
    thumbnails: &mut Thumbnails,
    actions: &mut Actions,
) -> Response {
    let mut is_muted = false;
    let (response, name) = widgets::split(
        ui,
        |ui| widgets::name_field(ui, "Name", node.name(), theme::bold(14.0)),
        |ui| {
            is_muted = widgets::icon_toggle(ui, icons::PROHIBIT, "Mute this node", node.is_muted())
                .clicked()
        },
    );
    if let Some(name) = name {
        actions.edit(Edit::Rename(id, name))
    }
    if is_muted {
        actions.edit(Edit::Mute(vec![id]));
    }

    let interface = session.interface(id);
    let color = theme::category(interface.and_then(|interface| interface.category()));
    ui.label(RichText::new(node.kind()).font(theme::bold(12.0)).color(color));
    if let Some(help) = interface.and_then(|interface| interface.help()) {
        ui.label(RichText::new(widgets::prose(help)).font(FontId::proportional(11.5)).weak());
    }
    // Those in code are shown below it, so that the field stays put while it is typed in.
    session
        .faults(Item::Node(id))
        .iter()
        .filter(|it| !code::is_about_code(it))
        .for_each(|fault| problem(ui, fault));
    let Some(interface) = interface else {
        let (mut new, names) = (node.kind(), nodes::ALL.iter().map(|kind| kind.name));
        if widgets::labelled(ui, "type", |ui| {
            widgets::choice(ui, "type", &mut new, names, |&it| it)
        }) {
            actions.edit(Edit::SetKind(id, session.graph().built_in_kind(new)));
        }
        return response;
    };
    if interface.group().is_some() && ui.button("Enter the group").clicked() {
        actions.command(Command::Enter);
    }
    if interface.shelf().is_some()
        && ui
            .button("Copy into this file")
            .on_hover_text("It becomes a group, which you can enter and change.")
            .clicked()
    {
        actions.edit(Edit::Embed(id));
    }
    if interface.built_in().is_some_and(|kind| kind.name == "levels") {
        histogram::show(ui, session, id, thumbnails, actions);
    }
    ui.add_space(2.0);

    let fields = interface.inputs();
    for field in &fields {
        ui.push_id(field.name, |ui| input::show(ui, session, (id, node), field, actions));
    }
    for name in node.inputs().keys().filter(|name| fields.iter().all(|field| field.name != *name)) {
        if ui.button(format!("Remove the unknown input “{name}”")).clicked() {
            actions.edit(Edit::Set(Sink::Node(id, name.clone()), None::<Input>));
        }
    }
    ui.add_space(4.0);
    if let Some(note) = widgets::note_field(ui, node.note()).1 {
        actions.edit(Edit::Note(id, note))
    }
    response
}

fn frame(ui: &mut Ui, session: &Session, index: usize, actions: &mut Actions) -> Response {
    let frame = &session.layout().frames[index];
    ui.heading("Frame");
    let (response, text) = widgets::note_field(ui, Some(&frame.text));
    if let Some(text) = text {
        actions.edit(Edit::SetFrame(Some(index), Frame { rect: frame.rect, text }))
    }
    ui.weak("Drag its top to move it with its nodes, and its bottom right corner to resize it.");
    response
}

fn several(ui: &mut Ui, session: &Session, actions: &mut Actions) -> Option<Response> {
    use Command::*;
    ui.heading(format!("{} selected", session.selection().len()));
    ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
        for command in [Group, AddFrame, AlignRow, AlignColumn, Distribute, Duplicate, Mute, Delete]
        {
            command.menu_item(ui, Some(session), actions);
        }
    });
    None
}

pub(crate) fn problem(ui: &mut Ui, problem: &Problem) {
    let subject = problem.input().map(|input| format!("{input}: ")).unwrap_or_default();
    let text = if problem.node().is_some() && problem.imported.is_none() {
        subject + &problem.message
    } else {
        problem.summary()
    };
    ui.colored_label(theme::severity(problem.severity), widgets::prose(&text));
    if let Some(help) = &problem.help {
        ui.label(RichText::new(widgets::prose(help)).small().weak());
    }
}
