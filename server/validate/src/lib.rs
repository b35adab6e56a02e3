//! An incremental SPIR-V validator. Its rules see instructions and types, never text or trees.
//!
//! An error is what `spirv-as` or `spirv-val` refuses. What the specifications forbid and those tools let through is
//! a warning.

pub mod code;
mod context;
mod draft;
mod driver;
mod finding;
mod pattern;
mod rule;
mod rules;
mod section;
mod signature;

pub use code::Code;
pub use driver::{Report, Scope, check};
pub use finding::{Finding, Remedy, Severity};
pub use rules::takes_capability;
pub use section::Section;
pub use signature::fits;
