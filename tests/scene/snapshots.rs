//! Saving a world and going on from there.

use throng::scene::Scene;
use throng::{Snapshot, World};

use crate::harness::GPU;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scene/samples");

fn hashes(world: &mut World, steps: u32) -> Vec<String> {
    (0..steps).map(|_| world.step().and_then(|()| world.figures()).unwrap().hash).collect()
}

#[test]
fn t1_a_run_goes_on_from_a_snapshot_with_the_same_hash_at_every_step() {
    let scene = Scene::open(format!("{SAMPLES}/eventful.toml")).unwrap();
    let cast = scene.cast().unwrap();
    let mut world = cast.builder(&GPU).unwrap().build(&GPU).unwrap();
    let then = world.run(2.5).unwrap();
    assert!(then.asleep == 1 && then.broken_joints > 0 && then.dead == 1, "{then:?}");
    let folder = tempfile::tempdir().unwrap();
    let (path, snapshot) = (folder.path().join("then.SNAP"), cast.snapshot(&mut world).unwrap());
    std::fs::write(&path, snapshot.as_bytes()).unwrap();
    let unbroken = hashes(&mut world, 42);
    let end = world.figures().unwrap();
    assert_eq!(end.asleep, 0, "the last blast was still to come");

    let mut resumed = Scene::open(&path).unwrap().build(&GPU).unwrap();
    assert_eq!(hashes(&mut resumed, 42), unbroken);
    assert_eq!(resumed.figures().unwrap(), end);
    assert_eq!(resumed.log().unwrap(), world.log().unwrap());
    assert_eq!(resumed.shot_results().unwrap(), world.shot_results().unwrap());
    assert_eq!(world.restore(&snapshot).unwrap(), [""; 0]);
    assert_eq!(hashes(&mut world, 42), unbroken);

    let mut slippery = scene.clone();
    slippery.set("world.friction", "0.1").unwrap();
    assert!(slippery.build(&GPU).unwrap().restore(&snapshot).unwrap()[0].contains("not go on bit for bit"));
    slippery.set("crowd.1.count", "2").unwrap();
    let refusal = slippery.build(&GPU).unwrap().restore(&snapshot).unwrap_err().to_string();
    assert!(refusal.contains("it has 4 ragdolls, and this one 3"), "{refusal}");
}

/// It was taken at 2.5 s of `eventful.toml`. Another driver rounds otherwise, so this goes by what was so then.
#[test]
fn a_snapshot_of_version_1_opens_whole_and_runs_on() {
    let mut world = Scene::open(format!("{SAMPLES}/v1.snap")).unwrap().build(&GPU).unwrap();
    let then = world.figures().unwrap();
    assert_eq!((then.steps, then.present, then.asleep, then.dead), (150, 4, 1, 1));
    assert!(then.broken_joints > 0 && world.shot_results().unwrap()[0].hit.is_some());
    assert!(world.states().unwrap()[1..].iter().any(|ragdoll| ragdoll.bodies[0].velocity.length() > 1.0));
    let end = world.run(0.7).unwrap();
    assert!(end.asleep == 0 && end.lost == 0 && end.gap_mm.end_p99 < 10.0, "{end:?}");
}

#[test]
fn a_damaged_snapshot_is_refused() {
    let whole = std::fs::read(format!("{SAMPLES}/v1.snap")).unwrap();
    let refusal = |bytes: Vec<u8>| Snapshot::from_bytes(bytes).unwrap_err().to_string();
    for place in (12..whole.len()).step_by(997) {
        assert!(refusal(whole[..place].to_vec()).contains("cut short"));
        let mut flipped = whole.clone();
        flipped[place] ^= 4;
        assert!(refusal(flipped).contains("checksum"));
    }
    assert!(refusal(b"seconds = 3".to_vec()).contains("not a snapshot"));
    assert!(refusal([&whole[..8], &[2], &whole[9..]].concat()).contains("version 2"));
}
