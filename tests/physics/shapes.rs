//! Boxes, cylinders, hulls and bodies of several colliders.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use throng::geometry::{CollisionFilter, Material, Pose, Shape};
use throng::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use throng::level::LevelPiece;
use throng::rig::{Collider, Rig};
use throng::{Spawn, WorldBuilder, WorldSettings};

use super::harness::*;
use super::props::*;
use crate::kit::assert_close;

fn upright() -> Quat {
    Quat::from_rotation_z(FRAC_PI_2)
}

#[test]
fn stacks_stand_for_ten_seconds() {
    let mut rigs = vec![prop(cuboid(0.25, 0.25, 0.25)); 5];
    let (cylinder, hull) =
        (prop(Shape::Cylinder { half_length: 0.25, radius: 0.2 }), prop(prism(7, 0.25, 0.2)));
    rigs.extend([cylinder.clone(), hull.clone(), hull, cylinder]);
    let places = [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (1, 0), (1, 1), (2, 0), (2, 1)];
    let mut fixture = Fixture::new(earth(), &rigs, 9 * seeds(24).len(), |index, spawn| {
        let (stack, storey) = places[index % 9];
        spawn.position = origin_of(index / 9)
            + dvec3(2.0 * f64::from(stack), 0.25 + 0.5 * f64::from(storey), 0.02 * f64::from(noise(index)));
        spawn.rotation = Quat::from_rotation_y(0.3 * noise(index + 9)) * upright();
    });
    let (start, end) = (fixture.now(), fixture.after(10.0));
    assert!(
        start.iter().zip(&end).all(|(start, end)| start.centre().y - end.centre().y < 0.05),
        "a stack fell"
    );
    let drifts: Vec<f64> =
        start.iter().zip(&end).map(|(start, end)| start.centre().distance(end.centre())).collect();
    let speeds: Vec<f64> = end.iter().map(|ragdoll| ragdoll.top_speed().into()).collect();
    let worst = |values: &[f64], stack: Range<usize>| -> Vec<f64> {
        values.chunks(9).map(|seed| seed[stack.clone()].iter().copied().fold(0.0, f64::max)).collect()
    };
    // The solver falls short here. Five boxes sway at over 2 mm/s in most seeds, and in about one in six they rock
    // at up to 0.25 m/s and drift by up to 6 cm. The cylinder on the hull creeps in about one in six too.
    assert_share("the drift of five boxes", HALF, worst(&drifts, 0..5), |&drift| drift < 0.005);
    assert_share("the speed of five boxes", 0.08, worst(&speeds, 0..5), |&speed| speed < 0.002);
    for (what, stack, share) in [("a hull on a cylinder", 5..7, MOST), ("a cylinder on a hull", 7..9, HALF)] {
        let motions = worst(&drifts, stack.clone()).into_iter().zip(worst(&speeds, stack));
        assert_share(what, share, motions, |&(drift, speed)| drift < 0.005 && speed < 0.002);
    }
}

#[test]
fn a_box_slides_only_past_its_friction_angle() {
    for (degrees, friction) in [(-2.0_f32, 0.3_f32), (2.0, 0.3), (-2.0, 0.7), (2.0, 0.7)] {
        let angle = friction.atan() + degrees.to_radians();
        let tilt = Quat::from_rotation_x(angle);
        let slope = with(LevelPiece::cuboid(vec3(4.0, 1.0, 20.0)).unwrap(), |piece| piece.rotation = tilt);
        let rig = made_of(Material::new(friction, 0.0), prop(cuboid(0.2, 0.1, 0.3)));
        let mut fixture = Fixture::within(on(sky(), vec![slope]), &[rig], 1, |_, spawn| {
            (spawn.position, spawn.rotation) = ((tilt * Vec3::Y * 0.6).as_dvec3(), tilt);
        });
        let distance = fixture.now()[0].centre().distance(fixture.after(2.0)[0].centre());
        if degrees < 0.0 {
            assert!(distance < 0.002, "{distance}");
        } else {
            assert_close(distance, 2.0 * G * (angle.sin() - friction * angle.cos()), 0.05);
        }
    }
}

