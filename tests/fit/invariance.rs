//! How a character is stored does not change its rig.

use throng::character::{Bone, Character, Transform};
use throng::glam::{Affine3A, Quat, Vec3, vec3};
use throng::rig::Rig;

use crate::fit::checks::{assert_sound, body, bones, capsule, fit, half_range, joint, parent};
use crate::fit::figure::{Figure, fit_by_shape};

fn subjects() -> Vec<Character> {
    vec![Character::mannequin(), Figure::person().character(), Figure::dog().character()]
}

/// Stores the same character again: turned about Y, under a scaled node, with other bone axes, and with the bones in another order.
pub fn restored(original: &Character, heading: Quat, unit: f32, new_axes: bool, shuffled: bool) -> Character {
    let old = &original.skeleton.bones;
    let rest = original.skeleton.to_model_space(&original.skeleton.rest_pose());
    let mut order: Vec<usize> = (0..old.len()).collect();
    if shuffled {
        let depth = |bone: usize| std::iter::successors(Some(bone), |&at| old[at].parent).count();
        order.sort_by_key(|&bone| (depth(bone), old.len() - bone));
    }
    let new_index = |bone: usize| 1 + order.iter().position(|&other| other == bone).unwrap();
    let turn = Affine3A::from_quat(heading);
    let top = Affine3A::from_scale(Vec3::splat(unit));
    let placed = |bone: usize| {
        let axes = if new_axes {
            Quat::from_scaled_axis(vec3(1.0, 0.7, -0.4) * (bone + 1) as f32)
        } else {
            Quat::IDENTITY
        };
        Affine3A::from_rotation_translation(heading * axes, heading * Vec3::from(rest[bone].translation))
            * top
    };
    let bone = |name: &str, parent: Option<usize>, local: Affine3A| {
        let (scale, rotation, translation) = local.to_scale_rotation_translation();
        Bone::new(name, parent, Transform { translation, rotation, scale })
    };
    let mut character = original.clone();
    character.clips.clear();
    character.forward = original.forward.map(|forward| heading * forward);
    character.skeleton.bones = vec![bone("units", None, top)];
    for &index in &order {
        let above = old[index].parent;
        let local = above.map_or(top, placed).inverse() * placed(index);
        character.skeleton.bones.push(bone(&old[index].name, Some(above.map_or(0, new_index)), local));
    }
    for (bone, matrix) in character.meshes.iter_mut().flat_map(|mesh| &mut mesh.bindings) {
        (*bone, *matrix) = (new_index(*bone), placed(*bone).inverse() * turn * rest[*bone] * *matrix);
    }
    character
}

/// Compares rigs as they lie in the world, with `other` turned by `heading`.
pub fn assert_same(rig: &Rig, other: &Rig, heading: Quat, tolerance: f32) {
    let size = (rig.bounds()[1] - rig.bounds()[0]).max_element();
    let close = |a: f32, b: f32| (a - b).abs() <= tolerance * a.abs().max(b.abs());
    assert_eq!((bones(other).len(), bones(other)[0]), (rig.bodies.len(), bones(rig)[0]));
    assert_eq!(rig.exclusions.len(), other.exclusions.len());
    for (index, bone) in bones(rig).into_iter().enumerate() {
        let (a, b) = (body(rig, bone), body(other, bone));
        let (([start, end], radius), (ends, other_radius)) = (capsule(a), capsule(b));
        let apart = |[p, q]: [Vec3; 2]| (heading * p).distance(ends[0]).max((heading * q).distance(ends[1]));
        assert!(apart([start, end]).min(apart([end, start])) < tolerance * size, "{bone}: place");
        assert!(close(radius, other_radius), "{bone}: radius {radius} and {other_radius}");
        assert!(close(a.mass, b.mass), "{bone}: mass {} and {}", a.mass, b.mass);
        if index > 0 {
            assert_eq!(parent(rig, bone), parent(other, bone));
            let (own, others) = (joint(rig, bone), joint(other, bone));
            let axis = |rig: &Rig| {
                (body(rig, parent(rig, bone)).rest * joint(rig, bone).parent_frame).rotation * Vec3::X
            };
            assert!((heading * axis(rig)).distance(axis(other)) < 5.0 * tolerance, "{bone}: axis");
            for (a, b) in [
                (own.settings.swing[0], others.settings.swing[0]),
                (own.settings.swing[1], others.settings.swing[1]),
                (own.settings.twist, others.settings.twist),
            ] {
                assert!(close(half_range(a), half_range(b)), "{bone}: limits");
            }
        }
    }
}

#[test]
fn centimetres_under_a_scaled_node_give_the_rig_of_metres() {
    for character in subjects() {
        let scaled = restored(&character, Quat::IDENTITY, 0.01, false, false);
        assert_same(&fit(&character, |_| {}).unwrap(), &fit(&scaled, |_| {}).unwrap(), Quat::IDENTITY, 1e-3);
    }
}

#[test]
fn order_names_axes_and_heading_do_not_matter() {
    for character in subjects() {
        let rig = fit(&character, |_| {}).unwrap();
        assert_same(&rig, &fit_by_shape(&character), Quat::IDENTITY, 1e-3);
        for (degrees, new_axes, shuffled) in [
            (0.0, false, true),
            (0.0, true, false),
            (90.0, false, false),
            (180.0, false, false),
            (-37.0, true, true),
        ] {
            let heading = Quat::from_rotation_y(f32::to_radians(degrees));
            let other = restored(&character, heading, 1.0, new_axes, shuffled);
            for fitted in [fit(&other, |_| {}).unwrap(), fit_by_shape(&other)] {
                assert_sound(&fitted, &other);
                assert_same(&rig, &fitted, heading, 2e-3);
            }
        }
    }
}

#[test]
fn a_mirrored_character_still_bends_its_knees_backward() {
    let mut character = Figure::person().character();
    character.skeleton.bones[0].rest.scale.x = -1.0;
    let rig = fit(&character, |_| {}).unwrap();
    assert_sound(&rig, &character);
    assert!(["shin_l", "shin_r"].iter().all(|knee| crate::fit::checks::allows(&rig, knee, Vec3::X, 90.0)));
}
