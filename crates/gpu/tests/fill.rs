//! Textures on a game's own device are read back and compared with the CPU's samples.

use matgraph::{Graph, Grid, Options, Program, Sampler};
use matgraph_gpu::{FillError, Gpu, GpuSampler, TextureTarget};
use wgpu::TextureFormat::{self, *};
use wgpu::{TextureDimension, TextureUsages};

const USAGE: TextureUsages = TextureUsages::COPY_DST.union(TextureUsages::COPY_SRC);

/// A device with no optional feature, opened as a game would.
fn open(required_limits: wgpu::Limits) -> Gpu {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu::new(&device, &queue)
}

fn program(domain: &str) -> Program {
    let text = format!(
        r#"{{ "matgraph": 1, "domain": "{domain}", "parameters": {{ "gain": {{ "default": 1 }} }},
        "nodes": {{
          "a": {{ "type": "gradient_noise", "frequency": 3, "speed": 1 }},
          "b": {{ "type": "value_noise", "frequency": 5 }},
          "wide": {{ "type": "remap", "value": "@b", "from": [0, 1], "to": [-0.5, 1.5] }},
          "scaled": {{ "type": "math", "op": "multiply", "a": "@a", "b": "$gain" }},
          "bumps": {{ "type": "normal", "height": "@a" }}
        }},
        "outputs": {{ "height": "@scaled", "wide": "@wide", "albedo": ["@a", "@b", 0.002], "normal": "@bumps", "huge": 1e9 }} }}"#
    );
    text.parse::<Graph>()
        .unwrap()
        .compile(&Options { antialias: true, ..Options::default() })
        .unwrap()
}

fn descriptor(
    format: TextureFormat,
    [width, height, depth]: [u32; 3],
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: depth },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: USAGE,
        view_formats: &[],
    }
}

/// Each texel's stored numbers, with bytes scaled to 0..1.
fn read(gpu: &Gpu, texture: &wgpu::Texture, mip_level: u32) -> Vec<Vec<f32>> {
    let size = texture.size().mip_level_size(mip_level, texture.dimension());
    let texel = texture.format().block_copy_size(None).unwrap();
    let row = (size.width * texel).next_multiple_of(256);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (row * size.height * size.depth_or_array_layers).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(row),
        rows_per_image: Some(size.height),
    };
    let mut commands = gpu.device.create_command_encoder(&Default::default());
    let from = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
    commands.copy_texture_to_buffer(
        from,
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    commands.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
    gpu.queue.submit([commands.finish()]);
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();

    let number = |bytes: &[u8]| match *bytes {
        [byte] => f32::from(byte) / 255.0,
        [low, high] => half::f16::from_le_bytes([low, high]).to_f32(),
        _ => f32::from_le_bytes(bytes.try_into().unwrap()),
    };
    let (bytes, each) =
        (buffer.get_mapped_range(..).unwrap(), texel / u32::from(texture.format().components()));
    let texels = bytes
        .chunks(row as usize)
        .flat_map(|row| row.chunks(texel as usize).take(size.width as usize));
    texels.map(|texel| texel.chunks(each as usize).map(number).collect()).collect()
}

/// The planes of some outputs, by the CPU.
fn planes(sampler: &Sampler, grid: &Grid, outputs: &[&str]) -> Vec<Vec<f32>> {
    let mut all = vec![0.0; grid.samples() * sampler.program().channels().len()];
    sampler.grid(grid, &mut all);
    let channels =
        outputs.iter().flat_map(|name| sampler.program().output(name).unwrap().channels.clone());
    channels.map(|channel| all[channel * grid.samples()..][..grid.samples()].to_vec()).collect()
}

