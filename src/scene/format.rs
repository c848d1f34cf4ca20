//! The keys of a scene file. `docs/scenes.md` explains each.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::camera::{CameraTable, cameras};
use super::cast::{ALREADY_IN_METRES, MANNEQUIN, is_built_in};
use super::dead::DeadTable;
use super::emit::Emit;
use super::event_keys::{EventTable, Zone};
use super::level::{LevelTable, OnLevel};
use super::numbers::{
    Each, Exactly, Finite, NotNegative, OneOrMore, Positive, Share, Span, Switch, UniformScale, Vector,
};
use super::prop::PropTable;
use super::rig_keys::{BodyTable, JointTable};
use super::shot::ShotTable;
use super::tables::{Keyed, table, tables};
use super::testing::TestTable;
use super::wording::first_fault;
use crate::sim::{Method, Mode, Quality, Solver, WhenBlocked, WorldSettings};

/// The newest version of the format. A file with no `version` is of the first.
pub(super) const VERSION: u32 = 1;
/// The header of every table with fixed keys, for saying where a misplaced key belongs.
pub(super) const HEADERS: [&str; 15] = [
    "",
    "[world]",
    "[solver]",
    "[[crowd]]",
    "[[crowd]]\n[crowd.vary]",
    "[[event]]",
    "[[crowd]]\n[[crowd.body]]",
    "[[crowd]]\n[[crowd.joint]]",
    "[[crowd]]\n[crowd.dead]",
    "[[level]]",
    "[[prop]]",
    "[[prop]]\n[[prop.collider]]",
    "[[shot]]",
    "[[camera]]",
    "[test]",
];

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SceneFile {
    pub(super) version: u32,
    pub(super) seconds: NotNegative,
    pub(super) seed: u64,
    #[serde(deserialize_with = "table")]
    pub(super) world: WorldTable,
    #[serde(deserialize_with = "table")]
    pub(super) solver: SolverTable,
    #[serde(deserialize_with = "tables")]
    pub(super) crowd: Vec<Crowd>,
    #[serde(deserialize_with = "tables")]
    pub(super) event: Vec<EventTable>,
    #[serde(deserialize_with = "tables")]
    pub(super) level: Vec<LevelTable>,
    #[serde(deserialize_with = "tables")]
    pub(super) prop: Vec<PropTable>,
    #[serde(deserialize_with = "tables")]
    pub(super) shot: Vec<ShotTable>,
    #[serde(deserialize_with = "cameras")]
    pub(super) camera: Vec<CameraTable>,
    pub(super) regions: BTreeMap<String, Zone>,
    #[serde(deserialize_with = "table")]
    pub(super) test: TestTable,
    pub(super) expect: toml::Table,
    /// The crowds, and then each prop as a crowd, which is the order of spawning.
    #[serde(skip)]
    pub(super) groups: Vec<Crowd>,
}

impl Default for SceneFile {
    fn default() -> Self {
        Self {
            version: 1,
            seconds: NotNegative(10.0),
            seed: 1,
            world: WorldTable::default(),
            solver: SolverTable::default(),
            crowd: vec![Crowd::default()],
            event: Vec::new(),
            level: Vec::new(),
            prop: Vec::new(),
            shot: Vec::new(),
            camera: Vec::new(),
            regions: BTreeMap::new(),
            test: TestTable::default(),
            expect: toml::Table::new(),
            groups: Vec::new(),
        }
    }
}

impl SceneFile {
    /// The list that a group is written in, and its number there.
    pub(super) fn source_of(&self, group: usize) -> (&'static str, usize) {
        group.checked_sub(self.crowd.len()).map_or(("crowd", group), |prop| ("prop", prop))
    }

    pub(super) fn prop_of(&self, group: usize) -> Option<&PropTable> {
        self.prop.get(group.checked_sub(self.crowd.len())?)
    }

