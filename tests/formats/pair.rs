//! Saving and opening `.rdl` and `.rlx`.

use std::fs;
use std::path::Path;

use throng::character::Character;
use throng::geometry::{CollisionFilter, Shape};
use throng::glam::Vec3;
use throng::rig::{ControlTarget, FitOptions, Motion, Rig, RigFile, RigTexts};

use crate::formats::random_rig::random_rig;
use crate::formats::sample;
use crate::kit::assert_says;

pub fn sample_texts() -> RigTexts {
    let [rdl, rlx] =
        ["v1.rdl", "v1.rlx"].map(|name| fs::read_to_string(sample(name)).unwrap().replace('\r', ""));
    RigTexts { rdl, rlx }
}

#[test]
fn any_rig_comes_back_bit_for_bit_and_is_written_the_same_again() {
    for seed in 0..60 {
        let file = RigFile::new(random_rig(seed));
        let texts = file.to_texts("a.rdl");
        let again =
            RigFile::from_texts(&texts, "a.rdl").unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(again, file, "seed {seed}");
        assert_eq!(again.to_texts("a.rdl"), texts, "seed {seed}");
    }
}

#[test]
fn the_version_1_sample_means_what_it_did() {
    let file = RigFile::open(sample("v1.rlx")).unwrap();
    assert_eq!((file.character.clone(), file.unit_scale), (Some(sample("models/Zoë arm.glb")), Some(0.01)));
    let Rig { bodies, joints, exclusions, presets, .. } = &file.rig;
    assert_eq!(
        (file.rig.mass(), bodies[2].bone.as_str(), &exclusions[..]),
        (23.0, "hand & glove", &[[0, 2]][..])
    );
    assert_eq!(bodies[0].colliders[0].shape, Shape::Box { half_extents: Vec3::new(0.15, 0.2, 0.1) });
    assert_eq!(bodies[0].colliders[1].filter, CollisionFilter::new(256, 3));
    assert_eq!(bodies[2].colliders[0].filter, CollisionFilter::preset("debris").unwrap());
    assert_eq!(bodies[0].control.as_ref().unwrap().target, ControlTarget::World);
    let shoulder = &joints[0].settings;
    assert_eq!(shoulder.swing, [80_f32, 60.0].map(|degrees| Motion::Limited(degrees.to_radians())));
    assert!((shoulder.twist_centre.to_degrees() - 7.5).abs() < 1e-4);
    assert_eq!(shoulder.target_spin.y, 90_f32.to_radians());
    assert_eq!(presets[0].bodies[0].1.control, None);
    assert_eq!(presets[0].joints[0].1.settings.friction, 0.2);
    assert_eq!(file.to_texts(sample("v1.rdl")), sample_texts());
}

#[test]
fn the_schemas_declare_just_the_names_that_are_written() {
    let mut one_of_many = RigFile::new(random_rig(0)).with_character("pair.glb");
    (one_of_many.figure, one_of_many.rig.takes_accessories) = (Some("left".into()), true);
    let written: String = (0..50)
        .map(|seed| RigFile::new(random_rig(seed)).to_texts("a.rdl"))
        .chain([sample_texts(), one_of_many.to_texts("a.rdl")])
        .map(|texts| texts.rdl + &texts.rlx)
        .collect();
    let schemas = [include_str!("../../schemas/rdl.xsd"), include_str!("../../schemas/rlx.xsd")].concat();
    for tag in written.split('<').filter(|tag| tag.starts_with(char::is_alphabetic)) {
        let element = tag.split([' ', '>', '/']).next().unwrap();
        assert!(schemas.contains(&format!("element name=\"{element}\"")), "<{element}>");
        for attribute in
            tag.split('"').step_by(2).filter_map(|text| text.strip_suffix('=')?.rsplit(' ').next())
        {
            assert!(schemas.contains(&format!("attribute name=\"{attribute}\"")), "{attribute}");
        }
    }
    for declared in schemas.split("attribute name=\"").skip(1).filter_map(|rest| rest.split('"').next()) {
        assert!(declared == "angles" || written.contains(&format!(" {declared}=")), "{declared}");
    }
}

