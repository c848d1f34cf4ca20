//! Placing the camera so that the crowd fills the picture.

use glam::{DVec3, Quat, Vec3};

use super::camera::{Camera, level_axes};
use super::crowd_bounds::{CrowdBounds, Span};
use super::level_framing;
use crate::error::{Result, check_range};
use crate::level::Level;
use crate::sim::World;

/// The share of the picture's width or height that the crowd takes.
const FILL: f32 = 0.92;
/// In ragdoll sizes: room for hair and helmets.
const SKIN_MARGIN: f32 = 0.05;
/// Degrees round from +Z, which characters face, towards +X. Rows of a grid do not line up at this angle.
const HEADING: f32 = 33.0;
/// Degrees down onto a crowd that is as tall as it is wide, which leaves the horizon in the picture.
const TALL_PITCH: f32 = 13.0;
/// The least and the most degrees down onto a flat crowd.
const FLAT_PITCH: [f32; 2] = [24.0, 55.0];
/// What is tried, in order, when the level hides the crowd: these headings, and then all from this many degrees up.
const OTHER_HEADINGS: [f32; 5] = [-33.0, 80.0, -80.0, 147.0, -147.0];
const STEEP_PITCH: f32 = 65.0;
/// The share of the ragdolls that a good view shows, and the share under which they are taken to be indoors.
const WELL_SEEN: f32 = 0.8;
const BARELY_SEEN: f32 = 0.3;
/// Indoors the eye goes this share of the way to what is behind it, within these numbers of metres.
const INDOOR_SHARE: f64 = 0.9;
const INDOOR_NEAREST: f64 = 0.1;
const INDOOR_REACH: f64 = 15.0;
/// In degrees.
const INDOOR_FIELD_OF_VIEW: f32 = 65.0;
/// Where the eye is when there is nothing to look at, from a point at this height above the origin.
const EMPTY_EYE: DVec3 = DVec3::new(3.0, 1.0, 5.0);
const EMPTY_HEIGHT: f64 = 1.0;

impl Camera {
    /// A raised three-quarter view in which the crowd, as it is now, fills a picture whose width is `aspect`
    /// times its height. A few ragdolls far from all the rest are left out. It waits for the steps in flight.
    ///
    /// The part of the level that the crowd is on or over is in the picture too. If the level would hide the crowd,
    /// the camera goes round to another side, or comes in under a roof.
    pub fn framing(world: &mut World, aspect: f32) -> Result<Self> {
        check_range("the picture's aspect ratio", aspect, 1e-5..=1e5)?;
        world.finish()?;
        let Some(crowd_bounds) = CrowdBounds::of(world)? else {
            let target = world.origin() + DVec3::Y * EMPTY_HEIGHT;
            return Ok(Self::looking_at(target + EMPTY_EYE, target));
        };
        let has_skins = world.rig_ids().any(|rig| !world.character(rig).meshes.is_empty());
        let crowd_bounds = crowd_bounds.padded(if has_skins { SKIN_MARGIN } else { 0.0 });
        let subject = Subject::of(&crowd_bounds, world)?;
        let pitch = pitch(subject.spans(Vec3::AXES)?, aspect);
        let usual = subject.seen_from(HEADING.to_radians(), pitch, aspect)?;
        let Some(level) = world.level() else { return Ok(usual) };

        let sample_places = level_framing::sample_places(world)?;
        let seen_by = |camera: &Self| level_framing::count_seen(level, &sample_places, camera.eye) as f32;
        let mut cameras: Vec<Self> = vec![usual];
        if seen_by(&usual) < WELL_SEEN * sample_places.len() as f32 {
            for pitch in [pitch, STEEP_PITCH.to_radians()] {
                for heading in OTHER_HEADINGS.into_iter().chain([HEADING]) {
                    cameras.push(subject.seen_from(heading.to_radians(), pitch, aspect)?);
                }
            }
        }
        if cameras.iter().map(seen_by).fold(0.0, f32::max) < BARELY_SEEN * sample_places.len() as f32 {
            cameras = indoors(level, &sample_places);
        }
        let enough = WELL_SEEN * cameras.iter().map(seen_by).fold(0.0, f32::max);
        Ok(cameras.into_iter().find(|camera| seen_by(camera) >= enough).unwrap_or(usual))
    }
}

/// What is to fill the picture.
struct Subject<'a> {
    crowd_bounds: &'a CrowdBounds<'a>,
    /// Points of the level, from the middle of the crowd.
    landmarks: Vec<Vec3>,
}

