//! Connected components, which artists know as flood fill.
//!
//! Runs of set texels are joined by union-find where they share a side. Regions that meet across a
//! tile's edge are joined afterwards, each moved by the whole tiles that make it touch the others.

use std::ops::Range;

use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};

use crate::rows::{LEVEL, places, set_bits};

/// The points that are tried for naming islands. A tile's smallest sure hit is about 1/200 across.
const PROBES: usize = 1 << 16;

/// For each region of its input above 0.5: a whole number that names it, the x and y of its box's
/// centre from the picture's corner, the box's width and height, and its area. Lengths are
/// multiplied by `texel`.
///
/// Each island's values reach one texel beyond it, and all else is 0. Its name is that of the first
/// of a fixed series of points to fall in it, so the resolution hardly ever changes it.
#[derive(Clone, Copy, Debug)]
pub struct Islands {
    /// What lies beyond the mask.
    pub edge: Edge,
    /// A texel's side.
    pub texel: f32,
    /// The picture's longer side.
    pub extent: f32,
}

impl Filter for Islands {
    fn sizes(&self, inputs: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![inputs[0]; 6]
    }

    fn bounds(&self, output: usize, _: &[Interval]) -> Interval {
        let most = [
            (1 << 24) as f32,
            self.extent,
            self.extent,
            self.extent,
            self.extent,
            self.extent * self.extent,
        ];
        Interval::new(0.0, most[output])
    }

    fn run(&self, inputs: &[&Plane], wanted: &[usize], threads: Threads) -> Vec<Plane> {
        let (mask, size) = (inputs[0], inputs[0].size());
        let mut runs = Runs::new(mask, threads);
        let mut islands = runs.label();
        if self.edge == Edge::Repeat {
            runs.join_across_edges(&mut islands, size);
        }
        let names =
            if wanted.contains(&0) { runs.names(mask, self.edge, &islands) } else { Vec::new() };
        let plane = |&output: &usize| {
            let value = |(label, island): (usize, &Island)| match output {
                0 => names[label] as f32,
                1 | 2 => island.center(output - 1, size) * self.texel,
                3 | 4 => island.extent(output - 3, size) * self.texel,
                _ => island.area as f32 * self.texel * self.texel,
            };
            runs.paint(
                &islands.iter().enumerate().map(value).collect::<Vec<_>>(),
                size,
                self.edge,
                threads,
            )
        };
        wanted.iter().map(plane).collect()
    }
}

/// Neighbouring set texels of one row.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    /// Its island. Until those are known, an earlier run of the same island, or itself.
    label: u32,
}

struct Runs {
    all: Vec<Run>,
    /// Where each row's runs start, and where the last row's end.
    firsts: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Island {
    /// The corners of its box, which in a tile may lie outside the picture.
    low: [i64; 2],
    high: [i64; 2],
    area: u64,
    /// Whether it goes all the way round a tile, along x and y.
    is_endless: [bool; 2],
}

impl Island {
    fn add(&mut self, other: Self, shift: [i64; 2]) {
        for axis in 0..2 {
            self.low[axis] = self.low[axis].min(other.low[axis] + shift[axis]);
            self.high[axis] = self.high[axis].max(other.high[axis] + shift[axis]);
        }
        self.area += other.area;
    }

    fn extent(&self, axis: usize, size: [usize; 2]) -> f32 {
        let own = (self.high[axis] - self.low[axis]).min(size[axis] as i64);
        if self.is_endless[axis] { size[axis] as f32 } else { own as f32 }
    }

