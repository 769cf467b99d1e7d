//! The meshes and the environment of the 3D view, each made when it is first needed.

use std::path::PathBuf;
use std::sync::Arc;

use matgraph_export::{Error, read_environment, read_model};
use matgraph_gpu::render::{Environment, Form, Model, Shape, Sky};
use serde::{Deserialize, Serialize};

use crate::worker::transfer;

/// What the material is shown on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Subject {
    Shape(Shape),
    /// With a number that changes each time that it is chosen, so that it is read again.
    File(#[serde(with = "transfer::file")] PathBuf, u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Light {
    Sky(Sky),
    /// As for [`Subject::File`].
    File(#[serde(with = "transfer::file")] PathBuf, u64),
}

impl Subject {
    pub(crate) fn is_plane(&self) -> bool {
        *self == Self::Shape(Shape::Plane)
    }

    /// A form that is compiled for and viewed as this is, and takes no reading.
    pub(crate) fn stand_in(&self) -> Form {
        Form::Shape(if let Self::Shape(shape) = self { *shape } else { Shape::Cube })
    }
}

#[derive(Default)]
pub(super) struct Props {
    form: Option<(Subject, Form)>,
    /// Its meshes by their subdivisions: a draft's, and the last other.
    models: Vec<(u32, Arc<Model>)>,
    environment: Option<(Light, Arc<Environment>)>,
}

impl Props {
    pub(super) fn model(
        &mut self,
        subject: &Subject,
        subdivisions: u32,
    ) -> Result<Arc<Model>, Error> {
        let form = match &mut self.form {
            Some((known, form)) if known == subject => form,
            slot => {
                let form = match subject {
                    Subject::Shape(shape) => Form::Shape(*shape),
                    Subject::File(path, _) => Form::Model(read_model(path)?.into()),
                };
                self.models.clear();
                &slot.insert((subject.clone(), form)).1
            }
        };
        let known = self.models.extract_if(.., |(count, _)| *count == subdivisions).next();
        self.models.insert(0, known.unwrap_or_else(|| (subdivisions, form.model(subdivisions))));
        self.models.truncate(2);
        Ok(self.models[0].1.clone())
    }

    pub(super) fn environment(&mut self, light: &Light) -> Result<Arc<Environment>, Error> {
        if let Some((_, environment)) =
            self.environment.as_ref().filter(|(known, _)| known == light)
        {
            return Ok(environment.clone());
        }
        let environment = match light {
            Light::Sky(sky) => Environment::of(*sky),
            Light::File(path, _) => read_environment(path)?,
        };
        Ok(self.environment.insert((light.clone(), environment.into())).1.clone())
    }
}
