//! The decorations that a variable needs for its storage class: blocks and bindings.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::{Db, Module, ModuleId};

use super::entry_points::{Listed, listed_variables};
use super::stage_sets::is_stage_io;
use crate::rules::decorations::wording::missing_decoration;
use crate::rules::prelude::*;
use crate::rules::types::contents::inner_block;

const VARIABLES: &[Op] = &[Op::Variable, Op::UntypedVariableKHR];

pub(super) const RULES: &[Rule] = &[
    check(VARIABLES, needs_block),
    check(VARIABLES, needs_binding),
    check(VARIABLES, invariant_members),
    check(&[Op::UntypedVariableKHR], untyped_workgroup),
    check(&[Op::EntryPoint], workgroup_blocks),
];

fn needs_block<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let class = inst.variable_class().or_missing()?;
    let is_buffer = matches!(
        class,
        StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant
    );
    if !cx.is_vulkan() || !is_buffer {
        return Ok(());
    }
    let ty = cx.variable_type(inst).or_poisoned()?.unarrayed().or_poisoned()?;
    if !ty.is_struct() {
        return Ok(());
    }
    let vuid = if class == StorageClass::Uniform {
        standalone!("Uniform-06676")
    } else {
        standalone!("PushConstant-06675")
    };
    let error = match ty.block_kind() {
        None => missing_decoration(cx, ty.inst, None, "Block", format_args!("to be in `{class}`"))?
            .tolerated_if(inner_block(ty).is_some(), departures::NESTED_BLOCKS)
            .remedy(Remedy::Decorate(ty.id(), None, "Block".into())),
        Some(Decoration::BufferBlock) if class != StorageClass::Uniform => {
            let message = format!("{} is in `{class}`, so it must be a `Block`", cx.show(ty.id()));
            let found = cx.decoration(ty.id(), Decoration::BufferBlock).or_missing()?;
            cx.error(code::DECORATION_CONFLICT, found.arg, message)
                .remedy(Remedy::Replace("Block".into()))
                .related(ty.inst.name_place(), "the struct")
        }
        Some(_) => return Ok(()),
    };
    error.vuid(vuid).related(inst.name_place(), "this variable holds it").emit_and_stop()
}

/// The rule by which a variable in a storage class needs a set and a binding, if it does.
fn binding_vuid(class: StorageClass) -> Option<&'static str> {
    match class {
        StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant => {
            Some(standalone!("UniformConstant-06677"))
        }
        StorageClass::TileAttachmentQCOM => Some(standalone!("TileAttachmentQCOM-10695")),
        _ => None,
    }
}

/// For each resource that lacks a binding, one that no other has or gets, in any set.
#[salsa::tracked]
fn free_bindings(db: &dyn Db, module: ModuleId) -> FxHashMap<Id, u32> {
    let module = Module::new(db, module);
    let stated = module.decorating(Decoration::Binding).iter().filter_map(Decorated::of);
    let taken: FxHashSet<u32> = stated.filter_map(Decorated::word).collect();
    let mut unbound = Vec::new();
    for variable in module.global_variables() {
        if variable.variable_class().and_then(binding_vuid).is_some()
            && let Some(id) = variable.result()
            && !module.has_decoration(id, Decoration::Binding)
        {
            unbound.push(id);
        }
    }
    let free = (0..).filter(|binding| !taken.contains(binding));
    unbound.into_iter().zip(free).collect()
}

fn is_used(cx: &Cx<'_>, variable: Id) -> bool {
    let mut used = cx.entry_points().flat_map(|entry| cx.call_graph().used_globals(entry.function));
    used.any(|global| global.id == variable)
}

fn needs_binding<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let id = inst.result_id()?;
    // Legalization removes the resources that no entry point uses.
    if !cx.is_vulkan() || (cx.options.before_hlsl_legalization && !is_used(cx, id)) {
        return Ok(());
    }
    let class = inst.variable_class().or_missing()?;
    let Some(vuid) = binding_vuid(class) else { return Ok(()) };
    let is_heap = |found: Decorated<'_>| {
        matches!(found.get(), Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT))
    };
    if inst.op() == Op::UntypedVariableKHR
        && cx.decoration(id, Decoration::BuiltIn).is_some_and(is_heap)
    {
        return Ok(());
    }
    for needed in [Decoration::DescriptorSet, Decoration::Binding] {
        if cx.has_decoration(id, needed) {
            continue;
        }
        let why = format_args!("to be in `{class}`");
        let error = missing_decoration(cx, inst, None, &needed.to_string(), why)?;
        let number = match needed {
            Decoration::Binding => free_bindings(cx.db(), cx.id()).get(&id).copied().unwrap_or(0),
            _ => 0,
        };
        error.vuid(vuid).remedy(Remedy::Decorate(id, None, format!("{needed} {number}"))).emit();
    }
    Ok(())
}

