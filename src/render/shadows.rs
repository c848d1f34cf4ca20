//! Fits the layers of the shadow map to the part of the crowd that is in view, or to the camera alone.

use glam::Vec3;

use super::camera::{Camera, level_axes};
use super::crowd_bounds::{CrowdBounds, Span};
use super::layout::{CASCADES, Cascade};
use crate::error::Result;

/// High, and to the left of the framing camera, so that shadows fall where it sees them.
const TO_SUN: Vec3 = Vec3::new(-0.6, 0.72, 0.42);
/// One layer is sharp enough for depths up to this multiple of its nearest.
const DEPTH_RATIO: f32 = 3.0;
/// Outliers cast shadows up to this multiple of the depth of the crowd's far side, or of the camera's target.
/// A layer that reached the farthest could be too coarse to show those nearby.
const OUTLIER_DEPTH: f32 = 1.5;
/// A level has them up to this multiple, where the haze begins to hide it.
const LEVEL_DEPTH: f32 = 4.0;
/// In ragdoll sizes. Finer texels would only make the edges of shadows harder.
const FINEST_TEXEL: f32 = 0.003;
/// Room round what a layer must cover, for the filter and for the lift off a surface. It is in texels of the
/// coarsest layer, whose wider blur would otherwise show just outside a finer one.
const BORDER: f32 = 6.0;
/// Where the camera's view is sliced, in multiples of the depth of what it looks at.
const SLICES: [f32; CASCADES + 1] = [0.0, 0.9, 1.7, 5.0];
/// That depth is rounded up to one of this many steps in each doubling.
const ZOOM_STEPS: f32 = 4.0;

pub(super) fn to_sun() -> Vec3 {
    TO_SUN.normalize()
}

/// The layers, finest first: a point takes its shadow from the first that covers it.
#[derive(Default)]
pub(super) struct Shadows {
    pub(super) cascades: Vec<Cascade>,
    /// The depth from the camera of the crowd's far side.
    pub(super) farthest: f32,
}

impl Shadows {
    /// A layer for each of three slices of the view, round the depth of what the camera looks at. Each holds a ball
    /// and moves by whole texels, so shadows do not crawl. Nothing is farther from the eye than about `reach`.
    pub(super) fn around(
        camera: &Camera,
        (aspect, side): (f32, u32),
        ragdoll_size: f32,
        has_ground: bool,
        reach: f32,
    ) -> Self {
        if camera.is_orthographic() {
            let near = camera.with_projection(false);
            let (mut shadows, shift) = (
                Self::around(&near, (aspect, side), ragdoll_size, has_ground, reach),
                (camera.eye - near.eye).as_vec3(),
            );
            let rows = shadows.cascades.iter_mut().flat_map(|cascade| &mut cascade.rows);
            rows.for_each(|row| row.w += row.truncate().dot(shift));
            return Self { farthest: shadows.farthest + shift.length(), ..shadows };
        }
        let (sun, forward) = (level_axes(-to_sun()), camera.axes()[2]);
        let height = if has_ground { camera.eye.y as f32 } else { 0.0 };
        let subject = (camera.eye.distance(camera.target) as f32).max(height).max(ragdoll_size);
        let stepped = ((ZOOM_STEPS * subject.log2()).ceil() / ZOOM_STEPS).exp2();
        let slope = camera.half_height() * aspect.hypot(1.0);
        let cascade = |slice: &[f32]| {
            let [near, far] = [slice[0], slice[1]].map(|share| share * stepped);
            let middle = (near.midpoint(far) * (1.0 + slope * slope)).min(far);
            let radius = (far - middle).hypot(far * slope);
            let texel = (2.0 * radius / (side as f32 - 2.0 * BORDER)).max(FINEST_TEXEL * ragdoll_size);
            let width = texel * side as f32;
            let row = |axis: Vec3, length: f32| {
                let eye = camera.eye.dot(axis.as_dvec3());
                let centre = ((eye + f64::from(middle * forward.dot(axis))) / f64::from(texel)).round();
                (axis / length).extend(0.5 - (centre * f64::from(texel) - eye) as f32 / length)
            };
            let rows = [row(sun[0], width), row(sun[1], width), row(sun[2], 4.0 * width + 2.0 * reach)];
            Cascade { rows, texel, width, _padding: [0; 2] }
        };
        Self { cascades: SLICES.windows(2).map(cascade).collect(), farthest: reach.max(1.5 * subject) }
    }