/// What a format should hold for a sample's channels, and how nearly.
fn stored(format: TextureFormat, channels: &[f32], is_normal: bool) -> (Vec<f32>, f32) {
    let mut texel = match *channels {
        [grey] => [grey, grey, grey, 1.0],
        [red, green] => [red, green, 0.0, 1.0],
        [red, green, blue] => [red, green, blue, 1.0],
        _ => channels.try_into().unwrap(),
    };
    let tolerance = match format {
        R32Float | Rg32Float | Rgba32Float => 2e-5,
        R16Float | Rg16Float | Rgba16Float => {
            texel = texel.map(|value| value.min(65504.0));
            1e-3
        }
        _ => {
            for value in &mut texel[..3] {
                if is_normal {
                    *value = 0.5 + 0.5 * *value;
                }
                if format.is_srgb() {
                    let is_dark = *value < 0.003_130_8;
                    *value = if is_dark {
                        12.92 * *value
                    } else {
                        1.055 * value.powf(1.0 / 2.4) - 0.055
                    };
                }
            }
            texel = texel.map(|value| value.clamp(0.0, 1.0));
            0.6 / 255.0
        }
    };
    if matches!(format, Bgra8Unorm | Bgra8UnormSrgb) {
        texel.swap(0, 2);
    }
    (texel[..format.components().into()].to_vec(), tolerance)
}

#[test]
fn every_format_holds_what_the_cpu_gives() {
    let (gpu, program, grid) =
        (open(wgpu::Limits::default()), program("plane"), Grid::image(67, 35));
    let (mut cpu, mut sampler) = (Sampler::new(&program), GpuSampler::new(&gpu, &program));
    let choices: [(&[&str], u8); 6] = [
        (&["wide"], 1),
        (&["huge"], 1),
        (&["height", "wide"], 2),
        (&["albedo"], 3),
        (&["normal"], 3),
        (&["albedo", "height"], 4),
    ];
    let mut textures = Vec::new();
    for format in TextureTarget::FORMATS {
        for (outputs, _) in choices.into_iter().filter(|choice| choice.1 <= format.components()) {
            textures.push((gpu.device.create_texture(&descriptor(format, [67, 35, 1])), outputs));
        }
    }
    let targets: Vec<_> =
        textures.iter().map(|(texture, outputs)| TextureTarget::new(texture, outputs)).collect();
    for (seed, time, gain) in [(0, 0.0, 1.0), (9, 0.4, 0.5)] {
        cpu.set_seed(seed);
        sampler.set_seed(seed);
        cpu.set_time(time).and(sampler.set_time(time)).unwrap();
        cpu.set_parameter("gain", gain).and(sampler.set_parameter("gain", gain)).unwrap();
        sampler.fill(&grid, &targets).unwrap();
        for (texture, outputs) in &textures {
            let (planes, format) = (planes(&cpu, &grid, outputs), texture.format());
            for (index, found) in read(&gpu, texture, 0).iter().enumerate() {
                let channels: Vec<f32> = planes.iter().map(|plane| plane[index]).collect();
                let (expected, tolerance) = stored(format, &channels, *outputs == ["normal"]);
                let is_near = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance);
                assert!(
                    is_near,
                    "{format:?} of {outputs:?}, texel {index}: {found:?}, not {expected:?}"
                );
            }
        }
    }
}

