//! Draws a material on a lit shape.
//!
//! The CPU gives a draft at once, and then exact samples. With a real GPU a [`Compiler`] works in the
//! background meanwhile, and once it has finished the GPU draws everything.

mod compiler;
mod props;
mod tunable;

use std::sync::Arc;
use std::time::Duration;

use compiler::Compiled;
pub(crate) use compiler::Compiler;
use egui::ColorImage;
use matgraph::{Graph, Sampler};
use matgraph_export::{Backend, Devices, Error};
use matgraph_gpu::render::{
    Film, Framing, HostSource, Material, Placement, Renderer, Shot, Source, View,
};
use matgraph_gpu::{Gpu, wgpu};
use props::Props;
pub(crate) use props::{Light, Subject};
use serde::{Deserialize, Serialize};
pub(crate) use tunable::Focus;
use tunable::Tunable;
use web_time::Instant;

use super::{TICK, at_time};
use crate::scene::{Signature, draft};
use crate::worker::{Job, Task, transfer};

/// What a draft may take.
const DRAFT_TIME: Duration = Duration::from_millis(24);
/// What the GPU's samples may take between two pictures.
const FRAME_TIME: Duration = Duration::from_millis(13);
/// The quiet after which a picture is sharpened.
const PAUSE: Duration = Duration::from_millis(120);
/// The samples in a pixel of a finished picture.
const SAMPLES: u32 = 8;
/// The segments along a tile's edge in a draft.
const DRAFT_SUBDIVISIONS: u32 = 40;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    #[serde(with = "transfer::graph")]
    pub(crate) graph: Arc<Graph>,
    pub(crate) signature: Signature,
    #[serde(skip)]
    pub(crate) focus: Focus,
    pub(crate) time: f64,
    pub(crate) subject: Subject,
    pub(crate) subdivisions: u32,
    pub(crate) light: Light,
    pub(crate) view: View,
    pub(crate) placement: Placement,
    pub(crate) size: [u32; 2],
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Image {
    Pixels(#[serde(with = "transfer::image")] ColorImage),
    /// On the window's own device.
    #[serde(skip)]
    Texture(wgpu::TextureView),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Picture {
    pub(crate) image: Image,
    pub(crate) is_animated: bool,
    /// 1 once it is finished.
    pub(crate) progress: f32,
    pub(crate) is_from_gpu: bool,
}

pub(crate) type Reply = Result<Picture, String>;

/// What pictures are drawn with.
#[derive(Clone)]
pub(crate) enum Adapter {
    /// One that is opened when it is first needed. Its pictures are read back.
    Own(Arc<Devices>),
    /// The window's, whose textures egui can show as they are.
    Window(Gpu),
}

impl Adapter {
    pub(crate) fn own() -> Self {
        Self::Own(Arc::new(Devices::new(Backend::Cpu)))
    }
}

/// The worker's memory.
pub(crate) struct Studio {
    adapter: Adapter,
    compiled: Compiled,
    renderer: Option<Renderer>,
    props: Props,
    /// For drafts, and for the rest.
    films: [Film; 2],
    /// The same, each with what it was compiled for.
    sources: [Option<((Signature, bool), HostSource)>; 2],
    /// With what it is the framing of.
    framing: Option<((Subject, Placement, bool), Arc<Framing>)>,
    /// The pixels whose draft takes about [`DRAFT_TIME`].
    draft_pixels: f32,
    /// The samples that the GPU adds in [`FRAME_TIME`].
    batch: u32,
    /// That of the last picture from the GPU, whose shaders serve until the next are compiled.
    focus: Focus,
}

impl Default for Studio {
    fn default() -> Self {
        Self::new(Adapter::own(), None)
    }
}

impl Task for Studio {
    type Request = Request;
    type Reply = Reply;

    fn run(&mut self, request: Request, job: &dyn Job<Reply>) {
        match self
            .on_gpu(&request, job)
            .and_then(|is_drawn| if is_drawn { Ok(()) } else { self.on_cpu(&request, job) })
        {
            Ok(()) | Err(Error::Cancelled) => {}
            Err(error) => job.reply(Err(error.to_string())),
        }
    }

    fn failure(cause: String) -> Option<Reply> {
        Some(Err(cause))
    }
}

impl Studio {
    pub(crate) fn new(adapter: Adapter, compiler: Option<&Compiler>) -> Self {
        let (renderer, props, films, sources, framing, focus) = <_>::default();
        let compiled = compiler.map(Compiler::compiled).unwrap_or_default();
        Self {
            adapter,
            compiled,
            renderer,
            props,
            films,
            sources,
            framing,
            draft_pixels: 3e4,
            batch: 1,
            focus,
        }
    }

    /// One small, finished picture.
    pub(crate) fn still(&mut self, request: &Request) -> Result<ColorImage, Error> {
        self.framing = None;
        self.prepare_draft(request)?;
        let shot = self.shot(request, request.subdivisions, request.size)?;
        let (renderer, (_, source)) =
            (self.renderer.as_mut().expect(READY), self.sources[0].as_mut().expect(READY));
        Ok(image(request.size, &renderer.render(&shot, source, 4)?))
    }

    /// Says whether the GPU had shaders for it.
    fn on_gpu(&mut self, request: &Request, job: &dyn Job<Reply>) -> Result<bool, Error> {
        if self.compiled.is_empty() {
            return Ok(false);
        }
        let found = [request.focus.clone(), self.focus.clone(), Focus::default()]
            .into_iter()
            .find_map(|focus| {
                let tunable = Tunable::new(request, &focus);
                Some((self.compiled.find(tunable.key)?, tunable, focus))
            });
        let Some((source, tunable, focus)) = found else { return Ok(false) };
        self.focus = focus;
        if self.framing.as_ref().is_none_or(|(key, _)| *key != request.framed()) {
            self.prepare_draft(request)?;
        }
        let mut source = source.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        source.set(&tunable.settings(request.time))?;
        for is_last in [false, true] {
            let (mut start, shot) =
                (Instant::now(), self.shot(request, request.subdivisions, request.size)?);
            let (renderer, film) = (self.renderer.as_mut().expect(READY), &mut self.films[1]);
            renderer.start(film, &shot, &mut *source)?;
            while film.samples() < SAMPLES {
                let count = self.batch.min(SAMPLES - film.samples());
                (0..count).try_for_each(|_| renderer.add_sample(film, &mut *source))?;
                job.reply(Ok(picture(
                    &self.adapter,
                    renderer,
                    film,
                    (&*source, true),
                    film.samples(),
                )?));
                if count == self.batch || start.elapsed() > FRAME_TIME {
                    self.batch = ((count as f32
                        * FRAME_TIME.div_duration_f32(start.elapsed().max(TICK)))
                        as u32)
                        .clamp(1, SAMPLES);
                }
                start = Instant::now();
                if job.is_stale() {
                    return Ok(true);
                }
            }
            if is_last || !job.rest(PAUSE) {
                break;
            }
            if !tunable.is_faithful(&request.graph, request.time) {
                self.compiled.forget(tunable.key);
                return Ok(false);
            }
            if !self.prepare_draft(request)? {
                break;
            }
        }
        Ok(true)
    }

    fn on_cpu(&mut self, request: &Request, job: &dyn Job<Reply>) -> Result<(), Error> {
        self.prepare_draft(request)?;
        let pixels = (request.size[0] * request.size[1]) as f32;
        let shrink = (pixels / self.draft_pixels).sqrt().ceil().max(1.0) as u32;
        let shot = self.shot(
            request,
            DRAFT_SUBDIVISIONS.min(request.subdivisions),
            request.size.map(|side| side.div_ceil(shrink)),
        )?;
        let (renderer, (_, source)) =
            (self.renderer.as_mut().expect(READY), self.sources[0].as_mut().expect(READY));
        renderer.start(&mut self.films[0], &shot, source)?;
        let start = Instant::now();
        renderer.add_sample(&mut self.films[0], source)?;
        job.reply(Ok(picture(&self.adapter, renderer, &self.films[0], (source, false), 0)?));
        let affordable = (shot.size[0] * shot.size[1]) as f32
            * DRAFT_TIME.div_duration_f32(start.elapsed().max(TICK));
        self.draft_pixels = (self.draft_pixels * affordable).sqrt().clamp(8e3, 4e6);
        if !job.rest(PAUSE) {
            return Ok(());
        }

        // While this holds the buffers, the source finds them built.
        let mut sampler = Sampler::new(self.source(request, false)?.program());
        sampler.set(&at_time(request.time))?;
        sampler.build_buffers(&|| !job.is_stale()).map_err(|_| Error::Cancelled)?;
        let shot = self.shot(request, request.subdivisions, request.size)?;
        let (renderer, (_, source)) =
            (self.renderer.as_mut().expect(READY), self.sources[1].as_mut().expect(READY));
        let film = &mut self.films[1];
        renderer.start(film, &shot, source)?;
        while film.samples() < SAMPLES && !job.is_stale() {
            renderer.add_sample(film, source)?;
            if film.samples().is_power_of_two() {
                job.reply(Ok(picture(
                    &self.adapter,
                    renderer,
                    film,
                    (source, false),
                    film.samples(),
                )?));
            }
        }
        Ok(())
    }

    fn source(&mut self, request: &Request, is_draft: bool) -> Result<&mut HostSource, Error> {
        let (key, settings) =
            ((request.signature, request.subject.is_plane()), at_time(request.time));
        let slot = &mut self.sources[usize::from(!is_draft)];
        let source = match slot.take() {
            Some((known, source)) if known == key => source,
            _ => {
                let graph = if is_draft { &draft(&request.graph) } else { &*request.graph };
                HostSource::new(Material::new::<Error>(
                    graph,
                    &request.subject.stand_in(),
                    is_draft,
                    &settings,
                )?)
            }
        };
        let (_, source) = slot.insert((key, source));
        source.set(&settings)?;
        Ok(source)
    }

    /// Compiles the draft, and frames the shape by it. Says whether the framing has changed.
    fn prepare_draft(&mut self, request: &Request) -> Result<bool, Error> {
        let model =
            self.props.model(&request.subject, DRAFT_SUBDIVISIONS.min(request.subdivisions))?;
        let new =
            self.source(request, true)?.framing(&model, request.placement, request.view.displace);
        Ok(match &mut self.framing {
            Some((key, old)) if *key == request.framed() => Arc::make_mut(old).follow(new),
            slot => slot.replace((request.framed(), Arc::new(new))).is_some(),
        })
    }

    /// The shape must have been framed.
    fn shot(
        &mut self,
        request: &Request,
        subdivisions: u32,
        size: [u32; 2],
    ) -> Result<Shot, Error> {
        if self.renderer.is_none() {
            self.renderer = Some(Renderer::new(match &self.adapter {
                Adapter::Own(devices) => devices.gpu()?,
                Adapter::Window(gpu) => gpu,
            })?);
        }
        Ok(Shot {
            model: self.props.model(&request.subject, subdivisions)?,
            framing: self.framing.as_ref().expect(READY).1.clone(),
            placement: request.placement,
            environment: self.props.environment(&request.light)?,
            view: request.view,
            size,
        })
    }
}

const READY: &str = "it has just been made";

impl Request {
    fn framed(&self) -> (Subject, Placement, bool) {
        (self.subject.clone(), self.placement, self.view.displace)
    }
}

fn picture(
    adapter: &Adapter,
    renderer: &Renderer,
    film: &Film,
    (source, is_from_gpu): (&dyn Source, bool),
    samples: u32,
) -> Result<Picture, Error> {
    let image = match adapter {
        Adapter::Own(_) => Image::Pixels(image(film.size(), &renderer.read(film)?)),
        Adapter::Window(_) => Image::Texture(renderer.picture(film)?),
    };
    Ok(Picture {
        image,
        is_animated: source.program().is_animated(),
        progress: samples as f32 / SAMPLES as f32,
        is_from_gpu,
    })
}

fn image(size: [u32; 2], bytes: &[u8]) -> ColorImage {
    ColorImage::from_rgba_premultiplied(size.map(|side| side as usize), bytes)
}
