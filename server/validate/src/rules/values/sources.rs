//! What a value is computed from, as far as a short look back shows.

use smallvec::{SmallVec, smallvec};

use crate::rules::prelude::*;

/// The most definitions that one question visits.
const MOST_VISITED: usize = 64;

/// The constant scalars that a scalar or a vector is known to have.
pub(crate) fn known_scalars<'a>(
    cx: &Cx<'a>,
    arg: Arg<'a>,
) -> SmallVec<[spvasm_semantics::Scalar; 4]> {
    let Some(def) = cx.def_of(arg) else { return SmallVec::new() };
    let constant = |arg: Arg<'_>| cx.constant(arg.id()?);
    match def.op() {
        Op::ConstantComposite | Op::ConstantCompositeReplicateEXT | Op::CompositeConstruct => {
            def.args_from(0).filter_map(constant).collect()
        }
        _ => constant(arg).into_iter().collect(),
    }
}

/// Whether an instruction's result depends on its operands alone.
fn computes(def: &Inst) -> bool {
    let Some(row) = def.row() else { return false };
    def.is_extended()
        || matches!(
            row.class,
            "Arithmetic" | "Bit" | "Conversion" | "Composite" | "Relational_and_Logical"
        )
}

/// The first instruction that passes `test`, among those that a value is computed from and that
/// are neither constants nor mere computation.
///
/// `look_through` gives the value that such an instruction stands for, if it stands for one.
pub(crate) fn find_source<'a>(
    cx: &Cx<'a>,
    value: Arg<'a>,
    look_through: impl Fn(&'a Inst) -> Option<Arg<'a>>,
    test: impl Fn(&'a Inst) -> bool,
) -> Checked<Option<&'a Inst>> {
    let mut found: SmallVec<[&'a Inst; 8]> = smallvec![cx.definition(value)?];
    let mut next = 0;
    while let Some(&def) = found.get(next) {
        next += 1;
        if def.is_constant() {
            continue;
        }
        let inputs: SmallVec<[Arg<'a>; 4]> = if computes(def) {
            def.args_from(0).take(MOST_VISITED).collect()
        } else if test(def) {
            return Ok(Some(def));
        } else {
            look_through(def).into_iter().collect()
        };
        for input in inputs.into_iter().filter_map(|input| cx.def_of(input)) {
            if !found.contains(&input) {
                found.push(input);
            }
        }
        if found.len() > MOST_VISITED {
            return Err(Stop::Unknown);
        }
    }
    Ok(None)
}

/// Whether a value is computed from constants alone.
pub(crate) fn is_constant_expression<'a>(cx: &Cx<'a>, value: Arg<'a>) -> bool {
    matches!(find_source(cx, value, |_| None, |_| true), Ok(None))
}
