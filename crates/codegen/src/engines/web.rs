//! The targets that run on WebGL 2. Their fixed parts are source files in `web`.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use matgraph::Graph;

use crate::module::geometry_field;
use crate::names::script_string;
use crate::{Surface, lighting};

const DESCRIPTION: &str = include_str!("web/description.js");

/// The line by which a script gets its graph, so that it can be linted as it stands.
const IMPORT: &str = "import { graph } from \"./description.js\";\n";

pub(crate) fn three(graph: &Graph, surface: &Surface) -> String {
    let shaders = [("library", library(graph, surface))];
    let recipe =
        "Keep NAME_buffers.png beside this file. If a bundler moves either, call loadBuffers(url).";
    let textures = surface.atlas.as_ref().map(|atlas| atlas.comment(recipe)).unwrap_or_default();
    let buffers = surface.atlas.as_ref().map(|_| "_buffers.png".to_owned());
    surface.title.clone()
        + &textures
        + &script(include_str!("web/three.js"), graph, surface, &shaders, buffers)
}

pub(crate) fn shadertoy(graph: &Graph, surface: &Surface) -> String {
    format!(
        "{}//\n\
         // Paste this into the Image tab, and drag to turn the view. The parameters are set in\n\
         // default_parameters.\n\n\
         const bool is_sphere = {};\n\
         const bool displace = {};\n\
         const float start_time = {:?};\n\
         {}\n{}{}{}{}{}\n{}",
        surface.title,
        graph.domain.dimensions() == 3,
        surface.has("displacement"),
        surface.time.unwrap_or(0.0),
        relief(surface),
        surface.types,
        surface.defaults,
        surface.functions,
        macros(graph, surface),
        studio(),
        include_str!("web/shadertoy.glsl"),
    )
}

pub(crate) fn html(graph: &Graph, surface: &Surface) -> String {
    let settings = "uniform bool is_sphere;\n".to_owned() + &relief(surface);
    let shaders = [
        ("library", format!("{}{settings}\n{}", library(graph, surface), studio())),
        ("stages", include_str!("web/page.glsl").to_owned()),
    ];
    let textures = surface
        .atlas
        .as_ref()
        .map(|atlas| atlas.comment("That is inside this page."))
        .unwrap_or_default();
    let buffers = surface
        .atlas
        .as_ref()
        .map(|atlas| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(atlas.png())));
    let script = surface.title.clone()
        + &textures
        + &script(include_str!("web/page.js"), graph, surface, &shaders, buffers);
    let inline = format!("<script type=\"module\">\n{script}</script>");
    include_str!("web/page.html")
        .replace("<script type=\"module\" src=\"page.js\"></script>", &inline)
}

/// The lights, the shapes and the camera.
fn studio() -> String {
    lighting::glsl() + "\n" + include_str!("web/studio.glsl")
}

fn library(graph: &Graph, surface: &Surface) -> String {
    format!("{}{}{}{}", surface.types, surface.binding, surface.functions, macros(graph, surface))
}

/// What lets fixed code call the functions in any domain. `ON_SURFACE` gives `Parameters` the geometry.
fn macros(graph: &Graph, surface: &Surface) -> String {
    let place = match graph.domain.dimensions() {
        2 => "#define POSITION vec2\n#define PLACE(position, normal) position\n",
        _ => {
            "#define VOLUME\n#define POSITION vec3\n#define PLACE(position, normal) position, normal\n"
        }
    };
    let assignments = surface
        .geometry
        .iter()
        .map(|&kind| format!(" given.{} = {};", geometry_field(kind), kind.name()));
    format!(
        "{place}#define ON_SURFACE(given, position, normal, color){}\n\n",
        assignments.collect::<String>()
    )
}

fn relief(surface: &Surface) -> String {
    let (low, high) = (surface.relief.start(), surface.relief.end());
    format!("const vec2 relief_range = vec2({low:?}, {high:?}); // Frames the view.\n")
}

/// `source` with the graph's description in place of its import.
fn script(
    source: &str,
    graph: &Graph,
    surface: &Surface,
    shaders: &[(&str, String)],
    buffers: Option<String>,
) -> String {
    let text = |text: &Option<String>| script_string(text.as_deref().unwrap_or_default());
    let (types, _) = DESCRIPTION.split_once("export const").expect("the types come first");
    let mut object = format!(
        "{types}const graph = {{\n  name: {},\n  note: {},\n  isVolume: {},\n  isTransparent: {},\n  \
         isDisplaced: {},\n  seed: {},\n  time: {},\n  loop: {},\n  geometry: {:?},\n  controls: [\n",
        text(&graph.name),
        text(&graph.main.note),
        graph.domain.dimensions() == 3,
        surface.has("opacity"),
        surface.has("displacement"),
        or_null(surface.seed),
        or_null(surface.time),
        or_null(graph.loop_seconds),
        surface.geometry.iter().map(|kind| kind.name()).collect::<Vec<_>>(),
    );
    for control in &surface.controls {
        _ = writeln!(
            object,
            "    {{ name: {}, field: \"{}\", value: {:?}, shown: {:?}, isColor: {}, varies: {}, min: {:?}, max: {:?}, note: {} }},",
            script_string(&control.name),
            control.field,
            control.value,
            control.shown(),
            control.is_color,
            control.varies,
            control.range.start(),
            control.range.end(),
            text(&control.note),
        );
    }
    object += "  ],\n  shaders: {\n";
    for (name, shader) in shaders {
        // Raw, or the escapes in its comments would turn back into what they stand for.
        _ = writeln!(object, "    {name}: String.raw`\n{}\n`,", shader.trim_end());
    }
    source.replacen(IMPORT, &format!("\n{object}  }},\n  buffers: {},\n}};\n", or_null(buffers)), 1)
}

fn or_null(number: Option<impl std::fmt::Debug>) -> String {
    number.map_or("null".to_owned(), |number| format!("{number:?}"))
}
