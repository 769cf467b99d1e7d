//! The lit preview, on whatever adapter there is. Without one these tests fail.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{Vec2, Vec3};
use matgraph_gpu::render::{Layout, Maps, RenderError, Renderer, Shape, View};

/// The side of a picture. Its rows need padding to be read back.
const SIZE: usize = 120;
const MIDDLE: usize = SIZE / 2;
/// The side of a map.
const TEXELS: u32 = 64;
const BLANK: Maps = Maps {
    size: [TEXELS; 2],
    layout: Layout::Tile,
    albedo: None,
    opacity: None,
    roughness: None,
    metallic: None,
    ao: None,
    normal: None,
    displacement: None,
    emission: None,
};

fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| {
        let adapter = wgpu::Instance::default().request_adapter(&Default::default());
        let adapter = pollster::block_on(adapter).expect("a GPU, or a software one like lavapipe");
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        Mutex::new(Renderer::new(&device, &queue).unwrap())
    });
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Rows of pixels.
fn picture(maps: &Maps, view: &View) -> Vec<Vec<[u8; 4]>> {
    let mut renderer = renderer();
    renderer.set_maps(maps).unwrap();
    let bytes = renderer.render(view, [SIZE as u32; 2]).unwrap();
    assert_eq!(bytes.len(), SIZE * SIZE * 4);
    bytes.chunks(SIZE * 4).map(|row| row.as_chunks().0.to_vec()).collect()
}

/// One channel, from a function of the chart and the place in it.
fn channel(layout: Layout, value: impl Fn(u32, Vec2) -> f32) -> Vec<f32> {
    let texel = |index| {
        let place = Vec2::new((index % TEXELS) as f32, (index / TEXELS % TEXELS) as f32);
        value(index / (TEXELS * TEXELS), (place + 0.5) / TEXELS as f32)
    };
    (0..TEXELS * TEXELS * layout.pictures()).map(texel).collect()
}

fn even(value: f32) -> Vec<f32> {
    channel(Layout::Tile, |_, _| value)
}

fn coarse(shape: Shape) -> View {
    View { subdivisions: 32, ..View::new(shape) }
}

/// Looks straight at the middle of a tile, which appears upright.
fn head_on(shape: Shape) -> View {
    let (yaw, pitch) = match shape {
        Shape::Plane => (0.0, 90.0),
        Shape::Sphere => (90.0, 0.0),
        Shape::Cube => (0.0, 0.0),
    };
    View { yaw, pitch, ..coarse(shape) }
}

fn lit_from(light: Vec3, view: View) -> View {
    let (light_yaw, light_pitch) = (light.x.atan2(light.z), light.normalize().y.asin());
    View { light_yaw: light_yaw.to_degrees(), light_pitch: light_pitch.to_degrees(), ..view }
}

/// Which pixels a shape covers wholly, found by making it glow red.
fn silhouette(layout: Layout, displacement: &[f32], view: &View) -> Vec<Vec<bool>> {
    let [glow, black] = [2.0, 0.0].map(|value| channel(layout, |_, _| value));
    let (emission, displacement) = (Some([&glow[..], &black, &black]), Some(displacement));
    let rows = picture(&Maps { layout, emission, displacement, ..BLANK }, view);
    rows.iter().map(|row| row.iter().map(|pixel| pixel[0] > 235).collect()).collect()
}

/// Heights in 0..1 that match at no edge.
fn lopsided(chart: u32, uv: Vec2) -> f32 {
    (uv.x + uv.y + (chart % 3) as f32) / 4.0
}

