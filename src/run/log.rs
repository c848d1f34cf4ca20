//! A world's event log, summarised in terms of its scene.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::error::Result;
use crate::rig::Rig;
use crate::scene::{Cast, Scene};
use crate::sim::{EventKind, LoggedEvent, World};

/// The most entries that a report lists. A crowd can log millions.
const MAX_ENTRIES: usize = 1000;

/// What happened in a run. Everything but a shot is logged at most once for each ragdoll.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Log {
    /// Shots that hit a ragdoll.
    pub shot: u64,
    /// Ragdolls whose health ran out.
    pub died: u64,
    /// Events that a hit, a region or a mark set off.
    pub triggered: u64,
    /// The same for each `[[event]]` that has a trigger, by its number from 0.
    pub events: BTreeMap<usize, u64>,
    /// Joints that broke.
    pub joint_broke: u64,
    /// Control joints that broke or let go.
    pub control_broke: u64,
    /// Controlled characters whose way was blocked.
    pub blocked: u64,
    /// Those that were knocked off their feet, alive.
    pub knocked_down: u64,
    /// Those that got back on their feet.
    pub got_up: u64,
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
    /// The kind of entry, named as its count in [`Log`].
    pub what: &'static str,
    /// The bone that the joint held, or that the shot hit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bone: Option<String>,
    /// The number of the scene's event, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<usize>,
}

impl Log {
    pub(super) fn blank(scene: &Scene) -> Self {
        Self { events: scene.triggered_events().map(|event| (event, 0)).collect(), ..Self::default() }
    }

    /// Without the scene that the world was made from, there are only counts.
    pub(super) fn new(world: &mut World, cast: Option<&Cast<'_>>) -> Result<Self> {
        let mut log = cast.map_or_else(Self::default, |cast| Self::blank(cast.scene));
        for entry in &world.log()? {
            let (what, count) = match entry.kind {
                EventKind::Shot { .. } => ("shot", &mut log.shot),
                EventKind::Died => ("died", &mut log.died),
                EventKind::Triggered(_) => ("triggered", &mut log.triggered),
                EventKind::JointBroke(_) => ("joint_broke", &mut log.joint_broke),
                EventKind::ControlBroke(_) => ("control_broke", &mut log.control_broke),
                EventKind::Blocked => ("blocked", &mut log.blocked),
                EventKind::KnockedDown => ("knocked_down", &mut log.knocked_down),
                EventKind::GotUp => ("got_up", &mut log.got_up),
            };
            *count += 1;
            if let (EventKind::Triggered(event), Some(cast)) = (entry.kind, cast) {
                cast.source_of_event(event)
                    .and_then(|event| log.events.get_mut(&event))
                    .into_iter()
                    .for_each(|count| *count += 1);
            }
            if let Some(cast) = cast.filter(|_| log.entries.len() < MAX_ENTRIES) {
                log.entries.push(LogEntry::new(entry, what, world.rig(entry.rig), cast));
            }
        }
        Ok(log)
    }
}

impl LogEntry {
    fn new(logged: &LoggedEvent, what: &'static str, rig: &Rig, cast: &Cast<'_>) -> Self {
        let (body, event) = match logged.kind {
            EventKind::Triggered(event) => (None, cast.source_of_event(event)),
            EventKind::JointBroke(joint) => (Some(rig.joints[joint].child), None),
            EventKind::ControlBroke(body) | EventKind::Shot { body, .. } => (Some(body), None),
            EventKind::Blocked | EventKind::Died | EventKind::KnockedDown | EventKind::GotUp => (None, None),
        };
        Self {
            time: f64::from(logged.step) / f64::from(cast.scene.settings().step_hz),
            ragdoll: logged.ragdoll.index(),
            what,
            bone: body.map(|body| rig.bodies[body].bone.clone()),
            event,
        }
    }
}
