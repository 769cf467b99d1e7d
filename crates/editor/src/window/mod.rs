//! The editor in a window of its own.

mod resizing;

use std::cell::Cell;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use eframe::egui_wgpu::WgpuSetup;
use eframe::wgpu::{Backend, DeviceDescriptor, DeviceLostReason, DeviceType};
use winit::event_loop::EventLoop;

use crate::Editor;
use crate::views::Graphics;

/// Why the editor could not start.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no display.
    #[error(
        "the editor needs a display, and none was found ({0}); on Linux, set DISPLAY or WAYLAND_DISPLAY, or use xvfb-run"
    )]
    NoDisplay(String),
    /// There is nothing to draw with.
    #[error(
        "the editor needs a graphics adapter, and none was found; install a Vulkan, Metal, DirectX 12 or OpenGL driver, such as Mesa's lavapipe"
    )]
    NoAdapter,
    /// There is nowhere to keep unsaved edits.
    #[error("the editor needs a home folder to keep unsaved edits in, and none was found")]
    NoHome,
    /// Any other failure.
    #[error("the editor's window failed: {0}")]
    Window(String),
}

/// Opens the editor on `file`, or on its start screen, and returns when the user quits.
///
/// It must be called on the main thread. If the GPU is lost, it keeps any unsaved edits for the
/// next start and ends the process.
pub fn run(file: Option<&Path>) -> Result<(), Error> {
    let folders = directories::ProjectDirs::from("", "", "matgraph").ok_or(Error::NoHome)?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("matgraph")
        .with_inner_size([1600.0, 960.0])
        .with_min_inner_size([800.0, 500.0])
        .with_drag_and_drop(true);
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        // A graph with many filters reads many buffers.
        setup.device_descriptor = Arc::new(|adapter| DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        });
    }
    let has_adapter = Cell::new(false);
    let create: eframe::AppCreator = Box::new(|creation| {
        has_adapter.set(true);
        let graphics = match creation
            .wgpu_render_state
            .as_ref()
            .map(|state| (state, state.adapter.get_info()))
        {
            Some((state, adapter)) if adapter.device_type != DeviceType::Cpu => {
                Graphics::of_window(state, true)
            }
            Some((state, adapter)) if adapter.backend == Backend::Gl => {
                Graphics::of_window(state, false)
            }
            // On a software adapter the window's frames would queue behind the 3D view's.
            _ => Graphics::own(),
        };
        let mut editor =
            Editor::with_graphics(&creation.egui_ctx, folders.data_local_dir(), file, graphics);
        editor.has_system_dialogs = crate::picker::system_has_dialogs();
        let editor = Arc::new(Mutex::new(editor));
        if let Some(state) = &creation.wgpu_render_state {
            resizing::allow_refusals(&state.device);
            let editor = Arc::downgrade(&editor);
            state.device.set_device_lost_callback(move |reason, _| leave(reason, &editor));
        }
        Ok(Box::new(Window(editor)))
    });
    let events = EventLoop::with_user_event().build().map_err(|cause| {
        // The rest of winit's text is a place in its source.
        let cause = cause.to_string();
        Error::NoDisplay(
            cause.rsplit(": ").next().unwrap_or_default().trim_end_matches('.').to_owned(),
        )
    })?;
    let application = eframe::create_native("matgraph", options, create, &events);
    events
        .run_app(&mut resizing::Pausing(application))
        .map_err(|error| Error::Window(error.to_string()))?;
    has_adapter.get().then_some(()).ok_or(Error::NoAdapter)
}

/// The editor, shared with the callback for a lost GPU.
struct Window(Arc<Mutex<Editor>>);

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        lock(&self.0).show(ui);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        lock(&self.0).clear_color(visuals)
    }
}

fn lock(editor: &Mutex<Editor>) -> MutexGuard<'_, Editor> {
    editor.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process from where the loss is found, between two frames. If this returned, egui would
/// panic on the lost device, and wgpu again while unwinding, before the last edits were written.
fn leave(reason: DeviceLostReason, editor: &Weak<Mutex<Editor>>) {
    if let Some(editor) = editor.upgrade().filter(|_| reason != DeviceLostReason::Destroyed) {
        lock(&editor).tabs().iter().for_each(|open| open.file.autosave.flush());
        eprintln!(
            "error: the GPU was lost; any unsaved edits are kept, and offered when the editor next starts"
        );
        // A plain exit would run the driver's destructors under the threads that still use it.
        signal_hook::low_level::exit(1);
    }
}
