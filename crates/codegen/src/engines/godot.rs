//! A spatial shader for Godot 4.

use std::fmt::Write;

use matgraph::Graph;
use matgraph::program::Geometry;
use rustc_hash::FxHashSet;

use crate::Language::Godot;
use crate::module::{geometry_field, remark};
use crate::names::identifiers;
use crate::reserved::is_reserved;
use crate::{Control, Surface};

const ENCODE: &str = "\
// The Compatibility renderer takes its colours in sRGB.
vec3 engine_color(vec3 linear_color, bool is_srgb) {
    vec3 curve = 1.055 * pow(linear_color, vec3(1.0 / 2.4)) - 0.055;
    vec3 encoded = mix(curve, 12.92 * linear_color, lessThan(linear_color, vec3(0.0031308)));
    return is_srgb ? encoded : linear_color;
}

";

const DECODE: &str = "\
// The Compatibility renderer leaves colour uniforms in sRGB.
vec3 graph_color(vec3 encoded, bool is_srgb) {
    vec3 curve = pow((abs(encoded) + 0.055) / 1.055, vec3(2.4));
    return is_srgb ? mix(curve, encoded / 12.92, lessThan(encoded, vec3(0.04045))) : encoded;
}

";

const RECIPE: &str = "\
Use the material that is written beside this file, NAME.gdshader.tres. It sets `buffers` to
NAME_buffers.png, which must keep its import settings.";

/// Where a vertex is: for a volume in the space that it is sampled in, and else in the world.
const VOLUME_PLACE: &str =
    "    surface_position = world_space ? (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz : VERTEX;
    surface_normal = world_space ? MODEL_NORMAL_MATRIX * NORMAL : NORMAL;
";
const FLAT_PLACE: &str = "    surface_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
    surface_normal = MODEL_NORMAL_MATRIX * NORMAL;
";

/// What takes the graph's normal to the view.
const VOLUME_FRAME: &str =
    "    volume_to_view = world_space ? mat3(VIEW_MATRIX) : MODELVIEW_NORMAL_MATRIX;\n";
const FLAT_FRAME: &str = "    if (world_space) {
        mat3 from_world = inverse(mat3(MODEL_MATRIX));
        TANGENT = normalize(from_world[0] - NORMAL * dot(NORMAL, from_world[0]) + 1e-6);
        BINORMAL = -normalize(from_world[2] - NORMAL * dot(NORMAL, from_world[2]) + 1e-6);
    }
";

/// What each output sets, but for a volume's normal. Any use of `ALPHA` makes a material
/// transparent, so each line is there only for a graph with that output.
const ASSIGNMENTS: [(&str, &str); 5] = [
    ("opacity", "ALPHA = clamp(sampled.opacity, 0.0, 1.0);"),
    ("metallic", "METALLIC = clamp(sampled.metallic, 0.0, 1.0);"),
    ("ao", "AO = clamp(sampled.ao, 0.0, 1.0);"),
    ("emission", "EMISSION = engine_color(max(sampled.emission, 0.0), OUTPUT_IS_SRGB);"),
    ("normal", "NORMAL_MAP = 0.5 + 0.5 * sampled.normal;"),
];

pub(crate) fn godot(graph: &Graph, surface: &Surface) -> String {
    let settings = settings(graph, surface);
    let mut helpers = ENCODE.to_owned() + &clock(graph, surface);
    if has_colors(surface) {
        helpers += DECODE;
    }
    let stages = stages(graph, surface);

    // A uniform's name must be used for nothing else.
    let code = [&surface.binding, &surface.functions, &settings, &helpers, &stages];
    let used: FxHashSet<&str> = code.into_iter().flat_map(|text| words(text)).collect();
    let is_taken = |name: &str| used.contains(name) || is_reserved(Godot, name);
    // A suffix, unlike the next free number, stays the same as the graph's nodes change.
    let wish = |Control { field, .. }: &Control| {
        if is_taken(field) { format!("{field}_parameter") } else { field.clone() }
    };
    let wishes: Vec<String> = surface.controls.iter().map(wish).collect();
    let names = identifiers(wishes.iter().map(String::as_str), is_taken);

    let seed = surface
        .seed
        .map(|seed| format!("/** Varies the whole material. */\nuniform uint seed = {seed}u;\n"));
    let mut uniforms = seed.unwrap_or_default();
    let mut gather = "    Parameters parameters;\n".to_owned();
    _ = writeln!(
        gather,
        "    parameters.seed = {};",
        if surface.seed.is_some() { "seed" } else { "0u" }
    );
    for (control, name) in surface.controls.iter().zip(&names) {
        uniforms += &uniform(control, name);
        let value = match (control.is_color, control.value.len()) {
            (false, _) => name.clone(),
            (true, 3) => format!("graph_color({name}, is_srgb)"),
            (true, _) => format!("vec4(graph_color({name}.rgb, is_srgb), {name}.a)"),
        };
        _ = writeln!(gather, "    parameters.{} = {value};", control.field);
    }
    gather += "    return parameters;\n";
    let flag = has_colors(surface).then_some(("is_srgb", "bool"));
    let gather = Godot.function("graph_parameters", flag.as_slice(), "Parameters", &gather);

    let needs = match graph.domain.dimensions() {
        2 => "The mesh needs UVs and tangents.",
        _ => "It fills the object's own space, and needs no UVs.",
    };
    let transparency = if surface.has("opacity") { ", depth_prepass_alpha" } else { "" };
    format!(
        "{}//\n// Give this to a ShaderMaterial. {needs}\n{}\n\
         shader_type spatial;\n\
         render_mode diffuse_burley, specular_schlick_ggx{transparency};\n\n\
         {uniforms}\n{settings}\n{}{}{}{helpers}{gather}{stages}",
        surface.title,
        surface.atlas.as_ref().map(|atlas| atlas.comment(RECIPE)).unwrap_or_default(),
        surface.types,
        surface.binding,
        surface.functions,
    )
}

