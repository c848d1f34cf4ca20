//! How each ragdoll has fared.

use glam::DVec3;
use serde::Serialize;

use crate::sim::definition::RagdollId;

/// A kind of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Measure {
    /// The distance between a joint's anchors, in millimetres.
    #[serde(rename = "gap_mm")]
    Gap,
    /// The angle past a joint's limits, in degrees.
    #[serde(rename = "limit_deg")]
    Limit,
    /// A body's deepest overlap, in millimetres.
    #[serde(rename = "overlap_mm")]
    Overlap,
}

impl Measure {
    pub(crate) const ALL: [Self; 3] = [Self::Gap, Self::Limit, Self::Overlap];

    /// The name of its figures, such as `gap_mm`.
    pub fn name(self) -> &'static str {
        ["gap_mm", "limit_deg", "overlap_mm"][self as usize]
    }

    pub(crate) fn unit(self) -> f64 {
        if self == Self::Limit { 1f64.to_degrees() } else { 1e3 }
    }
}

/// The largest error of one kind that a ragdoll has had after any step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WorstError {
    /// Its kind.
    pub measure: Measure,
    /// In the unit of that kind's figures.
    pub value: f64,
    /// Whose it was.
    #[serde(serialize_with = "as_index")]
    pub ragdoll: RagdollId,
    /// The bone of the body, or of the joint's child.
    pub bone: String,
    /// That body's index in the rig that the ragdoll had then.
    #[serde(skip)]
    pub body: usize,
    /// The steps that had been taken.
    pub step: u32,
    /// The same in seconds.
    pub seconds: f64,
}

fn as_index<S: serde::Serializer>(id: &RagdollId, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    id.index().serialize(serializer)
}

/// What has gone wrong with a ragdoll. The [`Figures`](crate::Figures) of the same names define and count them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct OutcomeFlags {
    pub tunnelled: bool,
    pub stuck: bool,
    pub twitching: bool,
    pub flung: bool,
    pub bent_backwards: bool,
    pub contorted: bool,
}

impl OutcomeFlags {
    pub(crate) const NAMES: [&str; 6] =
        ["tunnelled", "stuck", "twitching", "flung", "bent_backwards", "contorted"];

    pub(crate) fn to_array(self) -> [bool; 6] {
        [self.tunnelled, self.stuck, self.twitching, self.flung, self.bent_backwards, self.contorted]
    }
}

/// One ragdoll as it has been measured so far. Times are in seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whose it is.
    pub ragdoll: RagdollId,
    /// The clip that it was playing when it was last seen on its feet, or else first seen, and the time in that clip.
    pub clip: Option<(String, f32)>,
    /// When its health ran out.
    pub died_at: Option<f64>,
    /// Since when its root has been limp, or freer than it began, whether it died or not.
    pub fell_at: Option<f64>,
    /// Whether it has fallen from being powered or controlled, and is not dead.
    pub knocked_down: bool,
    /// Since when no part of it has moved at 0.1 m/s.
    pub stopped_at: Option<f64>,
    /// Where its centre of mass was last seen, if it has been in the world.
    pub place: Option<DVec3>,
    /// Its worst error of each kind that it has had.
    pub worst: Vec<WorstError>,
    /// What has gone wrong with it.
    pub flags: OutcomeFlags,
    /// The degrees by which its pose is beyond any that a person would hold, if it is `contorted`; or else 0.
    pub contortion: f64,
    /// Whether it was taken out, at the world's edge or because it was not finite.
    pub lost: bool,
    /// The last step after which it was in the world.
    pub(crate) last_seen: u32,
    /// The step after which it was first seen on the wrong side, if it has tunnelled; or else `last_seen`.
    pub(crate) tunnelled_in: u32,
}
