//! Threads with room to analyse a module.

use anyhow::{Context, Result};

/// The stack of every thread that analyses a module. Only the part that is used costs memory.
pub const STACK_SIZE: usize = 16 << 20;

fn no_thread() -> String {
    let otherwise = "cannot start a thread, for a cap on memory or on processes";
    spvasm_device::lack_of_memory().unwrap_or(otherwise.into())
}

/// Runs `work` on a thread with such a stack, beside a pool of such threads. Call it only once.
pub fn on_large_stacks<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE);
    pool.build_global().ok().with_context(no_thread)?;
    let builder = std::thread::Builder::new().name("main".into()).stack_size(STACK_SIZE);
    let thread = builder.spawn(work).ok().with_context(no_thread)?;
    match thread.join() {
        Ok(outcome) => outcome,
        Err(panic) => std::panic::resume_unwind(panic),
    }
}
