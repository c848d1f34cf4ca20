//! Reading URDF.

use std::fs;

use throng::character::{Character, LoadOptions};
use throng::geometry::Shape;
use throng::glam::Vec3;
use throng::rig::{Motion, Rig};

use crate::kit::{assert_close, assert_input_error, assert_near, assert_says, corpus};

const ARM: &str = include_str!("samples/arm.urdf");
const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

/// It is in the folder `urdf` of the package `arm_description`, which has `meshes/cube.obj`.
fn import(text: &str) -> throng::Result<(Character, Rig)> {
    let folder = tempfile::tempdir().unwrap();
    let package = folder.path().join("arm_description");
    for (inner, name, contents) in
        [("urdf", "arm.urdf", text), ("meshes", "cube.obj", CUBE), ("meshes", "a.dae", "<x/>")]
    {
        fs::create_dir_all(package.join(inner)).unwrap();
        fs::write(package.join(inner).join(name), contents).unwrap();
    }
    Rig::import(package.join("urdf/arm.urdf"), &LoadOptions::default())
        .map(|(character, rig)| (character, rig.unwrap()))
}

#[test]
fn links_keep_their_places_masses_inertias_and_limits() {
    let (character, rig) = import(ARM).unwrap();
    let bodies: Vec<(&str, f32)> = rig.bodies.iter().map(|body| (&*body.bone, body.mass)).collect();
    assert_eq!(bodies, [("base", 10.0), ("upper", 2.0), ("lower", 1.5)]);
    // The shoulder's quarter turn takes X to Y, which becomes -Z.
    assert_near(rig.bodies[2].rest.position, Vec3::new(0.0, 0.7, -0.1), 1e-5);
    assert_close(rig.bodies[1].inertia().max_element(), 0.03, 0.01);
    let (hinge, ram) = (&rig.joints[0], &rig.joints[1].settings);
    assert_near((rig.bodies[1].rest * hinge.child_frame).rotation * Vec3::X, Vec3::NEG_Z, 1e-5);
    assert_eq!(
        (hinge.settings.twist, hinge.settings.twist_centre, hinge.settings.friction),
        (Motion::Limited(1.0), 0.5, 3.0)
    );
    assert_eq!(
        (ram.linear, ram.twist),
        ([Motion::Limited(0.1), Motion::Locked, Motion::Locked], Motion::Locked)
    );
    assert_eq!(character.meshes[0].surfaces[0].material.colour.to_array(), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!((character.meshes.len(), character.warnings.len()), (1, 0), "{:?}", character.warnings);
}

#[test]
fn meshes_are_found_in_their_package_or_by_a_relative_path() {
    for name in [
        "package://arm_description/meshes/cube.obj",
        "package://renamed/meshes/cube.obj",
        "../meshes/cube.obj",
    ] {
        let mesh = format!("<mesh filename='{name}' scale='0.1 0.2 0.3'/>");
        let (character, rig) = import(&ARM.replace(r#"<box size="0.2 0.2 0.2"/>"#, &mesh)).unwrap();
        let shape = &rig.bodies[0].colliders[0].shape;
        assert!(matches!(shape, Shape::Hull(_)) && character.meshes[0].triangles.len() == 12);
        assert_close(shape.volume(), 0.006, 1e-4);
    }
    let collada = "<visual><geometry><mesh filename='../meshes/a.dae'/>";
    let (character, _) =
        import(&ARM.replace(r#"<visual><geometry><box size="0.2 0.2 0.2"/>"#, collada)).unwrap();
    assert_says(&character.warnings[0], &["colliders are drawn", "a.dae"]);
}

#[test]
fn a_bad_robot_is_refused_with_the_line_and_the_cause() {
    let sphere = r#"<sphere radius="0.05"/>"#;
    for (old, new, message) in [
        (r#"<parent link="upper"/>"#, r#"<parent link="uper"/>"#, "line 22: <parent>: no link named `uper`"),
        (
            r#"<child link="tool"/>"#,
            r#"<child link="upper"/>"#,
            "line 32: <joint>: link `upper` has a parent already",
        ),
        (r#"<parent link="base"/>"#, r#"<parent link="tool"/>"#, "form a loop"),
        ("revolute", "revolving", "line 9: <joint>: no type named `revolving`"),
        (r#"lower="-0.5""#, r#"lower="-0,5""#, "line 14: <limit>: lower: `-0,5` has a comma"),
        (r#"radius="0.05" length"#, r#"radius="${r}" length"#, "run `xacro`"),
        (r#"<mass value="2"/>"#, r#"<mass value="-2"/>"#, "line 18"),
        (
            sphere,
            "<mesh filename='package://other/none.stl'/>",
            "line 30: <mesh>: `package://other/none.stl` is not found",
        ),
        (sphere, "<mesh filename='file:///etc/passwd'/>", "not a relative path"),
        (sphere, "<mesh filename='../meshes/a.dae'/>", "must be STL, OBJ"),
        (sphere, "", "line 30: <collision>: needs a <geometry>"),
    ] {
        assert_input_error(import(&ARM.replace(old, new)), message);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn pybullets_robots_stand_upright_with_their_masses() {
    for (name, bodies, mass, height) in [("humanoid", 13, 45.0, 6.48), ("biped2d", 7, 90.0, 1.34)] {
        let path = corpus(&format!("urdf/pybullet_{name}.urdf"));
        let rig = Rig::import(path, &LoadOptions::default()).unwrap().1.unwrap();
        let [low, high] = rig.bounds();
        assert_eq!(rig.bodies.len(), bodies);
        assert_close(rig.bodies.iter().map(|body| body.mass).sum::<f32>(), mass, 0.001);
        assert_close(high.y - low.y, height, 0.01);
    }
}
