//! Levels: where they are drawn, their light and lines, and framing that takes them into account.

use throng::geometry::{Pose, Shape};
use throng::glam::{DVec3, Quat, Vec3};
use throng::level::{Heightfield, Hills, Level, LevelPiece};
use throng::render::Camera;
use throng::rig::{Body, Collider, Rig};
use throng::{Spawn, World};

use crate::kit::PORTABLE_GPU;
use crate::render::shapes::{assert_drawn_where_hit, assert_shadows_where_hidden, builder, cast};
use crate::render::{ASPECT, HEIGHT, WIDTH, brightness, lens, pixels, rays, renderer};

fn placed(piece: throng::Result<LevelPiece>, position: [f64; 3]) -> LevelPiece {
    let mut piece = piece.unwrap();
    piece.position = position.into();
    piece
}

fn world_on(pieces: Vec<LevelPiece>, ragdolls: &[DVec3], ground: bool) -> World {
    let mut builder = builder(ground);
    builder.add_level(Level::new(pieces).unwrap());
    let rig = builder.add_rig(Rig::reference()).unwrap();
    for &place in ragdolls {
        builder.spawn(Spawn::new(rig, place)).unwrap();
    }
    builder.build(&PORTABLE_GPU).unwrap()
}

/// How far a point is from the middle of the picture, as a share of the way to its edge.
fn off_centre(camera: &Camera, point: DVec3) -> f64 {
    let ([right, up, forward], pixel) = lens(camera);
    let seen = point - camera.eye;
    let across = (seen.dot(right) / f64::from(WIDTH)).abs().max((seen.dot(up) / f64::from(HEIGHT)).abs());
    2.0 * across / pixel / seen.dot(forward).max(1e-9)
}

#[test]
fn a_level_is_where_the_solver_has_it_with_no_ragdolls_and_far_from_the_origin() {
    let mut hills = Hills::default();
    hills.cells = [20, 20];
    let sheet = vec![Vec3::ZERO, Vec3::Y * 3.0, Vec3::X * 3.0];
    let pieces = vec![
        placed(
            LevelPiece::heightfield(&Heightfield::hills(&hills).unwrap(), Vec3::new(6.0, 0.7, 6.0)),
            [40_000.0, 0.0, 0.0],
        ),
        placed(LevelPiece::stairs(Vec3::new(2.0, 2.0, 3.0), 5), [40_005.0, 0.0, 0.0]),
        // Seen from behind.
        placed(LevelPiece::mesh(sheet, vec![[0, 1, 2]]), [40_000.0, 1.0, -3.0]),
    ];
    let mut world = world_on(pieces, &[], false);
    let camera = Camera::framing(&mut world, ASPECT).unwrap();
    assert_drawn_where_hit(&mut world, &camera, 30.0);
}

#[test]
fn a_level_casts_shadows_and_takes_them_even_where_it_is_flush_with_the_ground() {
    let pieces = vec![
        placed(LevelPiece::cuboid(Vec3::new(5.0, 0.2, 9.0)), [3.0, -0.1, 0.0]),
        placed(LevelPiece::cuboid(Vec3::new(3.0, 0.1, 1.0)), [-1.5, 2.5, 1.0]),
    ];
    let mut world = world_on(pieces, &[DVec3::new(1.0, 1.0, 2.0)], true);
    let camera = Camera::looking_at(DVec3::new(1.0, 9.0, 0.0), DVec3::new(1.0, 0.0, -0.5));
    assert_shadows_where_hidden(&mut world, &camera);

    // The floor is a colder grey than the ground, in the sun and in the shade.
    let picture = renderer().picture(&mut world, &camera).unwrap();
    let bare = renderer().picture(&mut builder(true).build(&PORTABLE_GPU).unwrap(), &camera).unwrap();
    let warmth = |pixel: [u8; 4]| i32::from(pixel[0]) - i32::from(pixel[2]);
    for (index, ray) in rays(&camera).enumerate() {
        if (camera.eye - ray * camera.eye.y / ray.y).x > 2.5
            && (camera.eye - ray * camera.eye.y / ray.y).x < 5.0
        {
            assert!(warmth(pixels(&picture)[index]) < warmth(pixels(&bare)[index]) - 3, "pixel {index}");
        }
    }
}

