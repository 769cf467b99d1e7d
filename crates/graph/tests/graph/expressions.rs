//! The `expression` node. `checks` holds the language itself to a real compiler.

use matgraph::{Graph, Options, Problem, file};
use serde_json::{Value, json};

use crate::support::*;

fn code(domain: &str, code: &str) -> Value {
    file(domain, json!({ "out": { "type": "expression", "code": code } }))
}

fn error(text: &str) -> Problem {
    file::check(&code("plane", text).to_string()).remove(0)
}

#[test]
fn code_lowers_to_the_program_of_the_same_nodes() {
    let nodes = file(
        "plane",
        json!({
            "at": { "type": "position" },
            "moved": { "type": "math", "op": "subtract", "a": "@at.y", "b": 0.5 },
            "out": { "type": "math", "op": "abs", "a": "@moved" },
        }),
    );
    let [nodes, code] = [nodes, code("plane", "abs(position.y - 0.5)")]
        .map(|it| graph(&it).compile(&Options::default().with_gradient()).unwrap());
    let operations = |it: &matgraph::Program| {
        it.code().values().map(|value| it.code()[value].op).collect::<Vec<_>>()
    };
    assert_eq!(operations(&nodes), operations(&code));
}

#[test]
fn noises_are_the_nodes_at_a_frequency_of_one() {
    for domain in ["plane", "volume"] {
        for name in ["hash", "value_noise", "gradient_noise", "simplex_noise"] {
            for (seed, argument) in [(0, ""), (12, ", 12")] {
                let node =
                    file(domain, json!({ "out": { "type": name, "frequency": 1, "seed": seed } }));
                let [expected, found] =
                    [node, code(domain, &format!("{name}(position{argument})"))]
                        .map(|it| scattered(exact(&it), 500, 0.0));
                assert_near(&found, &expected, 1e-6);
            }
        }
    }
}

#[test]
fn a_call_samples_an_input_and_gradient_is_its_slope() {
    let with =
        |out: Value| file("tile", json!({ "grain": { "type": "gradient_noise" }, "out": out }));
    let pairs = [
        (
            "grain(position + vec2(0.1, 0.2))",
            json!({ "type": "warp", "source": "@grain", "offset": [0.1, 0.2], "amount": 1 }),
        ),
        ("gradient(grain)", json!({ "type": "derivative", "value": "@grain" })),
    ];
    for (code, node) in pairs {
        let code = with(json!({ "type": "expression", "code": code, "grain": "@grain" }));
        assert_near(&image(&exact(&code), 40), &image(&exact(&with(node)), 40), 1e-4);
        assert_eq!(graph(&code).problems(), []);
    }
}

#[test]
fn normals_and_bounds_hold_through_branches_and_loops() {
    let text = "float sum = 0.0; for (int i = 1; i <= 3; i++) { if (position.x < 0.0) break; sum += sin(position.x * float(i)); } return sum;";
    let sampler = graph(&code("plane", text)).sampler(&Options::default().with_gradient()).unwrap();
    let slope: f32 = (1..=3).map(|turn| turn as f32 * (0.4 * turn as f32).cos()).sum();
    assert_near(&point(&sampler, &[0.4, 0.0])[1..], &[slope, 0.0], 1e-5);
    assert_near(&point(&sampler, &[-0.4, 0.0]), &[0.0; 3], 0.0);
    let bounds = sampler
        .program()
        .bounds(&matgraph::Uniforms::defaults(sampler.program()), [matgraph::Interval::ALL; 3])[0];
    assert!(bounds.low >= -3.01 && bounds.high <= 3.01, "{bounds:?}");
}

#[test]
fn errors_name_their_place_and_cause() {
    for (text, at, words) in [
        (
            "float a = 1.0;\nreturn smoothstp(0., 1., a);",
            "smoothstp",
            "line 2, column 8 of the code; did you mean `smoothstep`?",
        ),
        ("float a = 1.0\nreturn a;", "1.0", "`;` is missing"),
        ("vec2 p = position; return p.z;", "p.z", "`vec2` has no such part"),
        ("vec3 c = position; return c;", "position", "vec3"),
        ("flaot a = 1.0; return a;", "flaot", "did you mean `float`?"),
        ("uv.x", "uv", "`position`"),
        ("float f(float x) { return f(x); } return f(1.0);", "f(x)", "recursion"),
        (
            "float s = 0.; for (int i = 0; float(i) < position.x; i++) s++; return s;",
            "for",
            "no bound",
        ),
        ("float s = 0.; while (true) s++; return s;", "while", "no bound"),
        ("texture(tex, position)", "texture", "textures are not supported"),
        ("int(position.x) & 3", "&", "bit operations"),
        ("const float a = 1.; a = 2.; return a;", "a", "const"),
        ("position.x − 1.0", "−", "plain `-`"),
    ] {
        let problem = error(text);
        let marked = &text[problem.code.clone().unwrap_or_else(|| panic!("{problem}"))];
        assert!(
            marked.starts_with(at) && problem.to_string().contains(words),
            "{text}: `{marked}`: {problem}"
        );
    }
}

#[test]
fn an_error_points_into_its_line_of_the_file() {
    let text = r#"{ "matgraph": 2, "outputs": {}, "nodes": { "a": { "type": "expression", "code": [
"float b = 1.0; // \"é\"",
"\treturn b + oops;"
] } } }"#;
    let place = file::check(text).remove(0).location.unwrap();
    assert_eq!((place.line, place.column, &text[place.span]), (3, 15, "oops"));
}

#[test]
fn code_past_a_limit_is_refused() {
    let doubling: String = (1..40)
        .map(|level| {
            format!("float f{level}(float x) {{ return f{0}(x) + f{0}(x + 1.); }}\n", level - 1)
        })
        .collect();
    let macros: String =
        (1..40).map(|level| format!("#define M{level} M{0} + M{0}\n", level - 1)).collect();
    for text in [
        format!("{}1.0{}", "(".repeat(50_000), ")".repeat(50_000)),
        format!("{}1.0", "-".repeat(50_001)),
        format!("1.0{}", " + 1.0".repeat(150_000)),
        format!("{}return 1.0;", "if (time > 0.) ".repeat(5000)),
        format!("float f0(float x) {{ return sin(x); }}\n{doubling}return f39(time);"),
        format!("#define M0 1.0\n{macros}M39"),
        "float s = time; for (int i = 0; i < 999; i++) for (int j = 0; j < 999; j++) s = sin(s); return s;".to_owned(),
        "float all[99999999]; return 1.0;".to_owned(),
    ] {
        let message = error(&text).to_string();
        assert!(message.contains("limit") || message.contains("1024"), "{}: {message}", &text[..20]);
    }
}

#[test]
fn code_is_saved_as_it_was_typed() {
    for text in ["", "@a", "#define A 1.\nA", "$b\n\n\t\"#ff0000\"\r\n", "#ff0000"] {
        let saved = Graph::draft(&code("tile", text).to_string()).unwrap().to_json();
        let again = Graph::draft(&saved).unwrap();
        assert_eq!(
            again.main.nodes().next().unwrap().1.inputs()["code"],
            matgraph::Input::Keyword(text.to_owned())
        );
    }
}

#[test]
fn a_tile_warns_of_code_that_may_not_repeat() {
    assert!(graph(&code("tile", "position.x")).problems()[0].message.contains("repeat"));
    assert_eq!(graph(&code("plane", "position.x")).problems(), []);
}
