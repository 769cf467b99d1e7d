//! Reading buffers from within a node.

use std::sync::Arc;

use matgraph_filters::Mipmaps;
use matgraph_ir::build::Traced;
use matgraph_ir::code::{Edge, Read, Source, Spline};
use matgraph_ir::number::{Interval, Number};
use matgraph_ir::pipeline::{Buffer, Frame, Pass};

use super::{Instance, length};
use crate::limits;

/// Below this many copies across a tile, a picture is cropped rather than rounded up to one.
const CROPPED: f32 = 0.75;

/// How many times over a pixel must cover a texel before mipmaps are mixed in, as a power of 2. A
/// bake's own samples do the rest of its averaging, so it can wait longer.
const LIVE_BIAS: f32 = 0.5;
const BAKE_BIAS: f32 = 1.5;

/// A buffer, with where it lies and how it is read.
#[derive(Clone)]
pub(crate) struct Texture {
    pub(crate) buffer: Buffer,
    /// Its top left corner, and its width and height.
    pub(crate) area: [[f64; 2]; 2],
    pub(crate) edge: Edge,
    pub(crate) spline: Spline,
    /// Holds its texels, and so also what is read.
    pub(crate) range: Interval,
    /// Whether each texel is the mean of a picture over its area, which a bake of the same size must
    /// then give back.
    pub(crate) is_picture: bool,
}

impl Texture {
    /// A buffer that fills `frame`, read by a cubic through its texels.
    pub(crate) fn new(buffer: Buffer, frame: Frame, edge: Edge, range: Interval) -> Self {
        let area = [frame.corner, frame.size.map(|count| count as f64 * frame.texel)];
        Self { buffer, area, edge, spline: Spline::CatmullRom, range, is_picture: false }
    }

    pub(crate) fn read_by(&self, spline: Spline) -> Self {
        Self { spline, ..self.clone() }
    }

    /// The same, [as a picture](Self::is_picture).
    pub(crate) fn picture(self) -> Self {
        Self { is_picture: true, ..self }
    }
}

/// Where a texture is read: from (0, 0) at its top left corner to (1, 1) at its bottom right.
pub(crate) type Uv<'a> = [Traced<'a>; 2];

