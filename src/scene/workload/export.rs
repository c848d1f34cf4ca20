//! Writes a workload as JSON, with all that another engine needs to run it. `docs/internals/benchmarks.md` has the keys.

use std::path::Path;

use glam::Vec3;
use serde::{Serialize, Serializer};

use super::Workload;
use crate::error::{Result, check_range};
use crate::geometry::Shape;
use crate::io::AtomicFile;
use crate::rig::{Body, Joint, Rig};
use crate::sim::{Solver, Spawn, WorldBuilder};

const FORMAT: &str = "throng workload";
const VERSION: u32 = 1;
/// About 2 GB of text.
const MAX_RAGDOLLS: usize = 10_000_000;

/// Everything but the bodies and starts, which are streamed.
#[derive(Serialize)]
struct Heading<'a> {
    format: &'a str,
    version: u32,
    workload: &'a str,
    steps: u32,
    world: World,
}

#[derive(Serialize)]
struct World {
    step_hz: f32,
    gravity: [f32; 3],
    ground: bool,
    friction: f32,
    restitution: f32,
    sleep: bool,
}

/// In model space at rest.
#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    parent: Option<&'a str>,
    origin: Vector,
    capsule: Capsule,
    mass: f32,
    linear_damping: f32,
    angular_damping: f32,
    joint: Option<Limits>,
}

#[derive(Serialize)]
struct Capsule {
    a: Vector,
    b: Vector,
    radius: f32,
}

#[derive(Serialize)]
struct Limits {
    parent_x: Vector,
    parent_y: Vector,
    child_x: Vector,
    child_y: Vector,
    swing_deg: f32,
    twist_deg: [f32; 2],
}

#[derive(Serialize)]
struct Start {
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
}

/// Written to the six places that the humanoid is defined to.
struct Vector(Vec3);

impl Serialize for Vector {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.0.to_array().map(|part| rounded(part, 1e6)).serialize(serializer)
    }
}

fn rounded(number: f32, parts: f64) -> f32 {
    // Adding 0 turns -0 into 0.
    ((f64::from(number) * parts).round() / parts + 0.0) as f32
}

impl Workload {
    /// Writes the world's settings, the humanoid and the starts of `count` ragdolls as JSON. It needs no GPU.
    pub fn export(self, count: usize, steps: u32, path: &Path) -> Result<()> {
        check_range("the count", count, 1..=MAX_RAGDOLLS)?;
        let (rig, settings) = (Rig::reference(), Self::settings(Solver::default()));
        let world = World {
            step_hz: settings.step_hz,
            gravity: settings.gravity.to_array(),
            ground: settings.ground,
            friction: settings.friction,
            restitution: rig.bodies[0].colliders[0].material.restitution,
            sleep: settings.sleep,
        };
        let id = WorldBuilder::new(settings).add_rig(rig.clone())?;
        let heading =
            json(&Heading { format: FORMAT, version: VERSION, workload: self.name(), steps, world });

        let mut file = AtomicFile::create(path)?;
        // The heading's object is left open for the two lists.
        file.write(&heading.as_bytes()[..heading.len() - 1])?;
        write_list(&mut file, "bodies", rig.bodies.iter().enumerate().map(|body| part(&rig, body)))?;
        write_list(&mut file, "starts", (0..count).map(|index| start(&self.start(id, index, count))))?;
        file.write(b"}\n")?;
        file.commit()
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("structs of numbers and text always serialize")
}

/// An entry to a line.
fn write_list(file: &mut AtomicFile, key: &str, entries: impl Iterator<Item = impl Serialize>) -> Result<()> {
    file.write(format!(",\n\"{key}\":[").as_bytes())?;
    for (index, entry) in entries.enumerate() {
        file.write(format!("{}\n{}", if index == 0 { "" } else { "," }, json(&entry)).as_bytes())?;
    }
    file.write(b"\n]")
}

fn part<'a>(rig: &'a Rig, (index, body): (usize, &'a Body)) -> Part<'a> {
    let Shape::Capsule { half_length, radius } = body.colliders[0].shape else {
        unreachable!("the reference humanoid is all capsules");
    };
    let pose = body.rest * body.colliders[0].pose;
    let [a, b] = [-half_length, half_length].map(|along| Vector(pose.transform_point(Vec3::X * along)));
    let joint = rig.joints.iter().find(|joint| joint.child == index);
    Part {
        name: &body.bone,
        parent: joint.map(|joint| rig.bodies[joint.parent].bone.as_str()),
        origin: Vector(body.rest.position),
        capsule: Capsule { a, b, radius },
        mass: body.mass,
        linear_damping: body.linear_damping,
        angular_damping: body.angular_damping,
        joint: joint.map(limits),
    }
}

/// No bone is turned at rest, so the joint's axes are already those of model space.
fn limits(joint: &Joint) -> Limits {
    let ([parent_x, parent_y], [child_x, child_y]) = [joint.parent_frame, joint.child_frame]
        .map(|frame| [Vec3::X, Vec3::Y].map(|axis| Vector(frame.rotation * axis)))
        .into();
    let degrees = |radians: f32| rounded(radians.to_degrees(), 1e3);
    let (middle, reach) = (joint.settings.twist_centre, joint.settings.twist.half_range());
    Limits {
        parent_x,
        parent_y,
        child_x,
        child_y,
        swing_deg: degrees(joint.settings.swing[0].half_range()),
        twist_deg: [middle - reach, middle + reach].map(degrees),
    }
}

fn start(spawn: &Spawn) -> Start {
    Start {
        position: spawn.position.as_vec3().to_array(),
        rotation: spawn.rotation.to_array(),
        velocity: spawn.velocity.to_array(),
    }
}
