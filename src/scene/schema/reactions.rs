//! A crowd's keys for its reactions.

use serde::{Deserialize, Deserializer};
use toml::Value;

use super::conflicts::{Conflict, first_conflict};
use super::crowd::CrowdTable;
use super::values::reread;
use crate::sim::{Reaction, Reactions};

/// `true`, `false`, a name, or a list of names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReactionChoice(pub(crate) Reactions);

impl<'de> Deserialize<'de> for ReactionChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = match Value::deserialize(deserializer)? {
            Value::Boolean(is_on) => return Ok(Self(if is_on { Reactions::ALL } else { Reactions::NONE })),
            Value::Array(names) => names,
            name => vec![name],
        };
        names.into_iter().map(reread::<Reaction, D::Error>).collect::<Result<_, _>>().map(Self)
    }
}

impl CrowdTable {
    pub(crate) fn reactions(&self) -> Reactions {
        self.reactions.map_or(Reactions::ALL, |choice| choice.0)
    }

    /// Each key of a setting, whether it is given, and whether any of the chosen reactions heeds it.
    fn reaction_settings(&self) -> [(&'static str, bool, bool); 7] {
        use Reaction::*;
        let has_any = |heeding: &[Reaction]| heeding.iter().any(|&each| self.reactions().contains(each));
        let exerts = has_any(&[Stagger, Brace, Flail, Curl, Writhe]);
        let (waits, gets_up) = (exerts || has_any(&[Clutch]), has_any(&[GetUp]));
        [
            ("reaction_strength", self.reaction_strength.is_some(), exerts),
            ("vary.reaction_strength", self.vary.reaction_strength.is_some(), exerts),
            ("reaction_time", self.reaction_time.is_some(), waits),
            ("vary.reaction_time", self.vary.reaction_time.is_some(), waits),
            ("ground_time", self.ground_time.is_some(), gets_up),
            ("vary.ground_time", self.vary.ground_time.is_some(), gets_up),
            ("get_up_clips", !self.get_up_clips.0.is_empty(), gets_up),
        ]
    }

    /// One that it has, which only solid, controlled characters heed.
    pub(crate) fn reaction_key(&self) -> Option<&'static str> {
        let is_chosen = self.reactions.is_some() && self.reactions() != Reactions::NONE;
        let setting = self.reaction_settings().into_iter().find(|setting| setting.1).map(|setting| setting.0);
        is_chosen.then_some("reactions").or(setting)
    }

    pub(super) fn reaction_conflict(&self) -> Option<Conflict> {
        const UNUSED: &str = "would be ignored: none of its `reactions` uses it";
        let only_writhes = self.reactions() == Reactions::from_iter([Reaction::Writhe]);
        let unused =
            self.reaction_settings().map(|(key, is_given, is_used)| (key, is_given && !is_used, UNUSED));
        first_conflict(unused).or(first_conflict([(
            "reactions",
            only_writhes && self.health.is_none(),
            "would do nothing: only one with `health` writhes",
        )]))
    }
}
