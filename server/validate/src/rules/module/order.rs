//! The logical layout of a module: that its sections come in order.
//!
//! Every disorder shows between two neighbours, so each instruction only looks at those next to it.

use spvasm_semantics::Section;

use crate::rules::prelude::*;

/// How many neighbours are compared.
const NEIGHBOURS: usize = 12;

/// Whether it may stand among the declarations and anywhere after them.
pub(crate) fn may_stand_anywhere(cx: &Cx<'_>, inst: &Inst) -> bool {
    matches!(inst.op(), Op::Line | Op::NoLine)
        || (inst.is_extended() && cx.is_non_semantic(inst) && !cx.is_debug_info(inst))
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
    let usual = Section::of(inst);
    let may_stand_in_graph = inst.is_extended() || inst.op() == Op::CompositeExtract;
    if usual == Section::Functions && may_stand_in_graph && follows(Op::GraphARM) {
        return Section::Graphs;
    }
    if may_stand_anywhere(cx, inst) {
        return if follows(Op::Function) { Section::Functions } else { Section::Declarations };
    }
    if cx.is_debug_info(inst) && !is_local_debug_info(cx, inst) {
        return Section::Declarations;
    }
    usual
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

/// The section by which an instruction outside functions is ordered, or `None` if it belongs in a
/// function. A variable there counts as a declaration, whatever its storage class.
fn ordered_section(cx: &Cx<'_>, inst: &Inst) -> Option<Section> {
    if inst.is_variable() {
        return Some(Section::Declarations);
    }
    let section = outer_section(cx, inst);
    let is_stray = section == Section::Functions
        && !matches!(inst.op(), Op::Function | Op::FunctionEnd)
        && !may_stand_anywhere(cx, inst);
    if is_stray { None } else { Some(section) }
}

/// Checks that an instruction stands in its section.
pub(crate) fn check_section<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !inst.is_whole() && inst.is_extended() {
        return Ok(());
    }
    if inst.row().is_none() {
        return Err(Stop::Poisoned);
    }
    if inst.op() != Op::Function
        && let Some(function) = cx.function.get()
    {
        return check_inside_function(cx, inst, function);
    }
    match ordered_section(cx, inst) {
        Some(section) if inst.op() != Op::FunctionEnd => {
            check_after_previous(cx, Placed { inst, section })
        }
        _ => report_stray(cx, inst),
    }
}

/// The neighbours before an instruction, nearest first, without those of unknown opcodes.
fn known_before<'a>(cx: &Cx<'a>, inst: &Inst) -> impl Iterator<Item = &'a Inst> + use<'a> {
    cx.before(inst).take(NEIGHBOURS).filter(|other| other.row().is_some())
}

fn check_inside_function(cx: &Cx<'_>, inst: &Inst, function: Function) -> Checked {
    if !is_global(cx, inst) {
        return Ok(());
    }
    // A run of misplaced instructions is one mistake.
    let previous = known_before(cx, inst).next().or_missing()?;
    if is_global(cx, previous) {
        return Ok(());
    }
    let message = format!("`{}` cannot stand inside a function", inst.name());
    cx.error(code::MISPLACED, inst, message)
        .related(function.header(cx.db()), "the function begins here")
        .remedy(Remedy::Move)
        .emit_and_stop()
}

/// Reports an instruction that belongs in a function, if it is the first of a run of those.
fn report_stray(cx: &Cx<'_>, inst: &Inst) -> Checked {
    let name = inst.name();
    if spvasm_semantics::is_unknown_declaration(inst.op()) {
        let message = format!(
            "`{name}` is a declaration by its specification, but `spirv-val` refuses it outside a \
             block"
        );
        let error = cx.error(code::MISPLACED, inst, message);
        return error.tolerated(departures::DECLARATIONS_IN_BLOCKS).emit_and_stop();
    }
    let previous = known_before(cx, inst).find(|other| !may_stand_anywhere(cx, other));
    if previous.is_some_and(|previous| ordered_section(cx, previous).is_none()) {
        return Ok(());
    }
    let message = format!("`{name}` must stand inside a function");
    cx.error(code::MISPLACED, inst, message).emit_and_stop()
}

/// An instruction, and the section that it belongs to.
struct Placed<'a> {
    inst: &'a Inst,
    section: Section,
}

/// Requires that an instruction's section does not come before that of the previous one.
fn check_after_previous<'a>(cx: &Cx<'a>, second: Placed<'a>) -> Checked {
    let inst = second.inst;
    let Some(previous) = known_before(cx, inst).next() else { return Ok(()) };
    let Some(usual) = ordered_section(cx, previous) else { return Ok(()) };
    // `OpDecorateId` names alias scopes, so they may stand among the decorations too.
    let is_alias_scope =
        (Op::AliasDomainDeclINTEL..=Op::AliasScopeListDeclINTEL).contains(&previous.op());
    let section = if is_alias_scope { Section::Annotations } else { usual };
    let first = Placed { inst: previous, section };
    if first.section <= second.section {
        return Ok(());
    }

    // Blame the shorter side, since that is what was put in the wrong place.
    let too_early = known_before(cx, inst)
        .filter_map(|other| ordered_section(cx, other))
        .take_while(|&section| section > second.section);
    let is_late = |other: &&Inst| {
        let section = ordered_section(cx, other).unwrap_or(Section::Functions);
        other.row().is_some() && section < first.section
    };
    let also_too_late = cx.after(inst).take(NEIGHBOURS - 1).take_while(is_late);
    if too_early.count() < 1 + also_too_late.count() {
        report_disorder(cx, first, "after", second)
    } else {
        report_disorder(cx, second, "before", first)
    }
}

/// Reports that `wrong` belongs on one `side` of `other`.
fn report_disorder(cx: &Cx<'_>, wrong: Placed<'_>, side: &str, other: Placed<'_>) -> Checked {
    let message = format!(
        "`{}` is out of order: {} must come {side} {}",
        wrong.inst.name(),
        wrong.section.title(),
        other.section.title()
    );
    cx.error(code::MISPLACED, wrong.inst, message)
        .related(other.inst, format!("it belongs {side} this"))
        .remedy(Remedy::Move)
        .emit_and_stop()
}
