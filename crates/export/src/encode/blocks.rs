//! Block compression, by Intel's ISPC Texture Compressor.
//!
//! It comes prebuilt for the targets in `Cargo.toml`. Elsewhere all else still builds, and a bake
//! that needs it is refused.

/// The pixels along a side of a compressed block.
pub(crate) const BLOCK_SIDE: usize = 4;

/// Compresses one row of whole blocks to a format, given whether their alpha counts.
pub(super) type Compressor = fn(&[u8], ktx2::Format, bool) -> Vec<u8>;

/// The compressor, if this target has one.
pub(super) const COMPRESSOR: Option<Compressor> = cfg_select! {
    all(
        any(target_arch = "x86_64", target_arch = "aarch64"),
        any(target_os = "linux", target_os = "macos", target_env = "msvc"),
    ) => Some(|rows, format, has_alpha| {
        use ctt_intel_texture_compressor::{Surface, bc4, bc5, bc6h, bc7};

        fn surface<const PIXEL: usize>(rows: &[u8]) -> Surface<'_, PIXEL> {
            let stride = (rows.len() / BLOCK_SIDE) as u32;
            Surface::new(rows, stride / PIXEL as u32, BLOCK_SIDE as u32, stride)
        }
        // BC7's next slower settings take about twice the time, for 0.2 dB or less.
        match format {
            ktx2::Format::BC4_UNORM_BLOCK => bc4::compress_blocks(&surface(rows)),
            ktx2::Format::BC5_UNORM_BLOCK => bc5::compress_blocks(&surface(rows)),
            ktx2::Format::BC6H_UFLOAT_BLOCK => {
                bc6h::compress_blocks(&bc6h::very_fast_settings(), &surface(rows))
            }
            _ if has_alpha => bc7::compress_blocks(&bc7::alpha_very_fast_settings(), &surface(rows)),
            _ => bc7::compress_blocks(&bc7::opaque_very_fast_settings(), &surface(rows)),
        }
    }),
    _ => None,
};
