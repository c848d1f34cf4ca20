//! What a host does to a running world: spawning, removing, its own encoder, the pose buffer, and losing the GPU.

use throng::glam::{DVec3, Vec3};
use throng::rig::Rig;
use throng::{
    Action, Bodies, ErrorKind, Event, Gpu, Mode, PoseBuffer, Query, Spawn, World, WorldBuilder, WorldSettings,
};

use crate::harness::{lie_down, mannequin_rig, with};
use crate::kit::{PORTABLE_GPU, portable_gpu_with};

fn steps(world: &mut World, count: u32) {
    (0..count).for_each(|_| world.step().unwrap());
}

/// Room for some mannequins, and one that is thrown.
fn with_room(count: usize, change: impl FnOnce(&mut WorldBuilder, &Spawn)) -> (World, Spawn) {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let mut thrown = Spawn::new(builder.add_rig(mannequin_rig()).unwrap(), DVec3::Y * 0.3);
    (thrown.velocity, thrown.spin) = (Vec3::X, Vec3::Z);
    change(&mut builder, &thrown);
    builder.reserve(thrown.clone(), count).unwrap();
    (builder.build(&PORTABLE_GPU).unwrap(), thrown)
}

#[test]
fn a_slot_that_is_used_again_is_as_new_and_the_old_handle_is_refused() {
    let (mut fresh, _) = with_room(0, |builder, thrown| drop(builder.spawn(thrown.clone())));
    steps(&mut fresh, 90);

    let (mut world, thrown) = with_room(1, |_, _| {});
    assert_eq!(world.figures().unwrap().ragdolls, 0);
    let old = world.spawn(with(thrown.clone(), |spawn| spawn.scale = 1.5)).unwrap();
    while !world.state(old).unwrap().asleep {
        steps(&mut world, 30);
    }
    world.remove(old).unwrap();
    assert!(world.spawn(thrown.clone()).unwrap_err().to_string().contains("no free slot"));
    steps(&mut world, 2);
    let new = world.spawn(thrown).unwrap();
    steps(&mut world, 90);
    assert_eq!(world.state(new).unwrap().bodies, fresh.states().unwrap()[0].bodies);

    assert_eq!((new.index(), world.ragdolls().collect::<Vec<_>>()), (old.index(), vec![new]));
    assert!(world.state(old).unwrap_err().to_string().contains("stale"));
    assert!(!world.contains(old) && world.remove(old).is_err() && world.pose_range(old).is_err());
    let above = world.state(new).unwrap().bodies[0].position + DVec3::Y;
    let hits = world.query(&[Query::ray(above, Vec3::NEG_Y, 2.0)]).unwrap();
    assert_eq!(hits[0][0].body().unwrap().ragdoll, new);
}

#[test]
fn removing_the_bottom_of_a_sleeping_pile_lets_the_top_fall() {
    let (mut world, thrown) = with_room(2, |_, _| {});
    let [bottom, top] = [0.1, 0.45].map(|height| {
        let mut spawn = Spawn::new(thrown.rig, DVec3::Y * height);
        lie_down(&mut spawn);
        spawn.scale = if height < 0.2 { 1.6 } else { 0.6 };
        spawn.position.z -= if height < 0.2 { 0.0 } else { 1.2 };
        world.spawn(spawn).unwrap()
    });
    steps(&mut world, 360);
    let before = world.state(top).unwrap();
    world.remove(bottom).unwrap();
    steps(&mut world, 60);
    let fallen = before.bodies[0].position.y - world.state(top).unwrap().bodies[0].position.y;
    assert!(before.asleep && fallen > 0.1, "{fallen}");
}

#[test]
fn a_latecomer_meets_only_the_events_that_are_to_come_and_not_anothers() {
    let push = |seconds: f32, way: Vec3| Event::at(seconds, [Action::Push(way, Bodies::All)]);
    let (mut world, mut thrown) = with_room(0, |builder, thrown| {
        let first = builder.spawn(thrown.clone()).unwrap();
        let its_own = with(push(0.2, Vec3::Z * 9.0), |event| event.selection = first.into());
        for event in [push(0.0, Vec3::Z * 5.0), its_own, push(0.25, Vec3::X * 3.0)] {
            builder.add_event(event).unwrap();
        }
    });
    let first = world.ragdolls().next().unwrap();
    world.remove(first).unwrap();
    steps(&mut world, 3);
    (thrown.position.y, thrown.velocity, thrown.spin) = (20.0, Vec3::ZERO, Vec3::ZERO);
    let id = world.spawn(thrown.clone()).unwrap();
    steps(&mut world, 20);
    let velocity = world.state(id).unwrap().bodies[0].velocity.with_y(0.0);
    assert!(velocity.abs_diff_eq(Vec3::X * 3.0, 0.05), "{velocity}");
    thrown.mode = Mode::Powered;
    assert!(world.spawn(thrown).unwrap_err().to_string().contains("not built for its `mode`"));
    assert!(world.apply(id, [Action::Wake]).is_err());
}