    fn center(&self, axis: usize, size: [usize; 2]) -> f32 {
        let own = (self.high[axis] + self.low[axis]).rem_euclid(2 * size[axis] as i64);
        0.5 * if self.is_endless[axis] { size[axis] as f32 } else { own as f32 }
    }
}

impl Runs {
    fn new(mask: &Plane, threads: Threads) -> Self {
        const BAND: usize = 64;
        let height = mask.size()[1];
        let bands = threads.map(height.div_ceil(BAND), |band| {
            let (mut ends, mut counts) = (Vec::new(), Vec::new());
            for row in band * BAND..height.min((band + 1) * BAND) {
                let (before, mut carry) = (ends.len(), 0);
                for (word, bits) in
                    set_bits(mask.row(row as i64, Edge::Clamp)).into_iter().enumerate()
                {
                    ends.extend(
                        places(bits ^ (bits << 1 | carry)).map(|at| (64 * word + at) as u32),
                    );
                    carry = bits >> 63;
                }
                counts.push((ends.len() - before) / 2);
            }
            (ends, counts)
        });
        let mut runs = Self { all: Vec::new(), firsts: vec![0] };
        for (ends, counts) in bands {
            let labelled = ends.as_chunks().0.iter().zip(runs.all.len() as u32..);
            runs.all.extend(labelled.map(|(&[start, end], label)| Run { start, end, label }));
            counts
                .iter()
                .for_each(|count| runs.firsts.push(runs.firsts[runs.firsts.len() - 1] + count));
        }
        runs
    }

    fn row(&self, row: usize) -> Range<usize> {
        self.firsts[row]..self.firsts[row + 1]
    }

    /// Gives `visit` each pair of runs, one from each of two rows, that share a column.
    fn overlaps(&mut self, rows: [usize; 2], mut visit: impl FnMut(&mut [Run], usize, usize)) {
        let [mut upper, mut lower] = rows.map(|row| self.row(row));
        while !upper.is_empty() && !lower.is_empty() {
            let (a, b) = (self.all[upper.start], self.all[lower.start]);
            if a.start < b.end && b.start < a.end {
                visit(&mut self.all, upper.start, lower.start);
            }
            if a.end < b.end { upper.start += 1 } else { lower.start += 1 }
        }
    }

    /// Labels the runs, as if the picture ended at its edges.
    fn label(&mut self) -> Vec<Island> {
        fn root(runs: &mut [Run], mut at: usize) -> usize {
            while runs[at].label as usize != at {
                runs[at].label = runs[runs[at].label as usize].label;
                at = runs[at].label as usize;
            }
            at
        }
        let (height, mut islands) = (self.firsts.len() - 1, Vec::<Island>::new());
        for row in 1..height {
            self.overlaps([row - 1, row], |runs, a, b| {
                let (a, b) = (root(runs, a), root(runs, b));
                runs[a.max(b)].label = a.min(b) as u32;
            });
        }
        for row in 0..height {
            for at in self.row(row) {
                let Run { start, end, label } = self.all[at];
                let (low, high) = ([start.into(), row as i64], [end.into(), row as i64 + 1]);
                let own = Island { low, high, area: (end - start).into(), is_endless: [false; 2] };
                if label as usize == at {
                    self.all[at].label = islands.len() as u32;
                    islands.push(own);
                } else {
                    self.all[at].label = self.all[label as usize].label;
                    islands[self.all[at].label as usize].add(own, [0; 2]);
                }
            }
        }
        islands
    }

