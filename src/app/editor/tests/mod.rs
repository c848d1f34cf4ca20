//! The editor, used as a person uses it.

mod files;
mod panels;
mod viewport;

use std::path::Path;

use egui::{Key, Modifiers, Pos2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;

use super::*;
use crate::app::harness::{Driver, GPU};
use crate::app::viewport::Viewport;
use crate::rig::{Body, Joint, MANNEQUIN, Motion};
use crate::scene::Scene;

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

/// Its unsaved work goes under `folder`.
fn open(input: impl AsRef<Path>, folder: &Path) -> Driver<Editor> {
    let mut editor =
        Editor::new(&GPU, Document::open(input.as_ref(), &Default::default()).unwrap(), folder.join("state"));
    // No test may open the system's file dialog. This one is cancelled at once.
    editor.picker = Box::new(|_, _, _| {});
    Driver::new(editor)
}

fn joint_of<'a>(rig: &'a Rig, bone: &str) -> &'a Joint {
    &rig.joints[rig.joint_above(rig.body_index(bone).unwrap()).unwrap()]
}

impl Driver<Editor> {
    fn body(&mut self, bone: &str) -> Body {
        let rig = &self.app().shown;
        rig.bodies[rig.body_index(bone).unwrap()].clone()
    }

    fn joint(&mut self, bone: &str) -> Joint {
        joint_of(&self.app().shown, bone).clone()
    }

    /// Makes file dialogs return this path.
    fn will_pick(&mut self, path: PathBuf) {
        self.app().picker = Box::new(move |_, _, choice| choice.send(path.clone()).unwrap());
    }

    fn selected(&mut self) -> Vec<String> {
        let editor = &*self.app();
        editor.selection.parts().iter().map(|&part| editor.name_of(part)).collect()
    }

    fn on_screen(&mut self, point: Vec3) -> Pos2 {
        let rect = self.0.get_by_label("Scene").rect();
        Viewport::new(&self.app().navigator.camera, rect).project(point).unwrap()
    }

    /// The height of a body's bone in the pose on the screen.
    fn height_of(&mut self, bone: &str) -> f32 {
        let editor = self.app();
        editor.preview.bodies[editor.shown.body_index(bone).unwrap()].position.y
    }

    fn simulate(&mut self, button: &str, frames: usize) {
        self.click(button);
        self.wait_for(|driver| driver.app().simulation.world().is_some());
        self.frames(frames);
    }
}

#[test]
fn a_rig_is_rebuilt_tuned_tried_and_saved_and_a_run_has_the_edits() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let bodies = driver.app().shown.bodies.len();
    driver.click("Delete ragdoll");
    assert_eq!(driver.app().shown.bodies.len(), bodies, "it must ask first");
    driver.click("Delete them");
    assert!(driver.app().shown.bodies.is_empty() && driver.app().title().contains('*'));
    driver.choose(&["Bodies", "Rebuild everything…", "Rebuild"]);
    assert_eq!(driver.app().shown.bodies.len(), bodies);

    driver.click("Body hand_r");
    driver.key(NONE, Key::Delete);

    let radius = |body: &Body| body.colliders[0].shape.inner_radius();
    let before = driver.body("head");
    driver.click("Collider head, ragdoll 1");
    driver.key(NONE, Key::Num3);
    let (centre, knob) = (driver.place_of("Scale evenly"), driver.place_of("Scale Y"));
    driver.drag(knob, 0.5 * (knob - centre), NONE);
    let grown = radius(&driver.body("head"));
    assert!((grown / radius(&before) - 1.5).abs() < 0.05, "{grown} from {}", radius(&before));

    driver.click("Joint thigh_l");
    driver.enter("Swing Y limit", "61");
    driver.key(NONE, Key::M);

    driver.click("Joint head");
    driver.click("New preset");
    driver.enter("Preset name", "Whiplash");
    driver.click("Twist free");
    driver.choose(&["Shown preset", "Default"]);

    driver.key(NONE, Key::Escape);
    let standing = driver.height_of("head");
    driver.simulate("Simulate", 70);
    assert!(driver.height_of("head") < 0.6 * standing);
    assert!(driver.app().draw().unwrap().is_some());
    driver.click("Simulate");
    assert_eq!(driver.height_of("head"), standing);
    assert!(driver.app().draw().unwrap().is_some());

    let path = folder.path().join("tuned.rdl");
    driver.will_pick(path.with_extension(""));
    driver.key(CTRL, Key::S);
    assert_eq!(driver.app().title(), "tuned.rdl - throng edit");

    let mut scene = Scene::open(&path).unwrap();
    for (key, value) in [("crowd.count", "1"), ("seconds", "0.1"), ("crowd.preset", "Whiplash")] {
        scene.set(key, value).unwrap();
    }
    let cast = scene.cast().unwrap();
    let report = crate::run::run(&GPU, &cast, &Default::default(), &mut |_, _| ()).unwrap();
    let rig = cast.rig(0).unwrap();
    assert_eq!((report.figures.bodies, rig.body_on("hand_r")), (bodies as u64 - 1, None));
    assert!((radius(&rig.bodies[rig.body_index("head").unwrap()]) - grown).abs() < 1e-6);
    for bone in ["thigh_l", "thigh_r"] {
        assert!((joint_of(rig, bone).settings.swing[0].half_range().to_degrees() - 61.0).abs() < 1e-3);
    }
    assert_ne!(joint_of(rig, "head").settings.twist, Motion::Free);
    assert_eq!(joint_of(&rig.in_preset(Some(0)), "head").settings.twist, Motion::Free);
}

