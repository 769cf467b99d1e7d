//! A loaded graph, as a Python class.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use matgraph::{DiskSources, Sources};
use matgraph_bake::Threads;
use matgraph_scripting::{Arguments, Array, Error, Sampling};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::{pool, raise};

/// The floats of results below which handing work to other threads costs more than it saves.
const SMALL: usize = 16_384;

/// It never changes, so Python's threads can share it.
#[pyclass(frozen, module = "matgraph._native")]
pub(crate) struct Document {
    inner: matgraph_scripting::Document,
    path: PathBuf,
    files: Files,
}

/// Files in memory, by their names from the graph's folder, in front of the disk.
#[derive(Clone)]
struct Files(std::sync::Arc<HashMap<PathBuf, PyBackedBytes>>);

impl Sources for Files {
    fn read(&self, name: &Path, most: usize) -> io::Result<Vec<u8>> {
        match self.0.get(name) {
            Some(bytes) => Ok(bytes[..bytes.len().min(most)].to_vec()),
            None => DiskSources.read(name, most),
        }
    }

    fn read_linked(&self, name: &Path, most: usize) -> io::Result<Vec<u8>> {
        match self.0.get(name) {
            Some(bytes) if bytes.len() <= most => Ok(bytes.to_vec()),
            Some(_) => Err(io::Error::other(format!("it is over the limit of {most} bytes"))),
            None => DiskSources.read_linked(name, most),
        }
    }
}

#[derive(FromPyObject)]
enum Points<'py> {
    Single(PyReadonlyArray1<'py, f32>),
    Double(PyReadonlyArray1<'py, f64>),
}

type Floats<'py> = Bound<'py, PyArray1<f32>>;

fn arguments(options: &str) -> Result<Arguments, Error> {
    Arguments::parse(options.as_bytes())
}

/// A new array of `length`, which `fill` writes with the GIL released.
fn filled<'py>(
    py: Python<'py>,
    sampling: &Sampling,
    length: usize,
    fill: impl FnOnce(&mut [f32], Threads) -> Result<(), Error> + Send,
) -> PyResult<Floats<'py>> {
    // NumPy's own allocation is not cleared first, and raises MemoryError where Rust's would abort.
    let array: Floats =
        py.import("numpy")?.call_method1("empty", (length, "float32"))?.cast_into()?;
    let mut borrowed = array.readwrite();
    let results = borrowed.as_slice_mut()?;
    let outcome = match length < SMALL && !sampling.has_buffers() {
        true => py.detach(|| fill(results, Threads::Caller)),
        false => pool::run(py, |_| fill(results, Threads::Pool))?,
    };
    drop(borrowed);
    outcome.map(|()| array).map_err(raise)
}

#[pymethods]
impl Document {
    #[new]
    fn new(
        py: Python<'_>,
        text: &[u8],
        path: PathBuf,
        files: HashMap<String, PyBackedBytes>,
        options: &str,
    ) -> PyResult<Self> {
        let files =
            files.into_iter().map(|(name, bytes)| (matgraph::Files::path(&path, &name), bytes));
        let files = Files(files.collect::<HashMap<_, _>>().into());
        let open = || matgraph_scripting::Document::open(text, &files, &path, &arguments(options)?);
        Ok(Self { inner: pool::run(py, |_| open())?.map_err(raise)?, path, files })
    }

    #[getter]
    fn dimensions(&self) -> usize {
        self.inner.graph().domain.dimensions()
    }

    /// The same graph with other settings.
    fn changed(&self, options: &str) -> PyResult<Self> {
        let mut inner = self.inner.clone();
        arguments(options).and_then(|arguments| inner.set(&arguments)).map_err(raise)?;
        Ok(Self { inner, path: self.path.clone(), files: self.files.clone() })
    }

    /// The graph's text, with every file that it needs inside it.
    fn packed(&self, py: Python<'_>) -> PyResult<String> {
        let pack = || self.inner.graph().pack(&self.files, &self.path).map(|graph| graph.to_json());
        pool::run(py, |_| pack())?.map_err(|problems| raise(problems.into()))
    }

    /// Gives the reply as JSON, and its arrays.
    fn call<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        options: &str,
    ) -> PyResult<(String, Vec<Bound<'py, PyAny>>)> {
        let reply = pool::run(py, |go_on| self.inner.call(name, &arguments(options)?, go_on))?;
        let reply = reply.map_err(raise)?;
        let arrays = reply.arrays.into_iter().map(|array| match array {
            Array::Bytes(bytes) => bytes.into_pyarray(py).into_any(),
            Array::Floats(floats) => floats.into_pyarray(py).into_any(),
        });
        Ok((reply.value.to_string(), arrays.collect()))
    }

    /// Gives the results of points that lie end to end, and the channels in each.
    fn sample<'py>(
        &self,
        py: Python<'py>,
        points: Points<'py>,
        options: &str,
    ) -> PyResult<(Floats<'py>, usize)> {
        let sampling = py.detach(|| self.inner.sampling(&arguments(options)?)).map_err(raise)?;
        let length = |numbers| sampling.length(numbers).map_err(raise);
        let results = match &points {
            Points::Single(points) => {
                let points = points.as_slice()?;
                filled(py, &sampling, length(points.len())?, |results, threads| {
                    sampling.points(points, results, threads)
                })
            }
            Points::Double(points) => {
                let points = points.as_slice()?;
                filled(py, &sampling, length(points.len())?, |results, threads| {
                    sampling.points_f64(points, results, threads)
                })
            }
        };
        Ok((results?, sampling.channels()))
    }

    /// Gives the results of a grid, its depth, height and width, and the channels in each sample.
    fn grid<'py>(
        &self,
        py: Python<'py>,
        options: &str,
    ) -> PyResult<(Floats<'py>, [usize; 3], usize)> {
        let planned = py.detach(|| {
            let arguments = arguments(options)?;
            let sampling = self.inner.sampling(&arguments)?;
            sampling.grid(&arguments).map(|grid| (sampling, grid))
        });
        let (sampling, (grid, length)) = planned.map_err(raise)?;
        let results = filled(py, &sampling, length, |results, threads| {
            sampling.fill(&grid, results, threads);
            Ok(())
        })?;
        Ok((results, [grid.z.count, grid.y.count, grid.x.count], sampling.channels()))
    }
}