/// Vulkan asks this of every untyped variable, and SPIR-V of those that an entry point lists.
fn untyped_workgroup<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let class = inst.variable_class().or_missing()?;
    if class != StorageClass::Workgroup || !cx.is_vulkan() {
        return Ok(());
    }
    let ty = cx.variable_type(inst).or_poisoned()?;
    if ty.unarrayed().or_poisoned()?.is_block() {
        return Ok(());
    }
    not_a_block(cx, inst)
}

fn not_a_block(cx: &Cx<'_>, untyped: &Inst) -> Checked {
    let message = format!(
        "{} is untyped, so in a shader's `Workgroup` its data must be a `Block`",
        cx.show(untyped.result_id()?)
    );
    cx.error(code::MISSING_DECORATION, untyped.required(1)?, message)
        .vuid(standalone!("None-10684"))
        .emit_and_stop()
}

fn invariant_members<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let class = inst.variable_class().or_missing()?;
    if !cx.is_vulkan() || is_stage_io(class) {
        return Ok(());
    }
    let ty = cx.variable_type(inst).or_poisoned()?;
    if !ty.is_struct() || cx.decorating(Decoration::Invariant).is_empty() {
        return Ok(());
    }
    let invariant = cx.decorations(ty.id()).find(|found| found.decoration == Decoration::Invariant);
    let Some(found) = invariant else { return Ok(()) };
    let message = format!(
        "`Invariant` is for `Input` and `Output`, but {} holds it in `{class}`",
        cx.show(inst.result_id()?)
    );
    let error = cx
        .error(code::DECORATION_TARGET, found.arg, message)
        .related(inst.name_place(), "the variable");
    error.vuid(standalone!("Invariant-04677")).emit_and_stop()
}

/// Blocks in `Workgroup` are views of the same memory, so they cannot be mixed with other
/// variables.
fn workgroup_blocks<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.since(4) {
        return Ok(());
    }
    let entry = cx.entry_point(inst)?;
    let function = cx.def(entry.function).or_poisoned()?.name_place();
    let mut blocks = Vec::new();
    let mut first_other = None;
    for listed in listed_variables(entry).filter(|listed| listed.class == StorageClass::Workgroup) {
        let Some(ty) = cx.variable_type(listed.def) else { continue };
        if ty.block_kind() == Some(Decoration::Block) {
            blocks.push(listed);
            continue;
        }
        first_other = first_other.or(Some(listed));
        if listed.def.op() != Op::Variable && cx.has(Capability::Shader) {
            not_a_block(cx, listed.def).keep_going();
        }
    }

    let Some(block) = blocks.first() else { return Ok(()) };
    let needed = [Capability::WorkgroupMemoryExplicitLayoutKHR];
    let class = block.def.required(0)?;
    if let Some(error) = cx.capability_error(&needed, class, "a block in `Workgroup`") {
        return error.related(function, "this entry point lists it").emit_and_stop();
    }
    if cx.has(Capability::UntypedPointersKHR) {
        return Ok(());
    }
    if let Some(other) = first_other {
        let message = format!(
            "{} is not a block, but shares `Workgroup` with the block {}",
            cx.show(other.id),
            cx.show(block.id)
        );
        return cx
            .error(code::INTERFACE_LIST, other.arg, message)
            .defined(other.arg)
            .defined(block.arg)
            .related(function, "the entry point")
            .emit_and_stop();
    }
    if blocks.len() > 1 {
        all_aliased(cx, &blocks, function)?;
    }
    Ok(())
}

fn all_aliased<'a>(cx: &Cx<'a>, blocks: &[Listed<'a>], function: Place) -> Checked {
    for block in blocks {
        if !cx.has_decoration(block.id, Decoration::Aliased) {
            let why = "since it overlaps another block in `Workgroup`";
            missing_decoration(cx, block.def, None, "Aliased", why)?
                .remedy(Remedy::Decorate(block.id, None, "Aliased".into()))
                .related(function, "this entry point lists both")
                .emit();
        }
    }
    Ok(())
}
