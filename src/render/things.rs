//! Draws all that a world has, into the shadow map or into the picture.

use wgpu::{BufferUsages, CompareFunction, TextureView};

use super::layout::{QUADS_PER_BATCH, SLOPE_TEXELS};
use super::pass::{Pass, PassDefinition};
use super::targets::{COLOUR, NORMAL, SAMPLES};
use crate::gpu::Gpu;
use crate::gpu::shader::Constants;
use crate::io::Result;
use crate::sim::World;

/// A pipeline for each kind of thing.
pub(super) struct Things {
    capsules: Pass,
    parts: Pass,
    level: Pass,
    quad_indices: wgpu::Buffer,
}

impl Things {
    pub(super) fn for_shadows(gpu: &Gpu, constants: &Constants) -> Result<Self> {
        let pass = |path, setback| {
            let nearer = Some(CompareFunction::Less);
            Pass::new(
                gpu,
                constants,
                PassDefinition { path, inputs: None, colours: &[], nearer, samples: 1, setback },
            )
        };
        Ok(Self {
            capsules: pass("render/capsule_shadows", 0.0),
            parts: pass("render/part_shadows", 0.0),
            level: pass("render/level_shadows", SLOPE_TEXELS),
            quad_indices: quad_indices(gpu)?,
        })
    }

    pub(super) fn for_picture(gpu: &Gpu, constants: &Constants) -> Result<Self> {
        let [capsules, parts, level] = ["render/capsules", "render/parts", "render/level"].map(|path| {
            let (colours, nearer) = (&[COLOUR, NORMAL], Some(CompareFunction::Greater));
            Pass::new(
                gpu,
                constants,
                PassDefinition { path, inputs: None, colours, nearer, samples: SAMPLES, setback: 0.0 },
            )
        });
        Ok(Self { capsules, parts, level, quad_indices: quad_indices(gpu)? })
    }

    /// `uniform` gives the buffers that are not the world's.
    pub(super) fn draw<'a>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        world: &'a World,
        colours: &[&TextureView],
        depths: &TextureView,
        uniform: impl Fn(&str) -> &'a wgpu::Buffer,
    ) -> Result<()> {
        let (gpu, poses, parts, uniform) = (world.gpu(), world.pose_buffers(), world.parts()?, &uniform);
        let with_geometry = |geometry: &'a wgpu::Buffer| {
            move |name: &str| match name {
                "bodies" => poses.bodies,
                "templates" => poses.templates,
                "geometry" => geometry,
                "parts" => &parts.list.raw,
                _ => uniform(name),
            }
        };
        let draw_quads = |pass: &mut wgpu::RenderPass, count: u32| {
            pass.draw_indexed(0..6 * QUADS_PER_BATCH, 0, 0..count.div_ceil(QUADS_PER_BATCH));
        };
        let mut pass = self.capsules.begin(gpu, encoder, colours, Some(depths), with_geometry(poses.level));
        pass.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint32);
        draw_quads(&mut pass, poses.lanes);
        if parts.count > 0 {
            self.parts.take_over(gpu, &mut pass, with_geometry(&parts.outlines.raw));
            draw_quads(&mut pass, parts.count);
        }
        if let Some(level) = world.level() {
            self.level.take_over(gpu, &mut pass, with_geometry(poses.level));
            pass.draw(0..3 * level.triangle_count() as u32, 0..1);
        }
        Ok(())
    }
}

/// Two triangles for each four vertices of a batch.
fn quad_indices(gpu: &Gpu) -> Result<wgpu::Buffer> {
    let indices: Vec<u32> =
        (0..QUADS_PER_BATCH).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
    let bytes: &[u8] = bytemuck::cast_slice(&indices);
    let buffer = gpu.allocate("quads", bytes.len() as u64, BufferUsages::INDEX | BufferUsages::COPY_DST)?;
    gpu.queue.write_buffer(&buffer, 0, bytes);
    Ok(buffer)
}
