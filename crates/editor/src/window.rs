//! The editor in a window of its own.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui_wgpu::WgpuError;

use crate::Editor;

/// Why the editor could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no display.
    #[error(
        "the editor needs a display, and none was found ({0}); on Linux, set DISPLAY or WAYLAND_DISPLAY, or use xvfb-run"
    )]
    NoDisplay(String),
    /// There is nothing to draw with.
    #[error(
        "the editor needs a graphics adapter, and none was found; install a Vulkan, Metal or DirectX 12 driver, such as Mesa's lavapipe"
    )]
    NoAdapter,
    /// There is nowhere to keep unsaved edits.
    #[error("the editor needs a home folder to keep unsaved edits in, and none was found")]
    NoHome,
    /// The window's GPU was reset or unplugged.
    #[error(
        "the GPU was lost; any unsaved edits are kept, and offered when the editor next starts"
    )]
    GpuLost,
    /// Any other failure.
    #[error("the editor's window failed: {0}")]
    Window(String),
}

/// Opens the editor on `file`, or on its start screen, and returns when the user quits.
///
/// It must be called on the main thread.
pub fn run(file: Option<&Path>) -> Result<(), Error> {
    let folders = directories::ProjectDirs::from("", "", "matgraph").ok_or(Error::NoHome)?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("matgraph")
        .with_inner_size([1600.0, 960.0])
        .with_min_inner_size([800.0, 500.0])
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let is_lost = Arc::new(AtomicBool::new(false));
    let create: eframe::AppCreator = Box::new(|creation| {
        if let Some(state) = &creation.wgpu_render_state {
            let (is_lost, context) = (is_lost.clone(), creation.egui_ctx.clone());
            state.device.set_device_lost_callback(move |_, _| {
                is_lost.store(true, Ordering::SeqCst);
                context.request_repaint();
            });
        }
        Ok(Box::new(Editor::new(&creation.egui_ctx, folders.data_local_dir(), file)))
    });
    // egui panics at the first frame that it draws on a lost device.
    let (print, is_expected) = (panic::take_hook(), is_lost.clone());
    panic::set_hook(Box::new(move |panic| {
        if !is_expected.load(Ordering::SeqCst) {
            print(panic);
        }
    }));
    let run = AssertUnwindSafe(|| eframe::run_native("matgraph", options, create));
    match panic::catch_unwind(run) {
        Ok(result) => result.map_err(explain),
        Err(_) if is_lost.load(Ordering::SeqCst) => Err(Error::GpuLost),
        Err(panic) => panic::resume_unwind(panic),
    }
}

fn explain(error: eframe::Error) -> Error {
    match error {
        // The rest of winit's text is a place in its source.
        eframe::Error::WinitEventLoop(cause) => Error::NoDisplay(
            cause
                .to_string()
                .rsplit(": ")
                .next()
                .unwrap_or_default()
                .trim_end_matches('.')
                .to_owned(),
        ),
        eframe::Error::Wgpu(
            WgpuError::RequestAdapterError(_) | WgpuError::CreateSurfaceError(_),
        ) => Error::NoAdapter,
        other => Error::Window(other.to_string()),
    }
}
