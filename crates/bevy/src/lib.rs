//! Draws [`matgraph`] graphs in Bevy, and gives systems the same values on the CPU.
//!
//! - A [`GraphAsset`] is a loaded file.
//! - A [`GraphMaterial`] is a graph with its parameters and its place on a mesh, live or baked.
//! - [`GraphMaterial3d`] puts one on an entity.
//! - [`GraphSampler`] evaluates one in a system.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use matgraph_bevy::{GraphMaterial, GraphMaterial3d, MatgraphPlugin};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     let marble = GraphMaterial::live(assets.load("marble.matgraph.json"));
//!     let ball = Sphere::default().mesh().uv(64, 32);
//!     commands.spawn((Mesh3d(assets.add(ball)), GraphMaterial3d(assets.add(marble))));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, MatgraphPlugin)).add_systems(Startup, spawn).run();
//! ```

mod asset;
mod attach;
mod baked;
mod culling;
mod live;
mod material;
mod parameter;
mod prepare;
mod sampler;

pub use asset::{GraphAsset, LoadError};
pub use attach::GraphMaterial3d;
use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
pub use live::ATTRIBUTE_VARYING;
pub use material::{GraphMaterial, Mapping, MaterialError, Method};
pub use matgraph;
pub use parameter::ParameterValue;
pub use prepare::GraphStatus;
pub use sampler::{GraphSampler, OutputSampler, Sample, SampleError};

/// Loads and draws graphs. Add it after `DefaultPlugins`.
///
/// In an app with no `PbrPlugin`, such as a server, it only loads graphs for [`GraphSampler`].
pub struct MatgraphPlugin;

impl Plugin for MatgraphPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<GraphAsset>()
            .init_asset::<GraphMaterial>()
            .register_asset_loader(asset::GraphLoader);
        if !app.is_plugin_added::<PbrPlugin>() {
            return;
        }
        // Bevy's materials are made before its asset events, so that they are drawn in this frame.
        let drawing = (prepare::prepare, attach::attach, attach::add_tangents).chain();
        let drawing = drawing.before(AssetEventSystems).before(VisibilitySystems::CalculateBounds);
        // Bevy gives a new entity its mesh's box, which must not land on top of this one.
        let culling = culling::fit_boxes.after(VisibilitySystems::CalculateBounds);
        let culling = culling.before(VisibilitySystems::CheckVisibility);
        app.add_plugins(MaterialPlugin::<live::LiveMaterial>::default())
            .init_resource::<prepare::Drawables>()
            .add_systems(PostUpdate, (drawing, culling));
    }
}

/// Compiles the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
