//! Rest, free fall, momentum and energy.

use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::Rig;

use crate::harness::*;
use crate::kit::assert_close;

#[test]
fn the_rest_pose_stays_still_without_gravity() {
    let mut fixture = Fixture::one(space(), Rig::reference(), |_| {});
    let start = fixture.now().remove(0);
    assert!(fixture.peak(5.0, Ragdoll::top_speed) < 1e-3);
    let end = fixture.now().remove(0);
    assert!((0..16).all(|body| end.centre_of(body).distance(start.centre_of(body)) < 1e-4));
}

#[test]
fn free_fall_follows_gravity_at_each_quality() {
    for quality in QUALITIES {
        let mut fixture =
            Fixture::one(with(sky(), |sky| sky.solver = quality.into()), undamped(Rig::reference()), |_| {});
        let start = fixture.now()[0].centre();
        let ragdoll = fixture.after(2.0).remove(0);
        assert_close(ragdoll.velocity().y, -2.0 * G, 0.005);
        assert_close(start.y - ragdoll.centre().y, 2.0 * G, 0.005);
    }
}

#[test]
fn damping_decays_velocity_and_spin_at_its_rate() {
    let body = with(ball("ball", Vec3::ZERO, 0.1, 1.0), |body| {
        (body.linear_damping, body.angular_damping) = (0.5, 2.0)
    });
    let mut fixture = Fixture::one(space(), Rig::new(vec![body], vec![]), |spawn| {
        (spawn.velocity, spawn.spin) = (Vec3::X, Vec3::Y)
    });
    let state = fixture.after(1.0)[0].bone("ball");
    assert_close(state.velocity.x, (-0.5f32).exp(), 0.01);
    assert_close(state.spin.y, (-2.0f32).exp(), 0.01);
}

/// Momentum within 0.1%, angular momentum within 10%, and never more energy than at the start.
fn assert_conserves(mut fixture: Fixture) -> Vec<Ragdoll> {
    let totals = |ragdolls: &[Ragdoll]| {
        let centre = ragdolls.iter().map(Ragdoll::centre).sum::<DVec3>() / ragdolls.len() as f64;
        let momentum: Vec3 = ragdolls.iter().map(Ragdoll::momentum).sum();
        let angular: Vec3 = ragdolls.iter().map(|ragdoll| ragdoll.angular_momentum(centre)).sum();
        (momentum, angular, ragdolls.iter().map(Ragdoll::energy).sum::<f32>())
    };
    let (momentum, angular, energy) = totals(&fixture.now());
    for ragdolls in fixture.film(5.0) {
        let now = totals(&ragdolls);
        assert!(now.0.distance(momentum) < 1e-3 * momentum.length(), "{} from {momentum}", now.0);
        assert!(now.1.distance(angular) < 0.1 * angular.length(), "{} from {angular}", now.1);
        assert!(now.2 <= energy * (1.0 + 1e-5), "{} from {energy}", now.2);
    }
    fixture.now()
}

#[test]
fn flailing_limbs_conserve_momentum() {
    let rig = undamped(Rig::reference());
    let mut fixture = Fixture::one(space(), rig.clone(), |spawn| {
        (spawn.velocity, spawn.spin) = (Vec3::X, Vec3::new(1.0, 0.5, 1.5))
    });
    for (index, body) in rig.bodies.iter().enumerate().skip(4) {
        fixture.edit(0, &body.bone, |state| state.velocity += 3.0 * noise3(index));
    }
    assert_conserves(fixture);
}

#[test]
fn colliding_ragdolls_conserve_momentum() {
    let fixture = Fixture::new(space(), &[undamped(Rig::reference())], 2, |index, spawn| {
        if index == 1 {
            (spawn.position, spawn.velocity) = (DVec3::new(0.15, 0.4, -1.0), 4.0 * Vec3::Z);
        }
    });
    assert!(assert_conserves(fixture)[0].velocity().z > 0.5, "they did not collide");
}

#[test]
fn a_tumbling_rod_keeps_its_angular_momentum() {
    let mut fixture =
        Fixture::one(space(), undamped(chain(1, 1.0, 0.15)), |spawn| spawn.spin = Vec3::new(12.0, 2.0, 0.0));
    let momentum = |ragdoll: &Ragdoll| ragdoll.angular_momentum(ragdoll.centre());
    let start = momentum(&fixture.now()[0]);
    assert!(fixture.peak(2.0, |ragdoll| momentum(ragdoll).distance(start)) < 0.02 * start.length());
}

#[test]
fn a_ragdoll_at_300_metres_a_second_hits_and_keeps_momentum() {
    let mut fixture = Fixture::new(space(), &[undamped(Rig::reference())], 2, |index, spawn| {
        if index == 1 {
            (spawn.position.z, spawn.velocity) = (-12.0, 300.0 * Vec3::Z);
        }
    });
    let ragdolls = fixture.after(0.3);
    assert!(ragdolls[0].velocity().z > 50.0, "it passed through: {}", ragdolls[0].velocity());
    assert!((ragdolls[0].velocity() + ragdolls[1].velocity()).distance(300.0 * Vec3::Z) < 3.0);
}

/// A pair that only one body listed would push only that one.
#[test]
fn a_pile_of_very_different_sizes_keeps_momentum() {
    let mut fixture = Fixture::new(space(), &[undamped(Rig::reference())], 24, |index, spawn| {
        spawn.scale = [0.25, 0.5, 1.0, 2.0, 0.1, 0.3, 0.7, 4.0][index % 8];
        let outward = noise3(index).normalize();
        spawn.rotation = Quat::from_scaled_axis(2.0 * noise3(100 + index));
        spawn.position = (outward * (1.0 + spawn.scale) - spawn.rotation * Vec3::Y * spawn.scale).as_dvec3();
        spawn.velocity = -3.0 * outward;
    });
    let (before, after) = (fixture.now(), fixture.after(2.0));
    let change = |index: usize| after[index].momentum() - before[index].momentum();
    assert!(
        (0..24).filter(|&index| change(index).length() > 0.1 * before[index].momentum().length()).count()
            > 12
    );
    let exchanged: f32 = (0..24).map(|index| change(index).length()).sum();
    assert!((0..24).map(change).sum::<Vec3>().length() < 1e-3 * exchanged);
}
