//! Lines and columns in debug information lie within the source text that the module carries.

use spvasm_semantics::{Db, Module, ModuleId};

use crate::rules::prelude::*;

/// The bytes in each line of a `DebugSource` and its continuations. It is a query, since many
/// chunks ask for it.
#[salsa::tracked(returns(as_deref))]
fn line_lengths(db: &dyn Db, module: ModuleId, source: Id) -> Option<Vec<usize>> {
    let module = Module::new(db, module);
    let source = module.def(source)?;
    let string_of = |arg: Arg<'_>| module.def_of(arg)?.arg(0)?.string();
    let mut text = string_of(source.arg(1)?)?.to_owned();
    for next in module.below(source.key()) {
        if next.name() != "DebugSourceContinued" {
            break;
        }
        text += string_of(next.arg(0)?)?;
    }
    if text.is_empty() {
        return None;
    }
    Some(text.lines().map(str::len).collect())
}

/// An operand that is a line or a column, with its value.
#[derive(Clone, Copy)]
struct Ordinal<'a> {
    arg: Arg<'a>,
    value: u64,
}

/// The line or column that follows another operand.
fn ordinal_after<'a>(cx: &Cx<'_>, previous: Arg<'a>) -> Checked<Ordinal<'a>> {
    let arg = previous.required_next()?;
    let role = arg.role().or_missing()?;
    if !role.starts_with("Line") && !role.starts_with("Column") {
        return Err(Stop::Missing);
    }
    Ok(Ordinal { arg, value: cx.number(arg).or_unknown()? })
}

fn within(cx: &Cx<'_>, source: Arg<'_>, line: Ordinal<'_>, column: Ordinal<'_>) -> Checked {
    let lengths = line_lengths(cx.db(), cx.id(), source.required_id()?).or_missing()?;
    // Line 0 stands for no line.
    let Some(index) = line.value.checked_sub(1) else { return Ok(()) };
    let Some(&length) = lengths.get(index as usize) else {
        let message = format!(
            "there is no line {}: the text of {} has {}",
            line.value,
            cx.show_arg(source),
            lengths.len()
        );
        return cx.error(code::SOURCE_POSITION, line.arg, message).defined(source).emit_and_stop();
    };
    let last_column = length as u64 + 1;
    if column.value <= last_column {
        return Ok(());
    }
    let message = format!(
        "there is no column {}: line {} of {} ends at {last_column}",
        column.value,
        line.value,
        cx.show_arg(source)
    );
    cx.error(code::SOURCE_POSITION, column.arg, message).defined(source).emit_and_stop()
}

/// Checks an instruction whose operands are of the right kinds.
pub(super) fn check_source_position<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let source = inst.args_from(0).take(4).find(|arg| arg.role() == Some("Source")).or_missing()?;
    if inst.name() == "DebugLine" {
        return source_range(cx, source);
    }
    let line = ordinal_after(cx, source)?;
    let column = ordinal_after(cx, line.arg)?;
    within(cx, source, line, column)
}

fn source_range(cx: &Cx<'_>, source: Arg<'_>) -> Checked {
    let start_line = ordinal_after(cx, source)?;
    let end_line = ordinal_after(cx, start_line.arg)?;
    let start_column = ordinal_after(cx, end_line.arg)?;
    let end_column = ordinal_after(cx, start_column.arg)?;
    if start_line.value == 0 {
        return cx
            .error(code::SOURCE_POSITION, start_line.arg, "lines are counted from 1")
            .emit_and_stop();
    }
    if end_line.value < start_line.value {
        let message = format!(
            "this ends on line {}, before it starts on line {}",
            end_line.value, start_line.value
        );
        return cx.error(code::SOURCE_POSITION, end_line.arg, message).emit_and_stop();
    }
    if start_line.value == end_line.value && end_column.value < start_column.value {
        let message = format!(
            "this ends in column {}, before it starts in column {}",
            end_column.value, start_column.value
        );
        return cx.error(code::SOURCE_POSITION, end_column.arg, message).emit_and_stop();
    }
    within(cx, source, end_line, end_column)?;
    within(cx, source, start_line, start_column)
}
