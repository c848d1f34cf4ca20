//! Checks the text of every kernel.

use crate::gpu::layout::{StructLayout, assert_layouts, layout_of};
use crate::gpu::shader::{Constants, Source};
use crate::sim::control::HOST_WRITES_SHADER;
use crate::sim::layout::all_structs;
use crate::sim::pack::{Features, shader_constants};
use crate::sim::query::{QUERY_SHADERS, query_constants};
use crate::sim::step::{COMPLEX_PAIRS_SHADER, Stage};
use crate::sim::world::{BonePose, POSE_BUFFER_SHADER};

/// Constants that a shader can be compiled with.
pub(crate) fn constants_for(shader: &str) -> Constants {
    match QUERY_SHADERS.contains(&shader) {
        true => query_constants(64, true, true),
        false => shader_constants(Features::default(), None, 64),
    }
}

fn modules() -> impl Iterator<Item = (&'static str, String)> {
    let others =
        [HOST_WRITES_SHADER, POSE_BUFFER_SHADER, COMPLEX_PAIRS_SHADER].into_iter().chain(QUERY_SHADERS);
    let shaders = Stage::ALL.iter().filter_map(|stage| stage.shader()).chain(others);
    shaders.map(|shader| (shader, Source::assemble(shader, &constants_for(shader)).text))
}

#[test]
fn shaders_are_valid_and_share_the_layouts_of_their_structs() {
    let bone_pose: StructLayout = layout_of!(BonePose: position, scale, rotation, ragdoll, rig, body, asleep);
    let modules = modules().map(|module| module.1).chain([BonePose::WGSL.into()]);
    assert_layouts(modules, &[all_structs(), vec![bone_pose]].concat());
}

fn has_loop(module: &naga::Module, block: &naga::Block) -> bool {
    block.iter().any(|statement| match statement {
        naga::Statement::Loop { .. } => true,
        naga::Statement::Block(inner) => has_loop(module, inner),
        naga::Statement::If { accept, reject, .. } => has_loop(module, accept) || has_loop(module, reject),
        naga::Statement::Switch { cases, .. } => cases.iter().any(|case| has_loop(module, &case.body)),
        naga::Statement::Call { function, .. } => has_loop(module, &module.functions[*function].body),
        _ => false,
    })
}

#[test]
fn every_kernel_with_a_loop_reports_one_that_is_cut_short() {
    // Each has one loop: over the pages, over the lists, and over a workgroup's lanes.
    let bounded = [Stage::Clear.shader().unwrap(), Stage::ClearLists.shader().unwrap(), POSE_BUFFER_SHADER];
    for (shader, text) in modules().filter(|module| !bounded.contains(&module.0)) {
        let module = naga::front::wgsl::parse_str(&text).unwrap();
        let main = &text[text.find("fn main(").unwrap()..];
        let reports = main[..main.find("\n}").unwrap()].contains("report_truncated_loops();");
        assert_eq!(reports, has_loop(&module, &module.entry_points[0].function.body), "{shader}");
    }
}
