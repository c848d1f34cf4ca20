//! What the names of bones and meshes say about them, in the conventions of the common tools.

use crate::character::words;

/// The kind of bone that a name suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Unknown,
    Root,
    /// An IK handle, a socket or the marker at the end of a chain.
    Control,
    Twist,
    /// A finger or a part of the face.
    Detail,
    /// Hair, cloth and other things that dangle.
    Dangling,
    Head,
    UpperArm,
    Forearm,
    Hand,
    Thigh,
    /// Mixamo's shin, and other people's thigh.
    Leg,
    Shin,
    Foot,
}

/// What a bone's name suggests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NameHint {
    pub kind: Kind,
    /// 1 on the character's left, -1 on its right, and otherwise 0.
    pub side: i8,
}

/// The first row with a match decides. An entry matches one word, or two that follow each other.
const KINDS: [(Kind, &str); 13] = [
    (Kind::Twist, "twist roll sharebone"),
    (
        Kind::Detail,
        "finger thumb index middle ring pinky little palm metacarpal eye eyelid brow lip tongue teeth cheek nose ear",
    ),
    (Kind::Control, "ik pole target control ctrl mch socket slot handslot weapon prop end nub leaf"),
    (Kind::Dangling, "hair ponytail skirt cape cloak coat cloth scarf ribbon sleeve breast bust sec"),
    (Kind::Forearm, "forearm lowerarm lowarm armlower elbow"),
    (Kind::UpperArm, "upperarm uparm arm"),
    (Kind::Hand, "hand wrist"),
    (Kind::Thigh, "thigh upleg upperleg legupper"),
    (Kind::Shin, "shin calf lowerleg lowleg leglower knee"),
    (Kind::Leg, "leg"),
    (Kind::Foot, "foot ankle"),
    (Kind::Head, "head"),
    (Kind::Root, "root armature rig reference"),
];

const CARRIED: &str = "weapon sword shield axe bow crossbow arrow dagger knife spear staff wand mace hammer gun pistol rifle torch";

impl NameHint {
    pub fn of(name: &str) -> Self {
        let words = local_words(name);
        let kind = KINDS.iter().find(|(_, list)| mentions(&words, list)).map_or(Kind::Unknown, |row| row.0);
        Self { kind, side: i8::from(mentions(&words, "l left")) - i8::from(mentions(&words, "r right")) }
    }
}

/// Whether a rigid mesh or a bone of this name is something held rather than worn.
pub(crate) fn is_carried(name: &str) -> bool {
    mentions(&local_words(name), CARRIED)
}

fn mentions(words: &[String], list: &str) -> bool {
    list.split(' ').any(|entry| {
        words.iter().any(|word| word == entry)
            || words.windows(2).any(|pair| entry.strip_prefix(&pair[0]) == Some(&pair[1]))
    })
}

fn local_words(name: &str) -> Vec<String> {
    words(name).into_iter().filter(|word| !word.starts_with(char::is_numeric)).collect()
}
