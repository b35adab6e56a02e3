//! The declarations of structs.

use rustc_hash::FxHashMap;

use super::declarations::{RUNTIME_ARRAY_VUID, contained_type};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::TypeStruct], struct_members), check(&[Op::TypeStruct], struct_limits)];

/// What a type holds at any depth.
#[derive(Clone, Copy, Default)]
struct Nesting {
    /// How many structs lie within each other, itself included.
    depth: u32,
    /// The first block among itself and its parts.
    block: Option<Id>,
}

impl Nesting {
    /// What a type holds, given what each of its parts does.
    fn from_parts(ty: Ty<'_>, known: &FxHashMap<Id, Nesting>) -> Nesting {
        let mut deepest = 0;
        let mut block = None;
        for part in ty.parts() {
            let inner = known[&part.id()];
            deepest = deepest.max(inner.depth);
            block = block.or(inner.block);
        }
        if ty.is_block() {
            block = Some(ty.id());
        }
        let depth = if ty.is_struct() { deepest + 1 } else { 0 };
        Nesting { depth, block }
    }
}

fn nesting<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> Nesting {
    if !ty.is_struct() && !ty.is_array() {
        return Nesting::default();
    }
    cx.memo(|memo| ty.fold(memo, Nesting::from_parts))
}

fn struct_members<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let is_block = cx.as_type(inst)?.is_block();
    let last = inst.args_from(0).next_back().or_missing()?;
    for member in inst.args_from(0) {
        struct_member(cx, member, is_block, member == last).keep_going();
    }
    Ok(())
}

fn struct_member<'a>(cx: &Cx<'a>, arg: Arg<'_>, in_block: bool, is_last: bool) -> Checked {
    let ty = contained_type(cx, arg)?;
    let refuse = |why: &str| member_error(cx, arg, why);
    if ty.is_struct()
        && cx.decorations(ty.id()).any(|found| found.decoration == Decoration::BuiltIn)
    {
        return refuse("has built-in members, so it cannot be a member of another struct")
            .defined(arg)
            .emit_and_stop();
    }
    if in_block && let Some(inner) = nesting(cx, ty).block {
        let verb = if inner == ty.id() {
            "is a block".into()
        } else {
            format!("holds the block {}", cx.show(inner))
        };
        return refuse(&format!("{verb}, so it cannot be a member of another block"))
            .defined(arg)
            .emit_and_stop();
    }
    if !cx.is_vulkan() {
        return Ok(());
    }
    if ty.op() == Op::TypeRuntimeArray && !is_last {
        return refuse("is a runtime array, so it must be the last member")
            .vuid(RUNTIME_ARRAY_VUID)
            .emit_and_stop();
    }
    if ty.op() == Op::TypeRuntimeArray && !in_block {
        let why =
            "is a runtime array, so this struct needs the decoration `Block` or `BufferBlock`";
        let remedy = Remedy::Decorate(arg.inst().result_id()?, None, "Block".into());
        return refuse(why).remedy(remedy).vuid(RUNTIME_ARRAY_VUID).emit_and_stop();
    }
    opaque_member(cx, arg, ty)
}

/// The error that a member's type cannot stand there. `why` follows the type's name.
fn member_error<'c, 'a>(cx: &'c Cx<'a>, arg: Arg<'_>, why: &str) -> Draft<'c, 'a> {
    cx.error(code::MEMBER_TYPE, arg, format!("{} {why}", cx.show_arg(arg)))
}

/// Refuses a member that is opaque, or an array of or a pointer to what is opaque.
fn opaque_member<'a>(cx: &Cx<'a>, arg: Arg<'_>, ty: Ty<'a>) -> Checked {
    // The walk ends at a struct, whose members are checked at its own declaration.
    let mut inner = ty;
    while let Some(next) = inner.element().or(inner.pointee())
        && next.inst.key() < inner.inst.key()
    {
        inner = next;
    }
    if !is_opaque(cx, inner) || cx.options.before_hlsl_legalization {
        return Ok(());
    }
    let is_checked = matches!(
        inner.op(),
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeOpaque
    );
    let vuid = if cx.has(Capability::DescriptorHeapEXT) {
        standalone!("DescriptorHeapEXT-11482")
    } else {
        standalone!("None-04667")
    };
    let verb = if inner == ty { "is" } else { "leads to" };
    member_error(cx, arg, &format!("{verb} the opaque type {inner}, which a struct cannot contain"))
        .tolerated_if(!is_checked, departures::OPAQUE_MEMBERS)
        .vuid(vuid)
        .emit_and_stop()
}

fn struct_limits<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let limits = &cx.options.limits;
    let ty = cx.ty(inst.result_id()?).or_poisoned()?;
    let members = ty.members().len();
    let most = limits.struct_members;
    if members > most as usize {
        let message = format!(
            "this struct has {members} members, but the limit is {most} (`--max-struct-members`)"
        );
        return cx.error(code::LIMIT, inst.name_place(), message).emit_and_stop();
    }
    // Only the first struct past the limit is reported: those around it are the same mistake.
    let depth = nesting(cx, ty).depth;
    let most = limits.struct_depth;
    if u64::from(depth) == u64::from(most) + 1 {
        let message = format!(
            "structs are nested {depth} deep here, but the limit is {most} (`--max-struct-depth`)"
        );
        return cx.error(code::LIMIT, inst.name_place(), message).emit_and_stop();
    }
    Ok(())
}

/// Whether Vulkan forbids a type in a struct.
fn is_opaque(cx: &Cx<'_>, ty: Ty<'_>) -> bool {
    let has_handles = || cx.has(Capability::BindlessTextureNV);
    let has_heaps = || cx.has(Capability::DescriptorHeapEXT);
    match ty.op() {
        Op::TypeImage | Op::TypeSampler => !has_handles() && !has_heaps(),
        Op::TypeSampledImage => !has_handles(),
        Op::TypeAccelerationStructureKHR => !has_heaps(),
        Op::TypeOpaque | Op::TypeRayQueryKHR | Op::TypeHitObjectNV | Op::TypeHitObjectEXT => true,
        _ => false,
    }
}