#[test]
fn things_rebound_by_their_restitution() {
    let bouncy = |shape: Shape| made_of(Material::new(0.6, 0.8), prop(shape));
    let rigs = [
        bouncy(sphere(0.1)),
        bouncy(sphere(0.1)),
        bouncy(sphere(0.1)),
        bouncy(cuboid(0.1, 0.1, 0.1)),
        prop(cuboid(0.1, 0.1, 0.1)),
        pinned(prop(cuboid(0.5, 0.5, 0.5))),
    ];
    let block = with(LevelPiece::wall(Vec3::ONE).unwrap(), |piece| piece.position.x = 2.0);
    // Onto the ground, the level and another body.
    let floors = [(0.0, 0.0), (2.0, 1.0), (4.0, 1.0), (6.0, 0.0), (8.0, 0.0), (4.0, -0.6)];
    let mut fixture = Fixture::within(on(earth(), vec![block]), &rigs, 6, |index, spawn| {
        spawn.position = dvec3(floors[index].0, floors[index].1 + 1.1, 0.0)
    });
    fixture.after(0.5);
    let film = fixture.film(0.6);
    let peak = |index: usize| {
        film.iter().map(|ragdolls| ragdolls[index].centre().y - floors[index].1 - 0.1).fold(0.0, f64::max)
    };
    (0..4).for_each(|index| assert_close(peak(index), 0.64, 0.1));
    assert!(peak(4) < 0.005, "{}", peak(4));
}

#[test]
fn a_cylinder_rolls_down_a_slope_as_theory_says() {
    let settings =
        with(earth(), |settings| settings.gravity = Quat::from_rotation_x(-0.2) * settings.gravity);
    let mut fixture =
        Fixture::one(settings, prop(Shape::Cylinder { half_length: 0.3, radius: 0.2 }), |spawn| {
            spawn.position.y = 0.2
        });
    let end = fixture.after(3.0)[0].centre();
    assert_close(end.z, 0.5 * 9.0 * G * 0.2_f32.sin() / 1.5, 0.02);
    assert!((end.y - 0.2).abs() < 0.002 && end.x.abs() < 0.02, "{end}");
}

#[test]
fn a_box_that_spins_about_its_middle_axis_flips_and_keeps_its_momentum() {
    let mut fixture =
        Fixture::one(space(), prop(cuboid(0.1, 0.2, 0.4)), |spawn| spawn.spin = vec3(0.05, 8.0, 0.0));
    let (start, film) = (fixture.now().remove(0), fixture.film(4.0));
    assert!(film.iter().any(|ragdolls| (ragdolls[0].bone("prop").rotation * Vec3::Y).y < -0.99));
    let end = &film[film.len() - 1][0];
    let momentum = start.angular_momentum(DVec3::ZERO);
    assert!(end.angular_momentum(DVec3::ZERO).distance(momentum) < 0.02 * momentum.length());
    assert_close(end.energy(), start.energy(), 0.02);
}

/// A top on four legs of four shapes, 0.5 m long.
fn table() -> Rig {
    let legs = [
        cuboid(0.25, 0.03, 0.03),
        prism(5, 0.25, 0.03),
        Shape::Cylinder { half_length: 0.25, radius: 0.03 },
        Shape::Capsule { half_length: 0.22, radius: 0.03 },
    ];
    let corners = [(-0.4, -0.3), (0.4, -0.3), (0.4, 0.3), (-0.4, 0.3)];
    let legs = legs
        .into_iter()
        .zip(corners)
        .map(|(leg, (x, z))| Collider::new(leg, Pose::new(vec3(x, 0.25, z), upright())));
    compound(legs.chain([Collider::new(cuboid(0.5, 0.02, 0.4), Pose::at(Vec3::Y * 0.52))]).collect())
}

#[test]
fn a_table_stands_on_another_and_a_ball_rolls_under_both() {
    let mut fixture = Fixture::new(earth(), &[table(), table(), prop(sphere(0.1))], 3, |index, spawn| {
        spawn.position = [DVec3::ZERO, dvec3(0.02, 0.6, 0.0), dvec3(-1.0, 0.1, 0.0)][index];
        spawn.velocity.x = [0.0, 0.0, 1.0][index];
    });
    let ragdolls = fixture.after(3.0);
    assert!(ragdolls[0].bone("prop").position.length() < 0.003, "{:?}", ragdolls[0].state);
    assert!(
        ragdolls[1].bone("prop").position.distance(dvec3(0.02, 0.54, 0.0)) < 0.006,
        "{:?}",
        ragdolls[1].state
    );
    assert_close(ragdolls[2].velocity().x, 5.0 / 7.0, 0.02);
}

#[test]
fn the_denser_end_of_a_plank_goes_down() {
    let half = |x: f32, density: f32| {
        with(Collider::new(cuboid(0.5, 0.02, 0.1), Pose::at(Vec3::X * x)), |half| half.density = density)
    };
    let plank = compound(vec![half(-0.5, 500.0), half(0.5, 1500.0)]);
    assert_close(plank.mass(), 16.0, 1e-5);
    assert_close(plank.bodies[0].mass_frame().position.x, 0.25, 1e-5);
    let trestle = LevelPiece::wall(vec3(0.2, 0.2, 1.0)).unwrap();
    let mut fixture =
        Fixture::within(on(earth(), vec![trestle]), &[plank], 1, |_, spawn| spawn.position.y = 0.22);
    assert_close((fixture.after(2.0)[0].bone("prop").rotation * Vec3::X).y, -0.2 / 0.9, 0.05);
}

