//! The `matgraph` program.

mod arguments;
mod commands;
mod console;
mod interrupt;
mod points;
mod profile;
mod progress;
mod source;
mod view;
mod watch;

use std::process::ExitCode;

use clap::Parser;

/// Procedural materials from graphs of noise nodes.
#[derive(Parser)]
#[command(
    name = "matgraph",
    version,
    after_help = "\
Examples:
  matgraph new bricks
  matgraph edit bricks.matgraph.json
  matgraph bake bricks.matgraph.json --out maps --size 2048
  matgraph render bricks.matgraph.json -o bricks.png
  matgraph nodes voronoi

Exit status: 0 done, 1 bad input or failure, 2 wrong usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    matgraph_gpu::hide_lost_device_panics();
    let result = Arguments::parse().command.run();
    interrupt::resume();
    result.map_or_else(
        |error| {
            console::show_error(&error);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
