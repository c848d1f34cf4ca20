//! The tree, the menus, the inspector, the clips and the problems.

use super::*;

#[test]
fn the_tree_selects_by_click_range_box_and_key_and_never_bodies_with_joints() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let arm = ["Body upper_arm_l", "Body forearm_l", "Body hand_l"];
    let [top, middle, bottom] = arm.map(|row| driver.place_of(row));
    driver.click_at(top, NONE);
    driver.click_at(bottom, Modifiers::SHIFT);
    assert_eq!(driver.selected(), arm);
    driver.click_at(middle, CTRL);
    assert_eq!(driver.selected(), [arm[0], arm[2]]);
    driver.click_at(driver.place_of("Joint shin_r"), CTRL);
    driver.key(CTRL, Key::A);
    assert_eq!(driver.selected(), ["Joint foot_r", "Joint shin_r"]);
    driver.drag(top, bottom - top, NONE);
    assert_eq!(driver.selected(), arm);

    driver.0.get_by_label("Joint head").click_secondary();
    driver.frames(2);
    driver.click("Copy properties");
    assert!(driver.selected() == ["Joint head"] && driver.shows("Copied"));
    driver.click("Joints");
    driver.key(NONE, Key::Escape);
    assert!(driver.selected() == ["Joint head"] && !driver.shows("Join two bodies"));

    driver.click("Ragdoll only");
    assert!(!driver.shows("Bone hips") && driver.shows("Body hips"));
    driver.enter("Search the tree", "THIGH");
    assert!(!driver.shows("Body hips") && driver.shows("Joint thigh_r"));
}

#[test]
fn the_menus_add_and_remove_parts_and_each_is_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let start = driver.app().rig().clone();
    let has = |driver: &mut Driver<Editor>| {
        ["thigh_l", "shin_l", "foot_l"].map(|it| driver.app().shown.body_on(it).is_some())
    };
    driver.choose(&["Bone thigh_l", "Bodies", "Clear the children's bodies"]);
    assert_eq!(has(&mut driver), [true, false, false]);
    driver.choose(&["Bone foot_l", "Bodies", "Add to the ragdoll, with all ancestors"]);
    assert_eq!(has(&mut driver), [true; 3]);
    driver.choose(&["Bone thigh_l", "Bodies", "Remove, with all descendants"]);
    assert_eq!(has(&mut driver), [false; 3]);
    driver.choose(&[
        "Bodies",
        "Create bodies for it and its children…",
        "box",
        "All meshes but carried things",
    ]);
    let mesh = driver.app().document.character.meshes[0].name.clone();
    driver.click(&mesh);
    assert_eq!(driver.app().fitting.highlight, Some(0));
    driver.click("Create");
    assert_eq!((has(&mut driver), driver.body("shin_l").colliders[0].shape.name()), ([true; 3], "box"));
    assert_eq!(driver.app().shown.joints.len(), start.joints.len());

    driver.choose(&[
        "Body head",
        "Colliders",
        "Copy ragdoll to hit",
        "Colliders",
        "Add a cloth collider",
        "sphere",
    ]);
    let head = driver.body("head");
    assert_eq!((&head.hit_colliders, head.cloth_colliders[0].shape.name()), (&head.colliders, "sphere"));
    driver.click("Body hand_l");
    driver.click_at(driver.place_of("Body hand_r"), CTRL);
    driver.enter("Linear damping", "0.75");
    assert_eq!(["hand_l", "hand_r"].map(|bone| driver.body(bone).linear_damping), [0.75; 2]);
    driver.choose(&["Joints", "Join two bodies"]);
    assert_eq!(driver.selected(), ["Joint hand_r to hand_l"]);
    driver.click("Joint shin_r");
    driver.key(CTRL, Key::C);
    driver.click("Joint head");
    driver.key(CTRL, Key::V);
    assert_eq!(driver.joint("head").settings, driver.joint("shin_r").settings);

    driver.choose(&[
        "Body hips",
        "Joints",
        "Add a control joint to the world",
        "New preset",
        "Body head",
        "Add to preset",
    ]);
    driver.click("bodies");
    assert_eq!(driver.selected(), ["Body hips", "Body head"]);
    driver.click("control joints");
    assert_eq!(driver.selected(), ["Control joint hips"]);
    driver.click("Remove preset");

    while driver.app().document.history.names()[0].is_some() {
        driver.key(CTRL, Key::Z);
    }
    assert!(*driver.app().rig() == start && !driver.shows("unsaved"));
}

