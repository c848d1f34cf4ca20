//! `builtin:mannequin`: a skinned humanoid and its clips, made in code.

mod body;
mod bones;
mod cage;
mod clothing;
mod curve;
mod death;
mod displacement;
mod gaits;
mod get_up;
mod posture;
mod reactions;

use glam::Vec3;

pub(super) use self::get_up::get_up_clips;
pub(super) use self::reactions::reaction_clips;
use super::Character;

impl Character {
    /// The speed, in m/s, at which the mannequin's planted feet move backward in its `walk` clip.
    pub const MANNEQUIN_WALK_SPEED: f32 = 1.3;
    /// The speed, in m/s, at which the mannequin's planted feet move backward in its `run` clip.
    pub const MANNEQUIN_RUN_SPEED: f32 = 3.5;

    /// The built-in humanoid: 1.8 m tall, facing +Z in an A-pose, with its soles at Y = 0.
    ///
    /// Its clips `idle`, `walk` and `run` loop in place; `death` ends lying on the ground.
    pub fn mannequin() -> Self {
        let skeleton = bones::skeleton();
        Self {
            meshes: vec![body::mesh(&skeleton)],
            clips: vec![gaits::idle(), gaits::WALK.clip(), gaits::RUN.clip(), death::clip()],
            skeleton,
            forward: Some(Vec3::Z),
            ..Self::default()
        }
    }
}
