//! Falling asleep, and every reason to wake.

use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::Rig;
use throng::{Action, Bodies, Event, Spawn, WorldSettings};

use crate::harness::*;
use crate::kit::assert_close;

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

fn all_asleep(ragdolls: &[Ragdoll]) -> bool {
    ragdolls.iter().all(|ragdoll| ragdoll.state.asleep)
}

#[test]
fn a_dropped_mannequin_sleeps_and_then_stays_exactly_still() {
    let mut fixture = Fixture::new(drowsy(), &[mannequin_rig()], seeds(32).len(), |seed, spawn| {
        (spawn.position, spawn.spin) = (origin_of(seed) + DVec3::Y, 0.5 * noise3(seed));
    });
    let ragdolls = fixture.after(5.0);
    // About one in fifty takes longer.
    assert_share("asleep after 5 s", MOST, ragdolls.iter().map(|ragdoll| ragdoll.state.asleep), |&asleep| {
        asleep
    });
    for (before, after) in ragdolls.iter().zip(fixture.after(1.0)) {
        assert!(!before.state.asleep || before.state == after.state);
    }
}

#[test]
fn a_pile_of_a_hundred_sleeps() {
    let pile = |seed: usize| {
        let mut fixture = Fixture::new(drowsy(), &[mannequin_rig()], 100, |index, spawn| {
            stacked(index / 9, spawn);
            spawn.position += DVec3::new((index % 3) as f64, 0.0, (index / 3 % 3) as f64) * 1.9;
            perturb(100 * seed + index, spawn);
        });
        let figures = fixture.world.run(15.0).unwrap();
        assert!(
            figures.present == 100 && figures.tunnelled == 0 && figures.end_height_m > 0.2,
            "{figures:#?}"
        );
        (figures.asleep, figures.overlap_mm.end_p99, figures.seconds_to_sleep)
    };
    assert_share("sleepers, overlap and time to sleep", HALF, seeds(3).map(pile), |&(asleep, overlap, _)| {
        asleep == 100 && overlap < 3.0
    });
}

#[test]
fn a_sleeping_pile_falls_when_its_bottom_is_removed_or_blasted() {
    // A blast drags the pile along, and in about one seed in three the second ends on top of another.
    for (action, share_that_falls) in
        [(Action::Remove, MOST), (Action::Push(8.0 * Vec3::X, Bodies::All), QUARTER)]
    {
        let events = vec![with(Event::at(8.0, [action]), |event| event.selection.crowd = Some(0))];
        let count = 4 * seeds(8).len();
        let mut fixture =
            Fixture::scripted(drowsy(), &[mannequin_rig()], count, side_by_side(4, stacked), events);
        let (before, struck, after) = (fixture.after(8.0), fixture.after(0.2), fixture.after(8.0));
        assert_share("asleep before", MOST, before.chunks(4).map(all_asleep), |&asleep| asleep);
        let sleepers = |pile: &[Ragdoll]| pile[1..].iter().filter(|ragdoll| ragdoll.state.asleep).count();
        assert_share("sleepers 0.2 s later", EVERY, struck.chunks(4).map(sleepers), |&count| count == 0);
        assert_share("sleepers at the end", MOST, after.chunks(4).map(sleepers), |&count| count == 3);
        let falls =
            (1..count).step_by(4).map(|ragdoll| before[ragdoll].centre().y - after[ragdoll].centre().y);
        assert_share("the fall of the second", share_that_falls, falls, |&fall| fall > 0.05);

        // Nothing hangs in the air: woken, it all stays where it is.
        fixture.edit(3, "head", |_| {});
        let woken = fixture.after(0.5);
        assert!(woken.chunks(4).all(|pile| !pile[1].state.asleep));
        let shift = |(after, woken): (&[Ragdoll], &[Ragdoll])| {
            let bodies = (1..4).flat_map(|ragdoll| (0..16).map(move |body| (ragdoll, body)));
            bodies
                .map(|(ragdoll, body)| {
                    woken[ragdoll].centre_of(body).distance(after[ragdoll].centre_of(body))
                })
                .fold(0.0, f64::max)
        };
        let shifts = after.chunks(4).zip(woken.chunks(4)).map(shift);
        assert_share("the shift on waking", MOST, shifts, |&shift| shift < 0.03);
    }
}

