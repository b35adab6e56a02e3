//! Access chains, and the length of a runtime array.

use StorageClass as S;
use spvasm_semantics::Chain;

use super::contents::is_block_array;
use super::pointers::{TYPED, UNTYPED, base_of, held_by};
use crate::rules::prelude::*;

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

/// Whether a pointer comes from a chain that reaches `ty`. If its type says otherwise, the chain has the error.
pub(super) fn reaches<'a>(cx: &Cx<'a>, pointer: Arg<'_>, ty: Ty<'a>) -> bool {
    cx.def_of(pointer).and_then(|chain| Chain::of(cx.module, chain)?.path().last()) == Some(ty)
}

fn typed_chain<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let base = inst.arg(0)?;
    let result_arg = inst.type_arg()?;
    let result = cx.expect_result(inst, &TYPED)?;
    let pointer = cx.expect(base, &TYPED)?;
    let reached = walk(cx, base, pointer, pointer.pointee()?)?;
    let class = pointer.storage()?;
    if result.pointee()? != reached || result.storage()? != class {
        let needed =
            format!("a pointer in `{class}` to {}, which the indexes reach", cx.show_type(reached));
        let is_right = |ty: &Ty<'a>| ty.storage() == Some(class) && ty.pointee() == Some(reached);
        // A type that is wrong in many places would search the list for each of them.
        let right = cx.memo(|known: &mut rustc_hash::FxHashMap<(StorageClass, Id), Option<Id>>| {
            let search = || {
                cx.all(Op::TypePointer)
                    .iter()
                    .filter_map(|def| Ty::new(cx.module, def))
                    .find(is_right)
                    .map(Ty::id)
            };
            *known.entry((class, reached.id())).or_insert_with(search)
        });
        let error = cx.wrong_type(result_arg, needed).defined(base);
        return right
            .into_iter()
            .fold(error, |error, right| error.remedy(Remedy::ResultType(right)))
            .stop();
    }
    Some(())
}

fn untyped_chain<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [view_arg, base] = inst.args()?;
    let result = cx.expect_result(inst, &UNTYPED)?;
    let view = cx.named_type(view_arg)?;
    if view.is_pointer() {
        return cx.wrong_type(view_arg, "the type that its base points to").stop();
    }
    let pointer = cx.expect(base, &POINTER)?;
    let class = pointer.storage()?;
    if result.storage()? != class {
        return cx
            .wrong_type(inst.type_arg()?, format!("a pointer in `{class}`, like its base"))
            .defined(base)
            .stop();
    }
    // The elements of an array of blocks are separate buffers, so there are no bytes to see another way.
    let actual = held_by(cx, base);
    if let Some(actual) =
        actual.filter(|&actual| actual != view && (is_block_array(view) || is_block_array(actual)))
    {
        let message = format!(
            "an array of blocks cannot be reinterpreted, but {} points to {actual}, not to {view}",
            cx.show_arg(base)
        );
        let is_sized =
            [view, actual].iter().any(|&ty| ty.op() == Op::TypeArray && is_block_array(ty));
        let severity = if is_sized { Severity::Error } else { Severity::Warning };
        cx.error(code::ACCESS_CHAIN, view_arg, message).severity(severity).defined(base);
    }
    walk(cx, base, pointer, view).map(drop)
}

/// Follows the operands after `base` from `start`, and gives the type that they reach.
fn walk<'a>(cx: &Cx<'a>, base: Arg<'a>, pointer: Ty<'a>, start: Ty<'a>) -> Option<Ty<'a>> {
    let inst = base.inst();
    let mut indexes = base.following();
    if Chain::has_element(inst.op()) {
        let step = indexes.next()?;
        if inst.op() == Op::InBoundsPtrAccessChain {
            cx.leniently(|| element(cx, step, pointer, start));
        } else {
            element(cx, step, pointer, start)?;
        }
    }
    let count = indexes.len();
    let limit = cx.options.limits.access_chain_indexes;
    ensure!(
        cx,
        count <= limit as usize,
        code::ACCESS_CHAIN,
        inst,
        "this chain has {count} indexes, but the limit is {limit}"
    );
    indexes.try_fold(start, |ty, index| {
        let index_type = cx.value(index)?;
        if !index_type.is_int() {
            return cx.wrong_type(index, "an integer scalar").stop();
        }
        if ty.is_struct() {
            return member(cx, ty, index);
        }
        if !ty.has_element() || ty.op() == Op::TypeTensorARM {
            let message = format!(
                "the chain has reached {ty}, which has no parts for {} to select",
                cx.show_arg(index)
            );
            return cx.error(code::ACCESS_CHAIN, index, message).defined(base).stop();
        }
        if index_type.is_signed()
            && super::pointers::are_logical(cx)
            && super::pointers::is_logical(pointer)
            && let Some(value @ ..0) = cx.constant(index.id()?).and_then(|value| value.integer())
        {
            let message = format!(
                "{} is {value}, but an index into a logical pointer cannot be negative",
                cx.show_arg(index)
            );
            return cx.error(code::ACCESS_CHAIN, index, message).defined(index).stop();
        }
        ty.element()
    })
}

