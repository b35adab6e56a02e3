//! Runs SPIR-V on the CPU, and names its faults.

pub mod texture;
