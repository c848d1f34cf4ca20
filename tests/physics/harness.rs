//! Small worlds, and measures of them that are worked out on the CPU from first principles.

mod seeds;

use std::f32::consts::FRAC_PI_2;
use std::sync::LazyLock;

use throng::character::Character;
use throng::geometry::{Pose, Shape};
use throng::glam::{DVec3, Mat3, Quat, Vec3};
use throng::rig::{Body, Collider, FitOptions, Joint, Rig};
use throng::{BodyState, Event, Quality, RagdollId, RagdollState, Spawn, World, WorldBuilder, WorldSettings};

pub use self::seeds::*;
use crate::kit::PORTABLE_GPU;

pub const G: f32 = 9.81;
pub const QUALITIES: [Quality; 3] = [Quality::Fast, Quality::Default, Quality::High];

pub static MANNEQUIN: LazyLock<Character> = LazyLock::new(Character::mannequin);

pub fn mannequin_rig() -> Rig {
    static RIG: LazyLock<Rig> = LazyLock::new(|| Rig::fit(&MANNEQUIN, &FitOptions::default()).unwrap());
    RIG.clone()
}

pub fn add_events(builder: &mut WorldBuilder, events: Vec<Event>) {
    for event in events {
        builder.add_event(event).unwrap();
    }
}

pub fn body_of<'a>(rig: &'a mut Rig, bone: &str) -> &'a mut Body {
    let body = rig.body_index(bone).unwrap();
    &mut rig.bodies[body]
}

/// The joint that holds a bone to its parent.
pub fn joint_of<'a>(rig: &'a mut Rig, bone: &str) -> &'a mut Joint {
    let body = rig.body_index(bone).unwrap();
    rig.joints.iter_mut().find(|joint| joint.child == body).unwrap()
}

/// A ball of 1 kg and 0.004 kg m² that is jointed at its own centre to a pinned one.
pub fn gimbal(joint: impl FnOnce(Joint) -> Joint) -> Rig {
    let anchor = with(ball("anchor", Vec3::Y, 0.1, 1.0), |body| body.pinned = true);
    let joint = joint(Joint::ball(0, 1, Pose::at(Vec3::NEG_Y), Pose::IDENTITY));
    undamped(Rig::new(vec![anchor, ball("ball", Vec3::ZERO, 0.1, 1.0)], vec![joint]))
}

/// Sets ragdolls apart along X.
pub fn apart(index: usize, spawn: &mut Spawn) {
    spawn.position.x = 8.0 * index as f64;
}

/// The default world, but for sleep, which would hide creep and drift.
pub fn earth() -> WorldSettings {
    with(WorldSettings::default(), |settings| settings.sleep = false)
}

/// Gravity, and no ground.
pub fn sky() -> WorldSettings {
    with(earth(), |settings| settings.ground = false)
}

/// No gravity, and no ground.
pub fn space() -> WorldSettings {
    with(sky(), |settings| settings.gravity = Vec3::ZERO)
}

pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

/// Its joints are left as open as an impact leaves them.
pub fn unprojected(mut rig: Rig) -> Rig {
    rig.joints.iter_mut().for_each(|joint| joint.settings.projection = None);
    rig
}

pub fn undamped(mut rig: Rig) -> Rig {
    for body in &mut rig.bodies {
        (body.linear_damping, body.angular_damping) = (0.0, 0.0);
    }
    rig
}

pub fn ball(name: &str, at: Vec3, radius: f32, mass: f32) -> Body {
    Body::new(name, Pose::at(at), Collider::capsule(Vec3::ZERO, Vec3::ZERO, radius), mass)
}

/// Links of 1 kg in a row along X, each jointed to the one before.
pub fn chain(links: usize, length: f32, radius: f32) -> Rig {
    let link = |index: usize| {
        let capsule = Collider::capsule(Vec3::X * 0.1 * length, Vec3::X * 0.9 * length, radius);
        Body::new(format!("link{index}"), Pose::at(Vec3::X * length * index as f32), capsule, 1.0)
    };
    let joint = |index| {
        Joint::ball(index - 1, index, Pose::at(Vec3::X * length), Pose::IDENTITY)
            .with_swing(0.8, 0.8)
            .with_twist(-0.5, 0.5)
    };
    Rig::new((0..links).map(link).collect(), (1..links).map(joint).collect())
}

