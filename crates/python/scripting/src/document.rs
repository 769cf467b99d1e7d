//! A graph with its settings and its compiled samplers.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use matgraph::{
    Color, Graph, Options, Problem, Problems, Program, Sampler, Settings, Sources, file, limits,
};
use serde_json::Value;

use crate::arguments::number;
use crate::{Arguments, Error, Sampling};

/// A checked graph. A clone shares all that is compiled, and has its own settings.
#[derive(Clone)]
pub struct Document {
    loaded: Arc<Loaded>,
    pub(crate) settings: Settings,
}

struct Loaded {
    graph: Graph,
    /// What its problems' places are in, if a person wrote it.
    text: Option<String>,
    /// With every output.
    program: Program,
    /// By output, and by whether they give gradients.
    samplers: Mutex<HashMap<(String, bool), Arc<Sampler>>>,
}

/// The text that `matgraph fmt` would write for a graph, which may be half built.
pub fn canonical(bytes: &[u8]) -> Result<String, Error> {
    Ok(Graph::draft(&file::decode(bytes)?).map_err(|problems| placed(problems, None))?.to_json())
}

/// Problems with their places in `text`, or with none if there is no text to look at.
fn placed(Problems(mut problems): Problems, text: Option<&str>) -> Problems {
    match text {
        Some(text) if problems.iter().all(|problem| problem.location.is_none()) => {
            file::locate(text, &mut problems);
        }
        Some(_) => {}
        None => problems.iter_mut().for_each(|problem| problem.location = None),
    }
    Problems(problems)
}

impl Document {
    /// Reads the graph file `name` from its `bytes`, and what it names from `sources`.
    ///
    /// The options are `resolution`, and `generated` for a text that no person has seen, whose
    /// problems get no lines and columns.
    pub fn open(
        bytes: &[u8],
        sources: &dyn Sources,
        name: &Path,
        arguments: &Arguments,
    ) -> Result<Self, Error> {
        let resolution = arguments.whole("resolution", 1..=limits::RESOLUTION.into())?;
        let text = file::decode(bytes)?;
        let is_written = !arguments.flag("generated")?;
        let place = |problems| placed(problems, is_written.then_some(&*text));
        let mut graph = Graph::from_text(&text, sources, name).map_err(place)?;
        graph.resolution = resolution.map(|side| side as u32).or(graph.resolution);
        let program = graph.compile(&Options::default()).map_err(place)?;
        let (text, samplers) = (is_written.then_some(text), Mutex::default());
        let loaded = Arc::new(Loaded { graph, text, program, samplers });
        Ok(Self { loaded, settings: Settings::default() })
    }

    /// The graph itself.
    pub fn graph(&self) -> &Graph {
        &self.loaded.graph
    }

    pub(crate) fn program(&self) -> &Program {
        &self.loaded.program
    }

    /// Gives a graph's error its places.
    pub(crate) fn place(&self, error: impl Into<Error>) -> Error {
        match error.into() {
            Error::Graph(problems) => Error::Graph(placed(problems, self.loaded.text.as_deref())),
            other => other,
        }
    }

    pub(crate) fn warnings(&self) -> Vec<Problem> {
        placed(Problems(self.graph().warnings(&self.settings)), self.loaded.text.as_deref()).0
    }

    /// Changes the `seed`, the `time` or some `parameters`. A `variant` first returns every
    /// parameter to its default, and if it is not null sets its own. An error changes nothing.
    pub fn set(&mut self, arguments: &Arguments) -> Result<(), Error> {
        let mut settings = self.settings.clone();
        let name_or_null = |value: &Value| match value {
            Value::Null => Some(None),
            _ => value.as_str().map(|name| Some(name.to_owned())),
        };
        if let Some(name) = arguments.read("variant", || "a name".into(), name_or_null)? {
            let variant = name.map(|name| self.graph().variant(&name)).transpose();
            settings.parameters =
                variant.map_err(|it| self.place(it))?.unwrap_or_default().parameters;
        }
        let parameters =
            arguments.read("parameters", || "values by name".into(), Value::as_object)?;
        for (name, value) in parameters.into_iter().flatten() {
            settings.parameters.retain(|(other, _)| other != name);
            settings.parameters.push((name.clone(), parameter(name, value)?));
        }
        let seed = arguments.whole("seed", 0..=u32::MAX.into())?;
        settings.seed = seed.map(|seed| seed as u32).or(settings.seed);
        settings.time = arguments.number("time")?.unwrap_or(settings.time);
        arguments.finish()?;
        self.program().uniforms(&settings)?;
        self.settings = settings;
        Ok(())
    }

    /// The option `output`, which a graph with only one does not need.
    pub(crate) fn output(&self, arguments: &Arguments) -> Result<String, Error> {
        match (arguments.text("output")?, self.program().outputs()) {
            (Some(name), _) => Ok(name.to_owned()),
            (None, [only]) => Ok(only.name.clone()),
            (None, []) => Err(Error::Argument("the graph has no outputs".to_owned())),
            (None, all) => {
                let names: Vec<_> = all.iter().map(|output| output.name.as_str()).collect();
                Err(Error::Argument(format!("`output` must be one of {}", names.join(", "))))
            }
        }
    }

    /// Exact samples of `output`, with its `gradient` if that is set, at the present settings.
    pub fn sampling(&self, arguments: &Arguments) -> Result<Sampling, Error> {
        let key = (self.output(arguments)?, arguments.flag("gradient")?);
        let mut samplers = self.loaded.samplers.lock().unwrap_or_else(PoisonError::into_inner);
        let (output, gradient) = (&key.0, key.1);
        if !samplers.contains_key(&key) {
            let options =
                Options { gradient, vector_gradients: gradient, ..Options::output(output) };
            let sampler = self.graph().sampler(&options).map_err(|it| self.place(it))?;
            samplers.insert(key.clone(), Arc::new(sampler));
        }
        let sampler = samplers.get_mut(&key).expect("it was just put there");
        let uniforms = sampler.program().uniforms(&self.settings)?;
        if sampler.uniforms() != &uniforms {
            Arc::make_mut(sampler).set_uniforms(uniforms);
        }
        Ok(Sampling { sampler: sampler.clone() })
    }
}

fn parameter(name: &str, value: &Value) -> Result<Vec<f32>, Error> {
    let float = |value| number(value).map(|number| number as f32);
    let numbers = match value {
        Value::String(text) => Color::parse(text).map(Color::linear),
        Value::Array(items) => items.iter().map(float).collect(),
        _ => float(value).map(|number| vec![number]),
    };
    numbers.ok_or_else(|| {
        let kinds = "a finite number, a list of them, or a colour such as \"#ff8800\"";
        Error::Argument(format!("parameter `{name}` must be {kinds}"))
    })
}