    pub(super) fn settings(&self) -> WorldSettings {
        let (world, defaults) = (&self.world, WorldSettings::default());
        let preset = Solver::from(self.solver.quality);
        WorldSettings {
            gravity: world.gravity.map_or(defaults.gravity, Vector::single),
            ground: world.ground.unwrap_or(defaults.ground),
            friction: world.friction.unwrap_or(defaults.friction),
            sleep: world.sleep.unwrap_or(defaults.sleep),
            step_hz: world.step_hz.unwrap_or(defaults.step_hz),
            solver: Solver {
                method: self.solver.method.unwrap_or(preset.method),
                substeps: self.solver.substeps.unwrap_or(preset.substeps),
                iterations: self.solver.iterations.unwrap_or(preset.iterations),
            },
            ..defaults
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WorldTable {
    gravity: Option<Vector>,
    ground: Option<bool>,
    friction: Option<f32>,
    sleep: Option<bool>,
    step_hz: Option<f32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SolverTable {
    quality: Quality,
    method: Option<Method>,
    substeps: Option<u32>,
    iterations: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Layout {
    #[default]
    Grid,
    Random,
    Column,
    Explicit,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Crowd {
    pub(super) name: Option<String>,
    pub(super) character: Option<String>,
    pub(super) rig: Option<String>,
    pub(super) clips: OneOrMore<String>,
    pub(super) hide: OneOrMore<String>,
    pub(super) unit_scale: Option<Positive>,
    pub(super) count: Option<u64>,
    pub(super) layout: Option<Layout>,
    pub(super) spacing: Option<Each<NotNegative, 2>>,
    pub(super) area: Option<Exactly<NotNegative, 2>>,
    pub(super) layers: Option<u32>,
    pub(super) layer_height: Option<NotNegative>,
    #[serde(deserialize_with = "tables")]
    pub(super) places: Vec<Place>,
    pub(super) position: Vector,
    pub(super) heading: Finite,
    pub(super) tilt: Option<Finite>,
    pub(super) scale: UniformScale,
    pub(super) velocity: Vector,
    pub(super) speed: Finite,
    pub(super) spin: Vector,
    pub(super) mode: Mode,
    pub(super) clip: OneOrMore<String>,
    pub(super) clip_time: NotNegative,
    pub(super) clip_speed: Option<Finite>,
    #[serde(rename = "loop")]
    pub(super) looping: Option<bool>,
    pub(super) strength: Option<NotNegative>,
    pub(super) when_blocked: WhenBlocked,
    pub(super) preset: Option<String>,
    pub(super) gravity_factor: Option<Finite>,
    pub(super) total_mass: Option<Positive>,
    pub(super) weight_scale: Option<Positive>,
    pub(super) stiffness_factor: Option<NotNegative>,
    pub(super) self_collision: Option<bool>,
    pub(super) rigidity: Share,
    pub(super) spawn_at: Option<NotNegative>,
    pub(super) waiting: bool,
    pub(super) emit: Option<Keyed<Emit>>,
    pub(super) on_level: Option<Switch<Keyed<OnLevel>>>,
    pub(super) isolated: bool,
    pub(super) health: Option<Positive>,
    pub(super) impact_damage: Option<NotNegative>,
    pub(super) impact_threshold: Option<NotNegative>,
    pub(super) dead: Option<Keyed<DeadTable>>,
    #[serde(deserialize_with = "tables")]
    pub(super) body: Vec<BodyTable>,
    #[serde(deserialize_with = "tables")]
    pub(super) joint: Vec<JointTable>,
    #[serde(deserialize_with = "table")]
    pub(super) vary: Variation,
}

impl Crowd {
    const USUAL_COUNT: u64 = 100;

    pub(super) fn character(&self) -> &str {
        self.character.as_deref().or(self.rig.as_deref()).unwrap_or(MANNEQUIN)
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout.unwrap_or(if self.places.is_empty() { Layout::Grid } else { Layout::Explicit })
    }

    pub(super) fn count(&self) -> u64 {
        let usual =
            if self.layout() == Layout::Explicit { self.places.len() as u64 } else { Self::USUAL_COUNT };
        self.count.unwrap_or(usual)
    }

    /// Whether it is out of the world until an event brings it in.
    pub(super) fn is_late(&self) -> bool {
        self.waiting || self.spawn_at.is_some() && self.emit.is_none()
    }

    pub(super) fn on_level(&self) -> Option<OnLevel> {
        self.on_level?.0.map(|keys| keys.0)
    }

    /// A key that the crowd's other keys make useless, and why.
    pub(super) fn fault(&self) -> Option<(&'static str, &'static str)> {
        const ONLY_COLUMN: &str = "would be ignored: only the column layout uses it";
        const NO_CLIP: &str = "would be ignored: the crowd has no `clip`";
        const NO_HEALTH: &str = "would be ignored: it has no `health`";
        const HAS_REGION: &str = "would be ignored: `emit.region` places the members";
        let has_region = self.emit.is_some_and(|emit| emit.0.region.is_some());
        let is_immortal = self.health.is_none();
        let is = |layout: Layout| self.layout() == layout;
        let has_no_clip = self.clip.0.is_empty();
        first_fault([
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
                "would be ignored: a controlled crowd does not turn",
            ),
            (
                "weight_scale",
                self.weight_scale.is_some() && self.total_mass.is_some(),
                "cannot be used with `total_mass`; give one",
            ),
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
            ("impact_damage", self.impact_damage.is_some() && is_immortal, NO_HEALTH),
            ("dead", self.dead.is_some() && is_immortal, NO_HEALTH),
            (
                "body",
                self.body.iter().any(|body| body.damage_multiplier.is_some()) && is_immortal,
                "its `damage_multiplier` would be ignored: the crowd has no `health`",
            ),
            (
                "impact_threshold",
                self.impact_threshold.is_some() && self.impact_damage.is_none(),
                "would be ignored: it has no `impact_damage`",
            ),
            ("unit_scale", self.unit_scale.is_some() && is_built_in(self.character()), ALREADY_IN_METRES),
        ])
    }
}

/// One member of an explicit layout. Each key is added to the crowd's, and the scale multiplies it.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Place {
    pub(super) position: Vector,
    pub(super) heading: Finite,
    pub(super) scale: UniformScale,
    pub(super) velocity: Vector,
}

/// How far each member may differ from the crowd, either way.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Variation {
    pub(super) position: Each<NotNegative, 2>,
    pub(super) heading: NotNegative,
    pub(super) scale: Share,
    pub(super) velocity: Each<NotNegative, 3>,
    pub(super) shove: Span,
    pub(super) phase: Share,
    pub(super) clip_speed: Share,
}
