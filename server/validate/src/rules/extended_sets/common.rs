//! What holds for every extended instruction set, and the small sets.

use std::ops::RangeInclusive;

use crate::rules::prelude::*;
use crate::rules::values::narrow::{ieee, ieee_result};

const PRINTF: &str = "NonSemantic.DebugPrintf";

pub(super) const RULES: &[Rule] = &[
    check(&[Op::ExtInstImport], non_semantic_import),
    check(&[Op::ExtInstImport], revision),
    check(&[Op::ExtInst], values_only),
    check(&[Op::ExtInst], encodings),
    check(&[Op::ExtInstWithForwardRefsKHR], forward_references),
    ext_signature(PRINTF, "", VOID, &[]),
    ext_check(PRINTF, "", printf_format),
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

/// The operand that names the set of an extended instruction.
pub(super) fn set_of(inst: &Inst) -> Option<Arg<'_>> {
    inst.operands().nth(2)
}

/// The string by which the set of an extended instruction is imported.
pub(super) fn import_of<'a>(cx: &Cx<'a>, inst: &Inst) -> Checked<Arg<'a>> {
    let import = cx.definition(set_of(inst).or_missing()?)?;
    import.required(0)
}

/// Requires the extension that brings a set, unless the module has the version that `core` gives.
fn require_extension(
    cx: &Cx<'_>,
    name: Arg<'_>,
    extension: &'static str,
    core: Option<Version>,
) -> Checked {
    let is_core = core.is_some_and(|since| cx.target.version >= since);
    if is_core || cx.has_extension(extension) || cx.features.is_incomplete {
        return Ok(());
    }
    let message = format!("the set {} needs the extension `{extension}`", cx.show_arg(name));
    let error = match core {
        Some(since) => {
            let message = format!("{message}, or SPIR-V {since}");
            cx.error(code::MISSING_EXTENSION, name, message).by_version()
        }
        None => cx.error(code::MISSING_EXTENSION, name, message),
    };
    error.remedy(Remedy::Extension(extension)).emit_and_stop()
}

fn printf_format<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [format] = inst.required_args()?;
    cx.defined_by(format, &[Op::String])?;
    Ok(())
}

fn non_semantic_import<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [arg] = inst.required_args()?;
    let name = arg.string().or_missing()?;
    if !name.starts_with("NonSemantic.") {
        return Ok(());
    }
    require_extension(cx, arg, "SPV_KHR_non_semantic_info", Some(Version(1, 6)))
}

fn revision<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const SHADER: &str = "NonSemantic.Shader.DebugInfo.";
    const GRAPH: &str = "NonSemantic.Graph.DebugInfo.";
    let [arg] = inst.required_args()?;
    let name = arg.string().or_missing()?;
    let known_revision = |set: &str, known: RangeInclusive<u32>| {
        if name[set.len()..].parse().is_ok_and(|revision| known.contains(&revision)) {
            return Ok(());
        }
        let first = known.start();
        let message = format!("this name must end in a revision of the set, as in `{set}{first}`");
        cx.error(code::SET_REVISION, arg, message).emit_and_stop()
    };
    if name.starts_with(SHADER) {
        known_revision(SHADER, 100..=u32::MAX)?;
    }
    if name.starts_with(GRAPH) {
        known_revision(GRAPH, 1..=1)?;
        require_extension(cx, arg, "SPV_ARM_graph", None)?;
    }
    Ok(())
}

fn forward_references<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let looks_ahead =
        inst.uses().any(|(_, id)| cx.def(id).is_none_or(|def| def.key() >= inst.key()));
    let why = if !cx.is_non_semantic(inst) {
        "is only for `NonSemantic.` sets"
    } else if !looks_ahead {
        "needs an operand that is defined later"
    } else {
        return Ok(());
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
    ieee_result(cx, inst)?;
    for arg in inst.args_from(0) {
        if let Some(ty) = arg.id().and_then(|id| cx.type_of(id)) {
            ieee(cx, arg, ty)?;
        }
    }
    Ok(())
}

/// Only the sets that describe a module may name its types.
fn values_only<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if cx.is_non_semantic(inst) || cx.is_debug_info(inst) || cx.ext_set(inst).is_none() {
        return Ok(());
    }
    for arg in inst.args_from(0) {
        if cx.def_of(arg).is_some_and(Inst::is_type) {
            return cx.wrong_kind(arg, "a value").emit_and_stop();
        }
    }
    Ok(())
}

/// Whether an instruction is of a NonSemantic set, and newer than our grammar of that set.
pub(super) fn is_newer_than_grammar(cx: &Cx<'_>, inst: &Inst) -> bool {
    // The rows of extended instructions have no class, so this is the row of `OpExtInst` itself.
    cx.is_non_semantic(inst) && inst.row().is_some_and(|row| !row.class.is_empty())
}
