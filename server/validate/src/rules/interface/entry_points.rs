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
    let has_parameters = signature.op() == Op::TypeFunction && signature.arg(1).is_some();
    let fault = if !result.is_void() {
        format!("returns {result}, but an entry point returns void")
    } else if has_parameters && entry.model != ExecutionModel::Kernel {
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
        let earlier = seen.insert(arg.id(), arg);
        let Some(class) = def.variable_class() else {
            cx.wrong_kind(arg, "a global variable").emit();
            continue;
        };
        if class == StorageClass::Function {
            refuse("is a local variable, and no interface has those").defined(arg).emit();
        } else if !cx.since(4) && !is_stage_io(class) {
            let fault = format!(
                "is in `{class}`, but before SPIR-V 1.4 only `Input` and `Output` are listed"
            );
            refuse(&fault).by_version().defined(arg).emit();
        } else if cx.since(4)
            && let Some(first) = earlier
        {
            refuse("is listed twice").by_version().related(first, "first here").defined(arg).emit();
        }
    }
    Ok(())
}

fn unlisted<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    let name = inst.required(2)?;
    let mut listed = FxHashSet::default();
    for arg in entry.interface() {
        // An undefined id stops the rule, since it is most likely the missing one, misspelt.
        listed.insert(cx.definition(arg)?.result_id()?);
    }
    for global in used_globals(cx, entry) {
        if listed.contains(&global.id) {
            continue;
        }
        let Some(def) = cx.def(global.id) else { continue };
        let Some(class) = def.variable_class() else { continue };
        if !is_stage_io(class) && !cx.since(4) {
            continue;
        }
        let message = format!(
            "\"{}\" uses {}, but its interface does not list it",
            entry.name,
            cx.show(global.id)
        );
        let mut error = cx.error(code::MISSING_INTERFACE, name, message);
        if !is_stage_io(class) {
            error = error.by_version();
        }
        error
            .declared(def)
            .related(global.place, "and used here")
            .remedy(Remedy::Interface(inst.key(), global.id))
            .emit();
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
            let variables = listed.map(|listed| (listed.def, listed.arg.into()));
            at_most_one(cx, entry, class, vuid, variables).keep_going();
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
    for call in cx.call_graph().recursive_calls(entry.function) {
        // A call of an entry point has an error of its own.
        if call.id == entry.function {
            continue;
        }
        let message = format!(
            "this call of {} is recursive, and an entry point reaches it",
            cx.show(call.id)
        );
        cx.error(code::RECURSION, call.place, message)
            .vuid(standalone!("None-04634"))
            .tolerated_if(!cx.is_vulkan(), departures::RECURSION)
            .maybe_related(cx.def(entry.function).map(Inst::name_place), "the entry point")
            .emit();
    }
    Ok(())
}

fn call<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let callee = inst.required(0)?;
    let notes = cx.notes(callee.required_id()?);
    let Some(entry) = notes.iter().find(|note| note.op() == Op::EntryPoint) else { return Ok(()) };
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
    one_mesh_extension(cx)
}

/// A module has the task and mesh stages of NVIDIA's extension or of the multi-vendor one.
fn one_mesh_extension(cx: &Cx<'_>) -> Checked {
    let first_of =
        |models: [ExecutionModel; 2]| cx.entry_points().find(|entry| models.contains(&entry.model));
    let Some(new) = first_of([ExecutionModel::TaskEXT, ExecutionModel::MeshEXT]) else {
        return Ok(());
    };
    let Some(old) = first_of([ExecutionModel::TaskNV, ExecutionModel::MeshNV]) else {
        return Ok(());
    };
    let message =
        format!("one module cannot have both a `{}` and a `{}` entry point", old.model, new.model);
    let error = cx
        .error(code::ENTRY_POINT, old.inst.required(0)?, message)
        .related(new.inst, "the other one");
    error.vuid(standalone!("MeshEXT-07102")).emit_and_stop()
}

fn has_entry_point(cx: &Cx<'_>) -> Checked {
    let is_declared =
        !cx.all(Op::EntryPoint).is_empty() || !cx.all(Op::ConditionalEntryPointINTEL).is_empty();
    if is_declared || cx.has_any(&[Capability::Linkage, Capability::GraphARM]) {
        return Ok(());
    }
    if cx.features.is_incomplete || has_unknown_opcode(cx) {
        return Err(Stop::Poisoned);
    }
    let model = cx.all(Op::MemoryModel).first().or_missing()?;
    let help =
        "declare one after this line, or declare the capability `Linkage` if this is a library";
    cx.error(code::ENTRY_POINT, model, "the module has no `OpEntryPoint`")
        .help(help)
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
