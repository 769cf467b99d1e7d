//! What a default bake promises, against the mean of 16×16 exact samples in each pixel.
//!
//! `MATGRAPH_RANDOM_ROUNDS=10` tries ten times as many random graphs.

use matgraph::{Graph, Grid, Uniforms};
use matgraph_bake::{Antialias, Baker, Evaluator, Picture, Threads};
use matgraph_conformance::area::{Areas, Planes, Reference, bake, cpu, cut, mean, pieces, rms};
use matgraph_conformance::random;
use matgraph_gpu::{Adapters, Gpu, GpuSampler};
use serde_json::{Value, json};

const HALF_STEP: f64 = 0.5 / 255.0;

/// The samples along a pixel's side that settle a case where 16 are themselves too few. They are
/// for a large image and a small one, and are primes so as not to beat against the pattern.
const FINER: [usize; 2] = [37, 101];

fn auto(graph: &Graph, whole: &Grid) -> Planes {
    bake(&mut cpu(graph, Antialias::Auto), Antialias::Auto, whole, &[*whole])
}

fn graph(nodes: Value, outputs: Value) -> Graph {
    json!({ "matgraph": 1, "nodes": nodes, "outputs": outputs }).to_string().parse().unwrap()
}

fn example(name: &str) -> Graph {
    matgraph_examples::ALL.iter().find(|it| it.name == name).unwrap().text.parse().unwrap()
}

/// The promises that a bake of this size breaks, judged on about `pixels` of its pixels.
fn faults(name: &str, graph: &Graph, size: [usize; 2], pixels: usize) -> Vec<String> {
    let (whole, reference) = (Grid::image(size[0], size[1]), Reference::new(graph));
    let parts = pieces(&whole, pixels);
    let baked = cut(&auto(graph, &whole), &whole, &parts);
    let uniform = reference.areas(&parts, 3).means;
    let judge = |truth: Areas| {
        let mut faults = Vec::new();
        for output in reference.program().outputs() {
            let mut fault = |text: String| faults.push((output.name.clone(), text));
            let channels = || output.channels.clone();
            let sizes = channels().flat_map(|at| [&truth.least[at], &truth.greatest[at]]).flatten();
            // The output's unit, and what is left of a float's precision after a graph's arithmetic.
            let unit = f64::from(sizes.fold(1.0_f32, |size, value| size.max(value.abs())));
            let [own, bar] =
                [&baked, &uniform].map(|it| rms(&it[channels()], &truth.means[channels()]));
            if own > bar + 1e-6 * unit {
                fault(format!("an RMS error of {own:.2e}, against {bar:.2e} for 3×3"));
            }
            for at in channels() {
                let (found, expected) = (mean(&baked[at]), mean(&truth.means[at]));
                if (found - expected).abs() > (0.02 * expected.abs()).max(HALF_STEP * unit) {
                    fault(format!("a mean of {found:.4}, not {expected:.4}"));
                }
            }
        }
        (faults, truth)
    };
    let (mut faults, truth) = judge(reference.areas(&parts, 16));
    if !faults.is_empty() && pixels < whole.samples() {
        // A few pieces can give a wrong idea of an image whose error lies in a few pixels.
        return self::faults(name, graph, size, 8 * pixels);
    }
    if !faults.is_empty() {
        let side = if whole.samples() > 1 << 16 { FINER[0] } else { FINER[1] };
        let confirmed = judge(reference.areas(&parts, side)).0;
        faults.retain(|fault| confirmed.iter().any(|other| other.0 == fault.0));
    }

    // A mean normal is longer than its samples' mean, so it may leave their range.
    let outputs = reference.program().outputs().iter().filter(|output| output.name != "normal");
    let places = parts.iter().flat_map(|part| {
        let pixel = |at: usize| Grid {
            x: part.x.part((at % part.x.count) as i64, 1),
            y: part.y.part((at / part.x.count) as i64, 1),
            ..*part
        };
        (0..part.samples()).map(pixel)
    });
    let places: Vec<Grid> = places.collect();
    for (output, at) in
        outputs.flat_map(|output| output.channels.clone().map(move |at| (output, at)))
    {
        let is_outside = |pixel: usize, areas: &Areas, place: usize| {
            let value = baked[at][pixel];
            let slack = HALF_STEP as f32 * value.abs().max(1.0);
            value < areas.least[at][place] - slack || value > areas.greatest[at][place] + slack
        };
        let invented = (0..places.len()).find(|&pixel| {
            is_outside(pixel, &truth, pixel)
                && is_outside(pixel, &reference.areas(&[places[pixel]], 5 * FINER[1]), 0)
        });
        faults.extend(invented.map(|pixel| {
            (
                output.name.clone(),
                format!(
                    "{} is not in its pixel, {:?}",
                    baked[at][pixel],
                    [places[pixel].x.first, places[pixel].y.first]
                ),
            )
        }));
    }
    faults.iter().map(|(output, text)| format!("{name} at {size:?}, `{output}`: {text}")).collect()
}

