//! The units of properties.

/// How a number is written in files and shown in the editor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unit {
    pub(crate) symbol: &'static str,
    /// Stored in radians, but written and shown in degrees.
    pub(crate) is_angle: bool,
    /// The smallest change per point of a drag in the editor.
    pub(crate) step: f32,
    /// The largest magnitude that the editor accepts where a property's range has no bound.
    pub(crate) editor_limit: f32,
}

impl Unit {
    pub(crate) const NONE: Self = Self::new("", 0.005, 1e3);
    pub(crate) const FACTOR: Self = Self::new("×", 0.01, 1e3);
    pub(crate) const KILOGRAMS: Self = Self::new("kg", 0.001, 1e9);
    pub(crate) const KILOGRAMS_PER_CUBIC_METRE: Self = Self::new("kg/m³", 1.0, 1e6);
    pub(crate) const METRES: Self = Self::new("m", 0.001, 1e3);
    pub(crate) const METRES_PER_SECOND: Self = Self::new("m/s", 0.01, 1e3);
    pub(crate) const PER_SECOND: Self = Self::new("/s", 0.01, 1e6);
    pub(crate) const NEWTONS: Self = Self::load("N");
    pub(crate) const NEWTON_METRES: Self = Self::load("N m");
    pub(crate) const DEGREES: Self = Self { is_angle: true, ..Self::new("°", 0.5, 180.0) };
    pub(crate) const DEGREES_PER_SECOND: Self = Self { is_angle: true, ..Self::new("°/s", 0.5, 1e5) };

    const fn new(symbol: &'static str, step: f32, editor_limit: f32) -> Self {
        Self { symbol, is_angle: false, step, editor_limit }
    }

    /// A unit of force, torque, stiffness or damping.
    pub(super) const fn load(symbol: &'static str) -> Self {
        Self::new(symbol, 0.01, 1e12)
    }

    pub(super) const fn with_step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    pub(crate) fn to_stored(self, written: f32) -> f32 {
        if self.is_angle { written.to_radians() } else { written }
    }

    /// An end of a range in the written unit, or `None` if it only stands for "finite".
    pub(crate) fn written_bound(self, stored: f32) -> Option<f32> {
        (stored.abs() < f32::MAX).then(|| if self.is_angle { stored.to_degrees() } else { stored })
    }
}