#[test]
fn one_change_is_one_line_and_comments_stay() {
    let old = sample_texts();
    let mut file = RigFile::from_texts(&old, "a.rdl").unwrap();
    file.rig.bodies[1].mass = 3.0;
    let new = file.to_texts("a.rdl");
    assert_eq!((&new.rdl, &new.rlx), (&old.rdl, &old.rlx.replace("mass=\"2.5\"", "mass=\"3\"")));
    file.rig.presets.clear();
    file.rig.joints.clear();
    assert!(file.to_texts("a.rdl").rlx.contains("from the balcony"));
}

#[test]
fn the_way_to_the_character_is_relative_and_survives_saving_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let (rigs, character) = (folder.path().join("rigs"), folder.path().join("art é/missing hero.glb"));
    fs::create_dir(&rigs).unwrap();
    RigFile::new(random_rig(1)).with_character(character).save(rigs.join("HERO.RDL")).unwrap();
    assert_says(fs::read_to_string(rigs.join("HERO.RDL")).unwrap(), &["file=\"../art é/missing hero.glb\""]);
    let file = RigFile::open(rigs.join("HERO.rlx")).unwrap();
    assert_eq!(file.rig, random_rig(1));
    assert_says(file.to_texts(folder.path().join("b.rdl")).rdl, &["file=\"art é/missing hero.glb\""]);
    assert_eq!(fs::read_dir(rigs).unwrap().count(), 2);
}

#[test]
fn files_as_windows_saves_them_are_the_same_rig() {
    let (folder, texts) = (tempfile::tempdir().unwrap(), sample_texts());
    let path = folder.path().join("a.rdl");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{}", text.replace("UTF-8", "UTF-16")).encode_utf16().flat_map(bytes).collect()
    };
    type Encoding<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encodings: [Encoding; 3] = [
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n").replace("models/", "models\\")).into_bytes(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for encode in encodings {
        fs::write(&path, encode(&texts.rdl)).unwrap();
        fs::write(path.with_extension("rlx"), encode(&texts.rlx)).unwrap();
        assert_eq!(RigFile::open(&path).unwrap().to_texts(&path), texts);
    }
}

#[test]
fn a_rig_goes_on_another_character_by_the_names_of_its_bones() {
    let mannequin = Character::mannequin();
    let rig = Rig::fit(&mannequin, &FitOptions::default()).unwrap();
    assert_eq!(rig.on(&mannequin).unwrap(), rig);

    let mut other = mannequin.clone();
    for bone in &mut other.skeleton.bones {
        bone.name = format!("mixamorig:{}", bone.name);
        bone.rest.translation *= 1.1;
    }
    other.skeleton.bones.push(throng::character::Bone::new("cape", Some(0), other.skeleton.bones[1].rest));
    let moved = rig.on(&other).unwrap();
    for (old, new) in rig.bodies.iter().zip(&moved.bodies) {
        assert_eq!((format!("mixamorig:{}", old.bone), &old.colliders), (new.bone.clone(), &new.colliders));
        assert!(new.rest.position.distance(1.1 * old.rest.position) < 1e-4);
    }
    for joint in &moved.joints {
        let anchor = |body: usize, frame| (moved.bodies[body].rest * frame).position;
        assert!(
            anchor(joint.parent, joint.parent_frame).distance(anchor(joint.child, joint.child_frame)) < 1e-4
        );
    }

    let (mut renamed, last) = (mannequin.clone(), &rig.bodies.last().unwrap().bone);
    let bone = renamed.skeleton.bone_index(last).unwrap();
    renamed.skeleton.bones[bone].name.push('2');
    assert_says(rig.on(&renamed).unwrap_err(), &[&format!("`{last}` (it has `{last}2`)")]);
    assert_eq!((rig.missing_bones(&renamed), &rig.on_matching_bones(&renamed)), (vec![last.as_str()], &rig));
}

