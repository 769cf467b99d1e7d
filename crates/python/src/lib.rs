//! `matgraph._native`, which the package's Python code calls with its options as JSON.

mod document;
mod encode;
mod pool;

use matgraph_scripting::Error;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The exception that stands for an error.
fn raise(error: Error) -> PyErr {
    if let Error::Argument(message) = error {
        return PyValueError::new_err(message);
    }
    Python::attach(|py| {
        let module = py.import("matgraph._problems");
        let made =
            module.and_then(|it| it.call_method1("graph_error", (error.to_json().to_string(),)));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// The text that `matgraph fmt` would write.
#[pyfunction]
fn canonical(text: &[u8]) -> PyResult<String> {
    matgraph_scripting::canonical(text).map_err(raise)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("FORMAT", matgraph::file::VERSION)?;
    module.add("MOST_FILE_BYTES", matgraph::limits::PACKED_BYTES)?;
    module.add("MOST_IMAGE_BYTES", matgraph::limits::IMAGE_FILE_BYTES)?;
    module.add("MOST_RESULT_BYTES", matgraph_bake::memory::BYTES)?;
    module.add_class::<document::Document>()?;
    module.add_function(wrap_pyfunction!(canonical, module)?)?;
    module.add_function(wrap_pyfunction!(encode::encode, module)?)?;
    module.add_function(wrap_pyfunction!(pool::set_threads, module)?)
}
