//! The decorations that a variable needs for its storage class: blocks and bindings.

use rustc_hash::FxHashSet;

use super::entry_points::{Listed, listed_variables};
use super::stage_sets::is_stage_io;
use crate::rules::decorations::wording::missing_decoration;
use crate::rules::prelude::*;
use crate::rules::types::contents::inner_block;

const VARIABLES: &[Op] = &[Op::Variable, Op::UntypedVariableKHR];

pub(super) const RULES: &[Rule] = &[
    check(VARIABLES, is_block),
    check(VARIABLES, is_bound),
    check(VARIABLES, invariant_members),
    check(&[Op::UntypedVariableKHR], untyped_workgroup),
    check(&[Op::EntryPoint], workgroup_blocks),
];

fn is_block<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let class = inst.variable_class().or_missing()?;
    if !cx.is_vulkan()
        || !matches!(
            class,
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant
        )
    {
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
            cx.error(
                code::DECORATION_CONFLICT,
                cx.decoration(ty.id(), Decoration::BufferBlock).or_missing()?.arg,
                message,
            )
            .remedy(Remedy::Replace("Block".into()))
            .related(ty.inst.name_place(), "the struct")
        }
        Some(_) => return Ok(()),
    };
    error.vuid(vuid).related(inst.name_place(), "this variable holds it").emit_and_stop()
}

/// A binding that no variable has, in any set. Each variable that lacks one gets another.
fn free_binding(cx: &Cx<'_>) -> u32 {
    #[derive(Default)]
    struct Taken(Option<FxHashSet<u32>>, u32);
    cx.memo(|Taken(taken, next): &mut Taken| {
        let all = || {
            cx.decorating(Decoration::Binding)
                .iter()
                .filter_map(|inst| Decorated::of(inst)?.word())
                .collect()
        };
        while !taken.get_or_insert_with(all).insert(*next) {
            *next += 1;
        }
        *next
    })
}

fn is_bound<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let id = inst.result_id()?;
    if !cx.is_vulkan() || cx.options.before_hlsl_legalization {
        return Ok(());
    }
    let class = inst.variable_class().or_missing()?;
    let vuid = match class {
        StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant => {
            standalone!("UniformConstant-06677")
        }
        StorageClass::TileAttachmentQCOM => standalone!("TileAttachmentQCOM-10695"),
        _ => return Ok(()),
    };
    let is_heap = |found: Decorated<'_>| {
        matches!(found.get(), Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT))
    };
    if inst.op() == Op::UntypedVariableKHR
        && cx.decoration(id, Decoration::BuiltIn).is_some_and(is_heap)
    {
        return Ok(());
    }
    for needed in [Decoration::DescriptorSet, Decoration::Binding]
        .into_iter()
        .filter(|&needed| !cx.has_decoration(id, needed))
    {
        let error = missing_decoration(
            cx,
            inst,
            None,
            &needed.to_string(),
            format_args!("to be in `{class}`"),
        )?;
        let number = if needed == Decoration::Binding { free_binding(cx) } else { 0 };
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
    if cx.variable_type(inst).or_poisoned()?.unarrayed().or_poisoned()?.block_kind().is_some() {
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
    let Some(found) =
        cx.decorations(ty.id()).find(|found| found.decoration == Decoration::Invariant)
    else {
        return Ok(());
    };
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
    let shared = listed_variables(entry).filter(|listed| listed.class == StorageClass::Workgroup);
    let shared = shared.filter_map(|listed| {
        Some((listed, cx.variable_type(listed.def)?.block_kind() == Some(Decoration::Block)))
    });
    let (blocks, others): (Vec<(Listed<'a>, bool)>, Vec<_>) =
        shared.partition(|&(_, is_block)| is_block);
    for (untyped, _) in others
        .iter()
        .filter(|(other, _)| other.def.op() != Op::Variable && cx.has(Capability::Shader))
    {
        not_a_block(cx, untyped.def).keep_going();
    }
    let (block, _) = blocks.first().or_missing()?;
    if let Some(error) = cx.capability_error(
        &[Capability::WorkgroupMemoryExplicitLayoutKHR],
        block.def.required(0)?,
        "a block in `Workgroup`",
    ) {
        return error.related(function, "this entry point lists it").emit_and_stop();
    }
    if cx.has(Capability::UntypedPointersKHR) {
        return Ok(());
    }
    if let Some((other, _)) = others.first() {
        let message = format!(
            "{} is not a block, but shares `Workgroup` with the block {}",
            cx.show(other.id),
            cx.show(block.id)
        );
        let error = cx
            .error(code::INTERFACE_LIST, other.arg, message)
            .defined(other.arg)
            .defined(block.arg);
        return error.related(function, "the entry point").emit_and_stop();
    }
    for (block, _) in blocks
        .iter()
        .filter(|(block, _)| blocks.len() > 1 && !cx.has_decoration(block.id, Decoration::Aliased))
    {
        missing_decoration(
            cx,
            block.def,
            None,
            "Aliased",
            "since it overlaps another block in `Workgroup`",
        )?
        .remedy(Remedy::Decorate(block.id, None, "Aliased".into()))
        .related(function, "this entry point lists both")
        .emit();
    }
    Ok(())
}
