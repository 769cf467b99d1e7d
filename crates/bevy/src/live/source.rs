//! The text of a graph's shader.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use bevy::asset::uuid::Uuid;
use bevy::prelude::*;
use matgraph_codegen::Surface;

use super::SLOTS;
use crate::LoadError;

/// What `stages.wgsl` expects before the surface's names.
pub(crate) const PREFIX: &str = "graph_";

/// The upper half of every shader's id.
const NAMESPACE: u64 = u64::from_be_bytes(*b"matgraph");

pub(crate) struct Source {
    text: String,
    /// It follows from the text, so a save that only moves nodes or changes defaults compiles nothing.
    pub(super) id: Uuid,
}

impl Source {
    pub(crate) fn new(surface: &Surface) -> Result<Self, LoadError> {
        let mut gather = String::new();
        let (mut count, mut varying) = (0, 0..4);
        for control in &surface.controls {
            let width = control.value.len();
            let number = |index| format!("given.numbers[{}][{}]", index / 4, index % 4);
            let part = |index| match control.varies.then(|| varying.next()).flatten() {
                Some(part) => {
                    format!("select({}, here.own_values[{part}], here.varies)", number(index))
                }
                None => number(index),
            };
            let numbers: Vec<String> = (count..count + width).map(part).collect();
            let kind = if width == 1 { "f32".to_owned() } else { format!("vec{width}f") };
            _ = writeln!(
                gather,
                "    parameters.{} = {kind}({});",
                control.field,
                numbers.join(", ")
            );
            count += width;
        }
        for name in surface.geometry.iter().map(|kind| kind.name()) {
            _ = writeln!(gather, "    parameters.geometry_{name} = here.{name};");
        }
        if count > 4 * SLOTS {
            return Err(LoadError::TooLarge {
                limit: 4 * SLOTS as u64,
                what: "numbers in parameters",
            });
        }

        // Users' notes are in the comments, and Bevy's preprocessor reads those too.
        let code = surface.types.lines().chain(surface.functions.lines());
        let code: Vec<&str> = code.filter_map(|line| line.split("//").next()).collect();
        let text = format!(
            "const SLOTS = {SLOTS};\n\n{}\n{}\n\
             fn given_parameters(here: Here) -> {PREFIX}Parameters {{\n    \
             var parameters: {PREFIX}Parameters;\n    \
             parameters.seed = given.seed;\n{gather}    \
             return parameters;\n}}\n",
            include_str!("stages.wgsl"),
            code.join("\n"),
        );
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        Ok(Self { text, id: Uuid::from_u64_pair(NAMESPACE, hasher.finish()) })
    }

    /// Adds it to the shaders. It stays, since Bevy keeps its pipelines for good.
    pub(crate) fn install(&self, shaders: &mut Assets<Shader>) {
        if !shaders.contains(self.id) {
            let shader = Shader::from_wgsl(self.text.clone(), format!("matgraph/{}.wgsl", self.id));
            shaders.insert(self.id, shader).expect("a UUID is always a valid place");
        }
    }
}
