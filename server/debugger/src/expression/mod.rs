//! Expressions: the paths of `;!` comments and the source's names, with C's operators.

mod evaluate;
mod operators;
mod parse;
mod source_names;
mod syntax;

pub use self::parse::{is_word, parse};
pub use self::source_names::Named;
pub use self::syntax::Expression;
