//! When events fire, whom they select, and what they do.

use throng::glam::{DVec3, Vec3};
use throng::rig::Rig;
use throng::{Action, Bodies, Event, EventKind, Mode, Play, Region, Selection, Spawn, Trigger, WorldBuilder};

use crate::harness::*;
use crate::kit::{GPU, assert_close, portable_gpu_with};

fn marble() -> Rig {
    undamped(Rig::new(vec![ball("ball", Vec3::ZERO, 0.1, 2.0)], vec![]))
}

fn nudge() -> [Action; 1] {
    [Action::Push(Vec3::Y, Bodies::All)]
}

/// Marbles a metre apart along X, the odd ones in crowd 1.
fn row(count: usize, events: Vec<Event>) -> Fixture {
    Fixture::scripted(
        space(),
        &[marble()],
        count,
        |index, spawn| (spawn.position.x, spawn.crowd) = (index as f64, index as u32 % 2),
        events,
    )
}

/// When each marble of a row was nudged, judged by how far it has got in 3 s.
fn nudge_times(count: usize, event: Event) -> Vec<f64> {
    row(count, vec![event]).after(3.0).iter().map(|ragdoll| 3.0 - ragdoll.centre().y).collect()
}

fn nudged(count: usize, selection: Selection) -> Vec<usize> {
    let times = nudge_times(count, with(Event::at(0.0, nudge()), |event| event.selection = selection));
    (0..count).filter(|&index| times[index] < 1.0).collect()
}

#[test]
fn an_event_fires_once_at_its_time_staggered_or_as_a_wave() {
    assert!(nudge_times(4, Event::at(0.5, nudge())).iter().all(|time| (time - 0.5).abs() < 1e-3));
    let wave =
        nudge_times(8, with(Event::at(0.5, nudge()), |event| event.wave = Some((DVec3::X * 2.0, 4.0))));
    assert!(
        wave.iter()
            .enumerate()
            .all(|(index, time)| (time - 0.5 - (index as f64 - 2.0).abs() / 4.0).abs() < 0.01),
        "{wave:?}"
    );
    let mut staggered = nudge_times(400, with(Event::at(0.5, nudge()), |event| event.stagger = 2.0));
    staggered.sort_by(f64::total_cmp);
    assert!(staggered.iter().enumerate().all(|(rank, time)| (time - 0.5 - rank as f64 / 200.0).abs() < 0.15));
}

#[test]
fn events_select_by_crowd_id_region_and_seeded_fraction() {
    let select = |change: &dyn Fn(&mut Selection)| with(Selection::default(), change);
    let ids = row(8, vec![]).ids;
    assert_eq!(nudged(8, select(&|only| only.crowd = Some(1))), [1, 3, 5, 7]);
    assert_eq!(
        nudged(8, select(&|only| only.ragdolls = Some([7, 0, 2, 3, 6].map(|index| ids[index]).into()))),
        [0, 2, 3, 6, 7]
    );
    assert_eq!(
        nudged(8, select(&|only| only.region = Some(Region::Ball(DVec3::new(3.0, 1.0, 0.0), 1.5)))),
        [2, 3, 4]
    );
    let right = Region::Box(DVec3::new(2.5, -1e9, -1.0), DVec3::splat(1e9));
    assert_eq!(nudged(8, select(&|only| (only.region, only.crowd) = (Some(right), Some(0)))), [4, 6]);
    let [first, again, other] =
        [1, 1, 2].map(|seed| nudged(400, select(&|only| (only.fraction, only.seed) = (0.25, seed))));
    assert!((75..125).contains(&first.len()) && first == again && first != other);
}

