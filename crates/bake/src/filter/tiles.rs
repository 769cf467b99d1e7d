//! Cuts pixels into tiles, so that each one's samples are averaged while they are in the cache.

use crate::{DeviceError, Evaluator, Pixels, Threads};

/// A tile's width and height with its margin: one thread's share, and one trip to a GPU.
const CPU_TILE: [usize; 2] = [256, 64];
const GPU_TILE: [usize; 2] = [2048, 256];

/// A rectangle of pixels, with each of its rows of each channel's results.
pub(super) struct Tile<'a> {
    pub(super) pixels: Pixels<'a>,
    pub(super) lines: Vec<&'a mut [f32]>,
}

/// Has `fill` write each tile of `results`. It samples `margin` more columns than a tile has.
pub(super) fn for_each(
    evaluator: &mut dyn Evaluator,
    pixels: &Pixels,
    margin: usize,
    results: &mut [f32],
    fill: impl Fn(&mut dyn Evaluator, Tile) -> Result<(), DeviceError> + Sync,
) -> Result<(), DeviceError> {
    let [width, height] = if evaluator.cpu().is_some() { CPU_TILE } else { GPU_TILE };
    let tiles = cut(pixels, [width - margin, height], results);
    let Some(cpu) = evaluator.cpu() else {
        return tiles.into_iter().try_for_each(|tile| fill(evaluator, tile));
    };
    cpu.threads().for_each(tiles, |tile| {
        fill(&mut cpu.clone().with_threads(Threads::Caller), tile).expect("the CPU never fails");
    });
    Ok(())
}

fn cut<'a>(pixels: &Pixels<'a>, most: [usize; 2], results: &'a mut [f32]) -> Vec<Tile<'a>> {
    let [width, height] = pixels.size();
    let (across, tile_height) =
        (width.div_ceil(most[0]), height.div_ceil(height.div_ceil(most[1])));
    let mut tiles = Vec::new();
    for top in (0..height).step_by(tile_height) {
        for left in (0..width).step_by(most[0]) {
            let size = [most[0].min(width - left), tile_height.min(height - top)];
            tiles.push(Tile {
                pixels: pixels.part([left as i64, top as i64], size),
                lines: Vec::new(),
            });
        }
    }
    for (index, line) in results.chunks_mut(width).enumerate() {
        let tiles = &mut tiles[index % height / tile_height * across..];
        tiles
            .iter_mut()
            .zip(line.chunks_mut(most[0]))
            .for_each(|(tile, part)| tile.lines.push(part));
    }
    tiles
}
