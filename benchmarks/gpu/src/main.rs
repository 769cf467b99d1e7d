//! Times shaders on the GPU by timestamp queries.
//!
//! Usage: `gpu-timing [FILE…]`. With no graph it times six octaves of value noise and their normal
//! at 4096², eight bytes a texel: the bake kernel, the exported `material()`,
//! the hand-written baseline, and any `.wgsl` file given, which has one storage binding and
//! workgroups of 32 × 4. For a graph it times the driver's compile and the bake kernel, or if it
//! has filters, their passes.

use std::error::Error;
use std::time::Instant;

use half::f16;
use matgraph::{Graph, Grid, Options, Program, Sampler, Settings, Uniforms};
use matgraph_codegen::{Compute, Samples, ShaderOptions, Storage, Target, shader};
use matgraph_gpu::wgpu::{self, BufferUsages as Usage, util::DeviceExt};
use matgraph_gpu::{Adapters, Gpu, GpuSampler, pipeline};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SIZE: u32 = 4096;
const REPEATS: u32 = 50;

const NOISE: &str = r#"{
  "matgraph": 2,
  "domain": "plane",
  "nodes": {
    "grain": { "type": "value_noise", "frequency": 8 },
    "hills": { "type": "fractal", "source": "@grain", "octaves": 6 },
    "bumps": { "type": "normal", "height": "@hills", "strength": 0.02 }
  },
  "outputs": { "normal": "@bumps", "height": "@hills" }
}"#;

/// What a user would write around the exported library.
const POINTWISE: &str = "
@group(0) @binding(0) var<storage, read_write> texels: array<vec2u>;

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    let surface = material((vec2f(pixel.xy) + 0.5) / 4096.0, 0.0, 0.0);
    let last = vec2f(surface.normal.z, surface.height);
    texels[pixel.y * 4096u + pixel.x] = vec2u(pack2x16float(surface.normal.xy), pack2x16float(last));
}";

fn main() -> Result<()> {
    let start = Instant::now();
    let gpu = Gpu::open(Adapters::Any)?;
    println!(
        "{}, opened in {:.2} s. {SIZE}², best of {REPEATS}.\n",
        gpu.name(),
        start.elapsed().as_secs_f64()
    );
    println!("| shader | compile, s | run, ms |\n|---|--:|--:|");
    let (shaders, graphs): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|file| file.ends_with(".wgsl"));
    if graphs.is_empty() {
        let graph: Graph = NOISE.parse()?;
        let exact = graph.compile(&Options::default())?;
        verify(&gpu, &exact, &bake(&gpu, "bake kernel", &exact)?)?;
        let text =
            shader(&graph, &Settings::default(), &ShaderOptions::new(Target::Wgsl))? + POINTWISE;
        verify(&gpu, &exact, &pointwise(&gpu, "exported material()", &text)?)?;
        // It has a hash of its own, so its values are not the CPU's.
        pointwise(&gpu, "hand-written", include_str!("../../handwritten_fbm.wgsl"))?;
    }
    for file in shaders {
        pointwise(&gpu, &file, &std::fs::read_to_string(&file)?)?;
    }
    for file in graphs {
        let program = Graph::open(&file)?.compile(&Options::default())?;
        if program.buffers().is_empty() {
            bake(&gpu, &file, &program)?;
        } else {
            passes(&gpu, &file, &program)?;
        }
    }
    Ok(())
}

/// Times a change of seed and of each parameter by the clock, since some passes may run on the CPU.
fn passes(gpu: &Gpu, name: &str, program: &Program) -> Result<()> {
    let (mut sampler, mut results) =
        (GpuSampler::new(gpu, program), vec![0.0; program.channels().len()]);
    let mut time = |uniforms: Uniforms| -> Result<f64> {
        let start = Instant::now();
        sampler.set_uniforms(uniforms);
        sampler.grid(&Grid::image(1, 1), &mut results)?;
        Ok(start.elapsed().as_secs_f64())
    };
    let defaults = Uniforms::defaults(program);
    let (first, mut best) = (time(defaults.clone())?, f64::MAX);
    for turn in 1..if gpu.is_software() { 2 } else { 20 } {
        let parameters =
            defaults.parameters.iter().map(|it| it * (1.0 + 1e-3 * turn as f32)).collect();
        best = best.min(time(Uniforms { seed: turn, parameters, ..defaults.clone() })?);
    }
    println!("| {name}: its passes | {first:.2} | {:.3} |", 1e3 * best);
    Ok(())
}

