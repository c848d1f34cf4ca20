//! Compiles kernels, once for each device, and shapes their dispatches.

use std::sync::{Arc, PoisonError};

use super::device::Gpu;
use super::kernel::Kernel;
use super::shader::{Constants, Source};
use crate::error::Result;

impl Gpu {
    /// Workgroups in each row of a dispatch that is too long for one dimension.
    pub(crate) fn row_length(&self) -> u32 {
        self.limits.max_compute_workgroups_per_dimension.min(1 << 15)
    }

    /// Rows are equally long, so the last may have workgroups to spare; the kernels skip them.
    pub(crate) fn fold(&self, workgroups: u32) -> [u32; 2] {
        [workgroups.min(self.row_length()), workgroups.div_ceil(self.row_length())]
    }

    pub(crate) fn kernel(&self, path: &'static str, constants: &Constants) -> Result<Arc<Kernel>> {
        let source = Source::assemble(path, constants);
        let mut kernels = self.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(kernels.entry(source.text.clone()).or_default());
        drop(kernels);
        let kernel = Arc::clone(cell.get_or_init(|| Arc::new(self.compile(path, source))));
        self.check().map(|()| kernel)
    }

    pub(crate) fn shader_module(&self, label: &str, source: &Source) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.text.as_str().into()),
        };
        if self.shader_checks {
            return self.device.create_shader_module(descriptor);
        }
        // SAFETY: the shaders are our own and their loops end. Every index that they follow was validated
        // on upload, or made by a kernel that checked it against its pool's size.
        unsafe {
            self.device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked())
        }
    }

    fn compile(&self, label: &str, source: Source) -> Kernel {
        let layout = source.layout(&self.device, wgpu::ShaderStages::COMPUTE);
        let pipeline_layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout: Some(&pipeline_layout),
            module: &self.shader_module(label, &source),
            entry_point: Some("main"),
            // Each kernel writes its workgroup memory before reading it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Kernel { device: self.device.clone(), pipeline, layout, source }
    }
}
