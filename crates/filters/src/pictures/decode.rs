//! Raster image files, through the `image` crate.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::{LONGEST_SIDE, MOST_PIXELS, Raster, Samples};

pub(super) fn decode(bytes: &[u8], extension: &str, room: u64) -> Result<Raster, String> {
    let format = image::guess_format(bytes).ok().or(ImageFormat::from_extension(extension));
    let format = format.filter(|format| format.reading_enabled());
    let format = format.ok_or("it is no PNG, JPEG, EXR, TGA, WebP, HDR, TIFF, BMP or SVG")?;
    // The decoder would fill the rest of such a picture with grey.
    if format == ImageFormat::Jpeg && !has_jpeg_end(bytes) {
        return Err("it is damaged or cut short: the JPEG has no end marker".to_owned());
    }
    let explain = |error: ImageError| match error {
        ImageError::Unsupported(_) => error.to_string(),
        ImageError::Limits(_) => "its pixels are over the limit on memory".to_owned(),
        _ => format!("it is damaged or cut short: {error}"),
    };
    let (mut reader, mut limits) =
        (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
    limits.max_alloc = Some(room.max(64 << 20));
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > LONGEST_SIDE || u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(format!(
            "{width}×{height} is over the limit of {MOST_PIXELS} pixels, or {LONGEST_SIDE} along a side"
        ));
    } else if decoder.total_bytes() > room {
        return Err(format!(
            "its {width}×{height} pixels take the graph's images over their limit on memory"
        ));
    } else if width == 0 || height == 0 {
        return Err("it has no pixels".to_owned());
    }
    let orientation = decoder.orientation().map_err(explain)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
    image.apply_orientation(orientation);
    let (size, parts) =
        ([image.width() as usize, image.height() as usize], image.color().channel_count().into());
    let samples = match (image.as_flat_samples_u16(), image.as_flat_samples_f32()) {
        (Some(words), _) => Samples::Words(words.samples.to_vec()),
        (_, Some(floats)) => Samples::Floats(
            floats.samples.iter().map(|&it| if it.is_finite() { it } else { 0.0 }).collect(),
        ),
        _ => Samples::Bytes(image.into_bytes()),
    };
    Ok(Raster { size, parts, samples, is_premultiplied: format == ImageFormat::OpenExr })
}

/// Whether an end marker follows the first scan. A thumbnail's own lies within an earlier segment.
fn has_jpeg_end(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    loop {
        rest = match *rest {
            [0xff, 0xff, ..] => &rest[1..],
            [0xff, marker, high, low, ..] if marker != 0xda => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            _ => return rest.windows(2).any(|pair| pair == [0xff, 0xd9]),
        };
    }
}
