//! Pixels as an image file in memory, which is what an `image` node reads and a notebook shows.

use std::io::Cursor;

use image::{ColorType, ImageFormat};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// A PNG of samples that take 1 or 2 bytes, or a TIFF of floats, which must be RGB or RGBA.
#[pyfunction]
pub(crate) fn encode<'py>(
    py: Python<'py>,
    pixels: &[u8],
    width: u32,
    height: u32,
    channels: u8,
    sample_bytes: u8,
) -> PyResult<Bound<'py, PyBytes>> {
    use ColorType::{L8, L16, La8, La16, Rgb8, Rgb16, Rgb32F, Rgba8, Rgba16, Rgba32F};
    let mut colors = [L8, La8, Rgb8, Rgba8, L16, La16, Rgb16, Rgba16, Rgb32F, Rgba32F].into_iter();
    let length = [width, height, channels.into(), sample_bytes.into()].map(u128::from);
    let fits = |color: &ColorType| {
        color.channel_count() == channels
            && color.bytes_per_pixel() / channels == sample_bytes
            && length.iter().product::<u128>() == pixels.len() as u128
    };
    let color =
        colors.find(fits).ok_or_else(|| PyValueError::new_err("no image has this layout"))?;
    let format = if sample_bytes == 4 { ImageFormat::Tiff } else { ImageFormat::Png };
    let mut file = Cursor::new(Vec::new());
    py.detach(|| image::write_buffer_with_format(&mut file, pixels, width, height, color, format))
        .map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(PyBytes::new(py, file.get_ref()))
}
