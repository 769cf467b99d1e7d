//! An app with no window, a folder of assets that it watches, and a camera.

use std::io::Write;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::system::RunSystemOnce;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PipelineCache, TextureFormat};
use bevy::render::settings::{WgpuFeatures, WgpuSettings};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use matgraph_bevy::{
    GraphAsset, GraphMaterial, GraphMaterial3d, GraphSampler, GraphStatus, MatgraphPlugin,
    OutputSampler, SampleError,
};
use tempfile::{NamedTempFile, TempDir};

use crate::log::Log;
use crate::picture::{Picture, SIDE};

pub(crate) type Material = Handle<GraphMaterial>;

pub(crate) struct Game {
    pub(crate) app: App,
    pub(crate) camera: Entity,
    target: Handle<Image>,
    folder: TempDir,
    pub(crate) log: Log,
}

impl Game {
    /// Its clock stands still, its background is black, and it has no light.
    pub(crate) fn new() -> Self {
        Self::without(WgpuFeatures::empty())
    }

    /// The same, on an adapter that lacks these.
    pub(crate) fn without(features: WgpuFeatures) -> Self {
        let adapter = WgpuSettings { disabled_features: Some(features), ..default() };
        let (log, folder) = (Log::new(), TempDir::new().unwrap());
        let plugins = DefaultPlugins
            .set(AssetPlugin {
                file_path: folder.path().canonicalize().unwrap().display().to_string(),
                watch_for_changes_override: Some(true),
                ..default()
            })
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin {
                render_creation: adapter.into(),
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, MatgraphPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(GlobalAmbientLight::NONE);
        app.finish();
        app.cleanup();
        app.update();
        // Starting up warns of a software adapter.
        log.take();

        let (side, world) = (SIDE as u32, app.world_mut());
        let target = Image::new_target_texture(side, side, TextureFormat::Rgba8UnormSrgb, None);
        let target = world.add_asset(target);
        let scaling_mode = ScalingMode::Fixed { width: 2.0, height: 2.0 };
        let view = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() };
        let camera = world.spawn((
            Camera3d::default(),
            RenderTarget::from(target.clone()),
            Projection::from(view),
            Transform::from_xyz(0.0, 3.0, 0.0).looking_to(Vec3::NEG_Y, Vec3::NEG_Z),
            (Tonemapping::None, DebandDither::Disabled, Msaa::Off),
        ));
        Self { camera: camera.id(), app, target, folder, log }
    }

    /// Saves as the editor does, by renaming a new file over the old.
    pub(crate) fn save(&self, name: &str, text: impl ToString) {
        self.save_after(Duration::ZERO, name, text);
    }

    /// [`Self::save`], on a disk that takes this long to write.
    pub(crate) fn save_after(&self, delay: Duration, name: &str, text: impl ToString) {
        let mut file = NamedTempFile::new_in(&self.folder).unwrap();
        file.write_all(text.to_string().as_bytes()).unwrap();
        std::thread::sleep(delay);
        file.persist(self.folder.path().join(format!("{name}.matgraph.json"))).unwrap();
    }

    pub(crate) fn assets(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn load_file(&self, name: &str) -> Handle<GraphAsset> {
        self.app.world().load_asset(format!("{name}.matgraph.json"))
    }

    /// Adds a graph that has no file.
    pub(crate) fn graph(&mut self, text: impl ToString) -> Handle<GraphAsset> {
        self.add(GraphAsset::new(text.to_string().parse().unwrap()).unwrap())
    }

    pub(crate) fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.app.world_mut().add_asset(asset)
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub(crate) fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    /// Spawns a mesh with a material.
    pub(crate) fn show(&mut self, mesh: Mesh, material: GraphMaterial) -> (Entity, Material) {
        let (mesh, material) = (self.add(mesh), self.add(material));
        (self.spawn((Mesh3d(mesh), GraphMaterial3d(material.clone()))), material)
    }

    pub(crate) fn change(&mut self, material: &Material, change: impl FnOnce(&mut GraphMaterial)) {
        let mut materials = self.app.world_mut().resource_mut::<Assets<GraphMaterial>>();
        change(&mut materials.get_mut(material).unwrap());
    }

    /// Spawns a light that shines from `side`.
    pub(crate) fn sun(&mut self, side: Vec3, shadow_maps_enabled: bool) -> Entity {
        let cascades =
            CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 4.0, ..default() };
        self.spawn((
            DirectionalLight { illuminance: 3000.0, shadow_maps_enabled, ..default() },
            Transform::default().looking_to(-side, Vec3::Y),
            cascades.build(),
        ))
    }

