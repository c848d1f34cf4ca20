//! Conditions a rig, so that the solver holds it together and it comes to rest.

use super::body::DEFAULT_SLEEP_THRESHOLD;
use super::{Joint, Rig};
use crate::error::{Result, check_range};

/// Per second. A head or a forearm that rocked on would keep its ragdoll awake.
const ROLLING_DAMPING: f32 = 2.0;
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
/// With more, a long root would roll on for longer, and keep a pile awake.
const ROOT_INERTIA_FLOOR: f32 = 0.1;
/// The most loaded joint's friction, as a fraction of the torque that holds its limb out level.
const FRICTION_SHARE: f32 = 0.022;
/// The same for its resistance at a limit.
const RESISTANCE_SHARE: f32 = 0.8;
/// Of a limb that hangs and swings. With more, the fallen ooze on for seconds.
const DAMPING_RATIO: f32 = 0.07;
pub(super) const GRAVITY: f32 = 9.81;
/// Bodies nearer than this at rest, as a fraction of the rig's size, count as touching.
pub(super) const TOUCHING: f32 = 0.005;

/// What a joint carries.
#[derive(Clone, Copy)]
pub(crate) struct LimbLoad {
    /// That holds its limb out level.
    pub(crate) torque: f32,
    inertia: f32,
}

impl Rig {
    /// Conditions it as a fitted rig is. Light bodies are made heavier, keeping the total; inertias and the joints'
    /// friction, damping and resistance are raised where they are too low; and pairs that touch at rest are excluded.
    pub fn condition(&mut self) -> Result<()> {
        self.validate()?;
        self.balance_masses();
        self.stabilize();
        self.exclude_overlaps();
        Ok(())
    }

    /// Rescales every body to this total, in kilograms, in its presets too. Passive torques keep in proportion.
    pub fn set_mass(&mut self, total: f32) -> Result<()> {
        check_range("total_mass", total, 1e-3..=1e9)?;
        let scale = total / self.mass();
        let (mut bodies, mut joints) = (Vec::from_iter(&mut self.bodies), Vec::from_iter(&mut self.joints));
        for preset in &mut self.presets {
            bodies.extend(preset.bodies.iter_mut().map(|entry| &mut entry.1));
            joints.extend(preset.joints.iter_mut().map(|entry| &mut entry.1));
        }
        bodies.into_iter().for_each(|body| body.mass = (body.mass * scale).max(1e-6));
        joints.into_iter().for_each(|joint| joint.scale_passive_torques(scale));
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

    /// Takes away the light damping that a new body has, which would drag against empty space.
    pub(crate) fn remove_drag(&mut self) {
        self.bodies.iter_mut().for_each(|body| (body.linear_damping, body.angular_damping) = (0.0, 0.0));
    }

    /// Raises inertia and the joints' passive torques to suit the masses, which stay as they are.
    pub(crate) fn stabilize(&mut self) {
        let before: Vec<f32> = self.bodies.iter().map(|body| body.inertia().max_element()).collect();
        let mut moments = before.clone();
        self.raise_to(&mut moments, |around| around[0] / INERTIA_RATIO);
        let ([least, most], size) = (DEFAULT_SIZES, self.size());
        let slowness = (size / size.clamp(least, most)).sqrt().clamp(0.1, 10.0);
        for (index, body) in self.bodies.iter_mut().enumerate() {
            body.rolling_damping = body.rolling_damping.max(ROLLING_DAMPING / slowness);
            if body.sleep_threshold == DEFAULT_SLEEP_THRESHOLD {
                body.sleep_threshold *= slowness;
            }
            let is_limb = self.joints.iter().any(|joint| joint.child == index);
            body.inertia_floor =
                body.inertia_floor.max(if is_limb { INERTIA_FLOOR } else { ROOT_INERTIA_FLOOR });
            body.inertia_scale = (body.inertia_scale * moments[index] / before[index]).min(1e6);
        }
        let loads = self.limb_loads();
        let greatest = loads.iter().map(|load| load.torque).fold(f32::MIN_POSITIVE, f32::max);
        for (Joint { settings, .. }, load) in self.joints.iter_mut().zip(loads) {
            // With torques proportional to load, a wrist would let the hand rock for seconds.
            let scale = greatest * (load.torque / greatest).sqrt().sqrt().powi(3);
            settings.friction = settings.friction.max(FRICTION_SHARE * scale);
            settings.resistance = settings.resistance.max(RESISTANCE_SHARE * scale);
            settings.damping = settings.damping.max(2.0 * DAMPING_RATIO * (load.inertia * scale).sqrt());
        }
    }

    /// For each joint.
    pub(crate) fn limb_loads(&self) -> Vec<LimbLoad> {
        let capsules: Vec<_> = self.bodies.iter().map(|body| body.capsule_at(body.rest)).collect();
        let load = |joint: &Joint| {
            let (beyond, pivot) =
                (self.chain(joint.child), self.bodies[joint.child].rest * joint.child_frame);
            let mut sides = [LimbLoad { torque: 0.0, inertia: 0.0 }; 2];
            for (body, &([a, b], radius)) in capsules.iter().enumerate() {
                let (arm, mass) =
                    (a.midpoint(b).distance(pivot.position).max(radius), self.bodies[body].mass);
                let side = &mut sides[usize::from(beyond.contains(&body))];
                side.torque += GRAVITY * mass * arm;
                side.inertia += mass * arm * arm;
            }
            // The lighter side is the one that moves, and on a snake that is the root's.
            sides[usize::from(sides[1].torque < sides[0].torque)]
        };
        self.joints.iter().map(load).collect()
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
