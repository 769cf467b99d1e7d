//! Which outputs go into a texture, and in what form.

use matgraph::{Grid, Program};
use matgraph_bake::Roles;
use matgraph_bake::packing::{self, Channel, Content, Depth, Packing, Texture};
use wgpu::TextureFormat;

use crate::DeviceError;

/// A texture for [`GpuSampler::fill`](crate::GpuSampler::fill) to write.
///
/// It needs the usage `COPY_DST`, and one of the [`FORMATS`](Self::FORMATS). Values are held to the
/// format's range, and an sRGB format gets its colours encoded. The output `normal` is brought to
/// unit length, and in a format that holds only 0..1 it is stored as 0.5 + 0.5·n.
#[derive(Clone, Copy, Debug)]
pub struct TextureTarget<'a> {
    /// A texture on the sampler's device.
    pub texture: &'a wgpu::Texture,
    /// The outputs whose channels, end to end, are red, green, blue and alpha. A lone channel is
    /// grey; otherwise a colour that is left over is 0, and alpha is 1.
    pub outputs: &'a [&'a str],
    /// The mip level to write.
    pub mip_level: u32,
    /// The texel, and the layer or depth, that gets the grid's first sample.
    pub origin: [u32; 3],
}

/// Why textures were not filled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum FillError {
    #[error("the program has no output `{name}`; it was compiled with {known:?}")]
    UnknownOutput { name: String, known: Vec<String> },
    #[error("a texture of format {0:?} cannot be filled; use one of {all:?}", all = TextureTarget::FORMATS)]
    Format(TextureFormat),
    #[error("the outputs have {channels} channels, but {format:?} takes 1 to {}", format.components())]
    Channels { channels: usize, format: TextureFormat },
    #[error("a texture to fill needs the usage COPY_DST, and a sample count of 1")]
    Usage,
    #[error("the texture has no mip level {0}")]
    MipLevel(u32),
    #[error("{samples:?} samples from texel {origin:?} do not fit a mip level of size {size:?}")]
    Size { samples: [usize; 3], origin: [u32; 3], size: [u32; 3] },
    #[error("a program that is compiled for a surface has no grid")]
    Surface,
    #[error(transparent)]
    Device(#[from] DeviceError),
}

/// One number of a texel. `pack.wgsl` has the same struct.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Component {
    channel: u32,
    scale: f32,
    offset: f32,
    is_srgb: u32,
    /// Which part of the normal the channel is, counted from 1, or else 0.
    normal_part: u32,
}

/// A target that has been checked against a program and a grid.
pub(crate) struct Layout<'a> {
    pub(crate) target: TextureTarget<'a>,
    /// In the order in which they are stored.
    pub(crate) components: [Component; 4],
    pub(crate) component_count: u32,
    /// 1 for a value in 0..1, 2 for a half float and 4 for a float.
    pub(crate) component_bytes: u32,
}

impl<'a> TextureTarget<'a> {
    /// The formats that can be filled.
    pub const FORMATS: [TextureFormat; 12] = {
        use TextureFormat::*;
        [
            R8Unorm,
            Rg8Unorm,
            Rgba8Unorm,
            Rgba8UnormSrgb,
            Bgra8Unorm,
            Bgra8UnormSrgb,
            R16Float,
            Rg16Float,
            Rgba16Float,
            R32Float,
            Rg32Float,
            Rgba32Float,
        ]
    };

    /// From the first texel of the first mip level.
    pub fn new(texture: &'a wgpu::Texture, outputs: &'a [&'a str]) -> Self {
        Self { texture, outputs, mip_level: 0, origin: [0; 3] }
    }

    pub(crate) fn layout(self, program: &Program, grid: &Grid) -> Result<Layout<'a>, FillError> {
        let format = self.texture.format();
        let texel_bytes = format.block_copy_size(None).filter(|_| Self::FORMATS.contains(&format));
        let component_count = u32::from(format.components());
        let component_bytes = texel_bytes.ok_or(FillError::Format(format))? / component_count;
        self.check_place(grid)?;

        let packing = self.packing(program, component_bytes == 1)?;
        let channels = packing.components.len();
        if !(1..=component_count as usize).contains(&channels) {
            return Err(FillError::Channels { channels, format });
        }
        let normal = Roles::new(program).normal;
        let is_reversed = format.remove_srgb_suffix() == TextureFormat::Bgra8Unorm;
        let components = if is_reversed { [2, 1, 0, 3] } else { [0, 1, 2, 3] }.map(|part| {
            let packing::Component { channel, scale, offset } = packing.component(part);
            let is_srgb = packing.is_srgb_part(part).into();
            let within = normal.and_then(|first| channel?.checked_sub(first)).filter(|&at| at < 3);
            let normal_part = within.map_or(0, |at| at as u32 + 1);
            Component { channel: channel.unwrap_or(0) as u32, scale, offset, is_srgb, normal_part }
        });
        Ok(Layout { target: self, components, component_count, component_bytes })
    }

    /// The outputs end to end. Only levels, which hold no more than 0..1, have them encoded.
    fn packing(self, program: &Program, has_levels: bool) -> Result<Packing, FillError> {
        let mut channels = Vec::new();
        for &name in self.outputs {
            let output = program.output(name).ok_or_else(|| FillError::UnknownOutput {
                name: name.to_owned(),
                known: program.outputs().iter().map(|output| output.name.clone()).collect(),
            })?;
            let parts = output.channels.len();
            match has_levels {
                true => channels.extend(Texture::plain(name, parts).channels),
                false => channels.extend((0..parts).map(|part| Channel::of(name, part))),
            }
        }
        let texture =
            Texture { name: String::new(), content: Content::Data, depth: Depth::Eight, channels };
        Ok(Packing { is_srgb: self.texture.format().is_srgb(), ..Packing::new(&texture, program) })
    }

    fn check_place(self, grid: &Grid) -> Result<(), FillError> {
        let Self { texture, mip_level, origin, .. } = self;
        if !texture.usage().contains(wgpu::TextureUsages::COPY_DST) || texture.sample_count() != 1 {
            return Err(FillError::Usage);
        }
        if mip_level >= texture.mip_level_count() {
            return Err(FillError::MipLevel(mip_level));
        }
        let level = texture.size().mip_level_size(mip_level, texture.dimension());
        let size = [level.width, level.height, level.depth_or_array_layers];
        let samples = [grid.x.count, grid.y.count, grid.z.count];
        let fits = |axis: usize| {
            samples[axis].saturating_add(origin[axis] as usize) <= size[axis] as usize
        };
        if (0..3).all(fits) { Ok(()) } else { Err(FillError::Size { samples, origin, size }) }
    }
}

impl Layout<'_> {
    /// The bytes from one row of `width` texels to the next, as a copy needs them.
    pub(crate) fn row_bytes(&self, width: usize) -> u32 {
        (width as u32 * self.component_count * self.component_bytes)
            .next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }
}
