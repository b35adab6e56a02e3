//! The decorations that a variable needs for its storage class: blocks and bindings.

use rustc_hash::FxHashSet;
use spvasm_grammar::{Decoration as D, StorageClass as S};

use super::decorations::inner_block;
use super::entry::{Listed, variables};
use super::{is_stage_io, missing};
use crate::rules::prelude::*;

const VARIABLES: &[Op] = &[Op::Variable, Op::UntypedVariableKHR];

pub(super) const RULES: &[Rule] = &[
    check(VARIABLES, is_block),
    check(VARIABLES, is_bound),
    check(VARIABLES, invariant_members),
    check(&[Op::UntypedVariableKHR], untyped_workgroup),
    check(&[Op::EntryPoint], workgroup_blocks),
];

fn is_block<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let class = inst.variable_class().filter(|&class| {
        cx.is_vulkan() && matches!(class, S::Uniform | S::StorageBuffer | S::PushConstant)
    })?;
    let ty = cx.variable_type(inst)?.unarrayed().filter(|ty| ty.is_struct())?;
    let vuid = if class == S::Uniform {
        "VUID-StandaloneSpirv-Uniform-06676"
    } else {
        "VUID-StandaloneSpirv-PushConstant-06675"
    };
    let error = match ty.block_kind() {
        None => missing(cx, ty.inst, None, "Block", format_args!("to be in `{class}`"))?
            .severity(if inner_block(ty).is_some() { Severity::Warning } else { Severity::Error })
            .remedy(Remedy::Decorate(ty.id(), None, "Block".into())),
        Some(D::BufferBlock) if class != S::Uniform => {
            let message = format!("{} is in `{class}`, so it must be a `Block`", cx.show(ty.id()));
            cx.error(
                code::DECORATION_CONFLICT,
                cx.decoration(ty.id(), D::BufferBlock)?.arg,
                message,
            )
            .remedy(Remedy::Replace("Block".into()))
            .related(ty.inst.name_place(), "the struct")
        }
        Some(_) => return Some(()),
    };
    error.vuid(vuid).related(inst.name_place(), "this variable holds it").stop()
}

/// A binding that no variable has, in any set. Each variable that lacks one gets another.
fn free_binding(cx: &Cx<'_>) -> u32 {
    #[derive(Default)]
    struct Taken(Option<FxHashSet<u32>>, u32);
    cx.memo(|Taken(taken, next): &mut Taken| {
        let all = || {
            cx.decorating(D::Binding)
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

fn is_bound<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let id = inst.result()?;
    let class =
        inst.variable_class().filter(|_| cx.is_vulkan() && !cx.options.before_hlsl_legalization)?;
    let vuid = match class {
        S::Uniform | S::StorageBuffer | S::UniformConstant => {
            "VUID-StandaloneSpirv-UniformConstant-06677"
        }
        S::TileAttachmentQCOM => "VUID-StandaloneSpirv-TileAttachmentQCOM-10695",
        _ => return Some(()),
    };
    let is_heap = |found: Decorated<'_>| {
        matches!(found.get(), Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT))
    };
    if inst.op() == Op::UntypedVariableKHR && cx.decoration(id, D::BuiltIn).is_some_and(is_heap) {
        return Some(());
    }
    for needed in
        [D::DescriptorSet, D::Binding].into_iter().filter(|&needed| !cx.has_decoration(id, needed))
    {
        let error =
            missing(cx, inst, None, &needed.to_string(), format_args!("to be in `{class}`"))?;
        let number = if needed == D::Binding { free_binding(cx) } else { 0 };
        error.vuid(vuid).remedy(Remedy::Decorate(id, None, format!("{needed} {number}")));
    }
    Some(())
}

/// Vulkan asks this of every untyped variable, and SPIR-V of those that an entry point lists.
fn untyped_workgroup<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    inst.variable_class().filter(|&class| class == S::Workgroup && cx.is_vulkan())?;
    cx.variable_type(inst)?.unarrayed()?.block_kind().is_none().then(|| not_a_block(cx, inst))?
}

fn not_a_block(cx: &Cx<'_>, untyped: &Inst) -> Option<()> {
    let message = format!(
        "{} is untyped, so in a shader's `Workgroup` its data must be a `Block`",
        cx.show(untyped.result()?)
    );
    cx.error(code::MISSING_DECORATION, untyped.arg(1)?, message)
        .vuid("VUID-StandaloneSpirv-None-10684")
        .stop()
}

fn invariant_members<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let class = inst.variable_class().filter(|&class| cx.is_vulkan() && !is_stage_io(class))?;
    let ty = cx
        .variable_type(inst)
        .filter(|ty| ty.is_struct() && !cx.decorating(D::Invariant).is_empty())?;
    let found = cx.decorations(ty.id()).find(|found| found.decoration == D::Invariant)?;
    let message = format!(
        "`Invariant` is for `Input` and `Output`, but {} holds it in `{class}`",
        cx.show(inst.result()?)
    );
    let error = cx
        .error(code::DECORATION_TARGET, found.arg, message)
        .related(inst.name_place(), "the variable");
    error.vuid("VUID-StandaloneSpirv-Invariant-04677").stop()
}

/// Blocks in `Workgroup` are views of the same memory, so they cannot be mixed with other variables.
fn workgroup_blocks<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let entry = EntryPoint::new(cx.module, inst).filter(|_| cx.since(4))?;
    let function = cx.def(entry.function)?.name_place();
    let shared = variables(entry).filter(|listed| listed.class == S::Workgroup);
    let shared = shared.filter_map(|listed| {
        Some((listed, cx.variable_type(listed.def)?.block_kind() == Some(D::Block)))
    });
    let (blocks, others): (Vec<(Listed<'a>, bool)>, Vec<_>) =
        shared.partition(|&(_, is_block)| is_block);
    for (untyped, _) in others
        .iter()
        .filter(|(other, _)| other.def.op() != Op::Variable && cx.has(Capability::Shader))
    {
        not_a_block(cx, untyped.def);
    }
    let (block, _) = blocks.first()?;
    if let Some(error) = cx.lacks(
        &[Capability::WorkgroupMemoryExplicitLayoutKHR],
        block.def.arg(0)?,
        "a block in `Workgroup`",
    ) {
        return error.related(function, "this entry point lists it").stop();
    }
    if cx.has(Capability::UntypedPointersKHR) {
        return Some(());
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
        return error.related(function, "the entry point").stop();
    }
    for (block, _) in blocks
        .iter()
        .filter(|(block, _)| blocks.len() > 1 && !cx.has_decoration(block.id, D::Aliased))
    {
        missing(cx, block.def, None, "Aliased", "since it overlaps another block in `Workgroup`")?
            .remedy(Remedy::Decorate(block.id, None, "Aliased".into()))
            .related(function, "this entry point lists both");
    }
    Some(())
}
