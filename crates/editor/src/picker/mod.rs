//! Asks for a file or a folder.

#[cfg(not(target_family = "wasm"))]
mod desktop;

#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::{Picker, system_has_dialogs};
use matgraph::Files;
use matgraph_export::{ENVIRONMENT_EXTENSIONS, MODEL_EXTENSIONS};

use crate::action::Destination;
#[cfg(target_family = "wasm")]
pub(crate) use crate::browser::Picker;
use crate::document::Sink;

pub(crate) enum Purpose {
    Open,
    /// And then to go on there.
    Save(Option<Destination>),
    ExportFolder,
    LibraryFolder,
    /// The image of an input.
    Image(Sink),
    Font(Sink),
    /// The file of this import, or of a new one.
    Import(Option<String>),
    /// For the 3D view.
    Mesh,
    Environment,
}

impl Purpose {
    /// What the files are called, and their extensions. A folder has neither.
    pub(crate) fn filter(&self) -> Option<(&'static str, &'static [&'static str])> {
        match self {
            Self::Open | Self::Save(_) | Self::Import(_) => Some(("Graphs", &["json"])),
            Self::Image(_) => Some(("Images", &Files::IMAGE_EXTENSIONS)),
            Self::Font(_) => Some(("Fonts", &["ttf", "otf", "ttc"])),
            Self::Mesh => Some(("Meshes", &MODEL_EXTENSIONS)),
            Self::Environment => Some(("Panoramas", &ENVIRONMENT_EXTENSIONS)),
            Self::ExportFolder | Self::LibraryFolder => None,
        }
    }
}

/// Blocks the window while a dialog outside it is open, and says whether the user has given up on that.
pub(crate) fn wait(context: &egui::Context) -> bool {
    let waiting = egui::Modal::new(egui::Id::new("picker")).show(context, |ui| {
        ui.label("Waiting for the file dialog.");
        ui.button("Stop waiting").clicked()
    });
    waiting.inner
}
