//! A compute pipeline, whose buffers are bound by name.

use super::shader::Source;

/// The entry point `main` of one shader file.
pub(crate) struct Kernel {
    pub(crate) pipeline: wgpu::ComputePipeline,
    pub(super) device: wgpu::Device,
    pub(super) layout: wgpu::BindGroupLayout,
    pub(super) source: Source,
}

impl Kernel {
    pub(crate) fn bind<'a>(&self, buffer: impl Fn(&str) -> &'a wgpu::Buffer) -> wgpu::BindGroup {
        self.source.bind(&self.device, &self.layout, buffer)
    }

    pub(crate) fn bind_resources<'a>(
        &self,
        resource: impl Fn(&str) -> wgpu::BindingResource<'a>,
    ) -> wgpu::BindGroup {
        self.source.bind_resources(&self.device, &self.layout, resource)
    }

    /// In a pass of its own.
    pub(crate) fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        bindings: &wgpu::BindGroup,
        [columns, rows]: [u32; 2],
    ) {
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups(columns, rows, 1);
    }
}
