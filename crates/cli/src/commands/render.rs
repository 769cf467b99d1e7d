//! `matgraph render`

use std::path::PathBuf;
use std::sync::Arc;

use clap::error::ErrorKind;
use matgraph::Graph;
use matgraph_export::{
    ContactSheet, Devices, Error, SpriteSheet, Workload, protect_inputs, read_environment,
    read_model,
};
use matgraph_gpu::render::{
    Channel, Environment, Form, HostSource, Material, Placement, Renderer, Shape, Shot, Sky,
    ToneMap, View,
};

use crate::arguments::{Evaluation, count, finite, keywords, path_of, position, positive, size};
use crate::interrupt;
use crate::source::Source;

/// Draw a lit picture of a material, or a contact sheet of several
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  matgraph render bricks.matgraph.json -o bricks.png --shape cube --size 1024
  matgraph render bricks.matgraph.json lava.matgraph.json -o both.png --shape cube,sphere
  matgraph render steel.matgraph.json -o helmet.png --mesh helmet.glb --environment yard.hdr --tiling 4")]
pub(crate) struct Render {
    /// The graph files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE.png", value_parser = path_of("png"))]
    out: PathBuf,
    /// The shape, or a comma-separated list with one for each file
    #[arg(long = "shape", value_name = "SHAPE", default_value = "sphere", value_delimiter = ',')]
    #[arg(value_parser = keywords(Shape::ALL, Shape::keyword))]
    shapes: Vec<Shape>,
    /// A GLB or OBJ file to draw in place of a shape
    #[arg(long, value_name = "FILE", conflicts_with = "shapes")]
    mesh: Option<PathBuf>,
    /// The pixels across each picture
    #[arg(long, value_name = "N|WxH", default_value = "512", value_parser = size)]
    size: [usize; 2],
    /// The pictures in a row of the contact sheet [default: about as many as there are rows]
    #[arg(long, value_name = "N", value_parser = count)]
    columns: Option<usize>,
    /// The samples in each pixel
    #[arg(long, value_name = "N", default_value = "12", value_parser = clap::value_parser!(u32).range(1..=256))]
    samples: u32,
    /// Show one map in place of the lit material
    #[arg(long, default_value = "lit", value_parser = keywords(Channel::ALL, Channel::keyword))]
    channel: Channel,
    /// How often a tile repeats, or the graph's units, along a plane's or a cube's side
    #[arg(long, visible_alias = "tiling", value_name = "N", default_value = "1", value_parser = positive)]
    scale: f64,
    /// Is added to the position in the graph, after the scale
    #[arg(long, value_name = "X,Y[,Z]", default_value = "0,0", value_parser = position, allow_hyphen_values = true)]
    offset: [f64; 3],
    /// Leave the vertices where they are
    #[arg(long)]
    no_displace: bool,
    /// The texels across the filters' buffers, which are the only textures; the same as --resolution
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(matgraph::limits::RESOLUTION)))]
    texture_size: Option<u32>,
    #[command(flatten)]
    camera: Camera,
    #[command(flatten)]
    light: Light,
    #[command(flatten)]
    evaluation: Evaluation,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Camera")]
struct Camera {
    /// The camera's turn about the vertical [default: suits the shape]
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_hyphen_values = true)]
    yaw: Option<f64>,
    /// The camera's height above the horizon [default: suits the shape]
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_hyphen_values = true)]
    pitch: Option<f64>,
    /// Magnify the middle of the picture, up to 1000 times
    #[arg(long, value_name = "N", default_value = "1", value_parser = zoom)]
    zoom: f32,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Light")]
struct Light {
    /// studio, daylight, sunset, overcast, interior, or an equirectangular HDR or EXR file
    #[arg(long, value_name = "NAME|FILE", default_value = "studio")]
    environment: PathBuf,
    /// Turn the environment about the vertical
    #[arg(long, value_name = "DEGREES", default_value = "0", value_parser = finite, allow_hyphen_values = true)]
    rotation: f64,
    /// Brighten or darken
    #[arg(long, value_name = "STOPS", default_value = "0", value_parser = finite, allow_hyphen_values = true)]
    exposure: f64,
    /// How light is fitted to the screen
    #[arg(long, default_value = "neutral", value_parser = keywords(ToneMap::ALL, ToneMap::keyword))]
    tone_map: ToneMap,
    /// Cast no shadow on the ground
    #[arg(long)]
    no_ground: bool,
}

