//! The export dialog.

use egui::{Id, Modal, TextEdit, Ui, vec2};
use matgraph::Graph;
use matgraph_codegen::Target;
use matgraph_export::{Depth, Format, MeshOptions, Preset, Shape, limits};

use super::Exporter;
use super::choices::{Choices, FRAME_RATE, Kind};
use crate::widgets::{self, Slider, labelled, named};

const SIZES: [usize; 8] = [128, 256, 512, 1024, 2048, 4096, 8192, 16_384];

/// What the dialog needs of the editor.
pub(crate) enum Request {
    Start,
    PickFolder,
}

impl Exporter {
    pub(crate) fn show_dialog(
        &mut self,
        context: &egui::Context,
        graph: &Graph,
    ) -> Option<Request> {
        if !self.is_open {
            return None;
        }
        let modal =
            Modal::new(Id::new("export")).frame(egui::Frame::window(&context.global_style()));
        let shown = modal.show(context, |ui| self.choices.show(ui, graph));
        if let Some(Request::Start) = shown.inner {
            self.last = Some(self.choices.clone());
        }
        self.is_open = !shown.should_close() && !matches!(shown.inner, Some(Request::Start));
        shown.inner
    }
}

impl Choices {
    fn show(&mut self, ui: &mut Ui, graph: &Graph) -> Option<Request> {
        ui.set_width(400.0);
        ui.heading("Export");
        ui.horizontal(|ui| {
            for kind in [Kind::Textures, Kind::Shader, Kind::Mesh] {
                named(
                    ui.selectable_value(&mut self.kind, kind, format!("{kind:?}")),
                    &format!("Export {kind:?}").to_lowercase(),
                );
            }
        });
        ui.separator();
        ui.scope(|ui| {
            ui.set_min_height(230.0);
            match self.kind {
                Kind::Textures => self.show_textures(ui, graph),
                Kind::Shader => self.show_shader(ui),
                Kind::Mesh => self.show_mesh(ui),
            }
        });
        ui.separator();
        let mut request = None;
        if !crate::IN_BROWSER {
            labelled(ui, "folder", |ui| {
                let browse = |ui: &mut Ui| {
                    let button = widgets::icon_button(
                        ui,
                        egui_phosphor::regular::FOLDER_OPEN,
                        "Choose a folder",
                    );
                    request = button.clicked().then_some(Request::PickFolder);
                };
                widgets::split(ui, |ui| text_field(ui, "folder", &mut self.folder), browse);
            });
        }
        labelled(ui, "again", |ui| ui.checkbox(&mut self.follows_saves, "on every save"));
        ui.add_space(6.0);
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            if widgets::primary(ui, "Export now").clicked() {
                request = Some(Request::Start);
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        };
        let hint = match crate::IN_BROWSER {
            true => "Several files come as one ZIP.",
            false => "F5 exports again with these choices.",
        };
        widgets::split(ui, |ui| ui.weak(hint), buttons);
        request
    }

