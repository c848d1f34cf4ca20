//! Why a machine's graphics card may not be among its adapters.

use std::path::Path;

/// Variables that hide drivers or backends.
const FILTERS: [&str; 5] = [
    "WGPU_BACKEND",
    "VK_ICD_FILENAMES",
    "VK_DRIVER_FILES",
    "VK_LOADER_DRIVERS_SELECT",
    "VK_LOADER_DRIVERS_DISABLE",
];
const DRIVER_FOLDERS: [&str; 3] =
    ["usr/share/vulkan/icd.d", "usr/local/share/vulkan/icd.d", "etc/vulkan/icd.d"];
const LIBRARY_FOLDERS: [&str; 5] =
    ["usr/lib", "usr/lib64", "usr/local/lib", "usr/lib/x86_64-linux-gnu", "usr/lib/aarch64-linux-gnu"];

/// Each is a result with its cure.
pub(crate) fn why_no_card() -> Vec<String> {
    let variable = |name: &str| std::env::var(name).ok();
    let filters = FILTERS.iter().filter_map(|name| {
        Some(format!("{name} is set to `{}`, which hides everything else; unset it", variable(name)?))
    });
    let of_system = match cfg!(target_os = "linux") {
        true => on_linux(Path::new("/"), variable),
        false => vec!["the card's driver may be missing or too old; install its maker's".into()],
    };
    filters.chain(of_system).collect()
}

fn on_linux(root: &Path, variable: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let has = |path: &str| root.join(path).exists();
    let names = |folder: &str| {
        let entries = root.join(folder).read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect::<Vec<String>>()
    };
    let drivers: Vec<String> = DRIVER_FOLDERS.into_iter().flat_map(names).collect();
    let in_container = has(".dockerenv") || has("run/.containerenv") || has(".singularity.d");
    let (has_nvidia, has_other) =
        (has("dev/nvidiactl"), names("dev/dri").iter().any(|name| name.starts_with("renderD")));
    let allows_graphics = variable("NVIDIA_DRIVER_CAPABILITIES")
        .is_some_and(|list| list.contains("graphics") || list.contains("all"));
    let lacks_nvidia_driver = has_nvidia && !drivers.iter().any(|name| name.contains("nvidia"));
    let results = [
        (
            !LIBRARY_FOLDERS.iter().any(|folder| has(&format!("{folder}/libvulkan.so.1"))),
            "the Vulkan loader, libvulkan.so.1, is not in the usual folders; on Debian, install libvulkan1",
        ),
        (
            !has_nvidia && !has_other && in_container,
            "this is a container with no GPU device in /dev; start it with `--gpus all` (Docker, NVIDIA), \
             `--device /dev/dri` (AMD, Intel) or `--nv` (Apptainer)",
        ),
        (
            !has_nvidia && !has_other && !in_container,
            "/dev has no GPU device, so there is no card, its kernel driver is not loaded, or a container or \
             scheduler has not passed it through (`--gpus all`, `--device /dev/dri`, `--gres=gpu:1`)",
        ),
        (
            lacks_nvidia_driver && in_container && !allows_graphics,
            "the container has an NVIDIA card without its Vulkan driver; start it with \
             NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility",
        ),
        (
            lacks_nvidia_driver && (!in_container || allows_graphics),
            "there is an NVIDIA card but no nvidia_icd.json; install the driver's graphics libraries on the host, \
             which compute-only packages leave out",
        ),
        (
            has_nvidia && !lacks_nvidia_driver,
            "NVIDIA's Vulkan driver is listed but did not load; it needs libEGL.so.1 and libXext.so.6 (on Debian, \
             libegl1 and libxext6), and a card in MIG mode offers no Vulkan",
        ),
        (
            has_other && !has_nvidia && !drivers.is_empty(),
            "there is a GPU device in /dev/dri that no driver took; join the group that owns it, usually `render`",
        ),
        (
            drivers.is_empty(),
            "no Vulkan driver is installed; on Debian, mesa-vulkan-drivers has AMD's, Intel's and one for the CPU",
        ),
    ];
    results.into_iter().filter(|result| result.0).map(|result| result.1.into()).collect()
}

#[cfg(test)]
mod tests {
    fn results(files: &[&str]) -> String {
        let root = tempfile::tempdir().unwrap();
        for file in files.iter().map(|file| root.path().join(file)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        super::on_linux(root.path(), |_| None).join("\n")
    }

    #[test]
    fn each_set_up_gets_its_own_cure() {
        let (loader, lavapipe) = ("usr/lib/libvulkan.so.1", "usr/share/vulkan/icd.d/lvp_icd.json");
        for (files, cure) in [
            (&[loader, lavapipe, ".dockerenv"][..], "container with no GPU device"),
            (&[loader, lavapipe, ".dockerenv", "dev/nvidiactl"], "NVIDIA_DRIVER_CAPABILITIES"),
            (&[loader, lavapipe, "dev/nvidiactl"], "graphics libraries"),
            (&[loader, "etc/vulkan/icd.d/nvidia_icd.json", "dev/nvidiactl"], "did not load"),
            (&[loader, lavapipe, "dev/dri/renderD128"], "`render`"),
            (&[loader, "dev/dri/renderD128"], "mesa-vulkan-drivers"),
        ] {
            let found = results(files);
            assert!(found.contains(cure) && found.lines().count() == 1, "{files:?}: {found}");
        }
        assert!(results(&[]).contains("libvulkan1"));
    }
}
