//! Resizing the window while the 3D view's thread draws on the same device.
//!
//! wgpu refuses to configure a surface if another thread submits work meanwhile. eframe has no hook
//! before it does that, so its event loop is wrapped.

use std::error::Error;
use std::sync::Arc;

use eframe::wgpu::Device;
use eframe::wgpu::wgc::present::ConfigureSurfaceError;
use eframe::{EframeWinitApplication, UserEvent};
use matgraph_gpu::Pause;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

/// eframe also configures the surface when a frame finds it out of date. Its size is right by then,
/// so a refusal only leaves that to the next frame. Any other error panics, as it does by default.
pub(super) fn allow_refusals(device: &Device) {
    device.on_uncaptured_error(Arc::new(|error| {
        let is_refusal =
            std::iter::successors(error.source(), |&cause| cause.source()).any(|cause| {
                matches!(cause.downcast_ref(), Some(ConfigureSurfaceError::GpuWaitTimeout))
            });
        assert!(is_refusal, "wgpu error: {error}");
    }));
}

/// Hands each event to eframe, and holds back other threads' work while it is a new size.
pub(super) struct Pausing<'a>(pub(super) EframeWinitApplication<'a>);

impl ApplicationHandler<UserEvent> for Pausing<'_> {
    fn window_event(&mut self, events: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let _pause = matches!(event, WindowEvent::Resized(_)).then(Pause::start);
        self.0.window_event(events, window, event);
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        self.0.new_events(events, cause);
    }

    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0.resumed(events);
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: UserEvent) {
        self.0.user_event(events, event);
    }

    fn device_event(&mut self, events: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        self.0.device_event(events, device, event);
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.0.about_to_wait(events);
    }

    fn suspended(&mut self, events: &ActiveEventLoop) {
        self.0.suspended(events);
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.0.exiting(events);
    }
}
