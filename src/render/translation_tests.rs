//! Every shader goes through naga's Metal and HLSL writers, as it does on those systems.

use std::path::Path;

use naga::Module;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::layout::constants_with;
use crate::gpu::Split;
use crate::gpu::shader::{FILES, Source};

/// Each file that no other imports, for the plainest world.
fn stages(split: Option<Split>) -> Vec<(&'static str, Source)> {
    let is_imported =
        |path: &str| FILES.iter().any(|file| file.1.lines().any(|line| line == format!("#import {path}")));
    let assemble = |path: &'static str| {
        let mut constants = constants_with(crate::sim::shader_tests::constants_for(path));
        constants.set("ENCODE_SRGB", true).set("X_RAY", true).set("CUTS_OUT", true).set("HAS_MAPS", true);
        constants.set("WORKGROUP", 64_u32).set("ROW", 64_u32);
        (path, Source::assemble(path, &constants.with_split(split)))
    };
    FILES.iter().map(|file| file.0).filter(|path| !is_imported(path)).map(assemble).collect()
}

/// The text with every switch on.
fn with_all_features(text: &str) -> String {
    let switch = |line: &str| match line.strip_suffix(" = false;") {
        Some(start) if line.starts_with("const ") => format!("{start} = true;\n"),
        _ => format!("{line}\n"),
    };
    text.lines().map(switch).collect()
}

fn validated(path: &str, text: &str) -> (Module, ModuleInfo) {
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{path}: {}", error.emit_to_string(text)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{path}: {}", error.emit_to_string(text)));
    assert!(!module.entry_points.is_empty(), "{path} is neither imported nor a stage");
    (module, info)
}

#[test]
fn every_shader_is_valid_with_the_bodies_in_several_bindings() {
    let split = crate::sim::body_split(1 << 20, 40_000);
    assert!(split.is_some());
    for (path, source) in stages(split) {
        validated(path, &source.text);
    }
}

#[test]
fn every_shader_translates_to_metal() {
    let stages = stages(None);
    for (path, source) in &stages {
        for text in [source.text.clone(), with_all_features(&source.text)] {
            let (module, info) = validated(path, &text);
            let options =
                msl::Options { lang_version: (2, 1), fake_missing_bindings: true, ..Default::default() };
            let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).expect(path);
            assert!(
                metal.entry_point_names.iter().all(Result::is_ok),
                "{path}: {:?}",
                metal.entry_point_names
            );
        }
    }
    assert!(FILES.iter().all(|file| stages.iter().any(|(_, source)| source.imported.contains(&file.0))));
}

/// For `./dev cross-check`, it is kept in the folder that `THRONG_HLSL` names, with a compiler's flags in its first line.
#[test]
fn every_shader_translates_to_hlsl() {
    for (path, source) in stages(None) {
        for (world, text) in [("plain", source.text.clone()), ("full", with_all_features(&source.text))] {
            let (module, info) = validated(path, &text);
            let options = hlsl::Options {
                shader_model: hlsl::ShaderModel::V6_0,
                restrict_indexing: world == "plain",
                force_loop_bounding: world == "plain",
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            };
            let (mut text, pipeline) = (String::new(), Default::default());
            let written =
                hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).expect(path);
            let mut flags = String::new();
            for (entry, name) in module.entry_points.iter().zip(written.entry_point_names) {
                let stage = format!("{:?}", entry.stage).to_lowercase();
                flags += &format!(" -entry {} -stage {stage}", name.expect(path));
            }
            if let Some(folder) = std::env::var_os("THRONG_HLSL") {
                let file = Path::new(&folder).join(format!("{}-{world}.hlsl", path.replace('/', "-")));
                std::fs::write(file, format!("//{flags}\n{text}")).unwrap();
            }
        }
    }
}
