use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use base64::Engine;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Triangle;
use serde_json::json;
use throng::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use throng::level::{Heightfield, Hills, Level, LevelPiece};

use super::scatter;
use crate::kit::assert_input_error;

fn level(piece: throng::Result<LevelPiece>, change: impl FnOnce(&mut LevelPiece)) -> throng::Result<Level> {
    let mut piece = piece?;
    change(&mut piece);
    Level::new(vec![piece])
}

#[track_caller]
fn assert_height(level: &Level, [x, z]: [f64; 2], expected: f64) {
    let height = level.height_at(x, z).expect("nothing is there");
    assert!((height - expected).abs() < 1e-4, "{height} at {x}, {z}");
}

#[test]
fn primitives_have_their_stated_shapes() {
    let size = vec3(2.0, 1.0, 4.0);
    let [cuboid, wall, ramp, stairs] = [
        LevelPiece::cuboid(size),
        LevelPiece::wall(size),
        LevelPiece::ramp(size),
        LevelPiece::stairs(size, 4),
    ];
    for (piece, volume, heights) in [
        (cuboid, 8.0, [0.5, 0.5]),
        (wall, 8.0, [1.0, 1.0]),
        (ramp, 4.0, [0.875, 0.375]),
        (stairs, 5.0, [1.0, 0.5]),
    ] {
        let level = level(piece, |_| {}).unwrap();
        assert_height(&level, [0.9, -1.5], heights[0]);
        assert_height(&level, [-0.9, 0.5], heights[1]);
        assert_eq!(level.height_at(1.1, 0.0), None);
        // The signed volume is right only if the mesh is closed and faces outward.
        let piece = &level.pieces()[0];
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| piece.vertices()[corner as usize] + 1.0);
        let signed: f32 =
            piece.triangles().iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((signed - volume).abs() < 1e-4, "{signed}");
    }
}

#[test]
fn a_piece_is_scaled_turned_and_placed_exactly_far_from_the_origin() {
    let place = dvec3(50_000.25, 7.0, -1500.0);
    let ramp = level(LevelPiece::ramp(Vec3::ONE), |piece| {
        (piece.position, piece.rotation, piece.scale) =
            (place, Quat::from_rotation_y(FRAC_PI_2), vec3(1.0, 2.0, -1000.0));
    });
    assert_height(&ramp.unwrap(), [place.x + 250.0, place.z], 8.5);
}

#[test]
fn rays_agree_with_a_search_of_every_triangle() {
    let vertices: Vec<Vec3> =
        (0..1500).map(|index| scatter(index / 3) * 10.0 + scatter(index + 9000)).collect();
    let triangles = (0..500).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    let level = level(LevelPiece::mesh(vertices.clone(), triangles), |_| {}).unwrap();
    let mut hits = 0;
    for seed in 0..1000 {
        let ray = Ray::new(scatter(seed + 20_000) * 12.0, scatter(seed + 30_000).normalize());
        let each = vertices.chunks(3).map(|at| Triangle::new(at[0], at[1], at[2]));
        let hit = each.filter_map(|triangle| triangle.cast_local_ray_and_get_normal(&ray, 15.0, false));
        let theirs = hit.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact));
        let ours = level.cast_ray(ray.origin.as_dvec3(), ray.dir, 15.0);
        assert_eq!(ours.is_some(), theirs.is_some());
        if let Some((ours, theirs)) = ours.zip(theirs) {
            assert!(
                (ours.distance as f32 - theirs.time_of_impact).abs() < 1e-3
                    && ours.normal.dot(theirs.normal) > 0.999
            );
            hits += 1;
        }
    }
    assert!(hits > 100);
}

#[test]
fn degenerate_and_duplicate_triangles_are_left_out() {
    let vertices = vec![Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X * 2.0, Vec3::ZERO];
    let mesh = |triangles: &[[u32; 3]]| level(LevelPiece::mesh(vertices.clone(), triangles.to_vec()), |_| {});
    let level = mesh(&[[0, 1, 2], [2, 1, 4], [1, 2, 0], [0, 1, 3], [1, 1, 2]]).unwrap();
    assert_eq!(level.triangle_count(), 1);
    assert_input_error(mesh(&[[0, 1, 3]]), "level piece 0: none of its triangles has an area");
    assert_input_error(mesh(&[[0, 1, 2], [0, 1, 5]]), "triangle 1: refers to vertex 5");
    assert_input_error(mesh(&[]), "has no triangles");
}

#[test]
fn bad_settings_are_refused_by_name() {
    let cube = || LevelPiece::cuboid(Vec3::ONE);
    assert_input_error(level(cube(), |piece| piece.scale.y = 0.0), "scale");
    assert_input_error(level(cube(), |piece| piece.scale.x = 5000.0), "5000 m across");
    assert_input_error(level(cube(), |piece| piece.position = DVec3::NAN), "position");
    assert_input_error(level(cube(), |piece| piece.material.restitution = 2.0), "restitution");
    assert_input_error(LevelPiece::stairs(Vec3::ONE, 0), "steps");
    assert_input_error(LevelPiece::wall(vec3(1.0, -1.0, 1.0)), "height");
    assert_input_error(LevelPiece::mesh(vec![Vec3::NAN; 3], vec![[0, 1, 2]]), "vertex 0 is not finite");
    assert_input_error(Heightfield::new(3, vec![0.0; 7]), "do not fill rows");
    assert_input_error(Heightfield::new(0, Vec::new()), "at least 2 by 2");
    assert_input_error(Level::new(Vec::new()), "pieces");
}

