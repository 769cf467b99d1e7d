//! Filtered pictures and texture sets, in memory.

use std::ffi::{CString, c_char, c_void};

use matgraph::Slice;
use matgraph_bake::memory::{self, Request, SetOptions, TextureSet};
use matgraph_bake::packing::{Content, Preset, Sample};
use matgraph_bake::{Antialias, Threads, mip_sizes};

use crate::graph::MatgraphGraph;
use crate::pointers::{self, free, handle, place, product, shared, text};
use crate::settings::MatgraphSettings;
use crate::status::{Failure, MatgraphStatus, c_text, check_flags, report};

/// A bake's flag: each pixel is the exact value at its centre, and not the mean over its area.
pub const MATGRAPH_BAKE_EXACT: u32 = 1;

/// A bake's flag: the first and last pixels lie on the bounds, as a heightmap's do. They are exact.
pub const MATGRAPH_BAKE_CORNERS: u32 = 2;

/// A texture set's flag: make every mipmap, down to 1 x 1.
pub const MATGRAPH_BAKE_MIPMAPS: u32 = 4;

/// A texture set's flag: give texels of three parts a fourth, of 1.
pub const MATGRAPH_BAKE_PADDED: u32 = 8;

/// Which pixels to bake, and how. Any field but the size may be 0.
#[repr(C)]
pub struct MatgraphBakeOptions {
    /// The pixels across, up to 16384.
    pub width: usize,
    /// The pixels down, up to 16384.
    pub height: usize,
    /// The picture's x0, y0, x1 and y1. If all are 0, it is the unit square.
    pub bounds: [f64; 4],
    /// In a volume, the axis that the picture lies across: 'x', 'y' or 'z'. With 0 it is at z = 0.
    pub slice_axis: c_char,
    /// Where it lies on that axis.
    pub slice_position: f64,
    /// 0, or `MATGRAPH_BAKE_` flags joined by `|`.
    pub flags: u32,
    /// Parameters, seed and time.
    pub settings: MatgraphSettings,
    /// Is called on the baking thread, with the part done, before each band of rows. It gives 0 to
    /// cancel. It must return, and not throw or jump.
    pub go_on: Option<unsafe extern "C" fn(done: f64, context: *mut c_void) -> i32>,
    /// Is passed to `go_on`.
    pub context: *mut c_void,
}

/// A material's textures.
pub struct MatgraphTextures {
    set: TextureSet,
    names: Vec<CString>,
    sizes: Vec<[usize; 2]>,
}

/// What a texture set has.
#[repr(C)]
pub struct MatgraphTexturesInfo {
    /// How many maps.
    pub map_count: usize,
    /// The levels of each map: 1, or with mipmaps all of them.
    pub level_count: usize,
    /// 1 if the alpha is proven to be 1 everywhere.
    pub is_opaque: u8,
    /// 1 if the alpha is only ever 0 or 1. Mipmaps then keep their coverage at a cutoff of 0.5.
    pub is_cutout: u8,
}

/// How one number of a texel is stored.
#[repr(C)]
pub enum MatgraphFormat {
    /// A byte, for 0..1.
    Unorm8 = 0,
    /// The same, with red, green and blue in sRGB.
    Srgb8 = 1,
    /// Two bytes, for 0..1.
    Unorm16 = 2,
    /// A half float.
    Float16 = 3,
    /// A float.
    Float32 = 4,
}

/// One level of one map. Its pointers last as long as the texture set.
#[repr(C)]
pub struct MatgraphMap {
    /// Such as "albedo", "orm" or "normal".
    pub name: *const c_char,
    /// The texels across this level.
    pub width: usize,
    /// The texels down it.
    pub height: usize,
    /// The numbers in a texel: 1 to 4.
    pub parts: usize,
    /// How each is stored. All are little-endian.
    pub format: MatgraphFormat,
    /// The texels from the top left, with no gap between rows.
    pub bytes: *const u8,
    /// How many bytes that is.
    pub length: usize,
}

impl MatgraphBakeOptions {
    /// Hands `bake` the request, if `flags` has only the `allowed` ones.
    ///
    /// # Safety
    /// Its pointers must keep the header's contract.
    unsafe fn with_request<T>(
        &self,
        allowed: u32,
        bake: impl FnOnce(&Request) -> Result<T, memory::Error>,
    ) -> Result<T, Failure> {
        check_flags(self.flags, allowed | MATGRAPH_BAKE_EXACT | MATGRAPH_BAKE_CORNERS)?;
        let axis = match self.slice_axis as u8 {
            0 if self.slice_position == 0.0 => None,
            b'x' => Some(Slice::X),
            b'y' => Some(Slice::Y),
            b'z' => Some(Slice::Z),
            _ => return Err(Failure::invalid("`slice_axis` is not 'x', 'y' or 'z'".to_owned())),
        };
        // An address is `Sync`, as the request needs, though only this thread uses it.
        let (callback, context) = (self.go_on, self.context.expose_provenance());
        let go_on = move |done| {
            let context = std::ptr::with_exposed_provenance_mut(context);
            // SAFETY: the caller keeps the header's contract.
            callback.is_none_or(|callback| unsafe { callback(done, context) } != 0)
        };
        let mut request = Request {
            slice: axis.map(|axis| (axis, self.slice_position)),
            corners: self.flags & MATGRAPH_BAKE_CORNERS != 0,
            // SAFETY: likewise.
            settings: unsafe { self.settings.read() }?,
            threads: Threads::Caller,
            go_on: &go_on,
            ..Request::new([self.width, self.height])
        };
        if self.bounds != [0.0; 4] {
            let [left, top, right, bottom] = self.bounds;
            request.bounds = [[left, right], [top, bottom]];
        }
        if self.flags & MATGRAPH_BAKE_EXACT != 0 {
            request.antialias = Antialias::Off;
        }
        Ok(bake(&request)?)
    }
}

