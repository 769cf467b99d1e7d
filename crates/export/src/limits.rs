//! The sizes past which an export is refused.

/// The pixels along a side of an image, a sprite sheet included.
pub const IMAGE_SIDE: usize = 65_536;

/// The frames of an animation, whose numbers have four digits.
pub const FRAMES: usize = 10_000;

/// The samples along a side of a supersampled pixel.
pub const SUPERSAMPLING: usize = 64;

/// The outputs in one bake, each of which keeps a file open.
pub const OUTPUTS: usize = 200;

/// The bytes in a file's name, as common file systems allow.
pub const NAME_BYTES: usize = 255;

/// The pixels along a side of a lit picture or a contact sheet, which is held in memory.
pub const PICTURE_SIDE: usize = 16_384;

/// The texels in each map of a lit picture or a mesh, over all of a shape's charts.
pub const TEXELS: usize = 1 << 25;

/// The triangles of a mesh, which is held in memory.
pub const TRIANGLES: usize = 1 << 24;

/// The bytes of a mesh or a panorama that a picture is drawn with.
pub const SCENE_BYTES: usize = 1 << 30;

/// The triangles in such a mesh.
pub const MODEL_TRIANGLES: usize = 1 << 22;
