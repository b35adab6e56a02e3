//! The allocator, and its one setting.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `mi_option_purge_delay`, for which the bindings have no name.
const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;

/// Gives freed memory back after 10 ms, where mimalloc waits a second. That wait adds about 25 MB
/// to the server's peak while an editor asks for outlines.
#[expect(unsafe_code, reason = "the mimalloc crate has no safe way to set an option")]
pub fn return_memory_soon() {
    // SAFETY: It only stores a number, and `main` calls it before there is another thread.
    unsafe { libmimalloc_sys::mi_option_set(PURGE_DELAY, 10) };
}