/// Lays the reference humanoid on its back, just above the ground.
pub fn lie_down(spawn: &mut Spawn) {
    spawn.rotation *= Quat::from_rotation_x(-FRAC_PI_2);
    spawn.position.y += 0.12;
}

/// A repeatable number in [-1, 1).
pub fn noise(seed: usize) -> f32 {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as f32 / (1 << 23) as f32 - 1.0
}

pub fn noise3(seed: usize) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| noise(3 * seed + axis)))
}

pub fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    0.5 * (values[values.len() / 2] + values[(values.len() - 1) / 2])
}

/// A world, with the rig and scale of each ragdoll.
pub struct Fixture {
    pub world: World,
    pub ids: Vec<RagdollId>,
    rigs: Vec<(Rig, f32)>,
}

impl Fixture {
    pub fn one(settings: WorldSettings, rig: Rig, place: impl Fn(&mut Spawn)) -> Self {
        Self::new(settings, &[rig], 1, |_, spawn| place(spawn))
    }

    /// Ragdoll `index` has rig `index % rigs.len()`, and starts at the origin until `place` moves it.
    pub fn new(
        settings: WorldSettings,
        rigs: &[Rig],
        count: usize,
        place: impl Fn(usize, &mut Spawn),
    ) -> Self {
        Self::build(settings, rigs, None, count, place, |_| {})
    }

    /// The same with events.
    pub fn scripted(
        settings: WorldSettings,
        rigs: &[Rig],
        count: usize,
        place: impl Fn(usize, &mut Spawn),
        events: Vec<Event>,
    ) -> Self {
        Self::build(settings, rigs, None, count, place, |builder| add_events(builder, events))
    }

    /// Mannequins with this rig, and events.
    pub fn animated(
        settings: WorldSettings,
        rig: Rig,
        count: usize,
        place: impl Fn(usize, &mut Spawn),
        events: Vec<Event>,
    ) -> Self {
        Self::build(settings, &[rig], Some(&MANNEQUIN), count, place, |builder| add_events(builder, events))
    }

    /// `character` is that of the first rig, and `finish` has the last word on the builder.
    pub fn build(
        settings: WorldSettings,
        rigs: &[Rig],
        character: Option<&Character>,
        count: usize,
        place: impl Fn(usize, &mut Spawn),
        finish: impl FnOnce(&mut WorldBuilder),
    ) -> Self {
        Self::assemble(WorldBuilder::new(settings), rigs, character, count, place, finish)
    }

    /// Like `new`, in a world that has been begun, such as with a level.
    pub fn within(
        builder: WorldBuilder,
        rigs: &[Rig],
        count: usize,
        place: impl Fn(usize, &mut Spawn),
    ) -> Self {
        Self::assemble(builder, rigs, None, count, place, |_| {})
    }

    fn assemble(
        mut builder: WorldBuilder,
        rigs: &[Rig],
        character: Option<&Character>,
        count: usize,
        place: impl Fn(usize, &mut Spawn),
        finish: impl FnOnce(&mut WorldBuilder),
    ) -> Self {
        let add = |(index, rig): (usize, &Rig)| match character.filter(|_| index == 0) {
            Some(character) => builder.add_animated_rig(rig.clone(), character).unwrap(),
            None => builder.add_rig(rig.clone()).unwrap(),
        };
        let rig_ids: Vec<_> = rigs.iter().enumerate().map(add).collect();
        let spawns: Vec<_> = (0..count)
            .map(|index| {
                with(Spawn::new(rig_ids[index % rigs.len()], DVec3::ZERO), |spawn| place(index, spawn))
            })
            .collect();
        let rigs = spawns
            .iter()
            .enumerate()
            .map(|(index, spawn)| (rigs[index % rigs.len()].clone(), spawn.scale))
            .collect();
        let ids = spawns.into_iter().map(|spawn| builder.spawn(spawn).unwrap()).collect();
        finish(&mut builder);
        Self { world: builder.build(&PORTABLE_GPU).unwrap(), ids, rigs }
    }

    pub fn now(&mut self) -> Vec<Ragdoll> {
        let states = self.world.states().unwrap();
        states
            .into_iter()
            .zip(&self.rigs)
            .map(|(state, (rig, scale))| Ragdoll { state, rig: rig.clone(), scale: *scale })
            .collect()
    }

