//! What becomes of a job when the GPU fails in the middle of it.

use matgraph::{Graph, Options, Program, Sampler};
use matgraph_bake::{
    Accelerator, Backend, Cpu, DeviceError, Devices, Evaluator, Threads, Workload,
};

#[derive(Debug)]
struct Interpreted;

impl Accelerator for Interpreted {
    fn open() -> Result<Self, DeviceError> {
        Ok(Self)
    }

    fn is_software(&self) -> bool {
        true
    }

    fn evaluator(&self, program: &Program) -> Box<dyn Evaluator> {
        Box::new(Cpu::new(Sampler::new(program), Threads::Caller))
    }
}

/// `auto` never takes a software adapter, so the job itself reports the failure.
#[test]
fn only_auto_starts_again_on_the_cpu() {
    let text = r#"{ "matgraph": 1, "nodes": {}, "outputs": { "height": 0.5 } }"#;
    let program = text.parse::<Graph>().unwrap().compile(&Options::default()).unwrap();
    let lost = DeviceError::Failed("lost".to_owned());
    let run = |backend| {
        let mut failure = Some(lost.clone());
        Devices::<Interpreted>::new(backend).run(&program, Workload::Points(1), |evaluator| {
            failure.take().map_or(Ok(evaluator.cpu().is_none()), Err)
        })
    };
    assert_eq!(run(Backend::Auto), Ok(false));
    assert_eq!(run(Backend::Gpu), Err(lost.clone()));
}
