//! Clips from one skeleton, made into ordinary clips of another.

mod bone_names;
mod comparison;
mod copy;
mod footing;
mod key_times;
mod matching;
mod plausibility;
mod roles;
mod transfer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::anatomy::Anatomy;
use super::names::{listed, unique_names};
use super::prepare::Purpose;
use super::{Channel, Character, Clip, LoadOptions, Property, Skeleton};
use crate::error::{Error, Result, find_by_name};
use crate::io::Inputs;
use comparison::RestComparison;
use footing::Footing;
use matching::{Matching, Pair};
use transfer::Transfer;

/// A channel that stays this near to a value is taken to hold it: rounding, not motion.
const STILL: f32 = 1e-5;

/// For the name of a bone in a file of clips, the name of the character's bone that it moves.
pub type BoneMap = BTreeMap<String, String>;

impl Character {
    /// Adds the clips of each file, as [`Self::add_clips`] does. Clips whose names clash, with the character's
    /// or with each other's, are all named after their files. On an error the character is unchanged.
    pub fn add_clip_files(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        self.add_clip_files_with(paths, &BoneMap::new())
    }

    /// The same with some bones matched by hand. It is an error if a name is in none of the skeletons.
    pub fn add_clip_files_with(
        &mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        bone_map: &BoneMap,
    ) -> Result<()> {
        let load = |path: &Path| {
            Self::load_for(path, &LoadOptions::default(), Purpose::Clips).map(|from| (path.to_owned(), from))
        };
        let (sources, inputs): (Vec<(PathBuf, Self)>, Inputs) =
            Inputs::record(|| paths.into_iter().map(|path| load(path.as_ref())).collect())?;
        for (source, target) in bone_map {
            let offered = sources.iter().flat_map(|(_, from)| &from.skeleton.bones).map(|bone| &*bone.name);
            let found = find_by_name("animated bone", source, offered).and(self.skeleton.bone_index(target));
            found.map_err(|error| error.at("the bone map"))?;
        }
        let anatomy = sources.first().and_then(|_| anatomy_of(self));
        let convert = |(path, from): &(PathBuf, Self)| {
            let pair = |(source, target): (&String, &String)| {
                Some([from.skeleton.bone_index(source).ok()?, self.skeleton.bone_index(target).ok()?])
            };
            let chosen: Vec<Pair> = bone_map.iter().filter_map(pair).collect();
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            Converted::new(from, (self, anatomy.as_ref()), &chosen, &stem)
                .map_err(|error| error.in_file(path))
        };
        let files = sources.iter().map(convert).collect::<Result<Vec<Converted>>>()?;
        self.inputs = inputs.with(&self.inputs);
        self.append_clips(files);
        Ok(())
    }

    /// Adds another character's clips, corrected for its units, bone axes, rest pose, facing and hip height.
    ///
    /// A clip whose name is taken is named `file_stem`, or `file_stem_name` if `from` has several. Bones that
    /// move but have no match are named in [`Self::warnings`]. It is an error if no animated bone has a match.
    pub fn add_clips(&mut self, from: &Self, file_stem: &str) -> Result<()> {
        let converted = Converted::new(from, (self, anatomy_of(self).as_ref()), &[], file_stem)?;
        self.append_clips(vec![converted]);
        Ok(())
    }

    /// For each bone of another character, the one of its own that a clip of that bone would move.
    #[cfg(feature = "cli")]
    pub(crate) fn counterparts(&self, other: &Self) -> Vec<Option<usize>> {
        let anatomies = [other, self].map(anatomy_of);
        Matching::new([&other.skeleton, &self.skeleton], anatomies.each_ref().map(Option::as_ref), &[])
            .target_of
    }

    /// Adds another's clips if this is a humanoid, and returns whether it is.
    pub(super) fn add_clips_to_humanoid(&mut self, from: &Self) -> bool {
        let anatomy = anatomy_of(self).filter(|anatomy| anatomy.humanoid.is_some());
        let converted =
            anatomy.and_then(|anatomy| Converted::new(from, (self, Some(&anatomy)), &[], "built_in").ok());
        converted.map(|converted| self.append_clips(vec![converted])).is_some()
    }

