//! A logical device with the features that a module needs, and its memory.

use std::ffi::{CString, c_void};
use std::ptr;

use ash::vk::{self, MemoryPropertyFlags as Memory};
use spvasm_job::Error;

use super::adapter::Adapter;
use super::attempt::Attempt;
use crate::needs::table::{CORE_FEATURES, Struct};
use crate::needs::{Needs, Offer};

/// The kinds of memory to try for a resource.
pub const ON_DEVICE: &[Memory] = &[Memory::DEVICE_LOCAL, Memory::empty()];

pub struct Gpu {
    pub adapter: Adapter,
    pub device: ash::Device,
    pub queue: vk::Queue,
    /// Whether the module needs each subgroup to be full.
    pub full_subgroups: bool,
}

/// A buffer that the host can reach. It is never unmapped.
pub struct Mapping {
    pub buffer: vk::Buffer,
    start: *mut u8,
    size: usize,
}

impl Mapping {
    /// # Safety
    ///
    /// The device must not be using the buffer.
    pub unsafe fn bytes(&mut self) -> &mut [u8] {
        unsafe { std::slice::from_raw_parts_mut(self.start, self.size) }
    }

    /// Copies its words in order, while a shader may be writing to it.
    pub fn read_while_in_use(&self, to: &mut [u8]) {
        let (words, _) = to[..self.size].as_chunks_mut::<4>();
        for (index, word) in words.iter_mut().enumerate() {
            // SAFETY: the word is within the mapping, which is aligned, and no reference to it
            // exists.
            *word = unsafe { self.start.cast::<u32>().add(index).read_volatile() }.to_ne_bytes();
        }
    }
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

    /// The features to turn on. Descriptors are never updated after binding, and those features
    /// cannot always be on beside `robustBufferAccess`
    /// (VUID-VkDeviceCreateInfo-robustBufferAccess-10247).
    fn enabled(adapter: &Adapter, known: &Struct) -> Raw {
        let mut raw = Raw::read(adapter, known);
        for (name, value) in known.members.iter().zip(&mut raw.members) {
            if name.ends_with("UpdateAfterBind") {
                *value = vk::FALSE;
            }
        }
        raw
    }
}

impl Gpu {
    pub fn open(adapter: Adapter, words: &[u32], addresses: bool) -> Result<Gpu, Error> {
        // All of these are turned on, `robustBufferAccess` among them.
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
            needs.structs.values().map(|known| Raw::enabled(&adapter, known)).collect();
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
        Ok(Gpu { adapter, device, queue, full_subgroups: needs.full_subgroups })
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
            (needs.memory_type_bits >> at) & 1 != 0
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

    /// Makes a buffer of zeros that the host can reach.
    pub fn mapped_buffer(
        &self,
        size: usize,
        usage: vk::BufferUsageFlags,
    ) -> Result<Mapping, Error> {
        let visible = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let (buffer, memory) =
            self.buffer(size, usage, &[visible | Memory::HOST_CACHED, visible])?;
        let mapped =
            unsafe { self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()) };
        let start = mapped.to("map memory")?.cast::<u8>();
        // SAFETY: the mapping has at least `size` bytes.
        unsafe { start.write_bytes(0, size) };
        Ok(Mapping { buffer, start, size })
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
