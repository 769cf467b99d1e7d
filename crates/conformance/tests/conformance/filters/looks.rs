//! What an artist expects of a filter's picture.

use matgraph::nodes::Category;
use matgraph::{Graph, Grid, Options};
use matgraph_bake::Antialias;
use matgraph_conformance::area::{bake, cpu, rms};
use serde_json::json;

use super::{file, graph, samples, worst};
use crate::back_ends::cpu_grid;

#[test]
fn the_resolution_hardly_changes_a_look() {
    let filters =
        matgraph::nodes::ALL.iter().filter(|it| it.has_passes() && it.category != Category::Input);
    for node in filters {
        let whole = Grid::image(128, 128);
        let [coarse, fine] = [512, 2048].map(|side| {
            let graph = Graph { resolution: Some(side), ..node.example() };
            bake(&mut cpu(&graph, Antialias::Auto), Antialias::Auto, &whole, &[whole])
        });
        // These spread one texel over many: where paths gather on a hard edge, or at a star's tip.
        let steps = if matches!(node.name, "slope_blur" | "grow") { 3.0 } else { 2.0 };
        assert!(rms(&coarse, &fine) < steps / 255.0, "{}: {}", node.name, rms(&coarse, &fine));
    }
}

/// A blurred edge is the normal distribution, so its slope is a Gaussian, between texels too.
#[test]
fn the_slope_after_a_blur_has_no_terraces() {
    let nodes = json!({
        "at": { "type": "position" },
        "edge": { "type": "threshold", "value": "@at.x", "level": 0.503, "softness": 0 },
        "soft": { "type": "blur", "source": "@edge", "radius": 0.05 },
    });
    for resolution in [64, 512, 2048] {
        let sampler = graph(&file("plane", resolution, nodes.clone(), "@soft"))
            .sampler(&Options::default().with_gradient());
        let found = cpu_grid(&sampler.unwrap(), &Grid::image(5000, 1));
        let peak = 1.0 / (0.05 * std::f64::consts::TAU.sqrt());
        let bell =
            |x: usize| peak * (-0.5 * (((x as f64 + 0.5) / 5000.0 - 0.503) / 0.05).powi(2)).exp();
        let error = worst(&found[5000..10000], &(0..5000).map(bell).collect::<Vec<_>>()) / peak;
        assert!(error < if resolution == 64 { 0.04 } else { 0.004 }, "{resolution}: {error}");
    }
}

#[test]
fn a_hard_outline_is_placed_between_texels() {
    let nodes = json!({
        "disc": { "type": "circle", "center": [0.1, 0.45], "radius": 0.237 },
        "far": { "type": "distance", "mask": "@disc.mask" },
    });
    let [found, exact] = ["@far", "@disc.distance"]
        .map(|wire| samples(&graph(&file("tile", 128, nodes.clone(), wire)), 333));
    let near = found.iter().zip(&exact).filter(|(_, exact)| exact.abs() < 0.2);
    let error = near.map(|(found, exact)| (found - exact).abs()).fold(0.0, f64::max) * 128.0;
    assert!(error < 0.15, "{error} texels");
}

#[test]
fn curvature_lights_a_bevel_s_edge_by_default() {
    let nodes = json!({
        "disc": { "type": "circle", "radius": 0.3 },
        "plate": { "type": "bevel", "mask": "@disc.mask", "width": 0.1 },
        "wear": { "type": "curvature", "height": "@plate" },
    });
    let sampler = graph(&file("tile", 512, nodes, "@wear")).sampler(&Options::default()).unwrap();
    let [top, edge, side, foot] =
        [0.1, 0.2, 0.25, 0.3].map(|radius| sampler.at::<2, 1>([0.5 + radius, 0.5])[0]);
    assert!(
        (top - 0.5).abs() < 0.01 && edge > 0.85 && (side - 0.5).abs() < 0.1 && foot < 0.15,
        "{top} {edge} {side} {foot}"
    );
}

#[test]
fn occlusion_fades_evenly_from_a_wall() {
    let nodes = json!({
        "disc": { "type": "circle", "radius": 0.15 },
        "shade": { "type": "ambient_occlusion", "height": "@disc.mask", "radius": 0.15 },
    });
    let sampler = graph(&file("tile", 512, nodes, "@shade")).sampler(&Options::default()).unwrap();
    let at = |radius: f32, angle: f32| {
        sampler.at::<2, 1>([0.5 + radius * angle.cos(), 0.5 + radius * angle.sin()])[0]
    };
    assert!(at(0.16, 0.0) < 0.7 && at(0.45, 0.8) > 0.995);
    for step in 0..100 {
        let radius = 0.16 + 0.002 * step as f32;
        assert!(at(radius + 0.002, 0.3) >= at(radius, 0.3) - 1e-3, "a ring at {radius}");
        assert!((at(radius, 0.0) - at(radius, 0.26)).abs() < 0.01, "a ghost at {radius}");
    }
}

#[test]
fn an_area_places_a_filter_in_a_plane() {
    let nodes = json!({
        "disc": { "type": "circle", "center": [-30, 12], "radius": 4 },
        "far": { "type": "distance", "mask": "@disc.mask", "area": [-40, 5, -20, 20] },
    });
    let sampler = graph(&file("plane", 256, nodes, "@far")).sampler(&Options::default()).unwrap();
    let far = |x: f32| sampler.at::<2, 1>([x, 12.0])[0];
    assert!((far(-23.0) - 3.0).abs() < 0.02 && (far(-31.0) + 3.0).abs() < 0.02);
    assert!((far(100.0) - 6.0).abs() < 0.06, "the edge is held");
}
