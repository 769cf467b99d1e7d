//! One zlib stream from parts that are compressed on different threads.
//!
//! fdeflate is several times as fast as any compressor that can flush, but makes only whole
//! streams: a header, one final block and a checksum. So each is cut down to its block, which is
//! marked as not final and brought to a byte's edge by an empty stored block, as a flush would.

use std::io;

/// Deflate with a 32 KiB window.
pub(super) const HEADER: [u8; 2] = [0x78, 0x01];
/// A stored block's length of zero, and its complement.
const NO_BYTES: [u8; 4] = [0, 0, 0xff, 0xff];
const ADLER_MODULUS: u64 = 65_521;

/// Blocks that can follow any others.
pub(crate) struct Part {
    stream: Vec<u8>,
    checksum: u32,
    /// Before compression.
    length: usize,
}

impl Part {
    pub(super) fn compress(bytes: &[u8]) -> io::Result<Self> {
        let mut compressor = fdeflate::Compressor::new(Vec::with_capacity(bytes.len() / 2))?;
        compressor.write_data(bytes)?;
        let mut stream = compressor.finish()?;
        let (blocks, &checksum) = stream.split_last_chunk().expect("a stream ends in a checksum");
        // The code that ends the block ends in a set bit, so the zeros above that are padding.
        let (end, padding) = (blocks.len(), blocks[blocks.len() - 1].leading_zeros());
        stream.truncate(end);
        stream[HEADER.len()] &= !1;
        // The stored block starts with three zero bits.
        stream.extend((padding < 3).then_some(0));
        stream.extend(NO_BYTES);
        Ok(Self { stream, checksum: u32::from_be_bytes(checksum), length: bytes.len() })
    }

    pub(super) fn blocks(&self) -> &[u8] {
        &self.stream[HEADER.len()..]
    }
}

/// The Adler-32 of all parts so far.
pub(super) struct Checksum {
    sum: u64,
    sum_of_sums: u64,
}

impl Checksum {
    pub(super) fn new() -> Self {
        Self { sum: 1, sum_of_sums: 0 }
    }

    pub(super) fn add(&mut self, part: &Part) {
        // The part's own sum started from 1, and should have started from this one.
        let carried = self.sum + ADLER_MODULUS - 1;
        let [sum, sum_of_sums] = [part.checksum & 0xffff, part.checksum >> 16].map(u64::from);
        self.sum = (carried + sum) % ADLER_MODULUS;
        self.sum_of_sums =
            (self.sum_of_sums + sum_of_sums + carried * part.length as u64) % ADLER_MODULUS;
    }

    /// The end of the stream: an empty final block, and the checksum.
    pub(super) fn trailer(&self) -> Vec<u8> {
        let checksum = (self.sum_of_sums << 16 | self.sum) as u32;
        [&[1][..], &NO_BYTES, &checksum.to_be_bytes()].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_that_end_at_any_bit_join_into_one_stream() {
        let (mut stream, mut checksum, mut expected) = (HEADER.to_vec(), Checksum::new(), vec![]);
        for length in 0..500_usize {
            let bytes: Vec<u8> =
                (0..length).map(|index| (index * index * length / 7) as u8).collect();
            let part = Part::compress(&bytes).unwrap();
            stream.extend(part.blocks());
            checksum.add(&part);
            expected.extend(bytes);
        }
        stream.extend(checksum.trailer());
        assert_eq!(fdeflate::decompress_to_vec(&stream).unwrap(), expected);
    }
}
