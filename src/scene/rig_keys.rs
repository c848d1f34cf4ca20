//! The keys of `[[crowd.body]]` and `[[crowd.joint]]`, and what each sets. A key that is left out changes nothing.

use serde::Deserialize;

use super::collider_keys::ColliderTable;
use super::joint_parts::{
    DriveTable, Frame, Freedom, LimitTable, RADIANS_IN_A_DEGREE, ToleranceTable, Twist, set,
};
use super::numbers::{Each, Finite, NotNegative, OneOrMore, Positive, Share, Span, Switch, Vector};
use super::surface::table_with_surface;
use super::tables::Keyed;
use super::wording::first_fault;
use crate::geometry::Pose;
use crate::rig::{
    AngularDrive, Body, ControlTarget, Joint, JointSettings, Motion, OnActivation, SpringKind, Tolerance,
};

table_with_surface! {
    #[derive(PartialEq)]
    BodyTable {
        pub(super) bone: OneOrMore<String>,
        pub(super) chain: OneOrMore<String>,
        pub(super) preset: Option<String>,
        mass: Option<Positive>,
        pinned: Option<bool>,
        inertia_scale: Option<Positive>,
        inertia_floor: Option<Share>,
        linear_damping: Option<NotNegative>,
        angular_damping: Option<NotNegative>,
        sleep_threshold: Option<NotNegative>,
        min_position_iterations: Option<u32>,
        min_velocity_iterations: Option<u32>,
        simulate: Option<bool>,
        pub(super) damage_multiplier: Option<NotNegative>,
        pub(super) exclude: OneOrMore<String>,
        pub(super) collider: Option<Vec<Keyed<ColliderTable>>>,
        pub(super) hit_collider: Option<Vec<Keyed<ColliderTable>>>,
        pub(super) cloth_collider: Option<Vec<Keyed<ColliderTable>>>,
    }
}

impl BodyTable {
    pub(super) fn sets_nothing(&self) -> bool {
        let Self { bone, chain, preset, .. } = self.clone();
        *self == Self { bone, chain, preset, ..Self::default() }
    }

