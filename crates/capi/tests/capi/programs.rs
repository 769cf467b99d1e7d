//! Programs in C, C++ and C#, built against the libraries and run.

use std::path::{Path, PathBuf};
use std::process::Command;

use matgraph::{Graph, Grid, InstructionSet, Interval, Options, Sampler};
use tempfile::TempDir;

use crate::support::{path, run};

const C: [&str; 2] = ["cc", "-std=c99"];
const CPP: [&str; 2] = ["c++", "-std=c++11"];

#[derive(Clone, Copy)]
enum Link {
    Static,
    Shared,
}

/// Cargo puts the libraries beside the tests that depend on them.
fn libraries() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

fn build([compiler, standard]: [&str; 2], source: &Path, link: Link, folder: &TempDir) -> PathBuf {
    let (mut command, program) = (Command::new(compiler), folder.path().join("program"));
    command.args([
        standard,
        "-Wall",
        "-Wextra",
        "-Wpedantic",
        "-Wconversion",
        "-Werror",
        "-pthread",
    ]);
    command.arg("-Icrates/capi/include").arg(source).arg("-o").arg(&program);
    match link {
        Link::Static => command.arg(libraries().join("libmatgraph_capi.a")).args(["-lm", "-ldl"]),
        Link::Shared => command.arg("-L").arg(libraries()).arg("-lmatgraph_capi"),
    };
    run(&mut command);
    program
}

fn start(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env("LD_LIBRARY_PATH", libraries());
    command
}

