//! Devices. A device keeps the kernels that it has compiled, so use a shared one unless the test needs other options.

use std::sync::LazyLock;

use throng::{Gpu, GpuOptions};

/// With the default options, as a user's program has it.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| gpu_with(|_| {}));

/// With wgpu's default limits and no optional feature, which shows mistakes that a generous driver hides.
pub static PORTABLE_GPU: LazyLock<Gpu> = LazyLock::new(|| portable_gpu_with(|_| {}));

pub fn gpu_with(change: impl FnOnce(&mut GpuOptions)) -> Gpu {
    let mut options = GpuOptions::default();
    change(&mut options);
    Gpu::new(&options).unwrap()
}

pub fn portable_gpu_with(change: impl FnOnce(&mut GpuOptions)) -> Gpu {
    gpu_with(|options| {
        options.portable = true;
        change(options);
    })
}
