use crate::error::{Result, check_range};

/// How a surface grips and bounces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The coefficient of friction. A contact has the geometric mean of those that its two surfaces state,
    /// or the world's if neither does.
    pub friction: Option<f32>,
    /// The speed of a rebound over that of the impact, from 0 to 1. A contact has the larger of the two.
    pub restitution: f32,
}

impl Material {
    /// A material that states both.
    pub const fn new(friction: f32, restitution: f32) -> Self {
        Self { friction: Some(friction), restitution }
    }

    pub(crate) fn validate(self) -> Result<()> {
        check_range("friction", self.friction.unwrap_or(0.0), 0.0..=100.0)?;
        check_range("restitution", self.restitution, 0.0..=1.0)
    }
}
