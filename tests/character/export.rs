//! Writes a character as glTF, in the ways that people save them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use throng::character::{Channel, Character, Clip, Interpolation, Mesh, Property, Transform};
use throng::glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::at_rest;
use super::file::{FLOAT, File, UNSIGNED_SHORT};

const UNSIGNED_INT: u32 = 5125;

/// A file to which skeletons are added.
pub struct Export {
    file: File,
}

impl Export {
    pub fn new() -> Self {
        let mut json =
            json!({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}], "buffers": [{}]});
        for list in ["nodes", "meshes", "skins", "animations", "bufferViews", "accessors"] {
            json[list] = json!([]);
        }
        Self { file: File { json, binary: Vec::new() } }
    }

    /// The character under an armature with this transform, saved in its rest pose.
    pub fn of(character: &Character, armature: Transform) -> Self {
        Self::new().with(character, "Armature", armature, &character.skeleton.rest_pose())
    }

    /// It is bound in its rest pose, whatever it is `saved` in.
    pub fn with(
        mut self,
        character: &Character,
        name: &str,
        armature: Transform,
        saved: &[Transform],
    ) -> Self {
        let top = self.node(name, armature, None);
        for (bone, &transform) in character.skeleton.bones.iter().zip(saved) {
            self.node(&bone.name, transform, Some(bone.parent.map_or(top, |parent| top + 1 + parent)));
        }
        let rest = at_rest(character);
        let joints: Vec<usize> = (top + 1..).take(rest.len()).collect();
        let matrices: Vec<Mat4> = rest.iter().map(|bone| bone.inverse().into()).collect();
        let matrices = self.file.add("MAT4", FLOAT, &matrices);
        let skin = self.file.push("skins", json!({"joints": joints, "inverseBindMatrices": matrices}));
        character.meshes.iter().for_each(|mesh| self.mesh(mesh, &rest, skin));
        character.clips.iter().for_each(|clip| self.clip(clip, top + 1));
        self
    }

    fn node(&mut self, name: &str, own: Transform, parent: Option<usize>) -> usize {
        let (translation, rotation, scale) =
            (own.translation.to_array(), own.rotation.to_array(), own.scale.to_array());
        let node = json!({"name": name, "translation": translation, "rotation": rotation, "scale": scale, "children": []});
        let node = self.file.push("nodes", node);
        let siblings = parent.map_or("/scenes/0/nodes".into(), |parent| format!("/nodes/{parent}/children"));
        self.file.json.pointer_mut(&siblings).unwrap().as_array_mut().unwrap().push(node.into());
        node
    }

    fn mesh(&mut self, mesh: &Mesh, rest: &[Affine3A], skin: usize) {
        let (mut joints, mut weights) =
            (vec![[0_u16; 4]; mesh.positions.len()], vec![[0_f32; 4]; mesh.positions.len()]);
        for vertex in 0..mesh.positions.len() {
            for (slot, part) in mesh.influences_on(vertex).iter().take(4).enumerate() {
                (joints[vertex][slot], weights[vertex][slot]) =
                    (mesh.bindings[part.binding as usize].0 as u16, part.weight);
            }
        }
        let attributes = json!({
            "POSITION": self.file.add("VEC3", FLOAT, &mesh.skin(rest)),
            "JOINTS_0": self.file.add("VEC4", UNSIGNED_SHORT, &joints),
            "WEIGHTS_0": self.file.add("VEC4", FLOAT, &weights),
        });
        let indices = self.file.add("SCALAR", UNSIGNED_INT, mesh.triangles.as_flattened());
        let number =
            self.file.push("meshes", json!({"primitives": [{"attributes": attributes, "indices": indices}]}));
        let node = self.node(&mesh.name, Transform::IDENTITY, None);
        self.file.set(&format!("/nodes/{node}/mesh"), number).set(&format!("/nodes/{node}/skin"), skin);
    }

    fn clip(&mut self, clip: &Clip, first_node: usize) {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for Channel { bone, property, times, values, .. } in &clip.channels {
            let vectors: Vec<Vec3> = values.iter().map(|value| value.truncate()).collect();
            let output = match property {
                Property::Rotation => self.file.add("VEC4", FLOAT, values),
                _ => self.file.add("VEC3", FLOAT, &vectors),
            };
            let target = json!({"node": first_node + bone, "path": format!("{property:?}").to_lowercase()});
            channels.push(json!({"sampler": samplers.len(), "target": target}));
            samplers.push(json!({"input": self.file.add("SCALAR", FLOAT, times), "output": output}));
        }
        self.file.push("animations", json!({"name": clip.name, "samplers": samplers, "channels": channels}));
    }

    pub fn edit(mut self, change: impl FnOnce(&mut Value)) -> Self {
        change(&mut self.file.json);
        self
    }

    pub fn save(&self, folder: &Path, name: &str) -> PathBuf {
        std::fs::write(folder.join(name), self.file.glb()).unwrap();
        folder.join(name)
    }

    pub fn load(&self) -> throng::Result<Character> {
        Character::load(self.save(tempfile::tempdir().unwrap().path(), "a.glb"))
    }
}