#[track_caller]
fn require(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_gallery_keeps_the_bounds() {
    let sizes = [[16, 16], [67, 45], [256, 256], [700, 23], [141, 600]];
    require(matgraph_examples::ALL.iter().enumerate().flat_map(|(index, example)| {
        let graph = example.text.parse().unwrap();
        [index, index + 2]
            .map(|at| faults(example.name, &graph, sizes[at % sizes.len()], 2048))
            .concat()
    }));
}

#[test]
fn large_bakes_keep_the_bounds() {
    let names = ["marble", "water", "bricks"];
    require(names.into_iter().flat_map(|name| faults(name, &example(name), [2048, 1500], 1 << 14)));
}

#[test]
fn random_graphs_keep_the_bounds() {
    let rounds = std::env::var("MATGRAPH_RANDOM_ROUNDS").map_or(1, |text| text.parse().unwrap());
    require((0..rounds * matgraph_conformance::cases::POINTWISE.len() as u64).flat_map(|seed| {
        let file = random::graph(seed).file.to_string();
        let graph = file.parse().unwrap();
        let mut random = fastrand::Rng::with_seed(seed);
        // A small image and a large one take different paths.
        let sides = if seed % 3 == 0 { 16..200 } else { 200..600 };
        let size = [(); 2].map(|()| random.usize(sides.clone()));
        let name = format!("random graph {seed}");
        faults(&name, &graph, size, 1 << 12)
            .into_iter()
            .map(move |fault| format!("{fault}\n{file}"))
    }));
}

#[test]
fn what_lies_between_samples_is_found() {
    let specks = json!({
        "c": { "type": "circle", "radius": 0.02 },
        "o": { "type": "scatter", "source": "@c.mask", "mask": "@c.mask", "frequency": 18 }
    });
    let hairlines = json!({
        "w": { "type": "wave", "frequency": [7, 3], "shape": "saw" },
        "o": { "type": "threshold", "value": "@w", "level": 0.996 }
    });
    let one_to_a_pixel = json!({
        "c": { "type": "circle", "radius": 0.2 },
        "o": { "type": "repeat", "source": "@c.mask", "count": [384, 256] }
    });
    let a_wave_to_a_pixel = json!({ "o": { "type": "wave", "frequency": [384, 256] } });
    let thirds = json!({ "o": { "type": "wave", "frequency": [9, 0], "shape": "square" } });
    let cases = [
        ("specks", specks),
        ("hairlines", hairlines),
        ("one to a pixel", one_to_a_pixel),
        ("a wave to a pixel", a_wave_to_a_pixel),
        ("thirds", thirds),
    ];
    require(cases.into_iter().flat_map(|(name, nodes)| {
        faults(name, &graph(nodes, json!({ "value": "@o" })), [384, 256], usize::MAX)
    }));
}

#[test]
fn a_rare_edge_at_an_angle_that_suits_3_by_3_keeps_the_bounds() {
    let nodes = json!({ "o": { "type": "line", "start": 0.3005891, "end": 0.1398216 } });
    require(faults("a line", &graph(nodes, json!({ "value": "@o.mask" })), [329, 519], usize::MAX));
}

#[test]
fn a_hairline_is_found_through_several_gentle_clamps() {
    let nodes = json!({
        "w": { "type": "wave", "frequency": [32, 0], "shape": "triangle", "phase": 0.03125 },
        "a": { "type": "levels", "value": "@w", "white": 0.13 },
        "b": { "type": "levels", "value": "@a", "white": 0.13 },
        "o": { "type": "math", "op": "subtract", "a": 1, "b": "@b" }
    });
    let graph = graph(nodes, json!({ "value": "@o" }));
    require(faults("two levels", &graph, [256, 256], 1 << 13));
}

#[test]
fn a_hairline_on_a_plateau_is_found_through_a_power() {
    let nodes = json!({
        "w": { "type": "wave", "frequency": [32, 0], "shape": "triangle", "phase": 0.03125 },
        "a": { "type": "levels", "value": "@w", "black": 0.97 },
        "o": { "type": "levels", "value": "@a", "gamma": 0.7 }
    });
    require(faults("a gamma", &graph(nodes, json!({ "value": "@o" })), [256, 256], 1 << 13));
}

#[test]
fn a_smooth_wave_hides_no_steps_of_a_saw_that_shares_its_floor() {
    let nodes = json!({
        "w": { "type": "wave", "frequency": [32, 0], "shape": "saw", "phase": 0.25 },
        "o": { "type": "threshold", "value": "@w", "level": 0.98 },
        "s": { "type": "wave", "frequency": [32, 0] }
    });
    let graph = graph(nodes, json!({ "lines": "@o", "smooth": "@s" }));
    require(faults("a saw and a sine", &graph, [272, 272], 1 << 13));
}

/// The distance from a colour to the nearest mix of two others.
fn off_the_line(color: [f32; 3], [from, to]: [[f32; 3]; 2]) -> f32 {
    let dot = |a: [f32; 3], b: [f32; 3]| {
        (0..3).map(|at| (a[at] - from[at]) * (b[at] - from[at])).sum::<f32>()
    };
    let amount = (dot(color, to) / dot(to, to).max(1e-20)).clamp(0.0, 1.0);
    (0..3).map(|at| (from[at] + (to[at] - from[at]) * amount - color[at]).abs()).fold(0.0, f32::max)
}

#[test]
fn an_edge_shows_only_its_two_sides() {
    let stops = json!([[0, "#103060"], [0.5, "#ffe040"], [1, "#601010"]]);
    let cells = json!({ "type": "hash", "frequency": [10, 1] });
    let cases = [
        json!({ "c": { "type": "circle" }, "o": { "type": "ramp", "value": "@c.mask", "stops": stops } }),
        json!({ "h": cells, "o": { "type": "random", "id": "@h", "max": [1, 1, 1] } }),
        json!({ "h": cells, "o": { "type": "ramp", "value": "@h", "stops": stops } }),
    ];
    let whole = Grid::image(256, 256);
    for nodes in cases {
        let graph = graph(nodes, json!({ "albedo": "@o" }));
        let exact = bake(&mut cpu(&graph, Antialias::Off), Antialias::Off, &whole, &[whole]);
        let color = |planes: &Planes, at: usize| [0, 1, 2].map(|part| planes[part][at]);
        let (baked, mut mixed) = (auto(&graph, &whole), 0);
        for at in (1..255).flat_map(|row| (1..255).map(move |column| row * 256 + column)) {
            let (own, around) = (color(&exact, at), [at - 257, at - 255, at + 255, at + 257]);
            let distances =
                around.map(|other| off_the_line(color(&baked, at), [own, color(&exact, other)]));
            assert!(distances.iter().any(|&distance| distance < 1e-5), "pixel {at}: {distances:?}");
            mixed += usize::from(color(&baked, at) != own);
        }
        assert!(mixed > 500, "only {mixed} pixels are mixes");
    }
}

#[test]
fn the_drop_of_a_saw_draws_no_line() {
    let nodes = json!({
        "w": { "type": "wave", "frequency": [5, 0], "shape": "saw" },
        "o": { "type": "ramp", "value": "@w", "stops": [[0, 0], [0.5, 1], [1, 0]] }
    });
    let baked = auto(&graph(nodes, json!({ "value": "@o" })), &Grid::image(512, 16));
    for drop in 1..5 {
        assert!(baked[0][512 * drop / 5] < 0.02, "{}", baked[0][512 * drop / 5]);
    }
}

#[test]
fn means_hold_however_fine_the_detail() {
    let cracks = |level: f64| {
        json!({ "v": { "type": "voronoi" }, "t": { "type": "threshold", "value": "@v.edge", "level": level },
                "o": { "type": "math", "op": "subtract", "a": 1, "b": "@t" } })
    };
    let levels = json!({
        "n": { "type": "gradient_noise", "frequency": 512 },
        "o": { "type": "levels", "value": "@n", "black": 0.6, "white": 0.8 }
    });
    let discs = json!({
        "c": { "type": "circle", "radius": 0.2 },
        "o": { "type": "repeat", "source": "@c.mask", "count": 128 }
    });
    // At the sizes that are listed, 16×16 regular samples are either right or far out.
    let cases = [
        (levels, 0.132, &[16, 32, 256, 1024][..]),
        (discs, 0.1257, &[16, 32, 64, 128]),
        (cracks(0.01), 0.039, &[16, 64, 256]),
        (cracks(0.0), 0.0, &[64]),
    ];
    for (nodes, expected, sizes) in cases {
        let graph = graph(nodes, json!({ "value": "@o" }));
        for size in [16, 32, 64, 128, 256] {
            require(faults("a mean", &graph, [size; 2], 1 << 14));
        }
        for &size in sizes {
            let found = mean(&auto(&graph, &Grid::image(size, size))[0]);
            let allowed = if expected == 0.0 { 0.0 } else { HALF_STEP.max(0.02 * expected) };
            assert!((found - expected).abs() <= allowed, "{found} at {size}, not {expected}");
        }
    }
}

#[test]
fn a_long_pixel_is_averaged_along_its_length() {
    let graph =
        graph(json!({ "o": { "type": "wave", "frequency": [0, 48] } }), json!({ "value": "@o" }));
    require(faults("a wave", &graph, [1024, 64], 1 << 13));
    let baked = auto(&graph, &Grid::image(1024, 64)).remove(0);
    let contrast = 2.0 * baked.iter().fold(0.0_f32, |most, value| most.max((value - 0.5).abs()));
    assert!((contrast - 0.21).abs() < 0.01, "{contrast}");
}

#[test]
fn colour_is_averaged_by_alpha() {
    let graph = graph(
        json!({ "c": { "type": "circle" }, "o": { "type": "ramp", "value": "@c.mask", "stops": [[0, [0, 1, 0]], [1, [1, 0, 0]]] } }),
        json!({ "albedo": "@o", "opacity": "@c.mask" }),
    );
    let whole = Grid::image(64, 64);
    for antialias in [Antialias::Auto, Antialias::Supersample(4)] {
        let planes = bake(&mut cpu(&graph, antialias), antialias, &whole, &[whole]);
        let rim: Vec<_> =
            (0..whole.samples()).filter(|&at| 0.0 < planes[3][at] && planes[3][at] < 1.0).collect();
        assert!(rim.len() > 100, "{}", rim.len());
        assert!(
            rim.iter().all(|&at| planes[0][at] > 0.9999 && planes[1][at].abs() < 1e-4),
            "{antialias:?}"
        );
    }
}

#[test]
fn regions_and_threads_change_nothing() {
    // The first is sampled adaptively, and the second by a uniform rule.
    for (name, height) in [("hash_noise", 300), ("cobblestone", 400)] {
        regions_are_the_same(&example(name), Grid::image(300, height));
    }
}

#[test]
fn a_baker_takes_at_least_a_row_and_the_bands_of_any_other() {
    let mut bands = Vec::new();
    for outputs in [json!({ "ao": 0.2 }), json!({ "albedo": [0.1, 0.2, 0.3] })] {
        let mut cpu = cpu(&graph(json!({}), outputs), Antialias::Off);
        let frames = [Uniforms::defaults(cpu.program())];
        let picture = Picture::new(Grid::image(8, 8).into(), Antialias::Off, &frames);
        let mut baker = Baker::new(Picture { band_rows: 0, ..picture }, cpu.program());
        assert!(baker.step(&mut cpu, &mut bands).unwrap());
        assert_eq!(bands[0].rows, 1);
    }
}

fn regions_are_the_same(graph: &Graph, whole: Grid) {
    let all = auto(graph, &whole);
    let parts = [[0, 0, 1, 1], [37, 61, 263, 70], [299, 3, 1, 167]].map(|[x, y, width, height]| {
        Grid { x: whole.x.part(x, width as usize), y: whole.y.part(y, height as usize), ..whole }
    });
    let mut alone = cpu(graph, Antialias::Auto).with_threads(Threads::Caller);
    assert!(bake(&mut alone, Antialias::Auto, &whole, &parts) == cut(&all, &whole, &parts));
}

#[test]
fn the_back_ends_agree_on_diagonal_creases() {
    let star = graph(
        json!({ "s": { "type": "star", "points": 8, "softness": 0.1 }, "n": { "type": "normal", "height": "@s.mask" } }),
        json!({ "normal": "@n" }),
    );
    let gpu = Gpu::open(Adapters::Any).unwrap();
    for (name, graph) in [("star", star), ("tiles", example("tiles"))] {
        let (whole, program) =
            (Grid::image(512, 512), graph.compile(&Antialias::Auto.options(&[])).unwrap());
        let on_gpu = bake(&mut GpuSampler::new(&gpu, &program), Antialias::Auto, &whole, &[whole]);
        for (ours, theirs) in auto(&graph, &whole).iter().zip(&on_gpu) {
            let gaps: Vec<f32> = ours.iter().zip(theirs).map(|(a, b)| (a - b).abs()).collect();
            // One sample in sixteen can still land within rounding of an edge, anywhere.
            let apart = gaps.iter().filter(|&&gap| gap > 1.0 / 1024.0).count();
            assert!(apart * 1000 <= whole.samples(), "{name}: {apart} pixels differ");
            let diagonals = (0..512).flat_map(|at| [gaps[at * 513], gaps[at * 511 + 511]]);
            let apart = diagonals.filter(|&gap| gap > 1.0 / 255.0).count();
            assert!(apart <= 8, "{name}: {apart} pixels on the diagonals differ");
        }
    }
}
