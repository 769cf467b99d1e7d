//! The toolbars of the 3D view.

use egui::{Popup, PopupCloseBehavior, Ui};
use egui_phosphor::regular as icons;
use matgraph::Domain;
use matgraph_gpu::render::{Channel, Placement, Shape, Sky, ToneMap};

use super::Lit;
use crate::action::{Action, Actions};
use crate::picker::Purpose;
use crate::preview::lit::{Light, Subject};
use crate::views::coordinate;
use crate::widgets::{self, Slider};

const SUBDIVISIONS: [u32; 7] = [8, 16, 32, 64, 128, 256, 512];

impl Lit {
    pub(super) fn controls(&mut self, ui: &mut Ui, domain: Domain, actions: &mut Actions) {
        for (shape, glyph, name) in [
            (Shape::Sphere, icons::SPHERE, "Sphere"),
            (Shape::Cube, icons::CUBE, "Cube"),
            (Shape::Cylinder, icons::CYLINDER, "Cylinder"),
            (Shape::Plane, icons::SQUARE, "Plane"),
        ] {
            if widgets::icon_toggle(ui, glyph, name, self.subject == Subject::Shape(shape))
                .clicked()
            {
                self.reset(Subject::Shape(shape));
            }
        }
        if widgets::icon_toggle(
            ui,
            icons::FOLDER_OPEN,
            "A mesh of your own",
            matches!(self.subject, Subject::File(..)),
        )
        .clicked()
        {
            actions.push(Action::Pick(Purpose::Mesh));
        }
        ui.separator();
        panel(ui, icons::SUN, "Light", |ui| self.light_controls(ui, actions));
        panel(ui, icons::MOUNTAINS, "Surface", |ui| self.surface_controls(ui, domain));
        ui.allocate_ui(egui::vec2(ui.available_width().min(110.0), ui.available_height()), |ui| {
            widgets::choice(ui, "Shown map", &mut self.view.channel, Channel::ALL, |it| {
                it.keyword()
            })
        });
    }

    fn light_controls(&mut self, ui: &mut Ui, actions: &mut Actions) {
        ui.horizontal_wrapped(|ui| {
            for sky in Sky::ALL {
                ui.selectable_value(&mut self.light, Light::Sky(sky), sky.keyword());
            }
            let name = if let Light::File(path, _) = &self.light { path.file_name() } else { None };
            if ui
                .selectable_label(
                    name.is_some(),
                    name.map_or("HDR or EXR file…".into(), |it| it.to_string_lossy()),
                )
                .clicked()
            {
                actions.push(Action::Pick(Purpose::Environment));
                ui.close();
            }
        });
        let view = &mut self.view;
        let mut turn = (view.rotation + 180.0).rem_euclid(360.0).round() - 180.0;
        if slider(ui, "rotation", (-180.0, 180.0), &mut turn) {
            view.rotation = turn;
        }
        slider(ui, "exposure", (-4.0, 4.0), &mut view.exposure);
        ui.horizontal(|ui| {
            ui.weak("Tone mapping");
            ToneMap::ALL
                .into_iter()
                .for_each(|it| _ = ui.selectable_value(&mut view.tone_map, it, it.keyword()));
        });
        ui.checkbox(&mut view.ground, "Ground shadow");
        ui.checkbox(&mut self.moves_light, "A plain drag moves the light");
    }

    fn surface_controls(&mut self, ui: &mut Ui, domain: Domain) {
        if domain == Domain::Tile {
            Slider { label: "tiling", range: (1.0, 8.0), is_whole: false }
                .show(ui, &mut self.placement.scale);
            self.placement.scale = self.placement.scale.max(0.01);
        }
        ui.checkbox(&mut self.view.displace, "Displace vertices");
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            SUBDIVISIONS.into_iter().for_each(|count| {
                _ = ui.selectable_value(&mut self.subdivisions, count, count.to_string())
            });
            ui.weak(" segments");
        });
    }

    /// Which part of the graph is shown.
    pub(super) fn place_controls(&mut self, ui: &mut Ui, domain: Domain) {
        let Placement { scale, offset } = &mut self.placement;
        let speed = *scale / 200.0;
        for (axis, part) in ["x", "y", "z"].into_iter().zip(offset).take(domain.dimensions()) {
            coordinate(ui, (axis, &format!("Offset {axis}")), part, speed);
        }
        coordinate(ui, ("scale", "Scale"), scale, speed);
        *scale = scale.max(1e-4);
    }
}

/// A button that opens some settings.
fn panel(ui: &mut Ui, glyph: &str, name: &str, contents: impl FnOnce(&mut Ui)) {
    let popup = Popup::menu(&widgets::icon_button(ui, glyph, name)).style(|_: &mut egui::Style| {});
    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(330.0);
        contents(ui);
    });
}

fn slider(ui: &mut Ui, label: &str, range: (f64, f64), value: &mut f32) -> bool {
    let mut number = (f64::from(*value) * 100.0).round() / 100.0;
    let is_changed = Slider { label, range, is_whole: false }.show(ui, &mut number).changed();
    *value = if is_changed { number as f32 } else { *value };
    is_changed
}
