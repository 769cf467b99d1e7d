//! The dictionary of a variant, parameters, a seed and a time.

use godot::prelude::*;
use matgraph::{Graph, Input, Settings};

use crate::report::Outcome;
use crate::values;

/// Reads a dictionary that holds nothing else.
pub(crate) fn read(graph: &Graph, dictionary: &AnyDictionary) -> Outcome<Settings> {
    read_with(graph, dictionary, "", |_, _| Ok(false))
}

/// Reads one that may hold `other_keys` too. `other` takes each, and says whether it knew it.
pub(crate) fn read_with(
    graph: &Graph,
    dictionary: &AnyDictionary,
    other_keys: &str,
    mut other: impl FnMut(&str, &Variant) -> Outcome<bool>,
) -> Outcome<Settings> {
    let (mut settings, mut given) = (Settings::default(), Vec::new());
    for (key, value) in values::entries(&dictionary.to_variant(), "the settings")? {
        match key.as_str() {
            "variant" => {
                settings.parameters = graph.variant(&values::text(&value, &key)?)?.parameters
            }
            "seed" => settings.seed = Some(values::whole(values::number(&value, &key)?, &key)?),
            "time" => settings.time = values::number(&value, &key)?,
            "parameters" => {
                for (name, value) in values::entries(&value, &key)? {
                    given.push((name.clone(), parameter(graph, &name, &value)?));
                }
            }
            _ if other(&key, &value)? => {}
            _ => {
                let keys = format!("{other_keys}variant, parameters, seed and time");
                return Err(format!("there is no setting `{key}`; the choices are {keys}").into());
            }
        }
    }
    settings.parameters.extend(given);
    Ok(settings)
}

/// The numbers that `value` gives one of the graph's parameters. The library checks the rest.
pub(crate) fn parameter(graph: &Graph, name: &str, value: &Variant) -> Outcome<Vec<f32>> {
    let width = graph.main.parameters.get(name).map_or(0, |it| it.default.numbers().len());
    values::parameter(value, name, width)
}

/// A parameter's numbers as GDScript and the inspector have them.
pub(crate) fn shown(graph: &Graph, name: &str, numbers: &[f32]) -> Variant {
    values::shown(numbers, matches!(graph.main.parameters[name].default, Input::Color(_)))
}