#[test]
fn frames_follow_the_charts() {
    for shape in Shape::ALL {
        for chart in 0..shape.charts() {
            let at = |u, v| shape.point(chart, u, v);
            let point = at(0.3, 0.6);
            let across = (at(0.301, 0.6).position - point.position).normalize();
            let down = (at(0.3, 0.601).position - point.position).normalize();
            assert!(across.abs_diff_eq(point.tangent, 0.01), "{shape:?} {chart}");
            assert!(down.abs_diff_eq(point.bitangent, 0.01), "{shape:?} {chart}");
            assert!(down.cross(across).abs_diff_eq(point.normal, 0.01), "{shape:?} {chart}");
            let tile = at(0.5, 0.5).position.distance(at(0.501, 0.5).position) * 1000.0;
            assert!((tile - shape.tiles()[0] as f32).abs() < 0.01, "{shape:?} {chart}");
        }
    }
}

#[test]
fn displaced_meshes_are_watertight() {
    for shape in [Shape::Sphere, Shape::Cube] {
        for subdivisions in [0, 1, 2, 7, 30] {
            let mesh = shape.mesh(subdivisions);
            let positions = mesh.displaced(|vertex| 0.3 * lopsided(vertex.chart, vertex.uv) - 0.1);
            let bits = |index: u32| positions[index as usize].to_array().map(f32::to_bits);
            let mut edges = HashMap::new();
            for &[a, b, c] in mesh.indices.as_chunks().0 {
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *edges.entry((bits(from), bits(to))).or_insert(0) += 1;
                    *edges.entry((bits(to), bits(from))).or_insert(0) -= 1;
                }
            }
            assert!(edges.values().all(|&balance| balance == 0), "{shape:?} {subdivisions}");
        }
    }
}

#[test]
fn a_dome_is_lit_on_the_side_of_the_light() {
    // h = −|uv − 0.5|², whose normal is (−∂h/∂x, +∂h/∂y, 1) with y down.
    let dome = |uv: Vec2| Vec3::new(4.0 * (uv.x - 0.5), -4.0 * (uv.y - 0.5), 1.0).normalize();
    let [x, y, z] = [0, 1, 2].map(|part| channel(Layout::Tile, |_, uv| dome(uv)[part]));
    let height = channel(Layout::Tile, |_, uv| -2.0 * (uv - 0.5).length_squared());
    let given = Maps { normal: Some([&x, &y, &z]), ..BLANK };
    let derived = Maps { displacement: Some(&height), ..BLANK };
    for (shape, maps) in Shape::ALL.into_iter().flat_map(|shape| [(shape, given), (shape, derived)])
    {
        let view = View { displace: false, ..head_on(shape) };
        let point = shape.point(0, if shape == Shape::Sphere { 0.75 } else { 0.5 }, 0.5);
        for (side, [right, down]) in [(point.tangent, [1, 0]), (point.bitangent, [0, 1])] {
            // Comparing two lights cancels the studio, and a flat map cancels the shape's curve.
            let contrast = |maps: &Maps, sign: f32| {
                let rows = picture(maps, &lit_from(point.normal + side * sign, view));
                let at = |step: usize| {
                    rows[MIDDLE - 12 * down + step * down][MIDDLE - 12 * right + step * right][1]
                };
                i32::from(at(24)) - i32::from(at(0))
            };
            let swing = |maps: &Maps| contrast(maps, 1.0) - contrast(maps, -1.0);
            assert!(swing(&maps) > swing(&BLANK) + 20, "{shape:?} lit along {side}");
        }
    }
}

#[test]
fn displacement_changes_the_silhouette_unless_switched_off() {
    let bumps = channel(Layout::Tile, |_, uv| 0.1 * (uv * 12.0).map(f32::cos).element_product());
    for shape in Shape::ALL {
        let flat = silhouette(Layout::Tile, &even(0.0), &coarse(shape));
        let bumpy = silhouette(Layout::Tile, &bumps, &coarse(shape));
        let changed = flat.concat().into_iter().zip(bumpy.concat()).filter(|(a, b)| a != b).count();
        assert!(changed > 200, "{shape:?}: {changed}");
        assert!(
            flat == silhouette(Layout::Tile, &bumps, &View { displace: false, ..coarse(shape) })
        );
    }
}

