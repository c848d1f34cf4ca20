//! Every bone's pose in a buffer that a host draws from, or reads back without waiting.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat, Vec3};

use super::World;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu, Kernel, Readback};
use crate::sim::layout::{self, Viewpoint, WORLD_EDGE};

pub(in crate::sim) const POSE_BUFFER_SHADER: &str = "sim/bone_poses";

/// An element of a [`PoseBuffer`], 48 bytes long. One that stands for no body is all zeros.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BonePose {
    /// Metres from the origin that [`PoseBuffer::update`] was given.
    pub position: Vec3,
    /// The ragdoll's scale, or 0 if there is no body here now.
    pub scale: f32,
    /// Of the bone, in the world.
    pub rotation: Quat,
    /// The ragdoll's [`index`](crate::RagdollId::index).
    pub ragdoll: u32,
    /// The [`index`](crate::RigId::index) of the rig that it has now, which changes if it dies.
    pub rig: u32,
    /// The body's index in that rig.
    pub body: u32,
    /// 1 or 0.
    pub asleep: u32,
}

impl BonePose {
    /// The same struct for a host's shaders.
    pub const WGSL: &str = "struct BonePose {
    position: vec3f, scale: f32, rotation: vec4f, ragdoll: u32, rig: u32, body: u32, asleep: u32,
}";
}

/// An array of [`BonePose`] on the GPU, for one world. Each ragdoll's bodies follow each other.
pub struct PoseBuffer {
    gpu: Gpu,
    kernel: Arc<Kernel>,
    poses: Buffer<BonePose>,
    step: Buffer<u32>,
}

/// Poses on their way back from the GPU.
pub struct PendingPoses {
    gpu: Gpu,
    readback: Option<Readback>,
    step: Option<u32>,
}

impl PoseBuffer {
    /// It is all zeros until it is updated.
    pub fn new(world: &World) -> Result<Self> {
        let gpu = world.state.gpu.clone();
        let kernel = gpu.kernel(
            POSE_BUFFER_SHADER,
            &layout::shared_constants().with_split(world.state.plan.body_split),
        )?;
        let poses = Buffer::new(&gpu, "poses", world.state.plan.total_lanes())?;
        Ok(Self { poses, step: Buffer::new(&gpu, "poses' step", 1)?, kernel, gpu })
    }

    /// It can be bound as storage or as vertices, and copied from.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.poses.raw
    }

    /// One `u32`: the steps that the world had taken when the poses were filled in.
    pub fn step_buffer(&self) -> &wgpu::Buffer {
        &self.step.raw
    }

    /// Records the work that fills it from the steps that come before `encoder`'s end. Positions count from `origin`,
    /// such as the camera's place. In the rare step that outgrows the room for contacts, they are a few steps late,
    /// which [`PoseBuffer::step_buffer`] and [`PendingPoses::step`] show.
    pub fn update(&self, world: &World, encoder: &mut wgpu::CommandEncoder, origin: DVec3) -> Result<()> {
        let (gpu, plan) = (&self.gpu, &world.state.plan);
        if !gpu.is_same(&world.state.gpu) || self.poses.len() != plan.total_lanes() {
            return Err(Error::input("the pose buffer is of another world"));
        }
        let edge = DVec3::splat(0.999 * f64::from(WORLD_EDGE));
        let nearest = plan.to_fixed(plan.origin + (origin - plan.origin).clamp(-edge, edge));
        let nearest = nearest.ok_or_else(|| Error::input("the origin of the poses is not finite"))?;
        let beyond = (origin - plan.to_scene(nearest)).as_vec3();
        let viewpoint = Viewpoint {
            nearest,
            row_length: gpu.row_length(),
            beyond,
            lanes: self.poses.len() as u32,
            steps: world.state.steps,
            substeps: plan.settings.solver.substeps,
            ..Viewpoint::zeroed()
        };
        let viewpoint = Buffer::with(gpu, "viewpoint", &[viewpoint])?;
        let bindings = self.kernel.bind(|name| match name {
            "viewpoint" => &viewpoint.raw,
            "poses" => &self.poses.raw,
            "posed_step" => &self.step.raw,
            _ => world.state.for_variable(name, 0),
        });
        self.kernel.dispatch(encoder, &bindings, gpu.fold(plan.ragdolls.len().div_ceil(64) as u32));
        gpu.check()
    }

    /// Updates it and starts to read it back, in a submission of its own. It does not wait.
    pub fn read(&self, world: &World, origin: DVec3) -> Result<PendingPoses> {
        let mut encoder = self.gpu.encoder();
        self.update(world, &mut encoder, origin)?;
        let staging = Readback::staging(&self.gpu, self.step.raw.size() + self.poses.raw.size())?;
        encoder.copy_buffer_to_buffer(&self.step.raw, 0, &staging, 0, None);
        encoder.copy_buffer_to_buffer(&self.poses.raw, 0, &staging, self.step.raw.size(), None);
        Ok(PendingPoses {
            gpu: self.gpu.clone(),
            readback: Some(Readback::submit(&self.gpu, encoder, staging)),
            step: None,
        })
    }
}

impl PendingPoses {
    /// The poses, the first time that it is called after they have arrived. It never waits.
    pub fn try_take(&mut self) -> Result<Option<Vec<BonePose>>> {
        match &self.readback {
            Some(readback) if readback.is_ready(&self.gpu)? => self.take().map(Some),
            _ => Ok(None),
        }
    }

    /// Waits for the poses.
    pub fn take(&mut self) -> Result<Vec<BonePose>> {
        let readback = self.readback.take().ok_or_else(|| Error::input("the poses were taken already"))?;
        let read = |bytes: &[u8]| {
            let (step, poses) = bytes.split_at(size_of::<u32>());
            self.step = Some(bytemuck::pod_read_unaligned(step));
            bytemuck::pod_collect_to_vec(poses)
        };
        readback.finish(&self.gpu, read).map(|(poses, _)| poses)
    }

    /// The steps that the world had taken, once the poses have been taken. That can be a few less than were asked for.
    pub fn step(&self) -> Option<u32> {
        self.step
    }
}