#[test]
fn a_save_that_fails_leaves_both_files_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rdl");
    RigFile::new(random_rig(1)).save(&path).unwrap();
    let mut broken = RigFile::new(random_rig(2));
    broken.rig.bodies[0].mass = f32::NAN;
    assert_says(broken.save(&path).unwrap_err(), &["a.rdl", "cannot be saved", "mass is NaN"]);
    assert_eq!(RigFile::open(&path).unwrap().rig, random_rig(1));

    let old = fs::read(&path).unwrap();
    fs::remove_file(path.with_extension("rlx")).unwrap();
    fs::create_dir(path.with_extension("rlx")).unwrap();
    assert_says(RigFile::new(random_rig(2)).save(&path).unwrap_err(), &["a.rlx", "cannot be written"]);
    assert_eq!(fs::read(&path).unwrap(), old);
    assert_says(broken.save(Path::new("a.txt")).unwrap_err(), &["must end in .rdl or .rlx"]);
}

#[test]
fn a_save_that_was_killed_between_its_two_files_opens_as_the_new_rig() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rdl");
    RigFile::new(random_rig(1)).save(&path).unwrap();
    let RigTexts { rdl, rlx } = RigFile::new(random_rig(2)).to_texts(&path);
    fs::write(path.with_extension("rdl-saving"), format!("{rdl}\0{rlx}")).unwrap();
    fs::write(&path, rdl).unwrap();
    let file = RigFile::open(path.with_extension("rlx")).unwrap();
    assert_says(&file.warnings[0], &["interrupted"]);
    file.save(&path).unwrap();
    assert_eq!(
        (RigFile::open(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (RigFile::new(random_rig(2)), 2)
    );
}

#[test]
fn any_name_comes_back_from_well_formed_xml() {
    use proptest::strategy::{Strategy, ValueTree};

    const PARTS: [&str; 12] =
        ["\0", "\u{1}", "\u{1b}", "\t", "\r\n", "\u{85}", "\u{ffff}", "_", "_x0001", "x005F_", "<&\"", "é"];
    let (folder, mut runner) =
        (tempfile::tempdir().unwrap(), proptest::test_runner::TestRunner::deterministic());
    let names = proptest::collection::vec(proptest::sample::select(&PARTS[..]), 1..6);
    for _ in 0..60 {
        let name = format!("a{}", names.new_tree(&mut runner).unwrap().current().concat());
        let (mut rig, [rdl, rlx, xml]) =
            (Rig::reference(), ["a.rdl", "a.rlx", "a.xml"].map(|it| folder.path().join(it)));
        rig.bodies[0].bone.clone_from(&name);
        rig.export(None, &xml).unwrap();
        RigFile::new(rig).save(&rdl).unwrap();
        assert_eq!(RigFile::open(&rdl).unwrap().rig.bodies[0].bone, name);
        assert_eq!(Rig::import(&xml, &Default::default()).unwrap().1.unwrap().bodies[0].bone, name);
        for text in [rdl, rlx, xml].map(|path| fs::read_to_string(path).unwrap()) {
            let forbidden = ["\0", "\u{1}", "\u{1b}", "\u{ffff}", "&#0;", "&#1;", "&#27;"];
            assert!(!forbidden.iter().any(|letter| text.contains(letter)), "{name:?}");
        }
    }
    let RigTexts { rdl, rlx } = sample_texts();
    let [rdl, rlx] = [rdl, rlx].map(|text| text.replace("&amp;", "&#1;"));
    assert_eq!(
        RigFile::from_texts(&RigTexts { rdl, rlx }, "a.rdl").unwrap().rig.bodies[2].bone,
        "hand \u{1} glove"
    );
}
