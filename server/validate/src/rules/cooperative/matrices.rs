//! Cooperative matrices: their types, loads and stores, products, reductions and callbacks.

use crate::rules::memory::memory_operands::access_operands;
use crate::rules::memory::pointers::accessed;
use crate::rules::prelude::*;

pub(crate) const KHR: Pattern = opaque(Op::TypeCooperativeMatrixKHR);
const NV: Pattern = opaque(Op::TypeCooperativeMatrixNV);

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
        |cx, inst| {
            const ELEMENTS: Pattern = pointer_to(&NUMBER.or_vector());
            buffer(cx, inst.required(0)?)?;
            cx.expect(inst.required(0)?, &ELEMENTS).map(drop)
        },
    ),
    signature(&[Op::CooperativeMatrixMulAddKHR], KHR, &[KHR, KHR, KHR]),
    signature(&[Op::CooperativeMatrixMulAddNV], NV, &[NV, NV, NV]),
    check(&[Op::CooperativeMatrixMulAddKHR, Op::CooperativeMatrixMulAddNV], product),
    signature(&[Op::CooperativeMatrixReduceEXT], KHR, &[KHR]),
    check(&[Op::CooperativeMatrixReduceEXT], reduce),
    signature(&[Op::CooperativeMatrixPerElementOpEXT], KHR, &[same(RESULT)]),
    check(&[Op::CooperativeMatrixPerElementOpEXT], per_element),
    signature(&[Op::CooperativeMatrixGetCoordinateEXT], INT32.vector().lanes(&[2]), &[KHR, INT32]),
];

/// The positions of the type's arguments.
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
    if inst.op() == Op::TypeCooperativeMatrixKHR {
        let holds = matches!(value, Scope::Workgroup | Scope::Subgroup);
        if !holds {
            let message = format!(
                "a cooperative matrix is shared by a `Subgroup` or a `Workgroup`, not by a \
                 `{value}`"
            );
            return cx
                .error(code::COOPERATIVE_SHAPE, scope, message)
                .vuid(standalone!("Scope-12243"))
                .emit_and_stop();
        }
    }
    if value != Scope::Workgroup {
        return Ok(());
    }
    for entry in cx.entry_points() {
        let sizes = entry.mode(ExecutionMode::LocalSizeId);
        if sizes.is_none() && entry.mode(ExecutionMode::LocalSize).is_none() {
            let message = format!(
                "a matrix with `Workgroup` scope needs the entry point \"{}\" to state its \
                 workgroup size",
                entry.name
            );
            return cx
                .error(code::COOPERATIVE_SHAPE, scope, message)
                .related(entry.inst, "the entry point")
                .emit_and_stop();
        }
        if let Some(late) = sizes
            .into_iter()
            .flat_map(Arg::following)
            .find(|&size| cx.def_of(size).is_some_and(|def| def.key() > inst.key()))
        {
            let message = format!(
                "a matrix with `Workgroup` scope must come after the workgroup size {}",
                cx.show_arg(late)
            );
            return cx.error(code::COOPERATIVE_SHAPE, scope, message).defined(late).emit_and_stop();
        }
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
    access_operands(cx, pointer.inst().find::<MemoryAccess>().map(|(mask, _)| mask), pointer)
        .keep_going();
    let is_khr =
        matches!(pointer.inst().op(), Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR);
    if !is_khr || cx.is_vulkan() {
        cx.expect_vuid(
            pointer,
            &BUFFER,
            if is_khr { "VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08973" } else { "" },
        )?;
    }
    Ok(())
}

fn layout<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let is_load = inst.op() == Op::CooperativeMatrixLoadKHR;
    let (ty, arg) = if is_load {
        (cx.type_of_result(inst)?, inst.required(1)?)
    } else {
        (cx.value(inst.required(1)?)?, inst.required(2)?)
    };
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
    let stride = stride.or_missing()?;
    cx.expect(stride, &INT.constant())?;
    let groups = cx.fixed_int(stride)?;
    if !matches!(groups, 1 | 2 | 4) {
        let message = format!("the layout `{layout}` needs a stride of 1, 2 or 4, not {groups}");
        return cx.error(code::COOPERATIVE_SHAPE, stride, message).emit_and_stop();
    }
    let per_block = u64::from(128 / ty.width().or_missing()?.max(1)).max(1);
    let (rows, columns) = if layout == CooperativeMatrixLayout::RowBlockedInterleavedARM {
        (4, per_block * groups)
    } else {
        (4 * groups, per_block)
    };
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

/// One operand of one matrix's type.
type Measure<'a> = (Arg<'a>, usize);

/// Requires one measure to be `factor` times another.
fn agree<'a>(
    cx: &Cx<'a>,
    (arg, position): Measure<'a>,
    (other, theirs): Measure<'a>,
    factor: u64,
) -> Checked {
    let ty = cx.type_at(arg).or_poisoned()?;
    let reference = cx.type_at(other).or_poisoned()?;
    let Some((found, wanted)) = ty.fixed(position).zip(reference.fixed(theirs)) else {
        return Ok(());
    };
    if Some(found) == wanted.checked_mul(factor) {
        return Ok(());
    }
    let nouns = ["", "scope", "rows", "columns"];
    let times = if factor == 1 { "" } else { "twice " };
    let message = format!(
        "the {} of {} ({found}) must be {times}the {} of {} ({wanted})",
        nouns[position],
        cx.show_arg(arg),
        nouns[theirs],
        cx.show_arg(other)
    );
    cx.error(code::COOPERATIVE_SHAPE, arg, message)
        .related(other, format!("this is {reference}"))
        .emit_and_stop()
}

