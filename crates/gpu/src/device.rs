//! Opening a device, and getting errors and data back from it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use crate::DeviceError;

/// Which adapters will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adapters {
    /// Only a real GPU.
    Hardware,
    /// A real GPU if there is one, else a software one.
    Any,
}

/// A device and its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Works on a device that is already open. It needs compute shaders, but no optional feature
    /// and no limit above wgpu's defaults.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone() }
    }

    /// Opens the fastest adapter of the wanted kind: through Vulkan, Metal or DirectX 12, or else OpenGL.
    /// In a browser it is WebGL 2. This can take a second.
    pub fn open(adapters: Adapters) -> Result<Self, DeviceError> {
        let adapter = best_adapter()
            .filter(|adapter| {
                adapters == Adapters::Any || adapter.get_info().device_type != wgpu::DeviceType::Cpu
            })
            .ok_or(DeviceError::NoAdapter)?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(DeviceError::failed)?;
        Ok(Self { device, queue })
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.device.adapter_info().name
    }

    /// Whether the CPU is standing in for a GPU.
    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }
}

#[cfg(not(target_family = "wasm"))]
fn best_adapter() -> Option<wgpu::Adapter> {
    let find = |backends: wgpu::Backends| {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends &= backends;
        fastest(&wgpu::Instance::new(descriptor), None)
    };
    find(wgpu::Backends::PRIMARY).or_else(|| find(wgpu::Backends::GL))
}

/// This crate waits for what it reads back, which WebGL allows and WebGPU does not.
#[cfg(target_family = "wasm")]
fn best_adapter() -> Option<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::GL;
    // WebGL signals a fence only once the event loop has turned, but its reads wait by themselves.
    descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
    let instance = wgpu::Instance::new(descriptor);
    let canvas = wgpu::SurfaceTarget::OffscreenCanvas(web_sys::OffscreenCanvas::new(1, 1).ok()?);
    fastest(&instance, Some(&instance.create_surface(canvas).ok()?))
}

fn fastest(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Option<wgpu::Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        compatible_surface: surface,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).ok()
}

/// Stops the process from printing wgpu's panic on a lost device, which this crate catches and
/// returns as [`DeviceError::Failed`]. Other panics go to the hook that was set before.
pub fn hide_lost_device_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|text| text.starts_with("Error in Device::poll")) {
            print(panic);
        }
    }));
}

/// Runs `work`, and returns the device's errors, on which wgpu would otherwise panic.
pub(crate) fn guarded<T, E: From<DeviceError>>(
    device: &wgpu::Device,
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let result = work();
    // Innermost first, which also puts a lack of memory before the errors that follow from it.
    let errors = scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop()));
    errors.fold(None, Option::or).map_or(result, |error| Err(DeviceError::failed(error).into()))
}

/// A buffer that holds `contents`, which are whole words. wgpu's own helper for this panics on a
/// device that is lost or full.
pub(crate) fn upload(
    device: &wgpu::Device,
    contents: &[u8],
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer, DeviceError> {
    let size = contents.len() as u64;
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: true };
    let buffer = device.create_buffer(&descriptor);
    buffer.get_mapped_range_mut(..).map_err(DeviceError::failed)?.copy_from_slice(contents);
    buffer.unmap();
    Ok(buffer)
}

/// Each submission shares this, and a [`Pause`] holds it alone.
static SUBMITTING: RwLock<()> = RwLock::new(());

/// While this lives, any thread that would submit work through this crate waits. wgpu refuses to
/// configure a window's surface while another thread submits to the same device.
#[derive(Debug)]
pub struct Pause {
    _guard: RwLockWriteGuard<'static, ()>,
}

impl Pause {
    /// Starts one. The calling thread must not use this crate until it ends.
    pub fn start() -> Self {
        Self { _guard: SUBMITTING.write().unwrap_or_else(PoisonError::into_inner) }
    }
}

pub(crate) fn submit(queue: &wgpu::Queue, commands: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
    let commands = commands.finish();
    let _shared = SUBMITTING.read();
    queue.submit([commands])
}

/// Waits until the GPU has finished a submission.
pub(crate) fn wait(
    device: &wgpu::Device,
    submission: wgpu::SubmissionIndex,
) -> Result<(), DeviceError> {
    let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
    // wgpu returns a time-out from here, but panics on a device that is lost.
    let polled = catch_unwind(AssertUnwindSafe(|| device.poll(wait)));
    polled
        .map_err(|_| DeviceError::failed("the device was lost"))?
        .map(drop)
        .map_err(DeviceError::failed)
}

/// A buffer on its way to being readable.
pub(crate) struct ReadBack {
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: std::sync::mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl ReadBack {
    pub(crate) fn buffer(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Submits the commands that fill `buffer`.
    pub(crate) fn start(
        queue: &wgpu::Queue,
        commands: wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
    ) -> Self {
        let submission = submit(queue, commands);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Self { buffer: buffer.clone(), submission, mapped }
    }

    /// Waits for the bytes, and hands them to `read`.
    pub(crate) fn finish<T>(
        self,
        device: &wgpu::Device,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, DeviceError> {
        wait(device, self.submission)?;
        self.mapped.recv().map_err(DeviceError::failed)?.map_err(DeviceError::failed)?;
        let result = read(&self.buffer.get_mapped_range(..).map_err(DeviceError::failed)?);
        self.buffer.unmap();
        Ok(result)
    }
}

/// Compiles a compute shader whose entry point is `main`.
pub fn pipeline(device: &wgpu::Device, text: &str) -> wgpu::ComputePipeline {
    let source = wgpu::ShaderSource::Wgsl(text.into());
    let module = device
        .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("matgraph"), source });
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("matgraph"),
        layout: None,
        module: &module,
        entry_point: Some("main"),
        // Our shaders write all of their workgroup memory before they read it.
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        },
        cache: None,
    })
}

/// Binds resources by their numbers.
pub(crate) fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
) -> wgpu::BindGroup {
    let entries = &resources
        .into_iter()
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect::<Vec<_>>();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
