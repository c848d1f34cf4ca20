//! Placing the camera so that the crowd fills the picture.

use glam::{DVec3, Quat, Vec3};

use super::camera::{Camera, level_axes};
use super::survey::{Span, Survey};
use crate::io::{Result, check_range};
use crate::sim::World;

/// The share of the picture's width or height that the crowd takes.
const FILL: f32 = 0.92;
/// Degrees round from +Z, which characters face, towards +X. Rows of a grid do not line up at this angle.
const HEADING: f32 = 33.0;
/// Degrees down onto a crowd that is as tall as it is wide, which leaves the horizon in the picture.
const TALL_PITCH: f32 = 13.0;
/// The least and the most degrees down onto a flat crowd.
const FLAT_PITCH: [f32; 2] = [24.0, 55.0];
/// Where the eye is when there is nothing to look at, from a point at this height above the origin.
const EMPTY_EYE: DVec3 = DVec3::new(3.0, 1.0, 5.0);
const EMPTY_HEIGHT: f64 = 1.0;

impl Camera {
    /// A raised three-quarter view in which the crowd, as it is now, fills a picture whose width is `aspect`
    /// times its height. A few ragdolls far from all the rest are left out. It waits for the steps in flight.
    pub fn framing(world: &mut World, aspect: f32) -> Result<Self> {
        check_range("the picture's aspect ratio", aspect, 1e-5..=1e5)?;
        world.finish()?;
        let Some(survey) = Survey::of(world)? else {
            let target = world.pose_buffers().origin + DVec3::Y * EMPTY_HEIGHT;
            return Ok(Self::looking_at(target + EMPTY_EYE, target));
        };
        let middle = survey.middle();
        let pitch = pitch(survey.extents(middle, Vec3::AXES)?.crowd, aspect);
        let turn = Quat::from_rotation_y(HEADING.to_radians()) * Quat::from_rotation_x(-pitch);
        let [right, up, forward] = level_axes(turn * Vec3::NEG_Z);

        // Each side of the view is a plane, which is slid up to the crowd along its outward normal.
        let lens = Self::looking_at(middle, middle);
        let slope_y = FILL * lens.half_height();
        let slope_x = slope_y * aspect;
        let sides = [(right, slope_x), (-right, slope_x), (up, slope_y), (-up, slope_y)];
        let [a, b, c, d] = sides.map(|(outward, slope)| outward - slope * forward);
        let [a, b, c, d, depths] = survey.extents(middle, [a, b, c, d, forward])?.crowd;
        // Opposite sides meet in a line. The eye goes back to the farther of the two lines.
        let back = ((a.high + b.high) / slope_x).max((c.high + d.high) / slope_y) / 2.0;
        let sideways = right * (a.high - b.high) / 2.0 + up * (c.high - d.high) / 2.0;
        let [eye, target] =
            [-back, depths.middle()].map(|depth| middle + (sideways + forward * depth).as_dvec3());
        Ok(Self { eye, target, ..lens })
    }
}

/// Radians down: a flat crowd is seen from high enough for its outline to have the picture's shape.
fn pitch([x, y, z]: [Span; 3], aspect: f32) -> f32 {
    let flat = aspect.recip().min(1.0).asin().to_degrees().clamp(FLAT_PITCH[0], FLAT_PITCH[1]);
    let tallness = (y.length() / x.length().max(z.length())).min(1.0);
    (flat + (TALL_PITCH - flat) * tallness).to_radians()
}
