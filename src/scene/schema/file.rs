//! The top level of a scene file, and its `[world]`, `[solver]` and `[test]` tables.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Table;

use super::camera::{CameraTable, cameras};
use super::crowd::CrowdTable;
use super::event::EventTable;
use super::level::LevelTable;
use super::prop::PropTable;
use super::region::RegionTable;
use super::shot::ShotTable;
use super::tables::{table, tables};
use super::values::{NotNegative, OneOrMore, Positive, Vector};
use crate::sim::{Method, Quality, Solver, WorldSettings};

/// The newest version of the format. A file with no `version` is of the first.
pub(crate) const VERSION: u32 = 1;
/// The header of every table with fixed keys, for saying where a misplaced key belongs.
pub(crate) const HEADERS: [&str; 15] = [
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SceneFile {
    #[cfg_attr(test, schemars(range(min = 1, max = VERSION)))]
    pub version: u32,
    pub seconds: NotNegative,
    pub seed: u64,
    pub only: Vec<u64>,
    #[serde(deserialize_with = "table")]
    pub world: WorldTable,
    #[serde(deserialize_with = "table")]
    pub solver: SolverTable,
    #[serde(deserialize_with = "tables")]
    pub crowd: Vec<CrowdTable>,
    #[serde(deserialize_with = "tables")]
    pub event: Vec<EventTable>,
    #[serde(deserialize_with = "tables")]
    pub level: Vec<LevelTable>,
    #[serde(deserialize_with = "tables")]
    pub prop: Vec<PropTable>,
    #[serde(deserialize_with = "tables")]
    pub shot: Vec<ShotTable>,
    #[serde(deserialize_with = "cameras")]
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::cameras"))]
    pub camera: Vec<CameraTable>,
    pub regions: BTreeMap<String, RegionTable>,
    #[serde(deserialize_with = "table")]
    pub test: TestTable,
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::expectations"))]
    pub expect: Table,
    /// The crowds, and then each prop as a crowd, which is the order of spawning.
    #[serde(skip)]
    pub groups: Vec<CrowdTable>,
}

impl Default for SceneFile {
    fn default() -> Self {
        Self {
            version: 1,
            seconds: NotNegative(10.0),
            seed: 1,
            only: Vec::new(),
            world: WorldTable::default(),
            solver: SolverTable::default(),
            crowd: vec![CrowdTable::default()],
            event: Vec::new(),
            level: Vec::new(),
            prop: Vec::new(),
            shot: Vec::new(),
            camera: Vec::new(),
            regions: BTreeMap::new(),
            test: TestTable::default(),
            expect: Table::new(),
            groups: Vec::new(),
        }
    }
}

impl SceneFile {
    /// The list that a group is written in, and its number there.
    pub(crate) fn source_of(&self, group: usize) -> (&'static str, usize) {
        group.checked_sub(self.crowd.len()).map_or(("crowd", group), |prop| ("prop", prop))
    }

    pub(crate) fn prop_of(&self, group: usize) -> Option<&PropTable> {
        self.prop.get(group.checked_sub(self.crowd.len())?)
    }

    pub(crate) fn settings(&self) -> WorldSettings {
        let (world, defaults) = (&self.world, WorldSettings::default());
        let preset = Solver::from(self.solver.quality);
        WorldSettings {
            gravity: world.gravity.map_or(defaults.gravity, Vector::as_vec3),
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WorldTable {
    pub gravity: Option<Vector>,
    pub ground: Option<bool>,
    pub friction: Option<f32>,
    pub sleep: Option<bool>,
    pub step_hz: Option<f32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SolverTable {
    pub quality: Quality,
    pub method: Option<Method>,
    pub substeps: Option<u32>,
    pub iterations: Option<u32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct TestTable {
    pub tags: OneOrMore<String>,
    pub timeout: Option<Positive>,
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::any_table"))]
    pub sweep: Table,
}
