//! What a world's kernels are compiled for. Whatever is off costs nothing.

use super::contact_features::ContactFeatures;
use super::rig_features::{RigFeatures, Switch};
use crate::error::{Error, Result};
use crate::gpu::shader::Constants;
use crate::rig::{ControlTarget, OnActivation, Rig};
use crate::sim::definition::{Action, Capability, Definition, Method, Spawn, Trigger};
use crate::sim::layout;

/// It covers all that the world can reach, and is fixed when the world is built.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Features {
    pub(crate) contacts: ContactFeatures,
    xpbd: bool,
    /// Of all its rigs together, with drives if there can be motors.
    pub(crate) rigs: RigFeatures,
    pub(crate) breaks: bool,
    /// Whole ragdolls may be controlled.
    pub(crate) controlled: bool,
    /// Some of those are agents.
    pub(crate) agents: bool,
    pub(crate) animation: bool,
    /// Factors and flags for each lane.
    pub(crate) factors: bool,
    /// Any ragdoll may need those, whatever its rig.
    common_factors: bool,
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
        let of_rigs =
            definition.rigs.iter().map(RigFeatures::of).fold(RigFeatures::default(), RigFeatures::union);
        let Definition { spawns, events, shots, .. } = definition;
        let capabilities = definition.capabilities();
        let needs = |capability: Capability| capabilities.contains(&capability);

        let is_carried = bodies().any(|body| !body.simulate);
        let damage = needs(Capability::Damage) || !shots.is_empty();
        let dead_rigs = damage && !definition.dead_rigs.is_empty();
        let sways = needs(Capability::Controlled) && shots.iter().any(|shot| shot.impulse > 0.0);
        let has_tone =
            |spawn: &Spawn| spawn.dying_time > 0.0 && !definition.rigs[spawn.rig.index()].joints.is_empty();
        let dies_slowly =
            needs(Capability::Controlled) && needs(Capability::Damage) && spawns.iter().any(has_tone);
        let can_walk = |spawn: &Spawn| spawn.can_walk(&definition.rigs[spawn.rig.index()]);
        let agents =
            needs(Capability::Controlled) && (spawns.iter().any(can_walk) || definition.takes_spawns);
        let has_motors = needs(Capability::Powered) || sways || dies_slowly || agents;
        let animation = needs(Capability::Controlled)
            || has_motors
            || is_carried
            || joints().any(|joint| joint.on_activation == OnActivation::Stiff)
            || spawns.iter().any(|spawn| spawn.host_posed)
            || definition.animations.iter().any(|animation| animation.is_path)
            || controls().any(|control| control.target == ControlTarget::Bone)
            || events.iter().any(|event| matches!(event.trigger, Trigger::Mark { .. }));
        let breaks = needs(Capability::Breaking)
            || of_rigs.has(Switch::BreakLoads)
            || joints().any(|joint| joint.on_activation == OnActivation::Broken || joint.breaks_at_death);
        let common_factors = needs(Capability::Factors) || animation || dead_rigs;
        Self {
            contacts: ContactFeatures::of(definition, &rigs, of_rigs),
            xpbd: definition.settings.solver.method == Method::Xpbd,
            rigs: if has_motors { of_rigs.with(Switch::Drives) } else { of_rigs },
            breaks,
            controlled: needs(Capability::Controlled),
            agents,
            animation,
            factors: common_factors || breaks || of_rigs.has(Switch::ControlJoints),
            common_factors,
            damage,
            dead_rigs,
            isolation: needs(Capability::Isolation),
            hits: needs(Capability::Impacts)
                || agents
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
            Capability::Powered => self.animation && self.rigs.has(Switch::Drives),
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
        if action.is_for_agents() && !self.agents {
            return Err(Error::input("the world has no character that can be controlled and is not `exact`"));
        }
        match action.need().filter(|&need| !self.has(need)) {
            Some(need) => Err(Error::input(format!(
                "the world was not built for this action; `require` `Capability::{need:?}` on its builder"
            ))),
            None => Ok(()),
        }
    }

    /// Whether the active lists are made afresh in each step, and not once for all.
    pub(crate) fn has_dynamic_lists(self) -> bool {
        self.sleep || self.controlled || self.has(Capability::Powered)
    }

    /// Textbook XPBD has no projection.
    pub(crate) fn closes_joints(self) -> bool {
        self.rigs.has(Switch::Joints) && !self.xpbd
    }

    /// Whether a step ends by looking each ragdoll over.
    pub(crate) fn has_end_step(self) -> bool {
        self.events || self.sleep || self.breaks || self.rigidity
    }

    /// The switches, and the constants that are the same in every world. With a class, the switches are only those that
    /// its ragdolls need.
    pub(crate) fn constants(self, class: Option<RigFeatures>) -> Constants {
        let (mut constants, rigs) = (layout::shared_constants(), class.unwrap_or(self.rigs));
        constants
            .set("XPBD", self.xpbd)
            .set("ALL_CONTROLLED", rigs.has(Switch::AllControlled))
            .set("JOINTS", rigs.has(Switch::Joints))
            .set("LOOPS", rigs.has(Switch::Loops))
            .set("FRICTION", rigs.has(Switch::Friction))
            .set("TISSUE", rigs.has(Switch::Tissue))
            .set("ROLLING_DAMPING", rigs.has(Switch::RollingDamping))
            .set("TUNED_JOINTS", rigs.has(Switch::TunedJoints))
            .set("SLIDING", rigs.has(Switch::Sliding))
            .set("SLIDING_JOINTS", rigs.has(Switch::SlidingJoints))
            .set("DRIVES", rigs.has(Switch::Drives))
            .set("BREAK_LOADS", rigs.has(Switch::BreakLoads))
            .set("CONTROL_JOINTS", rigs.has(Switch::ControlJoints))
            .set("EXTRA_SWEEPS", rigs.has(Switch::ExtraSweeps))
            .set(
                "FACTORS",
                class.map_or(self.factors, |_| self.common_factors || rigs.has(Switch::ControlJoints)),
            )
            .set("BREAKS", self.breaks)
            .set("ANIMATION", self.animation)
            .set("AGENTS", self.agents)
            .set("DYING_TONE", self.damage && self.has(Capability::Powered))
            .set("HITS", self.hits)
            .set("DEAD_RIGS", self.dead_rigs)
            .set("ISOLATION", self.isolation)
            .set("RIGIDITY", self.rigidity)
            .set("SLEEP", self.sleep)
            .set("DYNAMIC_LISTS", self.has_dynamic_lists());
        self.contacts.set_constants(&mut constants, rigs);
        constants
    }
}
