//! The tokens of a text's instructions, read ahead on another thread where that pays.

use std::sync::mpsc::sync_channel;

use spvasm_tree::{Instructions, Token, starts_module};

/// A shorter text is read in less time than a thread takes to start.
const LONG: usize = 128 << 10;
/// Instructions to a batch.
const BATCH: usize = 512;

/// Some instructions' tokens, without trivia.
pub(super) struct Batch<'a> {
    tokens: Vec<Token<'a>>,
    /// For each instruction, its number of tokens, and the offset of a module's header before it.
    instructions: Vec<(usize, Option<u32>)>,
}

impl<'a> Batch<'a> {
    /// Each instruction's tokens, after the offset of a module's header if one stands before it.
    pub fn instructions(&self) -> impl Iterator<Item = (Option<u32>, &[Token<'a>])> {
        let mut rest = self.tokens.as_slice();
        self.instructions
            .iter()
            .map(move |&(count, header)| (header, rest.split_off(..count).unwrap_or_default()))
    }

    fn read(reader: &mut Instructions<'a>) -> Option<Batch<'a>> {
        let mut batch = Batch {
            tokens: Vec::with_capacity(BATCH * 6),
            instructions: Vec::with_capacity(BATCH),
        };
        while batch.instructions.len() < BATCH
            && let (trivia, tokens @ [_, ..]) = reader.advance()
        {
            let before = batch.tokens.len();
            batch.tokens.extend(tokens.iter().filter(|token| !token.kind.is_trivia()));
            batch.instructions.push((batch.tokens.len() - before, starts_module(trivia)));
        }
        (!batch.instructions.is_empty()).then_some(batch)
    }
}

/// Gives `take` each batch in order, until it answers `None`.
pub(super) fn read<'a>(text: &'a str, take: impl FnMut(Batch<'a>) -> Option<()>) -> Option<()> {
    let mut reader = Instructions::for_assembling(text);
    let mut batches = std::iter::from_fn(move || Batch::read(&mut reader));
    if text.len() < LONG {
        return batches.try_for_each(take);
    }
    std::thread::scope(|scope| {
        let (sender, receiver) = sync_channel(8);
        scope.spawn(move || batches.try_for_each(|batch| sender.send(batch).ok()));
        receiver.into_iter().try_for_each(take)
    })
}
