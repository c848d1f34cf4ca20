//! Edits against known answers, and any sequence of them against the rig's invariants.

use std::sync::LazyLock;

use glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::rig::{Motion, RigFile, RigTexts};

static MANNEQUIN: LazyLock<(Character, Rig)> = LazyLock::new(|| {
    let character = Character::mannequin();
    let rig = Rig::fit(&character, &FitOptions::default()).unwrap();
    (character, rig)
});

fn context(preset: Option<usize>) -> Context<'static> {
    Context { character: &MANNEQUIN.0, preset, hull_error: 0.005 }
}

fn edited(rig: &Rig, preset: Option<usize>, edits: impl IntoIterator<Item = Edit>) -> Rig {
    edits.into_iter().fold(rig.clone(), |rig, edit| edit.applied_to(&rig, context(preset)).unwrap())
}

fn body(bone: &str) -> usize {
    MANNEQUIN.1.body_index(bone).unwrap()
}

fn joint(bone: &str) -> usize {
    MANNEQUIN.1.joint_above(body(bone)).unwrap()
}

fn first_collider(bone: &str) -> ColliderRef {
    ColliderRef { body: body(bone), set: Set::Ragdoll, index: 0 }
}

fn set(part: Part, key: Key, component: usize, value: f32) -> Edit {
    Edit::Set { parts: vec![part], change: Change { key, entry: Entry::Number { component, value } } }
}

fn texts(rig: &Rig) -> RigTexts {
    RigFile::new(rig.clone()).to_texts("rig.rdl")
}

