//! KTX2 files with a full chain of mipmaps. A file holds its smallest level first, and the pieces of
//! all levels come mixed, so each is written where it belongs.

use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;

use half::f16;
use ktx2::dfd::{Basic, Block};
use ktx2::{Format, Header, Index, LevelIndex};
use matgraph_bake::mip_sizes;

use super::blocks::{BLOCK_SIDE, COMPRESSOR};
use super::{Band, Encoder, Layers, Map, Piece};
use crate::Depth;
use crate::disk::File;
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
    is_compressed: bool,
}

/// Whether this platform can compress `map` as its KTX2 file would need.
pub(crate) fn can_compress(map: &Map) -> bool {
    COMPRESSOR.is_some() || !Ktx2::new(map, [BLOCK_SIDE; 2]).is_compressed
}

/// How a map's numbers are stored, before any compression.
pub(super) fn sample(map: &Map) -> Sample {
    let is_color = map.content().is_color();
    match (map.excess, map.depth) {
        (Some(range), Depth::Eight) if is_color && range.high <= f16::MAX.to_f32() => Sample::Half,
        (Some(_), _) => Sample::Float,
        (None, Depth::Eight) => Sample::Byte,
        // No GPU format holds sRGB in 16 bits.
        (None, Depth::Sixteen) if is_color => Sample::Half,
        (None, Depth::Sixteen) if map.loader.reads_words => Sample::Word,
        (None, Depth::Sixteen) => Sample::Float,
    }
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
        let sample = sample(map);
        let is_compressed = map.depth == Depth::Eight
            && sample != Sample::Float
            && !matches!(map.layers, Layers::Slices(_))
            && (sample == Sample::Byte || map.loader.reads_bc6h)
            && (map.loader.reads_partial_blocks || size.iter().all(|side| side % BLOCK_SIDE == 0));
        let is_srgb = map.packing.is_srgb && map.loader.reads_srgb_formats;
        let formats = match (sample, is_compressed) {
            (Sample::Byte, true) if is_srgb => [Format::BC7_SRGB_BLOCK; 3],
            (Sample::Byte, true) => {
                [Format::BC4_UNORM_BLOCK, Format::BC5_UNORM_BLOCK, Format::BC7_UNORM_BLOCK]
            }
            (Sample::Byte, false) if is_srgb => [Format::R8G8B8A8_SRGB; 3],
            (Sample::Byte, false) => [Format::R8_UNORM, Format::R8G8_UNORM, Format::R8G8B8A8_UNORM],
            (Sample::Half, true) => [Format::BC6H_UFLOAT_BLOCK; 3],
            (Sample::Half, false) => [Format::R16G16B16A16_SFLOAT; 3],
            (Sample::Word, _) => {
                [Format::R16_UNORM, Format::R16G16_UNORM, Format::R16G16B16A16_UNORM]
            }
            (Sample::Float, _) => {
                [Format::R32_SFLOAT, Format::R32G32_SFLOAT, Format::R32G32B32A32_SFLOAT]
            }
        };
        Self { map, size, format: formats[kind], sample, channels, is_compressed }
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

    /// All that comes before the pixels, and the bytes that each level takes up, smallest first.
    fn preamble(&self) -> io::Result<(Vec<u8>, Vec<Range<usize>>)> {
        let (basic, type_size) = Basic::from_format(self.format).map_err(io::Error::other)?;
        let side = if self.is_compressed { BLOCK_SIDE } else { 1 };
        let block_bytes = usize::from(basic.bytes_planes[0]);
        let descriptor = Block::Basic(basic).to_vec();
        let descriptor = [&(4 + descriptor.len() as u32).to_le_bytes()[..], &descriptor].concat();
        let mut keys = [&(WRITER.len() as u32).to_le_bytes(), WRITER].concat();
        keys.resize(keys.len().next_multiple_of(4), 0);

        let (depth, faces) = match self.map.layers {
            Layers::One => (0, 1),
            Layers::Faces => (0, 6),
            Layers::Slices(depth) => (depth, 1),
        };
        let sizes: Vec<_> =
            mip_sizes(self.size).take(if depth > 0 { 1 } else { usize::MAX }).collect();
        let level_count = sizes.len();
        let descriptor_start = Header::LENGTH + level_count * LevelIndex::LENGTH;
        let keys_start = descriptor_start + descriptor.len();
        let mut end = keys_start + keys.len();
        let place = |[width, height]: [usize; 2]| {
            let start = end.next_multiple_of(block_bytes.max(4));
            end = start
                + width.div_ceil(side) * height.div_ceil(side) * block_bytes * depth.max(faces);
            start..end
        };
        let levels: Vec<_> = sizes.into_iter().rev().map(place).collect();
        let header = Header {
            format: Some(self.format),
            type_size,
            pixel_width: self.size[0] as u32,
            pixel_height: self.size[1] as u32,
            pixel_depth: depth as u32,
            layer_count: 0,
            face_count: faces as u32,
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
        let bytes = if self.is_compressed { self.blocks(&pixels, band.width()) } else { pixels };
        Ok(Piece::Bytes(band.level, bytes))
    }

    fn write(
        &self,
        file: &File,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
    ) -> io::Result<()> {
        let (preamble, levels) = self.preamble()?;
        let (mut file, mut position) = (BufWriter::new(file), preamble.len());
        file.write_all(&preamble)?;
        // What is still to be written of each level, from the largest.
        let mut levels: Vec<_> = levels.into_iter().rev().collect();
        for piece in pieces {
            let (level, bytes) = piece?.into_bytes();
            if position != levels[level].start {
                file.seek(SeekFrom::Start(levels[level].start as u64))?;
            }
            file.write_all(&bytes)?;
            levels[level].start += bytes.len();
            position = levels[level].start;
        }
        match levels.iter().all(Range::is_empty) {
            true => file.flush(),
            false => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}
