//! What a world's kernels are compiled for. Whatever is off costs nothing.

use super::builder::WorldBuilder;
use super::event::{Action, Mode, Trigger};
use super::layout;
use super::planes::Planes;
use super::settings::Method;
use super::solids::ContactFeatures;
use super::spawn::Spawn;
use super::templates::{has_loops, sweeps};
use crate::error::{Error, Result};
use crate::gpu::shader::Constants;
use crate::rig::{
    ControlTarget, Drive, Joint, JointSettings, LimitResponse, Motion, OnActivation, Rig, Tolerance,
};

/// It covers all that the world can reach, and is fixed when the world is built.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Features {
    pub(super) contacts: ContactFeatures,
    textbook: bool,
    pub(super) loops: bool,
    pub(super) friction: bool,
    /// Soft, bouncing or early limits, mass scales, and other projection than the usual.
    tuned_joints: bool,
    pub(super) sliding: bool,
    pub(super) drives: bool,
    pub(super) breaks: bool,
    pub(super) control_joints: bool,
    extra_sweeps: bool,
    pub(super) animation: bool,
    /// Factors and flags for each lane.
    pub(super) traits: bool,
    pub(super) hits: bool,
    /// There are shots, or something can die.
    pub(super) damage: bool,
    dead_rigs: bool,
    pub(super) isolation: bool,
    pub(super) rigidity: bool,
    pub(super) sleep: bool,
    /// There are events, commands or animation.
    pub(super) directed: bool,
}

impl Features {
    pub(super) fn of(builder: &WorldBuilder) -> Self {
        let rigs: Vec<Rig> = builder.rigs.iter().flat_map(Rig::variants).collect();
        let bodies = || rigs.iter().flat_map(|rig| &rig.bodies);
        let joints = || rigs.iter().flat_map(|rig| &rig.joints);
        let controls = || bodies().flat_map(|body| &body.control);
        let settings =
            || joints().map(|joint| &joint.settings).chain(controls().map(|control| &control.settings));
        let spawns = || builder.spawns.iter();
        let acts = |is_wanted: fn(&Action) -> bool| {
            builder.takes_commands || builder.events.iter().flat_map(|event| &event.actions).any(is_wanted)
        };

        let is_carried = bodies().any(|body| !body.simulate);
        let is_controlled = spawns().any(|spawn| spawn.mode == Mode::Controlled)
            || acts(|action| matches!(action, Action::Mode(change) if change.mode == Mode::Controlled));
        let damage = !builder.shots.is_empty() || spawns().any(Spawn::can_die);
        let dead_rigs = damage && !builder.dead_rigs.is_empty();
        let sways = is_controlled && builder.shots.iter().any(|shot| shot.impulse > 0.0);
        let has_motors = sways
            || spawns().any(|spawn| spawn.mode == Mode::Powered)
            || acts(|action| matches!(action, Action::Mode(change) if change.mode == Mode::Powered));
        let animation = has_motors
            || is_carried
            || joints().any(|joint| joint.on_activation == OnActivation::Stiff)
            || is_controlled
            || spawns().any(|spawn| spawn.host_posed)
            || builder.animations.iter().any(|animation| animation.is_path)
            || controls().any(|control| control.target == ControlTarget::Bone)
            || builder.events.iter().any(|event| matches!(event.trigger, Trigger::Mark { .. }));
        let breaks = settings().any(|joint| joint.break_force.is_some() || joint.break_torque.is_some())
            || joints().any(|joint| joint.on_activation == OnActivation::Broken)
            || acts(|action| matches!(action, Action::Break(_) | Action::LetGo(_) | Action::Shatter { .. }));
        let control_joints = controls().next().is_some();
        let has_factors = spawns().any(Spawn::has_factors)
            || acts(|action| {
                matches!(action, Action::GravityFactor(_) | Action::StiffnessFactor(_) | Action::Springs(_))
            });
        Self {
            contacts: ContactFeatures::of(builder, &rigs),
            textbook: builder.settings.solver.method == Method::Xpbd,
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
            traits: animation || breaks || control_joints || has_factors || dead_rigs,
            damage,
            dead_rigs,
            isolation: spawns().any(|spawn| spawn.isolated),
            hits: builder.events.iter().any(|event| matches!(event.trigger, Trigger::Hit(_)))
                || spawns().any(|spawn| spawn.impact_damage > 0.0),
            rigidity: spawns().any(|spawn| spawn.rigidity > 0.0)
                || acts(|action| matches!(action, Action::Rigidity(_))),
            sleep: builder.settings.sleep,
            directed: animation
                || damage
                || spawns().any(|spawn| spawn.appears_at.is_some())
                || builder.takes_spawns
                || acts(|_| true),
        }
    }

    /// Refuses a ragdoll that needs more than the world was built for.
    pub(super) fn check_covers(self, spawn: &Spawn) -> Result<()> {
        let needs = [
            (
                "its `mode`",
                spawn.mode != Mode::Limp,
                self.animation && (self.drives || spawn.mode != Mode::Powered),
            ),
            ("`host_posed`", spawn.host_posed, self.animation),
            ("`health`", spawn.health.is_some(), self.damage),
            ("dying when blocked", spawn.can_die(), self.damage),
            ("`impact_damage`", spawn.impact_damage > 0.0, self.hits),
            ("`isolated`", spawn.isolated, self.isolation),
            ("`rigidity`", spawn.rigidity > 0.0, self.rigidity),
            ("a factor or a mass of its own", spawn.has_factors(), self.traits),
        ];
        needs.iter().find(|need| need.1 && !need.2).map_or(Ok(()), |(what, ..)| {
            Err(Error::input(format!(
                "the world was not built for {what}; give `reserve` a ragdoll that has it"
            )))
        })
    }

    /// Whether a step ends by looking each ragdoll over.
    pub(super) fn settles(self) -> bool {
        self.directed || self.sleep || self.breaks || self.rigidity
    }

    pub(super) fn constants(self, lanes: usize) -> Constants {
        let mut constants = layout::shared_constants();
        constants
            .set("LANES", lanes as u32)
            .set("TEXTBOOK", self.textbook)
            .set("LOOPS", self.loops)
            .set("FRICTION", self.friction)
            .set("TUNED_JOINTS", self.tuned_joints)
            .set("SLIDING", self.sliding)
            .set("DRIVES", self.drives)
            .set("BREAKS", self.breaks)
            .set("CONTROL_JOINTS", self.control_joints)
            .set("EXTRA_SWEEPS", self.extra_sweeps)
            .set("ANIMATION", self.animation)
            .set("TRAITS", self.traits)
            .set("HITS", self.hits)
            .set("DEAD_RIGS", self.dead_rigs)
            .set("ISOLATION", self.isolation)
            .set("RIGIDITY", self.rigidity)
            .set("SLEEP", self.sleep);
        self.contacts.set_constants(&mut constants);
        for (name, plane) in Planes::of(self).named {
            constants.set(name, plane);
        }
        constants
    }
}

fn scales_masses(joint: &Joint) -> bool {
    joint.parent_dominates || joint.mass_scale != [1.0; 2] || joint.inertia_scale != [1.0; 2]
}

fn is_tuned(settings: &JointSettings) -> bool {
    settings.projection != Some(Tolerance::default()) || settings.responses() != [LimitResponse::default(); 3]
}
