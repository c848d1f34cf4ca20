//! The machine, and finding its GPU.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use serde::Deserialize;
use throng::Result;

use super::job::{Job, THRONG};
use super::report::{Item, Machine, Part};
use super::schedule::Schedule;

const DRIVER_VARIABLES: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];

pub fn describe(folder: &Path) -> Machine {
    let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model =
        about.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    let searched = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let carried = env::split_paths(&searched)
        .filter_map(|path| Some(path.strip_prefix(folder.join("lib")).ok()?.display().to_string()));
    Machine {
        system: env::consts::OS.into(),
        processor: model.unwrap_or(env::consts::ARCH).into(),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        carried_libraries: carried.collect(),
        hints: Vec::new(),
    }
}

/// Lists the adapters. If none is a card, it tries a driver that lies where the Vulkan loader does not look.
pub fn find_adapters(schedule: &mut Schedule, nvidia: &Path) -> Result<()> {
    let job = Job::new(Part::Adapter, "list", THRONG, "adapters --json");
    let has_card = |item: &Item| {
        item.figures["adapters"].as_array().is_some_and(|all| all.iter().any(|one| one["software"] == false))
    };
    let mut item = schedule.run_unrecorded(job.clone())?;
    let manifest = nvidia.join("share/vulkan/icd.d/nvidia_icd.json");
    let is_chosen = DRIVER_VARIABLES.iter().any(|name| env::var_os(name).is_some());
    if !has_card(&item) && !is_chosen && manifest.is_file() {
        let before = schedule.environment.clone();
        let mut libraries = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        libraries.push(if libraries.is_empty() { "" } else { ":" });
        libraries.push(nvidia.join("lib64"));
        schedule.environment.extend(DRIVER_VARIABLES.map(|name| (name, OsString::from(&manifest))));
        schedule.environment.extend([
            ("__EGL_VENDOR_LIBRARY_FILENAMES", nvidia.join("share/glvnd/egl_vendor.d/10_nvidia.json").into()),
            ("LD_LIBRARY_PATH", libraries),
        ]);
        match schedule.run_unrecorded(job)? {
            again if has_card(&again) => item = again,
            _ => {
                schedule.environment = before;
                schedule
                    .report
                    .machine
                    .hints
                    .push(format!("{} was tried, and gave none", manifest.display()));
            }
        }
    }
    schedule
        .report
        .machine
        .hints
        .extend(Vec::<String>::deserialize(&item.figures["hints"]).unwrap_or_default());
    schedule.record(item)
}