#[test]
fn gltf_nodes_place_their_meshes() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Z];
    let data = base64::prelude::BASE64_STANDARD.encode(bytemuck::cast_slice::<Vec3, u8>(&corners));
    let mut file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"translation": [0, 1, 0], "scale": [2, 2, 2], "children": [1], "mesh": 0},
            {"translation": [0, 1, 0], "scale": [-1, 1, 1], "mesh": 0},
            {"name": "in no scene", "translation": [0, 9, 0], "mesh": 0},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": format!("data:application/octet-stream;base64,{data}")}],
    });
    let folder = tempfile::tempdir().unwrap();
    let load = |file: &serde_json::Value| {
        std::fs::write(folder.path().join("yard.gltf"), file.to_string()).unwrap();
        level(LevelPiece::load(folder.path().join("yard.gltf")), |_| {})
    };
    let yard = load(&file).unwrap();
    assert_height(&yard, [0.3, 0.3], 1.0);
    assert_height(&yard, [-1.5, 0.3], 3.0);
    file["meshes"][0]["primitives"][0]["mode"] = 1.into();
    assert_input_error(load(&file), "yard.gltf: has no triangles");
}

fn write_png(path: &Path, colour: png::ColorType, depth: png::BitDepth, pixels: &[u8]) {
    let mut encoder = png::Encoder::new(std::fs::File::create(path).unwrap(), 2, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
}

#[test]
fn a_picture_gives_heights() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("land.png");
    let rgba = [0, 0, 0, 9, 255, 255, 255, 9, 153, 0, 0, 9, 0, 0, 0, 9];
    for (colour, depth, pixels) in [
        (png::ColorType::Grayscale, png::BitDepth::Eight, &[0, 255, 51, 0][..]),
        (png::ColorType::Grayscale, png::BitDepth::Sixteen, &[0, 0, 255, 255, 51, 51, 0, 0]),
        (png::ColorType::Rgba, png::BitDepth::Eight, &rgba),
    ] {
        write_png(&path, colour, depth, pixels);
        let land =
            level(LevelPiece::heightfield(&Heightfield::load(&path).unwrap(), vec3(2.0, 5.0, 4.0)), |_| {});
        assert_height(land.as_ref().unwrap(), [1.0, -2.0], 5.0);
        assert_height(land.as_ref().unwrap(), [-1.0, 2.0], 1.0);
    }
    std::fs::write(&path, "not a picture").unwrap();
    assert_input_error(Heightfield::load(&path), "land.png: is not a readable PNG");
}

#[test]
fn hills_follow_their_seed_and_span_their_height() {
    let hills = |seed: u64| {
        let mut hills = Hills::default();
        (hills.cells, hills.seed) = ([40, 20], seed);
        Heightfield::hills(&hills).unwrap()
    };
    assert!(hills(1) == hills(1) && hills(1) != hills(2));
    let land = level(LevelPiece::heightfield(&hills(1), vec3(20.0, 3.0, 10.0)), |_| {}).unwrap();
    assert_eq!(
        (land.triangle_count(), land.bounds()),
        (1600, [dvec3(-10.0, 0.0, -5.0), dvec3(10.0, 3.0, 5.0)])
    );
}

fn obj(text: &str) -> throng::Result<LevelPiece> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("room.OBJ"), text).unwrap();
    LevelPiece::load(folder.path().join("room.OBJ"))
}

fn room_with(face: &str) -> String {
    include_str!("../formats/samples/room.obj").replace("f 1 2 3 4 5 6", face)
}

#[test]
fn an_obj_file_is_read_with_its_concave_faces_however_it_is_written() {
    let windows =
        format!("\u{feff}{}", room_with("f 1/1 2/1 3/1 \\\n4/1 5/1 6/1 # floor")).replace('\n', "\r\n");
    for text in [room_with("f 1 2 3 4 5 6"), room_with("f\t-6 -5 -4 -3 -2 -1"), windows] {
        let level = level(obj(&text), |_| {}).unwrap();
        for inside in [[3.0, 1.0], [1.0, 3.0], [1.0, 1.5]] {
            assert_height(&level, inside, 1.0);
        }
        assert_eq!(level.height_at(2.5, 2.5), None);
    }
}

#[test]
fn a_bad_obj_file_is_refused_with_its_line() {
    for (last, cause) in [
        ("f 1 2 7", "line 10: refers to vertex 7"),
        ("f 1 2", "line 10: the number of a face's corners"),
        ("f 1 2 x", "line 10: `x`"),
        ("v 1,5 0 0", "line 10"),
        ("v nan 0 0", "line 10"),
        ("surf 0 1 0 1 1 2 3", "curved surface"),
        ("", "triangle"),
    ] {
        assert_input_error(obj(&room_with(last)), cause);
    }
}

#[cfg(feature = "fbx")]
#[test]
fn an_fbx_level_is_in_metres_with_y_up() {
    let leg = LevelPiece::load(crate::kit::repository("tests/formats/samples/leg.fbx")).unwrap();
    let highest = leg.vertices().iter().copied().reduce(Vec3::max).unwrap();
    crate::kit::assert_near(highest, [0.1, 1.0, 0.1], 1e-4);
}
