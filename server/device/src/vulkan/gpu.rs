//! A logical device with the features that a module needs, and its memory.

use std::ffi::{CString, c_void};
use std::ptr;

use ash::vk;
use spvasm_job::Error;

use super::{Adapter, Attempt};
use crate::needs::{CORE_FEATURES, Needs, Offer, Struct};

pub struct Gpu {
    pub adapter: Adapter,
    pub device: ash::Device,
    pub queue: vk::Queue,
}

/// Any struct of the table, including those that are newer than ash.
#[repr(C)]
struct Raw {
    structure_type: vk::StructureType,
    next: *mut c_void,
    members: [u32; 64],
}

impl Raw {
    fn read(adapter: &Adapter, known: &Struct) -> Raw {
        let structure_type = vk::StructureType::from_raw(known.structure_type);
        let mut raw = Raw { structure_type, next: ptr::null_mut(), members: [0; 64] };
        assert!(known.members.len() <= raw.members.len(), "the driver would write past the struct");
        let p_next = ptr::from_mut(&mut raw).cast();
        // SAFETY: `raw` has the layout of the struct that its type names, and at least its size.
        unsafe {
            if known.features {
                let mut all = vk::PhysicalDeviceFeatures2 { p_next, ..Default::default() };
                adapter.instance.get_physical_device_features2(adapter.handle, &mut all);
            } else {
                let mut all = vk::PhysicalDeviceProperties2 { p_next, ..Default::default() };
                adapter.instance.get_physical_device_properties2(adapter.handle, &mut all);
            }
        }
        raw
    }
}

impl Gpu {
    pub fn open(adapter: Adapter, words: &[u32], addresses: bool) -> Result<Gpu, Error> {
        // All of these are turned on. `robustBufferAccess` is among them, and keeps a stray index inside its buffer.
        let core = unsafe { adapter.instance.get_physical_device_features(adapter.handle) };
        let read = |name: &str, known: &Struct| match name {
            // SAFETY: the struct is 55 `VkBool32`s; `transmute` checks the size.
            CORE_FEATURES => {
                unsafe { std::mem::transmute::<vk::PhysicalDeviceFeatures, [u32; 55]>(core) }
                    .to_vec()
            }
            _ => Raw::read(&adapter, known).members.to_vec(),
        };
        let offer = Offer { minor: adapter.minor, extensions: &adapter.extensions, read: &read };
        let needs = Needs::of(words, addresses, &offer).map_err(|lack| adapter.lacks(lack))?;

        let mut features: Vec<_> =
            needs.structs.values().map(|known| Raw::read(&adapter, known)).collect();
        let mut chain = ptr::null_mut();
        for raw in &mut features {
            raw.next = chain;
            chain = ptr::from_mut(raw).cast();
        }
        let names: Vec<_> =
            needs.extensions.iter().filter_map(|name| CString::new(*name).ok()).collect();
        let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo { p_next: chain, ..Default::default() }
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .enabled_features(&core);
        let device = unsafe { adapter.instance.create_device(adapter.handle, &info, None) }
            .to("open the device")?;
        let queue = unsafe { device.get_device_queue(adapter.queue_family, 0) };
        Ok(Gpu { adapter, device, queue })
    }

    /// Allocates memory with the first of the `wishes` that some type of memory fulfils.
    pub fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        wishes: &[vk::MemoryPropertyFlags],
        addressed: bool,
    ) -> Result<vk::DeviceMemory, Error> {
        let memory = unsafe {
            self.adapter.instance.get_physical_device_memory_properties(self.adapter.handle)
        };
        let fulfils = |wish, at: u32| {
            needs.memory_type_bits >> at & 1 != 0
                && memory.memory_types[at as usize].property_flags.contains(wish)
        };
        let index = wishes
            .iter()
            .find_map(|&wish| (0..memory.memory_type_count).find(|&at| fulfils(wish, at)));
        let action = format!("allocate {} bytes", needs.size);
        let index = index.ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY).to(&action)?;
        let mut info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        if addressed {
            info = info.push_next(&mut flags);
        }
        unsafe { self.device.allocate_memory(&info, None) }.to(&action)
    }

    /// Makes a buffer that can be copied to and from, in memory of its own.
    pub fn buffer(
        &self,
        size: usize,
        usage: vk::BufferUsageFlags,
        wishes: &[vk::MemoryPropertyFlags],
    ) -> Result<(vk::Buffer, vk::DeviceMemory), Error> {
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default()
            .size(size.max(1).next_multiple_of(4) as u64)
            .usage(usage);
        let buffer = unsafe { self.device.create_buffer(&info, None) }.to("make a buffer")?;
        let needs = unsafe { self.device.get_buffer_memory_requirements(buffer) };
        let memory = self.allocate(
            needs,
            wishes,
            usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS),
        )?;
        unsafe { self.device.bind_buffer_memory(buffer, memory, 0) }.to("make a buffer")?;
        Ok((buffer, memory))
    }

    pub fn address(&self, buffer: vk::Buffer) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
        if self.adapter.minor >= 2 {
            return unsafe { self.device.get_buffer_device_address(&info) };
        }
        let extension =
            ash::khr::buffer_device_address::Device::new(&self.adapter.instance, &self.device);
        unsafe { extension.get_buffer_device_address(&info) }
    }
}
