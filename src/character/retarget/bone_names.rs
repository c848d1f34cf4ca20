//! Bone names without the prefixes and conventions of particular exporters.

use crate::character::words;

/// First words that tell of the tool or the rig, not of the bone.
const PREFIXES: [&str; 14] = [
    "mixamorig",
    "def",
    "bip",
    "valve",
    "biped",
    "cc",
    "base",
    "j",
    "b",
    "c",
    "jnt",
    "bn",
    "armature",
    "rig",
];

/// VRM's name for each bone that has a side, and what other conventions call it.
const LIMB_SYNONYMS: [(&str, &[&str]); 8] = [
    ("Shoulder", &["shoulder", "clavicle", "collar"]),
    ("UpperArm", &["upperarm", "uparm", "arm"]),
    ("LowerArm", &["lowerarm", "forearm"]),
    ("Hand", &["hand", "wrist"]),
    ("UpperLeg", &["upperleg", "upleg", "thigh"]),
    ("LowerLeg", &["lowerleg", "leg", "shin", "calf"]),
    ("Foot", &["foot", "ankle"]),
    ("Toes", &["toes", "toe", "toebase", "ball"]),
];
const FINGERS: [(&str, &str); 6] = [
    ("Thumb", "thumb"),
    ("Index", "index"),
    ("Middle", "middle"),
    ("Ring", "ring"),
    ("Little", "little"),
    ("Little", "pinky"),
];

/// Equal for `mixamorig:LeftForeArm`, `DEF-forearm.L` and `forearm_l`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct NormalizedName {
    side: Option<&'static str>,
    letters: String,
    numbers: Vec<u64>,
}

impl NormalizedName {
    pub(super) fn new(name: &str) -> Self {
        let words = words(name);
        let mut words = &words[..];
        while let [first, rest @ ..] = words
            && PREFIXES.contains(&first.as_str())
            && let Some(next) = rest.iter().position(|word| word.parse::<u64>().is_err())
        {
            // With its number, as in `Bip01`.
            words = &rest[next..];
        }
        let mut plain = Self::default();
        for word in words {
            match (word.as_str(), word.parse()) {
                ("l" | "left", _) => plain.side = Some("left"),
                ("r" | "right", _) => plain.side = Some("right"),
                (_, Ok(number)) => plain.numbers.push(number),
                _ => plain.letters.push_str(word),
            }
        }
        // As in `leftfoot`, where nothing marks the end of the first word.
        if let Some(side) = ["left", "right"].into_iter().find(|side| plain.letters.starts_with(side)) {
            (plain.side, plain.letters) = (Some(side), plain.letters.split_off(side.len()));
        }
        plain
    }

    /// The VRM 1 bone that the name stands for. Spine bones have none; they are matched by order.
    pub(super) fn role(&self) -> Option<String> {
        let letters = self.letters.as_str();
        let Some(side) = self.side else {
            return match letters {
                "hips" | "hip" | "pelvis" => Some("hips".into()),
                "neck" | "head" => Some(letters.into()),
                _ => None,
            };
        };
        if let Some((role, _)) = LIMB_SYNONYMS.iter().find(|(_, synonyms)| synonyms.contains(&letters)) {
            return Some(format!("{side}{role}"));
        }
        let finger = ["hand", "f"].iter().find_map(|start| letters.strip_prefix(start)).unwrap_or(letters);
        let (finger, _) = FINGERS.into_iter().find(|&(_, word)| word == finger)?;
        let joints = match finger {
            "Thumb" => ["Metacarpal", "Proximal", "Distal"],
            _ => ["Proximal", "Intermediate", "Distal"],
        };
        Some(format!(
            "{side}{finger}{}",
            joints.get(usize::try_from(self.numbers.first()?.checked_sub(1)?).ok()?)?
        ))
    }
}
