//! Draws a material on a lit shape. The one shader that this takes is compiled once.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ColorImage;
use matgraph::{Domain, Graph, Sampler};
use matgraph_export::{Antialias, Backend, Devices, Error, Placement, SurfacePlan};
use matgraph_gpu::render::{Renderer, Shape, View};

use super::{Job, at_time};
use crate::scene::{Signature, draft};

/// What a first picture's maps may take, and then its drawing.
const FIRST: Duration = Duration::from_millis(16);
/// What the sharpest maps may take.
const MOST: Duration = Duration::from_secs(2);
/// The quiet after which a picture is sharpened.
const PAUSE: Duration = Duration::from_millis(150);
/// The texels across a tile.
const RESOLUTIONS: [usize; 2] = [32, 2048];

pub(crate) struct Request {
    pub(crate) graph: Arc<Graph>,
    pub(crate) signature: Signature,
    pub(crate) time: f64,
    pub(crate) view: View,
    pub(crate) placement: Placement,
    pub(crate) size: [u32; 2],
}

pub(crate) struct Picture {
    pub(crate) image: ColorImage,
    pub(crate) is_animated: bool,
}

pub(crate) type Reply = Result<Picture, String>;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The worker's memory.
pub(crate) struct Studio {
    devices: Arc<Devices>,
    renderer: Option<Renderer>,
    maps: Option<Maps>,
    /// The resolution whose maps take about [`FIRST`].
    quick_resolution: usize,
    /// Whether drawing in full has taken longer than that, as it does with no GPU.
    is_slow: bool,
}

/// What the renderer holds.
#[derive(Clone, Copy)]
struct Maps {
    signature: Signature,
    placement: Placement,
    /// If the maps suit no other.
    shape: Option<Shape>,
    /// If they are animated.
    time: Option<f64>,
    resolution: usize,
    antialias: Antialias,
    took: Duration,
}

/// Evaluates on the CPU, and opens an adapter only to draw.
pub(crate) fn devices() -> Arc<Devices> {
    Arc::new(Devices::new(Backend::Cpu))
}

impl Studio {
    pub(crate) fn new(devices: Arc<Devices>) -> Self {
        Self { devices, renderer: None, maps: None, quick_resolution: 128, is_slow: false }
    }

    pub(crate) fn run(&mut self, request: &Request, job: &Job<Request, Reply>) {
        if let Err(error) = self.refine(request, job)
            && !matches!(error.downcast_ref(), Some(Error::Cancelled))
        {
            job.reply(Err(error.to_string()));
        }
    }

    /// One finished picture.
    pub(crate) fn still(&mut self, request: &Request) -> Option<ColorImage> {
        self.evaluate(request, request.resolution(), Antialias::Auto, &|| false).ok()?;
        Some(self.draw(&request.view, request.size).ok()?.image)
    }

    fn refine(&mut self, request: &Request, job: &Job<Request, Reply>) -> Outcome<()> {
        let suits = |maps: &Maps| {
            (maps.signature, maps.placement) == (request.signature, request.placement)
                && maps.shape.is_none_or(|shape| shape == request.view.shape)
                && maps.time.is_none_or(|time| time == request.time)
        };
        let maps = match self.maps.filter(suits) {
            Some(maps) => maps,
            None => self.evaluate_quickly(request)?,
        };
        let was_slow = self.is_slow;
        let draft =
            View { subdivisions: request.view.subdivisions.min(40), draft: true, ..request.view };
        job.reply(Ok(match was_slow {
            true => self.draw(&draft, request.size.map(|side| side.div_ceil(2)))?,
            false => self.draw_timed(request)?,
        }));

        let affordable = maps.resolution as f64 * MOST.div_duration_f64(maps.took).sqrt();
        let resolution = request.resolution().min(1 << (affordable as usize).max(1).ilog2());
        let needs_maps = resolution > maps.resolution || maps.antialias != Antialias::Auto;
        if (was_slow || needs_maps) && job.rest(PAUSE) {
            if needs_maps {
                self.evaluate(request, resolution.max(maps.resolution), Antialias::Auto, &|| {
                    job.is_stale()
                })?;
            }
            if !job.is_stale() {
                job.reply(Ok(self.draw_timed(request)?));
            }
        }
        Ok(())
    }

    fn evaluate_quickly(&mut self, request: &Request) -> Outcome<Maps> {
        let maps = self.evaluate(
            request,
            self.quick_resolution.min(request.resolution()),
            Antialias::Analytic,
            &|| false,
        )?;
        self.quick_resolution = match maps.took {
            took if took > FIRST => (maps.resolution / 2).max(RESOLUTIONS[0]),
            took if took < FIRST / 4 => maps.resolution * 2,
            _ => maps.resolution,
        };
        Ok(maps)
    }

    fn evaluate(
        &mut self,
        request: &Request,
        resolution: usize,
        antialias: Antialias,
        is_stale: &dyn Fn() -> bool,
    ) -> Outcome<Maps> {
        let (shape, devices) = (request.view.shape, self.devices.clone());
        let renderer = self.renderer()?;
        let (settings, is_draft) = (at_time(request.time), antialias == Antialias::Analytic);
        let graph = if is_draft { &draft(&request.graph) } else { &*request.graph };
        let plan = SurfacePlan::new(graph, shape, resolution, antialias, &settings)?
            .placed(request.placement);
        // While this holds the buffers, the plan finds them built.
        let mut sampler = Sampler::new(plan.program());
        sampler.set(&settings)?;
        sampler.build_buffers(&|| !is_stale()).map_err(|_| Error::Cancelled)?;
        let start = Instant::now();
        let mut progress =
            |_| if is_stale() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        renderer.set_maps(&plan.evaluate(&devices, &mut progress)?.maps())?;
        Ok(*self.maps.insert(Maps {
            signature: request.signature,
            placement: request.placement,
            shape: (request.graph.domain != Domain::Tile || request.graph.reads_geometry())
                .then_some(shape),
            time: plan.program().is_animated().then_some(request.time),
            resolution,
            antialias,
            took: start.elapsed(),
        }))
    }

    fn renderer(&mut self) -> Outcome<&mut Renderer> {
        let gpu = self.devices.gpu()?;
        self.is_slow |= gpu.is_software();
        let renderer =
            self.renderer.take().map_or_else(|| Renderer::new(&gpu.device, &gpu.queue), Ok)?;
        Ok(self.renderer.insert(renderer))
    }

    fn draw_timed(&mut self, request: &Request) -> Outcome<Picture> {
        let start = Instant::now();
        let picture = self.draw(&request.view, request.size)?;
        self.is_slow = start.elapsed() > 2 * FIRST;
        Ok(picture)
    }

    fn draw(&mut self, view: &View, size: [u32; 2]) -> Outcome<Picture> {
        let bytes = self.renderer()?.render(view, size)?;
        let image = ColorImage::from_rgba_premultiplied(size.map(|side| side as usize), &bytes);
        Ok(Picture { image, is_animated: self.maps.is_some_and(|maps| maps.time.is_some()) })
    }
}

impl Request {
    /// About a texel for each pixel.
    fn resolution(&self) -> usize {
        let pixels = self.size[0].min(self.size[1]) as f32 / self.view.distance;
        (pixels as usize).next_power_of_two().clamp(RESOLUTIONS[0], RESOLUTIONS[1])
    }
}
