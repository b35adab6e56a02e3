//! Spells out operands.

use spvasm_grammar::{Category, Grammar, Kind};
use spvasm_tree::literal::format_number;

use super::names::Names;
use crate::decoded::{Decoded, DecodedOperand};

pub(super) const RED: &str = "\x1b[31m";
pub(super) const GREEN: &str = "\x1b[32m";
pub(super) const YELLOW: &str = "\x1b[33m";
pub(super) const BLUE: &str = "\x1b[34m";
pub(super) const GREY: &str = "\x1b[1;30m";
pub(super) const RESET: &str = "\x1b[0m";

/// Text under construction. It is bytes, because a module's strings need not be UTF-8.
pub(super) struct Line<'a> {
    pub grammar: &'static Grammar,
    pub names: &'a Names,
    pub colored: bool,
    pub bytes: Vec<u8>,
    /// How many of the bytes are colour codes.
    pub hidden: usize,
}

impl Line<'_> {
    pub fn text(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }

    pub fn spaces(&mut self, count: usize) {
        self.bytes.resize(self.bytes.len() + count, b' ');
    }

    pub fn color(&mut self, code: &str) {
        if self.colored {
            self.text(code);
            self.hidden += code.len();
        }
    }

    /// Ids are most of a module, and `write!` would take most of the time.
    pub fn number(&mut self, mut number: u32) {
        let mut digits = [0; 10];
        let mut first = digits.len();
        loop {
            first -= 1;
            digits[first] = b'0' + (number % 10) as u8;
            number /= 10;
            if number == 0 {
                break;
            }
        }
        self.bytes.extend_from_slice(&digits[first..]);
    }

    pub fn id(&mut self, id: u32) {
        self.text("%");
        match self.names.get(id) {
            Some(name) => self.text(name),
            None => self.number(id),
        }
    }

    /// Words as they are, with a space between them.
    pub fn raw(&mut self, words: &[u32]) {
        for (index, &word) in words.iter().enumerate() {
            self.text(if index == 0 { "!" } else { " !" });
            self.number(word);
        }
    }

    fn string(&mut self, operand: &DecodedOperand<'_>) {
        self.text("\"");
        self.color(GREEN);
        for byte in operand.bytes() {
            if matches!(byte, b'"' | b'\\') {
                self.bytes.push(b'\\');
            }
            self.bytes.push(byte);
        }
        self.color(RESET);
        self.text("\"");
    }

    pub fn operand(&mut self, instruction: &Decoded<'_>, operand: &DecodedOperand<'_>) {
        let word = operand.words[0];
        let info = self.grammar.kind(operand.kind);
        match (operand.kind, info.category) {
            (_, Category::Id) => {
                self.color(YELLOW);
                self.id(word);
            }
            (_, Category::Value | Category::Mask) => {
                for (index, row) in info.decode(word).enumerate() {
                    if index > 0 {
                        self.text("|");
                    }
                    self.text(row.name);
                }
            }
            (Kind::LiteralString, _) => self.string(operand),
            (Kind::LiteralExtInstInteger | Kind::LiteralSpecConstantOpInteger, _) => {
                self.color(RED);
                match instruction.inner {
                    Some(row) if operand.kind == Kind::LiteralExtInstInteger => self.text(row.name),
                    Some(row) => self.text(&row.name[2..]),
                    None => self.number(word),
                }
            }
            (kind, _) => {
                self.color(RED);
                match instruction.type_of(kind) {
                    Some(ty) if ty.has_literals() => self.text(&format_number(operand.bits(), ty)),
                    Some(_) => self.raw(operand.words),
                    None => self.number(word),
                }
                self.color(RESET);
            }
        }
        self.color(RESET);
    }

    /// An operand after `!` or `OpUnknown`, where the format has no names and no typed numbers.
    pub fn untyped(&mut self, operand: &DecodedOperand<'_>) {
        match self.grammar.kind(operand.kind).category {
            Category::Id => self.id(operand.words[0]),
            _ => self.raw(operand.words),
        }
    }
}
