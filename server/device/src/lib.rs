//! Dispatches SPIR-V on a Vulkan device.
