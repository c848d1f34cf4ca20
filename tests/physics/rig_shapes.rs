//! Rigs of every size and topology, and rigs that are refused.

use std::f32::consts::TAU;

use throng::geometry::Pose;
use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::{Body, Collider, Joint, Rig};
use throng::{Spawn, WorldBuilder};

use crate::harness::*;
use crate::kit::{PORTABLE_GPU, assert_close};

/// How a pile of all sizes went, in metres.
#[derive(Debug)]
struct Pile {
    landing_overlap: f64,
    /// Of the rig that lies lowest after the landing. It tells whether all are on the giant.
    lowest_top: f64,
    end_gap: f32,
    end_overlap: f64,
}

fn pile_of_all_sizes(seed: usize) -> Pile {
    let rigs = [
        Rig::reference(),
        chain(256, 0.1, 0.05),
        chain(65, 0.1, 0.05),
        chain(17, 0.1, 0.05),
        Rig::reference(),
        chain(1, 0.4, 0.1),
    ];
    let mut fixture = Fixture::new(earth(), &rigs, 6, |index, spawn| {
        spawn.position = DVec3::new(
            -[0.0, 12.8, 3.25, 0.85, 0.0, 0.2][index],
            [0.35, 1.0, 1.15, 1.3, 1.3, 1.7][index],
            0.0,
        );
        match index {
            0 => (spawn.scale, spawn.position.z) = (4.0, 5.0),
            2 => spawn.position.z = 0.05,
            4 => (spawn.scale, spawn.position.z) = (0.25, -0.1),
            _ => {}
        }
        if index % 4 == 0 {
            lie_down(spawn);
        }
        // `perturb` would turn the long chains clear of each other.
        spawn.position += 0.002 * noise3(6 * seed + index).as_dvec3();
    });
    let deepest = |ragdolls: &[Ragdoll]| overlaps(ragdolls).into_iter().fold(0.0, f64::max);
    let landing_overlap = (0..6).map(|_| deepest(&fixture.after(0.25))).fold(0.0, f64::max);
    let top = |ragdoll: &Ragdoll| {
        (0..ragdoll.rig.bodies.len()).map(|body| ragdoll.centre_of(body).y).fold(0.0, f64::max)
    };
    let lowest_top = fixture.now().iter().map(top).fold(f64::MAX, f64::min);
    let ragdolls = fixture.after(4.0);
    for (index, scale) in [(0, 4.0), (4, 0.25)] {
        assert_close(
            ragdolls[index].bone("thigh_l").position.distance(ragdolls[index].bone("shin_l").position),
            0.42 * scale,
            0.005,
        );
    }
    let end_gap = ragdolls.iter().map(Ragdoll::widest_gap).fold(0.0, f32::max);
    Pile { landing_overlap, lowest_top, end_gap, end_overlap: deepest(&ragdolls) }
}

#[test]
fn rigs_of_all_sizes_and_scales_share_one_pile() {
    // About half of the seeds meet all four bounds. In the rest one rig slips off the giant, a gap is still just
    // over 2 mm, or an overlap remains.
    assert_share("the pile", QUARTER, seeds(16).map(pile_of_all_sizes), |pile| {
        pile.landing_overlap < 0.04
            && pile.lowest_top > 0.35
            && pile.end_gap < 2e-3
            && pile.end_overlap < 0.005
    });
}

/// A ring with spokes has more joints than bodies.
pub fn wheel(links: usize) -> Rig {
    let corner = |index: usize| Quat::from_rotation_z(TAU * index as f32 / links as f32) * Vec3::X * 0.5;
    let link = |index: usize| {
        Body::new(
            format!("link{index}"),
            Pose::IDENTITY,
            Collider::capsule(corner(index), corner(index + 1), 0.04),
            1.0,
        )
    };
    let pin = |parent, child, at: Vec3| Joint::ball(parent, child, Pose::at(at), Pose::at(at));
    let rim = (0..links).map(|index| pin(index, (index + 1) % links, corner(index + 1)));
    let spokes =
        (0..links).step_by(3).map(|index| pin(links, index, corner(index).midpoint(corner(index + 1))));
    let hub = with(ball("hub", Vec3::ZERO, 0.2, 4.0), |hub| hub.inertia_scale = 10.0);
    Rig::new((0..links).map(link).chain([hub]).collect(), rim.chain(spokes).collect())
}

