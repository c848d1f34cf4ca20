//! A world's log, counted and put in a scene's words.

use serde::Serialize;

use crate::scene::Cast;
use crate::sim::{Happening, Logged};

/// Entries that a report lists. A crowd can log millions.
const MOST_ENTRIES: usize = 1000;

/// What happened in a run. Each thing is logged once for each ragdoll.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Log {
    /// Events that a hit, a region or a mark set off.
    pub triggered: u64,
    /// Joints that broke.
    pub joint_broke: u64,
    /// Control joints that broke or let go.
    pub control_broke: u64,
    /// Controlled characters whose way was blocked.
    pub blocked: u64,
    /// The first thousand, in order. A benchmark lists none.
    pub entries: Vec<LogEntry>,
}

/// One thing that happened to one ragdoll.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LogEntry {
    /// Seconds, at the start of the step that it happened in.
    pub time: f64,
    /// The ragdoll's number in spawn order.
    pub ragdoll: usize,
    /// The name of the count that it is part of.
    pub what: &'static str,
    /// The bone that the joint held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bone: Option<String>,
    /// The number of the scene's event, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<usize>,
}

impl Log {
    /// Without the scene that the world was made from, there are only counts.
    pub(super) fn new(logged: &[Logged], cast: Option<&Cast<'_>>) -> Self {
        let mut log = Self::default();
        for entry in logged {
            let (what, count) = match entry.happening {
                Happening::Triggered(_) => ("triggered", &mut log.triggered),
                Happening::JointBroke(_) => ("joint_broke", &mut log.joint_broke),
                Happening::ControlBroke(_) => ("control_broke", &mut log.control_broke),
                Happening::Blocked => ("blocked", &mut log.blocked),
            };
            *count += 1;
            if let Some(cast) = cast.filter(|_| log.entries.len() < MOST_ENTRIES) {
                log.entries.push(LogEntry::new(entry, what, cast));
            }
        }
        log
    }
}

impl LogEntry {
    fn new(logged: &Logged, what: &'static str, cast: &Cast<'_>) -> Self {
        let rig = cast.rig_of_ragdoll(logged.ragdoll);
        let (body, event) = match logged.happening {
            Happening::Triggered(event) => (None, cast.source_of_event(event)),
            Happening::JointBroke(joint) => (rig.map(|rig| rig.joints[joint].child), None),
            Happening::ControlBroke(body) => (Some(body), None),
            Happening::Blocked => (None, None),
        };
        Self {
            time: f64::from(logged.step) / f64::from(cast.scene.settings().step_hz),
            ragdoll: logged.ragdoll.index(),
            what,
            bone: rig.zip(body).map(|(rig, body)| rig.bodies[body].bone.clone()),
            event,
        }
    }
}
