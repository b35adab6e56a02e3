//! What holds for every extended instruction set, and the small sets.

use crate::rules::prelude::*;
use crate::rules::values::narrow::ieee;

const PRINTF: &str = "NonSemantic.DebugPrintf";

pub(super) const RULES: &[Rule] = &[
    check(&[Op::ExtInstImport], non_semantic_import),
    check(&[Op::ExtInstImport], revision),
    check(&[Op::ExtInst], values_only),
    check(&[Op::ExtInst], encodings),
    check(&[Op::ExtInstWithForwardRefsKHR], forward_references),
    ext_signature(PRINTF, "", VOID, &[]),
    ext_check(PRINTF, "", |cx, inst| cx.defined_by(inst.required(0)?, &[Op::String]).map(drop)),
    ext_advice("NonSemantic.DebugBreak", "", VOID, &[]),
    ext_advice("NonSemantic.VkspReflection.", "", VOID, &[]),
];

/// The number at the end of the name that an instruction's set was imported by.
pub(super) fn revision_of(cx: &Cx<'_>, inst: &Inst) -> Option<u32> {
    cx.import_name(inst)?.rsplit('.').next()?.parse().ok()
}

/// The operand that names an extended instruction.
pub(super) fn name_of(inst: &Inst) -> Place {
    inst.operands().nth(3).map_or(inst.into(), Place::from)
}

fn require_extension(
    cx: &Cx<'_>,
    extension: &'static str,
    name: Arg<'_>,
    otherwise: &str,
) -> Checked {
    if cx.has_extension(extension) || cx.features.is_incomplete {
        return Ok(());
    }
    let message =
        format!("the set {} needs the extension `{extension}`{otherwise}", cx.show_arg(name));
    let error =
        cx.error(code::MISSING_EXTENSION, name, message).remedy(Remedy::Extension(extension));
    if otherwise.is_empty() { error } else { error.by_version() }.emit_and_stop()
}

fn non_semantic_import<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [arg] = inst.required_args()?;
    let name = arg.string().or_missing()?;
    if !name.starts_with("NonSemantic.") || cx.since(6) {
        return Ok(());
    }
    require_extension(cx, "SPV_KHR_non_semantic_info", arg, ", or SPIR-V 1.6")
}

fn revision<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const GRAPH: &str = "NonSemantic.Graph.DebugInfo.";
    const SETS: [(&str, u32, u32); 2] =
        [("NonSemantic.Shader.DebugInfo.", 100, u32::MAX), (GRAPH, 1, 1)];
    let [arg] = inst.required_args()?;
    let name = arg.string().or_missing()?;
    let Some((set, first, last)) = SETS.into_iter().find(|(set, ..)| name.starts_with(set)) else {
        return Ok(());
    };
    let is_known =
        name[set.len()..].parse().is_ok_and(|revision| (first..=last).contains(&revision));
    if !is_known {
        let message = format!("this name must end in a revision of the set, as in `{set}{first}`");
        return cx.error(code::SET_REVISION, arg, message).emit_and_stop();
    }
    if set == GRAPH { require_extension(cx, "SPV_ARM_graph", arg, "") } else { Ok(()) }
}

fn forward_references<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let looks_ahead =
        inst.uses().any(|(_, id)| cx.def(id).is_none_or(|def| def.key() >= inst.key()));
    let why = match (cx.is_non_semantic(inst), looks_ahead) {
        (true, true) => return Ok(()),
        (true, false) => "needs an operand that is defined later",
        (false, _) => "is only for `NonSemantic.` sets",
    };
    cx.error(code::FORWARD_REFERENCE, inst, format!("`OpExtInstWithForwardRefsKHR` {why}"))
        .help("use `OpExtInst`")
        .remedy(Remedy::Replace("OpExtInst".into()))
        .emit_and_stop()
}

fn encodings<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const ENCODINGS: &[Capability] = &[
        Capability::BFloat16TypeKHR,
        Capability::Float8EXT,
        Capability::Float6EXT,
        Capability::Float4EXT,
        Capability::Float8UnsignedE8M0EXT,
        Capability::MXInt8EXT,
    ];
    if !cx.has_any(ENCODINGS) {
        return Ok(());
    }
    let set = cx.ext_set(inst).or_missing()?;
    if !matches!(set.name, "GLSL.std.450" | "OpenCL.std") {
        return Ok(());
    }
    ieee(cx, inst.result_type_arg()?, cx.type_of_result(inst)?)?;
    for (arg, ty) in inst.args_from(0).filter_map(|arg| Some((arg, cx.type_of(arg.id()?)?))) {
        ieee(cx, arg, ty)?;
    }
    Ok(())
}

/// Only the sets that describe a module may name its types.
fn values_only<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if cx.is_non_semantic(inst) || cx.is_debug_info(inst) {
        return Ok(());
    }
    cx.ext_set(inst).or_missing()?;
    cx.wrong_kind(
        inst.args_from(0).find(|&arg| cx.def_of(arg).is_some_and(Inst::is_type)).or_missing()?,
        "a value",
    )
    .emit_and_stop()
}

/// Whether an instruction is of a NonSemantic set, and newer than our grammar of that set.
pub(super) fn is_newer_than_grammar(cx: &Cx<'_>, inst: &Inst) -> bool {
    // The rows of extended instructions have no class, so this is the row of `OpExtInst` itself.
    cx.is_non_semantic(inst) && inst.row().is_some_and(|row| !row.class.is_empty())
}
