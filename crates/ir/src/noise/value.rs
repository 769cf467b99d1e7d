//! Value noise: interpolated lattice values.

use std::fmt;

use super::Curve;
use super::lattice::{Coordinate, Formula, Lattice, Layout, SiteHash, locate, mix_corners};
use crate::number::{Lifted, Number};

/// How value noise fills the space between lattice points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// Between the two nearest lattice values on each axis.
    Corners(Curve),
    /// Over the four nearest on each axis.
    Spline(Basis),
}

/// A cubic spline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Basis {
    /// Passes through the lattice values.
    CatmullRom,
    /// Smoother, and stays within their range.
    BSpline,
    /// Hermite with twice Catmull-Rom's end slopes.
    Cubic,
}

impl Interpolation {
    /// The names of [`Self::ALL`].
    pub const KEYWORDS: &[&str] =
        &["step", "linear", "smooth", "smoother", "catmull_rom", "b_spline", "cubic"];

    /// In the order of [`Self::KEYWORDS`].
    pub const ALL: [Self; 7] = [
        Self::Corners(Curve::Step),
        Self::Corners(Curve::Linear),
        Self::Corners(Curve::Smooth),
        Self::Corners(Curve::Smoother),
        Self::Spline(Basis::CatmullRom),
        Self::Spline(Basis::BSpline),
        Self::Spline(Basis::Cubic),
    ];

    /// The greatest sum of the weights' sizes along one axis. Above 1, the noise overshoots.
    pub(super) fn gain(self) -> f32 {
        match self {
            Self::Corners(_) | Self::Spline(Basis::BSpline) => 1.0,
            Self::Spline(Basis::CatmullRom) => 1.25,
            Self::Spline(Basis::Cubic) => 1.5,
        }
    }
}

impl fmt::Display for Interpolation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = Self::ALL.iter().position(|each| each == self).ok_or(fmt::Error)?;
        formatter.write_str(Self::KEYWORDS[index])
    }
}

impl Basis {
    /// The weights of the lattice values at −1, 0, 1 and 2.
    #[inline(always)]
    fn weights<T: Number>(self, t: T) -> [T; 4] {
        const SIXTH: f32 = 1.0 / 6.0;
        let [a, b, c, d] = match self {
            Self::CatmullRom => [
                [-0.5, 1.0, -0.5, 0.0],
                [1.5, -2.5, 0.0, 1.0],
                [-1.5, 2.0, 0.5, 0.0],
                [0.5, -0.5, 0.0, 0.0],
            ],
            Self::BSpline => [
                [-SIXTH, 0.5, -0.5, SIXTH],
                [0.5, -1.0, 0.0, 4.0 * SIXTH],
                [-0.5, 0.5, 0.5, SIXTH],
                [SIXTH, 0.0, 0.0, 0.0],
            ],
            Self::Cubic => [
                [-1.0, 2.0, -1.0, 0.0],
                [1.0, -2.0, 0.0, 1.0],
                [-1.0, 1.0, 1.0, 0.0],
                [1.0, -1.0, 0.0, 0.0],
            ],
        };
        [t.polynomial(a), t.polynomial(b), t.polynomial(c), t.polynomial(d)]
    }
}

/// The default curve is compiled apart, with no branch.
#[derive(Clone, Copy)]
pub(super) struct Corners<H, const IS_SMOOTHER: bool>(pub(super) H, pub(super) Curve);

impl<H: SiteHash, const IS_SMOOTHER: bool> Formula for Corners<H, IS_SMOOTHER> {
    const FUSED_AXES: usize = H::NOISE_AXES;
    const FUSED_ANIMATED: bool = IS_SMOOTHER;
    const INTERLEAVES: bool = IS_SMOOTHER;
    const READS_CORNERS: bool = H::NOISE_AXES > 0;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3] {
        let (cell, within) = locate::<N, L, T>(position);
        let ends = lattice.corners(cell);
        let value = mix_corners::<T, L>(
            if const { IS_SMOOTHER } {
                Curve::Smoother.on_each::<T, L>(within)
            } else {
                self.1.on_each::<T, L>(within)
            },
            #[inline(always)]
            |x, y, z| T::lift(lattice.corner(self.0, &ends, [x, y, z])[0]),
        );
        [self.0.to_unit(value); 3]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Spline<H>(pub(super) H, pub(super) Basis);

impl<H: SiteHash> Formula for Spline<H> {
    const FUSED_AXES: usize = H::NOISE_AXES.saturating_sub(1);
    const FUSED_ANIMATED: bool = false;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3] {
        let (cell, [u, v, w]) = locate::<N, L, T>(position);
        let (across, down) = (self.1.weights(u), self.1.weights(v));
        let (xs, ys) = (taps::<N, L, 0>(lattice, cell[0]), taps::<N, L, 1>(lattice, cell[1]));
        /// The weighted sum along one axis, with `$at` bound to each of its four coordinates.
        macro_rules! along {
            ($weights:expr, $taps:expr, |$at:ident| $value:expr) => {
                weighted(
                    $weights,
                    $taps,
                    #[inline(always)]
                    |$at| $value,
                )
            };
        }
        macro_rules! face {
            ($z:expr) => {
                along!(down, ys, |y| along!(across, xs, |x| T::lift(
                    lattice.at(self.0, [x, y, $z])[0]
                )))
            };
        }
        let value = if const { L::AXES == 2 } {
            face!(ys[0])
        } else {
            along!(self.1.weights(w), taps::<N, L, 2>(lattice, cell[2]), |z| face!(z))
        };
        [self.0.to_unit(value); 3]
    }
}

/// The coordinates from one before `cell` to two after it.
#[inline(always)]
fn taps<N: Number, L: Layout, const AXIS: usize>(
    lattice: &Lattice<'_, N, L>,
    cell: N,
) -> [Coordinate<N>; 4] {
    [
        lattice.coordinate::<AXIS>(cell + cell.constant(-1.0)),
        lattice.coordinate::<AXIS>(cell),
        lattice.coordinate::<AXIS>(cell + cell.constant(1.0)),
        lattice.coordinate::<AXIS>(cell + cell.constant(2.0)),
    ]
}

#[inline(always)]
fn weighted<C: Copy, T: Number>(weights: [T; 4], taps: [C; 4], value: impl Fn(C) -> T) -> T {
    let sum = value(taps[0]) * weights[0];
    let sum = value(taps[1]).mul_add(weights[1], sum);
    let sum = value(taps[2]).mul_add(weights[2], sum);
    value(taps[3]).mul_add(weights[3], sum)
}
