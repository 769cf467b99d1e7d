//! Reads a panorama to light a picture with.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, ImageReader};
use matgraph_gpu::render::Environment;

use crate::Error;

/// What [`read_environment`] reads.
pub const ENVIRONMENT_EXTENSIONS: [&str; 2] = ["hdr", "exr"];

/// Reads an equirectangular Radiance HDR or OpenEXR file.
pub fn read_environment(path: &Path) -> Result<Environment, Error> {
    super::read(path, |bytes| {
        let format = image::guess_format(bytes)
            .ok()
            .filter(|it| matches!(it, ImageFormat::Hdr | ImageFormat::OpenExr));
        let mut reader = ImageReader::with_format(
            Cursor::new(bytes),
            format.ok_or("it is neither an HDR nor an EXR file")?,
        );
        // Enough for 16,384 × 8,192 pixels with alpha.
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(1 << 31);
        reader.limits(limits);
        let picture = reader.decode().map_err(|error| error.to_string())?.into_rgb32f();
        let [width, height] = [picture.width(), picture.height()].map(|side| side as usize);
        if height == 0 || width.abs_diff(2 * height) > width / 16 {
            return Err(format!(
                "it is {width}×{height}, but an equirectangular panorama is twice as wide as it is high"
            ));
        }
        Ok(Environment::from_picture([width, height], picture.as_chunks().0))
    })
}
