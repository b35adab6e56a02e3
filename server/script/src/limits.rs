//! The limits of a run, which are held before anything is allocated.

/// The most bytes in all of a run's buffers and images.
pub const MAX_BYTES: usize = 1 << 30;
/// The most buffers, images and samplers in a run.
pub const MAX_RESOURCES: usize = 2048;
/// The most dispatches in a run.
pub const MAX_DISPATCHES: usize = 10_000;
/// The deepest nesting of a value, or of a type in a buffer.
pub const MAX_NESTING: usize = 64;
