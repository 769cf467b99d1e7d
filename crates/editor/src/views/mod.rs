//! The panes that show what the graph makes, and the library.

pub(crate) mod cost;
mod flat;
mod library;
mod lit;
pub(crate) mod shader;
pub(crate) mod status;
mod tiles;
mod variations;

pub(crate) use cost::Cost;
pub(crate) use flat::Flat;
pub(crate) use library::Library;
pub(crate) use lit::{Graphics, Lit};
pub(crate) use shader::Shader;
pub(crate) use variations::Variations;

use egui::{Ui, vec2};

/// A field for a coordinate of any size, which a drag changes by `speed` for each point.
fn coordinate(ui: &mut Ui, (label, name): (&str, &str), value: &mut f64, speed: f64) -> bool {
    let decimals = (-speed.log10()).ceil().clamp(0.0, 9.0) as usize;
    let field = egui::DragValue::new(value)
        .prefix(format!("{label} "))
        .speed(speed)
        .max_decimals(decimals)
        .custom_parser(crate::widgets::evaluate)
        .range(-1e12..=1e12);
    crate::widgets::named(ui.add(field), name).changed()
}

/// A row of controls along the top of a pane.
fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().inner_margin(vec2(6.0, 4.0)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal(contents);
    });
    ui.add_space(-ui.spacing().item_spacing.y);
}
