//! What a bake says of each member: its crowd, its death and its hits.

use serde::Serialize;

use super::instances::Instance;
use crate::error::Result;
use crate::sim::{EventKind, World};

/// Times are in seconds. The lists are flat, since importers turn only those into properties.
#[derive(Clone, Default, Serialize)]
pub(super) struct Facts {
    pub(super) ragdoll: usize,
    pub(super) crowd: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) crowd_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) died_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fell_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) got_up_s: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) hit_times_s: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) hit_bones: Vec<String>,
}

impl Facts {
    /// With the scene's times.
    pub(super) fn of_instances(
        world: &mut World,
        instances: &[Instance],
        crowd_names: &[Option<String>],
    ) -> Result<Vec<Self>> {
        let of_ragdoll = |ragdoll: usize| {
            let crowd = world.crowd_of(ragdoll);
            Self {
                ragdoll,
                crowd,
                crowd_name: crowd_names.get(crowd as usize).cloned().flatten(),
                ..Self::default()
            }
        };
        let mut all: Vec<Self> = instances.iter().map(|instance| of_ragdoll(instance.ragdoll)).collect();
        let range_of = |ragdoll: usize| {
            instances.partition_point(|own| own.ragdoll < ragdoll)
                ..instances.partition_point(|own| own.ragdoll <= ragdoll)
        };
        world.visit_outcomes(|outcome| {
            for facts in &mut all[range_of(outcome.ragdoll.index())] {
                (facts.died_s, facts.fell_s) = (outcome.died_at, outcome.fell_at);
            }
            Ok(())
        })?;
        for entry in world.log()? {
            let time = world.seconds_at(entry.step);
            for facts in &mut all[range_of(entry.ragdoll.index())] {
                match entry.kind {
                    EventKind::Shot { body, .. } => {
                        facts.hit_times_s.push(time);
                        facts.hit_bones.push(world.rig(entry.rig).bodies[body].bone.clone());
                    }
                    // An outcome forgets a fall once the ragdoll has got up.
                    EventKind::KnockedDown => facts.fell_s = facts.fell_s.or(Some(time)),
                    EventKind::GotUp => facts.got_up_s = Some(time),
                    _ => {}
                }
            }
        }
        Ok(all)
    }

    /// With its times counted from this time of the scene, to a tenth of a millisecond.
    pub(super) fn counted_from(&self, start: f64) -> Self {
        // Adding zero turns -0 into 0.
        let shift = |time: f64| ((time - start) * 1e4).round() / 1e4 + 0.0;
        Self {
            died_s: self.died_s.map(shift),
            fell_s: self.fell_s.map(shift),
            got_up_s: self.got_up_s.map(shift),
            hit_times_s: self.hit_times_s.iter().copied().map(shift).collect(),
            ..self.clone()
        }
    }
}
