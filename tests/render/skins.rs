//! Skins, against the same meshes posed and projected on the CPU.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use image::{ImageFormat, RgbaImage};
use throng::character::{
    Alpha, Bone, Character, Image, Influence, Material, Mesh, Surface, Texture, Transform,
};
use throng::glam::{Affine3A, Vec2, Vec4, vec2, vec3};
use throng::render::{Show, Style};
use throng::rig::FitOptions;
use throng::{Action, Event, Mode, Play};

use super::*;
use crate::kit::{PORTABLE_GPU, portable_gpu_with};

pub static MANNEQUIN: LazyLock<Character> = LazyLock::new(Character::mannequin);
pub static RIG: LazyLock<Rig> = LazyLock::new(|| Rig::fit(&MANNEQUIN, &FitOptions::default()).unwrap());

pub fn style(change: impl FnOnce(&mut Style)) -> Style {
    let mut style = Style::default();
    change(&mut style);
    style
}

pub fn in_space() -> WorldBuilder {
    let mut settings = WorldSettings::default();
    (settings.ground, settings.gravity, settings.sleep) = (false, Vec3::ZERO, false);
    WorldBuilder::new(settings)
}

/// Pixels that differ by more than a few levels.
pub fn differences(a: &Picture, b: &Picture) -> usize {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 12);
    pixels(a).iter().zip(pixels(b)).filter(differs).count()
}

/// In pixels from the top left.
pub fn projected(camera: &Camera, point: DVec3) -> DVec2 {
    let (([right, up, forward], pixel), seen) = (lens(camera), point - camera.eye);
    DVec2::new(seen.dot(right), -seen.dot(up)) / (seen.dot(forward) * pixel)
        + DVec2::new(WIDTH.into(), HEIGHT.into()) / 2.0
}

pub fn pixel_at(picture: &Picture, camera: &Camera, point: DVec3) -> [u8; 4] {
    let place = projected(camera, point).as_uvec2();
    pixels(picture)[(place.y * WIDTH + place.x) as usize]
}

/// With no ground, a pixel is drawn if a triangle covers its middle, and not if none is within a pixel of it.
fn assert_silhouette(renderer: &mut Renderer, world: &mut World, bones: &[Affine3A], camera: &Camera) {
    let (mesh, width) = (&MANNEQUIN.meshes[0], WIDTH as usize);
    let places: Vec<DVec2> =
        mesh.skin(bones).iter().map(|place| projected(camera, place.as_dvec3())).collect();
    let (mut covered, mut near) =
        (vec![false; width * HEIGHT as usize], vec![false; width * HEIGHT as usize]);
    for [a, b, c] in mesh.triangles.iter().map(|corners| corners.map(|corner| places[corner as usize])) {
        let (low, high) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).as_uvec2());
        for (x, y) in (low.x..=high.x.min(WIDTH - 1))
            .flat_map(|x| (low.y..=high.y.min(HEIGHT - 1)).map(move |y| (x, y)))
        {
            let middle = DVec2::new(x.into(), y.into()) + 0.5;
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(middle - from) < 0.0);
            covered[(y * WIDTH + x) as usize] |= sides == [true; 3];
            near[(y * WIDTH + x) as usize] = true;
        }
    }
    let (picture, sky) = (renderer.picture(world, camera).unwrap(), empty_picture(renderer, camera, false));
    let is_drawn = |index: usize| pixels(&picture)[index] != pixels(&sky)[index];
    let holes = (0..covered.len()).filter(|&index| covered[index] && !is_drawn(index)).count();
    let strays = (0..covered.len()).filter(|&index| !near[index] && is_drawn(index)).count();
    let area = covered.iter().filter(|&&covered| covered).count();
    assert!(area > 300 && holes + strays <= 2, "{holes} holes and {strays} strays in {area} pixels");
}

