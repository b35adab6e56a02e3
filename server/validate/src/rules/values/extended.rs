//! What holds for every extended instruction set, and the small sets.

use super::narrow::ieee;
use super::shapes::*;
use crate::rules::prelude::*;

const GCN: &str = "SPV_AMD_gcn_shader";
const BALLOT: &str = "SPV_AMD_shader_ballot";
const TRINARY: &str = "SPV_AMD_shader_trinary_minmax";
const PRINTF: &str = "NonSemantic.DebugPrintf";
const DIRECTION: Pattern = F32.vector().lanes(&[3]);
const VALUES: Pattern = SCALAR.or_vector();

pub(super) const RULES: &[Rule] = &[
    check(&[Op::ExtInstImport], non_semantic_import),
    check(&[Op::ExtInstImport], revision),
    check(&[Op::ExtInst], values_only),
    check(&[Op::ExtInst], encodings),
    check(&[Op::ExtInstWithForwardRefsKHR], forward_references),
    ext_signature(PRINTF, "", VOID, &[]),
    ext_check(PRINTF, "", |cx, inst| cx.defined_by(inst.arg(0)?, &[Op::String]).and(Some(()))),
    ext_advice("NonSemantic.DebugBreak", "", VOID, &[]),
    ext_advice("NonSemantic.VkspReflection.", "", VOID, &[]),
    ext_advice(GCN, "CubeFaceIndexAMD", F32, &[DIRECTION]),
    ext_advice(GCN, "CubeFaceCoordAMD", F32.vector().lanes(&[2]), &[DIRECTION]),
    ext_advice(GCN, "TimeAMD", UINT.bits(&[64]), &[]),
    ext_advice(
        BALLOT,
        "SwizzleInvocationsAMD",
        VALUES,
        &[same(RESULT), U32.vector().lanes(&[4]).constant()],
    ),
    ext_advice(
        BALLOT,
        "SwizzleInvocationsMaskedAMD",
        VALUES,
        &[same(RESULT), U32.vector().lanes(&[3]).constant()],
    ),
    ext_advice(BALLOT, "WriteInvocationAMD", VALUES, &[same(RESULT), same(RESULT), INT32]),
    ext_advice(BALLOT, "MbcntAMD", INT32, &[INT.bits(&[32, 64])]),
    ext_advice(TRINARY, "FMin3AMD FMax3AMD FMid3AMD", FLOATS, ALL_SAME),
    ext_advice(TRINARY, "UMin3AMD UMax3AMD UMid3AMD SMin3AMD SMax3AMD SMid3AMD", INTS, ALL_INTS),
    ext_advice(
        "SPV_AMD_shader_explicit_vertex_parameter",
        "",
        VALUES,
        &[pointer_to(&same(RESULT)), INT32.constant()],
    ),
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
) -> Option<()> {
    if cx.has_extension(extension) || cx.features.is_incomplete {
        return Some(());
    }
    let message =
        format!("the set {} needs the extension `{extension}`{otherwise}", cx.show_arg(name));
    let error =
        cx.error(code::MISSING_EXTENSION, name, message).remedy(Remedy::Extension(extension));
    if otherwise.is_empty() { error } else { error.by_version() }.stop()
}

fn non_semantic_import<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [arg] = inst.args()?;
    arg.string().filter(|name| name.starts_with("NonSemantic.") && !cx.since(6))?;
    require_extension(cx, "SPV_KHR_non_semantic_info", arg, ", or SPIR-V 1.6")
}

fn revision<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    const GRAPH: &str = "NonSemantic.Graph.DebugInfo.";
    const SETS: [(&str, u32, u32); 2] =
        [("NonSemantic.Shader.DebugInfo.", 100, u32::MAX), (GRAPH, 1, 1)];
    let [arg] = inst.args()?;
    let name = arg.string()?;
    let (set, first, last) = SETS.into_iter().find(|row| name.starts_with(row.0))?;
    let is_known =
        name[set.len()..].parse().is_ok_and(|revision| (first..=last).contains(&revision));
    ensure!(
        cx,
        is_known,
        code::SET_REVISION,
        arg,
        "this name must end in a revision of the set, as in `{set}{first}`"
    );
    if set == GRAPH { require_extension(cx, "SPV_ARM_graph", arg, "") } else { Some(()) }
}

fn forward_references<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let looks_ahead =
        inst.uses().any(|(_, id)| cx.def(id).is_none_or(|def| def.key() >= inst.key()));
    let why = match (cx.is_non_semantic(inst), looks_ahead) {
        (true, true) => return Some(()),
        (true, false) => "needs an operand that is defined later",
        (false, _) => "is only for `NonSemantic.` sets",
    };
    cx.error(code::FORWARD_REFERENCE, inst, format!("`OpExtInstWithForwardRefsKHR` {why}"))
        .help("use `OpExtInst`")
        .remedy(Remedy::Replace("OpExtInst".into()))
        .stop()
}

fn encodings<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    if !cx.has(Capability::BFloat16TypeKHR) && !cx.has(Capability::Float8EXT) {
        return Some(());
    }
    cx.ext_set(inst).filter(|set| matches!(set.name, "GLSL.std.450" | "OpenCL.std"))?;
    ieee(cx, inst.type_arg()?, cx.result_type(inst)?)?;
    inst.args_from(0)
        .filter_map(|arg| Some((arg, cx.type_of(arg.id()?)?)))
        .try_for_each(|(arg, ty)| ieee(cx, arg, ty))
}

/// Refuses an untyped pointer, for an instruction that needs to know the pointee.
pub(super) fn typed_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let is_untyped = |arg: &Arg<'_>| {
        arg.id()
            .and_then(|id| cx.type_of(id))
            .is_some_and(|ty| ty.op() == Op::TypeUntypedPointerKHR)
    };
    cx.wrong_type(inst.args_from(0).find(is_untyped)?, "a typed pointer").stop()
}

/// Only the sets that describe a module may name its types.
fn values_only<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    cx.ext_set(inst).filter(|_| !cx.is_non_semantic(inst) && !cx.is_debug_info(inst))?;
    cx.wrong_kind(
        inst.args_from(0).find(|&arg| cx.def_of(arg).is_some_and(Inst::is_type))?,
        "a value",
    )
    .stop()
}
