//! Computing with cooperative matrices: products, reductions, and functions of each element.

use super::callbacks::{callback, wrong_callback};
use super::matrices::{COLUMNS, KHR, NV, ROWS, SCOPE, USE};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::CooperativeMatrixMulAddKHR], KHR, &[KHR, KHR, KHR]),
    signature(&[Op::CooperativeMatrixMulAddNV], NV, &[NV, NV, NV]),
    check(&[Op::CooperativeMatrixMulAddKHR, Op::CooperativeMatrixMulAddNV], product),
    signature(&[Op::CooperativeMatrixReduceEXT], KHR, &[KHR]),
    check(&[Op::CooperativeMatrixReduceEXT], reduce),
    signature(&[Op::CooperativeMatrixPerElementOpEXT], KHR, &[same(RESULT)]),
    check(&[Op::CooperativeMatrixPerElementOpEXT], per_element),
];

/// The scope, the rows or the columns of the matrix in an operand.
#[derive(Clone, Copy)]
struct Measure<'a> {
    matrix: Arg<'a>,
    /// Its position among the arguments of the matrix's type.
    position: usize,
    noun: &'static str,
}

fn scope(matrix: Arg<'_>) -> Measure<'_> {
    Measure { matrix, position: SCOPE, noun: "scope" }
}

fn rows(matrix: Arg<'_>) -> Measure<'_> {
    Measure { matrix, position: ROWS, noun: "rows" }
}

fn columns(matrix: Arg<'_>) -> Measure<'_> {
    Measure { matrix, position: COLUMNS, noun: "columns" }
}

/// Requires one measure to be `factor` times another, if both are known. The factor is 1 or 2.
fn agree(cx: &Cx<'_>, own: Measure<'_>, other: Measure<'_>, factor: u64) -> Checked {
    let ty = cx.type_at(own.matrix).or_poisoned()?;
    let reference = cx.type_at(other.matrix).or_poisoned()?;
    let Some(found) = ty.fixed(own.position) else { return Ok(()) };
    let Some(wanted) = reference.fixed(other.position) else { return Ok(()) };
    if Some(found) == wanted.checked_mul(factor) {
        return Ok(());
    }
    let times = if factor == 1 { "" } else { "twice " };
    let message = format!(
        "the {} of {} ({found}) must be {times}the {} of {} ({wanted})",
        own.noun,
        cx.show_arg(own.matrix),
        other.noun,
        cx.show_arg(other.matrix)
    );
    cx.error(code::COOPERATIVE_SHAPE, own.matrix, message)
        .related(other.matrix, format!("this is {reference}"))
        .emit_and_stop()
}

/// Compares every pair, since any of the measures may be unknown.
fn all_equal(cx: &Cx<'_>, measures: &[Measure<'_>]) -> Checked {
    for (index, &measure) in measures.iter().enumerate() {
        for &earlier in &measures[..index] {
            agree(cx, measure, earlier, 1)?;
        }
    }
    Ok(())
}

/// Requires a matrix to have a use. One that specialization can change is none of the three.
fn has_use<'a>(cx: &Cx<'a>, arg: Arg<'a>, wanted: CooperativeMatrixUse) -> Checked {
    let ty = cx.type_at(arg).or_poisoned()?;
    // An NV matrix has no use.
    let Some(stated) = ty.inst.arg(USE) else { return Ok(()) };
    let is_poisoned = cx.def_of(stated).is_none();
    if is_poisoned || ty.fixed(USE) == Some(wanted.0.into()) {
        return Ok(());
    }
    cx.wrong_type(arg, format!("a matrix with the use `{wanted}`")).emit_and_stop()
}

fn product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const ACCUMULATOR: CooperativeMatrixUse = CooperativeMatrixUse::MatrixAccumulatorKHR;
    // The specification's names: the result is A × B + C.
    let [a, b, c] = inst.required_args()?;
    let result = inst.result_type_arg()?;
    cx.leniently(departures::PRODUCT_RESULT_USE, || has_use(cx, result, ACCUMULATOR)).keep_going();
    has_use(cx, a, CooperativeMatrixUse::MatrixAKHR)?;
    has_use(cx, b, CooperativeMatrixUse::MatrixBKHR)?;
    has_use(cx, c, ACCUMULATOR)?;
    all_equal(cx, &[scope(result), scope(a), scope(b), scope(c)])?;
    all_equal(cx, &[rows(result), rows(a), rows(c)])?;
    all_equal(cx, &[columns(result), columns(b), columns(c)])?;
    all_equal(cx, &[columns(a), rows(b)])
}

fn reduce<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [source, mode, function] = inst.required_args()?;
    let result = inst.result_type_arg()?;
    let source_type = cx.expect(source, &NUMBER.or_cooperative().component_of(RESULT))?;
    let component = source_type.element().or_poisoned()?;
    agree(cx, scope(source), scope(result), 1)?;
    for arg in [source, result] {
        has_use(cx, arg, CooperativeMatrixUse::MatrixAccumulatorKHR)?;
    }
    match mode.get::<CooperativeMatrixReduce>().or_missing()? {
        CooperativeMatrixReduce::Row => agree(cx, rows(source), rows(result), 1)?,
        CooperativeMatrixReduce::Column => agree(cx, columns(source), columns(result), 1)?,
        CooperativeMatrixReduce::_2x2 => {
            agree(cx, rows(source), rows(result), 2)?;
            agree(cx, columns(source), columns(result), 2)?;
        }
        both if both == CooperativeMatrixReduce::Row | CooperativeMatrixReduce::Column => {}
        _ => {
            let message = "a reduction is by `Row`, by `Column`, by both, or by `2x2` alone";
            return cx.error(code::COOPERATIVE_SHAPE, mode, message).emit_and_stop();
        }
    }
    let found = callback(cx, function)?;
    if found.returned == component && found.parameters == [component, component] {
        return Ok(());
    }
    wrong_callback(cx, function, format!("take two {component} and return one"))
}

/// The function gets a row, a column, the element there, and each further operand or its element.
fn per_element<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_matrix, function] = inst.required_args()?;
    let component = cx.type_of_result(inst)?.element().or_poisoned()?;
    let found = callback(cx, function)?;
    let mut wanted = vec![component];
    for extra in inst.args_from(2) {
        let ty = cx.value(extra)?;
        if ty.is_cooperative_matrix() {
            cx.expect(extra, &same(RESULT))?;
            wanted.push(ty.element().or_poisoned()?);
        } else {
            wanted.push(ty);
        }
    }
    if let [row, column, rest @ ..] = &found.parameters[..]
        && cx.matches(inst, &INT32, *row)
        && cx.matches(inst, &INT32, *column)
        && rest == wanted
        && found.returned == component
    {
        return Ok(());
    }
    let names: Vec<String> = wanted.iter().map(Ty::to_string).collect();
    let names = names.join(", ");
    let needed = format!("take two 32-bit integers and then {names}, and return {component}");
    wrong_callback(cx, function, needed)
}
