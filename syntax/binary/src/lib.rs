//! A SPIR-V assembler and disassembler.
//!
//! [`assemble`] turns text into words, [`read_words`] and [`to_bytes`] carry words from and to
//! files, [`Decoder`] cuts words into instructions and operands, and [`disassemble`] prints those.
//! None of them validates: an invalid module goes through unchanged.

mod assemble;
mod decode;
mod decoded;
mod disassemble;
mod dumps;
mod words;

pub use assemble::{Error, Module, Options, assemble};
pub use decode::Decoder;
pub use decoded::{Decoded, DecodedOperand, Flaw};
pub use disassemble::{Disassembly, Problem, Style, disassemble};
pub use words::{HEADER_WORDS, MAGIC, ReadError, binaries_in, is_binary, read_words, to_bytes};
