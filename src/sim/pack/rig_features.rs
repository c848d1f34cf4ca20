//! What a rig asks of the kernel that takes its substeps.

use super::templates::{has_loops, lane_count, scales_masses, sweeps};
use crate::rig::{Body, Drive, JointSettings, LimitResponse, Motion, Rig, Tolerance};

/// One thing that a rig may have.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Switch {
    Joints,
    Loops,
    Friction,
    /// Joint damping, resistance or a tendon. They share the row of friction.
    Tissue,
    RollingDamping,
    /// Soft, bouncing or early limits, mass scales, and other projection than the usual.
    TunedJoints,
    /// A linear axis that is not locked, in any joint or control joint, and in a joint.
    Sliding,
    SlidingJoints,
    Drives,
    /// A load that breaks a joint.
    BreakLoads,
    ControlJoints,
    ExtraSweeps,
    /// A body that is not one capsule or sphere.
    Shapes,
    /// A body that is.
    Capsules,
    /// It is one body, which may be a projectile.
    SingleBody,
    /// Nothing but its animation moves any of its bodies.
    AllControlled,
}

/// A set of those.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RigFeatures(u16);

impl RigFeatures {
    /// With all its presets.
    pub(crate) fn of(rig: &Rig) -> Self {
        rig.variants().iter().map(Self::of_variant).fold(Self::default(), Self::union)
    }

    fn of_variant(rig: &Rig) -> Self {
        let controls = || rig.bodies.iter().flat_map(|body| &body.control).map(|control| &control.settings);
        let any = |is_so: fn(&JointSettings) -> bool| {
            rig.joints.iter().map(|joint| &joint.settings).chain(controls()).any(is_so)
        };
        let is_carried = rig.bodies.iter().any(|body| !body.simulate);
        let has_tissue = any(|joint| joint.damping > 0.0 || joint.resistance > 0.0)
            || rig.joints.iter().any(|joint| joint.tendon.is_on());
        let switches = [
            (Switch::Joints, any(|_| true)),
            (Switch::Loops, has_loops(rig)),
            (Switch::Friction, has_tissue || any(|joint| joint.friction > 0.0)),
            (Switch::Tissue, has_tissue),
            (Switch::RollingDamping, rig.bodies.iter().any(|body| body.rolling_damping > 0.0)),
            (Switch::TunedJoints, is_carried || rig.joints.iter().any(scales_masses) || any(is_tuned)),
            (Switch::Sliding, any(slides)),
            (Switch::SlidingJoints, rig.joints.iter().any(|joint| slides(&joint.settings))),
            (Switch::Drives, any(|joint| joint.angular_drive.per_axis().iter().any(Drive::is_on))),
            (Switch::BreakLoads, any(|joint| joint.break_force.is_some() || joint.break_torque.is_some())),
            (Switch::ControlJoints, controls().next().is_some()),
            (Switch::ExtraSweeps, sweeps(rig) != [1; 2]),
            (Switch::Shapes, !rig.bodies.iter().all(Body::is_one_capsule)),
            (Switch::Capsules, rig.bodies.iter().any(Body::is_one_capsule)),
            (Switch::SingleBody, lane_count(rig) == 1),
        ];
        switches
            .into_iter()
            .filter(|switch| switch.1)
            .map(|switch| switch.0)
            .fold(Self::default(), Self::with)
    }

    pub(crate) fn has(self, switch: Switch) -> bool {
        self.0 >> switch as u16 & 1 != 0
    }

    pub(crate) fn with(self, switch: Switch) -> Self {
        Self(self.0 | 1 << switch as u16)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// What is left while its joints do nothing.
    pub(crate) fn while_controlled(self) -> Self {
        let of_bodies = [Switch::Shapes, Switch::Capsules, Switch::SingleBody];
        of_bodies
            .into_iter()
            .filter(|&switch| self.has(switch))
            .fold(Self::default().with(Switch::AllControlled), Self::with)
    }
}

impl std::fmt::Debug for RigFeatures {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        use Switch::*;
        let all = [
            Joints,
            Loops,
            Friction,
            Tissue,
            RollingDamping,
            TunedJoints,
            Sliding,
            SlidingJoints,
            Drives,
            BreakLoads,
            ControlJoints,
            ExtraSweeps,
            Shapes,
            Capsules,
            SingleBody,
            AllControlled,
        ];
        f.debug_list().entries(all.into_iter().filter(|&switch| self.has(switch))).finish()
    }
}

fn slides(settings: &JointSettings) -> bool {
    settings.linear != [Motion::Locked; 3]
}

fn is_tuned(settings: &JointSettings) -> bool {
    settings.projection != Some(Tolerance::default()) || settings.responses() != [LimitResponse::default(); 3]
}
