//! An incremental SPIR-V validator. Its rules see instructions and types, never text or trees.
//!
//! An error is what `spirv-as` or `spirv-val` refuses. What the specifications forbid and those
//! tools let through is a warning.

mod checked;
pub mod code;
mod context;
mod departures;
mod draft;
mod driver;
mod finding;
mod parallel;
mod pattern;
mod phrases;
mod queries;
mod required;
mod rule;
mod rules;
mod signature;
mod table;

pub use code::Code;
pub use driver::{Report, Scope, check};
pub use finding::{Finding, Remedy, Severity};
pub use rules::module::environment::takes_capability;
pub use spvasm_semantics::Section;
pub use table::fits;
