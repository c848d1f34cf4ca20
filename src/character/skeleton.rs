use glam::{Affine3A, Mat3A, Quat, Vec3};

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's units.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Along each of the bone's own axes; negative mirrors.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The nearest to a matrix, which loses any shear. A mirror is taken to have flipped X.
    pub(crate) fn from_affine(matrix: Affine3A) -> Self {
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        let mirror = if matrix.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let scale = Vec3::from(axes.map(|axis| axis.length())) * Vec3::new(mirror, 1.0, 1.0);
        let unit = Mat3A::from_cols(axes[0] / scale.x, axes[1] / scale.y, axes[2] / scale.z);
        let rotation = Some(Quat::from_mat3a(&unit).normalize()).filter(|rotation| rotation.is_finite());
        Self { translation: matrix.translation.into(), rotation: rotation.unwrap_or_default(), scale }
    }

    /// The same, mirrored along the axes that `scale` is.
    pub(crate) fn from_affine_like(matrix: Affine3A, scale: Vec3) -> Self {
        let parts = Self::from_affine(matrix * Affine3A::from_scale(scale.signum()));
        Self { scale: parts.scale * scale.signum(), ..parts }
    }

    /// The same transform as a matrix.
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A joint of a skin, or a node above one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// Unique in the skeleton, and never empty.
    pub name: String,
    /// An index lower than the bone's own.
    pub parent: Option<usize>,
    /// The rest pose, in the parent's frame or, for a root, in model space.
    pub rest: Transform,
    /// Which human bone the file says this is, by its VRM 1 name, such as `leftUpperArm`.
    pub humanoid: Option<String>,
}

impl Bone {
    /// A bone from its parts.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, humanoid: None }
    }
}

/// A forest of bones.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skeleton {
    /// Parents come before their children.
    pub bones: Vec<Bone>,
}

impl Skeleton {
    /// The index of the bone of this name. The error lists the names that exist.
    pub fn bone_index(&self, name: &str) -> crate::Result<usize> {
        crate::error::find_by_name("bone", name, self.bones.iter().map(|bone| bone.name.as_str()))
    }

    /// For each bone, the number of bones from a root to it, itself included.
    pub(crate) fn depths(&self) -> Vec<u32> {
        let mut depths: Vec<u32> = Vec::with_capacity(self.bones.len());
        self.bones.iter().for_each(|bone| depths.push(bone.parent.map_or(1, |parent| depths[parent] + 1)));
        depths
    }

    /// Each bone's transform in its parent's frame, at rest.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.bones.iter().map(|bone| bone.rest).collect()
    }

    pub(crate) fn rest_in_model_space(&self) -> Vec<Affine3A> {
        self.to_model_space(&self.rest_pose())
    }

    /// A bone, its parent, and so on up to its root.
    pub(crate) fn path_to_root(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    /// Each bone's transform in model space, given each one's in its parent's frame.
    pub fn to_model_space(&self, local: &[Transform]) -> Vec<Affine3A> {
        let mut model: Vec<Affine3A> = Vec::with_capacity(self.bones.len());
        for (bone, transform) in self.bones.iter().zip(local) {
            let above = bone.parent.map_or(Affine3A::IDENTITY, |parent| model[parent]);
            model.push(above * transform.to_affine());
        }
        model
    }
}