impl<'a, 'b> Instance<'a, 'b> {
    /// What the node's passes made.
    pub(crate) fn textures(&self) -> &'b [Texture] {
        &self.lowering.textures[&self.index]
    }

    /// A texture at the node's position.
    pub(crate) fn read(&self, texture: &Texture) -> Traced<'a> {
        let uv = self.uv(texture);
        let value =
            self.with_prefiltered(self.read_at(texture, uv), texture, || self.mean_at(texture, uv));
        if self.number == 0 {
            self.lowering.plain_reads.borrow_mut().insert(value.value, texture.clone());
        }
        value
    }

    /// The node's position within a texture.
    ///
    /// In a tile, one that repeats does so a whole number of times. One that does not, or that is
    /// enlarged past the tile, is read about its nearest copy, as a shape is.
    pub(crate) fn uv(&self, texture: &Texture) -> Uv<'a> {
        let context = self.context;
        [0, 1].map(|axis| {
            let [corner, side] = texture.area.map(|pair| pair[axis]);
            let (shift, inverse) = ((-corner / side) as f32, side.recip() as f32);
            let copies = context.scale[axis] * inverse;
            let repeats = texture.edge == Edge::Repeat;
            if !context.wraps || repeats && !context.must_tile[axis] {
                return context.position[axis].mul_add(copies, self.constant(shift));
            }
            let middle = self.constant((corner + 0.5 * side) as f32);
            let cropped = context.offsets_from(middle, axis, 1)[0].affine(inverse, 0.5);
            if !repeats {
                return cropped;
            }
            self.warn_of_copies(copies);
            let whole = copies.side() * copies.whole_size(1.0);
            let repeated = context.position[axis].mul_add(whole, self.constant(shift));
            copies.abs().if_less(self.constant(CROPPED), cropped, repeated)
        })
    }

    fn warn_of_copies(&self, copies: Traced<'a>) {
        let help = "scale by 1/2, 1/3 and so on, or set the domain to `plane`";
        match copies.known().map(f32::abs) {
            Some(..CROPPED) => {
                self.warn_of_seam(None, "the picture is enlarged past the tile", help)
            }
            Some(exact) if (exact.round() / exact - 1.0).abs() > 0.1 => {
                let message = format!(
                    "the picture must repeat, so {exact:.2} copies become {}",
                    exact.round()
                );
                self.warn(None, &message, help);
            }
            _ => {}
        }
    }

    /// `uv`, moved by an offset in position units.
    pub(crate) fn shifted(&self, texture: &Texture, uv: Uv<'a>, offset: [Traced<'a>; 2]) -> Uv<'a> {
        [0, 1].map(|axis| offset[axis] * texture.area[1][axis].recip() as f32 + uv[axis])
    }

    /// A texture's exact value.
    pub(crate) fn read_at(&self, texture: &Texture, uv: Uv<'a>) -> Traced<'a> {
        self.texel(texture, in_texels(texture, uv))
    }

    /// A texture's exact value, at a position in which texel centres are whole numbers.
    pub(crate) fn texel(&self, texture: &Texture, position: [Traced<'a>; 2]) -> Traced<'a> {
        let Texture { ref buffer, spline, edge, range, .. } = *texture;
        let position =
            position.map(|part| if spline == Spline::Nearest { part + 0.5 } else { part });
        let read =
            Read { buffer: self.lowering.buffer_number(buffer), spline, edge, orders: [0; 2] };
        let value = self.lowering.tracer.read(read, position, range);
        let value = if range.low.is_finite() { value.at_least(range.low) } else { value };
        if range.high.is_finite() { value.min(self.constant(range.high)) } else { value }
    }

    /// What stands for a texture's mean over a pixel.
    ///
    /// From afar that comes from mipmaps. In a bake whose pixels are a picture's own texels, all of
    /// a pixel's samples take that texel.
    pub(crate) fn mean_at(&self, texture: &Texture, uv: Uv<'a>) -> Traced<'a> {
        let (is_bake, mut position) = (!self.lowering.options.antialias, in_texels(texture, uv));
        let [across, down] = position.map(|part| self.texels_in_pixel(part));
        if is_bake {
            let misfit = (across - 1.0).abs().max((down - 1.0).abs());
            position = position.map(|part| misfit.if_less(self.constant(1e-4), part.round(), part));
        }
        let (near, size) = (self.texel(texture, position), texture.buffer.size());
        let last = Mipmaps::levels(size) as f32;
        let (span, bias) =
            if is_bake { (across.min(down), BAKE_BIAS) } else { (across.max(down), LIVE_BIAS) };
        let level = (span.at_least(1.0).log2() - bias).min(self.constant(last)).frozen();
        if level.bounds().high <= 0.0 {
            return near;
        }
        let strip = Pass::filter(
            self.node.name,
            Arc::new(Mipmaps(texture.edge)),
            vec![texture.buffer.clone()],
        );
        let strip = Texture {
            buffer: strip[0].clone(),
            edge: Edge::Clamp,
            ..texture.read_by(Spline::Linear)
        };
        let inside = uv.map(|part| {
            if texture.edge == Edge::Repeat { part.seamless_fract() } else { part.saturate() }
        });
        let mipmap = |level: Traced<'a>| {
            // The half keeps a side that halves evenly from rounding down.
            let sides = |scale: Traced<'a>| size.map(|side| (scale * (side as f32 + 0.5)).floor());
            let scale = (-level).exp2();
            let ([width, height], above) = (sides(scale), sides(scale * 2.0)[1]);
            let top = level.affine(2.0, size[1] as f32 - 1.5) - above;
            self.texel(&strip, [inside[0] * width + 0.5, inside[1].mul_add(height, top)])
        };
        let (lower, one) = (level.floor().between(0.0, last - 1.0), self.constant(1.0));
        let far = lower
            .if_less(one, near, mipmap(lower.at_least(1.0)))
            .mix(mipmap(lower + 1.0), level - lower);
        self.constant(0.0).if_less(level, far, near).like(near)
    }

    /// How many texels a pixel spans, along the axis on which `part` counts them.
    fn texels_in_pixel(&self, part: Traced<'a>) -> Traced<'a> {
        let (tracer, axes) = (
            self.lowering.tracer,
            if self.lowering.options.flat_pixels {
                2
            } else {
                self.lowering.graph.domain.dimensions()
            },
        );
        let side = |axis: u8| {
            let position = tracer.source(Source::Position(axis)).value;
            tracer.derivative(part.value, position, limits::INSTRUCTIONS)
                * tracer.source(Source::Footprint(axis))
        };
        length(&(0..axes as u8).map(side).collect::<Vec<_>>()).frozen()
    }
}

fn in_texels<'a>(texture: &Texture, uv: Uv<'a>) -> [Traced<'a>; 2] {
    [0, 1].map(|axis| uv[axis].affine(texture.buffer.size()[axis] as f32, -0.5))
}
