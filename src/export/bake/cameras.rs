//! The scene's cameras, each with keys for the frames in which it is in use.

use glam::{DVec3, Mat3, Quat};

use super::recording::Recording;
use crate::render::Camera;

/// Of a baked camera's picture.
pub(crate) const ASPECT: [u32; 2] = [16, 9];
/// In metres.
pub(super) const CLIPPING: [f32; 2] = [0.05, 10_000.0];

pub(super) struct CameraTrack {
    /// Its place among the scene's.
    pub(super) number: usize,
    /// From the bottom of the picture to the top, in radians.
    pub(super) field_of_view: f32,
    pub(super) keys: Vec<CameraKey>,
}

pub(super) struct CameraKey {
    pub(super) time: f32,
    pub(super) eye: DVec3,
    /// Of a camera that looks along -Z with Y up.
    pub(super) rotation: Quat,
}

impl Recording {
    pub(super) fn camera_tracks(&self) -> Vec<CameraTrack> {
        let mut tracks: Vec<CameraTrack> = Vec::new();
        for frame in &self.frames {
            let [Some((number, before)), after] = frame.between.map(|step| self.cameras[step]) else {
                continue;
            };
            let after = after.filter(|after| after.0 == number).map_or(before, |after| after.1);
            let share = f64::from(frame.share);
            let camera = Camera::looking_at(
                before.eye.lerp(after.eye, share),
                before.target.lerp(after.target, share),
            );
            let [right, up, forward] = camera.axes();
            let rotation = Quat::from_mat3(&Mat3::from_cols(right, up, -forward));
            let key = CameraKey { time: frame.time, eye: camera.eye, rotation };
            match tracks.last_mut().filter(|track| track.number == number) {
                Some(track) => {
                    let is_flipped = track.keys[track.keys.len() - 1].rotation.dot(rotation) < 0.0;
                    track
                        .keys
                        .push(CameraKey { rotation: if is_flipped { -rotation } else { rotation }, ..key });
                }
                None => {
                    tracks.push(CameraTrack { number, field_of_view: before.field_of_view, keys: vec![key] })
                }
            }
        }
        tracks
    }
}
