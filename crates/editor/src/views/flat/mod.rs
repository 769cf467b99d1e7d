//! The 2D view of any output of any node.

mod camera;
mod overlays;

use camera::Camera;
use egui::{Color32, StrokeKind, TextureHandle, Ui, vec2};
use egui_phosphor::regular as icons;
use matgraph::{Domain, NodeId, Slice};

use crate::document::Item;
use crate::preview::flat::{Beyond, Histogram, Painter, Reply, Request, Window};
use crate::preview::reading::{self, Reader, Reading};
use crate::preview::upload;
use crate::scene::{Probe, hash};
use crate::session::Session;
use crate::theme;
use crate::widgets::{self, WHOLE};
use crate::worker::Worker;

#[derive(Clone, PartialEq)]
enum Subject {
    Node(NodeId, String),
    Material(String),
}

pub(crate) struct Flat {
    worker: Worker<Request, Reply>,
    reader: Worker<reading::Request, Option<Reading>>,
    /// The node that it follows or is pinned to, with its group.
    node: Option<(Option<String>, NodeId)>,
    is_pinned: bool,
    /// What the user chose last, which is shown while it is on offer.
    chosen: Option<Subject>,
    camera: Camera,
    slice: Slice,
    /// Where a volume is cut, along that axis.
    z: f64,
    is_tiled: bool,
    stretches: bool,
    shows_histogram: bool,
    texture: Option<TextureHandle>,
    shown: Option<(Window, Histogram)>,
    /// The factor by which that is brightened.
    gain: u32,
    is_animated: bool,
    is_finished: bool,
    /// Counts those that have come.
    pictures: u64,
    reading: Option<Reading>,
    failure: Option<String>,
}

