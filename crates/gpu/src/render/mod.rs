//! The lit preview: a material's maps on a shape, shaded by one fixed shader.
//!
//! [`Renderer::set_maps`] uploads a material, and [`Renderer::draw`] or [`Renderer::render`] shows
//! it from a [`View`]. Each call redoes only what has changed, and neither compiles a shader.

mod error;
mod geometry;
mod layout;
mod maps;
mod mesh;
mod pipelines;
mod relief;
mod renderer;
mod resources;
mod shape;
mod target;
mod view;

pub use error::RenderError;
pub use layout::Layout;
pub use maps::Maps;
pub use mesh::{Mesh, Vertex};
pub use renderer::Renderer;
pub use shape::{Point, Shape};
pub use view::View;
