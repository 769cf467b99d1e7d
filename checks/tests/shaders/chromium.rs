//! Runs a script that drives Chromium.

use std::path::Path;

use matgraph_checks::{Picture, programs};
use serde_json::Value;

/// Runs `browser/SCRIPT` on a scratch folder, with `jobs` in its `jobs.json`.
pub(crate) fn run(script: &str, folder: &Path, jobs: &[Value]) {
    std::fs::write(folder.join("jobs.json"), Value::from(jobs).to_string()).unwrap();
    let mut command = programs::node(&format!("browser/{script}"));
    programs::run(command.arg(programs::chromium()).arg(folder));
}

/// The same, for a script that leaves a picture `NAME.png` for each job.
pub(crate) fn photograph(script: &str, folder: &Path, jobs: &[Value]) -> Vec<Picture> {
    run(script, folder, jobs);
    let path = |job: &Value| folder.join(format!("{}.png", job["name"].as_str().unwrap()));
    jobs.iter().map(|job| Picture::open(&path(job))).collect()
}
