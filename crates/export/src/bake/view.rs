//! Which part of a graph's space a bake shows.

use matgraph::{Axis, Domain, Grid, Slice};
use matgraph_bake::{Face, Globe, Pixels};

use crate::{Error, limits};

/// Where a bake's pixels lie. The default is the unit square, in a volume at z = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// A rectangle.
    Flat {
        /// Where it starts and ends, along the picture's x and its y.
        bounds: [[f64; 2]; 2],
        /// In a volume, the axis that it lies across, and where on that.
        slice: Option<(Slice, f64)>,
    },
    /// A box, for a volume texture.
    Volume {
        /// Where it starts and ends along each axis.
        bounds: [[f64; 2]; 3],
        /// The slices along z.
        depth: usize,
    },
    /// A sphere of this radius about the origin.
    Sphere(Projection, f64),
}

/// A way to lay a sphere flat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    /// Longitude across and latitude down.
    Equirect,
    /// The six faces of a cube map.
    Cube,
}

impl Default for View {
    fn default() -> Self {
        Self::Flat { bounds: [[0.0, 1.0]; 2], slice: None }
    }
}

/// One picture of a view: a slice of a volume, a face of a cube, or all there is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    /// The whole image.
    pub(super) whole: Grid,
    pub(super) globe: Option<Globe>,
}

impl Layer {
    pub(super) fn pixels(&self) -> Pixels<'_> {
        Pixels { grid: self.whole, chart: self.globe.as_ref().map(|globe| globe as _) }
    }
}

impl View {
    /// The pictures of `size` that show it. With `corners`, their first and last samples lie on its edges.
    pub(super) fn layers(
        &self,
        domain: Domain,
        size: [usize; 2],
        corners: bool,
    ) -> Result<Vec<Layer>, Error> {
        // Only what is written is limited: a region may be a chunk of a far larger image.
        Error::check_size(size, usize::MAX)?;
        if domain.dimensions() == 2 && !matches!(self, Self::Flat { slice: None, .. }) {
            return Err(Error::NotSolid(domain.keyword()));
        }
        let axis = |[start, end]: [f64; 2], count: usize| {
            let unit = match corners {
                true if count == 1 => return Err(Error::NoCorners),
                true => Axis { origin: 0.0, count, ..Axis::pixels(count - 1) },
                false => Axis::pixels(count),
            };
            let span = Some(end - start).filter(|&span| {
                span > 0.0 && (span as f32).is_normal() && (start as f32).is_finite()
            });
            span.map(|span| Axis {
                origin: start + unit.origin * span,
                step: unit.step * span,
                ..unit
            })
            .ok_or(Error::EmptyBounds)
        };
        let layer = |[across, down]: [[f64; 2]; 2], z: f64, globe| {
            Ok(Layer {
                whole: Grid { x: axis(across, size[0])?, y: axis(down, size[1])?, z: Axis::at(z) },
                globe,
            })
        };
        let globe = |radius, face| layer([[0.0, 1.0]; 2], 0.0, Some(Globe { radius, face }));
        match *self {
            Self::Flat { bounds, slice } => {
                Ok(vec![layer(bounds, slice.map_or(0.0, |(_, place)| place), None)?])
            }
            Self::Volume { bounds: [across, down, deep], depth } => {
                Error::check_range("the depth", depth, limits::IMAGE_SIDE)?;
                let z = axis(deep, depth)?;
                (0..depth)
                    .map(|slice| layer([across, down], z.exact_position(slice), None))
                    .collect()
            }
            Self::Sphere(Projection::Equirect, radius) => Ok(vec![globe(radius, None)?]),
            Self::Sphere(Projection::Cube, _) if size[0] != size[1] => {
                Err(Error::Unsuited("a cube map", "faces that are not square"))
            }
            Self::Sphere(Projection::Cube, radius) => {
                Face::ALL.into_iter().map(|face| globe(radius, Some(face))).collect()
            }
        }
    }

    /// What it is called, if it has several layers.
    pub(super) fn layered_kind(&self) -> Option<&'static str> {
        match self {
            Self::Volume { .. } => Some("a volume texture"),
            Self::Sphere(Projection::Cube, _) => Some("a cube map"),
            Self::Flat { .. } | Self::Sphere(Projection::Equirect, _) => None,
        }
    }

    pub(crate) fn depth(&self) -> Option<usize> {
        if let Self::Volume { depth, .. } = *self { Some(depth) } else { None }
    }
}
