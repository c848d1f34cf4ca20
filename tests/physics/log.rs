//! The log and the count of the dead, in a world that uses its slots again and again.

use throng::glam::{DVec3, Vec3};
use throng::rig::Rig;
use throng::{Action, Event, EventKind, Shot, Spawn, WorldBuilder};

use crate::harness::*;
use crate::kit::PORTABLE_GPU;

#[test]
fn each_who_has_had_a_slot_keeps_its_own_entries_whether_or_not_the_log_is_taken() {
    for is_taken in [false, true] {
        let mut builder = WorldBuilder::new(space());
        let mortal = with(Spawn::new(builder.add_rig(Rig::reference()).unwrap(), DVec3::ZERO), |spawn| {
            spawn.health = Some(1.0);
        });
        builder.reserve(mortal.clone(), 1).unwrap();
        builder.add_event(with(Event::at(0.0, [Action::Damage(0.6)]), |event| event.repeats = true)).unwrap();
        for round in 0..40_u8 {
            let at = f32::from(4 * round + 1) / 60.0;
            builder.add_shot(Shot::new(at, DVec3::new(0.0, 1.3, -5.0), Vec3::Z)).unwrap();
        }
        let mut world = builder.build(&PORTABLE_GPU).unwrap();
        let (mut ids, mut log) = (Vec::new(), Vec::new());
        for round in 0..40 {
            ids.push(world.spawn(mortal.clone()).unwrap());
            (0..3).for_each(|_| world.step().unwrap());
            world.remove(ids[round]).unwrap();
            world.step().unwrap();
            if is_taken && round % 7 == 0 {
                log.extend(world.take_log().unwrap());
            }
        }
        log.extend(world.log().unwrap());
        let dead: Vec<_> =
            log.iter().filter(|entry| entry.kind == EventKind::Died).map(|entry| entry.ragdoll).collect();
        let hit: Vec<_> = world
            .shot_results()
            .unwrap()
            .iter()
            .map(|shot| shot.hit.as_ref().unwrap().body().unwrap().ragdoll)
            .collect();
        assert_eq!((&dead, &hit, log.len()), (&ids, &ids, 80));
        assert_eq!(world.figures().unwrap().dead, 40);
    }
}
