//! A workload in Rapier. It is built from the exported file alone, as any other engine's would be.

use rapier3d::glamx::{Mat3, Quat};
use rapier3d::prelude::*;
use serde::Deserialize;
use throng::scene::Workload;
use throng::{Error, Result};

use super::engine::{Engine, pose};

/// In m/s. At the stock 3, limbs in a pile stay far past their limits.
const MOST_CORRECTIVE_VELOCITY: f32 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tuning {
    Default,
    High,
}

#[derive(Deserialize)]
struct File {
    world: Settings,
    bodies: Vec<Part>,
    starts: Vec<Start>,
}

#[derive(Deserialize)]
struct Settings {
    step_hz: f32,
    gravity: [f32; 3],
    friction: f32,
    restitution: f32,
    sleep: bool,
}

#[derive(Deserialize)]
struct Part {
    name: String,
    parent: Option<String>,
    origin: [f32; 3],
    capsule: Ends,
    mass: f32,
    linear_damping: f32,
    angular_damping: f32,
    joint: Option<Limits>,
}

#[derive(Deserialize)]
struct Ends {
    a: [f32; 3],
    b: [f32; 3],
    radius: f32,
}

#[derive(Deserialize)]
struct Limits {
    parent_x: [f32; 3],
    parent_y: [f32; 3],
    child_x: [f32; 3],
    child_y: [f32; 3],
    swing_deg: f32,
    twist_deg: [f32; 2],
}

#[derive(Deserialize)]
struct Start {
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
}

pub struct Rapier {
    world: PhysicsWorld,
    bones: Vec<RigidBodyHandle>,
    /// Rapier's own steps in one step of the workload.
    steps: u32,
}

impl Rapier {
    pub fn new(workload: Workload, count: usize, steps: u32, tuning: Tuning) -> Result<Self> {
        let file = exported(workload, count, steps)?;
        let steps = if tuning == Tuning::High { 2 } else { 1 };
        let mut rapier = Self { world: PhysicsWorld::new(), bones: Vec::new(), steps };
        rapier.world.gravity = file.world.gravity.into();
        let parameters = &mut rapier.world.integration_parameters;
        parameters.dt = (file.world.step_hz * steps as f32).recip();
        parameters.normalized_max_corrective_velocity = MOST_CORRECTIVE_VELOCITY;
        if tuning == Tuning::High {
            (parameters.num_solver_iterations, parameters.num_internal_pgs_iterations) = (4, 2);
            parameters.contact_softness.natural_frequency = 60.0;
            parameters.warmstart_joints = true;
        }
        file.starts.iter().for_each(|start| rapier.add_ragdoll(&file, start));
        // Last, or the first step takes a time that is quadratic in the count.
        let ground = ColliderBuilder::new(SharedShape::halfspace(Vector::Y));
        rapier.world.insert_collider(surfaced(ground, &file.world), None);
        Ok(rapier)
    }

    fn add_ragdoll(&mut self, file: &File, start: &Start) {
        let (first, rotation) = (self.bones.len(), Quat::from_array(start.rotation));
        for part in &file.bodies {
            let origin = Vector::from(part.origin);
            let body = RigidBodyBuilder::dynamic()
                .pose(Pose::from_parts(Vector::from(start.position) + rotation * origin, rotation))
                .linvel(start.velocity.into())
                .linear_damping(part.linear_damping)
                .angular_damping(part.angular_damping)
                .can_sleep(file.world.sleep);
            let [a, b] = [part.capsule.a, part.capsule.b].map(|end| Vector::from(end) - origin);
            let capsule = ColliderBuilder::capsule_from_endpoints(a, b, part.capsule.radius).mass(part.mass);
            let (child, _) = self.world.insert(body, surfaced(capsule, &file.world));
            self.bones.push(child);

            let parent = file.bodies.iter().position(|other| Some(&other.name) == part.parent.as_ref());
            if let Some((limits, parent)) = part.joint.as_ref().zip(parent) {
                let anchor = origin - Vector::from(file.bodies[parent].origin);
                self.world.insert_impulse_joint(child, self.bones[first + parent], joint(limits, anchor));
            }
        }
    }
}

fn exported(workload: Workload, count: usize, steps: u32) -> Result<File> {
    let failed = |error: std::io::Error| Error::input(format!("the workload's file failed: {error}"));
    let folder = tempfile::tempdir().map_err(failed)?;
    let path = folder.path().join("workload.json");
    workload.export(count, steps, &path)?;
    serde_json::from_slice(&std::fs::read(path).map_err(failed)?).map_err(|error| failed(error.into()))
}

fn surfaced(collider: ColliderBuilder, settings: &Settings) -> ColliderBuilder {
    collider.friction(settings.friction).restitution(settings.restitution)
}

/// Rapier corrects a twist about its first body's axis, so that body is the child.
/// It therefore sees the parent's rotation in the child's frame, and the twist range is reversed.
fn joint(limits: &Limits, anchor: Vector) -> GenericJointBuilder {
    let axes = |x: [f32; 3], y: [f32; 3]| {
        let (x, y) = (Vector::from(x), Vector::from(y));
        Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
    };
    let (swing, [low, high]) = (limits.swing_deg.to_radians(), limits.twist_deg.map(f32::to_radians));
    let joint = if swing == 0.0 {
        GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES)
    } else {
        GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES)
            .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
            .limits(JointAxis::AngY, [-swing, swing])
    };
    joint
        .limits(JointAxis::AngX, [-high, -low])
        .local_frame1(Pose::from_parts(Vector::ZERO, axes(limits.child_x, limits.child_y)))
        .local_frame2(Pose::from_parts(anchor, axes(limits.parent_x, limits.parent_y)))
        .contacts_enabled(false)
}

impl Engine for Rapier {
    fn advance(&mut self) -> Result<()> {
        (0..self.steps).for_each(|_| self.world.step());
        Ok(())
    }

    fn poses(&mut self) -> Result<Vec<[f64; 7]>> {
        let of_bone = |&bone: &RigidBodyHandle| {
            let place = self.world.bodies[bone].position();
            let rotation = throng::glam::Quat::from_array(place.rotation.to_array());
            pose(place.translation.to_array().map(f64::from).into(), rotation)
        };
        Ok(self.bones.iter().map(of_bone).collect())
    }
}
