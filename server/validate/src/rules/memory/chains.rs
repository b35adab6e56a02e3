//! Access chains, and the length of a runtime array.

use rustc_hash::FxHashMap;
use spvasm_semantics::Chain;

use super::pointers::{TYPED, UNTYPED, base_of, has_logical_pointers, held_by, is_logical};
use crate::rules::prelude::*;
use crate::rules::types::contents::is_block_array;
use crate::rules::undefined::indexes::check_chain_index;

const LENGTH: Pattern = UINT.bits(&[32, 64]);

pub(super) const RULES: &[Rule] = &[
    check(
        &[Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain, Op::InBoundsPtrAccessChain],
        typed_chain,
    ),
    check(&[Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR], untyped_chain),
    check(&[Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR], untyped_chain),
    signature(&[Op::RawAccessChainNV], TYPED, &[SKIP, INT, INT32, INT32]),
    check(&[Op::RawAccessChainNV], raw_chain),
    signature(&[Op::ArrayLength], LENGTH, &[TYPED]),
    signature(&[Op::UntypedArrayLengthKHR], LENGTH, &[SKIP, UNTYPED]),
    check(&[Op::ArrayLength, Op::UntypedArrayLengthKHR], array_length),
];

/// Whether a pointer comes from a chain that reaches `ty`. If its type says otherwise, the chain
/// has the error.
pub(super) fn reaches<'a>(cx: &Cx<'a>, pointer: Arg<'_>, ty: Ty<'a>) -> bool {
    let chain = cx.def_of(pointer).and_then(|def| Chain::of(cx.module, def));
    chain.is_some_and(|chain| chain.path().last() == Some(ty))
}

/// The first pointer type with a storage class and a pointee.
fn find_pointer_type<'a>(cx: &Cx<'a>, class: StorageClass, pointee: Ty<'a>) -> Option<Id> {
    let search = || {
        let mut pointers = cx.all(Op::TypePointer).iter().filter_map(|def| Ty::new(cx.module, def));
        let found =
            pointers.find(|ty| ty.storage() == Some(class) && ty.pointee() == Some(pointee));
        found.map(Ty::id)
    };
    // Without the memo, a type that is wrong in many places would be searched for at each of them.
    cx.memo(|known: &mut FxHashMap<(StorageClass, Id), Option<Id>>| {
        *known.entry((class, pointee.id())).or_insert_with(search)
    })
}

fn typed_chain<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let base = inst.required(0)?;
    let result_arg = inst.result_type_arg()?;
    let result = cx.expect_result(inst, &TYPED)?;
    let pointer = cx.expect(base, &TYPED)?;
    let reached = walk(cx, base, pointer, pointer.pointee().or_poisoned()?)?;
    let class = pointer.storage().or_missing()?;
    if result.pointee().or_poisoned()? != reached || result.storage().or_missing()? != class {
        let needed =
            format!("a pointer in `{class}` to {}, which the indexes reach", cx.show_type(reached));
        let mut error = cx.wrong_type(result_arg, needed).defined(base);
        if let Some(right) = find_pointer_type(cx, class, reached) {
            error = error.remedy(Remedy::ResultType(right));
        }
        return error.emit_and_stop();
    }
    Ok(())
}

fn untyped_chain<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [view_arg, base] = inst.required_args()?;
    let result = cx.expect_result(inst, &UNTYPED)?;
    let view = cx.named_type(view_arg)?;
    if view.is_pointer() {
        return cx.wrong_type(view_arg, "the type that its base points to").emit_and_stop();
    }
    let pointer = cx.expect(base, &POINTER)?;
    let class = pointer.storage().or_missing()?;
    if result.storage().or_missing()? != class {
        return cx
            .wrong_type(inst.result_type_arg()?, format!("a pointer in `{class}`, like its base"))
            .defined(base)
            .emit_and_stop();
    }
    // The elements of an array of blocks are separate buffers, so the array has no bytes of its own
    // to read as another type.
    if let Some(actual) = held_by(cx, base)
        && actual != view
        && (is_block_array(view) || is_block_array(actual))
    {
        let message = format!(
            "an array of blocks cannot be reinterpreted, but {} points to {actual}, not to {view}",
            cx.show_arg(base)
        );
        let is_sized_block_array = |ty: Ty<'_>| ty.op() == Op::TypeArray && is_block_array(ty);
        let is_sized = is_sized_block_array(view) || is_sized_block_array(actual);
        cx.error(code::ACCESS_CHAIN, view_arg, message)
            .tolerated_if(!is_sized, departures::RUNTIME_BLOCK_ARRAY_VIEWS)
            .defined(base)
            .emit();
    }
    walk(cx, base, pointer, view)?;
    Ok(())
}

