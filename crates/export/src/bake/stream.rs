//! Takes an image from evaluation to its files a band of rows at a time.
//!
//! Three stages overlap: while one band is evaluated, the one before is encoded in pieces, both on
//! all of rayon's threads, and a thread for each file writes out the pieces before that.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use matgraph::{Program, Uniforms};
use rayon::prelude::*;

use super::{Bake, Level};
use crate::encode::{BLOCK_SIDE, Band, Encoder, Map, Piece};
use crate::staged::stage;
use crate::{Error, Evaluator, Format};

/// The floats in a band for each thread, and the most for any number of threads.
const BAND_FLOATS: usize = 2 << 20;
const MOST_BAND_FLOATS: usize = 16 << 20;
/// The primitives in a band for each thread, which keeps cancelling prompt.
const BAND_WORK: u64 = 1 << 32;
/// The most rows that are encoded together.
const PIECE_ROWS: usize = 32;

pub(super) struct Stream<'a> {
    bake: &'a Bake,
    maps: &'a [Map],
    evaluator: &'a mut Evaluator,
    /// Does not depend on the number of threads, so neither do a file's bytes.
    piece_rows: usize,
    band_rows: usize,
    /// One is evaluated while the other is encoded.
    bands: [Band; 2],
}

impl<'a> Stream<'a> {
    pub(super) fn new(bake: &'a Bake, maps: &'a [Map], evaluator: &'a mut Evaluator) -> Self {
        let rows = |threads| band_rows(bake, &bake.program, threads);
        // Blocks are slow to compress, and small pieces share that evenly among the threads.
        let has_blocks = maps.iter().any(|map| map.format == Format::Ktx2);
        let piece_rows = if has_blocks { BLOCK_SIDE } else { rows(1).min(PIECE_ROWS) };
        let band_rows = (rows(rayon::current_num_threads()) / piece_rows).max(1) * piece_rows;
        let bands = [(); 2].map(|()| Band::new(bake.cells[0], bake.program.channels().len()));
        Self { bake, maps, evaluator, piece_rows, band_rows, bands }
    }

    /// Writes one image of `frames`, with a path for each map.
    pub(super) fn write(
        &mut self,
        frames: &[Uniforms],
        paths: &[PathBuf],
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let size = self.bake.image_size(&self.bake.grid);
        let encoders: Vec<_> = self.maps.iter().map(|map| map.encoder(size)).collect();
        let files = paths.iter().map(|path| stage(path).map_err(Error::writing(path)));
        let files: Vec<_> = files.collect::<Result<_, _>>()?;
        thread::scope(|scope| {
            let start = |index: usize| {
                let (sender, bands) = mpsc::sync_channel::<Vec<io::Result<Piece>>>(1);
                let (encoder, file) = (&encoders[index], files[index].as_file());
                (sender, scope.spawn(move || encoder.write(file, &mut bands.iter().flatten())))
            };
            let (senders, writers): (Vec<_>, Vec<_>) = (0..paths.len()).map(start).unzip();
            let sent = self.send(frames, &encoders, &senders, progress);
            let results = senders.into_iter().zip(writers).map(|(sender, writer)| {
                drop(sender);
                writer.join().expect("writing a file does not panic")
            });
            let results: Vec<_> = results.collect();
            // One failure leaves every other file short, so report the cause and not those.
            let index = sent?.unwrap_or(0);
            let mut results = results.into_iter().zip(paths).skip(index);
            results.try_for_each(|(result, path)| result.map_err(Error::writing(path)))
        })?;
        files.into_iter().zip(paths).try_for_each(|(file, path)| {
            file.persist(path).map(drop).map_err(|failure| Error::writing(path)(failure.error))
        })
    }

    /// Sends every band's pieces to the writers, or stops at the first that has failed and gives
    /// its number.
    fn send(
        &mut self,
        frames: &[Uniforms],
        encoders: &[Box<dyn Encoder + '_>],
        senders: &[SyncSender<Vec<io::Result<Piece>>>],
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<usize>, Error> {
        let levels = &self.bake.levels;
        let total: f64 = levels.iter().map(|level| level.grid.samples() as f64).sum();
        let mut done = 0.0;
        for level in levels {
            let samples = level.grid.samples() as f64;
            let progress = &mut |part| progress((done + part * samples) / total);
            if let Some(failed) = self.send_level(level, frames, encoders, senders, progress)? {
                return Ok(Some(failed));
            }
            done += samples;
        }
        Ok(None)
    }

    fn send_level(
        &mut self,
        level: &Level,
        frames: &[Uniforms],
        encoders: &[Box<dyn Encoder + '_>],
        senders: &[SyncSender<Vec<io::Result<Piece>>>],
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<usize>, Error> {
        let Self { bake, evaluator, piece_rows, band_rows, bands: [ready, next], .. } = self;
        let (grid, height) = (level.grid, bake.image_size(&level.grid)[1]);
        ready.reset(0, 0, 0);
        while ready.top < height {
            Error::go_on(progress(ready.top as f64 / height as f64))?;
            // A band ends where a row of frames does. The one after the last has no rows.
            let top = ready.top + ready.rows;
            let left = (grid.y.count - top % grid.y.count).min(height - top);
            next.reset(top, left.min(*band_rows), grid.x.count);
            let encode = |encoder: &dyn Encoder| {
                let starts = (0..ready.rows).into_par_iter().step_by(*piece_rows);
                let piece = |row| encoder.encode(ready, row..ready.rows.min(row + *piece_rows));
                starts.map(piece).collect::<Vec<_>>()
            };
            let (evaluated, pieces) = rayon::join(
                || evaluate(bake, level, evaluator, frames, next),
                || encoders.par_iter().map(|encoder| encode(encoder.as_ref())).collect::<Vec<_>>(),
            );
            evaluated?;
            let mut deliveries = senders.iter().zip(pieces);
            if let Some(failed) = deliveries.position(|(to, pieces)| to.send(pieces).is_err()) {
                return Ok(Some(failed));
            }
            std::mem::swap(ready, next);
        }
        Error::go_on(progress(1.0)).map(|()| None)
    }
}

/// The rows of a bake's image that these threads should evaluate `program` for at once.
pub(super) fn band_rows(bake: &Bake, program: &Program, threads: usize) -> usize {
    let (width, channels) = (bake.image_size(&bake.grid)[0], program.channels().len());
    // Supersampling keeps sums beside the band, each as large as two floats.
    let row_floats = width * channels * if bake.supersampling > 1 { 2 } else { 1 };
    let row_work = program.cost().max(1) * (width * bake.supersampling.pow(2)) as u64;
    let by_memory = (threads * BAND_FLOATS).min(MOST_BAND_FLOATS) / row_floats;
    (threads as u64 * BAND_WORK / row_work).min(by_memory as u64).max(1) as usize
}

fn evaluate(
    bake: &Bake,
    level: &Level,
    evaluator: &mut Evaluator,
    frames: &[Uniforms],
    band: &mut Band,
) -> Result<(), Error> {
    let height = level.grid.y.count;
    let rows = [band.top % height, band.rows];
    let mut frames = frames.iter().skip(band.top / height * bake.cells[0]);
    for cell in band.cells_mut() {
        match frames.next() {
            Some(uniforms) => {
                evaluator.set_uniforms(uniforms.clone());
                level.evaluate(rows, cell, |grid, results| {
                    evaluator.supersampled(grid, bake.supersampling, results)
                })?;
                if level.is_averaged() {
                    evaluator.restore_normals(cell);
                }
            }
            None => cell.fill(0.0),
        }
    }
    Ok(())
}
