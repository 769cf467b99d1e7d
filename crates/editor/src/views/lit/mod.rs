//! The lit 3D view of the material.

mod controls;
mod screen;

use std::path::PathBuf;

use eframe::egui_wgpu::RenderState;
use egui::{Color32, PointerButton, Ui, Vec2};
use matgraph::Domain;
use matgraph_gpu::Gpu;
use matgraph_gpu::render::{Placement, Shape, Sky, View};
use screen::Screen;

use crate::action::Actions;
use crate::preview::lit::{Adapter, Compiler, Focus, Light, Reply, Request, Studio, Subject};
use crate::scene::hash;
use crate::session::Session;
use crate::theme;
use crate::widgets::{self, WHOLE};
use crate::worker::Worker;

/// The degrees that dragging one point turns.
const TURN: f32 = 0.45;

/// What the 3D views draw with.
#[derive(Clone)]
pub(crate) struct Graphics {
    pub(crate) adapter: Adapter,
    /// The window's, if that is the adapter.
    window: Option<RenderState>,
    /// Whether it evaluates graphs too.
    evaluates: bool,
}

impl Graphics {
    pub(crate) fn own() -> Self {
        Self { adapter: Adapter::own(), window: None, evaluates: false }
    }

    pub(crate) fn of_window(window: &RenderState, evaluates: bool) -> Self {
        Self {
            adapter: Adapter::Window(Gpu::new(&window.device, &window.queue)),
            window: Some(window.clone()),
            evaluates,
        }
    }
}

pub(crate) struct Lit {
    worker: Worker<Request, Reply>,
    compiler: Option<Compiler>,
    screen: Screen,
    subject: Subject,
    subdivisions: u32,
    light: Light,
    view: View,
    placement: Placement,
    /// Whether a plain drag moves the light rather than the camera.
    moves_light: bool,
    /// Counts what makes a picture worth drawing again although nothing in it has changed.
    epoch: u64,
    is_animated: bool,
    is_from_gpu: bool,
    progress: f32,
    failure: Option<String>,
}

impl Lit {
    pub(crate) fn new(context: &egui::Context, graphics: &Graphics, shape: Shape) -> Self {
        let compiler = match &graphics.adapter {
            Adapter::Window(gpu) if graphics.evaluates => Some(Compiler::new(context, gpu.clone())),
            _ => None,
        };
        let (studio, subject) =
            (Studio::new(graphics.adapter.clone(), compiler.as_ref()), Subject::Shape(shape));
        Self {
            worker: Worker::new(context, studio),
            subdivisions: if compiler.is_some() { 256 } else { 128 },
            compiler,
            screen: Screen::new(graphics.window.clone()),
            view: View { tight: false, ..View::new(&subject.stand_in()) },
            subject,
            light: Light::Sky(Sky::Studio),
            placement: Placement::default(),
            moves_light: false,
            epoch: 0,
            is_animated: false,
            is_from_gpu: false,
            progress: 0.0,
            failure: None,
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.worker.is_busy() || self.compiler.as_ref().is_some_and(Compiler::is_busy)
    }

    pub(crate) fn set_mesh(&mut self, path: PathBuf) {
        self.epoch += 1;
        self.reset(Subject::File(path, self.epoch));
    }

    pub(crate) fn set_environment(&mut self, path: PathBuf) {
        self.epoch += 1;
        self.light = Light::File(path, self.epoch);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        if let Some(reply) = self.worker.replies().pop() {
            self.failure = reply.as_ref().err().cloned();
            if let Ok(picture) = reply {
                (self.is_animated, self.is_from_gpu, self.progress) =
                    (picture.is_animated, picture.is_from_gpu, picture.progress);
                self.screen.set(ui.ctx(), picture.image);
            }
        }
        super::toolbar(ui, |ui| self.controls(ui, session.graph().domain, actions));
        if session.graph().domain != Domain::Tile {
            super::toolbar(ui, |ui| self.place_controls(ui, session.graph().domain));
        }
        let response = widgets::rest_of_pane(ui, "3D picture");
        self.steer(&response);
        let rect = response.rect;
        self.order(session, (rect.size() * ui.pixels_per_point()).round());

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0, theme::CANVAS);
        if let Some(failure) = &self.failure {
            return widgets::placard(ui, rect, &format!("The preview is paused: {failure}."));
        }
        self.screen
            .texture()
            .inspect(|&texture| _ = painter.image(texture, rect, WHOLE, Color32::WHITE));
        if self.progress < 1.0 && !session.is_playing {
            widgets::refining(ui, rect, "3D", self.progress);
        }
        if self.compiler.is_some() {
            widgets::corner_note(ui, rect, if self.is_from_gpu { "GPU" } else { "CPU" });
        }
    }

