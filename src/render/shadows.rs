//! Fits the layers of the shadow map to the part of the crowd that is in view.

use glam::Vec3;

use super::camera::{Camera, level_axes};
use super::layout::{CASCADES, Cascade};
use super::survey::{Span, Survey};
use crate::io::Result;

/// High, and to the left of the framing camera, so that shadows fall where it sees them.
const TO_SUN: Vec3 = Vec3::new(-0.5, 0.8, 0.5);
/// One layer is sharp enough for depths up to this multiple of its nearest.
const DEPTH_RATIO: f32 = 5.0;
/// In ragdoll sizes. Finer texels would only make the edges of shadows harder.
const FINEST_TEXEL: f32 = 0.004;
/// Texels round what a layer must cover, for the filter and for the lift off a surface.
const BORDER: f32 = 6.0;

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
    /// `side` is the map's width in texels.
    pub(super) fn fit(survey: &Survey, camera: &Camera, aspect: f32, side: u32) -> Result<Self> {
        let sun = level_axes(-to_sun());
        let extents = survey.extents(camera.eye, [sun[0], sun[1], sun[2], camera.axes()[2]])?;
        let ([crowd @ .., _, depths], [all @ .., from_sun, _]) = (extents.crowd, extents.all);
        let has_strays = crowd != all;

        let nearest = depths.low.max(2.0 * survey.ragdoll_size);
        let ratio = (depths.high / nearest).max(1.0);
        let slices = (ratio.log(DEPTH_RATIO).ceil() as usize).clamp(1, CASCADES - usize::from(has_strays));
        let mut areas: Vec<[Span; 2]> = (1..slices)
            .filter_map(|slice| {
                let depth = nearest * ratio.powf(slice as f32 / slices as f32);
                let [x, y] =
                    [0, 1].map(|axis| overlap(crowd[axis], view_span(camera, aspect, depth, sun[axis])));
                Some([x?, y?])
            })
            .collect();
        // Shadows fall beyond the crowd's far side, so the last layers are not cut to the view.
        areas.push(crowd);
        areas.extend(has_strays.then_some(all));

        let cascade = |area: [Span; 2]| {
            let needed = area[0].length().max(area[1].length()) / (side as f32 - 2.0 * BORDER);
            let texel = needed.max(FINEST_TEXEL * survey.ragdoll_size);
            let width = texel * side as f32;
            let row =
                |axis: Vec3, span: Span, length: f32| (axis / length).extend(0.5 - span.middle() / length);
            let rows = [
                row(sun[0], area[0], width),
                row(sun[1], area[1], width),
                row(sun[2], from_sun, from_sun.length()),
            ];
            Cascade { rows, texel, width, _padding: [0; 2] }
        };
        Ok(Self { cascades: areas.into_iter().map(cascade).collect(), farthest: depths.high })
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
