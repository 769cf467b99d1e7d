//! The lit preview, on whatever adapter there is. Without one these tests fail.

use std::error::Error;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{Vec2, Vec3};
use matgraph::{Graph, Settings};
use matgraph_gpu::render::*;
use matgraph_gpu::{Adapters, Gpu};

/// The side of a picture. Its rows need padding to be read back.
const SIZE: usize = 100;
const MIDDLE: usize = SIZE / 2;

type Rows = Vec<Vec<[u8; 4]>>;

static GPU: LazyLock<Gpu> =
    LazyLock::new(|| Gpu::open(Adapters::Any).expect("a GPU, or a software one like lavapipe"));

fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> =
        LazyLock::new(|| Mutex::new(Renderer::new(&GPU).unwrap()));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A graph whose outputs are these expressions.
fn graph(domain: &str, outputs: &[(&str, &str)]) -> Graph {
    let each =
        |text: fn(&(&str, &str)) -> String| outputs.iter().map(text).collect::<Vec<_>>().join(",");
    let nodes =
        each(|(name, code)| format!(r#""{name}": {{ "type": "expression", "code": "{code}" }}"#));
    let wires = each(|(name, _)| format!(r#""{name}": "@{name}""#));
    format!(r#"{{ "matgraph": 2, "domain": "{domain}", "nodes": {{ {nodes} }}, "outputs": {{ {wires} }} }}"#).parse().unwrap()
}

struct Scene {
    form: Form,
    view: View,
    placement: Placement,
    environment: Environment,
    on_gpu: bool,
}

impl Scene {
    fn of(form: Form) -> Self {
        Self {
            view: View::new(&form),
            form,
            placement: Placement::default(),
            environment: Environment::of(Sky::Studio),
            on_gpu: false,
        }
    }

    fn new(shape: Shape) -> Self {
        Self::of(Form::Shape(shape))
    }

    /// Looks straight at the middle of a tile, which appears upright.
    fn head_on(shape: Shape) -> Self {
        Self::new(shape).with(|view| {
            (view.yaw, view.pitch) = (0.0, if shape == Shape::Plane { 90.0 } else { 0.0 })
        })
    }

    fn with(mut self, change: impl FnOnce(&mut View)) -> Self {
        change(&mut self.view);
        self
    }

    fn lit_from(self, light: Vec3) -> Self {
        self.with(|view| {
            (view.light_yaw, view.light_pitch) =
                (light.x.atan2(light.z).to_degrees(), light.normalize().y.asin().to_degrees())
        })
    }

    fn render(&self, graph: &Graph, size: [u32; 2]) -> Result<Vec<u8>, RenderError> {
        self.render_with(&mut renderer(), graph, size)
    }

    fn render_with(
        &self,
        renderer: &mut Renderer,
        graph: &Graph,
        size: [u32; 2],
    ) -> Result<Vec<u8>, RenderError> {
        let material =
            Material::new::<Box<dyn Error>>(graph, &self.form, false, &Settings::default())
                .unwrap();
        let (mut host, model) = (HostSource::new(material.clone()), self.form.model(32));
        let framing = Arc::new(host.framing(&model, self.placement, self.view.displace));
        let shot = Shot {
            model,
            framing,
            placement: self.placement,
            environment: Arc::new(self.environment.clone()),
            view: self.view,
            size,
        };
        match self.on_gpu {
            true => {
                renderer.render(&shot, &mut DeviceSource::new(&GPU, material, self.placement)?, 4)
            }
            false => renderer.render(&shot, &mut host, 4),
        }
    }

    fn picture(&self, graph: &Graph) -> Rows {
        self.render(graph, [SIZE as u32; 2])
            .unwrap()
            .chunks(SIZE * 4)
            .map(|row| row.as_chunks().0.to_vec())
            .collect()
    }

    fn draw(&self, outputs: &[(&str, &str)]) -> Rows {
        self.picture(&graph("plane", outputs))
    }

    /// Which pixels the shape covers wholly, found by making it glow red.
    fn silhouette(&self, displacement: &str) -> Vec<Vec<bool>> {
        let rows = self.draw(&[
            ("albedo", "vec3(0.0)"),
            ("emission", "vec3(2.0, 0.0, 0.0)"),
            ("displacement", displacement),
        ]);
        rows.iter().map(|row| row.iter().map(|pixel| pixel[0] > 235).collect()).collect()
    }
}

fn linear(level: u8) -> f32 {
    ((f32::from(level) / 255.0 + 0.055) / 1.055).powf(2.4)
}

#[test]
fn a_dome_is_lit_on_the_side_of_the_light() {
    let dome =
        [("albedo", "vec3(0.5)"), ("displacement", "-2.0 * dot(position - 0.5, position - 0.5)")];
    for shape in Shape::ALL {
        let (out, down) =
            if shape == Shape::Plane { (Vec3::Y, Vec3::Z) } else { (Vec3::Z, Vec3::NEG_Y) };
        for (side, [right, lower]) in [(Vec3::X, [1, 0]), (down, [0, 1])] {
            // Comparing two lights cancels the studio, and a flat material cancels the shape's curve.
            let contrast = |outputs: &[(&str, &str)], sign: f32| {
                let rows = Scene::head_on(shape)
                    .with(|view| view.displace = false)
                    .lit_from(out + side * sign)
                    .draw(outputs);
                let at = |step: usize| {
                    i32::from(
                        rows[MIDDLE - 10 * lower + step * lower]
                            [MIDDLE - 10 * right + step * right][1],
                    )
                };
                at(20) - at(0)
            };
            let swing = |outputs: &[(&str, &str)]| contrast(outputs, 1.0) - contrast(outputs, -1.0);
            assert!(swing(&dome) > swing(&dome[..1]) + 20, "{shape:?} lit along {side}");
        }
    }
}

#[test]
fn displacement_changes_the_silhouette_unless_switched_off() {
    let bumps = "0.1 * cos(12.0 * position.x) * cos(12.0 * position.y)";
    for shape in Shape::ALL {
        let [flat, bumpy] = ["0.0", bumps].map(|code| Scene::new(shape).silhouette(code));
        let changed = flat.concat().into_iter().zip(bumpy.concat()).filter(|(a, b)| a != b).count();
        assert!(changed > 140, "{shape:?}: {changed}");
        assert!(flat == Scene::new(shape).with(|view| view.displace = false).silhouette(bumps));
    }
}

#[test]
fn any_range_of_displacement_is_framed_and_fills_the_frame() {
    for (shape, code) in Shape::ALL.into_iter().flat_map(|shape| {
        ["0.0", "5.0 + 0.2 * position.x", "-0.15", "0.4 * abs(position.y)"]
            .map(|code| (shape, code))
    }) {
        let rows = Scene::new(shape).silhouette(code);
        assert!(
            !(0..SIZE)
                .any(|at| rows[0][at] | rows[SIZE - 1][at] | rows[at][0] | rows[at][SIZE - 1]),
            "{shape:?} {code}"
        );
        let columns = (0..SIZE).filter(|&x| rows.iter().any(|row| row[x])).count();
        assert!(
            columns.max(rows.iter().filter(|row| row.contains(&true)).count()) > SIZE * 85 / 100,
            "{shape:?} {code}"
        );
    }
}

#[test]
fn no_backdrop_shows_through_seams() {
    for shape in [Shape::Sphere, Shape::Cube, Shape::Cylinder] {
        for (yaw, pitch) in [(180.0, 0.0), (90.0, 0.0), (170.0, 90.0), (45.0, 35.0), (225.0, -55.0)]
        {
            let scene = Scene::new(shape)
                .with(|view| (view.yaw, view.pitch, view.zoom) = (yaw, pitch, 3.5));
            assert!(
                !scene.silhouette("0.02 * (position.x + position.y)").concat().contains(&false),
                "{shape:?} {yaw} {pitch}"
            );
        }
    }
}

#[test]
fn a_sphere_is_pinched_nowhere() {
    // The steps in UV from one pixel to the next, in the middle of the view from each side.
    let step = |yaw: f32, pitch: f32| {
        let scene = Scene::new(Shape::Sphere)
            .with(|view| (view.yaw, view.pitch, view.channel) = (yaw, pitch, Channel::Normal));
        let [across, down] = ["x", "y"].map(|axis| scene.with_uv(axis));
        let at = |x: usize, y: usize| Vec2::new(across[y][x][0].into(), down[y][x][0].into());
        [at(MIDDLE + 14, MIDDLE + 4), at(MIDDLE + 4, MIDDLE + 14)]
            .map(|next| next.distance(at(MIDDLE + 4, MIDDLE + 4)))
    };
    for (yaw, pitch) in [(0.0, 0.0), (0.0, 90.0), (0.0, -90.0), (90.0, 0.0), (180.0, 45.0)] {
        let [across, down] = step(yaw, pitch);
        assert!(
            (0.75..1.33).contains(&(across / down)) && (7.0..24.0).contains(&across),
            "{yaw} {pitch}: {across} {down}"
        );
    }
}

impl Scene {
    /// A picture whose levels are half of u or v, about a grey.
    fn with_uv(&self, axis: &str) -> Rows {
        Self {
            view: View { channel: Channel::Roughness, ..self.view },
            ..Self::of(self.form.clone())
        }
        .draw(&[("roughness", &format!("0.25 + 0.5 * position.{axis}"))])
    }
}

#[test]
fn it_is_sharp_at_any_zoom() {
    // Ten stripes in a thousandth of the tile.
    let stripes = [("albedo", "vec3(step(0.5, fract(position.x * 10000.0)))")];
    let rows = Scene::head_on(Shape::Plane)
        .with(|view| (view.zoom, view.channel) = (1000.0, Channel::Albedo))
        .draw(&stripes);
    let levels: Vec<u8> = rows[MIDDLE].iter().map(|pixel| pixel[0]).collect();
    assert!(
        levels.iter().filter(|&&level| !(3..253).contains(&level)).count() > SIZE * 3 / 4,
        "{levels:?}"
    );
    assert!(
        (10..=11)
            .contains(&levels.windows(2).filter(|pair| pair[0] < 128 && pair[1] >= 128).count()),
        "{levels:?}"
    );
}

#[test]
fn a_matte_colour_in_the_light_comes_out_near_its_albedo() {
    for color in [[128; 3], [144, 93, 76], [66, 90, 83]] {
        let albedo = format!("vec3{:?}", <(_, _, _)>::from(color.map(linear)));
        let found = Scene::new(Shape::Plane).draw(&[("albedo", &albedo), ("roughness", "0.9")])
            [MIDDLE][MIDDLE];
        assert!(
            (0..3).all(|part| found[part].abs_diff(color[part]) < 12),
            "{color:?} gives {found:?}"
        );
    }
}

#[test]
fn a_flat_plane_shows_its_highlight() {
    let rows = Scene::new(Shape::Plane).draw(&[("albedo", "vec3(0.02)"), ("roughness", "0.2")]);
    let bright = rows.concat().iter().filter(|pixel| pixel[1] > 220).count();
    assert!((20..1000).contains(&bright) && rows[SIZE * 3 / 4][MIDDLE][1] < 110, "{bright}");
}

#[test]
fn under_even_light_white_vanishes_at_every_roughness() {
    let scene = Scene {
        environment: Environment::from_picture([2, 1], &[[0.5; 3]; 2]),
        ..Scene::new(Shape::Sphere)
    };
    for (roughness, metallic) in
        [("0.0", "1.0"), ("0.4", "1.0"), ("1.0", "1.0"), ("0.1", "0.0"), ("0.8", "0.0")]
    {
        let rows = scene.draw(&[
            ("albedo", "vec3(1.0)"),
            ("roughness", roughness),
            ("metallic", metallic),
        ]);
        assert!(
            rows[MIDDLE][10..SIZE - 10].iter().all(|pixel| (linear(pixel[1]) - 0.5).abs() < 0.015),
            "{roughness} {metallic}"
        );
    }
}

#[test]
fn a_sun_in_a_panorama_lights_as_its_power_says_and_turns_with_it() {
    // One texel on the horizon towards +z, which gives a surface that faces it an irradiance of π / 2.
    let (width, mut texels) = (256, vec![[0.0; 3]; 256 * 128]);
    texels[64 * width + 192] =
        [0.5 * std::f32::consts::PI / (std::f32::consts::TAU / width as f32).powi(2); 3];
    let level = |rotation: f32, exposure: f32| {
        let scene = Scene {
            environment: Environment::from_picture([width, 128], &texels),
            ..Scene::head_on(Shape::Cube)
        };
        let scene = scene.with(|view| {
            (view.rotation, view.exposure, view.tone_map) = (rotation, exposure, ToneMap::None)
        });
        linear(scene.draw(&[("albedo", "vec3(1.0)"), ("roughness", "1.0")])[MIDDLE][MIDDLE][1])
    };
    for (found, expected) in [
        (level(0.0, 0.0), 0.5),
        (level(60.0, 0.0), 0.25),
        (level(0.0, -1.0), 0.25),
        (level(120.0, 0.0), 0.0),
    ] {
        assert!((found - expected).abs() < 0.015, "{found} for {expected}");
    }
}

#[test]
fn strong_orange_emission_burns_to_yellow() {
    let [red, green, blue, _] = Scene::new(Shape::Plane)
        .draw(&[("albedo", "vec3(0.0)"), ("emission", "vec3(8.0, 1.6, 0.0)")])[MIDDLE][MIDDLE];
    assert!(red > 245 && green > 170 && blue < 90, "{red} {green} {blue}");
}

#[test]
fn relief_casts_a_shadow_and_so_does_the_shape() {
    let wall = [
        ("albedo", "vec3(0.5)"),
        ("normal", "vec3(0.0, 0.0, 1.0)"),
        ("displacement", "0.2 * step(abs(position.x - 0.35), 0.05)"),
    ];
    let row = &Scene::head_on(Shape::Plane).lit_from(Vec3::new(-1.0, 1.0, 0.0)).draw(&wall)[MIDDLE];
    assert!(row[MIDDLE][1] + 40 < row[MIDDLE + 25][1]);
    let beside = |ground: bool| {
        let scene = Scene::new(Shape::Sphere)
            .with(|view| (view.pitch, view.zoom, view.ground) = (60.0, 0.4, ground));
        scene.lit_from(Vec3::new(-1.0, 1.0, 0.0)).draw(&wall[..1])[MIDDLE + 9][MIDDLE + 24][1]
    };
    assert!(beside(true) + 12 < beside(false));
}

#[test]
fn opacity_blends_with_the_backdrop_and_occlusion_darkens() {
    let middle =
        |output| Scene::new(Shape::Plane).draw(&[("albedo", "vec3(0.5)"), output])[MIDDLE][MIDDLE];
    let [clear, half, solid] = ["0.0", "0.5", "1.0"].map(|opacity| middle(("opacity", opacity)));
    assert!(clear[1] < 70 && clear[1] + 30 < half[1] && half[1] + 30 < solid[1]);
    assert!(middle(("ao", "0.0"))[1] + 10 < solid[1]);
}

#[test]
fn each_channel_shows_its_own_map_as_stored() {
    let outputs = [
        ("albedo", "vec3(0.2159)"),
        ("roughness", "0.2"),
        ("metallic", "0.4"),
        ("ao", "0.6"),
        ("opacity", "0.8"),
        ("height", "0.1"),
        ("normal", "vec3(0.6, 0.0, 0.8)"),
        ("emission", "vec3(0.0508)"),
    ];
    for (channel, level) in Channel::ALL[1..].iter().zip([128, 204, 51, 102, 153, 26, 64, 204]) {
        let found = Scene::new(Shape::Sphere).with(|view| view.channel = *channel).draw(&outputs)
            [MIDDLE][MIDDLE][0];
        assert!(found.abs_diff(level) <= 1, "{channel:?}: {found}");
    }
}

#[test]
fn the_gpu_draws_what_the_cpu_does() {
    let filtered = r#"{ "matgraph": 2, "resolution": 64, "nodes": { "wall": { "type": "bricks" }, "soft": { "type": "blur", "source": "@wall" },
        "here": { "type": "geometry" } }, "outputs": { "height": "@soft", "roughness": "@here.normal.y", "opacity": "@wall" } }"#;
    let solid = graph(
        "volume",
        &[
            ("albedo", "vec3(value_noise(8.0 * position), 0.3, 0.1)"),
            ("displacement", "0.05 * gradient_noise(6.0 * position)"),
        ],
    );
    let far = Placement { scale: 2.0, offset: [3e7, -5e6, 1e6] };
    for (shape, graph, placement) in [
        (Shape::Cube, &filtered.parse().unwrap(), Placement::default()),
        (Shape::Sphere, &solid, far),
        (Shape::Plane, &solid, far),
    ] {
        let [cpu, gpu] = [false, true]
            .map(|on_gpu| Scene { on_gpu, placement, ..Scene::new(shape) }.picture(graph).concat());
        let differing = cpu
            .iter()
            .zip(&gpu)
            .filter(|(a, b)| (0..3).any(|part| a[part].abs_diff(b[part]) > 3))
            .count();
        assert!(differing < SIZE * SIZE / 100, "{shape:?}: {differing}");
    }
}

#[test]
fn a_users_mesh_is_fitted_mapped_and_kept_closed() {
    // An octahedron far from the origin, in centimetres, whose faces share no vertex.
    let corners = (0..8).flat_map(|face| {
        let signs = Vec3::from([1, 2, 4].map(|bit| if face & bit == 0 { 1.0 } else { -1.0 }));
        let axes =
            if signs.element_product() > 0.0 { Vec3::AXES } else { [Vec3::Y, Vec3::X, Vec3::Z] };
        axes.map(|axis| 40.0 * axis * signs + 900.0)
    });
    let indices = (0..8).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]).collect();
    let parts = [Triangles { positions: corners.collect(), indices, ..Triangles::default() }];
    let scene = Scene::of(Form::Model(Model::new(&parts).unwrap().into()));
    assert!(
        scene.silhouette("0.0").concat().iter().filter(|&&covered| covered).count()
            > SIZE * SIZE / 3
    );
    assert!(
        !scene
            .with(|view| view.zoom = 4.0)
            .silhouette("0.1 * position.x")
            .concat()
            .contains(&false)
    );
    assert!(Model::new(&[Triangles { indices: vec![[0, 1, 99]], ..parts[0].clone() }]).is_none());
}

#[test]
fn a_picture_that_is_drawn_in_parts_has_no_seam() {
    let (scene, ramp) = (
        Scene::head_on(Shape::Plane)
            .with(|view| (view.zoom, view.channel) = (700.0, Channel::Roughness)),
        graph("plane", &[("roughness", "position.x")]),
    );
    let bytes = scene.render(&ramp, [2600, 4]).unwrap();
    let levels: Vec<u8> = bytes.chunks(4).take(2600).map(|pixel| pixel[0]).collect();
    assert!(
        levels[2599] > levels[0] + 200
            && levels.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 2)
    );
}

