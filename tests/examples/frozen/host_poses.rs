//! A host with an animation system of its own: it feeds a character's poses, lets it go limp, and reads the bones
//! back. Nothing in the loop waits for the step that it has just asked for.

use throng::character::Character;
use throng::geometry::Pose;
use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::{FitOptions, Rig};
use throng::{Gpu, GpuOptions, Mode, PendingPoses, PoseBuffer, Spawn, WorldBuilder, WorldSettings};

/// The host's animation: each body's bone in model space, with the upper body swaying.
fn animate(rig: &Rig, seconds: f32) -> Vec<Pose> {
    let waist = Pose::at(rig.bodies[1].rest.position);
    let sway =
        waist * Pose::new(Vec3::ZERO, Quat::from_rotation_z(0.3 * (4.0 * seconds).sin())) * waist.inverse();
    let mut pose = rig.rest_pose();
    rig.chain(1).into_iter().for_each(|body| pose[body] = sway * pose[body]);
    pose
}

fn main() -> throng::Result<()> {
    let rig = Rig::fit(&Character::mannequin(), &FitOptions::default())?;
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let mut actor = Spawn::new(builder.add_rig(rig.clone())?, DVec3::ZERO);
    (actor.mode, actor.host_posed) = (Mode::Controlled, true);
    builder.reserve(actor.clone(), 8)?;
    builder.allow_commands();
    let mut world = builder.build(&Gpu::new(&GpuOptions::default())?)?;
    let poses = PoseBuffer::new(&world)?;

    let id = world.spawn(actor)?;
    let head = world.pose_range(id)?.start + rig.body_index("head")?;
    let mut pending: Option<PendingPoses> = None;
    for frame in 0..180 {
        match frame {
            0..60 => world.set_targets(id, &animate(&rig, frame as f32 / 60.0))?,
            60 => world.apply(id, [Mode::Limp.into()])?,
            _ => {}
        }
        world.step()?;
        if let Some(bones) = pending.as_mut().map(PendingPoses::try_take).transpose()?.flatten() {
            println!("frame {frame}: the head is at {:.2}", bones[head].position);
        }
        if frame % 30 == 0 {
            pending = Some(poses.read(&world, DVec3::ZERO)?);
        }
    }
    world.remove(id)?;
    assert!(!world.contains(id));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