    fn append_clips(&mut self, files: Vec<Converted>) {
        let mut offered: Vec<&str> = self
            .clips
            .iter()
            .chain(files.iter().flat_map(|file| &file.clips))
            .map(|clip| &*clip.name)
            .collect();
        offered.sort_unstable();
        let clashes =
            |name: &str| offered.get(offered.partition_point(|&other| other < name) + 1) == Some(&name);
        let added =
            files.iter().flat_map(|file| file.clips.iter().map(move |clip| (file, clip.name.as_str())));
        let added = added.map(|(file, name)| match (clashes(name), file.clips.len()) {
            (false, _) if !name.is_empty() => (Some(name), String::new()),
            (true, 2..) if !name.is_empty() => (None, format!("{}_{name}", file.stem)),
            _ => (None, file.stem.clone()),
        });
        let own = self.clips.iter().map(|clip| (Some(clip.name.as_str()), String::new()));
        let mut names = unique_names(own.chain(added)).into_iter().skip(self.clips.len());
        for file in files {
            self.clips
                .extend(file.clips.into_iter().zip(&mut names).map(|(clip, name)| Clip { name, ..clip }));
            self.warnings.extend(file.warnings);
        }
    }
}

/// One file's clips on the receiving skeleton, still under their own names.
struct Converted {
    stem: String,
    clips: Vec<Clip>,
    warnings: Vec<String>,
}

impl Converted {
    fn new(
        from: &Character,
        (to, anatomy): (&Character, Option<&Anatomy>),
        chosen: &[Pair],
        stem: &str,
    ) -> Result<Self> {
        let (source, target) = (&from.skeleton, &to.skeleton);
        let channels = || from.clips.iter().flat_map(|clip| &clip.channels);
        if channels().next().is_none() {
            return Err(Error::input(format!("`{stem}` has no clip that moves a bone")));
        }
        let own_anatomy = anatomy_of(from);
        let anatomies = [own_anatomy.as_ref(), anatomy];
        let matching = Matching::new([source, target], anatomies, chosen);
        if channels().all(|channel| matching.target_of[channel.bone].is_none()) {
            return Err(Error::input(format!(
                "no animated bone of `{stem}` matches one of the character's: it animates {}, and the character has {}; \
                 a `bone_map` can match them",
                bone_list(source, channels().map(|channel| channel.bone)),
                bone_list(target, 0..target.bones.len())
            )));
        }
        // What a bone does to a matched one below it is carried over with that.
        let mut is_carried_over = vec![false; source.bones.len()];
        matching
            .pairs()
            .flat_map(|[bone, _]| source.path_to_root(bone))
            .for_each(|bone| is_carried_over[bone] = true);
        let unmatched =
            channels().filter(|channel| !is_carried_over[channel.bone] && !stays_at_rest(channel, source));
        let unmatched = bone_list(source, unmatched.map(|channel| channel.bone));
        let warning = (!unmatched.is_empty()).then(|| {
            format!("the clips of `{stem}` move bones that match none of the character's: {unmatched}")
        });

        let comparison = RestComparison::new(from, to, &matching);
        let footing = Footing::new(anatomies, &matching, &comparison);
        let clips: Vec<Clip> = if copy::is_same_rig(from, target, &matching, &comparison) {
            from.clips.iter().map(|clip| copy::copied(clip, source, target, &matching)).collect()
        } else {
            Transfer::new(source, target, &matching, &comparison, footing.as_ref()).clips(&from.clips)?
        };
        let faults = plausibility::faults([from, to], &clips, anatomies, &matching);
        let faults = faults.into_iter().map(|fault| format!("the clips of `{stem}` {fault}"));
        Ok(Self { stem: stem.to_owned(), clips, warnings: warning.into_iter().chain(faults).collect() })
    }
}

/// A character that was built in code may not be sound enough to have one.
fn anatomy_of(character: &Character) -> Option<Anatomy> {
    Anatomy::best(character, &super::checked_rest(character).ok()?)
}

fn bone_list(skeleton: &Skeleton, bones: impl Iterator<Item = usize>) -> String {
    let bones: std::collections::BTreeSet<usize> = bones.collect();
    listed(&bones.into_iter().map(|bone| &skeleton.bones[bone].name).collect::<Vec<_>>())
}

fn stays_at_rest(channel: &Channel, skeleton: &Skeleton) -> bool {
    let rest = skeleton.bones[channel.bone].rest.get(channel.property);
    let tolerance = STILL * rest.length().max(1.0);
    channel.times.iter().map(|&time| channel.sample(time)).all(|value| {
        value.abs_diff_eq(rest, tolerance)
            || channel.property == Property::Rotation && value.abs_diff_eq(-rest, tolerance)
    })
}
