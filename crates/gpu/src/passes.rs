//! Runs the passes that make a program's buffers.
//!
//! Programs and blurs run on the GPU, and their results stay there. The other filters are CPU code,
//! whose inputs are read back and whose results are uploaded when a shader first needs them.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use matgraph::pipeline::{Backend, Cache, Frame, Operation, Pass, Passes, Plane};
use matgraph::program::Edge;
use matgraph::{Grid, InstructionSet, Program, Uniforms};
use matgraph_codegen::{Samples, exceeded_limit};
use matgraph_filters::stencil::{Stencil, Taps};
use matgraph_filters::{Blur, Erosion};

use crate::device::{ReadBack, pipeline, submit, upload};
use crate::kernel::{Kernel, Piece, readable, record, results_buffer};
use crate::{DeviceError, Gpu};

/// The texels that a workgroup of `stencil.wgsl` covers.
const WORKGROUP: [u32; 2] = [32, 8];

/// A buffer's texels, on the GPU, on the CPU or on both.
pub(crate) struct SharedPlane {
    size: [usize; 2],
    device: OnceLock<wgpu::Buffer>,
    host: OnceLock<Arc<Plane>>,
}

impl SharedPlane {
    pub(crate) fn on_host(plane: Arc<Plane>) -> Self {
        Self { size: plane.size(), device: OnceLock::new(), host: plane.into() }
    }

    fn on_device(size: [usize; 2], buffer: wgpu::Buffer) -> Self {
        Self { size, device: buffer.into(), host: OnceLock::new() }
    }

    pub(crate) fn is(&self, plane: &Arc<Plane>) -> bool {
        self.host.get().is_some_and(|own| Arc::ptr_eq(own, plane))
    }

    pub(crate) fn buffer(&self, device: &wgpu::Device) -> Result<&wgpu::Buffer, DeviceError> {
        if let (None, Some(plane)) = (self.device.get(), self.host.get()) {
            byte_count(device, self.size)?;
            let usage = wgpu::BufferUsages::STORAGE;
            _ = self.device.set(upload(device, bytemuck::cast_slice(plane.texels()), usage)?);
        }
        Ok(self.device.get().expect("it is on one side or the other"))
    }

    fn plane(&self, Gpu { device, queue }: &Gpu) -> Result<Arc<Plane>, DeviceError> {
        if let (None, Some(buffer)) = (self.host.get(), self.device.get()) {
            let (staging, mut commands) = (
                ReadBack::buffer(device, buffer.size()),
                device.create_command_encoder(&Default::default()),
            );
            commands.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
            let texels = ReadBack::start(queue, commands, &staging)
                .finish(device, |bytes| bytemuck::cast_slice(bytes).to_vec())?;
            _ = self.host.set(Arc::new(Plane::new(self.size, texels)));
        }
        Ok(self.host.get().expect("it is on one side or the other").clone())
    }
}

/// The bytes in a plane of `size`, if a shader can read so many.
fn byte_count(device: &wgpu::Device, [width, height]: [usize; 2]) -> Result<u64, DeviceError> {
    let limit =
        device.limits().max_storage_buffer_binding_size.min(device.limits().max_buffer_size);
    let bytes = Some(4 * width as u64 * height as u64).filter(|&bytes| bytes <= limit);
    bytes.ok_or(DeviceError::TooLarge { limit, what: "bytes in a buffer" })
}

fn new_plane(device: &wgpu::Device, size: [usize; 2]) -> Result<wgpu::Buffer, DeviceError> {
    use wgpu::BufferUsages as Usages;
    let (size, usage) =
        (byte_count(device, size)?, Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST);
    Ok(device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("plane"),
        size,
        usage,
        mapped_at_creation: false,
    }))
}

/// The GPU, as what runs passes.
pub(crate) struct GpuPasses {
    gpu: Gpu,
    /// By their pass's signature and their channels, so that a change of settings compiles nothing.
    kernels: HashMap<(u64, Vec<usize>), (Program, Kernel)>,
    stencil: Option<wgpu::ComputePipeline>,
    /// Where a program's results go before they are copied to their planes.
    results: Option<wgpu::Buffer>,
    /// What the CPU has built for an erosion.
    on_host: Cache<Plane>,
}

impl Backend for GpuPasses {
    type Plane = SharedPlane;
    type Error = DeviceError;

    fn run(
        &mut self,
        pass: &Pass,
        inputs: &[Arc<SharedPlane>],
        wanted: &[usize],
        uniforms: &Uniforms,
    ) -> Result<Vec<SharedPlane>, DeviceError> {
        let most_inputs = Kernel::most_buffers(&self.gpu.device);
        match &pass.operation {
            // One texel is a number for a filter, which the CPU needs.
            Operation::Fill(program, frame)
                if frame.size != [1, 1]
                    && exceeded_limit(program).is_none()
                    && inputs.len() <= most_inputs =>
            {
                self.fill((pass, program, *frame), inputs, wanted, uniforms)
            }
            Operation::Filter(filter)
                if let (Some(&blur), [source, numbers @ ..]) =
                    ((&**filter as &dyn Any).downcast_ref(), inputs)
                    && numbers.len() == 3 =>
            {
                Ok(vec![self.blur(blur, source, numbers)?])
            }
            operation => {
                let cpu = &mut Passes { instruction_set: InstructionSet::best(), go_on: &|| true };
                let inputs = match operation {
                    // The last bit of a height can decide which way a stream runs.
                    Operation::Filter(filter) if (&**filter as &dyn Any).is::<Erosion>() => {
                        self.on_host.build(cpu, &pass.inputs, uniforms).expect("nothing stops it")
                    }
                    _ => inputs.iter().map(|it| it.plane(&self.gpu)).collect::<Result<_, _>>()?,
                };
                Ok(cpu
                    .run(pass, &inputs, wanted, uniforms)
                    .expect("nothing stops it")
                    .into_iter()
                    .map(Arc::new)
                    .map(SharedPlane::on_host)
                    .collect())
            }
        }
    }
}

