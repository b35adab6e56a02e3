//! An incremental SPIR-V validator.
