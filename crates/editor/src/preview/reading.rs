//! The exact value under the pointer.

use matgraph::{Options, Sampler, Slice};
use serde::{Deserialize, Serialize};

use super::at_time;
use crate::scene::{Probe, Signature};
use crate::worker::{Job, Task};

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) probe: Probe,
    pub(crate) slice: Slice,
    pub(crate) time: f64,
    pub(crate) at: [f64; 3],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Reading {
    pub(crate) at: [f64; 3],
    /// The value's parts, and then a float's gradient.
    pub(crate) results: Vec<f32>,
}

#[derive(Default)]
pub(crate) struct Reader {
    compiled: Option<((Signature, Slice), Sampler)>,
}

impl Task for Reader {
    type Request = Request;
    type Reply = Option<Reading>;

    fn run(&mut self, request: Request, job: &dyn Job<Self::Reply>) {
        job.reply(self.read(&request));
    }
}

impl Reader {
    fn read(&mut self, &Request { ref probe, slice, time, at }: &Request) -> Option<Reading> {
        let key = (probe.signature, slice);
        let compile = |gradient| probe.compile(Options { slice, gradient, ..Options::default() });
        let sampler = match self.compiled.take() {
            Some((known, sampler)) if known == key => sampler,
            // The gradient can be what takes a graph over the cost limit.
            _ => compile(true).or_else(|_| compile(false)).ok()?.into(),
        };
        let (_, sampler) = self.compiled.insert((key, sampler));
        sampler.set(&at_time(time)).ok()?;
        let (mut results, parts) =
            (vec![0.0; sampler.program().channels().len()], sampler.point_parts());
        sampler.interleaved_f64(&at[..parts], parts, &mut results);
        Some(Reading { at, results })
    }
}
