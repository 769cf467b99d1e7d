//! The one lighting model, for the lit preview and for the web exports.
//!
//! `lighting.wgsl` keeps to what GLSL can say too, line for line: every declaration states its type,
//! a function's signature is one line, and it calls only built-ins that both languages have. So the
//! exports keep its names and comments, which a general translator would drop.

use crate::Language;

/// WGSL source that declares `shade(albedo, finish, emission, normal, eye, key)`, which gives a
/// surface's sRGB colour in the studio. Its comments describe the arguments.
pub const LIGHTING: &str = include_str!("lighting.wgsl");

/// [`LIGHTING`] in GLSL.
pub(crate) fn glsl() -> String {
    let text = LIGHTING.lines().map(|line| declaration(line).unwrap_or(line.to_owned()) + "\n");
    let rename = |text: String, width| {
        text.replace(Language::Wgsl.float_type(width), Language::Glsl.float_type(width))
    };
    (1..=4).fold(text.collect(), rename)
}

/// The line with its types before its names, if it declares a function, a constant or a variable.
fn declaration(line: &str) -> Option<String> {
    let typed = |text: &str| text.split_once(": ").map(|(name, kind)| format!("{kind} {name}"));
    let (keyword, rest) = line.trim_start().split_once(' ')?;
    let indent = &line[..line.len() - line.trim_start().len()];
    match keyword {
        "fn" => {
            let (name, rest) = rest.split_once('(')?;
            let (arguments, result) = rest.strip_suffix(" {")?.split_once(") -> ")?;
            let arguments: Vec<_> = arguments.split(", ").map(typed).collect::<Option<_>>()?;
            Some(format!("{result} {name}({}) {{", arguments.join(", ")))
        }
        "const" | "let" | "var" => {
            let (name, value) = rest.split_once(" = ")?;
            let qualifier = if keyword == "const" { "const " } else { "" };
            Some(format!("{indent}{qualifier}{} = {value}", typed(name)?))
        }
        _ => None,
    }
}
