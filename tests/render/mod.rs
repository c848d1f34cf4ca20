//! Pictures, checked against rays traced here from the bodies' states.

mod hosting;
mod large_worlds;
mod levels;
mod materials;
mod shapes;
mod skins;
mod styles;

use throng::geometry::{Pose, Shape};
use throng::glam::{DVec2, DVec3, Quat, Vec3};
use throng::render::{Camera, Picture, Renderer};
use throng::rig::{Body, Collider, Rig};
use throng::scene::Workload;
use throng::{Solver, Spawn, World, WorldBuilder, WorldSettings};

use crate::kit::{PORTABLE_GPU, assert_input_error, portable_gpu_with};

/// Rows of this width need padding when they are read back.
const WIDTH: u32 = 150;
const HEIGHT: u32 = 100;
const ASPECT: f32 = WIDTH as f32 / HEIGHT as f32;

fn renderer() -> Renderer {
    Renderer::new(&PORTABLE_GPU, WIDTH, HEIGHT).unwrap()
}

/// Ragdolls of one rig, each with a place and a scale, and each turned its own way.
fn world_of(rig: &Rig, ragdolls: &[(DVec3, f32)], ground: bool) -> World {
    let mut settings = WorldSettings::default();
    settings.ground = ground;
    let mut builder = WorldBuilder::new(settings);
    let rig = builder.add_rig(rig.clone()).unwrap();
    for (index, &(place, scale)) in ragdolls.iter().enumerate() {
        let mut spawn = Spawn::new(rig, place);
        (spawn.scale, spawn.rotation) = (scale, Quat::from_rotation_y(index as f32));
        builder.spawn(spawn).unwrap();
    }
    builder.build(&PORTABLE_GPU).unwrap()
}

fn grid([x, y, z]: [u32; 3], scale: f32, corner: DVec3) -> Vec<(DVec3, f32)> {
    let cell =
        |index: u32| DVec3::new((index % x).into(), (2 * (index / x % y)).into(), (index / x / y).into());
    (0..x * y * z).map(|index| (corner + cell(index) * f64::from(scale), scale)).collect()
}

/// A rig of one capsule, centred on its origin.
fn lone(half: Vec3, radius: f32) -> Rig {
    Rig::new(vec![Body::new("only", Pose::IDENTITY, Collider::capsule(-half, half, radius), 1.0)], vec![])
}

struct Capsule {
    ends: [DVec3; 2],
    radius: f64,
}

impl Capsule {
    fn distance(&self, point: DVec3) -> f64 {
        let [a, b] = self.ends;
        let share = ((point - a).dot(b - a) / a.distance_squared(b).max(1e-30)).clamp(0.0, 1.0);
        point.distance(a.lerp(b, share)) - self.radius
    }

    /// The least distance from a ray to the surface, by a ternary search: it is convex along the ray.
    fn clearance(&self, start: DVec3, direction: DVec3) -> f64 {
        let at = |along: f64| self.distance(start + direction * along);
        let [a, b] = self.ends.map(|end| (end - start).dot(direction).max(0.0));
        let (mut low, mut high) = (a.min(b), a.max(b));
        for _ in 0..20 {
            let third = (high - low) / 3.0;
            if at(low + third) < at(high - third) { high -= third } else { low += third }
        }
        at(low)
    }
}

/// The capsules of the first `ragdolls`.
fn capsules(world: &mut World, rig: &Rig, ragdolls: &[(DVec3, f32)]) -> Vec<Capsule> {
    let mut found = Vec::new();
    for (state, &(_, scale)) in world.states().unwrap().iter().zip(ragdolls) {
        for (bone, body) in state.bodies.iter().zip(&rig.bodies) {
            let Collider { shape: Shape::Capsule { half_length, radius }, pose, .. } = body.colliders[0]
            else {
                unreachable!("these rigs have only capsules")
            };
            let ends = [-half_length, half_length].map(|x| {
                bone.position + (bone.rotation * pose.transform_point(Vec3::X * x) * scale).as_dvec3()
            });
            found.push(Capsule { ends, radius: f64::from(radius * scale) });
        }
    }
    found
}

/// Right, up and forward, and the width of a pixel at a depth of one metre.
fn lens(camera: &Camera) -> ([DVec3; 3], f64) {
    let forward = (camera.target - camera.eye).normalize();
    let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
    let pixel = 2.0 * (f64::from(camera.field_of_view) / 2.0).tan() / f64::from(HEIGHT);
    ([right, right.cross(forward), forward], pixel)
}

