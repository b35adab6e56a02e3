# These hooks call the spvasm on PATH: pre-commit cannot build one crate of a Cargo workspace.
- id: spvasm-check
  name: spvasm check
  description: Validate SPIR-V assembly.
  entry: spvasm check
  language: system
  files: &assembly \.(spvasm(32|64)?|spv\.asm)$
  require_serial: true

- id: spvasm-fmt
  name: spvasm fmt
  description: Format SPIR-V assembly.
  entry: spvasm fmt
  language: system
  files: *assembly
  require_serial: true