    /// Runs a frame that takes this long.
    pub(crate) fn pass(&mut self, seconds: f64) {
        let step = Duration::from_secs_f64(seconds);
        self.app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(step);
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(step)).update();
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    /// Runs frames until something is found.
    #[track_caller]
    pub(crate) fn until<T>(&mut self, mut find: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            self.app.update();
            if let Some(found) = find(self) {
                return found;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        }
    }

    /// A picture from when all is loaded, baked and compiled.
    #[track_caller]
    pub(crate) fn picture(&mut self) -> Picture {
        let is_ready = |materials: Query<&GraphMaterial3d>, status: GraphStatus| {
            materials.iter().all(|material| status.is_ready(&material.0))
        };
        let mut calm_frames = 0;
        self.until(|game| {
            let is_calm = game.app.world_mut().run_system_once(is_ready).unwrap()
                && game.pipelines().waiting_pipelines().next().is_none();
            calm_frames = if is_calm { calm_frames + 1 } else { 0 };
            (calm_frames == 3).then_some(())
        });
        let (sender, receiver) = mpsc::channel();
        let send = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.clone()).unwrap();
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(send);
        Picture(self.until(|_| receiver.try_recv().ok()))
    }

    /// A picture with plain trilinear filtering. Mesa's anisotropic filter blurs a map even head on.
    pub(crate) fn sharp_picture(&mut self) -> Picture {
        self.picture();
        let mut images = self.app.world_mut().resource_mut::<Assets<Image>>();
        let maps = images.iter().filter(|(_, image)| image.texture_descriptor.mip_level_count > 1);
        for id in maps.map(|(id, _)| id).collect::<Vec<_>>() {
            images.get_mut(id).unwrap().sampler.get_or_init_descriptor().anisotropy_clamp = 1;
        }
        // A material takes up a new sampler only when it changes itself.
        self.app.world_mut().resource_mut::<Assets<StandardMaterial>>().iter_mut().for_each(drop);
        self.picture()
    }

    pub(crate) fn pipelines(&self) -> &PipelineCache {
        self.app.sub_app(RenderApp).world().resource()
    }

    pub(crate) fn output(&mut self, material: &Material, name: &'static str) -> OutputSampler {
        output(&mut self.app, material, name).unwrap()
    }
}

/// An output as a system gets it. The name `ground` stands for the displacement as it is drawn.
pub(crate) fn output(
    app: &mut App,
    material: &Material,
    name: &'static str,
) -> Result<OutputSampler, SampleError> {
    let id = material.id();
    let system = move |graphs: GraphSampler| {
        Some(if name == "ground" { graphs.displacement(id) } else { graphs.output(id, name) })
    };
    let found: Option<_> = app.world_mut().run_system_once(system).unwrap();
    found.unwrap()
}

/// A plane that fills the picture, with this many squares a side.
pub(crate) fn floor(squares: u32) -> Mesh {
    Plane3d::default().mesh().size(2.0, 2.0).subdivisions(squares - 1).build()
}

/// The material, drawn as its bare albedo.
pub(crate) fn unlit(material: GraphMaterial) -> GraphMaterial {
    GraphMaterial { base: StandardMaterial { unlit: true, ..material.base.clone() }, ..material }
}

/// The text of one of the repository's example graphs.
pub(crate) fn example(name: &str) -> String {
    let path = examples().join(format!("{name}.matgraph.json"));
    std::fs::read_to_string(path).unwrap()
}

pub(crate) fn examples() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples"))
}
