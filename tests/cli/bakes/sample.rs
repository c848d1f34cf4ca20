//! A character that has everything, and a scene with one of each thing that a bake holds.

use std::io::Cursor;

use base64::Engine;
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use crate::cli::harness::Folder;
use crate::kit::post::post;

/// It would end a string in USD, JSON or HTML.
pub const ODD_NAME: &str = "1 \"b\\ö'\n</script>@";
pub const TIMES: [f32; 3] = [0.0, 0.4, 0.8];

/// Two mannequins of two sizes far from the origin, of whom the first is shot dead; the sample, which comes late; a
/// prop; the sample's file and a ramp as a level; and two cameras.
const SCENE: &str = "seconds = 0.8
[[level]]\nshape = 'ramp'\nposition = [309, 0, 0]
[[level]]\nfile = 'sample.gltf'\nposition = [305, 0, 0]\nscale = [-1, 1, 1]
[[crowd]]\nname = 'north'\nplaces = [{ position = [300, 0, 5] }, { position = [303, 0, 5], scale = 1.3 }]
mode = 'controlled'\nclip = 'idle'\nheading = 70\nhealth = 10\nreactions = false
[[crowd]]\ncharacter = 'sample.gltf'\ncount = 1\nposition = [297, 0, 0]\nspawn_at = 0.2\nvary.shove = 2
[[prop]]\nposition = [295, 2, 0]\ncollider = [{ size = [1, 0.5, 0.3] }]
[[shot]]\nat = 0.2\norigin = [300, 1.3, 9]\ndirection = [0, 0, -1]\ndamage = 100
[[camera]]\nposition = [300, 2, 12]\ntarget = [300, 2, 5]\nfield_of_view = 50
[[camera]]\nat = 0.5\nkind = 'orbit'\nposition = [300, 3, 12]\ntarget = [300, 1, 5]";

pub fn image(number: usize) -> Vec<u8> {
    let (mut bytes, format) =
        (Cursor::new(Vec::new()), [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP][number % 3]);
    RgbImage::from_pixel(4, 2, [128, 128 + number as u8, 255].into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn data_uri(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// The values of the post's 16 vertices.
pub fn attributes() -> [(&'static str, &'static str, Vec<f32>); 7] {
    let counting = |width: usize, step: f32| (0..16 * width).map(|index| index as f32 * step).collect();
    [
        ("NORMAL", "VEC3", [0.0, 0.0, 1.0].repeat(16)),
        ("TANGENT", "VEC4", [1.0, 0.0, 0.0, -1.0].repeat(16)),
        ("TEXCOORD_0", "VEC2", counting(2, 0.03)),
        ("TEXCOORD_1", "VEC2", counting(2, 0.01)),
        ("COLOR_0", "VEC4", counting(4, 0.01)),
        ("COLOR_1", "VEC3", counting(3, 0.02)),
        ("_HEAT", "SCALAR", counting(1, 7.0)),
    ]
}

fn add_accessor(file: &mut Value, shape: &str, values: &[f32]) -> usize {
    let mut push = |list: &str, item: Value| {
        file[list].as_array_mut().unwrap().push(item);
        file[list].as_array().unwrap().len() - 1
    };
    let bytes: &[u8] = bytemuck::cast_slice(values);
    let buffer = push(
        "buffers",
        json!({"byteLength": bytes.len(), "uri": data_uri("application/octet-stream", bytes)}),
    );
    let view = push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}));
    push("accessors", json!({"bufferView": view, "type": shape, "componentType": 5126, "count": 16}))
}

pub fn character() -> Value {
    let mut file = post();
    for (name, shape, values) in attributes() {
        file["meshes"][0]["primitives"][0]["attributes"][name] =
            add_accessor(&mut file, shape, &values).into();
    }
    let mut offsets = [0.0; 48];
    offsets[3 * 5 + 1] = 0.25;
    let target = json!([{"POSITION": add_accessor(&mut file, "VEC3", &offsets)}]);
    let mesh = &mut file["meshes"][0];
    (mesh["weights"], mesh["extras"]) = (json!([0.0]), json!({"targetNames": ["bulge"]}));
    (mesh["primitives"][0]["targets"], mesh["primitives"][0]["material"]) = (target, 0.into());
    let moved = json!({"KHR_texture_transform": {"offset": [0.5, 0.25], "rotation": 0.5}});
    file["materials"] = json!([{
        "name": ODD_NAME,
        "pbrMetallicRoughness": {
            "baseColorTexture": {"index": 0, "extensions": moved},
            "metallicRoughnessTexture": {"index": 1, "texCoord": 1},
            "roughnessFactor": 0.5,
        },
        "emissiveTexture": {"index": 2},
        "emissiveFactor": [1.0, 0.5, 0.0],
        "normalTexture": {"index": 3, "scale": 0.5},
        "occlusionTexture": {"index": 4, "strength": 0.5},
        "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1.0, "clearcoatTexture": {"index": 6}}},
        "extras": {"artist": "unknown"},
    }]);
    let texture = |number: usize| match number % 3 {
        2 => json!({"extensions": {"EXT_texture_webp": {"source": number}}}),
        _ => json!({"source": number, "sampler": 0}),
    };
    file["textures"] = (0..7).map(texture).collect();
    file["images"] = (0..7).map(|number| json!({"uri": data_uri("image/png", &image(number))})).collect();
    file["samplers"] = json!([{"wrapS": 33071, "minFilter": 9984}]);
    file["nodes"][1]["name"] = ODD_NAME.into();
    file
}

pub fn scene() -> Folder {
    let folder = Folder::new();
    folder.write("sample.gltf", character().to_string());
    folder.write("a.toml", SCENE);
    folder
}