fn has_use<'a>(cx: &Cx<'a>, arg: Arg<'a>, wanted: CooperativeMatrixUse) -> Checked {
    // An NV matrix has no use. A use that specialization can change is none of the three.
    let ty = cx.type_at(arg).or_poisoned()?;
    if ty.inst.arg(USE).is_some_and(|stated| cx.def_of(stated).is_none()) {
        return Ok(());
    }
    let is_right = ty.inst.arg(USE).is_none() || ty.fixed(USE) == Some(wanted.0.into());
    if is_right {
        return Ok(());
    }
    cx.wrong_type(arg, format!("a matrix with the use `{wanted}`")).emit_and_stop()
}

fn product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [a, b, c] = inst.required_args()?;
    let result = inst.result_type_arg()?;
    cx.leniently(departures::PRODUCT_RESULT_USE, || {
        has_use(cx, result, CooperativeMatrixUse::MatrixAccumulatorKHR)
    })
    .keep_going();
    for (arg, wanted) in [
        (a, CooperativeMatrixUse::MatrixAKHR),
        (b, CooperativeMatrixUse::MatrixBKHR),
        (c, CooperativeMatrixUse::MatrixAccumulatorKHR),
    ] {
        has_use(cx, arg, wanted)?;
    }
    let equal: [&[Measure<'a>]; 4] = [
        &[(result, SCOPE), (a, SCOPE), (b, SCOPE), (c, SCOPE)],
        &[(result, ROWS), (a, ROWS), (c, ROWS)],
        &[(result, COLUMNS), (b, COLUMNS), (c, COLUMNS)],
        &[(a, COLUMNS), (b, ROWS)],
    ];
    for measures in equal {
        for (at, &measure) in measures.iter().enumerate() {
            for &earlier in measures[..at].iter() {
                agree(cx, measure, earlier, 1)?;
            }
        }
    }
    Ok(())
}

/// The return type and the parameter types of a function that an operand names.
pub(crate) fn callback<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Checked<(Ty<'a>, Vec<Ty<'a>>)> {
    let ty = cx
        .def_of(cx.defined_by(arg, &[Op::Function])?.required(1)?)
        .filter(|ty| ty.op() == Op::TypeFunction)
        .or_missing()?;
    let mut types = ty.args_from(0).map(|part| cx.ty(part.id()?));
    Ok((types.next().or_missing()?.or_missing()?, types.collect::<Option<_>>().or_missing()?))
}

pub(crate) fn wrong_callback(cx: &Cx<'_>, arg: Arg<'_>, needed: String) -> Checked {
    let message = format!("`{}` needs {} to {needed}", arg.inst().name(), cx.show_arg(arg));
    cx.error(code::FUNCTION_SIGNATURE, arg, message).defined(arg).emit_and_stop()
}

fn reduce<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [source, mode, function] = inst.required_args()?;
    let result = inst.result_type_arg()?;
    let component = cx
        .expect(source, &NUMBER.or_cooperative().component_of(RESULT))?
        .element()
        .or_poisoned()?;
    agree(cx, (source, SCOPE), (result, SCOPE), 1)?;
    for arg in [source, result] {
        has_use(cx, arg, CooperativeMatrixUse::MatrixAccumulatorKHR)?;
    }
    match mode.get::<CooperativeMatrixReduce>().or_missing()? {
        CooperativeMatrixReduce::Row => agree(cx, (source, ROWS), (result, ROWS), 1)?,
        CooperativeMatrixReduce::Column => agree(cx, (source, COLUMNS), (result, COLUMNS), 1)?,
        CooperativeMatrixReduce::_2x2 => {
            agree(cx, (source, ROWS), (result, ROWS), 2)?;
            agree(cx, (source, COLUMNS), (result, COLUMNS), 2)?;
        }
        both if both == CooperativeMatrixReduce::Row | CooperativeMatrixReduce::Column => {}
        _ => {
            return cx
                .error(
                    code::COOPERATIVE_SHAPE,
                    mode,
                    "a reduction is by `Row`, by `Column`, by both, or by `2x2` alone",
                )
                .emit_and_stop();
        }
    }
    if callback(cx, function)? == (component, vec![component; 2]) {
        return Ok(());
    }
    wrong_callback(cx, function, format!("take two {component} and return one"))
}

fn per_element<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_, function] = inst.required_args()?;
    let ty = cx.type_of_result(inst)?;
    let component = ty.element().or_poisoned()?;
    let (returned, parameters) = callback(cx, function)?;
    let mut wanted = vec![component];
    for extra in inst.args_from(2) {
        let is_matrix = cx.value(extra)?.is_cooperative_matrix();
        wanted.push(if is_matrix {
            cx.expect(extra, &same(RESULT))?.element().or_poisoned()
        } else {
            cx.value(extra)
        }?);
    }
    let has_indices = parameters.split_at_checked(2).is_some_and(|(indices, rest)| {
        indices.iter().all(|&index| cx.matches(inst, &INT32, index)) && rest == wanted
    });
    let listed = || wanted.iter().map(Ty::to_string).collect::<Vec<_>>().join(", ");
    if returned == component && has_indices {
        return Ok(());
    }
    wrong_callback(
        cx,
        function,
        format!("take two 32-bit integers and then {}, and return {component}", listed()),
    )
}
