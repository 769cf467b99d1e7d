//! Microsoft's FXC and DXC compile the HLSL, under Wine. `mesa` checks its values.

use std::path::{Path, PathBuf};
use std::process::Command;

use matgraph::Settings;
use matgraph_checks::programs::{find, run};
use matgraph_checks::scratch;
use matgraph_codegen::{ShaderOptions, Target, shader};
use serde_json::json;

use crate::libraries::{CASES, write_sources};
use crate::scenes;

const MAIN: &str = "
float4 main(float4 first : TEXCOORD0, float4 second : TEXCOORD1) : SV_Target {
    return probe(first, second);
}
";

/// For each file, what the compilers that refuse it say.
fn refusals(folder: &Path, files: &[PathBuf]) -> Vec<Vec<String>> {
    let compile = |files: &[PathBuf]| {
        let mut command = Command::new(find("WINE", &["wine"]));
        command.arg(find("COMPILE_HLSL", &["compile_hlsl.exe"])).current_dir(folder);
        run(command.args(files.iter().filter_map(|file| file.file_name())));
    };
    std::thread::scope(|scope| {
        files
            .chunks(files.len().div_ceil(4))
            .for_each(|files| _ = scope.spawn(move || compile(files)));
    });
    let said = |file: &PathBuf, compiler| {
        let text = std::fs::read(file.with_added_extension(compiler)).ok()?;
        Some(format!("{compiler}: {:.400}", String::from_utf8_lossy(&text)))
    };
    let both =
        |file| ["fxc", "dxc"].into_iter().filter_map(|compiler| said(file, compiler)).collect();
    files.iter().map(both).collect()
}

#[test]
#[ignore = "scripts/check-windows installs the compilers and runs this"]
fn every_example_and_node_compiles() {
    let folder = scratch("fxc and dxc");
    let files = write_sources(&folder, Target::Hlsl, "hlsl", |_, text| text + MAIN);
    let mut faults = Vec::new();
    for (number, refusals) in refusals(&folder, &files).iter().enumerate() {
        faults.extend(
            refusals.iter().map(|said| format!("{number}, {}: {said}", CASES[number].name)),
        );
    }
    println!("{} libraries were compiled in {}", files.len(), folder.display());
    crate::require_none(&faults);
}

/// The last two shaders show that these judges can refuse one, and that this FXC has the fault.
#[test]
#[ignore = "scripts/check-windows installs the compilers and runs this"]
fn mirrored_selects_compile() {
    let graph = scenes::graph(json!({
        "domain": "plane",
        "nodes": {
            "at": { "type": "position" },
            "star": { "type": "star" },
            "stars": { "type": "scatter", "source": "@star.mask" },
            "angle": { "type": "math", "op": "atan2", "a": "@at.y", "b": "@at.x" },
        },
        "outputs": { "stars": "@stars", "angle": "@angle" },
    }));
    let library = shader(&graph, &Settings::default(), &ShaderOptions::new(Target::Hlsl)).unwrap();
    let sources = [
        library + "float4 probe(float4 a, float4 b) { Material m = material(a.xy, b.x, b.y); return m.stars + m.angle; }",
        "float4 probe(float4 a, float4 b) { return (b.x < b.y ? -a.x : a.y) / (b.x < b.y ? a.y : -a.x); }".to_owned(),
        "float4 probe(float4 a, float4 b) { return undeclared; }".to_owned(),
    ];
    let folder = scratch("fxc selects");
    let files = [0, 1, 2].map(|number| folder.join(format!("{number}.hlsl")));
    files.iter().zip(sources).for_each(|(file, text)| std::fs::write(file, text + MAIN).unwrap());
    let [ours, plain, broken] = &refusals(&folder, &files)[..] else { panic!("three files") };
    assert!(ours.is_empty(), "{ours:?}");
    assert!(plain.len() == 1 && plain[0].contains("X8000"), "{plain:?}");
    assert_eq!(broken.len(), 2);
}
