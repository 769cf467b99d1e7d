//! The GDExtension. Its classes load, sample, bake and write shaders; the materials, the texture
//! and the importer in `addon` are GDScript over them. Comments on classes and their methods are
//! Godot's own help pages, so they are written for GDScript.
//!
//! A method that fails pushes an error to Godot's log, and gives null, an empty value or an `Error`.

mod bake;
mod files;
mod graph;
mod grid;
mod image;
mod report;
mod sampler;
mod settings;
mod shader;
mod values;

#[expect(unsafe_code, reason = "the engine calls in through a C entry point")]
mod entry {
    use godot::prelude::{ExtensionLibrary, gdextension};

    struct Extension;

    // SAFETY: the trait asks that scripts keep to Godot's own rules for objects and threads.
    #[gdextension(entry_symbol = matgraph_init)]
    unsafe impl ExtensionLibrary for Extension {}
}
