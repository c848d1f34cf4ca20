//! `./dev kernels [NAME]`: what a real GPU's compiler makes of each kernel that runs in every substep. It fails if one
//! needs or spills more registers than its world's budget.

mod radeon;

use std::collections::BTreeMap;
use std::process::ExitCode;

use throng::geometry::{Material, Shape};
use throng::glam::{DVec3, Vec3};
use throng::level::{Level, LevelPiece};
use throng::rig::{ControlJoint, ControlTarget, Motion, Rig};
use throng::scene::{Scene, Workload};
use throng::{Capability, Gpu, GpuOptions, Solver, Spawn, WorldBuilder, WorldSettings};

use self::radeon::{Radeon, Result, Statistics};

/// The most vector registers that a lane may have, and that it may spill.
#[derive(Clone, Copy)]
struct Budget {
    registers: u64,
    spilled: u64,
}

/// With these, 8, 6 and 4 waves fit on a SIMD unit of a Navi 21.
const WORKLOAD: Budget = Budget { registers: 128, spilled: 0 };
const SCENE: Budget = Budget { registers: 168, spilled: 0 };
const ANY_WORLD: Budget = Budget { registers: 256, spilled: 0 };
/// A joint that slides, is driven and has tuned limits has more state than there are registers.
const ANY_RIG: Budget = Budget { registers: 256, spilled: 80 };

/// A world's name, its budget, and the name and text of each of its kernels.
type WorldShaders = (String, Budget, Vec<(String, String)>);

fn main() -> Result<ExitCode> {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let worlds = worlds(&filter)?;
    // SAFETY: the only other threads were those of the device, which has been dropped.
    unsafe { std::env::set_var("RADV_FORCE_FAMILY", "navi21") };
    let radeon = Radeon::open()?;
    let (mut compiled, mut failures): (BTreeMap<&str, Statistics>, usize) = (BTreeMap::new(), 0);
    println!(
        "{:<14}{:>10}{:>8}{:>6}{:>13}  kernel",
        "world", "registers", "spilled", "waves", "instructions"
    );
    for (world, budget, shaders) in &worlds {
        for (name, text) in shaders {
            if !compiled.contains_key(text.as_str()) {
                compiled.insert(text, radeon.compile(text)?);
            }
            let Statistics { registers, spilled, waves, instructions } = compiled[text.as_str()];
            let is_over = registers > budget.registers || spilled > budget.spilled;
            let verdict = match is_over {
                true => format!("  OVER its budget of {} and {} spilled", budget.registers, budget.spilled),
                false => String::new(),
            };
            println!("{world:<14}{registers:>10}{spilled:>8}{waves:>6}{instructions:>13}  {name}{verdict}");
            failures += usize::from(is_over);
        }
    }
    Ok(if failures == 0 && !worlds.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn worlds(filter: &str) -> Result<Vec<WorldShaders>> {
    let gpu = Gpu::new(&GpuOptions::default())?;
    let mut worlds: Vec<WorldShaders> = Vec::new();
    let mut add =
        |name: &str, budget: Budget, build: &dyn Fn() -> throng::Result<WorldBuilder>| -> Result<()> {
            if name.contains(filter) {
                worlds.push((name.into(), budget, build()?.substep_shaders(&gpu)?));
            }
            Ok(())
        };
    add("bench crowd", WORKLOAD, &|| Workload::Crowd.builder(4, Solver::default()))?;
    for name in Scene::built_in_names() {
        add(name, SCENE, &|| Scene::parse(Scene::built_in_text(name)?)?.cast()?.builder(&gpu))?;
    }
    add("every feature", ANY_WORLD, &|| every_feature(1))?;
    add("all in a rig", ANY_RIG, &|| every_feature(FEATURES.len()))?;
    Ok(worlds)
}

/// Each gives the reference humanoid something that its kernel is compiled for.
const FEATURES: [fn(&mut Rig); 5] = [
    |rig| {
        let mut second_parent = rig.joints[1].clone();
        second_parent.parent = 0;
        rig.joints.push(second_parent);
    },
    |rig| rig.joints[2].settings.linear[0] = Motion::Limited(0.1),
    |rig| {
        let settings = &mut rig.joints[3].settings;
        (settings.swing_limit.restitution, settings.break_force) = (0.5, Some(1e4));
    },
    |rig| {
        let mut control = ControlJoint::new(ControlTarget::Bone);
        control.settings.linear = [Motion::Free; 3];
        rig.bodies[0].control = Some(control);
        rig.bodies[0].min_velocity_iterations = 2;
    },
    |rig| {
        rig.bodies[1].colliders[0].shape = Shape::Box { half_extents: Vec3::splat(0.1) };
        rig.bodies[1].colliders[0].material = Material::new(0.5, 0.5);
    },
];

/// Its rigs have `per_rig` of those each, and tissue as a fitted rig has.
fn every_feature(per_rig: usize) -> throng::Result<WorldBuilder> {
    let with_features = |features: &[fn(&mut Rig)]| {
        let mut rig = Rig::reference();
        (rig.joints[0].settings.resistance, rig.bodies[0].rolling_damping) = (1.0, 1.0);
        features.iter().for_each(|add| add(&mut rig));
        rig
    };
    let projectile = Rig::new(Rig::reference().bodies[2..3].to_vec(), Vec::new());
    let mut builder = WorldBuilder::new(WorldSettings::default());
    for rig in FEATURES.chunks(per_rig).map(with_features).chain([projectile]) {
        let rig = builder.add_rig(rig)?;
        builder.spawn(Spawn::new(rig, DVec3::Y))?;
    }
    builder.add_level(Level::new(vec![LevelPiece::stairs(Vec3::ONE, 4)?])?);
    builder.allow_commands();
    builder.require([Capability::Damage, Capability::Impacts, Capability::Isolation]);
    Ok(builder)
}
