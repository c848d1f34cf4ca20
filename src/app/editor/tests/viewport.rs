//! Picking and handles.

use egui::vec2;
use egui_kittest::kittest::NodeT;

use super::*;

#[test]
fn parts_are_picked_and_each_handle_goes_where_it_is_dragged() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let centre = |body: &Body| (body.rest * body.colliders[0].pose).position;
    let shin = driver.body("shin_l");
    let place = driver.on_screen(centre(&shin));
    driver.click_at(place, NONE);
    assert_eq!(driver.selected(), ["Collider shin_l, ragdoll 1"]);

    let follows = |driver: &mut Driver<Editor>, handle: &str, by: egui::Vec2| {
        let from = driver.place_of(handle);
        driver.drag(from, by, NONE);
        let (went, name) = (driver.place_of(handle) - from, &driver.selected()[0]);
        assert!(went.length() > 3.0 && went.dot(by) > 0.0, "{handle} of {name} went {went}, and not {by}");
        went
    };
    for handle in ["Radius handle", "Top handle", "Bottom handle", "Move X"] {
        let outward = (driver.place_of(handle) - driver.place_of("Move freely")).normalized() * 20.0;
        assert!((follows(&mut driver, handle, outward) - outward).length() < 3.0, "{handle}");
    }
    driver.key(NONE, Key::Num4);
    let before = centre(&driver.body("shin_l"));
    let moves = [NONE, Modifiers::SHIFT].map(|modifiers| {
        driver.drag(driver.place_of("Move Y"), vec2(15.0, -40.0), modifiers);
        let moved = centre(&driver.body("shin_l")) - before;
        driver.key(CTRL, Key::Z);
        moved
    });
    assert!(moves[0].normalize().y > 0.9999 && (moves[1] * 10.0).distance(moves[0]) < 1e-4);

    // Into the other shin: red while it is there, and put back by Escape.
    let (from, other) = (driver.place_of("Move freely"), centre(&driver.body("shin_r")));
    let across = driver.on_screen(other) - from;
    driver.pull(driver.place_of("Move X"), across, NONE);
    let shin_r = Part::Body(driver.app().shown.body_index("shin_r").unwrap());
    assert!(driver.app().diagnostics.faults.contains(&shin_r));
    driver.key(NONE, Key::Escape);
    driver.release(from, NONE);
    assert_eq!(centre(&driver.body("shin_l")), before);

    let hip = driver.body("thigh_r").rest.position;
    let place = driver.on_screen(hip);
    driver.click_at(place, NONE);
    driver.click_at(place, NONE);
    assert_eq!(driver.selected(), ["Bone thigh_r"], "a second click goes on to what is behind");
    driver.key(NONE, Key::Escape);
    driver.click_at(place, NONE);
    assert_eq!(driver.selected(), ["Joint thigh_r"]);
    for handle in
        ["Swing Y handle", "Swing Z handle", "Least twist handle", "Most twist handle", "Twist centre handle"]
    {
        let round = (driver.place_of(handle) - place).normalized().rot90() * 20.0;
        follows(&mut driver, handle, round);
        driver.key(CTRL, Key::Z);
    }
    let before = driver.joint("thigh_r");
    driver.key(NONE, Key::Num2);
    driver.drag(driver.place_of("Rotate Y"), vec2(20.0, 0.0), NONE);
    let (after, hips) = (driver.joint("thigh_r"), driver.body("hips").rest.rotation);
    let turn = (hips * after.parent_frame.rotation * (hips * before.parent_frame.rotation).inverse())
        .to_scaled_axis();
    assert!(after.child_frame == before.child_frame && turn.normalize().y > 0.999 && turn.y > 0.2, "{turn}");

    driver.key(NONE, Key::Escape);
    let corner = driver.on_screen(Vec3::new(-0.5, 0.55, 0.0));
    let size = driver.on_screen(Vec3::new(0.5, -0.1, 0.0)) - corner;
    driver.drag(corner, size, NONE);
    assert!(
        driver.selected().len() == 4
            && driver.selected().iter().all(|it| it.contains("shin") || it.contains("foot"))
    );

    let revision = driver.app().document.history.revision();
    for key in [Key::Num5, Key::Num6] {
        driver.key(NONE, key);
        driver.drag(corner, vec2(0.0, -70.0), NONE);
    }
    let editor = driver.app();
    assert!(editor.preview.height > 0.05 && (editor.preview.scale - 1.5).abs() < 0.05);
    assert_eq!(editor.document.history.revision(), revision);
}

#[test]
fn views_have_no_perspective_drags_snap_and_pairs_are_switched() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    for (view, depth) in [("Top", Vec3::Y), ("Side", Vec3::X), ("Front", Vec3::Z)] {
        driver.click(view);
        let [near, far] =
            [0.5, -0.5].map(|metres| driver.on_screen(Vec3::new(0.4, 1.3, 0.4) + depth * metres));
        assert!(near.distance(far) < 1.0 && driver.app().draw().unwrap().is_some(), "{view}");
    }
    driver.click("Collider head, ragdoll 1");
    let before = driver.body("head").colliders[0].pose.position;
    driver.key(NONE, Key::Num4);
    driver.drag(driver.place_of("Move X"), vec2(37.0, 0.0), CTRL);
    driver.click("Snap");
    driver.drag(driver.place_of("Radius handle"), vec2(23.0, 9.0), NONE);
    let after = driver.body("head").colliders.remove(0);
    for steps in
        [after.pose.position.distance(before), after.shape.inner_radius()].map(|metres| metres / 0.01)
    {
        assert!(steps > 0.5 && (steps - steps.round()).abs() < 1e-3, "{steps}");
    }

    driver.choose(&["Body shin_l", "Pairs", "shin_l collides with shin_r", "shin_l passes through thigh_l"]);
    let rig = driver.app().shown.clone();
    let collides = |bone: &str| rig.collides([bone, "shin_l"].map(|bone| rig.body_on(bone).unwrap()));
    assert!(!collides("shin_r") && collides("thigh_l") && !collides("foot_l"));
    driver.click("Passes through");
    let is_ticked = |bone: &str| driver.0.get_by_label(bone).accesskit_node().toggled() == Some(true.into());
    assert_eq!(["shin_r", "thigh_l", "foot_l"].map(is_ticked), [true, false, true]);
}
