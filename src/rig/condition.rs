//! Conditions a rig, so that the solver holds it together and it comes to rest.

use super::body::DEFAULT_SLEEP_THRESHOLD;
use super::{Joint, Rig};
use crate::error::{Result, check_range};

/// Per second. Flesh does not roll freely, and a head or a forearm that rocks on would keep a pile awake.
const ANGULAR_DAMPING: f32 = 4.0;
/// Metres. A rig of another size falls slower or faster, and its damping and sleep threshold keep pace.
const DEFAULT_SIZES: [f32; 2] = [1.0, 3.0];
/// The most that a body outweighs one jointed to it. At 100, a joint opens by centimetres on impact.
const MASS_RATIO: f32 = 6.0;
/// The most that any body outweighs any other, since it may come to lie on it.
const WHOLE_RATIO: f32 = 40.0;
/// The most that a body is outweighed on two sides at once.
const BRIDGE_RATIO: f32 = 2.0;
/// The most that a body's largest moment of inertia exceeds that of one jointed to it.
const INERTIA_RATIO: f32 = 12.0;
/// Keeps thin limbs inside their twist limits.
const INERTIA_FLOOR: f32 = 0.5;
/// With more for the damping to act on, a long root would roll off a pile as if in syrup, and keep it awake.
const ROOT_INERTIA_FLOOR: f32 = 0.1;
/// The most loaded joint's friction, as a fraction of the torque that holds its limb out level.
const FRICTION_SHARE: f32 = 0.011;
const GRAVITY: f32 = 9.81;
/// Bodies nearer than this at rest, as a fraction of the rig's size, count as touching.
pub(super) const TOUCHING: f32 = 0.005;

impl Rig {
    /// Conditions it as a fitted rig is. Light bodies are made heavier, keeping the total; inertias, damping and
    /// joint friction are raised where they are too low; and pairs that touch at rest are excluded.
    pub fn condition(&mut self) -> Result<()> {
        self.validate()?;
        self.balance_masses();
        self.stabilize();
        self.exclude_overlaps();
        Ok(())
    }

    /// Rescales every body to this total, in kilograms, in its presets too. Joint friction keeps in proportion.
    pub fn set_mass(&mut self, total: f32) -> Result<()> {
        check_range("total_mass", total, 1e-3..=1e9)?;
        let scale = total / self.mass();
        let (mut bodies, mut joints) = (Vec::from_iter(&mut self.bodies), Vec::from_iter(&mut self.joints));
        for preset in &mut self.presets {
            bodies.extend(preset.bodies.iter_mut().map(|entry| &mut entry.1));
            joints.extend(preset.joints.iter_mut().map(|entry| &mut entry.1));
        }
        bodies.into_iter().for_each(|body| body.mass = (body.mass * scale).max(1e-6));
        joints.into_iter().for_each(|joint| joint.settings.friction *= scale);
        Ok(())
    }

    /// Raises light bodies toward their neighbours, keeping the total.
    pub(super) fn balance_masses(&mut self) {
        let total = self.mass();
        let lightest = self.bodies.iter().map(|body| body.mass).fold(0.0, f32::max) / WHOLE_RATIO;
        let mut masses: Vec<f32> = self.bodies.iter().map(|body| body.mass.max(lightest)).collect();
        self.raise_to(&mut masses, |around| {
            let second = around.get(1).map_or(0.0, |mass| mass / BRIDGE_RATIO);
            second.max(around[0] / MASS_RATIO)
        });
        let scale = total / masses.iter().sum::<f32>();
        self.bodies.iter_mut().zip(masses).for_each(|(body, mass)| body.mass = (mass * scale).max(1e-6));
    }

    /// Raises inertia, damping and joint friction to suit the masses, which stay as they are.
    pub(crate) fn stabilize(&mut self) {
        let before: Vec<f32> = self.bodies.iter().map(|body| body.inertia().max_element()).collect();
        let mut moments = before.clone();
        self.raise_to(&mut moments, |around| around[0] / INERTIA_RATIO);
        let ([least, most], size) = (DEFAULT_SIZES, self.size());
        let slowness = (size / size.clamp(least, most)).sqrt().clamp(0.1, 10.0);
        for (index, body) in self.bodies.iter_mut().enumerate() {
            body.angular_damping = body.angular_damping.max(ANGULAR_DAMPING / slowness);
            if body.sleep_threshold == DEFAULT_SLEEP_THRESHOLD {
                body.sleep_threshold *= slowness;
            }
            let is_limb = self.joints.iter().any(|joint| joint.child == index);
            body.inertia_floor =
                body.inertia_floor.max(if is_limb { INERTIA_FLOOR } else { ROOT_INERTIA_FLOOR });
            body.inertia_scale = (body.inertia_scale * moments[index] / before[index]).min(1e6);
        }
        let torques = self.holding_torques();
        let greatest = torques.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for (joint, torque) in self.joints.iter_mut().zip(torques) {
            // With friction proportional to load, a wrist would let the hand rock for seconds.
            let friction = FRICTION_SHARE * greatest * (torque / greatest).sqrt().sqrt().powi(3);
            joint.settings.friction = joint.settings.friction.max(friction);
        }
    }

    /// For each joint, the torque that holds its limb out level.
    fn holding_torques(&self) -> Vec<f32> {
        let capsules: Vec<_> = self.bodies.iter().map(|body| body.capsule_at(body.rest)).collect();
        let torque = |joint: &Joint| {
            let (beyond, pivot) =
                (self.chain(joint.child), self.bodies[joint.child].rest * joint.child_frame);
            let mut sides = [0.0; 2];
            for (body, &([a, b], radius)) in capsules.iter().enumerate() {
                let arm = a.midpoint(b).distance(pivot.position).max(radius);
                sides[usize::from(beyond.contains(&body))] += GRAVITY * self.bodies[body].mass * arm;
            }
            // The lighter side is the one that moves, and on a snake that is the root's.
            f32::min(sides[0], sides[1])
        };
        self.joints.iter().map(torque).collect()
    }

    /// Excludes the pairs that would collide, and that touch at rest.
    pub(crate) fn exclude_overlaps(&mut self) {
        let near = TOUCHING * self.size();
        let touches = |&[a, b]: &[usize; 2]| {
            let [first, second] = [a, b].map(|body| &self.bodies[body]);
            self.collides([a, b]) && first.gap(first.rest, second, second.rest) < near
        };
        let touching: Vec<[usize; 2]> = self.pairs().filter(touches).collect();
        self.exclusions.extend(touching);
    }

    /// Raises each body's value to the minimum that `least` computes from its neighbours' values, largest first.
    fn raise_to(&self, values: &mut [f32], least: impl Fn(&[f32]) -> f32) {
        let neighbours = self.neighbours();
        // A rise travels at least one joint in a pass.
        for _ in 1..values.len() {
            for (body, neighbours) in neighbours.iter().enumerate().filter(|entry| !entry.1.is_empty()) {
                let mut around: Vec<f32> = neighbours.iter().map(|&other| values[other]).collect();
                around.sort_by(|a, b| b.total_cmp(a));
                values[body] = values[body].max(least(&around));
            }
        }
    }
}
