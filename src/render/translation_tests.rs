//! Every shader goes through naga's Metal and HLSL writers, as it does on those systems.

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::layout::constants_with;
use crate::gpu::shader::{FILES, Source};

#[test]
fn every_shader_translates_to_metal_and_hlsl() {
    let (mut stages, mut reached) = (0, Vec::new());
    for &(path, _) in FILES {
        let mut constants = constants_with(crate::sim::constants_for(path));
        constants.set("ENCODE_SRGB", true).set("GHOSTS", true).set("CUTS_OUT", true);
        constants.set("WORKGROUP", 64_u32).set("ROW", 64_u32);
        let source = Source::assemble(path, &constants);
        let is_imported =
            FILES.iter().any(|file| file.1.lines().any(|line| line == format!("#import {path}")));
        if is_imported {
            continue;
        }
        let module = naga::front::wgsl::parse_str(&source.text)
            .unwrap_or_else(|error| panic!("{path}: {}", error.emit_to_string(&source.text)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::default())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{path}: {}", error.emit_to_string(&source.text)));
        assert!(!module.entry_points.is_empty(), "{path} is neither imported nor a stage");

        let options =
            msl::Options { lang_version: (2, 1), fake_missing_bindings: true, ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).expect(path);
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{path}: {:?}", metal.entry_point_names);
        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
        let direct =
            hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).expect(path);
        assert!(direct.entry_point_names.iter().all(Result::is_ok), "{path}: {:?}", direct.entry_point_names);
        stages += 1;
        reached.extend(source.imported);
    }
    assert!(stages > 0 && FILES.iter().all(|file| reached.contains(&file.0)));
}
