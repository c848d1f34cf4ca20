//! What can differ from ragdoll to ragdoll of one rig.

use throng::glam::{DVec3, Vec3};
use throng::rig::{ControlJoint, ControlTarget, DEFAULT_PRESET, Motion, Preset, Rig};
use throng::{Action, Event, Spawn, WorldBuilder};

use crate::harness::*;
use crate::kit::assert_close;

#[test]
fn the_gravity_factor_scales_the_fall_and_can_change() {
    let place = |index, spawn: &mut Spawn| {
        (spawn.position.x, spawn.gravity_factor) = (8.0 * index as f64, [0.5, -1.0][index])
    };
    let mut fixture = Fixture::scripted(
        sky(),
        &[undamped(Rig::reference())],
        2,
        place,
        vec![Event::at(1.0, [Action::GravityFactor(2.0)])],
    );
    let ragdolls = fixture.after(2.0);
    assert_close(ragdolls[0].velocity().y, -2.5 * G, 1e-3);
    assert_close(ragdolls[1].velocity().y, -G, 1e-3);
}

#[test]
fn scale_weight_and_total_mass_set_what_an_impulse_does() {
    let place = |index, spawn: &mut Spawn| {
        apart(index, spawn);
        (spawn.scale, spawn.weight_scale, spawn.total_mass) =
            [(1.0, 1.0, None), (2.0, 1.0, None), (1.0, 4.0, None), (2.0, 1.0, Some(30.0))][index];
    };
    let events = vec![Event::at(0.0, [Action::ImpulseOn(150.0 * Vec3::Z, "chest".into())])];
    for (ragdoll, mass) in Fixture::scripted(space(), &[undamped(Rig::reference())], 4, place, events)
        .after(0.2)
        .iter()
        .zip([75.0, 600.0, 300.0, 30.0])
    {
        assert_close(ragdoll.velocity().z, 150.0 / mass, 1e-3);
    }
}

#[test]
fn the_stiffness_factor_scales_joint_friction() {
    let rig = gimbal(|joint| with(joint, |joint| joint.settings.friction = 0.02));
    let mut fixture = Fixture::one(space(), rig, |spawn| spawn.stiffness_factor = 0.5);
    fixture.edit(0, "ball", |state| state.spin = 10.0 * Vec3::X);
    assert_close(fixture.after(1.0)[0].bone("ball").spin.x, 7.5, 0.01);
}

#[test]
fn self_collision_can_be_off_and_switched() {
    let rig = undamped(Rig::new(
        vec![ball("left", Vec3::ZERO, 0.1, 1.0), ball("right", Vec3::X, 0.1, 1.0)],
        vec![],
    ));
    let place = |index, spawn: &mut Spawn| {
        (spawn.position.y, spawn.self_collision, spawn.crowd) = (index as f64, false, index as u32)
    };
    let events =
        vec![with(Event::at(0.1, [Action::SelfCollision(true)]), |event| event.selection.crowd = Some(1))];
    let mut fixture = Fixture::scripted(space(), &[rig], 2, place, events);
    (0..2).for_each(|index| fixture.edit(index, "left", |state| state.velocity = 2.0 * Vec3::X));
    let ragdolls = fixture.after(1.0);
    assert_close(ragdolls[0].bone("left").velocity.x, 2.0, 1e-3);
    assert_close(ragdolls[1].bone("left").velocity.x, 1.0, 0.02);
}

#[test]
fn rigidity_holds_the_pose_and_keeps_momentum() {
    let place = |index, spawn: &mut Spawn| {
        (spawn.position.x, spawn.rigidity, spawn.crowd) =
            (8.0 * index as f64, [0.0, 0.1, 1.0, 0.0][index], index as u32)
    };
    let events = vec![with(Event::at(0.0, [Action::Rigidity(1.0)]), |event| event.selection.crowd = Some(3))];
    let mut fixture = Fixture::scripted(space(), &[undamped(Rig::reference())], 4, place, events);
    (0..4).for_each(|index| fixture.edit(index, "forearm_l", |state| state.velocity = 3.0 * Vec3::X));
    let (before, after) = (fixture.now(), fixture.after(0.5));
    let raised = |index: usize| {
        after[index].bone("hand_l").position.distance(after[index].bone("pelvis").position) - 0.307
    };
    assert!(
        raised(0) > 1.5 * raised(1) && raised(1) > 2.0 * raised(2) && (raised(3) - raised(2)).abs() < 1e-4,
        "{:?}",
        [0, 1, 2, 3].map(raised)
    );
    for (before, after) in before.iter().zip(&after) {
        assert!(after.momentum().distance(before.momentum()) < 1e-3 * before.momentum().length());
        let spin = |ragdoll: &Ragdoll| ragdoll.angular_momentum(ragdoll.centre());
        assert!(spin(after).distance(spin(before)) < 0.1 * spin(before).length());
    }
}

