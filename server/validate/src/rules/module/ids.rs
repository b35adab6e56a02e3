//! Each id is defined once, before its uses, and is the kind of thing that its place needs.

use spvasm_semantics::{Chunk, Db};

use super::forward_references::{may_refer_forward, takes_callback};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Module(bound)];

fn bound(cx: &Cx<'_>) -> Checked {
    let limit = cx.options.limits.id_bound as usize;
    if *cx.id().most_instructions(cx.db()) < limit {
        return Ok(());
    }
    let Some(first_over) = nth_result(cx, limit.saturating_sub(1)) else { return Ok(()) };
    let message = format!("with this id, the module's bound passes the limit of {limit}");
    cx.error(code::LIMIT, first_over, message).emit_and_stop()
}

#[salsa::tracked(returns(copy))]
fn result_count(db: &dyn Db, chunk: Chunk) -> usize {
    chunk.code(db).iter().filter_map(Inst::result_arg).count()
}

/// The result with an index in the module. It reads the code of one chunk at most.
fn nth_result<'a>(cx: &Cx<'a>, mut index: usize) -> Option<Arg<'a>> {
    for &chunk in cx.chunks() {
        let count = result_count(cx.db(), chunk);
        if index < count {
            return chunk.code(cx.db()).iter().filter_map(Inst::result_arg).nth(index);
        }
        index -= count;
    }
    None
}

pub(crate) fn check_result<'a>(cx: &Cx<'a>, inst: &'a Inst) {
    if let Some(result) = inst.result_arg()
        && let Some(id) = result.id()
        && let [first, _, ..] = cx.definitions(id)
        && first != inst
    {
        let message = format!("{} is already defined", cx.show(id));
        let error = cx.error(code::DUPLICATE_ID, result, message);
        error.related(first.name_place(), "its first definition").emit();
    }
}

/// Checks the ids that a whole instruction uses. It stops if one is unusable.
pub(crate) fn check_uses<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let only_values = takes_only_values(inst);
    let mut outcome = Ok(());
    for (arg, id) in inst.uses() {
        // Each undefined id is a mistake of its own; other faults tend to share one cause.
        if outcome.is_ok() || cx.definitions(id).is_empty() {
            outcome = operand(cx, arg, id, only_values);
        }
    }
    outcome
}

pub(super) fn report_undefined(cx: &Cx<'_>, arg: Arg<'_>, id: Id) -> Checked {
    let message = format!("{} is not defined", cx.show(id));
    cx.error(code::UNDEFINED_ID, arg, message).remedy(Remedy::Define(id)).emit_and_stop()
}

fn operand<'a>(cx: &Cx<'a>, arg: Arg<'a>, id: Id, only_values: bool) -> Checked {
    let def = match cx.definitions(id) {
        [] => return report_undefined(cx, arg, id),
        [only] if only.is_whole() => only,
        _ => return Ok(()),
    };
    if def.key() >= arg.inst().key() && !may_refer_forward(cx, arg, def) {
        let when = if def == arg.inst() { "in its own definition" } else { "before it is defined" };
        let message = format!("{} is used {when}", cx.show(id));
        return cx.error(code::USE_BEFORE_DEFINITION, arg, message).defined(arg).emit_and_stop();
    }
    if def.op() == Op::TypeFunction && !may_name_function_type(cx, arg.inst()) {
        let message =
            format!("{} is a function type, which only `OpFunction` can use", cx.show(id));
        return cx.error(code::OPERAND_KIND, arg, message).defined(arg).emit_and_stop();
    }
    if arg.kind() == Kind::IdResultType {
        return if def.is_type() { Ok(()) } else { cx.wrong_kind(arg, "a type").emit_and_stop() };
    }
    if cx.is_non_semantic(def) && !may_name_non_semantic(cx, arg.inst()) {
        let message = format!(
            "{} is non-semantic, so only another non-semantic instruction can use it",
            cx.show(id)
        );
        return cx.error(code::OPERAND_KIND, arg, message).defined(arg).emit_and_stop();
    }
    if def.op() == Op::Function && !may_name_function(cx, arg.inst()) {
        let needed = if only_values { "a value" } else { "something else" };
        return cx.wrong_kind(arg, needed).emit_and_stop();
    }
    if only_values && def.type_arg().is_none() && !may_lack_type(arg, def) {
        return cx.wrong_kind(arg, "a value").emit_and_stop();
    }
    Ok(())
}