fn buffer(gpu: &Gpu, size: u64, usage: Usage) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn texels(gpu: &Gpu, planes: usize) -> wgpu::Buffer {
    buffer(gpu, 8 * u64::from(SIZE * SIZE) * planes as u64, Usage::STORAGE | Usage::COPY_SRC)
}

fn pointwise(gpu: &Gpu, name: &str, text: &str) -> Result<wgpu::Buffer> {
    let texels = texels(gpu, 1);
    time(gpu, name, text, &[&texels], [32, 4])?;
    Ok(texels)
}

fn bake(gpu: &Gpu, name: &str, program: &Program) -> Result<wgpu::Buffer> {
    let (compute, grid) = (
        Compute::new(program, Samples::Grid, Storage::Halves),
        Grid::image(SIZE as usize, SIZE as usize),
    );
    let upload = |contents| {
        gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage: Usage::STORAGE | Usage::UNIFORM,
        })
    };
    let settings = compute.settings(
        &Uniforms { footprint: grid.footprint(), ..Uniforms::defaults(program) },
        [SIZE; 2],
    );
    let inputs: Vec<f32> = [grid.x, grid.y, grid.z]
        .iter()
        .flat_map(|axis| (0..SIZE as usize).map(|at| axis.position(at)))
        .collect();
    let texels = texels(gpu, program.channels().len().div_ceil(4));
    let buffers =
        [&upload(bytemuck::cast_slice(&settings)), &upload(bytemuck::cast_slice(&inputs)), &texels];
    time(gpu, name, &compute.text, &buffers, compute.coverage)?;
    Ok(texels)
}

fn time(
    gpu: &Gpu,
    name: &str,
    text: &str,
    buffers: &[&wgpu::Buffer],
    coverage: [u32; 2],
) -> Result<()> {
    let (device, start) = (&gpu.device, Instant::now());
    let pipeline = pipeline(device, text);
    let compile = start.elapsed().as_secs_f64();
    let entries: Vec<_> = buffers
        .iter()
        .zip(0..)
        .map(|(buffer, binding)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        })
        .collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    let repeats = if gpu.is_software() { 1 } else { REPEATS };
    let query_set = &device.create_query_set(&wgpu::QuerySetDescriptor {
        label: None,
        ty: wgpu::QueryType::Timestamp,
        count: 2 * repeats,
    });
    let mut commands = device.create_command_encoder(&Default::default());
    for repeat in 0..repeats {
        let writes = wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(2 * repeat),
            end_of_pass_write_index: Some(2 * repeat + 1),
        };
        let mut pass = commands.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: Some(writes),
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(SIZE / coverage[0], SIZE / coverage[1], 1);
    }
    let stamps = buffer(gpu, 16 * u64::from(repeats), Usage::QUERY_RESOLVE | Usage::COPY_SRC);
    commands.resolve_query_set(query_set, 0..2 * repeats, &stamps, 0);
    gpu.queue.submit([commands.finish()]);
    let ticks =
        read::<u64>(gpu, &stamps)?.chunks(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(0);
    println!(
        "| {name} | {compile:.2} | {:.3} |",
        ticks as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6
    );
    Ok(())
}

fn read<T: bytemuck::Pod>(gpu: &Gpu, from: &wgpu::Buffer) -> Result<Vec<T>> {
    let staging = buffer(gpu, from.size(), Usage::COPY_DST | Usage::MAP_READ);
    let mut commands = gpu.device.create_command_encoder(&Default::default());
    commands.copy_buffer_to_buffer(from, 0, &staging, 0, from.size());
    gpu.queue.submit([commands.finish()]);
    staging.map_async(wgpu::MapMode::Read, .., drop);
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..)?))
}

/// A time counts only for a shader that gives the CPU's values, to a half float's precision.
fn verify(gpu: &Gpu, program: &Program, texels: &wgpu::Buffer) -> Result<()> {
    let grid = Grid::image(SIZE as usize, SIZE as usize);
    let mut expected = vec![0.0; 4 * grid.samples()];
    Sampler::new(program).grid_parallel(&grid, &mut expected);
    let differs = |(index, half): (usize, &f16)| {
        (half.to_f32() - expected[index % 4 * grid.samples() + index / 4]).abs() > 1e-3
    };
    match read::<f16>(gpu, texels)?.iter().enumerate().position(differs) {
        Some(index) => Err(format!("texel {} differs from the CPU's", index / 4).into()),
        None => Ok(()),
    }
}
