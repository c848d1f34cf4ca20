//! The rows. Rig files are written in this order.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use super::property::{Accessor, Choice, OptionalNumber, Property, Section, optional_group};
use super::unit::Unit;
use crate::geometry::{CollisionFilter, Material};
use crate::rig::{
    AngularDrive, Body, Collider, ControlJoint, ControlTarget, Drive, Joint, JointSettings, LimitResponse,
    OnActivation, Spring, SpringKind, SwingShape, Tendon, Tolerance,
};

pub(crate) const MASS: RangeInclusive<f32> = 1e-6..=1e9;
/// Of forces, torques, stiffnesses and dampings.
pub(crate) const FORCE: RangeInclusive<f32> = 0.0..=1e12;
pub(crate) const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=f32::MAX;
const FINITE: RangeInclusive<f32> = f32::MIN..=f32::MAX;
const FRACTION: RangeInclusive<f32> = 0.0..=1.0;
const BREAKING_LOAD: RangeInclusive<f32> = 1e-9..=1e12;
const ITERATIONS: RangeInclusive<f32> = 0.0..=64.0;

impl Body {
    /// All but its bone, rest pose, colliders and control joint.
    pub(crate) fn properties(&mut self) -> Vec<Property<'_>> {
        vec![
            Property::new("mass", &mut self.mass)
                .range(MASS, Unit::KILOGRAMS)
                .shown(Section::Mass, "Mass")
                .help("The body's mass at scale 1. The ragdoll's total follows."),
            Property::new("pinned", &mut self.pinned)
                .shown(Section::Mass, "Pinned")
                .help("Gives the body infinite mass: nothing can move it."),
            Property::new("inertia_scale", &mut self.inertia_scale)
                .range(1e-3..=1e6, Unit::FACTOR)
                .shown(Section::Mass, "Inertia scale")
                .help("Multiplies the inertia of its colliders. More steadies a light body under a heavy load."),
            Property::new("inertia_floor", &mut self.inertia_floor)
                .range(FRACTION, Unit::NONE)
                .shown(Section::Mass, "Inertia floor")
                .help("The smallest moment of inertia over the largest. Keeps thin limbs in their twist limits."),
            Property::new("linear_damping", &mut self.linear_damping)
                .range(NOT_NEGATIVE, Unit::PER_SECOND)
                .shown(Section::Motion, "Linear damping")
                .help("The rate at which its velocity decays."),
            Property::new("angular_damping", &mut self.angular_damping)
                .range(NOT_NEGATIVE, Unit::PER_SECOND)
                .shown(Section::Motion, "Angular damping")
                .help("The rate at which its angular velocity decays."),
            Property::new("rolling_damping", &mut self.rolling_damping)
                .range(NOT_NEGATIVE, Unit::PER_SECOND)
                .shown(Section::Motion, "Rolling damping")
                .help("The rate at which its angular velocity decays while it touches the ground or the level."),
            Property::new("sleep_threshold", &mut self.sleep_threshold)
                .range(NOT_NEGATIVE, Unit::METRES_PER_SECOND.with_step(0.001))
                .shown(Section::Motion, "Sleep threshold")
                .help("The speed under which the body lets its ragdoll fall asleep."),
            Property::new("min_position_iterations", &mut self.min_position_iterations)
                .range(ITERATIONS, Unit::NONE)
                .shown(Section::Motion, "Position sweeps")
                .help("The fewest position iterations over the rig's joints in each substep."),
            Property::new("min_velocity_iterations", &mut self.min_velocity_iterations)
                .range(ITERATIONS, Unit::NONE)
                .shown(Section::Motion, "Velocity sweeps")
                .help("The fewest velocity iterations over the rig's joints in each substep."),
            Property::new("damage_multiplier", &mut self.damage_multiplier)
                .range(NOT_NEGATIVE, Unit::FACTOR)
                .shown(Section::Motion, "Damage")
                .help("Multiplies the damage that shots, blasts and impacts do to the body."),
            Property::new("simulate", &mut self.simulate)
                .shown(Section::Motion, "Simulated")
                .shown_first()
                .help("Off, the body follows its bone, weighs on nothing and collides with nothing."),
        ]
    }
}

