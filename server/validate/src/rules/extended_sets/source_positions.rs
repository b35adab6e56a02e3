//! Lines and columns in debug information lie within the source text that the module carries.

use spvasm_semantics::{Db, Module, ModuleId};

use crate::rules::prelude::*;

/// The bytes in each line of a `DebugSource` and its continuations. It is a query, since many chunks ask for it.
#[salsa::tracked(returns(as_deref))]
fn line_lengths(db: &dyn Db, module: ModuleId, source: Id) -> Option<Vec<usize>> {
    let module = Module::new(db, module);
    let source = module.def(source)?;
    let following = module.below(source.key());
    let continued =
        following.take_while(|next| next.name() == "DebugSourceContinued").map(|next| next.arg(0));
    let pieces = std::iter::once(source.arg(1))
        .chain(continued)
        .map(|arg| module.def_of(arg?)?.arg(0)?.string());
    let text: String = pieces.collect::<Option<_>>()?;
    (!text.is_empty()).then(|| text.lines().map(str::len).collect())
}

/// An operand with its value.
type Number<'a> = (Arg<'a>, u64);

fn within(
    cx: &Cx<'_>,
    source: Arg<'_>,
    (line_arg, line): Number<'_>,
    (column_arg, column): Number<'_>,
) -> Checked {
    let lengths = line_lengths(cx.db(), cx.id(), source.required_id()?).or_missing()?;
    let name = || cx.show_arg(source);
    // Line 0 stands for no line.
    let (place, message) =
        match lengths.get(usize::try_from(line.checked_sub(1).or_missing()?).ok().or_missing()?) {
            None => (
                line_arg,
                format!("there is no line {line}: the text of {} has {}", name(), lengths.len()),
            ),
            Some(&length) if column > length as u64 + 1 => (
                column_arg,
                format!(
                    "there is no column {column}: line {line} of {} ends at {}",
                    name(),
                    length + 1
                ),
            ),
            Some(_) => return Ok(()),
        };
    cx.error(code::SOURCE_POSITION, place, message).defined(source).emit_and_stop()
}

/// Checks an instruction whose operands are of the right kinds.
pub(super) fn check_source_position<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let Some(source) = inst.args_from(0).take(4).find(|arg| arg.role() == Some("Source")) else {
        return Ok(());
    };
    let numbers = source.following().take_while(|arg| {
        arg.role().is_some_and(|role| role.starts_with("Line") || role.starts_with("Column"))
    });
    let mut numbers = numbers.map(|arg| Some((arg, cx.number(arg)?)));
    let mut next = || numbers.next().flatten();
    if inst.name() != "DebugLine" {
        return within(cx, source, next().or_missing()?, next().or_missing()?);
    }
    let first = next().or_missing()?;
    let last = next().or_missing()?;
    let from = next().or_missing()?;
    let to = next().or_missing()?;
    if first.1 == 0 {
        let message = "lines are counted from 1";
        return cx.error(code::SOURCE_POSITION, first.0, message).emit_and_stop();
    }
    if first.1 > last.1 {
        let message = format!("this ends on line {}, before it starts on line {}", last.1, first.1);
        return cx.error(code::SOURCE_POSITION, last.0, message).emit_and_stop();
    }
    if first.1 >= last.1 && from.1 > to.1 {
        let message =
            format!("this ends in column {}, before it starts in column {}", to.1, from.1);
        return cx.error(code::SOURCE_POSITION, to.0, message).emit_and_stop();
    }
    within(cx, source, last, to)?;
    within(cx, source, first, from)
}
