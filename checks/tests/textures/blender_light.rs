//! The lit preview beside Cycles: spheres of each roughness, metal and not, under one panorama.

use std::f32::consts::{PI, TAU};
use std::process::Command;
use std::sync::Arc;

use matgraph::{Graph, Settings};
use matgraph_checks::programs::{find, run};
use matgraph_checks::{home, scratch};
use matgraph_gpu::render::*;
use matgraph_gpu::{Adapters, Gpu};
use serde_json::json;

const SIZE: usize = 96;
const PANORAMA: [usize; 2] = [256, 128];
const COLOR: [f32; 3] = [0.8, 0.45, 0.2];

/// A blue sky, a dark ground and a window to the upper left of the camera.
fn panorama() -> Vec<[f32; 3]> {
    let texel = |index: usize| {
        let around = ((index % PANORAMA[0]) as f32 + 0.5) / PANORAMA[0] as f32 * TAU;
        let down = ((index / PANORAMA[0]) as f32 + 0.5) / PANORAMA[1] as f32 * PI;
        match () {
            () if (5.0..5.9).contains(&around) && (0.7..1.2).contains(&down) => [3.0, 2.8, 2.5],
            () if down < PI / 2.0 => [0.3, 0.4, 0.6],
            () => [0.1, 0.08, 0.05],
        }
    };
    (0..PANORAMA[0] * PANORAMA[1]).map(texel).collect()
}

fn preview(
    renderer: &mut Renderer,
    environment: &Arc<Environment>,
    [roughness, metallic]: [f32; 2],
) -> Vec<u8> {
    let outputs = json!({ "albedo": COLOR, "roughness": roughness, "metallic": metallic });
    let graph: Graph =
        json!({ "matgraph": 2, "nodes": {}, "outputs": outputs }).to_string().parse().unwrap();
    let form = Form::Shape(Shape::Sphere);
    let material =
        Material::new::<matgraph_export::Error>(&graph, &form, false, &Settings::default());
    let (mut source, model, placement) =
        (HostSource::new(material.unwrap()), form.model(64), Placement::default());
    let view =
        View { yaw: 0.0, pitch: 0.0, tone_map: ToneMap::None, ground: false, ..View::new(&form) };
    let framing = Arc::new(source.framing(&model, placement, false));
    let shot = Shot {
        model,
        framing,
        placement,
        environment: environment.clone(),
        view,
        size: [SIZE as u32; 2],
    };
    renderer.render(&shot, &mut source, 16).unwrap()
}

#[test]
#[ignore = "scripts/check-blender installs Blender and runs this"]
fn spheres_of_each_roughness_look_as_in_cycles() {
    let grid = [0.0, 1.0]
        .map(|metallic| [0.05, 0.25, 0.5, 0.75, 1.0].map(|roughness| [roughness, metallic]));
    let [red, green, blue] = COLOR;
    let materials = grid.as_flattened().iter().map(|[roughness, metallic]| {
        json!({ "Base Color": [red, green, blue, 1], "Roughness": roughness, "Metallic": metallic })
    });
    let (texels, file) = (panorama(), scratch("blender spheres").join("job.json"));
    let from_below = texels.chunks(PANORAMA[0]).rev().flatten();
    // The preview's camera sees 32 degrees, and leaves a twentieth around the sphere.
    let field = 32.0_f32.to_radians();
    let job = json!({
        "size": SIZE, "field": field, "distance": 1.0 / ((field / 2.0).tan() / 1.05).atan().sin(),
        "panorama": [PANORAMA[0], PANORAMA[1], from_below.flat_map(|&[r, g, b]| [r, g, b, 1.0]).collect::<Vec<_>>()],
        "materials": materials.collect::<Vec<_>>(),
    });
    std::fs::write(&file, job.to_string()).unwrap();
    run(Command::new(find("BLENDER_PYTHON", &["python3"]))
        .arg(home().join("blender/spheres.py"))
        .arg(&file));
    let cycles: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(
        &std::fs::read(file.with_added_extension("pictures")).unwrap(),
    );
    assert_eq!(cycles.len(), 10 * SIZE * SIZE);

    let mut renderer = Renderer::new(&Gpu::open(Adapters::Any).unwrap()).unwrap();
    let environment = Arc::new(Environment::from_picture(PANORAMA, &texels));
    let level = |light: f32| 255.0 * (1.055 * light.clamp(0.0031, 1.0).powf(1.0 / 2.4) - 0.055);
    let is_inside = |&at: &usize| {
        ((at % SIZE) as f32 / SIZE as f32 - 0.5).hypot((at / SIZE) as f32 / SIZE as f32 - 0.5)
            < 0.45
    };
    let mut both = Vec::new();
    let errors =
        grid.as_flattened().iter().zip(cycles.chunks(SIZE * SIZE)).map(|(&material, cycles)| {
            let own = preview(&mut renderer, &environment, material);
            both.extend(own.chunks(4).flat_map(|pixel| &pixel[..3]));
            both.extend(
                cycles.iter().flat_map(|pixel| &pixel[..3]).map(|&light| level(light) as u8),
            );
            let pixels = (0..SIZE * SIZE).filter(is_inside);
            let errors: Vec<f32> = pixels
                .flat_map(|at| {
                    [0, 1, 2]
                        .map(|part| (f32::from(own[4 * at + part]) - level(cycles[at][part])).abs())
                })
                .collect();
            errors.iter().sum::<f32>() / errors.len() as f32
        });
    let errors: Vec<f32> = errors.collect();
    std::fs::write(
        file.with_file_name("both.ppm"),
        [format!("P6 {SIZE} {} 255\n", 20 * SIZE).into_bytes(), both].concat(),
    )
    .unwrap();
    println!("mean differences in 8-bit steps: {errors:.1?}");
    assert!(errors.iter().all(|&error| error < 6.0), "{errors:?}");
}
