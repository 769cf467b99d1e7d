//! Takes an image from evaluation to its files a band of rows at a time.
//!
//! Three stages overlap: while one band is evaluated, the one before is encoded in pieces, both on
//! all of rayon's threads, and a thread for each file writes out the pieces before that.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use matgraph::{Program, Uniforms};
use matgraph_bake::{Baker, Band, Picture, filter};
use rayon::prelude::*;

use super::notes::Extremes;
use super::{Bake, Layer, Note};
use crate::disk::stage;
use crate::encode::{BLOCK_SIDE, Encoder, Map, Piece};
use crate::material::CUTOFF;
use crate::{Error, Evaluator, Format};

/// The floats in a band for each thread, and the most for any number of threads.
const BAND_FLOATS: usize = 2 << 20;
const MOST_BAND_FLOATS: usize = 16 << 20;
/// The primitives in a band for each thread, which keeps cancelling prompt.
const BAND_WORK: u64 = 1 << 32;
/// The most rows that are encoded together.
const PIECE_ROWS: usize = 32;

/// Those of one band.
type Pieces = Vec<io::Result<Piece>>;

pub(super) struct Stream<'a> {
    bake: &'a Bake,
    maps: &'a [Map],
    evaluator: &'a mut dyn Evaluator,
    /// Does not depend on the number of threads, so neither do a file's bytes.
    piece_rows: usize,
    band_rows: usize,
    /// One is evaluated while the other is encoded.
    bands: [Vec<Band>; 2],
    /// For each map.
    extremes: Vec<Extremes>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(bake: &'a Bake, maps: &'a [Map], evaluator: &'a mut dyn Evaluator) -> Self {
        let rows = |threads| band_rows(bake, &bake.program, threads);
        // Blocks are slow to compress, and small pieces share that evenly among the threads.
        let has_blocks = maps.iter().any(|map| map.format == Format::Ktx2);
        let piece_rows = if has_blocks { BLOCK_SIDE } else { rows(1).min(PIECE_ROWS) };
        let band_rows = (rows(rayon::current_num_threads()) / piece_rows).max(1) * piece_rows;
        let extremes = maps.iter().map(Extremes::new).collect();
        Self { bake, maps, evaluator, piece_rows, band_rows, bands: [vec![], vec![]], extremes }
    }

    /// What has been clipped from the images so far.
    pub(super) fn clipped(&self) -> Vec<Note> {
        let maps = self.maps.iter().zip(&self.extremes);
        maps.flat_map(|(map, extremes)| extremes.notes(map, self.bake.map_file(map, 0))).collect()
    }

    /// Writes one image of `frames` and `layers`, with a path for each map.
    pub(super) fn write(
        &mut self,
        (frames, layers): (&[Uniforms], &[Layer]),
        paths: &[PathBuf],
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let size = self.bake.image_size();
        let encoders: Vec<_> = self.maps.iter().map(|map| map.encoder(size)).collect();
        let files = paths.iter().map(|path| stage(path).map_err(Error::writing(path)));
        let files: Vec<_> = files.collect::<Result<_, _>>()?;
        thread::scope(|scope| {
            let start = |index: usize| {
                let (encoder, file) = (&encoders[index], files[index].as_file());
                let most_bands = (size[1] + 1) * layers.len();
                writer(scope, most_bands, move |bands| {
                    encoder.write(file, &mut bands.iter().flatten())
                })
            };
            let (senders, writers): (Vec<_>, Vec<_>) = (0..paths.len()).map(start).unzip();
            let send = |(index, layer): (usize, &Layer)| {
                let progress = &mut |part| progress((index as f64 + part) / layers.len() as f64);
                self.send((frames, layer), &encoders, &senders, progress).transpose()
            };
            let sent = layers.iter().enumerate().find_map(send).transpose();
            let results = senders.into_iter().zip(writers).map(|(sender, finish)| {
                drop(sender);
                finish()
            });
            let results: Vec<_> = results.collect();
            // One failure leaves every other file short, so report the cause and not those.
            let index = sent?.unwrap_or(0);
            let mut results = results.into_iter().zip(paths).skip(index);
            results.try_for_each(|(result, path)| result.map_err(Error::writing(path)))
        })?;
        let files = files.into_par_iter().zip(paths);
        files.try_for_each(|(file, path)| file.persist().map_err(Error::writing(path)))
    }

    /// Sends every band's pieces to the writers, or stops at the first that has failed and gives
    /// its number.
    fn send(
        &mut self,
        (frames, layer): (&[Uniforms], &Layer),
        encoders: &[Box<dyn Encoder + '_>],
        senders: &[SyncSender<Pieces>],
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<usize>, Error> {
        let Self { bake, evaluator, piece_rows, band_rows, bands: [ready, next], extremes, .. } =
            self;
        let picture = Picture {
            columns: bake.cells[0],
            mipmaps: bake.has_mipmaps,
            cutoff: bake.storage.is_cutout.then_some(CUTOFF),
            band_rows: *band_rows,
            ..bake.picture(frames, layer)
        };
        let (mut baker, mut has_more) = (Baker::new(picture, &bake.program), true);
        ready.clear();
        while has_more {
            Error::go_on(progress(baker.progress()))?;
            let encode = |encoder: &dyn Encoder| {
                let pieces = ready.par_iter().flat_map(|band| {
                    let starts = (0..band.rows).into_par_iter().step_by(*piece_rows);
                    starts.map(|row| encoder.encode(band, row..band.rows.min(row + *piece_rows)))
                });
                pieces.collect::<Vec<_>>()
            };
            let (stepped, pieces) = rayon::join(
                || baker.step(&mut **evaluator, next),
                || encoders.par_iter().map(|encoder| encode(encoder.as_ref())).collect::<Vec<_>>(),
            );
            has_more = stepped?;
            if let Some(band) = next.first() {
                extremes.par_iter_mut().for_each(|extremes| extremes.add(band));
            }
            let mut deliveries = senders.iter().zip(pieces);
            if let Some(failed) = deliveries.position(|(to, pieces)| to.send(pieces).is_err()) {
                return Ok(Some(failed));
            }
            std::mem::swap(ready, next);
        }
        Ok(None)
    }
}

/// Starts `write` on a thread of its own. Gives the way to send it bands, and a call that waits for it.
///
/// A browser has no threads, so there all the bands are held until that call.
fn writer<'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    most_bands: usize,
    write: impl FnOnce(Receiver<Pieces>) -> io::Result<()> + Send + 'scope,
) -> (SyncSender<Pieces>, Box<dyn FnOnce() -> io::Result<()> + 'scope>) {
    if cfg!(target_family = "wasm") {
        let (sender, bands) = mpsc::sync_channel(most_bands);
        return (sender, Box::new(|| write(bands)));
    }
    let (sender, bands) = mpsc::sync_channel(1);
    let thread = scope.spawn(|| write(bands));
    (sender, Box::new(|| thread.join().expect("writing a file does not panic")))
}

/// The rows of a bake's image that these threads should evaluate `program` for at once.
pub(super) fn band_rows(bake: &Bake, program: &Program, threads: usize) -> usize {
    let (width, channels) = (bake.image_size()[0], filter::planes(program));
    // Supersampling keeps sums beside the band, and mipmaps their own rows.
    let copies = if bake.antialias.samples() > 1 || bake.has_mipmaps { 2 } else { 1 };
    let row_floats = width * channels * copies;
    let row_work = program.cost().max(1) * (width * bake.antialias.samples()) as u64;
    let by_memory = (threads * BAND_FLOATS).min(MOST_BAND_FLOATS) / row_floats;
    (threads as u64 * BAND_WORK / row_work).min(by_memory as u64).max(1) as usize
}