    fn order(&mut self, session: &Session, size: Vec2) {
        let is_tile = session.graph().domain == Domain::Tile;
        let request = Request {
            graph: session.scene.material.clone(),
            signature: session.scene.signature,
            focus: Focus {
                group: session.group().map(str::to_owned),
                item: <[_; 1]>::try_from(session.selection()).ok().map(|[item]| item),
            },
            time: session.time,
            subject: self.subject.clone(),
            subdivisions: self.subdivisions,
            light: self.light.clone(),
            view: self.view,
            placement: if is_tile {
                Placement { offset: [0.0; 3], ..self.placement }
            } else {
                self.placement
            },
            size: [size.x as u32, size.y as u32],
        };
        let has_shaders = self.compiler.as_mut().is_some_and(|compiler| compiler.follow(&request));
        self.epoch += u64::from(has_shaders && !self.is_from_gpu);
        let Request {
            signature, subject, subdivisions, light, view, placement, size, time, ..
        } = &request;
        let moment = self.is_animated.then(|| time.to_bits());
        let key = hash((
            signature,
            subject,
            subdivisions,
            light,
            format!("{view:?} {placement:?}"),
            size,
            moment,
            self.epoch,
        ));
        self.worker.want(key, || {
            self.progress = 0.0;
            request
        });
    }

    /// Shows all of `subject`, from its usual side.
    fn reset(&mut self, subject: Subject) {
        let View { yaw, pitch, zoom, center, light_yaw, light_pitch, rotation, .. } =
            View::new(&subject.stand_in());
        self.view =
            View { yaw, pitch, zoom, center, light_yaw, light_pitch, rotation, ..self.view };
        self.subject = subject;
    }

    fn steer(&mut self, response: &egui::Response) {
        let (view, modifiers) = (&mut self.view, response.ctx.input(|input| input.modifiers));
        let (turn, (zoom, mut pan)) = (response.drag_delta() * TURN, widgets::scrolling(response));
        if response.dragged_by(PointerButton::Middle) || modifiers.alt {
            pan += response.drag_delta();
        } else if self.moves_light
            != (response.dragged_by(PointerButton::Secondary) || modifiers.shift)
        {
            view.rotation += turn.x;
            view.light_pitch = (view.light_pitch - turn.y).clamp(-89.0, 89.0);
        } else {
            // The light goes round with the camera, as if the shape were turned in the hand.
            let turn = turn / view.zoom.max(1.0);
            (view.yaw, view.rotation) = (view.yaw - turn.x, view.rotation - turn.x);
            view.pitch = (view.pitch + turn.y).clamp(-89.0, 89.0);
        }
        // What is under the pointer stays there.
        let (rect, new_zoom) = (response.rect, (view.zoom * zoom).clamp(0.25, View::MOST_ZOOM));
        let fixed = response.hover_pos().map_or(Vec2::ZERO, |at| at - rect.center());
        let shift = ((fixed - pan) / view.zoom - fixed / new_zoom) * 2.0 / rect.size().min_elem();
        view.center =
            [view.center[0] + shift.x, view.center[1] - shift.y].map(|part| part.clamp(-1.5, 1.5));
        view.zoom = new_zoom;
        if response.double_clicked() {
            self.reset(self.subject.clone());
        }
    }
}
