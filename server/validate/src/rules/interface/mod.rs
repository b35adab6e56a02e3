//! What a module shows to its environment: entry points, modes, decorations, layout and built-ins.

mod annotations;
mod builtin_interface;
mod builtin_table;
mod builtins;
mod decorations;
mod entry;
mod extent;
mod float_controls;
mod layout;
mod linkage;
mod locations;
mod models;
mod modes;
mod offsets;
mod resources;
mod stage_io;
mod stages;
mod workgroup_size;

use rustc_hash::FxHashMap;

use crate::rules::prelude::*;

pub(super) const FAMILIES: &[&[Rule]] = &[
    models::RULES,
    entry::RULES,
    linkage::RULES,
    modes::RULES,
    workgroup_size::RULES,
    float_controls::RULES,
    annotations::RULES,
    resources::RULES,
    layout::RULES,
    stage_io::RULES,
    locations::RULES,
    builtins::RULES,
    builtin_interface::RULES,
    stages::RULES,
];

/// The stages that run in workgroups.
const WORKGROUP_STAGES: &[ExecutionModel] = {
    use ExecutionModel as M;
    &[M::GLCompute, M::TaskEXT, M::MeshEXT, M::TaskNV, M::MeshNV]
};

const TESSELLATION: &[ExecutionModel] =
    &[ExecutionModel::TessellationControl, ExecutionModel::TessellationEvaluation];

fn is_stage_io(class: StorageClass) -> bool {
    matches!(class, StorageClass::Input | StorageClass::Output)
}

/// A decoration among those of one member.
fn among<'a>(list: &[Decorated<'a>], decoration: Decoration) -> Option<Decorated<'a>> {
    list.iter().copied().find(|found| found.decoration == decoration)
}

/// An id or one of its members, for a message.
fn subject(cx: &Cx<'_>, id: Id, member: Option<u32>) -> String {
    // Every member of a large struct may be at fault, so its names are gathered once.
    #[derive(Default)]
    struct Names(FxHashMap<Id, FxHashMap<u32, String>>);
    let named = |note: &Inst| {
        Some((
            note.arg(1)?.word()?,
            note.arg(2)?.string().filter(|name| !name.is_empty())?.to_owned(),
        ))
    };
    let gather = || {
        cx.notes(id)
            .iter()
            .rev()
            .filter(|note| note.op() == Op::MemberName)
            .filter_map(named)
            .collect()
    };
    let name = |member| {
        cx.memo(|memo: &mut Names| memo.0.entry(id).or_insert_with(gather).get(&member).cloned())
    };
    match member.map(|member| (member, name(member))) {
        None => cx.show(id),
        Some((member, None)) => format!("member {member} of {}", cx.show(id)),
        Some((member, Some(name))) => format!("member {member} (`{name}`) of {}", cx.show(id)),
    }
}

/// Whether an id has a decoration or a mode with a syntax error, which may be the one that seems missing.
fn has_broken_note(cx: &Cx<'_>, id: Id) -> bool {
    #[derive(Default)]
    struct Broken(FxHashMap<Id, bool>);
    cx.memo(|memo: &mut Broken| {
        *memo.0.entry(id).or_insert_with(|| cx.notes(id).iter().any(|note| !note.is_whole()))
    })
}

/// Whether an instruction that seems missing may only be misspelt. It reads much code, so ask only about a fault.
fn has_unknown_opcode(cx: &Cx<'_>) -> bool {
    struct Answer(bool);
    let search =
        || cx.code().take_while(|inst| inst.op() != Op::Function).any(|inst| inst.row().is_none());
    cx.memo(|memo: &mut Option<Answer>| memo.get_or_insert_with(|| Answer(search())).0)
}

/// Reports that an id or its member lacks a decoration, unless a broken line may be the one.
///
/// `needed` is the decoration, and `why` follows it in the sentence.
fn missing<'c, 'a>(
    cx: &'c Cx<'a>,
    def: &'a Inst,
    member: Option<u32>,
    needed: &str,
    why: impl std::fmt::Display,
) -> Option<Draft<'c, 'a>> {
    let id = def.result().filter(|&id| !has_broken_note(cx, id) && !has_unknown_opcode(cx))?;
    let place =
        member.and_then(|member| def.arg(member as usize)).map_or(def.name_place(), Place::from);
    let message = format!("{} needs the decoration `{needed}` {why}", subject(cx, id, member));
    Some(cx.error(code::MISSING_DECORATION, place, message))
}
