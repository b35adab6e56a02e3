//! Makes Ctrl-C, and the other signals that end a process, wait until a file is written.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::*;
use signal_hook::{flag, low_level};

#[cfg(unix)]
const ENDING_SIGNALS: &[c_int] = &[SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ];
#[cfg(not(unix))]
const ENDING_SIGNALS: &[c_int] = &[SIGINT, SIGTERM];

/// What the signal handlers share with the writer.
struct Handlers {
    /// While this is set, a signal ends the process at once.
    is_idle: Arc<AtomicBool>,
    /// The last signal that arrived, or 0.
    arrived: Arc<AtomicUsize>,
}

/// Installed at the first write. The lock lets one thread write at a time.
static HANDLERS: LazyLock<Mutex<Handlers>> = LazyLock::new(|| Mutex::new(Handlers::install()));

impl Handlers {
    fn install() -> Handlers {
        let is_idle = Arc::new(AtomicBool::new(true));
        let arrived = Arc::new(AtomicUsize::new(0));
        let ignored = ignored_signals();
        for &signal in ENDING_SIGNALS {
            if ignored & (1 << (signal - 1)) == 0 {
                // If a handler cannot be installed, the signal ends the process as it always does.
                _ = flag::register_usize(signal, arrived.clone(), signal as usize);
                _ = flag::register_conditional_default(signal, is_idle.clone());
            }
        }
        Handlers { is_idle, arrived }
    }

    fn end_process_if_signalled(&self) {
        let signal = self.arrived.load(SeqCst);
        if signal != 0 {
            _ = low_level::emulate_default_handler(signal as c_int);
        }
    }
}

/// A bit for each signal that the process was started to ignore, as by `nohup`. Only Linux tells.
fn ignored_signals() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap_or_default();
    u64::from_str_radix(mask.trim(), 16).unwrap_or(0)
}

/// Runs `write` to its end. A signal that arrives meanwhile ends the process afterwards.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let handlers = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    handlers.is_idle.store(false, SeqCst);
    // A handler on another thread may be ending the process just now.
    handlers.end_process_if_signalled();
    let outcome = write();
    handlers.is_idle.store(true, SeqCst);
    handlers.end_process_if_signalled();
    outcome
}
