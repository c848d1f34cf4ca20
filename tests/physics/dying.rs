//! Muscle tone that fades, and the hand-over from animation to physics.

use throng::glam::{DVec3, Vec3};
use throng::{Action, Event, Mode, Play, Shot, Spawn, Trigger, WorldBuilder, WorldSettings};

use crate::animation::controlled;
use crate::harness::*;

fn mortal(index: usize, spawn: &mut Spawn) {
    controlled(spawn, "idle");
    (spawn.position, spawn.health) = (origin_of(index), Some(1.0));
}

fn mannequins(
    settings: WorldSettings,
    count: usize,
    place: impl Fn(usize, &mut Spawn),
    finish: impl FnOnce(&mut WorldBuilder),
) -> Fixture {
    Fixture::build(settings, &[mannequin_rig()], Some(&MANNEQUIN), count, place, finish)
}

fn is_limp(ragdoll: &Ragdoll) -> bool {
    ragdoll.state.modes.iter().all(|&mode| mode == Mode::Limp)
}

#[test]
fn the_head_drops_at_once_the_chest_topples_back_and_a_leg_buckles() {
    let (count, wounds) = (seeds(8).len(), [[0.0, 1.67], [0.0, 1.33], [0.11, 0.68]]);
    let mut fixture = mannequins(earth(), 3 * count, mortal, |builder| {
        for index in 0..3 * count {
            let [x, y] = wounds[index / count];
            let shot = Shot::new(0.0, origin_of(index) + DVec3::new(x, y, 2.0), Vec3::NEG_Z);
            builder
                .add_shot(with(shot, |shot| (shot.radius, shot.impulse, shot.damage) = (0.05, 10.0, 9.0)))
                .unwrap();
        }
    });
    let (early, late) = (fixture.after(0.55), fixture.after(2.0));
    let [heads, chests, _] = [0, 1, 2].map(|wound| &early[wound * count..][..count]);
    let height = |ragdolls: &[Ragdoll]| median(ragdolls.iter().map(|own| own.centre().y as f32).collect());
    assert!(height(heads) < height(chests) - 0.2, "{} and {}", height(heads), height(chests));
    let fall = |index: usize| late[index].centre() - origin_of(index);
    assert_share("fall after a chest shot", EVERY, (count..2 * count).map(fall), |fall| fall.z < -0.3);
    assert_share("fall after a shot in the left leg", MOST, (2 * count..3 * count).map(fall), |fall| {
        fall.x > 0.1
    });
    assert!(late.iter().all(|ragdoll| is_limp(ragdoll) && ragdoll.centre().y < 0.3));
}

#[test]
fn dying_takes_its_time_unless_a_mode_is_set_or_it_was_limp() {
    let place = |index: usize, spawn: &mut Spawn| {
        mortal(index, spawn);
        (spawn.crowd, spawn.health, spawn.dying_time) =
            (index as u32, None, [0.0, 0.5, 2.0, 2.0, 2.0][index]);
        spawn.mode = if index == 4 { Mode::Limp } else { Mode::Controlled };
    };
    let limp_at_death =
        with(Event::on(Trigger::Death, [Mode::Limp.into()]), |event| event.selection.crowd = Some(3));
    let events = vec![Event::at(0.0, [Action::Kill]), limp_at_death];
    let mut fixture = mannequins(earth(), 5, place, |builder| add_events(builder, events));
    let limp = |ragdolls: Vec<Ragdoll>| ragdolls.iter().map(is_limp).collect::<Vec<bool>>();
    assert_eq!(limp(fixture.after(0.1)), [true, false, false, true, true]);
    let ragdolls = fixture.after(0.6);
    assert!(ragdolls[2].centre().y > ragdolls[0].centre().y + 0.3);
    assert_eq!(limp(ragdolls), [true, true, false, true, true]);
    assert_eq!(limp(fixture.after(1.4)), [true; 5]);
    assert_eq!(fixture.world.figures().unwrap().dead, 5);
}

#[test]
fn a_death_follows_its_seed_and_nothing_pushes_it_from_outside() {
    let place = |index: usize, spawn: &mut Spawn| {
        mortal(index, spawn);
        (spawn.play, spawn.seed) = (Play::default(), Some([7, 7, 8][index]));
    };
    let kill = |builder: &mut WorldBuilder| add_events(builder, vec![Event::at(0.0, [Action::Kill])]);
    let ragdolls = mannequins(space(), 3, place, kill).after(1.0);
    let hand = |index: usize| ragdolls[index].bone("hand_l").position - origin_of(index);
    assert!(hand(0).distance(hand(1)) < 1e-3 && hand(0).distance(hand(2)) > 0.05);
    assert!(ragdolls.iter().all(|ragdoll| ragdoll.velocity().length() < 1e-3));
}

#[test]
fn no_bone_jumps_when_the_clip_has_opened_a_joint_passed_a_limit_and_sunk_one_body_in_another() {
    let rig = with(mannequin_rig(), |rig| {
        joint_of(rig, "head").parent_frame.position.z += 0.05;
        joint_of(rig, "forearm_l").settings.set_twist(1.0, 2.0);
        // Tissue would go on to swing the limbs, smoothly but far.
        rig.joints.iter_mut().for_each(|joint| joint.settings.resistance = 0.0);
        let hand = body_of(rig, "hand_r");
        hand.colliders[0].shape = hand.colliders[0].shape.scaled(3.5);
    });
    let frozen = |_, spawn: &mut Spawn| {
        controlled(spawn, "idle");
        spawn.play.speed = 0.0;
    };
    let mut fixture = Fixture::animated(space(), rig, 1, frozen, vec![Event::at(0.1, [Mode::Limp.into()])]);
    let film = fixture.film(2.0);
    assert!(film[0][0].widest_gap() > 0.045 && overlaps(&film[0]).iter().any(|&depth| depth > 0.02));
    for (step, pair) in film.windows(2).enumerate() {
        let moves = pair[0][0].state.bodies.iter().zip(&pair[1][0].state.bodies);
        let largest =
            moves.map(|(before, after)| before.position.distance(after.position)).fold(0.0, f64::max);
        assert!(largest < 0.008, "{largest} m in step {step}");
    }
    let (end, figures) = (&film[119][0], fixture.world.figures().unwrap());
    assert!(end.widest_gap() < 0.001 && end.angles("forearm_l").0 > 0.99);
    assert!(
        figures.gap_mm.worst < 2.0 && figures.limit_deg.worst < 1.0 && figures.overlap_mm.end_p99 < 1.0,
        "{figures:?}"
    );
}
