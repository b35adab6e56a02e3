//! The diagnostic codes. `pages/operand-type.md` makes `OPERAND_TYPE`.

use std::fmt;

use spvasm_semantics::{Fault, Level, Levels};

/// A diagnostic code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Code(&'static str);

include!(concat!(env!("OUT_DIR"), "/codes.rs"));

impl Code {
    /// Every code, in alphabetical order.
    pub fn all() -> impl Iterator<Item = Code> {
        PAGES.iter().map(|&(code, _)| code)
    }

    /// The code with a name.
    pub fn named(name: &str) -> Option<Code> {
        Code::all().find(|code| code.name() == name)
    }

    /// Its name, such as `operand-type`.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// Whether its warnings are shown only where `warn` or `deny` names it. Its page says so.
    pub fn is_off_by_default(self) -> bool {
        OFF_BY_DEFAULT.contains(&self)
    }

    /// What becomes of its warnings, given what the user has set.
    pub fn level(self, levels: &Levels) -> Level {
        if let Some(level) = levels.get(self.0) {
            return level;
        }
        if self.is_off_by_default() {
            return Level::Allow;
        }
        levels.get(Levels::EVERY_WARNING).unwrap_or(Level::Warn)
    }

    /// Its page, in Markdown.
    pub fn page(self) -> &'static str {
        PAGES.iter().find(|&&(code, _)| code == self).map_or("", |&(_, page)| page)
    }
}

impl From<Fault> for Code {
    fn from(fault: Fault) -> Code {
        match fault {
            Fault::Syntax => SYNTAX,
            Fault::UnknownOpcode => UNKNOWN_OPCODE,
            Fault::UnknownEnumerant => UNKNOWN_ENUMERANT,
            Fault::OperandCount => OPERAND_COUNT,
            Fault::Literal | Fault::LaxLiteral => LITERAL,
        }
    }
}

impl From<Code> for &'static str {
    fn from(code: Code) -> &'static str {
        code.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0)
    }
}
