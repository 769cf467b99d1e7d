//! Loading a graph, and what can be asked of it without sampling.

use std::ffi::{CString, c_char};
use std::path::Path;

use matgraph::{Files, Graph, MemorySources, Options, Program};

use crate::pointers::{array, free, handle, place, shared, text};
use crate::status::{Failure, MatgraphStatus, c_text, report};

/// A loaded graph. It never changes.
pub struct MatgraphGraph {
    pub(crate) graph: Graph,
    /// Of all outputs.
    pub(crate) program: Program,
    output_names: Vec<CString>,
    parameter_names: Vec<CString>,
}

/// What a graph has.
#[repr(C)]
pub struct MatgraphGraphInfo {
    /// The floats in a position: 2, or 3 in a volume.
    pub dimensions: usize,
    /// How many outputs it has.
    pub output_count: usize,
    /// How many parameters it has.
    pub parameter_count: usize,
}

/// One of a graph's outputs.
#[repr(C)]
pub struct MatgraphOutput {
    /// It lasts as long as the graph.
    pub name: *const c_char,
    /// The floats in its value: 1 to 4.
    pub width: usize,
}

/// One of a graph's parameters.
#[repr(C)]
pub struct MatgraphParameter {
    /// It lasts as long as the graph.
    pub name: *const c_char,
    /// The floats in its value: 1 to 4.
    pub width: usize,
    /// The first `width` are its default, and the rest are 0.
    pub default_value: [f32; 4],
    /// The low end of a slider, or NaN if the file gives none.
    pub slider_min: f32,
    /// The high end of a slider, or NaN if the file gives none.
    pub slider_max: f32,
}

/// An image or a font that is held in memory.
#[repr(C)]
pub struct MatgraphFile {
    /// Its path, as the graph writes it.
    pub name: *const c_char,
    /// Its content.
    pub bytes: *const std::ffi::c_void,
    /// How many bytes that is.
    pub length: usize,
}

impl MatgraphGraph {
    fn boxed(graph: Graph) -> Result<*mut Self, Failure> {
        let program = graph.compile(&Options::default())?;
        let output_names = program.outputs().iter().map(|each| c_text(&each.name)).collect();
        let parameter_names = program.parameters().iter().map(|each| c_text(&each.name)).collect();
        Ok(Box::into_raw(Box::new(Self { graph, program, output_names, parameter_names })))
    }
}

fn name_at(names: &[CString], index: usize) -> Result<*const c_char, Failure> {
    let past_end =
        || Failure::invalid(format!("`index` is {index}, but there are {}", names.len()));
    Ok(names.get(index).ok_or_else(past_end)?.as_ptr())
}

/// Loads a graph from the `length` bytes of a file. It touches no disk, and so finds no images.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_load(
    bytes: *const std::ffi::c_void,
    length: usize,
    graph: *mut *mut MatgraphGraph,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, bytes) =
            unsafe { (handle(graph, "graph")?, array(bytes.cast(), length, "bytes")?) };
        *graph = MatgraphGraph::boxed(Graph::from_bytes(bytes)?)?;
        Ok(())
    })
}

/// The same, with the `file_count` images and fonts that the graph names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_load_with_files(
    bytes: *const std::ffi::c_void,
    length: usize,
    files: *const MatgraphFile,
    file_count: usize,
    graph: *mut *mut MatgraphGraph,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, bytes, files) = unsafe {
            (
                handle(graph, "graph")?,
                array(bytes.cast(), length, "bytes")?,
                array(files, file_count, "files")?,
            )
        };
        let (mut sources, own) = (MemorySources::default(), Path::new(""));
        for file in files {
            // SAFETY: likewise.
            let (name, bytes) = unsafe {
                (text(file.name, "name")?, array::<u8>(file.bytes.cast(), file.length, "bytes")?)
            };
            sources.insert(Files::path(own, name), bytes);
        }
        *graph = MatgraphGraph::boxed(Graph::from_text(
            &matgraph::file::decode(bytes)?,
            &sources,
            own,
        )?)?;
        Ok(())
    })
}

/// Loads a graph from a file, and its images and fonts from beside that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_open(
    path: *const c_char,
    graph: *mut *mut MatgraphGraph,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, path) = unsafe { (handle(graph, "graph")?, text(path, "path")?) };
        *graph = MatgraphGraph::boxed(Graph::open(path)?)?;
        Ok(())
    })
}

/// Makes a copy of a graph whose parameters' defaults are those of its variant `name`. Free it as any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_variant(
    graph: *const MatgraphGraph,
    name: *const c_char,
    variant: *mut *mut MatgraphGraph,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (variant, graph, name) =
            unsafe { (handle(variant, "variant")?, shared(graph, "graph")?, text(name, "name")?) };
        let mut copy = graph.graph.clone();
        copy.apply_variant(name)?;
        *variant = MatgraphGraph::boxed(copy)?;
        Ok(())
    })
}

/// Frees a graph, or does nothing with null. Its samplers go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_free(graph: *mut MatgraphGraph) {
    // SAFETY: the caller keeps the header's contract.
    unsafe { free(graph) }
}

/// Describes a graph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_info(
    graph: *const MatgraphGraph,
    info: *mut MatgraphGraphInfo,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, info) = unsafe { (shared(graph, "graph")?, place(info, "info")?) };
        info.write(MatgraphGraphInfo {
            dimensions: graph.program.domain().dimensions(),
            output_count: graph.output_names.len(),
            parameter_count: graph.parameter_names.len(),
        });
        Ok(())
    })
}

/// Describes an output. They are counted from 0, in the file's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_output(
    graph: *const MatgraphGraph,
    index: usize,
    output: *mut MatgraphOutput,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, output) = unsafe { (shared(graph, "graph")?, place(output, "output")?) };
        let name = name_at(&graph.output_names, index)?;
        output.write(MatgraphOutput { name, width: graph.program.outputs()[index].channels.len() });
        Ok(())
    })
}

/// Describes a parameter. They are counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_parameter(
    graph: *const MatgraphGraph,
    index: usize,
    parameter: *mut MatgraphParameter,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, parameter) =
            unsafe { (shared(graph, "graph")?, place(parameter, "parameter")?) };
        let name = name_at(&graph.parameter_names, index)?;
        let compiled = &graph.program.parameters()[index];
        let written = &graph.graph.main.parameters[&compiled.name];
        let [slider_min, slider_max] =
            [written.min, written.max].map(|end| end.map_or(f32::NAN, |end| end as f32));
        parameter.write(MatgraphParameter {
            name,
            width: compiled.default.len(),
            default_value: std::array::from_fn(|part| *compiled.default.get(part).unwrap_or(&0.0)),
            slider_min,
            slider_max,
        });
        Ok(())
    })
}
