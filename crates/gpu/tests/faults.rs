//! A device that is lost or too small gives an error, never a panic or a wrong result.

use matgraph::{Graph, Grid, Options};
use matgraph_gpu::render::*;
use matgraph_gpu::{Adapters, DeviceError, Gpu, GpuSampler};

const SIDE: usize = 64;

fn sampler(gpu: &Gpu) -> GpuSampler {
    let text =
        r#"{ "matgraph": 1, "nodes": { "a": { "type": "hash" } }, "outputs": { "a": "@a" } }"#;
    GpuSampler::new(gpu, &text.parse::<Graph>().unwrap().compile(&Options::default()).unwrap())
}

fn image(sampler: &mut GpuSampler) -> Result<Vec<f32>, DeviceError> {
    let mut results = vec![f32::NAN; SIDE * SIDE];
    sampler.grid(&Grid::image(SIDE, SIDE), &mut results).map(|()| results)
}

fn limited(required_limits: wgpu::Limits) -> Gpu {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.unwrap().request_device(&descriptor)).unwrap();
    Gpu { device, queue }
}

#[test]
fn a_lost_device_cannot_sample() {
    let gpu = Gpu::open(Adapters::Any).unwrap();
    let mut running = sampler(&gpu);
    image(&mut running).unwrap();
    gpu.device.destroy();
    for mut sampler in [running, sampler(&gpu)] {
        assert!(matches!(image(&mut sampler), Err(DeviceError::Failed(_))));
    }
}

#[test]
fn a_lost_device_cannot_render() {
    let gpu = Gpu::open(Adapters::Any).unwrap();
    let (mut renderer, form) = (Renderer::new(&gpu).unwrap(), Form::Shape(Shape::Plane));
    let material = Material::new::<Box<dyn std::error::Error>>(
        &Graph::default(),
        &form,
        false,
        &Default::default(),
    )
    .unwrap();
    let (mut source, model, placement) =
        (HostSource::new(material), form.model(8), Placement::default());
    let (framing, environment) =
        (source.framing(&model, placement, true).into(), Environment::of(Sky::Studio).into());
    let shot =
        Shot { model, framing, placement, environment, view: View::new(&form), size: [8, 8] };
    renderer.render(&shot, &mut source, 1).unwrap();
    gpu.device.destroy();
    let error = renderer.render(&shot, &mut source, 1).unwrap_err();
    assert!(error.to_string().contains("the GPU failed"), "{error}");
}

#[test]
fn a_small_device_works_in_pieces_or_says_that_it_cannot() {
    let usual = wgpu::Limits::default;
    let whole = image(&mut sampler(&limited(usual()))).unwrap();
    let small = wgpu::Limits { max_storage_buffer_binding_size: 1024, ..usual() };
    assert_eq!(image(&mut sampler(&limited(small))), Ok(whole));
    let unfit = wgpu::Limits { max_storage_buffers_per_shader_stage: 1, ..usual() };
    assert!(matches!(image(&mut sampler(&limited(unfit))), Err(DeviceError::Failed(_))));
}
