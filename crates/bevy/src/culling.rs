//! Culling boxes that hold a mesh wherever its material moves it.

use bevy::camera::primitives::{Aabb, MeshAabb};
use bevy::camera::visibility::NoAutoAabb;
use bevy::ecs::query::QueryData;
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use matgraph::{Interval, Uniforms};

use crate::prepare::Drawables;
use crate::{GraphAsset, GraphMaterial, GraphMaterial3d, Mapping};

/// Stands for a displacement with no proven bound. Its square is still finite.
const FARTHEST: f32 = 1e15;

/// The least and the most that a material moves a vertex along its normal, anywhere and ever.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    lengths: [f32; 2],
    mapping: Mapping,
}

/// A mesh before it is displaced. An entity has one while the plugin sets its `Aabb`.
#[derive(Component)]
pub(crate) struct Rest {
    /// Bevy marks `Mesh3d` as changed whenever its material is, so that cannot tell of a new mesh.
    mesh: AssetId<Mesh>,
    positions: Aabb,
    normals: Aabb,
}

impl Reach {
    pub(crate) fn new(
        material: &GraphMaterial,
        graph: &GraphAsset,
        mapping: Mapping,
        uniforms: &Uniforms,
    ) -> Option<Self> {
        let length = Some(material.displacement_length()).filter(|&length| length != 0.0)?;
        let program = graph.0.displacement.plain.program();
        let Interval { low, high } = program.bounds(uniforms, [Interval::ALL; 3])[0];
        Some(Self { lengths: [low, high].map(|end| end * length), mapping })
    }

    fn around(self, rest: &Rest, transform: &GlobalTransform) -> Aabb {
        let stretches = match self.mapping {
            Mapping::Mesh => Vec3::ONE,
            Mapping::World => transform.scale().abs().max(Vec3::splat(f32::MIN_POSITIVE)),
        };
        let (mut least, mut most) = (Vec3A::MAX, Vec3A::MIN);
        for length in self.lengths {
            for stretch in [stretches.min_element(), stretches.max_element()] {
                let length = (length / stretch).clamp(-FARTHEST, FARTHEST);
                for step in [rest.normals.min() * length, rest.normals.max() * length] {
                    (least, most) = (least.min(step), most.max(step));
                }
            }
        }
        let [least, most] = [rest.positions.min() + least, rest.positions.max() + most];
        Aabb::from_min_max(least.into(), most.into())
    }
}

impl Rest {
    fn new(id: AssetId<Mesh>, meshes: &Assets<Mesh>) -> Option<Self> {
        let mesh = meshes.get(id)?;
        let normals = mesh.try_attribute(Mesh::ATTRIBUTE_NORMAL).ok();
        let normals = normals.and_then(VertexAttributeValues::as_float3).unwrap_or_default();
        let normals = normals.iter().map(|&normal| Vec3::from(normal).normalize_or_zero());
        // A mesh that lives only on the GPU has kept its box, but not its normals.
        let any_way = Aabb::from_min_max(Vec3::NEG_ONE, Vec3::ONE);
        let normals = Aabb::enclosing(normals).unwrap_or(any_way);
        Some(Self { mesh: id, positions: mesh.compute_aabb()?, normals })
    }
}

#[derive(QueryData)]
pub(crate) struct Boxed {
    entity: Entity,
    mesh: &'static Mesh3d,
    transform: &'static GlobalTransform,
    material: Option<&'static GraphMaterial3d>,
    rest: Option<&'static Rest>,
    current: Option<&'static Aabb>,
}

/// A game that has set `NoAutoAabb` keeps its own box.
type Managed = Or<(With<Rest>, (With<GraphMaterial3d>, Without<NoAutoAabb>))>;

pub(crate) fn fit_boxes(
    mut commands: Commands,
    drawables: Res<Drawables>,
    meshes: Res<Assets<Mesh>>,
    entities: Query<Boxed, Managed>,
    reshaped: Query<(), AssetChanged<Mesh3d>>,
) {
    for BoxedItem { entity, mesh, transform, material, rest, current } in &entities {
        let reach = material.and_then(|material| drawables.get(&material.id())?.reach);
        let Some(reach) = reach else {
            if rest.is_some() {
                commands.entity(entity).try_remove::<(Rest, NoAutoAabb, Aabb)>();
            }
            continue;
        };
        let rest = rest.filter(|rest| rest.mesh == mesh.id() && !reshaped.contains(entity));
        if let Some(rest) = rest {
            let fitted = reach.around(rest, transform);
            if current != Some(&fitted) {
                commands.entity(entity).try_insert(fitted);
            }
        } else if let Some(rest) = Rest::new(mesh.id(), &meshes) {
            let fitted = reach.around(&rest, transform);
            commands.entity(entity).try_insert((fitted, rest, NoAutoAabb));
        }
    }
}
