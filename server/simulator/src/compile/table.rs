//! Finds what compiles an instruction.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::Inst;
use spvasm_semantics::arithmetic::Operator;

use super::compiler::Compiler;
use super::row::{ExtendedRow, Lower, Row};
use super::{
    arithmetic, atomics, chains, composites, constants, groups, images, kernels, matrices, memory,
    pointers, stages, unsupported, variables,
};
use crate::refusal::{Refusal, Result};

const FAMILIES: &[&[Row]] = &[
    arithmetic::ROWS,
    atomics::ROWS,
    chains::ROWS,
    composites::ROWS,
    constants::ROWS,
    groups::ROWS,
    images::ROWS,
    kernels::ROWS,
    matrices::ROWS,
    memory::ROWS,
    pointers::ROWS,
    stages::ROWS,
    variables::ROWS,
    &[Row(WITHOUT_EFFECT, |_| Ok(()))],
];

const EXTENDED_FAMILIES: &[&[ExtendedRow]] = &[kernels::EXTENDED_ROWS, stages::EXTENDED_ROWS];

/// The instructions of a function that do nothing when they run.
const WITHOUT_EFFECT: &[Op] = &[
    Op::Nop,
    Op::Line,
    Op::NoLine,
    Op::SelectionMerge,
    Op::LoopMerge,
    Op::LoopControlINTEL,
    Op::UntypedPrefetchKHR,
    // The one triangle covers each pixel once, so no two invocations ever wait for each other.
    Op::BeginInvocationInterlockEXT,
    Op::EndInvocationInterlockEXT,
];

static LOWERINGS: LazyLock<FxHashMap<Operator, Lower>> = LazyLock::new(|| {
    let mut lowerings = FxHashMap::default();
    for Row(ops, lower) in FAMILIES.iter().copied().flatten() {
        lowerings.extend(ops.iter().map(|&op| (Operator::Core(op), *lower)));
    }
    for row in EXTENDED_FAMILIES.iter().copied().flatten() {
        for &name in row.names {
            lowerings.insert(Operator::Extended { set: row.set, name }, row.lower);
        }
    }
    lowerings
});

/// What compiles an operator, unless it is control flow, which `functions.rs` compiles.
pub fn lowering(operator: Operator) -> Option<Lower> {
    if let Some(&lower) = LOWERINGS.get(&operator) {
        return Some(lower);
    }
    if operator.is_arithmetic() { Some(arithmetic::lower) } else { None }
}

/// Adds the steps of an instruction.
pub fn lower<'a>(compiler: &mut Compiler<'a>, inst: &'a Inst) -> Result<()> {
    compiler.inst = inst;
    let module = compiler.module;
    let operator = Operator::of(module, inst);
    let result = match operator.and_then(lowering) {
        Some(lower) => lower(compiler),
        None if module.is_non_semantic(inst) || module.is_debug_info(inst) => Ok(()),
        None => {
            let reason = operator.and_then(unsupported::reason).unwrap_or("it does not know it");
            Err(Refusal::new(format!("cannot run `{}`, since {reason}", inst.name())))
        }
    };
    result.map_err(|refusal| refusal.at(inst))
}
