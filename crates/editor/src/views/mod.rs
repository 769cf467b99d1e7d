//! The panes that show what the graph makes, and the library.

mod cost;
mod flat;
mod library;
mod lit;
mod shader;
pub(crate) mod status;

pub(crate) use cost::Cost;
pub(crate) use flat::Flat;
pub(crate) use library::Library;
pub(crate) use lit::Lit;
pub(crate) use shader::Shader;

use egui::{Ui, vec2};

/// A row of controls along the top of a pane.
fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().inner_margin(vec2(6.0, 4.0)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal(contents);
    });
    ui.add_space(-ui.spacing().item_spacing.y);
}
