//! Files that no build of throng would write.

use glam::{DVec3, IVec3, Quat, Vec3};

use super::file::{Contents, Snapshot, Writer};
use super::tables::Tables;
use crate::gpu::{Gpu, GpuOptions};
use crate::rig::Rig;
use crate::sim::definition::{Spawn, WorldSettings};
use crate::sim::world::{World, WorldBuilder};

/// Two humanoids that have fallen on each other.
fn heap() -> World {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(Rig::reference()).unwrap();
    for place in [DVec3::ZERO, DVec3::new(0.1, 1.9, 0.05)] {
        builder.spawn(Spawn::new(rig, place)).unwrap();
    }
    let mut world = builder.build(&Gpu::new(&GpuOptions::default()).unwrap()).unwrap();
    world.run(1.0).unwrap();
    world
}

fn forged(snapshot: &Snapshot, change: impl Fn(&mut Tables)) -> Snapshot {
    let Contents::Blocks(index) = &snapshot.contents else { unreachable!() };
    let mut writer = Writer::new(index.origin, index.kernels.clone());
    for block in &index.blocks {
        let mut tables = snapshot.tables(index, block).unwrap();
        if !tables.ragdolls.is_empty() {
            change(&mut tables);
        }
        writer.add(&tables);
    }
    writer.finish(snapshot.header.clone())
}

/// With a right checksum.
fn with_header(snapshot: &Snapshot, change: impl Fn(String) -> String) -> Snapshot {
    let (rest, length) = snapshot.as_bytes().split_last_chunk::<8>().unwrap();
    let (blocks, text) =
        rest.split_at(rest.len() - bytemuck::pod_read_unaligned::<u32>(&length[..4]) as usize);
    let text = change(String::from_utf8(text.to_vec()).unwrap());
    let mut bytes = [blocks, text.as_bytes(), &(text.len() as u32).to_le_bytes()].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Snapshot::from_bytes(bytes).unwrap()
}

#[test]
fn a_forged_snapshot_is_refused_and_changes_nothing() {
    let mut world = heap();
    let (snapshot, hash) = (world.snapshot().unwrap(), world.figures().unwrap().hash);
    let forgeries: [fn(&mut Tables); 17] = [
        |tables| tables.ragdolls[1].bodies = 17,
        |tables| tables.ragdolls[0].joints = 14,
        |tables| tables.ragdolls[0].preset = 1,
        |tables| tables.ragdolls[0].has_dead_rig = true,
        |tables| tables.ragdolls[0].hit_body = 16,
        |tables| tables.ragdolls[0].fading.clip = 1,
        |tables| tables.ragdolls[0].host_posed = true,
        |tables| tables.ragdolls[0].scale = f32::NAN,
        |tables| tables.ragdolls[0].scale = 900.0,
        |tables| tables.ragdolls[0].outcome.worst[1].body = 999,
        |tables| tables.bodies[3].pose.rotation = Quat::from_xyzw(1e9, 0.0, 0.0, 0.0),
        |tables| tables.bodies[3].mode.controlled = true,
        |tables| tables.bodies[31].contacts += 1,
        |tables| tables.contacts[0].partner.ragdoll = 2,
        |tables| tables.contacts[0].partner.body = 16,
        |tables| tables.log = vec![super::tables::LogEntry { subject: 15, ..Default::default() }],
        |tables| tables.ragdolls.truncate(1),
    ];
    for (number, forgery) in forgeries.into_iter().enumerate() {
        assert!(world.restore(&forged(&snapshot, forgery)).is_err(), "forgery {number}");
    }
    for (was, now) in [
        (r#""bodies":32"#, r#""bodies":4000000000"#),
        (r#"pose.position","i32x3"#, r#"pose.position","f32x3"#),
    ] {
        assert!(world.restore(&with_header(&snapshot, |text| text.replace(was, now))).is_err(), "{now}");
    }
    assert_eq!(world.figures().unwrap().hash, hash);
}

#[test]
fn numbers_that_index_nothing_may_be_anything() {
    let mut world = heap();
    let snapshot = forged(&world.snapshot().unwrap(), |tables| {
        tables.bodies[2].predicted_velocity = Vec3::NAN;
        (tables.bodies[20].split, tables.bodies[20].marked) = (u32::MAX, IVec3::MIN);
        (tables.ragdolls[1].held_clip, tables.ragdolls[1].outcome.clip) = (u32::MAX, u32::MAX);
    });
    world.restore(&snapshot).unwrap();
    let end = world.run(0.2).unwrap();
    assert_eq!((end.finite, end.lost, end.present), (false, 1, 1));
    assert_eq!(world.outcomes().unwrap()[1].clip, None);
}

#[test]
fn unknown_columns_are_skipped_and_missing_ones_take_their_defaults() {
    let mut world = heap();
    let (snapshot, states) = (world.snapshot().unwrap(), world.states().unwrap());
    let later =
        with_header(&snapshot, |text| text.replace("bodies.spin", "bodies.mood").replace(".scale", ".size"));
    world.restore(&later).unwrap();
    let (before, after) = (states[1].bodies[5], world.states().unwrap()[1].bodies[5]);
    assert!(before.spin != Vec3::ZERO && after.spin == Vec3::ZERO);
    assert_eq!((after.position, after.velocity), (before.position, before.velocity));
}

/// Each word of each buffer of a version 1 file may be anything.
#[test]
fn a_forged_snapshot_of_version_1_never_panics() {
    let sample = include_bytes!("../../../tests/scene/samples/v1.snap");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("v1.snap"), sample).unwrap();
    let scene = crate::scene::Scene::open(folder.path().join("v1.snap")).unwrap();
    let mut world = scene.build(&Gpu::new(&GpuOptions::default()).unwrap()).unwrap();
    let (rest, length) = sample.split_last_chunk::<8>().unwrap();
    let (blocks, text) =
        rest.split_at(rest.len() - bytemuck::pod_read_unaligned::<u32>(&length[..4]) as usize);
    let header: serde_json::Value = serde_json::from_slice(text).unwrap();
    let mut refusals = 0;
    for (index, section) in header["sections"].as_array().unwrap().iter().enumerate() {
        let chunk: std::ops::Range<usize> = serde_json::from_value(section["chunks"][0].clone()).unwrap();
        let words: Vec<u32> =
            bytemuck::pod_collect_to_vec(&miniz_oxide::inflate::decompress_to_vec(&blocks[chunk]).unwrap());
        for (offset, value) in
            (0..4).flat_map(|offset| [(offset, 3), (offset, 70_000), (offset, u32::MAX - 1)])
        {
            let mut words = words.clone();
            words.iter_mut().skip(offset).step_by(4).for_each(|word| *word = value);
            let packed = miniz_oxide::deflate::compress_to_vec(bytemuck::cast_slice(&words), 1);
            let mut header = header.clone();
            header["sections"][index]["chunks"][0] =
                serde_json::json!(blocks.len()..blocks.len() + packed.len());
            let text = header.to_string();
            let mut bytes = [blocks, &packed, text.as_bytes(), &(text.len() as u32).to_le_bytes()].concat();
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            match world.restore(&Snapshot::from_bytes(bytes).unwrap()) {
                Ok(_) => drop((world.log().unwrap(), world.shot_results().unwrap(), world.states().unwrap())),
                Err(_) => refusals += 1,
            }
        }
    }
    assert!(refusals > 20, "{refusals}");
}
