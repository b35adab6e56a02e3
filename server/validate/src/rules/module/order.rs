//! The logical layout of a module: that its sections come in order.
//!
//! Every disorder shows between two neighbours, so each instruction only looks at those next to it.

use spvasm_semantics::Section;

use crate::rules::prelude::*;

/// How many neighbours are compared.
const LOOK: usize = 12;

/// Whether it may stand among the declarations and anywhere after them.
pub(crate) fn may_stand_anywhere(cx: &Cx<'_>, inst: &Inst) -> bool {
    matches!(inst.op(), Op::Line | Op::NoLine)
        || inst.is_extended() && cx.is_non_semantic(inst) && !cx.is_debug_info(inst)
}

/// Whether it is debug information about a place in a function.
pub(crate) fn is_local_debug_info(cx: &Cx<'_>, inst: &Inst) -> bool {
    let local = [
        "DebugScope",
        "DebugNoScope",
        "DebugDeclare",
        "DebugValue",
        "DebugLine",
        "DebugNoLine",
        "DebugFunctionDefinition",
    ];
    cx.is_debug_info(inst) && local.contains(&inst.name())
}

/// The section of an instruction that stands outside any function.
fn outer_section(cx: &Cx<'_>, inst: &Inst) -> Section {
    let follows = |op: Op| cx.all(op).first().is_some_and(|first| first.key() < inst.key());
    match Section::of(inst) {
        Section::Functions
            if (inst.is_extended() || inst.op() == Op::CompositeExtract)
                && follows(Op::GraphARM) =>
        {
            Section::Graphs
        }
        _ if may_stand_anywhere(cx, inst) && follows(Op::Function) => Section::Functions,
        _ if may_stand_anywhere(cx, inst)
            || cx.is_debug_info(inst) && !is_local_debug_info(cx, inst) =>
        {
            Section::Declarations
        }
        section => section,
    }
}

/// Whether it must stand outside functions.
pub(crate) fn is_global(cx: &Cx<'_>, inst: &Inst) -> bool {
    match inst.op() {
        Op::Line | Op::NoLine | Op::Undef | Op::PoisonKHR => false,
        // A variable with the wrong storage class is told so by its own rule.
        _ if inst.is_variable() => false,
        _ if inst.is_extended() => {
            cx.is_debug_info(inst)
                && inst.row().is_some_and(|row| row.class.is_empty())
                && !is_local_debug_info(cx, inst)
        }
        _ => Section::of(inst) != Section::Functions,
    }
}

/// Whether it belongs in a function, given that it stands outside one.
fn is_stray(cx: &Cx<'_>, inst: &Inst) -> bool {
    let is_exempt = matches!(inst.op(), Op::Function | Op::FunctionEnd)
        || inst.is_variable()
        || may_stand_anywhere(cx, inst);
    !is_exempt && outer_section(cx, inst) == Section::Functions
}

/// Checks that an instruction stands in its section.
pub(crate) fn check_section<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !inst.is_whole() && inst.is_extended() {
        return Ok(());
    }
    inst.row().or_poisoned()?;
    let known = || cx.before(inst).take(LOOK).filter(|other| other.row().is_some());
    if inst.op() != Op::Function
        && let Some(function) = cx.function.get()
    {
        // A run of misplaced instructions is one mistake.
        if is_global(cx, inst) && !is_global(cx, known().next().or_missing()?) {
            let message = format!("`{}` cannot stand inside a function", inst.name());
            let error = cx
                .error(code::MISPLACED, inst, message)
                .related(function.header(cx.db()), "the function begins here");
            return error.remedy(Remedy::Move).emit_and_stop();
        }
        return Ok(());
    }
    if inst.op() == Op::FunctionEnd || is_stray(cx, inst) {
        if spvasm_semantics::is_unknown_declaration(inst.op()) {
            let fault =
                "is a declaration by its specification, but `spirv-val` refuses it outside a block";
            let error = cx.error(code::MISPLACED, inst, format!("`{}` {fault}", inst.name()));
            return error.tolerated(departures::DECLARATIONS_IN_BLOCKS).emit_and_stop();
        }
        let continues_run = known()
            .find(|other| !may_stand_anywhere(cx, other))
            .is_some_and(|other| is_stray(cx, other));
        if !continues_run {
            let message = format!("`{}` must stand inside a function", inst.name());
            return cx.error(code::MISPLACED, inst, message).emit_and_stop();
        }
        return Ok(());
    }
    let section = |other: &Inst| {
        if other.is_variable() { Section::Declarations } else { outer_section(cx, other) }
    };
    let in_order = |other: &&Inst| !is_stray(cx, other);
    let own = section(inst);
    let Some(previous) = known().next().filter(in_order) else { return Ok(()) };
    // `OpDecorateId` names alias scopes, so they may stand among the decorations too.
    let is_alias_scope =
        (Op::AliasDomainDeclINTEL..=Op::AliasScopeListDeclINTEL).contains(&previous.op());
    let ahead = if is_alias_scope { Section::Annotations } else { section(previous) };
    if ahead <= own {
        return Ok(());
    }
    // Blame the shorter side, since that is what was put in the wrong place.
    let early = known().filter(in_order).take_while(|other| section(other) > own).count();
    let late = 1 + cx
        .after(inst)
        .take(LOOK - 1)
        .take_while(|other| other.row().is_some() && section(other) < ahead)
        .count();
    let ((wrong, its), (other, theirs), side) = match early < late {
        true => ((previous, ahead), (inst, own), "after"),
        false => ((inst, own), (previous, ahead), "before"),
    };
    let message = format!(
        "`{}` is out of order: {} must come {side} {}",
        wrong.name(),
        its.title(),
        theirs.title()
    );
    cx.error(code::MISPLACED, wrong, message)
        .related(other, format!("it belongs {side} this"))
        .remedy(Remedy::Move)
        .emit_and_stop()
}
