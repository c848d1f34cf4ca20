//! Ragdolls that share a world but not a kernel, or a workgroup with other neighbours in every step.

use throng::glam::Vec3;
use throng::rig::Rig;

use crate::harness::*;

#[test]
fn rigs_of_other_sizes_and_features_move_as_they_do_alone() {
    let rigs = [Rig::reference(), mannequin_rig(), chain(5, 0.2, 0.03), chain(40, 0.1, 0.02)];
    let throw = |index: usize, spawn: &mut throng::Spawn| {
        (spawn.position.z, spawn.position.y) = (10.0 * index as f64, 0.2);
        spawn.velocity = Vec3::new(1.0, 0.0, 0.5);
    };
    let together = Fixture::new(earth(), &rigs, 3 * rigs.len(), throw).after(0.25);
    for (index, ragdoll) in together.iter().enumerate().skip(2 * rigs.len()) {
        let alone =
            Fixture::one(earth(), rigs[index % rigs.len()].clone(), |spawn| throw(index, spawn)).after(0.25);
        for body in 0..rigs[index % rigs.len()].bodies.len() {
            let apart = ragdoll.centre_of(body).distance(alone[0].centre_of(body));
            assert!(apart < 1e-3, "body {body} of ragdoll {index} is {apart} m from where it is alone");
        }
    }
}

#[test]
fn those_awake_among_sleepers_all_move_and_no_sleeper_does() {
    let drowsy =
        with(chain(5, 0.2, 0.03), |rig| rig.bodies.iter_mut().for_each(|body| body.sleep_threshold = 1.0));
    let mut fixture =
        Fixture::new(with(earth(), |earth| earth.sleep = true), &[drowsy], 100, |index, spawn| {
            (spawn.position.z, spawn.position.y) = (index as f64, 0.03)
        });
    let before = fixture.after(1.5);
    assert_eq!(fixture.world.figures().unwrap().asleep, 100);
    for index in (3..100).step_by(7) {
        (0..5).for_each(|link| fixture.edit(index, &format!("link{link}"), |state| state.velocity.y = 3.0));
    }
    for (index, (before, after)) in before.iter().zip(fixture.after(0.25)).enumerate() {
        let rise = (after.centre() - before.centre()).y as f32;
        match index % 7 {
            3 => assert!((rise - (0.75 - G / 32.0)).abs() < 0.02, "{index} rose by {rise}"),
            _ => assert_eq!(rise, 0.0, "{index}"),
        }
    }
}