fn with_presets() -> Rig {
    let rig = with(chain(2, 0.5, 0.05), |rig| rig.bodies[0].pinned = true);
    let preset = |name, change: fn(&mut Rig)| Preset::between(name, &rig, &with(rig.clone(), change));
    let presets = vec![
        preset("straight", |rig| rig.joints[0].settings.swing = [Motion::Locked; 2]),
        preset("loose", |rig| rig.bodies[0].pinned = false),
        preset("caught", |rig| {
            (rig.bodies[0].pinned, rig.bodies[0].control) =
                (false, Some(ControlJoint::new(ControlTarget::World)))
        }),
    ];
    with(rig, |rig| rig.presets = presets)
}

#[test]
fn presets_switch_for_each_ragdoll_while_running() {
    let switch = |at, name: &str| {
        with(Event::at(at, [Action::Preset(name.into())]), |event| event.selection.crowd = Some(0))
    };
    let events = vec![switch(1.0, DEFAULT_PRESET), switch(2.0, "loose"), switch(2.5, "caught")];
    let place = |index, spawn: &mut Spawn| {
        (spawn.position.x, spawn.crowd, spawn.preset) =
            (8.0 * index as f64, index as u32, Some("straight".into()))
    };
    let mut fixture = Fixture::scripted(sky(), &[with_presets()], 2, place, events);
    assert!(fixture.after(1.0)[0].angles("link1").1.length() < 1e-3);
    let ragdolls = fixture.after(1.0);
    assert!(ragdolls[0].angles("link1").1.length() > 0.7 && ragdolls[1].angles("link1").1.length() < 1e-3);
    let fallen = fixture.after(0.5)[0].bone("link0").position;
    assert_close(fallen.y, -0.125 * G, 0.05);
    assert!(fixture.after(1.0)[0].bone("link0").position.distance(fallen) < 0.005);
}

#[test]
fn unknown_names_and_bad_numbers_are_refused_by_name() {
    let mut builder = WorldBuilder::new(earth());
    let rigs = [
        builder.add_rig(with_presets()).unwrap(),
        builder.add_animated_rig(mannequin_rig(), &MANNEQUIN).unwrap(),
    ];
    for (crowd, rig) in (0..).zip(rigs) {
        builder.spawn(with(Spawn::new(rig, DVec3::ZERO), |spawn| spawn.crowd = crowd)).unwrap();
    }
    let cases = [
        (
            0,
            Action::Preset("stiff".into()),
            "no preset named `stiff`; there are: Default, straight, loose, caught",
        ),
        (0, Action::Break("link2".into()), "there are: link0, link1"),
        (0, Action::Break("link0".into()), "no joint holds `link0`"),
        (0, Action::Hold("link1".into(), None), "`link1` has no control joint"),
        (
            1,
            Action::Play(throng::Play::clip("wlak")),
            "(did you mean `walk`?); there are: idle, walk, run, death",
        ),
        (1, Action::Rigidity(2.0), "rigidity is 2"),
        (1, Action::Strength { to: 1.0, over: -1.0, back: None }, "seconds of a fade is -1"),
    ];
    for (crowd, action, message) in cases {
        let error = builder
            .add_event(with(Event::at(0.0, [action]), |event| event.selection.crowd = Some(crowd)))
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
    let limp_spring = with(Rig::reference(), |rig| joint_of(rig, "head").motor.spring.stiffness = -1.0);
    assert!(
        builder
            .add_rig(limp_spring)
            .unwrap_err()
            .to_string()
            .contains("joint of `head`: motor: stiffness is -1")
    );
    let bad_preset = with(with_presets(), |rig| rig.presets[1].bodies[0].1.mass = 0.0);
    assert!(
        builder
            .add_rig(bad_preset)
            .unwrap_err()
            .to_string()
            .contains("preset `loose`: body `link0`: mass is 0")
    );
}
