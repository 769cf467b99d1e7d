//! Golden values. Nothing here may change, or they all would.
//!
//! A file has a line for each output: four numbers for each domain, a tab and the output's name. A
//! number is the mean of asinh(value) over `SAMPLES` points, at which a vector's parts take turns.
//! The asinh keeps one huge value from hiding the others.

use matgraph::{Graph, InstructionSet, Options, Sampler, Settings, Uniforms};

const SAMPLES: usize = 48;
/// Seconds. Past the end of the frozen loops, so that they wrap.
const TIME: f64 = 13.3;
/// How far a mean may move beside its doubt: a few roundings of a value near 1.
const TOLERANCE: f64 = 1e-6;
/// How far rounding may move a point.
const NUDGE: f64 = 2.5e-7;

/// The doubt of a few points on steps. With more, a picture that turned to static would excuse itself.
const MOST_DOUBT: f64 = 0.1;

/// Each number's view: the start and the side of the cube that it samples, and a pixel's width.
const VIEWS: [(f64, f64, f32); 4] =
    [(0.0, 1.0, 0.0), (-1.0, 2.5, 0.0), (0.0, 1.0, 1.0 / 32.0), (-1.0, 2.5, 1.0 / 256.0)];

/// One number, as the engine gives it now.
struct Mean {
    value: f64,
    /// How much of it depends on rounding, as where a point lies on a step.
    doubt: f64,
}

impl Mean {
    fn may_be(&self, golden: f64) -> bool {
        self.doubt < MOST_DOUBT && (golden - self.value).abs() <= TOLERANCE + self.doubt
    }
}

/// The text of the golden file for a graph in each of its domains.
pub(super) fn text(graphs: &[Graph]) -> String {
    let line = |(name, means): (&String, Vec<Mean>)| {
        let numbers: Vec<_> = means.iter().map(|mean| format!("{:.7}", mean.value)).collect();
        format!("{}\t{name}\n", numbers.join(" ").replace("0.0000000", "0"))
    };
    graphs[0].outputs().keys().zip(means(graphs, InstructionSet::best())).map(line).collect()
}

/// A line for each output that has moved from the golden file's `text`.
pub fn faults(graphs: &[Graph], text: &str, set: InstructionSet) -> Vec<String> {
    let outputs = graphs[0].outputs();
    let names = outputs.keys();
    let lines: Vec<_> = text.lines().filter_map(|line| line.split_once('\t')).collect();
    if !lines.iter().map(|line| line.1).eq(names) {
        return vec!["the golden values are missing, or are those of other outputs".to_owned()];
    }
    let fault = |((numbers, name), means): ((&str, &str), Vec<Mean>)| {
        let golden: Vec<f64> = numbers.split(' ').map(|it| it.parse().expect("a number")).collect();
        assert_eq!(golden.len(), means.len(), "`{name}` has a number for each view");
        let holds = |at: &usize| means[*at].may_be(golden[*at]);
        let at = (0..golden.len()).find(|at| !holds(at))?;
        let (domain, pixel) =
            (graphs[at / VIEWS.len()].domain.keyword(), VIEWS[at % VIEWS.len()].2);
        let (found, golden) = (means[at].value, golden[at]);
        Some(format!("`{name}` in {domain}, with pixels of {pixel}: {found:.7}, not {golden}"))
    };
    lines.into_iter().zip(means(graphs, set)).filter_map(fault).collect()
}

/// The numbers of each output.
fn means(graphs: &[Graph], set: InstructionSet) -> Vec<Vec<Mean>> {
    let mut all: Vec<Vec<Mean>> = graphs[0].outputs().iter().map(|_| Vec::new()).collect();
    for graph in graphs {
        let mut samplers = [false, true].map(|antialias| {
            let program = graph.compile(&Options { antialias, ..Options::default() });
            Sampler::new(&program.expect("a frozen graph compiles")).with_instruction_set(set)
        });
        for (view, (.., pixel)) in VIEWS.into_iter().enumerate() {
            let sampler = &mut samplers[usize::from(pixel > 0.0)];
            let uniforms =
                sampler.program().uniforms(&Settings { time: TIME, ..Settings::default() });
            sampler.set_uniforms(Uniforms { footprint: [pixel; 3], ..uniforms.expect("a time") });
            let here = evaluate(sampler, view, 0.0);
            let mut others = [-NUDGE, NUDGE].map(|nudge| evaluate(sampler, view, nudge)).to_vec();
            // A nudge leaves the texels of a buffer as they were rounded, and another instruction set does not.
            if !sampler.program().buffers().is_empty() {
                let with = |set| evaluate(&sampler.clone().with_instruction_set(set), view, 0.0);
                others.extend(
                    InstructionSet::available()
                        .into_iter()
                        .filter(|other| other.name() != set.name())
                        .map(with),
                );
            }
            for (means, output) in all.iter_mut().zip(sampler.program().outputs()) {
                let mut mean = Mean { value: 0.0, doubt: 0.0 };
                for (sample, channel) in (0..SAMPLES).zip(output.channels.clone().cycle()) {
                    let of = |all: &Vec<f32>| f64::from(all[channel * SAMPLES + sample]).asinh();
                    let changes = others.iter().map(|other| (of(other) - of(&here)).abs());
                    mean.value += of(&here) / SAMPLES as f64;
                    mean.doubt += changes.fold(0.0, f64::max) / SAMPLES as f64;
                }
                means.push(mean);
            }
        }
    }
    all
}

/// Every channel at a view's points, which are spread evenly by irrational steps.
fn evaluate(sampler: &Sampler, view: usize, nudge: f64) -> Vec<f32> {
    let (start, side, _) = VIEWS[view];
    let axes = [0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9].map(|step: f64| {
        let place =
            |index: usize| (start + side * (0.5 + step * index as f64).fract() + nudge) as f32;
        (1..=SAMPLES).map(|sample| place(view * SAMPLES + sample)).collect::<Vec<_>>()
    });
    let (program, axes) = (sampler.program(), axes.each_ref().map(Vec::as_slice));
    let mut results = vec![f32::NAN; SAMPLES * program.channels().len()];
    sampler.points(&axes[..program.domain().dimensions()], &mut results);
    results
}