/// Through the middle of each pixel, row by row.
fn rays(camera: &Camera) -> impl Iterator<Item = DVec3> {
    let ([right, up, forward], pixel) = lens(camera);
    (0..WIDTH * HEIGHT).map(move |index| {
        let x = f64::from(index % WIDTH) + 0.5 - f64::from(WIDTH) / 2.0;
        let y = f64::from(index / WIDTH) + 0.5 - f64::from(HEIGHT) / 2.0;
        (forward + (right * x - up * y) * pixel).normalize()
    })
}

fn pixels(picture: &Picture) -> &[[u8; 4]] {
    picture.rgba().as_chunks().0
}

/// Roughly in linear light.
fn brightness(pixel: [u8; 4]) -> f64 {
    pixel[..3].iter().map(|&value| (f64::from(value) / 255.0).powf(2.2)).sum::<f64>() / 3.0
}

fn empty_picture(renderer: &mut Renderer, camera: &Camera, ground: bool) -> Picture {
    renderer.picture(&mut world_of(&Rig::reference(), &[], ground), camera).unwrap()
}

/// With no ground, a pixel differs from the sky just where its ray meets a capsule, to within its own width.
fn assert_outlines(renderer: &mut Renderer, world: &mut World, capsules: &[Capsule], camera: &Camera) {
    let picture = renderer.picture(world, camera).unwrap();
    let sky = empty_picture(renderer, camera, false);
    let doubt = |capsule: &Capsule| {
        0.5 * lens(camera).1
            * capsule.ends.map(|end| end.distance(camera.eye)).into_iter().fold(0.0, f64::max)
    };
    let mut counts = [0, 0];
    for (index, ray) in rays(camera).enumerate() {
        let clearances = capsules.iter().map(|capsule| capsule.clearance(camera.eye, ray) / doubt(capsule));
        let clearance = clearances.fold(f64::INFINITY, f64::min);
        if clearance.abs() > 1.0 {
            let drawn = pixels(&picture)[index] != pixels(&sky)[index];
            assert_eq!(drawn, clearance < 0.0, "pixel {index}, seen by {camera:?}");
            counts[usize::from(drawn)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?} pixels of sky and of capsules");
}

#[test]
fn capsules_are_where_the_solver_has_them() {
    let (rig, mut renderer) = (Rig::reference(), renderer());
    let ragdolls =
        [(DVec3::ZERO, 1.0), (DVec3::new(1.0, 0.2, -0.5), 0.5), (DVec3::new(-1.5, 0.0, -1.0), 1.5)];
    let mut world = world_of(&rig, &ragdolls, false);
    // Odd and even steps end in different buffers.
    for steps in [0, 9, 1] {
        (0..steps).for_each(|_| world.step().unwrap());
        let camera = Camera::framing(&mut world, ASPECT).unwrap();
        let capsules = capsules(&mut world, &rig, &ragdolls);
        assert_outlines(&mut renderer, &mut world, &capsules, &camera);
    }
}

#[test]
fn a_capsule_is_whole_from_every_side() {
    let (rig, place, mut renderer) = (lone(Vec3::X, 0.3), [(DVec3::ZERO, 1.0)], renderer());
    let mut world = world_of(&rig, &place, false);
    let capsules = capsules(&mut world, &rig, &place);
    let views = [
        ("end on", [3.0, 0.0, 0.0], [0.0, 0.0, 0.0], 35.0),
        ("from straight above", [0.0, 4.0, 0.0], [0.0, 0.0, 0.0], 35.0),
        ("reaching behind the eye", [0.5, 0.1, 0.5], [-1.0, 0.0, 0.0], 90.0),
        ("in the corner of a wide lens", [1.5, 0.5, 1.0], [1.5, 0.5, 0.0], 120.0),
        ("from outside the range of positions", [900.0, 1500.0, 3000.0], [0.0, 0.0, 0.0], 0.1),
    ];
    for (name, eye, target, degrees) in views {
        println!("{name}");
        let mut camera = Camera::looking_at(eye.into(), target.into());
        camera.field_of_view = f32::to_radians(degrees);
        assert_outlines(&mut renderer, &mut world, &capsules, &camera);
    }
}

#[test]
fn the_nearer_capsule_hides_the_farther() {
    let (rig, mut renderer) = (lone(Vec3::ZERO, 0.5), renderer());
    let (camera, aside) = (Camera::looking_at(DVec3::Z * 5.0, DVec3::ZERO), DVec3::X * 4.0);
    let mut middle = |first: DVec3, second: DVec3| {
        let mut world = world_of(&rig, &[(first, 1.0), (second, 1.0)], false);
        pixels(&renderer.picture(&mut world, &camera).unwrap())[(WIDTH * (HEIGHT + 1) / 2) as usize]
    };
    let (near, far) = (DVec3::ZERO, DVec3::Z * -2.0);
    let alone = [middle(near, far + aside), middle(far + aside, near)];
    assert_ne!(alone[0], alone[1], "each ragdoll has its own colour");
    assert_eq!([middle(near, far), middle(far, near)], alone);
}

#[test]
fn edges_are_antialiased() {
    let (mut renderer, camera) = (renderer(), Camera::looking_at(DVec3::Z * 3.0, DVec3::ZERO));
    // The top edge climbs across a column of pixels so slowly that it passes each sample alone.
    let mut world = world_of(&lone(Vec3::new(3.0, 0.05, 0.0), 0.3), &[(DVec3::ZERO, 1.0)], false);
    let picture = renderer.picture(&mut world, &camera).unwrap();
    let sky = empty_picture(&mut renderer, &camera, false);
    let mut quarters = [0; 5];
    for x in 0..WIDTH as usize {
        let column = (x..pixels(&sky).len()).step_by(WIDTH as usize);
        let darkening =
            column.map(|index| brightness(pixels(&sky)[index]) - brightness(pixels(&picture)[index]));
        let edge: Vec<f64> = darkening.skip_while(|&by| by == 0.0).take(2).collect();
        quarters[(4.0 * edge[0] / edge[1]).round().min(4.0) as usize] += 1;
    }
    assert!(quarters[1..].iter().all(|&columns| columns > WIDTH / 8), "{quarters:?}");
}

/// Looks at a ball above the ground, and checks that its shadow is the one that a ball of its size casts.
/// Returns the way to the sun.
fn assert_shadow(renderer: &mut Renderer, scale: f32, others: &[(DVec3, f32)]) -> DVec3 {
    let size = f64::from(scale);
    let ball = Capsule { ends: [DVec3::Y * 2.0 * size; 2], radius: 0.5 * size };
    let mut world = world_of(&lone(Vec3::ZERO, 0.5), &[&[(ball.ends[0], scale)], others].concat(), true);
    let camera = Camera::looking_at(DVec3::new(0.0, 10.0, 1.0) * size, DVec3::ZERO);
    let (picture, bare) =
        (renderer.picture(&mut world, &camera).unwrap(), empty_picture(renderer, &camera, true));
    let ground: Vec<(DVec3, f64)> = rays(&camera)
        .zip(pixels(&picture).iter().zip(pixels(&bare)))
        .filter(|&(ray, _)| ball.clearance(camera.eye, ray) > 0.05 * size)
        .map(|(ray, (&with, &bare))| {
            (camera.eye - ray * camera.eye.y / ray.y, brightness(with) / brightness(bare))
        })
        .collect();
    let dark: Vec<DVec3> = ground.iter().filter(|(_, light)| *light < 0.6).map(|&(point, _)| point).collect();
    assert!(dark.len() > 150, "{} pixels of shadow at scale {scale}", dark.len());
    let to_sun = (ball.ends[0] - dark.iter().sum::<DVec3>() / dark.len() as f64).normalize();
    for (point, light) in ground {
        let clearance = ball.clearance(point, to_sun) / size;
        assert!(clearance > -0.07 || light < 0.5, "a hole in the shadow at {point}, scale {scale}");
        assert!(clearance < 0.07 || light > 0.95, "a stain on the ground at {point}, scale {scale}");
    }
    to_sun
}

#[test]
fn shadows_have_the_shape_of_their_caster_at_any_scale() {
    let mut renderer = renderer();
    for scale in [0.25, 1.0, 4.0] {
        assert_shadow(&mut renderer, scale, &[]);
    }
}

#[test]
fn shadows_stay_sharp_beside_a_far_stray() {
    let mut others = grid([3, 1, 3], 1.0, DVec3::new(-1.0, 0.5, 5.0));
    others.push((DVec3::new(1500.0, 300.0, 0.0), 1.0));
    assert_shadow(&mut renderer(), 1.0, &others);
}

#[test]
fn shadows_stay_sharp_close_up_in_a_wide_crowd() {
    // Across the view, and then receding from it.
    for apart in [DVec3::X * 100.0, DVec3::NEG_Z * 100.0] {
        let others: Vec<_> = (1..10).map(|index| (DVec3::Y + apart * f64::from(index), 1.0)).collect();
        assert_shadow(&mut renderer(), 1.0, &others);
    }
}

#[test]
fn a_capsule_does_not_shadow_itself() {
    let mut renderer = renderer();
    // Seen from afar with a second ball far behind it, the first gets coarse texels of the shadow map.
    let direction = DVec3::new(-0.5, 1.5, 0.5);
    for (scale, back) in [(0.25, 1.0), (4.0, 1.0), (1.0, 30.0), (1.0, 200.0)] {
        let eye = direction * back * f64::from(scale);
        let balls = [(DVec3::ZERO, scale), (-2.0 * eye, scale)];
        let mut world = world_of(&lone(Vec3::ZERO, 0.5), &balls, false);
        let mut camera = Camera::looking_at(eye, DVec3::ZERO);
        camera.field_of_view /= back as f32;
        let picture = renderer.picture(&mut world, &camera).unwrap();
        let light = |x: u32, y: u32| brightness(pixels(&picture)[(y * WIDTH + x) as usize]);
        for (x, y) in (50..100).flat_map(|x| (25..75).map(move |y| (x, y))) {
            let around = (light(x - 2, y) + light(x + 2, y) + light(x, y - 2) + light(x, y + 2)) / 4.0;
            assert!((light(x, y) / around - 1.0).abs() < 0.04, "a speckle at {x}, {y}, scale {scale}");
        }
    }
}

/// The first `kept` ragdolls are all in the picture, and nearly span it one way or the other.
fn assert_framed(ragdolls: &[(DVec3, f32)], kept: usize) {
    let rig = Rig::reference();
    let mut world = world_of(&rig, ragdolls, true);
    let capsules = capsules(&mut world, &rig, &ragdolls[..kept]);
    for aspect in [0.5, 1.0, 2.4] {
        let camera = Camera::framing(&mut world, aspect).unwrap();
        assert!(camera.eye.y > camera.target.y && camera.eye.y > 0.0, "{camera:?} is not raised");
        let ([right, up, forward], pixel) = lens(&camera);
        let half = DVec2::new(aspect.into(), 1.0) * pixel * f64::from(HEIGHT) / 2.0;
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for (end, radius) in capsules.iter().flat_map(|capsule| capsule.ends.map(|end| (end, capsule.radius)))
        {
            let seen = end - camera.eye;
            assert!(seen.dot(forward) > radius);
            let (place, edge) = (DVec2::new(seen.dot(right), seen.dot(up)), half * seen.dot(forward));
            (low, high) = (low.min((place - radius) / edge), high.max((place + radius) / edge));
        }
        let seen = format!("{kept} ragdolls span {low} to {high} at aspect {aspect}");
        assert!(low.min_element() > -1.0 && high.max_element() < 1.0, "{seen}");
        assert!((high - low).max_element() > 2.0 * 0.85, "{seen}");
    }
}

#[test]
fn framing_fills_the_picture_with_any_crowd() {
    let far = DVec3::new(50_000.0, 0.0, -50_000.0);
    let crowds = [
        grid([1, 1, 1], 1.0, DVec3::ZERO),
        grid([30, 1, 30], 0.25, far),
        grid([2, 30, 1], 4.0, DVec3::Y * 100.0),
        grid([100, 1, 1], 1.0, DVec3::ZERO),
        // So few that the ends of the line are a large share of it, but no strays.
        (0..5).map(|index| (DVec3::X * 50.0 * f64::from(index), 1.0)).collect(),
        // Two armies, and two ragdolls at opposite edges of the world.
        [grid([9, 1, 9], 1.0, DVec3::ZERO), grid([3, 1, 4], 1.0, DVec3::X * 300.0)].concat(),
        vec![(DVec3::X * -1500.0, 1.0), (DVec3::X * 1500.0, 1.0)],
        // A giant among dwarfs.
        [grid([5, 1, 5], 0.25, DVec3::ZERO), vec![(DVec3::X * -2.0, 4.0)]].concat(),
    ];
    for crowd in crowds {
        assert_framed(&crowd, crowd.len());
    }
}

#[test]
fn framing_leaves_out_a_few_strays() {
    let strays = [[1800.0, 0.0, 0.0], [-40.0, 0.0, 25.0], [0.0, 700.0, 0.0]].map(|place| (place.into(), 1.0));
    for (counts, scale) in [([4, 1, 3], 1.0), ([12, 1, 12], 0.25)] {
        let crowd = grid(counts, scale, DVec3::ZERO);
        assert_framed(&[&crowd[..], &strays].concat(), crowd.len());
    }
}

#[test]
fn a_ragdoll_that_left_the_world_is_not_drawn() {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(Rig::reference()).unwrap();
    let id = builder.spawn(Spawn::new(rig, DVec3::Y)).unwrap();
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    for (index, mut body) in world.state(id).unwrap().bodies.into_iter().enumerate() {
        (body.position.x, body.velocity.x) = (body.position.x + 1999.0, 30.0);
        world.set_body(id, index, body).unwrap();
    }
    (0..6).for_each(|_| world.step().unwrap());
    assert!(world.state(id).unwrap().loss.is_some());
    let (mut renderer, edge) = (renderer(), DVec3::new(2000.0, 2.0, 0.0));
    let camera = Camera::looking_at(edge + DVec3::Z * 8.0, edge);
    assert_eq!(renderer.picture(&mut world, &camera).unwrap(), empty_picture(&mut renderer, &camera, true));
}

#[test]
fn the_picture_50_km_out_is_the_one_at_the_origin() {
    let mut renderer = renderer();
    let [here, there] = [DVec3::ZERO, DVec3::new(50_000.0, 0.0, -50_000.0)].map(|corner| {
        let mut world = world_of(&Rig::reference(), &grid([3, 1, 2], 0.25, corner), true);
        let camera = Camera::framing(&mut world, ASPECT).unwrap();
        renderer.picture(&mut world, &camera).unwrap()
    });
    let worst = here.rgba().iter().zip(there.rgba()).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(worst <= Some(1), "they differ by {worst:?} levels");
}

#[test]
fn an_empty_world_is_sky_and_ground() {
    let mut renderer = renderer();
    let camera = Camera::framing(&mut world_of(&Rig::reference(), &[], true), ASPECT).unwrap();
    let [with, without] = [true, false].map(|ground| empty_picture(&mut renderer, &camera, ground));
    for (ray, (with, without)) in rays(&camera).zip(pixels(&with).iter().zip(pixels(&without))) {
        assert!(brightness(*with) > 0.2 && with[3] == 255);
        assert!(if ray.y > 0.01 { with == without } else { ray.y > -0.2 || with != without }, "along {ray}");
    }
}

#[test]
fn a_saved_picture_reads_back_the_same() {
    let mut world = Workload::Heap.builder(4, Solver::default()).unwrap().build(&PORTABLE_GPU).unwrap();
    let camera = Camera::framing(&mut world, ASPECT).unwrap();
    let picture = renderer().picture(&mut world, &camera).unwrap();
    let folder = tempfile::tempdir().unwrap();
    picture.save(folder.path().join("heap.png")).unwrap();
    let file = std::fs::read(folder.path().join("heap.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert_eq!([frame.width, frame.height], [picture.width(), picture.height()]);
    assert!(bytes == picture.rgba());
    let error = picture.save(folder.path().join("missing/heap.png")).unwrap_err().to_string();
    assert!(error.contains("heap.png") && error.contains("no folder"), "{error}");
}

#[test]
fn bad_input_is_named_and_leaves_the_renderer_usable() {
    for [width, height] in [[0, 10], [10, 0], [8193, 10], [10, u32::MAX]] {
        assert_input_error(Renderer::new(&PORTABLE_GPU, width, height), "from 1 to 8192 pixels");
    }
    let mut world = world_of(&Rig::reference(), &[(DVec3::ZERO, 1.0)], true);
    for aspect in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_input_error(Camera::framing(&mut world, aspect), "aspect");
    }
    let mut renderer = Renderer::new(&PORTABLE_GPU, 1, 1).unwrap();
    let good = Camera::looking_at(DVec3::ONE, DVec3::ZERO);
    let mut blind = good;
    blind.field_of_view = 0.0;
    assert_input_error(renderer.picture(&mut world, &blind), "field of view");
    assert_input_error(
        renderer.picture(&mut world, &Camera::looking_at(DVec3::ONE, DVec3::ONE)),
        "same point",
    );
    assert_input_error(renderer.picture(&mut world, &Camera::looking_at(DVec3::NAN, DVec3::ONE)), "finite");
    let mut foreign = WorldBuilder::new(WorldSettings::default()).build(&portable_gpu_with(|_| {})).unwrap();
    assert_input_error(renderer.picture(&mut foreign, &good), "different");
    assert_eq!(renderer.picture(&mut world, &good).unwrap().rgba().len(), 4);
}