#[test]
fn any_range_of_displacement_is_framed() {
    for shape in Shape::ALL {
        for (offset, scale) in [(0.0, 0.0), (5.0, 1.0), (-0.25, 0.1), (0.0, 3.0)] {
            let heights = channel(Layout::Tile, |_, uv| offset + scale * lopsided(0, uv));
            let rows = silhouette(Layout::Tile, &heights, &coarse(shape));
            let case = format!("{shape:?} {offset} {scale}");
            assert!(rows.concat().iter().filter(|&&covered| covered).count() > 800, "{case}");
            let border = |i: usize| rows[0][i] | rows[SIZE - 1][i] | rows[i][0] | rows[i][SIZE - 1];
            assert!(!(0..SIZE).any(border), "{case}");
        }
    }
}

#[test]
fn every_shape_fills_the_frame_unless_it_is_to_orbit() {
    for shape in Shape::ALL {
        let width = |tight| {
            let rows = silhouette(Layout::Tile, &even(0.0), &View { tight, ..coarse(shape) });
            let columns = (0..SIZE).filter(|&x| rows.iter().any(|row| row[x])).count();
            columns.max(rows.iter().filter(|row| row.contains(&true)).count())
        };
        assert!(width(true) > SIZE * 9 / 10 && width(false) <= width(true) + 1, "{shape:?}");
    }
}

#[test]
fn a_matte_colour_in_the_light_comes_out_near_its_albedo() {
    for color in [[128.0_f32; 3], [144.0, 93.0, 76.0], [66.0, 90.0, 83.0]] {
        let [red, green, blue] =
            color.map(|level| even(((level / 255.0 + 0.055) / 1.055).powf(2.4)));
        let maps =
            Maps { albedo: Some([&red, &green, &blue]), roughness: Some(&even(0.9)), ..BLANK };
        let found = picture(&maps, &coarse(Shape::Plane))[MIDDLE][MIDDLE];
        let is_near = |part: usize| (f32::from(found[part]) - color[part]).abs() < 12.0;
        assert!((0..3).all(is_near), "{color:?} gives {found:?}");
    }
}

#[test]
fn strong_orange_emission_burns_to_yellow() {
    let (red, green, black) = (even(8.0), even(1.6), even(0.0));
    let maps =
        Maps { emission: Some([&red, &green, &black]), albedo: Some([&black[..]; 3]), ..BLANK };
    let [red, green, blue, _] = picture(&maps, &coarse(Shape::Plane))[MIDDLE][MIDDLE];
    assert!(red > 245 && green > 170 && blue < 90, "{red} {green} {blue}");
}

#[test]
fn no_backdrop_shows_through_seams() {
    for shape in [Shape::Sphere, Shape::Cube] {
        for layout in [Layout::Tile, Layout::Charts(shape)] {
            let heights = channel(layout, |chart, uv| 0.15 * lopsided(chart, uv));
            for (yaw, pitch) in
                [(180.0, 0.0), (170.0, 90.0), (0.0, -90.0), (45.0, 35.0), (225.0, -35.0)]
            {
                let view = View { yaw, pitch, distance: 0.4, ..coarse(shape) };
                let whole =
                    silhouette(layout, &heights, &view).concat().iter().all(|&covered| covered);
                assert!(whole, "{shape:?} {layout:?} {yaw} {pitch}");
            }
        }
    }
}

#[test]
fn relief_casts_a_shadow() {
    let wall = channel(Layout::Tile, |_, uv| if (0.3..0.4).contains(&uv.x) { 0.2 } else { 0.0 });
    let (zero, one) = (even(0.0), even(1.0));
    let maps = Maps { displacement: Some(&wall), normal: Some([&zero, &zero, &one]), ..BLANK };
    let row = &picture(&maps, &lit_from(Vec3::new(-1.0, 1.0, 0.0), head_on(Shape::Plane)))[MIDDLE];
    assert!(row[MIDDLE][1] + 40 < row[MIDDLE + 25][1]);
}

