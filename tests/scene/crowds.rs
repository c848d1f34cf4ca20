use throng::character::Character;
use throng::glam::{DVec3, Vec3};
use throng::rig::{FitOptions, Rig};
use throng::scene::Scene;

use crate::kit::assert_near;
use crate::kit::post::write_post;
use crate::scene::harness::*;

#[test]
fn an_empty_scene_is_a_hundred_mannequins_at_rest() {
    let scene = Scene::parse("").unwrap();
    let rig = Rig::fit(&Character::mannequin(), &FitOptions::default()).unwrap();
    let found = start_of(&scene);
    assert_eq!((scene.seconds(), found.len(), found[0].bodies.len()), (10.0, 100, rig.bodies.len()));
    for ragdoll in &found {
        for (body, rest) in ragdoll.bodies.iter().zip(&rig.bodies) {
            assert_near(
                body.position - ragdoll.bodies[0].position,
                rest.rest.position - rig.bodies[0].rest.position,
                1e-3,
            );
            assert_eq!((body.velocity, body.spin), (Vec3::ZERO, Vec3::ZERO));
        }
    }
}

#[test]
fn a_crowd_stands_on_its_position_at_any_scale() {
    let sole = f64::from(Rig::reference().bounds()[0].y);
    for scale in [1.0, 0.5, 3.0] {
        let pelvis = pelvises(&format!("count = 1\nposition = [1, 2, 3]\nscale = {scale}"))[0];
        assert_near(pelvis.position, [1.0, 2.0 + scale * (PELVIS_HEIGHT - sole), 3.0], 1e-3);
    }
}

#[test]
fn speed_is_along_the_heading_and_adds_to_velocity() {
    let pelvis = pelvises("count = 1\nheading = 90\nspeed = 2\nvelocity = [1, 4, 5]")[0];
    assert_near(pelvis.rotation * Vec3::Z, DVec3::X, 1e-3);
    assert_near(pelvis.velocity, [3.0, 4.0, 5.0], 1e-3);
}

#[test]
fn tilt_leans_back_and_spin_is_in_degrees() {
    let pelvis = pelvises("count = 1\ntilt = 30\nspin = [0, 180, 0]")[0];
    assert_near(pelvis.rotation * Vec3::Y, [0.0, 0.75_f64.sqrt(), -0.5], 1e-3);
    assert_near(pelvis.spin, DVec3::Y * std::f64::consts::PI, 1e-3);
}

#[test]
fn a_crowd_starts_in_its_clip_at_its_time() {
    let mannequin = Character::mannequin();
    let rig = Rig::fit(&mannequin, &FitOptions::default()).unwrap();
    let (skeleton, run) = (&mannequin.skeleton, &mannequin.clips[mannequin.clip_index("run").unwrap()]);
    for (clip_time, time) in [(0.0, 0.0), (0.2, 0.2), (run.duration() + 0.3, 0.3)] {
        let bones = skeleton.to_model_space(&run.sample(skeleton, time));
        let place =
            |body: usize| Vec3::from(bones[skeleton.bone_index(&rig.bodies[body].bone).unwrap()].translation);
        let found = &start(&format!("[[crowd]]\ncount = 1\nclip = 'run'\nclip_time = {clip_time}"))[0].bodies;
        for (index, body) in found.iter().enumerate() {
            assert_near(body.position - found[0].position, place(index) - place(0), 1e-3);
        }
    }
}

#[test]
fn characters_are_found_from_the_scene_and_take_a_unit_scale() {
    let folder = tempfile::tempdir().unwrap();
    write_post(&folder.path().join("people/post.gltf"));
    let path = folder.path().join("scene.toml");
    let crowds = "[[crowd]]\ncharacter = 'people/post.gltf'\ncount = 1
        [[crowd]]\ncharacter = 'people\\post.gltf'\ncount = 1\nunit_scale = 0.5\n";
    std::fs::write(&path, crowds.to_owned() + &reference("count = 2")).unwrap();
    let found = start_of(&Scene::open(&path).unwrap());
    assert_eq!(found.iter().map(|ragdoll| ragdoll.bodies.len()).collect::<Vec<usize>>(), [2, 2, 16, 16]);
    assert!((size(&found[0]) - 0.5).abs() < 1e-3 && (size(&found[1]) - 0.25).abs() < 1e-3);
}

#[test]
fn a_bare_character_is_a_grid_with_a_small_shove() {
    let found = start_of(&Scene::open("builtin:reference").unwrap());
    assert_eq!(found.len(), 100);
    assert_fills(found.iter().map(|ragdoll| ragdoll.bodies[0].velocity.length().into()), 0.5, 2.0);
}
