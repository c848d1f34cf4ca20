//! Lists the adapters, and chooses one.

use serde::Serialize;

use super::diagnosis::why_no_card;
use crate::error::{Error, Result};

/// Past this much of what the driver offers it is out of memory. Many would otherwise page, and crawl.
const MEMORY_BUDGET_PERCENT: u8 = 97;
const NO_ADAPTER: &str = "no usable GPU: no Vulkan, Metal or DirectX 12 adapter was found";

/// A GPU, or a driver that stands in for one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AdapterInfo {
    /// The name that the driver gives.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`.
    pub backend: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether it runs on the CPU, as lavapipe does.
    pub software: bool,
    /// As in `0000:01:00.0`, or empty if the driver does not say.
    pub pci_bus_id: String,
    /// The largest buffer that a shader can use, which sets the largest crowd.
    pub max_binding_mib: u64,
}

impl AdapterInfo {
    pub(super) fn of(adapter: &wgpu::Adapter) -> Self {
        Self::new(adapter.get_info(), &adapter.limits())
    }

    pub(super) fn new(info: wgpu::AdapterInfo, limits: &wgpu::Limits) -> Self {
        Self {
            name: info.name,
            backend: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            software: info.device_type == wgpu::DeviceType::Cpu,
            pci_bus_id: info.device_pci_bus_id,
            max_binding_mib: limits.max_storage_buffer_binding_size >> 20,
        }
    }
}

/// Every adapter, the fastest kind first, which is the order that indices refer to. None at all is an error.
pub fn adapters() -> Result<Vec<AdapterInfo>> {
    Ok(enumerate(&instance())?.iter().map(AdapterInfo::of).collect())
}

pub(super) fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Indirect dispatches are sized by our own kernels, within the limits.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MEMORY_BUDGET_PERCENT);
    wgpu::Instance::new(descriptor.with_env())
}

fn enumerate(instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>> {
    let mut found = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let prefers_low_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    found.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::IntegratedGpu if prefers_low_power => 0,
        wgpu::DeviceType::DiscreteGpu => 1,
        wgpu::DeviceType::IntegratedGpu => 2,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 3,
        wgpu::DeviceType::Cpu => 4,
    });
    if found.is_empty() {
        return Err(Error::gpu(format!("{NO_ADAPTER}\n- {}", why_no_card().join("\n- "))));
    }
    Ok(found)
}

/// The adapter with this index or with this text in its name; failing that, WGPU_ADAPTER_NAME's, or the first
/// that suits.
pub(super) fn choose(
    instance: &wgpu::Instance,
    wanted: Option<&str>,
    suits: impl Fn(&wgpu::Adapter) -> bool,
) -> Result<wgpu::Adapter> {
    let mut found = enumerate(instance)?;
    let Some(wanted) = wanted.map(str::to_owned).or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()) else {
        return Ok(found.swap_remove(found.iter().position(suits).unwrap_or(0)));
    };
    let names: Vec<String> = found.iter().map(|adapter| adapter.get_info().name).collect();
    let by_index = wanted.parse::<usize>().ok();
    // "4090" is a name, but "1" must not pick whichever adapter has a 1 in its own.
    let index = match by_index.filter(|_| wanted.len() < 3) {
        Some(index) => Some(index).filter(|&index| index < names.len()),
        None => names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())),
    };
    index.map(|index| found.swap_remove(index)).ok_or_else(|| {
        let listed: Vec<String> =
            names.iter().enumerate().map(|(index, name)| format!("{index}: {name}")).collect();
        Error::gpu(format!("no adapter matches `{wanted}`; there are: {}", listed.join(", ")))
    })
}