fn has_colors(surface: &Surface) -> bool {
    surface.controls.iter().any(|control| control.is_color)
}

/// The names in `code`, less those in comments and those of fields.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with('/'));
    let is_inside = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
    let paths = lines.flat_map(move |line| line.split(move |letter| !is_inside(letter)));
    paths.filter_map(|path| path.split('.').next())
}

/// A uniform's default must be a plain literal.
fn literal(parts: &[f32]) -> String {
    let numbers: Vec<String> = parts.iter().map(|part| format!("{part:?}")).collect();
    match numbers.as_slice() {
        [only] => only.clone(),
        _ => format!("{}({})", Godot.float_type(parts.len()), numbers.join(", ")),
    }
}

fn uniform(control: &Control, name: &str) -> String {
    let (low, high) = (control.range.start(), control.range.end());
    let hint = if control.is_color {
        " : source_color".to_owned()
    } else if control.is_ranged && control.value.len() == 1 {
        // The default step, a thousandth, is too coarse for a narrow range.
        let step = if high - low < 0.1 { ", 0.00001" } else { "" };
        format!(" : hint_range({low:?}, {high:?}{step})")
    } else {
        String::new()
    };
    let tooltip = remark(&control.name, name, control.note.as_deref());
    format!(
        "{}uniform {} {name}{hint} = {};\n",
        tooltip.map(|tooltip| format!("/** {tooltip} */\n")).unwrap_or_default(),
        Godot.float_type(control.value.len()),
        literal(&control.shown()),
    )
}

/// The uniforms that are not the graph's own, and the varyings.
fn settings(graph: &Graph, surface: &Surface) -> String {
    let mut text = "group_uniforms Placement;\n".to_owned();
    text += "/** Lays the graph in the world, a 2D one along x and z, so that meshes join up. */\n\
             uniform bool world_space = false;\n";
    if varying(surface).next().is_some() {
        text += "/** Takes the parameters that vary from the mesh's CUSTOM0 to CUSTOM3, in their order. */\n\
                 uniform bool from_vertices = false;\n";
    }
    text += match graph.domain.dimensions() {
        2 => "uniform vec2 uv_scale = vec2(1.0);\nuniform vec2 uv_offset = vec2(0.0);\n",
        _ => "uniform float position_scale = 1.0;\nuniform vec3 position_offset = vec3(0.0);\n",
    };
    if let Some(time) = surface.time {
        _ = writeln!(
            text,
            "\ngroup_uniforms Animation;\n\
             /** Set this to 0 to drive time_offset from a script. */\n\
             uniform float time_scale = 1.0;\n\
             uniform float time_offset = {time:?};"
        );
    }
    if surface.has("displacement") {
        text += "\ngroup_uniforms Displacement;\n\
                 /** Moves the vertices along their normals, which needs a finely divided mesh. */\n\
                 uniform bool displace = true;\n\
                 /** The length on the mesh of one unit of the material. */\n\
                 uniform float displacement_scale = 1.0;\n\
                 /** In units of the material. Finer relief does not move the vertices. */\n\
                 uniform float vertex_spacing : hint_range(0.0, 0.1) = 0.004;\n";
    }
    text += "\nvarying vec3 surface_position;\nvarying vec3 surface_normal;\n";
    if graph.domain.dimensions() == 3 && surface.has("normal") {
        text += "varying mat3 volume_to_view;\n";
    }
    varying(surface).for_each(|(slot, _)| _ = writeln!(text, "varying vec4 from_vertex{slot};"));
    text
}

