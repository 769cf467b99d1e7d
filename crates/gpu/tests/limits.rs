//! A graph that a shader cannot safely run is refused.

use matgraph::{Graph, Options};
use matgraph_gpu::{Adapters, DeviceError, Gpu, GpuSampler};

/// The GPU's answer for `count` nodes in a row, each made by `link` from the name of the last.
fn chain(count: usize, link: impl Fn(&str) -> String) -> Result<f32, DeviceError> {
    let links =
        (0..count).map(|index| format!(r#", "n{}": {}"#, index + 1, link(&format!("@n{index}"))));
    let text = format!(
        r#"{{ "matgraph": 1, "domain": "volume", "nodes": {{ "n0": {{ "type": "voronoi" }}{} }}, "outputs": {{ "out": "@n{count}" }} }}"#,
        links.collect::<String>()
    );
    let program = text.parse::<Graph>().unwrap().compile(&Options::default()).unwrap();
    let mut result = [0.0];
    GpuSampler::new(&Gpu::open(Adapters::Any)?, &program).points(&[&[0.3][..]; 3], &mut result)?;
    Ok(result[0])
}

#[test]
fn too_many_turns_are_refused() {
    let fractal =
        |source: &str| format!(r#"{{ "type": "fractal", "source": "{source}", "octaves": 16 }}"#);
    assert!(chain(1, fractal).unwrap() > 0.0);
    assert!(matches!(
        chain(3, fractal),
        Err(DeviceError::TooLarge { what: "operations a sample", .. })
    ));
}

#[test]
fn too_many_instructions_are_refused() {
    let sine = |source: &str| format!(r#"{{ "type": "math", "op": "sin", "a": "{source}" }}"#);
    assert!(matches!(chain(20_000, sine), Err(DeviceError::TooLarge { what: "instructions", .. })));
}
