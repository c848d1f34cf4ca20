//! MJCF in and out. The sample's masses and places are those that MuJoCo 4.2 computes for it.

use throng::character::Character;
use throng::geometry::{Pose, Shape};
use throng::glam::{Quat, Vec3};
use throng::rig::{FitOptions, Joint, Motion, Rig, RigFile, SwingShape};

use crate::formats::{assert_alike, body, import, import_files, joint, sample};
use crate::kit::{assert_close, assert_near, assert_says};

fn y_up([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x, z, -y)
}

fn degrees(motion: Motion) -> f32 {
    let Motion::Limited(half) = motion else { panic!("{motion:?}") };
    (half.to_degrees() * 100.0).round() / 100.0
}

/// A joint's angles in degrees, when its child is turned from rest about its anchor in model space.
fn twist_and_swing(rig: &Rig, joint: &Joint, turn: Quat) -> Vec3 {
    let parent = rig.bodies[joint.parent].rest * joint.parent_frame;
    let relative =
        parent.rotation.inverse() * turn * (rig.bodies[joint.child].rest * joint.child_frame).rotation;
    let relative = if relative.w < 0.0 { -relative } else { relative };
    let twist = 2.0 * relative.x.atan2(relative.w);
    (relative * Quat::from_rotation_x(-twist)).to_scaled_axis().with_x(twist).map(f32::to_degrees)
}

#[test]
fn a_model_has_the_masses_and_places_that_mujoco_gives_it() {
    let (character, rig) = import(sample("model.xml"));
    let expected = [
        ("trunk", 28.02224, [0.0, 0.0, 1.5], [0.0, 0.0, 1.54305]),
        ("thigh", 0.62204, [0.0, 0.1, 1.3], [0.0, 0.1, 1.1]),
        ("shin", 0.62204, [0.0, 0.1, 0.9], [-0.0684, 0.1, 0.71206]),
        ("arm", 2.0, [0.0, -0.2, 1.6], [0.075, -0.32793, 1.57744]),
        ("claw", 0.5, [0.175, -0.4985, 1.54737], [0.22775, -0.52796, 1.55734]),
        ("tail", 2.14466, [-0.15, 0.0, 1.5], [-0.25, 0.0, 1.5]),
    ];
    assert_eq!(rig.bodies.len(), expected.len());
    for (name, mass, origin, centre) in expected {
        let body = body(&rig, name);
        assert!((body.mass - mass).abs() < 1e-4, "{name} weighs {}", body.mass);
        assert_near(body.rest.position, y_up(origin), 1e-4);
        assert_near((body.rest * body.mass_frame()).position, y_up(centre), 1e-4);
    }
    assert_eq!(body(&rig, "shin").colliders[0].shape, Shape::Capsule { half_length: 0.2, radius: 0.03 });
    assert_eq!(body(&rig, "shin").colliders[0].material.friction, Some(0.7));
    assert!(rig.exclusions.contains(&[0, 2]));
    assert_eq!(rig.on(&character).unwrap(), rig);
    assert!(character.skeleton.bone_index("head").is_ok() && character.meshes.is_empty());
    let warnings = ["<actuator>", "scenery is left out: table", "hulls of the same volume: trunk"];
    assert_says(character.warnings.join("\n"), &warnings);
    assert_says(character.warnings.join("\n"), &["moved inside: shin", "near their limits: arm, tail"]);
}

#[test]
fn hinges_slides_and_balls_keep_their_ranges() {
    let (_, rig) = import(sample("model.xml"));
    let [knee, hip, shoulder, claw, tail] =
        ["shin", "thigh", "arm", "claw", "tail"].map(|name| joint(&rig, name));
    assert_eq!((degrees(knee.settings.twist), knee.settings.swing), (50.0, [Motion::Locked; 2]));
    assert!((knee.settings.twist_centre.to_degrees() - 70.0).abs() < 1e-3 && knee.settings.friction == 2.0);
    assert!(twist_and_swing(&rig, knee, Quat::IDENTITY).distance(Vec3::X * 20.0) < 0.01);

    // Two hinges at the ends of their ranges are at the ends of the twist and of one swing.
    assert_eq!((degrees(hip.settings.swing[0]), hip.settings.swing[1]), (25.0, Motion::Locked));
    assert_eq!(degrees(hip.settings.twist), 60.0);
    let about = |axis, degrees: f32| Quat::from_axis_angle(y_up(axis), degrees.to_radians());
    for (first, second, swing) in [(40.0, -90.0, 25.0), (-10.0, 30.0, -25.0)] {
        let turn = about([1.0, 0.0, 0.0], first) * about([0.0, 1.0, 0.0], second);
        assert!(twist_and_swing(&rig, hip, turn).distance(Vec3::new(second, swing, 0.0)) < 0.01);
    }
    assert_eq!(
        (degrees(shoulder.settings.twist), shoulder.settings.swing.map(degrees)),
        (30.0, [50.0, 35.0])
    );
    assert_eq!(claw.settings.linear, [Motion::Limited(0.05), Motion::Locked, Motion::Locked]);
    assert_eq!(tail.settings.swing.map(degrees), [45.0; 2]);
}

