//! Parses an expression.

use spvasm_script::data::Number;
use spvasm_script::{Step, parse_place};

use super::syntax::{BINARY_OPERATORS, Expression, UNARY_OPERATORS};
use crate::debuggee::Result;

/// The most bytes of an expression. It bounds the depth of its tree.
const LONGEST: usize = 1000;

pub fn parse(text: &str) -> Result<Expression> {
    if text.len() > LONGEST {
        return Err(format!("an expression can have at most {LONGEST} characters"));
    }
    let mut parser = Parser { rest: text.trim() };
    let expression = parser.binary(0)?;
    if parser.rest.starts_with('=') {
        return Err("a value cannot be changed; compare with `==`".into());
    }
    if !parser.rest.is_empty() {
        return Err(parser.expected("an operator"));
    }
    Ok(expression)
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// What stands between `[`, `,` and `]`.
enum Subscript {
    Index(Expression),
    Slice(usize, Option<usize>),
}

struct Parser<'a> {
    /// It does not start with a space.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|character| !keep(character)).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_there = self.rest.starts_with(token);
        if is_there {
            self.take(token.len());
        }
        is_there
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.split_whitespace().next() {
            Some(found) => format!("expected {what}, not `{found}`"),
            None => format!("expected {what}, but the expression ends"),
        }
    }

    fn word(&mut self, what: &str) -> Result<&'a str> {
        match self.take_while(is_word) {
            "" => Err(self.expected(what)),
            word => Ok(word),
        }
    }

    /// Operands joined by operators above a precedence.
    fn binary(&mut self, above: u8) -> Result<Expression> {
        let mut left = self.unary()?;
        loop {
            let found = BINARY_OPERATORS.iter().find(|(token, ..)| self.rest.starts_with(token));
            let Some(&(token, precedence, operator)) = found else { return Ok(left) };
            if precedence <= above {
                return Ok(left);
            }
            self.take(token.len());
            let right = self.binary(precedence)?;
            left = Expression::Binary(operator, left.into(), right.into());
        }
    }

    fn unary(&mut self) -> Result<Expression> {
        for &(token, operator) in UNARY_OPERATORS {
            if self.eat(token) {
                return Ok(Expression::Unary(operator, self.unary()?.into()));
            }
        }
        let mut expression = self.operand()?;
        loop {
            if self.eat("[") {
                expression = self.subscripts(expression)?;
            } else if !self.rest.starts_with("..") && self.eat(".") {
                expression = Expression::Part(expression.into(), Step::Member(self.member()?));
            } else {
                return Ok(expression);
            }
        }
    }

    fn member(&mut self) -> Result<String> {
        let Some(quoted) = self.rest.strip_prefix('"') else {
            return Ok(self.word("a member's name")?.into());
        };
        let (name, _) = quoted.split_once('"').ok_or("a member's name lacks its closing `\"`")?;
        self.take(name.len() + 2);
        Ok(name.into())
    }

    /// One subscript, or one for the rows and one for the columns.
    fn subscripts(&mut self, whole: Expression) -> Result<Expression> {
        let rows = self.subscript()?;
        let is_region = matches!(rows, Subscript::Slice(..));
        let mut expression = rows.applied_to(whole);
        if self.eat(",") {
            let columns = self.subscript()?;
            expression = match columns {
                _ if !is_region => columns.applied_to(expression),
                Subscript::Slice(start, end) => {
                    Expression::Part(expression.into(), Step::Columns(start, end))
                }
                Subscript::Index(index) => {
                    let index = bound(&index)?;
                    Expression::Part(expression.into(), Step::Columns(index, index.checked_add(1)))
                }
            };
        }
        self.expect("]")?;
        Ok(expression)
    }

    fn subscript(&mut self) -> Result<Subscript> {
        let mut start = 0;
        if !self.eat("..") {
            let index = self.binary(0)?;
            if !self.eat("..") {
                return Ok(Subscript::Index(index));
            }
            start = bound(&index)?;
        }
        if self.rest.starts_with([']', ',']) {
            return Ok(Subscript::Slice(start, None));
        }
        Ok(Subscript::Slice(start, Some(bound(&self.binary(0)?)?)))
    }

    fn operand(&mut self) -> Result<Expression> {
        if self.eat("%") {
            return Ok(Expression::Id(self.word("an id's name")?.into()));
        }
        if self.eat("(") {
            return self.up_to_parenthesis();
        }
        if self.eat("[") {
            return self.vector();
        }
        if self.rest.trim_start_matches(is_word).starts_with(':') {
            return root(self.take_while(|character| is_word(character) || character == ':'));
        }
        if self.rest.starts_with(|character: char| character.is_ascii_digit()) {
            return self.number();
        }
        match self.word("a value")? {
            "true" => Ok(Expression::Boolean(true)),
            "false" => Ok(Expression::Boolean(false)),
            "undefined" if self.eat("(") => {
                Ok(Expression::IsUndefined(self.up_to_parenthesis()?.into()))
            }
            "spec" if self.rest.starts_with(|character: char| character.is_ascii_digit()) => {
                root(&format!("spec {}", self.word("a `SpecId`")?))
            }
            name => Ok(Expression::Name(name.into())),
        }
    }

    fn up_to_parenthesis(&mut self) -> Result<Expression> {
        let inner = self.binary(0)?;
        self.expect(")")?;
        Ok(inner)
    }

    fn vector(&mut self) -> Result<Expression> {
        let mut components = vec![self.binary(0)?];
        while self.eat(",") {
            components.push(self.binary(0)?);
        }
        self.expect("]")?;
        Ok(Expression::Vector(components))
    }

    /// A number may have the suffix that the source gives it, as in `3u` and `0.5f`.
    fn number(&mut self) -> Result<Expression> {
        let bytes = self.rest.as_bytes();
        let is_hexadecimal = self.rest.starts_with("0x");
        let exponents: &[u8] = if is_hexadecimal { b"pP" } else { b"eE" };
        let goes_on = |at: usize| match bytes[at] {
            b'+' | b'-' => exponents.contains(&bytes[at - 1]),
            b'.' => bytes.get(at + 1) != Some(&b'.'),
            byte => byte.is_ascii_alphanumeric(),
        };
        let length = (0..bytes.len()).take_while(|&at| goes_on(at)).count();
        let suffixes: &[char] = if is_hexadecimal { &['u', 'U'] } else { &['u', 'U', 'f', 'F'] };
        let text = self.take(length).trim_end_matches(suffixes);
        Ok(Expression::Number(Number::parse(text)?))
    }
}

impl Subscript {
    fn applied_to(self, whole: Expression) -> Expression {
        match self {
            Subscript::Index(index) => Expression::Index(whole.into(), index.into()),
            Subscript::Slice(start, end) => Expression::Part(whole.into(), Step::Slice(start, end)),
        }
    }
}

fn root(text: &str) -> Result<Expression> {
    Ok(Expression::Root(parse_place(text).map_err(|problem| problem.message)?))
}

fn bound(expression: &Expression) -> Result<usize> {
    if let Expression::Number(Number::Int(number)) = *expression
        && let Ok(bound) = usize::try_from(number)
    {
        return Ok(bound);
    }
    Err("the ends of a slice must be plain numbers".into())
}
