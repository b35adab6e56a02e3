//! Words a failed Vulkan call.

use ash::prelude::VkResult;
use ash::vk;
use spvasm_job::Error;

pub trait Attempt<T> {
    /// `action` follows "the driver could not".
    fn to(self, action: &str) -> Result<T, Error>;
}

impl<T> Attempt<T> for VkResult<T> {
    fn to(self, action: &str) -> Result<T, Error> {
        self.map_err(|result| match result {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
            vk::Result::ERROR_OUT_OF_HOST_MEMORY => Error::OutOfMemory(action.into()),
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                Error::OutOfMemory(format!("{action} on the device"))
            }
            _ => Error::Driver { action: action.into(), result: format!("{result:?}") },
        })
    }
}
