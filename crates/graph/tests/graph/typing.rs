//! Files as people save and type them, as a game reads them and as the editor does.

use matgraph::{Graph, Problems, Severity, file};
use serde_json::{Value, json};

/// In canonical form, so that any other spelling must save as this.
const CLEAN: &str = r##"{
  "matgraph": 2,
  "name": "Камень 石",
  "domain": "plane",
  "seed": 7,
  "parameters": {
    "größe": { "default": 4 }
  },
  "nodes": {
    "岩": { "type": "value_noise", "frequency": "$größe", "interpolation": "b_spline" },
    "hills": { "type": "fractal", "source": "@岩", "octaves": 6, "persistence": 0.25 },
    "tint": { "type": "ramp", "value": "@hills", "stops": [[0, "#aabbcc", "smooth"], [1, 1]] }
  },
  "outputs": {
    "albedo": "@tint"
  }
}
"##;

fn both_ways(bytes: &[u8]) -> [Result<Graph, Problems>; 2] {
    [Graph::from_bytes(bytes), file::decode(bytes).and_then(|text| Graph::draft(&text))]
}

#[track_caller]
fn with(from: &str, to: &str) -> String {
    assert!(CLEAN.contains(from), "{from}");
    CLEAN.replace(from, to)
}

#[test]
fn other_spellings_are_the_clean_file() {
    let texts = [
        format!("\u{feff}{CLEAN}"),
        with("\n", "\r\n"),
        with("\n", "\r"),
        with("\n", ""),
        with("  ", "\t"),
        with("  ", "\u{a0}"),
        with("\"matgraph\": 2,", "").replace("\n}\n", ", \"matgraph\": 2.0 }"),
        with(r#""type": "fractal", "source": "@岩""#, r#""source": "@岩", "type": "fractal""#),
        with("\"octaves\": 6", "\"octaves\": 6.0"),
        with("\"seed\": 7", "\"seed\": 7E0"),
        with("0.25", "2.5e-1"),
        with("\"plane\"", "\" Plane \""),
        with("\"value_noise\"", "\"Value_Noise \""),
        with("\"b_spline\"", "\" B_SPLINE\""),
        with("\"smooth\"", "\"Smooth\""),
        with("\"#aabbcc\"", "\" #ABC \""),
        with("\"@hills\"", "\" @hills \""),
        with("岩", "\\u5ca9"),
    ];
    let windows = format!("\u{feff}{}", with("\n", "\r\n"));
    let wide = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| windows.encode_utf16().flat_map(bytes).collect());
    for bytes in texts.map(String::into_bytes).into_iter().chain(wide) {
        for graph in both_ways(&bytes) {
            assert_eq!(graph.unwrap().to_json(), CLEAN, "{}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn a_slip_is_named_with_its_line() {
    let before_seed = |text: &str| with("\"seed\"", &format!("{text}\"seed\""));
    let cases = [
        (before_seed("// why\n"), "comments", 5),
        (before_seed("/* why */"), "comments", 5),
        (before_seed("# why\n"), "comments", 5),
        (with("\"@tint\"", "\"@tint\","), "trailing comma", 15),
        (with("[1, 1]", "[1, 1,]"), "trailing comma", 12),
        (format!("```json\n{CLEAN}```"), "code fence", 1),
        (format!("Here it is:\n~~~\n{CLEAN}~~~"), "code fence", 1),
        (format!("{CLEAN}```"), "code fence", 18),
        (before_seed("\"seed\": 1,\n"), "duplicate key `seed`", 6),
        (with("\"octaves\": 6", "\"octaves\": 6, \"octaves\": 2"), "duplicate key `octaves`", 11),
        (before_seed("\"author\": \"me\", "), "unknown key `author`", 5),
        (with("\"default\": 4", "\"default\": 4, \"step\": 1"), "unknown key `step`", 7),
        (with("0.25", "0,25"), "decimal comma", 11),
        (with("[1, 1]", "[1, 0,05]"), "decimal comma", 12),
        (with("\"seed\"", "“seed”"), "curly quotes", 5),
        (before_seed("\u{200b}"), "invisible character", 5),
        (format!("{CLEAN}\u{1a}"), "invisible character", 18),
        (before_seed("<<<<<<< ours\n"), "merge conflict", 5),
        (with("0.25", "#aabbcc"), "colour needs quotes", 11),
        (" \n".to_owned(), "empty", 1),
        (CLEAN[..CLEAN.find("ctaves").unwrap()].to_owned(), "cut off", 11),
        (with("\"matgraph\": 2", "\"matgraph\": 3"), "newer", 2),
    ];
    for (text, cause, line) in cases {
        for end in ["\n", "\r\n", "\r"] {
            for result in both_ways(text.replace('\n', end).as_bytes()) {
                let problem = result.expect_err(cause).0.remove(0);
                assert!(problem.message.contains(cause), "{cause} with {end:?}: {problem}");
                assert_eq!(problem.location.unwrap().line, line, "{cause} with {end:?}");
            }
        }
    }
}

#[test]
fn saving_a_draft_keeps_all_that_it_held() {
    let file = json!({
        "$schema": "matgraph.schema.json", "matgraph": 2, "name": "", "note": "two\nlines",
        "domain": "tile", "seed": 3, "loop": -1,
        "parameters": { "unused": { "default": "Soon", "min": 2, "max": 1, "note": "🙂" } },
        "groups": { "Empty": { "note": "n", "inputs": { "a": { "default": "@x" } }, "nodes": {}, "outputs": {} } },
        "nodes": {
            "Rocks": { "type": "Teapot", "Spout": [[1, "@Gone.x"], true], "muted": true, "note": "n" },
            "ring": { "type": "math", "op": "Plus", "a": "@ring", "b": "Rocks", "c": "#GGG" },
        },
        "outputs": { "": "$Nothing", "height": "@ring.wrong" },
        "editor": { "id": u64::MAX, "list": [null, -3, { "a": { "b": { "c": { "d": {} } } } }] },
    });
    let saved = Graph::draft(&file.to_string()).unwrap().to_json();
    assert_eq!(serde_json::from_str::<Value>(&saved).unwrap(), file);
}

#[test]
fn the_editors_floats_keep_every_bit() {
    let mut random = fastrand::Rng::with_seed(1);
    let numbers: Vec<_> = (0..1000).map(|_| (random.f64() * 1000.0).to_string()).collect();
    let editor = format!("\"editor\": [{}]", numbers.join(", "));
    let text = with("\"seed\": 7", &editor);
    assert!(Graph::draft(&text).unwrap().to_json().contains(&editor));
}

#[test]
fn a_name_that_lacks_its_sign_is_recognised_in_any_case() {
    let text = with("\"@hills\"", "\"Hills\"").replace("\"hills\"", "\"Hills\"");
    assert_eq!(file::check(&text)[0].help.as_deref(), Some("did you mean \"@Hills\"?"));
}

#[test]
fn an_output_that_is_nearly_a_known_one_gets_a_warning() {
    assert_eq!(file::check(CLEAN), []);
    for name in ["Albedo", "albedo "] {
        let [problem] = &file::check(&with("albedo", name))[..] else { panic!("{name}") };
        assert_eq!(problem.severity, Severity::Warning);
        assert!(
            problem.to_string().starts_with("line 15")
                && problem.to_string().contains("only `albedo`")
        );
    }
}