/// The parameters that a mesh can give, each with the number of its `CUSTOM`.
fn varying(surface: &Surface) -> impl Iterator<Item = (usize, &Control)> {
    surface.controls.iter().filter(|control| control.varies).take(4).enumerate()
}

/// The statements that declare `parameters`, as they are at a vertex or a pixel.
fn parameters_here(surface: &Surface) -> Vec<String> {
    let flag = if has_colors(surface) { "OUTPUT_IS_SRGB" } else { "" };
    let mut lines = vec![format!("Parameters parameters = graph_parameters({flag});")];
    for &kind in &surface.geometry {
        let value = match kind {
            Geometry::Position => "surface_position",
            Geometry::Normal => "normalize(surface_normal)",
            Geometry::Color => "COLOR",
        };
        lines.push(format!("parameters.{} = {value};", geometry_field(kind)));
    }
    for (slot, Control { field, value, .. }) in varying(surface) {
        lines.push(format!(
            "parameters.{field} = from_vertices ? from_vertex{slot}.{} : parameters.{field};",
            &"xyzw"[..value.len()]
        ));
    }
    lines
}

/// The function `graph_time`, if anything moves.
fn clock(graph: &Graph, surface: &Surface) -> String {
    let (comment, body) = match (surface.time, graph.loop_seconds) {
        (None, _) => return String::new(),
        (Some(_), None) => (
            "// TIME starts again each hour, and the pattern then jumps. A graph with a `loop` does not.\n",
            "    return TIME * time_scale + time_offset;\n".to_owned(),
        ),
        (Some(_), Some(span)) => (
            "// TIME starts again each hour, so the pace changes by at most 5% to fit whole loops into one.\n",
            format!(
                "    float loop_seconds = {:?};\n    \
                 float loops_an_hour = 3600.0 * time_scale / loop_seconds;\n    \
                 loops_an_hour = abs(loops_an_hour) < 10.0 ? loops_an_hour : round(loops_an_hour);\n    \
                 return fract(TIME / 3600.0 * loops_an_hour) * loop_seconds + time_offset;\n",
                span as f32
            ),
        ),
    };
    comment.to_owned() + &Godot.function("graph_time", &[], "float", &body)
}

fn stages(graph: &Graph, surface: &Surface) -> String {
    let is_volume = graph.domain.dimensions() == 3;
    let vector = Godot.float_type(graph.domain.dimensions());
    let (position, normal) = match is_volume {
        true => {
            ("surface_position * position_scale + position_offset", "normalize(surface_normal), ")
        }
        false => ("(world_space ? surface_position.xz : UV) * uv_scale + uv_offset", ""),
    };
    let time = if surface.time.is_some() { "graph_time()" } else { "0.0" };
    let parameters = |indent: &str| parameters_here(surface).join(&format!("\n{indent}"));
    let call = |function: &str, footprint: &str| {
        format!("{function}(position, {normal}{time}, {footprint}, parameters)")
    };

    let mut vertex = if is_volume { VOLUME_PLACE } else { FLAT_PLACE }.to_owned();
    if surface.has("normal") {
        vertex += if is_volume { VOLUME_FRAME } else { FLAT_FRAME };
    }
    varying(surface)
        .for_each(|(slot, _)| _ = writeln!(vertex, "    from_vertex{slot} = CUSTOM{slot};"));
    if surface.has("displacement") {
        _ = writeln!(
            vertex,
            "    if (displace) {{\n        \
             {vector} position = {position};\n        \
             {}\n        \
             VERTEX += NORMAL * displacement_scale * {};\n    }}",
            parameters("        "),
            call("displacement_at", &format!("{vector}(vertex_spacing)"))
        );
    }

    let mut fragment = format!(
        "    {vector} position = {position};\n    \
         {vector} footprint = sqrt(dFdx(position) * dFdx(position) + dFdy(position) * dFdy(position));\n    \
         {}\n    \
         Material sampled = {};\n    \
         ALBEDO = engine_color(clamp(sampled.albedo, 0.0, 1.0), OUTPUT_IS_SRGB);\n    \
         ROUGHNESS = clamp(sampled.roughness, 0.0, 1.0);\n",
        parameters("    "),
        call("material_at", "footprint")
    );
    for (output, assignment) in ASSIGNMENTS.into_iter().filter(|(output, _)| surface.has(output)) {
        let bent = "NORMAL = normalize(volume_to_view * sampled.normal);";
        _ = writeln!(
            fragment,
            "    {}",
            if is_volume && output == "normal" { bent } else { assignment }
        );
    }
    let stages = [("vertex", vertex), ("fragment", fragment)].into_iter();
    let text: String =
        stages.map(|(name, body)| Godot.function(name, &[], "void", &body)).collect();
    text.trim_end().to_owned() + "\n"
}
