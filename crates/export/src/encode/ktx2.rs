//! KTX2 files with a full chain of mipmaps. The pieces come as the file holds them: from the
//! smallest level to the largest.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;

use half::f16;
use ktx2::dfd::{Basic, Block};
use ktx2::{Format, Header, Index, LevelIndex};
use matgraph_bake::mip_sizes;

use super::blocks::{BLOCK_SIDE, COMPRESSOR};
use super::{Band, Encoder, Map, Piece};
use crate::Depth;
use crate::packing::{Content, Sample};

/// The file's one key and its value, each ended by a zero.
const WRITER: &[u8] = b"KTXwriter\0matgraph\0";

pub(super) struct Ktx2<'a> {
    map: &'a Map,
    size: [usize; 2],
    format: Format,
    /// The pixels, before any compression.
    sample: Sample,
    channels: usize,
}

/// Whether this platform can compress `map` as its KTX2 file would need.
pub(crate) fn can_compress(map: &Map) -> bool {
    COMPRESSOR.is_some() || !Ktx2::new(map, [1, 1]).is_compressed()
}

impl<'a> Ktx2<'a> {
    pub(super) fn new(map: &'a Map, size: [usize; 2]) -> Self {
        // GPUs have few formats of three channels.
        let (kind, channels) = match map.parts() {
            1 => (0, 1),
            2 => (1, 2),
            _ if map.content() == Content::Normal && map.depth == Depth::Eight => (1, 2),
            _ => (2, 4),
        };
        let is_srgb = map.content().is_color();
        let (sample, formats) = match (map.excess, map.depth) {
            (Some(range), Depth::Eight) if is_srgb && range.high <= f16::MAX.to_f32() => {
                (Sample::Half, [Format::BC6H_UFLOAT_BLOCK; 3])
            }
            (None, Depth::Eight) if is_srgb && map.declares_srgb => {
                (Sample::Byte, [Format::BC7_SRGB_BLOCK; 3])
            }
            (None, Depth::Eight) => (
                Sample::Byte,
                [Format::BC4_UNORM_BLOCK, Format::BC5_UNORM_BLOCK, Format::BC7_UNORM_BLOCK],
            ),
            // No GPU format holds sRGB in 16 bits.
            (None, Depth::Sixteen) if is_srgb => (Sample::Half, [Format::R16G16B16A16_SFLOAT; 3]),
            (None, Depth::Sixteen) => (
                Sample::Word,
                [Format::R16_UNORM, Format::R16G16_UNORM, Format::R16G16B16A16_UNORM],
            ),
            (Some(_), _) => (
                Sample::Float,
                [Format::R32_SFLOAT, Format::R32G32_SFLOAT, Format::R32G32B32A32_SFLOAT],
            ),
        };
        Self { map, size, format: formats[kind], sample, channels }
    }

    /// Compresses one row of blocks, whose last column and row are repeated to fill them.
    fn blocks(&self, pixels: &[u8], width: usize) -> Vec<u8> {
        let pixel = self.channels * self.sample.bytes();
        let padded_width = width.next_multiple_of(BLOCK_SIDE);
        let (stride, rows) = (padded_width * pixel, pixels.chunks(width * pixel));
        let mut padded = Vec::with_capacity(BLOCK_SIDE * stride);
        for row in rows.clone().chain(rows.last().into_iter().cycle()).take(BLOCK_SIDE) {
            padded.extend_from_slice(row);
            padded.extend(row[row.len() - pixel..].repeat(padded_width - width));
        }
        let compress = COMPRESSOR.expect("a bake that cannot be compressed is refused");
        compress(&padded, self.format, self.map.parts() == 4)
    }

    fn is_compressed(&self) -> bool {
        self.sample == Sample::Byte || self.format == Format::BC6H_UFLOAT_BLOCK
    }

    /// All that comes before the pixels, and the bytes that each level takes up, smallest first.
    fn preamble(&self) -> io::Result<(Vec<u8>, Vec<Range<usize>>)> {
        let (basic, type_size) = Basic::from_format(self.format).map_err(io::Error::other)?;
        let side = if self.is_compressed() { BLOCK_SIDE } else { 1 };
        let block_bytes = usize::from(basic.bytes_planes[0]);
        let descriptor = Block::Basic(basic).to_vec();
        let descriptor = [&(4 + descriptor.len() as u32).to_le_bytes()[..], &descriptor].concat();
        let mut keys = [&(WRITER.len() as u32).to_le_bytes(), WRITER].concat();
        keys.resize(keys.len().next_multiple_of(4), 0);

        let level_count = mip_sizes(self.size).count();
        let descriptor_start = Header::LENGTH + level_count * LevelIndex::LENGTH;
        let keys_start = descriptor_start + descriptor.len();
        let mut end = keys_start + keys.len();
        let place = |[width, height]: [usize; 2]| {
            let start = end.next_multiple_of(block_bytes.max(4));
            end = start + width.div_ceil(side) * height.div_ceil(side) * block_bytes;
            start..end
        };
        let levels: Vec<_> = mip_sizes(self.size).map(place).collect();
        let header = Header {
            format: Some(self.format),
            type_size,
            pixel_width: self.size[0] as u32,
            pixel_height: self.size[1] as u32,
            pixel_depth: 0,
            layer_count: 0,
            face_count: 1,
            level_count: level_count as u32,
            supercompression_scheme: None,
            index: Index {
                dfd_byte_offset: descriptor_start as u32,
                dfd_byte_length: descriptor.len() as u32,
                kvd_byte_offset: keys_start as u32,
                kvd_byte_length: keys.len() as u32,
                sgd_byte_offset: 0,
                sgd_byte_length: 0,
            },
        };
        let index = levels.iter().rev().flat_map(|level| {
            let (byte_offset, byte_length) = (level.start as u64, level.len() as u64);
            LevelIndex { byte_offset, byte_length, uncompressed_byte_length: byte_length }
                .as_bytes()
        });
        let bytes = header.as_bytes().into_iter().chain(index).chain(descriptor).chain(keys);
        Ok((bytes.collect(), levels))
    }
}

impl Encoder for Ktx2<'_> {
    /// `rows` must be one row of blocks.
    fn encode(&self, band: &Band, rows: Range<usize>) -> io::Result<Piece> {
        let pixels = self.map.packing.texels(band, rows, self.sample, self.channels);
        let is_compressed = self.is_compressed();
        Ok(Piece::Bytes(if is_compressed { self.blocks(&pixels, band.width()) } else { pixels }))
    }

    fn write(
        &self,
        file: &File,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
    ) -> io::Result<()> {
        let (preamble, levels) = self.preamble()?;
        let (mut file, mut written) = (BufWriter::new(file), preamble.len());
        file.write_all(&preamble)?;
        for level in levels {
            file.write_all(&vec![0; level.start - written])?;
            written = level.start;
            while written < level.end {
                let piece = pieces.next().ok_or(io::ErrorKind::UnexpectedEof)??.into_bytes();
                file.write_all(&piece)?;
                written += piece.len();
            }
        }
        file.flush()
    }
}
