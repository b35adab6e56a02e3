//! A lossless syntax tree of SPIR-V assembly.
//!
//! [`lex`] cuts text into tokens, [`Instructions`] groups them, [`parse`] builds the rowan tree, and [`Binder`] matches
//! an instruction's tokens to the grammar. Only the binder needs context.

mod bind;
mod error;
mod lexer;
pub mod literal;
mod parser;
mod syntax;

pub use bind::{Binder, Bound, BoundOperand, Import, Value};
pub use error::{Fault, SyntaxError};
pub use lexer::{LONGEST_STRING, Lexer, Token, lex};
pub use parser::{Instructions, is_module_header, parse};
pub use rowan::{GreenNode, TextRange, TextSize};
pub use syntax::{InstructionNode, Spirv, SyntaxKind, SyntaxNode, SyntaxToken, green_instructions};
