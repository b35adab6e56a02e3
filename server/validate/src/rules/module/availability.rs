//! What the grammar says enables an instruction or an enumerant: capabilities, extensions and
//! versions.

use std::fmt::Display;

use smallvec::SmallVec;

use crate::rules::prelude::*;

/// The `since` of what every version has.
const ALWAYS: Option<Version> = Some(Version(1, 0));

pub(crate) fn check_availability<'a>(cx: &Cx<'a>, inst: &'a Inst) {
    if let Some(row) = cx.grammar().instruction(inst.op()) {
        instruction(cx, inst, row).keep_going();
    }
    extended_instruction(cx, inst).keep_going();
    for arg in inst.args_from(0) {
        let Some(word) = arg.word() else { continue };
        let kind = cx.grammar().kind(arg.kind());
        if kind.enumerants.is_empty() {
            continue;
        }
        let rows: SmallVec<[&Enumerant; 4]> = kind.decode(word).collect();
        if !is_named(&rows, word) {
            let message = format!("{word} is not a value of {}", kind.name);
            cx.error(code::UNKNOWN_ENUMERANT, arg, message).emit();
        }
        for row in rows {
            enumerant(cx, arg, kind, row).keep_going();
        }
    }
}

/// Whether the enumerants of a word account for all of it.
fn is_named(rows: &[&Enumerant], word: u32) -> bool {
    let named_bits = rows.iter().map(|row| row.value).reduce(|bits, bit| bits | bit);
    named_bits == Some(word)
}

/// An instruction of an extended set may need a capability, but no extension or version.
fn extended_instruction(cx: &Cx<'_>, inst: &Inst) -> Checked {
    let row = inst.row().or_poisoned()?;
    let is_core = !row.class.is_empty();
    if is_core || row.needs.capabilities.is_empty() {
        return Ok(());
    }
    let name_within_set = inst.operands().nth(3).map_or(inst.into(), Place::from);
    cx.require(row.needs.capabilities, name_within_set, format_args!("`{}`", row.name))
}

fn instruction(cx: &Cx<'_>, inst: &Inst, row: &Instruction) -> Checked {
    let needs = &row.needs;
    if needs.capabilities.is_empty() && needs.since == ALWAYS && needs.until.is_none() {
        return Ok(());
    }
    let what = format_args!("`{}`", row.name);
    let is_reserved = matches!(
        row.op(),
        Op::ImageSparseSampleProjImplicitLod
            | Op::ImageSparseSampleProjExplicitLod
            | Op::ImageSparseSampleProjDrefImplicitLod
            | Op::ImageSparseSampleProjDrefExplicitLod
    );
    if is_reserved {
        let message = format!("{what} is reserved, and no version of SPIR-V has it");
        return cx.error(code::VERSION, inst, message).emit_and_stop();
    }
    let is_amd_group =
        (Op::GroupIAddNonUniformAMD..=Op::GroupSMaxNonUniformAMD).contains(&row.op());
    let is_enabled_by_extension = is_amd_group && cx.has_extension("SPV_AMD_shader_ballot");
    if needs.capabilities.is_empty() || is_enabled_by_extension {
        return versions(cx, inst.into(), what, needs);
    }
    cx.require(needs.capabilities, inst, what)?;
    // The version and the extension are checked where the capability is declared. But
    // `OpTerminateInvocation` is newer than its capability, so it needs its own check.
    let since = if row.op() == Op::TerminateInvocation { needs.since } else { ALWAYS };
    versions(cx, inst.into(), what, &Needs { since, ..*needs })
}

fn enumerant(cx: &Cx<'_>, arg: Arg<'_>, kind: &KindInfo, row: &Enumerant) -> Checked {
    let what = format_args!("the {} `{}`", kind.name, row.name);
    if arg.kind() != Kind::Capability
        && !row.needs.capabilities.is_empty()
        && !waives_capability(cx, arg)
    {
        cx.require(row.needs.capabilities, arg, what)?;
    }
    versions(cx, arg.into(), what, &row.needs)
}

fn waives_capability(cx: &Cx<'_>, arg: Arg<'_>) -> bool {
    // These built-ins need their capability only where they are accessed, since compilers declare
    // whole blocks.
    let is_in_block = matches!(
        arg.get(),
        Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
    );
    let is_scan = matches!(
        arg.get(),
        Some(
            GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan
        )
    );
    is_in_block || (is_scan && cx.has_extension("SPV_AMD_shader_ballot"))
}

/// Requires a version that has `what` in core, or else one of its extensions.
fn versions(cx: &Cx<'_>, place: Place, what: impl Display, needs: &Needs) -> Checked {
    if let Some(last) = needs.until
        && cx.target.version > last
    {
        let message = format!("{what} was removed after SPIR-V {last}");
        return cx.error(code::VERSION, place, message).by_version().emit_and_stop();
    }
    let is_core = needs.since.is_some_and(|since| cx.target.version >= since);
    if is_core || needs.extensions.iter().any(|name| cx.has_extension(name)) {
        return Ok(());
    }
    if !needs.extensions.is_empty() {
        return report_missing_extension(cx, place, what, needs);
    }
    let Some(since) = needs.since else { return Ok(()) };
    let message = format!("{what} needs SPIR-V {since}");
    cx.error(code::VERSION, place, message).by_version().emit_and_stop()
}

fn report_missing_extension(
    cx: &Cx<'_>,
    place: Place,
    what: impl Display,
    needs: &Needs,
) -> Checked {
    if cx.features.is_incomplete {
        return Err(Stop::Poisoned);
    }
    let names = needs.extensions;
    let multi_vendor =
        names.iter().find(|name| name.starts_with("SPV_KHR") || name.starts_with("SPV_EXT"));
    let preferred = multi_vendor.or(names.first()).or_missing()?;

    let message = format!("{what} needs the extension {}", either(names));
    let error = match needs.since {
        Some(since) => {
            let message = format!("{message}, or SPIR-V {since}");
            cx.error(code::MISSING_EXTENSION, place, message).by_version()
        }
        None => cx.error(code::MISSING_EXTENSION, place, message),
    };
    error.remedy(Remedy::Extension(preferred)).emit_and_stop()
}
