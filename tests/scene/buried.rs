//! Members that start inside something solid.

use throng::scene::Scene;

use crate::kit::GPU;
use crate::scene::harness::*;

const BOX: &str = "[[level]]\nsize = [6, 4, 6]\nposition = [0, 1.9, 0]\n";
const HILLS: &str = "[[level]]\nshape = 'hills'\nsize = [40, 6, 40]\n";
/// It passes x = 0 after a second.
const VAN: &str = "[[prop]]\ncollider = [{ size = 3 }]\nposition = [-10, 1.5, 0]
    path = [{ at = 0 }, { at = 2, position = [20, 0, 0] }]\n";
const PARKED: &str =
    "[[prop]]\nname = 'van'\ncollider = [{ size = 3 }]\nposition = [0, 1.5, 0]\npath = [{ at = 0 }]\n";

fn refusal(text: &str) -> Option<String> {
    Scene::parse(text).unwrap().cast().unwrap().builder(&GPU).err().map(|error| error.to_string())
}

fn one(keys: &str) -> String {
    reference(&format!("count = 1\n{keys}"))
}

#[test]
fn a_buried_member_is_refused_by_name_with_the_cure() {
    let crate_at = |y: f32| format!("[[prop]]\nposition = [0, {y}, 0]\n");
    let spawned = "[[event]]\nat = 1\nspawn = true\n";
    let triggered = "[[event]]\nenter = { radius = 9 }\nspawn = true\n";
    for (text, words) in [
        (
            format!("{HILLS}[[crowd]]\ncount = 16\nspacing = 5\nvary.shove = 1"),
            "`crowd[0]`: member 0, at [-7.50, 0.00, -7.50], starts under the terrain `level[0]`, and 14 more of the 16 \
             are buried too; set `on_level = true`",
        ),
        (BOX.to_owned() + &mannequin("vary.shove = 1"), "starts inside `level[0]`; set `on_level = true`"),
        (BOX.to_owned() + &mannequin("mode = 'controlled'\nclip = 'run'"), "inside `level[0]`"),
        (BOX.to_owned() + &one("name = 'late'\nspawn_at = 3"), "member 0 of `late`"),
        (BOX.to_owned() + &one("emit.region.radius = 0.1"), "inside `level[0]`"),
        (BOX.to_owned() + &one("isolated = true"), "inside `level[0]`"),
        (BOX.to_owned() + &reference("places = [{ position = [9, 0, 0] }, {}]"), "member 1,"),
        (BOX.to_owned() + &crate_at(1.0), "`prop[0]`: member 0"),
        (format!("{BOX}rotation = [20, 30, 40]\nscale = [-1, 1, 2]\n{}", one("")), "inside `level[0]`"),
        (
            format!(
                "[[level]]\nshape = 'wall'\nsize = [6, 0.1, 6]\n[[level]]\nshape = 'wall'\nsize = [6, 3, 6]\n{}",
                one("")
            ),
            "`level[1]`",
        ),
        (format!("[[level]]\nshape = 'wall'\n{}", one("")), "inside `level[0]`"),
        (format!("[[level]]\nshape = 'stairs'\n{}", one("position = [0, 0, -1]")), "inside `level[0]`"),
        (one("position = [0, -3, 0]"), "starts under the ground"),
        (crate_at(-1.0), "starts under the ground"),
        (PARKED.to_owned() + &one(""), "inside `prop[0]`"),
        (PARKED.to_owned() + &one("waiting = true") + triggered, "inside `prop[0]`"),
        (VAN.to_owned() + &one("spawn_at = 1"), "inside `prop[0]`"),
        (VAN.to_owned() + &one("waiting = true") + spawned, "inside `prop[0]`"),
        (VAN.to_owned() + &reference("count = 3\nspacing = 0\nemit.rate = 2"), "member 2,"),
    ] {
        let found = refusal(&text).unwrap_or_else(|| panic!("not refused:\n{text}"));
        assert!(found.contains(words), "{found}\n{text}");
    }
}

#[test]
fn one_that_dips_in_or_has_a_roof_or_passes_through_is_not() {
    let slab = |size: &str, place: &str| format!("[[level]]\nsize = [{size}]\nposition = [{place}]\n");
    let roof = slab("4, 0.2, 4", "0, 2.1, 0");
    let walls = [
        ("0.2, 2, 4", "2, 1, 0"),
        ("0.2, 2, 4", "-2, 1, 0"),
        ("4, 2, 0.2", "0, 1, 2"),
        ("4, 2, 0.2", "0, 1, -2"),
    ];
    let room =
        walls.map(|(size, place)| slab(size, place)).concat() + &roof + &slab("4, 0.2, 4", "0, -0.1, 0");
    for text in [
        HILLS.to_owned() + &reference("count = 16\nspacing = 5\non_level = true"),
        BOX.to_owned() + &mannequin("on_level = true\nmode = 'controlled'\nclip = 'run'"),
        one("position = [0, -0.4, 0]"),
        slab("4, 1, 4", "0, 0, 0") + &one(""),
        slab("1, 4, 4", "0.75, 2, 0") + &one(""),
        roof + &one(""),
        room.clone() + &one(""),
        format!("{HILLS}position = [0, 3, 0]\n{room}{}", one("")),
        format!("{BOX}mask = {{ except = 'ragdoll' }}\n{}", one("")),
        format!("world.ground = false\n{}", one("position = [0, -3, 0]")),
        "[[prop]]".into(),
        BOX.to_owned() + PARKED,
        VAN.to_owned() + &one(""),
        VAN.to_owned() + &one("spawn_at = 2"),
        PARKED.to_owned() + &one("isolated = true"),
        format!("{PARKED}spawn_at = 5\n{}", one("")),
        format!("{PARKED}{}[[event]]\nat = 1\nprop = 'van'\nremove = true", one("spawn_at = 2")),
    ] {
        assert_eq!(refusal(&text), None, "{text}");
    }
}

#[test]
fn a_snapshot_is_resumed_wherever_its_members_began() {
    let scene = Scene::parse(&one("")).unwrap();
    let (cast, folder) = (scene.cast().unwrap(), tempfile::tempdir().unwrap());
    let snapshot = cast.snapshot(&mut scene.build(&GPU).unwrap()).unwrap();
    std::fs::write(folder.path().join("a.snap"), snapshot.as_bytes()).unwrap();
    let mut resumed = Scene::open(folder.path().join("a.snap")).unwrap();
    resumed.set("crowd.position", "[0, -3, 0]").unwrap();
    assert!(resumed.cast().unwrap().builder(&GPU).is_ok());
}
