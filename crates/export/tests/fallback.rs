//! What becomes of a job when the GPU fails in the middle of it.

use matgraph::{Graph, Options};
use matgraph_export::{Backend, Devices, Error, Evaluator, Workload};
use matgraph_gpu::DeviceError;

/// `auto` never takes a software adapter, so the job itself reports the failure.
#[test]
fn only_auto_starts_again_on_the_cpu() {
    let text = r#"{ "matgraph": 1, "nodes": {}, "outputs": { "height": 0.5 } }"#;
    let program = text.parse::<Graph>().unwrap().compile(&Options::default()).unwrap();
    let run = |backend| {
        let mut failure = Some(DeviceError::Failed("lost".to_owned()));
        Devices::new(backend).run(&program, Workload::Points(1), |evaluator| {
            failure
                .take()
                .map_or(Ok(matches!(evaluator, Evaluator::Cpu(_))), |error| Err(error.into()))
        })
    };
    assert!(matches!(run(Backend::Auto), Ok(true)));
    assert!(matches!(run(Backend::Gpu), Err(Error::Device(DeviceError::Failed(_)))));
}
