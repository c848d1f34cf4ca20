//! glTF with OMI physics, in and out.

use serde_json::{Value, json};
use throng::character::Character;
use throng::geometry::Shape;
use throng::glam::Vec3;
use throng::rig::{
    AngularDrive, ColliderKind, ControlTarget, Drive, FitOptions, Motion, Rig, Spring, SpringKind,
};

use crate::formats::{assert_alike, import, import_files, joint, sample};
use crate::kit::{assert_near, assert_says};

/// A door on a hinge about Y, in a frame that is a body too, beside a floor.
fn door() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "extensions": {
            "OMI_physics_shape": {"shapes": [
                {"type": "capsule", "capsule": {"radius": 0.1, "height": 2}},
                {"type": "box", "box": {"size": [1, 2, 0.1]}},
            ]},
            "OMI_physics_joint": {"physicsJoints": [{"limits": [
                {"linearAxes": [0, 1, 2], "min": 0, "max": 0},
                {"angularAxes": [0, 2], "min": 0, "max": 0},
                {"angularAxes": [1], "min": -0.5, "max": 1.5, "stiffness": 40, "damping": 2},
            ]}]},
        },
        "nodes": [
            {"name": "frame", "translation": [0, 1, 0], "children": [3],
             "extensions": {"OMI_physics_body": {"motion": {"type": "kinematic"}, "collider": {"shape": 0}}}},
            {"name": "door", "translation": [0.6, 1, 0], "children": [4],
             "extensions": {"OMI_physics_body": {"motion": {"type": "dynamic", "mass": 12}, "collider": {"shape": 1}}}},
            {"name": "floor", "extensions": {"OMI_physics_body": {"collider": {"shape": 1}}}},
            {"name": "hinge", "extensions": {"OMI_physics_joint": {"joint": 0, "connectedNode": 4}}},
            {"translation": [-0.6, 0, 0]},
        ],
    })
}

fn read(json: &Value) -> throng::Result<(Character, Option<Rig>)> {
    import_files(&[("a.gltf", &json.to_string())])
}

#[test]
fn bodies_shapes_and_a_hinge_about_any_axis_are_read() {
    let (character, rig) = read(&door()).unwrap();
    let rig = rig.unwrap();
    assert_eq!((rig.bodies[0].pinned, rig.bodies[1].pinned, rig.bodies[1].mass), (true, false, 12.0));
    assert_eq!(rig.bodies[0].colliders[0].shape, Shape::Capsule { half_length: 0.9, radius: 0.1 });
    assert_near(rig.bounds()[0], [-0.1, 0.0, -0.1], 1e-4);
    assert_near(rig.bounds()[1], [1.1, 2.0, 0.1], 1e-4);
    let hinge = &rig.joints[0];
    assert_near(hinge.child_frame.rotation * Vec3::X, Vec3::Y, 1e-4);
    assert_eq!((hinge.settings.twist, hinge.settings.twist_centre), (Motion::Limited(1.0), 0.5));
    assert_eq!((hinge.settings.swing, hinge.settings.linear), ([Motion::Locked; 2], [Motion::Locked; 3]));
    assert_eq!(hinge.settings.twist_limit.soft, Some(Spring::new(40.0, 2.0)));
    assert_eq!(character.warnings, ["scenery is left out: floor"]);
}

#[test]
fn the_first_draft_and_a_joint_to_scenery_are_read() {
    let mut older = door();
    older["extensions"]["OMI_physics_joint"] = json!({"constraints": [{"linearAxes": [0, 1, 2]}]});
    older["nodes"][3]["extensions"]["OMI_physics_joint"] =
        json!({"constraints": [0], "nodeA": 2, "nodeB": 1});
    let rig = read(&older).unwrap().1.unwrap();
    let control = rig.bodies[1].control.as_ref().unwrap();
    assert_eq!(
        (control.target, control.settings.twist, rig.joints.len()),
        (ControlTarget::World, Motion::Free, 0)
    );
    assert_near(control.frame.position, [-0.6, 0.0, 0.0], 1e-4);
}

