//! A lossless syntax tree of SPIR-V assembly.
//!
//! [`lex`] cuts text into tokens, [`Instructions`] groups them, [`parse`] builds the rowan tree,
//! and [`Binder`] matches an instruction's tokens to the grammar. Only the binder needs context.

mod bind;
mod builder;
pub mod comments;
mod edit;
mod error;
mod first_release;
mod format;
mod kind;
mod lexer;
pub mod literal;
mod near_miss;
mod parser;
mod syntax;

pub use bind::{Binder, Bound, BoundOperand, Import, SPEC_CONSTANT_OPERATIONS, Value, has_names};
pub use builder::{TreeBuilder, parse};
pub use edit::{Edit, apply_edits};
pub use error::{Fault, SyntaxError, advice};
#[doc(hidden)]
pub use first_release::*;
pub use format::{CommentColumn, OPCODE_COLUMN, Unformattable, format, format_edits};
pub use kind::SyntaxKind;
pub use lexer::{LONGEST_STRING, Lexer, Token, is_id_byte, lex, line_starts};
pub use near_miss::{NearMiss, near_miss};
pub use parser::{Instructions, starts_module};
pub use rowan::{GreenNode, TextRange, TextSize};
pub use syntax::{
    InstructionNode, Spirv, SyntaxNode, SyntaxToken, green_instructions, opcode_index,
};