#[test]
fn radians_includes_and_a_total_mass_are_obeyed() {
    let main =
        "<mujoco><include file='parts\\set%20up.xml'/><worldbody><body name='a'><freejoint/><geom size='.1'/>
        <include file='parts/é.xml'/></body></worldbody></mujoco>";
    let set_up = "\u{feff}<mujoco>\r\n<compiler angle='radian' settotalmass='10' meshdir='parts'/>
        <asset><mesh file='tip.OBJ'/></asset></mujoco>";
    let limb = "<mujoco><body name='b' pos='0 0 .3' axisangle='0 0 1 1.5707963'>
        <joint range='-1 2' ref='0.5'/><geom size='.1'/><geom type='mesh' mesh='tip' mass='0'/></body></mujoco>";
    let tip = "# tip\nv 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nvn 9 9 9\n";
    let files =
        [("a.XML", main), ("parts/set up.xml", set_up), ("parts/é.xml", limb), ("parts/tip.OBJ", tip)];
    let rig = import_files(&files).unwrap().1.unwrap();
    assert!((rig.bodies[1].mass - 5.0).abs() < 1e-4);
    assert!((rig.bodies[1].colliders[1].shape.volume() - 1e-3 / 6.0).abs() < 1e-9);
    assert_eq!(
        (rig.joints[0].settings.twist, rig.joints[0].settings.twist_centre),
        (Motion::Limited(1.5), 0.0)
    );
    assert_near(rig.bodies[1].rest.rotation * Vec3::X, y_up([0.0, 1.0, 0.0]), 1e-4);
}

#[test]
fn an_exported_rig_comes_back_with_its_solids_masses_and_hinges() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.xml");
    let mut looped = Rig::reference();
    looped.joints.push(Joint::ball(
        2,
        0,
        looped.bodies[2].rest.inverse() * looped.bodies[0].rest,
        Pose::IDENTITY,
    ));
    let mannequin = Rig::fit(&Character::mannequin(), &FitOptions::default()).unwrap();
    for rig in [mannequin, import(sample("model.xml")).1, looped] {
        rig.export(None, &path).unwrap();
        let (_, again) = import(&path);
        assert_alike(&again, &rig);
        for old in rig.joints.iter().filter(|joint| joint.settings.swing == [Motion::Locked; 2]) {
            let new = joint(&again, &rig.bodies[old.child].bone);
            let from_middle = |rig, joint: &Joint| {
                twist_and_swing(rig, joint, Quat::from_rotation_x(0.3)).x
                    - joint.settings.twist_centre.to_degrees()
            };
            if old.settings.twist != Motion::Locked {
                assert_eq!(degrees(new.settings.twist), degrees(old.settings.twist));
                assert!((from_middle(&again, new) - from_middle(&rig, old)).abs() < 0.01);
            }
        }
    }
}

#[test]
fn what_a_format_cannot_hold_is_named() {
    let (folder, rig) = (tempfile::tempdir().unwrap(), RigFile::open(sample("v1.rdl")).unwrap().rig);
    let [mjcf, gltf] =
        ["a.xml", "a.glb"].map(|name| rig.export(None, folder.path().join(name)).unwrap().join("\n"));
    let both = [
        "presets: Stiff",
        "control joints: chest",
        "break forces: épaule gauche",
        "layers",
        "motors",
        "hit and",
    ];
    assert_says(&mjcf, &both);
    assert_says(&gltf, &both);
    assert_says(&mjcf, &["hold drives", "soft limits", "restitution", "no cones", "cannot pin"]);
    assert!(
        gltf.contains("joint friction") && !gltf.contains("hold drives") && !mjcf.contains("joint friction")
    );
    assert_says(rig.export(None, folder.path().join("a.obj")).unwrap_err(), &["a.obj", ".xml (MJCF)"]);
}

#[test]
fn three_hinges_keep_their_uneven_ranges() {
    let (_, rig) = import(sample("knee.xml"));
    let knee = joint(&rig, "shin");
    assert_eq!(knee.settings.swing_shape, SwingShape::Pyramid);
    assert_eq!((degrees(knee.settings.twist), knee.settings.swing.map(degrees)), (7.5, [60.0, 1.0]));
    let flexed = Quat::from_axis_angle(y_up([0.0, 1.0, 0.0]), 120_f32.to_radians());
    for (turn, swing) in [(Quat::IDENTITY, -60.0), (flexed, 60.0)] {
        assert!((twist_and_swing(&rig, knee, turn).y - swing).abs() < 0.1);
    }
}

#[test]
fn inertia_groups_shells_and_shapes_fitted_to_a_mesh_weigh_what_mujoco_says() {
    let model =
        "<mujoco><compiler inertiagrouprange='0 1'/><asset><mesh name='m' vertex='-.1 -.1 -.3 .1 -.1 -.3
        .1 .1 -.3 -.1 .1 -.3 -.1 -.1 .3 .1 -.1 .3 .1 .1 .3 -.1 .1 .3'/></asset>
        <worldbody><body name='fitted' pos='0 0 1'><freejoint/><geom type='capsule' mesh='m'/>
        <body name='grouped' pos='0 0 .5'><joint/><geom size='.1'/><geom size='.2' group='3'/>
        <body name='shell' pos='0 0 .5'><joint/><geom size='.1' shellinertia='true' density='10'/>
        </body></body></body></worldbody></mujoco>";
    let rig = import_files(&[("a.xml", model)]).unwrap().1.unwrap();
    for (name, mass) in [("fitted", 19.9), ("grouped", 4.19), ("shell", 1.26)] {
        assert_close(body(&rig, name).mass, mass, 0.005);
    }
}

#[test]
fn what_is_not_understood_is_named() {
    let model = "<mujoco><compiler balanceinertia='true'/><option wind='1 0 0'/><worldbody>
        <body name='a' gravcomp='1'><freejoint/><geom size='.1' margin='.1' gap='0'/></body>
        </worldbody><deformable><flex/></deformable></mujoco>";
    let warnings = import_files(&[("a.xml", model)]).unwrap().0.warnings.join("\n");
    assert_says(&warnings, &["balanceinertia", "wind", "gravcomp", "margin", "<deformable>"]);
    assert!(!warnings.contains("gap"), "{warnings}");
}