/// Makes an edit out of three numbers, for whatever rig it meets.
fn edit_from(rig: &Rig, preset: Option<usize>, (kind, seed, amount): (u8, u64, f32)) -> Edit {
    let mut counter = seed;
    let mut below = |count: usize| {
        counter = counter.wrapping_add(1);
        crate::geometry::random::split_mix(counter) as usize % count
    };
    let (shown, bones) = (rig.in_preset(preset), &MANNEQUIN.0.skeleton.bones);
    let collider = colliders::KINDS[below(5)];
    let options = FitOptions { collider, joints: below(4) > 0, ..FitOptions::default() };
    if kind == 0 || rig.bodies.is_empty() {
        return Edit::CreateBodies { bones: vec![bones[below(bones.len())].name.clone()], options };
    }
    let all: Vec<Part> = (0..shown.bodies.len()).flat_map(|body| Part::all_of(&shown, body)).collect();
    let selection: Selection = (0..=below(4)).map(|_| all[below(all.len())]).collect();
    let (parts, colliders) = (selection.parts().to_vec(), selection.colliders(&shown));
    let bodies: Vec<usize> = parts.iter().filter_map(|part| part.body(&shown)).collect();
    let [from, to] = [(); 2].map(|()| Set::ALL[below(3)]);
    let some_preset = rig.presets.len().checked_sub(1).map(|last| below(last + 1));
    match (kind, some_preset) {
        (1 | 2, _) => Edit::Delete(parts),
        (3, _) => Edit::AddCollider { bodies, set: to, kind: collider },
        (4, _) => Edit::CopyColliders { bodies, from, to },
        (5, _) => {
            let pose = Pose::new(Vec3::splat(0.1 * amount), Quat::from_rotation_y(amount));
            let joints = selection.joints().into_iter().map(Frame::JointParent);
            Edit::Place(
                joints.chain(colliders.into_iter().map(Frame::Collider)).map(|it| (it, pose)).collect(),
            )
        }
        (6, _) => Edit::Resize { colliders, factors: Vec3::ONE.with_y(amount) },
        (7, _) => Edit::Stretch { colliders, end: -1.0, metres: amount },
        (8, _) => Edit::Join([below(rig.bodies.len()), bodies[0]]),
        (9, _) => Edit::AddControl { bodies, target: ControlTarget::World },
        (10, _) => Edit::Exclude { bodies, excluded: amount > 0.0 },
        (11, _) => {
            let text = Clipboard::of(&shown, &[all[below(all.len())]]).unwrap().to_text();
            Edit::Paste { clipboard: Clipboard::from_text(&text).unwrap(), parts }
        }
        (12, _) => Edit::Mirror(parts),
        (13, _) => Edit::TotalMass(40.0 * amount),
        (14, _) => Edit::Condition,
        (15, _) => {
            Edit::FitLimits { joints: selection.joints(), clips: vec![0], margin: 0.1, narrows: amount > 0.0 }
        }
        (16, _) => Edit::MoveToBone { body: bodies[0], bone: bones[below(bones.len())].name.clone() },
        (17, _) if amount > 2.0 => Edit::Rebuild(options),
        (17, _) if amount < -2.5 => Edit::Replace(Rig::default()),
        (18, _) | (19..=23, None) => Edit::AddPreset(format!("<{}>", below(3))),
        (19, Some(preset)) if amount > 0.0 => Edit::RemovePreset(preset),
        (19, Some(preset)) => Edit::RenamePreset(preset, format!("<{}>", below(5))),
        (20..=23, Some(preset)) => Edit::SetMembership { preset, parts: all, is_member: amount > -2.0 },
        _ => {
            let fields = shown.fields(parts[0]);
            let Field { key, value, .. } = fields[below(fields.len())].clone();
            let entry = match value {
                Value::Numbers(all, _) => {
                    Entry::Number { component: below(all.len()), value: amount.powi(7) }
                }
                Value::Flag(flag) => Entry::Flag(!flag),
                Value::Choice(_, names) => Entry::Choice(below(names.len())),
                Value::Layers(_) => Entry::Layer { bit: below(32) as u32, is_on: amount > 0.0 },
            };
            Edit::Set { parts, change: Change { key, entry } }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_edits_leave_a_valid_rig_and_undoing_them_gives_the_same_bytes(
        steps in prop::collection::vec((0..32u8, any::<u64>(), -3.0..3.0f32), 1..40),
    ) {
        let mut history = History::new(MANNEQUIN.1.clone());
        for step in steps {
            let before = history.rig().clone();
            let preset = before.presets.len().checked_sub(1).filter(|_| step.1 % 3 > 0);
            let edit = edit_from(&before, preset, step);
            match history.apply(&edit, context(preset)) {
                Ok(()) if !history.rig().bodies.is_empty() => history.rig().validate().unwrap(),
                Ok(()) => prop_assert!(history.rig().joints.is_empty()),
                Err(error) => {
                    prop_assert_eq!(history.rig(), &before);
                    // A user may ask for what cannot be, but no edit may itself break an index or a preset.
                    let cause = error.to_string();
                    prop_assert!(!cause.contains("index") && !cause.contains("only replace"), "{edit:?}: {cause}");
                }
            }
        }
        let last = texts(history.rig());
        prop_assert_eq!(&texts(&RigFile::from_texts(&last, "rig.rdl").unwrap().rig), &last);
        while history.undo() {}
        prop_assert_eq!(texts(history.rig()), texts(&MANNEQUIN.1));
        while history.redo() {}
        prop_assert_eq!(texts(history.rig()), last);
    }
}

#[test]
fn a_drag_is_one_step_and_can_be_cancelled() {
    let (mut history, at) = (History::new(MANNEQUIN.1.clone()), first_collider("head"));
    let radius = |rig: &Rig| at.of(rig).shape.inner_radius();
    let resize = |factor| Edit::Resize { colliders: vec![at], factors: Vec3::splat(factor) };
    [1.5, 3.0, 2.0].into_iter().for_each(|factor| history.drag(&resize(factor), context(None)).unwrap());
    history.end_drag();
    history.drag(&resize(5.0), context(None)).unwrap();
    history.cancel_drag();
    assert_eq!(radius(history.rig()), 2.0 * radius(&MANNEQUIN.1));
    assert!(history.undo() && !history.undo());
}

#[test]
fn a_deleted_bodys_children_hang_from_its_parent_and_a_new_body_goes_back_between() {
    let without =
        edited(&MANNEQUIN.1, None, [Edit::Delete(vec![Part::Collider(first_collider("forearm_l"))])]);
    let parent_of_hand = |rig: &Rig| {
        let joint = &rig.joints[rig.joint_above(rig.body_on("hand_l").unwrap()).unwrap()];
        assert!(joint.linear_error(rig.bodies[joint.parent].rest, rig.bodies[joint.child].rest) < 1e-5);
        rig.bodies[joint.parent].bone.clone()
    };
    assert_eq!((without.body_on("forearm_l"), parent_of_hand(&without)), (None, "upper_arm_l".into()));

    let create = Edit::CreateBodies { bones: vec!["forearm_l".into()], options: FitOptions::default() };
    let again = edited(&without, None, [create]);
    assert_eq!((parent_of_hand(&again), again.joints.len()), ("forearm_l".into(), MANNEQUIN.1.joints.len()));
    assert!((again.mass() / MANNEQUIN.1.mass() - 1.0).abs() < 1e-3);
}

#[test]
fn mirroring_reflects_shapes_and_the_poses_that_a_joint_allows() {
    let (shoulder, at) = (joint("upper_arm_l"), first_collider("upper_arm_l"));
    let tilt =
        Pose::new(Vec3::new(0.01, 0.02, 0.03), Quat::from_rotation_z(0.3) * Quat::from_rotation_x(0.4));
    let frame = Frame::JointParent(shoulder);
    let frames = vec![
        (Frame::Collider(at), at.of(&MANNEQUIN.1).pose * tilt),
        (frame, frame.get(&MANNEQUIN.1).1 * Pose::new(Vec3::ZERO, tilt.rotation)),
    ];
    let rig = edited(
        &MANNEQUIN.1,
        None,
        [
            Edit::Place(frames),
            set(Part::Joint(shoulder), keys::TWIST_CENTRE, 0, 40.0),
            set(Part::Joint(shoulder), keys::SWINGS[0], 0, 15.0),
            Edit::Mirror(vec![Part::Joint(shoulder)]),
            Edit::Mirror(vec![Part::Collider(at)]),
        ],
    );
    let flip = Vec3::new(-1.0, 1.0, 1.0);
    let [left, right] = ["upper_arm_l", "upper_arm_r"].map(|bone| &rig.bodies[body(bone)]);
    let ends = [left, right].map(|body| body.capsule_at(body.rest).0);
    assert!((0..2).all(|end| (ends[0][end] * flip).distance(ends[1][end]) < 1e-4));
    for turn in [Vec3::X, Vec3::new(0.3, -1.0, 0.4), Vec3::new(-1.0, 0.2, 0.9), -Vec3::Z] {
        let excess = |bone: &str, turn: Vec3| {
            let (joint, rest) = (&rig.joints[joint(bone)], rig.bodies[body(bone)].rest);
            let turned = Pose::new(rest.position, Quat::from_scaled_axis(turn) * rest.rotation);
            joint.angular_error(rig.bodies[joint.parent].rest, turned)
        };
        assert!((excess("upper_arm_l", turn) - excess("upper_arm_r", -turn * flip)).abs() < 1e-3);
    }
}

#[test]
fn twins_are_found_by_place_when_names_have_no_sides() {
    let mut rig = MANNEQUIN.1.clone();
    rig.bodies.iter_mut().enumerate().for_each(|(index, body)| body.bone = format!("b{index}"));
    rig.bodies[body("shin_l")].linear_damping = 3.0;
    let rig = edited(&rig, None, [Edit::Mirror(vec![Part::Body(body("shin_l"))])]);
    assert_eq!(rig.bodies[body("shin_r")].linear_damping, 3.0);
}

#[test]
fn a_member_is_edited_in_its_preset_and_anything_else_in_the_default() {
    let [member, other] = ["thigh_l", "thigh_r"].map(joint);
    let head = first_collider("head");
    let parts = vec![Part::Joint(member), Part::Collider(head)];
    let rig = edited(
        &MANNEQUIN.1,
        None,
        [Edit::AddPreset("Stiff".into()), Edit::SetMembership { preset: 0, parts, is_member: true }],
    );
    let rig = edited(
        &rig,
        Some(0),
        [
            set(Part::Joint(member), keys::SWINGS[0], 0, 0.0),
            set(Part::Joint(other), keys::SWINGS[0], 0, 0.0),
            Edit::Stretch { colliders: vec![head], end: 1.0, metres: 0.1 },
        ],
    );
    let stiff = rig.in_preset(Some(0));
    assert_eq!(rig.joints[member], MANNEQUIN.1.joints[member]);
    assert_eq!(
        [&stiff.joints[member], &rig.joints[other]].map(|it| it.settings.swing[0]),
        [Motion::Limited(0.0); 2]
    );
    assert!(head.of(&rig) == head.of(&stiff) && head.of(&rig) != head.of(&MANNEQUIN.1));
}

#[test]
fn every_listed_property_can_be_set_and_reads_back() {
    let rig = edited(&MANNEQUIN.1, None, [Edit::AddControl { bodies: vec![0], target: ControlTarget::Bone }]);
    for part in [Part::Body(0), Part::Collider(first_collider("head")), Part::Joint(0), Part::Control(0)] {
        for Field { key, value, .. } in rig.fields(part) {
            let entry = match value {
                Value::Numbers(all, _) => {
                    Entry::Number { component: 0, value: if all[0] == 1.0 { 0.0 } else { 1.0 } }
                }
                Value::Flag(flag) => Entry::Flag(!flag),
                Value::Choice(chosen, _) => Entry::Choice(usize::from(chosen == 0)),
                Value::Layers(layers) => Entry::Layer { bit: 9, is_on: layers & 1 << 9 == 0 },
            };
            let after = edited(&rig, None, [Edit::Set { parts: vec![part], change: Change { key, entry } }]);
            assert_ne!(after, rig, "{key:?}");
            let read = after.fields(part).into_iter().find(|field| field.key == key).unwrap().value;
            if let (Entry::Number { value, .. }, Value::Numbers(read, format)) = (entry, read) {
                assert!((read[0] - value.max(format.range[0])).abs() < 1e-2, "{key:?}: {read:?}");
            }
        }
    }
}

#[test]
fn fields_have_distinct_keys_and_tooltips_and_include_those_that_handles_set() {
    let rig = edited(&MANNEQUIN.1, None, [Edit::AddControl { bodies: vec![0], target: ControlTarget::Bone }]);
    let (head, hip) = (Part::Collider(first_collider("head")), Part::Joint(joint("thigh_l")));
    let mut all: Vec<Key> = Vec::new();
    for part in [Part::Body(0), head, hip, Part::Control(0)] {
        let fields = rig.fields(part);
        for (index, Field { key, tip, .. }) in fields.iter().enumerate() {
            assert!(!key.name.is_empty() && !tip.is_empty(), "{key:?}");
            assert!(fields[..index].iter().all(|earlier| earlier.key != *key), "{key:?}");
            all.push(*key);
        }
    }
    for key in [keys::RADIUS, keys::SWINGS[0], keys::SWINGS[1], keys::TWIST_RANGE, keys::TWIST_CENTRE] {
        assert!(all.contains(&key), "{key:?}");
    }
}

fn created(rig: &Rig, character: &Character, bones: &[&str]) -> Rig {
    let create =
        |bone: &&str| Edit::CreateBodies { bones: vec![bone.to_string()], options: FitOptions::default() };
    bones
        .iter()
        .map(create)
        .fold(rig.clone(), |rig, edit| edit.applied_to(&rig, Context { character, ..context(None) }).unwrap())
}

/// Starts with a few bodies of the trunk, and goes on from the tips inward.
fn assert_built_by_hand_as_fitted(character: &Character, first: [&str; 3]) {
    let whole = Rig::fit(character, &FitOptions::default()).unwrap();
    let trunk = created(&Rig::default(), character, &first);
    assert!(trunk.mass() < 0.85 * whole.mass(), "{} of {} kg", trunk.mass(), whole.mass());
    let rest: Vec<&str> =
        whole.bodies.iter().rev().map(|body| &*body.bone).filter(|bone| !first.contains(bone)).collect();
    let rig = created(&trunk, character, &rest);
    assert!(rig.loose_groups().is_empty() && rig.joints.len() == whole.joints.len());
    for fitted in &whole.bodies {
        let own = &rig.bodies[rig.body_on(&fitted.bone).unwrap()];
        assert!(
            own.colliders == fitted.colliders && (own.mass / fitted.mass - 1.0).abs() < 0.01,
            "{}",
            own.bone
        );
    }
}

#[test]
fn bodies_that_are_created_one_by_one_end_as_the_fitters_unless_they_were_shaped() {
    assert_built_by_hand_as_fitted(&MANNEQUIN.0, ["hips", "spine", "head"]);
    let trunk = created(&Rig::default(), &MANNEQUIN.0, &["hips", "spine", "head"]);
    let spine = ColliderRef { body: 1, set: Set::Ragdoll, index: 0 };
    let shaped = edited(&trunk, None, [Edit::Resize { colliders: vec![spine], factors: Vec3::splat(1.1) }]);
    assert_ne!(spine.of(&created(&trunk, &MANNEQUIN.0, &["chest"])), spine.of(&trunk));
    assert_eq!(spine.of(&created(&shaped, &MANNEQUIN.0, &["chest"])), spine.of(&shaped));
}

#[test]
#[ignore = "needs the corpus"]
fn so_do_the_foxs() {
    let fox =
        Character::load(std::path::Path::new(&std::env::var("THRONG_CORPUS").unwrap()).join("gltf/Fox.glb"))
            .unwrap();
    assert_built_by_hand_as_fitted(&fox, ["b_Hip_01", "b_Spine01_02", "b_Head_05"]);
}

#[test]
fn the_skeleton_says_which_body_is_the_parent_and_a_loose_limb_is_a_problem() {
    let loose = edited(&MANNEQUIN.1, None, [Edit::Delete(vec![Part::Joint(joint("thigh_l"))])]);
    let problems = loose.problems(None);
    let found = problems.iter().find(|problem| problem.kind == crate::rig::ProblemKind::LooseBody).unwrap();
    assert_eq!((&*found.bone, found.bodies.len()), ("thigh_l", 3));
    for parent in ["hips", "chest"] {
        let rig = edited(&loose, None, [Edit::Join([body("thigh_l"), body(parent)])]);
        let new = rig.joints.last().unwrap();
        assert!((new.parent, new.child) == (body(parent), body("thigh_l")) && rig.loose_groups().is_empty());
        assert_eq!(*new == MANNEQUIN.1.joints[joint("thigh_l")], parent == "hips");
    }
}

#[test]
fn a_joints_name_is_saved_and_is_its_own() {
    let hip = joint("thigh_l");
    let named = [Edit::NameJoint(hip, " <hip> & \"co\" ".into()), Edit::Mirror(vec![Part::Joint(hip)])];
    let rig = RigFile::from_texts(&texts(&edited(&MANNEQUIN.1, None, named)), "rig.rdl").unwrap().rig;
    assert_eq!([&*rig.joints[hip].name, &rig.joints[joint("thigh_r")].name], ["<hip> & \"co\"", ""]);
    assert!(Edit::NameJoint(0, rig.joints[hip].name.clone()).applied_to(&rig, context(None)).is_err());
}
