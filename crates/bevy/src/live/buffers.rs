//! The texture that a live material reads its images and filters from.

use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use matgraph::{Uniforms, pipeline};

use crate::GraphAsset;
use crate::asset::Compiled;

/// A graph, and the [state](pipeline::state) of the settings that its buffers depend on.
type Key = (Weak<Compiled>, u64);

/// A material's finished texture, and the building of its next one.
#[derive(Default)]
pub(crate) struct Buffers {
    task: Option<(Key, Task<Image>)>,
    done: Option<(Key, Handle<Image>)>,
}

impl Buffers {
    /// The newest texture for `graph`. If that is not for these settings, another is started, once a
    /// running one has finished.
    pub(crate) fn texture(
        &mut self,
        graph: &GraphAsset,
        uniforms: &Uniforms,
    ) -> Option<Handle<Image>> {
        let atlas = graph.0.surface.atlas.as_ref()?;
        let key = (Arc::downgrade(&graph.0), pipeline::state(&atlas.sources(), uniforms));
        let done = self.done.as_ref().filter(|(done, _)| done.0.ptr_eq(&key.0));
        if self.task.is_none() && done.is_none_or(|(done, _)| done.1 != key.1) {
            let (atlas, uniforms) = (atlas.clone(), uniforms.clone());
            let build = async move {
                let [width, height] = atlas.size.map(|side| side as u32);
                let (size, bytes) =
                    (Extent3d { width, height, depth_or_array_layers: 1 }, atlas.bytes(&uniforms));
                Image::new(
                    size,
                    TextureDimension::D2,
                    bytes,
                    TextureFormat::Rgba8Unorm,
                    RenderAssetUsages::RENDER_WORLD,
                )
            };
            self.task = Some((key, AsyncComputeTaskPool::get().spawn(build)));
        }
        done.map(|(_, texture)| texture.clone())
    }

    pub(crate) fn is_running(&self) -> bool {
        self.task.is_some()
    }

    /// Whether a texture has just been finished.
    pub(crate) fn finish(&mut self, images: &mut Assets<Image>) -> bool {
        let Some(image) = self.task.as_mut().and_then(|(_, task)| check_ready(task)) else {
            return false;
        };
        self.done = self.task.take().map(|(key, _)| (key, images.add(image)));
        true
    }
}
