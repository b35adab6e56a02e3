//! The calls into Vulkan. They run only in the worker, which makes one job and ends, so no object
//! is ever destroyed and every handle stays valid. The other safety conditions are Vulkan's valid
//! usage, which the tests check with Khronos's validation layer.

mod adapter;
mod attempt;
mod commands;
mod descriptors;
mod drawing;
mod execute;
mod format_features;
mod gpu;
mod graphics;
mod images;
mod limit;
mod limits;
mod object;
mod pipeline;
mod queue;
mod resources;
mod staging;
mod subgroups;

pub use self::execute::{devices, run};
