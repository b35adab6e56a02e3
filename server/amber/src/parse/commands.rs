//! `RUN`, `REPEAT`, `COPY` and `EXPECT`.

use super::Parser;
use super::words::{Result, Word};
use crate::script::{Action, Check, Command, Comparator, Tolerance};

const COMPARATORS: &[(&str, Comparator)] = &[
    ("EQ", Comparator::Equal),
    ("NE", Comparator::NotEqual),
    ("LT", Comparator::Less),
    ("LE", Comparator::AtMost),
    ("GT", Comparator::Greater),
    ("GE", Comparator::AtLeast),
];

const REPEATABLE: &[&str] = &["RUN", "COPY", "EXPECT", "END"];

pub(super) fn tolerance(word: &Word<'_>) -> Result<Tolerance> {
    let percent = word.text.strip_suffix('%');
    match percent.unwrap_or(word.text).parse() {
        Ok(amount) if percent.is_some() => Ok(Tolerance::Percent(amount)),
        Ok(amount) => Ok(Tolerance::Absolute(amount)),
        Err(_) => {
            Err(word.error(format!("`{}` is not a tolerance such as `0.01` or `1%`", word.text)))
        }
    }
}

impl Parser<'_> {
    fn run(&mut self) -> Result<Action> {
        self.words.accept("TIMED_EXECUTION");
        let pipeline = self.pipeline_named()?;
        Ok(Action::Run { pipeline, groups: self.words.groups()? })
    }

    fn repeat(&mut self) -> Result<Action> {
        let opener = self.words.command_span();
        let count = self.words.take("a count")?;
        let times = count.count()?;
        if times == 0 {
            return Err(count.error("the count must be at least 1"));
        }
        let mut body = Vec::new();
        while let Some(name) = self.words.inner_command(&opener)? {
            if !REPEATABLE.contains(&name.text) {
                return Err(self.unknown(&name, REPEATABLE));
            }
            body.push(self.command(&name)?);
        }
        Ok(Action::Repeat { times, body })
    }

    fn copy(&mut self) -> Result<Action> {
        let from = self.buffer_named()?;
        self.words.one_of(&["TO"])?;
        Ok(Action::Copy { from, to: self.buffer_named()? })
    }

    fn values(&mut self, buffer: usize) -> Result<Check> {
        let offset = self.words.take("an offset in bytes")?.count()? as usize;
        if self.words.peek().is_some_and(|word| word.number().is_ok()) {
            return Err(self.words.needs("an image"));
        }
        let mut tolerances = Vec::new();
        if self.words.accept("TOLERANCE") {
            for word in self.words.take_while(|word| !word.starts_with(char::is_uppercase)) {
                tolerances.push(tolerance(&word)?);
            }
        }
        let name = self.words.take("a comparator such as `EQ`")?;
        let comparator = name.looked_up(COMPARATORS)?;
        if !tolerances.is_empty() && comparator != Comparator::Equal {
            return Err(name.error("only `EQ` takes a `TOLERANCE`"));
        }
        let ty = self.script.buffers[buffer].ty;
        let values = self.words.values(ty.scalar)?;
        Ok(Check::Values { ty, offset, comparator, tolerances, values })
    }

    fn expect(&mut self) -> Result<Action> {
        let buffer = self.buffer_named()?;
        let check = match self.words.one_of(&[
            "IDX",
            "EQ_BUFFER",
            "RMSE_BUFFER",
            "EQ_HISTOGRAM_EMD_BUFFER",
        ])? {
            "IDX" => self.values(buffer)?,
            "EQ_BUFFER" => Check::EqualTo { other: self.buffer_named()? },
            "RMSE_BUFFER" => {
                let other = self.buffer_named()?;
                self.words.one_of(&["TOLERANCE"])?;
                Check::CloseTo { other, most: self.words.take("a number")?.number()?.to_f64() }
            }
            _ => return Err(self.words.needs("an image")),
        };
        Ok(Action::Expect { buffer, check })
    }

    /// Reads the rest of the command that begins with `name`, which is one of this file's.
    pub(super) fn command(&mut self, name: &Word<'_>) -> Result<Command> {
        let span = self.words.command_span();
        let action = match name.text {
            "RUN" => self.run()?,
            "REPEAT" => self.repeat()?,
            "COPY" => self.copy()?,
            _ => self.expect()?,
        };
        Ok(Command { span, action })
    }
}
