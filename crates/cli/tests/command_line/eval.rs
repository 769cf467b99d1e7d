//! Points in, numbers out.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::scratch::Scratch;

const ECHO: &str = "eval a.json --output place";

fn scratch() -> Scratch {
    Scratch::with(
        json!({ "place": "@at", "square": "@square", "now": "@clock", "tint": "$color" }),
        json!({}),
    )
}

#[test]
fn points_may_be_written_in_many_ways() {
    let scratch = scratch();
    let utf16 = "\u{feff}0.1 -2\r\n3 4\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "0.1 -2\n3 4",
        "  1e-1 \t -2 \n\n\n+3\t4.0\n",
        "\u{feff}x,y\r\n0.1, -2\r\n,\r\n3,4,\r\n",
        "\"X\";\"Y\"\r\"0.1\";\"-2\"\r3;4\r",
        "# east north\n.1 -2\n3 4\n",
        "east north\n0.1\t\t-2\n3,\t4\n",
        "x y\n0.1,-2\n3,4\n",
        "X,Z\n0.1,-2\n3,4\n",
        "y,x\n-2,0.1\n4,3\n",
        "z;y;x\n9;-2;0.1\n9;4;3\n",
        "V U\n-2 0.1\n4 3\n",
        "name,x,normal x,y,note\n\"well, deep\",0.1,7,-2,a;b\ngate,3,7,4\n",
        "\tPosition Y (m)\tPosition X (m)\n0\t-2\t0.1\n1\t4\t3\n",
        "note,x,y\n\"a \"\"b\"\",\r\n\r\n1,2\",0.1,-2\n5\" nail,3,4\n",
        "y (m) x (m)\n-2 0.1\n4 3\n",
        "y\t\tx\n-2\t0.1\n4\t3\n",
        "Survey of 2024,,\nA grid of 10 x 10\nExported,2024-01-05,\n,,\nx,y,\n0.1,-2,first\n3,4,\n",
        "sep=;\nPunkte 1 bis 2\nOst;Nord\n0,1;-2\n3;4\n",
        "0,1;\u{2212}2\n3,000;4\n",
        "0,1\t-2,0\n3,000\t4\n",
        "0,1 -2\n3 4\n",
        "x,y\n\"0,1\",-2\n3,4\n",
    ];
    for input in texts.map(Vec::from).into_iter().chain([utf16]) {
        let outcome = scratch.feed(ECHO, input);
        assert_eq!(
            (outcome.status, outcome.output.as_str()),
            (Some(0), "0.1 -2.0\n3.0 4.0\n"),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_line_that_cannot_be_read_is_named() {
    let scratch = scratch();
    for (line, cause) in [
        ("1", "expected 2 numbers"),
        ("1 2 3", "found 3"),
        ("0,5,0,25", "found 4"),
        ("nan nan", "not a finite number"),
        ("1e39 0", "not a finite number"),
        ("#N/A,1", "not a finite number"),
        ("1,,2", "found 3"),
        (",2", "x is empty"),
        ("0,5;", "found 1"),
        ("1,234\t5", "decimals or thousands"),
        ("\"1,234\",5", "decimals or thousands"),
        ("1.234;0,5", "another decimal mark"),
        ("1.234,5;1", "not a finite number"),
        ("east,1", "not a finite number"),
    ] {
        for (before, number, answers) in [("", 1, ""), ("1 2\r\n\r\n", 3, "1.0 2.0\n")] {
            let outcome = scratch.feed(ECHO, format!("{before}{line}\n5 6\n"));
            assert_eq!((outcome.status, outcome.output.as_str()), (Some(1), answers), "{line}");
            assert!(outcome.messages.contains(&format!("line {number}:")), "{outcome:?}");
            assert!(outcome.messages.contains(cause), "{outcome:?}");
        }
    }
}

#[test]
fn a_table_that_could_be_misread_is_refused() {
    let scratch = scratch();
    for (text, cause) in [
        ("y,height\n1,2\n", "line 1: the header names y, but not each of x, y"),
        ("x,y,X\n1,2,3\n", "line 1: more than one column could be x"),
        ("id,x,y\n7,0.5,\n", "line 2: in `7,0.5,`: the cell for y is empty"),
        ("id x y\n7 0.5\n", "expected 3 columns"),
        ("x,y\n0,5,0,25\n", "expected 2 columns"),
        ("x,y\n#N/A,#N/A\n1,2\n", "line 2:"),
        ("name,x,y\nwell,none,none\ngate,1,2\n", "line 2:"),
        ("0,5;1\n0,5\n", "line 2:"),
        ("0,5;1\n1.234;1\n", "another decimal mark"),
        ("name,x,y\na,1,2\nTotal,1,2\n", "a row of totals"),
        ("name,x,y\n\"a,1,2\nb,1,2\n", "line 2: a quoted cell is never closed"),
        ("Survey 2024\n", "line 1:"),
    ] {
        let outcome = scratch.feed(ECHO, text);
        assert!(
            outcome.status == Some(1) && outcome.messages.contains(cause),
            "{text}: {outcome:?}"
        );
    }
}

#[test]
fn a_vector_is_followed_by_the_gradient_of_each_part() {
    let outputs = json!({ "parts": ["@square", "@at.y", 5] });
    for (domain, point, expected) in [
        ("plane", "3 1", "9.0 1.0 5.0 6.0 0.0 0.0 1.0 0.0 0.0\n"),
        ("volume", "z,x,y\n2,3,1", "9.0 1.0 5.0 6.0 0.0 0.0 0.0 1.0 0.0 0.0 0.0 0.0\n"),
    ] {
        let scratch = Scratch::with(outputs.clone(), json!({ "domain": domain }));
        for backend in ["cpu", "gpu"] {
            let command = format!("eval a.json --output parts --gradient --backend {backend}");
            assert_eq!(scratch.feed(&command, point).output, expected);
        }
    }
}

#[test]
fn flags_change_the_values() {
    let scratch = scratch();
    for (flags, expected) in [
        ("square --gradient", "9.0 6.0 0.0\n"),
        ("square --gradient --backend gpu", "9.0 6.0 0.0\n"),
        ("now --time -1.5", "-1.5\n"),
        ("tint --set color=-1,2,3", "-1.0 2.0 3.0\n"),
        ("tint --set color=[1,2,3]", "1.0 2.0 3.0\n"),
        ("tint --set color=0.5", "0.5 0.5 0.5\n"),
        ("tint --set color=#ff0000", "1.0 0.0 0.0\n"),
    ] {
        assert_eq!(
            scratch.feed(&format!("eval a.json --output {flags}"), "3 1").output,
            expected,
            "{flags}"
        );
    }
}

#[test]
fn many_batches_keep_their_order_and_line_numbers() {
    let lines: String = (0..300_000).map(|index| format!("{index}.0 0.5\r\n")).collect();
    let outcome = scratch().feed(ECHO, format!("{lines}x y\r\n"));
    assert!(outcome.output == lines.replace('\r', ""));
    assert!(outcome.messages.contains("line 300001:"), "{}", outcome.messages);
}

#[test]
fn each_line_is_answered_at_once_until_the_reader_leaves() {
    let scratch = scratch();
    let mut child =
        scratch.command(ECHO).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for line in ["1.0 2.0", "3.0 4.0"] {
        writeln!(input, "{line}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), line);
    }
    drop(answers);
    // A process that another test is starting may hold the pipe open for a moment.
    while writeln!(input, "5 6").is_ok() {}
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_variant_sets_the_parameters_and_set_overrides_it() {
    let (scratch, parameters) =
        (Scratch::new(), json!({ "a": { "default": 1 }, "b": { "default": [2, 3] } }));
    let file = |variants| json!({ "matgraph": 2, "parameters": parameters, "variants": variants, "nodes": {}, "outputs": { "a": "$a", "b": "$b" } });
    scratch.write(
        "a.json",
        file(json!({ "worn out": { "a": 5 }, "wet": { "a": 6, "b": 7 } })).to_string(),
    );
    let shader = scratch.run("shader a.json --target glsl --variant wet --set a=8");
    assert!(
        shader.contains("vec2(7.0, 7.0)") && shader.contains("8.0") && !shader.contains("6.0"),
        "{shader}"
    );
    scratch.expect("bake a.json --out . --variant wett", 1, "did you mean `wet`");
    scratch.write("a.json", file(json!({ "wet": { "c": 1, "a": [1, 2] } })).to_string());
    ["there is no parameter `c`", "not a vector of 2"]
        .into_iter()
        .for_each(|message| scratch.expect("check a.json", 1, message));
}