    pub fn after(&mut self, seconds: f32) -> Vec<Ragdoll> {
        for _ in 0..self.world.settings().steps_in(seconds) {
            self.world.step().unwrap();
        }
        self.now()
    }

    /// The ragdolls after each step.
    pub fn film(&mut self, seconds: f32) -> Vec<Vec<Ragdoll>> {
        let step = self.world.settings().step_hz.recip();
        (0..self.world.settings().steps_in(seconds)).map(|_| self.after(step)).collect()
    }

    /// The highest that a measure of the first ragdoll gets.
    pub fn peak(&mut self, seconds: f32, measure: impl Fn(&Ragdoll) -> f32) -> f32 {
        self.film(seconds).iter().map(|ragdolls| measure(&ragdolls[0])).fold(f32::NEG_INFINITY, f32::max)
    }

    /// The highest that a measure of each seed's `size` ragdolls gets.
    pub fn peaks(&mut self, seconds: f32, size: usize, measure: impl Fn(&[Ragdoll]) -> f32) -> Vec<f32> {
        let step = self.world.settings().step_hz.recip();
        let mut peaks = vec![f32::NEG_INFINITY; self.ids.len() / size];
        for _ in 0..self.world.settings().steps_in(seconds) {
            for (peak, ragdolls) in peaks.iter_mut().zip(self.after(step).chunks(size)) {
                *peak = peak.max(measure(ragdolls));
            }
        }
        peaks
    }

    pub fn edit(&mut self, ragdoll: usize, bone: &str, change: impl FnOnce(&mut BodyState)) {
        let body = self.rigs[ragdoll].0.body_index(bone).unwrap();
        let state = self.world.state(self.ids[ragdoll]).unwrap().bodies[body];
        self.world.set_body(self.ids[ragdoll], body, with(state, change)).unwrap();
    }
}

/// A ragdoll at one moment.
#[derive(Clone)]
pub struct Ragdoll {
    pub state: RagdollState,
    pub rig: Rig,
    pub scale: f32,
}

impl Ragdoll {
    fn bodies(&self) -> std::ops::Range<usize> {
        assert!(!self.state.bodies.is_empty(), "the ragdoll is gone: {:?}", self.state.loss);
        0..self.rig.bodies.len()
    }

    pub fn bone(&self, name: &str) -> BodyState {
        self.state.bodies[self.rig.body_index(name).unwrap()]
    }

    fn point(&self, body: usize, local: Vec3) -> DVec3 {
        let state = self.state.bodies[body];
        state.position + (state.rotation * local * self.scale).as_dvec3()
    }

    pub fn centre_of(&self, body: usize) -> DVec3 {
        self.point(body, self.rig.bodies[body].mass_frame().position)
    }

    fn mass_of(&self, body: usize) -> f32 {
        self.rig.bodies[body].mass * self.scale.powi(3)
    }

    fn spin_momentum_of(&self, body: usize) -> Vec3 {
        let (definition, state) = (&self.rig.bodies[body], self.state.bodies[body]);
        let axes = Mat3::from_quat(state.rotation * definition.mass_frame().rotation);
        axes * (definition.inertia() * self.scale.powi(5) * (axes.transpose() * state.spin))
    }

    pub fn mass(&self) -> f32 {
        self.rig.mass() * self.scale.powi(3)
    }

    pub fn centre(&self) -> DVec3 {
        self.bodies().map(|body| self.centre_of(body) * f64::from(self.mass_of(body) / self.mass())).sum()
    }

    pub fn momentum(&self) -> Vec3 {
        self.bodies().map(|body| self.state.bodies[body].velocity * self.mass_of(body)).sum()
    }

    pub fn velocity(&self) -> Vec3 {
        self.momentum() / self.mass()
    }

    pub fn angular_momentum(&self, about: DVec3) -> Vec3 {
        let orbit = |body: usize| {
            (self.centre_of(body) - about).as_vec3().cross(self.state.bodies[body].velocity)
                * self.mass_of(body)
        };
        self.bodies().map(|body| orbit(body) + self.spin_momentum_of(body)).sum()
    }

    pub fn energy(&self) -> f32 {
        let twice = |body: usize| {
            let state = self.state.bodies[body];
            self.mass_of(body) * state.velocity.length_squared() + state.spin.dot(self.spin_momentum_of(body))
        };
        0.5 * self.bodies().map(twice).sum::<f32>()
    }