#[test]
fn a_flat_face_does_not_shadow_itself_at_any_slant() {
    let (size, mut renderer) = (Vec3::new(8.0, 8.0, 0.002), renderer());
    for heading in [-0.9, 0.0, 0.3, 0.5] {
        let turn = Quat::from_rotation_y(heading);
        let mut wall = LevelPiece::cuboid(size).unwrap();
        wall.rotation = turn;
        let plate = Collider::new(Shape::Box { half_extents: 0.5 * size }, Pose::new(Vec3::ZERO, turn));
        let mut loose = builder(false);
        let rig =
            loose.add_rig(Rig::new(vec![Body::of_colliders("plate", Pose::IDENTITY, vec![plate])], vec![]));
        loose.spawn(Spawn::new(rig.unwrap(), DVec3::ZERO)).unwrap();
        for mut world in [world_on(vec![wall], &[], false), loose.build(&PORTABLE_GPU).unwrap()] {
            let camera = Camera::looking_at((turn * Vec3::Z * 5.0).as_dvec3(), DVec3::ZERO);
            let picture = renderer.picture(&mut world, &camera).unwrap();
            for pair in pixels(&picture).chunks(2) {
                assert!(
                    (brightness(pair[0]) / brightness(pair[1]) - 1.0).abs() < 0.04,
                    "a speckle at heading {heading}"
                );
            }
        }
    }
}

#[test]
fn each_step_of_a_stair_shows_even_from_straight_above() {
    let mut world =
        world_on(vec![placed(LevelPiece::stairs(Vec3::new(2.6, 0.06, 1.8), 6), [0.5, 0.0, 0.0])], &[], false);
    let mut camera = Camera::looking_at(DVec3::new(0.5, 30.0, 0.0), DVec3::X * 0.5);
    camera.field_of_view = 1.6 / 30.0;
    let picture = renderer().picture(&mut world, &camera).unwrap();
    let column: Vec<f64> = pixels(&picture)
        .iter()
        .skip(WIDTH as usize / 2)
        .step_by(WIDTH as usize)
        .map(|&pixel| brightness(pixel))
        .collect();
    let tread = column.iter().copied().fold(0.0, f64::max);
    let is_line = |light: f64| light < 0.85 * tread;
    assert_eq!(
        column.windows(2).filter(|pair| !is_line(pair[0]) && is_line(pair[1])).count(),
        5,
        "{column:.2?}"
    );
}

#[test]
fn framing_has_the_stairs_under_a_crowd_and_not_the_whole_map() {
    let stairs = placed(LevelPiece::stairs(Vec3::new(3.0, 4.0, 8.0), 20), [0.0; 3]);
    let floor = placed(LevelPiece::cuboid(Vec3::new(500.0, 1.0, 500.0)), [0.0, -0.5, 0.0]);
    let far_wall = placed(LevelPiece::wall(Vec3::new(5.0, 5.0, 1.0)), [0.0, 0.0, -100.0]);
    let top = DVec3::new(0.0, 4.0, -3.8);
    let mut world = world_on(vec![stairs.clone(), floor.clone(), far_wall], &[top], false);
    let camera = Camera::framing(&mut world, ASPECT).unwrap();
    let points = stairs.vertices().iter().map(|vertex| vertex.as_dvec3()).chain([top + DVec3::Y * 1.7]);
    let farthest = points.map(|point| off_centre(&camera, point)).fold(0.0, f64::max);
    assert!((0.85..1.0).contains(&farthest), "{farthest}");

    let mut falling = world_on(vec![floor], &[DVec3::Y * 6.0], false);
    let camera = Camera::framing(&mut falling, ASPECT).unwrap();
    assert!([0.0, 7.7].iter().all(|&height| (0.7..1.0).contains(&off_centre(&camera, DVec3::Y * height))));
}

#[test]
fn framing_goes_round_a_wall_and_comes_in_under_a_roof() {
    let crowd = [DVec3::ZERO, DVec3::X, DVec3::NEG_Z];
    let wall = |size: [f32; 3], position| placed(LevelPiece::wall(size.into()), position);
    let screen = vec![wall([60.0, 30.0, 0.2], [0.0, 0.0, 2.0])];
    let sides = [-6.0, 6.0]
        .into_iter()
        .flat_map(|at| [wall([12.0, 4.0, 0.2], [0.0, 0.0, at]), wall([0.2, 4.0, 12.0], [at, 0.0, 0.0])]);
    let room = sides.chain([wall([12.0, 0.2, 12.0], [0.0, 4.0, 0.0])]).collect();
    for pieces in [screen, room] {
        let mut world = world_on(pieces, &crowd, true);
        let camera = Camera::framing(&mut world, ASPECT).unwrap();
        let chests = crowd.map(|feet| feet + DVec3::Y * 1.35);
        let seen = cast(&mut world, chests.into_iter().map(|chest| (camera.eye, chest - camera.eye)), 0.0);
        assert!(seen.iter().all(|hit| hit.as_ref().is_some_and(|hit| hit.body().is_some())), "{camera:?}");
        assert!(chests.iter().all(|&chest| off_centre(&camera, chest) < 1.0), "{camera:?}");
    }
}
