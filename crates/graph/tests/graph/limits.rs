//! Graphs that are long, deep or costly get an answer, not a crash or a hang.

use matgraph::{Graph, Options, Severity, limits};
use serde_json::{Map, Value, json};

use crate::support::*;

/// `first`, then `count` nodes that `link` makes from a wire to the one before.
fn chain(first: Value, count: usize, link: impl Fn(&str) -> Value) -> Value {
    let mut nodes = Map::from_iter([("level_0".to_owned(), first)]);
    nodes.extend((0..count).map(|at| (format!("level_{}", at + 1), link(&format!("@level_{at}")))));
    showing(file("plane", nodes.into()), &format!("@level_{count}"))
}

/// The value and the gradient at the middle, by way of every step from text to samples.
fn on_a_small_stack(file: Value) -> Vec<f32> {
    let work = move || {
        let graph: Graph = graph(&file).to_json().parse().unwrap();
        assert_eq!(graph.problems(), []);
        let program = graph.compile(&Options { gradient: true, ..Options::default() }).unwrap();
        let sampler = matgraph::Sampler::new(&program);
        let results = point(&sampler, &[0.5, 0.5]);
        assert_near(&image(&sampler, 1), &results, 1e-3);
        results
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap()
}

#[test]
fn a_long_chain_of_math_needs_no_stack() {
    let link = |last: &str| json!({ "type": "math", "op": "add", "a": last, "b": "@level_0" });
    let file = chain(json!({ "type": "linear_gradient" }), 10_000, link);
    assert_eq!(on_a_small_stack(file), [5000.5, 10_001.0, 0.0]);
}

#[test]
fn a_long_chain_of_transforms_needs_no_stack() {
    let link = |last: &str| json!({ "type": "transform", "source": last, "translate": [1.0 / 32768.0, 0] });
    let file = chain(json!({ "type": "linear_gradient" }), 10_000, link);
    assert_near(&on_a_small_stack(file), &[0.5 - 10_000.0 / 32768.0, 1.0, 0.0], 1e-6);
}

#[track_caller]
fn assert_refused(file: &Value) {
    // It still loads, so that an editor can open it.
    let graph = graph(file);
    let errors = graph.compile(&Options::default()).unwrap_err().0;
    assert_eq!(errors.len(), 1);
    assert!(errors[0].message.contains("limit"), "{}", errors[0]);
    assert!(errors[0].node().is_some_and(|node| node.starts_with("level_")), "{}", errors[0]);
    let problems = matgraph::file::check(&file.to_string());
    assert!(problems[0].severity == Severity::Error && problems[0].location.is_some());
}

#[test]
fn nested_fractals_are_refused_by_name() {
    let link = |last: &str| json!({ "type": "fractal", "source": last, "octaves": 2 });
    assert_refused(&chain(json!({ "type": "value_noise" }), 20, link));
}

#[test]
fn nested_warps_are_refused_by_name() {
    let link = |last: &str| json!({ "type": "warp", "source": last, "offset": last });
    assert_refused(&chain(json!({ "type": "value_noise" }), 20, link));
}

#[test]
fn using_the_last_level_twice_in_one_place_is_cheap() {
    let link = |last: &str| json!({ "type": "math", "op": "add", "a": last, "b": last });
    let sampler = exact(&chain(json!({ "type": "linear_gradient" }), 40, link));
    assert_eq!(point(&sampler, &[0.5, 0.0]), [2f32.powi(39)]);
}

#[test]
fn groups_that_double_at_each_level_are_refused() {
    let mut file = file("plane", json!({ "out": { "type": "level_25" } }));
    for level in 0..=25 {
        let kind = if level == 0 { "hash".to_owned() } else { format!("level_{}", level - 1) };
        file["groups"][format!("level_{level}")] = json!({ "nodes": { "a": { "type": kind }, "b": { "type": kind } }, "outputs": { "value": "@a" } });
    }
    let errors = file.to_string().parse::<Graph>().unwrap_err().to_string();
    assert!(errors.contains(&format!("limit of {} nodes", limits::NODES)), "{errors}");
}

#[test]
fn huge_and_deep_files_are_refused() {
    let errors = " ".repeat(limits::FILE_BYTES + 1).parse::<Graph>().unwrap_err().to_string();
    assert!(errors.contains("size limit"), "{errors}");
    let deep =
        format!(r#"{{ "matgraph": 1, "editor": {}{} }}"#, "[".repeat(100_000), "]".repeat(100_000));
    let errors = deep.parse::<Graph>().unwrap_err().to_string().to_lowercase();
    assert!(errors.contains("nest"), "{errors}");
}

#[test]
fn a_small_stack_bears_the_deepest_file_and_refuses_a_deeper_one() {
    let nested = |depth: usize, (open, close): (&str, &str)| {
        format!("{}0{}", open.repeat(depth), close.repeat(depth))
    };
    let work = move || {
        for brackets in [("[", "]"), (r#"{"a":"#, "}")] {
            let with_data = |depth| {
                let data = nested(depth - 1, brackets);
                format!(r#"{{ "matgraph": 1, "nodes": {{}}, "outputs": {{}}, "editor": {data} }}"#)
            };
            let graph: Graph = with_data(limits::NESTING).parse().unwrap();
            assert_eq!(matgraph::file::check(&graph.clone().to_json()), []);
            for depth in [limits::NESTING + 1, 500] {
                let problems = matgraph::file::check(&with_data(depth));
                assert!(problems[0].message.contains("limit of 64 levels"), "{}", problems[0]);
            }
            let input = nested(limits::NESTING - 3, brackets);
            let nodes = format!(r#"{{ "a": {{ "type": "math", "a": {input} }} }}"#);
            let text = format!(r#"{{ "matgraph": 1, "nodes": {nodes}, "outputs": {{}} }}"#);
            assert_eq!(matgraph::file::check(&text)[0].input(), Some("a"));
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();

    let mut deepest = file("plane", json!({ "out": { "type": "level_1" } }));
    for level in 1..=limits::GROUP_DEPTH {
        let inner = match level {
            limits::GROUP_DEPTH => "linear_gradient".to_owned(),
            _ => format!("level_{}", level + 1),
        };
        deepest["groups"][format!("level_{level}")] =
            json!({ "nodes": { "it": { "type": inner } }, "outputs": { "value": "@it" } });
    }
    assert_eq!(on_a_small_stack(deepest), [0.5, 1.0, 0.0]);
}

#[test]
fn constants_overflow_as_parameters_and_wires_do() {
    for (op, b, expected) in [
        ("add", json!(0), 0.0),
        ("add", json!("@at.x"), 0.0),
        ("multiply", json!(0.25), 0.0),
        ("multiply", json!("@at.x"), 0.0),
        ("min", json!(3), 3.0),
        ("greater", json!(3e38), 1.0),
    ] {
        for large in [json!(3e38), json!("$large"), json!("@wired")] {
            let mut file = file(
                "plane",
                json!({
                    "at": { "type": "position" },
                    "wired": { "type": "math", "op": "multiply", "a": "@at.y", "b": 3e38 },
                    "sum": { "type": "math", "a": large, "b": 3e38 },
                    "out": { "type": "math", "op": op, "a": "@sum", "b": b },
                }),
            );
            file["parameters"] = json!({ "large": { "default": 3e38 } });
            let sampler = exact(&file);
            assert_eq!(point(&sampler, &[0.5, 0.5]), [expected], "{op} {b} of {large}");
            assert_eq!(image(&sampler, 1), [expected], "{op} {b} of {large}");
        }
    }
}

#[test]
fn a_small_file_of_too_many_nodes_or_values_is_refused_at_the_first_too_many() {
    let nodes: String = (0..limits::NODES + 9).map(|at| format!("\n\"{at}\": {{}},")).collect();
    let values = "\n0,".repeat(limits::VALUES + 9);
    for (text, limit, what) in [
        (format!(r#"{{ "nodes": {{{nodes}"#), limits::NODES, "nodes"),
        (format!(r#"{{ "groups": {{ "a": {{ "nodes": {{{nodes}"#), limits::NODES, "nodes"),
        (format!("[{values}"), limits::VALUES, "values"),
    ] {
        let problem = Graph::draft(&text).unwrap_err().0.remove(0);
        assert!(problem.message.contains(&format!("limit of {limit} {what}")), "{problem}");
        assert!(problem.location.unwrap().line.abs_diff(limit) <= 2);
    }
}

#[test]
fn a_bulky_group_counts_for_what_it_takes_to_write_out() {
    let used_often = |name: &str, inputs: Value| {
        let mut file = chain(json!({ "type": "hash" }), 10_000, |_| json!({ "type": "bulky" }));
        let nodes = json!({ name: { "type": "hash" } });
        file["groups"]["bulky"] =
            json!({ "inputs": inputs, "nodes": nodes, "outputs": { "value": 0 } });
        file.to_string().parse::<Graph>().map(drop).map_err(|errors| errors.to_string())
    };
    assert_eq!(used_often("short", json!({})), Ok(()));
    let many = (0..1000).map(|at| (at.to_string(), json!({ "default": 0 }))).collect();
    for result in [used_often(&"long".repeat(25_000), json!({})), used_often("short", many)] {
        assert!(result.unwrap_err().contains(&format!("limit of {} nodes", limits::NODES)));
    }
}

#[test]
fn a_report_is_short_however_many_and_long_the_errors_are() {
    let stem = "long".repeat(12);
    let dangling = |at| (format!("{stem}{at}"), json!({ "type": "math", "a": format!("@{stem}") }));
    let unknown = (0..300).map(|at| (at.to_string(), json!(0)));
    let wide = Value::from_iter(unknown.chain([("type".to_owned(), json!("math"))]));
    for nodes in [(0..10_000).map(dangling).collect(), json!({ "long".repeat(250_000): wide })] {
        let problems = matgraph::file::check(&file("plane", nodes).to_string());
        assert_eq!(problems.len(), 201);
        assert!(problems.iter().any(|problem| problem.message.contains("more than 200 problems")));
        assert!(problems.iter().any(|problem| problem.help.is_some()));
        assert!(problems.iter().all(|problem| problem.to_string().len() < 4096));
    }
}

#[test]
fn a_long_chain_of_muted_nodes_passes_its_start_to_every_output() {
    let link = |last: &str| json!({ "type": "math", "op": "negate", "a": last, "muted": true });
    let mut file = chain(json!({ "type": "linear_gradient" }), 10_000, link);
    file["outputs"] = (0..10_000).map(|at| (at.to_string(), format!("@level_{at}"))).collect();
    assert_eq!(point(&exact(&file), &[0.25, 0.0]), [0.25; 10_000]);
}

#[test]
fn a_long_chain_is_built_from_either_end_and_cannot_be_closed() {
    for is_backward in [false, true] {
        let mut graph = Graph::default();
        let network = &mut graph.main;
        let ids: Vec<_> =
            (0..10_000).map(|at| network.add_node(&at.to_string(), "math").unwrap()).collect();
        let mut links: Vec<_> = ids.windows(2).collect();
        if is_backward {
            links.reverse();
        }
        for link in links {
            network.set_input(link[1], "a", link[0]).unwrap();
            network.set_input(link[1], "b", 1.0).unwrap();
        }
        assert!(network.set_input(ids[0], "a", ids[9999]).is_err());
        network.set_output("value", ids[9999]).unwrap();
        let sampler = matgraph::Sampler::new(&graph.compile(&Options::default()).unwrap());
        assert_eq!(point(&sampler, &[0.0, 0.0]), [9999.0]);
    }
}

#[test]
fn factors_of_two_axes_do_not_multiply_a_volumes_terms() {
    let mut nodes = json!({ "at": { "type": "position" }, "v0": { "type": "value_noise" } });
    for step in 1..=40 {
        let before = format!("@v{}", step - 1);
        for axis in ["y", "z"] {
            let factor = json!({ "type": "remap", "value": format!("@at.{axis}"), "to": [0.5, 0.5 + 0.001 * f64::from(step)] });
            nodes[format!("{axis}{step}")] = factor;
            nodes[format!("by_{axis}{step}")] = json!({ "type": "math", "op": "multiply", "a": before, "b": format!("@{axis}{step}") });
        }
        nodes[format!("v{step}")] =
            json!({ "type": "math", "a": format!("@by_y{step}"), "b": format!("@by_z{step}") });
    }
    let sampler = exact(
        &json!({ "matgraph": 2, "domain": "volume", "nodes": nodes, "outputs": { "v": "@v40" } }),
    );
    let (on_grid, alone) = (image(&sampler, 1)[0], point(&sampler, &[0.5, 0.5, 0.0])[0]);
    assert!((on_grid - alone).abs() < 1e-4, "{on_grid} and {alone}");
}

#[test]
fn a_slope_that_overflows_on_the_hidden_side_of_a_min_does_not_show() {
    let file = json!({
        "matgraph": 2, "domain": "plane",
        "nodes": {
            "at": { "type": "position" },
            "power": { "type": "math", "op": "multiply", "a": "@at.x", "b": 100 },
            "steep": { "type": "math", "op": "exp", "a": "@power" },
            "noise": { "type": "value_noise" },
            "least": { "type": "math", "op": "min", "a": "@steep", "b": "@noise" },
        },
        "outputs": { "least": "@least", "noise": "@noise" },
    });
    let sampler = graph(&file).sampler(&matgraph::Options::default().with_gradient()).unwrap();
    let found = point(&sampler, &[0.86, 0.3]);
    assert_eq!(found[..3], found[3..]);
    assert_ne!(found[1], 0.0);
}