impl Collider {
    /// All but its shape and pose.
    pub(crate) fn properties(&mut self) -> Vec<Property<'_>> {
        let mut rows = material(&mut self.material);
        rows.extend([
            Property::new("density", &mut self.density)
                .range(1e-3..=1e6, Unit::KILOGRAMS_PER_CUBIC_METRE)
                .physical()
                .shown(Section::Surface, "Density")
                .shown_first()
                .help("A body's mass is shared among its colliders by density times volume."),
            collision(&mut self.filter),
        ]);
        rows
    }
}

/// The properties that colliders share with pieces of a level.
pub(crate) fn surface<'a>(own: &'a mut Material, filter: &'a mut CollisionFilter) -> Vec<Property<'a>> {
    material(own).into_iter().chain([collision(filter)]).collect()
}

fn material(material: &mut Material) -> Vec<Property<'_>> {
    let friction = OptionalNumber { value: &mut material.friction, toggle: "Own friction", initial: 0.6 };
    vec![
        Property::new("friction", Accessor::Inherited(friction))
            .range(0.0..=100.0, Unit::NONE)
            .physical()
            .shown(Section::Surface, "Friction")
            .help("A contact has the geometric mean of the coefficients that are set, or else the world's."),
        Property::new("restitution", &mut material.restitution)
            .range(FRACTION, Unit::NONE)
            .physical()
            .shown(Section::Surface, "Restitution")
            .help("The speed of a rebound over that of the impact. A contact has the larger of the two."),
    ]
}

fn collision(filter: &mut CollisionFilter) -> Property<'_> {
    Property::new("collision", filter)
        .shown(Section::Surface, "Collision preset")
        .help("Sets the layers that it is in, and those that it collides with.")
}

impl Joint {
    /// All but its two bodies.
    pub(crate) fn properties(&mut self) -> Vec<Property<'_>> {
        let motor = Springs::angular(self.motor_springs).drive(&mut self.motor);
        let mut rows = vec![
            Property::new("parent_frame", &mut self.parent_frame)
                .shown(Section::Frames, "Parent")
                .help("The anchor and axes in the parent's bone. X is the middle of the swing."),
            Property::new("child_frame", &mut self.child_frame)
                .shown(Section::Frames, "Child")
                .help("The anchor and axes in the child's bone. X is the axis of the twist."),
        ];
        rows.extend(self.settings.properties());
        rows.extend([
            Property::new("tendon", Accessor::Group(tendon(&mut self.tendon)))
                .shown(Section::Tissue, "Tendon")
                .help("A spring over this joint and the next, so that a hip has more range when its knee is bent."),
            Property::new("breaks_at_death", &mut self.breaks_at_death)
                .shown(Section::Holding, "Breaks at death")
                .help("It lets go when its ragdoll dies, as a hand drops a weapon."),
            Property::new("collide", &mut self.collide)
                .shown(Section::Holding, "Bodies collide")
                .shown_first()
                .help("Whether the two bodies collide while the joint holds."),
            Property::new("mass_scale", &mut self.mass_scale)
                .range(0.0..=1e3, Unit::FACTOR)
                .shown(Section::Holding, "Mass scale")
                .shown_last()
                .help(
                    "Multiplies the inverse mass of the parent and the child for this joint. 0 is infinite.",
                ),
            Property::new("inertia_scale", &mut self.inertia_scale)
                .range(0.0..=1e3, Unit::FACTOR)
                .shown(Section::Holding, "Inertia scale")
                .shown_last()
                .help("Multiplies the inverse inertia of the parent and the child for this joint."),
            Property::new("parent_dominates", &mut self.parent_dominates)
                .shown(Section::Holding, "Parent dominates")
                .help("The parent moves the child, and is never moved by it."),
            Property::new("on_activation", Accessor::Choice(&mut self.on_activation))
                .shown(Section::Holding, "On activation")
                .help("What happens to the joint when its child starts to be simulated."),
            spring_kind("motor_springs", &mut self.motor_springs).shown(Section::Motor, "Springs"),
            Property::new("motor", Accessor::Group(motor))
                .shown(Section::Motor, "")
                .help("The drive toward the animated pose while the child is powered."),
        ]);
        rows
    }
}

