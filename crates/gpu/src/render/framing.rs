//! Where a displaced shape lies, for the camera, the shadow map and the ground.

use glam::Vec3;

use super::Model;

/// The most vertices that stand for the outline.
const OUTLINE: usize = 1 << 14;

/// The extent of a displaced shape. The renderer fits it into the unit sphere by this.
#[derive(Clone, Debug)]
pub struct Framing {
    pub(super) center: Vec3,
    pub(super) radius: f32,
    /// Some of its vertices, once fitted.
    pub(super) outline: Vec<Vec3>,
    /// The height of the lowest, likewise.
    pub(super) floor: f32,
    /// The least and greatest displacement, as the graph gives it.
    pub(super) range: [f32; 2],
}

impl Framing {
    /// `amounts` has the graph's displacement at each vertex, and a unit of it moves a vertex by `scale`.
    pub(super) fn new(model: &Model, amounts: &[f32], scale: f32) -> Self {
        let moved = model.vertices.iter().zip(amounts);
        let moved: Vec<Vec3> = moved
            .map(|(it, amount)| {
                it.position + it.direction * (amount * scale).clamp(-model.depth.min(1e9), 1e9)
            })
            .collect();
        let (low, high) = moved
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        // Only an open shape can be carried away by its displacement.
        let center =
            if model.depth == f32::MAX { Vec3::Y * low.y.midpoint(high.y) } else { Vec3::ZERO };
        let radius = moved.iter().map(|at| at.distance(center)).fold(1e-3, f32::max);
        // The furthest of each run, so that corners and peaks are among them.
        let furthest = |run: &[Vec3]| {
            run.iter()
                .copied()
                .max_by(|a, b| a.distance_squared(center).total_cmp(&b.distance_squared(center)))
        };
        let outline = moved
            .chunks(moved.len() / OUTLINE + 1)
            .filter_map(furthest)
            .map(|at| (at - center) / radius)
            .collect();
        let range = amounts
            .iter()
            .fold([f32::MAX, f32::MIN], |[low, high], &it| [low.min(it), high.max(it)]);
        Self { center, radius, outline, floor: (low.y - center.y) / radius, range }
    }

    /// Becomes `new`, but keeps its own size while that is near enough, so that a shape does not
    /// pulse as it is edited. Says whether anything has changed.
    pub fn follow(&mut self, new: Self) -> bool {
        let shift = (new.center.y - self.center.y) / self.radius;
        if shift.abs() > 0.08 || (new.radius / self.radius - 1.0).abs() > 0.05 {
            *self = new;
            return true;
        }
        let floor = shift + new.floor * new.radius / self.radius;
        let span = 0.05 * (new.range[1] - new.range[0]);
        let has_changed = (floor - self.floor).abs() > 0.02
            || (0..2).any(|end| (new.range[end] - self.range[end]).abs() > span);
        if has_changed {
            (self.floor, self.range) = (floor, new.range);
        }
        has_changed
    }
}
