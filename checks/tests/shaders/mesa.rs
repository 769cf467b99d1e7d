//! Khronos's glslang compiles the GLSL, GLSL ES and HLSL libraries, and Mesa's OpenGL runs them.

use std::path::{Path, PathBuf};
use std::process::Command;

use matgraph_checks::programs::{find, run};
use matgraph_codegen::Target;

use crate::clang;
use crate::libraries::{prepare, require_agreement, write_sources};

const GLSL_MAIN: &str = "
layout(location = 0) in vec4 first;
layout(location = 1) in vec4 second;
void main() { gl_Position = probe(first, second); }
";

const HLSL_MAIN: &str = "
float4 main(float4 first : POSITION, float4 second : TEXCOORD0) : SV_Position {
    return probe(first, second);
}
";

fn glslang() -> Command {
    Command::new(find("GLSLANG", &["glslangValidator"]))
}

/// Runs vertex shaders under `api`, which is `core` or `es`.
fn run_and_compare(folder: &Path, api: &str, shaders: &[PathBuf]) {
    let runner = clang::build("run_opengl", folder, &["-lEGL", "-lGLESv2"]);
    // Optimising a shader takes the software driver far longer than running it.
    run(Command::new(runner).env("GALLIVM_PERF", "nopt").arg(api).args(shaders));
    require_agreement(folder);
}

fn check_glsl(target: Target, version: &str, api: &str) {
    let folder = prepare(target.keyword());
    let wrap = |_: &_, text| format!("#version {version}\n{text}{GLSL_MAIN}");
    let shaders = write_sources(&folder, target, "vert", wrap);
    run(glslang().args(&shaders));
    run_and_compare(&folder, api, &shaders);
}

#[test]
fn glsl_equals_the_cpu() {
    check_glsl(Target::Glsl, "330 core", "core");
}

#[test]
fn glsl_es_equals_the_cpu() {
    check_glsl(Target::GlslEs, "300 es", "es");
}

/// OpenGL gets the SPIR-V that glslang makes of the HLSL by way of SPIRV-Cross.
#[test]
fn hlsl_equals_the_cpu() {
    let folder = prepare("hlsl");
    let translate = |source: &PathBuf| {
        let (binary, shader) = (source.with_extension("spv"), source.with_extension("vert"));
        run(glslang()
            .args(["-D", "-V", "-Od", "-S", "vert", "-e", "main", "-o"])
            .args([&binary, source]));
        let mut cross = Command::new(find("SPIRV_CROSS", &["spirv-cross"]));
        run(cross.arg(&binary).args(["--version", "330", "--output"]).arg(&shader));
        shader
    };
    let sources = write_sources(&folder, Target::Hlsl, "hlsl", |_, text| text + HLSL_MAIN);
    run_and_compare(&folder, "core", &sources.iter().map(translate).collect::<Vec<_>>());
}
