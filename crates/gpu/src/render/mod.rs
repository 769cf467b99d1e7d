//! The lit preview: a material on a shape, evaluated for each pixel, so it is sharp at any zoom.
//!
//! ```text
//! Model ─displace▶ shadow map
//!          └─rasterize▶ G-buffer ─evaluate▶ the material at each pixel ─shade▶ mean of the samples
//! ```
//!
//! A [`Film`] gathers samples, each at another place within the pixels. The [`Renderer`]'s own shaders are
//! fixed. The graph is evaluated by a [`Source`]: a [`HostSource`] reads the G-buffer back for any
//! evaluator, and a [`DeviceSource`] runs the graph's compute shaders and reads nothing back.

mod device_source;
mod environment;
mod error;
mod film;
mod framing;
mod host_source;
mod material;
mod model;
mod pipelines;
mod prefilter;
mod renderer;
mod scene;
mod shape;
mod skies;
mod view;

pub use device_source::DeviceSource;
pub use environment::{Environment, Sky};
pub use error::RenderError;
pub use film::Film;
pub use framing::Framing;
pub use host_source::HostSource;
pub use material::{Material, Placement};
pub use model::{Model, Triangles};
pub use renderer::{Renderer, Shot, Source};
pub use shape::{Form, Shape};
pub use view::{Channel, ToneMap, View};
