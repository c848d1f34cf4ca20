//! A figure that is measured over no ragdolls has no value, and fails every bound.

use serde_json::Value as Json;

/// The figures, and groups of them, that are of those in the world at the end.
const OF_THE_END: [&str; 11] = [
    "arrived",
    "asleep",
    "controlled",
    "broken_joints",
    "stuck",
    "twitching",
    "bent_backwards",
    "contorted",
    "seconds_to_sleep",
    "end_speed_mm_s",
    "end_height_m",
];
/// Those that are of all who have been in it.
const OF_THE_RUN: [&str; 13] = [
    "finite",
    "lost",
    "dead",
    "knocked_down",
    "falls",
    "get_ups",
    "dropped_contacts",
    "tunnelled",
    "flung",
    "gap_mm",
    "limit_deg",
    "overlap_mm",
    "log",
];
const OF_JOINTS: [&str; 5] = ["gap_mm", "limit_deg", "bent_backwards", "contorted", "broken_joints"];

/// The best state of any member of a scene at the end of its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    Nobody,
    Removed,
    Lost,
    Present,
}

impl Presence {
    /// Why a figure has no value, if it has none.
    pub(super) fn void(self, figure: &str, figures: &Json) -> Option<&'static str> {
        let group = figure.split('.').next().unwrap_or_default();
        let needed = match group {
            _ if OF_THE_END.contains(&group) || figure.ends_with(".end_p99") => Self::Present,
            "outside" => Self::Lost,
            _ if OF_THE_RUN.contains(&group) => Self::Removed,
            _ => Self::Nobody,
        };
        match self {
            Self::Nobody if self < needed => Some("nobody was ever in the world"),
            _ if self < needed => Some("nobody is in the world at the end"),
            _ => (OF_JOINTS.contains(&group) && figures["joints"] == 0).then_some("the scene has no joints"),
        }
    }
}