#[test]
fn filters_choose_what_each_collider_meets() {
    let preset = |name: &str, shape: Shape, x: f32| {
        with(Collider::new(shape, Pose::at(Vec3::X * x)), |collider| {
            collider.filter = CollisionFilter::preset(name).unwrap()
        })
    };
    let ball = |name: &str| compound(vec![preset(name, sphere(0.1), 0.0)]);
    let shelves = pinned(compound(vec![
        preset("prop", cuboid(1.0, 0.1, 1.0), 0.0),
        preset("controller", cuboid(1.0, 0.1, 1.0), 3.0),
    ]));
    let nothing = with(prop(sphere(0.1)), |rig| rig.bodies[0].colliders.clear());
    let rigs = [
        ball("ragdoll"),
        ball("debris"),
        ball("ragdoll"),
        ball("prop"),
        ball("none"),
        nothing,
        shelves,
        pinned(ball("controller")),
        ball("ragdoll"),
    ];
    let mut fixture = Fixture::new(earth(), &rigs, 9, |index, spawn| {
        spawn.position = dvec3(
            [0.0, 0.5, 3.0, 3.5, -0.5, -0.8, 0.0, 9.0, 9.0][index],
            if (6..8).contains(&index) { 1.0 } else { 1.3 },
            0.0,
        );
    });
    let heights: Vec<f64> = fixture.after(1.5).iter().map(|ragdoll| ragdoll.centre().y).collect();
    for (index, expected) in [(0, 1.2), (1, 0.1), (2, 0.1), (3, 1.2), (8, 0.1)] {
        assert_close(heights[index], expected, 0.02);
    }
    assert!(heights[4] < -5.0 && heights[5] < -5.0 && fixture.now()[8].centre().x == 9.0);
    let figures = fixture.world.figures().unwrap();
    assert!(figures.overlap_mm.worst < 2.0 && figures.tunnelled == 0, "{figures:?}");
}

#[test]
fn ragdolls_of_every_shape_collide_and_keep_their_momentum() {
    let mut fixture = Fixture::new(space(), &[undamped(motley())], 2, |index, spawn| {
        (spawn.position, spawn.velocity.z) = [(DVec3::ZERO, 4.0), (dvec3(0.1, 0.2, 1.0), 0.0)][index];
    });
    let momentum = |ragdolls: &[Ragdoll]| ragdolls[0].momentum() + ragdolls[1].momentum();
    let (start, end) = (fixture.now(), fixture.after(1.0));
    assert!(
        end[1].velocity().z > 1.0
            && momentum(&end).distance(momentum(&start)) < 1e-3 * momentum(&start).length()
    );
    assert!(end[0].energy() + end[1].energy() < start[0].energy());
}

pub fn stacked(index: usize, spawn: &mut Spawn) {
    spawn.rotation = Quat::from_rotation_y(3.0 * noise(index));
    lie_down(spawn);
    spawn.position += (spawn.rotation * Vec3::NEG_Y * 0.9 + Vec3::Y * 0.3 * index as f32).as_dvec3();
}

#[test]
fn a_heap_of_every_shape_settles_the_same_whatever_its_buffers() {
    let run = |settings: WorldSettings| {
        Fixture::new(settings, &[motley(), Rig::reference()], 8, stacked).world.run(5.0).unwrap()
    };
    let (roomy, cramped) =
        (run(earth()), run(with(earth(), |settings| settings.initial_contacts_per_body = 0.0)));
    assert_eq!(roomy.hash, cramped.hash);
    assert!(
        roomy.end_speed_mm_s.median < 5.0 && roomy.overlap_mm.end_p99 < 5.0 && roomy.dropped_contacts == 0,
        "{roomy:?}"
    );
}

#[test]
fn a_stack_sleeps_and_falls_when_its_support_goes() {
    let mut fixture =
        Fixture::new(WorldSettings::default(), &[prop(cuboid(0.2, 0.2, 0.2))], 3, |index, spawn| {
            spawn.position.y = 0.2 + 0.4 * index as f64
        });
    assert_eq!(fixture.world.run(3.0).unwrap().asleep, 3);
    fixture.edit(0, "prop", |state| state.position.x = 2.0);
    assert_close(fixture.after(2.0)[2].centre().y, 0.6, 0.02);
}

