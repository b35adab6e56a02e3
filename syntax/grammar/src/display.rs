//! Opcodes and enumerants print as assembly spells them.

use std::fmt;

use crate::generated::names::{self, for_each_number};
use crate::lookup::Grammar;
use crate::numbers::{Kind, Op};

impl fmt::Display for Op {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Grammar::standard().instruction(*self) {
            Some(row) => out.write_str(row.name),
            None => write!(out, "opcode {}", self.0),
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

macro_rules! display_by_name {
    ($type:ident) => {
        impl fmt::Display for names::$type {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(&Grammar::standard().spell(Kind::$type, self.0))
            }
        }

        impl fmt::Debug for names::$type {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, out)
            }
        }
    };
}

for_each_number!(display_by_name);
