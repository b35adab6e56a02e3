//! How cooperative matrices and vectors lie in memory, and the formats that they can have.

use crate::rules::memory::paths::Path;
use crate::rules::prelude::*;

const PRODUCTS: &[Op] = &[Op::CooperativeVectorMatrixMulNV, Op::CooperativeVectorMatrixMulAddNV];

pub(super) const RULES: &[Rule] = &[
    check(&[Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR], matrix_stride),
    check(&[Op::CooperativeMatrixLoadNV, Op::CooperativeMatrixStoreNV], matrix_stride),
    check(&[Op::CooperativeVectorLoadNV, Op::CooperativeVectorStoreNV], |cx, inst| {
        aligned(cx, inst, "Offset", 16, "VUID-RuntimeSpirv-OpCooperativeVectorLoadNV-10099")
    }),
    check(&[Op::CooperativeVectorReduceSumAccumulateNV], sum),
    check(&[Op::CooperativeVectorOuterProductAccumulateNV], outer_product),
    check(PRODUCTS, product),
    check(&[Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR], into_array),
    check(&[Op::CooperativeMatrixMulAddKHR], signed_components),
];

/// The argument that the grammar gives a name.
fn named<'a>(inst: &'a Inst, role: &str) -> Checked<Arg<'a>> {
    inst.args_from(0).find(|arg| arg.role() == Some(role)).or_missing()
}

fn matrix_stride<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let is_store = inst.type_arg().is_none();
    let matrix =
        if is_store { cx.type_of_value(inst.required(1)?)? } else { cx.type_of_result(inst)? };
    let is_nv = matrix.op() == Op::TypeCooperativeMatrixNV;
    let stride = named(inst, "Stride")?;
    let elements = cx.fixed_int(stride)?;
    let layout = named(inst, if is_nv { "Column Major" } else { "MemoryLayout" })?;
    let layout =
        cx.constant(layout.required_id()?).and_then(|scalar| scalar.bits()).or_unknown()?;
    // The type's arguments are the component type, the scope, the rows and the columns.
    let line_length = match CooperativeMatrixLayout(layout as u32) {
        CooperativeMatrixLayout::RowMajorKHR => matrix.fixed(3),
        CooperativeMatrixLayout::ColumnMajorKHR => matrix.fixed(2),
        _ => return Ok(()),
    };
    if is_store && elements == 0 {
        return cx
            .warning(
                code::COOPERATIVE_ALIGNMENT,
                stride,
                "the stride of a store must be greater than 0",
            )
            .section("SPV_KHR_cooperative_matrix")
            .emit_and_stop();
    }
    let pointee = cx.type_of_value(inst.required(0)?)?.pointee().or_missing()?;
    let element_bytes =
        u64::from(pointee.width().or_missing()? / 8) * u64::from(pointee.lanes().or_unknown()?);
    let line_bytes =
        line_length.or_unknown()?.saturating_mul(u64::from(matrix.width().or_missing()? / 8));
    let needed = line_bytes.clamp(1, 16);
    let bytes = elements.wrapping_mul(element_bytes);
    if !cx.is_vulkan() || bytes.is_multiple_of(needed) {
        return Ok(());
    }
    let vuid = if is_nv {
        "VUID-RuntimeSpirv-OpCooperativeMatrixLoadNV-06324"
    } else {
        "VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986"
    };
    let message = format!("the stride is {bytes} bytes, but {matrix} needs a multiple of {needed}");
    cx.warning(code::COOPERATIVE_ALIGNMENT, stride, message)
        .vuid(vuid)
        .defined(stride)
        .emit_and_stop()
}

fn into_array<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = inst.required(0)?;
    let path = Path::of(cx, pointer)?;
    let is_element = path.steps.iter().any(|step| step.within.is_array());
    // Of any other pointer, it is not known what lies around it.
    if is_element || path.root.op() != Op::Variable || !cx.has(Capability::Shader) {
        return Ok(());
    }
    let message = format!(
        "{} must point to an element of an array, from which the matrix goes on",
        cx.show_arg(pointer)
    );
    cx.warning(code::COOPERATIVE_FORMAT, pointer, message)
        .section("SPV_KHR_cooperative_matrix")
        .defined(pointer)
        .emit_and_stop()
}

fn signed_components<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    use CooperativeMatrixOperands as Flag;
    let (mask, flags) = inst.enumerant::<Flag>()?;
    let [a, b, c] = inst.required_args()?;
    let matrices = [
        (Flag::MatrixASignedComponentsKHR, a),
        (Flag::MatrixBSignedComponentsKHR, b),
        (Flag::MatrixCSignedComponentsKHR, c),
        (Flag::MatrixResultSignedComponentsKHR, inst.result_type_arg()?),
    ];
    for (flag, matrix) in matrices {
        let component = cx.type_at(matrix).and_then(Ty::scalar).or_poisoned()?;
        if flags.has(flag) && !component.is_int() {
            let message =
                format!("`{flag}` is for integers, but {} holds {component}", cx.show_arg(matrix));
            return cx
                .warning(code::COOPERATIVE_FORMAT, mask, message)
                .section("SPV_KHR_cooperative_matrix")
                .emit_and_stop();
        }
    }
    Ok(())
}

