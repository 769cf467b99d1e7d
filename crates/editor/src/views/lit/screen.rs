//! Hands the 3D view's pictures to egui.

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode::Linear;
use egui::{TextureHandle, TextureId};

use crate::preview::lit::Image;
use crate::preview::upload;

pub(super) struct Screen {
    window: Option<RenderState>,
    uploaded: Option<TextureHandle>,
    /// For a texture that is on the window's device already.
    shared: Option<TextureId>,
}

impl Screen {
    pub(super) fn new(window: Option<RenderState>) -> Self {
        Self { window, uploaded: None, shared: None }
    }

    pub(super) fn set(&mut self, context: &egui::Context, image: Image) {
        match image {
            Image::Pixels(pixels) => upload(context, &mut self.uploaded, "3D view", pixels),
            Image::Texture(view) => {
                let RenderState { device, renderer, .. } =
                    self.window.as_ref().expect("only a window's adapter gives textures");
                match self.shared {
                    Some(id) => renderer
                        .write()
                        .update_egui_texture_from_wgpu_texture(device, &view, Linear, id),
                    None => {
                        self.shared =
                            Some(renderer.write().register_native_texture(device, &view, Linear))
                    }
                }
            }
        }
    }

    pub(super) fn texture(&self) -> Option<TextureId> {
        self.shared.or(self.uploaded.as_ref().map(TextureHandle::id))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // The frame in which a document closes may still draw it, and egui then passes over it.
        if let Some((window, id)) = self.window.as_ref().zip(self.shared) {
            window.renderer.write().free_texture(&id);
        }
    }
}
