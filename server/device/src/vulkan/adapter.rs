//! Opens the loader, and finds the physical devices that can compute.

use std::collections::BTreeSet;
use std::path::Path;

use ash::{Entry, Instance, vk};
use spvasm_job::Error;

use super::attempt::Attempt;
use crate::info::DeviceInfo;

/// The newest Vulkan 1.x that the table of needs describes.
const NEWEST: u32 = 4;

/// The kinds of device, from the one that is preferred.
const KINDS: [(vk::PhysicalDeviceType, &str); 4] = [
    (vk::PhysicalDeviceType::DISCRETE_GPU, "discrete"),
    (vk::PhysicalDeviceType::INTEGRATED_GPU, "integrated"),
    (vk::PhysicalDeviceType::VIRTUAL_GPU, "virtual"),
    (vk::PhysicalDeviceType::CPU, "cpu"),
];

/// A physical device.
pub struct Adapter {
    pub instance: Instance,
    pub handle: vk::PhysicalDevice,
    pub name: String,
    pub properties: vk::PhysicalDeviceProperties,
    /// The Vulkan 1.x that both the device and the loader have.
    pub minor: u32,
    pub extensions: BTreeSet<String>,
    pub queue_family: u32,
    /// Whether that family can draw as well as compute.
    pub can_draw: bool,
    pub timestamp_bits: u32,
    index: usize,
}

impl Adapter {
    pub fn all(loader: Option<&Path>) -> Result<Vec<Adapter>, Error> {
        let (instance, minor) = open(loader)?;
        let mut found = Vec::new();
        let handles = match unsafe { instance.enumerate_physical_devices() } {
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            listed => listed.to("list its devices")?,
        };
        for handle in handles {
            let properties = unsafe { instance.get_physical_device_properties(handle) };
            let families = unsafe { instance.get_physical_device_queue_family_properties(handle) };
            let family_with = |flags| families.iter().position(|it| it.queue_flags.contains(flags));
            let drawing = family_with(vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS);
            let family = drawing.or_else(|| family_with(vk::QueueFlags::COMPUTE));
            let minor = minor.min(vk::api_version_minor(properties.api_version));
            let Some(family) = family else { continue };
            if minor == 0 {
                continue;
            }
            let extensions = unsafe { instance.enumerate_device_extension_properties(handle) }
                .to("list its extensions")?;
            found.push(Adapter {
                instance: instance.clone(),
                handle,
                name: properties
                    .device_name_as_c_str()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                properties,
                minor,
                extensions: names(&extensions),
                queue_family: family as u32,
                can_draw: drawing.is_some(),
                timestamp_bits: families[family].timestamp_valid_bits,
                index: found.len(),
            });
        }
        if found.is_empty() { Err(Error::NoDevice) } else { Ok(found) }
    }

    /// The best of the devices that match an index, a kind or part of a name.
    pub fn choose(all: Vec<Adapter>, wanted: Option<&str>) -> Result<Adapter, Error> {
        let wanted = wanted.unwrap_or_default();
        let found = all.iter().map(|it| format!("{} ({})", it.index, it.name)).collect();
        let matches = |it: &Adapter| match wanted.parse::<usize>() {
            Ok(index) => it.index == index,
            Err(_) => {
                it.kind() == wanted || it.name.to_lowercase().contains(&wanted.to_lowercase())
            }
        };
        let best = all.into_iter().filter(matches).min_by_key(Adapter::rank);
        best.ok_or(Error::NoSuchDevice { wanted: wanted.into(), found })
    }

    /// Its place among the kinds of device.
    fn rank(&self) -> usize {
        let rank = KINDS.iter().position(|(kind, _)| *kind == self.properties.device_type);
        rank.unwrap_or(KINDS.len())
    }

    fn kind(&self) -> &'static str {
        KINDS.get(self.rank()).map_or("other", |(_, name)| name)
    }

    pub fn info(&self) -> DeviceInfo {
        let version = self.properties.api_version;
        DeviceInfo {
            index: self.index,
            name: self.name.clone(),
            kind: self.kind().into(),
            version: format!(
                "1.{}.{}",
                vk::api_version_minor(version),
                vk::api_version_patch(version)
            ),
            subgroup_size: self.more::<vk::PhysicalDeviceSubgroupProperties>().subgroup_size,
        }
    }

    /// Reads a struct of properties that the device knows.
    pub fn more<T: Default + vk::ExtendsPhysicalDeviceProperties2>(&self) -> T {
        let mut wanted = T::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut wanted);
        unsafe { self.instance.get_physical_device_properties2(self.handle, &mut all) };
        wanted
    }

    pub fn lacks(&self, lack: String) -> Error {
        Error::Unsupported { device: self.name.clone(), lack }
    }
}

fn names(extensions: &[vk::ExtensionProperties]) -> BTreeSet<String> {
    extensions
        .iter()
        .filter_map(|it| Some(it.extension_name_as_c_str().ok()?.to_str().ok()?.to_owned()))
        .collect()
}

fn open(loader: Option<&Path>) -> Result<(Instance, u32), Error> {
    let entry = unsafe { loader.map_or_else(|| Entry::load(), |path| Entry::load_from(path)) };
    // The library must stay loaded for as long as the instance is used.
    let entry = Box::leak(Box::new(entry.map_err(|_| Error::NoLoader)?));
    let version =
        unsafe { entry.try_enumerate_instance_version() }.ok().flatten().ok_or(Error::NoDevice)?;
    let minor = vk::api_version_minor(version).min(NEWEST);
    let application = vk::ApplicationInfo::default()
        .application_name(c"spvasm")
        .api_version(vk::make_api_version(0, 1, minor, 0));
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    // The loader hides MoltenVK from a program that does not ask for portability drivers.
    let portability = [ash::khr::portability_enumeration::NAME.as_ptr()];
    let offered =
        unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
    if names(&offered).contains("VK_KHR_portability_enumeration") {
        info = info
            .enabled_extension_names(&portability)
            .flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }
    match unsafe { entry.create_instance(&info, None) } {
        Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_INITIALIZATION_FAILED) => {
            Err(Error::NoDevice)
        }
        made => Ok((made.to("start")?, minor)),
    }
}
