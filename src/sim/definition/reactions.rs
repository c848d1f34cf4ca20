//! How a living character answers being disturbed.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::animation::Animation;
use crate::character::Character;
use crate::error::{Error, Result};
use crate::rig::Rig;
use crate::sim::layout;

pub(crate) const REACTION_STRENGTHS: RangeInclusive<f32> = 0.01..=10.0;
pub(crate) const REACTION_TIMES: RangeInclusive<f32> = 0.0..=5.0;
pub(crate) const GROUND_TIMES: RangeInclusive<f32> = 0.0..=3600.0;
/// A root lies if the cosine of its tilt is under this.
const LYING_TILT: f32 = 0.7;

/// Something that a solid, controlled humanoid does by itself. Other creatures only get up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reaction {
    /// It sways when it is pushed, and steps to keep its balance.
    Stagger,
    /// It breaks a fall with its arms, and keeps its head from the ground.
    Brace,
    /// It circles its arms and kicks while it is in the air.
    Flail,
    /// It curls up while it tumbles or is trampled.
    Curl,
    /// It hunches when it is shot.
    Flinch,
    /// It puts a hand to the place that was shot.
    Clutch,
    /// It walks slowly and unevenly after a shot in the leg.
    Limp,
    /// With under a quarter of its health it collapses, and writhes while the rest drains away.
    Writhe,
    /// It gets up after it has been knocked down.
    GetUp,
}

impl Reaction {
    /// Every reaction.
    pub const ALL: [Self; 9] = [
        Self::Stagger,
        Self::Brace,
        Self::Flail,
        Self::Curl,
        Self::Flinch,
        Self::Clutch,
        Self::Limp,
        Self::Writhe,
        Self::GetUp,
    ];

    fn bit(self) -> u32 {
        match self {
            Self::Stagger => layout::REACTS_STAGGER,
            Self::Brace => layout::REACTS_BRACE,
            Self::Flail => layout::REACTS_FLAIL,
            Self::Curl => layout::REACTS_CURL,
            Self::Flinch => layout::REACTS_FLINCH,
            Self::Clutch => layout::REACTS_CLUTCH,
            Self::Limp => layout::REACTS_LIMP,
            Self::Writhe => layout::REACTS_WRITHE,
            Self::GetUp => layout::REACTS_GET_UP,
        }
    }
}

/// A set of reactions, which can be collected from an iterator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reactions(pub(crate) u32);

impl Reactions {
    /// All of them.
    pub const ALL: Self = Self((1 << Reaction::ALL.len()) - 1);
    /// None. One who is knocked down falls limp and stays down.
    pub const NONE: Self = Self(0);

    /// Whether it has this one.
    pub fn contains(self, reaction: Reaction) -> bool {
        self.0 & reaction.bit() != 0
    }
}

impl FromIterator<Reaction> for Reactions {
    fn from_iter<I: IntoIterator<Item = Reaction>>(reactions: I) -> Self {
        Self(reactions.into_iter().fold(0, |bits, reaction| bits | reaction.bit()))
    }
}

pub(crate) fn check_get_up_clips(rig: &Rig, character: &Character, names: &[String]) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    Animation::of(rig, character)?.sort_get_up_clips(rig, names).map(drop)
}

impl Animation {
    pub(crate) fn forward(&self) -> Vec3 {
        self.character.forward.unwrap_or(Vec3::Z).with_y(0.0).normalize_or(Vec3::Z)
    }

    /// The ways that its root's front and top face at a time in a clip.
    pub(crate) fn root_axes(&self, rig: &Rig, clip: usize, time: f32) -> [Vec3; 2] {
        let turn = self.pose(clip, time)[0].rotation * rig.bodies[0].rest.rotation.inverse();
        [turn * self.forward(), turn * Vec3::Y]
    }

    /// The numbers of the named clips that start on the front and on the back, or 0 where there is none.
    pub(crate) fn sort_get_up_clips(&self, rig: &Rig, names: &[String]) -> Result<[u32; 2]> {
        let mut numbers: [u32; 2] = [0; 2];
        for name in names {
            let clip = self.index_of(Some(name))?;
            let [front, top] = self.root_axes(rig, clip, 0.0);
            if top.y > LYING_TILT {
                return Err(Error::input(format!("clip `{name}` does not start lying down")));
            }
            if self.root_axes(rig, clip, self.duration(clip))[1].y < LYING_TILT {
                return Err(Error::input(format!("clip `{name}` does not end upright")));
            }
            let side = usize::from(front.y >= 0.0);
            if std::mem::replace(&mut numbers[side], clip as u32) != 0 {
                let side = ["front", "back"][side];
                return Err(Error::input(format!("clip `{name}` is the second that starts on the {side}")));
            }
        }
        Ok(numbers)
    }
}
