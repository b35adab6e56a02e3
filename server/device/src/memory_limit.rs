//! Recognizes the failures that a limit on the address space causes.
//!
//! Under such a limit, a loader or a driver cannot be mapped or cannot start its threads. Vulkan
//! reports that as a missing driver, or the driver crashes.

use std::sync::OnceLock;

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
    match tight_limit() {
        Some(limit) if may_be_caused => Error::MemoryLimit(limit),
        _ => error,
    }
}

fn tight_limit() -> Option<u64> {
    limit_in_mebibytes().filter(|&limit| limit <= AMPLE_MEBIBYTES)
}

/// What to say when this process cannot get memory or a thread, if there is a tight limit.
pub fn lack_of_memory() -> Option<String> {
    let limit = tight_limit()?;
    Some(format!(
        "spvasm is out of memory: `ulimit -v` allows only {limit} MiB of address space; raise that \
         limit"
    ))
}

/// Makes an abort, which is how Rust ends after a failed allocation, name a tight limit. A handler
/// that is registered later must call this one.
pub fn explain_aborts() {
    static LAST_WORDS: OnceLock<String> = OnceLock::new();
    extern "C" fn say(_signal: libc::c_int) {
        let Some(words) = LAST_WORDS.get() else { return };
        const STANDARD_ERROR: libc::c_int = 2;
        // SAFETY: the bytes live for ever, and a signal handler may call `write`.
        unsafe { libc::write(STANDARD_ERROR, words.as_ptr().cast(), words.len() as _) };
    }
    let Some(message) = lack_of_memory() else { return };
    LAST_WORDS.get_or_init(|| format!("error: {message}\n"));
    // SAFETY: the handler neither allocates nor locks.
    unsafe { libc::signal(libc::SIGABRT, say as *const () as libc::sighandler_t) };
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