impl ControlJoint {
    /// All but its target.
    pub(crate) fn properties(&mut self) -> Vec<Property<'_>> {
        let frame = Property::new("frame", &mut self.frame)
            .shown(Section::Anchor, "")
            .help("The anchor and axes in the body's bone.");
        [frame].into_iter().chain(self.settings.properties()).collect()
    }
}

impl JointSettings {
    /// The properties that joints and control joints share.
    pub(crate) fn properties(&mut self) -> Vec<Property<'_>> {
        let (linear, angular) = (Springs::linear(self.springs), Springs::angular(self.springs));
        let linear_drives = self.linear_drives.each_mut().map(|drive| linear.drive(drive));
        let twist = Accessor::Twist { motion: &mut self.twist, centre: &mut self.twist_centre };
        vec![
            Property::new("linear", Accessor::Motions(&mut self.linear, &["Slide X", "Slide Y", "Slide Z"]))
                .range(0.0..=1e3, Unit::METRES)
                .subject("linear extent")
                .shown(Section::Limits, "")
                .shown_last()
                .help("Sliding along the parent frame's X, Y and Z: locked, free, or how far either way."),
            Property::new("swing", Accessor::Motions(&mut self.swing, &["Swing Y", "Swing Z"]))
                .range(0.0..=PI, Unit::DEGREES)
                .shown(Section::Limits, "")
                .help(
                    "Swing about Y and Z: locked, free, or the cone's half angle. A hinge has both locked.",
                ),
            Property::new("swing_shape", Accessor::Choice(&mut self.swing_shape))
                .shown(Section::Limits, "Swing shape")
                .help("Two limited swings make an elliptical cone, or a pyramid in which each has its whole range."),
            Property::new("twist", twist)
                .range(0.0..=PI, Unit::DEGREES)
                .shown(Section::Limits, "Twist")
                .help("Rotation about X, which is a hinge's angle: locked, free, or limited to a range."),
            Property::new("friction", &mut self.friction)
                .range(FORCE, Unit::NEWTON_METRES.with_step(0.001))
                .shown(Section::Holding, "Friction")
                .help("A torque against any rotation. Piles need a little to fall asleep."),
            Property::new("damping", &mut self.damping)
                .range(FORCE, Unit::load("N m s/rad").with_step(0.001))
                .shown(Section::Tissue, "Damping")
                .help("A torque against the speed of any rotation. Unlike a body's damping, it keeps momentum."),
            Property::new("resistance", &mut self.resistance)
                .range(FORCE, Unit::NEWTON_METRES)
                .shown(Section::Tissue, "Resistance")
                .help("The torque that pushes back at an angular limit. It starts half way there from the rest pose."),
            Property::new("break_force", optional(&mut self.break_force, "Breaks by force", 5000.0))
                .range(BREAKING_LOAD, Unit::NEWTONS.with_step(1.0))
                .shown(Section::Holding, "Break force")
                .help("The force, averaged over a sixtieth of a second, that breaks the joint."),
            Property::new("break_torque", optional(&mut self.break_torque, "Breaks by torque", 500.0))
                .range(BREAKING_LOAD, Unit::NEWTON_METRES.with_step(0.1))
                .shown(Section::Holding, "Break torque")
                .help("The torque, averaged over a sixtieth of a second, that breaks the joint."),
            Property::new(
                "projection",
                optional_group(&mut self.projection, Tolerance::default(), tolerance),
            )
            .shown(Section::Holding, "Projection")
            .help("Errors are projected out and add no velocity. Off, the joint is springier."),
            spring_kind("springs", &mut self.springs).shown(Section::AngularDrive, "Springs"),
            Property::new("linear_limit", linear.limit(&mut self.linear_limit))
                .shown(Section::LinearLimit, "")
                .help("What happens at the linear limits."),
            Property::new("swing_limit", angular.limit(&mut self.swing_limit))
                .shown(Section::SwingLimit, "")
                .help("What happens at the swing limits."),
            Property::new("twist_limit", angular.limit(&mut self.twist_limit))
                .shown(Section::TwistLimit, "")
                .help("What happens at the twist limits."),
            Property::new("linear_drive", Accessor::LinearDrives(linear_drives))
                .subject("linear drive")
                .shown(Section::LinearDrives, "")
                .help("A drive along an axis of the parent frame."),
            Property::new("angular_drive", Accessor::AngularDrive(&mut self.angular_drive, angular.kind))
                .shown(Section::AngularDrive, "Mode")
                .help("Along the shortest arc, or the swing and the twist separately."),
            Property::new("target", &mut self.target)
                .shown(Section::DriveTarget, "Target")
                .help("Where the drives pull the child frame, in the parent frame."),
            Property::new("target_velocity", &mut self.target_velocity)
                .range(FINITE, Unit::METRES_PER_SECOND)
                .shown(Section::DriveTarget, "Target velocity")
                .help("The velocity that the drives damp toward, in the parent frame."),
            Property::new("target_spin", &mut self.target_spin)
                .range(FINITE, Unit::DEGREES_PER_SECOND)
                .shown(Section::DriveTarget, "Target spin")
                .help("The angular velocity that the drives damp toward, in the parent frame."),
        ]
    }
}

