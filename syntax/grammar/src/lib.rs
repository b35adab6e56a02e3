//! The SPIR-V grammar as tables.
