//! Fitted rigs in the solver.

use throng::character::Character;
use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::{Joint, Rig};
use throng::{RagdollState, Spawn, WorldBuilder, WorldSettings};

use crate::fit::checks::{fit, half_range, is_hinge};
use crate::fit::corpus::{HUMANOIDS, load};
use crate::kit::PORTABLE_GPU;

/// Each is thrown and spun its own way, far from the others, and watched until all are asleep.
fn fall(rig: &Rig, count: usize) -> Vec<RagdollState> {
    let mut state = 1_u32;
    let mut draw = || {
        Vec3::from([0; 3].map(|_| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) as f32 / (1 << 23) as f32 - 1.0
        }))
    };
    let [low, high] = rig.bounds();
    let size = (high - low).max_element();
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let id = builder.add_rig(rig.clone()).unwrap();
    for index in 0..count {
        let place = DVec3::new(6.0 * (index % 16) as f64, 1.1, 6.0 * (index / 16) as f64) * f64::from(size);
        let mut spawn = Spawn::new(id, place);
        (spawn.rotation, spawn.velocity, spawn.spin) =
            (Quat::from_scaled_axis(2.5 * draw()), 3.0 * draw(), 3.0 * draw());
        builder.spawn(spawn).unwrap();
    }
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    let mut awake = None;
    for _ in 0..20 {
        (0..60).for_each(|_| world.step().unwrap());
        let states = world.states().unwrap();
        awake = states.iter().find(|ragdoll| !ragdoll.asleep).cloned();
        if awake.is_none() {
            return states;
        }
    }
    panic!("still awake after 20 s: {awake:?}");
}

/// It goes by the bones' places, and not by the joints' limits, which are what is being tried.
fn assert_falls_naturally(character: &Character) {
    let rig = fit(character, |_| {}).unwrap();
    let folds: Vec<&Joint> =
        rig.joints.iter().filter(|joint| is_hinge(joint) && half_range(joint.settings.twist) > 1.3).collect();
    let reach =
        |joint: &Joint| (rig.bodies[joint.child].rest * rig.bodies[joint.child].mass_frame()).position.y;
    let neck = rig.joints.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap();
    assert_eq!(folds.len(), 4);
    let (mut backwards, mut turned) = (0.0_f32, 0.0_f32);
    for ragdoll in fall(&rig, 256) {
        let rotation = |body: usize| ragdoll.bodies[body].rotation;
        for joint in &folds {
            let upper = rotation(joint.parent) * joint.parent_frame.rotation;
            let lower = upper.conjugate() * rotation(joint.child) * joint.child_frame.rotation * Vec3::Y;
            let angle = lower.z.atan2(lower.y).to_degrees();
            backwards = backwards.max(if angle > -120.0 { -angle } else { 0.0 });
        }
        let from_rest = |body: usize| rotation(body) * rig.bodies[body].rest.rotation.conjugate();
        turned = turned.max(from_rest(neck.parent).angle_between(from_rest(neck.child)).to_degrees());
    }
    println!("  worst: {backwards:.1}° backwards, head {turned:.0}° from the chest");
    assert!(backwards <= 5.0 && turned < 90.0);
}

#[test]
fn the_mannequin_never_rests_with_a_knee_or_its_head_backwards() {
    assert_falls_naturally(&Character::mannequin());
}

#[test]
#[ignore = "needs the corpus"]
fn no_humanoid_rests_with_a_knee_or_its_head_backwards() {
    HUMANOIDS.iter().for_each(|name| assert_falls_naturally(&load(name)));
}
