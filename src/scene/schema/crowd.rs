//! `[[crowd]]`, and the tables inside it.

use serde::Deserialize;

use super::conflicts::{Conflict, first_conflict};
use super::event::GroupRef;
use super::reactions::ReactionChoice;
use super::region::RegionTable;
use super::rig::{BodyTable, JointTable};
use super::steering::Steering;
use super::tables::{TableOnly, table, tables};
use super::values::{
    Exactly, Finite, Fraction, Interval, NotNegative, OneOrEach, OneOrMore, OrFalse, Positive, UniformScale,
    Vector,
};
use crate::character::{BoneMap, LoadOptions};
use crate::io::is_built_in;
use crate::rig::{ALREADY_IN_METRES, Accessories, MANNEQUIN};
use crate::sim::{Mode, Region, WhenBlocked};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    #[default]
    Grid,
    Random,
    Column,
    Explicit,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CrowdTable {
    pub name: Option<String>,
    pub character: Option<String>,
    pub rig: Option<String>,
    pub clips: OneOrMore<String>,
    pub bone_map: BoneMap,
    pub hide: OneOrMore<String>,
    pub accessories: Option<Accessories>,
    pub unit_scale: Option<Positive>,
    pub figure: Option<String>,
    pub as_saved: bool,
    pub count: Option<u64>,
    pub layout: Option<Layout>,
    pub spacing: Option<OneOrEach<NotNegative, 2>>,
    pub area: Option<Exactly<NotNegative, 2>>,
    pub layers: Option<u32>,
    pub layer_height: Option<NotNegative>,
    #[serde(deserialize_with = "tables")]
    pub places: Vec<Place>,
    pub position: Vector,
    pub heading: Finite,
    pub tilt: Option<Finite>,
    pub scale: UniformScale,
    pub height: Option<Positive>,
    pub velocity: Vector,
    pub speed: Finite,
    pub spin: Vector,
    pub mode: Mode,
    pub clip: OneOrMore<String>,
    pub clip_time: NotNegative,
    pub clip_speed: Option<Finite>,
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    pub strength: Option<NotNegative>,
    pub exact: bool,
    pub goal: Option<Vector>,
    pub route: Option<Vec<Vector>>,
    pub flee: Option<Vector>,
    pub chase: Option<GroupRef>,
    pub when_blocked: WhenBlocked,
    pub reactions: Option<ReactionChoice>,
    pub reaction_strength: Option<Finite>,
    pub reaction_time: Option<Finite>,
    pub ground_time: Option<Finite>,
    pub get_up_clips: OneOrMore<String>,
    pub preset: Option<String>,
    pub gravity_factor: Option<Finite>,
    pub total_mass: Option<Positive>,
    pub weight_scale: Option<Positive>,
    pub stiffness_factor: Option<NotNegative>,
    pub self_collision: Option<bool>,
    pub rigidity: Fraction,
    pub spawn_at: Option<NotNegative>,
    pub waiting: bool,
    pub emit: Option<TableOnly<Emit>>,
    pub on_level: Option<OrFalse<TableOnly<OnLevel>>>,
    pub isolated: bool,
    pub health: Option<Positive>,
    pub dying_time: Option<NotNegative>,
    pub impact_damage: Option<NotNegative>,
    pub impact_threshold: Option<NotNegative>,
    pub dead: Option<TableOnly<DeadTable>>,
    #[serde(deserialize_with = "tables")]
    pub body: Vec<BodyTable>,
    #[serde(deserialize_with = "tables")]
    pub joint: Vec<JointTable>,
    #[serde(deserialize_with = "table")]
    pub vary: Variation,
}

impl CrowdTable {
    const DEFAULT_COUNT: u64 = 100;

    pub(crate) fn character(&self) -> &str {
        self.character.as_deref().or(self.rig.as_deref()).unwrap_or(MANNEQUIN)
    }

    pub(crate) fn layout(&self) -> Layout {
        self.layout.unwrap_or(if self.places.is_empty() { Layout::Grid } else { Layout::Explicit })
    }

    pub(crate) fn count(&self) -> u64 {
        let default =
            if self.layout() == Layout::Explicit { self.places.len() as u64 } else { Self::DEFAULT_COUNT };
        self.count.unwrap_or(default)
    }

    /// Whether it is out of the world until an event brings it in.
    pub(crate) fn is_late(&self) -> bool {
        self.waiting || self.spawn_at.is_some() && self.emit.is_none()
    }

