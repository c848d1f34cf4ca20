//! Real files, against measurements that were made with other software.

use std::path::PathBuf;

use throng::character::{Character, Clip, LoadOptions, Summary};
use throng::glam::Vec3;

use crate::character::{at_rest, posed};
use crate::kit::{assert_all_near, corpus};

pub fn path(name: &str) -> PathBuf {
    corpus("gltf").join(name)
}

pub const LIBRARY: &str = "UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf";

/// File; extent of the skinned meshes at rest and their lowest Y, in its units; vertices, triangles and clips.
const MEASURED: &[(&str, [f32; 3], f32, [usize; 3])] = &[
    ("CesiumMan.glb", [0.312, 1.51, 1.14], 0.0, [3273, 4672, 1]),
    ("Fox.glb", [25.2, 79.0, 155.0], -0.122, [1728, 576, 3]),
    ("KayKit_Knight.glb", [1.94, 2.31, 1.02], 0.0, [7024, 6952, 76]),
    (LIBRARY, [1.94, 1.83, 0.37], 0.0005, [8547, 13743, 46]),
    ("RobotExpressive.glb", [3.1, 1.58, 1.49], 0.223, [7214, 3237, 14]),
    ("Quaternius_Wolf.glb", [1.06, 2.7, 5.27], -0.0102, [3994, 1962, 12]),
    ("Quaternius_Spider.glb", [5.91, 2.0, 5.08], 0.0, [5461, 2712, 5]),
    #[cfg(feature = "draco")]
    ("Quaternius_Astronaut_draco.glb", [3.23, 2.55, 1.49], -0.0193, [8046, 8606, 18]),
    #[cfg(feature = "meshopt")]
    ("VALID_avatar_meshopt.glb", [1.74, 1.79, 0.357], 0.0, [32044, 58724, 0]),
    ("cool_loops.vrm", [1.87, 1.82, 0.162], 0.0, [1898, 2764, 0]),
    ("Mesh2Motion_zombie.glb", [2.46, 2.56, 0.713], 0.0005, [1029, 1604, 0]),
    ("Mesh2Motion_snake.glb", [0.225, 0.217, 4.01], -0.0382, [995, 1130, 8]),
    ("RiggedSimple.gltf", [2.0, 9.15, 2.0], -4.58, [160, 188, 1]),
];

/// The measurements have three digits.
fn assert_size(name: &str, size: Vec3, expected: [f32; 3]) {
    assert!((size / Vec3::from(expected)).abs_diff_eq(Vec3::ONE, 0.005), "{name}: {size}, not {expected:?}");
}

fn bounds_of(name: &str, rigid: bool) -> (Vec3, Vec3) {
    let mut character = Character::load_with(path(name), &super::as_saved().with_unit_scale(1.0)).unwrap();
    character.meshes.retain(|mesh| mesh.rigid == rigid);
    character.rest_bounds()
}

