//! How steps are sent to the GPU, which must never change what they do.

use std::time::Duration;

use throng::glam::DVec3;
use throng::scene::Workload;
use throng::{Gpu, PoseBuffer, Solver, Spawn, World, WorldBuilder, rig::Rig};

use crate::harness::*;
use crate::kit::{PORTABLE_GPU, portable_gpu_with};

fn heap(gpu: &Gpu, substeps: u32, contacts_per_body: f32) -> World {
    let settings = with(earth(), |settings| {
        (settings.solver, settings.initial_contacts_per_body) =
            (with(Solver::default(), |solver| solver.substeps = substeps), contacts_per_body);
    });
    let mut builder = WorldBuilder::new(settings);
    let rig = builder.add_rig(Rig::reference()).unwrap();
    for index in 0..8 {
        builder
            .spawn(with(Workload::Heap.start(rig, index, 8), |spawn: &mut Spawn| spawn.position.y *= 0.6))
            .unwrap();
    }
    builder.build(gpu).unwrap()
}

#[test]
fn steps_that_would_take_too_long_are_split_even_in_a_hosts_encoder() {
    let usual = heap(&PORTABLE_GPU, 8, 4.0).run(0.5).unwrap().hash;
    let hasty = portable_gpu_with(|options| options.submission_time = Duration::ZERO);
    assert_eq!(heap(&hasty, 8, 4.0).run(0.5).unwrap().hash, usual);

    let (mut world, device) = (heap(&hasty, 8, 4.0), hasty.device());
    let mut encoder = device.create_command_encoder(&Default::default());
    let (sender, submitted) = std::sync::mpsc::channel();
    encoder.on_submitted_work_done(move || sender.send(()).unwrap());
    world.record_steps(&mut encoder, 30).unwrap();
    device.poll(throng::wgpu::PollType::wait_indefinitely()).unwrap();
    assert!(submitted.try_recv().is_ok(), "what the host had recorded was not sent ahead");
    hasty.queue().submit([encoder.finish()]);
    assert_eq!(world.figures().unwrap().hash, usual);
}

/// Pools that start empty overflow at once, and the steps after that do nothing until they have grown.
#[test]
fn poses_that_are_read_without_waiting_say_which_step_they_are_from() {
    let mut truth = heap(&PORTABLE_GPU, 7, 40.0);
    let heights: Vec<f64> = (0..=40)
        .map(|_| {
            let height = truth.states().unwrap()[7].bodies[0].position.y;
            truth.step().unwrap();
            height
        })
        .collect();
    let mut world = heap(&PORTABLE_GPU, 7, 0.0);
    let (buffer, mut late) = (PoseBuffer::new(&world).unwrap(), 0);
    let root = world.pose_range(world.ragdolls().last().unwrap()).unwrap().start;
    for asked in 1..=40 {
        world.step().unwrap();
        let mut pending = buffer.read(&world, DVec3::ZERO).unwrap();
        assert_eq!(pending.step(), None);
        let (poses, step) = (pending.take().unwrap(), pending.step().unwrap());
        assert!((f64::from(poses[root].position.y) - heights[step as usize]).abs() < 1e-5, "{asked}, {step}");
        late += asked - step;
    }
    assert!(late > 0);
}
