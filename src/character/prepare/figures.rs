//! A file with several skeletons: clothes on a copy of one, or several figures.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Affine3A, Vec3};

use super::Purpose;
use super::standing::Standing;
use crate::character::markers::bounds;
use crate::character::{Character, Mesh, Transform, listed};
use crate::error::{Error, Result, check_range, find_by_name};

/// Skeletons are each compared with the others.
const MAX_SKELETONS: usize = 256;
/// A copy of a skeleton has twins for this share of its skinned bones.
const TWINNED: f32 = 0.6;
/// A skin that is on this share of a figure's skinned bones is a whole body, and not clothing.
const WHOLE: f32 = 0.9;
/// As fractions of a figure's size: two joints are in one place, and two skeletons stand on one spot.
const SAME_PLACE: f32 = 0.01;
const SAME_SPOT: f32 = 0.2;

/// The joints that skins tie together, and all that hangs from them.
#[derive(Default)]
struct Armature {
    bones: Vec<usize>,
    weighted: BTreeSet<usize>,
    /// The largest first.
    meshes: Vec<usize>,
}

/// Leaves one figure with its clothes, and returns false if it has left several.
pub(super) fn choose(character: &mut Character, name: Option<&str>, purpose: Purpose) -> Result<bool> {
    let armatures = armatures(character);
    if armatures.len() < 2 && name.is_none() {
        return Ok(true);
    }
    check_range("the number of skeletons", armatures.len(), 0..=MAX_SKELETONS)?;
    let (rest, names) = (character.skeleton.rest_in_model_space(), original_names(character, &armatures));
    let mut is_kept = vec![true; rest.len()];
    // Each armature's figure, which may be itself.
    let mut owners: Vec<Option<usize>> = Vec::new();
    for (index, armature) in armatures.iter().enumerate() {
        let compare = |figure: usize| (figure, Likeness::new(armature, &armatures[figure], &rest, &names));
        let figures = (0..index).filter(|&other| owners[other] == Some(other));
        let likenesses: Vec<(usize, Likeness)> = figures.map(compare).collect();
        if let Some((figure, likeness)) = likenesses.iter().find(|(_, likeness)| likeness.is_clothing()) {
            likeness.merge(character, armature, &rest);
            likeness.twins.keys().for_each(|&copy| is_kept[copy] = false);
            owners.push(Some(*figure));
        } else {
            let is_alike = likenesses.iter().any(|(_, likeness)| likeness.is_copy && likeness.is_whole);
            owners.push((index == 0 || is_alike || is_humanoid(character, armature)).then_some(index));
        }
    }

    let figures: Vec<usize> = (0..owners.len()).filter(|&index| owners[index] == Some(index)).collect();
    let called: Vec<String> =
        figures.iter().map(|&figure| character.meshes[armatures[figure].meshes[0]].name.clone()).collect();
    let several = || format!("holds {} figures: {}", called.len(), listed(&called));
    let chosen = match (name, purpose) {
        (Some(name), _) => figures[named(character, &armatures, &figures, &called, name)?],
        (None, _) if figures.len() == 1 || purpose == Purpose::Clips => figures[0],
        (None, Purpose::Listing) => {
            character.warnings.push(format!("it {}", several()));
            return Ok(false);
        }
        (None, _) => {
            return Err(Error::input(format!(
                "{}; choose one with --figure (scene key `figure`)",
                several()
            )));
        }
    };
    let place = |armature: usize| rest[armatures[armature].bones[0]].translation;
    for (index, armature) in armatures.iter().enumerate() {
        let distance = |&figure: &usize| place(figure).distance(place(index));
        let nearest = figures.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if owners[index].or(nearest) != Some(chosen) {
            armature.bones.iter().for_each(|&bone| is_kept[bone] = false);
        }
    }
    keep(character, &armatures, is_kept, &names);
    Ok(true)
}

/// A figure answers to its largest mesh, and to any other mesh or node that is only its own.
fn named(
    character: &Character,
    armatures: &[Armature],
    figures: &[usize],
    called: &[String],
    name: &str,
) -> Result<usize> {
    let answers = |&place: &usize| {
        let (armature, skeleton) = (&armatures[figures[place]], &character.skeleton);
        armature.meshes.iter().any(|&mesh| character.meshes[mesh].name == name)
            || skeleton.path_to_root(armature.bones[0]).any(|bone| skeleton.bones[bone].name == name)
    };
    match (0..figures.len()).filter(answers).collect::<Vec<usize>>()[..] {
        [only] => Ok(only),
        _ => find_by_name("figure", name, called.iter().map(String::as_str)),
    }
}