#[test]
fn bones_with_no_body_follow_the_clip_and_keep_its_pose_when_limp() {
    let names = [0, 1].map(|body| RIG.bodies[body].bone.clone());
    let trunk = Rig::fit(&MANNEQUIN, &FitOptions::default().with_only(&MANNEQUIN, &names)).unwrap();
    assert_eq!(trunk.bodies.len(), 2);
    let mut builder = in_space();
    let mut spawn =
        Spawn::new(builder.add_animated_rig(trunk, &MANNEQUIN).unwrap(), DVec3::new(3.0, 1.0, 2.0));
    (spawn.mode, spawn.play) = (Mode::Controlled, Play::clip("walk"));
    (spawn.scale, spawn.rotation) = (1.5, Quat::from_rotation_y(2.0));
    let id = builder.spawn(spawn).unwrap();
    let mut stop = throng::ModeChange::from(Mode::Limp);
    stop.velocity_scale = 0.0;
    builder.add_event(Event::at(0.1, [Action::Play(Play::clip("run"))])).unwrap();
    builder.add_event(Event::at(0.4, [Action::Mode(stop)])).unwrap();
    let (mut world, mut renderer) = (builder.build(&PORTABLE_GPU).unwrap(), renderer());
    let skeleton = &MANNEQUIN.skeleton;
    for (steps, clip, time) in [(0, "walk", 0.0), (15, "run", 0.15), (20, "run", 0.3)] {
        (0..steps).for_each(|_| world.step().unwrap());
        let model = skeleton
            .to_model_space(&MANNEQUIN.clips[MANNEQUIN.clip_index(clip).unwrap()].sample(skeleton, time));
        let root = world.state(id).unwrap().bodies[0];
        let placed = Affine3A::from_scale_rotation_translation(
            Vec3::splat(1.5),
            root.rotation,
            root.position.as_vec3(),
        );
        let carried = placed * model[skeleton.bone_index(&names[0]).unwrap()].inverse();
        let bones: Vec<Affine3A> = model.iter().map(|&bone| carried * bone).collect();
        // The second view has only the legs, which no body is near.
        for (lower, back) in [(0.0, 5.0), (1.0, 1.2)] {
            let target = root.position - DVec3::Y * lower;
            let camera = Camera::looking_at(target + DVec3::new(0.3, 0.0, 1.0) * back, target);
            assert_silhouette(&mut renderer, &mut world, &bones, &camera);
        }
    }
}

#[test]
fn a_skin_hides_the_gap_of_a_joint_that_the_solver_does_not_close() {
    let (mut builder, mut rig) = (in_space(), RIG.clone());
    rig.joints.iter_mut().for_each(|joint| joint.settings.projection = None);
    let rig = builder.add_animated_rig(rig, &MANNEQUIN).unwrap();
    let id = builder.spawn(Spawn::new(rig, DVec3::ZERO)).unwrap();
    let (mut world, mut renderer) = (builder.build(&PORTABLE_GPU).unwrap(), renderer());
    let camera = Camera::looking_at(DVec3::new(0.0, 1.0, 3.5), DVec3::Y);
    let mut pictures = |world: &mut World| {
        [Show::Skins, Show::Colliders].map(|show| {
            renderer.set_style(style(|style| style.show = show));
            renderer.picture(world, &camera).unwrap()
        })
    };
    let before = pictures(&mut world);
    for (index, mut body) in world.state(id).unwrap().bodies.into_iter().enumerate().skip(1) {
        body.position.x += 0.01 * index as f64;
        world.set_body(id, index, body).unwrap();
    }
    let after = pictures(&mut world);
    assert!(differences(&before[0], &after[0]) < 10 && differences(&before[1], &after[1]) > 300);
}

/// A square of side 2 that faces +Z, on the one bone of `lone`.
pub fn card(material: Material) -> Character {
    let corners = [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)];
    let mut mesh = Mesh::default();
    mesh.positions = corners.map(|uv: Vec2| vec3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0)).into();
    (mesh.uvs, mesh.triangles) = (corners.into(), vec![[0, 1, 2], [0, 2, 3]]);
    mesh.bindings = vec![(0, Affine3A::IDENTITY)];
    mesh.influences = vec![Influence { binding: 0, weight: 1.0 }; 4];
    mesh.surfaces = vec![Surface::new(0..2, Arc::new(material))];
    let mut character = Character::default();
    (character.skeleton.bones, character.meshes) =
        (vec![Bone::new("only", None, Transform::IDENTITY)], vec![mesh]);
    character
}

