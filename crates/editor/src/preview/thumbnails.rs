//! Small pictures of values. Each is kept by its signature, so an edit redraws only what it changes.

use std::time::Duration;

use egui::{Id, TextureHandle, TextureId};
use matgraph::Sampler;
use matgraph_bake::Antialias;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::picture::{BINS, Thumbnail};
use super::{at_time, picture};
use crate::scene::{Probe, Signature};
use crate::worker::{Job, Task, Worker};

/// The pictures that are kept besides those in view, for undoing and scrolling.
const SPARE: usize = 256;

/// After an edit, the large views go first.
const HEAD_START: Duration = Duration::from_millis(12);

/// Below this contrast, a picture may have had its detail filtered away.
const FLAT: f32 = 0.04;

/// An order's signature, its side and the bits of its time.
type Key = (Signature, usize, u64);

/// A picture that can be drawn. Its other fields are a [`Thumbnail`]'s.
#[derive(Clone, Copy)]
pub(crate) struct Shown {
    pub(crate) texture: TextureId,
    pub(crate) gain: u32,
    pub(crate) counts: [u32; BINS],
}

pub(crate) struct Thumbnails {
    worker: Worker<Vec<Order>, Drawn>,
    kept: FxHashMap<Signature, Kept>,
    /// What each place last showed, which stays until its successor is drawn.
    shown: FxHashMap<Id, (Signature, u64)>,
    /// This frame's, each with the frame in which its place last got a picture.
    missing: Vec<(u64, Order)>,
    ordered: FxHashSet<Key>,
    frame: u64,
}

struct Kept {
    /// `None` if the value cannot be drawn.
    texture: Option<(TextureHandle, Shown)>,
    side: usize,
    /// If it is animated.
    time: Option<f64>,
    drawn: u64,
    used: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    probe: Probe,
    side: usize,
    time: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Drawn {
    key: Key,
    image: Option<Thumbnail>,
    is_animated: bool,
}

impl Thumbnails {
    pub(crate) fn new(context: &egui::Context) -> Self {
        let worker = Worker::new(context, Painter::default());
        let (kept, shown, missing, ordered) = Default::default();
        Self { worker, kept, shown, missing, ordered, frame: 0 }
    }

    /// The best picture so far for `place`, which is `pixels` wide on the screen.
    pub(crate) fn get(&mut self, place: Id, probe: Probe, pixels: f32, time: f64) -> Option<Shown> {
        let (side, signature) =
            ((pixels as usize).next_power_of_two().clamp(32, 512), probe.signature);
        let kept = self.kept.get(&signature);
        if kept.is_some() {
            self.shown.insert(place, (signature, self.frame));
        }
        let is_current =
            kept.is_some_and(|kept| kept.side >= side && kept.time.is_none_or(|then| then == time));
        let shown = self.shown.get_mut(&place).and_then(|(signature, used)| {
            *used = self.frame;
            self.kept.get_mut(signature)
        });
        if !is_current {
            self.missing
                .push((shown.as_ref().map_or(0, |it| it.drawn), Order { probe, side, time }));
        }
        let shown = shown?;
        shown.used = self.frame;
        shown.texture.as_ref().map(|(_, shown)| *shown)
    }

    /// Call before any [`Self::get`] of a frame.
    pub(crate) fn receive(&mut self, context: &egui::Context) {
        self.frame += 1;
        for Drawn { key: key @ (signature, side, time), image, is_animated } in
            self.worker.replies()
        {
            self.ordered.remove(&key);
            let load = |Thumbnail { image, gain, counts, .. }| {
                let handle = context.load_texture("thumbnail", image, egui::TextureOptions::LINEAR);
                let texture = handle.id();
                (handle, Shown { texture, gain, counts })
            };
            let (time, frame) = (is_animated.then_some(f64::from_bits(time)), self.frame);
            let kept = Kept { texture: image.map(load), side, time, drawn: frame, used: frame };
            self.kept.insert(signature, kept);
        }
    }

    /// Call after the last [`Self::get`] of a frame.
    pub(crate) fn order(&mut self) {
        let mut missing = std::mem::take(&mut self.missing);
        if missing.iter().any(|(_, order)| !self.ordered.contains(&order.key())) {
            // The longest unchanged go first, so that all take turns during a drag.
            missing.sort_by_key(|&(drawn, _)| drawn);
            self.ordered.clear();
            let orders = missing.into_iter().map(|(_, order)| order);
            let orders = orders.filter(|order| self.ordered.insert(order.key())).collect();
            self.worker.send(orders);
        }
        let mut idle: Vec<u64> = self.kept.values().map(|kept| kept.used).collect();
        idle.retain(|&used| used < self.frame);
        if idle.len() > 2 * SPARE {
            let oldest = *idle.select_nth_unstable_by(SPARE, |a, b| b.cmp(a)).1;
            self.kept.retain(|_, kept| kept.used > oldest);
            self.shown.retain(|_, &mut (_, used)| used > oldest);
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        !self.ordered.is_empty()
    }
}

impl Order {
    fn key(&self) -> Key {
        (self.probe.signature, self.side, self.time.to_bits())
    }
}

#[derive(Default)]
pub(crate) struct Painter {
    /// These spare a compile for each frame of an animation.
    animated: FxHashMap<Signature, Sampler>,
}

impl Task for Painter {
    type Request = Vec<Order>;
    type Reply = Drawn;

    fn run(&mut self, orders: Vec<Order>, job: &dyn Job<Drawn>) {
        // Even stale orders get one picture, so that all take turns during a drag.
        job.rest(HEAD_START);
        let Self { animated } = self;
        animated
            .retain(|&signature, _| orders.iter().any(|order| order.probe.signature == signature));
        for order in orders {
            let known = animated.get(&order.probe.signature).cloned();
            let mut sampler =
                known.or_else(|| picture::sampler(&order.probe, Antialias::Analytic).ok());
            sampler.take_if(|sampler| sampler.set(&at_time(order.time)).is_err());
            let image = sampler
                .as_ref()
                .map(|it| picture::square(it, Antialias::Analytic, order.probe.look, order.side));
            let image = image.map(|smooth| grain(&order, &smooth).unwrap_or(smooth));
            let moving = sampler.filter(|sampler| sampler.program().is_animated());
            let is_animated = moving.is_some();
            animated.extend(moving.map(|sampler| (order.probe.signature, sampler)));
            job.reply(Drawn { key: order.key(), image, is_animated });
            if job.is_stale() {
                return;
            }
        }
    }
}

/// Exact samples, where detail finer than a pixel would otherwise show as a flat grey.
fn grain(order: &Order, smooth: &Thumbnail) -> Option<Thumbnail> {
    let mut sampler = (smooth.contrast < FLAT)
        .then(|| picture::sampler(&order.probe.draft(), Antialias::Off).ok())??;
    sampler.set(&at_time(order.time)).ok()?;
    Some(picture::square(&sampler, Antialias::Off, order.probe.look, order.side))
        .filter(|exact| exact.contrast > 2.0 * smooth.contrast)
}
