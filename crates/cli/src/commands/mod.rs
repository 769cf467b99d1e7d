//! One file for each command.

mod bake;
mod bench;
mod check;
mod completions;
mod edit;
mod eval;
mod fmt;
mod ir;
mod mesh;
mod new;
mod nodes;
mod pack;
mod render;
mod schema;
mod shader;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    New(new::New),
    Edit(edit::Edit),
    Check(check::Check),
    Eval(eval::Eval),
    Bake(bake::Bake),
    Shader(shader::Shader),
    Mesh(mesh::Mesh),
    Render(render::Render),
    Pack(pack::Pack),
    Bench(bench::Bench),
    Ir(ir::Ir),
    Nodes(nodes::Nodes),
    Schema(schema::Schema),
    Fmt(fmt::Fmt),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        match self {
            Self::New(command) => command.run(),
            Self::Edit(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Bake(command) => command.run(),
            Self::Shader(command) => command.run(),
            Self::Mesh(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Pack(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Ir(command) => command.run(),
            Self::Nodes(command) => command.run(),
            Self::Schema(command) => command.run(),
            Self::Fmt(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
