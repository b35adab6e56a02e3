//! Unfolds values.

use std::ops::Range;

use spvasm_script::Step;
use spvasm_script::data::Shape;

use super::frames::Frame;
use super::node::{Content, Node, Page, Variable};
use crate::debuggee::{Debuggee, Result};
use crate::expression::{Expression, parse};
use crate::values::{Context, Place, Store, Value};

/// The most children of a list that is not asked for in pages.
const MOST_UNPAGED: usize = 256;
/// The most children in one page.
const LONGEST_PAGE: usize = 1 << 16;

/// The text between `lanes(` and `)`, or after `lanes `.
fn lanes_argument(text: &str) -> Option<&str> {
    let rest = text.trim().strip_prefix("lanes")?;
    let starts_operand = rest.trim_start().starts_with(|c: char| c == '%' || c.is_alphabetic());
    let is_call = rest.starts_with('(') || (rest.starts_with(' ') && starts_operand);
    if is_call { Some(rest) } else { None }
}

impl Debuggee<'_> {
    /// The value of an expression in a frame. `lanes(...)` gives it for every lane of the subgroup.
    pub fn evaluate(&self, frame: &Frame, text: &str) -> Result<Variable> {
        let context = &frame.context;
        if let Some(argument) = lanes_argument(text) {
            let expression = parse(argument)?;
            self.value(context, &expression)?;
            return Ok(self.across_lanes(context, text.into(), expression));
        }
        let expression = parse(text)?;
        let value = self.value(context, &expression)?;
        let text = text.trim();
        let is_slice =
            matches!(expression, Expression::Part(_, Step::Slice(..) | Step::Columns(..)));
        let is_operation = matches!(expression, Expression::Unary(..) | Expression::Binary(..));
        let path = if is_slice || is_operation { format!("({text})") } else { text.into() };
        let variable = self.variable(context, text.into(), path, Ok(value));
        Ok(Variable { path: Some(text.into()), ..variable })
    }

    /// The memory that a variable is in, or points to.
    pub fn place_of(&self, variable: &Variable) -> Result<Place> {
        let Some((context, value)) = &variable.value else {
            return Err(format!("`{}` is not in memory", variable.name));
        };
        self.place(context.invocation, variable.path.as_ref().unwrap_or(&variable.name), value)
    }

    /// A row for a value, or for why there is none.
    pub(super) fn variable(
        &self,
        context: &Context,
        name: String,
        path: String,
        value: Result<Value>,
    ) -> Variable {
        let value = match value {
            Ok(value) => value,
            Err(why) => return Variable { name, text: why, ..Variable::default() },
        };
        let shown = value.as_shown();
        let (has_parts, elements) = match &shown.layout.shape {
            Shape::Scalar(_) => (false, None),
            Shape::Pointer(_) => (self.pointee(context.invocation, &shown).is_some(), None),
            Shape::List(list) => (list.len > Some(0), list.len),
            Shape::Struct(_, members) => (!members.is_empty(), None),
        };
        let is_pointer = has_parts && shown.layout.scalar().is_some();
        let content = Content::Value { value: shown, path: path.clone(), first: 0 };
        Variable {
            name,
            text: self.show(context.invocation, &value),
            type_name: Some(self.type_name(&value)),
            path: Some(path),
            is_in_memory: is_pointer || matches!(value.store, Store::Memory(_)),
            node: if has_parts { Some(Node { context: context.clone(), content }) } else { None },
            elements,
            value: Some((context.clone(), value)),
        }
    }

    /// What a node unfolds to.
    pub fn children(&self, node: &Node, page: Page) -> Vec<Variable> {
        let context = &node.context;
        let all = match &node.content {
            Content::Scope(kind) => self.variables_in(context, *kind),
            Content::Lanes(expression) => self.lanes(context, expression),
            Content::Value { value, path, first } => match &value.layout.shape {
                Shape::List(_) => return self.elements(context, value, path, *first, page),
                _ => self.members(context, value, path),
            },
        };
        all.into_iter().skip(page.start).take(page.count.unwrap_or(usize::MAX)).collect()
    }

    /// The child with a name.
    pub fn child(&self, node: &Node, name: &str) -> Option<Variable> {
        let mut page = Page::default();
        let index = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        if let Content::Value { first, .. } = node.content
            && let Some(Ok(index)) = index.map(str::parse::<usize>)
        {
            page = Page { start: index.checked_sub(first)?, count: Some(1) };
        }
        self.children(node, page).into_iter().find(|child| child.name == name)
    }

    fn members(&self, context: &Context, value: &Value, path: &str) -> Vec<Variable> {
        let Shape::Struct(_, members) = &value.layout.shape else {
            let pointee = self.pointee(context.invocation, value).ok_or_else(String::new);
            return vec![self.variable(context, "*".into(), format!("(*{path})"), pointee)];
        };
        let mut variables = Vec::new();
        for member in members.iter() {
            let part = value.part(&member.layout, member.offset);
            let path = format!("{path}.{}", member.label());
            variables.push(self.variable(context, member.name.clone(), path, Ok(part)));
        }
        variables
    }

    fn elements(
        &self,
        context: &Context,
        list: &Value,
        path: &str,
        first: usize,
        page: Page,
    ) -> Vec<Variable> {
        let Shape::List(shape) = &list.layout.shape else { return Vec::new() };
        let len = shape.len.unwrap_or(0);
        if page.count.is_none() && len.saturating_sub(page.start) > MOST_UNPAGED {
            return self.slices(context, list, path, first, page.start..len);
        }
        let count = page.count.unwrap_or(len).min(LONGEST_PAGE);
        let mut variables = Vec::new();
        for index in (page.start..len).take(count) {
            let name = format!("[{}]", first + index);
            let path = format!("{path}{name}");
            variables.push(self.variable(context, name, path, list.descend(&Step::Index(index))));
        }
        variables
    }

    /// A long list in at most a hundred slices, each of a power of 100 elements.
    fn slices(
        &self,
        context: &Context,
        list: &Value,
        path: &str,
        first: usize,
        indexes: Range<usize>,
    ) -> Vec<Variable> {
        let width = 100_usize.pow((indexes.len() - 1).ilog(100));
        let mut variables = Vec::new();
        for start in indexes.clone().step_by(width) {
            let end = indexes.end.min(start + width);
            let name = format!("[{}..{}]", first + start, first + end);
            let slice = list.descend(&Step::Slice(start, Some(end)));
            let mut variable = self.variable(context, name.clone(), format!("{path}{name}"), slice);
            if let Some(Node {
                content: Content::Value { path: own, first: own_first, .. }, ..
            }) = &mut variable.node
            {
                *own = path.into();
                *own_first = first + start;
            }
            variables.push(variable);
        }
        variables
    }
}
