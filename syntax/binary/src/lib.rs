//! A SPIR-V assembler and disassembler.