/// The animated ones first, and then those with the most skinned bones.
fn armatures(character: &Character) -> Vec<Armature> {
    let bones = &character.skeleton.bones;
    let skins = || character.meshes.iter().filter(|mesh| !mesh.rigid);
    // Each bone's highest joint, which then becomes the first of all those that share a skin.
    let mut tops: Vec<Option<usize>> = vec![None; bones.len()];
    skins().flat_map(|mesh| &mesh.bindings).for_each(|&(bone, _)| tops[bone] = Some(bone));
    for (index, bone) in bones.iter().enumerate() {
        tops[index] = bone.parent.and_then(|parent| tops[parent]).or(tops[index]);
    }
    for skin in skins() {
        let shared: BTreeSet<usize> = skin.bindings.iter().filter_map(|&(bone, _)| tops[bone]).collect();
        if shared.len() > 1 {
            let joined = tops.iter_mut().filter(|top| top.is_some_and(|top| shared.contains(&top)));
            joined.for_each(|top| *top = shared.first().copied());
        }
    }
    let mut by_top: BTreeMap<usize, Armature> = BTreeMap::new();
    for (bone, top) in tops.iter().enumerate().filter_map(|(bone, &top)| Some((bone, top?))) {
        by_top.entry(top).or_default().bones.push(bone);
    }
    for (index, mesh) in character.meshes.iter().enumerate() {
        if let Some(top) = mesh.bindings.first().and_then(|&(bone, _)| tops[bone]) {
            let armature = by_top.entry(top).or_default();
            armature.meshes.push(index);
            armature.weighted.extend(mesh.weighted_bones());
        }
    }
    let channels = character.clips.iter().flat_map(|clip| &clip.channels);
    let animated: BTreeSet<usize> = channels.filter_map(|channel| tops[channel.bone]).collect();
    let mut armatures: Vec<(usize, Armature)> = by_top.into_iter().collect();
    let most = armatures.iter().map(|(_, armature)| armature.weighted.len()).max().unwrap_or(0);
    armatures.sort_by_key(|(top, own)| {
        let is_body = own.weighted.len() as f32 >= WHOLE * most as f32;
        Reverse((is_body && animated.contains(top), own.weighted.len()))
    });
    let by_size = |(_, mut armature): (usize, Armature)| {
        armature.meshes.sort_by_key(|&mesh| Reverse(character.meshes[mesh].triangles.len()));
        armature
    };
    armatures.into_iter().map(by_size).collect()
}

/// Each bone's name, less the `_2` or `.001` that tells it from a bone of another armature.
fn original_names(character: &Character, armatures: &[Armature]) -> Vec<String> {
    let bones = &character.skeleton.bones;
    let mut names: Vec<String> = bones.iter().map(|bone| bone.name.clone()).collect();
    let members =
        || (0..).zip(armatures).flat_map(|(own, all)| all.bones.iter().map(move |&bone| (bone, own)));
    let homes: HashMap<&str, usize> = members().map(|(bone, own)| (bones[bone].name.as_str(), own)).collect();
    for (bone, own) in members() {
        let numbered =
            bones[bone].name.rsplit_once(['_', '.']).filter(|split| split.1.parse::<u32>().is_ok());
        if let Some((stem, _)) = numbered.filter(|(stem, _)| homes.get(stem).is_some_and(|&home| home != own))
        {
            names[bone] = stem.to_owned();
        }
    }
    names
}

fn is_humanoid(character: &Character, armature: &Armature) -> bool {
    let meshes: Vec<Mesh> = armature.meshes.iter().map(|&mesh| character.meshes[mesh].clone()).collect();
    let alone = Character { skeleton: character.skeleton.clone(), meshes, ..Character::default() };
    Standing::at_rest(&alone).is_some_and(|standing| {
        let is_its_own = |part: &(usize, _, _)| armature.weighted.contains(&part.0);
        2 * standing.humanoid.parts.iter().filter(|part| is_its_own(part)).count()
            > standing.humanoid.parts.len()
    })
}

/// How an armature compares with a figure's.
struct Likeness {
    /// For those of its bones that have one, the figure's bone of that name, or else in that place.
    twins: BTreeMap<usize, usize>,
    is_copy: bool,
    is_whole: bool,
    is_on_the_spot: bool,
    /// Whether all twins are in one place.
    is_aligned: bool,
}

