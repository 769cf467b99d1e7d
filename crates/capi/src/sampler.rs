//! Making a sampler, and changing its settings.

use std::ffi::c_char;

use matgraph::{Options, Sampler};

use crate::graph::MatgraphGraph;
use crate::pointers::{array, exclusive, free, handle, place, shared, text};
use crate::status::{MatgraphStatus, check_flags, report};

/// A flag: follow each output of width 1 with its derivative along each axis.
pub const MATGRAPH_GRADIENT: u32 = 1;

/// A flag: filter out what is finer than a grid's spacing. Points stay exact.
pub const MATGRAPH_ANTIALIAS: u32 = 2;

/// A flag: each point goes on, after its position, with the floats of the parameters that have `varies`.
pub const MATGRAPH_VARYING: u32 = 4;

/// A flag: each point ends with what the outputs use of `geometry`: the position (3 floats, and only for
/// a 2D graph), the normal (3) and the colour (4).
pub const MATGRAPH_GEOMETRY: u32 = 8;

/// A flag: follow each wider output with the derivatives of its first part, then its second, and so on.
pub const MATGRAPH_VECTOR_GRADIENTS: u32 = 16;

/// Some of a graph's outputs, compiled for the CPU, with their own parameters, seed and time.
///
/// A sample has one float for each channel: the outputs' parts and derivatives, end to end.
pub struct MatgraphSampler(pub(crate) Sampler);

/// Compiles the named outputs in the order given, or all of them if `output_count` is 0.
///
/// `flags` is 0, or flags joined by `|`. The sampler comes prepared for the calling thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sampler_new(
    graph: *const MatgraphGraph,
    outputs: *const *const c_char,
    output_count: usize,
    flags: u32,
    sampler: *mut *mut MatgraphSampler,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (sampler, graph, outputs) = unsafe {
            (
                handle(sampler, "sampler")?,
                shared(graph, "graph")?,
                array(outputs, output_count, "outputs")?,
            )
        };
        check_flags(flags, 2 * MATGRAPH_VECTOR_GRADIENTS - 1)?;
        let options = Options {
            // SAFETY: the caller keeps the header's contract.
            outputs: unsafe { graph.named_outputs(outputs) }?,
            gradient: flags & MATGRAPH_GRADIENT != 0,
            vector_gradients: flags & MATGRAPH_VECTOR_GRADIENTS != 0,
            antialias: flags & MATGRAPH_ANTIALIAS != 0,
            varying: flags & MATGRAPH_VARYING != 0,
            geometry: flags & MATGRAPH_GEOMETRY != 0,
            ..Options::default()
        };
        let compiled = graph.graph.sampler(&options)?;
        compiled.prepare();
        *sampler = Box::into_raw(Box::new(MatgraphSampler(compiled)));
        Ok(())
    })
}

/// Makes a sampler that shares the compiled code, and has its own copy of the settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sampler_clone(
    sampler: *const MatgraphSampler,
    copy: *mut *mut MatgraphSampler,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (copy, sampler) = unsafe { (handle(copy, "copy")?, shared(sampler, "sampler")?) };
        *copy = Box::into_raw(Box::new(MatgraphSampler(sampler.0.clone())));
        Ok(())
    })
}

/// Frees a sampler, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sampler_free(sampler: *mut MatgraphSampler) {
    // SAFETY: the caller keeps the header's contract.
    unsafe { free(sampler) }
}

/// Allocates the calling thread's scratch buffers now, which its first samples otherwise would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sampler_prepare(
    sampler: *const MatgraphSampler,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        unsafe { shared(sampler, "sampler") }?.0.prepare();
        Ok(())
    })
}

/// Gives the number of floats in one sample.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sampler_channels(
    sampler: *const MatgraphSampler,
    channels: *mut usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (sampler, channels) =
            unsafe { (shared(sampler, "sampler")?, place(channels, "channels")?) };
        channels.write(sampler.0.program().channels().len());
        Ok(())
    })
}

/// Gives the number of floats in one point, which sampling takes as `dimensions`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sampler_dimensions(
    sampler: *const MatgraphSampler,
    dimensions: *mut usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (sampler, dimensions) =
            unsafe { (shared(sampler, "sampler")?, place(dimensions, "dimensions")?) };
        dimensions.write(sampler.0.point_parts());
        Ok(())
    })
}

/// Changes a parameter. `count` is its width, or 1 to fill all of its parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sampler_set_parameter(
    sampler: *mut MatgraphSampler,
    name: *const c_char,
    values: *const f32,
    count: usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (sampler, name, values) = unsafe {
            (exclusive(sampler, "sampler")?, text(name, "name")?, array(values, count, "values")?)
        };
        Ok(sampler.0.set_parameter(name, values)?)
    })
}

/// Replaces the graph's seed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sampler_set_seed(
    sampler: *mut MatgraphSampler,
    seed: u32,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        unsafe { exclusive(sampler, "sampler") }?.0.set_seed(seed);
        Ok(())
    })
}

/// Changes the time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_sampler_set_time(
    sampler: *mut MatgraphSampler,
    seconds: f64,
) -> MatgraphStatus {
    // SAFETY: the caller keeps the header's contract.
    report(|| Ok(unsafe { exclusive(sampler, "sampler") }?.0.set_time(seconds)?))
}
