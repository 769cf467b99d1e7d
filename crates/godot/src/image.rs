//! Making an `Image`, by name, since the small set of bindings does not have that class.

use godot::classes::ClassDb;
use godot::prelude::*;
use matgraph_bake::packing::Sample;

/// The values of `Image.Format` for one to four parts.
fn formats(sample: Sample) -> [i64; 4] {
    match sample {
        Sample::Byte => [2, 3, 4, 5],
        Sample::Float => [8, 9, 10, 11],
        Sample::Half => [12, 13, 14, 15],
        Sample::Word => [39, 40, 41, 42],
    }
}

/// An image of `parts` samples a texel. `levels` is the picture, alone or with all its mipmaps.
pub(crate) fn image(size: [usize; 2], sample: Sample, parts: usize, levels: &[Vec<u8>]) -> Variant {
    let mut bytes = PackedByteArray::new();
    bytes.resize(levels.iter().map(Vec::len).sum());
    let mut rest = bytes.as_mut_slice();
    for level in levels {
        let room;
        (room, rest) = rest.split_at_mut(level.len());
        room.copy_from_slice(level);
    }
    let (has_mipmaps, format) = (levels.len() > 1, formats(sample)[parts - 1]);
    let image = ClassDb::singleton().instantiate("Image");
    image.call("set_data", vslice![size[0] as i64, size[1] as i64, has_mipmaps, format, bytes]);
    image
}
