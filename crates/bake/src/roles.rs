//! The channels that cannot be averaged by themselves.

use matgraph::material::{self, Content};
use matgraph::{Graph, Options, Program};

use crate::Threads;

/// The vectors that are worth handing to another thread.
const SHARE: usize = 1 << 14;

/// Which of a program's channels have a part to play in filtering.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roles {
    /// The material's alpha.
    pub alpha: Option<usize>,
    /// The red, green and blue of `albedo` and `emission`, whose means are weighted by alpha.
    pub colors: Vec<usize>,
    /// The first of the normal's three.
    pub normal: Option<usize>,
    /// The roughness.
    pub roughness: Option<usize>,
}

impl Roles {
    /// Those of the outputs that `program` was compiled with.
    pub fn new(program: &Program) -> Self {
        let channel = |name, part| program.output(name)?.channels.clone().nth(part);
        let colors = program.outputs().iter().filter(|each| Content::of(&each.name).is_color());
        Self {
            alpha: material::ALPHA.into_iter().find_map(|(name, part)| channel(name, part)),
            colors: colors.flat_map(|output| output.channels.clone().take(3)).collect(),
            normal: channel("normal", 0),
            roughness: channel("roughness", 0),
        }
    }

    /// The channel that weights this one's mean, if any does.
    pub(crate) fn alpha_of(&self, channel: usize) -> Option<usize> {
        self.alpha.filter(|_| self.colors.contains(&channel))
    }

    /// The outputs to compile for `wanted`: those, and after them any that their filtering depends
    /// on. A map is then the same whichever others are baked with it.
    pub fn outputs(graph: &Graph, wanted: &[String], has_mipmaps: bool) -> Vec<String> {
        let has = |name: &str| graph.outputs().contains_key(name);
        let has_part = |&(name, part): &(&str, usize)| {
            let width = || graph.compile(&Options::output(name)).map(|it| it.channels().len());
            has(name) && (part == 0 || width().is_ok_and(|width| part < width))
        };
        let mut outputs = wanted.to_vec();
        if wanted.iter().any(|name| Content::of(name).is_color()) {
            outputs.extend(material::ALPHA.into_iter().find(has_part).map(|it| it.0.to_owned()));
        }
        if has_mipmaps && has("normal") && wanted.iter().any(|name| name == "roughness") {
            outputs.push("normal".to_owned());
        }
        outputs
    }

    /// Brings the normals among planes of `count` pixels to unit length. One with no length points
    /// straight out.
    pub(crate) fn normalize(&self, planes: &mut [f32], count: usize, threads: Threads) {
        let Some(first) = self.normal else { return };
        let (xs, rest) = planes[first * count..][..3 * count].split_at_mut(count);
        let (ys, zs) = rest.split_at_mut(count);
        let shares = xs.chunks_mut(SHARE).zip(ys.chunks_mut(SHARE)).zip(zs.chunks_mut(SHARE));
        threads.for_each(shares, |((xs, ys), zs)| {
            for ((x, y), z) in xs.iter_mut().zip(ys).zip(zs) {
                let length = (*x * *x + *y * *y + *z * *z).sqrt();
                let has_length = length > 0.0 && length < f32::INFINITY;
                *x = if has_length { *x / length } else { 0.0 };
                *y = if has_length { *y / length } else { 0.0 };
                *z = if has_length { *z / length } else { 1.0 };
            }
        });
    }
}
