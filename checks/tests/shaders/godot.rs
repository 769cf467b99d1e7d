//! Godot 4 draws the spatial shader under each of its renderers.

use matgraph::Graph;
use matgraph_checks::godot::{Project, Renderer};
use matgraph_codegen::{Shader, ShaderOptions, Target, shader};
use matgraph_export::write_shader;
use serde_json::{Value, json};

use crate::scenes::{self, Scene};

/// Shows the normal that Godot lights with, once it has applied the normal map.
const SHOW_NORMAL: &str = "void light() { SPECULAR_LIGHT = 0.5 + 0.5 * NORMAL; }\n";

/// Ends `fragment`. Godot's unlit view would include these.
const SHOW_ALBEDO: &str = "AO = 1.0; METALLIC = 0.0; EMISSION = vec3(0.0); }\n";

const STANDARD: &str = r#"[gd_resource type="StandardMaterial3D" format=3]

[resource]
transparency = 4
albedo_color = Color(0.8, 0.4, 0.2, 0.8)
roughness = 0.35
metallic = 0.6
emission_enabled = true
emission = Color(0, 0.2, 0.4, 1)
"#;

fn export(graph: &Graph) -> String {
    shader(graph, &scenes::settings(), &ShaderOptions::new(Target::Godot)).unwrap()
}

fn check(name: &str, renderer: Renderer, scenes: &[Scene]) {
    let project = Project::new(&format!("godot {name} {renderer:?}"));
    let shot = |scene: &Scene| {
        let mut shader =
            Shader::new(&scene.graph, &scenes::settings(), &ShaderOptions::new(Target::Godot))
                .unwrap();
        let (mut shot, text) = (scene.shot.clone(), &mut shader.text);
        if shot["show"] == "normal" {
            *text += SHOW_NORMAL;
            shot["light"] = json!([0, 0, 1]);
        } else if shot["show"] == "albedo" {
            *text = text.strip_suffix("}\n").unwrap().to_owned() + SHOW_ALBEDO;
        }
        let file = format!("{}.gdshader", scene.name);
        write_shader(&scene.graph, &shader, Target::Godot, &project.folder.join(&file)).unwrap();
        shot["material"] = (file + if shader.atlas.is_some() { ".tres" } else { "" }).into();
        shot
    };
    let shots: Vec<Value> = scenes.iter().map(shot).collect();
    project.import();
    let pictures = project.photograph(renderer, &shots);
    // Compatibility decodes sRGB by a cubic, which darkens dark colours in textures too.
    let dark_slack = if renderer == Renderer::Compatibility { 8.0 } else { 0.0 };
    let faults =
        scenes.iter().zip(&pictures).filter_map(|(scene, found)| scene.fault(found, dark_slack));
    crate::require_none(&faults.collect::<Vec<_>>());
}

#[test]
fn forward_plus_draws_every_example() {
    check("examples", Renderer::ForwardPlus, &scenes::examples());
}

#[test]
fn compatibility_draws_every_example() {
    check("examples", Renderer::Compatibility, &scenes::examples());
}

/// Both renderers share the parser, and this one compiles faster.
#[test]
fn compatibility_draws_every_node() {
    check("nodes", Renderer::Compatibility, &scenes::nodes());
}

#[test]
fn both_renderers_show_every_ability() {
    for renderer in Renderer::ALL {
        check("abilities", renderer, &scenes::abilities());
    }
}

#[test]
fn constants_look_like_a_standard_material() {
    let project = Project::new("godot standard");
    project.write("ours.gdshader", export(&scenes::constants()));
    project.write("theirs.tres", STANDARD);
    let shots = ["ours.gdshader", "theirs.tres"].map(|file| {
        let mut shot = scenes::portrait(file);
        shot["material"] = file.into();
        shot
    });
    for renderer in Renderer::ALL {
        let pictures = project.photograph(renderer, &shots);
        scenes::require_alike(&pictures[0], &pictures[1]);
    }
}

#[test]
fn an_included_library_draws_as_the_complete_shader_does() {
    let (project, graph) = (
        Project::new("godot include"),
        matgraph_checks::examples().into_iter().find(|(name, _)| name == "bricks").unwrap().1,
    );
    let options = ShaderOptions {
        prefix: "wall_".parse().unwrap(),
        outputs: vec!["roughness".to_owned()],
        ..ShaderOptions::new(Target::GodotInclude)
    };
    project.write("wall.gdshaderinc", shader(&graph, &scenes::settings(), &options).unwrap());
    project.write("ours.gdshader", "shader_type spatial;\n#include \"wall.gdshaderinc\"\nvoid fragment() { ALBEDO = vec3(wall_material(UV, 0.0, 1.0 / 128.0).roughness); }\n");
    project.write(
        "whole.gdshader",
        export(&graph).strip_suffix("}\n").unwrap().to_owned()
            + "ALBEDO = vec3(sampled.roughness);"
            + SHOW_ALBEDO,
    );
    let shots = ["ours", "whole"].map(|name| json!({ "name": name, "material": format!("{name}.gdshader"), "uniforms": { "displace": false } }));
    let pictures = project.photograph(Renderer::ForwardPlus, &shots);
    scenes::require_alike(&pictures[0], &pictures[1]);
}

/// 7 s does not divide the hour after which Godot's `TIME` starts again.
#[test]
fn a_loop_does_not_jump_on_the_hour() {
    let graph = scenes::graph(json!({
        "loop": 7,
        "nodes": { "grain": { "type": "value_noise", "speed": 1 } },
        "outputs": { "albedo": "@grain" },
    }));
    let project = Project::new("godot hour");
    let shot = |time: &str| -> Value {
        let file = format!("{time}.gdshader");
        project.write(&file, export(&graph).replace("TIME", time));
        json!({ "name": time, "material": file })
    };
    let pictures =
        project.photograph(Renderer::Compatibility, &["0.0", "3599.999", "2.0"].map(shot));
    let worst = |other: usize| *pictures[0].differences(&pictures[other]).last().unwrap();
    assert!(worst(1) <= 3, "the picture jumps by {} steps", worst(1));
    assert!(worst(2) > 50, "the picture does not move");
}
