//! Small characters made of tubes, whose right rig is known.

use std::f32::consts::TAU;

use throng::character::{Bone, Character, Influence, Mesh, Transform};
use throng::glam::{Affine3A, Quat, Vec3, vec3};
use throng::rig::{FitOptions, Rig};

/// A bone in model space, and the tube of skin from its origin to `end`. No radius means no skin.
#[derive(Clone)]
pub struct Stick {
    pub name: String,
    pub parent: String,
    pub origin: Vec3,
    pub end: Vec3,
    pub radius: f32,
}

#[derive(Clone, Default)]
pub struct Figure(pub Vec<Stick>);

/// The bones of [`Figure::person`] that should get a body, in order.
pub const PLAN: [&str; 16] = [
    "hips",
    "spine",
    "chest",
    "head",
    "upperarm_l",
    "forearm_l",
    "hand_l",
    "upperarm_r",
    "forearm_r",
    "hand_r",
    "thigh_l",
    "shin_l",
    "foot_l",
    "thigh_r",
    "shin_r",
    "foot_r",
];

impl Figure {
    /// 1.8 m tall, in a T-pose, facing +Z, with a root, a neck, collarbones, fingers, toes and IK handles.
    pub fn person() -> Self {
        let mut figure = Self::default();
        figure.add("root", "", [0.0; 3], [0.0; 3], 0.0);
        figure.add("hips", "root", [0.0, 0.92, 0.0], [0.0, 1.06, 0.0], 0.14);
        figure.grow("spine", "hips", [0.0, 1.25, 0.0], 0.13);
        figure.grow("chest", "spine", [0.0, 1.5, 0.0], 0.15);
        figure.grow("neck", "chest", [0.0, 1.58, 0.0], 0.05);
        figure.grow("head", "neck", [0.0, 1.8, 0.0], 0.09);
        figure.pair("collar", "chest", [0.02, 1.45, 0.0], [0.19, 1.45, 0.0], 0.05);
        figure.pair("upperarm", "collar", [0.19, 1.45, 0.0], [0.48, 1.45, 0.0], 0.045);
        figure.pair("forearm", "upperarm", [0.48, 1.45, 0.0], [0.74, 1.45, 0.0], 0.036);
        figure.pair("hand", "forearm", [0.74, 1.45, 0.0], [0.83, 1.45, 0.0], 0.03);
        for (finger, z) in [("index", 0.02), ("middle", 0.0), ("pinky", -0.02)] {
            figure.pair(finger, "hand", [0.83, 1.45, z], [0.92, 1.45, z], 0.008);
        }
        figure.pair("thigh", "hips", [0.1, 0.92, 0.0], [0.1, 0.5, 0.0], 0.075);
        figure.pair("shin", "thigh", [0.1, 0.5, 0.0], [0.1, 0.08, 0.0], 0.05);
        figure.pair("foot", "shin", [0.1, 0.08, 0.0], [0.1, 0.04, 0.13], 0.04);
        figure.pair("toe", "foot", [0.1, 0.04, 0.13], [0.1, 0.03, 0.2], 0.03);
        figure.pair("foot_ik", "root", [0.1, 0.08, 0.0], [0.0; 3], 0.0);
        figure.pair("knee_pole", "root", [0.1, 0.5, 0.6], [0.0; 3], 0.0);
        figure
    }

    /// A dog whose front legs are named as arms.
    pub fn dog() -> Self {
        let mut figure = Self::default();
        figure.add("hips", "", [0.0, 0.6, -0.35], [0.0, 0.6, -0.05], 0.12);
        figure.grow("chest", "hips", [0.0, 0.6, 0.3], 0.14);
        figure.grow("neck", "chest", [0.0, 0.72, 0.45], 0.07);
        figure.grow("head", "neck", [0.0, 0.72, 0.7], 0.08);
        figure.add("tail", "hips", [0.0, 0.62, -0.37], [0.0, 0.7, -0.7], 0.025);
        figure.pair("upperarm", "chest", [0.1, 0.55, 0.25], [0.1, 0.3, 0.17], 0.045);
        figure.pair("forearm", "upperarm", [0.1, 0.3, 0.17], [0.1, 0.0, 0.25], 0.03);
        figure.pair("thigh", "hips", [0.1, 0.55, -0.3], [0.1, 0.3, -0.2], 0.055);
        figure.pair("shin", "thigh", [0.1, 0.3, -0.2], [0.1, 0.0, -0.35], 0.03);
        figure
    }

    pub fn add(&mut self, name: &str, parent: &str, origin: [f32; 3], end: [f32; 3], radius: f32) {
        self.0.push(Stick {
            name: name.into(),
            parent: parent.into(),
            origin: origin.into(),
            end: end.into(),
            radius,
        });
    }

    /// Adds a bone at the end of its parent.
    pub fn grow(&mut self, name: &str, parent: &str, end: [f32; 3], radius: f32) {
        let origin = self.stick(parent).end;
        self.add(name, parent, origin.into(), end, radius);
    }

