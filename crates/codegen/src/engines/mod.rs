//! Complete shaders: a [`Surface`](crate::Surface) inside what an engine expects.

mod godot;
mod web;

pub(crate) use godot::godot;
pub(crate) use web::{html, shadertoy, three};
