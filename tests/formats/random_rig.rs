//! Valid rigs in which every setting is drawn from a seed.

use std::f32::consts::PI;

use throng::geometry::{CollisionFilter, Pose, Shape};
use throng::glam::{Quat, Vec3};
use throng::rig::{
    AngularDrive, Body, Collider, ControlJoint, ControlTarget, Drive, Joint, JointSettings, LimitResponse,
    Motion, OnActivation, Preset, Rig, Spring, SpringKind, SwingShape, Tendon, Tolerance,
};

const NAMES: [&str; 8] =
    ["hips", "<script>", "a \"b\" & 'c'", " é 骨 ", "=1+1", "tab\tand\r\nline", "none", "-->"];

struct Dice(u64);

pub fn random_rig(seed: u64) -> Rig {
    let mut dice = Dice(seed);
    let count = 2 + dice.below(NAMES.len() - 1);
    let bodies = NAMES[..count].iter().map(|name| dice.body(name)).collect();
    let joints = (0..dice.below(8)).map(|_| dice.pair(count)).collect::<Vec<_>>();
    let mut rig = Rig::new(bodies, joints.into_iter().map(|pair| dice.joint(pair)).collect());
    rig.exclusions = (0..dice.below(4)).map(|_| dice.pair(count)).collect();
    for name in &NAMES[..dice.below(4)] {
        let mut changed = rig.clone();
        for body in &mut changed.bodies {
            if dice.flip() {
                let old = std::mem::replace(body, dice.body(&body.bone.clone()));
                body.colliders = old.colliders;
                body.colliders.iter_mut().for_each(|collider| collider.filter = dice.filter());
            }
        }
        for joint in &mut changed.joints {
            if dice.flip() {
                *joint = dice.joint([joint.parent, joint.child]);
            }
        }
        rig.presets.push(Preset::between(*name, &rig, &changed));
    }
    rig
}

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn flip(&mut self) -> bool {
        self.below(2) == 0
    }

    fn within(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.flip().then(|| make(self))
    }

    fn pair(&mut self, count: usize) -> [usize; 2] {
        let first = self.below(count);
        [first, (first + 1 + self.below(count - 1)) % count]
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.within(-1.0, 1.0)))
    }

    fn pose(&mut self) -> Pose {
        self.maybe(|dice| Pose::new(dice.vector(), Quat::from_scaled_axis(3.0 * dice.vector())))
            .unwrap_or_default()
    }

    fn filter(&mut self) -> CollisionFilter {
        let own = self.maybe(|dice| CollisionFilter::new(dice.below(999) as u32, !(dice.below(999) as u32)));
        own.unwrap_or(CollisionFilter::PRESETS[self.below(CollisionFilter::PRESETS.len())].1)
    }

    fn collider(&mut self) -> Collider {
        let [radius, half_length] = [(); 2].map(|()| self.within(0.01, 0.5));
        let shape = match self.below(5) {
            0 => Shape::Sphere { radius },
            1 => Shape::Capsule { half_length, radius },
            2 => Shape::Cylinder { half_length, radius },
            3 => Shape::Box { half_extents: self.vector().abs() + 0.01 },
            _ => Shape::hull(&[(); 12].map(|()| self.vector())).unwrap().scaled(radius),
        };
        let mut collider = Collider::new(shape, self.pose());
        collider.material.friction = self.maybe(|dice| dice.within(0.0, 2.0));
        collider.material.restitution = self.within(0.0, 1.0);
        (collider.density, collider.filter) = (self.within(1.0, 9e3), self.filter());
        collider
    }

    fn body(&mut self, name: &str) -> Body {
        let [colliders, hit, cloth] = [(); 3].map(|()| (0..self.below(3)).map(|_| self.collider()).collect());
        let mut body = Body::of_colliders(name, self.pose(), colliders);
        (body.hit_colliders, body.cloth_colliders) = (hit, cloth);
        body.mass = self.within(-5.0, 8.0).exp();
        (body.pinned, body.simulate) = (self.flip(), self.flip());
        [body.inertia_scale, body.inertia_floor, body.linear_damping] =
            [(); 3].map(|()| self.within(0.1, 1.0));
        [body.angular_damping, body.sleep_threshold, body.damage_multiplier] = self.vector().abs().to_array();
        [body.min_position_iterations, body.min_velocity_iterations] = [(); 2].map(|()| self.below(9) as u32);
        body.rolling_damping = self.within(0.0, 9.0);
        body.control = self.maybe(|dice| {
            let mut control = ControlJoint::new([ControlTarget::Bone, ControlTarget::World][dice.below(2)]);
            (control.frame, control.settings) = (dice.pose(), dice.maybe(Self::settings).unwrap_or_default());
            control
        });
        body
    }

    fn joint(&mut self, [parent, child]: [usize; 2]) -> Joint {
        let mut joint = Joint::ball(parent, child, self.pose(), self.pose());
        (joint.settings, joint.motor, joint.motor_springs) = (self.settings(), self.drive(), self.springs());
        (joint.tendon, joint.breaks_at_death) =
            (Tendon::new(self.vector(), self.within(0.0, 1.0), self.within(0.0, 99.0)), self.flip());
        (joint.tendon.stride, joint.tendon.stride_stiffness) =
            (self.within(0.0, 3.0), self.within(0.0, 99.0));
        (joint.collide, joint.parent_dominates) = (self.flip(), self.flip());
        [joint.mass_scale, joint.inertia_scale] = [(); 2].map(|()| [(); 2].map(|()| self.within(0.0, 2.0)));
        joint.on_activation = [OnActivation::Keep, OnActivation::Stiff, OnActivation::Broken][self.below(3)];
        joint
    }

    fn springs(&mut self) -> SpringKind {
        [SpringKind::Force, SpringKind::Acceleration][self.below(2)]
    }

    fn motion(&mut self) -> Motion {
        [Motion::Locked, Motion::Free, Motion::Limited(self.within(0.0, PI))][self.below(3)]
    }

    fn drive(&mut self) -> Drive {
        let mut drive =
            self.maybe(|dice| Drive::new(dice.within(0.0, 1e10), dice.within(0.0, 1e-5))).unwrap_or_default();
        drive.max_force = self.maybe(|dice| dice.within(0.0, 100.0));
        drive
    }

    fn limit(&mut self) -> LimitResponse {
        let mut limit = LimitResponse::default();
        limit.soft = self.maybe(|dice| Spring::new(dice.within(0.0, 99.0), dice.within(0.0, 9.0)));
        limit.restitution = if limit.soft.is_some() { 0.0 } else { self.within(0.0, 1.0) };
        (limit.bounce_threshold, limit.active_ratio) = (self.within(0.0, 9.0), self.within(0.0, 1.0));
        limit
    }

    fn settings(&mut self) -> JointSettings {
        let mut settings = JointSettings::default();
        (settings.linear, settings.swing) =
            ([(); 3].map(|()| self.motion()), [(); 2].map(|()| self.motion()));
        (settings.twist, settings.twist_centre) = (self.motion(), self.within(-PI, PI));
        if self.flip() {
            let [least, most] = [(); 2].map(|()| (self.below(180) as f32).to_radians());
            settings.set_twist(-least, most);
        }
        settings.swing_shape = if self.flip() { SwingShape::Pyramid } else { SwingShape::Cone };
        [settings.linear_limit, settings.swing_limit, settings.twist_limit] = [(); 3].map(|()| self.limit());
        [settings.break_force, settings.break_torque] =
            [(); 2].map(|()| self.maybe(|dice| dice.within(1.0, 1e4)));
        settings.projection = self.maybe(|dice| {
            let mut tolerance = Tolerance::default();
            [tolerance.linear, tolerance.angular, _] = dice.vector().abs().to_array();
            tolerance
        });
        (settings.friction, settings.springs) = (self.within(0.0, 3.0), self.springs());
        (settings.damping, settings.resistance) = (self.within(0.0, 3.0), self.within(0.0, 99.0));
        settings.linear_drives = [(); 3].map(|()| self.drive());
        settings.angular_drive = match self.flip() {
            true => AngularDrive::Slerp(self.drive()),
            false => AngularDrive::SwingTwist { swing: self.drive(), twist: self.drive() },
        };
        (settings.target, settings.target_velocity, settings.target_spin) =
            (self.pose(), self.vector(), self.vector());
        settings
    }
}
