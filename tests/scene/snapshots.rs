//! Saving a world and going on from there.

use throng::geometry::Pose;
use throng::glam::{DVec3, Vec3};
use throng::rig::{Joint, Rig};
use throng::scene::Scene;
use throng::{Gpu, Mode, Snapshot, Spawn, World, WorldBuilder, WorldSettings};

use crate::kit::{GPU, gpu_with};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scene/samples");

fn hashes(world: &mut World, steps: u32) -> Vec<String> {
    (0..steps).map(|_| world.step().and_then(|()| world.figures()).unwrap().hash).collect()
}

#[test]
fn a_run_goes_on_from_a_snapshot_with_the_same_hash_at_every_step() {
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

fn sample(name: &str) -> Snapshot {
    Snapshot::from_bytes(std::fs::read(format!("{SAMPLES}/{name}")).unwrap()).unwrap()
}

#[test]
fn every_kind_of_state_goes_on_bit_for_bit_from_any_step() {
    let scene = Scene::open(format!("{SAMPLES}/everything.toml")).unwrap();
    let [mut world, mut resumed] = [(); 2].map(|()| scene.build(&GPU).unwrap());
    while world.steps() < 180 {
        let snapshot = Snapshot::from_bytes(world.snapshot().unwrap().as_bytes().to_vec()).unwrap();
        assert_eq!(resumed.restore(&snapshot).unwrap(), [""; 0]);
        assert_eq!(resumed.snapshot().unwrap().as_bytes(), snapshot.as_bytes());
        let [first, second] = [&mut world, &mut resumed].map(|world| world.run(13.0 / 60.0).unwrap());
        assert_eq!(first, second, "from step {}", snapshot.steps());
        assert_eq!(resumed.outcomes().unwrap(), world.outcomes().unwrap());
        assert_eq!(resumed.log().unwrap(), world.log().unwrap());
        assert_eq!(resumed.shot_results().unwrap(), world.shot_results().unwrap());
    }
}

/// Each was taken at 2.05 s of `everything.toml`. The figures are those that their makers gave then.
#[test]
fn the_samples_of_every_kind_of_state_open_whole_and_run_on() {
    for name in ["v1-everything.snap", "v2-everything.snap"] {
        let mut world = Scene::open(format!("{SAMPLES}/{name}")).unwrap().build(&GPU).unwrap();
        let then = world.figures().unwrap();
        assert_eq!((then.steps, then.present, then.asleep, then.controlled), (123, 11, 1, 1), "{name}");
        assert_eq!((then.dead, then.broken_joints, world.log().unwrap().len()), (1, 2, 4), "{name}");
        assert!((then.gap_mm.end_p99 - 0.55).abs() < 0.02 && then.gap_mm.worst > 8.1, "{name}: {then:?}");
        assert_eq!(&*world.shot_results().unwrap()[0].hit.as_ref().unwrap().body().unwrap().bone, "head");
        assert_eq!(world.outcomes().unwrap()[3].died_at, Some(0.1));
        let before = world.states().unwrap();
        assert!(before[3].bodies.len() < 16 && (before[4].strength - 0.76).abs() < 0.01, "{name}");

        // Without their impulses the crates would sink into each other, and the one who hangs would drop.
        world.step().unwrap();
        let after = world.states().unwrap();
        assert!([9, 10].iter().all(|&index| after[index].bodies[0].velocity.y.abs() < 0.005), "{name}");
        let end = world.run(0.93).unwrap();
        let times: Vec<u32> = world.log().unwrap()[4..].iter().map(|entry| entry.step).collect();
        assert_eq!((end.present, end.lost, &times[..]), (12, 0, &[144, 156][..]), "{name}");
        assert!(!world.states().unwrap()[0].asleep, "{name}: the last blast was still to come");
    }
}

/// A host's world: a heap of rigs with more joints than bodies, and room for two whose poses the host gives.
fn hosted(gpu: &Gpu, change: impl FnOnce(&mut WorldSettings), takes_commands: bool) -> (World, Spawn) {
    let mut settings = WorldSettings::default();
    change(&mut settings);
    let (mut builder, mut tied) = (WorldBuilder::new(settings), Rig::reference());
    for (parent, child) in [(0, 2), (0, 3), (1, 3)] {
        let frame = tied.bodies[parent].rest.inverse() * tied.bodies[child].rest;
        tied.joints.push(Joint::ball(parent, child, frame, Pose::IDENTITY));
    }
    let tied = builder.add_rig(tied).unwrap();
    for index in 0..8_u8 {
        let mut spawn = Spawn::new(tied, DVec3::X * 0.6 * f64::from(index));
        spawn.velocity = Vec3::new(2.0 - 0.5 * f32::from(index), 0.0, 0.3);
        builder.spawn(spawn).unwrap();
    }
    let mut actor = Spawn::new(builder.add_rig(Rig::reference()).unwrap(), DVec3::Z * -5.0);
    (actor.mode, actor.host_posed) = (Mode::Controlled, true);
    builder.reserve(actor.clone(), 2).unwrap();
    if takes_commands {
        builder.allow_commands();
    }
    (builder.build(gpu).unwrap(), actor)
}

fn with_small_pages() -> Gpu {
    gpu_with(|options| options.max_binding_bytes = Some(1 << 17))
}

/// It was taken in two pages, one step after the second to have slot 8 was given a pose that is a metre up.
#[test]
fn a_hosts_snapshot_of_version_1_opens_whole_in_other_pages() {
    let (mut world, actor) = hosted(&GPU, |_| {}, false);
    assert!(world.restore(&sample("v1-hosted.snap")).unwrap()[0].contains("sampled at every 6th step"));
    let root = |world: &mut World, index: usize| world.states().unwrap()[index].bodies[0].position;
    assert!(root(&mut world, 7).distance(DVec3::new(3.840_944, 0.277_081, 0.245_367)) < 1e-5);
    assert_eq!(format!("{:?}", world.ragdolls().last().unwrap()), "RagdollId(8, 1)");
    world.run(0.5).unwrap();
    assert!(root(&mut world, 8).distance(DVec3::new(0.0, 1.98, -5.0)) < 1e-4);
    assert_eq!(world.spawn(actor).unwrap().index(), 9);
}

#[test]
fn a_snapshot_does_not_depend_on_pages_or_on_kernels() {
    let (mut paged, _) = hosted(&with_small_pages(), |_| {}, false);
    paged.restore(&sample("v1-hosted.snap")).unwrap();
    paged.run(0.25).unwrap();
    let (snapshot, then) = (paged.snapshot().unwrap(), paged.states().unwrap());
    let (mut whole, _) = hosted(&GPU, |_| {}, false);
    assert_eq!(whole.restore(&snapshot).unwrap(), [""; 0]);
    assert_eq!(hashes(&mut whole, 2), hashes(&mut paged, 2));

    let (mut other, _) = hosted(&GPU, |settings| settings.sleep = false, true);
    assert!(other.restore(&snapshot).unwrap()[0].contains("not go on bit for bit"));
    assert_eq!(other.states().unwrap(), then);
    hashes(&mut other, 2);
    for (ours, theirs) in other.states().unwrap().iter().zip(whole.states().unwrap()) {
        let apart = ours.bodies.iter().zip(theirs.bodies).map(|(a, b)| a.position.distance(b.position));
        assert!(apart.fold(0.0, f64::max) < 1e-4);
    }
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
    assert!(refusal([&whole[..8], &[3], &whole[9..]].concat()).contains("version 3"));
}
