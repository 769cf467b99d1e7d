//! Freezes whatever is new: nodes, inputs, keywords, outputs and examples.

use matgraph_conformance::frozen::Archive;

fn main() -> std::io::Result<()> {
    for path in Archive::checked_in().freeze()? {
        println!("{}", path.display());
    }
    Ok(())
}
