//! Keeps one of Bevy's own materials up to date for each [`GraphMaterial`].

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use matgraph::Uniforms;

use crate::asset::Compiled;
use crate::baked::{Bake, Recipe};
use crate::culling::Reach;
use crate::live::{self, Buffers, LiveMaterial};
use crate::{GraphAsset, GraphMaterial, Method};

#[derive(Resource, Default, Deref)]
pub(crate) struct Drawables(HashMap<AssetId<GraphMaterial>, Drawable>);

/// What one [`GraphMaterial`] has become.
#[derive(Default)]
pub(crate) struct Drawable {
    /// The last one that was whole, which a material keeps while it bakes or is wrong.
    pub(crate) drawn: Option<Drawn>,
    /// How far it moves vertices, if it does.
    pub(crate) reach: Option<Reach>,
    /// The material and the graph that it was last made from.
    seen: Option<(GraphMaterial, Weak<Compiled>)>,
    bake: Bake,
    buffers: Buffers,
    /// What was last logged, so that a material that changes each frame logs a fault once.
    complaints: HashSet<String>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Drawn {
    Live(Handle<LiveMaterial>),
    Baked(Handle<StandardMaterial>),
}

#[derive(SystemParam)]
pub(crate) struct Stores<'w> {
    live: ResMut<'w, Assets<LiveMaterial>>,
    standard: ResMut<'w, Assets<StandardMaterial>>,
    images: ResMut<'w, Assets<Image>>,
    shaders: ResMut<'w, Assets<Shader>>,
}

/// Tells a loading screen when materials can be drawn.
#[derive(SystemParam)]
pub struct GraphStatus<'w> {
    drawables: Res<'w, Drawables>,
}

impl GraphStatus<'_> {
    /// Whether the material's graph has loaded and no bake of it or of its buffers is running. Bevy compiles a live
    /// material's pipelines after this, when it first comes into view.
    pub fn is_ready(&self, material: impl Into<AssetId<GraphMaterial>>) -> bool {
        let drawable = self.drawables.get(&material.into());
        drawable.is_some_and(|drawable| {
            drawable.drawn.is_some()
                && !drawable.bake.is_running()
                && !drawable.buffers.is_running()
        })
    }
}

pub(crate) fn prepare(
    mut drawables: ResMut<Drawables>,
    mut events: MessageReader<AssetEvent<GraphMaterial>>,
    mut stores: Stores,
    (materials, graphs): (Res<Assets<GraphMaterial>>, Res<Assets<GraphAsset>>),
    time: Res<Time<Virtual>>,
) {
    for event in events.read() {
        if let AssetEvent::Modified { id } = event
            && let Some(drawable) = drawables.0.get_mut(id)
        {
            drawable.seen = None;
        }
    }
    drawables.0.retain(|&id, _| materials.contains(id));
    for (id, material) in materials.iter() {
        if let Some(graph) = graphs.get(&material.graph) {
            let drawable = drawables.0.entry(id).or_default();
            drawable.update(material, graph, time.elapsed_secs_f64(), &mut stores);
        }
    }
}

impl Drawable {
    fn update(
        &mut self,
        material: &GraphMaterial,
        graph: &GraphAsset,
        elapsed: f64,
        stores: &mut Stores,
    ) {
        // Asset events come a frame late, so what the CPU can sample is compared instead.
        let is_changed = !self.seen.as_ref().is_some_and(|(seen, compiled)| {
            compiled.as_ptr() == Arc::as_ptr(&graph.0) && seen.samples_as(material)
        });
        let is_moving = matches!(material.method, Method::Live(_))
            && graph.0.is_animated
            && material.time_scale != 0.0;
        let has_new_maps =
            self.bake.finish(&mut stores.images) | self.buffers.finish(&mut stores.images);
        if is_changed {
            self.seen = Some((material.clone(), Arc::downgrade(&graph.0)));
        } else if !is_moving && !has_new_maps {
            return;
        }
        let Some(uniforms) = self.checked(material, graph, elapsed) else { return };
        match material.method {
            Method::Live(mapping) => {
                if is_changed {
                    self.bake = Bake::default();
                    self.reach = Reach::new(material, graph, mapping, &uniforms);
                    graph.0.source.install(&mut stores.shaders);
                }
                let buffers = self.buffers.texture(graph, &uniforms);
                if buffers.is_none() && graph.0.surface.atlas.is_some() {
                    return;
                }
                let live = live::material(material, graph, mapping, &uniforms, buffers);
                let old = if let Some(Drawn::Live(old)) = &self.drawn { Some(old) } else { None };
                self.drawn = Some(Drawn::Live(replace(&mut stores.live, old, live)));
            }
            Method::Baked(resolution) => {
                self.bake.request(Recipe::new(material, graph, resolution, uniforms));
                let Some(baked) = self.bake.material(material) else { return };
                let old = if let Some(Drawn::Baked(old)) = &self.drawn { Some(old) } else { None };
                self.drawn = Some(Drawn::Baked(replace(&mut stores.standard, old, baked)));
                (self.reach, self.buffers) = (None, Buffers::default());
            }
        }
    }

    /// The material's uniforms, with whatever is newly wrong logged.
    fn checked(
        &mut self,
        material: &GraphMaterial,
        graph: &GraphAsset,
        elapsed: f64,
    ) -> Option<Uniforms> {
        let mut complaints = HashSet::new();
        let uniforms = material.uniforms(graph.program(), elapsed, |misfit| {
            complaints.insert(format!("leaves a parameter out: {misfit}"));
        });
        complaints.extend(uniforms.as_ref().err().map(|error| format!("is not updated: {error}")));
        for complaint in complaints.difference(&self.complaints) {
            let path = material.graph.path().map(|path| format!(" of {path}"));
            warn!("A material{} {complaint}", path.unwrap_or_default());
        }
        self.complaints = complaints;
        uniforms.ok()
    }
}

/// Stores `new` under the `old` handle if there is one, so that entities need not change.
fn replace<A: Asset>(assets: &mut Assets<A>, old: Option<&Handle<A>>, new: A) -> Handle<A> {
    let handle = old.cloned().unwrap_or_else(|| assets.reserve_handle());
    assets.insert(&handle, new).expect("a strong handle's place is never reused");
    handle
}
