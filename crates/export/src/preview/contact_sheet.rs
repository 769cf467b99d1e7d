//! Lit pictures side by side in one PNG.

use std::path::Path;

use crate::{Error, SpriteSheet, limits, write_whole};

/// One or more pictures of the same size, row after row.
#[derive(Debug)]
pub struct ContactSheet {
    picture_size: [usize; 2],
    cells: [usize; 2],
    pixels: Vec<[u8; 3]>,
}

impl ContactSheet {
    /// A sheet with room for `count` pictures.
    pub fn new(picture_size: [usize; 2], count: usize, layout: SpriteSheet) -> Result<Self, Error> {
        let cells = layout.cells(count, picture_size, limits::PICTURE_SIDE)?;
        Ok(Self { picture_size, cells, pixels: Vec::new() })
    }

    /// Puts a picture, as the renderer gives it, in the cell with this number.
    pub fn place(&mut self, cell: usize, picture: &[u8]) {
        let ([width, height], [sheet_width, sheet_height]) = (self.picture_size, self.size());
        let picture = picture.as_chunks::<4>().0;
        let opaque = |[red, green, blue, _]: [u8; 4]| [red, green, blue];
        // Cells that stay empty take the colour of the backdrop in the first picture's corner.
        self.pixels.resize(sheet_width * sheet_height, opaque(picture[0]));
        let start = cell / self.cells[0] * height * sheet_width + cell % self.cells[0] * width;
        for (to, from) in self.pixels[start..].chunks_mut(sheet_width).zip(picture.chunks(width)) {
            to.iter_mut().zip(from).for_each(|(to, &from)| *to = opaque(from));
        }
    }

    /// Writes the sheet as an 8-bit sRGB PNG, once it has a picture.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let mut bytes = Vec::new();
        let [width, height] = self.size().map(|side| side as u32);
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.map_err(|error| Error::writing(path)(error.into()))?;
        write_whole(path, &bytes)
    }

    fn size(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.cells[axis] * self.picture_size[axis])
    }
}
