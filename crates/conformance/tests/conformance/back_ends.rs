//! One way to call each back end.

use std::sync::LazyLock;

use matgraph::{Grid, Program, Sampler, Uniforms};
use matgraph_codegen::{Atlas, Language, Prefix};
use matgraph_conformance::Point;
use matgraph_conformance::compare::Planes;
use matgraph_gpu::wgpu::util::DeviceExt;
use matgraph_gpu::{Adapters, Gpu, GpuSampler, wgpu};

static GPU: LazyLock<Gpu> =
    LazyLock::new(|| Gpu::open(Adapters::Any).unwrap_or_else(|error| panic!("{error}")));

pub(crate) fn cpu(program: &Program, uniforms: &Uniforms) -> Sampler {
    let mut sampler = Sampler::new(program);
    sampler.set_uniforms(uniforms.clone());
    sampler
}

pub(crate) fn gpu(program: &Program, uniforms: &Uniforms) -> GpuSampler {
    let mut sampler = GpuSampler::new(&GPU, program);
    sampler.set_uniforms(uniforms.clone());
    sampler
}

/// The results start as NaN, so that one left unwritten shows.
fn collect(channels: usize, samples: usize, run: impl FnOnce(&mut [f32])) -> Planes {
    let mut results = vec![f32::NAN; channels * samples];
    run(&mut results);
    assert!(results.iter().all(|result| result.is_finite()), "a result is not finite");
    results.into_iter().map(f64::from).collect()
}

fn at_points(
    program: &Program,
    points: &[Point],
    run: impl FnOnce(&[&[f32]], &mut [f32]),
) -> Planes {
    let parts = [0, 1, 2].map(|axis| points.iter().map(|at| at[axis] as f32).collect::<Vec<_>>());
    let parts = &parts.each_ref().map(Vec::as_slice)[..program.domain().dimensions()];
    collect(program.channels().len(), points.len(), |results| run(parts, results))
}

pub(crate) fn cpu_points(sampler: &Sampler, points: &[Point]) -> Planes {
    at_points(sampler.program(), points, |parts, results| sampler.points(parts, results))
}

pub(crate) fn cpu_grid(sampler: &Sampler, grid: &Grid) -> Planes {
    collect(sampler.program().channels().len(), grid.samples(), |all| sampler.grid(grid, all))
}

pub(crate) fn gpu_points(sampler: &mut GpuSampler, points: &[Point]) -> Planes {
    let program = sampler.program().clone();
    at_points(&program, points, |parts, results| sampler.points(parts, results).unwrap())
}

pub(crate) fn gpu_grid(sampler: &mut GpuSampler, grid: &Grid) -> Planes {
    let channels = sampler.program().channels().len();
    collect(channels, grid.samples(), |results| sampler.grid(grid, results).unwrap())
}

/// A grid's samples, in the order of its results.
pub(crate) fn points_of(grid: &Grid) -> Vec<Point> {
    let point = |index: usize| {
        let (column, row) = (index % grid.x.count, index / grid.x.count);
        let (row, slice) = (row % grid.y.count, row / grid.y.count);
        [grid.x.position(column), grid.y.position(row), grid.z.position(slice)].map(f64::from)
    };
    (0..grid.samples()).map(point).collect()
}

/// What each channel is.
pub(crate) fn labels(program: &Program) -> Vec<String> {
    let outputs = program.outputs().iter();
    outputs
        .flat_map(|each| (0..each.channels.len()).map(|part| format!("{}[{part}]", each.name)))
        .collect()
}

pub(crate) fn library(program: &Program, uniforms: &Uniforms) -> String {
    matgraph_codegen::library(program, uniforms, Language::Wgsl, &Prefix::default())
}

pub(crate) fn validate(text: &str) -> Result<naga::Module, String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
    validator.validate(&module).map_err(|error| error.emit_to_string(text))?;
    Ok(module)
}

/// Calls the library's `material` from a shader, as a user would.
pub(crate) fn library_points(program: &Program, uniforms: &Uniforms, points: &[Point]) -> Planes {
    let mut text = library(program, uniforms);
    let module = validate(&text).unwrap_or_else(|error| panic!("{error}"));
    let material = module.types.iter().find(|each| each.1.name.as_deref() == Some("Material"));
    let naga::TypeInner::Struct { members, .. } = &material.unwrap().1.inner else {
        panic!("`Material` is not a struct")
    };
    let (count, position) = (points.len(), &"xyz"[..program.domain().dimensions()]);
    text += &format!(
        "@group(0) @binding(0) var<storage, read> inputs: array<vec4f>;
         @group(0) @binding(1) var<storage, read_write> results: array<f32>;
         @compute @workgroup_size(64)
         fn main(@builtin(global_invocation_id) id: vec3u) {{
             if id.x >= {count}u {{ return; }}
             let shared_inputs = inputs[{count}];
             let found = material(inputs[id.x].{position}, shared_inputs.x, shared_inputs.y);\n"
    );
    for (output, member) in program.outputs().iter().zip(members) {
        for (part, channel) in output.channels.clone().enumerate() {
            let part = if output.channels.len() == 1 { String::new() } else { format!("[{part}]") };
            let (first, field) = (channel * count, member.name.as_ref().unwrap());
            text += &format!("results[{first}u + id.x] = found.{field}{part};\n");
        }
    }
    let inputs = points.iter().map(|&[x, y, z]| [x as f32, y as f32, z as f32, 0.0]);
    let inputs: Vec<_> = inputs.chain([[uniforms.time, uniforms.footprint[0], 0.0, 0.0]]).collect();
    let atlas = Atlas::new(&[program], uniforms).unwrap();
    collect(program.channels().len(), count, |results| run(&(text + "}"), atlas, &inputs, results))
}

fn run(text: &str, atlas: Option<Atlas>, inputs: &[[f32; 4]], results: &mut [f32]) {
    use wgpu::BufferUsages as Usages;
    let Gpu { device, queue } = &*GPU;
    let source = wgpu::ShaderSource::Wgsl(text.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |contents, usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };
    let given = buffer(bytemuck::cast_slice(inputs), Usages::STORAGE);
    let written = buffer(bytemuck::cast_slice(results), Usages::STORAGE | Usages::COPY_SRC);
    let read = buffer(bytemuck::cast_slice(results), Usages::MAP_READ | Usages::COPY_DST);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[(0, &given), (1, &written)].map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        }),
    });
    let mut commands = device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    if let Some(atlas) = atlas {
        let [width, height] = atlas.size.map(|side| side as u32);
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let bytes = atlas.bytes(&atlas.uniforms);
        let texture =
            device.create_texture_with_data(queue, &descriptor, Default::default(), &bytes);
        let view = texture.create_view(&Default::default());
        let entries = &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(&view),
        }];
        let layout = &pipeline.get_bind_group_layout(1);
        pass.set_bind_group(
            1,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
    }
    pass.dispatch_workgroups(inputs.len().div_ceil(64) as u32, 1, 1);
    drop(pass);
    commands.copy_buffer_to_buffer(&written, 0, &read, 0, None);
    queue.submit([commands.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    read.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    results.copy_from_slice(bytemuck::cast_slice(&read.get_mapped_range(..).unwrap()));
}
