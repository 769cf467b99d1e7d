//! Loading a graph, and what can be asked of it without sampling.

use std::ffi::{CString, c_char};
use std::path::Path;

use matgraph::program::ProgramOutput;
use matgraph::{Files, Graph, Input, MemorySources, Options, Program};

use crate::pointers::{array, free, handle, item, place, shared, text};
use crate::status::{Failure, MatgraphStatus, c_text, report};

/// A loaded graph. It never changes.
pub struct MatgraphGraph {
    pub(crate) graph: Graph,
    /// Of all outputs.
    pub(crate) program: Program,
    output_names: Vec<CString>,
    parameter_names: Vec<CString>,
    variant_names: Vec<CString>,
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

/// A parameter's flag: it is a colour. Its numbers are linear.
pub const MATGRAPH_PARAMETER_COLOR: u32 = 1;

/// A parameter's flag: its slider moves in whole numbers.
pub const MATGRAPH_PARAMETER_WHOLE: u32 = 2;

/// A parameter's flag: it has `varies`, and so a place in each point under `MATGRAPH_VARYING`.
pub const MATGRAPH_PARAMETER_VARIES: u32 = 4;

/// A library, an image or a font that is held in memory.
#[repr(C)]
pub struct MatgraphFile {
    /// Its path from the graph's folder.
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
        let variant_names = graph.variants.keys().map(|name| c_text(name)).collect();
        let graph = Self { graph, program, output_names, parameter_names, variant_names };
        Ok(Box::into_raw(Box::new(graph)))
    }

    pub(crate) fn find_output(&self, name: &str) -> Result<&ProgramOutput, Failure> {
        let known = self.program.outputs().iter().map(|output| output.name.as_str());
        self.program.output(name).ok_or_else(|| Failure::unknown("output", name, known))
    }

    /// Checks that it has the outputs that C names.
    ///
    /// # Safety
    /// The pointers must keep the header's contract.
    pub(crate) unsafe fn named_outputs(
        &self,
        names: &[*const c_char],
    ) -> Result<Vec<String>, Failure> {
        let checked = names.iter().map(|&name| {
            // SAFETY: the caller keeps the header's contract.
            let name = unsafe { text(name, "outputs[…]") }?;
            self.find_output(name).map(|_| name.to_owned())
        });
        checked.collect()
    }
}

/// Loads a graph from the `length` bytes of a file. It touches no disk, so a graph with imports or
/// images must be packed.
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

/// The same, with the `file_count` libraries, images and fonts that it or its libraries name.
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

/// Loads a graph from a file, and its libraries, images and fonts from beside that.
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

/// Gives the number of a graph's variants.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_variant_count(
    graph: *const MatgraphGraph,
    count: *mut usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, count) = unsafe { (shared(graph, "graph")?, place(count, "count")?) };
        count.write(graph.variant_names.len());
        Ok(())
    })
}

/// Gives a variant's name, which lasts as long as the graph. They are counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_variant_name(
    graph: *const MatgraphGraph,
    index: usize,
    name: *mut *const c_char,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, name) = unsafe { (shared(graph, "graph")?, place(name, "name")?) };
        name.write(item(&graph.variant_names, index, "index")?.as_ptr());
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
        let name = item(&graph.output_names, index, "index")?.as_ptr();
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
        let name = item(&graph.parameter_names, index, "index")?.as_ptr();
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

/// Gives a parameter's `MATGRAPH_PARAMETER_` flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_graph_parameter_flags(
    graph: *const MatgraphGraph,
    index: usize,
    flags: *mut u32,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, flags) = unsafe { (shared(graph, "graph")?, place(flags, "flags")?) };
        let name = &item(graph.program.parameters(), index, "index")?.name;
        let written = &graph.graph.main.parameters[name];
        flags.write(
            (u32::from(matches!(written.default, Input::Color(_))) * MATGRAPH_PARAMETER_COLOR)
                | (u32::from(written.is_whole) * MATGRAPH_PARAMETER_WHOLE)
                | (u32::from(written.varies) * MATGRAPH_PARAMETER_VARIES),
        );
        Ok(())
    })
}
