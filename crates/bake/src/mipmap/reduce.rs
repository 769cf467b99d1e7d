//! One channel's mipmaps, each from the level above, a row at a time.
//!
//! A side of n texels becomes one of ⌊n/2⌋. Each new texel is the mean over its own area, so an odd
//! side takes three taps, and every level has the image's mean.

/// One mipmap of one channel.
#[derive(Clone)]
pub(super) struct Reducer {
    /// The height of the level above.
    source_height: usize,
    /// Rows of the level above, already narrowed, that the next row needs.
    window: Vec<Vec<f32>>,
    /// The number of rows made so far.
    pub(super) made: usize,
    /// The latest of those, end to end. Whoever reads them drains them.
    pub(super) rows: Vec<f32>,
}

impl Reducer {
    pub(super) fn new(source_height: usize) -> Self {
        Self { source_height, window: Vec::new(), made: 0, rows: Vec::new() }
    }
}

/// Gives the next row of the level above to the first of `levels`, which passes its own on.
pub(super) fn push(levels: &mut [Reducer], row: &[f32]) {
    let Some((level, smaller)) = levels.split_first_mut() else { return };
    level.window.push(narrowed(row));
    let (height, index) = (level.source_height, level.made);
    let row: Vec<f32> = match &level.window[..] {
        [only] if height == 1 => only.clone(),
        [a, b] if height % 2 == 0 => a.iter().zip(b).map(|(&a, &b)| even_mean([a, b])).collect(),
        [a, b, c] => (0..a.len()).map(|x| odd_mean([a[x], b[x], c[x]], index, height)).collect(),
        _ => return,
    };
    // A third row is shared with the next.
    level.window.drain(..level.window.len().min(2));
    level.rows.extend(&row);
    level.made += 1;
    push(smaller, &row);
}

fn narrowed(row: &[f32]) -> Vec<f32> {
    let odd = |x: usize| odd_mean([0, 1, 2].map(|tap| row[2 * x + tap]), x, row.len());
    match row.len() {
        1 => row.to_vec(),
        width if width % 2 == 0 => row.as_chunks().0.iter().copied().map(even_mean).collect(),
        width => (0..width / 2).map(odd).collect(),
    }
}

fn even_mean([a, b]: [f32; 2]) -> f32 {
    0.5 * a + 0.5 * b
}

/// Texel `index` from three of an odd number, `side`. In f64 the mean of equal values is that value.
fn odd_mean(taps: [f32; 3], index: usize, side: usize) -> f32 {
    let ([a, b, c], half, index) = (taps.map(f64::from), (side / 2) as f64, index as f64);
    ((a * (half - index) + b * half + c * (index + 1.0)) / side as f64) as f32
}
