//! OpenEXR files of 32-bit floats.

use std::io::{self, BufWriter};
use std::ops::Range;

use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::header::Header;
use exr::meta::{BlockDescription, Headers};
use exr::prelude::{ChannelDescription, Compression, LineOrder, SampleType, Vec2};

use super::{Band, Encoder, Map, Piece};
use crate::disk::File;

pub(super) struct Exr<'a> {
    map: &'a Map,
    headers: Headers,
}

impl<'a> Exr<'a> {
    pub(super) fn new(map: &'a Map, [width, height]: [usize; 2]) -> Self {
        // The format wants channels in alphabetical order, which is the parts' order backwards.
        let names = match map.stored_channels() {
            1 => &["Y"],
            count => &["A", "B", "G", "R"][4 - count..],
        };
        let channels = names.iter().map(|&name| ChannelDescription::named(name, SampleType::F32));
        // ZIP takes longer than evaluating most graphs, and saves little on the low bits of noise.
        let mut header = Header::new("map".into(), (width, height), channels.collect())
            .with_encoding(Compression::RLE, BlockDescription::ScanLines, LineOrder::Increasing);
        // Some readers would put a layer's name before those of the channels.
        header.own_attributes.layer_name = None;
        Self { map, headers: [header].into_iter().collect() }
    }

    /// One row, which is what a block holds under this compression.
    fn block(&self, band: &Band, row: usize) -> UncompressedBlock {
        let (map, width) = (self.map, self.headers[0].layer_size.width());
        let mut floats = vec![[0; 4]; map.stored_channels() * width];
        let lines = floats.rchunks_mut(width);
        let alphas = map.is_premultiplied().then(|| map.packing.line(band, 3, row));
        for (part, line) in lines.enumerate() {
            let mut values = map.packing.line(band, part, row);
            if let Some(alphas) = alphas.as_deref().filter(|_| part < 3) {
                let pairs = values.to_mut().iter_mut().zip(alphas);
                pairs.for_each(|(value, alpha)| *value *= alpha.clamp(0.0, 1.0));
            }
            line.iter_mut().zip(&*values).for_each(|(float, value)| *float = value.to_ne_bytes());
        }
        let (pixel_position, pixel_size) = (Vec2(0, band.top + row), Vec2(width, 1));
        let index = BlockIndex { layer: 0, pixel_position, pixel_size, level: Vec2(0, 0) };
        UncompressedBlock { index, data: floats.into_flattened() }
    }
}

impl Encoder for Exr<'_> {
    fn encode(&self, band: &Band, rows: Range<usize>) -> io::Result<Piece> {
        let chunks = rows.map(|row| self.block(band, row).compress_to_chunk(&self.headers));
        chunks.collect::<Result<_, _>>().map(Piece::Exr).map_err(io::Error::other)
    }

    fn write(
        &self,
        file: &File,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
    ) -> io::Result<()> {
        let written =
            exr::block::write(BufWriter::new(file), self.headers.clone(), true, |_, writer| {
                let mut rows = 0..;
                for piece in pieces {
                    let Piece::Exr(chunks) = piece? else {
                        unreachable!("the pieces are this encoder's")
                    };
                    chunks
                        .into_iter()
                        .zip(&mut rows)
                        .try_for_each(|(chunk, row)| writer.write_chunk(row, chunk))?;
                }
                Ok(())
            });
        written.map_err(io::Error::other)
    }
}
