//! Whole materials, beside the same graphs built map by map.

use matgraph::{Options, file};
use serde_json::{Value, json};

use crate::support::*;

fn with(more: Value) -> Value {
    let mut nodes = json!({
        "hills": { "type": "gradient_noise", "frequency": 3 },
        "dales": { "type": "gradient_noise", "frequency": 4, "seed": 1 },
        "soil": { "type": "material", "albedo": "#604020", "roughness": 0.9, "height": "@hills" },
        "rock": { "type": "material", "albedo": "#808890", "roughness": "@dales", "height": "@dales" },
    });
    nodes.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    file("tile", nodes)
}

#[track_caller]
fn assert_same(file: &Value, wires: [&str; 2]) {
    let [found, expected] = wires.map(|wire| image(&exact(&showing(file.clone(), wire)), 48));
    assert!(deviation(&expected) > 1e-3);
    assert_near(&found, &expected, 2e-5);
}

#[test]
fn a_mix_blends_each_map_and_its_normal_is_that_of_the_blended_height() {
    let file = with(json!({
        "patch": { "type": "value_noise" },
        "both": { "type": "layer", "a": "@soil", "b": "@rock", "mask": "@patch" },
        "color": { "type": "blend", "a": "#604020", "b": "#808890", "t": "@patch" },
        "rough": { "type": "blend", "a": 0.9, "b": "@dales", "t": "@patch" },
        "relief": { "type": "blend", "a": "@hills", "b": "@dales", "t": "@patch" },
        "surface": { "type": "displace", "height": "@relief", "amount": 0.05 },
    }));
    for wires in [
        ["@both.albedo", "@color"],
        ["@both.roughness", "@rough"],
        ["@both.height", "@relief"],
        ["@both.normal", "@surface.normal"],
        ["@both.displacement", "@surface"],
        ["@both.material.albedo.y", "@color.value.y"],
    ] {
        assert_same(&file, wires);
    }
}

#[test]
fn by_height_the_higher_shows_and_the_mask_sinks_it() {
    let layered = |mask: f64, wire| {
        let file = with(
            json!({ "out": { "type": "layer", "a": "@soil", "b": "@rock", "mode": "height", "mask": mask, "softness": 0 } }),
        );
        image(&exact(&showing(file, wire)), 48)
    };
    let [hills, dales] = ["@hills", "@dales"].map(|wire| layered(1.0, wire));
    for (mask, sunk) in [(1.0, 0.0), (0.8, 0.2), (0.0, 9.0)] {
        let highest: Vec<f32> = hills.iter().zip(&dales).map(|(a, b)| a.max(b - sunk)).collect();
        assert_near(&layered(mask, "@out.height"), &highest, 1e-5);
    }
}

#[test]
fn a_space_node_moves_every_map_and_the_normal_follows() {
    for mut fields in [
        json!({ "type": "transform", "rotate": 90, "scale": 0.5 }),
        json!({ "type": "warp", "offset": ["@hills", 0] }),
        json!({ "type": "mirror" }),
    ] {
        fields["source"] = "@rock".into();
        let mut plain = fields.clone();
        plain["source"] = "@dales".into();
        let file = with(
            json!({ "whole": fields, "plain": plain, "slope": { "type": "normal", "height": "@plain", "strength": 0.05 } }),
        );
        assert_same(&file, ["@whole.roughness", "@plain"]);
        assert_same(&file, ["@whole.normal", "@slope"]);
    }
}

#[test]
fn a_given_normal_comes_back_and_turns_with_its_material() {
    let file = with(json!({
        "bumps": { "type": "normal", "height": "@dales", "strength": 0.2 },
        "own": { "type": "material", "base": "@soil", "normal": "@bumps" },
        "whole": { "type": "transform", "source": "@own", "rotate": 90 },
        "plain": { "type": "transform", "source": "@bumps", "rotate": 90 },
    }));
    assert_same(&file, ["@own.normal", "@bumps"]);
    assert_same(&file, ["@whole.normal", "@plain"]);
}

#[test]
fn the_output_stands_for_the_maps_that_are_set_and_only_those_in_use_are_computed() {
    let mut file =
        with(json!({ "both": { "type": "layer", "a": "@soil", "b": "@rock", "mask": 0.5 } }));
    file["outputs"] = json!({ "material": "@both", "roughness": 0.25 });
    let graph = graph(&file);
    let program = graph.compile(&Options::default()).unwrap();
    let names: Vec<_> = program.outputs().iter().map(|output| &output.name).collect();
    assert_eq!(names, ["albedo", "normal", "height", "displacement", "roughness"]);
    assert!(graph.outputs().keys().eq(names));
    let cost = |name| graph.compile(&Options::output(name)).unwrap().cost();
    assert!(cost("albedo") < 10 && cost("height") > 50, "{} {}", cost("albedo"), cost("height"));
}

#[test]
fn a_group_with_known_outputs_is_a_material() {
    let mut file = with(
        json!({ "own": { "type": "moss" }, "out": { "type": "layer", "a": "@soil", "b": "@own" } }),
    );
    file["groups"] =
        json!({ "moss": { "nodes": {}, "outputs": { "albedo": [0, 1, 0], "roughness": 0.3 } } });
    assert_eq!(point(&exact(&showing(file, "@out.roughness")), &[0.1, 0.2]), [0.3]);
}

#[test]
fn a_material_in_the_wrong_place_says_what_to_take() {
    for out in [
        json!({ "type": "math", "a": "@rock" }),
        json!({ "type": "blur", "source": "@rock" }),
        json!({ "type": "expression", "code": "a", "a": "@rock" }),
        json!({ "type": "mirror", "source": "@rock" }),
    ] {
        let problem = file::check(&with(json!({ "out": out })).to_string()).remove(0).to_string();
        assert!(
            problem.contains("whole material") && problem.contains("@node.albedo"),
            "{problem}"
        );
    }
}
