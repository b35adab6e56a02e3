//! Shows findings to people and to programs.

mod finding;
mod human;
mod lines;
mod machine;
mod printer;
mod sarif;

pub use self::finding::{Finding, Related, add_source_lines, read_source_lines};
pub use self::machine::json_values;
pub use self::printer::{Format, Printer, Rendered, refuse};
