//! Recognizes the failures that a limit on the address space causes.
//!
//! Under such a limit, a loader or a driver cannot be mapped or cannot start its threads. Vulkan
//! reports that as a missing driver, or the driver crashes.

use spvasm_job::Error;

/// A driver is not expected to fail under a limit above this.
const AMPLE_MEBIBYTES: u64 = 4096;

/// Blames the limit for an error that it may have caused, if there is a tight one.
pub fn explain(error: Error) -> Error {
    let may_be_caused = matches!(
        error,
        Error::NoLoader
            | Error::NoDevice
            | Error::Driver { .. }
            | Error::OutOfMemory(_)
            | Error::Crashed(_)
            | Error::Spawn(_)
    );
    match limit_in_mebibytes() {
        Some(limit) if may_be_caused && limit <= AMPLE_MEBIBYTES => Error::MemoryLimit(limit),
        _ => error,
    }
}

#[cfg(target_os = "linux")]
#[allow(clippy::useless_conversion, reason = "`rlim_t` has 32 bits on some systems")]
fn limit_in_mebibytes() -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a whole `rlimit`.
    let status = unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    if status != 0 || limit.rlim_cur == libc::RLIM_INFINITY {
        return None;
    }
    Some(u64::from(limit.rlim_cur) >> 20)
}

#[cfg(not(target_os = "linux"))]
fn limit_in_mebibytes() -> Option<u64> {
    None
}
