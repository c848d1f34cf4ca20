//! Colourings and overlays, and whole pictures against stored ones.

use throng::render::{Colouring, Show, Style};
use throng::{Mode, Play, RagdollId};

use super::skins::*;
use super::*;
use crate::kit::{PORTABLE_GPU, repository};

/// From the left: one that is controlled, one that is powered, and a limp one, all a moment into a walk.
fn three_walkers() -> (World, Vec<RagdollId>, Camera) {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_animated_rig(RIG.clone(), &MANNEQUIN).unwrap();
    let spawn = |(x, mode): (f64, Mode)| {
        let mut spawn = Spawn::new(rig, DVec3::X * x);
        (spawn.mode, spawn.play) = (mode, Play::clip("walk"));
        builder.spawn(spawn).unwrap()
    };
    let ids = [(-1.0, Mode::Controlled), (0.0, Mode::Powered), (1.0, Mode::Limp)].map(spawn).into();
    (
        builder.build(&PORTABLE_GPU).unwrap(),
        ids,
        Camera::looking_at(DVec3::new(0.8, 1.6, 3.6), DVec3::Y * 0.85),
    )
}

fn hue([red, green, blue, _]: [u8; 4]) -> &'static str {
    let [red, green, blue] = [red, green, blue].map(f32::from);
    match () {
        _ if red.max(green).max(blue) < 1.25 * red.min(green).min(blue) => "grey",
        _ if blue > red && blue > green => "blue",
        _ if green > red => "green",
        _ if green > 0.7 * red => "yellow",
        _ if green > 0.52 * red => "orange",
        _ => "red",
    }
}

#[test]
fn colours_say_what_they_are_asked_to() {
    let ((mut world, ids, camera), mut renderer) = (three_walkers(), renderer());
    let chests = [0, 1, 2].map(|index| world.state(ids[index]).unwrap().bodies[1].position + DVec3::Y * 0.1);
    for (index, mut body) in world.state(ids[2]).unwrap().bodies.into_iter().enumerate() {
        body.velocity = Vec3::X * 12.0;
        world.set_body(ids[2], index, body).unwrap();
    }
    let mut chest = world.state(ids[1]).unwrap().bodies[1];
    chest.position.z += 0.03;
    world.set_body(ids[1], 1, chest).unwrap();
    world.sample().unwrap();
    for (colouring, focus, expected) in [
        (Colouring::Mode, None, ["blue", "yellow", "red"]),
        (Colouring::Speed, None, ["blue", "blue", "red"]),
        (Colouring::Sleep, None, ["orange"; 3]),
        (Colouring::Error, None, ["blue", "red", "blue"]),
        (Colouring::Mode, Some(ids[1]), ["grey", "yellow", "grey"]),
    ] {
        for show in [Show::Skins, Show::Colliders] {
            renderer.set_style(style(|style| {
                (style.colouring, style.focus, style.show) = (colouring, focus, show)
            }));
            let picture = renderer.frame(&mut world, &camera).unwrap();
            assert_eq!(
                chests.map(|chest| hue(pixel_at(&picture, &camera, chest))),
                expected,
                "{colouring:?}, {show:?}"
            );
        }
    }
}

#[test]
fn skins_give_way_to_colliders_only_past_their_distance() {
    let ((mut world, _, camera), mut renderer) = (three_walkers(), renderer());
    let mut picture = |show: Show, distance: Option<f32>| {
        renderer.set_style(style(|style| (style.show, style.skin_distance) = (show, distance)));
        renderer.frame(&mut world, &camera).unwrap()
    };
    let (skins, colliders) = (picture(Show::Skins, None), picture(Show::Colliders, None));
    assert!(picture(Show::Skins, Some(5.0)) == skins && picture(Show::Skins, Some(3.0)) == colliders);
    let mixed = picture(Show::Skins, Some(3.9));
    assert!(differences(&mixed, &skins) > 200 && differences(&mixed, &colliders) > 200);
}

