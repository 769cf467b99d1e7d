//! Outside judges of the exported shaders, one a file.

mod chromium;
mod clang;
mod expressions;
mod godot;
mod libraries;
mod mesa;
mod pages;
mod scenes;
mod three;
mod webgpu;
mod windows;

/// Fails with all of the faults, if there are any.
fn require_none(faults: &[String]) {
    let first = &faults[..faults.len().min(60)];
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), first.join("\n"));
}