/// Bakes one output as linear floats. `results` has room for `capacity` floats, and gets all parts
/// of the top left pixel, then of the next along its row, and so on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_bake_image(
    graph: *const MatgraphGraph,
    output: *const c_char,
    options: *const MatgraphBakeOptions,
    results: *mut f32,
    capacity: usize,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (graph, output, options) = unsafe {
            (shared(graph, "graph")?, text(output, "output")?, shared(options, "options")?)
        };
        let parts = graph.find_output(output)?.channels.len();
        let needed = product(&[options.width, options.height, parts], "results")?;
        // SAFETY: likewise, and the results are only written.
        unsafe {
            let (outputs, input) = ([output.to_owned()], std::slice::from_ref(options));
            let results = pointers::results(results, capacity, needed, input)?;
            let images = options.with_request(0, |it| it.images(&graph.graph, &outputs))?;
            results.copy_from_slice(&images[0].values);
        }
        Ok(())
    })
}

/// Bakes a material's textures for the `preset` "gltf", "godot", "bevy", "unity" or "unreal".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_bake_textures(
    graph: *const MatgraphGraph,
    preset: *const c_char,
    options: *const MatgraphBakeOptions,
    textures: *mut *mut MatgraphTextures,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (textures, graph, name, options) = unsafe {
            (
                handle(textures, "textures")?,
                shared(graph, "graph")?,
                text(preset, "preset")?,
                shared(options, "options")?,
            )
        };
        let unknown =
            || Failure::unknown("preset", name, Preset::ALL.map(Preset::keyword).into_iter());
        let packing = SetOptions {
            preset: Preset::ALL
                .into_iter()
                .find(|each| each.keyword() == name)
                .ok_or_else(unknown)?,
            mipmaps: options.flags & MATGRAPH_BAKE_MIPMAPS != 0,
            padded: options.flags & MATGRAPH_BAKE_PADDED != 0,
        };
        let allowed = MATGRAPH_BAKE_MIPMAPS | MATGRAPH_BAKE_PADDED;
        // SAFETY: likewise.
        let set =
            unsafe { options.with_request(allowed, |it| it.textures(&graph.graph, packing)) }?;
        let names = set.maps.iter().map(|map| c_text(&map.name)).collect();
        let sizes = mip_sizes([options.width, options.height]).take(set.maps[0].levels.len());
        *textures =
            Box::into_raw(Box::new(MatgraphTextures { names, sizes: sizes.collect(), set }));
        Ok(())
    })
}

/// Describes a texture set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_textures_info(
    textures: *const MatgraphTextures,
    info: *mut MatgraphTexturesInfo,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (textures, info) = unsafe { (shared(textures, "textures")?, place(info, "info")?) };
        info.write(MatgraphTexturesInfo {
            map_count: textures.names.len(),
            level_count: textures.sizes.len(),
            is_opaque: textures.set.is_opaque.into(),
            is_cutout: textures.set.is_cutout.into(),
        });
        Ok(())
    })
}

/// Gives one level of one map. Both are counted from 0, and level 0 is the largest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_textures_map(
    textures: *const MatgraphTextures,
    index: usize,
    level: usize,
    map: *mut MatgraphMap,
) -> MatgraphStatus {
    report(|| {
        // SAFETY: the caller keeps the header's contract.
        let (textures, map) = unsafe { (shared(textures, "textures")?, place(map, "map")?) };
        let name = pointers::item(&textures.names, index, "index")?.as_ptr();
        let &[width, height] = pointers::item(&textures.sizes, level, "level")?;
        let memory::Map { content, sample, parts, levels, .. } = &textures.set.maps[index];
        let format = match sample {
            Sample::Byte if *content == Content::Color => MatgraphFormat::Srgb8,
            Sample::Byte => MatgraphFormat::Unorm8,
            Sample::Word => MatgraphFormat::Unorm16,
            Sample::Half => MatgraphFormat::Float16,
            Sample::Float => MatgraphFormat::Float32,
        };
        let (bytes, length) = (levels[level].as_ptr(), levels[level].len());
        map.write(MatgraphMap { name, width, height, parts: *parts, format, bytes, length });
        Ok(())
    })
}

/// Frees a texture set, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn matgraph_textures_free(textures: *mut MatgraphTextures) {
    // SAFETY: the caller keeps the header's contract.
    unsafe { free(textures) }
}
