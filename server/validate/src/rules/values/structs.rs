//! The declarations of structs.

use rustc_hash::FxHashMap;

use super::types::{RUNTIME_ARRAY, part};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::TypeStruct], struct_members), check(&[Op::TypeStruct], struct_limits)];

/// How bad it is for a Vulkan struct to hold a type, if it may not.
fn opacity(cx: &Cx<'_>, ty: Ty<'_>) -> Option<Severity> {
    use Op as O;
    let has_handles = || cx.has(Capability::BindlessTextureNV);
    let has_heaps = || cx.has(Capability::DescriptorHeapEXT);
    match ty.op() {
        O::TypeImage | O::TypeSampler | O::TypeSampledImage if has_handles() => None,
        O::TypeImage | O::TypeSampler | O::TypeAccelerationStructureKHR if has_heaps() => None,
        O::TypeImage | O::TypeSampler | O::TypeSampledImage | O::TypeOpaque => {
            Some(Severity::Error)
        }
        O::TypeAccelerationStructureKHR
        | O::TypeRayQueryKHR
        | O::TypeHitObjectNV
        | O::TypeHitObjectEXT => Some(Severity::Warning),
        _ => None,
    }
}

/// What a type holds at any depth.
#[derive(Clone, Copy, Default)]
struct Nesting {
    /// How many structs lie within each other, itself included.
    depth: u32,
    block: Option<Id>,
}

fn nesting<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> Nesting {
    if !ty.is_struct() && !ty.is_array() {
        return Nesting::default();
    }
    cx.memo(|memo: &mut FxHashMap<Id, Nesting>| {
        ty.fold(memo, |ty, memo| {
            let parts = || ty.parts().map(|part| memo[&part.id()]);
            let own = ty.is_block().then(|| ty.id());
            let depth = if ty.is_struct() {
                parts().map(|part| part.depth).max().unwrap_or(0) + 1
            } else {
                0
            };
            Nesting { depth, block: own.or_else(|| parts().find_map(|part| part.block)) }
        })
    })
}

fn struct_members<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let is_block = Ty::new(cx.module, inst)?.is_block();
    let last = inst.args_from(0).next_back()?;
    inst.args_from(0).for_each(|member| _ = struct_member(cx, member, is_block, member == last));
    Some(())
}

fn struct_member<'a>(cx: &Cx<'a>, arg: Arg<'_>, in_block: bool, is_last: bool) -> Option<()> {
    let ty = part(cx, arg)?;
    let refuse =
        |why: &str| cx.error(code::MEMBER_TYPE, arg, format!("{} {why}", cx.show_arg(arg)));
    if ty.is_struct()
        && cx.decorations(ty.id()).any(|found| found.decoration == Decoration::BuiltIn)
    {
        return refuse("has built-in members, so it cannot be a member of another struct")
            .defined(arg)
            .stop();
    }
    if in_block && let Some(inner) = nesting(cx, ty).block {
        let verb = if inner == ty.id() {
            "is a block".into()
        } else {
            format!("holds the block {}", cx.show(inner))
        };
        return refuse(&format!("{verb}, so it cannot be a member of another block"))
            .defined(arg)
            .stop();
    }
    if !cx.is_vulkan() {
        return Some(());
    }
    if ty.op() == Op::TypeRuntimeArray && !is_last {
        return refuse("is a runtime array, so it must be the last member")
            .vuid(RUNTIME_ARRAY)
            .stop();
    }
    if ty.op() == Op::TypeRuntimeArray && !in_block {
        return refuse(
            "is a runtime array, so this struct needs the decoration `Block` or `BufferBlock`",
        )
        .remedy(Remedy::Decorate(arg.inst().result()?, None, "Block".into()))
        .vuid(RUNTIME_ARRAY)
        .stop();
    }
    // A struct further in has had its own turn.
    let inner = std::iter::successors(Some(ty), |outer| {
        outer.element().or(outer.pointee()).filter(|inner| inner.inst.key() < outer.inst.key())
    })
    .last()?;
    let severity = opacity(cx, inner).filter(|_| !cx.options.before_hlsl_legalization)?;
    let vuid = match cx.has(Capability::DescriptorHeapEXT) {
        true => "VUID-StandaloneSpirv-DescriptorHeapEXT-11482",
        false => "VUID-StandaloneSpirv-None-04667",
    };
    let verb = if inner == ty { "is" } else { "leads to" };
    refuse(&format!("{verb} the opaque type {inner}, which a struct cannot contain"))
        .severity(severity)
        .vuid(vuid)
        .stop()
}

fn struct_limits<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let limits = &cx.options.limits;
    let ty = cx.ty(inst.result()?)?;
    let members = ty.members().len();
    let most = limits.struct_members;
    ensure!(
        cx,
        members <= most as usize,
        code::LIMIT,
        inst.name_place(),
        "this struct has {members} members, but the limit is {most} (`--max-struct-members`)"
    );
    // Those further out are too deep for the same reason.
    let depth = nesting(cx, ty).depth;
    let most = limits.struct_depth;
    ensure!(
        cx,
        depth.checked_sub(1) != Some(most),
        code::LIMIT,
        inst.name_place(),
        "structs are nested {depth} deep here, but the limit is {most} (`--max-struct-depth`)"
    );
    Some(())
}
