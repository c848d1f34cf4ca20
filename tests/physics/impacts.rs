//! Hard landings and very unequal masses.

use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::Rig;

use crate::harness::*;
use crate::shapes::stacked;

/// Every other link is a hundred times as heavy.
fn uneven_chain() -> Rig {
    with(chain(7, 0.25, 0.04), |rig| rig.bodies.iter_mut().step_by(2).for_each(|body| body.mass *= 100.0))
}

/// Eight that meet the ground at a speed, each at its own angle.
fn landing(rig: Rig, speed: f32) -> Fixture {
    Fixture::new(earth(), &[rig], 8, |index, spawn| {
        spawn.position = DVec3::new(5.0 * index as f64, 0.5, 0.0);
        spawn.rotation =
            Quat::from_rotation_x(-0.2 * index as f32) * Quat::from_rotation_z(0.1 * noise(index));
        spawn.velocity.y = -speed;
    })
}

#[test]
fn joints_stay_closed_in_a_fall_of_ten_metres() {
    for rig in [Rig::reference(), mannequin_rig()] {
        for ragdoll in landing(rig, (2.0 * G * 10.0).sqrt()).film(1.0).concat() {
            assert!(ragdoll.widest_gap() < 0.005, "{}", ragdoll.widest_gap());
            assert!(ragdoll.lowest() > -0.007, "{}", ragdoll.lowest());
        }
    }
}

#[test]
fn joints_stay_closed_between_masses_of_a_hundred_to_one() {
    let widest = landing(uneven_chain(), (2.0 * G * 1.5).sqrt()).peak(2.0, Ragdoll::widest_gap);
    assert!(widest < 0.005, "{widest}");
}

#[test]
fn closing_joints_does_not_move_the_centre_of_mass() {
    let mut fixture = Fixture::one(space(), undamped(uneven_chain()), |_| {});
    fixture.edit(0, "link6", |state| state.velocity = Vec3::new(10.0, 3.0, 0.0));
    let start = fixture.now().remove(0);
    let end = fixture.after(0.5).remove(0);
    let drift = end.centre().distance(start.centre() + 0.5 * start.velocity().as_dvec3());
    assert!(drift < 1e-3 && end.widest_gap() < 0.001, "{drift} and {}", end.widest_gap());
}

#[test]
fn a_hard_landing_hardly_rebounds() {
    for rig in [Rig::reference(), mannequin_rig()] {
        let rebounds = landing(rig, 14.0).peaks(1.0, 1, |ragdolls| ragdolls[0].velocity().y);
        assert!(rebounds.iter().sum::<f32>() / 8.0 < 1.4, "{rebounds:?}");
    }
}

/// How deep a two-tonne ball gets into four who lie in a pile, when it is let go half a metre above them, and after a
/// second and a half.
fn boulder_depths(seed: usize) -> [f64; 2] {
    let boulder = Rig::new(vec![ball("boulder", Vec3::ZERO, 0.57, 2000.0)], Vec::new());
    let rigs = [Rig::reference(), mannequin_rig(), Rig::reference(), mannequin_rig(), boulder];
    let mut fixture = Fixture::new(earth(), &rigs, 5, |index, spawn| match index {
        4 => spawn.position.x = 10.0,
        _ => {
            stacked(index, spawn);
            perturb(5 * seed + index, spawn);
        }
    });
    let pile = fixture.after(1.5);
    let middle = pile[..4].iter().map(Ragdoll::centre).sum::<DVec3>() / 4.0;
    let tops = pile[..4].iter().flat_map(Ragdoll::capsules).map(|([a, b], radius)| a.y.max(b.y) + radius);
    let height = tops.fold(0.0, f64::max) + 0.5 + 0.57;
    fixture.edit(4, "boulder", |state| state.position = middle.with_y(height));
    let depth = |ragdolls: &Vec<Ragdoll>| {
        let capsules = ragdolls[..4].iter().flat_map(Ragdoll::capsules);
        capsules.map(|capsule| capsule_overlap(capsule, ragdolls[4].capsules()[0])).fold(0.0, f64::max)
    };
    let depths: Vec<f64> = fixture.film(1.5).iter().map(depth).collect();
    [depths.iter().copied().fold(0.0, f64::max), depths[depths.len() - 1]]
}

#[test]
fn a_boulder_sinks_little_into_a_pile() {
    let depths = seeds(12).map(boulder_depths);
    assert_share("the depths", MOST, depths, |&[worst, last]| worst < 0.04 && last < 0.02);
}