#[test]
fn a_blast_falls_off_with_distance_and_knocks_down_only_those_near_it() {
    let blast = || vec![Event::at(0.1, [Action::Blast { position: DVec3::NEG_X, radius: 5.0, speed: 10.0 }])];
    for (index, ragdoll) in row(6, blast()).after(0.12).iter().enumerate() {
        assert!(ragdoll.velocity().distance(Vec3::X * (8.0 - 2.0 * index as f32).max(0.0)) < 1e-3);
    }
    let place = |index, spawn: &mut Spawn| {
        (spawn.position.x, spawn.mode, spawn.play, spawn.velocity.z) =
            (8.0 * index as f64, Mode::Controlled, Play::clip("run"), 3.5)
    };
    let ragdolls = Fixture::animated(earth(), mannequin_rig(), 2, place, blast()).after(0.2);
    assert!(
        ragdolls[0].state.modes[0] == Mode::Limp
            && ragdolls[0].velocity().x > 3.0
            && ragdolls[0].velocity().z > 3.5
    );
    assert_eq!(ragdolls[1].state.modes[0], Mode::Controlled);
}

#[test]
fn wind_drags_bodies_toward_its_velocity_for_as_long_as_it_blows() {
    let wind = with(Event::at(0.5, [Action::Wind { velocity: 10.0 * Vec3::Z, drag: 0.7 }]), |event| {
        (event.repeats, event.until) = (true, Some(1.5))
    });
    assert_close(row(1, vec![wind]).after(2.0)[0].velocity().z, 10.0 * (1.0 - (-0.7f32).exp()), 1e-3);
}

#[test]
fn velocities_and_impulses_are_set_or_added_where_they_are_aimed() {
    let after = |action| {
        Fixture::scripted(
            space(),
            &[undamped(Rig::reference())],
            1,
            |_, spawn| spawn.velocity = Vec3::X,
            vec![Event::at(0.0, [action])],
        )
        .after(0.05)
        .remove(0)
    };
    assert!(after(Action::SetVelocity(Vec3::Z, Bodies::All)).velocity().distance(Vec3::Z) < 1e-4);
    assert!(
        after(Action::Push(Vec3::Z, Bodies::Only(vec!["head".into()])))
            .momentum()
            .distance(Vec3::new(75.0, 0.0, 5.5))
            < 1e-2
    );
    let struck = after(Action::Impulse(30.0 * Vec3::Z, DVec3::new(0.0, 1.6, 0.0)));
    assert!(struck.momentum().distance(Vec3::new(75.0, 0.0, 30.0)) < 1e-2);
    assert!(struck.bone("head").velocity.z > 0.8 && struck.bone("shin_l").velocity.z < 0.2);
}

#[test]
fn ragdolls_are_spawned_and_removed() {
    let place = |index, spawn: &mut Spawn| {
        (spawn.position.x, spawn.crowd, spawn.waiting) = (8.0 * index as f64, index as u32, index == 1)
    };
    let events = vec![
        Event::at(1.0, [Action::Spawn]),
        with(Event::at(1.5, [Action::Remove]), |event| event.selection.crowd = Some(0)),
    ];
    for sleep in [false, true] {
        let mut fixture =
            Fixture::scripted(with(sky(), |sky| sky.sleep = sleep), &[marble()], 2, place, events.clone());
        assert!(fixture.after(1.0)[1].state.bodies.is_empty());
        let ragdolls = fixture.after(1.0);
        assert!(ragdolls[0].state.bodies.is_empty() && ragdolls[0].state.loss.is_none());
        assert_close(ragdolls[1].velocity().y, -G, 1e-3);
        let figures = fixture.world.figures().unwrap();
        assert_eq!((figures.ragdolls, figures.present, figures.lost), (2, 1, 0));
    }
}

#[test]
fn entering_a_region_or_a_hard_enough_hit_sets_an_event_off_and_is_logged() {
    let events = vec![
        Event::on(
            Trigger::Enter(Region::Box(DVec3::new(-1.0, -1.0, -1.0), DVec3::new(1.0, 0.5, 1.0))),
            [Action::Wake],
        ),
        Event::on(Trigger::Hit(10.0), [Action::Remove]),
    ];
    // They land with 2 √(2 g h) = 8.9 and 12.5 N s.
    let mut fixture = Fixture::scripted(
        earth(),
        &[marble()],
        2,
        |index, spawn| spawn.position = DVec3::new(8.0 * index as f64, 1.1 + index as f64, 0.0),
        events,
    );
    let ragdolls = fixture.after(1.5);
    assert!(!ragdolls[0].state.bodies.is_empty() && ragdolls[1].state.bodies.is_empty());
    let log = fixture.world.log().unwrap();
    assert_eq!(
        log.iter().map(|entry| (entry.ragdoll.index(), entry.kind)).collect::<Vec<_>>(),
        [(0, EventKind::Triggered(0)), (1, EventKind::Triggered(1))]
    );
    assert!((log[0].step as f32 - 60.0 * (1.2 / G).sqrt()).abs() < 1.5);
}

