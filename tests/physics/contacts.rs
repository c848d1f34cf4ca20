//! Friction, landing and filtering.

use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::Rig;
use throng::{Method, Spawn};

use crate::harness::*;
use crate::kit::assert_close;

/// Eight on their backs, well apart and each turned its own way.
fn lying_apart(index: usize, spawn: &mut Spawn) {
    (spawn.position.x, spawn.rotation) = (5.0 * index as f64, Quat::from_rotation_y(0.8 * index as f32));
    lie_down(spawn);
}

fn median_travel(before: &[Ragdoll], after: &[Ragdoll]) -> f32 {
    median(
        before
            .iter()
            .zip(after)
            .map(|(before, after)| before.centre().distance(after.centre()) as f32)
            .collect(),
    )
}

#[test]
fn lying_bodies_do_not_creep_on_the_flat_or_on_a_slope() {
    for slope in [0.0f32, 15.0] {
        let gravity = Quat::from_rotation_x(slope.to_radians()) * Vec3::NEG_Y * G;
        let mut fixture =
            Fixture::new(with(earth(), |earth| earth.gravity = gravity), &[Rig::reference()], 8, lying_apart);
        let creep = median_travel(&fixture.after(8.0), &fixture.after(10.0));
        assert!(creep < 1e-3, "{creep} m at {slope} degrees");
    }
}

#[test]
fn sliding_stops_where_friction_says_at_any_mass_and_quality() {
    for (quality, weight, friction) in
        [(0, 1.0, 0.6), (1, 1.0, 0.6), (2, 1.0, 0.6), (1, 0.01, 0.6), (1, 100.0, 0.6), (1, 1.0, 0.3)]
    {
        let rig = with(undamped(Rig::reference()), |rig| {
            rig.bodies.iter_mut().for_each(|body| body.mass *= weight)
        });
        let settings =
            with(earth(), |earth| (earth.solver, earth.friction) = (QUALITIES[quality].into(), friction));
        let mut fixture = Fixture::new(settings, &[rig], 8, |index, spawn| {
            lying_apart(index, spawn);
            spawn.velocity = 5.0 * Vec3::Z;
        });
        assert_close(median_travel(&fixture.now(), &fixture.after(2.5)), 25.0 / (2.0 * friction * G), 0.05);
    }
}

#[test]
fn a_sliding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    let rig = undamped(Rig::new(vec![ball("ball", Vec3::Y * 0.2, 0.2, 3.0)], vec![]));
    let state = Fixture::one(earth(), rig, |spawn| spawn.velocity = 7.0 * Vec3::X).after(1.0)[0].bone("ball");
    assert_close(state.velocity.x, 5.0, 0.01);
    assert_close(state.spin.z, -5.0 / 0.2, 0.01);
}

#[test]
fn landings_neither_bounce_nor_sink() {
    for (speed, most_rebound) in [(3.0, 1.2), (55.0, 15.0)] {
        let mut fixture = Fixture::one(earth(), Rig::reference(), |spawn| {
            (spawn.position.y, spawn.velocity.y) = (0.01, -speed)
        });
        for ragdolls in fixture.film(1.5) {
            assert!(ragdolls[0].velocity().y < most_rebound, "{} from {speed}", ragdolls[0].velocity());
            assert!(ragdolls[0].lowest() > -0.05);
        }
        assert_eq!(fixture.world.figures().unwrap().tunnelled, 0);
    }
}

#[test]
fn a_body_that_gets_under_the_ground_is_reported_as_tunnelled() {
    let mut fixture = Fixture::one(earth(), chain(1, 0.2, 0.03), |spawn| spawn.position.y = 1.0);
    assert_eq!(fixture.world.figures().unwrap().tunnelled, 0);
    fixture.edit(0, "link0", |state| state.position.y = -1.0);
    assert_eq!(fixture.world.figures().unwrap().tunnelled, 1);
}

#[test]
fn fifty_at_one_point_part_gently() {
    let mut fixture = Fixture::new(earth(), &[Rig::reference()], 50, |_, _| {});
    for _ in 0..12 {
        assert!(fixture.after(0.25).iter().all(|ragdoll| ragdoll.centre().length() < 5.0));
    }
    let figures = fixture.world.figures().unwrap();
    assert!(figures.finite && figures.dropped_contacts == 0);
}

#[test]
fn a_half_buried_ragdoll_comes_up() {
    let place = side_by_side(1, |_, spawn| spawn.position.y = -0.9);
    let mut fixture = Fixture::new(earth(), &[Rig::reference()], seeds(16).len(), place);
    for ragdolls in fixture.film(3.0) {
        assert!(
            ragdolls
                .iter()
                .enumerate()
                .all(|(seed, ragdoll)| ragdoll.centre().distance(origin_of(seed)) < 5.0)
        );
    }
    let ragdolls = fixture.now();
    assert_share("the lowest point", MOST, ragdolls.iter().map(Ragdoll::lowest), |&lowest| lowest > -0.005);
    assert_eq!(fixture.world.figures().unwrap().tunnelled, 0);
}

#[test]
fn bodies_of_one_rig_collide_unless_excluded() {
    for (excluded, passes) in [(vec![], false), (vec![[1, 0]], true)] {
        let bodies = vec![ball("left", Vec3::ZERO, 0.1, 1.0), ball("right", Vec3::X, 0.1, 3.0)];
        let mut fixture = Fixture::one(
            space(),
            with(undamped(Rig::new(bodies, vec![])), |rig| rig.exclusions = excluded),
            |_| {},
        );
        fixture.edit(0, "left", |state| state.velocity = 4.0 * Vec3::X);
        let ragdoll = fixture.after(1.0).remove(0);
        // An inelastic hit leaves both at a quarter of the speed.
        assert_close(ragdoll.bone("left").velocity.x, if passes { 4.0 } else { 1.0 }, 0.02);
    }
}

#[test]
fn textbook_xpbd_turns_overlap_into_velocity_and_the_default_does_not() {
    let speed_with = |method| {
        let mut fixture = Fixture::new(
            with(space(), |space| space.solver.method = method),
            &[chain(1, 0.2, 0.1)],
            2,
            |index, spawn| {
                spawn.position = DVec3::Y * 0.15 * index as f64;
            },
        );
        let ragdolls = fixture.after(0.5);
        assert!(ragdolls[1].centre().y - ragdolls[0].centre().y > 0.198);
        ragdolls[1].top_speed()
    };
    assert!(speed_with(Method::Projected) < 1e-3);
    assert!(speed_with(Method::Xpbd) > 0.5);
}
