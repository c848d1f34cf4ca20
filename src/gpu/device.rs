//! An open device, and the failures that it reports.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::adapters::{self, AdapterInfo};
use super::fault::Fault;
use super::kernel::Kernel;
use crate::error::{Error, Result};

/// A submission that takes longer has hung. A software driver can take minutes over a large crowd's step.
const HUNG_AFTER: Duration = Duration::from_secs(600);
/// Desktop watchdogs reset a GPU after about two seconds. This leaves room for a step that suddenly has far more to do.
const SUBMISSION_TIME: Duration = Duration::from_millis(100);

type KernelCell = Arc<OnceLock<Arc<Kernel>>>;

/// How to open a [`Gpu`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GpuOptions {
    /// An index into [`adapters`](super::adapters()), or part of a name. By default the first.
    pub adapter: Option<String>,
    /// Keeps wgpu's bounds and loop checks in the shaders. On by default; they cost time on some GPUs.
    pub shader_checks: bool,
    /// Asks for wgpu's default limits and no optional feature, as the least capable GPUs have.
    pub portable: bool,
    /// Lowers the size of the largest buffer that a shader can use.
    pub max_binding_bytes: Option<u64>,
    /// Lowers the number of workgroups in one dimension of a dispatch.
    pub max_workgroups: Option<u32>,
    /// Work that takes longer is taken to have hung. The default is ten minutes.
    pub timeout: Duration,
    /// Work is split into submissions that take about this long at most. The default is a tenth of a second.
    pub submission_time: Duration,
}

impl Default for GpuOptions {
    fn default() -> Self {
        Self {
            adapter: None,
            shader_checks: true,
            portable: false,
            max_binding_bytes: None,
            max_workgroups: None,
            timeout: HUNG_AFTER,
            submission_time: SUBMISSION_TIME,
        }
    }
}

/// A device that worlds run on. Clones share it, and its compiled shaders.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    pub(super) shader_checks: bool,
    /// By source text. Each is compiled once, by the first thread that asks.
    pub(super) kernels: Arc<Mutex<HashMap<String, KernelCell>>>,
    pub(super) timeout: Duration,
    pub(crate) submission_time: Duration,
    pub(super) fault: Option<Arc<Fault>>,
    info: AdapterInfo,
    /// The first failure that wgpu reported outside any error scope.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens an adapter. It needs no window and no optional feature.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        Self::on(&adapters::choose(&adapters::instance(), options.adapter.as_deref(), |_| true)?, options)
    }

    pub(super) fn on(adapter: &wgpu::Adapter, options: &GpuOptions) -> Result<Self> {
        let info = AdapterInfo::of(adapter);
        let (mut limits, features) = if options.portable {
            (wgpu::Limits::default(), wgpu::Features::empty())
        } else {
            (adapter.limits(), adapter.features() & wgpu::Features::TIMESTAMP_QUERY)
        };
        let binding = largest_binding(&limits);
        limits.max_storage_buffer_binding_size = binding.min(options.max_binding_bytes.unwrap_or(u64::MAX));
        let workgroups = &mut limits.max_compute_workgroups_per_dimension;
        *workgroups = options.max_workgroups.unwrap_or(u32::MAX).clamp(1, *workgroups);

        let descriptor = wgpu::DeviceDescriptor {
            label: Some("throng"),
            required_features: features,
            required_limits: limits.clone(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::gpu(format!("{} cannot be used: {error}", info.name)))?;
        let gpu = Self::from_device(device, queue)?;
        let (on_error, on_loss) = (Arc::clone(&gpu.failure), Arc::clone(&gpu.failure));
        gpu.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        gpu.device.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| {
                format!("the device was lost. {message}").trim_end_matches([' ', '.']).into()
            });
        });
        let (shader_checks, timeout, fault) =
            (options.shader_checks, options.timeout, Fault::asked_for()?.map(Arc::new));
        let submission_time = options.submission_time;
        Ok(Self { limits, shader_checks, timeout, submission_time, fault, info, ..gpu })
    }

    /// Runs worlds on a host's own device, which needs wgpu's default limits for compute and no optional feature.
    /// The host's handlers of errors and of device loss are left as they are.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        let mut limits = device.limits();
        let info = AdapterInfo::new(device.adapter_info(), &limits);
        let needs = [
            ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage, 8),
            ("max_compute_invocations_per_workgroup", limits.max_compute_invocations_per_workgroup, 256),
            ("max_compute_workgroup_storage_size", limits.max_compute_workgroup_storage_size, 16_384),
        ];
        if let Some((name, has, needed)) = needs.into_iter().find(|need| need.1 < need.2) {
            return Err(Error::gpu(format!(
                "{} cannot be used: its {name} is {has}, and {needed} is needed",
                info.name
            )));
        }
        limits.max_storage_buffer_binding_size = largest_binding(&limits);
        let (kernels, failure) = Default::default();
        Ok(Self {
            device,
            queue,
            limits,
            shader_checks: true,
            kernels,
            timeout: HUNG_AFTER,
            submission_time: SUBMISSION_TIME,
            fault: None,
            info,
            failure,
        })
    }

    /// For a host that draws on the device that throng opened.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The queue that steps are submitted to.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The adapter in use.
    pub fn info(&self) -> &AdapterInfo {
        &self.info
    }

    /// Whether the shaders have wgpu's runtime checks.
    pub fn has_shader_checks(&self) -> bool {
        self.shader_checks
    }

    /// Whether both are clones of one. wgpu's own ids can repeat between instances.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.failure, &other.failure)
    }

    pub(crate) fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    /// Fails if the device has reported an error at any time.
    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(self.failed(cause)))
    }

    pub(crate) fn failed(&self, cause: &str) -> Error {
        Error::gpu(format!("{} failed: {cause}", self.info.name))
    }

    /// For a kernel that has found its loops cut short.
    pub(crate) fn truncated_loops(&self, place: &str) -> Error {
        Error::gpu(format!(
            "{} cut a loop short in {place}, as the lavapipe of Mesa 22 does after 65,535 iterations: too many \
             ragdolls, triangles or actions are in one place for this driver",
            self.info.name
        ))
    }

    /// Blocks until a submission is done, or with none, until all are.
    pub(crate) fn wait(&self, submission: impl Into<Option<wgpu::SubmissionIndex>>) -> Result<()> {
        self.fault.iter().for_each(|fault| fault.before_waiting(&self.device));
        self.poll(wgpu::PollType::Wait { submission_index: submission.into(), timeout: Some(self.timeout) })
    }

    pub(super) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        // wgpu panics here when the device is lost.
        let cause = match catch_unwind(AssertUnwindSafe(|| self.device.poll(how))) {
            Ok(Ok(_)) => return self.check(),
            Ok(Err(wgpu::PollError::Timeout)) => {
                // Dropping the last of these would wait for the hung work.
                std::mem::forget((self.device.clone(), self.queue.clone()));
                format!(
                    "it hung, giving no result in {:?}; if it is only slow, raise the GPU timeout or use fewer ragdolls",
                    self.timeout
                )
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the device was lost".into(),
        };
        Err(self.failed(self.failure.get_or_init(|| cause)))
    }
}

/// Shaders index in 32 bits.
fn largest_binding(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into())
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Gpu").field(&self.info).finish()
    }
}
