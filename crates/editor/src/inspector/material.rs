//! The settings of the whole graph or group, and its outputs.

use egui::{FontId, Response, TextEdit, Ui, vec2};
use egui_phosphor::regular as icons;
use matgraph::nodes::{Kind, Width};
use matgraph::{Domain, Input, material};

use super::value::{self, Form};
use crate::action::{Action, Actions};
use crate::document::{Edit, Item, Property, Sink};
use crate::picker::Purpose;
use crate::session::Session;
use crate::theme;
use crate::widgets::{self, Slider};

pub(super) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) -> Option<Response> {
    let graph = session.graph();
    if let Some(group) = session.group() {
        let (_, name) = widgets::name_field(ui, "Group name", group, theme::bold(14.0));
        if let Some(name) = name {
            actions.edit(Edit::RenameGroup(group.to_owned(), name))
        }
    }
    let mut set = |property| actions.edit(Edit::Property(property));
    if session.group().is_none() {
        let mut name = graph.name.clone().unwrap_or_default();
        let field =
            TextEdit::singleline(&mut name).hint_text("Material name").font(theme::bold(14.0));
        let response = ui.add(field.margin(vec2(8.0, 3.0)).desired_width(f32::INFINITY));
        if widgets::named(response, "Material name").changed() {
            set(Property::Name(name));
        }

        let mut domain = graph.domain;
        let text = |domain: &Domain| match domain {
            Domain::Tile => "tile: repeats",
            Domain::Plane => "plane: endless",
            Domain::Volume => "volume: solid",
            Domain::Tile3d => "tile3d: solid, repeats",
        };
        if widgets::labelled(ui, "domain", |ui| {
            widgets::choice(ui, "domain", &mut domain, Domain::ALL, text)
        }) {
            set(Property::Domain(domain));
        }

        let (mut seed, mut is_rolled) = (graph.seed.into(), false);
        let slider = Slider { label: "seed", range: (0.0, 1000.0), is_whole: true };
        let dice = |ui: &mut Ui| is_rolled = super::input::dice(ui);
        if widgets::split(ui, |ui| slider.show(ui, &mut seed).changed(), dice) {
            set(Property::Seed(f64::round(seed) as u32));
        }
        if is_rolled {
            set(Property::Seed(fastrand::u32(1..1000)));
        }

        let mut seconds = graph.loop_seconds.unwrap_or(0.0);
        let response = Slider { label: "loop, in seconds", range: (0.0, 30.0), is_whole: false }
            .show(ui, &mut seconds);
        let response =
            response.on_hover_text("All animation repeats after this time. At 0 it never does.");
        if response.changed() {
            set(Property::Loop(Some(seconds).filter(|&seconds| seconds > 0.0)));
        }

        let mut resolution = graph.resolution;
        let sizes = [None].into_iter().chain((8..=13).map(|power| Some(1 << power)));
        let text = |size: &Option<u32>| {
            size.map_or("that of the bake".to_owned(), |size| size.to_string())
        };
        if widgets::labelled(ui, "filter resolution", |ui| {
            widgets::choice(ui, "filter resolution", &mut resolution, sizes, text)
        }) {
            set(Property::Resolution(resolution));
        }
    }
    if let Some(note) = widgets::note_field(ui, session.network().note.as_deref()).1 {
        set(Property::Note(note))
    }
    if session.group().is_none() && !graph.imports.is_empty() {
        imports(ui, session, actions);
    }
    if !session.network().parameters.is_empty() {
        widgets::section(ui, if session.group().is_some() { "Inputs" } else { "Parameters" });
        super::parameters::sliders(ui, session, actions);
    }
    None
}

fn imports(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    widgets::section(ui, "Imports");
    for (name, file) in &session.graph().imports {
        let (mut is_removed, mut is_sought, label) = (false, false, format!("File of {name}"));
        let buttons = |ui: &mut Ui| {
            is_removed =
                widgets::icon_button(ui, icons::TRASH, &format!("Remove {name}")).clicked();
            is_sought =
                widgets::icon_button(ui, icons::FOLDER_OPEN, &format!("Find {name}")).clicked();
        };
        let field =
            |ui: &mut Ui| widgets::name_field(ui, &label, file, FontId::proportional(13.0)).1;
        let typed = widgets::split(ui, |ui| widgets::labelled(ui, name, field), buttons);
        if typed.is_some() || is_removed {
            actions.edit(Edit::SetImport(name.clone(), typed));
        } else if is_sought {
            actions.push(Action::Pick(Purpose::Import(Some(name.clone()))));
        }
        let faults = session
            .problems()
            .filter(|it| it.path.starts_with(&["imports".to_owned(), name.clone()]));
        faults.for_each(|fault| super::problem(ui, fault));
    }
}

pub(super) fn outputs(ui: &mut Ui, session: &Session, actions: &mut Actions) -> Option<Response> {
    ui.heading("Outputs");
    session.faults(Item::Outputs).iter().for_each(|fault| super::problem(ui, fault));
    let known = if session.group().is_none() { material::OUTPUTS } else { &[] };
    let outputs = session.network().outputs();
    for (name, current) in outputs {
        ui.push_id(name, |ui| {
            let (mut is_removed, kind) =
                (false, Kind::Number { default: &[], width: Width::Shared, range: (0.0, 1.0) });
            let remove = |ui: &mut Ui| {
                is_removed =
                    widgets::icon_button(ui, icons::TRASH, &format!("Remove {name}")).clicked()
            };
            let control = |ui: &mut Ui| {
                if known.iter().all(|known| known.name != name) {
                    let (_, new) = widgets::name_field(
                        ui,
                        &format!("Name of {name}"),
                        name,
                        FontId::proportional(13.0),
                    );
                    if let Some(new) = new {
                        actions.edit(Edit::RenameOutput(name.clone(), new))
                    }
                }
                value::show(ui, session, name, (kind, false), current)
            };
            let new = widgets::split(ui, control, remove);
            if let Some(new) = new {
                actions.edit(Edit::Set(Sink::Output(name.clone()), Some(new)))
            }
            if is_removed {
                actions.edit(Edit::RemoveOutput(name.clone()));
            }
        });
    }
    let free = known.iter().map(|known| (known.name, known.width()));
    let free = free.filter(|&(name, _)| !outputs.contains_key(name) && name != "normal");
    for (index, (name, width)) in free.enumerate() {
        if index == 0 {
            widgets::section(ui, "Set without a wire");
        }
        if ui.button(name).clicked() {
            let value: Input = if width == 3 { Form::Color } else { Form::Parts(1) }.make(&[0.5]);
            actions.edit(Edit::Set(Sink::Output(name.to_owned()), Some(value)));
        }
    }
    None
}
