//! The diagnostic codes. `pages/operand-type.md` makes `OPERAND_TYPE`.

use std::fmt;

/// A diagnostic code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Code(&'static str);

include!(concat!(env!("OUT_DIR"), "/codes.rs"));

impl Code {
    /// Every code, in alphabetical order.
    pub fn all() -> impl Iterator<Item = Code> {
        PAGES.iter().map(|row| row.0)
    }

    /// The code with a name.
    pub fn named(name: &str) -> Option<Code> {
        Code::all().find(|code| code.0 == name)
    }

    /// Its name, such as `operand-type`.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// Its page, in Markdown.
    pub fn page(self) -> &'static str {
        PAGES.iter().find(|row| row.0 == self).map_or("", |row| row.1)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0)
    }
}