/// Follows the operands after `base` from `start`, and gives the type that they reach.
fn walk<'a>(cx: &Cx<'a>, base: Arg<'a>, pointer: Ty<'a>, start: Ty<'a>) -> Checked<Ty<'a>> {
    let inst = base.inst();
    let mut indexes = base.following();
    if Chain::has_element(inst.op()) {
        let step = indexes.next().or_missing()?;
        if inst.op() == Op::InBoundsPtrAccessChain {
            cx.leniently(departures::IN_BOUNDS_ELEMENT, || element(cx, step, pointer, start))
                .keep_going();
        } else {
            element(cx, step, pointer, start)?;
        }
    }
    let count = indexes.len();
    let limit = cx.options.limits.access_chain_indexes;
    if count > limit as usize {
        let message = format!("this chain has {count} indexes, but the limit is {limit}");
        return cx.error(code::ACCESS_CHAIN, inst, message).emit_and_stop();
    }
    // An untyped chain names a type before its base.
    let is_untyped = base.position() != Some(0);
    if is_untyped && count == limit as usize {
        let message =
            format!("this chain has {count} indexes and a base, but the limit is {limit}");
        let error = cx.error(code::ACCESS_CHAIN, inst, message);
        return error.tolerated(departures::UNTYPED_BASE_AS_INDEX).emit_and_stop();
    }
    let mut reached = start;
    for index in indexes {
        reached = select_part(cx, base, pointer, reached, index)?;
    }
    Ok(reached)
}

/// The part of `ty` that one index selects, in a chain whose `base` has the type `pointer`.
fn select_part<'a>(
    cx: &Cx<'a>,
    base: Arg<'a>,
    pointer: Ty<'a>,
    ty: Ty<'a>,
    index: Arg<'a>,
) -> Checked<Ty<'a>> {
    let index_type = cx.value(index)?;
    if !index_type.is_int() {
        return cx.wrong_type(index, "an integer scalar").emit_and_stop();
    }
    if ty.is_struct() {
        return member(cx, ty, index);
    }
    if !ty.has_element() || ty.op() == Op::TypeTensorARM {
        let message = format!(
            "the chain has reached {ty}, which has no parts for {} to select",
            cx.show_arg(index)
        );
        return cx.error(code::ACCESS_CHAIN, index, message).defined(base).emit_and_stop();
    }
    if index_type.is_signed()
        && has_logical_pointers(cx)
        && is_logical(pointer)
        && let Some(value) = cx.signed_int_at(index)
        && value < 0
    {
        let message = format!(
            "{} is {value}, but an index into a logical pointer cannot be negative",
            cx.show_arg(index)
        );
        return cx.error(code::ACCESS_CHAIN, index, message).defined(index).emit_and_stop();
    }
    check_chain_index(cx, pointer, ty, index);
    ty.element().or_poisoned()
}

fn member<'a>(cx: &Cx<'a>, ty: Ty<'a>, index: Arg<'a>) -> Checked<Ty<'a>> {
    if !matches!(cx.definition(index)?.op(), Op::Constant | Op::ConstantNull) {
        return cx
            .wrong_kind(index, "an `OpConstant`")
            .related(ty.inst.name_place(), "it selects a member of this")
            .emit_and_stop();
    }
    let value = cx.signed_int_at(index).or_unknown()?;
    let count = ty.count().or_unknown()?;
    if value < 0 || value >= i128::from(count) {
        let members = counted(count as usize, "member");
        let message =
            format!("{} is {value}, but {} has {members}", cx.show_arg(index), cx.show(ty.id()));
        return cx
            .error(code::ACCESS_CHAIN, index, message)
            .related(ty.inst.name_place(), "the struct")
            .emit_and_stop();
    }
    ty.member(value as u64).or_poisoned()
}

/// Vulkan's limits on the base of a chain with an `Element` operand.
fn vulkan_element_base(cx: &Cx<'_>, base: Arg<'_>, class: StorageClass) -> Checked {
    let op = base.inst().op();
    let (needed, vuid) = match class {
        StorageClass::PhysicalStorageBuffer => return Ok(()),
        StorageClass::Workgroup => (Capability::VariablePointers, standalone!("Base-07651")),
        StorageClass::StorageBuffer => {
            (Capability::VariablePointersStorageBuffer, standalone!("Base-07652"))
        }
        _ => {
            let message = format!(
                "`{op}` is for `Workgroup` and storage buffers, but its base is in `{class}`"
            );
            let error = cx.error(code::STORAGE_CLASS, base, message);
            return error.vuid(standalone!("Base-07650")).emit_and_stop();
        }
    };
    let what = format_args!("an `{op}` that takes a pointer into `{class}`");
    match cx.capability_error(&[needed], base, what) {
        Some(error) => error.vuid(vuid).emit_and_stop(),
        None => Ok(()),
    }
}

