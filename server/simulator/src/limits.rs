//! The most that the simulator takes on. A job that asks for more is refused before it starts.

/// The most invocations in a workgroup.
pub const WORKGROUP_INVOCATIONS: u64 = 4096;
/// The most invocations in a dispatch.
pub const DISPATCH_INVOCATIONS: u64 = 1 << 30;
/// The most scalars in one value.
pub const VALUE_SCALARS: u64 = 1 << 20;
/// The most bytes of `Workgroup` memory.
pub const WORKGROUP_MEMORY: u64 = 16 << 20;
/// The most bytes in one invocation's variables.
pub const PRIVATE_MEMORY: u64 = 16 << 20;
/// The most bytes in a kernel's program-scope variables.
pub const PROGRAM_MEMORY: u64 = 256 << 20;
/// The most bytes that the simulator spends on the workgroups that run at one time.
pub const RESIDENT_BYTES: u64 = 1 << 30;
/// The most workgroups that wait for each other at one time.
pub const RESIDENT_WORKGROUPS: usize = 256;
/// The most bytes of printed messages that are kept.
pub const PRINTED_BYTES: usize = 4 << 20;
/// The most scalars and blocks that a trace keeps.
pub const TRACED_SCALARS: usize = 1 << 20;
/// A composite with more scalars than this is left out of a trace.
pub const TRACED_COMPOSITE: u32 = 16;
