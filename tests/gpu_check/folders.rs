//! Packing, the packed folder's `run`, and the user's own files.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::gpu_check::harness::*;
use crate::gpu_check::runner::pack;
use crate::kit::repository;

#[test]
fn a_check_replaces_its_own_files_and_refuses_to_replace_others() {
    for name in ["out/report.json", "out/report.html", "out/video-mannequin.gif"] {
        let pack = Pack::new("");
        pack.write(name, "{}");
        assert!(pack.try_run("--quick").unwrap_err().to_string().contains("is not from an earlier check"));
        assert_eq!((pack.read(name), pack.path("calls").exists()), ("{}".into(), false));
    }
    let pack = Pack::new("");
    pack.write("out/video-hero.gif", "mine");
    pack.run("--quick", 0);
    pack.run("--quick", 0);
    pack.write("hero.glb", "");
    assert!(pack.try_run("--quick").is_err());
    assert_eq!(pack.read("out/video-hero.gif"), "mine");
}

#[test]
fn a_repack_replaces_only_the_last_pack() {
    let all = Pack::new("");
    let repack = || pack(&all.path("staged"), &all.path("packed"));
    ["staged/run", "staged/scenes/old.toml", "packed/knight.glb"]
        .iter()
        .for_each(|name| all.write(name, "1"));
    fs::set_permissions(all.path("staged/run"), fs::Permissions::from_mode(0o755)).unwrap();
    repack().unwrap();
    all.write("packed/scenes/mine.toml", "1");
    all.write("staged/run", "2");
    fs::remove_file(all.path("staged/scenes/old.toml")).unwrap();
    repack().unwrap();
    let contents =
        || ["run", "knight.glb", "scenes/mine.toml"].map(|name| all.read(&format!("packed/{name}")));
    assert_eq!(contents(), ["2", "1", "1"]);
    assert_eq!(all.path("packed/run").metadata().unwrap().permissions().mode() & 0o777, 0o755);
    assert!(!all.path("packed/scenes/old.toml").exists());

    ["staged/run", "staged/scenes/mine.toml"].iter().for_each(|name| all.write(name, "3"));
    assert!(repack().unwrap_err().to_string().contains("mine.toml: is not from an earlier pack"));
    assert_eq!(contents(), ["2", "1", "1"]);
}

#[test]
fn a_pack_over_55_mib_is_refused() {
    let all = Pack::new("");
    all.write("staged/run", "1");
    fs::File::create(all.path("staged/throng")).unwrap().set_len(55 << 20).unwrap();
    assert!(
        pack(&all.path("staged"), &all.path("packed")).unwrap_err().to_string().contains("limit is 55 MiB")
    );
    assert!(!all.path("packed").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn run_finds_its_folder_and_uses_a_carried_library_only_if_the_system_has_none() {
    let pack = Pack::new("");
    pack.link("a pack/bin/check", &repository("tests/gpu_check/stubs/echo"));
    ["libabsent.so.1", "libm.so.6"]
        .iter()
        .for_each(|name| pack.write(&format!("a pack/lib/{name}/{name}"), ""));
    fs::copy(repository("benches/gpu_check/run"), pack.path("a pack/run")).unwrap();
    pack.link("scenes/link", "../a pack/run".as_ref());
    let mut command = Command::new("sh");
    command.args(["link", "my out"]).current_dir(pack.path("scenes")).env_remove("LD_LIBRARY_PATH");
    let folder = pack.path("a pack").canonicalize().unwrap();
    assert_eq!(
        String::from_utf8(command.output().unwrap().stdout).unwrap(),
        format!("{0}/lib/libabsent.so.1\nrun\n--folder\n{0}\nmy out\n", folder.display())
    );
}