    /// `side` is the map's width in texels.
    pub(super) fn fit(
        crowd_bounds: &CrowdBounds,
        camera: &Camera,
        (aspect, side): (f32, u32),
    ) -> Result<Self> {
        let sun = level_axes(-to_sun());
        let forward = camera.axes()[2];
        let extents = crowd_bounds.extents(camera.eye, [sun[0], sun[1], sun[2], forward, Vec3::Y])?;
        let ([crowd @ .., _, depths, heights], [all @ .., from_sun, all_depths, _]) =
            (extents.crowd, extents.all);
        let has_outliers = crowd != all;
        // Shadows on the ground can lie beyond the crowd's far side.
        let longest_shadow = (heights.high + camera.eye.y as f32).max(0.0) / to_sun().y;
        let farthest = depths.high + longest_shadow * sun[2].dot(forward).max(0.0);

        let nearest = all_depths.low.max(2.0 * crowd_bounds.ragdoll_size);
        let ratio = (farthest / nearest).max(1.0);
        let slices = (ratio.log(DEPTH_RATIO).ceil() as usize).clamp(1, CASCADES - usize::from(has_outliers));
        let in_view = |area: [Span; 2], depth: f32| {
            let [x, y] = [0, 1].map(|axis| overlap(area[axis], view_span(camera, aspect, depth, sun[axis])));
            Some([x?, y?])
        };
        let mut areas: Vec<[Span; 2]> = (1..slices)
            .filter_map(|slice| in_view(all, nearest * ratio.powf(slice as f32 / slices as f32)))
            .chain(in_view(crowd, farthest))
            .collect();
        if has_outliers {
            let reach = if crowd_bounds.has_level() { LEVEL_DEPTH } else { OUTLIER_DEPTH };
            let to_target = camera.eye.distance(camera.target) as f32;
            areas.extend(in_view(all, (reach * depths.high.max(to_target)).max(farthest)));
        }

        let longest_side = |area: &[Span; 2]| area[0].length().max(area[1].length());
        let coarsest = areas.iter().map(longest_side).fold(0.0, f32::max) / (side as f32 - 2.0 * BORDER);
        let cascade = |area: [Span; 2]| {
            let needed = (longest_side(&area) + 2.0 * BORDER * coarsest) / side as f32;
            let texel = needed.max(FINEST_TEXEL * crowd_bounds.ragdoll_size);
            let width = texel * side as f32;
            let row =
                |axis: Vec3, span: Span, length: f32| (axis / length).extend(0.5 - span.middle() / length);
            let rows = [
                row(sun[0], area[0], width),
                row(sun[1], area[1], width),
                row(sun[2], from_sun, from_sun.length() + crowd_bounds.ragdoll_size),
            ];
            Cascade { rows, texel, width, _padding: [0; 2] }
        };
        let mut cascades: Vec<Cascade> = areas.into_iter().map(cascade).collect();
        cascades.sort_by(|a, b| a.texel.total_cmp(&b.texel));
        Ok(Self { cascades, farthest: depths.high })
    }
}

/// How far the camera's view, cut off at a depth, reaches from the eye along a direction.
fn view_span(camera: &Camera, aspect: f32, depth: f32, direction: Vec3) -> Span {
    let [right, up, forward] = camera.axes().map(|axis| depth * axis.dot(direction));
    let spread = camera.half_height() * (aspect * right.abs() + up.abs());
    Span { low: (forward - spread).min(0.0), high: (forward + spread).max(0.0) }
}

fn overlap(a: Span, b: Span) -> Option<Span> {
    Some(Span { low: a.low.max(b.low), high: a.high.min(b.high) }).filter(|span| span.length() > 0.0)
}
