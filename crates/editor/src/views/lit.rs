//! The lit 3D view of the material.

use std::sync::Arc;

use egui::{Color32, PointerButton, TextureHandle, Ui};
use egui_phosphor::regular as icons;
use matgraph::Domain;
use matgraph_export::{Devices, Placement};
use matgraph_gpu::render::{Shape, View};

use crate::preview::lit::{Reply, Request, Studio};
use crate::preview::{Worker, upload};
use crate::scene::hash;
use crate::session::Session;
use crate::theme;
use crate::widgets::{self, WHOLE};

const SUBDIVISIONS: [u32; 7] = [8, 16, 32, 64, 128, 256, 512];
/// The degrees that dragging one point turns.
const TURN: f32 = 0.45;

pub(crate) struct Lit {
    worker: Worker<Request, Reply>,
    view: View,
    placement: Placement,
    /// Whether a plain drag moves the light rather than the camera.
    moves_light: bool,
    texture: Option<TextureHandle>,
    is_animated: bool,
    failure: Option<String>,
}

impl Lit {
    pub(crate) fn new(context: &egui::Context, devices: Arc<Devices>, shape: Shape) -> Self {
        let mut studio = Studio::new(devices);
        let worker = Worker::new(context, move |request, job| studio.run(&request, job));
        let view = View { subdivisions: 128, tight: false, ..View::new(shape) };
        Self {
            worker,
            view,
            placement: Placement::default(),
            moves_light: false,
            texture: None,
            is_animated: false,
            failure: None,
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &Session) {
        if let Some(reply) = self.worker.replies().pop() {
            self.failure = reply.as_ref().err().cloned();
            if let Ok(picture) = reply {
                upload(ui.ctx(), &mut self.texture, "3D view", picture.image);
                self.is_animated = picture.is_animated;
            }
        }
        super::toolbar(ui, |ui| self.controls(ui));
        let domain = session.graph().domain;
        if domain != Domain::Tile {
            super::toolbar(ui, |ui| self.place_controls(ui, domain));
        }
        let placement = if domain == Domain::Tile { Placement::default() } else { self.placement };
        let response = widgets::rest_of_pane(ui, "3D picture");
        let rect = response.rect;
        self.steer(&response);

        let (view, time, scene) = (self.view, session.time, &session.scene);
        let size =
            [rect.width(), rect.height()].map(|side| (side * ui.pixels_per_point()).round() as u32);
        let key = hash((
            scene.signature,
            format!("{view:?} {placement:?}"),
            size,
            self.is_animated.then(|| time.to_bits()),
        ));
        self.worker.want(key, || Request {
            graph: scene.material.clone(),
            signature: scene.signature,
            time,
            view,
            placement,
            size,
        });

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0, theme::CANVAS);
        match (&self.failure, &self.texture) {
            (Some(failure), _) => {
                widgets::placard(ui, rect, &format!("The preview is paused: {failure}."))
            }
            (None, Some(texture)) => _ = painter.image(texture.id(), rect, WHOLE, Color32::WHITE),
            (None, None) => {}
        }
    }

    fn controls(&mut self, ui: &mut Ui) {
        for (shape, glyph, name) in [
            (Shape::Sphere, icons::SPHERE, "Sphere"),
            (Shape::Cube, icons::CUBE, "Cube"),
            (Shape::Plane, icons::SQUARE, "Plane"),
        ] {
            if widgets::icon_toggle(ui, glyph, name, self.view.shape == shape).clicked() {
                self.reset(shape);
            }
        }
        ui.separator();
        self.moves_light ^=
            widgets::icon_toggle(ui, icons::SUN, "Drag the light", self.moves_light).clicked();
        self.view.displace ^=
            widgets::icon_toggle(ui, icons::MOUNTAINS, "Displace vertices", self.view.displace)
                .clicked();
        ui.add_enabled_ui(self.view.displace, |ui| {
            ui.set_max_width(ui.available_width().min(140.0));
            widgets::choice(
                ui,
                "Subdivisions",
                &mut self.view.subdivisions,
                SUBDIVISIONS,
                |count| format!("{count} segments"),
            )
        });
    }

    /// Which part of the graph is shown.
    fn place_controls(&mut self, ui: &mut Ui, domain: Domain) {
        let Placement { scale, offset } = &mut self.placement;
        let speed = *scale / 200.0;
        for (axis, part) in ["x", "y", "z"].into_iter().zip(offset).take(domain.dimensions()) {
            super::coordinate(ui, (axis, &format!("Offset {axis}")), part, speed);
        }
        super::coordinate(ui, ("scale", "Scale"), scale, speed);
        *scale = scale.max(1e-4);
    }

    fn reset(&mut self, shape: Shape) {
        let View { subdivisions, displace, tight, .. } = self.view;
        self.view = View { subdivisions, displace, tight, ..View::new(shape) };
    }

    fn steer(&mut self, response: &egui::Response) {
        let (turn, view) = (response.drag_delta() * TURN, &mut self.view);
        let is_other = response.dragged_by(PointerButton::Secondary)
            || response.ctx.input(|input| input.modifiers.shift);
        if self.moves_light != is_other {
            view.light_yaw += turn.x;
            view.light_pitch = (view.light_pitch - turn.y).clamp(-89.0, 89.0);
        } else {
            // The light goes round with the camera, as if the shape were turned in the hand.
            (view.yaw, view.light_yaw) = (view.yaw - turn.x, view.light_yaw - turn.x);
            view.pitch = (view.pitch + turn.y).clamp(-89.0, 89.0);
        }
        let (zoom, pan) = widgets::scrolling(response);
        view.distance = (view.distance / zoom / (pan.y / 200.0).exp()).clamp(0.35, 4.0);
        if response.double_clicked() {
            self.reset(self.view.shape);
        }
    }
}
