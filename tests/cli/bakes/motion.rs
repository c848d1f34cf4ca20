//! `--bake`, read back and held against `--poses`.

use serde_json::Value;
use throng::character::Character;
use throng::glam::{Affine3A, Vec3};

use super::{as_saved, json_of};
use crate::cli::harness::*;
use crate::kit::{assert_has, corpus};

/// Two walkers of two sizes who go limp, a late one with no mesh, and a ramp.
const SCENE: &str = "seconds = 1
[[level]]\nshape = 'ramp'\nposition = [9, 0, 0]
[[crowd]]\ncount = 2\nmode = 'controlled'\nclip = 'walk'\nposition = [30, 0, 5]\nheading = 70\nvary.scale = 0.3
[[crowd]]\ncharacter = 'builtin:reference'\ncount = 1\nspawn_at = 0.5\nvary.shove = 2
[[event]]\nat = 0.3\nmode = 'limp'";

struct Poses {
    numbers: Vec<f32>,
    names: Value,
}

struct Baked(Character);

impl Poses {
    fn read(folder: &Folder) -> Self {
        let file = folder.read("a.npy");
        let data = &file[10 + usize::from(u16::from_le_bytes([file[8], file[9]]))..];
        let numbers = data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        Self { numbers, names: serde_json::from_slice(&folder.read("a.json")).unwrap() }
    }

    /// Each body's bone and its place after a step, from 1. There are none while the ragdoll is absent.
    fn at(&self, step: usize, ragdoll: usize) -> Vec<(&str, Vec3)> {
        let (rigs, ragdolls) =
            (self.names["rigs"].as_array().unwrap(), self.names["ragdolls"].as_array().unwrap());
        let bones = |rig: usize| rigs[rig]["bones"].as_array().unwrap();
        let most = (0..rigs.len()).map(|rig| bones(rig).len()).max().unwrap();
        let row = self.numbers[((step - 1) * ragdolls.len() + ragdoll) * most * 7..].chunks(7);
        let poses = bones(ragdolls[ragdoll].as_u64().unwrap() as usize).iter().zip(row);
        poses
            .filter(|(_, pose)| pose != &[0.0; 7])
            .map(|(name, pose)| (name.as_str().unwrap(), Vec3::from_slice(pose)))
            .collect()
    }
}

impl Baked {
    fn read(folder: &Folder, name: &str) -> Self {
        Self(as_saved(&folder.path(name)))
    }

    /// A bone under a top node. Names that repeat were given numbers when the file was read.
    fn bone(&self, top: &str, name: &str, clip: Option<(&str, f32)>) -> Affine3A {
        let skeleton = &self.0.skeleton;
        let sample = |(clip, time)| self.0.clips[self.0.clip_index(clip).unwrap()].sample(skeleton, time);
        let is_it = |own: &str| {
            own == name
                || own.rsplit_once('_').is_some_and(|(stem, n)| stem == name && n.parse::<u8>().is_ok())
        };
        let mut after_top = skeleton.bone_index(top).unwrap()..skeleton.bones.len();
        let index = after_top.find(|&bone| is_it(&skeleton.bones[bone].name)).expect(name);
        skeleton.to_model_space(&clip.map_or_else(|| skeleton.rest_pose(), sample))[index]
    }

    /// The farthest that a body's bone is from where it was simulated. The animation starts at step `first`.
    fn error(&self, poses: &Poses, ragdoll: usize, steps: &[usize], first: usize) -> f32 {
        let errors = steps.iter().flat_map(|&step| {
            let clip = (!self.0.clips.is_empty()).then_some(("simulation", (step - first) as f32 / 60.0));
            let baked =
                move |name| Vec3::from(self.bone(&format!("ragdoll {ragdoll}"), name, clip).translation);
            poses.at(step, ragdoll).into_iter().map(move |(name, place)| baked(name).distance(place))
        });
        errors.reduce(f32::max).unwrap()
    }

    fn keys(&self) -> usize {
        self.0.clips.iter().flat_map(|clip| &clip.channels).map(|channel| channel.times.len()).sum()
    }
}

fn scene() -> Folder {
    let folder = Folder::new();
    folder.write("a.toml", SCENE);
    folder
}