#[test]
fn sleepers_follow_a_support_that_sinks_however_slowly() {
    for speed in [0.02, 2.0] {
        let floor = Rig::new(
            vec![with(ball("floor", Vec3::NEG_Y * 9.0, 9.0, 1.0), |body| body.pinned = true)],
            vec![],
        );
        let settings = with(drowsy(), |settings| settings.ground = false);
        let mut fixture =
            Fixture::new(settings, &[mannequin_rig(), floor], 2 * seeds(8).len(), |index, spawn| {
                if index % 2 == 0 {
                    stacked(0, spawn);
                    perturb(index, spawn);
                }
                spawn.position += origin_of(index / 2);
            });
        let before = fixture.after(4.0);
        // About three in four sleep by now. It takes only some for the test to be of sleepers.
        assert_share("asleep before", QUARTER, before.chunks(2).map(all_asleep), |&asleep| asleep);
        for floor in (1..before.len()).step_by(2) {
            fixture.edit(floor, "floor", |state| state.velocity.y = -speed);
        }
        let after = fixture.after(6.0);
        let lag = |ragdoll: usize| {
            6.0 * f64::from(speed) - (before[ragdoll].centre().y - after[ragdoll].centre().y)
        };
        let lags = (0..before.len()).step_by(2).map(lag);
        assert_share(&format!("the lag at {speed} m/s"), EVERY, lags, |lag| lag.abs() < 0.03);
    }
}

#[test]
fn a_body_lands_on_a_sleeper_as_on_one_awake() {
    let landings = |settings: WorldSettings| {
        let place = side_by_side(2, |index, spawn| {
            stacked(index, spawn);
            (spawn.waiting, spawn.position.y) = (index == 1, spawn.position.y + 2.0 * index as f64);
        });
        let events = vec![with(Event::at(4.0, [Action::Spawn]), |event| event.selection.crowd = Some(1))];
        let mut fixture =
            Fixture::scripted(settings.clone(), &[mannequin_rig()], 2 * seeds(12).len(), place, events);
        let asleep = fixture.after(4.4).into_iter().step_by(2).map(|ragdoll| ragdoll.state.asleep);
        assert_share("asleep before", MOST, asleep, |&asleep| asleep == settings.sleep);
        let depths = fixture.peaks(1.0, 2, |pair| overlaps(pair).into_iter().fold(0.0, f64::max) as f32);
        assert!(fixture.now().chunks(2).all(|pair| !pair[0].state.asleep));
        depths
    };
    let depths = landings(drowsy()).into_iter().zip(landings(earth()));
    assert_share("overlap asleep and awake", MOST, depths, |&(sleeper, awake)| sleeper < 1.1 * awake);
}

#[test]
fn nothing_sleeps_at_the_top_of_a_throw_or_in_a_slow_swing() {
    let swing = with(undamped(chain(2, 4.0, 0.1)), |rig| {
        (rig.bodies[0].pinned, rig.joints[0].settings.swing) = (true, [throng::rig::Motion::Free; 2])
    });
    let mut fixture = Fixture::new(drowsy(), &[mannequin_rig(), swing], 2, |index, spawn| match index {
        0 => (spawn.velocity.y, spawn.gravity_factor) = (2.0, 0.1),
        _ => {
            (spawn.position, spawn.rotation) =
                (DVec3::new(8.0, 10.0, 0.0), Quat::from_rotation_z(-88f32.to_radians()))
        }
    });
    assert!(fixture.film(4.0).iter().flatten().all(|ragdoll| !ragdoll.state.asleep));
}

#[test]
fn the_sleep_threshold_decides_what_counts_as_still() {
    let spinning = |threshold| {
        undamped(Rig::new(
            vec![with(ball("ball", Vec3::Y, 0.1, 1.0), |body| body.sleep_threshold = threshold)],
            vec![],
        ))
    };
    // Spinning on the spot, on the ground.
    let mut fixture = Fixture::new(drowsy(), &[spinning(0.3), spinning(0.1)], 2, |index, spawn| {
        (spawn.position, spawn.spin.y) = (DVec3::new(index as f64, -0.9, 0.0), 2.0);
    });
    assert_eq!(
        fixture.after(2.0).iter().map(|ragdoll| ragdoll.state.asleep).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn nobody_sleeps_in_mid_air_while_it_moves_or_should() {
    let mut fixture = Fixture::new(drowsy(), &[mannequin_rig()], 4, |index, spawn| {
        spawn.position = DVec3::new(8.0 * index as f64, 5.0, 0.0);
        (spawn.gravity_factor, spawn.velocity.x, spawn.spin.y) =
            [(0.005, 0.0, 0.0), (0.0, 0.04, 0.0), (0.0, 0.0, 0.03), (0.0, 0.0, 0.0)][index];
    });
    let (start, end) = (fixture.now(), fixture.after(3.0));
    assert_eq!(
        end.iter().map(|ragdoll| ragdoll.state.asleep).collect::<Vec<bool>>(),
        [false, false, false, true]
    );
    assert_close(start[0].centre().y - end[0].centre().y, 0.5 * 0.005 * G * 9.0, 0.01);
    assert_close(end[1].centre().x - start[1].centre().x, 0.12, 0.01);
}
