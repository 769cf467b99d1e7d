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
        ("1,,2", "not a finite number"),
        ("0,5 0,25", "not a comma"),
        ("0,5;1", "not a comma"),
        ("0,5\t1", "not a comma"),
    ] {
        for (before, number, answers) in [("", 1, ""), ("1 2\r\n\r\n", 3, "1.0 2.0\n")] {
            let outcome = scratch.feed(ECHO, format!("{before}{line}\n5 6\n"));
            assert_eq!((outcome.status, outcome.output.as_str()), (Some(1), answers), "{line}");
            assert!(outcome.messages.contains(&format!("line {number}:")), "{outcome:?}");
            assert!(outcome.messages.contains(cause), "{outcome:?}");
        }
    }
    assert!(scratch.feed(ECHO, "y,x\n1,2\n").messages.contains("in that order"));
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
