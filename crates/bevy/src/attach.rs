//! Gives entities the material that their [`GraphMaterial`] has become.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use crate::GraphMaterial;
use crate::live::LiveMaterial;
use crate::prepare::{Drawables, Drawn};

/// Draws this entity's `Mesh3d` with a [`GraphMaterial`]. Use it in place of `MeshMaterial3d`.
///
/// The plugin adds the `MeshMaterial3d` once the graph has loaded, or baked, in place of any
/// `StandardMaterial` that stood in until then. Removing this removes that too.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, DerefMut)]
#[component(on_remove = detach)]
pub struct GraphMaterial3d(pub Handle<GraphMaterial>);

/// What the plugin last gave an entity.
#[derive(Component)]
pub(crate) struct Attached(Drawn);

type Materials = (MeshMaterial3d<LiveMaterial>, MeshMaterial3d<StandardMaterial>);

pub(crate) fn attach(
    mut commands: Commands,
    drawables: Res<Drawables>,
    entities: Query<(Entity, &GraphMaterial3d, Option<&Attached>)>,
) {
    for (entity, material, attached) in &entities {
        let drawn = drawables.get(&material.id()).and_then(|drawable| drawable.drawn.as_ref());
        let Some(drawn) = drawn.filter(|&drawn| attached.is_none_or(|old| old.0 != *drawn)) else {
            continue;
        };
        let mut entity = commands.entity(entity);
        entity.try_remove::<Materials>().try_insert(Attached(drawn.clone()));
        match drawn.clone() {
            Drawn::Live(handle) => entity.try_insert(MeshMaterial3d(handle)),
            Drawn::Baked(handle) => entity.try_insert(MeshMaterial3d(handle)),
        };
    }
}

fn detach(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if world.get::<Attached>(entity).is_some() {
        world.commands().entity(entity).try_remove::<(Attached, Materials)>();
    }
}

type Reshaped = Or<(Changed<Attached>, Changed<Mesh3d>, AssetChanged<Mesh3d>)>;

/// Bevy's primitives have no tangents, and without them it ignores a normal map in silence.
pub(crate) fn add_tangents(
    mut meshes: ResMut<Assets<Mesh>>,
    entities: Query<(&Mesh3d, &Attached), Reshaped>,
) {
    for (handle, _) in
        entities.iter().filter(|(_, Attached(drawn))| matches!(drawn, Drawn::Baked(_)))
    {
        let lacks_them = |mesh: &&Mesh| {
            mesh.try_contains_attribute(Mesh::ATTRIBUTE_TANGENT).is_ok_and(|has_them| !has_them)
        };
        let Some(mesh) = meshes.get(handle).filter(lacks_them) else { continue };
        match mesh.clone().with_generated_tangents() {
            Ok(mesh) => meshes.insert(handle, mesh).expect("the mesh was just there"),
            Err(error) => warn_once!("A baked material's mesh shows no normal map: {error}"),
        }
    }
}
