//! The language of `;!` comments, and of the flags that stand for them. See `docs/run-comments.md`.

mod cursor;
mod flag;
mod parse;
mod place;
mod port;
pub(crate) mod script;
pub(crate) mod statement;
mod tables;
mod value;

pub use self::flag::{parse_flag, parse_place};
pub use self::script::Script;
pub use self::statement::*;
pub use self::tables::{DIRECTIVES, FUNCTIONS};