pub fn placed(rotation: Quat, translation: Vec3, scale: f32) -> Transform {
    Transform { translation, rotation, scale: Vec3::splat(scale) }
}

/// The same character with only these clips, and a key for every bone's rotation and translation 20 times a second.
pub fn with_full_clips(character: &Character, names: &[&str]) -> Character {
    let full = |name: &&str| {
        let clip = &character.clips[character.clip_index(name).unwrap()];
        let count = (20.0 * clip.duration()).ceil();
        let times: Vec<f32> = (0..=count as usize).map(|key| clip.duration() * key as f32 / count).collect();
        let poses: Vec<Vec<Transform>> =
            times.iter().map(|&time| clip.sample(&character.skeleton, time)).collect();
        let channel = |bone: usize, property: Property| {
            let value = |pose: &Vec<Transform>| match property {
                Property::Rotation => Vec4::from(pose[bone].rotation),
                _ => pose[bone].translation.extend(0.0),
            };
            let values = poses.iter().map(value).collect();
            Channel { bone, property, interpolation: Interpolation::Linear, times: times.clone(), values }
        };
        let both =
            |bone: usize| [Property::Rotation, Property::Translation].map(|property| channel(bone, property));
        Clip::new(*name, (0..poses[0].len()).flat_map(both).collect())
    };
    let mut copy = character.clone();
    copy.clips = names.iter().map(full).collect();
    copy
}

/// Where a bone is in a clip, as if the character faced +Z.
pub fn seen(character: &Character, clip: &str, time: f32) -> Vec<Vec3> {
    let forward = character.forward.unwrap_or(Vec3::Z);
    let facing = Quat::from_rotation_y(-forward.x.atan2(forward.z));
    let bones = super::posed(character, &character.clips[character.clip_index(clip).unwrap()], time);
    bones.iter().map(|bone| facing * Vec3::from(bone.translation)).collect()
}

/// The character as two, one with the triangles that a bone moves most and one with the rest.
pub fn parted(character: &Character, bone: usize) -> [Character; 2] {
    [true, false].map(|wanted| {
        let mut part = character.clone();
        for mesh in &mut part.meshes {
            let is_on_bone = |vertex: usize| {
                let on_bone =
                    |own: &&throng::character::Influence| mesh.bindings[own.binding as usize].0 == bone;
                mesh.influences_on(vertex).iter().filter(on_bone).any(|own| own.weight > 0.5)
            };
            let kept: Vec<[u32; 3]> =
                mesh.triangles.iter().copied().filter(|own| is_on_bone(own[0] as usize) == wanted).collect();
            let used = kept.as_flattened().iter().map(|&vertex| vertex as usize);
            let influences = used.clone().flat_map(|vertex| mesh.influences_on(vertex).to_vec()).collect();
            (mesh.positions, mesh.influences) =
                (used.map(|vertex| mesh.positions[vertex]).collect(), influences);
            mesh.triangles =
                (0..kept.len() as u32).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect();
        }
        part.meshes.retain(|mesh| !mesh.triangles.is_empty());
        part
    })
}
