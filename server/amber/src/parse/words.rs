//! Cuts a script into words, and reads them one command at a time.

use spvasm_grammar::closest;
use spvasm_hosts::amber::{Block, blocks};
use spvasm_script::Span;
use spvasm_script::data::{Number, Scalar};
use spvasm_tree::line_starts;

use crate::script::{Stop, StopKind};
use crate::types::bits_of;

pub(super) type Result<T> = std::result::Result<T, Stop>;

#[derive(Clone)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
    /// Whether it is the first of its line. A line that ends in `\` goes on.
    starts_line: bool,
}

impl Word<'_> {
    pub(super) fn error(&self, message: impl Into<String>) -> Stop {
        Stop::failed(&self.span, message)
    }

    /// The error of a word that is none of those that may stand here.
    pub(super) fn unexpected(&self, known: &[&'static str]) -> Stop {
        let advice = match closest(self.text, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("use `{}`", known.join("`, `")),
        };
        self.error(format!("`{}` cannot stand here; {advice}", self.text))
    }

    /// What it stands for in a table.
    pub(super) fn looked_up<T: Copy>(&self, table: &[(&'static str, T)]) -> Result<T> {
        if let Some(&(_, meaning)) = table.iter().find(|(name, _)| *name == self.text) {
            return Ok(meaning);
        }
        let names: Vec<&str> = table.iter().map(|(name, _)| *name).collect();
        Err(self.unexpected(&names))
    }

    pub(super) fn number(&self) -> Result<Number> {
        Number::parse(self.text).map_err(|why| self.error(why))
    }

    pub(super) fn bits(&self, scalar: Scalar) -> Result<u64> {
        bits_of(scalar, self.number()?).map_err(|why| self.error(why))
    }

    pub(super) fn count(&self) -> Result<u32> {
        let bits = Scalar::Uint(4).bits(self.number()?).map_err(|why| self.error(why))?;
        Ok(bits as u32)
    }
}

/// Adds the words of some lines, which start at `offset` in the script.
fn add_words<'a>(text: &'a str, offset: usize, words: &mut Vec<Word<'a>>) {
    let mut line_start = 0;
    let mut starts_line = true;
    for end in line_starts(text).chain([text.len()]) {
        let line = &text[line_start..end];
        let code = line.split('#').next().unwrap_or_default();
        let continued = code.trim_end().strip_suffix('\\');
        let mut start = offset + line_start;
        for piece in continued.unwrap_or(code).split_inclusive(char::is_whitespace) {
            let text = piece.trim_end();
            if !text.is_empty() {
                words.push(Word { text, span: start..start + text.len(), starts_line });
                starts_line = false;
            }
            start += piece.len();
        }
        starts_line |= continued.is_none();
        line_start = end;
    }
}

pub(super) struct Words<'a> {
    script: &'a str,
    words: Vec<Word<'a>>,
    blocks: Vec<Block>,
    next: usize,
    /// The index of the first word of the command that is being read.
    command: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(script: &'a str) -> Words<'a> {
        let blocks = blocks(script);
        let mut words = Vec::new();
        let mut start = 0;
        for block in &blocks {
            add_words(&script[start..block.body.start().into()], start, &mut words);
            start = block.body.end().into();
        }
        add_words(&script[start..], start, &mut words);
        Words { script, words, blocks, next: 0, command: 0 }
    }

    /// The next word, on whatever line.
    pub(super) fn any(&mut self) -> Option<Word<'a>> {
        let word = self.words.get(self.next)?.clone();
        self.next += 1;
        Some(word)
    }

    /// The first word of the next command. The last one must have no words left.
    pub(super) fn command(&mut self) -> Result<Option<Word<'a>>> {
        if self.next > 0
            && let Some(extra) = self.peek()
        {
            return Err(extra.error(format!("`{}` is more than the command takes", extra.text)));
        }
        self.command = self.next;
        Ok(self.any())
    }

    /// The first word of the next command within the block that `opener` began, or `None` at its
    /// `END`.
    pub(super) fn inner_command(&mut self, opener: &Span) -> Result<Option<Word<'a>>> {
        match self.command()? {
            Some(word) if word.text == "END" => Ok(None),
            Some(word) => Ok(Some(word)),
            None => Err(Stop::failed(opener, "this has no `END`")),
        }
    }

    /// The words up to the next `END`, on any number of lines.
    pub(super) fn until_end(&mut self) -> Result<Vec<Word<'a>>> {
        let opener = self.command_span();
        let mut words = Vec::new();
        loop {
            match self.any() {
                Some(word) if word.text == "END" => return Ok(words),
                Some(word) => words.push(word),
                None => return Err(Stop::failed(&opener, "this has no `END`")),
            }
        }
    }

    /// The text of the shader or file that follows the command.
    pub(super) fn block(&mut self) -> Result<Span> {
        let command = self.command_span();
        let is_next = |block: &&Block| usize::from(block.body.start()) >= command.end;
        let body = self
            .blocks
            .iter()
            .find(is_next)
            .filter(|block| block.is_closed)
            .map(|block| block.body);
        match (self.command()?, body) {
            (Some(end), Some(body)) if end.text == "END" => Ok(body.into()),
            _ => Err(Stop::failed(&command, "this has no `END`")),
        }
    }

    /// The next word of this command.
    pub(super) fn peek(&self) -> Option<&Word<'a>> {
        self.words.get(self.next).filter(|word| !word.starts_line)
    }

    /// Takes the next word of this command, which must be there. `what` describes it.
    pub(super) fn take(&mut self, what: &str) -> Result<Word<'a>> {
        let Some(word) = self.peek().cloned() else {
            return Err(Stop::failed(&self.command_span(), format!("this needs {what} next")));
        };
        self.next += 1;
        Ok(word)
    }

    /// Takes the words of this command for as long as `fits` holds.
    pub(super) fn take_while(&mut self, fits: impl Fn(&str) -> bool) -> Vec<Word<'a>> {
        let mut taken = Vec::new();
        while self.peek().is_some_and(|word| fits(word.text)) {
            taken.extend(self.any());
        }
        taken
    }

    /// Takes a keyword if it is next, and tells whether it was.
    pub(super) fn accept(&mut self, keyword: &str) -> bool {
        let is_next = self.peek().is_some_and(|word| word.text == keyword);
        if is_next {
            self.next += 1;
        }
        is_next
    }

    /// Takes one of some keywords.
    pub(super) fn one_of(&mut self, keywords: &[&'static str]) -> Result<&'a str> {
        let word = self.take(&format!("`{}`", keywords.join("` or `")))?;
        if !keywords.contains(&word.text) {
            return Err(word.unexpected(keywords));
        }
        Ok(word.text)
    }

    /// Takes a keyword and the count after it.
    pub(super) fn count_after(&mut self, keyword: &'static str) -> Result<u32> {
        self.one_of(&[keyword])?;
        self.take("a number")?.count()
    }

    /// Takes the rest of this command, as the bits of at least one number.
    pub(super) fn values(&mut self, scalar: Scalar) -> Result<Vec<u64>> {
        let mut values = vec![self.take("a value")?.bits(scalar)?];
        for word in self.take_while(|_| true) {
            values.push(word.bits(scalar)?);
        }
        Ok(values)
    }

    /// Takes the workgroups of a dispatch.
    pub(super) fn groups(&mut self) -> Result<[u32; 3]> {
        let mut groups = [0; 3];
        for count in &mut groups {
            *count = self.take("a number of workgroups for each of x, y and z")?.count()?;
        }
        Ok(groups)
    }

    /// The command that is being read, up to the end of its line.
    pub(super) fn command_span(&self) -> Span {
        let first = &self.words[self.command];
        let rest = self.words[self.command + 1..].iter().take_while(|word| !word.starts_line);
        first.span.start..rest.last().unwrap_or(first).span.end
    }

    /// The stop at a command that needs something which spvasm cannot run.
    pub(super) fn needs(&self, what: &str) -> Stop {
        let span = self.command_span();
        let words: Vec<&str> =
            self.script[span.clone()].split_whitespace().filter(|it| *it != "\\").collect();
        let message = format!("`{}` needs {what}", words.join(" "));
        Stop { kind: StopKind::Unsupported, span, message }
    }
}