/// The second property of an [`Accessor::Twist`].
pub(crate) fn twist_centre(centre: &mut f32) -> Property<'_> {
    Property::new("twist_centre", centre)
        .range(-TAU..=TAU, Unit::DEGREES)
        .label("Twist centre")
        .help("The middle of the twist range.")
}

fn tendon(tendon: &mut Tendon) -> Vec<Property<'_>> {
    vec![
        Property::new("reach", &mut tendon.reach).range(-PI..=PI, Unit::DEGREES).label("Reach").help(
            "The twist and swings from the rest pose at which it is taut, while the next joint is at rest.",
        ),
        Property::new("ratio", &mut tendon.ratio)
            .range(-10.0..=10.0, Unit::NONE)
            .label("Ratio")
            .help("The reach that it gains for each degree that the next joint turns from rest."),
        Property::new("stiffness", &mut tendon.stiffness)
            .range(FORCE, Unit::load("N m/rad"))
            .label("Stiffness")
            .help("The torque for each radian beyond its reach."),
        Property::new("stride", &mut tendon.stride).range(0.0..=TAU, Unit::DEGREES).label("Stride").help(
            "How far this joint and its twin turn apart, the way of their reaches, before they resist.",
        ),
        Property::new("stride_stiffness", &mut tendon.stride_stiffness)
            .range(FORCE, Unit::load("N m/rad²"))
            .label("Stride stiffness")
            .help("The torque for the square of the radians beyond that stride."),
    ]
}

fn tolerance(tolerance: &mut Tolerance) -> Vec<Property<'_>> {
    vec![
        Property::new("linear", &mut tolerance.linear)
            .range(NOT_NEGATIVE, Unit::METRES)
            .subject("the linear tolerance of projection")
            .label("Linear tolerance")
            .help("Smaller errors are left alone."),
        Property::new("angular", &mut tolerance.angular)
            .range(NOT_NEGATIVE, Unit::DEGREES)
            .subject("the angular tolerance of projection")
            .label("Angular tolerance")
            .help("Smaller errors are left alone."),
    ]
}

fn spring_kind<'a>(name: &'static str, kind: &'a mut SpringKind) -> Property<'a> {
    Property::new(name, Accessor::Choice(kind)).help(
        "An acceleration spring moves a light and a heavy limb alike, and its damping of 1 is critical.",
    )
}

impl AngularDrive {
    /// The drives of its current mode.
    pub(crate) fn properties(&mut self, kind: SpringKind) -> Vec<Property<'_>> {
        let row = |name, label, drive| {
            let members = Accessor::Group(Springs::angular(kind).drive(drive));
            Property::new(name, members).subject("angular drive").label(label)
        };
        match self {
            Self::Slerp(slerp) => {
                vec![row("slerp_drive", "", slerp).help("Turns toward the target along the shortest arc.")]
            }
            Self::SwingTwist { swing, twist } => vec![
                row("swing_drive", "Swing", swing).help("Points X where the target's X points."),
                row("twist_drive", "Twist", twist).help("Turns about X toward the target."),
            ],
        }
    }

    /// The same drive in the slerp mode, and in the swing and twist mode.
    pub(crate) fn modes(self) -> [Self; 2] {
        let [twist, swing, _] = self.per_axis();
        [Self::Slerp(swing), Self::SwingTwist { swing, twist }]
    }
}

/// What decides the units of a drive or a limit.
#[derive(Clone, Copy)]
struct Springs {
    kind: SpringKind,
    is_angular: bool,
}