#[test]
fn a_bake_plays_what_was_simulated_and_thinning_keeps_to_its_tolerance() {
    let folder = scene();
    folder.json("run a.toml --poses a.npy --pose-every 1 --bake all.glb --bake-tolerance 0 --bake-level");
    folder.json("run a.toml --bake thin.gltf --bake-tolerance 0.02");
    let (poses, all, thin) =
        (Poses::read(&folder), Baked::read(&folder, "all.glb"), Baked::read(&folder, "thin.gltf"));
    let steps: Vec<usize> = (2..=60).step_by(2).collect();
    for ragdoll in 0..3 {
        assert!(all.error(&poses, ragdoll, &steps, 0) < 1e-4);
        assert!(thin.error(&poses, ragdoll, &steps, 0) < 0.02);
    }
    assert!(3 * thin.keys() < 2 * all.keys(), "{} of {}", thin.keys(), all.keys());
    assert_eq!(all.bone("ragdoll 2", "pelvis", Some(("simulation", 0.2))).x_axis.length(), 0.0);

    let json = json_of(&folder.read("all.glb"));
    let users =
        |mesh: usize| json["nodes"].as_array().unwrap().iter().filter(|node| node["mesh"] == mesh).count();
    assert_eq!(
        (users(0), json["meshes"].as_array().unwrap().len()),
        (2, Character::mannequin().meshes.len() + 2)
    );
    assert_eq!(json["nodes"].as_array().unwrap().last().unwrap()["name"], "level 0");
    assert_eq!((&poses.names["version"], &poses.names["first_step"]), (&1.into(), &1.into()));
    assert_has(poses.names["scene"]["toml"].as_str().unwrap(), "spawn_at = 0.5");
}

#[test]
fn some_ragdolls_some_time_deaths_or_last_poses_can_be_taken() {
    let folder = scene();
    folder.json("run a.toml --poses a.npy --pose-every 1 --bake some.glb --bake-ragdolls 1 --bake-time 0.25-0.75 --bake-fps 24 --bake-tolerance 0");
    let (poses, some) = (Poses::read(&folder), Baked::read(&folder, "some.glb"));
    assert!(some.error(&poses, 1, &[15, 20, 25, 45], 15) < 1e-4);
    assert!(some.0.skeleton.bone_index("ragdoll 0").is_err());
    assert!(
        some.0.clips[0]
            .channels
            .iter()
            .all(|channel| channel.times.len() == 13 && channel.times[1] == 1.0 / 24.0)
    );

    folder.json("run a.toml --bake last.glb --bake-as poses");
    let last = Baked::read(&folder, "last.glb");
    assert!(last.0.clips.is_empty() && (0..3).all(|ragdoll| last.error(&poses, ragdoll, &[60], 0) < 1e-4));

    folder.json("run a.toml --bake deaths.glb --bake-as deaths --bake-ragdolls 0-1");
    let deaths = Baked::read(&folder, "deaths.glb");
    assert_eq!(deaths.0.skeleton.bones.len(), Character::mannequin().skeleton.bones.len() + 1);
    for clip in ["fall 0", "fall 1"] {
        let root = poses.at(1, 0)[0].0;
        let [start, end] = [0.0, 9.0].map(|time| deaths.bone("character 0", root, Some((clip, time))));
        let rest = deaths.bone("character 0", root, None);
        assert!(
            start.abs_diff_eq(rest, 0.15) && end.translation.y < 0.7 * rest.translation.y,
            "{start} {end}"
        );
        assert!((deaths.0.clips[deaths.0.clip_index(clip).unwrap()].duration() - 0.68).abs() < 0.03);
    }
}

#[test]
fn a_bake_that_cannot_be_written_is_refused_before_simulating() {
    let folder = Folder::new();
    folder.write("old.glb", "old");
    let endless = "run builtin:reference --count 20 --seconds 900000 --bake";
    folder.assert_refused(&format!("{endless} old.glb"), "glTF holds 4");
    folder.assert_refused(&format!("{endless} no/a.glb --bake-as poses"), "there is no folder");
    folder.assert_refused(&format!("{endless} a.glb --bake-ragdolls 5,20"), "cannot take ragdoll 20");
    folder.assert_refused(&format!("{endless} a.fbx"), "must end in .glb");
    folder.assert_refused(&format!("{endless} a.glb --bake-time 2-1"), "after its end");
    folder.assert_refused(&format!("{endless} a.glb --bake-level"), "the scene has none");
    folder.assert_refused(&format!("{endless} a.usdz"), "a .usdc has no such limit");
    folder.assert_refused(&format!("{endless} a.exr"), "raise --bake-texture-size");
    folder.assert_refused(&format!("{endless} a.usdc --bake-tolerance 1"), "would be ignored");
    folder.assert_refused(&format!("{endless} a.glb --bake-texture bones"), "would be ignored");
    folder.assert_refused(&format!("{endless} a.glb --bake-instanced"), "only USD");
    folder.assert_refused(&format!("{endless} a.usdc --image a-texture-3.png"), "two outputs");
    assert_eq!((folder.read("old.glb"), folder.file_count()), (b"old".to_vec(), 1));
    folder.text("rig builtin:mannequin -o hero.glb");
    folder.assert_refused("run hero.glb --count 1 --bake hero.glb", "would be lost");
}

