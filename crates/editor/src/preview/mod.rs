//! Pictures, drawn in the background so that the window never waits.
//!
//! Values come from the CPU interpreter, unless the 3D view has shaders for them. Each view has a
//! [`Worker`](crate::worker::Worker) that first draws what it can at once, and sharpens it if nothing has changed since.

pub(crate) mod flat;
pub(crate) mod lit;
pub(crate) mod picture;
pub(crate) mod reading;
pub(crate) mod thumbnails;

pub(crate) use thumbnails::Thumbnails;

/// The least time that is worth measuring, since a browser's clock is coarse.
const TICK: std::time::Duration = std::time::Duration::from_micros(100);

/// Shows a new picture in a texture, making that if need be.
pub(crate) fn upload(
    context: &egui::Context,
    texture: &mut Option<egui::TextureHandle>,
    name: &str,
    image: egui::ColorImage,
) {
    match texture {
        Some(texture) => texture.set(image, egui::TextureOptions::LINEAR),
        None => *texture = Some(context.load_texture(name, image, egui::TextureOptions::LINEAR)),
    }
}

fn at_time(time: f64) -> matgraph::Settings {
    matgraph::Settings { time, ..Default::default() }
}
