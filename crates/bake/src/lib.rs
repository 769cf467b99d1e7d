//! Bakes [`matgraph`] programs into memory. The command line, the editor and Bevy share this loop.
//!
//! ```text
//! Devices ─▶ Evaluator ─filter▶ pixels ─Baker▶ Bands of each mipmap ─Packing▶ texels
//! ```
//!
//! It opens no file and starts no thread. Nor does it know a graphics API: `matgraph-gpu` plugs one
//! in as an [`Accelerator`]. [`memory`] runs the whole loop in one call.
//!
//! ```
//! use matgraph::{Graph, Grid, Sampler, Uniforms};
//! use matgraph_bake::packing::{Packing, Sample, Texture};
//! use matgraph_bake::{Antialias, Baker, Cpu, Picture, Threads};
//!
//! let graph: Graph = r#"{ "matgraph": 2, "nodes": {}, "outputs": { "ao": 0.2 } }"#.parse()?;
//! let program = graph.compile(&Antialias::Auto.options(&[]))?;
//! let mut evaluator = Cpu::new(Sampler::new(&program), Threads::Caller);
//! let packing = Packing::new(&Texture::plain("ao", 1), &program);
//!
//! let frames = [Uniforms::defaults(&program)];
//! let picture = Picture::new(Grid::image(8, 8).into(), Antialias::Auto, &frames);
//! let (mut baker, mut bands, mut texels) = (Baker::new(picture, &program), vec![], vec![]);
//! while baker.step(&mut evaluator, &mut bands)? {
//!     texels.extend(packing.texels(&bands[0], 0..bands[0].rows, Sample::Byte, 1));
//! }
//! assert_eq!(texels, [51; 64]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baker;
mod band;
mod devices;
mod evaluator;
pub mod filter;
pub mod memory;
mod mipmap;
pub mod packing;
mod pixels;
mod projection;
mod roles;
mod spread;
mod threads;
pub mod whole;

pub use baker::{Baker, Picture};
pub use band::Band;
pub use devices::{Accelerator, Backend, Devices, JobError, Workload};
pub use evaluator::{Cpu, DeviceError, Evaluator};
pub use filter::{Antialias, Filter};
pub use mipmap::mip_sizes;
pub use pixels::{Chart, Pixels, SurfacePoint};
pub use projection::{Face, Globe};
pub use roles::Roles;
pub use spread::is_cutout;
pub use threads::Threads;

/// The steps of the R2 sequence, whose multiples cover a square evenly and never repeat: the
/// inverse of the plastic number, and its square.
const R2: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
