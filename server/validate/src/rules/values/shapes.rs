//! What the families share: common patterns, and the comparison of sizes that ids give.

use crate::rules::cooperative::matrices::{COLUMNS, ROWS, SCOPE, USE};
use crate::rules::prelude::*;

/// Any number of operands of the result's type.
pub(crate) const ALL_SAME: &[Pattern] = &[same(RESULT).repeated()];
/// Any number of integers that differ from the result in signedness at most.
pub(crate) const ALL_INTS: &[Pattern] = &[INT.like(RESULT).repeated()];

/// Whether two numbers are both known, and differ.
pub(crate) fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}

/// Reports an operand whose size is not the one that follows from another type. `what` is a plural
/// noun.
pub(super) fn same_count(
    cx: &Cx<'_>,
    (arg, found, what): (Arg<'_>, Option<u64>, &str),
    (other, needed, of_other): (Arg<'_>, Option<u64>, &str),
) -> Checked {
    let Some((found, needed)) = found.zip(needed).filter(|(found, needed)| found != needed) else {
        return Ok(());
    };
    let name = cx.show_arg(arg);
    let op = arg.inst().name();
    let other_name = cx.show_arg(other);
    let message = format!(
        "{name} has {found} {what}, but `{op}` needs {needed}, to match the {of_other} of \
         {other_name}"
    );
    cx.error(code::SHAPE_MISMATCH, arg, message)
        .related(other, format!("{needed} {of_other}"))
        .emit_and_stop()
}

/// Requires a long vector or cooperative matrix to have the shape of the result, as far as
/// constants tell.
///
/// `compared` pairs arguments of the operand's matrix type with those of the result's.
pub(crate) fn same_shape<'a>(cx: &Cx<'a>, arg: Arg<'_>, compared: &[(usize, usize)]) -> Checked {
    let ty = cx.value(arg)?;
    let result_arg = arg.inst().result_type_arg()?;
    let result = cx.type_of_result(arg.inst())?;
    if ty.op() != result.op() {
        let needed = format_args!("a value of `{}`, like the result", result.op());
        return cx.wrong_type(arg, needed).emit_and_stop();
    }
    if ty.is_vector() {
        return same_count(
            cx,
            (arg, ty.count(), "components"),
            (result_arg, result.count(), "components"),
        );
    }
    const NAMES: [&str; 5] =
        ["component type", "scope", "number of rows", "number of columns", "use"];
    let Some(&(own, other)) =
        compared.iter().find(|&&(own, other)| differ(ty.fixed(own), result.fixed(other)))
    else {
        return Ok(());
    };
    let found = ty.fixed(own).or_unknown()?;
    let needed = result.fixed(other).or_unknown()?;
    let name = cx.show_arg(arg);
    let own = NAMES[own];
    let other = NAMES[other];
    let message = format!("the {own} of {name} is {found}, but the result's {other} is {needed}");
    cx.error(code::SHAPE_MISMATCH, arg, message)
        .related(result_arg, format!("the result is {result}"))
        .emit_and_stop()
}

/// Every argument of a cooperative matrix type, each with itself.
pub(super) const WHOLE_SHAPE: &[(usize, usize)] =
    &[(SCOPE, SCOPE), (ROWS, ROWS), (COLUMNS, COLUMNS), (USE, USE)];

/// Whether ids give a type's size, so that different types may have one shape.
pub(super) fn is_sized_by_id(ty: Ty<'_>) -> bool {
    ty.op() == Op::TypeVectorIdEXT || ty.is_cooperative_matrix()
}

/// Refuses a cooperative matrix of the older extension as the result.
pub(super) fn no_older_matrix<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if cx.type_of_result(inst)?.op() != Op::TypeCooperativeMatrixNV {
        return Ok(());
    }
    let needed = "a scalar, a vector or an `OpTypeCooperativeMatrixKHR`";
    cx.wrong_type(inst.result_type_arg()?, needed).emit_and_stop()
}