/// Red and green above blue and nothing.
pub fn quartered(format: ImageFormat, alpha: Alpha) -> Material {
    let colours = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]];
    let image = image::DynamicImage::from(RgbaImage::from_fn(32, 32, |x, y| {
        colours[(x / 16 + y / 16 * 2) as usize].into()
    }));
    let mut bytes = Cursor::new(Vec::new());
    if format == ImageFormat::Jpeg { image.to_rgb8().into() } else { image }
        .write_to(&mut bytes, format)
        .unwrap();
    let mut material = Material::plain("", Vec4::ONE);
    material.texture = Some(Texture::new(Arc::new(Image::decode(bytes.into_inner()).unwrap())));
    material.alpha = alpha;
    material
}

pub fn world_with(mut builder: WorldBuilder, character: &Character, place: DVec3, rotation: Quat) -> World {
    let mut spawn = Spawn::new(builder.add_animated_rig(lone(Vec3::ZERO, 0.1), character).unwrap(), place);
    spawn.rotation = rotation;
    builder.spawn(spawn).unwrap();
    builder.build(&PORTABLE_GPU).unwrap()
}

pub fn strongest_channel(pixel: [u8; 4]) -> Option<usize> {
    (0..3).find(|&channel| (0..3).all(|other| other == channel || pixel[channel] / 2 > pixel[other]))
}

pub const QUARTERS: [DVec3; 4] = [
    DVec3::new(-0.5, 0.5, 0.0),
    DVec3::new(0.5, 0.5, 0.0),
    DVec3::new(-0.5, -0.5, 0.0),
    DVec3::new(0.5, -0.5, 0.0),
];

#[test]
fn textures_lie_the_right_way_and_are_cut_by_their_alpha() {
    let (mut renderer, camera) = (renderer(), Camera::looking_at(DVec3::Z * 4.0, DVec3::ZERO));
    let sky = empty_picture(&mut renderer, &camera, false);
    for (format, alpha, is_cut) in [
        (ImageFormat::Png, Alpha::Cutoff(0.5), true),
        (ImageFormat::Png, Alpha::Opaque, false),
        (ImageFormat::WebP, Alpha::Blend, true),
        (ImageFormat::Jpeg, Alpha::Cutoff(0.5), false),
    ] {
        let mut world = world_with(in_space(), &card(quartered(format, alpha)), DVec3::ZERO, Quat::IDENTITY);
        let picture = renderer.picture(&mut world, &camera).unwrap();
        let seen = QUARTERS.map(|place| pixel_at(&picture, &camera, place));
        assert_eq!(
            [0, 1, 2].map(|quarter| strongest_channel(seen[quarter])),
            [0, 1, 2].map(Some),
            "{format:?}"
        );
        assert_eq!(seen[3] == pixel_at(&sky, &camera, QUARTERS[3]), is_cut, "{format:?}, {alpha:?}");
    }
    for double_sided in [false, true] {
        let mut material = Material::plain("", Vec4::ONE);
        material.double_sided = double_sided;
        let mut world = world_with(in_space(), &card(material), DVec3::ZERO, Quat::from_rotation_y(3.0));
        assert_eq!(renderer.picture(&mut world, &camera).unwrap() != sky, double_sided);
    }
}

