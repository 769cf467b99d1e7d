//! Decoded image files.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

#[derive(Debug, PartialEq)]
pub(crate) struct Image {
    pub(crate) size: [usize; 2],
    pub(crate) bits: u8,
    /// The channels' names, in the order of a pixel's values.
    pub(crate) channels: String,
    /// Levels in a PNG, and floats in an EXR.
    pub(crate) values: Vec<f32>,
}

impl Image {
    pub(crate) fn open(path: &Path) -> Self {
        if path.extension().unwrap() == "png" { Self::png(path) } else { Self::exr(path) }
    }

    fn png(path: &Path) -> Self {
        let mut options = png::DecodeOptions::default();
        options.set_ignore_adler32(false);
        let file = BufReader::new(File::open(path).unwrap());
        let mut reader = png::Decoder::new_with_options(file, options).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        reader.finish().unwrap();
        let bits = info.bit_depth as u8;
        let level =
            |bytes: &[u8]| bytes.iter().fold(0.0, |level, &byte| level * 256.0 + f32::from(byte));
        Self {
            size: [info.width as usize, info.height as usize],
            bits,
            channels: ["Y", "YA", "RGB", "RGBA"][info.color_type.samples() - 1].to_owned(),
            values: bytes.chunks(usize::from(bits / 8)).map(level).collect(),
        }
    }

    fn exr(path: &Path) -> Self {
        let layer = exr::prelude::read_first_flat_layer_from_file(path).unwrap().layer_data;
        let channels: Vec<_> = layer.channel_data.list.iter().rev().collect();
        let pixel = |index| {
            channels
                .iter()
                .map(move |channel| channel.sample_data.value_by_flat_index(index).to_f32())
        };
        Self {
            size: [layer.size.0, layer.size.1],
            bits: 32,
            channels: channels.iter().map(|channel| channel.name.to_string()).collect(),
            values: (0..layer.size.area()).flat_map(pixel).collect(),
        }
    }

    pub(crate) fn pixel(&self, x: usize, y: usize) -> &[f32] {
        self.values.chunks(self.channels.len()).nth(y * self.size[0] + x).unwrap()
    }

    pub(crate) fn crop(&self, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> Vec<f32> {
        (top..top + height)
            .flat_map(|y| (left..left + width).flat_map(move |x| self.pixel(x, y)))
            .copied()
            .collect()
    }

    pub(crate) fn greatest_difference(&self, other: &Self) -> f32 {
        assert_eq!((self.size, &self.channels), (other.size, &other.channels));
        self.values.iter().zip(&other.values).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }
}
