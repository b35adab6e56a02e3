//! Runs, tests and traces SPIR-V compute modules.
