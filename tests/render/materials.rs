//! Normal, roughness and emissive maps, and a level's own materials.

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, RgbImage};
use serde_json::json;
use throng::character::{Alpha, Character, Image, Material, Texture};
use throng::glam::{Affine2, Vec2, Vec4};
use throng::level::{Level, LevelPiece};
use throng::render::Show;

use super::skins::{QUARTERS, card, in_space, pixel_at, quartered, strongest_channel, style, world_with};
use super::*;
use crate::kit::PORTABLE_GPU;
use crate::kit::post::post;

fn texture_of(values: Vec3) -> Option<Texture> {
    let mut bytes = Cursor::new(Vec::new());
    let pixel = values.to_array().map(|value| (255.0 * value).round() as u8);
    RgbImage::from_pixel(2, 2, pixel.into()).write_to(&mut bytes, ImageFormat::Png).unwrap();
    Some(Texture::new(Arc::new(Image::decode(bytes.into_inner()).unwrap())))
}

fn grey(change: impl FnOnce(&mut Material)) -> Character {
    let mut material = Material::plain("", Vec4::new(0.3, 0.3, 0.3, 1.0));
    change(&mut material);
    card(material)
}

fn seen(renderer: &mut Renderer, character: &Character, rotation: Quat, eye: DVec3) -> [[u8; 4]; 5] {
    let camera = Camera::looking_at(eye, DVec3::ZERO);
    let picture =
        renderer.picture(&mut world_with(in_space(), character, DVec3::ZERO, rotation), &camera).unwrap();
    [0, 1, 2, 3, 4].map(|at| pixel_at(&picture, &camera, QUARTERS.get(at).copied().unwrap_or_default()))
}

#[test]
fn a_normal_map_shades_as_the_same_normals_do() {
    let mut renderer = renderer();
    let mut light = |character: &Character| {
        brightness(seen(&mut renderer, character, Quat::from_rotation_z(0.4), DVec3::Z * 4.0)[4])
    };
    let flat = light(&grey(|_| {}));
    for tilt in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
        let (normal, mut turned) = ((Vec3::Z + tilt).normalize(), grey(|_| {}));
        turned.meshes[0].normals = vec![normal; 4];
        let (mapped, expected) =
            (light(&grey(|own| own.normal_texture = texture_of(0.5 * normal + 0.5))), light(&turned));
        assert!(
            (mapped / expected - 1.0).abs() < 0.015 && (mapped / flat - 1.0).abs() > 0.03,
            "{tilt}: {mapped}, {expected}, {flat}"
        );
    }
}

#[test]
fn a_smooth_surface_has_a_highlight_and_a_roughness_map_multiplies_its_factors() {
    let mut renderer = renderer();
    let to_sun = assert_shadow(&mut renderer, 1.0, &[]);
    let facing = Quat::from_rotation_arc(Vec3::Z, to_sun.as_vec3());
    let mut light = |roughness: f32, metallic: f32, map: Option<Texture>| {
        let character =
            grey(|own| (own.roughness, own.metallic, own.roughness_texture) = (roughness, metallic, map));
        brightness(seen(&mut renderer, &character, facing, to_sun * 4.0)[4])
    };
    let (matt, smooth, metal) = (light(1.0, 0.0, None), light(0.4, 0.0, None), light(0.6, 1.0, None));
    assert!(smooth > 1.15 * matt && metal != light(0.6, 0.0, None), "{matt}, {smooth}, {metal}");
    assert_eq!(light(1.0, 1.0, texture_of(Vec3::new(1.0, 0.4, 0.0))), smooth);
    assert_eq!(light(1.0, 1.0, texture_of(Vec3::new(0.0, 0.6, 1.0))), metal);
}

#[test]
fn an_emissive_map_glows_on_black_where_its_transform_puts_it() {
    let mut map = quartered(ImageFormat::Png, Alpha::Opaque).texture.unwrap();
    map.transform = Affine2::from_translation(Vec2::new(0.5, 0.0));
    let character =
        grey(|own| (own.colour, own.emission, own.emission_texture) = (Vec4::W, Vec3::ONE, Some(map)));
    let found = seen(&mut renderer(), &character, Quat::IDENTITY, DVec3::Z * 4.0);
    assert_eq!([0, 1, 3].map(|quarter| strongest_channel(found[quarter])), [1, 0, 2].map(Some));
    assert!(found[1][0] > 230 && found[2][0] < 60, "{found:?}");
}

#[test]
fn a_level_has_its_files_materials_even_mirrored_and_is_plain_as_colliders() {
    let (folder, mut file) = (tempfile::tempdir().unwrap(), post());
    file["materials"] =
        json!([{"pbrMetallicRoughness": {"baseColorFactor": [0, 0.8, 0, 1], "metallicFactor": 0}}]);
    file["meshes"][0]["primitives"][0]["material"] = 0.into();
    std::fs::write(folder.path().join("a.gltf"), file.to_string()).unwrap();
    let placed = |mut piece: LevelPiece, x: f64, width: f32| {
        (piece.position, piece.scale) = (DVec3::new(x, -1.0, 0.0), Vec3::new(width, 1.0, 1.0));
        piece
    };
    let (own, wall) = (
        LevelPiece::load(folder.path().join("a.gltf")).unwrap(),
        LevelPiece::wall(Vec3::new(0.2, 2.0, 0.2)).unwrap(),
    );
    let mut builder = in_space();
    builder.add_level(
        Level::new(vec![placed(own.clone(), -1.0, 3.0), placed(wall, 0.0, 3.0), placed(own, 1.0, -3.0)])
            .unwrap(),
    );
    let (mut world, mut renderer) = (builder.build(&PORTABLE_GPU).unwrap(), renderer());
    let camera = Camera::looking_at(DVec3::Z * 6.0, DVec3::ZERO);
    let [skins, colliders] = [Show::Skins, Show::Colliders].map(|show| {
        renderer.set_style(style(|own| own.show = show));
        let picture = renderer.picture(&mut world, &camera).unwrap();
        [-1.0, 0.0, 1.0].map(|x| pixel_at(&picture, &camera, DVec3::new(x, 0.5, 0.1)))
    });
    assert_eq!(
        (skins.map(strongest_channel), colliders.map(strongest_channel)),
        ([Some(1), None, Some(1)], [None; 3])
    );
    assert!(skins[1] == colliders[1] && skins[0][1].abs_diff(skins[2][1]) < 6, "{skins:?}");
}
