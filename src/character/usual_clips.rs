//! The clips that most characters have under some name, and those that any humanoid is lent.

use std::sync::LazyLock;

use super::{Character, mannequin};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UsualClip {
    Idle,
    Walk,
    Run,
    #[cfg(feature = "cli")]
    Death,
}

impl UsualClip {
    /// In order of preference. The first is the mannequin's name for it.
    pub(crate) fn words(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["idle", "stand", "survey"],
            Self::Walk => &["walk"],
            Self::Run => &["run", "jog", "sprint", "gallop", "walk"],
            #[cfg(feature = "cli")]
            Self::Death => &["death", "die", "dead"],
        }
    }
}

impl Character {
    /// The index of the clip with the shortest name that has one of the words for it.
    pub(crate) fn usual_clip(&self, usual: UsualClip) -> Option<usize> {
        let plainest = |word: &&str| {
            let clips = self.clips.iter().enumerate().filter(|(_, clip)| clip.duration() > 0.0);
            let named = clips.filter(|(_, clip)| clip.name.to_lowercase().contains(word));
            named.min_by_key(|(_, clip)| clip.name.len()).map(|(index, _)| index)
        };
        usual.words().iter().find_map(plainest)
    }

    /// Gives a humanoid the clips that get it up from its front and from its back, and then those for reacting.
    /// Returns the index of the first.
    pub(crate) fn add_lent_clips(&mut self) -> Option<usize> {
        static SOURCE: LazyLock<Character> = LazyLock::new(|| {
            let clips = mannequin::get_up_clips().into_iter().chain(mannequin::reaction_clips());
            Character { clips: clips.collect(), ..Character::mannequin() }
        });
        let first = self.clips.len();
        self.add_clips_to_humanoid(&SOURCE).then_some(first)
    }
}
