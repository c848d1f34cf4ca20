//! Writes a buffer twice with no barrier between, to prove that the validation layer checks synchronisation.
//!
//! The writes are in one encoder, or with the argument `queue`, in two submissions.

#[cfg(target_os = "linux")]
fn main() -> throng::Result<()> {
    use throng::wgpu::hal::CommandEncoder;
    use throng::wgpu::hal::api::Vulkan;
    use throng::{Gpu, GpuOptions, wgpu};

    const SIZE: u64 = 256;
    let gpu = Gpu::new(&GpuOptions::default())?;
    let usage = wgpu::BufferUsages::COPY_DST;
    let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: SIZE,
        usage,
        mapped_at_creation: false,
    });
    let submit = |writes: usize| {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        // SAFETY: the buffer outlives the work, and nothing reads it.
        unsafe {
            let raw = buffer.as_hal::<Vulkan>().expect("the backend is Vulkan");
            encoder.as_hal_mut::<Vulkan, _, _>(|encoder| {
                let encoder = encoder.expect("the backend is Vulkan");
                (0..writes).for_each(|_| encoder.clear_buffer(&raw, 0..SIZE));
            });
        }
        gpu.queue().submit([encoder.finish()]);
    };
    let submissions: &[usize] = if std::env::args().any(|word| word == "queue") { &[1, 1] } else { &[2] };
    submissions.iter().copied().for_each(submit);
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).expect("the device works");
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn main() {
    panic!("the validation layer is checked on Linux only");
}