fn under_valgrind(program: &Path) -> Vec<u8> {
    let options = ["-q", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=all"];
    let shown = ["--show-leak-kinds=all", "--suppressions=crates/capi/tests/c/valgrind.supp"];
    run(start("valgrind").args(options).args(shown).arg("--num-callers=100").arg(program))
}

fn terrain() -> Sampler {
    let graph = Graph::open(path("examples/terrain.matgraph.json")).unwrap();
    graph.sampler(&Options::output("height").with_gradient()).unwrap()
}

/// What `chunk.c` should write.
fn expected(instruction_set: InstructionSet) -> Vec<u8> {
    let mut sampler = terrain().with_instruction_set(instruction_set);
    sampler.set_seed(7);
    sampler.set_parameter("twist", 0.3).unwrap();
    let grid = Grid::chunk([-3, 5], 0.125, 64);
    let (mut chunk, mut batch) = (vec![0.0; 3 * 65 * 65], vec![0.0; 3 * 1000]);
    sampler.grid(&grid, &mut chunk);
    let points: Vec<_> =
        (0..1000).map(|index| [index as f32 / 256.0, -index as f32 / 64.0]).collect();
    sampler.at_each(&points, &mut batch);
    let single: [f32; 3] = sampler.at(points[9]);
    let bounds: [Interval; 3] = sampler.bounds(grid.region());
    let bounds = bounds.map(|range| [range.low, range.high]);
    bytemuck::cast_slice(&[&chunk.repeat(3), &batch, &single[..], bounds.as_flattened()].concat())
        .to_vec()
}

#[test]
fn c_bakes_the_chunk_that_rust_does() {
    for link in [Link::Static, Link::Shared] {
        let folder = TempDir::new().unwrap();
        let program = build(C, &path("crates/capi/tests/c/chunk.c"), link, &folder);
        assert!(run(&mut start(&program)) == expected(InstructionSet::best()));
    }
}

#[test]
fn wrong_arguments_are_refused_cleanly() {
    let folder = TempDir::new().unwrap();
    let program = build(C, &path("crates/capi/tests/c/misuse.c"), Link::Shared, &folder);
    assert_eq!(run(&mut start(&program)), b"done\n");
}

#[test]
fn images_come_from_memory() {
    let folder = TempDir::new().unwrap();
    let program = build(C, &path("crates/capi/tests/c/images.c"), Link::Shared, &folder);
    assert_eq!(run(&mut start(&program)), b"done\n");
}

#[test]
fn imports_variants_shaders_and_bakes_give_their_formulas() {
    let folder = TempDir::new().unwrap();
    let program = build(C, &path("crates/capi/tests/c/materials.c"), Link::Shared, &folder);
    assert_eq!(run(&mut start(&program)), b"done\n");
}

#[test]
#[ignore = "scripts/check-c installs valgrind and runs this"]
fn nothing_leaks_or_is_read_out_of_bounds() {
    let folder = TempDir::new().unwrap();
    for link in [Link::Static, Link::Shared] {
        let found = under_valgrind(&build(C, &path("crates/capi/tests/c/chunk.c"), link, &folder));
        // valgrind hides AVX-512 from the program, which then picks a narrower set.
        assert!(InstructionSet::available().into_iter().any(|set| found == expected(set)));
    }
    for name in ["misuse", "materials"] {
        let source = path(&format!("crates/capi/tests/c/{name}.c"));
        assert_eq!(under_valgrind(&build(C, &source, Link::Shared, &folder)), b"done\n");
    }
}

/// Saves the manual's example in a language, and gives its path.
fn example(language: &str, name: &str, folder: &TempDir) -> PathBuf {
    let manual = std::fs::read_to_string(path("docs/c.md")).unwrap();
    let (_, rest) = manual.split_once(&format!("```{language}\n")).unwrap();
    std::fs::write(folder.path().join(name), rest.split_once("```").unwrap().0).unwrap();
    folder.path().join(name)
}

fn assert_prints_the_height(command: &mut Command) {
    let [height, _, _] = terrain().at([0.25, 0.75]);
    let printed = String::from_utf8(run(command)).unwrap();
    assert!(printed.starts_with(&format!("height {height:.4}")), "{printed} for {height}");
}

#[test]
fn the_manuals_c_prints_the_height() {
    let folder = TempDir::new().unwrap();
    let program = build(C, &example("c", "main.c", &folder), Link::Shared, &folder);
    assert_prints_the_height(&mut start(program));
}

#[test]
#[ignore = "scripts/check-c installs the compilers and runs this"]
fn the_manuals_cpp_and_csharp_print_the_height() {
    let folder = TempDir::new().unwrap();
    let program = build(CPP, &example("cpp", "main.cpp", &folder), Link::Shared, &folder);
    assert_prints_the_height(&mut start(program));

    let source = example("csharp", "Main.cs", &folder);
    run(Command::new("mcs").arg("-warnaserror").arg(&source));
    assert_prints_the_height(start("mono").env("LC_ALL", "C").arg(source.with_extension("exe")));
}

/// Installs the package in `folder`, and moves it, since nothing in it may depend on its place.
fn install(folder: &TempDir) -> PathBuf {
    let [first, prefix] = ["first", "moved"].map(|name| folder.path().join(name));
    run(Command::new(path("scripts/build-c")).arg(&first).env("LIBRARIES", libraries()));
    std::fs::rename(first, &prefix).unwrap();
    prefix
}

/// Cargo gives tests a search path that holds the shared library.
fn start_alone(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_remove("LD_LIBRARY_PATH");
    command
}

#[test]
#[ignore = "scripts/check-c installs CMake and runs this"]
fn cmake_finds_both_libraries() {
    let folder = TempDir::new().unwrap();
    let (prefix, built) = (install(&folder), folder.path().join("build"));
    example("c", "main.c", &folder);
    let list = example("cmake", "CMakeLists.txt", &folder);
    let text = std::fs::read_to_string(&list).unwrap();
    let configure = |text: &str| {
        std::fs::write(&list, text).unwrap();
        let mut command = Command::new("cmake");
        command.arg("-S").arg(folder.path()).arg("-B").arg(&built);
        command.arg(format!("-DCMAKE_PREFIX_PATH={}", prefix.display()));
        command
    };
    for target in ["matgraph::matgraph", "matgraph::static"] {
        run(&mut configure(&text.replace("matgraph::matgraph", target)));
        run(Command::new("cmake").arg("--build").arg(&built));
        assert_prints_the_height(&mut start_alone(&built.join("game")));
        // The static program, which comes next, must not need it.
        _ = std::fs::remove_file(prefix.join("lib/libmatgraph_capi.so"));
    }
    let refusal = configure(&text.replace("matgraph 0.", "matgraph 9.")).output().unwrap();
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("requested version"));
}

#[test]
#[ignore = "scripts/check-c installs pkg-config and runs this"]
fn pkg_config_finds_both_libraries() {
    let folder = TempDir::new().unwrap();
    let (libraries, program) = (install(&folder).join("lib"), folder.path().join("game"));
    for (package, is_shared) in [("matgraph", true), ("matgraph-static", false)] {
        let mut command = Command::new("pkg-config");
        command.env("PKG_CONFIG_PATH", libraries.join("pkgconfig"));
        command.args(["--cflags", "--libs", &format!("{package} = {}", env!("CARGO_PKG_VERSION"))]);
        let flags = String::from_utf8(run(&mut command)).unwrap();
        let source = example("c", "main.c", &folder);
        run(Command::new("cc").arg(source).args(flags.split_whitespace()).arg("-o").arg(&program));
        assert_prints_the_height(
            start_alone(&program).envs(is_shared.then_some(("LD_LIBRARY_PATH", &libraries))),
        );
    }
}

/// Mono on Linux passes even an ANSI string as UTF-8, so running the example cannot show this.
#[test]
fn the_manuals_csharp_marshals_no_ansi_text() {
    let folder = TempDir::new().unwrap();
    let source = std::fs::read_to_string(example("csharp", "Main.cs", &folder)).unwrap();
    let code = source.replace("const string Library", "");
    assert!(code.contains("UTF8") && !code.contains("Ansi") && !code.contains("string"));
}
