//! `matgraph render`

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::error::ErrorKind;
use matgraph_export::{Antialias, ContactSheet, Placement, SpriteSheet, SurfacePlan};
use matgraph_gpu::render::{Renderer, Shape, View};

use crate::arguments::{Evaluation, count, finite, keywords, path_of, position, positive, size};
use crate::interrupt;
use crate::source::Source;

/// Draw a lit picture of a material, or a contact sheet of several
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  matgraph render bricks.matgraph.json -o bricks.png --shape cube --size 1024
  matgraph render bricks.matgraph.json lava.matgraph.json -o both.png --shape cube,sphere")]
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
    /// The pixels across each picture
    #[arg(long, value_name = "N|WxH", default_value = "512", value_parser = size)]
    size: [usize; 2],
    /// The pictures in a row of the contact sheet [default: about as many as there are rows]
    #[arg(long, value_name = "N", value_parser = count)]
    columns: Option<usize>,
    /// The camera's turn about the vertical [default: suits the shape]
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_hyphen_values = true)]
    yaw: Option<f64>,
    /// The camera's height above the horizon [default: suits the shape]
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_hyphen_values = true)]
    pitch: Option<f64>,
    /// The graph's units along a plane's or a cube's side, or half a sphere's equator
    #[arg(long, value_name = "N", default_value = "1", value_parser = positive)]
    scale: f64,
    /// Is added to the position in the graph, after the scale
    #[arg(long, value_name = "X,Y[,Z]", default_value = "0,0", value_parser = position, allow_hyphen_values = true)]
    offset: [f64; 3],
    /// Leave the vertices where they are
    #[arg(long)]
    no_displace: bool,
    /// The texels across one tile of the material [default: follows --size, up to 2048]
    #[arg(long, value_name = "N", value_parser = count)]
    texture_size: Option<usize>,
    #[command(flatten)]
    evaluation: Evaluation,
}

impl Render {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let (shapes, files) = (self.shapes.len(), self.files.len());
        if shapes != 1 && shapes != files {
            let message = format!(
                "--shape lists {shapes} shapes for {files} file(s): give one, or one for each\n"
            );
            clap::Error::raw(ErrorKind::WrongNumberOfValues, message).exit();
        }
        let devices = self.evaluation.start()?;
        let settings = self.evaluation.settings();
        let sources = Source::open_all(&self.files, &self.evaluation.variation)?;
        sources.iter().try_for_each(|source| source.protect_from(&self.out))?;
        let mut sheet = ContactSheet::new(self.size, files, SpriteSheet { columns: self.columns })?;
        let gpu = devices.gpu()?;
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue)?;
        for (cell, (source, &shape)) in sources.iter().zip(self.shapes.iter().cycle()).enumerate() {
            let resolution = self.resolution(shape);
            let surface = source.with(|graph| {
                let plan = SurfacePlan::new(graph, shape, resolution, Antialias::Auto, &settings)?;
                plan.placed(Placement { scale: self.scale, offset: self.offset })
                    .evaluate(&devices, &mut |_| ControlFlow::Continue(()))
            })?;
            renderer.set_maps(&surface.maps())?;
            sheet.place(
                cell,
                &renderer.render(&self.view(shape), self.size.map(|side| side as u32))?,
            );
        }
        interrupt::defer()?;
        Ok(sheet.write(&self.out)?)
    }

    /// At least a texel for each pixel where the shape is nearest, and a power of two for mipmaps.
    fn resolution(&self, shape: Shape) -> usize {
        let pixels = self.size[0].min(self.size[1]) * if shape == Shape::Cube { 1 } else { 2 };
        self.texture_size.unwrap_or(pixels.next_power_of_two().clamp(256, 2048))
    }

    fn view(&self, shape: Shape) -> View {
        let usual = View::new(shape);
        let angle = |given: Option<f64>, usual| given.map_or(usual, |angle| (angle % 360.0) as f32);
        let (yaw, pitch) = (angle(self.yaw, usual.yaw), angle(self.pitch, usual.pitch));
        // The light turns with the camera, so that every side is seen equally well lit.
        let light_yaw = usual.light_yaw + yaw - usual.yaw;
        View { yaw, pitch, light_yaw, displace: !self.no_displace, ..usual }
    }
}
