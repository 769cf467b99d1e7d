//! The easing curves from 0 to 1.

use super::Layout;
use crate::number::Number;

/// A function that rises from 0 to 1 over 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Curve {
    /// 0 below t = ½, and 1 from there.
    Step,
    /// t
    Linear,
    /// 3t² − 2t³
    Smooth,
    /// 6t⁵ − 15t⁴ + 10t³
    Smoother,
}

impl Curve {
    /// The curve at `t`, which is in 0..1.
    #[inline(always)]
    pub fn at<T: Number>(self, t: T) -> T {
        match self {
            Self::Step => t.if_less(t.constant(0.5), t.constant(0.0), t.constant(1.0)),
            Self::Linear => t,
            Self::Smooth => t.raised_polynomial([-2.0, 3.0], 2),
            Self::Smoother => t.raised_polynomial([6.0, -15.0, 10.0], 3),
        }
    }

    #[inline(always)]
    pub(super) fn on_each<T: Number, L: Layout>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        [self.at(x), self.at(y), if const { L::AXES == 3 } { self.at(z) } else { z }]
    }
}
