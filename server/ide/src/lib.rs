//! Editor features for SPIR-V assembly.
