//! Fast spheres and capsules hit what lies in their path, and nothing else.

use throng::WorldBuilder;
use throng::geometry::{Material, Shape};
use throng::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use throng::level::LevelPiece;
use throng::rig::Rig;

use super::harness::*;
use super::props::*;
use crate::kit::assert_close;

const SPEED: f32 = 300.0;
const MASS: f32 = 0.02;

fn bullet() -> Rig {
    weighing(MASS, prop(sphere(0.01)))
}

fn bolt() -> Rig {
    weighing(MASS, prop(Shape::Capsule { half_length: 0.05, radius: 0.01 }))
}

/// Shoots along Z through `aim` from `range` metres, at targets that stand on the Z axis. The shot comes first.
fn shoot(builder: WorldBuilder, shot: Rig, aim: DVec3, range: f64, targets: &[(Rig, f64)]) -> Vec<Ragdoll> {
    let rigs: Vec<Rig> =
        [shot].into_iter().chain(targets.iter().map(|(rig, _)| undamped(rig.clone()))).collect();
    let mut fixture = Fixture::within(builder, &rigs, rigs.len(), |index, spawn| match index {
        0 => {
            (spawn.position, spawn.velocity.z) = (aim - DVec3::Z * range, SPEED);
            spawn.rotation = Quat::from_rotation_arc(Vec3::X, Vec3::Z);
        }
        _ => spawn.position.z = targets[index - 1].1,
    });
    fixture.after(0.1)
}

/// They put the hit at every part of a substep, and in several substeps of a step.
fn ranges() -> impl Iterator<Item = f64> {
    (0..8).map(|index| 2.0 + 0.71 * f64::from(index))
}

#[test]
fn a_bullet_hits_a_forearm_and_one_that_passes_moves_nothing() {
    for rig in
        [Rig::reference(), reshaped(|_, half_length, radius| cuboid(half_length, 0.7 * radius, 0.7 * radius))]
    {
        let reference = Fixture::one(space(), Rig::reference(), |_| {}).now().remove(0);
        let forearm = rig.bodies.iter().position(|body| body.bone.contains("forearm")).unwrap();
        let ([a, b], radius) = reference.capsules()[forearm];
        let outward = (b - a).cross(DVec3::Z).normalize();
        let outward = outward * outward.dot(a).signum();
        for (range, shot) in ranges().zip([bullet(), bolt()].iter().cycle()) {
            let fire = |aim: DVec3| {
                shoot(WorldBuilder::new(space()), shot.clone(), aim, range, &[(rig.clone(), 0.0)])
            };
            let ragdolls = fire(a.midpoint(b));
            assert!(ragdolls[1].momentum().z > 0.8 * MASS * SPEED, "{range}: {}", ragdolls[1].momentum());
            assert!(
                (ragdolls[0].momentum() + ragdolls[1].momentum()).distance(Vec3::Z * MASS * SPEED)
                    < 0.02 * MASS * SPEED
            );
            assert!(
                ragdolls[0].energy() + ragdolls[1].energy() < 0.05 * MASS * SPEED * SPEED,
                "{range}: it bounced"
            );
            for clear in [0.05, 0.003] {
                let ragdolls = fire(a.midpoint(b) + outward * (radius + 0.01 + clear));
                assert!(
                    ragdolls[1].top_speed() < 1e-3 && ragdolls[0].velocity() == Vec3::Z * SPEED,
                    "{range}, {clear}"
                );
            }
        }
    }
}

#[test]
fn only_the_first_thing_in_the_path_is_hit() {
    let wall = |z: f64| {
        with(sheet(2.0, 4, true), |piece| {
            (piece.rotation, piece.position.z) = (Quat::from_rotation_arc(Vec3::Y, Vec3::Z), z)
        })
    };
    for (range, target) in ranges().zip([prop(sphere(0.1)), prop(cuboid(0.1, 0.1, 0.1))].iter().cycle()) {
        let targets = [(target.clone(), 0.0), (target.clone(), 0.3)];
        let ragdolls = shoot(on(space(), vec![wall(0.15)]), bullet(), DVec3::ZERO, range, &targets[..1]);
        assert!(ragdolls[1].centre().z > 0.03, "{range}: the wall behind took the hit");
        let ragdolls = shoot(on(space(), vec![wall(0.15)]), bullet(), DVec3::ZERO, range, &targets[1..]);
        assert!(
            ragdolls[0].centre().z < 0.15 && ragdolls[1].top_speed() == 0.0,
            "{range}: it was hit through the wall"
        );
        let heavy = targets.map(|(rig, z)| (weighing(20.0, rig), z));
        let ragdolls = shoot(on(space(), vec![wall(5.0)]), bullet(), DVec3::ZERO, range, &heavy);
        assert_close(ragdolls[1].momentum().z, MASS * SPEED, 0.1);
        assert_eq!(ragdolls[2].top_speed(), 0.0, "{range}");
    }
}

#[test]
fn a_bullet_goes_through_a_slit_and_stops_at_its_side() {
    let side = |x: f64| with(LevelPiece::cuboid(vec3(1.0, 2.0, 0.05)).unwrap(), |piece| piece.position.x = x);
    for (range, shot) in ranges().zip([bullet(), bolt()].iter().cycle()) {
        let fire = |x: f64| {
            shoot(on(space(), vec![side(-0.515), side(0.515)]), shot.clone(), dvec3(x, 0.1, 0.0), range, &[])
                .remove(0)
        };
        assert_eq!(fire(0.0).velocity(), Vec3::Z * SPEED, "{range}");
        assert!(fire(0.03).centre().z < 0.0 && fire(0.03).top_speed() < 0.05 * SPEED, "{range}");
    }
}

#[test]
fn a_ricochet_hits_what_lies_in_its_new_path() {
    let glancing =
        with(Material::default(), |material| (material.friction, material.restitution) = (Some(0.0), 1.0));
    let rigs = [
        made_of(glancing, bullet()),
        pinned(made_of(glancing, prop(cuboid(1.0, 1.0, 0.1)))),
        weighing(1.0, prop(cuboid(0.01, 0.5, 0.5))),
    ];
    for range in ranges() {
        // It is turned from Z to -X, toward a plate that was far from its first path.
        let mut fixture = Fixture::new(space(), &rigs, 3, |index, spawn| match index {
            0 => (spawn.position.z, spawn.velocity.z) = (-range, SPEED),
            1 => {
                (spawn.position.z, spawn.rotation) =
                    (0.14, Quat::from_rotation_y(std::f32::consts::FRAC_PI_4))
            }
            _ => spawn.position.x = -1.5,
        });
        let plate = fixture.after(0.1).remove(2);
        assert!(plate.momentum().x < -MASS * SPEED, "{range}: {}", plate.momentum());
    }
}