    pub(crate) fn steering(&self) -> Steering<'_> {
        Steering {
            goal: self.goal,
            route: self.route.as_deref(),
            flee: self.flee,
            chase: self.chase.as_ref(),
        }
    }

    pub(crate) fn on_level(&self) -> Option<OnLevel> {
        self.on_level?.0.map(|keys| keys.0)
    }

    /// A key that the crowd's other keys make useless, and why.
    pub(crate) fn conflict(&self) -> Option<Conflict> {
        const ONLY_COLUMN: &str = "would be ignored: only the column layout uses it";
        const NO_CLIP: &str = "would be ignored: the crowd has no `clip`";
        const NO_HEALTH: &str = "would be ignored: it has no `health`";
        const HAS_REGION: &str = "would be ignored: `emit.region` places the members";
        let has_region = self.emit.is_some_and(|emit| emit.0.region.is_some());
        let has_no_health = self.health.is_none();
        let is = |layout: Layout| self.layout() == layout;
        let has_no_clip = self.clip.0.is_empty();
        first_conflict([
            (
                "area",
                self.area.is_some() && !is(Layout::Random),
                "would be ignored: only the random layout uses it",
            ),
            ("layers", self.layers.is_some() && !is(Layout::Column), ONLY_COLUMN),
            ("layers", self.layers == Some(0), "is 0, and must be at least 1"),
            ("layer_height", self.layer_height.is_some() && !is(Layout::Column), ONLY_COLUMN),
            (
                "places",
                !self.places.is_empty() && !is(Layout::Explicit),
                "would be ignored: only the explicit layout uses it",
            ),
            (
                "layout",
                self.places.is_empty() && is(Layout::Explicit),
                "needs `places`, such as [{ position = [0, 0, 0] }]",
            ),
            (
                "spacing",
                self.spacing.is_some() && is(Layout::Explicit),
                "would be ignored: the explicit layout does not use it",
            ),
            ("clip_time", self.clip_time.0 > 0.0 && has_no_clip, NO_CLIP),
            ("clip_speed", self.clip_speed.is_some() && has_no_clip, NO_CLIP),
            ("loop", self.looping.is_some() && has_no_clip, NO_CLIP),
            ("vary.phase", self.vary.phase.0 > 0.0 && has_no_clip, NO_CLIP),
            ("vary.clip_speed", self.vary.clip_speed.0 > 0.0 && has_no_clip, NO_CLIP),
            (
                "spin",
                self.spin != Vector::default() && self.mode == Mode::Controlled,
                "would be ignored: a controlled crowd does not spin",
            ),
            (
                "weight_scale",
                self.weight_scale.is_some() && self.total_mass.is_some(),
                "cannot be used with `total_mass`; give one",
            ),
            ("height", self.height.is_some() && self.scale.0 != 1.0, "cannot be used with `scale`; give one"),
            ("waiting", self.waiting && self.spawn_at.is_some(), "cannot be used with `spawn_at`; give one"),
            ("waiting", self.waiting && self.emit.is_some(), "cannot be used with `emit`; give one"),
            ("layout", self.layout.is_some() && has_region, HAS_REGION),
            ("spacing", self.spacing.is_some() && has_region, HAS_REGION),
            ("places", !self.places.is_empty() && has_region, HAS_REGION),
            (
                "emit.region",
                self.emit.is_some_and(|emit| emit.0.is_unbounded()),
                "needs both `min` and `max`",
            ),
            ("impact_damage", self.impact_damage.is_some() && has_no_health, NO_HEALTH),
            ("dead", self.dead.is_some() && has_no_health, NO_HEALTH),
            (
                "body",
                self.body.iter().any(|body| body.properties.has("damage_multiplier")) && has_no_health,
                "its `damage_multiplier` would be ignored: the crowd has no `health`",
            ),
            (
                "impact_threshold",
                self.impact_threshold.is_some() && self.impact_damage.is_none(),
                "would be ignored: it has no `impact_damage`",
            ),
            ("unit_scale", self.unit_scale.is_some() && is_built_in(self.character()), ALREADY_IN_METRES),
            (
                "as_saved",
                self.as_saved && (self.figure.is_some() || is_built_in(self.character())),
                "takes all of a file as it is, so it cannot be used with `figure` or a built-in character",
            ),
            (
                "bone_map",
                !self.bone_map.is_empty() && self.clips.0.is_empty(),
                "would be ignored: it has no `clips`",
            ),
        ])
        .or(self.steering().conflict())
        .or(self.reaction_conflict())
    }

    pub(crate) fn load_options(&self) -> LoadOptions {
        let unit_scale = self.unit_scale.map(f32::from);
        LoadOptions { unit_scale, figure: self.figure.clone(), as_saved: self.as_saved }
    }
}

/// One member of an explicit layout. Each key is added to the crowd's, and the scale multiplies it.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Place {
    pub position: Vector,
    pub heading: Finite,
    pub scale: UniformScale,
    pub velocity: Vector,
}

/// How far each member may differ from the crowd, either way.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Variation {
    pub position: OneOrEach<NotNegative, 2>,
    pub heading: NotNegative,
    pub scale: Fraction,
    pub velocity: OneOrEach<NotNegative, 3>,
    pub shove: Interval,
    pub phase: Fraction,
    pub clip_speed: Fraction,
    pub reaction_strength: Option<Fraction>,
    pub reaction_time: Option<Fraction>,
    pub ground_time: Option<Fraction>,
}

/// Brings the members in one at a time.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Emit {
    /// Members a second.
    pub rate: Positive,
    /// About the crowd's position. Without it, members come at the places of their layout.
    pub region: Option<RegionTable>,
}

impl Default for Emit {
    fn default() -> Self {
        Self { rate: Positive(10.0), region: None }
    }
}

impl Emit {
    pub(crate) fn is_unbounded(&self) -> bool {
        matches!(self.region, Some(RegionTable(Region::Box(low, high))) if low == -Vector::FARTHEST || high == Vector::FARTHEST)
    }
}

/// The value of `on_level`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OnLevel {
    /// Surfaces above this height, such as a roof, do not count.
    pub below: Option<Finite>,
}

/// The simpler rig that a member swaps to when it dies.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DeadTable {
    pub volume_threshold: Option<Fraction>,
    pub bones: OneOrMore<String>,
    #[serde(deserialize_with = "tables")]
    pub body: Vec<BodyTable>,
}
