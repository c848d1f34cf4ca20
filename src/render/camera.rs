//! Where a picture is taken from.

use glam::{DVec3, Vec3};

use crate::error::{Error, Result, check_range};

/// In degrees: a short telephoto, which keeps the near side of a crowd from looming.
const FIELD_OF_VIEW: f32 = 35.0;
/// In degrees. What is as deep as the picture is high changes in size by 0.2% from its front to its back.
const ORTHOGRAPHIC_FIELD: f32 = 0.11;
/// Metres from the scene's origin. It keeps the squares of distances within the range of `f32`.
const FARTHEST: f64 = 1e9;

/// A perspective camera that is held level, with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub eye: DVec3,
    /// The point in the middle of the picture.
    pub target: DVec3,
    /// The angle from the bottom of the picture to the top, in radians.
    pub field_of_view: f32,
}

impl Camera {
    /// A camera with a field of view of 35°. Looking straight down, it has -Z at the top of the picture.
    pub fn looking_at(eye: DVec3, target: DVec3) -> Self {
        Self { eye, target, field_of_view: FIELD_OF_VIEW.to_radians() }
    }

    pub(super) fn validate(&self) -> Result<()> {
        if !(self.eye.length() <= FARTHEST && self.target.length() <= FARTHEST) {
            return Err(Error::input(format!(
                "the camera's eye and target must be finite, and within {FARTHEST:e} m of the origin"
            )));
        }
        if (self.target - self.eye).try_normalize().is_none() {
            return Err(Error::input("the camera's eye and target are the same point"));
        }
        check_range("the camera's field of view in degrees", self.field_of_view.to_degrees(), 0.1..=170.0)
    }

    /// Half the picture's height at a depth of one metre.
    pub(crate) fn half_height(&self) -> f32 {
        (0.5 * self.field_of_view).tan()
    }

    /// Whether it is so far away, with so long a lens, that it has no perspective to the eye.
    pub(crate) fn is_orthographic(&self) -> bool {
        self.field_of_view <= ORTHOGRAPHIC_FIELD.to_radians()
    }

    /// The same view of what is at its target, with no perspective or with the usual.
    pub(crate) fn with_projection(self, is_orthographic: bool) -> Self {
        let field_of_view = if is_orthographic { ORTHOGRAPHIC_FIELD } else { FIELD_OF_VIEW }.to_radians();
        let farther = f64::from(self.half_height() / Self { field_of_view, ..self }.half_height());
        Self { eye: self.target.lerp(self.eye, farther), field_of_view, ..self }
    }

    pub(crate) fn axes(&self) -> [Vec3; 3] {
        level_axes((self.target - self.eye).normalize().as_vec3())
    }
}

/// Right, up and forward for looking along a unit vector.
pub(super) fn level_axes(forward: Vec3) -> [Vec3; 3] {
    let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
    [right, right.cross(forward), forward]
}