#[test]
fn each_reaction_can_be_tried() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    driver.click("Simulation");
    for reaction in crate::sim::Reaction::ALL {
        use crate::sim::Reaction::*;
        driver.simulate(super::reaction_trial::describe(reaction)[0], 1);
        let world = &mut driver.app().simulation.live().unwrap().world;
        let falls = world.run(1.5).unwrap().falls;
        assert_eq!(falls == 1, [Brace, Flail, Curl, Writhe, GetUp].contains(&reaction), "{reaction:?}");
        let state = &world.states().unwrap()[0];
        assert_eq!(
            state.health < Some(100.0),
            [Flinch, Clutch, Limp, Writhe].contains(&reaction),
            "{reaction:?}"
        );
        assert!(reaction != Stagger || state.owner.z < -0.2);
    }
}

#[test]
fn only_what_is_selected_is_simulated_and_the_settings_act() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let heights =
        |driver: &mut Driver<Editor>| ["head", "hand_l", "hand_r"].map(|bone| driver.height_of(bone));
    let rest = heights(&mut driver);
    let fallen = |driver: &mut Driver<Editor>| {
        let now = heights(driver);
        [0, 1, 2].map(|index| rest[index] - now[index] > 0.03)
    };
    driver.choose(&["Follow", "Body upper_arm_l"]);
    driver.simulate("Simulate", 20);
    assert_eq!(fallen(&mut driver), [false, true, false]);
    driver.click("Physics animation");
    driver.frames(30);
    assert_eq!(fallen(&mut driver), [false; 3]);
    driver.click("Simulate");

    driver.click("Joint forearm_r");
    driver.click("Off in simulation");
    driver.simulate("Simulate", 30);
    assert!(driver.height_of("hand_r") < 0.5 * rest[2]);
    driver.click("Simulate");

    driver.key(NONE, Key::Escape);
    driver.click("Simulation");
    driver.click("Physics animation");
    driver.enter("Gravity factor", "0");
    driver.simulate("Simulate", 15);
    assert_eq!(fallen(&mut driver), [false; 3]);
    let hips = driver.body("hips").rest.position;
    let place = driver.on_screen(hips);
    driver.0.hover_at(place);
    driver.key(NONE, Key::F);
    driver.frames(25);
    assert!(driver.app().preview.bodies[0].position.distance(hips) > 0.2);

    let camera = driver.app().navigator.camera;
    driver.enter("Crowd", "9");
    driver.simulate("Try as a crowd", 1);
    assert_eq!(driver.app().simulation.live().unwrap().world.figures().unwrap().present, 9);
    driver.key(NONE, Key::Escape);
    assert_eq!((driver.app().navigator.camera, heights(&mut driver)), (camera, rest));
    assert!(!driver.app().document.is_unsaved());
}

#[test]
fn an_animated_preview_stays_up_through_a_change_of_preset_and_only_simulated_bodies_are_dragged() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let standing = driver.height_of("head");
    driver.choose(&[
        "Body hips",
        "New preset",
        "Joints",
        "Add a control joint to the world",
        "Shown preset",
        "Default",
    ]);
    driver.key(NONE, Key::Escape);
    driver.choose(&["walk", "Playback", "Simulation", "Physics animation"]);
    driver.simulate("Simulate", 90);
    assert!(driver.height_of("head") > 0.9 * standing);
    let root = driver.app().preview.bodies[0].position;
    assert!(driver.app().navigator.camera.target.as_vec3().distance(root) < 0.5);

    driver.click("Hold the root");
    driver.wait_for(|driver| driver.app().simulation.world().is_some());
    let (number, hips) = (driver.app().simulation.world().unwrap().0, driver.height_of("hips"));
    driver.choose(&["Shown preset", "Preset 1"]);
    driver.frames(60);
    assert_eq!(driver.app().simulation.world().unwrap().0, number);
    assert!(driver.height_of("hips") > 0.8 * hips, "the preset's control joint holds it up");
    driver.choose(&[
        "Physics animation",
        "Simulate",
        "Shown preset",
        "Default",
        "Rest pose",
        "Body forearm_l",
    ]);

    driver.simulate("Simulate", 1);
    let chest = driver.body("chest");
    let place = driver.on_screen((chest.rest * chest.mass_frame()).position);
    driver.pull(place, egui::vec2(60.0, 0.0), NONE);
    assert!(!driver.app().simulation.live().unwrap().is_dragging());
}