    fn show_textures(&mut self, ui: &mut Ui, graph: &Graph) {
        optional(
            ui,
            ["engine", "none: a map for each output"],
            &mut self.preset,
            &Preset::ALL.map(Preset::keyword),
        );
        let extra = usize::from(self.corners);
        row(ui, "size", &mut self.side, SIZES, |side| format!("{0} × {0}", side + extra));
        optional(
            ui,
            ["format", "PNG, or EXR where that would clip"],
            &mut self.format,
            &Format::ALL.map(Format::keyword),
        );
        optional(
            ui,
            ["bits", "as suits each map"],
            &mut self.depth,
            &Depth::ALL.map(Depth::keyword),
        );
        row(ui, "dither", &mut self.dither, [false, true], |&is_on| {
            if is_on { "on" } else { "off" }.to_owned()
        });
        row(ui, "antialiasing", &mut self.samples, [0, 1, 2, 4, 8], |&side| match side {
            0 => "auto".to_owned(),
            1 => "off".to_owned(),
            _ => format!("{side} × {side} samples"),
        });
        let maps = graph.outputs();
        let outputs = [None].into_iter().chain(maps.keys().cloned().map(Some));
        row(ui, "outputs", &mut self.output, outputs, |it| {
            it.as_ref().map_or("all".to_owned(), |name| format!("only {name}"))
        });
        count(ui, "frames", &mut self.frames, [64, limits::FRAMES]);
        if self.frames > 1 {
            let timing = graph
                .loop_seconds
                .map_or(format!("{FRAME_RATE} a second"), |_| "over the loop".to_owned());
            labelled(ui, &timing, |ui| {
                ui.checkbox(&mut self.is_sheet, "side by side in one image")
            });
        }
        egui::CollapsingHeader::new("Terrain").show_unindented(ui, |ui| {
            labelled(ui, "edges", |ui| {
                ui.checkbox(&mut self.corners, "shared with the next chunk")
            });
            labelled(ui, "chunk", |ui| pair(ui, ["across", "down"], &mut self.chunk, true));
            let mut has_range = self.range.is_some();
            labelled(ui, "heights", |ui| ui.checkbox(&mut has_range, "store a range as 0 to 1"));
            self.range = has_range.then(|| self.range.unwrap_or([0.0, 1.0]));
            if let Some(range) = &mut self.range {
                labelled(ui, "", |ui| pair(ui, ["lowest", "highest"], range, false));
            }
        });
    }

    fn show_shader(&mut self, ui: &mut Ui) {
        let mut target = self.target();
        row(ui, "target", &mut target, Target::ALL, |target| target.label());
        target.keyword().clone_into(&mut self.target);
        if target.is_library() {
            labelled(ui, "prefix", |ui| text_field(ui, "prefix", &mut self.prefix));
        }
        labelled(ui, "loops", |ui| {
            ui.checkbox(&mut self.unroll, "always write out: faster, but longer")
        });
    }

    fn show_mesh(&mut self, ui: &mut Ui) {
        row(
            ui,
            "shape",
            &mut self.shape,
            Shape::ALL.map(|it| it.keyword().to_owned()),
            String::clone,
        );
        let shape = self.shape();
        count(
            ui,
            "subdivisions",
            &mut self.subdivisions,
            [512, MeshOptions::most_subdivisions(shape)],
        );
        let sizes =
            SIZES.into_iter().filter(|&side| side <= MeshOptions::largest_texture_size(shape));
        row(ui, "texture size", &mut self.texture_size, sizes, |side| format!("{side} × {side}"));
    }
}

fn text_field(ui: &mut Ui, name: &str, text: &mut String) {
    named(
        ui.add(TextEdit::singleline(text).margin(vec2(8.0, 3.0)).desired_width(f32::INFINITY)),
        name,
    );
}

fn row<T: PartialEq + Clone, Text: Into<String>>(
    ui: &mut Ui,
    label: &str,
    current: &mut T,
    all: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> Text,
) {
    labelled(ui, label, |ui| widgets::choice(ui, label, current, all, text));
}

/// [`row`], with a first choice that leaves it to the exporter.
fn optional(ui: &mut Ui, [label, none]: [&str; 2], current: &mut String, keywords: &[&str]) {
    let all = [""].iter().chain(keywords).map(|&keyword| keyword.to_owned());
    row(ui, label, current, all, |it| if it.is_empty() { none.to_owned() } else { it.clone() });
}

fn count(ui: &mut Ui, label: &str, count: &mut usize, [usual, most]: [usize; 2]) {
    let mut number = *count as f64;
    labelled(ui, label, |ui| {
        named(
            Slider { label: "", range: (1.0, usual as f64), is_whole: true }.show(ui, &mut number),
            label,
        )
    });
    *count = (number as usize).clamp(1, most);
}

fn pair(ui: &mut Ui, labels: [&str; 2], values: &mut [f64; 2], is_whole: bool) {
    ui.columns(2, |columns| {
        for ((ui, label), value) in columns.iter_mut().zip(labels).zip(values) {
            Slider { label, range: (-8.0, 8.0), is_whole }.show(ui, value);
        }
    });
}
