//! A packed folder of stand-ins.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use clap::Parser;
use serde_json::Value;
use tempfile::TempDir;

use crate::gpu_check::runner::{self, Arguments};
use crate::kit::repository;

pub struct Pack(TempDir);

impl Pack {
    /// `cases` are the arms of a shell's `case` on a program's name and arguments, as in `'throng test'*) exit 1 ;;`.
    pub fn new(cases: &str) -> Self {
        let pack = Self(tempfile::tempdir().unwrap());
        pack.write("cases", &format!("case $call in\n{cases}\nesac\n"));
        ["scenes/one.toml", "scenes/two.toml"].iter().for_each(|name| pack.write(name, ""));
        for name in ["throng", "bin/physics", "bin/check"] {
            pack.link(name, &repository("tests/gpu_check/stubs/program"));
        }
        pack
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn link(&self, name: &str, target: &Path) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        _ = fs::remove_file(self.path(name));
        symlink(target, self.path(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn arguments(&self, flags: &str, last: &str) -> Arguments {
        let [folder, nvidia, last] = ["", "nvidia", last].map(|name| self.path(name).display().to_string());
        let words = ["run", "--folder", &folder, "--nvidia", &nvidia].into_iter();
        Arguments::parse_from(words.chain(flags.split_whitespace()).chain([last.as_str()]))
    }

    pub fn try_run(&self, flags: &str) -> throng::Result<u8> {
        runner::execute(&self.arguments(flags, "out"))
    }

    /// The report of a run that must end with this status.
    #[track_caller]
    pub fn run(&self, flags: &str, status: u8) -> Report {
        let (found, report) = (self.try_run(flags).unwrap(), self.read("out/report.json"));
        assert_eq!(found, status, "{report}");
        let report = Report(serde_json::from_str(&report).unwrap());
        assert!(report.0["finished"] == true && report.0["exit_status"] == status);
        report
    }

    pub fn export(&self, flag: &str) -> String {
        runner::export(&self.arguments(flag, "out/report.json")).unwrap()
    }
}

pub struct Report(pub Value);

impl Report {
    pub fn items(&self) -> &[Value] {
        self.0["items"].as_array().unwrap()
    }

    #[track_caller]
    pub fn item(&self, part: &str, name: &str) -> &Value {
        let mut found = self.items().iter().filter(|item| item["part"] == part && item["name"] == name);
        let item = found.next().unwrap_or_else(|| panic!("no {part} {name} in {:#}", self.0));
        assert_eq!(found.next(), None);
        item
    }

    #[track_caller]
    pub fn assert(&self, part: &str, name: &str, status: &str, reason: &str) {
        let item = self.item(part, name);
        assert!(item["status"] == status && item["reason"].as_str().unwrap().contains(reason), "{item:#}");
    }

    /// Each part that has an item which passed, in the order of their first.
    pub fn parts_passed(&self) -> String {
        let mut parts: Vec<&str> = Vec::new();
        for item in self.items().iter().filter(|item| item["status"] == "passed") {
            parts.extend(item["part"].as_str().filter(|part| !parts.contains(part)));
        }
        parts.join(" ")
    }
}