/// Requires that an offset or a stride in bytes is a multiple of `needed`.
fn aligned<'a>(
    cx: &Cx<'a>,
    inst: &'a Inst,
    role: &str,
    needed: u64,
    vuid: &'static str,
) -> Checked {
    let arg = named(inst, role)?;
    let bytes = cx.fixed_int(arg)?;
    if !cx.is_vulkan() || bytes.is_multiple_of(needed) {
        return Ok(());
    }
    let message =
        format!("{} is {bytes}, but {role} must be a multiple of {needed}", cx.show_arg(arg));
    cx.warning(code::COOPERATIVE_ALIGNMENT, arg, message).vuid(vuid).defined(arg).emit_and_stop()
}

fn unsupported<'a>(cx: &Cx<'a>, arg: Arg<'a>, needed: &str, vuid: &'static str) -> Checked {
    let message =
        format!("`{}` needs {needed} here, which {} is not", arg.inst().name(), cx.show_arg(arg));
    cx.warning(code::COOPERATIVE_FORMAT, arg, message).vuid(vuid).defined(arg).emit_and_stop()
}

fn layout_of<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked<(Arg<'a>, CooperativeVectorMatrixLayout)> {
    let arg = named(inst, "MemoryLayout")?;
    Ok((arg, CooperativeVectorMatrixLayout(cx.fixed_int(arg)? as u32)))
}

fn interpretation_of<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked<(Arg<'a>, ComponentType)> {
    let arg = named(inst, "MatrixInterpretation")?;
    Ok((arg, ComponentType(cx.fixed_int(arg)? as u32)))
}

fn product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    use CooperativeVectorMatrixLayout as Layout;
    aligned(cx, inst, "MatrixOffset", 64, "VUID-RuntimeSpirv-OpCooperativeVectorMatrixMulNV-10097")
        .keep_going();
    aligned(
        cx,
        inst,
        "BiasOffset",
        16,
        "VUID-RuntimeSpirv-OpCooperativeVectorMatrixMulAddNV-10098",
    )
    .keep_going();
    let (layout_arg, layout) = layout_of(cx, inst)?;
    if !cx.is_vulkan() || !matches!(layout, Layout::RowMajorNV | Layout::ColumnMajorNV) {
        return Ok(());
    }
    aligned(cx, inst, "MatrixStride", 16, "VUID-RuntimeSpirv-OpCooperativeVectorMatrixMulNV-10096")
        .keep_going();
    let (_, component) = interpretation_of(cx, inst)?;
    if !matches!(component, ComponentType::FloatE4M3NV | ComponentType::FloatE5M2NV) {
        return Ok(());
    }
    unsupported(
        cx,
        layout_arg,
        "an optimal layout for 8-bit floats",
        "VUID-RuntimeSpirv-OpCooperativeVectorMatrixMulNV-10090",
    )
}

fn in_storage_buffer<'a>(cx: &Cx<'a>, pointer: Arg<'a>, vuid: &'static str) -> Checked {
    match cx.type_of_value(pointer)?.storage().or_missing()? {
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => Ok(()),
        _ => unsupported(cx, pointer, "a pointer into a storage buffer", vuid),
    }
}

fn floats_of<'a>(cx: &Cx<'a>, vector: Arg<'a>, widths: &[u32], vuid: &'static str) -> Checked {
    let component = cx.type_of_value(vector)?.scalar().or_poisoned()?;
    if component.is_float() && widths.contains(&component.width().or_missing()?) {
        return Ok(());
    }
    unsupported(cx, vector, &format!("floats of {} bits", either(widths)), vuid)
}

fn sum<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const VUID: &str = "VUID-RuntimeSpirv-OpCooperativeVectorReduceSumAccumulateNV-10092";
    if !cx.is_vulkan() {
        return Ok(());
    }
    aligned(
        cx,
        inst,
        "Offset",
        16,
        "VUID-RuntimeSpirv-OpCooperativeVectorReduceSumAccumulateNV-10100",
    )
    .keep_going();
    in_storage_buffer(cx, inst.required(0)?, VUID)?;
    floats_of(cx, inst.required(2)?, &[16, 32], VUID)
}

fn outer_product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const VUID: &str = "VUID-RuntimeSpirv-OpCooperativeVectorOuterProductAccumulateNV-10093";
    if !cx.is_vulkan() {
        return Ok(());
    }
    aligned(
        cx,
        inst,
        "Offset",
        64,
        "VUID-RuntimeSpirv-OpCooperativeVectorOuterProductAccumulateNV-10101",
    )
    .keep_going();
    in_storage_buffer(cx, inst.required(0)?, VUID)?;
    floats_of(cx, inst.required(2)?, &[16], VUID)?;
    let (layout_arg, layout) = layout_of(cx, inst)?;
    if layout != CooperativeVectorMatrixLayout::TrainingOptimalNV {
        return unsupported(cx, layout_arg, "the layout `TrainingOptimalNV`", VUID);
    }
    let (component_arg, component) = interpretation_of(cx, inst)?;
    if !matches!(component, ComponentType::Float16NV | ComponentType::Float32NV) {
        return unsupported(cx, component_arg, "`Float16NV` or `Float32NV`", VUID);
    }
    Ok(())
}
