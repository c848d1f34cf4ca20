//! What a crowd costs with other kinds of ragdoll beside it, and with most of it asleep.

use std::time::Instant;

use throng::geometry::{Pose, Shape};
use throng::glam::{DVec3, Vec3};
use throng::rig::{Body, Collider, ControlJoint, ControlTarget, Joint, Rig};
use throng::scene::Workload;
use throng::{Gpu, Result, Spawn, World, WorldBuilder, WorldSettings};

/// Seconds in which the field comes to rest.
const SETTLING_SECONDS: f32 = 6.0;
const ROPE_LINKS: usize = 12;
const LINK_LENGTH: f32 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub enum Company {
    PropAndRope,
    /// One in so many cannot sleep.
    Sleepers(Option<usize>),
}

pub const COMPANIES: [(&str, Company); 3] = [
    ("ratio props/alone", Company::PropAndRope),
    ("ratio tenth/awake", Company::Sleepers(Some(10))),
    ("ratio asleep/awake", Company::Sleepers(None)),
];

/// Milliseconds a step with the company and without.
pub fn time_company(gpu: &Gpu, company: Company, count: usize, steps: u32) -> Result<[f64; 2]> {
    time_in_turn([world(gpu, company, true, count)?, world(gpu, company, false, count)?], steps)
}

/// Milliseconds a step of each. They step in turn, so that both meet the same noise.
pub fn time_in_turn(mut worlds: [World; 2], steps: u32) -> Result<[f64; 2]> {
    let mut seconds: [f64; 2] = [0.0; 2];
    for _ in 0..steps.div_ceil(10) {
        for (world, seconds) in worlds.iter_mut().zip(&mut seconds) {
            let started = Instant::now();
            (0..10).try_for_each(|_| world.step())?;
            world.finish()?;
            *seconds += started.elapsed().as_secs_f64();
        }
    }
    Ok(seconds.map(|seconds| 1e3 * seconds / f64::from(steps.next_multiple_of(10))))
}

fn world(gpu: &Gpu, company: Company, has_company: bool, count: usize) -> Result<World> {
    let (workload, lead_in, awake) = match company {
        Company::PropAndRope => (Workload::Crowd, 0.1, None),
        Company::Sleepers(awake) => (Workload::Field, SETTLING_SECONDS, awake),
    };
    let mut settings = WorldSettings::default();
    settings.sleep = has_company && company != Company::PropAndRope;
    let mut builder = WorldBuilder::new(settings);
    let mut restless = Rig::reference();
    restless.bodies.iter_mut().for_each(|body| body.sleep_threshold = 0.0);
    let mut sleepy = Rig::reference();
    sleepy.bodies.iter_mut().for_each(|body| body.sleep_threshold = 1.0);
    let rigs = [builder.add_rig(sleepy)?, builder.add_rig(restless)?];
    for index in 0..count {
        let stays_awake = awake.is_some_and(|every| index % every == 0);
        builder.spawn(workload.start(rigs[usize::from(stays_awake)], index, count))?;
    }
    if has_company && company == Company::PropAndRope {
        let edge = 0.4 * (count as f64).sqrt();
        for (rig, place) in
            [(crate_rig(), DVec3::new(edge + 1.0, 0.3, 0.0)), (rope(), DVec3::new(edge + 4.0, 3.0, 2.0))]
        {
            let rig = builder.add_rig(rig)?;
            builder.spawn(Spawn::new(rig, place))?;
        }
    }
    let mut world = builder.build(gpu)?;
    world.run(lead_in)?;
    world.set_measuring(false);
    Ok(world)
}

fn crate_rig() -> Rig {
    let collider = Collider::new(Shape::Box { half_extents: Vec3::splat(0.3) }, Pose::IDENTITY);
    Rig::new(vec![Body::new("crate", Pose::IDENTITY, collider, 20.0)], Vec::new())
}

/// It hangs from a control joint.
fn rope() -> Rig {
    let along = Vec3::X * LINK_LENGTH;
    let link = |index: usize| {
        let capsule = Collider::capsule(0.1 * along, 0.9 * along, 0.02);
        Body::new(format!("link{index}"), Pose::at(along * index as f32), capsule, 0.2)
    };
    let joint = |index: usize| Joint::ball(index - 1, index, Pose::at(along), Pose::IDENTITY);
    let mut rope = Rig::new((0..ROPE_LINKS).map(link).collect(), (1..ROPE_LINKS).map(joint).collect());
    rope.bodies[0].control = Some(ControlJoint::new(ControlTarget::World));
    rope
}
