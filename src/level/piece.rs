use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};

use crate::character::Scenery;
use crate::error::{Error, Result, check_range};
use crate::geometry::{CollisionFilter, Material, Pose};

/// What is behind a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Backing {
    /// Nothing is known, so both sides stop bodies.
    Open,
    /// The inside of a closed solid, which a body may leave.
    Solid,
    /// Earth, which a buried body is pushed up out of.
    Earth,
}

/// A triangle mesh, with its place in the scene and its material. Clones share the mesh.
#[derive(Clone)]
#[non_exhaustive]
pub struct LevelPiece {
    /// Where the mesh's origin is.
    pub position: DVec3,
    /// How it is turned.
    pub rotation: Quat,
    /// Multiplies lengths along the mesh's own axes. A negative one mirrors it.
    pub scale: Vec3,
    /// How its surface grips and bounces.
    pub material: Material,
    /// What it stops.
    pub filter: CollisionFilter,
    vertices: Arc<Vec<Vec3>>,
    triangles: Arc<Vec<[u32; 3]>>,
    pub(super) backing: Backing,
    /// Its own look, if it came from a file.
    pub(super) scenery: Option<Arc<Scenery>>,
}

impl LevelPiece {
    /// Any triangles, in either winding: both sides of each are solid.
    pub fn mesh(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        Self::backed(vertices, triangles, Backing::Open)
    }

    pub(super) fn backed(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>, backing: Backing) -> Result<Self> {
        if triangles.is_empty() {
            return Err(Error::input("has no triangles"));
        }
        if let Some(index) = vertices.iter().position(|vertex| !vertex.is_finite()) {
            return Err(Error::input(format!("vertex {index} is not finite")));
        }
        if let Some(at) =
            triangles.as_flattened().iter().position(|&corner| corner as usize >= vertices.len())
        {
            let (corner, count) = (triangles.as_flattened()[at], vertices.len());
            let cause = format!("refers to vertex {corner}, and there are only {count}");
            return Err(Error::input(cause).at(format!("triangle {}", at / 3)));
        }
        Ok(Self {
            position: DVec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            material: Material::default(),
            filter: CollisionFilter::LEVEL,
            vertices: Arc::new(vertices),
            triangles: Arc::new(triangles),
            backing,
            scenery: None,
        })
    }

    /// Its meshes with their materials, if its file has any.
    pub(crate) fn scenery(&self) -> Option<&Arc<Scenery>> {
        self.scenery.as_ref().filter(|scenery| !scenery.meshes.is_empty())
    }

    /// What was wrong with its file's materials.
    pub(crate) fn warnings(&self) -> &[String] {
        self.scenery.as_ref().map_or(&[], |scenery| &scenery.warnings)
    }

    /// The mesh's vertices, before [`LevelPiece::transform`].
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The mesh's triangles.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Takes a vertex to its place in the scene.
    pub fn transform(&self) -> DAffine3 {
        let rotation: DQuat = self.rotation.as_dquat().normalize();
        DAffine3::from_scale_rotation_translation(self.scale.as_dvec3(), rotation, self.position)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if !self.position.is_finite() || !Pose::new(Vec3::ZERO, self.rotation).is_valid() {
            return Err(Error::input("its position is not finite, or its rotation is not a unit quaternion"));
        }
        for factor in self.scale.to_array() {
            check_range("the size of its scale", factor.abs(), 1e-6..=1e6)?;
        }
        self.material.validate()
    }
}

impl std::fmt::Debug for LevelPiece {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LevelPiece")
            .field("position", &self.position)
            .field("triangles", &self.triangles.len())
            .finish_non_exhaustive()
    }
}
