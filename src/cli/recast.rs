//! Rewrites a built-in scene for another character, keeping its comments.

use crate::scene::cast::{Actor, MANNEQUIN};

/// Other words for the mannequin's clips, in order of preference.
const CLIP_WORDS: [(&str, &[&str]); 4] = [
    ("idle", &["idle", "stand", "survey"]),
    ("walk", &["walk"]),
    ("run", &["run", "jog", "sprint", "gallop", "walk"]),
    ("death", &["death", "die", "dead"]),
];

/// Keys that are refused in a crowd with no clip.
const CLIP_KEYS: [&str; 3] = ["clip_time", "phase", "vary.phase"];

/// Returns the text with `actor` in the mannequin's place, and what could not be carried over.
pub(super) fn recast(template: &str, path: &str, actor: &Actor) -> (String, Vec<String>) {
    let mut warnings: Vec<String> = Vec::new();
    let mut is_in_expect = false;
    let mut has_lost_clip = false;
    let mut rewrite = |line: &str| -> String {
        if line.starts_with('[') {
            is_in_expect = line.starts_with("[expect]");
        }
        has_lost_clip &= !line.starts_with("[[");
        // Bounds that were measured for the mannequin are only a starting point for another character.
        if is_in_expect && !line.is_empty() && !line.starts_with('#') {
            return format!("# {line}");
        }
        let key = line.split('=').next().unwrap_or_default().trim();
        let mut is_usable = !(has_lost_clip && CLIP_KEYS.contains(&key));
        let replace = |(index, part): (usize, &str)| -> String {
            if index % 2 == 0 {
                return part.to_owned();
            }
            let counterpart = if part == MANNEQUIN { Some(path) } else { counterpart(part, actor) };
            if counterpart.is_none() && !line.starts_with('#') {
                warnings.push(format!("{path} has nothing like the mannequin's `{part}`, so a line that needs it is commented out"));
                is_usable = false;
            }
            toml::Value::from(counterpart.unwrap_or(part)).to_string()
        };
        let rewritten: String = line.split('"').enumerate().map(replace).collect();
        has_lost_clip |= key == "clip" && !is_usable;
        if is_usable { rewritten } else { format!("# {rewritten}") }
    };
    let text = template.lines().map(|line| rewrite(line) + "\n").collect();
    warnings.dedup();
    (text, warnings)
}

/// What stands for a quoted word of a template. Only the mannequin's clips need one of their own.
fn counterpart<'a>(word: &'a str, actor: &'a Actor) -> Option<&'a str> {
    if let Some((_, words)) = CLIP_WORDS.iter().find(|(clip, _)| *clip == word) {
        let clips = || {
            actor.character.clips.iter().filter(|clip| clip.duration() > 0.0).map(|clip| clip.name.as_str())
        };
        let plainest = |word: &&str| {
            clips().filter(|name| name.to_lowercase().contains(word)).min_by_key(|name| name.len())
        };
        return words.iter().find_map(plainest);
    }
    Some(word)
}
