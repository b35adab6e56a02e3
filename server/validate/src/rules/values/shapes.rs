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

/// How many components, rows or columns the type of an operand has.
#[derive(Clone, Copy)]
pub(super) struct Size<'a> {
    pub arg: Arg<'a>,
    /// `None` if it is not known.
    pub count: Option<u64>,
    /// What is counted, as a plural noun.
    pub unit: &'static str,
}

impl<'a> Size<'a> {
    pub fn components(arg: Arg<'a>, ty: Ty<'_>) -> Size<'a> {
        Size { arg, count: ty.count(), unit: "components" }
    }
}

/// Reports an operand whose size is not the one that follows from another operand.
pub(super) fn same_count(cx: &Cx<'_>, own: Size<'_>, other: Size<'_>) -> Checked {
    let (Some(found), Some(needed)) = (own.count, other.count) else { return Ok(()) };
    if found == needed {
        return Ok(());
    }
    let message = format!(
        "{} has {found} {}, but `{}` needs {needed}, to match the {} of {}",
        cx.show_arg(own.arg),
        own.unit,
        own.arg.inst().name(),
        other.unit,
        cx.show_arg(other.arg)
    );
    cx.error(code::SHAPE_MISMATCH, own.arg, message)
        .related(other.arg, format!("{needed} {}", other.unit))
        .emit_and_stop()
}

/// What each argument of a cooperative matrix type is called.
const MATRIX_ARGUMENTS: [&str; 5] =
    ["component type", "scope", "number of rows", "number of columns", "use"];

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
        return same_count(cx, Size::components(arg, ty), Size::components(result_arg, result));
    }
    for &(own, other) in compared {
        if let Some(found) = ty.fixed(own)
            && let Some(needed) = result.fixed(other)
            && found != needed
        {
            let message = format!(
                "the {} of {} is {found}, but the result's {} is {needed}",
                MATRIX_ARGUMENTS[own],
                cx.show_arg(arg),
                MATRIX_ARGUMENTS[other]
            );
            return cx
                .error(code::SHAPE_MISMATCH, arg, message)
                .related(result_arg, format!("the result is {result}"))
                .emit_and_stop();
        }
    }
    Ok(())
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
