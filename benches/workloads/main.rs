//! Times the three workloads at several counts, every built-in scene, what motors, props, sleep, terrain, shapes
//! and a real character cost, launching, fitting, and frames.
//!
//! `cargo bench -- [NAME] [--count N] [--steps N]` keeps the rows with NAME in their name.

mod characters;
mod collision;
mod company;
#[path = "../common/frame_timer.rs"]
mod frame_timer;
mod frames;
mod launch;

use std::process::ExitCode;

use throng::run::{BenchOptions, bench};
use throng::scene::{Scene, Workload};
use throng::{Error, Gpu, GpuOptions, Result, Solver, World, WorldBuilder};

use self::characters::{FIT_ROW, KNIGHT_ROW, print_fit_time, print_knight_ratio};
use self::collision::{CHANGES, time_crowd};
use self::company::{COMPANIES, time_company, time_in_turn};
use self::frames::{CROWDS, print_frame_time};
use self::launch::{LAUNCH_COUNTS, LAUNCH_ROW, print_launch_time};

const COUNTS_ON_A_GPU: [u32; 3] = [1024, 16_384, 100_000];
const COUNTS_IN_SOFTWARE: [u32; 3] = [64, 256, 1024];
/// Each with the keys of its crowd.
const MODE_ROWS: [(&str, &str); 3] = [
    ("ratio powered/limp", "mode = 'powered'\nvary = { phase = 1, heading = 180, shove = [0.5, 2] }"),
    ("ratio living/limp", "mode = 'controlled'\nspeed = 1.3\nvary.phase = 1"),
    ("ratio reacting/limp", REACTING_KEYS),
];
/// Everyone staggers, and is then badly hurt, falls and writhes.
const REACTING_KEYS: &str = "mode = 'controlled'\nhealth = 100\nvary = { phase = 1, heading = 180 }
    [[event]]\npush = [1.5, 0, 0]\nat = 0.1
    [[event]]\ndamage = 76\nat = 0.6\nstagger = 1";
const LIMP_KEYS: &str = "vary = { phase = 1, heading = 180, shove = [0.5, 2] }";

#[derive(Default)]
struct Arguments {
    filter: String,
    count: Option<u32>,
    steps: Option<u32>,
}

