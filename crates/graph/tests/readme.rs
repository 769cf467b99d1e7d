//! The README's snippet runs. This is a binary of its own, since it changes the working directory.

#[test]
fn the_snippet_runs() -> Result<(), Box<dyn std::error::Error>> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;

    let graph = matgraph::Graph::open("examples/terrain.matgraph.json")?;
    let terrain = graph.sampler(&matgraph::Options::output("height"))?;
    let [height] = terrain.at([0.25, 0.75]);
    let mut chunk = [0.0; 65 * 65]; // the corners of 64 × 64 cells
    terrain.grid(&matgraph::Grid::chunk([0, 0], 1.0, 64), &mut chunk);

    assert!(height > 0.0 && (chunk[48 * 65 + 16] - height).abs() < 1e-4);

    let readme = std::fs::read_to_string("README.md")?;
    let section = readme.split_once("## In a game").ok_or("the section is gone")?.1;
    let snippet = section.split("```").nth(1).ok_or("the snippet is gone")?;
    let here = include_str!("readme.rs").lines().map(str::trim).skip(6).take(5);
    assert!(snippet.lines().skip(1).eq(here), "the README and this test differ");
    Ok(())
}
