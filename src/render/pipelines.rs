//! Every render pipeline. Each is compiled when a picture first needs it.

use std::collections::HashMap;

use wgpu::{BindGroupLayout, CompareFunction, TextureFormat};

use super::layout::{self, SLOPE_TEXELS};
use super::pass::{Pass, PassDefinition};
use super::skins::{Sides, material_layout, vertex_layout};
use super::targets::{COLOUR, NORMAL, OCCLUSION, SAMPLES, Targets};
use crate::gpu::Gpu;

/// What a pipeline draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Drawing {
    Capsules,
    Parts,
    Level,
    Skins(Sides),
    Strokes,
    Occlusion,
    Light,
}

/// What it draws into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Canvas {
    ShadowMap,
    /// The multisampled colours, normals and depths.
    Surfaces,
    Occlusion,
    Target,
}

pub(super) struct Pipelines {
    gpu: Gpu,
    format: TextureFormat,
    for_occlusion: BindGroupLayout,
    for_target: BindGroupLayout,
    made: HashMap<(Drawing, Canvas), Pass>,
}

impl Pipelines {
    /// They serve targets of any size.
    pub(super) fn new(gpu: &Gpu, targets: &Targets, format: TextureFormat) -> Self {
        let [for_occlusion, for_target] =
            [&targets.for_occlusion, &targets.for_light].map(|of| of.layout.clone());
        Self { gpu: gpu.clone(), format, for_occlusion, for_target, made: HashMap::new() }
    }

    /// Sets a pipeline, and binds the buffer of each name.
    pub(super) fn set<'a>(
        &mut self,
        pass: &mut wgpu::RenderPass,
        key: (Drawing, Canvas),
        buffer: impl Fn(&str) -> &'a wgpu::Buffer,
    ) {
        if !self.made.contains_key(&key) {
            self.made.insert(key, self.compile(key));
        }
        self.made[&key].take_over(&self.gpu, pass, buffer);
    }

    fn compile(&self, (drawing, canvas): (Drawing, Canvas)) -> Pass {
        let target = [self.format];
        let mut definition = match canvas {
            Canvas::ShadowMap => PassDefinition {
                nearer: Some(CompareFunction::Less),
                setback: if matches!(drawing, Drawing::Capsules | Drawing::Parts) {
                    0.0
                } else {
                    SLOPE_TEXELS
                },
                ..Default::default()
            },
            Canvas::Surfaces => PassDefinition {
                colours: &[COLOUR, NORMAL],
                nearer: Some(CompareFunction::Greater),
                multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
                ..Default::default()
            },
            Canvas::Occlusion => PassDefinition {
                inputs: Some(&self.for_occlusion),
                colours: &[OCCLUSION],
                ..Default::default()
            },
            Canvas::Target => PassDefinition {
                inputs: Some(&self.for_target),
                colours: &target,
                blends: drawing != Drawing::Light,
                ..Default::default()
            },
        };
        definition.path = shader_of(drawing, canvas);
        let mut constants = layout::constants();
        constants.set("ENCODE_SRGB", !self.format.is_srgb()).set("GHOSTS", canvas == Canvas::Target);
        let materials = material_layout(&self.gpu);
        if let Drawing::Skins(sides) = drawing {
            constants.set("CUTS_OUT", sides.cuts_out);
            definition.inputs = Some(&materials);
            definition.vertices = Some(vertex_layout());
            definition.culls_backs = canvas == Canvas::Surfaces && !sides.shows_backs;
        }
        Pass::new(&self.gpu, &constants, definition)
    }
}

fn shader_of(drawing: Drawing, canvas: Canvas) -> &'static str {
    match (drawing, canvas) {
        (Drawing::Capsules, Canvas::ShadowMap) => "render/capsule_shadows",
        (Drawing::Capsules, Canvas::Surfaces) => "render/capsules",
        (Drawing::Capsules, _) => "render/overlay/capsules",
        (Drawing::Parts, Canvas::ShadowMap) => "render/part_shadows",
        (Drawing::Parts, Canvas::Surfaces) => "render/parts",
        (Drawing::Parts, _) => "render/overlay/parts",
        (Drawing::Level, Canvas::ShadowMap) => "render/level_shadows",
        (Drawing::Level, _) => "render/level",
        (Drawing::Skins(_), Canvas::ShadowMap) => "render/skins/shadows",
        (Drawing::Skins(Sides { cuts_out: true, .. }), _) => "render/skins/cut_out",
        (Drawing::Skins(_), _) => "render/skins/opaque",
        (Drawing::Strokes, _) => "render/overlay/strokes",
        (Drawing::Occlusion, _) => "render/occlusion",
        (Drawing::Light, _) => "render/light",
    }
}