#[test]
fn the_names_of_poses_do_not_take_the_place_of_another_json_file() {
    let folder = Folder::new();
    folder.write("a.json", "");
    folder.json(&format!("{SHORT_RUN} --poses a.npy"));
    assert!(folder.read("a.json").is_empty() && folder.path("a.names.json").exists());
}

#[test]
#[ignore = "needs the corpus"]
fn real_characters_are_baked_on_their_own_skeletons_in_their_own_units() {
    for name in ["KayKit_Knight", "Fox", "RobotExpressive"] {
        let (folder, source) = (Folder::new(), corpus(&format!("gltf/{name}.glb")));
        let flags = "--count 1 --seconds 1 --poses a.npy --pose-every 1 --bake a.glb --bake-tolerance 0";
        Outcome::of(folder.command(&format!("run {flags}")).arg(&source)).with_status(0);
        let (poses, baked) = (Poses::read(&folder), Baked::read(&folder, "a.glb"));
        assert!(baked.error(&poses, 0, &[2, 20, 40, 60], 0) < 1e-3, "{name}");
        let original = as_saved(&source);
        for old in &original.skeleton.bones {
            let new = &baked.0.skeleton.bones[baked.0.skeleton.bone_index(&old.name).unwrap()];
            assert!(new.rest.to_affine().abs_diff_eq(old.rest.to_affine(), 1e-4), "{new:?}");
        }
    }
}

#[test]
fn a_fall_ends_as_its_ragdoll_gets_up_and_a_later_death_takes_its_place() {
    let folder = Folder::new();
    let crowd = "[[crowd]]\ncount = 2\nspacing = 5\nmode = 'controlled'\nclip = 'idle'\nhealth = 9\nground_time = 0.2";
    let events = "[[event]]\nat = 0.2\nknock_down = true\n[[event]]\nat = 6.5\nindex = 1\nkill = true";
    folder.write("a.toml", format!("seconds = 7\n{crowd}\n{events}"));
    assert_eq!(folder.json("run a.toml --bake a.glb --bake-as deaths")["get_ups"], 2);
    let (clips, json) = (Baked::read(&folder, "a.glb").0.clips, json_of(&folder.read("a.glb")));
    let fact = |clip: usize, name: &str| json["animations"][clip]["extras"][name].as_f64().unwrap();
    assert_eq!([&clips[0].name, &clips[1].name], ["fall 0", "death 1"]);
    assert!(
        fact(0, "fell_s").abs() < 0.1
            && (0.5..fact(0, "got_up_s") - 0.5).contains(&clips[0].duration().into())
    );
    assert!(fact(1, "died_s").abs() < 0.1 && clips[1].duration() < 0.55);
}

#[test]
fn death_is_one_thing_in_every_output_and_being_knocked_down_another() {
    let folder = Folder::new();
    let crowd = |health: u32, x: i32| {
        format!(
            "[[crowd]]\ncount = 1\nmode = 'controlled'\nclip = 'idle'\nhealth = {health}\nposition = [{x}, 0, 0]\n"
        )
    };
    let blast = "[[event]]\nat = 0.1\nblast = { position = [0, 0, 0], radius = 10, speed = 6, damage = 20 }";
    folder
        .write("a.toml", format!("seconds = 0.4\n{}{}{}{blast}", crowd(100, 3), crowd(5, -3), crowd(5, 30)));
    let found = folder.json("run a.toml --outcomes a.csv --bake a.glb --bake-as deaths");
    assert_eq!([&found["dead"], &found["log"]["died"], &found["knocked_down"]], [1, 1, 1]);
    let [fall, death] = [0, 1].map(|entry| &found["log"]["entries"][entry]);
    assert!(fall["what"] == "knocked_down" && fall["ragdoll"] == 0);
    assert!(death["what"] == "died" && death["ragdoll"] == 1);

    let mut reader = csv::Reader::from_path(folder.path("a.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    let column = |name: &str| rows.iter().map(|row| row[name].clone()).collect::<Vec<String>>();
    assert_eq!(column("died_s"), ["", &format!("{:.3}", death["time"].as_f64().unwrap()), ""]);
    assert_eq!([column("knocked_down"), column("fell_s")], [["1", "0", "0"], ["0.100", "0.100", ""]]);
    let clips = Baked::read(&folder, "a.glb").0.clips;
    assert_eq!(clips.iter().map(|clip| &clip.name[..]).collect::<Vec<&str>>(), ["fall 0", "death 1"]);
}
