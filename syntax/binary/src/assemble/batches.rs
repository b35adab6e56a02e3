//! The tokens of a text's instructions, read ahead on another thread where that pays.

use std::ops::{ControlFlow, Range};
use std::sync::mpsc::sync_channel;

use spvasm_tree::{Instructions, Token, starts_module};

/// A shorter text is read in less time than a thread takes to start.
const LONG: usize = 128 << 10;
/// Instructions to a batch.
const BATCH: usize = 512;

/// How many batches the reading thread may be ahead.
const AHEAD: usize = 8;

/// Some instructions' tokens, without trivia.
struct Batch<'a> {
    tokens: Vec<Token<'a>>,
    instructions: Vec<Instruction>,
}

struct Instruction {
    /// Its part of [`Batch::tokens`].
    tokens: Range<usize>,
    /// The offset of a module's header, if one stands before it.
    header: Option<usize>,
}

impl<'a> Batch<'a> {
    /// The next instructions, unless the text has ended.
    fn read(reader: &mut Instructions<'a>) -> Option<Batch<'a>> {
        let mut tokens = Vec::with_capacity(BATCH * 6);
        let mut instructions = Vec::with_capacity(BATCH);
        while instructions.len() < BATCH {
            let (trivia, own) = reader.advance();
            if own.is_empty() {
                break;
            }
            let start = tokens.len();
            tokens.extend(own.iter().filter(|token| !token.kind.is_trivia()));
            let header = starts_module(trivia).map(|offset| offset as usize);
            instructions.push(Instruction { tokens: start..tokens.len(), header });
        }
        if instructions.is_empty() { None } else { Some(Batch { tokens, instructions }) }
    }
}

/// Calls `visit` with each instruction's tokens, after the offset of a module's header if one
/// stands before it.
pub(super) fn each_instruction<'a>(
    text: &'a str,
    visit: impl FnMut(Option<usize>, &[Token<'a>]) -> ControlFlow<()>,
) {
    let mut reader = Instructions::for_assembling(text);
    let batches = std::iter::from_fn(move || Batch::read(&mut reader));
    if text.len() < LONG {
        visit_all(batches, visit);
        return;
    }
    std::thread::scope(|scope| {
        let (sender, receiver) = sync_channel(AHEAD);
        scope.spawn(move || {
            for batch in batches {
                if sender.send(batch).is_err() {
                    break;
                }
            }
        });
        visit_all(receiver.into_iter(), visit);
    });
}

fn visit_all<'a>(
    batches: impl Iterator<Item = Batch<'a>>,
    mut visit: impl FnMut(Option<usize>, &[Token<'a>]) -> ControlFlow<()>,
) {
    for batch in batches {
        for instruction in batch.instructions {
            if visit(instruction.header, &batch.tokens[instruction.tokens]).is_break() {
                return;
            }
        }
    }
}