#[test]
fn a_contact_is_marked_where_a_ball_rests_and_not_where_one_falls() {
    let balls = [(DVec3::new(-0.7, 0.5, 0.0), 1.0), (DVec3::new(0.7, 1.5, 0.0), 1.0)];
    let (mut world, mut renderer) = (world_of(&lone(Vec3::ZERO, 0.5), &balls, true), renderer());
    world.run(0.1).unwrap();
    let camera = Camera::looking_at(DVec3::new(0.0, 0.3, 4.0), DVec3::Y * 0.7);
    let plain = renderer.frame(&mut world, &camera).unwrap();
    renderer.set_style(style(|style| style.contacts = true));
    let marked = renderer.frame(&mut world, &camera).unwrap();
    let changed = (0..WIDTH * HEIGHT)
        .filter(|&index| pixels(&plain)[index as usize] != pixels(&marked)[index as usize]);
    let foot = projected(&camera, DVec3::X * -0.7);
    let away: Vec<f64> = changed
        .map(|index| foot.distance(DVec2::new((index % WIDTH).into(), (index / WIDTH).into())))
        .collect();
    assert!(away.len() > 3 && away.iter().all(|&pixels| pixels < 5.0), "{away:?}");
}

/// Drivers round and filter differently, so a few pixels may be far off and many a little. With `THRONG_BLESS` set,
/// the stored pictures are written afresh.
#[test]
fn pictures_are_like_the_stored_ones() {
    let (mut world, _, camera) = three_walkers();
    let mut renderer = Renderer::new(&PORTABLE_GPU, 300, 200).unwrap();
    let styles: [(&str, Style); 5] = [
        ("skins", Style::default()),
        ("colliders", style(|style| style.show = Show::Colliders)),
        ("both", style(|style| style.show = Show::Both)),
        ("skeletons", style(|style| style.skeletons = true)),
        ("limits", style(|style| style.limits = true)),
    ];
    let path_of = |name: &str| repository(&format!("tests/render/pictures/{name}.png"));
    let mut pictures: Vec<Picture> = Vec::new();
    for (name, style) in styles {
        renderer.set_style(style);
        pictures.push(renderer.picture(&mut world, &camera).unwrap());
        if std::env::var_os("THRONG_BLESS").is_some() {
            pictures[pictures.len() - 1].save(path_of(name)).unwrap();
        }
    }
    for (index, (name, _)) in styles.iter().enumerate() {
        let stored = image::open(path_of(name)).unwrap().into_rgba8().into_raw();
        let is_like = |picture: &Picture| {
            let gaps: Vec<u32> =
                picture.rgba().iter().zip(&stored).map(|(a, b)| a.abs_diff(*b).into()).collect();
            gaps.iter().sum::<u32>() < gaps.len() as u32
                && gaps.iter().filter(|&&gap| gap > 32).count() < gaps.len() / 500
        };
        // The tolerance must still tell the pictures apart.
        let alike: Vec<usize> = (0..pictures.len()).filter(|&other| is_like(&pictures[other])).collect();
        assert_eq!(alike, [index], "{name}");
    }
}

#[test]
fn a_crowd_can_hide_meshes_by_name() {
    let mut scene = throng::scene::Scene::parse("[[crowd]]\ncount = 1").unwrap();
    let (mut renderer, camera) = (renderer(), Camera::looking_at(DVec3::new(0.0, 1.0, 4.0), DVec3::Y));
    renderer.set_style(style(|style| style.show = Show::Colliders));
    let colliders = renderer.frame(&mut scene.build(&PORTABLE_GPU).unwrap(), &camera).unwrap();
    renderer.set_style(Style::default());
    scene.set("crowd.hide", "mannequin").unwrap();
    assert!(renderer.frame(&mut scene.build(&PORTABLE_GPU).unwrap(), &camera).unwrap() == colliders);
    scene.set("crowd.hide", "manequin").unwrap();
    assert!(
        scene
            .build(&PORTABLE_GPU)
            .unwrap_err()
            .to_string()
            .contains("`crowd[0].hide`: no mesh named `manequin`")
    );
}
