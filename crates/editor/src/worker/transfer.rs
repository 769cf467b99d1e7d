//! How the bulky parts of requests and replies are copied to and from a web worker. Each module is for
//! `#[serde(with = "…")]`.
//!
//! A message holds only the number of a graph. The graphs and the files that it names travel beside it, as
//! its [`Luggage`], so that a hundred thumbnails of one graph take one copy.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use matgraph::Graph;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What a message names.
#[derive(Default)]
pub(crate) struct Luggage {
    pub(crate) graphs: Vec<Arc<Graph>>,
    pub(crate) files: Vec<PathBuf>,
}

thread_local! {
    /// That of the message that is being written or read. Serde has no other way to pass it.
    pub(crate) static LUGGAGE: RefCell<Luggage> = RefCell::default();
}

pub(crate) mod graph {
    use super::{Arc, Deserialize, Deserializer, Error, Graph, LUGGAGE, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(graph: &Arc<Graph>, to: S) -> Result<S::Ok, S::Error> {
        let number = LUGGAGE.with_borrow_mut(|luggage| {
            let known = luggage.graphs.iter().position(|known| Arc::ptr_eq(known, graph));
            known.unwrap_or_else(|| {
                luggage.graphs.push(graph.clone());
                luggage.files.extend(graph.files.paths());
                luggage.graphs.len() - 1
            })
        });
        number.serialize(to)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Arc<Graph>, D::Error> {
        let number = usize::deserialize(from)?;
        let graph = LUGGAGE.with_borrow(|luggage| luggage.graphs.get(number).cloned());
        graph.ok_or_else(|| Error::custom("a graph is missing"))
    }
}

/// A path that the worker will read.
pub(crate) mod file {
    use std::path::Path;

    use super::{Deserialize, Deserializer, LUGGAGE, PathBuf, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        LUGGAGE.with_borrow_mut(|luggage| luggage.files.push(path.to_owned()));
        path.serialize(to)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<PathBuf, D::Error> {
        PathBuf::deserialize(from)
    }
}

/// Its pixels go as one run of bytes.
pub(crate) mod image {
    use egui::ColorImage;
    use serde_bytes::Bytes;

    use super::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(image: &ColorImage, to: S) -> Result<S::Ok, S::Error> {
        (image.size, Bytes::new(bytemuck::cast_slice(&image.pixels))).serialize(to)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<ColorImage, D::Error> {
        let (size, bytes) = <([usize; 2], &Bytes)>::deserialize(from)?;
        Ok(ColorImage::new(size, bytemuck::pod_collect_to_vec(bytes)))
    }
}

/// An array that is longer than serde takes.
pub(crate) mod array {
    use super::{Deserialize, Deserializer, Error, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(array: &[u32], to: S) -> Result<S::Ok, S::Error> {
        array.serialize(to)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>, const N: usize>(
        from: D,
    ) -> Result<[u32; N], D::Error> {
        Vec::deserialize(from)?.try_into().map_err(|_| Error::custom("an array has another length"))
    }
}

/// A request that is just a graph.
#[derive(Serialize, Deserialize)]
pub(crate) struct Whole(#[serde(with = "graph")] pub(crate) Arc<Graph>);