impl Likeness {
    fn new(own: &Armature, figure: &Armature, rest: &[Affine3A], names: &[String]) -> Self {
        let origin = |bone: usize| Vec3::from(rest[bone].translation);
        let [low, high] = bounds(figure.bones.iter().map(|&bone| origin(bone)));
        let apart = |a: usize, b: usize| origin(a).distance(origin(b)) / low.distance(high);
        let by_name: HashMap<&str, usize> = figure.bones.iter().map(|&bone| (&*names[bone], bone)).collect();
        let by_place = |bone: usize| {
            let others = figure.weighted.iter().copied().filter(|&other| apart(bone, other) < SAME_PLACE);
            others.min_by(|&a, &b| apart(bone, a).total_cmp(&apart(bone, b)))
        };
        let twin =
            |&bone: &usize| Some((bone, by_name.get(&*names[bone]).copied().or_else(|| by_place(bone))?));
        let twins: BTreeMap<usize, usize> = own.bones.iter().filter_map(twin).collect();
        let covered: BTreeSet<usize> =
            own.weighted.iter().filter_map(|bone| twins.get(bone).copied()).collect();
        Self {
            is_copy: twins.len() > 2
                && covered.len() as f32 >= TWINNED * own.weighted.len().min(twins.len()) as f32,
            is_whole: covered.intersection(&figure.weighted).count() as f32
                >= WHOLE * figure.weighted.len() as f32,
            is_on_the_spot: twins.iter().any(|(&copy, &twin)| apart(copy, twin) < SAME_SPOT),
            is_aligned: twins.iter().all(|(&copy, &twin)| apart(copy, twin) < SAME_PLACE),
            twins,
        }
    }

    fn is_clothing(&self) -> bool {
        self.is_copy && self.is_on_the_spot && !self.is_whole
    }

    /// Hangs the copy's meshes, and the bones that only it has, from the twins. A copy that was saved in another pose is
    /// taken to have the same axes.
    fn merge(&self, character: &mut Character, copy: &Armature, rest: &[Affine3A]) {
        let onto = |bone: usize| {
            let twin = *self.twins.get(&bone)?;
            let change = Some(rest[twin].inverse() * rest[bone])
                .filter(|change| self.is_aligned && change.is_finite());
            Some((twin, change.unwrap_or(Affine3A::IDENTITY)))
        };
        for &mesh in &copy.meshes {
            for binding in &mut character.meshes[mesh].bindings {
                *binding = onto(binding.0).map_or(*binding, |(twin, change)| (twin, change * binding.1));
            }
        }
        for &bone in &copy.bones {
            let bone = &mut character.skeleton.bones[bone];
            if let Some((twin, change)) = bone.parent.and_then(onto) {
                bone.parent = Some(twin);
                bone.rest = Transform::from_affine_like(change * bone.rest.to_affine(), bone.rest.scale);
            }
        }
    }
}

/// Also drops the nodes that only held what is dropped, and gives bones their own names back.
fn keep(character: &mut Character, armatures: &[Armature], mut is_kept: Vec<bool>, names: &[String]) {
    let skeleton = &character.skeleton;
    let members = || armatures.iter().flat_map(|armature| &armature.bones).copied();
    let survivors: Vec<usize> = members().filter(|&bone| is_kept[bone]).collect();
    let tops = armatures.iter().map(|armature| armature.bones[0]);
    tops.flat_map(|top| skeleton.path_to_root(top).skip(1)).for_each(|holder| is_kept[holder] = false);
    for bone in survivors {
        skeleton.path_to_root(bone).skip(1).any(|above| std::mem::replace(&mut is_kept[above], true));
    }
    let kept = (0..is_kept.len()).filter(|&bone| is_kept[bone]);
    let mut taken: BTreeSet<String> = kept.clone().map(|bone| skeleton.bones[bone].name.clone()).collect();
    let renamed: BTreeMap<String, &String> = (kept.filter(|&bone| taken.insert(names[bone].clone())))
        .map(|bone| (skeleton.bones[bone].name.clone(), &names[bone]))
        .collect();
    character.keep_bones(&is_kept);
    let of_bones = character.skeleton.bones.iter_mut().map(|bone| &mut bone.name);
    for name in of_bones.chain(character.markers.iter_mut().map(|marker| &mut marker.bone)) {
        renamed.get(name).into_iter().for_each(|&original| name.clone_from(original));
    }
}