#[test]
fn closed_loops_hold_together_beside_trees() {
    let mut fixture = Fixture::new(earth(), &[wheel(9), Rig::reference()], 4, |index, spawn| {
        spawn.position = DVec3::new(3.0 * index as f64, 1.5, 0.0);
        spawn.spin = 2.0 * noise3(index);
    });
    assert!(fixture.peak(2.0, Ragdoll::widest_gap) < 0.02);
    assert!(
        fixture
            .after(3.0)
            .iter()
            .all(|ragdoll| ragdoll.widest_gap() < 1e-3 && ragdoll.velocity().length() < 0.5)
    );
}

#[test]
fn inertia_settings_change_how_a_body_turns() {
    let body = chain(1, 1.0, 0.05).bodies.remove(0);
    let plain = body.inertia();
    assert_close(plain.y, 0.8 * 0.8 / 12.0, 0.2);
    assert_eq!(
        with(body.clone(), |body| body.inertia_floor = 0.5).inertia(),
        Vec3::new(0.5 * plain.y, plain.y, plain.y)
    );
    // A ball with k times the inertia rolls on at 1 / (1 + 0.4 k) of the speed that it slid at.
    let heavy_rim = with(ball("ball", Vec3::Y * 0.2, 0.2, 3.0), |body| body.inertia_scale = 2.5);
    let mut fixture = Fixture::one(earth(), undamped(Rig::new(vec![heavy_rim], vec![])), |spawn| {
        spawn.velocity = 4.0 * Vec3::X
    });
    assert_close(fixture.after(1.0)[0].velocity().x, 2.0, 0.01);
}

#[test]
fn a_bad_rig_is_refused_by_name() {
    type Damage = fn(&mut Rig);
    let cases: [(Damage, &str); 7] = [
        (|rig| rig.bodies[3].mass = 0.0, "body `head`: mass is 0"),
        (|rig| rig.bodies[3].rest.position.x = f32::NAN, "body `head`: its pose is not finite"),
        (|rig| rig.bodies[3].bone = "chest".into(), "two bodies have this name"),
        (|rig| rig.joints[2].parent = 16, "joint 2: a body index is 16"),
        (
            |rig| rig.joints[2] = rig.joints[2].clone().with_twist(0.5, -0.5),
            "joint of `head`: the minimum of the twist is above its maximum",
        ),
        (|rig| rig.exclusions.push([4, 4]), "names body `upper_arm_l` twice"),
        (|rig| *rig = chain(257, 0.1, 0.05), "the number of bodies is 257"),
    ];
    for (damage, message) in cases {
        let error =
            WorldBuilder::new(earth()).add_rig(with(Rig::reference(), damage)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_bad_spawn_is_refused_by_name() {
    let mut builder = WorldBuilder::new(earth());
    let spawn = Spawn::new(builder.add_rig(Rig::reference()).unwrap(), DVec3::ZERO);
    let mut refusal =
        |change: fn(&mut Spawn)| builder.spawn(with(spawn.clone(), change)).unwrap_err().to_string();
    assert!(refusal(|spawn| spawn.scale = -1.0).contains("scale is -1"));
    assert!(refusal(|spawn| spawn.velocity.x = f32::INFINITY).contains("not finite"));
    assert!(refusal(|spawn| spawn.pose = Some([Pose::IDENTITY].into())).contains("must be 16 finite poses"));
    builder.spawn(spawn.clone()).unwrap();
    builder.spawn(with(spawn, |spawn| spawn.position.x = 5000.0)).unwrap();
    assert!(builder.build(&PORTABLE_GPU).unwrap_err().to_string().contains("2500 m from the centre"));
}
