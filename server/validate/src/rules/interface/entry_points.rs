//! Entry points and their interface lists.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::Reference;

use super::stage_sets::is_stage_io;
use crate::rules::module::syntax::has_unknown_opcode;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::EntryPoint], function),
    check(&[Op::EntryPoint], listed),
    check(&[Op::EntryPoint], unlisted),
    check(&[Op::EntryPoint], single_variables),
    check(&[Op::EntryPoint], recursion),
    check(&[Op::FunctionCall], call),
    Rule::Module(names),
    Rule::Module(has_entry_point),
];

/// A variable that an entry point lists.
#[derive(Clone, Copy)]
pub(super) struct Listed<'a> {
    /// Where it is listed.
    pub arg: Arg<'a>,
    pub def: &'a Inst,
    pub id: Id,
    pub class: StorageClass,
}

/// The variables of an entry point's interface, each once.
pub(super) fn listed_variables<'a>(entry: EntryPoint<'a>) -> impl Iterator<Item = Listed<'a>> {
    let mut seen = FxHashSet::default();
    mentions(entry).filter(move |listed| seen.insert(listed.id))
}

/// The variables of an entry point's interface, as often as they are listed.
pub(super) fn mentions<'a>(entry: EntryPoint<'a>) -> impl Iterator<Item = Listed<'a>> {
    entry.interface().filter_map(move |arg| {
        let def = entry.module.def_of(arg)?;
        Some(Listed { arg, def, id: arg.id()?, class: def.variable_class()? })
    })
}

/// The global variables that an entry point names, and those that their initializers name.
pub(super) fn used_globals<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>) -> Vec<Reference> {
    let mut used = cx.call_graph().used_globals(entry.function);
    let mut seen: FxHashSet<Id> = used.iter().map(|global| global.id).collect();
    let mut next = 0;
    while let Some(&global) = used.get(next) {
        next += 1;
        let Some(variable) = cx.def(global.id) else { continue };
        for (arg, id) in variable.uses() {
            if cx.def(id).is_some_and(Inst::is_variable) && !seen.contains(&id) {
                seen.insert(id);
                used.push(Reference { user: global.user, id, place: arg.into() });
            }
        }
    }
    used
}

fn function<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    let arg = inst.required(1)?;
    let def = cx.definition(arg)?;
    if def.op() != Op::Function {
        return cx.wrong_kind(arg, "a function").emit_and_stop();
    }
    let result = cx.type_of_result(def)?;
    let signature = cx.definition(def.required(1)?)?;
    let fault = if !result.is_void() {
        format!("returns {result}, but an entry point returns void")
    } else if entry.model != ExecutionModel::Kernel
        && signature.op() == Op::TypeFunction
        && signature.arg(1).is_some()
    {
        "has parameters, but only a `Kernel` entry point can".to_owned()
    } else {
        return Ok(());
    };
    let error = cx.error(code::ENTRY_POINT, arg, format!("{} {fault}", cx.show_arg(arg)));
    error.defined(arg).vuid(standalone!("None-04633")).emit_and_stop()
}

fn listed<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let mut seen = FxHashMap::default();
    for arg in cx.entry_point(inst)?.interface() {
        let Some(def) = cx.def_of(arg) else { continue };
        let refuse = |fault: &str| {
            cx.error(code::INTERFACE_LIST, arg, format!("{} {fault}", cx.show_arg(arg)))
        };
        match (def.variable_class(), seen.insert(arg.id(), arg)) {
            (None, _) => cx.wrong_kind(arg, "a global variable"),
            (Some(StorageClass::Function), _) => {
                refuse("is a local variable, and no interface has those").defined(arg)
            }
            (Some(class), _) if !cx.since(4) && !is_stage_io(class) => {
                let fault = format!(
                    "is in `{class}`, but before SPIR-V 1.4 only `Input` and `Output` are listed"
                );
                refuse(&fault).by_version().defined(arg)
            }
            (_, Some(first)) if cx.since(4) => {
                refuse("is listed twice").by_version().related(first, "first here").defined(arg)
            }
            _ => continue,
        }
        .emit();
    }
    Ok(())
}

fn unlisted<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    let name = inst.required(2)?;
    // An undefined id in the list is most likely the missing one, misspelt.
    let listed: FxHashSet<Id> = entry
        .interface()
        .map(|arg| cx.def_of(arg)?.result())
        .collect::<Option<_>>()
        .or_missing()?;
    for global in used_globals(cx, entry).into_iter().filter(|global| !listed.contains(&global.id))
    {
        let Some((def, class)) =
            cx.def(global.id).and_then(|def| Some((def, def.variable_class()?)))
        else {
            continue;
        };
        if is_stage_io(class) || cx.since(4) {
            let message = format!(
                "\"{}\" uses {}, but its interface does not list it",
                entry.name,
                cx.show(global.id)
            );
            let error = cx.error(code::MISSING_INTERFACE, name, message);
            if is_stage_io(class) { error } else { error.by_version() }
                .declared(def)
                .related(global.place, "and used here")
                .remedy(Remedy::Interface(inst.key(), global.id))
                .emit();
        }
    }
    Ok(())
}