#[test]
fn one_falling_body_starts_a_domino_run() {
    let standing_with = |threshold| {
        let place = |index, spawn: &mut Spawn| {
            (spawn.position.z, spawn.mode, spawn.crowd, spawn.rigidity) =
                (0.7 * index as f64, Mode::Controlled, index as u32, 0.5)
        };
        let shove = [Mode::Limp.into(), Action::ImpulseOn(150.0 * Vec3::Z, "chest".into())];
        let events = vec![
            with(Event::at(0.0, shove), |event| event.selection.crowd = Some(0)),
            Event::on(Trigger::Hit(threshold), [Mode::Limp.into()]),
        ];
        Fixture::scripted(earth(), &[Rig::reference()], 6, place, events).world.run(5.0).unwrap().controlled
    };
    assert_eq!((standing_with(10.0), standing_with(1000.0)), (0, 5));
}

#[test]
fn a_host_can_command_a_running_world_that_allows_it() {
    let mut fixture = Fixture::build(space(), &[marble()], None, 3, apart, WorldBuilder::allow_commands);
    fixture.after(0.5);
    fixture.world.apply(fixture.ids[1], nudge()).unwrap();
    fixture.world.apply(Selection::default(), nudge()).unwrap();
    let heights: Vec<f64> =
        fixture.after(1.0).iter().map(|ragdoll| (1e3 * ragdoll.centre().y).round()).collect();
    assert_eq!(heights, [1000.0, 2000.0, 1000.0]);
    assert!(
        fixture
            .world
            .apply(fixture.ids[0], [Action::Break("tail".into())])
            .unwrap_err()
            .to_string()
            .contains("there are: ball")
    );
    assert!(
        row(1, vec![])
            .world
            .apply(Selection::default(), nudge())
            .unwrap_err()
            .to_string()
            .contains("allow_commands")
    );
}

#[test]
fn stalls_pages_and_readbacks_change_nothing_in_a_scene_with_everything() {
    let cramped = portable_gpu_with(|options| {
        (options.max_binding_bytes, options.max_workgroups) = (Some(130 << 10), Some(3))
    });
    let run = |gpu, room, reads_back: bool| {
        let mut builder = WorldBuilder::new(with(earth(), |earth| {
            (earth.sleep, earth.initial_contacts_per_body, earth.solver.substeps) = (true, room, 7)
        }));
        let rig = builder.add_rig(mannequin_rig()).unwrap();
        for index in 0..20 {
            let position = DVec3::new((index % 5) as f64, 0.0, (index / 5) as f64) * 0.6;
            builder
                .spawn(with(Spawn::new(rig, position), |spawn| {
                    spawn.mode = [Mode::Controlled, Mode::Powered][index % 2]
                }))
                .unwrap();
        }
        let blast = Action::Blast { position: DVec3::ZERO, radius: 2.0, speed: 6.0 };
        let hit = Event::on(Trigger::Hit(20.0), [Mode::Limp.into(), Action::Break("head".into())]);
        add_events(&mut builder, vec![Event::at(0.2, [blast.clone()]), hit, Event::at(3.5, [blast])]);
        let mut world = builder.build(gpu).unwrap();
        for _ in 0..240 {
            world.step().unwrap();
            if reads_back {
                world.figures().unwrap();
            }
        }
        (world.figures().unwrap().hash, world.log().unwrap())
    };
    let roomy = run(&*GPU, 64.0, false);
    assert!(roomy.1.len() > 10);
    assert_eq!(run(&*GPU, 0.0, true), roomy);
    assert_eq!(run(&cramped, 0.0, false), roomy);
}
