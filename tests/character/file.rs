//! Small glTF files, built for a test.

use base64::Engine;
use serde_json::{Value, json};
use throng::character::{Character, LoadOptions};
use throng::glam::{Mat4, Vec3, vec3};

pub const BYTE: u32 = 5121;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const FLOAT: u32 = 5126;

/// The corners of the strip in [`File::leg`].
pub const CORNERS: [Vec3; 4] =
    [vec3(0.0, 0.0, 0.0), vec3(0.2, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.2, 1.0, 0.0)];

#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    /// An upright strip, skinned to `hip` at the top and to `knee` below, which its clip bends by 90°.
    /// Accessors 0 to 6 are positions, indices, joints, weights, bind matrices, key times and rotations.
    pub fn leg() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0, 3]}],
            "nodes": [
                {"name": "armature", "children": [1]},
                {"name": "hip", "translation": [0, 1, 0], "children": [2]},
                {"name": "knee", "translation": [0, -0.5, 0]},
                {"name": "skin", "mesh": 0, "skin": 0, "translation": [7, 7, 7]},
            ],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1}]}],
            "skins": [{"joints": [2, 1], "inverseBindMatrices": 4}],
            "animations": [{
                "name": "bend",
                "samplers": [{"input": 5, "output": 6}],
                "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}],
            }],
            "buffers": [{}],
            "bufferViews": [],
            "accessors": [],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.add("VEC3", FLOAT, &CORNERS);
        file.add("SCALAR", UNSIGNED_SHORT, &[0_u16, 1, 2, 2, 1, 3]);
        file.add("VEC4", BYTE, &[[0_u8; 4], [0; 4], [1, 0, 0, 0], [1, 0, 0, 0]]);
        file.add("VEC4", FLOAT, &[[1.0_f32, 0.0, 0.0, 0.0]; 4]);
        file.add("MAT4", FLOAT, &[-0.5, -1.0].map(|y| Mat4::from_translation(Vec3::Y * y)));
        file.add("SCALAR", FLOAT, &[0.0_f32, 2.0]);
        file.add("VEC4", FLOAT, &[[0.0_f32, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]]);
        file
    }

    /// Adds an accessor with one element for each item, and returns its index.
    pub fn add<T: bytemuck::Pod>(&mut self, shape: &str, component: u32, items: &[T]) -> usize {
        let view = self.add_view(bytemuck::cast_slice(items));
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": items.len()}),
        )
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", view)
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Sets the value at a JSON pointer, whose last key may be new.
    pub fn set(&mut self, pointer: &str, value: impl Into<Value>) -> &mut Self {
        let (holder, key) = pointer.rsplit_once('/').unwrap();
        match self.json.pointer_mut(holder).unwrap() {
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value.into(),
            object => object[key] = value.into(),
        }
        self
    }

    pub fn set_attribute(&mut self, name: &str, accessor: usize) {
        self.set(&format!("/meshes/0/primitives/0/attributes/{name}"), accessor);
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let (length, binary) = (28 + text.len() + self.binary.len(), &self.binary);
        [
            b"glTF",
            &word(2)[..],
            &word(length),
            &word(text.len()),
            b"JSON",
            &text,
            &word(binary.len()),
            b"BIN\0",
            binary,
        ]
        .concat()
    }

    /// As JSON, with the buffer at a URI.
    pub fn text(&self, uri: &str) -> Vec<u8> {
        self.clone().set("/buffers/0/uri", uri).json.to_string().into_bytes()
    }

    pub fn data_uri(&self) -> String {
        format!(
            "data:application/octet-stream;base64,{}",
            base64::prelude::BASE64_STANDARD.encode(&self.binary)
        )
    }

    pub fn load(&self) -> Character {
        load_bytes(&self.glb(), &LoadOptions::default()).unwrap()
    }

    /// Why the file cannot be loaded.
    #[track_caller]
    pub fn refusal(&self) -> String {
        refusal_of(&self.glb())
    }
}

pub fn load_bytes(bytes: &[u8], options: &LoadOptions) -> throng::Result<Character> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("leg.glb");
    std::fs::write(&path, bytes).unwrap();
    Character::load_with(path, options)
}

/// The message for a file that must be refused, by name.
#[track_caller]
pub fn refusal_of(bytes: &[u8]) -> String {
    let error = load_bytes(bytes, &LoadOptions::default()).expect_err("the file was accepted");
    assert!(error.file().unwrap().ends_with("leg.glb"), "{error}");
    error.to_string()
}