    pub fn top_speed(&self) -> f32 {
        self.bodies().map(|body| self.state.bodies[body].velocity.length()).fold(0.0, f32::max)
    }

    pub fn gaps(&self) -> Vec<f32> {
        let gap = |joint: &Joint| {
            self.point(joint.parent, joint.parent_frame.position)
                .distance(self.point(joint.child, joint.child_frame.position)) as f32
        };
        self.rig.joints.iter().map(gap).collect()
    }

    pub fn widest_gap(&self) -> f32 {
        self.gaps().into_iter().fold(0.0, f32::max)
    }

    /// The twist, and the swing's rotation vector, of the joint that holds a bone.
    pub fn angles(&self, bone: &str) -> (f32, Vec3) {
        let child = self.rig.body_index(bone).unwrap();
        let joint = self.rig.joints.iter().find(|joint| joint.child == child).unwrap();
        let frame = |body: usize, frame: Pose| self.state.bodies[body].rotation * frame.rotation;
        let relative = frame(joint.parent, joint.parent_frame).inverse() * frame(child, joint.child_frame);
        let swing = Quat::from_rotation_arc(Vec3::X, (relative * Vec3::X).normalize());
        let twist = swing.inverse() * relative;
        (2.0 * (twist.x / twist.w).atan(), swing.to_scaled_axis())
    }

    /// Each body's segment and radius.
    pub fn capsules(&self) -> Vec<([DVec3; 2], f64)> {
        let capsule = |body: usize| {
            let collider = &self.rig.bodies[body].colliders[0];
            let Shape::Capsule { half_length, radius } = collider.shape else { panic!("not a capsule") };
            let ends = [-half_length, half_length]
                .map(|x| self.point(body, collider.pose.transform_point(Vec3::X * x)));
            (ends, f64::from(radius * self.scale))
        };
        self.bodies().map(capsule).collect()
    }

    /// The height of the lowest body's centre.
    pub fn lowest_centre(&self) -> f64 {
        self.bodies().map(|body| self.centre_of(body).y).fold(f64::MAX, f64::min)
    }

    /// The height of the lowest point.
    pub fn lowest(&self) -> f32 {
        self.capsules()
            .iter()
            .map(|([a, b], radius)| (a.y.min(b.y) - radius) as f32)
            .fold(f32::INFINITY, f32::min)
    }
}

/// By ternary search along one segment, which shares no method with the solver.
pub fn capsule_overlap(([a, b], first): ([DVec3; 2], f64), ([c, d], second): ([DVec3; 2], f64)) -> f64 {
    if a.distance(c) > a.distance(b) + c.distance(d) + first + second {
        return 0.0;
    }
    let distance = |share: f64| {
        let point = a.lerp(b, share);
        point.distance(c.lerp(d, ((point - c).dot(d - c) / c.distance_squared(d).max(1e-30)).clamp(0.0, 1.0)))
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..40 {
        let third = (high - low) / 3.0;
        if distance(low + third) < distance(high - third) { high -= third } else { low += third }
    }
    (first + second - distance(low)).max(0.0)
}

/// Each body's deepest overlap with the ground or a body that it may collide with, by brute force.
pub fn overlaps(ragdolls: &[Ragdoll]) -> Vec<f64> {
    let all: Vec<_> = (ragdolls.iter().enumerate())
        .flat_map(|(ragdoll, each)| {
            each.capsules().into_iter().enumerate().map(move |(body, capsule)| (ragdoll, body, capsule))
        })
        .collect();
    let deepest = |&(ragdoll, body, capsule): &(usize, usize, ([DVec3; 2], f64))| {
        let rig = &ragdolls[ragdoll].rig;
        let is_filtered = |other: usize| {
            let mut pairs = rig
                .joints
                .iter()
                .map(|joint| [joint.parent, joint.child])
                .chain(rig.exclusions.iter().copied());
            other == body || pairs.any(|pair| pair == [body, other] || pair == [other, body])
        };
        let ground = (capsule.1 - capsule.0[0].y.min(capsule.0[1].y)).max(0.0);
        let touching = all
            .iter()
            .map(|other| (other, capsule_overlap(capsule, other.2)))
            .filter(|(_, depth)| *depth > 0.0);
        touching
            .filter(|(other, _)| other.0 != ragdoll || !is_filtered(other.1))
            .map(|(_, depth)| depth)
            .fold(ground, f64::max)
    };
    all.iter().map(deepest).collect()
}
