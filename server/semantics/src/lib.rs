//! Incremental queries over SPIR-V assembly.
