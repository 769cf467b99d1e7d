//! `GraphSampler`, in an app with no renderer.

use bevy::prelude::*;
use matgraph::{Graph, Options, Sampler, Settings};
use matgraph_bevy::{
    GraphAsset, GraphMaterial, Mapping, MaterialError, MatgraphPlugin, Method, SampleError,
};

use crate::game::output;
use crate::graphs::hills;

fn server(domain: &str) -> (App, Graph, Handle<GraphAsset>) {
    let mut app = App::new();
    let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
    app.add_plugins((MinimalPlugins, assets, MatgraphPlugin));
    let graph: Graph = hills(domain).to_string().parse().unwrap();
    let handle = app.world_mut().add_asset(GraphAsset::new(graph.clone()).unwrap());
    (app, graph, handle)
}

#[test]
fn samples_are_the_library_s_at_the_mapped_position() {
    let place = Vec3::new(3.0, -7.0, 11.0);
    let cases = [
        ("plane", Mapping::World, &[1.75, 4.75][..]),
        ("plane", Mapping::Mesh, &[1.75, 0.25]),
        ("volume", Mapping::World, &[1.75, 0.25, 5.75]),
    ];
    for (domain, mapping, position) in cases {
        let (mut app, graph, handle) = server(domain);
        let material = app.world_mut().add_asset(GraphMaterial {
            method: Method::Live(mapping),
            offset: Vec3::new(1.0, 2.0, 3.0),
            seed: Some(5),
            time_offset: 1.5,
            ..GraphMaterial::terrain(handle, 4.0).with("relief", 0.3)
        });
        let mut library = Sampler::new(&graph.compile(&Options::output("height")).unwrap());
        library.set(&Settings { seed: Some(5), time: 1.5, ..default() }).unwrap();
        let mut height = [0.0];
        library.point(position, &mut height);

        let found = output(&mut app, &material, "height").unwrap().value(place);
        assert!((found - height[0]).abs() < 1e-5, "{domain} {mapping:?}");
        let ground = output(&mut app, &material, "ground").unwrap();
        let (sample, expected) = (ground.sample(place), 4.0 * 0.3 * (2.0 * height[0] - 1.0));
        for found in [sample.value, ground.value(place), ground.values([Vec3::ZERO, place])[1]] {
            assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
        }
        let slope = |axis: Vec3| {
            (ground.value(place + 0.005 * axis) - ground.value(place - 0.005 * axis)) / 0.01
        };
        let differences = Vec3::from(Vec3::AXES.map(slope));
        assert!(differences.length() > 0.1);
        assert!(sample.gradient.abs_diff_eq(differences, 2e-3), "{sample:?}, {differences}");
        assert!(sample.normal().dot(Vec3::new(1.0, differences.x, 0.0)).abs() < 2e-3);
        assert!(ground.values([]).is_empty());
    }
}

#[test]
fn each_fault_has_its_error() {
    let (mut app, _, graph) = server("plane");
    let mut fault = |material, name| {
        let material = app.world_mut().add_asset::<GraphMaterial>(material);
        output(&mut app, &material, name).err().unwrap()
    };
    let live = GraphMaterial::live(graph.clone());
    assert_eq!(fault(GraphMaterial::live(default()), "height"), SampleError::NotLoaded);
    assert_eq!(fault(live.clone(), "hieght"), SampleError::UnknownOutput("hieght".into()));
    let cases = [
        (GraphMaterial { size: 0.0, ..live.clone() }, MaterialError::Size),
        (GraphMaterial { size: f32::NAN, ..live.clone() }, MaterialError::Size),
        (GraphMaterial { offset: Vec3::NAN, ..live.clone() }, MaterialError::NotFinite("offset")),
        (GraphMaterial { time_offset: f64::INFINITY, ..live }, MaterialError::NotFinite("time")),
        (GraphMaterial::baked(graph.clone(), 0), MaterialError::Resolution(0)),
        (GraphMaterial::baked(graph, 10_000), MaterialError::Resolution(10_000)),
    ];
    for (material, error) in cases {
        assert_eq!(fault(material, "height"), error.into());
    }
}
