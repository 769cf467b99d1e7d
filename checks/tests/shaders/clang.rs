//! Clang compiles the Metal library as C++, against a stand-in for Metal's header, and runs it.
//! Only Apple's compiler could say that it is valid Metal.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use matgraph_checks::programs::{find, run};
use matgraph_codegen::Target;

use crate::libraries::{prepare, require_agreement, write_sources};

/// Builds `native/NAME.cpp` in `folder`, from where it can include files.
pub(crate) fn build(name: &str, folder: &Path, flags: &[&str]) -> PathBuf {
    let (native, program) = (matgraph_checks::home().join("native"), folder.join(name));
    run(Command::new(find("CLANG", &["clang++"]))
        .args(["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"])
        .args([Path::new("-I"), &native, Path::new("-I"), folder, Path::new("-o"), &program])
        .arg(native.join(name).with_extension("cpp"))
        .args(flags));
    program
}

#[test]
fn msl_as_cpp_equals_the_cpu() {
    let folder = prepare("msl");
    let (mut libraries, mut probes) = (String::new(), String::new());
    for (number, path) in
        write_sources(&folder, Target::Msl, "metal", |_, text| text).iter().enumerate()
    {
        _ = writeln!(libraries, "namespace case{number} {{\n#include {path:?}\n}}");
        // Another case, in another namespace, may have the same library.
        let source = std::fs::read_to_string(path).unwrap();
        for guard in source.lines().filter_map(|line| line.strip_prefix("#define ")) {
            _ = writeln!(libraries, "#undef {guard}");
        }
        _ = write!(probes, "case{number}::probe, ");
    }
    let list = format!("{libraries}const Probe PROBES[] = {{{probes}}};\n");
    std::fs::write(folder.join("probes.h"), list).unwrap();
    // A library's signature is fixed, whether or not it needs the time.
    let program = build("run_metal", &folder, &["-Wno-unused-parameter"]);
    run(Command::new(program).current_dir(&folder));
    require_agreement(&folder);
}
