//! What an export dialog relies on: progress that only rises, and cancelling at any step.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use matgraph::Graph;
use matgraph_export::{
    Backend, Bake, BakeOptions, Devices, Error, Format, MeshExport, MeshOptions, Preset, Shape,
};

type Progress<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

fn lava() -> Graph {
    include_str!("../../../examples/lava.matgraph.json").parse().unwrap()
}

fn check(write: impl Fn(&Path, Progress) -> Result<(), Error>) {
    let (folder, mut parts) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut note = |part| {
        parts.push(part);
        ControlFlow::Continue(())
    };
    write(folder.path(), &mut note).unwrap();
    assert!(parts.len() > 5 && parts.is_sorted_by(|a, b| *a <= b + 1e-9), "{parts:?}");
    assert_eq!((parts[0], parts[parts.len() - 1]), (0.0, 1.0));

    for last in 0..parts.len() - 1 {
        let (folder, mut steps) = (tempfile::tempdir().unwrap(), 0..last);
        let mut cancel =
            |_| steps.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
        assert!(matches!(write(folder.path(), &mut cancel), Err(Error::Cancelled)));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

#[test]
fn of_a_texture_set() {
    let (preset, format) = (Some(Preset::Godot), Some(Format::Ktx2));
    let options = BakeOptions { preset, format, ..BakeOptions::new([4096, 160]) };
    let bake = Bake::new(&lava(), "lava", &options).unwrap();
    // On one thread, that is several bands.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        check(|folder, progress| {
            bake.write(folder, &Devices::new(Backend::Cpu), progress).map(drop)
        });
    });
}

#[test]
fn of_a_mesh() {
    let options = MeshOptions { subdivisions: 4, texture_size: 8, ..MeshOptions::new(Shape::Cube) };
    let mesh = MeshExport::new(&lava(), "lava", &options).unwrap();
    check(|folder, progress| {
        mesh.write(&folder.join("a.glb"), &Devices::new(Backend::Cpu), progress)
    });
}
