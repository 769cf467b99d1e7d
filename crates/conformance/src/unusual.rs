//! Graphs that are awkward to print as shaders.

use matgraph::Domain;
use serde_json::{Value, json};

use crate::cases::Batch;

/// Text that would end a comment, a string, a template or a script if it were let through.
pub const NOTE: &str = "*/ x\n} </script><!-- `${alert(1)}` $& \"größe\" \u{2028}\0 ??/\n#error \\";

/// Keywords, types, macros and functions of the targets, and names that the shaders use themselves.
const WORDS: &str = "smooth TIME größe a_b a_b_1 a-b fn let loop struct f32 vec2f mix floor position \
    time footprint parameters result material Material Parameters main _ __x 1st true 日本語 名前 n \
    n_1 value_noise_smoother finite finite_or_zero precise_sine float3 vec3 uint half length step sample linear \
    line texture sampler2D Texture2D in input filter constant device kernel vertex light gl_Position \
    gl GL_ES PI UV NAN hint_range source_color seed x t_1 normal tangent displace uv_scale sampled \
    is_srgb lerp and constructor __proto__ Pass Technique String Asm deCl CompileShader sampler_state \
    RasterizerOrderedBuffer";

/// A parameter, a node and an output of each awkward name, with awkward notes. `albedo` is their
/// mean.
pub fn names() -> Batch {
    let mut batch = Batch::new("names".to_owned(), Domain::Plane);
    let long = ["a", "b"].map(|end| "long".repeat(40) + end);
    let others = ["a b", "x\n}", "*/ //", "\"", "\\", "\u{2028}fn", "</script>", "`${x}`"];
    let names: Vec<&str> =
        WORDS.split(' ').chain(others).chain(long.iter().map(String::as_str)).collect();
    (batch.file["name"], batch.file["note"]) = (NOTE.into(), NOTE.into());
    let mut mean = json!(0);
    for (index, name) in names.into_iter().enumerate() {
        batch.file["parameters"][name] = json!({ "default": 1 + index % 7, "note": NOTE });
        let frequency = format!("${name}");
        batch.file["nodes"][name] =
            json!({ "type": "hash", "frequency": frequency, "seed": index, "note": NOTE });
        let (wire, step) = (format!("@{name}"), format!("mean {index}"));
        let share = 1.0 / (index + 1) as f64;
        batch.file["nodes"][&step] = json!({ "type": "blend", "a": mean, "b": wire, "t": share });
        (batch.file["outputs"][name], mean) = (wire.into(), format!("@{step}").into());
    }
    // The mean of so many is near one half, which would hide a wrong one.
    batch.file["nodes"]["stretched"] =
        json!({ "type": "remap", "value": mean, "from": [0.4, 0.6] });
    batch.file["outputs"]["albedo"] = "@stretched".into();
    batch.file["outputs"]["displacement"] = 0.01.into();
    batch
}

/// Ramps of 1, 2 and 32 stops. `albedo` is the last.
pub fn ramps() -> Batch {
    let mut batch = Batch::new("ramps".to_owned(), Domain::Tile);
    batch.file["nodes"]["grain"] = json!({ "type": "value_noise" });
    for (count, output) in [(1, "emission"), (2, "other"), (32, "albedo")] {
        let stop = |at: u32| json!([f64::from(at) / 32.0, format!("#{:06x}", at * 0x07_3a_15)]);
        let stops: Value = (0..count).map(stop).collect();
        let name = format!("stops_{count}");
        batch.file["nodes"][&name] = json!({ "type": "ramp", "value": "@grain", "stops": stops });
        batch.file["outputs"][output] = format!("@{name}").into();
    }
    batch
}

/// A graph with no outputs, and one of extreme constants.
pub fn constants() -> [Batch; 2] {
    let extremes = json!({ "height": 3.4e38, "albedo": -0.5, "tiny": 1e-44, "normal": [0, 0, 1] });
    [("nothing", json!({})), ("constants", extremes)].map(|(name, outputs)| {
        let mut batch = Batch::new(name.to_owned(), Domain::Tile);
        batch.file["outputs"] = outputs;
        batch
    })
}
