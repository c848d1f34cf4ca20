//! Retargets a built-in scene to another character, keeping its comments.

use crate::character::{Character, Gait, UsualClip};
use crate::rig::{MANNEQUIN, RiggedCharacter};
use crate::sim::Stature;
use crate::sim::layout::HUMAN_SIZE;

const USUAL_CLIPS: [UsualClip; 4] = [UsualClip::Idle, UsualClip::Walk, UsualClip::Run, UsualClip::Death];

/// A slower clip, in m/s, stays where it is.
const SLOWEST_GAIT: f32 = 0.2;

const WIDEST_PERSON: f32 = 0.6;

/// Keys that are refused in a crowd with no clip.
const CLIP_KEYS: [&str; 6] = ["clip_time", "phase", "vary.phase", "clip_speed", "vary.clip_speed", "loop"];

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
    gaits: Vec<Gait>,
    has_lost_clip: bool,
    warnings: Vec<String>,
}

impl<'a> Retargeter<'a> {
    fn new(path: &'a str, actor: &'a RiggedCharacter) -> Self {
        let mannequin = Character::mannequin();
        let matches = actor.character.counterparts(&mannequin);
        let bones = mannequin.skeleton.bones.into_iter().zip(matches);
        let bones = bones.map(|(bone, own)| (bone.name, own.and_then(|own| actor.body_that_moves(own))));
        let gaits = actor.character.gaits();
        Self { path, actor, bones: bones.collect(), gaits, has_lost_clip: false, warnings: Vec::new() }
    }

    /// A line that cannot be retargeted is commented out: alone in a crowd, and with its whole table elsewhere.
    fn table(&mut self, lines: &[&str]) -> Vec<String> {
        let header = lines.first().copied().unwrap_or_default();
        let is_crowd = header.starts_with("[[crowd]]") || header.starts_with("[crowd.");
        self.has_lost_clip &= !header.starts_with("[[crowd]]");
        let mut rewritten: Vec<(String, bool)> = lines.iter().map(|line| self.line(line, is_crowd)).collect();
        if header.starts_with("[[crowd]]") {
            self.adapt_crowd(&mut rewritten);
        }
        // Bounds that were measured for the mannequin are only a starting point for another character.
        let is_lost =
            header.starts_with("[expect]") || !is_crowd && rewritten.iter().any(|(_, is_usable)| !is_usable);
        let finish = |(line, is_usable): (String, bool)| {
            let is_kept = line.is_empty() || line.starts_with('#') || is_usable && !is_lost;
            if is_kept { line } else { format!("# {line}") }
        };
        rewritten.into_iter().map(finish).collect()
    }

    /// Says how its character is read, and gives it the speed that suits its clip and a size that suits the scene.
    fn adapt_crowd(&self, lines: &mut Vec<(String, bool)>) {
        let find = |key: &str| lines.iter().position(|(line, _)| line.starts_with(&format!("{key} = ")));
        let text_of = |key: &str| {
            let table: toml::Table = lines[find(key)?].0.parse().ok()?;
            table[key].as_str().map(str::to_owned)
        };
        let gait =
            text_of("clip").and_then(|clip| self.gaits.get(self.actor.character.clip_index(&clip).ok()?));
        let follows_clip = text_of("mode").is_some_and(|mode| mode != "limp");
        let (speed, character, height) = (find("speed"), find("character"), find("height"));
        if let Some((at, gait)) = speed.zip(gait).filter(|_| self.path != MANNEQUIN) {
            if gait.travel_speed > SLOWEST_GAIT && follows_clip {
                lines[at].0 = format!(
                    "{:<32}# the clip travels by itself, at {:.1} m/s",
                    "speed = 0", gait.travel_speed
                );
            } else if gait.stride_speed > SLOWEST_GAIT && height.is_none() {
                // At another height its stride is not the file's.
                lines[at].0 =
                    format!("{:<32}# m/s, the clip's stride", format!("speed = {:.2}", gait.stride_speed));
            }
        }
        let stature = Stature::of(&self.actor.rig);
        let fitting = stature.height * WIDEST_PERSON / (2.0 * stature.radius);
        if let Some(at) = height.filter(|_| fitting < HUMAN_SIZE) {
            lines[at].0 =
                format!("{:<32}# so that it is no wider than a person", format!("height = {fitting:.2}"));
        }
        let file = &self.actor.file;
        let unit_scale = file.unit_scale.map(|scale| format!("unit_scale = {scale}"));
        let figure = file.figure.as_deref().map(|figure| format!("figure = {}", toml::Value::from(figure)));
        let after = character.map_or(1, |at| at + 1);
        lines.splice(after..after, unit_scale.into_iter().chain(figure).map(|line| (line, true)));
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
        if let Some(&usual) = USUAL_CLIPS.iter().find(|usual| usual.words()[0] == word) {
            let character = &self.actor.character;
            return character.usual_clip(usual).map(|clip| character.clips[clip].name.as_str());
        }
        match self.bones.iter().find(|(bone, _)| bone == word) {
            Some(&(_, body)) => body,
            None => Some(if word == MANNEQUIN { self.path } else { word }),
        }
    }
}