impl Flat {
    pub(crate) fn new(context: &egui::Context) -> Self {
        Self {
            worker: Worker::new(context, Painter::default()),
            reader: Worker::new(context, Reader::default()),
            node: None,
            is_pinned: false,
            chosen: None,
            camera: Camera::framing(1.0),
            slice: Slice::Z,
            z: 0.0,
            is_tiled: false,
            stretches: false,
            shows_histogram: false,
            texture: None,
            shown: None,
            gain: 1,
            is_animated: false,
            is_finished: false,
            pictures: 0,
            reading: None,
            failure: None,
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.worker.is_busy() || self.reader.is_busy()
    }

    pub(crate) fn choose(&mut self, session: &Session, id: NodeId, output: String) {
        self.node = Some((session.group().map(str::to_owned), id));
        self.chosen = Some(Subject::Node(id, output));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &Session) {
        self.receive(ui.ctx());
        let subjects = self.subjects(session);
        let mut subject = self
            .chosen
            .clone()
            .filter(|it| subjects.contains(it))
            .or(self.usual(session, &subjects));
        super::toolbar(ui, |ui| self.controls(ui, session, &subjects, &mut subject));
        if session.graph().domain != Domain::Tile {
            super::toolbar(ui, |ui| self.place_controls(ui, session.graph().domain));
        }
        let response = widgets::rest_of_pane(ui, "2D picture");
        let (rect, painter) = (response.rect, ui.painter_at(response.rect));
        painter.rect_filled(rect, 0, theme::CANVAS);
        self.camera.steer(&response);
        if response.double_clicked() {
            self.show_all();
        }
        let Some(probe) = subject.and_then(|subject| probe(session, &subject)) else {
            return widgets::placard(ui, rect, "Select a node to see it here.");
        };

        let scale = f64::from(ui.pixels_per_point());
        let size =
            [rect.width(), rect.height()].map(|side| (f64::from(side) * scale).ceil() as usize);
        let window = Window {
            corner: self.camera.to_plane(rect, rect.min),
            pixel: self.camera.per_point(rect) / scale,
            size,
        };
        let beyond = match probe.graph().domain {
            _ if self.is_tiled => Beyond::Copies,
            Domain::Tile | Domain::Tile3d => Beyond::Nothing,
            Domain::Plane | Domain::Volume => Beyond::More,
        };
        let (slice, z, time, stretches) = (self.slice, self.z, session.time, self.stretches);
        let numbers = [
            window.corner[0],
            window.corner[1],
            window.pixel,
            z,
            if self.is_animated { time } else { 0.0 },
        ];
        let key =
            hash((probe.signature, numbers.map(f64::to_bits), size, beyond, slice, stretches));
        self.worker.want(key, || Request {
            probe: probe.clone(),
            window,
            beyond,
            slice,
            z,
            time,
            stretches,
        });

        if let Some(((window, histogram), texture)) = self.shown.as_ref().zip(self.texture.as_ref())
        {
            // Until the next picture comes, the last moves with the view.
            let end =
                [0, 1].map(|axis| window.corner[axis] + window.size[axis] as f64 * window.pixel);
            painter.image(
                texture.id(),
                self.camera.to_screen(rect, window.corner, end),
                WHOLE,
                Color32::WHITE,
            );
            if beyond == Beyond::More {
                painter.rect_stroke(
                    self.camera.to_screen(rect, [0.0; 2], [1.0; 2]),
                    0,
                    (1.0, Color32::from_white_alpha(70)),
                    StrokeKind::Outside,
                );
            }
            widgets::gain_badge(&painter, rect.right_top() + vec2(-12.0, 24.0), self.gain, 11.0);
            if self.shows_histogram {
                overlays::paint_histogram(&painter, rect, histogram);
            }
        }
        if let Some(pointer) = response.hover_pos()
            && self.is_finished
            && let Some((_, histogram)) = &self.shown
        {
            let wrap =
                |part: f64| if beyond == Beyond::Copies { part.rem_euclid(1.0) } else { part };
            let [x, y] = self.camera.to_plane(rect, pointer).map(wrap);
            let request = || reading::Request { probe, slice, time, at: [x, y, z] };
            self.reader.want(hash((self.pictures, x.to_bits(), y.to_bits())), request);
            if let Some(reading) = &self.reading {
                overlays::paint_reading(ui, rect, reading, histogram.counts.len());
            }
        }
        if !self.is_finished && self.failure.is_none() && !session.is_playing {
            widgets::refining(ui, rect, "2D", 0.0);
        }
        if let Some(failure) = self.failure.as_ref() {
            widgets::placard(ui, rect, &format!("The preview is paused: {failure}."))
        }
    }

    fn receive(&mut self, context: &egui::Context) {
        if let Some(reading) = self.reader.replies().pop() {
            self.reading = reading;
        }
        for reply in self.worker.replies() {
            match reply {
                Reply::Picture { image, gain, window, histogram, is_animated } => {
                    self.gain = gain;
                    upload(context, &mut self.texture, "2D view", image);
                    (self.shown, self.is_animated, self.failure) =
                        (Some((window, histogram)), is_animated, None);
                    (self.is_finished, self.pictures) = (false, self.pictures + 1);
                }
                Reply::Finished => (self.is_finished, self.reading) = (true, None),
                Reply::Failed(failure) => {
                    (self.failure, self.shown, self.is_finished) = (Some(failure), None, false)
                }
            }
        }
    }

    /// The outputs of the node that it follows, and then the material's.
    fn subjects(&mut self, session: &Session) -> Vec<Subject> {
        let node = |id| session.network().node(id);
        self.node.take_if(|(group, id)| group.as_deref() != session.group() || node(*id).is_none());
        if !self.is_pinned {
            let selected =
                if let [Item::Node(id)] = *session.selection() { Some(id) } else { None };
            if selected != self.node.as_ref().map(|(_, id)| *id) {
                self.node = selected.map(|id| (session.group().map(str::to_owned), id));
                self.chosen = None;
            }
        }
        let own = self
            .node
            .iter()
            .filter_map(|&(_, id)| Some((id, session.graph().interface(node(id)?)?)))
            .flat_map(|(id, interface)| {
                interface
                    .outputs()
                    .into_iter()
                    .map(move |output| Subject::Node(id, output.name.to_owned()))
            });
        own.chain(session.scene.outputs().cloned().map(Subject::Material)).collect()
    }

    /// The output on the node's card, or else the material's colour.
    fn usual(&self, session: &Session, subjects: &[Subject]) -> Option<Subject> {
        let card = self.node.as_ref().and_then(|&(_, id)| session.board.cards.get(&Item::Node(id)));
        let albedo = subjects
            .iter()
            .position(|it| matches!(it, Subject::Material(name) if name == "albedo"));
        subjects.get(card.map(|card| card.shown_output()).or(albedo).unwrap_or(0)).cloned()
    }

    fn controls(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        subjects: &[Subject],
        subject: &mut Option<Subject>,
    ) {
        let text = |subject: &Option<Subject>| match subject {
            Some(Subject::Node(id, output)) => {
                format!("{}.{output}", session.network().node(*id).map_or("", |node| node.name()))
            }
            Some(Subject::Material(name)) => name.clone(),
            None => "nothing".to_owned(),
        };
        let was_tiled = self.is_tiled;
        let toggles = |ui: &mut Ui| {
            for (glyph, name, flag) in [
                (icons::CHART_BAR, "Histogram", &mut self.shows_histogram),
                (
                    icons::CIRCLE_HALF,
                    "Stretch the values in view from black to white",
                    &mut self.stretches,
                ),
                (icons::GRID_NINE, "Tile 3×3", &mut self.is_tiled),
                (
                    icons::PUSH_PIN,
                    "Keep showing this while other nodes are selected",
                    &mut self.is_pinned,
                ),
            ] {
                *flag ^= widgets::icon_toggle(ui, glyph, name, *flag).clicked();
            }
        };
        if widgets::split(
            ui,
            |ui| {
                widgets::choice(
                    ui,
                    "Shown output",
                    subject,
                    subjects.iter().cloned().map(Some),
                    text,
                )
            },
            toggles,
        ) {
            self.chosen = subject.clone();
        }
        if self.is_tiled != was_tiled {
            self.show_all();
        }
    }

    /// Which part of the graph is shown.
    fn place_controls(&mut self, ui: &mut Ui, domain: Domain) {
        let slice = if domain.dimensions() == 3 { self.slice } else { Slice::Z };
        let [across, down, _] = slice.axes().map(|axis| ["x", "y", "z"][axis]);
        self.camera.fields(ui, [across, down]);
        if domain.dimensions() == 3 {
            ui.separator();
            super::coordinate(
                ui,
                (slice.keyword(), "Slice at"),
                &mut self.z,
                self.camera.span() / 200.0,
            );
            widgets::choice(ui, "Slice across", &mut self.slice, Slice::ALL, |it| {
                format!("across {}", it.keyword())
            });
        }
    }

    fn show_all(&mut self) {
        self.camera = Camera::framing(if self.is_tiled { 3.0 } else { 1.0 });
    }
}

fn probe(session: &Session, subject: &Subject) -> Option<Probe> {
    match subject {
        Subject::Material(name) => session.scene.probe_output(name),
        Subject::Node(id, name) => {
            let all = session.interface(*id)?.outputs();
            session.scene.probe(*id, all.iter().position(|output| output.name == name)?)
        }
    }
}