#[test]
fn a_skin_out_of_view_casts_its_shadow_with_its_cut_outs() {
    let mut renderer = renderer();
    let to_sun = assert_shadow(&mut renderer, 1.0, &[]);
    let (flat, place) = (Quat::from_rotation_arc(Vec3::Z, Vec3::Y), to_sun * 12.0);
    let character = card(quartered(ImageFormat::Png, Alpha::Cutoff(0.5)));
    let mut world = world_with(WorldBuilder::new(WorldSettings::default()), &character, place, flat);
    let camera = Camera::looking_at(DVec3::new(0.0, 5.0, 1.0), DVec3::ZERO);
    let bare = empty_picture(&mut renderer, &camera, true);
    for picture in
        [renderer.picture(&mut world, &camera).unwrap(), renderer.frame(&mut world, &camera).unwrap()]
    {
        let light = |quarter: DVec3| {
            let [with, without] =
                [&picture, &bare].map(|of| brightness(pixel_at(of, &camera, flat.as_dquat() * quarter)));
            with / without
        };
        assert_eq!(QUARTERS.map(|quarter| light(quarter) < 0.6), [true, true, true, false]);
    }
}

#[test]
fn a_dead_rig_wears_its_own_mesh() {
    let mut builder = in_space();
    let [living, dead] = [Vec4::X, Vec4::Z].map(|colour| {
        builder.add_animated_rig(lone(Vec3::ZERO, 0.1), &card(Material::plain("", colour + Vec4::W))).unwrap()
    });
    builder.set_dead_rig(living, dead).unwrap();
    let places = [DVec3::X * -1.2, DVec3::X * 1.2];
    for (place, health) in places.into_iter().zip([1.0, 9.0]) {
        let mut spawn = Spawn::new(living, place);
        spawn.health = Some(health);
        builder.spawn(spawn).unwrap();
    }
    builder.add_event(Event::at(0.0, [Action::Damage(5.0)])).unwrap();
    let (mut world, camera) =
        (builder.build(&PORTABLE_GPU).unwrap(), Camera::looking_at(DVec3::Z * 6.0, DVec3::ZERO));
    world.run(0.1).unwrap();
    let picture = renderer().picture(&mut world, &camera).unwrap();
    assert_eq!(places.map(|place| strongest_channel(pixel_at(&picture, &camera, place))), [Some(2), Some(0)]);
}

#[test]
fn a_mesh_with_a_bad_index_is_refused() {
    let mut character = card(Material::plain("", Vec4::ONE));
    (character.meshes[0].name, character.meshes[0].triangles[1][2]) = ("cape".into(), 4);
    let mut world = world_with(in_space(), &character, DVec3::ZERO, Quat::IDENTITY);
    let error = renderer().picture(&mut world, &Camera::looking_at(DVec3::Z, DVec3::ZERO)).unwrap_err();
    assert!(error.to_string().contains("mesh `cape`: has an index"), "{error}");
}

#[test]
fn more_bones_than_one_buffer_holds_draw_the_same() {
    let mut character = card(Material::plain("", Vec4::ONE));
    let mesh = character.meshes.remove(0);
    character.meshes.extend((0..200).map(|layer| {
        let mut mesh = mesh.clone();
        mesh.bindings[0].1 = Affine3A::from_translation(vec3(0.002, 0.002, 0.001) * layer as f32)
            * Affine3A::from_scale(Vec3::splat(0.1));
        mesh
    }));
    let mut builder = in_space();
    let rig = builder.add_animated_rig(lone(Vec3::ZERO, 0.1), &character).unwrap();
    for (place, _) in grid([10, 4, 1], 0.7, DVec3::new(-3.5, -2.0, 0.0)) {
        builder.spawn(Spawn::new(rig, place)).unwrap();
    }
    let small = portable_gpu_with(|options| {
        (options.max_binding_bytes, options.max_workgroups) = (Some(1 << 17), Some(8))
    });
    let camera = Camera::looking_at(DVec3::Z * 9.0, DVec3::ZERO);
    let [whole, parted] = [&*PORTABLE_GPU, &small].map(|gpu| {
        Renderer::new(gpu, WIDTH, HEIGHT).unwrap().frame(&mut builder.build(gpu).unwrap(), &camera).unwrap()
    });
    assert!(whole == parted && differences(&whole, &empty_picture(&mut renderer(), &camera, false)) > 1000);
}
