//! Spawns and removes ragdolls for as many simulated minutes as its argument says, and prints the memory in use.

use std::collections::VecDeque;

use throng::glam::DVec3;
use throng::rig::Rig;
use throng::{Gpu, GpuOptions, RagdollId, Spawn, WorldBuilder, WorldSettings};

const ALIVE: usize = 3;
const STEPS_BETWEEN_SPAWNS: u32 = 20;

fn main() -> throng::Result<()> {
    churn(std::env::args().nth(1).and_then(|text| text.parse().ok()).unwrap_or(0.1)).map(drop)
}

/// Returns the size of the buffers at each report.
fn churn(minutes: f32) -> throng::Result<Vec<f64>> {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let falling = Spawn::new(builder.add_rig(Rig::reference())?, DVec3::Y * 1.5);
    // A slot is free from the step after its ragdoll is removed.
    builder.reserve(falling.clone(), ALIVE + 1)?;
    let mut world = builder.build(&Gpu::new(&GpuOptions::default())?)?;

    let mut alive: VecDeque<RagdollId> = VecDeque::new();
    let steps_between_reports = world.settings().steps_in(10.0 * minutes);
    let mut sizes: Vec<f64> = Vec::new();
    for _ in 0..6 {
        for _ in 0..steps_between_reports {
            if world.steps().is_multiple_of(STEPS_BETWEEN_SPAWNS) {
                alive.push_back(world.spawn(falling.clone())?);
            }
            if let Some(oldest) = (alive.len() > ALIVE).then(|| alive.pop_front()).flatten() {
                world.remove(oldest)?;
            }
            world.step()?;
        }
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let resident =
            status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim();
        let figures = world.figures()?;
        println!(
            "step {}: {:.3} MiB of buffers, {resident} resident, {} lost",
            figures.steps, figures.gpu_mib, figures.lost
        );
        sizes.push(figures.gpu_mib);
    }
    Ok(sizes)
}

#[test]
fn the_buffers_do_not_grow() {
    let sizes = churn(0.2).unwrap();
    assert_eq!(sizes[2], sizes[5]);
}
