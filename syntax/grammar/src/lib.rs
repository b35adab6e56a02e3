//! The SPIR-V grammar as tables.
//!
//! Opcodes and enumerants are numbers with named constants, not closed enums, because
//! [`Grammar::extended`] adds a user's instructions at run time. Everything is `'static`: the
//! standard tables are compiled in, and a loaded grammar is kept for the life of the process.

mod display;
mod environment;
#[rustfmt::skip]
mod generated;
#[cfg(test)]
mod generator;
mod load;
mod lookup;
mod model;
mod numbers;
mod spelling;

pub use environment::{Api, Environment, Version};
pub use generated::names::*;
pub use generated::tables::REVISION;
pub use load::LoadError;
pub use lookup::Grammar;
pub use model::{Category, Enumerant, ExtSet, Instruction, KindInfo, Needs, Operand, Quantifier};
pub use numbers::{Kind, Number, Op};
pub use spelling::{closest, counted};
