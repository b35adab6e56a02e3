//! What holds a module together: syntax, ids, what enables each instruction, order, functions and control flow.

mod availability;
mod blocks;
mod branches;
mod constructs;
mod dominance;
mod encoding;
mod environment;
mod functions;
mod graph;
mod ids;
mod order;
mod switches;
mod syntax;

pub(crate) use self::dominance::flow;
pub use self::environment::takes_capability;
pub(crate) use self::syntax::syntax_errors;
use crate::rules::prelude::*;
use crate::signature::Signature;

pub(super) const FAMILIES: &[&[Rule]] = &[
    syntax::RULES,
    ids::RULES,
    encoding::RULES,
    environment::RULES,
    functions::RULES,
    blocks::RULES,
    branches::RULES,
    graph::RULES,
    constructs::RULES,
];

/// What comes before an instruction's own rules. They run only if it has every operand, and each id is defined.
pub(crate) fn basics<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    order::place(cx, inst);
    if !inst.is_whole() {
        encoding::broken(cx, inst);
    }
    blocks::place(cx, inst);
    let ids = ids::check(cx, inst);
    inst.is_whole().then(|| availability::check(cx, inst)).and(ids)
}

/// `spirv-val` does not check an access chain in `OpSpecConstantOp`, so a mismatch is a warning.
pub(crate) fn spec_operation<'a>(
    cx: &Cx<'a>,
    inst: &'a Inst,
    signature: Option<&Signature>,
) -> Option<()> {
    cx.leniently(|| signature?.check(cx, inst))
}