#[test]
fn each_chart_shows_its_own_emission() {
    let layout = Layout::Charts(Shape::Cube);
    let black = channel(layout, |_, _| 0.0);
    for chart in 0..6 {
        let glow = channel(layout, |other, _| if other == chart { 3.0 } else { 0.0 });
        let maps = Maps { layout, emission: Some([&black, &glow, &black]), ..BLANK };
        let facing = lit_from(Shape::Cube.point(chart, 0.5, 0.5).normal, coarse(Shape::Cube));
        let view = View { yaw: facing.light_yaw, pitch: facing.light_pitch, ..coarse(Shape::Cube) };
        let [red, green, ..] = picture(&maps, &view)[MIDDLE][MIDDLE];
        assert!(green > 240 && red < 200, "chart {chart}: {red} {green}");
    }
}

#[test]
fn opacity_blends_with_the_backdrop_and_occlusion_darkens() {
    let middle = |maps: Maps| picture(&maps, &coarse(Shape::Plane))[MIDDLE][MIDDLE];
    let [clear, half, solid] =
        [0.0, 0.5, 1.0].map(|opacity| middle(Maps { opacity: Some(&even(opacity)), ..BLANK }));
    assert!(clear[1] < 60 && clear[1] + 30 < half[1] && half[1] + 30 < solid[1]);
    assert_eq!([clear[3], half[3], solid[3]], [255; 3]);
    assert!(middle(Maps { ao: Some(&even(0.0)), ..BLANK })[1] + 10 < solid[1]);
}

#[test]
fn fine_detail_is_filtered() {
    let stripes = channel(Layout::Tile, |_, uv| (uv.x * TEXELS as f32).floor() % 2.0);
    let view = View { distance: 6.0, ..head_on(Shape::Plane) };
    let striped = picture(&Maps { albedo: Some([&stripes; 3].map(Vec::as_slice)), ..BLANK }, &view);
    let grey = picture(&BLANK, &view);
    let differences = striped[MIDDLE].iter().zip(&grey[MIDDLE]).map(|(a, b)| a[1].abs_diff(b[1]));
    let differences: Vec<_> = differences.collect();
    assert!(differences.iter().all(|&difference| difference < 4), "{differences:?}");
}

#[test]
fn bad_input_is_an_error_and_leaves_the_renderer_usable() {
    let (mut renderer, view) = (renderer(), coarse(Shape::Cube));
    renderer.set_maps(&BLANK).unwrap();
    let before = renderer.render(&view, [33, 7]).unwrap();
    assert_eq!(renderer.render(&view, [0, 8]), Err(RenderError::Empty));
    for size in [[100_000, 8], [u32::MAX; 2]] {
        assert!(matches!(renderer.render(&view, size), Err(RenderError::TooLarge { .. })));
        assert!(matches!(
            renderer.set_maps(&Maps { size, ..BLANK }),
            Err(RenderError::TooLarge { .. })
        ));
    }
    for subdivisions in [4096, u32::MAX] {
        let result = renderer.render(&View { subdivisions, ..view }, [8, 8]);
        assert_eq!(result, Err(RenderError::TooManySubdivisions(subdivisions)));
    }
    let short = renderer.set_maps(&Maps { ao: Some(&[1.0]), ..BLANK });
    assert!(matches!(short, Err(RenderError::MapLength { map: "ao", found: 1, .. })));
    assert!(renderer.render(&view, [33, 7]).unwrap() == before);

    renderer.set_maps(&Maps { layout: Layout::Charts(Shape::Sphere), ..BLANK }).unwrap();
    assert!(matches!(renderer.render(&view, [8, 8]), Err(RenderError::WrongShape { .. })));
    let wild = [f32::NAN, f32::INFINITY, -1e30];
    renderer.set_maps(&Maps { size: [3, 1], displacement: Some(&wild), ..BLANK }).unwrap();
    renderer.render(&view, [8, 8]).unwrap();
}
