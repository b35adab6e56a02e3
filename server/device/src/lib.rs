//! Dispatches SPIR-V on a Vulkan device: words and a plain [`Job`] in, bytes out.
//!
//! A driver may crash or never return, so Vulkan is only ever opened in a child process. A program
//! that calls [`run`] or [`devices`] must call [`serve`] when it is started with the one argument
//! [`WORKER`].

mod backend;
mod child;
#[doc(hidden)]
mod first_release;
mod info;
mod installation;
#[allow(unsafe_code, reason = "the limit is read through the C library")]
mod memory_limit;
mod needs;
#[expect(unsafe_code, reason = "Vulkan is a C interface")]
mod vulkan;
mod wire;
#[expect(unsafe_code, reason = "the worker ends without running the driver's exit handlers")]
mod worker;

pub use backend::{Vulkan, devices, run};
pub use child::WORKER;
#[doc(hidden)]
pub use first_release::*;
pub use info::DeviceInfo;
pub use memory_limit::{explain_aborts, lack_of_memory};
pub use worker::serve;