    /// Gives the first of some islands that meet across a tile's edges the runs of them all. The
    /// others are left with no area.
    fn join_across_edges(&mut self, islands: &mut [Island], [width, height]: [usize; 2]) {
        // Each is two labels, and how far the second must move to touch the first.
        let mut links = Vec::new();
        self.overlaps([height - 1, 0], |runs, a, b| {
            links.push((runs[a].label, runs[b].label, [0, height as i64]))
        });
        for row in 0..height {
            if let (Some(first), Some(last)) =
                (self.all[self.row(row)].first(), self.all[self.row(row)].last())
                && (first.start, last.end) == (0, width as u32)
            {
                links.push((last.label, first.label, [width as i64, 0]));
            }
        }
        links.extend(links.clone().into_iter().map(|(a, b, [x, y])| (b, a, [-x, -y])));
        links.sort_unstable();
        links.dedup();
        let mut joined = std::collections::BTreeMap::<u32, (u32, [i64; 2])>::new();
        for &(first, ..) in &links {
            let mut pending =
                if joined.contains_key(&first) { Vec::new() } else { vec![(first, [0; 2])] };
            while let Some((label, shift)) = pending.pop() {
                if let Some((_, known)) = joined.get(&label) {
                    (0..2).for_each(|axis| {
                        islands[first as usize].is_endless[axis] |= known[axis] != shift[axis]
                    });
                    continue;
                }
                joined.insert(label, (first, shift));
                if label != first {
                    let own = islands[label as usize];
                    islands[first as usize].add(own, shift);
                    islands[label as usize].area = 0;
                }
                let own = links[links.partition_point(|link| link.0 < label)..]
                    .iter()
                    .take_while(|link| link.0 == label);
                pending.extend(
                    own.map(|&(_, other, step)| (other, [shift[0] + step[0], shift[1] + step[1]])),
                );
            }
        }
        let mut labels: Vec<u32> = (0..islands.len() as u32).collect();
        joined.iter().for_each(|(&label, &(first, _))| labels[label as usize] = first);
        self.all.iter_mut().for_each(|run| run.label = labels[run.label as usize]);
    }

    /// A whole number for each island.
    fn names(&self, mask: &Plane, edge: Edge, islands: &[Island]) -> Vec<usize> {
        /// The steps of the R2 series, whose points spread evenly however many are taken.
        const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
        let unnamed = |label: usize| PROBES + label % ((1 << 24) - PROBES);
        let mut names: Vec<usize> = (0..islands.len()).map(unnamed).collect();
        let (mut left, size) =
            (islands.iter().filter(|island| island.area > 0).count(), mask.size());
        for probe in 1..PROBES {
            if left == 0 {
                break;
            }
            let place =
                [0, 1].map(|axis| (probe as f64 * STEPS[axis]).fract() * size[axis] as f64 - 0.5);
            let corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|step| {
                let texel = [0, 1].map(|axis| place[axis].floor() as i64 + step[axis]);
                let [x, y] = [0, 1].map(|axis| 1.0 - (place[axis] - texel[axis] as f64).abs());
                (texel, mask.texel(texel, edge), (x * y) as f32)
            });
            let level: f32 = corners.iter().map(|(_, value, weight)| value * weight).sum();
            let set = corners.iter().filter(|corner| corner.1 > LEVEL && level > LEVEL);
            let Some((texel, ..)) = set.max_by(|a, b| a.2.total_cmp(&b.2)) else { continue };
            let [column, row] = [0, 1].map(|axis| edge.texel(texel[axis], size[axis]));
            let runs = &self.all[self.row(row)];
            let name = &mut names
                [runs[runs.partition_point(|run| run.end as usize <= column)].label as usize];
            if *name >= PROBES {
                (*name, left) = (probe, left - 1);
            }
        }
        names
    }

    /// Each island's value, in and beside it.
    fn paint(
        &self,
        values: &[f32],
        size @ [width, height]: [usize; 2],
        edge: Edge,
        threads: Threads,
    ) -> Plane {
        Plane::from_rows(size, threads, |row, texels, _| {
            let runs = |step: i64| &self.all[self.row(edge.texel(row as i64 + step, height))];
            let own = runs(0);
            for others in [runs(-1), runs(1), own] {
                // Only the gaps between the row's own runs need painting.
                let mut covering = own.iter().peekable();
                for run in others {
                    let (start, end, value) =
                        (run.start as usize, run.end as usize, values[run.label as usize]);
                    texels[edge.texel(start as i64 - 1, width)] = value;
                    texels[edge.texel(end as i64, width)] = value;
                    while covering.next_if(|cover| cover.end <= run.start).is_some() {}
                    if covering
                        .peek()
                        .is_none_or(|cover| cover.start > run.start || cover.end < run.end)
                    {
                        texels[start..end].fill(value);
                    }
                }
            }
            for run in own {
                texels[run.start as usize..run.end as usize].fill(values[run.label as usize]);
            }
        })
    }
}