impl GpuPasses {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            kernels: HashMap::new(),
            stencil: None,
            results: None,
            on_host: Cache::default(),
        }
    }

    fn fill(
        &mut self,
        (pass, program, frame): (&Pass, &Program, Frame),
        inputs: &[Arc<SharedPlane>],
        wanted: &[usize],
        uniforms: &Uniforms,
    ) -> Result<Vec<SharedPlane>, DeviceError> {
        let (Gpu { device, queue }, key) = (&self.gpu, (pass.signature(), wanted.to_vec()));
        if !self.kernels.contains_key(&key) {
            let program = program.with_channels(wanted);
            let kernel = Kernel::new(device, &program, Samples::Grid)?;
            self.kernels.insert(key.clone(), (program, kernel));
        }
        let ((program, kernel), grid, width) =
            (&self.kernels[&key], Grid::from(frame), frame.size[0]);
        let planes =
            wanted.iter().map(|_| new_plane(device, frame.size)).collect::<Result<Vec<_>, _>>()?;
        let [across, down] = kernel.piece_size(&device.limits(), program, frame.size);
        assert_eq!(across, width, "a row of a buffer fits in any dispatch");
        let bytes = (4 * width * down * wanted.len()) as u64;
        let results = self
            .results
            .take()
            .filter(|it| it.size() >= bytes)
            .unwrap_or_else(|| results_buffer(device, bytes));
        for piece in Piece::all(frame.size, [across, down]) {
            let mut commands = kernel.dispatch(
                device,
                (uniforms, inputs),
                &piece,
                &piece.positions(&grid),
                &results,
            )?;
            let [start, length] =
                [piece.rows.start, piece.rows.len()].map(|rows| (4 * width * rows) as u64);
            for (channel, plane) in (0..).zip(&planes) {
                commands.copy_buffer_to_buffer(&results, channel * length, plane, start, length);
            }
            submit(queue, commands);
        }
        self.results = Some(results);
        Ok(planes.into_iter().map(|buffer| SharedPlane::on_device(frame.size, buffer)).collect())
    }

    fn blur(
        &mut self,
        blur: Blur,
        source: &SharedPlane,
        numbers: &[Arc<SharedPlane>],
    ) -> Result<SharedPlane, DeviceError> {
        let (Gpu { device, queue }, mut values) = (&self.gpu, [0.0; 3]);
        for (value, number) in values.iter_mut().zip(numbers) {
            *value = number.plane(&self.gpu)?.texels()[0];
        }
        let mut steps = blur.steps(source.size, values);
        // The result must be a buffer that can be read back.
        steps.extend(steps.is_empty().then(|| Stencil::Sparse(vec![([0; 2], 1.0)])));
        let shader =
            self.stencil.get_or_insert_with(|| pipeline(device, include_str!("stencil.wgsl")));
        let (mut latest, mut size) = (source.buffer(device)?.clone(), source.size);
        let mut commands = device.create_command_encoder(&Default::default());
        for (axis, length, stride, table) in steps.iter().flat_map(dispatches) {
            let source_size = size;
            if let Some(side) = size.get_mut(axis) {
                *side = (table.len() - if stride == 0 { length } else { 0 }) / (1 + stride);
            }
            let header = [
                source_size[0],
                source_size[1],
                size[0],
                size[1],
                axis,
                usize::from(blur.0 == Edge::Repeat),
                length,
                stride,
            ];
            let (step, result) = (
                readable(device, &[&header.map(|it| it as u32)[..], &table, &[0]].concat())?,
                new_plane(device, size)?,
            );
            let groups = [0, 1].map(|axis| (size[axis] as u32).div_ceil(WORKGROUP[axis]));
            record(device, &mut commands, shader, &[&step, &latest, &result], groups);
            latest = result;
        }
        submit(queue, commands);
        Ok(SharedPlane::on_device(size, latest))
    }
}

/// The `axis`, `length`, `stride` and `table` of each `Step` in `stencil.wgsl` that a stencil takes.
fn dispatches(stencil: &Stencil) -> Vec<(usize, usize, usize, Vec<u32>)> {
    match stencil {
        Stencil::Sparse(taps) => {
            let table =
                taps.iter().flat_map(|([x, y], weight)| [*x as u32, *y as u32, weight.to_bits()]);
            vec![(2, taps.len(), 0, table.collect())]
        }
        Stencil::Separable(taps) => {
            let along = |(axis, taps): (usize, &Taps)| {
                let table =
                    [bytemuck::cast_slice(&taps.firsts), bytemuck::cast_slice(&taps.weights)]
                        .concat();
                (axis, taps.length, if taps.is_uniform() { 0 } else { taps.length }, table)
            };
            taps.iter().enumerate().rev().filter(|(_, taps)| taps.length > 1).map(along).collect()
        }
    }
}
