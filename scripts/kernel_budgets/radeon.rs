//! Compiles WGSL with Mesa's Radeon driver, which needs no GPU for that, and reads its statistics.

use std::error::Error;
use std::ffi::CStr;

use ash::{khr, vk};
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What the compiler made of one kernel.
pub struct Statistics {
    /// Vector registers of a lane, and those that had to go to memory.
    pub registers: u64,
    pub spilled: u64,
    /// That fit on one SIMD unit at once.
    pub waves: u64,
    /// In the code: a loop counts once.
    pub instructions: u64,
}

pub struct Radeon {
    /// It keeps the loader open.
    _entry: ash::Entry,
    device: ash::Device,
    properties: khr::pipeline_executable_properties::Device,
}

impl Radeon {
    /// The driver must have been told which GPU to pretend to have, in `RADV_FORCE_FAMILY`.
    pub fn open() -> Result<Self> {
        // SAFETY: each call gets valid structs that outlive it. Nothing is destroyed before the program ends.
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance = entry
                .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_radeon = |adapter: &vk::PhysicalDevice| {
                instance.get_physical_device_properties(*adapter).vendor_id == 0x1002
            };
            let adapter = instance
                .enumerate_physical_devices()?
                .into_iter()
                .find(is_radeon)
                .ok_or("Mesa's Radeon driver is missing")?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let extensions = [khr::pipeline_executable_properties::NAME.as_ptr()];
            // As wgpu opens a device.
            let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
            let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
                .pipeline_executable_info(true);
            let wanted = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&features)
                .push_next(&mut statistics);
            let device = instance.create_device(adapter, &wanted, None)?;
            Ok(Self {
                _entry: entry,
                properties: khr::pipeline_executable_properties::Device::new(&instance, &device),
                device,
            })
        }
    }

    pub fn compile(&self, wgsl: &str) -> Result<Statistics> {
        let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
        let (words, bindings) = (spirv_of(&module, wgsl)?, bindings_of(&module));
        // SAFETY: as above, and the layout has every binding that the module declares.
        let found = unsafe {
            let device = &self.device;
            let sets = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?];
            let layout = device
                .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            let shader =
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(shader)
                .name(c"main");
            let wanted = vk::ComputePipelineCreateInfo::default()
                .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
                .stage(stage)
                .layout(layout);
            let pipelines = device
                .create_compute_pipelines(vk::PipelineCache::null(), &[wanted], None)
                .map_err(|failure| failure.1)?;
            self.properties.get_pipeline_executable_statistics(
                &vk::PipelineExecutableInfoKHR::default().pipeline(pipelines[0]),
            )?
        };
        let value = |name: &CStr| {
            let statistic = found.iter().find(|statistic| statistic.name_as_c_str() == Ok(name));
            // SAFETY: the driver gives all of these as unsigned integers.
            statistic
                .map(|statistic| unsafe { statistic.value.u64 })
                .ok_or_else(|| format!("the driver gives no {name:?}"))
        };
        Ok(Statistics {
            registers: value(c"VGPRs")?,
            spilled: value(c"Spilled VGPRs")?,
            waves: value(c"Subgroups per SIMD")?,
            instructions: value(c"Instructions")?,
        })
    }
}

/// With no checks added, as the command runs it.
fn spirv_of(module: &naga::Module, wgsl: &str) -> Result<Vec<u32>> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(module)
        .map_err(|error| error.emit_to_string(wgsl))?;
    let options = spv::Options {
        lang_version: (1, 3),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    };
    Ok(spv::write_vec(module, &info, &options, None)?)
}

fn bindings_of(module: &naga::Module) -> Vec<vk::DescriptorSetLayoutBinding<'static>> {
    let binding_of = |(_, variable): (_, &naga::GlobalVariable)| {
        let kind = match variable.space {
            naga::AddressSpace::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            naga::AddressSpace::Handle => vk::DescriptorType::SAMPLED_IMAGE,
            _ => vk::DescriptorType::STORAGE_BUFFER,
        };
        let binding = vk::DescriptorSetLayoutBinding::default().binding(variable.binding?.binding);
        Some(binding.descriptor_type(kind).descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE))
    };
    module.global_variables.iter().filter_map(binding_of).collect()
}