fn member<'a>(cx: &Cx<'a>, ty: Ty<'a>, index: Arg<'a>) -> Option<Ty<'a>> {
    if !matches!(cx.def_of(index)?.op(), Op::Constant | Op::ConstantNull) {
        return cx
            .wrong_kind(index, "an `OpConstant`")
            .related(ty.inst.name_place(), "it selects a member of this")
            .stop();
    }
    let value = cx.constant(index.id()?)?.integer()?;
    let count = ty.count()?;
    let Some(at) = u64::try_from(value).ok().filter(|&at| at < count) else {
        let members = counted(count as usize, "member");
        let message =
            format!("{} is {value}, but {} has {members}", cx.show_arg(index), cx.show(ty.id()));
        return cx
            .error(code::ACCESS_CHAIN, index, message)
            .related(ty.inst.name_place(), "the struct")
            .stop();
    };
    ty.member(at)
}

fn element<'a>(cx: &Cx<'a>, element: Arg<'a>, pointer: Ty<'a>, start: Ty<'a>) -> Option<()> {
    let inst = element.inst();
    let class = pointer.storage()?;
    let base = base_of(inst)?;
    cx.expect(element, &INT)?;
    let needed = if class == S::Workgroup {
        Capability::VariablePointers
    } else {
        Capability::VariablePointersStorageBuffer
    };
    let what = format_args!("an `{}` that takes a pointer into `{class}`", inst.op());

    if cx.is_vulkan() {
        let vuid = match class {
            S::Workgroup => standalone!("Base-07651"),
            S::StorageBuffer => standalone!("Base-07652"),
            _ => standalone!("Base-07650"),
        };
        if !matches!(class, S::Workgroup | S::StorageBuffer | S::PhysicalStorageBuffer) {
            let message = format!(
                "`{}` is for `Workgroup` and storage buffers, but its base is in `{class}`",
                inst.op()
            );
            return cx.error(code::STORAGE_CLASS, base, message).vuid(vuid).stop();
        }
        if class != S::PhysicalStorageBuffer
            && let Some(error) = cx.lacks(&[needed], base, what)
        {
            return error.vuid(vuid).stop();
        }
    }
    if start.is_block() && cx.int(element.id()?).is_some_and(|step| step != 0) {
        let message = format!(
            "{} is a block, which has no neighbours to step to, so this must be 0",
            cx.show(start.id())
        );
        return cx.error(code::ACCESS_CHAIN, element, message).stop();
    }
    let is_laid_out =
        matches!(class, S::Uniform | S::StorageBuffer | S::PhysicalStorageBuffer | S::PushConstant)
            || class == S::Workgroup && cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR);

    let has_stride = || {
        [Decoration::ArrayStride, Decoration::ArrayStrideIdEXT]
            .iter()
            .any(|&one| cx.has_decoration(pointer.id(), one))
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
            .stop();
    }
    Some(())
}

fn raw_chain<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use RawAccessChainOperands as R;
    let stride = inst.arg(1)?;
    let result_arg = inst.type_arg()?;
    let result = cx.result_type(inst)?;
    let class = result.storage()?;
    let reached = result.pointee()?;
    if !matches!(class, S::StorageBuffer | S::PhysicalStorageBuffer | S::Uniform) {
        return cx.wrong_type(result_arg, "a pointer into a buffer").stop();
    }
    if matches!(reached.op(), Op::TypeArray | Op::TypeMatrix | Op::TypeStruct) {
        return cx.wrong_type(result_arg, "a pointer to a scalar or a vector").stop();
    }
    cx.defined_by(stride, &[Op::Constant])?;
    let (mask, bits) = inst.find::<RawAccessChainOperands>()?;
    let per_component = bits.has(R::RobustnessPerComponentNV);
    let per_element = bits.has(R::RobustnessPerElementNV);
    ensure!(
        cx,
        !(per_component && per_element),
        code::ACCESS_CHAIN,
        mask,
        "robustness is per component or per element, not both"
    );
    ensure!(
        cx,
        !per_element || cx.int(stride.id()?)? != 0,
        code::ACCESS_CHAIN,
        stride,
        "`{bits}` needs a stride that is not 0"
    );
    let is_unbounded = class == S::PhysicalStorageBuffer && (per_component || per_element);
    ensure!(
        cx,
        !is_unbounded,
        code::ACCESS_CHAIN,
        mask,
        "`{class}` has no bounds for `{bits}` to check"
    );
    Some(())
}

fn array_length<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let first = inst.arg(0)?;
    let is_typed = inst.op() == Op::ArrayLength;
    let (pointer, member) =
        if is_typed { (first, inst.arg(1)?) } else { (inst.arg(1)?, inst.arg(2)?) };
    let pointer_type = cx.value(pointer)?;
    let block = if is_typed { pointer_type.pointee() } else { cx.named_type(first) }?;
    if !block.is_struct() {
        return cx
            .wrong_type(first, if is_typed { "a pointer to a struct" } else { "a struct" })
            .stop();
    }
    let name = || cx.show(block.id());
    let last = block.members().next_back();
    if last.is_none() || last??.op() != Op::TypeRuntimeArray {
        let message = format!("{} does not end in a runtime array", name());
        return cx
            .error(code::OPERAND_TYPE, first, message)
            .related(block.inst.name_place(), "the struct")
            .stop();
    }
    let at = block.count()? - 1;
    if u64::from(member.word()?) != at {
        let error = cx.error(
            code::ACCESS_CHAIN,
            member,
            format!("the runtime array of {} is member {at}", name()),
        );
        return error.remedy(Remedy::Replace(at.to_string())).stop();
    }
    let is_uniform = cx.is_vulkan()
        && pointer_type.storage()? == S::Uniform
        && cx.has_decoration(block.id(), Decoration::Block);
    ensure!(cx, !is_uniform, code::STORAGE_CLASS, pointer, vuid standalone!("OpArrayLength-11805"),
        "the length of an array in a uniform buffer cannot be queried");
    Some(())
}
