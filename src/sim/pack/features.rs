//! What a world's kernels are compiled for. Whatever is off costs nothing.

use super::contact_features::ContactFeatures;
use super::templates::{has_loops, sweeps};
use crate::error::{Error, Result};
use crate::gpu::shader::Constants;
use crate::rig::{
    ControlTarget, Drive, Joint, JointSettings, LimitResponse, Motion, OnActivation, Rig, Tolerance,
};
use crate::sim::definition::{Action, Capability, Definition, Method, Spawn, Trigger};
use crate::sim::layout;

/// It covers all that the world can reach, and is fixed when the world is built.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Features {
    pub(crate) contacts: ContactFeatures,
    xpbd: bool,
    pub(crate) loops: bool,
    pub(crate) friction: bool,
    /// Soft, bouncing or early limits, mass scales, and other projection than the usual.
    tuned_joints: bool,
    pub(crate) sliding: bool,
    pub(crate) drives: bool,
    pub(crate) breaks: bool,
    pub(crate) control_joints: bool,
    extra_sweeps: bool,
    pub(crate) animation: bool,
    /// Factors and flags for each lane.
    pub(crate) factors: bool,
    pub(crate) hits: bool,
    /// There are shots, or something can die.
    pub(crate) damage: bool,
    dead_rigs: bool,
    pub(crate) isolation: bool,
    pub(crate) rigidity: bool,
    pub(crate) sleep: bool,
    commands: bool,
    /// There are events, commands or animation.
    pub(crate) events: bool,
}

impl Features {
    pub(crate) fn of(definition: &Definition) -> Self {
        let rigs: Vec<Rig> = definition.rigs.iter().flat_map(Rig::variants).collect();
        let bodies = || rigs.iter().flat_map(|rig| &rig.bodies);
        let joints = || rigs.iter().flat_map(|rig| &rig.joints);
        let controls = || bodies().flat_map(|body| &body.control);
        let settings =
            || joints().map(|joint| &joint.settings).chain(controls().map(|control| &control.settings));
        let Definition { spawns, events, shots, .. } = definition;
        let capabilities = definition.capabilities();
        let needs = |capability: Capability| capabilities.contains(&capability);

        let is_carried = bodies().any(|body| !body.simulate);
        let damage = needs(Capability::Damage) || !shots.is_empty();
        let dead_rigs = damage && !definition.dead_rigs.is_empty();
        let sways = needs(Capability::Controlled) && shots.iter().any(|shot| shot.impulse > 0.0);
        let has_motors = needs(Capability::Powered) || sways;
        let animation = needs(Capability::Controlled)
            || has_motors
            || is_carried
            || joints().any(|joint| joint.on_activation == OnActivation::Stiff)
            || spawns.iter().any(|spawn| spawn.host_posed)
            || definition.animations.iter().any(|animation| animation.is_path)
            || controls().any(|control| control.target == ControlTarget::Bone)
            || events.iter().any(|event| matches!(event.trigger, Trigger::Mark { .. }));
        let breaks = needs(Capability::Breaking)
            || settings().any(|joint| joint.break_force.is_some() || joint.break_torque.is_some())
            || joints().any(|joint| joint.on_activation == OnActivation::Broken);
        let control_joints = controls().next().is_some();
        Self {
            contacts: ContactFeatures::of(definition, &rigs),
            xpbd: definition.settings.solver.method == Method::Xpbd,
            loops: rigs.iter().any(has_loops),
            friction: settings().any(|joint| joint.friction > 0.0),
            tuned_joints: is_carried || joints().any(scales_masses) || settings().any(is_tuned),
            sliding: settings().any(|joint| joint.linear != [Motion::Locked; 3]),
            drives: has_motors
                || settings().any(|joint| joint.angular_drive.per_axis().iter().any(Drive::is_on)),
            breaks,
            control_joints,
            extra_sweeps: rigs.iter().any(|rig| sweeps(rig) != [1; 2]),
            animation,
            factors: needs(Capability::Factors) || animation || breaks || control_joints || dead_rigs,
            damage,
            dead_rigs,
            isolation: needs(Capability::Isolation),
            hits: needs(Capability::Impacts)
                || events.iter().any(|event| matches!(event.trigger, Trigger::Hit(_))),
            rigidity: needs(Capability::Rigidity),
            sleep: definition.settings.sleep,
            commands: needs(Capability::Commands),
            events: needs(Capability::Commands)
                || animation
                || damage
                || spawns.iter().any(|spawn| spawn.appears_at.is_some())
                || definition.takes_spawns
                || events.iter().any(|event| !event.actions.is_empty()),
        }
    }

    pub(crate) fn has(self, capability: Capability) -> bool {
        match capability {
            Capability::Commands => self.commands,
            Capability::Controlled => self.animation,
            Capability::Powered => self.animation && self.drives,
            Capability::Breaking => self.breaks,
            Capability::Factors => self.factors,
            Capability::Rigidity => self.rigidity,
            Capability::Damage => self.damage,
            Capability::Impacts => self.hits,
            Capability::Isolation => self.isolation,
        }
    }

    /// Refuses a ragdoll that needs more than the world was built for.
    pub(crate) fn check_spawn(self, spawn: &Spawn) -> Result<()> {
        let unmet = spawn.needs().find(|&(need, _)| !self.has(need)).map(|(_, words)| words);
        match unmet.or((spawn.host_posed && !self.animation).then_some("`host_posed`")) {
            Some(what) => Err(Error::input(format!(
                "the world was not built for {what}; give `reserve` a ragdoll that has it"
            ))),
            None => Ok(()),
        }
    }

    /// The same for an action.
    pub(crate) fn check_action(self, action: &Action) -> Result<()> {
        match action.need().filter(|&need| !self.has(need)) {
            Some(need) => Err(Error::input(format!(
                "the world was not built for this action; `require` `Capability::{need:?}` on its builder"
            ))),
            None => Ok(()),
        }
    }

    /// Whether a step ends by looking each ragdoll over.
    pub(crate) fn has_end_step(self) -> bool {
        self.events || self.sleep || self.breaks || self.rigidity
    }

    /// The switches, and the constants that are the same in every world.
    pub(crate) fn constants(self) -> Constants {
        let mut constants = layout::shared_constants();
        constants
            .set("XPBD", self.xpbd)
            .set("LOOPS", self.loops)
            .set("FRICTION", self.friction)
            .set("TUNED_JOINTS", self.tuned_joints)
            .set("SLIDING", self.sliding)
            .set("DRIVES", self.drives)
            .set("BREAKS", self.breaks)
            .set("CONTROL_JOINTS", self.control_joints)
            .set("EXTRA_SWEEPS", self.extra_sweeps)
            .set("ANIMATION", self.animation)
            .set("FACTORS", self.factors)
            .set("HITS", self.hits)
            .set("DEAD_RIGS", self.dead_rigs)
            .set("ISOLATION", self.isolation)
            .set("RIGIDITY", self.rigidity)
            .set("SLEEP", self.sleep);
        self.contacts.set_constants(&mut constants);
        constants
    }
}

fn scales_masses(joint: &Joint) -> bool {
    joint.parent_dominates || joint.mass_scale != [1.0; 2] || joint.inertia_scale != [1.0; 2]
}

fn is_tuned(settings: &JointSettings) -> bool {
    settings.projection != Some(Tolerance::default()) || settings.responses() != [LimitResponse::default(); 3]
}
