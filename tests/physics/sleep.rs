//! Falling asleep, and every reason to wake.

use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::Rig;
use throng::{Action, Bodies, Event, Spawn, WorldSettings};

use crate::harness::*;

fn drowsy() -> WorldSettings {
    with(earth(), |earth| earth.sleep = true)
}

/// Mannequins on their backs, each across the one below.
fn stacked(index: usize, spawn: &mut Spawn) {
    spawn.rotation = Quat::from_rotation_y(1.3 * index as f32);
    spawn.position = (spawn.rotation * Vec3::new(0.0, 0.05 + 0.3 * index as f32, 1.0)).as_dvec3();
    spawn.crowd = index as u32;
    lie_down(spawn);
}

fn all_asleep(dolls: &[Doll]) -> bool {
    dolls.iter().all(|doll| doll.state.asleep)
}

#[test]
fn s1_a_dropped_mannequin_sleeps_and_then_stays_exactly_still() {
    let mut lab = Lab::new(drowsy(), &[mannequin_rig()], 8, |index, spawn| {
        (spawn.position, spawn.spin) = (DVec3::new(8.0 * index as f64, 1.0, 0.0), 0.5 * noise3(index));
    });
    let asleep = lab.after(5.0);
    assert!(all_asleep(&asleep));
    assert!(asleep.iter().zip(lab.after(1.0)).all(|(before, after)| before.state == after.state));
}

#[test]
fn s1_a_pile_of_a_hundred_sleeps() {
    let mut lab = Lab::new(drowsy(), &[mannequin_rig()], 100, |index, spawn| {
        stacked(index / 9, spawn);
        spawn.position += DVec3::new((index % 3) as f64, 0.0, (index / 3 % 3) as f64) * 1.9;
    });
    let figures = lab.world.run(15.0).unwrap();
    assert!(
        figures.asleep == 100 && figures.end_height_m > 0.2 && figures.overlap_mm.end_p99 < 3.0,
        "{figures:#?}"
    );
}

#[test]
fn s2_a_pile_falls_when_its_bottom_is_removed_or_blasted() {
    for action in [Action::Remove, Action::Push(8.0 * Vec3::X, Bodies::All)] {
        let events = vec![with(Event::at(8.0, [action]), |event| event.selection.crowd = Some(0))];
        let mut lab = Lab::scripted(drowsy(), &[mannequin_rig()], 4, stacked, events);
        let before = lab.after(8.0);
        assert!(all_asleep(&before));
        assert!(lab.after(0.2)[1..].iter().all(|doll| !doll.state.asleep));
        let after = lab.after(8.0);
        assert!(all_asleep(&after[1..]) && after[1].centre().y < before[1].centre().y - 0.05);
        // Nothing hangs in the air: woken, it all stays where it is.
        lab.edit(3, "head", |_| {});
        let woken = lab.after(0.5);
        assert!(!woken[1].state.asleep);
        assert!((1..4).all(|doll| {
            (0..16).all(|body| woken[doll].centre_of(body).distance(after[doll].centre_of(body)) < 0.03)
        }));
    }
}

#[test]
fn s2_sleepers_follow_a_support_that_sinks_however_slowly() {
    for speed in [0.02, 2.0] {
        let floor = Rig::new(
            vec![with(ball("floor", Vec3::NEG_Y * 9.0, 9.0, 1.0), |body| body.pinned = true)],
            vec![],
        );
        let settings = with(drowsy(), |settings| settings.ground = false);
        let mut lab = Lab::new(settings, &[mannequin_rig(), floor], 2, |index, spawn| {
            if index == 0 {
                stacked(0, spawn)
            }
        });
        let before = lab.after(4.0);
        assert!(all_asleep(&before));
        lab.edit(1, "floor", |state| state.velocity.y = -speed);
        let sunk = before[0].centre().y - lab.after(6.0)[0].centre().y;
        assert!((sunk - 6.0 * f64::from(speed)).abs() < 0.03, "{sunk} m at {speed} m/s");
    }
}

#[test]
fn s3_a_body_lands_on_a_sleeper_as_on_one_awake() {
    let landing = |settings| {
        let place = |index: usize, spawn: &mut Spawn| {
            stacked(index, spawn);
            (spawn.waiting, spawn.position.y) = (index == 1, spawn.position.y + 2.0 * index as f64);
        };
        let mut lab = Lab::scripted(
            settings,
            &[mannequin_rig()],
            2,
            place,
            vec![with(Event::at(4.0, [Action::Spawn]), |event| event.selection.crowd = Some(1))],
        );
        let was_asleep = lab.after(4.4)[0].state.asleep;
        let film = lab.film(1.0);
        assert!(!film[59][0].state.asleep);
        (was_asleep, film.iter().flat_map(|dolls| overlaps(dolls)).fold(0.0, f64::max))
    };
    let (sleeper, awake) = (landing(drowsy()), landing(earth()));
    assert!(sleeper.0 && !awake.0 && sleeper.1 < 1.1 * awake.1, "{sleeper:?} {awake:?}");
}

#[test]
fn s4_nothing_sleeps_at_the_top_of_a_throw_or_in_a_slow_swing() {
    let swing = with(undamped(chain(2, 4.0, 0.1)), |rig| {
        (rig.bodies[0].pinned, rig.joints[0].settings.swing) = (true, [throng::rig::Motion::Free; 2])
    });
    let mut lab = Lab::new(drowsy(), &[mannequin_rig(), swing], 2, |index, spawn| match index {
        0 => (spawn.velocity.y, spawn.gravity_factor) = (2.0, 0.1),
        _ => {
            (spawn.position, spawn.rotation) =
                (DVec3::new(8.0, 10.0, 0.0), Quat::from_rotation_z(-88f32.to_radians()))
        }
    });
    assert!(lab.film(4.0).iter().flatten().all(|doll| !doll.state.asleep));
}

#[test]
fn the_sleep_threshold_decides_what_counts_as_still() {
    let drifting = |threshold| {
        undamped(Rig::new(
            vec![with(ball("ball", Vec3::Y, 0.1, 1.0), |body| body.sleep_threshold = threshold)],
            vec![],
        ))
    };
    let mut lab = Lab::new(
        with(space(), |space| space.sleep = true),
        &[drifting(0.3), drifting(0.1)],
        2,
        |index, spawn| {
            (spawn.position.x, spawn.velocity.z) = (index as f64, 0.2);
        },
    );
    assert_eq!(lab.after(2.0).iter().map(|doll| doll.state.asleep).collect::<Vec<_>>(), [true, false]);
}
