//! Normals, texture coordinates, materials and textures.

use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use serde_json::json;
use throng::character::{Alpha, Wrap};
use throng::glam::{Vec2, Vec3, Vec4, vec2};

use crate::character::file::*;

fn picture(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(4, 2, [200, 30, 30].into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn textured(image: &[u8]) -> File {
    let mut file = File::leg();
    let uvs = file.add("VEC2", FLOAT, &CORNERS.map(Vec3::truncate));
    let normals = file.add("VEC3", FLOAT, &[Vec3::Z * 2.0; 4]);
    let view = file.add_view(image);
    file.set_attribute("TEXCOORD_0", uvs);
    file.set_attribute("NORMAL", normals);
    let pbr = json!({"baseColorFactor": [1, 0.5, 0.25, 1], "baseColorTexture": {"index": 0}});
    file.set("/meshes/0/primitives/0/material", 0)
        .set("/materials", json!([{"pbrMetallicRoughness": pbr, "alphaMode": "MASK", "alphaCutoff": 0.3}]))
        .set("/textures", json!([{"source": 0, "sampler": 0}]))
        .set("/samplers", json!([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}]))
        .set("/images", json!([{"bufferView": view}]));
    file
}

#[test]
fn a_material_is_read_with_a_texture_of_each_format() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let character = textured(&picture(format)).load();
        let mesh = &character.meshes[0];
        assert_eq!((&character.warnings[..], &mesh.normals[..]), (&[][..], &[Vec3::Z; 4][..]));
        assert_eq!(mesh.uvs, CORNERS.map(Vec3::truncate));
        let material = &mesh.surfaces[0].material;
        assert_eq!((material.colour, material.alpha), (Vec4::new(1.0, 0.5, 0.25, 1.0), Alpha::Cutoff(0.3)));
        let texture = material.texture.as_ref().unwrap();
        assert_eq!((texture.wrap, texture.nearest), ([Wrap::Clamp, Wrap::Mirror], true));
        assert_eq!(
            (texture.image.mime_type(), texture.image.encoded()),
            (format.to_mime_type(), &picture(format)[..])
        );
    }
}

#[test]
fn a_texture_transform_moves_the_coordinates() {
    let mut file = textured(&picture(ImageFormat::Png));
    let moved = json!({"KHR_texture_transform": {"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [5, 1]}});
    file.set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", moved);
    // A quarter turn anticlockwise about the top left corner takes U, which is to the right, to up.
    let expected = [vec2(0.0, 1.0), Vec2::ZERO, Vec2::ONE, vec2(1.0, 0.0)];
    let mesh = &file.load().meshes[0];
    let transform = mesh.surfaces[0].material.texture.as_ref().unwrap().transform;
    assert!(
        mesh.uvs
            .iter()
            .zip(expected)
            .all(|(&uv, expected)| transform.transform_point2(uv).distance(expected) < 1e-5)
    );
}

#[test]
fn a_fault_in_a_material_is_a_warning_and_keeps_the_mesh() {
    let png = picture(ImageFormat::Png);
    let changed = |pointer: &str, value: serde_json::Value| textured(&png).set(pointer, value).clone();
    for (file, words) in [
        (textured(&png[..png.len() / 2 + 10]), "image 0: is damaged"),
        (textured(b"KTX 20"), "is not a PNG, JPEG or WebP"),
        (changed("/images/0", json!({"uri": "absent.png"})), "absent.png"),
        (changed("/textures/0/source", json!(7)), "image 7"),
        (changed("/materials/0/alphaCutoff", json!("half")), "alphaCutoff"),
        (changed("/meshes/0/primitives/0/material", json!(3)), "material 3"),
        (changed("/meshes/0/primitives/0/attributes/NORMAL", json!(5)), "NORMAL"),
    ] {
        let character = file.load();
        assert_eq!(character.meshes[0].triangles.len(), 2);
        assert!(
            character.warnings.len() == 1 && character.warnings[0].contains(words),
            "{words}: {:?}",
            character.warnings
        );
    }
}