impl Springs {
    fn linear(kind: SpringKind) -> Self {
        Self { kind, is_angular: false }
    }

    fn angular(kind: SpringKind) -> Self {
        Self { kind, is_angular: true }
    }

    fn limit(self, limit: &mut LimitResponse) -> Accessor<'_> {
        let is_soft = limit.soft.is_some();
        let initial = match self.kind {
            SpringKind::Force => Spring::new(200.0, 5.0),
            SpringKind::Acceleration => Spring::new(400.0, 1.0),
        };
        let speed = if self.is_angular { Unit::DEGREES_PER_SECOND } else { Unit::METRES_PER_SECOND };
        Accessor::Group(vec![
            Property::new("soft", optional_group(&mut limit.soft, initial, move |soft| self.spring(soft)))
                .label("Soft")
                .help("Makes the limit a spring that can be pressed past."),
            Property::new("restitution", &mut limit.restitution)
                .range(FRACTION, Unit::NONE)
                .label("Restitution")
                .hidden_if(is_soft)
                .help("The fraction of its speed that the joint rebounds with from a hard limit."),
            Property::new("bounce_threshold", &mut limit.bounce_threshold)
                .range(NOT_NEGATIVE, speed)
                .label("Bounce threshold")
                .hidden_if(is_soft)
                .help("The lowest speed that rebounds."),
            Property::new("active_ratio", &mut limit.active_ratio)
                .range(FRACTION, Unit::NONE)
                .label("Active ratio")
                .help("The fraction of the range at which a spring starts, or a hard limit starts to brake."),
        ])
    }

    fn drive(self, drive: &mut Drive) -> Vec<Property<'_>> {
        let (unit, initial) =
            if self.is_angular { (Unit::NEWTON_METRES, 100.0) } else { (Unit::NEWTONS, 1e3) };
        let mut rows = self.spring(&mut drive.spring);
        rows.push(
            Property::new("max_force", optional(&mut drive.max_force, "Has a maximum", initial))
                .range(FORCE, unit)
                .label("Maximum")
                .help("The most that the drive can exert."),
        );
        rows
    }

    fn spring(self, spring: &mut Spring) -> Vec<Property<'_>> {
        let [stiffness, damping] = match (self.kind, self.is_angular) {
            (SpringKind::Acceleration, _) => ["/s²", ""],
            (SpringKind::Force, true) => ["N m/rad", "N m s/rad"],
            (SpringKind::Force, false) => ["N/m", "N s/m"],
        };
        vec![
            Property::new("stiffness", &mut spring.stiffness)
                .range(FORCE, Unit::load(stiffness))
                .label("Stiffness")
                .help("The pull for each radian or metre. The unit depends on the kind of spring."),
            Property::new("damping", &mut spring.damping)
                .range(FORCE, Unit::load(damping))
                .label("Damping")
                .help("The resistance to speed. The unit depends on the kind of spring."),
        ]
    }
}

fn optional<'a>(value: &'a mut Option<f32>, toggle: &'static str, initial: f32) -> Accessor<'a> {
    Accessor::Optional(OptionalNumber { value, toggle, initial })
}

macro_rules! choices {
    ($($type:ty { $($variant:ident: $name:literal, $label:literal;)+ })*) => {$(
        impl Choice for $type {
            fn names(&self) -> &'static [&'static str] {
                &[$($name),+]
            }

            fn labels(&self) -> &'static [&'static str] {
                &[$($label),+]
            }

            fn index(&self) -> usize {
                let name = match self { $(Self::$variant => $name),+ };
                self.names().iter().take_while(|&&other| other != name).count()
            }

            fn select(&mut self, index: usize) {
                *self = [$(Self::$variant),+][index];
            }
        }
    )*};
}

// Each variant's name in files, and its label in the editor.
choices! {
    SpringKind { Force: "force", "force"; Acceleration: "acceleration", "acceleration"; }
    SwingShape { Cone: "cone", "cone"; Pyramid: "pyramid", "pyramid"; }
    OnActivation { Keep: "keep", "keep"; Stiff: "stiff", "set stiff"; Broken: "broken", "break off"; }
    ControlTarget { Bone: "bone", "its bone"; World: "world", "the world"; }
}
