//! What a breakpoint asks besides its place: a condition, a count of hits, and a message to log.

use crate::debuggee::{Debuggee, Result};
use crate::expression::{Expression, parse};
use crate::values::Context;

/// Whether the hit with a number passes a count.
type HitTest = fn(u64, u64) -> bool;

/// Each way to write a hit count. One that begins another comes after it.
const COUNTS: &[(&str, HitTest)] = &[
    (">=", |hit, count| hit >= count),
    ("<=", |hit, count| hit <= count),
    ("==", |hit, count| hit == count),
    ("!=", |hit, count| hit != count),
    (">", |hit, count| hit > count),
    ("<", |hit, count| hit < count),
    ("=", |hit, count| hit == count),
    ("%", |hit, count| hit.is_multiple_of(count)),
    ("", |hit, count| hit == count),
];

/// What a breakpoint asks besides its place.
#[derive(Clone, Default)]
pub struct Conditions {
    pub(super) condition: Option<Expression>,
    pub(super) hits: Option<HitCount>,
    pub(super) message: Option<Vec<MessagePart>>,
}

#[derive(Clone, Copy)]
pub(super) struct HitCount {
    test: HitTest,
    count: u64,
}

#[derive(Clone)]
pub(super) enum MessagePart {
    Text(String),
    Value(Expression),
}

fn given(text: Option<&str>) -> Option<&str> {
    text.filter(|text| !text.trim().is_empty())
}

impl Conditions {
    /// Reads them as the user typed them. An empty one is none.
    pub fn parse(
        condition: Option<&str>,
        hits: Option<&str>,
        message: Option<&str>,
    ) -> Result<Self> {
        let condition = given(condition).map(parse).transpose();
        let message = given(message).map(parse_message).transpose();
        Ok(Conditions {
            condition: condition.map_err(|why| format!("in the condition, {why}"))?,
            hits: given(hits).map(HitCount::parse).transpose()?,
            message: message.map_err(|why| format!("in the message, {why}"))?,
        })
    }
}

impl HitCount {
    fn parse(text: &str) -> Result<HitCount> {
        for &(operator, test) in COUNTS {
            if let Some(count) = text.trim().strip_prefix(operator)
                && let Ok(count) = count.trim().parse()
            {
                return Ok(HitCount { test, count });
            }
        }
        Err(format!("a hit count is written as `5`, `>= 5` or `% 5`, not as `{}`", text.trim()))
    }

    /// Whether it lets a hit stop the run. The first hit is 1.
    pub fn admits(self, hit: u64) -> bool {
        (self.test)(hit, self.count)
    }
}

fn parse_message(text: &str) -> Result<Vec<MessagePart>> {
    let mut parts = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        let (inner, after) = after.split_once('}').ok_or("a `{` lacks its `}`")?;
        parts.push(MessagePart::Text(before.into()));
        parts.push(MessagePart::Value(parse(inner)?));
        rest = after;
    }
    parts.push(MessagePart::Text(rest.into()));
    Ok(parts)
}

pub(super) fn fill_in(debuggee: &Debuggee, context: &Context, message: &[MessagePart]) -> String {
    let mut filled = String::new();
    for part in message {
        match part {
            MessagePart::Text(text) => filled += text,
            MessagePart::Value(expression) => match debuggee.value(context, expression) {
                Ok(value) => filled += &debuggee.show_briefly(context.invocation, &value),
                Err(why) => filled += &format!("<{why}>"),
            },
        }
    }
    filled
}