impl<'a> Subject<'a> {
    fn of(crowd_bounds: &'a CrowdBounds<'a>, world: &World) -> Result<Self> {
        let (middle, mut landmarks) = (crowd_bounds.middle(), Vec::new());
        if let Some(level) = world.level() {
            let spans = crowd_bounds.extents(middle, Vec3::AXES)?.crowd;
            let crowd = [spans.map(|span| span.low), spans.map(|span| span.high)];
            let crowd = crowd.map(|corner| middle + Vec3::from(corner).as_dvec3());
            landmarks = level_framing::landmarks(level, crowd, crowd_bounds.ragdoll_size.into());
        }
        if world.settings().ground {
            landmarks.iter_mut().for_each(|point| point.y = point.y.max(0.0));
        }
        Ok(Self {
            crowd_bounds,
            landmarks: landmarks.into_iter().map(|point| (point - middle).as_vec3()).collect(),
        })
    }

    fn spans<const N: usize>(&self, directions: [Vec3; N]) -> Result<[Span; N]> {
        let crowd = self.crowd_bounds.extents(self.crowd_bounds.middle(), directions)?.crowd;
        let widened =
            |index: usize| crowd[index].with(self.landmarks.iter().map(|point| point.dot(directions[index])));
        Ok(std::array::from_fn(widened))
    }

    fn seen_from(&self, heading: f32, pitch: f32, aspect: f32) -> Result<Camera> {
        let middle = self.crowd_bounds.middle();
        let turn = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-pitch);
        let [right, up, forward] = level_axes(turn * Vec3::NEG_Z);

        // Each side of the view is a plane, which is slid up to the crowd along its outward normal.
        let lens = Camera::looking_at(middle, middle);
        let slope_y = FILL * lens.half_height();
        let slope_x = slope_y * aspect;
        let sides = [(right, slope_x), (-right, slope_x), (up, slope_y), (-up, slope_y)];
        let [a, b, c, d] = sides.map(|(outward, slope)| outward - slope * forward);
        let [a, b, c, d, depths] = self.spans([a, b, c, d, forward])?;
        // Opposite sides meet in a line. The eye goes back to the farther of the two lines.
        let back = ((a.high + b.high) / slope_x).max((c.high + d.high) / slope_y) / 2.0;
        let sideways = right * (a.high - b.high) / 2.0 + up * (c.high - d.high) / 2.0;
        let [eye, target] =
            [-back, depths.middle()].map(|depth| middle + (sideways + forward * depth).as_dvec3());
        Ok(Camera { eye, target, ..lens })
    }
}

/// Cameras with wide lenses that stand as far from the crowd as the walls and the roof round it allow.
fn indoors(level: &Level, sample_places: &[DVec3]) -> Vec<Camera> {
    let mean = sample_places.iter().sum::<DVec3>() / sample_places.len() as f64;
    let target = sample_places
        .iter()
        .copied()
        .min_by(|a, b| a.distance(mean).total_cmp(&b.distance(mean)))
        .unwrap_or(mean);
    let camera = |heading: f32| {
        let back = Quat::from_rotation_y(heading.to_radians())
            * Quat::from_rotation_x(-TALL_PITCH.to_radians())
            * Vec3::Z;
        // The level ray keeps it from backing out over a low wall.
        let hits = [back, back.with_y(0.0)].map(|along| level.cast_ray(target, along, INDOOR_REACH));
        let room = hits.into_iter().flatten().fold(INDOOR_REACH, |room, hit| room.min(hit.distance));
        let eye = target + back.as_dvec3() * (INDOOR_SHARE * room).max(INDOOR_NEAREST);
        Camera { eye, target, field_of_view: INDOOR_FIELD_OF_VIEW.to_radians() }
    };
    let mut cameras: Vec<Camera> = [HEADING].into_iter().chain(OTHER_HEADINGS).map(camera).collect();
    cameras.sort_by(|a, b| b.eye.distance(target).total_cmp(&a.eye.distance(target)));
    cameras
}

/// Radians down: a flat crowd is seen from high enough for its outline to have the picture's shape.
fn pitch([x, y, z]: [Span; 3], aspect: f32) -> f32 {
    let flat = aspect.recip().min(1.0).asin().to_degrees().clamp(FLAT_PITCH[0], FLAT_PITCH[1]);
    let tallness = (y.length() / x.length().max(z.length())).min(1.0);
    (flat + (TALL_PITCH - flat) * tallness).to_radians()
}