/// The storage classes that an interface has at most one variable of. An empty VUID stands for
/// every environment.
const SINGLE: &[(StorageClass, &str)] = &[
    (StorageClass::TaskPayloadWorkgroupEXT, ""),
    (StorageClass::PushConstant, standalone!("OpVariable-06673")),
    (StorageClass::IncomingRayPayloadKHR, standalone!("IncomingRayPayloadKHR-04700")),
    (StorageClass::HitAttributeKHR, standalone!("HitAttributeKHR-04702")),
    (StorageClass::IncomingCallableDataKHR, standalone!("IncomingCallableDataKHR-04706")),
];

fn single_variables<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    for &(class, vuid) in SINGLE {
        if vuid.is_empty() || cx.is_vulkan() {
            let listed = listed_variables(entry).filter(|listed| listed.class == class);
            at_most_one(
                cx,
                entry,
                class,
                vuid,
                listed.map(|listed| (listed.def, listed.arg.into())),
            )
            .keep_going();
        }
    }
    // From 1.4 on, all that is used is also listed.
    if !cx.is_vulkan() || cx.since(4) {
        return Ok(());
    }
    let class = StorageClass::PushConstant;
    let used = used_globals(cx, entry)
        .into_iter()
        .filter_map(|global| Some((cx.def(global.id)?, global.place)))
        .filter(|(def, _)| def.variable_class() == Some(class));
    at_most_one(cx, entry, class, standalone!("OpEntryPoint-06674"), used)
}

fn recursion<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;

    for call in cx
        .call_graph()
        .recursive_calls(entry.function)
        .into_iter()
        .filter(|call| call.id != entry.function)
    {
        let message = format!(
            "this call of {} is recursive, and an entry point reaches it",
            cx.show(call.id)
        );
        let error = cx.error(code::RECURSION, call.place, message).vuid(standalone!("None-04634"));
        error
            .tolerated_if(!cx.is_vulkan(), departures::RECURSION)
            .maybe_related(cx.def(entry.function).map(Inst::name_place), "the entry point")
            .emit();
    }
    Ok(())
}

fn call<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let callee = inst.required(0)?;
    let Some(entry) =
        cx.notes(callee.required_id()?).iter().find(|note| note.op() == Op::EntryPoint)
    else {
        return Ok(());
    };
    let message = format!("{} is an entry point, so it cannot be called", cx.show_arg(callee));
    let error = cx
        .error(code::ENTRY_POINT, callee, message)
        .defined(callee)
        .related(entry, "the entry point");
    error.help("move its body into a function that both can call").emit_and_stop()
}

fn names(cx: &Cx<'_>) -> Checked {
    let mut seen = FxHashMap::default();
    for entry in cx.entry_points() {
        if let Some(first) = seen.insert((entry.model, entry.name), entry.inst) {
            let message = format!(
                "there is already a `{}` entry point named \"{}\"",
                entry.model, entry.name
            );
            cx.error(code::ENTRY_POINT, entry.inst.required(2)?, message)
                .related(first, "the other one")
                .emit();
        }
    }
    let of =
        |models: [ExecutionModel; 2]| cx.entry_points().find(|entry| models.contains(&entry.model));
    if !cx.is_vulkan() {
        return Ok(());
    }
    let new = of([ExecutionModel::TaskEXT, ExecutionModel::MeshEXT]).or_missing()?;
    let old = of([ExecutionModel::TaskNV, ExecutionModel::MeshNV]).or_missing()?;
    let message =
        format!("one module cannot have both a `{}` and a `{}` entry point", old.model, new.model);
    let error = cx
        .error(code::ENTRY_POINT, old.inst.required(0)?, message)
        .related(new.inst, "the other one");
    error.vuid(standalone!("MeshEXT-07102")).emit_and_stop()
}

fn has_entry_point(cx: &Cx<'_>) -> Checked {
    let is_declared =
        [Op::EntryPoint, Op::ConditionalEntryPointINTEL].iter().any(|&op| !cx.all(op).is_empty());
    if is_declared
        || cx.has(Capability::Linkage)
        || cx.has(Capability::GraphARM)
        || cx.features.is_incomplete
    {
        return Ok(());
    }
    if has_unknown_opcode(cx) {
        return Ok(());
    }
    let model = cx.all(Op::MemoryModel).first().or_missing()?;
    let error = cx.error(code::ENTRY_POINT, model, "the module has no `OpEntryPoint`");
    error
        .help(
            "declare one after this line, or declare the capability `Linkage` if this is a library",
        )
        .emit_and_stop()
}

/// `variables` are those of an entry point in one storage class, each with the place that names it.
fn at_most_one<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    class: StorageClass,
    vuid: &'static str,
    mut variables: impl Iterator<Item = (&'a Inst, Place)>,
) -> Checked {
    let Some((first, _)) = variables.next() else { return Ok(()) };
    let Some((second, place)) = variables.next() else { return Ok(()) };
    let message = format!(
        "\"{}\" has both {} and {} in `{class}`, but an entry point can have only one",
        entry.name,
        cx.show(first.result_id()?),
        cx.show(second.result_id()?)
    );
    cx.error(code::INTERFACE_LIST, place, message)
        .vuid(vuid)
        .related(first.name_place(), "the first")
        .related(second.name_place(), "the second")
        .emit_and_stop()
}
