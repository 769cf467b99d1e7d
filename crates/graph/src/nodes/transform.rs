//! Scales, turns and moves a source.

use super::prelude::*;
use crate::lower::{Context, dot, length};

pub(super) const NODE: NodeType = NodeType {
    name: "transform",
    category: Category::Space,
    help: "The source's picture, scaled and turned about the `pivot`, then moved.",
    inputs: &[
        InputType::source("The picture to sample."),
        InputType::number("scale", &[1.0], "Above 1 enlarges the picture, and below 0 flips it.")
            .width(Width::Position)
            .range(0.1, 4.0),
        InputType::number(
            "rotate",
            &[0.0],
            "Degrees clockwise. In a tile, a quarter turn leaves no seam, and nor does a turn and scale that maps whole tiles to whole tiles: atan2(n, m) with a scale of 1/√(m² + n²) for whole m and n, such as 45 with 0.7071.",
        )
        .range(-180.0, 180.0),
        InputType::number("translate", &[0.0], "How far the picture moves.")
            .width(Width::Position)
            .range(-1.0, 1.0),
        InputType::number("pivot", &[0.5, 0.5], "The point that the scale and the turn leave in place.").width(Width::Position),
        InputType::number("axis", &[0.0, 0.0, 1.0], "In a volume, the direction that the turn is about, by the right-hand rule.").width(Width::Parts(3)).range(-1.0, 1.0),
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(r#""source": "@checker", "scale": 1.5, "rotate": 20"#),
    lower,
};

/// The matrix that undoes a turn of `degrees` about `axis`, or about z if that has no length.
pub(super) fn unturn<'a>(degrees: Traced<'a>, axis: [Traced<'a>; 3]) -> [[Traced<'a>; 3]; 3] {
    let ([cos, sin], size) = ((degrees / 360.0).direction(), length(&axis));
    let [x, y, z] = axis.map(|part| part.div_or_zero(size));
    let (unit, zero) = ([x, y, size.if_zero(size.constant(1.0), z)], size.constant(0.0));
    let cross = [[zero, unit[2], -y], [-unit[2], zero, x], [y, -x, zero]];
    [0, 1, 2].map(|row| {
        [0, 1, 2].map(|column| {
            let along = unit[row] * unit[column];
            along + (f32::from(row == column) - along) * cos + cross[row][column] * sin
        })
    })
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (outer, zero) = (node.context, node.constant(0.0));
    let (scale, translate) = (node.signal("scale").array::<3>(), node.vector("translate"));
    let unturn = unturn(
        node.float("rotate"),
        if node.axes() == 3 { node.signal("axis").array() } else { [zero; 3] },
    );
    let center = node.vector("pivot");
    let pivot = [0, 1, 2].map(|axis| translate[axis] + center[axis]);

    let is_oblique =
        unturn.iter().any(|row| row.iter().filter(|entry| entry.known() != Some(0.0)).count() > 1);
    let whole = (is_oblique && unturn[2][2].known() == Some(1.0))
        .then(|| WholeTiles::nearest(&outer, unturn, scale))
        .flatten();
    if is_oblique && !whole.as_ref().is_some_and(WholeTiles::is_known_to_fit) {
        let cause = "the turn and scale do not map whole tiles to whole tiles";
        node.warn_of_seam(Some("rotate"), cause, &seamless_help(node.float("rotate"), scale));
    }

    let mut inner = Context { must_tile: outer.must_tile_after(unturn), ..outer };
    for axis in 0..node.axes() {
        // The source sees unturn × (seen − pivot) / scale + centre. Its period is split off so
        // that `position` still repeats every 1.0.
        let row = [0, 1, 2].map(|from| unturn[axis][from] * outer.scale[from]);
        let period = length(&row);
        let shift =
            scale[axis].abs() * center[axis] - dot(&unturn[axis], &pivot) * scale[axis].side();
        let mut map = AxisMap {
            weights: row.map(|weight| weight.div_or_zero(period) * scale[axis].side()),
            offset: shift.div_or_zero(period),
            scale: period.div_or_zero(scale[axis].abs()),
        };
        if let Some(whole) = whole.as_ref().filter(|_| axis < 2) {
            map = whole.map_or(map, &outer, [center, pivot], axis);
        }
        inner.position[axis] = dot(&outer.position, &map.weights) + map.offset;
        inner.scale[axis] = map.scale;
    }
    Ok(vec![node.sample("source", inner)?])
}

/// One axis of the source's context. Its position is `weights · outer position + offset`.
struct AxisMap<'a> {
    weights: [Traced<'a>; 3],
    offset: Traced<'a>,
    scale: Traced<'a>,
}

/// The matrix of whole numbers that is nearest to an oblique turn and scale.
///
/// With whole weights, a step of one tile outside is a whole number of periods inside, so there is
/// no seam. The choice is made in the program, since the turn may be a parameter.
struct WholeTiles<'a> {
    /// How far the source's x and y move for a step of one tile along x and y, in `unit`s.
    rows: [[Traced<'a>; 2]; 2],
    unit: Traced<'a>,
    /// The greatest distance of an entry from its whole number.
    misfit: Traced<'a>,
}

impl<'a> WholeTiles<'a> {
    /// The greatest misfit that counts as none. It lets 0.707 stand for √½.
    const TOLERANCE: f32 = 2e-3;
    /// The greatest entry.
    const MOST: f32 = 128.0;

    /// `None` outside a tile, where a wire varies the matrix, and where it is plain that none fits.
    fn nearest(
        outer: &Context<'a>,
        unturn: [[Traced<'a>; 3]; 3],
        scale: [Traced<'a>; 3],
    ) -> Option<Self> {
        if !outer.wraps {
            return None;
        }
        // A zoom from outside that is the same along both axes, such as an octave's, is factored
        // out, so it need not be whole.
        let ([width, height, _], one) = (outer.scale, scale[0].constant(1.0));
        let if_square = |square, otherwise| {
            (width - height).abs().if_less(one.constant(1e-5), square, otherwise)
        };
        let sides = [width, height].map(|side| if_square(one, side));
        let exact = [0, 1].map(|axis| {
            [0, 1].map(|from| (unturn[axis][from] * sides[from]).div_or_zero(scale[axis]))
        });
        // The shortest oblique row is (1, 1), which takes a scale of √½.
        let is_too_large = sides == [one; 2] && scale[0].abs().bounds().low > 0.71;
        if is_too_large || exact.as_flattened().iter().any(|entry| entry.varies()) {
            return None;
        }
        let whole = |entry: Traced<'a>| entry.side() * entry.whole_size(1.0).min(one * Self::MOST);
        let misfits = exact.as_flattened().iter().map(|&entry| (entry - whole(entry)).abs());
        let misfit = misfits.reduce(Traced::max)?;
        Some(Self { rows: exact.map(|row| row.map(whole)), unit: if_square(width, one), misfit })
    }

    fn is_known_to_fit(&self) -> bool {
        self.misfit.known().is_some_and(|misfit| misfit < Self::TOLERANCE)
    }

    /// The seamless map of an axis if the matrix fits, and otherwise `plain`.
    fn map_or(
        &self,
        plain: AxisMap<'a>,
        outer: &Context<'a>,
        [center, pivot]: [[Traced<'a>; 3]; 2],
        axis: usize,
    ) -> AxisMap<'a> {
        // The longest period that both steps are multiples of, so that noise repeats no sooner
        // than it must.
        let divisor = greatest_common_divisor(self.rows[axis]);
        let (weights, scale) =
            (self.rows[axis].map(|entry| (entry / divisor).round()), divisor * self.unit);
        let pivot = [0, 1].map(|from| pivot[from].div_or_zero(outer.scale[from]));
        let offset = center[axis].div_or_zero(scale) - dot(&weights, &pivot);
        let pick =
            |whole, plain| self.misfit.if_less(scale.constant(Self::TOLERANCE), whole, plain);
        let [x, y, z] = plain.weights;
        AxisMap {
            weights: [pick(weights[0], x), pick(weights[1], y), z],
            offset: pick(offset, plain.offset),
            scale: pick(scale, plain.scale),
        }
    }
}

/// Euclid's algorithm with the nearest multiple, which at least halves the remainder. So eight steps
/// are enough for numbers up to [`WholeTiles::MOST`].
fn greatest_common_divisor(pair: [Traced<'_>; 2]) -> Traced<'_> {
    let [mut a, mut b] = pair.map(Number::abs);
    for _ in 0..8 {
        let rest = (a - a.div_or_zero(b).round() * b).abs();
        (a, b) = (b.if_zero(a, b), b.if_zero(b, rest));
    }
    a
}

/// Offers the nearest turn and scale that leave no seam.
fn seamless_help(degrees: Traced, [x, y, _]: [Traced; 3]) -> String {
    let (Some(degrees), Some(x), Some(y)) = (degrees.known(), x.known(), y.known()) else {
        return "turn by a multiple of 90 degrees, or by 45 with a scale of 0.7071".to_owned();
    };
    let (degrees, scale) = (f64::from(degrees), [x, y].map(f64::from));
    // The first row of the matrix, rounded, and then its shortest whole multiple.
    let (sin, cos) = degrees.to_radians().sin_cos();
    let zoom = scale[0].abs().recip().clamp(1.0, WholeTiles::MOST.into());
    let [m, n] = [cos, sin].map(|part| (part * zoom).round());
    let turn = degrees + ((n.atan2(m).to_degrees() - degrees + 180.0).rem_euclid(360.0) - 180.0);
    let turn = (turn * 1e4).round() / 1e4 + 0.0;
    if m == 0.0 || n == 0.0 {
        return format!("the nearest with no seam is \"rotate\": {turn}");
    }
    let divides = |&divisor: &f64| m % divisor == 0.0 && n % divisor == 0.0;
    let divisor = (1..=m.abs() as u32).map(f64::from).rfind(divides).unwrap_or(1.0);
    let (step, most) =
        (m.hypot(n) / divisor, f64::from(WholeTiles::MOST) * divisor / m.abs().max(n.abs()));
    let [x, y] = scale.map(|scale| {
        let steps = (scale * step).abs().recip().round().clamp(1.0, most.floor());
        (steps * step).recip().copysign(scale) as f32
    });
    let scale = if x == y { x.to_string() } else { format!("[{x}, {y}]") };
    format!("the nearest with no seam is \"rotate\": {turn}, \"scale\": {scale}")
}
