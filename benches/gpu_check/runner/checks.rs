//! The parts that check correctness.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use throng::Result;

use super::files::named;
use super::job::{Job, PHYSICS, Prints, THRONG};
use super::report::Part;
use super::schedule::{NOT_QUICK, Schedule, share};

const CHARACTER_EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];
/// Filters for the tests that go first, and are all that a quick check runs. They need few kernels.
const FIRST_TESTS: [&str; 4] = ["free_fall", "pendulum", "landings", "a_hit_has_its_bone"];
const FIRST_SCENES: [&str; 1] = ["stairs"];

pub struct Character {
    pub name: String,
    /// From the packed folder.
    pub input: PathBuf,
    /// A name that any file system and any link can hold.
    pub film: String,
}

/// The mannequin comes first.
pub fn characters_in(folder: &Path) -> Result<Vec<Character>> {
    let film = "video-mannequin.gif".into();
    let mut all = vec![Character { name: "mannequin".into(), input: "builtin:mannequin".into(), film }];
    for file in named(folder, &CHARACTER_EXTENSIONS)? {
        let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
        let stem: String =
            file.file_stem().unwrap_or_default().to_string_lossy().chars().take(64).map(plain).collect();
        let mut film = format!("video-{stem}.gif");
        if all.iter().any(|other| other.film.eq_ignore_ascii_case(&film)) {
            film = format!("video-{stem}-{}.gif", all.len());
        }
        all.push(Character { name: file.display().to_string(), input: Path::new(".").join(file), film });
    }
    Ok(all)
}

pub fn main_job(schedule: &mut Schedule, characters: &[Character]) -> Result<()> {
    schedule.begin(share::MAIN_JOB);
    let size = schedule.sized([
        "--count 4 --seconds 1.5 --fps 6 --size 320x180",
        "--count 16 --seconds 3 --fps 10 --size 480x270",
        "--count 100 --seconds 4",
    ]);
    for Character { name, input, film } in characters {
        let job = Job::new(Part::MainJob, name, THRONG, &format!("run {size} --json --video"));
        let job = job.with(schedule.scratch().join(film)).with(input);
        schedule.run(Job { film: Some(film.clone()), estimate: Some(0.0), ..job })?;
    }
    Ok(())
}

/// Returns the tests that there was no time for.
pub fn physics(schedule: &mut Schedule) -> Result<Vec<Job>> {
    schedule.begin(share::PHYSICS);
    let list = Job {
        prints: Prints::TestNames,
        ..Job::new(Part::Physics, "list", PHYSICS, "--list --format terse")
    };
    let list = schedule.run_unrecorded(list)?;
    if !list.has_passed() {
        return schedule.record(list).map(|()| Vec::new());
    }
    let mut names = Vec::<String>::deserialize(&list.figures).unwrap_or_default();
    // One of each module in turn, so that a run that is cut short has tried every subject.
    let mut seen: HashMap<String, usize> = HashMap::new();
    let turns = names.drain(..).map(|name| {
        let module = name.split("::").next().unwrap_or_default().to_owned();
        (*seen.entry(module).and_modify(|turn| *turn += 1).or_default(), name)
    });
    let mut turns: Vec<(usize, String)> = turns.collect();
    turns.sort();
    let job = |(_, name): &(usize, String)| Job {
        prints: Prints::Test,
        ..Job::new(Part::Physics, name, PHYSICS, "--exact").with(name)
    };
    run_in_order(schedule, turns.iter().map(job).collect(), &FIRST_TESTS)
}

/// Returns the scenes that there was no time for.
pub fn scenes(schedule: &mut Schedule) -> Result<Vec<Job>> {
    schedule.begin(share::SCENES);
    let files = named(&schedule.folder.join("scenes"), &["toml"])?;
    let jobs = files.iter().map(|file| scene_job(schedule, Part::Scenes, file)).collect();
    run_in_order(schedule, jobs, &FIRST_SCENES)
}

fn scene_job(schedule: &Schedule, part: Part, file: &Path) -> Job {
    let job = Job::new(part, &file.to_string_lossy(), THRONG, "test --json --failures");
    Job {
        prints: Prints::Case,
        ..job.with(schedule.scratch().join("failures")).with(Path::new("scenes").join(file))
    }
}

fn run_in_order(schedule: &mut Schedule, mut jobs: Vec<Job>, first: &[&str]) -> Result<Vec<Job>> {
    jobs.sort_by_key(|job| !first.iter().any(|part| job.name.contains(part)));
    if schedule.report.quick {
        for job in jobs.split_off(first.len().min(jobs.len())) {
            schedule.skip(job.part, &job.name, NOT_QUICK);
        }
    }
    schedule.run_together(jobs)
}

/// A crowd that is large enough for races to show, twice; and then each scene again.
pub fn repeats(schedule: &mut Schedule) -> Result<()> {
    schedule.begin(share::REPEATS);
    let (count, seconds) = schedule.sized([(16, 1.5), (32, 2.0), (10_000, 3.0)]);
    let words = format!("run --count {count} --seconds {seconds} --json");
    let job = |which: &str| Job {
        estimate: Some(0.0),
        ..Job::new(Part::Repeats, &format!("built-in scene, {count} ragdolls, {which}"), THRONG, &words)
    };
    let first = schedule.run(job("first run"))?;
    if first.has_passed() {
        // The first run is useless without the second, so the second gets a fresh budget.
        schedule.begin(share::REPEATS);
        schedule.run(Job { hash: Some(first.figures["hash"].clone()), ..job("second run") })?;
    } else {
        schedule.skip(Part::Repeats, &job("second run").name, "the first run did not pass");
    }
    if schedule.report.quick {
        return Ok(());
    }
    let scenes = schedule.report.of(Part::Scenes).filter(|scene| scene.has_passed());
    let again = scenes.map(|scene| Job {
        hash: Some(scene.figures["hash"].clone()),
        ..scene_job(schedule, Part::Repeats, scene.name.as_ref())
    });
    schedule.run_together(again.collect()).map(drop)
}