#[test]
fn slices_land_in_their_places_over_many_dispatches() {
    // Buffers this small split the grid into pieces that end within slices.
    let gpu = open(wgpu::Limits { max_storage_buffer_binding_size: 4096, ..Default::default() });
    let (program, grid) =
        (program("volume"), Grid::between([-1.0, 0.0, 0.2], [0.0, 0.6, 0.5], [21, 7, 3]));
    let expected = planes(&Sampler::new(&program), &grid, &["height"]).remove(0);
    for (dimension, depth) in [(TextureDimension::D2, 5), (TextureDimension::D3, 10)] {
        let plain = descriptor(R32Float, [64, 32, depth]);
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            dimension,
            mip_level_count: 2,
            ..plain
        });
        let target = TextureTarget {
            mip_level: 1,
            origin: [4, 2, 1],
            ..TextureTarget::new(&texture, &["height"])
        };
        GpuSampler::new(&gpu, &program).fill(&grid, &[target]).unwrap();

        let mut samples = expected.iter();
        for (index, found) in read(&gpu, &texture, 1).iter().enumerate() {
            let [x, y, z] = [index % 32, index / 32 % 16, index / (32 * 16)];
            let is_inside = (4..25).contains(&x) && (2..9).contains(&y) && (1..4).contains(&z);
            let expected = if is_inside { *samples.next().unwrap() } else { 0.0 };
            assert!((found[0] - expected).abs() < 2e-5, "{x}, {y}, {z}: {found:?}, not {expected}");
        }
        assert_eq!(samples.len(), 0);
    }
}

#[test]
fn wrong_targets_are_named_and_nothing_is_written() {
    let gpu = open(wgpu::Limits::default());
    let (mut sampler, grid) = (GpuSampler::new(&gpu, &program("tile")), Grid::image(8, 8));
    let make = |format, usage| {
        gpu.device
            .create_texture(&wgpu::TextureDescriptor { usage, ..descriptor(format, [8, 8, 1]) })
    };
    let (texture, words, locked) = (
        make(R32Float, USAGE),
        make(R32Uint, USAGE),
        make(R8Unorm, TextureUsages::TEXTURE_BINDING),
    );
    let good = TextureTarget::new(&texture, &["height"]);
    let cases = [
        (TextureTarget { outputs: &["hieght"], ..good }, "no output `hieght`"),
        (TextureTarget { outputs: &["albedo"], ..good }, "3 channels, but R32Float takes 1 to 1"),
        (TextureTarget { outputs: &[], ..good }, "0 channels"),
        (TextureTarget { texture: &words, ..good }, "format R32Uint cannot be filled"),
        (TextureTarget { texture: &locked, ..good }, "COPY_DST"),
        (TextureTarget { mip_level: 40, ..good }, "no mip level 40"),
        (TextureTarget { origin: [1, 0, 0], ..good }, "do not fit"),
        (TextureTarget { origin: [0, 0, u32::MAX], ..good }, "do not fit"),
    ];
    for (target, expected) in cases {
        let message = sampler.fill(&grid, &[good, target]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(read(&gpu, &texture, 0).iter().all(|texel| texel[0] == 0.0));

    let destroyed = make(R32Float, USAGE);
    destroyed.destroy();
    let outcome = sampler.fill(&grid, &[TextureTarget { texture: &destroyed, ..good }]);
    assert!(matches!(outcome, Err(FillError::Device(_))), "{outcome:?}");
    sampler.fill(&grid, &[good]).unwrap();
    assert!(read(&gpu, &texture, 0).iter().all(|texel| texel[0] > 0.0));
}

#[test]
fn a_normal_is_a_unit_vector_and_flat_where_it_has_no_length() {
    let gpu = open(wgpu::Limits::default());
    for (normal, expected) in [("[0, 0, 0]", [0.0, 0.0, 1.0]), ("[3, 0, 4]", [0.6, 0.0, 0.8])] {
        let text = format!(
            r#"{{ "matgraph": 1, "nodes": {{}}, "outputs": {{ "ao": 2, "normal": {normal} }} }}"#
        );
        let program = text.parse::<Graph>().unwrap().compile(&Options::default()).unwrap();
        let texture = gpu.device.create_texture(&descriptor(Rgba32Float, [1, 1, 1]));
        let target = TextureTarget::new(&texture, &["ao", "normal"]);
        GpuSampler::new(&gpu, &program).fill(&Grid::image(1, 1), &[target]).unwrap();
        let texel = read(&gpu, &texture, 0).remove(0);
        let is_right = texel[1..].iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5);
        assert!(is_right && texel[0] == 2.0, "{texel:?}");
    }
}