/// Ragdolls rain on one spot and the oldest are taken away, with `step` taking two steps.
fn churned(gpu: &Gpu, room: f32, step: impl Fn(&mut World)) -> String {
    let mut builder = WorldBuilder::new(with(WorldSettings::default(), |settings| {
        settings.initial_contacts_per_body = room
    }));
    let like = Spawn::new(builder.add_rig(mannequin_rig()).unwrap(), DVec3::ZERO);
    builder.reserve(like.clone(), 9).unwrap();
    let mut world = builder.build(gpu).unwrap();
    let mut ids = Vec::new();
    for round in 0..30_usize {
        ids.push(
            world.spawn(with(like.clone(), |spawn| spawn.position.x = 0.07 * (round % 7) as f64)).unwrap(),
        );
        round.checked_sub(8).inspect(|&oldest| world.remove(ids[oldest]).unwrap());
        step(&mut world);
    }
    let figures = world.figures().unwrap();
    assert_eq!((figures.present, figures.steps), (8, 60));
    figures.hash
}

#[test]
fn neither_a_hosts_encoder_nor_full_pools_nor_short_submissions_change_a_result() {
    let usual = churned(&PORTABLE_GPU, 40.0, |world| steps(world, 2));
    assert_eq!(churned(&PORTABLE_GPU, 0.0, |world| steps(world, 2)), usual);
    let hosts = Gpu::from_device(PORTABLE_GPU.device().clone(), PORTABLE_GPU.queue().clone()).unwrap();
    let hosted = |world: &mut World| {
        let mut encoder = hosts.device().create_command_encoder(&Default::default());
        world.record_steps(&mut encoder, 2).unwrap();
        hosts.queue().submit([encoder.finish()]);
    };
    assert_eq!(churned(&hosts, 0.0, hosted), usual);
    assert_eq!(
        churned(&portable_gpu_with(|options| options.max_workgroups = Some(2)), 40.0, |world| steps(
            world, 2
        )),
        usual
    );
}

#[test]
fn the_pose_buffer_has_each_bone_and_zeros_elsewhere() {
    let (mut world, thrown) = with_room(3, |_, _| {});
    let ids = [1.0, 2.0].map(|scale| {
        world
            .spawn(with(thrown.clone(), |spawn| {
                (spawn.scale, spawn.position.z) = (scale, 4.0 * f64::from(scale))
            }))
            .unwrap()
    });
    steps(&mut world, 20);
    let origin = DVec3::new(3.0, 1.0, -2.0);
    let mut pending = PoseBuffer::new(&world).unwrap().read(&world, origin).unwrap();
    let poses = std::iter::repeat_with(|| pending.try_take().unwrap()).flatten().next().unwrap();
    for id in ids {
        let bodies = world.state(id).unwrap().bodies;
        for (index, (pose, body)) in poses[world.pose_range(id).unwrap()].iter().zip(bodies).enumerate() {
            assert!((pose.position.as_dvec3() + origin).distance(body.position) < 1e-5);
            assert!(pose.rotation.abs_diff_eq(body.rotation, 1e-5));
            assert_eq!(
                (pose.ragdoll as usize, pose.body as usize, pose.scale),
                (id.index(), index, 1.0 + id.index() as f32)
            );
        }
    }
    assert_eq!(poses.iter().filter(|pose| pose.scale > 0.0).count(), 32);
}

#[test]
fn a_lost_device_is_an_error_of_the_gpu() {
    let gpu = portable_gpu_with(|_| {});
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(Rig::reference()).unwrap();
    builder.spawn(Spawn::new(rig, DVec3::ZERO)).unwrap();
    let mut world = builder.build(&gpu).unwrap();
    steps(&mut world, 5);
    gpu.device().destroy();
    assert_eq!(world.run(1.0).unwrap_err().kind(), ErrorKind::Gpu);
    assert_eq!(world.states().unwrap_err().kind(), ErrorKind::Gpu);
}
