//! A lossless syntax tree of SPIR-V assembly.
