//! What a stop shows: threads, frames, scopes and variables.

mod completions;
mod frames;
mod inline;
mod lanes;
mod node;
mod scopes;
mod variables;

pub use self::completions::Completions;
pub use self::frames::{Frame, SourcePlace};
pub use self::inline::{InlineValue, Shown};
pub use self::node::{Node, Page, Variable};
pub use self::scopes::Scope;
