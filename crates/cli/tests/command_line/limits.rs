//! Graphs that are too much for a GPU, and parameters that are too much for anything.

use serde_json::json;

use crate::scratch::{Scratch, graph};

#[test]
fn a_graph_too_costly_for_the_gpu_is_refused_there_and_runs_under_auto() {
    let (scratch, mut file) = (Scratch::new(), graph(json!({ "height": "@outer" })));
    for (name, source) in [("inner", "@hills"), ("middle", "@inner"), ("outer", "@middle")] {
        let node = json!({ "type": "fractal", "source": source, "octaves": 10, "lacunarity": 1.1 });
        file["nodes"][name] = node;
    }
    scratch.write("a.json", file.to_string());
    for command in [
        "bake a.json --out . --size 2",
        "mesh a.json -o a.glb --subdivisions 1 --texture-size 2",
        "render a.json -o a.png --size 8 --texture-size 2",
        "eval a.json --output height",
    ] {
        let refused = scratch.feed(&format!("{command} --backend gpu"), "0 0");
        assert!(
            refused.status == Some(1) && refused.messages.contains("GPU's limit"),
            "{refused:?}"
        );
        assert_eq!(scratch.feed(command, "0 0").status, Some(0), "{command}");
    }
}

#[test]
fn odd_parameters_give_finite_maps_and_meshes() {
    let outputs = json!({ "height": "@scaled", "displacement": "@scaled", "emission": "@scaled" });
    let scratch = Scratch::with(outputs, json!({}));
    for (gain, backend) in
        ["0", "-1", "1e30", "-1e30"].into_iter().flat_map(|it| [(it, "cpu"), (it, "gpu")])
    {
        let flags = format!("--set gain={gain} --backend {backend}");
        for file in scratch
            .run(&format!("bake a.json --out . --size 4 --preset gltf --format exr {flags}"))
            .lines()
        {
            assert!(
                scratch.image(file).values.iter().all(|value| value.is_finite()),
                "{file} {flags}"
            );
        }
        scratch.run(&format!("mesh a.json -o a.glb --subdivisions 4 --texture-size 4 {flags}"));
        let glb = gltf::Gltf::from_slice(&scratch.read("a.glb")).unwrap();
        let primitive = glb.meshes().next().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| glb.blob.as_deref());
        let is_unit = |normal: [f32; 3]| glam::Vec3::from(normal).is_normalized();
        assert!(reader.read_positions().unwrap().flatten().all(f32::is_finite), "{flags}");
        assert!(reader.read_normals().unwrap().all(is_unit), "{flags}");
        assert!(reader.read_tangents().unwrap().all(|[x, y, z, _]| is_unit([x, y, z])), "{flags}");
    }
}