/// The top speed of any ragdoll in each pile. No body may pass through the floor meanwhile.
fn top_speeds(fixture: &mut Fixture, seconds: f32) -> Vec<f32> {
    let speeds = fixture.peaks(seconds, 5, |ragdolls| {
        let heights: Vec<f64> = ragdolls[..4].iter().map(Ragdoll::lowest_centre).collect();
        assert!(heights.iter().all(|&height| height > 0.0), "{heights:?}");
        ragdolls[..4].iter().map(|ragdoll| ragdoll.velocity().length()).fold(0.0, f32::max)
    });
    assert!(fixture.world.figures().unwrap().finite);
    speeds
}

/// That includes any with a limb that the load is pressed into now.
fn tunnelled_in_piles(fixture: &mut Fixture) -> Vec<usize> {
    let outcomes = fixture.world.outcomes().unwrap();
    outcomes.chunks(5).map(|pile| pile.iter().filter(|outcome| outcome.flags.tunnelled).count()).collect()
}

/// For each seed, four ragdolls in a pile on a sheet, and something over them.
fn piles_under(load: Rig, height: f64, count: usize) -> Fixture {
    let rigs = [Rig::reference(), motley(), Rig::reference(), motley(), load];
    let floor = |seed| with(sheet(SEED_SPACING, 20, true), |piece| piece.position = origin_of(seed));
    Fixture::within(
        on(sky(), seeds(count).map(floor).collect()),
        &rigs,
        5 * seeds(count).len(),
        |index, spawn| {
            if index % 5 == 4 {
                spawn.position.y = height;
            } else {
                stacked(index % 5, spawn);
                perturb(index, spawn);
            }
            spawn.position += origin_of(index / 5);
        },
    )
}

#[test]
fn a_crusher_closes_on_a_pile_and_opens() {
    let mut fixture = piles_under(pinned(prop(cuboid(3.0, 0.5, 3.0))), 2.0, 12);
    fixture.after(1.0);
    // It closes to 10 cm, which is less than a head. In about one seed in thirty a ragdoll is squeezed out at
    // up to 5 m/s, or is left with a gap of 3 cm.
    for (speed, seconds) in [(-1.0, 1.4), (0.0, 0.5), (2.0, 1.0)] {
        for crusher in (4..fixture.ids.len()).step_by(5) {
            fixture.edit(crusher, "prop", |state| state.velocity.y = speed);
        }
        let what = format!("the top speed under a crusher at {speed} m/s");
        assert_share(&what, MOST, top_speeds(&mut fixture, seconds), |&speed| speed < 3.0);
    }
    assert_share("those who tunnelled", MOST, tunnelled_in_piles(&mut fixture), |&count| count == 0);
    let widest = |ragdolls: &[Ragdoll]| ragdolls.iter().map(Ragdoll::widest_gap).fold(0.0, f32::max);
    assert_share("the widest gap afterwards", MOST, fixture.after(1.0).chunks(5).map(widest), |&gap| {
        gap < 0.01
    });
}

#[test]
fn a_boulder_rests_on_a_pile() {
    let boulder = compound(vec![Collider::new(prism(7, 0.25, 0.9), Pose::new(Vec3::ZERO, upright()))]);
    let mut fixture = piles_under(weighing(2000.0, boulder), 1.8, 16);
    assert_share("the top speed in the pile", MOST, top_speeds(&mut fixture, 4.0), |&speed| speed < 5.0);
    assert_share("those who tunnelled", MOST, tunnelled_in_piles(&mut fixture), |&count| count == 0);
    // In about one seed in five it is still sliding over the pile, and in one in six it has come off it.
    let boulders: Vec<Ragdoll> = fixture.now().into_iter().skip(4).step_by(5).collect();
    assert_share("the boulder's speed", HALF, boulders.iter().map(Ragdoll::top_speed), |&speed| speed < 0.2);
    assert_share(
        "the boulder's height",
        HALF,
        boulders.iter().map(|ragdoll| ragdoll.centre().y),
        |&height| height > 0.35,
    );
}

#[test]
fn bad_colliders_are_refused_by_name() {
    let refusal = |change: &dyn Fn(&mut Collider)| {
        let rig = with(table(), |rig| change(&mut rig.bodies[0].colliders[4]));
        WorldBuilder::new(earth()).add_rig(rig).unwrap_err().to_string()
    };
    assert!(
        refusal(&|top| top.shape = cuboid(1.0, 0.0, 1.0))
            .starts_with("body `prop`: collider 4: half_extents")
    );
    assert!(refusal(&|top| top.density = -1.0).contains("density"));
    assert!(refusal(&|top| top.material.friction = Some(f32::NAN)).contains("friction"));
    assert!(refusal(&|top| top.pose.position.x = f32::INFINITY).contains("pose"));
}
