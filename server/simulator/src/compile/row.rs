//! The rows of the tables that say how instructions compile.

use spvasm_grammar::Op;

use super::compiler::Compiler;
use crate::refusal::Result;

/// Adds the steps of the compiler's current instruction.
pub type Lower = fn(&mut Compiler) -> Result<()>;

/// Core instructions that compile in one way.
pub struct Row(pub &'static [Op], pub Lower);

/// Instructions of an extended set that compile in one way.
pub struct ExtendedRow {
    pub set: &'static str,
    pub names: &'static [&'static str],
    pub lower: Lower,
}
