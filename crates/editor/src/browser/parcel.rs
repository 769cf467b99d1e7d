//! A request as bytes, with the graphs and the files that it names.
//!
//! Images are large and seldom change, so each goes to a web worker once, as a *blob*, and after that by its number.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use matgraph::pipeline::{Cache, Plane};
use matgraph::{Files, Graph};
use matgraph_export::Disk;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

use crate::document::KEPT_BYTES;
use crate::worker::transfer::{LUGGAGE, Luggage};

/// A blob's address in the page.
type Number = usize;

#[derive(Serialize, Deserialize)]
struct Parcel<'a> {
    /// The blobs that the page no longer has.
    dropped: Vec<Number>,
    added: Vec<(Number, ByteBuf)>,
    /// `None` for one that is missing.
    files: Vec<(PathBuf, Option<Number>)>,
    graphs: Vec<Flattened>,
    #[serde(borrow)]
    request: &'a Bytes,
}

#[derive(Serialize, Deserialize)]
struct Flattened {
    /// Without its packed files.
    text: String,
    packed: Vec<(String, Number)>,
    origin: Option<PathBuf>,
}

/// The page's record of the blobs that one web worker has. Holding them keeps their addresses from being used again.
#[derive(Default)]
pub(super) struct Packer(BTreeMap<Number, Weak<[u8]>>);

impl Packer {
    pub(super) fn pack(&mut self, request: &impl Serialize) -> postcard::Result<Vec<u8>> {
        let request = postcard::to_stdvec(request);
        let (Luggage { graphs, files }, request) = (LUGGAGE.take(), request?);
        let dropped = self.0.extract_if(.., |_, blob| blob.strong_count() == 0);
        let (dropped, mut added) = (dropped.map(|(number, _)| number).collect(), Vec::new());
        let mut number = |blob: &Arc<[u8]>| {
            let number = Arc::as_ptr(blob).addr();
            if self.0.insert(number, Arc::downgrade(blob)).is_none() {
                added.push((number, ByteBuf::from(&blob[..])));
            }
            number
        };
        let files = files
            .into_iter()
            .map(|path| (path.clone(), Disk.get(&path).as_ref().map(&mut number)))
            .collect();
        let flatten = |graph: &Arc<Graph>| {
            let mut bare = Graph::clone(graph);
            let packed = std::mem::take(&mut bare.packed);
            Flattened {
                text: bare.to_json(),
                packed: packed.into_iter().map(|(name, blob)| (name, number(&blob))).collect(),
                origin: graph.files.origin().map(PathBuf::from),
            }
        };
        let graphs = graphs.iter().map(flatten).collect();
        postcard::to_stdvec(&Parcel {
            dropped,
            added,
            files,
            graphs,
            request: Bytes::new(&request),
        })
    }
}

/// What a web worker keeps from one request to the next.
pub(super) struct Unpacker {
    blobs: BTreeMap<Number, Arc<[u8]>>,
    /// Those of the last graph that had any, so that its images are not decoded again.
    files: Files,
    cache: Arc<Cache<Plane>>,
}

impl Default for Unpacker {
    fn default() -> Self {
        let cache = Arc::new(Cache::for_editing(KEPT_BYTES));
        Self { blobs: BTreeMap::new(), files: Files::default(), cache }
    }
}

impl Unpacker {
    pub(super) fn unpack<T: DeserializeOwned>(&mut self, bytes: &[u8]) -> Result<T, String> {
        let parcel: Parcel = postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
        self.blobs.retain(|number, _| !parcel.dropped.contains(number));
        self.blobs.extend(
            parcel.added.into_iter().map(|(number, blob)| (number, blob.into_vec().into())),
        );
        for (path, number) in parcel.files {
            let blob = number.map(|number| self.blobs[&number].clone());
            if Disk.get(&path).as_ref().map(Arc::as_ptr) != blob.as_ref().map(Arc::as_ptr) {
                self.files.forget(&path);
                Disk.set(&path, blob);
            }
        }
        let graphs =
            parcel.graphs.into_iter().map(|it| self.graph(it)).collect::<Result<_, _>>()?;
        LUGGAGE.set(Luggage { graphs, files: Vec::new() });
        let request = postcard::from_bytes(parcel.request);
        LUGGAGE.take();
        request.map_err(|error| error.to_string())
    }

    fn graph(
        &mut self,
        Flattened { text, packed, origin }: Flattened,
    ) -> Result<Arc<Graph>, String> {
        let mut graph = Graph::draft(&text).map_err(|problems| problems.0[0].message.clone())?;
        graph.cache = self.cache.clone();
        graph.packed =
            packed.into_iter().map(|(name, number)| (name, self.blobs[&number].clone())).collect();
        if let Some(origin) = origin {
            graph.files = self.files.clone();
            // The page has found the same faults.
            _ = graph.link(&Disk, origin);
            self.files = graph.files.clone();
        }
        Ok(Arc::new(graph))
    }
}
