//! Each option has its effect, and a wrong one is named.

use throng::character::Influence;
use throng::rig::FitOptions;

use crate::fit::checks::{assert_sound, body, bones, capsule, fit, joint, parent};
use crate::fit::figure::{Figure, PLAN, hang};

#[test]
fn the_volume_threshold_runs_from_every_bone_to_the_major_ones() {
    let figure = Figure::person();
    let character = figure.character();
    let counts = [0.0, 0.2, 0.5, 0.75, 1.0].map(|threshold| {
        let rig = fit(&character, |options| options.volume_threshold = threshold).unwrap();
        assert_sound(&rig, &character);
        rig.bodies.len()
    });
    assert!(counts.is_sorted_by(|a, b| a > b), "{counts:?}");
    let skinned = figure.0.iter().filter(|stick| stick.radius > 0.0).count();
    assert_eq!([counts[0], counts[2], counts[4]], [skinned, 16, 11]);
}

#[test]
fn damping_and_sleep_keep_pace_with_a_giants_fall() {
    let person = Figure::person().character();
    let [usual, giant, titan] = [1.0, 4.0, 9.0].map(|scale| {
        let mut character = person.clone();
        let roots = character.skeleton.bones.iter_mut().filter(|bone| bone.parent.is_none());
        roots.for_each(|bone| {
            (bone.rest.scale, bone.rest.translation) =
                (bone.rest.scale * scale, bone.rest.translation * scale)
        });
        fit(&character, |_| {}).unwrap().bodies.swap_remove(1)
    });
    assert_eq!((usual.rolling_damping, usual.sleep_threshold), (2.0, 0.05));
    assert!((giant.rolling_damping / titan.rolling_damping - 1.5).abs() < 1e-3);
    assert!((titan.sleep_threshold / giant.sleep_threshold - 1.5).abs() < 1e-3);
}

#[test]
fn a_total_mass_scales_masses_and_friction_alike() {
    let character = Figure::person().character();
    let (natural, heavy) = (
        fit(&character, |_| {}).unwrap(),
        fit(&character, |options| options.total_mass = Some(200.0)).unwrap(),
    );
    assert!((heavy.mass() - 200.0).abs() < 1e-3);
    let scale = 200.0 / natural.mass();
    for bone in &PLAN[1..] {
        assert!((body(&heavy, bone).mass / body(&natural, bone).mass - scale).abs() < 1e-3);
        assert!(
            (joint(&heavy, bone).settings.friction / joint(&natural, bone).settings.friction - scale).abs()
                < 1e-3
        );
    }
}

#[test]
fn the_weight_threshold_decides_how_far_a_body_reaches_into_shared_skin() {
    // A rod 2 m long whose weight passes evenly from the lower bone to the upper.
    let mut figure = Figure::default();
    figure.add("lower", "", [0.0; 3], [0.0, 2.0, 0.0], 0.1);
    figure.add("upper", "lower", [0.0, 1.0, 0.0], [0.0; 3], 0.0);
    let mut character = figure.character();
    let mesh = &mut character.meshes[0];
    mesh.bindings.push((1, throng::glam::Affine3A::from_translation(-throng::glam::Vec3::Y)));
    mesh.influences =
        mesh.positions.iter().map(|at| Influence { binding: u32::from(at.y > 1.0), weight: 1.0 }).collect();
    for threshold in [0.2, 0.5, 0.8] {
        let rig = fit(&character, |options| options.weight_threshold = threshold).unwrap();
        let (ends, radius) = capsule(body(&rig, "upper"));
        let bottom = ends[0].y.min(ends[1].y) - radius;
        assert!((bottom - 2.0 * threshold).abs() < 0.06, "{threshold}: {bottom}");
    }
}

#[test]
fn bones_can_be_added_and_left_out() {
    let character = Figure::person().character();
    let rig = fit(&character, |options| {
        options.include = vec!["neck".into(), "toe_l".into()];
        options.exclude = vec!["hand_r".into(), "spine".into()];
    })
    .unwrap();
    assert_sound(&rig, &character);
    assert_eq!(
        ["neck", "head", "toe_l", "chest"].map(|bone| parent(&rig, bone)),
        ["chest", "neck", "foot_l", "hips"]
    );
    assert_eq!(rig.bodies.len(), 16);
    let (ends, radius) = capsule(body(&rig, "forearm_r"));
    assert!(ends[0].x.min(ends[1].x) - radius < -0.88, "the forearm takes in the hand's skin");

    for (include, exclude) in [("root", "hips"), ("foot_ik_l", "hips"), ("index_l", "thigh_l")] {
        let rig = fit(&character, |options| {
            (options.include, options.exclude) = (vec![include.into()], vec![exclude.into()])
        })
        .unwrap();
        assert_sound(&rig, &character);
        assert!(bones(&rig).contains(&include) && !bones(&rig).contains(&exclude));
    }
}

#[test]
fn named_meshes_are_used_and_no_others() {
    let mut character = Figure::person().character();
    hang(&mut character, "helmet", "head", [[0.0, 1.57, 0.0], [0.0, 1.86, 0.0]], 0.14);
    hang(&mut character, "sword", "hand_l", [[0.8, 1.45, -0.1], [0.8, 1.45, 1.0]], 0.02);
    let rig = fit(&character, |options| options.meshes = Some(vec!["skin".into(), "sword".into()])).unwrap();
    assert!(capsule(body(&rig, "head")).1 < 0.1);
    assert!(rig.bounds()[1].z > 0.9);
}

#[test]
fn wrong_options_are_named() {
    let character = Figure::dog().character();
    let message = |set: &dyn Fn(&mut FitOptions)| fit(&character, set).unwrap_err().to_string();
    assert!(message(&|options| options.weight_threshold = 1.5).contains("weight_threshold is 1.5"));
    assert!(message(&|options| options.volume_threshold = f32::NAN).contains("volume_threshold is NaN"));
    assert!(message(&|options| options.total_mass = Some(0.0)).contains("total_mass is 0"));
    assert!(
        message(&|options| options.include = vec!["tial".into()]).contains("include: no bone named `tial`")
    );
    assert!(
        message(&|options| options.meshes = Some(vec!["fur".into()])).contains("meshes: no mesh named `fur`")
    );
    let both =
        message(&|options| (options.include, options.exclude) = (vec!["tail".into()], vec!["tail".into()]));
    assert!(both.contains("both included and excluded"));
    let all = message(&|options| {
        options.exclude = character.skeleton.bones.iter().map(|bone| bone.name.clone()).collect()
    });
    assert!(all.contains("left with a body is 0"));
}
