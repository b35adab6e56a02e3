//! Cooperative matrices: their types, loads and stores.

use crate::rules::memory::memory_operands::access_operands;
use crate::rules::memory::pointers::accessed;
use crate::rules::prelude::*;

pub(crate) const KHR: Pattern = opaque(Op::TypeCooperativeMatrixKHR);
pub(super) const NV: Pattern = opaque(Op::TypeCooperativeMatrixNV);

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV],
        SKIP,
        &[SKIP, INT.constant().repeated()],
    ),
    check(&[Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV], declaration),
    check(&[Op::Capability], memory_model),
    signature(&[Op::CooperativeMatrixLengthKHR, Op::CooperativeMatrixLengthNV], U32, &[]),
    check(
        &[Op::CooperativeMatrixLengthKHR, Op::CooperativeMatrixLengthNV, Op::SpecConstantOp],
        length,
    ),
    signature(&[Op::CooperativeMatrixLoadKHR], KHR, &[POINTER, INT.constant(), INT]),
    signature(&[Op::CooperativeMatrixStoreKHR], SKIP, &[POINTER, KHR, INT.constant(), INT]),
    signature(&[Op::CooperativeMatrixLoadNV], NV, &[POINTER, INT, BOOL.constant()]),
    signature(&[Op::CooperativeMatrixStoreNV], SKIP, &[POINTER, NV, INT, BOOL.constant()]),
    check(&[Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR], layout),
    check(
        &[
            Op::CooperativeMatrixLoadKHR,
            Op::CooperativeMatrixStoreKHR,
            Op::CooperativeMatrixLoadNV,
            Op::CooperativeMatrixStoreNV,
        ],
        elements,
    ),
    signature(&[Op::CooperativeMatrixGetCoordinateEXT], INT32.vector().lanes(&[2]), &[KHR, INT32]),
];

// The positions of the type's arguments.
pub(crate) const SCOPE: usize = 1;
pub(crate) const ROWS: usize = 2;
pub(crate) const COLUMNS: usize = 3;
pub(crate) const USE: usize = 4;

fn declaration<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [component, scope] = inst.required_args()?;
    let ty = cx.named_type(component)?;
    if !ty.is_int() && !ty.is_float() {
        return cx.wrong_type(component, "an integer or float scalar").emit_and_stop();
    }
    if let Some(encoding) = ty.encoding() {
        let needed = if encoding == FPEncoding::BFloat16KHR {
            Capability::BFloat16CooperativeMatrixKHR
        } else {
            Capability::Float8CooperativeMatrixEXT
        };
        cx.require(&[needed], component, format_args!("a cooperative matrix of {ty}"))?;
    }
    let value = Scope(cx.fixed_int(scope)? as u32);
    let is_shared = matches!(value, Scope::Workgroup | Scope::Subgroup);
    if inst.op() == Op::TypeCooperativeMatrixKHR && !is_shared {
        let message = format!(
            "a cooperative matrix is shared by a `Subgroup` or a `Workgroup`, not by a `{value}`"
        );
        let error = cx.error(code::COOPERATIVE_SHAPE, scope, message);
        return error.vuid(standalone!("Scope-12243")).emit_and_stop();
    }
    if value == Scope::Workgroup {
        for entry in cx.entry_points() {
            workgroup_size(cx, scope, entry)?;
        }
    }
    Ok(())
}

/// The size of a workgroup must be known where a matrix with that `scope` is declared.
fn workgroup_size(cx: &Cx<'_>, scope: Arg<'_>, entry: EntryPoint<'_>) -> Checked {
    if let Some(mode) = entry.mode(ExecutionMode::LocalSizeId) {
        for size in mode.following() {
            if cx.def_of(size).is_some_and(|def| def.key() > scope.inst().key()) {
                let message = format!(
                    "a matrix with `Workgroup` scope must come after the workgroup size {}",
                    cx.show_arg(size)
                );
                let error = cx.error(code::COOPERATIVE_SHAPE, scope, message);
                return error.defined(size).emit_and_stop();
            }
        }
    } else if entry.mode(ExecutionMode::LocalSize).is_none() {
        let message = format!(
            "a matrix with `Workgroup` scope needs the entry point \"{}\" to state its workgroup \
             size",
            entry.name
        );
        let error = cx.error(code::COOPERATIVE_SHAPE, scope, message);
        return error.related(entry.inst, "the entry point").emit_and_stop();
    }
    Ok(())
}

