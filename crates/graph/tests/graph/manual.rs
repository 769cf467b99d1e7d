//! The graphs in the manual's pages on the language.

use matgraph::Graph;

/// A page's graphs, but for those that need other files.
fn graphs(page: &str) -> Vec<Graph> {
    let blocks = page.split("```json").skip(1).filter_map(|rest| rest.split("```").next());
    blocks.filter(|text| !text.contains("imports")).map(|text| text.parse().unwrap()).collect()
}

#[test]
fn they_have_no_problems_and_few_nodes() {
    let pages = [
        include_str!("../../../../docs/expressions.md"),
        include_str!("../../../../docs/libraries-and-materials.md"),
    ];
    let all: Vec<Graph> = pages.into_iter().flat_map(graphs).collect();
    all.iter().for_each(|graph| assert_eq!(graph.problems(), []));
    assert_eq!(
        all.iter().map(|graph| graph.main.nodes().count()).collect::<Vec<_>>(),
        [2, 2, 1, 7, 4]
    );
}