#[test]
#[ignore = "needs the corpus"]
fn skins_have_their_measured_extents_and_counts() {
    for &(name, size, lowest, counts) in MEASURED {
        let (low, high) = bounds_of(name, false);
        assert_size(name, high - low, size);
        assert!((low.y - lowest).abs() < 0.001 * size[1], "{name}: lowest Y {}", low.y);
        let summary = Character::load(path(name)).unwrap().summary();
        let vertices = summary.meshes.iter().map(|mesh| mesh.vertices).sum();
        let triangles = summary.meshes.iter().map(|mesh| mesh.triangles).sum();
        assert_eq!([vertices, triangles, summary.clips.len()], counts, "{name}");
        let (unit_scale, warnings) = if name == "Fox.glb" { (0.01, 1) } else { (1.0, 0) };
        assert_eq!(
            (summary.unit_scale, summary.warnings.len()),
            (unit_scale, warnings),
            "{:?}",
            summary.warnings
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn rigid_meshes_have_their_measured_extents() {
    for (name, size) in
        [("KayKit_Knight.glb", [2.69, 2.37, 2.58]), ("RobotExpressive.glb", [2.63, 4.46, 2.69])]
    {
        let (low, high) = bounds_of(name, true);
        assert_size(name, high - low, size);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_file_with_no_skeleton_is_refused_but_described() {
    let file = path("InterpolationTest/interpolation_test.gltf");
    let message = Character::load(&file).unwrap_err().to_string();
    assert!(message.contains("10 meshes with no skin (110 triangles) and 9 clips"), "{message}");
    let summary = Summary::of_file(&file, &LoadOptions::default()).unwrap();
    assert_size("interpolation test", summary.size, [8.74, 10.1, 2.01]);
    assert_eq!((summary.bones.len(), summary.meshes.len(), summary.clips.len()), (0, 10, 9));
}

#[test]
#[ignore = "needs the corpus"]
fn vrm_files_keep_their_roles_and_facing() {
    let avatar = Character::load(path("cool_loops.vrm")).unwrap();
    let arm = &avatar.skeleton.bones[avatar.skeleton.bone_index("mixamorig:LeftArm").unwrap()];
    assert_eq!((arm.humanoid.as_deref(), avatar.forward), (Some("leftUpperArm"), Some(Vec3::NEG_Z)));
    let motion = Character::load(path("animation_only.vrma")).unwrap();
    assert!(motion.meshes.is_empty() && motion.skeleton.bones.iter().all(|bone| bone.humanoid.is_some()));
    assert_eq!((motion.clips[0].name.as_str(), motion.clips[0].duration()), ("animation_only", 3.0));
}

/// The way from one VRM bone to another, in the frame of a character that faces +Z.
fn direction(character: &Character, clip: &Clip, time: f32, roles: [&str; 2]) -> Vec3 {
    let (bones, pose) = (&character.skeleton.bones, posed(character, clip, time));
    let [from, to] =
        roles.map(|role| bones.iter().position(|bone| bone.humanoid.as_deref() == Some(role)).unwrap());
    let facing = character.forward.unwrap().z;
    Vec3::from(pose[to].translation - pose[from].translation).normalize() * Vec3::new(facing, 1.0, facing)
}

#[test]
#[ignore = "needs the corpus"]
fn a_vrm_animation_plays_on_a_vrm_0_avatar() {
    let motion = Character::load(path("animation_only.vrma")).unwrap();
    let mut avatar = Character::load(path("cool_loops.vrm")).unwrap();
    avatar.add_clip_files([path("animation_only.vrma")]).unwrap();
    assert!(avatar.warnings.is_empty() && avatar.clips[0].duration() == 3.0);
    assert!(direction(&avatar, &avatar.clips[0], 0.5, ["rightUpperArm", "rightHand"]).y < -0.99);
    for limb in
        [["rightUpperArm", "rightLowerArm"], ["rightLowerArm", "rightHand"], ["leftUpperArm", "leftLowerArm"]]
    {
        for time in [0.0, 0.3, 0.5, 0.8, 2.0] {
            let [found, expected] = [&avatar, &motion].map(|who| direction(who, &who.clips[0], time, limb));
            assert_all_near(&[found], &[expected], 1e-3);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_mannequins_walk_puts_each_humanoids_standing_foot_on_the_ground() {
    let mannequin = Character::mannequin();
    for name in [
        LIBRARY,
        "KayKit_Knight.glb",
        "RobotExpressive.glb",
        "cool_loops.vrm",
        "Mesh2Motion_zombie.glb",
        #[cfg(feature = "draco")]
        "Quaternius_Astronaut_draco.glb",
        #[cfg(feature = "meshopt")]
        "VALID_avatar_meshopt.glb",
    ] {
        let mut character = Character::load(path(name)).unwrap();
        // It reaches below the soles at rest.
        character.meshes.retain(|mesh| mesh.name != "Pistol");
        character.add_clips(&mannequin, "mannequin").unwrap();
        let (height, walk) =
            (character.summary().size.y, &character.clips[character.clip_index("walk").unwrap()]);
        let skin =
            |pose: &[_]| -> Vec<Vec3> { character.meshes.iter().flat_map(|mesh| mesh.skin(pose)).collect() };
        let (rest, facing) = (skin(&at_rest(&character)), character.forward.map_or(1.0, |forward| forward.z));
        // The left foot is flat at the first time, and the right one at the second.
        for (time, side) in [(0.2, facing), (0.72, -facing)] {
            let points = rest.iter().zip(skin(&posed(&character, walk, time)));
            let sole = points.filter(|(rest, _)| rest.y < 0.02 * height && rest.x * side > 0.0);
            let lowest = sole.map(|(_, now)| now.y).fold(height, f32::min);
            assert!(lowest.abs() < 0.03 * height, "{name}: the sole is at {lowest} m");
        }
    }
}
