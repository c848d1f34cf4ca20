//! Smooth curves through keys, for writing motion down.

use glam::Vec3;

/// The value at `time` of a cubic through (time, value) keys. It starts and ends at rest and never passes
/// beyond a key, so what is keyed to lie on the ground does not dip under it.
pub(super) fn curve(time: f32, keys: &[(f32, f32)]) -> f32 {
    let slope = |key: usize| (keys[key + 1].1 - keys[key].1) / (keys[key + 1].0 - keys[key].0);
    let tangent = |key: usize| match key == 0 || key == keys.len() - 1 || slope(key - 1) * slope(key) <= 0.0 {
        true => 0.0,
        false => 2.0 / (slope(key - 1).recip() + slope(key).recip()),
    };
    let next = keys.partition_point(|key| key.0 <= time).clamp(1, keys.len() - 1);
    let ((start, from), (end, to)) = (keys[next - 1], keys[next]);
    let span = end - start;
    hermite(
        [from, tangent(next - 1) * span],
        [to, tangent(next) * span],
        ((time - start) / span).clamp(0.0, 1.0),
    )
}

/// Three curves that share their key times.
pub(super) fn path<const KEYS: usize>(time: f32, keys: [(f32, [f32; 3]); KEYS]) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| curve(time, &keys.map(|(time, value)| (time, value[axis])))))
}

/// The cubic from one value and slope to another, for `t` from 0 to 1.
pub(super) fn hermite([from, leaving]: [f32; 2], [to, arriving]: [f32; 2], t: f32) -> f32 {
    from + (to - from) * t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving)
}
