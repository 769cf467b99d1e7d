//! What must hold for any input. Each target takes any bytes, and panics on a fault.
//!
//! `scripts/fuzz` gives them libFuzzer's inputs, and this crate's tests give them seeded ones.

mod dice;
mod graphs;

use arbitrary::Result;
use matgraph::{
    Axis, Graph, Grid, Input, InstructionSet, Interval, Lexeme, Options, Program, Sampler,
    Settings, Wire, file,
};
use matgraph_codegen::{Compute, Samples, ShaderOptions, Storage, Target, shader};

use dice::Dice;

/// Costlier programs find no more, and slow the search.
const MOST_COST: u64 = 20_000;

/// Any file is refused with a place in its text, or else saves as a file that saves the same.
pub fn loader(bytes: &[u8]) {
    let Ok(text) = file::decode(bytes) else { return };
    for problem in file::check(&text) {
        assert!(problem.location.is_none_or(|place| text.get(place.span).is_some()));
    }
    if let Ok(graph) = Graph::draft(&text) {
        let saved = graph.to_json();
        let again = Graph::draft(&saved).expect("what was saved opens");
        assert_eq!(again.to_json(), saved);
        assert_eq!(again.outline().errors.is_empty(), graph.outline().errors.is_empty());
    }
}

/// Any code is refused with a place in it, or else gives a valid shader and finite values.
pub fn expression(bytes: &[u8]) {
    let code = String::from_utf8_lossy(bytes);
    let lexemes = Lexeme::split(&code);
    assert_eq!(lexemes.into_iter().map(|(span, _)| &code[span]).collect::<String>(), code);
    let mut graph = Graph::default();
    let inputs = [("code", Input::Keyword(code.to_string()))];
    let node = graph.main.add_node_with("code", "expression", inputs).expect("it has no wires");
    graph
        .main
        .set_output("value", Input::Wire(Wire { node, output: None }))
        .expect("the node is there");
    match graph.compile(&Options { antialias: true, ..Options::default() }.with_gradient()) {
        Err(problems) => assert!(
            problems.0.into_iter().filter_map(|it| it.code).all(|span| code.get(span).is_some())
        ),
        Ok(program) if program.cost() <= MOST_COST => {
            validate(&Compute::new(&program, Samples::Points, Storage::Floats).text);
            let mut results = vec![f32::NAN; program.channels().len()];
            Sampler::new(&program).point(&[0.3, 0.0], &mut results);
            assert!(results.iter().all(|value| value.is_finite()), "{code}");
        }
        Ok(_) => {}
    }
}

/// Any graph is refused or compiles, to shaders that are valid.
pub fn compiler(bytes: &[u8]) {
    _ = compile(&mut Dice::new(bytes));
}

/// Any program gives finite results within its bounds, and a part of a grid the bits of the whole.
pub fn interpreter(bytes: &[u8]) {
    _ = interpret(&mut Dice::new(bytes));
}

fn options(data: &mut Dice) -> Result<Options> {
    let (gradient, antialias, flat_pixels, on_surface, unit_normal, detail) = data.arbitrary()?;
    let (outputs, vector_gradients) = (Vec::new(), data.arbitrary()?);
    Ok(Options {
        outputs,
        gradient,
        vector_gradients,
        antialias,
        flat_pixels,
        on_surface,
        unit_normal,
        detail,
        slice: *data.choose(&matgraph::Slice::ALL)?,
        ..Options::default()
    })
}

fn compile(data: &mut Dice) -> Result<()> {
    let (options, target, unroll) =
        (options(data)?, *data.choose(&Target::ALL)?, data.arbitrary()?);
    let graph = graphs::graph(data)?;
    loader(graph.to_json().as_bytes());
    let graph = graphs::mended(graph);
    let Some(program) = graph.compile(&options).ok().filter(|it| it.cost() <= MOST_COST) else {
        return Ok(());
    };
    if let Ok(text) = shader(
        &graph,
        &Settings::default(),
        &ShaderOptions { unroll, ..ShaderOptions::new(target) },
    ) && target == Target::Wgsl
    {
        validate(&text);
    }
    if !program.channels().is_empty() {
        let samples = if options.on_surface || unroll { Samples::Points } else { Samples::Grid };
        validate(&Compute::new(&program, samples, Storage::Floats).text);
    }
    Ok(())
}

