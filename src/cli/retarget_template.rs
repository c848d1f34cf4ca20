//! Retargets a built-in scene to another character, keeping its comments.

use crate::character::Character;
use crate::rig::{MANNEQUIN, RiggedCharacter};

/// Other words for the mannequin's clips, in order of preference.
const CLIP_WORDS: [(&str, &[&str]); 4] = [
    ("idle", &["idle", "stand", "survey"]),
    ("walk", &["walk"]),
    ("run", &["run", "jog", "sprint", "gallop", "walk"]),
    ("death", &["death", "die", "dead"]),
];

/// Keys that are refused in a crowd with no clip.
const CLIP_KEYS: [&str; 5] = ["clip_time", "phase", "vary.phase", "clip_speed", "loop"];

/// Returns the text with `actor` in the mannequin's place, and what could not be carried over.
pub(super) fn retarget_template(
    template: &str,
    path: &str,
    actor: &RiggedCharacter,
) -> (String, Vec<String>) {
    let mut retargeter = Retargeter::new(path, actor);
    let mut tables: Vec<Vec<&str>> = vec![Vec::new()];
    for line in template.lines() {
        if line.starts_with('[') {
            tables.push(Vec::new());
        }
        tables.last_mut().into_iter().for_each(|table| table.push(line));
    }
    let text = tables.iter().flat_map(|table| retargeter.table(table)).map(|line| line + "\n").collect();
    (text, retargeter.warnings)
}

struct Retargeter<'a> {
    path: &'a str,
    actor: &'a RiggedCharacter,
    /// Each of the mannequin's bones, and the actor's body that stands for it.
    bones: Vec<(String, Option<&'a str>)>,
    has_lost_clip: bool,
    warnings: Vec<String>,
}

impl<'a> Retargeter<'a> {
    fn new(path: &'a str, actor: &'a RiggedCharacter) -> Self {
        let mannequin = Character::mannequin();
        let matches = actor.character.counterparts(&mannequin.skeleton);
        let bones = mannequin.skeleton.bones.into_iter().zip(matches);
        let bones = bones.map(|(bone, own)| (bone.name, own.and_then(|own| actor.body_that_moves(own))));
        Self { path, actor, bones: bones.collect(), has_lost_clip: false, warnings: Vec::new() }
    }

    /// A line that cannot be retargeted is commented out: alone in a crowd, and with its whole table elsewhere.
    fn table(&mut self, lines: &[&str]) -> Vec<String> {
        let header = lines.first().copied().unwrap_or_default();
        let is_crowd = header.starts_with("[[crowd]]") || header.starts_with("[crowd.");
        self.has_lost_clip &= !header.starts_with("[[crowd]]");
        let rewritten: Vec<(String, bool)> = lines.iter().map(|line| self.line(line, is_crowd)).collect();
        // Bounds that were measured for the mannequin are only a starting point for another character.
        let is_lost =
            header.starts_with("[expect]") || !is_crowd && rewritten.iter().any(|(_, is_usable)| !is_usable);
        let finish = |(line, is_usable): (String, bool)| {
            let is_kept = line.is_empty() || line.starts_with('#') || is_usable && !is_lost;
            if is_kept { line } else { format!("# {line}") }
        };
        rewritten.into_iter().map(finish).collect()
    }

    /// The line with the actor's names, and whether it has them all.
    fn line(&mut self, line: &str, is_in_crowd: bool) -> (String, bool) {
        if line.starts_with('#') {
            return (line.to_owned(), true);
        }
        let key = line.split('=').next().unwrap_or_default().trim();
        let mut is_usable = !(is_in_crowd && self.has_lost_clip && CLIP_KEYS.contains(&key));
        let mut rewritten = String::new();
        for (index, part) in line.split('"').enumerate() {
            if index % 2 == 0 {
                rewritten += part;
                continue;
            }
            let counterpart = self.counterpart(part);
            rewritten += &toml::Value::from(counterpart.unwrap_or(part)).to_string();
            if counterpart.is_none() {
                is_usable = false;
                let path = self.path;
                let warning = format!(
                    "{path} has nothing like the mannequin's `{part}`, so what needs it is commented out"
                );
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
        self.has_lost_clip |= is_in_crowd && key == "clip" && !is_usable;
        (rewritten, is_usable)
    }

    /// The replacement for a quoted word of a template. Only the mannequin, its clips and its bones are replaced.
    fn counterpart<'w>(&self, word: &'w str) -> Option<&'w str>
    where
        'a: 'w,
    {
        if let Some((_, words)) = CLIP_WORDS.iter().find(|(clip, _)| *clip == word) {
            let clips = self.actor.character.clips.iter().filter(|clip| clip.duration() > 0.0);
            let plainest = |word: &&str| {
                let names = clips.clone().map(|clip| clip.name.as_str());
                names.filter(|name| name.to_lowercase().contains(word)).min_by_key(|name| name.len())
            };
            return words.iter().find_map(plainest);
        }
        match self.bones.iter().find(|(bone, _)| bone == word) {
            Some(&(_, body)) => body,
            None => Some(if word == MANNEQUIN { self.path } else { word }),
        }
    }
}
