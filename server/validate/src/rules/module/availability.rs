//! What the grammar says enables an instruction or an enumerant: capabilities, extensions and
//! versions.

use std::fmt::Display;

use crate::rules::prelude::*;

const FIRST: Option<Version> = Some(Version(1, 0));

pub(crate) fn check_availability<'a>(cx: &Cx<'a>, inst: &'a Inst) {
    if let Some(row) = cx.grammar().instruction(inst.op()) {
        instruction(cx, inst, row).keep_going();
    }
    if let Some(row) = inst.row()
        && row.class.is_empty()
        && !row.needs.capabilities.is_empty()
    {
        cx.require(
            row.needs.capabilities,
            inst.operands().nth(3).map_or(inst.into(), Place::from),
            format_args!("`{}`", row.name),
        )
        .keep_going();
    }
    for (arg, word) in inst.args_from(0).filter_map(|arg| Some((arg, arg.word()?))) {
        let kind = cx.grammar().kind(arg.kind());
        if kind.enumerants.is_empty() {
            continue;
        }
        if kind.decode(word).fold(None, |known, row| Some(known.unwrap_or(0) | row.value))
            != Some(word)
        {
            cx.error(
                code::UNKNOWN_ENUMERANT,
                arg,
                format!("{word} is not a value of {}", kind.name),
            )
            .emit();
        }
        for row in kind.decode(word) {
            enumerant(cx, arg, kind, row).keep_going();
        }
    }
}

fn instruction(cx: &Cx<'_>, inst: &Inst, row: &Instruction) -> Checked {
    let needs = &row.needs;
    if needs.capabilities.is_empty() && needs.since == FIRST && needs.until.is_none() {
        return Ok(());
    }
    let what = format_args!("`{}`", row.name);
    let is_reserved = matches!(
        row.op(),
        Op::ImageSparseSampleProjImplicitLod | Op::ImageSparseSampleProjExplicitLod
    ) || matches!(
        row.op(),
        Op::ImageSparseSampleProjDrefImplicitLod | Op::ImageSparseSampleProjDrefExplicitLod
    );
    if is_reserved {
        let message = format!("{what} is reserved, and no version of SPIR-V has it");
        return cx.error(code::VERSION, inst, message).emit_and_stop();
    }
    let is_amd_group =
        (Op::GroupIAddNonUniformAMD..=Op::GroupSMaxNonUniformAMD).contains(&row.op());
    if needs.capabilities.is_empty() || is_amd_group && cx.has_extension("SPV_AMD_shader_ballot") {
        return versions(cx, inst.into(), what, needs);
    }
    cx.require(needs.capabilities, inst, what)?;
    // A capability answers for the version and the extension, unless it is older than the
    // instruction.
    let since = if row.op() == Op::TerminateInvocation { needs.since } else { FIRST };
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
    is_in_block || is_scan && cx.has_extension("SPV_AMD_shader_ballot")
}

fn versions(cx: &Cx<'_>, place: Place, what: impl Display, needs: &Needs) -> Checked {
    if let Some(last) = needs.until
        && cx.target.version > last
    {
        return cx
            .error(code::VERSION, place, format!("{what} was removed after SPIR-V {last}"))
            .by_version()
            .emit_and_stop();
    }
    let is_core = needs.since.is_some_and(|since| cx.target.version >= since);
    if is_core || needs.extensions.iter().any(|name| cx.has_extension(name)) {
        return Ok(());
    }
    match (needs.extensions, needs.since) {
        ([], Some(since)) => cx
            .error(code::VERSION, place, format!("{what} needs SPIR-V {since}"))
            .by_version()
            .emit_and_stop(),
        ([], None) => Ok(()),
        _ if cx.features.is_incomplete => Err(Stop::Poisoned),
        (names @ [first, ..], since) => {
            let core = since.map_or(String::new(), |since| format!(", or SPIR-V {since}"));
            let error = cx.error(
                code::MISSING_EXTENSION,
                place,
                format!("{what} needs the extension {}{core}", either(names)),
            );
            let standard = names
                .iter()
                .find(|name| name.starts_with("SPV_KHR") || name.starts_with("SPV_EXT"));
            if since.is_some() { error.by_version() } else { error }
                .remedy(Remedy::Extension(standard.unwrap_or(first)))
                .emit_and_stop()
        }
    }
}
