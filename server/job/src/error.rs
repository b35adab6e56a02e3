//! Why a job could not run: one sentence each, with what to do.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Why a job could not run.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    /// The Vulkan loader could not be opened.
    #[error(
        "Vulkan is not installed; install your GPU's driver, or run `./quickstart` to get the \
         lavapipe CPU driver"
    )]
    NoLoader,
    /// The loader has no driver that can compute.
    #[error(
        "there is no Vulkan 1.1 device; install your GPU's driver, or run `./quickstart` to get \
         the lavapipe CPU driver"
    )]
    NoDevice,
    /// The device that the job names is not there.
    #[error("no device matches `{wanted}`; choose one of {}", .found.join(", "))]
    NoSuchDevice {
        /// The name or index asked for.
        wanted: String,
        /// The devices that there are.
        found: Vec<String>,
    },
    /// The device lacks a feature, or the job is over one of its limits.
    #[error("{device} {lack}; change the module or its inputs, or choose another device")]
    Unsupported {
        /// The device's name.
        device: String,
        /// What it lacks, as the rest of a sentence.
        lack: String,
    },
    /// A Vulkan call failed.
    #[error("the driver could not {action} ({result}); try smaller inputs or another device")]
    Driver {
        /// What was asked of it.
        action: String,
        /// The `VkResult`.
        result: String,
    },
    /// The time limit passed.
    #[error("the run was stopped after {0} s; look for an endless loop, or raise the timeout")]
    Timeout(f64),
    /// The time limit passed on the simulator, while workgroups were still finishing.
    #[error(
        "the simulator was stopped after {0} s; make the dispatch smaller, or raise the timeout"
    )]
    TooSlow(f64),
    /// The simulator cannot run the job.
    #[error("the simulator {lack}")]
    NotSimulated {
        /// What it lacks, as the rest of a sentence.
        lack: String,
        /// The part of the module's file that asks for it, in bytes.
        span: Option<Range<usize>>,
    },
    /// The time limit passed before the first dispatch.
    #[error(
        "the run was stopped after {0} s, while the driver was still starting or compiling the \
         module; raise the timeout"
    )]
    CompileTimeout(f64),
    /// The driver left a loop that had not ended.
    #[error(
        "{device} cut a loop short, since it allows a shader 65,535 turns in all; look for an \
         endless loop, or use a newer lavapipe or another device"
    )]
    LoopCut {
        /// The device's name.
        device: String,
    },
    /// Vulkan reported `VK_ERROR_DEVICE_LOST`.
    #[error(
        "the device was lost, as when the system resets it after a long dispatch or an access out \
         of bounds; make the dispatch smaller, or look for the fault with `--device sim`"
    )]
    DeviceLost,
    /// An allocation failed. The text says what it was for.
    #[error("the run is out of memory, and could not {0}; use smaller inputs")]
    OutOfMemory(String),
    /// The driver failed under a limit on the address space, of this many MiB.
    #[error(
        "the driver failed, most likely out of memory: `ulimit -v` allows only {0} MiB of address \
         space; raise that limit"
    )]
    MemoryLimit(u64),
    /// The caller gave up.
    #[error("the run was cancelled")]
    Cancelled,
    /// The child process died.
    #[error("the driver crashed ({0}); look for an access out of bounds, or try another device")]
    Crashed(String),
    /// The child process could not be started.
    #[error("the process that talks to the device could not start: {0}")]
    Spawn(String),
}