fn validate(text: &str) {
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    let mut validator = naga::valid::Validator::new(Default::default(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
}

fn axis(data: &mut Dice, most: usize) -> Result<Axis> {
    let count = data.int_in_range(1..=most)?;
    Ok(match data.arbitrary()? {
        true => Axis {
            origin: data.number()?,
            step: data.number()?,
            first: data.arbitrary::<i8>()?.into(),
            count,
        },
        false => Axis::pixels(256).part(data.arbitrary::<i8>()?.into(), count),
    })
}

fn settings(data: &mut Dice, program: &Program) -> Result<Settings> {
    let (time, seed) = (data.number()?, data.arbitrary()?);
    let parameters =
        program.parameters().iter().map(|it| Ok((it.name.clone(), vec![data.number()? as f32])));
    Ok(Settings { time, seed, parameters: parameters.collect::<Result<_>>()? })
}

fn interpret(data: &mut Dice) -> Result<()> {
    let options = Options { on_surface: false, ..options(data)? };
    let grid = Grid { x: axis(data, 80)?, y: axis(data, 9)?, z: axis(data, 2)? };
    let (instruction_set, skips) =
        (*data.choose(&InstructionSet::available())?, data.arbitrary::<[u8; 2]>()?);
    let graph = graphs::mended(graphs::graph(data)?);
    let Some(program) = graph.compile(&options).ok().filter(|it| it.cost() <= MOST_COST) else {
        return Ok(());
    };
    let Ok(uniforms) = program.uniforms(&settings(data, &program)?) else { return Ok(()) };
    let mut sampler = Sampler::new(&program).with_instruction_set(instruction_set);
    sampler.set_uniforms(uniforms.clone());
    let channels = program.channels().len();
    let evaluate = |grid: &Grid| {
        let mut results = vec![f32::NAN; grid.samples() * channels];
        sampler.grid(grid, &mut results);
        results
    };
    let whole = evaluate(&grid);
    assert!(whole.iter().all(|value| value.is_finite()), "{}", graph.to_json());

    let [left, top] = [usize::from(skips[0]) % grid.x.count, usize::from(skips[1]) % grid.y.count];
    let part = Grid {
        x: grid.x.part(left as i64, 1),
        y: grid.y.part(top as i64, 1),
        z: grid.z.part(0, 1),
    };
    for (channel, value) in evaluate(&part).into_iter().enumerate() {
        let same = whole[channel * grid.samples() + top * grid.x.count + left];
        assert!(
            value == same,
            "{value} in a part is {same} in the whole {grid:?}\n{}",
            graph.to_json()
        );
    }

    let axes = &[part.x, part.y, part.z].map(|axis| axis.position(0))[..graph.domain.dimensions()];
    let (mut alone, mut among) = (vec![f32::NAN; channels], vec![f32::NAN; channels]);
    sampler.point(axes, &mut alone);
    sampler.points(&axes.chunks(1).collect::<Vec<_>>(), &mut among);
    assert!(alone.iter().chain(&among).all(|value| value.is_finite()), "{}", graph.to_json());

    // Bounds are not promised where arithmetic overflows, or floats no longer tell cells apart.
    if data.is_wild {
        return Ok(());
    }
    let mut near = vec![Interval::ALL; channels];
    sampler.bounds_into(&grid.region()[..axes.len()], &mut near);
    let anywhere = program.bounds(&uniforms, [Interval::ALL; 3]);
    for (bounds, name) in [(anywhere, "anywhere"), (near, "near")] {
        for output in program.outputs() {
            for channel in output.channels.clone() {
                // What has overflowed is given as 0.
                let (mut plane, bounds) =
                    (whole[channel * grid.samples()..][..grid.samples()].iter(), bounds[channel]);
                let outside = plane.find(|&&value| value != 0.0 && !bounds.contains(value));
                let (output, text) = (&output.name, || graph.to_json());
                assert!(
                    outside.is_none(),
                    "{outside:?} of {output:?} is outside {bounds:?} {name}\n{options:?}\n{grid:?}\n{uniforms:?}\n{}",
                    text()
                );
            }
        }
    }
    Ok(())
}