#[test]
fn bad_input_is_an_error_and_leaves_the_renderer_usable() {
    let (scene, wild) = (
        Scene::new(Shape::Cube),
        graph("plane", &[("albedo", "vec3(1e30)"), ("displacement", "1e30 * (position.x - 0.5)")]),
    );
    let before = scene.render(&wild, [33, 7]).unwrap();
    assert_eq!(scene.render(&wild, [0, 8]), Err(RenderError::Empty));
    for size in [[100_000, 8], [u32::MAX; 2]] {
        assert!(matches!(scene.render(&wild, size), Err(RenderError::TooLarge { .. })));
    }
    assert!(scene.render(&wild, [33, 7]).unwrap() == before);
}

#[test]
fn a_device_with_no_compute_shaders_draws_the_same() {
    use matgraph_gpu::wgpu;
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
    let plain =
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
    let (device, queue) = pollster::block_on(plain).unwrap();
    let mut plain = Renderer::new(&Gpu::new(&device, &queue)).unwrap();
    for opacity in ["1.0", "position.x"] {
        let (scene, graph) = (Scene::new(Shape::Cube), graph("plane", &[("opacity", opacity)]));
        let [usual, found] = [&mut *renderer(), &mut plain]
            .map(|renderer| scene.render_with(renderer, &graph, [64, 48]).unwrap());
        assert!(
            usual.iter().zip(found).all(|(usual, found)| usual.abs_diff(found) <= 2),
            "{opacity}"
        );
    }
}