/// Whether every id after the result must have a type. The other instructions' own rules say what
/// they take.
fn takes_only_values(inst: &Inst) -> bool {
    let class = inst.row().map_or("", |row| row.class);
    // The row of `OpSpecConstantOp` is that of its operation.
    let op = inst.row().map_or(inst.op(), Instruction::op);
    let takes_others = inst.is_extended()
        || inst.is_type()
        || matches!(class, "Debug" | "Annotation")
        || names_label(op)
        || names_type_or_declaration(op);
    !takes_others
}

fn names_label(op: Op) -> bool {
    matches!(
        op,
        Op::Branch
            | Op::BranchConditional
            | Op::Switch
            | Op::Phi
            | Op::SelectionMerge
            | Op::LoopMerge
    )
}

/// Whether an argument of an opcode is a type, or another declaration that is no value.
fn names_type_or_declaration(op: Op) -> bool {
    matches!(
        op,
        Op::ConditionalEntryPointINTEL
            | Op::Function
            | Op::TypeForwardPointer
            | Op::SizeOf
            | Op::ConstantSizeOfEXT
            | Op::AbortKHR
            | Op::CooperativeMatrixLengthNV
            | Op::CooperativeMatrixLengthKHR
            | Op::UntypedVariableKHR
            | Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::UntypedArrayLengthKHR
            | Op::UntypedPtrAccessChainKHR
            | Op::UntypedInBoundsPtrAccessChainKHR
            | Op::UntypedImageTexelPointerEXT
            | Op::AliasDomainDeclINTEL
            | Op::AliasScopeDeclINTEL
            | Op::AliasScopeListDeclINTEL
            | Op::AsmINTEL
    )
}

fn may_lack_type(arg: Arg<'_>, def: &Inst) -> bool {
    // The rule of the modes says what their parameters must be.
    let is_mode = matches!(arg.inst().op(), Op::ExecutionMode | Op::ExecutionModeId);
    let is_mode_parameter = is_mode && arg.position() != Some(0);
    is_mode_parameter
        || matches!(
            def.op(),
            Op::ExtInstImport
                | Op::String
                | Op::AliasScopeListDeclINTEL
                | Op::ConstantStringAMDX
                | Op::SpecConstantStringAMDX
        )
}

/// Whether an instruction only says something about the ids that it names.
fn describes(cx: &Cx<'_>, inst: &Inst) -> bool {
    matches!(inst.row().map(|row| row.class), Some("Debug" | "Annotation"))
        || cx.is_non_semantic(inst)
        || cx.is_debug_info(inst)
}

fn may_name_function_type(cx: &Cx<'_>, inst: &Inst) -> bool {
    let is_pointer = inst.op() == Op::TypePointer && cx.has(Capability::FunctionPointersINTEL);
    matches!(inst.op(), Op::Function | Op::AsmINTEL) || is_pointer || describes(cx, inst)
}

fn may_name_function(cx: &Cx<'_>, inst: &Inst) -> bool {
    let op = inst.op();
    let is_setup = matches!(
        op,
        Op::EntryPoint | Op::ConditionalEntryPointINTEL | Op::ExecutionMode | Op::ExecutionModeId
    );
    op == Op::FunctionCall || is_setup || takes_callback(op) || describes(cx, inst)
}

fn may_name_non_semantic(cx: &Cx<'_>, inst: &Inst) -> bool {
    if inst.is_extended() { cx.is_non_semantic(inst) } else { describes(cx, inst) }
}