fn zoom(text: &str) -> Result<f32, String> {
    let zoom = Some(positive(text)? as f32).filter(|zoom| (0.01..=View::MOST_ZOOM).contains(zoom));
    zoom.ok_or_else(|| format!("it must be from 0.01 to {}", View::MOST_ZOOM))
}

impl Render {
    pub(super) fn run(mut self) -> anyhow::Result<()> {
        let (shapes, files) = (self.shapes.len(), self.files.len());
        if shapes != 1 && shapes != files {
            let message = format!(
                "--shape lists {shapes} shapes for {files} file(s): give one, or one for each\n"
            );
            clap::Error::raw(ErrorKind::WrongNumberOfValues, message).exit();
        }
        let devices = self.evaluation.start()?;
        let variation = &mut self.evaluation.variation;
        variation.resolution = variation.resolution.or(self.texture_size);
        let sources = Source::open_all(&self.files, variation)?;
        sources.iter().try_for_each(|source| source.protect_from(&self.out))?;
        protect_inputs(
            &self.mesh.iter().chain([&self.light.environment]).cloned().collect::<Vec<_>>(),
            &self.out,
        )?;
        let mut sheet = ContactSheet::new(self.size, files, SpriteSheet { columns: self.columns })?;
        let mesh = self.mesh.as_deref().map(read_model).transpose()?.map(Arc::new);
        let environment = Arc::new(self.light.environment()?);
        let mut renderer = Renderer::new(devices.gpu()?)?;
        for (cell, (source, &shape)) in sources.iter().zip(self.shapes.iter().cycle()).enumerate() {
            let form = mesh.clone().map_or(Form::Shape(shape), Form::Model);
            sheet.place(
                cell,
                &source
                    .with(|graph| self.draw(graph, &form, &environment, &devices, &mut renderer))?,
            );
        }
        interrupt::defer()?;
        Ok(sheet.write(&self.out)?)
    }

    fn draw(
        &self,
        graph: &Graph,
        form: &Form,
        environment: &Arc<Environment>,
        devices: &Devices,
        renderer: &mut Renderer,
    ) -> Result<Vec<u8>, Error> {
        let material = Material::new::<Error>(graph, form, false, &self.evaluation.settings())?;
        let workload = Workload::Points(self.size[0] * self.size[1] * self.samples as usize / 2);
        let mut source =
            HostSource::with(material.clone(), devices.evaluator(material.program(), workload)?);
        let (view, size) = (self.view(form), self.size.map(|side| side as u32));
        let model = form.model((size[0].min(size[1]) as f32 * view.zoom.max(1.0) / 2.0) as u32);
        let placement = Placement { scale: self.scale, offset: self.offset };
        let framing = Arc::new(source.framing(&model, placement, view.displace));
        let shot = Shot { model, framing, placement, environment: environment.clone(), view, size };
        Ok(renderer.render(&shot, &mut source, self.samples)?)
    }

    fn view(&self, form: &Form) -> View {
        let (usual, Light { rotation, exposure, tone_map, no_ground, .. }) =
            (View::new(form), &self.light);
        let angle = |given: Option<f64>, usual| given.map_or(usual, |angle| (angle % 360.0) as f32);
        let (yaw, pitch) =
            (angle(self.camera.yaw, usual.yaw), angle(self.camera.pitch, usual.pitch));
        View {
            yaw,
            pitch,
            // The key light turns with the camera, so that every side is seen equally well lit.
            light_yaw: usual.light_yaw + yaw - usual.yaw,
            zoom: self.camera.zoom,
            displace: !self.no_displace,
            rotation: (rotation % 360.0) as f32,
            exposure: *exposure as f32,
            tone_map: *tone_map,
            channel: self.channel,
            ground: !no_ground,
            ..usual
        }
    }
}

impl Light {
    fn environment(&self) -> anyhow::Result<Environment> {
        if let Some(sky) = Sky::ALL
            .into_iter()
            .find(|sky| self.environment.as_os_str().eq_ignore_ascii_case(sky.keyword()))
        {
            return Ok(Environment::of(sky));
        }
        let (name, names) = (self.environment.display(), Sky::ALL.map(Sky::keyword).join(", "));
        anyhow::ensure!(self.environment.exists(), "`{name}` is neither a file nor one of {names}");
        Ok(read_environment(&self.environment)?)
    }
}