#[test]
fn a_bad_index_or_number_is_placed() {
    let cases = [
        ("/nodes/1/extensions/OMI_physics_body/collider/shape", json!(7), "node 1 `door`: refers to shape 7"),
        (
            "/nodes/3/extensions/OMI_physics_joint/connectedNode",
            json!(99),
            "node 3 `hinge`: refers to node 99",
        ),
        ("/nodes/1/extensions/OMI_physics_body/motion/mass", json!(-1), "mass is -1"),
        ("/extensions/OMI_physics_shape/shapes/1/type", json!("boxx"), "did you mean `box`"),
        ("/extensions/OMI_physics_joint/physicsJoints/0/limits/2/min", json!(2), "above its maximum"),
        (
            "/extensions/OMI_physics_joint/physicsJoints/0/limits/2/angularAxes/0",
            json!(3),
            "angularAxes is 3",
        ),
    ];
    for (pointer, value, cause) in cases {
        let mut json = door();
        *json.pointer_mut(pointer).unwrap() = value;
        assert_says(read(&json).unwrap_err(), &["a.gltf", cause]);
    }
}

#[test]
fn an_exported_character_comes_back_with_its_rig_skin_and_clips() {
    let (folder, mannequin) = (tempfile::tempdir().unwrap(), Character::mannequin());
    let mut options = FitOptions::default();
    for (name, kind) in [("a.glb", ColliderKind::Capsule), ("a.gltf", ColliderKind::Hull)] {
        options.collider = kind;
        let mut rig = Rig::fit(&mannequin, &options).unwrap();
        let driven = &mut rig.joints[0].settings;
        (driven.springs, driven.angular_drive) =
            (SpringKind::Acceleration, AngularDrive::Slerp(Drive::new(100.0, 0.5)));
        rig.export(Some(&mannequin), folder.path().join(name)).unwrap();
        let (character, again) = import(folder.path().join(name));
        assert_alike(&again, &rig);
        for old in &rig.joints {
            let new = joint(&again, &rig.bodies[old.child].bone);
            let (a, b) = (&new.settings, &old.settings);
            assert_eq!((a.swing, a.linear, a.angular_drive), (b.swing, b.linear, b.angular_drive));
            assert!((a.twist_centre - b.twist_centre).abs() < 1e-5);
            for point in [Vec3::ZERO, Vec3::X, Vec3::Y] {
                assert_near(
                    new.parent_frame.transform_point(point),
                    old.parent_frame.transform_point(point),
                    1e-4,
                );
                assert_near(
                    new.child_frame.transform_point(point),
                    old.child_frame.transform_point(point),
                    1e-4,
                );
            }
        }
        let [new, old] = [&character, &mannequin].map(|own| {
            let bones = own.skeleton.to_model_space(&own.clips[1].sample(&own.skeleton, 0.3));
            let corners = |mesh: &throng::character::Mesh| {
                let points = mesh.skin(&bones);
                mesh.triangles
                    .as_flattened()
                    .iter()
                    .map(|&corner| points[corner as usize])
                    .collect::<Vec<Vec3>>()
            };
            own.meshes.iter().flat_map(corners).collect::<Vec<Vec3>>()
        });
        assert_eq!(character.clips.len(), mannequin.clips.len());
        crate::kit::assert_all_near(&new, &old, 1e-4);
    }
}

#[test]
fn the_stored_export_of_the_mjcf_sample_is_that_rig() {
    assert_alike(&import(sample("model.gltf")).1, &import(sample("model.xml")).1);
}

#[test]
fn the_stored_export_of_the_fbx_sample_has_its_rig_and_its_texture() {
    for (leg, rig) in ["leg.glb", "leg.gltf"].map(|name| import(sample(name))) {
        assert_eq!((rig.bodies.len(), rig.joints.len(), leg.clips.len()), (2, 1, 1));
        assert!(leg.meshes[0].surfaces[0].material.texture.is_some());
    }
}
