//! Every render pipeline. Each is compiled when a picture first needs it.

use std::collections::HashMap;

use wgpu::{BindGroupLayout, CompareFunction, TextureFormat};

use super::layout::{self, SLOPE_TEXELS};
use super::pass::{Pass, PassDefinition};
use super::skin_layout::{Sides, material_layout, vertex_layout};
use super::targets::{COLOUR, NORMAL, OCCLUSION, SAMPLES, Targets};
use crate::gpu::{Gpu, Split};

/// What a pipeline draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Geometry {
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
pub(super) enum PassKind {
    ShadowMap,
    /// The multisampled colours, normals, emissions and depths.
    GBuffer,
    Occlusion,
    Target,
}

pub(super) struct Pipelines {
    gpu: Gpu,
    for_occlusion: BindGroupLayout,
    for_target: BindGroupLayout,
    /// Of the world that they were made for.
    body_split: Option<Split>,
    /// Only those that draw into the picture depend on its format.
    made: HashMap<(Geometry, PassKind, Option<TextureFormat>), Pass>,
}

impl Pipelines {
    /// They serve targets of any size and format.
    pub(super) fn new(gpu: &Gpu, targets: &Targets) -> Self {
        let [for_occlusion, for_target] =
            [&targets.for_occlusion, &targets.for_light].map(|of| of.layout.clone());
        Self { gpu: gpu.clone(), for_occlusion, for_target, body_split: None, made: HashMap::new() }
    }

    /// Drops them if the next world's bodies are bound otherwise.
    pub(super) fn follow(&mut self, body_split: Option<Split>) {
        if std::mem::replace(&mut self.body_split, body_split) != body_split {
            self.made.clear();
        }
    }

    /// Sets a pipeline, and binds the buffer of each name.
    pub(super) fn set<'a>(
        &mut self,
        pass: &mut wgpu::RenderPass,
        (drawing, kind): (Geometry, PassKind),
        format: TextureFormat,
        buffer: impl Fn(&str) -> &'a wgpu::Buffer,
    ) {
        let key = (drawing, kind, (kind == PassKind::Target).then_some(format));
        if !self.made.contains_key(&key) {
            self.made.insert(key, self.compile(drawing, kind, format));
        }
        self.made[&key].bind(&self.gpu, pass, buffer);
    }

    fn compile(&self, drawing: Geometry, kind: PassKind, format: TextureFormat) -> Pass {
        let target = [format];
        let mut definition = match kind {
            PassKind::ShadowMap => PassDefinition {
                nearer: Some(CompareFunction::Less),
                depth_bias: if matches!(drawing, Geometry::Capsules | Geometry::Parts) {
                    0.0
                } else {
                    SLOPE_TEXELS
                },
                ..Default::default()
            },
            PassKind::GBuffer => PassDefinition {
                colours: &[COLOUR, NORMAL, COLOUR],
                nearer: Some(CompareFunction::Greater),
                multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
                ..Default::default()
            },
            PassKind::Occlusion => PassDefinition {
                inputs: Some(&self.for_occlusion),
                colours: &[OCCLUSION],
                ..Default::default()
            },
            PassKind::Target => PassDefinition {
                inputs: Some(&self.for_target),
                colours: &target,
                blends: drawing != Geometry::Light,
                ..Default::default()
            },
        };
        definition.path = shader_of(drawing, kind);
        let mut constants = layout::constants(self.body_split);
        constants.set("ENCODE_SRGB", !takes_linear_light(format)).set("X_RAY", kind == PassKind::Target);
        let materials = material_layout(&self.gpu);
        if let Geometry::Skins(sides) = drawing {
            constants.set("CUTS_OUT", sides.cuts_out).set("HAS_MAPS", sides.has_maps);
            definition.inputs = Some(&materials);
            definition.vertices = Some(vertex_layout());
            definition.culls_backs = kind == PassKind::GBuffer && !sides.shows_backs;
        }
        Pass::new(&self.gpu, &constants, definition)
    }
}

/// Other formats are given colours that are already encoded as sRGB.
fn takes_linear_light(format: TextureFormat) -> bool {
    format.is_srgb() || format == TextureFormat::Rgba16Float
}

fn shader_of(drawing: Geometry, kind: PassKind) -> &'static str {
    match (drawing, kind) {
        (Geometry::Capsules, PassKind::ShadowMap) => "render/capsule_shadows",
        (Geometry::Capsules, PassKind::GBuffer) => "render/capsules",
        (Geometry::Capsules, _) => "render/overlay/capsules",
        (Geometry::Parts, PassKind::ShadowMap) => "render/part_shadows",
        (Geometry::Parts, PassKind::GBuffer) => "render/parts",
        (Geometry::Parts, _) => "render/overlay/parts",
        (Geometry::Level, PassKind::ShadowMap) => "render/level_shadows",
        (Geometry::Level, _) => "render/level",
        (Geometry::Skins(_), PassKind::ShadowMap) => "render/skins/shadows",
        (Geometry::Skins(Sides { cuts_out: true, .. }), _) => "render/skins/cut_out",
        (Geometry::Skins(_), _) => "render/skins/opaque",
        (Geometry::Strokes, _) => "render/overlay/strokes",
        (Geometry::Occlusion, _) => "render/occlusion",
        (Geometry::Light, _) => "render/light",
    }
}
