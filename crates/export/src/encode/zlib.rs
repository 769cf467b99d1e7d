//! One zlib stream from parts that are compressed on different threads.
//!
//! fdeflate is several times as fast as any compressor that can flush, but makes only whole
//! streams: a header, one final block and a checksum. So each is cut down to its block, which is
//! marked as not final and brought to a byte's edge by an empty stored block, as a flush would.
//!
//! fdeflate does not promise that shape, so each part is checked: its first block must be its last,
//! and have the Huffman codes with which joining has been tried.

use std::io;
use std::sync::LazyLock;

/// Deflate with a 32 KiB window.
pub(super) const HEADER: [u8; 2] = [0x78, 0x01];
/// A stored block's length of zero, and its complement.
const NO_BYTES: [u8; 4] = [0, 0, 0xff, 0xff];
const ADLER_MODULUS: u64 = 65_521;

/// The bytes that every stream of fdeflate's starts with, if parts that start so can be joined.
static OPENING: LazyLock<Option<Vec<u8>>> = LazyLock::new(|| {
    // Leave off the checksum, and the three bytes that the code which ends the block can touch.
    let mut opening = fdeflate::compress_to_vec(&[]);
    opening.truncate(opening.len().checked_sub(7)?);
    let is_final = opening.get(HEADER.len())? & 1 == 1;
    let inputs = (0..16).map(|length| vec![1; length]);
    let parts =
        inputs.clone().map(|bytes| Part::cut(fdeflate::compress_to_vec(&bytes), bytes.len()));
    let found = fdeflate::decompress_to_vec(&join(parts)).ok()?;
    (is_final && found.into_iter().eq(inputs.flatten())).then_some(opening)
});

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
        let stream = compressor.finish()?;
        if !OPENING.as_ref().is_some_and(|opening| stream.starts_with(opening)) {
            let message = "this version of fdeflate makes streams that cannot be joined; use 0.3.7";
            return Err(io::Error::other(message));
        }
        Ok(Self::cut(stream, bytes.len()))
    }

    /// From the whole stream of `length` bytes.
    fn cut(mut stream: Vec<u8>, length: usize) -> Self {
        let (blocks, &checksum) = stream.split_last_chunk().expect("a stream ends in a checksum");
        // The code that ends the block ends in a set bit, so the zeros above that are padding.
        let (end, padding) = (blocks.len(), blocks[blocks.len() - 1].leading_zeros());
        stream.truncate(end);
        stream[HEADER.len()] &= !1;
        // The stored block starts with three zero bits.
        stream.extend((padding < 3).then_some(0));
        stream.extend(NO_BYTES);
        Self { stream, checksum: u32::from_be_bytes(checksum), length }
    }

    pub(super) fn blocks(&self) -> &[u8] {
        &self.stream[HEADER.len()..]
    }
}

/// One whole stream.
fn join(parts: impl Iterator<Item = Part>) -> Vec<u8> {
    let (mut stream, mut checksum) = (HEADER.to_vec(), Checksum::new());
    for part in parts {
        stream.extend(part.blocks());
        checksum.add(&part);
    }
    stream.extend(checksum.trailer());
    stream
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
        let bytes =
            |length: usize| (0..length).map(move |index| (index * index * length / 7) as u8);
        let parts = (0..500).map(|length| Part::compress(&Vec::from_iter(bytes(length))).unwrap());
        let found = fdeflate::decompress_to_vec(&join(parts)).unwrap();
        assert!(found.into_iter().eq((0..500).flat_map(bytes)));
    }
}
