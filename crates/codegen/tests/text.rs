//! What makes a shader fit to read and to check in. The engine checks run them.

use matgraph::{Domain, Graph, Settings};
use matgraph_codegen::{Error, Prefix, ShaderOptions, Target, shader};

const HILLS: &str = r#"{
  "matgraph": 1,
  "name": "Hügel",
  "parameters": { "rough ness": { "default": 0.5, "min": 0, "max": 1, "note": "Of the\nslopes." } },
  "nodes": {
    "grain": { "type": "value_noise" },
    "hills": { "type": "fractal", "source": "@grain", "octaves": 6, "persistence": "$rough ness" }
  },
  "outputs": { "height": "@hills" }
}"#;

fn export(graph: &Graph, target: Target) -> String {
    shader(graph, &Settings::default(), &ShaderOptions::new(target)).unwrap()
}

#[test]
fn every_target_keeps_names_and_repeats_its_bytes() {
    let graph = HILLS.parse().unwrap();
    for target in Target::ALL {
        let text = export(&graph, target);
        assert_eq!(text, export(&HILLS.parse().unwrap(), target));
        for part in ["value_noise_smoother_tiled", "hills_1", "\"rough ness\" Of the slopes."] {
            assert!(text.contains(part), "{target:?} lacks {part}");
        }
        assert!(text.is_ascii() || matches!(target, Target::Three | Target::Html), "{target:?}");
    }
}

#[test]
fn loops_are_written_out_where_that_stays_short_or_is_asked_for() {
    let short = HILLS.replace(r#""octaves": 6"#, r#""octaves": 2"#).parse().unwrap();
    let long = HILLS
        .replace(r#""octaves": 6"#, r#""octaves": 16"#)
        .replace(r#""value_noise""#, r#""bricks""#);
    let long = long.parse().unwrap();
    for target in Target::ALL {
        let options = ShaderOptions { unroll: true, ..ShaderOptions::new(target) };
        let unrolled = shader(&long, &Settings::default(), &options).unwrap();
        assert!(!export(&short, target).contains("turn_1"), "{target:?}");
        assert!(export(&long, target).contains("turn_1 < 16"), "{target:?}");
        assert!(!unrolled.contains("turn_1"), "{target:?}");
    }
}

#[test]
fn whatever_is_declared_is_used() {
    // The caller uses these, or the language does.
    let entries = ["material", "fragment", "vertex"];
    for node in matgraph::nodes::ALL {
        for target in [Target::Glsl, Target::Godot] {
            let text = export(&node.example(), target);
            let lines = || text.lines().map(str::trim).filter(|line| !line.starts_with('/'));
            let is_gap = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
            let words: Vec<&str> = lines().flat_map(|line| line.split(is_gap)).collect();
            for line in lines().filter(|line| line.contains(['=', '('])) {
                let mut parts = line.trim_start_matches("uniform ").split(is_gap);
                let types = ["float", "uint", "bool", "vec2", "vec3", "vec4", "Material", "void"];
                if let (Some(kind), Some(name)) = (parts.next(), parts.next())
                    && types.contains(&kind)
                    && !entries.contains(&name)
                {
                    let uses = words.iter().filter(|&&word| word == name).count();
                    assert!(uses > 1, "{} as {target:?} does not use {name}", node.name);
                }
            }
        }
    }
}

/// A phone takes anything less than `highp` as 16 bits, and `%` of a negative number is undefined.
#[test]
fn glsl_es_asks_for_full_precision_and_takes_no_remainder() {
    for node in matgraph::nodes::ALL {
        let text = export(&Graph { domain: Domain::Tile, ..node.example() }, Target::GlslEs);
        let lines = text.lines().map(str::trim);
        let code: Vec<_> =
            lines.filter(|line| !line.is_empty() && !line.starts_with(['/', '#'])).collect();
        assert_eq!(code[..2], ["precision highp float;", "precision highp int;"], "{}", node.name);
        for word in ["mediump", "lowp", "%"] {
            assert!(!code.concat().contains(word), "{} has {word}", node.name);
        }
    }
}

#[test]
fn settings_become_a_complete_shader_s_defaults() {
    let graph = HILLS.parse().unwrap();
    let export = |name: &str| {
        let parameters = vec![(name.to_owned(), vec![1.25])];
        let settings = Settings { seed: Some(9), parameters, ..Settings::default() };
        shader(&graph, &settings, &ShaderOptions::new(Target::Godot))
    };
    let text = export("rough ness").unwrap();
    assert!(text.contains("uniform uint seed = 9u;"));
    assert!(text.contains("uniform float rough_ness : hint_range(0.0, 1.25) = 1.25;"));
    assert!(!text.contains("ALPHA") && !text.contains("TIME"));
    assert!(matches!(export("smoothness"), Err(Error::Settings(_))));
}

#[test]
fn a_prefix_must_be_able_to_start_a_name() {
    for refused in ["1a", "_a", "a__", "a b", "é", "gl_", "webgl_a"] {
        assert!(refused.parse::<Prefix>().is_err(), "{refused}");
    }
}