fn memory_model<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, capability) = inst.enumerant::<Capability>()?;
    if capability != Capability::CooperativeMatrixKHR || !cx.has(Capability::Shader) {
        return Ok(());
    }
    cx.require(&[Capability::VulkanMemoryModel], arg, "a shader with cooperative matrices")
}

fn length<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let wanted = match inst.row().or_poisoned()?.op() {
        Op::CooperativeMatrixLengthKHR => Op::TypeCooperativeMatrixKHR,
        Op::CooperativeMatrixLengthNV => Op::TypeCooperativeMatrixNV,
        _ => return Ok(()),
    };
    cx.expect_result(inst, &U32)?;
    cx.defined_by(inst.required(0)?, &[wanted])?;
    Ok(())
}

/// The pointer of a cooperative load or store, and its memory operands.
pub(crate) fn buffer<'a>(cx: &Cx<'a>, pointer: Arg<'a>) -> Checked {
    const BUFFER: Pattern = pointer_in(
        &[
            StorageClass::Workgroup,
            StorageClass::StorageBuffer,
            StorageClass::PhysicalStorageBuffer,
        ],
        &ANY,
    );
    accessed(cx, pointer)?;
    let inst = pointer.inst();
    let mask = inst.find::<MemoryAccess>().map(|(mask, _bits)| mask);
    access_operands(cx, mask, pointer).keep_going();
    let is_khr = matches!(inst.op(), Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR);
    if !is_khr {
        cx.expect(pointer, &BUFFER)?;
    } else if cx.is_vulkan() {
        cx.expect_vuid(pointer, &BUFFER, "VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08973")?;
    }
    Ok(())
}

/// A matrix is loaded from, and stored to, numbers or vectors in a buffer.
fn elements<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const ELEMENTS: Pattern = pointer_to(&NUMBER.or_vector());
    let [pointer] = inst.required_args()?;
    buffer(cx, pointer)?;
    cx.expect(pointer, &ELEMENTS)?;
    Ok(())
}

fn layout<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let is_load = inst.op() == Op::CooperativeMatrixLoadKHR;
    let ty = if is_load { cx.type_of_result(inst)? } else { cx.value(inst.required(1)?)? };
    let arg = if is_load { inst.required(1)? } else { inst.required(2)? };
    let layout = CooperativeMatrixLayout(cx.fixed_int(arg)? as u32);
    let is_blocked = matches!(
        layout,
        CooperativeMatrixLayout::RowBlockedInterleavedARM
            | CooperativeMatrixLayout::ColumnBlockedInterleavedARM
    );
    let stride = arg.following().next();
    let needs_stride = is_blocked
        || matches!(
            layout,
            CooperativeMatrixLayout::RowMajorKHR | CooperativeMatrixLayout::ColumnMajorKHR
        );
    if stride.is_none() && needs_stride {
        let message = format!("the layout `{layout}` needs a stride after it");
        return cx.error(code::OPERAND_COUNT, arg, message).emit_and_stop();
    }
    if !is_blocked {
        return Ok(());
    }
    whole_blocks(cx, ty, layout, stride.or_missing()?)
}

/// In ARM's blocked layouts, the stride counts groups of blocks, and those must tile the matrix.
fn whole_blocks(
    cx: &Cx<'_>,
    ty: Ty<'_>,
    layout: CooperativeMatrixLayout,
    stride: Arg<'_>,
) -> Checked {
    cx.expect(stride, &INT.constant())?;
    let groups = cx.fixed_int(stride)?;
    if !matches!(groups, 1 | 2 | 4) {
        let message = format!("the layout `{layout}` needs a stride of 1, 2 or 4, not {groups}");
        return cx.error(code::COOPERATIVE_SHAPE, stride, message).emit_and_stop();
    }
    let width = ty.width().or_missing()?.max(1);
    let in_128_bits = u64::from(128 / width).max(1);
    let is_by_rows = layout == CooperativeMatrixLayout::RowBlockedInterleavedARM;
    let rows = if is_by_rows { 4 } else { 4 * groups };
    let columns = if is_by_rows { in_128_bits * groups } else { in_128_bits };
    let fits = ty.fixed(ROWS).is_none_or(|count| count % rows == 0)
        && ty.fixed(COLUMNS).is_none_or(|count| count % columns == 0);
    if !fits {
        let message = format!(
            "{ty} is not made of whole blocks of {rows}x{columns}, as `{layout}` needs with this \
             stride"
        );
        return cx.error(code::COOPERATIVE_SHAPE, stride, message).emit_and_stop();
    }
    Ok(())
}
