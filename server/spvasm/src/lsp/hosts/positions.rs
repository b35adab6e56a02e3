//! The protocol's positions in a host file.

use lsp_types::{Position, Range};
use spvasm_hosts::HostFile;
use spvasm_semantics::{Encoding, TextRange, TextSize};

fn width(character: char, encoding: Encoding) -> u32 {
    match encoding {
        Encoding::Utf8 => character.len_utf8() as u32,
        Encoding::Utf16 => character.len_utf16() as u32,
        Encoding::Utf32 => 1,
    }
}

/// The offset of a position. One past the end of its line, or of the text, stands for that end.
pub fn offset(file: &HostFile, encoding: Encoding, position: Position) -> TextSize {
    let line = file.line_range(position.line);
    let mut column = 0;
    for (at, character) in file.text()[line].char_indices() {
        column += width(character, encoding);
        if column > position.character {
            return line.start() + TextSize::new(at as u32);
        }
    }
    line.end()
}

/// A range of the client's, cut to the text and put in order.
pub fn span(file: &HostFile, encoding: Encoding, range: Range) -> TextRange {
    let start = offset(file, encoding, range.start);
    let end = offset(file, encoding, range.end);
    TextRange::new(start.min(end), start.max(end))
}

fn position(file: &HostFile, encoding: Encoding, offset: TextSize) -> Position {
    let line = file.line_of(offset);
    let whole = file.line_range(line);
    let before = &file.text()[TextRange::new(whole.start(), offset.min(whole.end()))];
    if before.is_ascii() {
        return Position::new(line, before.len() as u32);
    }
    Position::new(line, before.chars().map(|character| width(character, encoding)).sum())
}

/// A range for the client.
pub fn range(file: &HostFile, encoding: Encoding, range: TextRange) -> Range {
    Range::new(position(file, encoding, range.start()), position(file, encoding, range.end()))
}
