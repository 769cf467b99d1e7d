//! What a judge drew.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// An image of 8-bit red, green and blue, as it was stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The pixels in a row.
    pub width: usize,
    /// The rows.
    pub height: usize,
    /// Row after row, from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// Reads a PNG, less its alpha.
    pub fn open(path: &Path) -> Self {
        let file = File::open(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let mut decoder = png::Decoder::new(BufReader::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().expect("a PNG");
        let mut bytes = vec![0; reader.output_buffer_size().expect("a picture fits in memory")];
        let frame = reader.next_frame(&mut bytes).expect("a whole PNG");
        let color = |parts: &[u8]| parts.first_chunk().copied().unwrap_or([parts[0]; 3]);
        let pixels = bytes.chunks(frame.color_type.samples()).map(color).collect();
        Self { width: frame.width as usize, height: frame.height as usize, pixels }
    }

    /// The mean of red, green and blue, from 0 to 255, at a place in 0..1 across and down.
    pub fn brightness(&self, x: f64, y: f64) -> f64 {
        let (column, row) = ((x * self.width as f64) as usize, (y * self.height as f64) as usize);
        self.pixels[row * self.width + column].map(f64::from).iter().sum::<f64>() / 3.0
    }

    /// For each pixel, by how many steps its most different channel differs from `other`'s, sorted.
    pub fn differences(&self, other: &Self) -> Vec<u8> {
        assert_eq!((self.width, self.height), (other.width, other.height));
        let difference = |(a, b): (&[u8; 3], &[u8; 3])| {
            (0..3).map(|part| a[part].abs_diff(b[part])).fold(0, u8::max)
        };
        let mut all: Vec<u8> = self.pixels.iter().zip(&other.pixels).map(difference).collect();
        all.sort_unstable();
        all
    }
}