/// Checks the `Element` operand, which steps from the base to a neighbour in an array.
fn element<'a>(cx: &Cx<'a>, element: Arg<'a>, pointer: Ty<'a>, start: Ty<'a>) -> Checked {
    let inst = element.inst();
    let class = pointer.storage().or_missing()?;
    let base = base_of(inst).or_missing()?;
    cx.expect(element, &INT)?;
    if cx.is_vulkan() {
        vulkan_element_base(cx, base, class)?;
    }
    if start.is_block() && cx.int_at(element).is_some_and(|step| step != 0) {
        let message = format!(
            "{} is a block, which has no neighbours to step to, so this must be 0",
            cx.show(start.id())
        );
        return cx.error(code::ACCESS_CHAIN, element, message).emit_and_stop();
    }
    let is_laid_out = match class {
        StorageClass::Uniform
        | StorageClass::StorageBuffer
        | StorageClass::PhysicalStorageBuffer
        | StorageClass::PushConstant => true,
        StorageClass::Workgroup => cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
        _ => false,
    };
    let has_stride = || {
        cx.has_decoration(pointer.id(), Decoration::ArrayStride)
            || cx.has_decoration(pointer.id(), Decoration::ArrayStrideIdEXT)
    };
    if is_laid_out && cx.has(Capability::Shader) && !has_stride() {
        let message = format!(
            "`{}` steps by the `ArrayStride` of its base's type, but {} has none",
            inst.op(),
            cx.show(pointer.id())
        );
        return cx
            .error(code::ACCESS_CHAIN, base, message)
            .related(pointer.inst.name_place(), "the pointer type")
            .emit_and_stop();
    }
    Ok(())
}

fn raw_chain<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let stride = inst.required(1)?;
    let result_arg = inst.result_type_arg()?;
    let result = cx.type_of_result(inst)?;
    let class = result.storage().or_missing()?;
    let reached = result.pointee().or_poisoned()?;
    if !matches!(
        class,
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer | StorageClass::Uniform
    ) {
        return cx.wrong_type(result_arg, "a pointer into a buffer").emit_and_stop();
    }
    if matches!(reached.op(), Op::TypeArray | Op::TypeMatrix | Op::TypeStruct) {
        return cx.wrong_type(result_arg, "a pointer to a scalar or a vector").emit_and_stop();
    }
    cx.defined_by(stride, &[Op::Constant])?;
    let (mask, bits) = inst.enumerant::<RawAccessChainOperands>()?;
    let per_component = bits.has(RawAccessChainOperands::RobustnessPerComponentNV);
    let per_element = bits.has(RawAccessChainOperands::RobustnessPerElementNV);
    if per_component && per_element {
        let message = "robustness is per component or per element, not both";
        return cx.error(code::ACCESS_CHAIN, mask, message).emit_and_stop();
    }
    if per_element && cx.fixed_int(stride)? == 0 {
        let message = format!("`{bits}` needs a stride that is not 0");
        return cx.error(code::ACCESS_CHAIN, stride, message).emit_and_stop();
    }
    let is_unbounded =
        class == StorageClass::PhysicalStorageBuffer && (per_component || per_element);
    if is_unbounded {
        let message = format!("`{class}` has no bounds for `{bits}` to check");
        return cx.error(code::ACCESS_CHAIN, mask, message).emit_and_stop();
    }
    Ok(())
}

fn array_length<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    // The untyped instruction has the struct's type first, and then the operands of the typed one.
    let is_typed = inst.op() == Op::ArrayLength;
    let first = inst.required(0)?;
    let pointer = if is_typed { first } else { inst.required(1)? };
    let member = pointer.required_next()?;
    let pointer_type = cx.value(pointer)?;
    let block =
        if is_typed { pointer_type.pointee().or_poisoned()? } else { cx.named_type(first)? };
    if !block.is_struct() {
        let needed = if is_typed { "a pointer to a struct" } else { "a struct" };
        return cx.wrong_type(first, needed).emit_and_stop();
    }
    let ends_in_runtime_array = match block.members().next_back() {
        Some(last) => last.or_poisoned()?.op() == Op::TypeRuntimeArray,
        None => false,
    };
    if !ends_in_runtime_array {
        let message = format!("{} does not end in a runtime array", cx.show(block.id()));
        return cx
            .error(code::OPERAND_TYPE, first, message)
            .related(block.inst.name_place(), "the struct")
            .emit_and_stop();
    }
    let last = block.count().or_unknown()? - 1;
    if u64::from(member.required_word()?) != last {
        let message = format!("the runtime array of {} is member {last}", cx.show(block.id()));
        let error = cx.error(code::ACCESS_CHAIN, member, message);
        return error.remedy(Remedy::Replace(last.to_string())).emit_and_stop();
    }
    let is_uniform = cx.is_vulkan()
        && pointer_type.storage().or_missing()? == StorageClass::Uniform
        && cx.has_decoration(block.id(), Decoration::Block);
    if is_uniform {
        let message = "the length of an array in a uniform buffer cannot be queried";
        return cx
            .error(code::STORAGE_CLASS, pointer, message)
            .vuid(standalone!("OpArrayLength-11805"))
            .emit_and_stop();
    }
    Ok(())
}