#[test]
fn clips_play_and_limits_fit_them_and_a_problem_leads_to_its_culprit() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let (index, clip) = (1, driver.app().document.model.clips[1].clone());
    driver.choose(&[&clip.name, &clip.name]);
    driver.frames(10);
    assert!(driver.app().player.clip == Some(index) && driver.app().player.time > 0.1);
    assert!(!driver.app().diagnostics.faults.iter().any(|part| matches!(part, Part::Joint(_))));
    driver.choose(&["First frame", "Next frame"]);
    assert_eq!(driver.app().player.time, 1.0 / 30.0);
    driver.choose(&["Loop", "Reverse"]);
    driver.frames(3);
    assert!(driver.app().player.time == 0.0 && !driver.app().player.is_playing());
    driver.click("Last frame");
    assert_eq!(driver.app().player.time, clip.duration());

    driver.click("Joint thigh_l");
    driver.enter("Twist centre", "150");
    let thigh = driver.app().selection.last().unwrap();
    assert!(driver.app().diagnostics.faults.contains(&thigh));
    driver.key(NONE, Key::Escape);
    driver.wait_for(|driver| driver.shows("thigh_l: the rest pose is"));
    let row = driver.0.get_by_label_contains("thigh_l: the rest pose is").rect().center();
    driver.click_at(row, NONE);
    assert_eq!(driver.selected(), ["Joint thigh_l"]);
    driver.click("Fit to clips");
    assert!(!driver.app().diagnostics.faults.contains(&thigh));
    driver.wait_for(|driver| driver.shows("Errors: 0"));
}

#[test]
fn the_graph_shows_a_loose_leg_and_joins_it_and_a_joint_takes_a_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let hip = driver.joint("thigh_l");
    driver.choose(&["Graph", "Joint thigh_l in the graph"]);
    driver.key(NONE, Key::Delete);
    driver.wait_for(|driver| driver.shows("thigh_l: it is loose"));
    let [from, to] =
        ["Body hips in the graph", "Body thigh_l in the graph"].map(|node| driver.place_of(node));
    driver.drag(from, to - from, NONE);
    assert_eq!(driver.joint("thigh_l"), hip);
    driver.click("Joint thigh_l");
    driver.enter("Joint name", "left hip");
    assert_eq!(driver.selected(), ["Joint left hip"]);

    driver.choose(&["Bone chest", "Bodies", "Remove, with all descendants"]);
    let editor = driver.app();
    let checked =
        crate::run::RigReport::new(editor.rig(), &editor.document.character, &Default::default()).unwrap();
    assert!(checked.problems.iter().any(|problem| problem.message.contains("a loose fit")));
    driver.wait_for(|driver| {
        driver.shows(&format!("Warnings: {}", checked.problems.len())) && driver.shows("a loose fit")
    });
}

#[test]
fn colliders_are_pasted_in_another_editor_and_a_hull_has_the_error_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, mut driver) = (open(MANNEQUIN, folder.path()), open(MANNEQUIN, folder.path()));
    driver.click("Body hand_l");
    driver.key(CTRL, Key::V);
    assert!(driver.shows("the clipboard holds no"));
    first.click("Collider head, ragdoll 1");
    first.key(CTRL, Key::C);
    driver.key(CTRL, Key::V);
    assert_eq!(driver.body("hand_l").colliders[1..], first.body("head").colliders);
    assert_eq!(driver.selected(), ["Collider hand_l, ragdoll 2"]);

    let corners = ["0.002", "0.03"].map(|error| {
        driver.choose(&["Bone head", "Colliders", "Add a hit collider"]);
        driver.enter("Hull error", error);
        driver.click("hull");
        let corners = driver.body("head").hit_colliders[0].shape.mesh().positions.len();
        driver.key(CTRL, Key::Z);
        corners
    });
    assert!(corners[0] > 2 * corners[1], "{corners:?}");
}

#[test]
fn fitting_limits_widens_every_joint_whatever_is_selected_and_says_how() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let neck = driver.joint("head");
    driver.click("Joint thigh_l");
    driver.enter("Swing Z limit", "5");
    driver.choose(&["Body hand_r", "Tick all", "Fit limits"]);
    assert!(driver.shows("`thigh_l`: swing") && driver.joint("thigh_l").settings.swing[1].half_range() > 0.3);
    assert!(driver.joint("head") == neck && driver.joint("shin_l").settings.swing == [Motion::Locked; 2]);
    driver.choose(&["Narrow", "Fit limits"]);
    assert!(driver.joint("head").settings.swing[0].half_range() < neck.settings.swing[0].half_range());
}