    pub(super) fn apply(&self, body: &mut Body) {
        set(&mut body.mass, self.mass.map(f32::from));
        set(&mut body.pinned, self.pinned);
        set(&mut body.inertia_scale, self.inertia_scale.map(f32::from));
        set(&mut body.inertia_floor, self.inertia_floor.map(f32::from));
        set(&mut body.linear_damping, self.linear_damping.map(f32::from));
        set(&mut body.angular_damping, self.angular_damping.map(f32::from));
        set(&mut body.sleep_threshold, self.sleep_threshold.map(f32::from));
        set(&mut body.min_position_iterations, self.min_position_iterations);
        set(&mut body.min_velocity_iterations, self.min_velocity_iterations);
        set(&mut body.simulate, self.simulate);
        set(&mut body.damage_multiplier, self.damage_multiplier.map(f32::from));
        for collider in &mut body.colliders {
            self.surface().apply(&mut collider.material, &mut collider.filter);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct JointTable {
    pub(super) bone: OneOrMore<String>,
    pub(super) chain: OneOrMore<String>,
    pub(super) preset: Option<String>,
    pub(super) parent: Option<String>,
    pub(super) to: Option<ControlTarget>,
    pub(super) point: Option<Vector>,
    parent_frame: Option<Keyed<Frame>>,
    child_frame: Option<Keyed<Frame>>,
    collide: Option<bool>,
    mass_scale: Option<Each<NotNegative, 2>>,
    inertia_scale: Option<Each<NotNegative, 2>>,
    parent_dominates: Option<bool>,
    on_activation: Option<OnActivation>,
    motor: Option<Keyed<DriveTable>>,
    motor_springs: Option<SpringKind>,
    linear: Option<Each<Freedom, 3>>,
    swing: Option<Each<Freedom, 2>>,
    twist: Option<Twist>,
    twist_centre: Option<Finite>,
    linear_limit: Option<Keyed<LimitTable>>,
    swing_limit: Option<Keyed<LimitTable>>,
    twist_limit: Option<Keyed<LimitTable>>,
    friction: Option<NotNegative>,
    break_force: Option<Switch<Positive>>,
    break_torque: Option<Switch<Positive>>,
    projection: Option<Switch<Keyed<ToleranceTable>>>,
    springs: Option<SpringKind>,
    linear_drive: Option<Each<Keyed<DriveTable>, 3>>,
    slerp_drive: Option<Keyed<DriveTable>>,
    swing_drive: Option<Keyed<DriveTable>>,
    twist_drive: Option<Keyed<DriveTable>>,
    target: Option<Keyed<Frame>>,
    target_velocity: Option<Vector>,
    target_spin: Option<Vector>,
}

impl JointTable {
    pub(super) fn sets_nothing(&self) -> bool {
        let Self { bone, chain, preset, .. } = self.clone();
        *self == Self { bone, chain, preset, ..Self::default() }
    }

    /// A key that the table's other keys make useless, and why.
    pub(super) fn fault(&self) -> Option<(&'static str, &'static str)> {
        let of_two_bodies = [
            ("parent", self.parent.is_some()),
            ("parent_frame", self.parent_frame.is_some()),
            ("collide", self.collide.is_some()),
            ("mass_scale", self.mass_scale.is_some()),
            ("inertia_scale", self.inertia_scale.is_some()),
            ("parent_dominates", self.parent_dominates.is_some()),
            ("on_activation", self.on_activation.is_some()),
            ("motor", self.motor.is_some()),
            ("motor_springs", self.motor_springs.is_some()),
        ]
        .map(|(key, is_given)| {
            (key, is_given && self.to.is_some(), "would be ignored: only a joint between two bodies has it")
        });
        const TOO_WIDE: &str = "goes more than 180 degrees either way; \"free\" has no limit";
        let is_too_wide =
            |Freedom(motion): Freedom| matches!(motion, Motion::Limited(degrees) if degrees > 180.0);
        let twists_too_far = |twist: Twist| match twist {
            Twist::AboutCentre(freedom) => is_too_wide(freedom),
            Twist::Between(Span([min, max])) => max - min > 360.0,
        };
        let others = [
            ("swing", self.swing.is_some_and(|axes| axes.0.into_iter().any(is_too_wide)), TOO_WIDE),
            ("twist", self.twist.is_some_and(twists_too_far), TOO_WIDE),
            (
                "point",
                self.point.is_some() && self.to != Some(ControlTarget::World),
                "would be ignored: it needs `to = \"world\"`",
            ),
            (
                "point",
                self.point.is_some() && self.preset.is_some(),
                "cannot be part of a preset; give it to the event that switches preset, as `hold`",
            ),
            (
                "twist_centre",
                self.twist_centre.is_some() && matches!(self.twist, Some(Twist::Between(_))),
                "would be ignored: `twist` has its own minimum and maximum",
            ),
            (
                "slerp_drive",
                self.slerp_drive.is_some() && self.swing_drive.or(self.twist_drive).is_some(),
                "cannot be used with `swing_drive` or `twist_drive`",
            ),
        ];
        first_fault(of_two_bodies.into_iter().chain(others))
    }

    pub(super) fn apply(&self, joint: &mut Joint) {
        Frame::apply(self.parent_frame, &mut joint.parent_frame);
        set(&mut joint.collide, self.collide);
        set(&mut joint.mass_scale, self.mass_scale.map(|scales| scales.0.map(f32::from)));
        set(&mut joint.inertia_scale, self.inertia_scale.map(|scales| scales.0.map(f32::from)));
        set(&mut joint.parent_dominates, self.parent_dominates);
        set(&mut joint.on_activation, self.on_activation);
        DriveTable::apply(self.motor, &mut joint.motor);
        set(&mut joint.motor_springs, self.motor_springs);
        self.apply_to_any(&mut joint.child_frame, &mut joint.settings);
    }

    /// The keys that a control joint has too.
    pub(super) fn apply_to_any(&self, child_frame: &mut Pose, settings: &mut JointSettings) {
        Frame::apply(self.child_frame, child_frame);
        self.apply_limits(settings);
        self.apply_drives(settings);
        set(&mut settings.friction, self.friction.map(f32::from));
        set(&mut settings.break_force, self.break_force.map(|force| force.0.map(f32::from)));
        set(&mut settings.break_torque, self.break_torque.map(|torque| torque.0.map(f32::from)));
        let tolerance = |Keyed(table): Keyed<ToleranceTable>| Tolerance {
            linear: table.linear.0,
            angular: table.angular.0.to_radians(),
        };
        set(&mut settings.projection, self.projection.map(|projection| projection.0.map(tolerance)));
    }

    fn apply_limits(&self, settings: &mut JointSettings) {
        let angular = |freedom: Freedom| freedom.motion(RADIANS_IN_A_DEGREE);
        set(&mut settings.linear, self.linear.map(|axes| axes.0.map(|freedom| freedom.motion(1.0))));
        set(&mut settings.swing, self.swing.map(|axes| axes.0.map(angular)));
        set(&mut settings.twist_centre, self.twist_centre.map(|centre| centre.0.to_radians()));
        match self.twist {
            Some(Twist::AboutCentre(freedom)) => settings.twist = angular(freedom),
            Some(Twist::Between(Span([min, max]))) => settings.set_twist(min.to_radians(), max.to_radians()),
            None => {}
        }
        LimitTable::apply(self.linear_limit, &mut settings.linear_limit, 1.0);
        LimitTable::apply(self.swing_limit, &mut settings.swing_limit, RADIANS_IN_A_DEGREE);
        LimitTable::apply(self.twist_limit, &mut settings.twist_limit, RADIANS_IN_A_DEGREE);
    }

    fn apply_drives(&self, settings: &mut JointSettings) {
        set(&mut settings.springs, self.springs);
        for (axis, drive) in settings.linear_drives.iter_mut().enumerate() {
            DriveTable::apply(self.linear_drive.map(|axes| axes.0[axis]), drive);
        }
        let [mut twist, mut swing, _] = settings.angular_drive.per_axis();
        if self.slerp_drive.is_some() {
            DriveTable::apply(self.slerp_drive, &mut swing);
            settings.angular_drive = AngularDrive::Slerp(swing);
        } else if self.swing_drive.or(self.twist_drive).is_some() {
            DriveTable::apply(self.swing_drive, &mut swing);
            DriveTable::apply(self.twist_drive, &mut twist);
            settings.angular_drive = AngularDrive::SwingTwist { swing, twist };
        }
        Frame::apply(self.target, &mut settings.target);
        set(&mut settings.target_velocity, self.target_velocity.map(Vector::single));
        set(&mut settings.target_spin, self.target_spin.map(|spin| spin.single() * RADIANS_IN_A_DEGREE));
    }
}