    /// Adds `name_l` and its mirror image `name_r`.
    pub fn pair(&mut self, name: &str, parent: &str, origin: [f32; 3], end: [f32; 3], radius: f32) {
        for (side, x) in [("_l", 1.0), ("_r", -1.0)] {
            let sided = format!("{parent}{side}");
            let parent = if self.0.iter().any(|stick| stick.name == sided) { &sided } else { parent };
            let [origin, end] = [origin, end].map(|point| [point[0] * x, point[1], point[2]]);
            self.add(&format!("{name}{side}"), parent, origin, end, radius);
        }
    }

    pub fn stick(&mut self, name: &str) -> &mut Stick {
        self.0.iter_mut().find(|stick| stick.name == name).expect(name)
    }

    /// Turns a left limb about its first joint, and the right one as its mirror image.
    pub fn bend(&mut self, name: &str, axis: Vec3, degrees: f32) {
        for (side, mirror) in [("_l", Vec3::ONE), ("_r", vec3(1.0, -1.0, -1.0))] {
            let mut moved = vec![format!("{name}{side}")];
            let (pivot, turn) =
                (self.stick(&moved[0]).origin, Quat::from_axis_angle(axis * mirror, degrees.to_radians()));
            for stick in &mut self.0 {
                if moved.contains(&stick.name) || moved.contains(&stick.parent) {
                    [stick.origin, stick.end] =
                        [stick.origin, stick.end].map(|point| pivot + turn * (point - pivot));
                    moved.push(stick.name.clone());
                }
            }
        }
    }

    pub fn character(&self) -> Character {
        let mut character = Character::default();
        let mut waiting: Vec<&Stick> = self.0.iter().collect();
        let mut placed: Vec<&Stick> = Vec::new();
        let mut skin = Mesh::default();
        skin.name = "skin".into();
        while !waiting.is_empty() {
            let parent_of = |stick: &Stick| placed.iter().position(|other| other.name == stick.parent);
            let stick = waiting.remove(
                waiting
                    .iter()
                    .position(|stick| stick.parent.is_empty() || parent_of(stick).is_some())
                    .unwrap(),
            );
            let parent = parent_of(stick);
            let translation = stick.origin - parent.map_or(Vec3::ZERO, |parent| placed[parent].origin);
            character.skeleton.bones.push(Bone::new(
                &stick.name,
                parent,
                Transform { translation, ..Transform::IDENTITY },
            ));
            if stick.radius > 0.0 {
                add_tube(&mut skin, placed.len(), stick.origin, [stick.origin, stick.end], stick.radius);
            }
            placed.push(stick);
        }
        character.meshes.push(skin);
        character
    }

    pub fn rig(&self) -> Rig {
        Rig::fit(&self.character(), &FitOptions::default()).unwrap()
    }
}

/// Hangs a rigid tube from a bone.
pub fn hang(character: &mut Character, name: &str, bone: &str, ends: [[f32; 3]; 2], radius: f32) {
    let bone = character.skeleton.bone_index(bone).unwrap();
    let origin = character.skeleton.to_model_space(&character.skeleton.rest_pose())[bone].translation;
    let mut mesh = Mesh::default();
    (mesh.name, mesh.rigid) = (name.into(), true);
    add_tube(&mut mesh, bone, origin.into(), ends.map(Vec3::from), radius);
    character.meshes.push(mesh);
}

/// A closed tube with vertices only at its ends, as in a low-poly mesh.
fn add_tube(mesh: &mut Mesh, bone: usize, origin: Vec3, ends: [Vec3; 2], radius: f32) {
    const SIDES: u32 = 16;
    let (first, binding) = (mesh.positions.len() as u32, mesh.bindings.len() as u32);
    let axis = (ends[1] - ends[0]).normalize();
    let u = axis.cross(if axis.z.abs() < 0.8 { Vec3::Z } else { Vec3::Y }).normalize();
    for side in 0..SIDES {
        let out = Quat::from_axis_angle(axis, TAU * side as f32 / SIDES as f32) * u * radius;
        mesh.positions.extend(ends.map(|end| end + out));
        let (a, b, cap) = (first + 2 * side, first + 2 * ((side + 1) % SIDES), first + 2 * SIDES);
        mesh.triangles.extend([[a, b, b + 1], [a, b + 1, a + 1], [cap, b, a], [cap + 1, a + 1, b + 1]]);
    }
    mesh.positions.extend(ends);
    mesh.bindings.push((bone, Affine3A::from_translation(-origin)));
    mesh.influences.resize(mesh.positions.len(), Influence { binding, weight: 1.0 });
}

/// Takes away every name that could be a hint. Bone `i` becomes `i`.
pub fn nameless(character: &Character) -> Character {
    let mut character = character.clone();
    for (index, bone) in character.skeleton.bones.iter_mut().enumerate() {
        (bone.name, bone.humanoid) = (index.to_string(), None);
    }
    character.meshes.iter_mut().for_each(|mesh| mesh.name.clear());
    character.forward = None;
    character
}

/// Fits without names, and then puts them back.
pub fn fit_by_shape(character: &Character) -> Rig {
    let mut rig = Rig::fit(&nameless(character), &FitOptions::default()).unwrap();
    for body in &mut rig.bodies {
        body.bone = character.skeleton.bones[body.bone.parse::<usize>().unwrap()].name.clone();
    }
    rig
}
