//! The keys of a scene file. `docs/scenes.md` explains each.

use serde::Deserialize;

use super::cast::{ALREADY_IN_METRES, MANNEQUIN, is_built_in};
use super::numbers::{Each, Exactly, Finite, NotNegative, Positive, Share, Span, UniformScale, Vector};
use super::tables::{table, tables};
use crate::sim::{Method, Quality, Solver, WorldSettings};

/// The newest version of the format. A file with no `version` is of the first.
pub(super) const VERSION: u32 = 1;
/// The header of every table with fixed keys, for saying where a misplaced key belongs.
pub(super) const HEADERS: [&str; 5] = ["", "[world]", "[solver]", "[[crowd]]", "[[crowd]]\n[crowd.vary]"];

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
    pub(super) expect: toml::Table,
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
            expect: toml::Table::new(),
        }
    }
}

impl SceneFile {
    pub(super) fn settings(&self) -> WorldSettings {
        let (world, defaults) = (&self.world, WorldSettings::default());
        let preset = Solver::from(self.solver.quality);
        WorldSettings {
            gravity: world.gravity.map_or(defaults.gravity, Vector::single),
            ground: world.ground.unwrap_or(defaults.ground),
            friction: world.friction.unwrap_or(defaults.friction),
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
    pub(super) character: Option<String>,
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
    pub(super) clip: Option<String>,
    pub(super) clip_time: NotNegative,
    #[serde(deserialize_with = "table")]
    pub(super) vary: Variation,
}

impl Crowd {
    const USUAL_COUNT: u64 = 100;

    pub(super) fn character(&self) -> &str {
        self.character.as_deref().unwrap_or(MANNEQUIN)
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout.unwrap_or(if self.places.is_empty() { Layout::Grid } else { Layout::Explicit })
    }

    pub(super) fn count(&self) -> u64 {
        let usual =
            if self.layout() == Layout::Explicit { self.places.len() as u64 } else { Self::USUAL_COUNT };
        self.count.unwrap_or(usual)
    }

    /// A key that the crowd's other keys make useless, and why.
    pub(super) fn fault(&self) -> Option<(&'static str, &'static str)> {
        const ONLY_COLUMN: &str = "would be ignored: only the column layout uses it";
        const NO_CLIP: &str = "would be ignored: the crowd has no `clip`";
        let is = |layout: Layout| self.layout() == layout;
        let faults = [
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
            ("clip_time", self.clip_time.0 > 0.0 && self.clip.is_none(), NO_CLIP),
            ("vary.phase", self.vary.phase.0 > 0.0 && self.clip.is_none(), NO_CLIP),
            ("unit_scale", self.unit_scale.is_some() && is_built_in(self.character()), ALREADY_IN_METRES),
        ];
        faults.into_iter().find(|&(_, is_so, _)| is_so).map(|(key, _, cause)| (key, cause))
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
}