fn main() -> ExitCode {
    match arguments().and_then(|arguments| print_table(&arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn arguments() -> Result<Arguments> {
    let mut arguments = Arguments::default();
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        let mut number = || {
            let number = words.next().and_then(|number| number.parse().ok()).filter(|&number| number > 0);
            number.ok_or_else(|| Error::input(format!("{word} needs a whole number, 1 or more")))
        };
        match word.as_str() {
            "--count" => arguments.count = Some(number()?),
            "--steps" => arguments.steps = Some(number()?),
            // Cargo adds it.
            "--bench" => {}
            flag if flag.starts_with('-') => {
                return Err(Error::input(format!("unknown flag {flag}; there are --count and --steps")));
            }
            _ => arguments.filter = word,
        }
    }
    Ok(arguments)
}

fn print_table(arguments: &Arguments) -> Result<()> {
    let is_wanted = |name: &str| name.contains(&arguments.filter);
    let workloads = || Workload::ALL.iter().filter(|workload| is_wanted(workload.name()));
    let scenes = || Scene::built_in_names().filter(|name| is_wanted(&scene_row(name)));
    let companies = || COMPANIES.iter().filter(|(name, _)| is_wanted(name));
    let changes = || CHANGES.iter().filter(|(name, _)| is_wanted(name));
    let crowds = || CROWDS.iter().filter(|crowd| is_wanted(crowd.name));
    let listed =
        crowds().count() + workloads().count() + scenes().count() + companies().count() + changes().count();
    if listed == 0
        && ![MODE_ROWS[0].0, MODE_ROWS[1].0, KNIGHT_ROW, LAUNCH_ROW, FIT_ROW].into_iter().any(is_wanted)
    {
        return Err(Error::input(format!("no row has `{}` in its name", arguments.filter)));
    }

    // As `throng bench` runs.
    let mut options = GpuOptions::default();
    options.shader_checks = false;
    let gpu = Gpu::new(&options)?;
    println!("{} ({}, {})", gpu.info().name, gpu.info().backend, gpu.info().driver);
    if workloads().count() + scenes().count() > 0 {
        println!("Gap and overlap are the 99th percentile in the worst sample.");
        print_row(
            "",
            ["ragdolls", "steps", "ms/step", "p50 ms", "p99 ms", "steady %", "MiB", "gap mm", "overlap mm"],
        );
    }

    let usual = if gpu.info().software { COUNTS_IN_SOFTWARE } else { COUNTS_ON_A_GPU };
    let counts = arguments.count.map_or(usual.to_vec(), |count| vec![count]);
    for workload in workloads() {
        for &count in &counts {
            let builder = workload.builder(count as usize, Solver::default())?;
            time(&gpu, workload.name(), &builder, arguments.steps.unwrap_or(BenchOptions::default().steps))?;
        }
    }
    for name in scenes() {
        let mut scene = Scene::parse(Scene::built_in_text(name)?)?;
        if let Some(Err(error)) = arguments.count.map(|count| scene.set_count(count.into())) {
            eprintln!("warning: {} keeps its own count: {error}", scene_row(name));
        }
        let steps = arguments.steps.unwrap_or(scene.settings().steps_in(scene.seconds()));
        time(&gpu, &scene_row(name), &scene.cast()?.builder(&gpu)?, steps)?;
    }
    let steps = arguments.steps.unwrap_or(BenchOptions::default().steps);
    let count = arguments.count.unwrap_or(usual[1]);
    for row in MODE_ROWS.into_iter().filter(|row| is_wanted(row.0)) {
        print_mode_ratio(&gpu, row, count, steps)?;
    }
    for &(name, company) in companies() {
        let [with_ms, without_ms] = time_company(&gpu, company, count as usize, steps)?;
        println!("{}; {count} ragdolls", ratio_row(name, with_ms, without_ms));
    }
    for &(name, change) in changes() {
        let time = |change| time_crowd(&gpu, change, count as usize, steps);
        let (with_ms, without_ms) = (time(Some(change))?, time(None)?);
        println!("{}; {count} ragdolls", ratio_row(name, with_ms, without_ms));
    }
    if is_wanted(KNIGHT_ROW) {
        print_knight_ratio(&gpu, count, steps)?;
    }
    if is_wanted(LAUNCH_ROW) {
        print_launch_time(arguments.count.unwrap_or(LAUNCH_COUNTS[usize::from(gpu.info().software)]))?;
    }
    if is_wanted(FIT_ROW) {
        print_fit_time()?;
    }
    crowds().try_for_each(|crowd| print_frame_time(&gpu, crowd, arguments.count, arguments.steps))
}

fn ratio_row(name: &str, with_ms: f64, without_ms: f64) -> String {
    format!("{name:<20}{:>11.3} = {with_ms:.3} / {without_ms:.3} ms a step", with_ms / without_ms)
}

fn print_mode_ratio(gpu: &Gpu, (name, keys): (&str, &str), count: u32, steps: u32) -> Result<()> {
    let world = |keys: &str| -> Result<World> {
        // Sleep would flatter the limp crowd.
        let crowd = format!("world.sleep = false\n[[crowd]]\nclip = 'walk'\nspacing = 2.5\ncount = {count}");
        let scene = Scene::parse(&format!("{crowd}\n{keys}"))?;
        let mut world = scene.build(gpu)?;
        world.run(0.1)?;
        world.set_measuring(false);
        Ok(world)
    };
    let [with_ms, without_ms] = time_in_turn([world(keys)?, world(LIMP_KEYS)?], steps)?;
    println!("{}; {count} ragdolls", ratio_row(name, with_ms, without_ms));
    Ok(())
}

fn scene_row(name: &str) -> String {
    format!("scenes/{name}")
}

fn time(gpu: &Gpu, name: &str, builder: &WorldBuilder, steps: u32) -> Result<()> {
    let mut options = BenchOptions::default();
    options.steps = steps;
    let result = bench(gpu, builder, &options, &mut |_, _| {})?;
    let figures = &result.report.figures;
    let cells = [
        figures.ragdolls.to_string(),
        figures.steps.to_string(),
        format!("{:.3}", result.report.ms_per_step),
        format!("{:.3}", result.step_ms.p50),
        format!("{:.3}", result.step_ms.p99),
        format!("{:.1}", 100.0 * result.step_ms.steady),
        format!("{:.2}", figures.gpu_mib),
        format!("{:.2}", figures.gap_mm.worst_p99),
        format!("{:.2}", figures.overlap_mm.worst_p99),
    ];
    print_row(name, cells);
    for warning in &result.report.warnings {
        eprintln!("warning: {name}: {warning}");
    }
    Ok(())
}

fn print_row(name: &str, cells: [impl std::fmt::Display; 9]) {
    println!("{name:<20}{}", cells.map(|cell| format!("{cell:>11}")).concat());
}
