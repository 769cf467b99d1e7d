//! The report of `bench --profile`.

use std::collections::BTreeMap;

use matgraph::{Graph, Profile, ProfileEntry};
use serde_json::{Value, json};

/// A profile's time, gathered in two ways. Each list has names and shares, from the greatest.
pub(crate) struct Report {
    nanoseconds: f64,
    by_step: Vec<(String, f64)>,
    by_node: Vec<(String, f64)>,
}

impl Report {
    pub(crate) fn new(profile: &Profile, graph: &Graph) -> Self {
        let owners: BTreeMap<usize, &str> =
            graph.main.nodes().map(|(id, node)| (id.index(), node.name())).collect();
        let step = |entry: &ProfileEntry| match entry.rate {
            "" => entry.operation.clone(),
            rate => format!("{}, {rate}", entry.operation),
        };
        let node = |entry: &ProfileEntry| match &entry.node {
            None => format!("({})", entry.operation),
            Some(node) => match owners.get(&node.owner) {
                Some(&group) if group != node.name => format!("{group}/{}", node.name),
                _ => node.name.clone(),
            },
        };
        Self {
            nanoseconds: 1e9 * profile.seconds_per_sample,
            by_step: gathered(profile, step),
            by_node: gathered(profile, node),
        }
    }

    pub(crate) fn json(&self) -> Value {
        let list = |rows: &[(String, f64)]| {
            Value::from_iter(
                rows.iter().map(|(name, share)| json!({ "name": name, "share": share })),
            )
        };
        json!({
            "nanoseconds_per_sample": self.nanoseconds,
            "steps": list(&self.by_step),
            "nodes": list(&self.by_node),
        })
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        for (heading, rows) in [("step", &self.by_step), ("node", &self.by_node)] {
            text += &format!("\n share  ns/sample  {heading}\n");
            for (name, share) in rows {
                let (time, name) = (share * self.nanoseconds, name.escape_debug());
                text += &format!("{:5.1}%  {time:9.3}  {name}\n", 100.0 * share);
            }
        }
        text
    }
}

fn gathered(profile: &Profile, name: impl Fn(&ProfileEntry) -> String) -> Vec<(String, f64)> {
    let mut shares = BTreeMap::new();
    for entry in &profile.entries {
        *shares.entry(name(entry)).or_insert(0.0) += entry.share;
    }
    let mut rows: Vec<_> = shares.into_iter().collect();
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    rows
}
