//! The fourth workload: the built-in scene `battle`, on a field that grows with its armies.

use crate::error::Result;
use crate::scene::parse::Scene;

/// In metres, as the scene has them: between soldiers, between the armies, round them, and from hill to hill.
const SPACING: f64 = 1.6;
const NO_MANS_LAND: f64 = 14.4;
const VERGE: f64 = 12.0;
const HILL: f64 = 15.0;
const CELL: f64 = 0.625;
const MAX_CELLS: f64 = 512.0;
/// From each side, for each soldier.
const SHOTS: f64 = 2.0;
/// There is a blast for so many soldiers, and at most so many blasts, in the first so many seconds.
const SOLDIERS_PER_BLAST: u64 = 50;
const MAX_BLASTS: u64 = 64;
const SHELLING_SECONDS: f64 = 8.0;

impl Scene {
    /// The name of this workload.
    pub const BATTLE: &str = "battle";

    /// Two armies of mannequins, `count` in all, who charge across hills and are shot and blasted.
    pub fn battle(count: u64) -> Result<Self> {
        let mut scene = Self::without_expectations(Self::BATTLE)?;
        scene.set_count(count)?;
        let depth = SPACING * ((count as f64 / 2.0).sqrt().ceil() - 1.0);
        let (centre, field) = (0.5 * (NO_MANS_LAND + depth), NO_MANS_LAND + 2.0 * (depth + VERGE));
        scene.set("level.size", &format!("[{field}, 2.5, {field}]"))?;
        scene.set("level.hills", &format!("{:.1}", field / HILL))?;
        scene.set("level.cells", &(field / CELL).min(MAX_CELLS).round().to_string())?;
        for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
            scene.set(&format!("crowd.{side}.position"), &format!("[0, 0, {}]", sign * centre))?;
            scene.set(&format!("shot.{side}.origin"), &format!("[0, 8, {}]", sign * (24.0 - centre)))?;
        }
        scene.set("shot.count", &(SHOTS * count as f64).to_string())?;
        scene.set("shot.scatter", &format!("[{}, 0, {}]", 0.5 * depth + 1.0, 0.5 * depth + 3.0))?;
        let blasts = count.div_ceil(SOLDIERS_PER_BLAST).min(MAX_BLASTS);
        let blast = |index: u64| {
            let draw = |stream: u64| crate::geometry::random::uniform(2 * index + stream + 1) - 0.5;
            let (x, z) = (depth * draw(0), 2.0 * depth * draw(1));
            let at = SHELLING_SECONDS * (index + 1) as f64 / (blasts + 1) as f64;
            format!(
                "{{ at = {at}, blast = {{ position = [{x}, 0.6, {z}], radius = 4.5, speed = 7, damage = 220 }} }}"
            )
        };
        scene.set("event", &format!("[{}]", (0..blasts).map(blast).collect::<Vec<String>>().join(", ")))?;
        Ok(scene)
    }
}
