//! The graphs in this folder, for programs that have them built in.

/// One graph.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// Its file's path from here, less `.matgraph.json`.
    pub name: &'static str,
    /// The file's text.
    pub text: &'static str,
}

macro_rules! examples {
    ($($name:literal)*) => {
        &[$(Example { name: $name, text: include_str!(concat!($name, ".matgraph.json")) }),*]
    };
}

/// Every example: the materials, and then the studies of a single idea.
pub static ALL: &[Example] = examples! {
    "bricks" "cobblestone" "tiles" "wood_planks" "herringbone_parquet" "roof_tiles"
    "stained_concrete" "asphalt" "marble" "rusty_metal" "panel" "leather"
    "fabric" "honeycomb" "bark" "forest_floor" "mossy_cliff" "cracked_earth"
    "sand_dunes" "lava" "water" "terrain" "eroded_terrain" "planet"
    "animated_fractal" "interpolations" "hash_noise" "sine_waves"
};

/// Graphs for worlds, in the folder `worlds`. Most are in metres, far larger than a tile.
pub static WORLDS: &[Example] =
    examples! { "worlds/voxel_world" "worlds/earth" "worlds/cloud" "worlds/snowy_rock" };

#[test]
fn every_file_is_listed() {
    let files = std::fs::read_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    let mut names: Vec<_> = (files.map(|file| file.unwrap().file_name().into_string().unwrap()))
        .filter_map(|name| Some(name.strip_suffix(".matgraph.json")?.to_owned()))
        .collect();
    let mut listed: Vec<_> = ALL.iter().map(|example| example.name).collect();
    names.sort();
    listed.sort_unstable();
    assert_eq!(names, listed);
}
