//! Cooperative matrices: their types, loads and stores, products, reductions and callbacks.

use crate::rules::memory::{access_operands, accessed};
use crate::rules::prelude::*;

pub(super) const KHR: Pattern = opaque(Op::TypeCooperativeMatrixKHR);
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
            buffer(cx, inst.arg(0)?)?;
            cx.expect(inst.arg(0)?, &ELEMENTS).map(drop)
        },
    ),
    signature(&[Op::CooperativeMatrixMulAddKHR], KHR, &[KHR, KHR, KHR]),
    signature(&[Op::CooperativeMatrixMulAddNV], NV, &[NV, NV, NV]),
    check(&[Op::CooperativeMatrixMulAddKHR, Op::CooperativeMatrixMulAddNV], product),
    signature(&[Op::CooperativeMatrixReduceNV], KHR, &[KHR]),
    check(&[Op::CooperativeMatrixReduceNV], reduce),
    signature(&[Op::CooperativeMatrixPerElementOpNV], KHR, &[same(RESULT)]),
    check(&[Op::CooperativeMatrixPerElementOpNV], per_element),
];

/// The positions of the type's arguments.
pub(in crate::rules) const SCOPE: usize = 1;
pub(in crate::rules) const ROWS: usize = 2;
pub(in crate::rules) const COLUMNS: usize = 3;
pub(in crate::rules) const USE: usize = 4;

fn declaration<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [component, scope] = inst.args()?;
    let ty = cx.named_type(component)?;
    if !ty.is_int() && !ty.is_float() {
        return cx.wrong_type(component, "an integer or float scalar").stop();
    }
    if let Some(encoding) = ty.encoding() {
        let needed = if encoding == FPEncoding::BFloat16KHR {
            Capability::BFloat16CooperativeMatrixKHR
        } else {
            Capability::Float8CooperativeMatrixEXT
        };
        cx.require(&[needed], component, format_args!("a cooperative matrix of {ty}"))?;
    }
    let value = Scope(cx.int(scope.id()?)? as u32);
    if inst.op() == Op::TypeCooperativeMatrixKHR {
        let holds = matches!(value, Scope::Workgroup | Scope::Subgroup);
        ensure!(cx, holds, code::COOPERATIVE_SHAPE, scope, vuid "VUID-StandaloneSpirv-Scope-12243", "a cooperative matrix is shared by a `Subgroup` or a `Workgroup`, not by a `{value}`");
    }
    for entry in cx.entry_points().filter(|_| value == Scope::Workgroup) {
        let sizes = entry.mode(ExecutionMode::LocalSizeId);
        if sizes.is_none() && entry.mode(ExecutionMode::LocalSize).is_none() {
            let message = format!(
                "a matrix with `Workgroup` scope needs the entry point \"{}\" to state its workgroup size",
                entry.name
            );
            return cx
                .error(code::COOPERATIVE_SHAPE, scope, message)
                .related(entry.inst, "the entry point")
                .stop();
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
            return cx.error(code::COOPERATIVE_SHAPE, scope, message).defined(late).stop();
        }
    }
    Some(())
}

fn memory_model<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let (arg, _) = inst.find::<Capability>().filter(|found| {
        found.1 == Capability::CooperativeMatrixKHR && cx.has(Capability::Shader)
    })?;
    cx.require(&[Capability::VulkanMemoryModel], arg, "a shader with cooperative matrices")
}

fn length<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let wanted = match inst.row()?.op() {
        Op::CooperativeMatrixLengthKHR => Op::TypeCooperativeMatrixKHR,
        Op::CooperativeMatrixLengthNV => Op::TypeCooperativeMatrixNV,
        _ => return Some(()),
    };
    cx.expect_result(inst, &U32)?;
    cx.defined_by(inst.arg(0)?, &[wanted]).map(drop)
}

/// The pointer of a cooperative load or store, and its memory operands.
pub(super) fn buffer<'a>(cx: &Cx<'a>, pointer: Arg<'a>) -> Option<()> {
    const BUFFER: Pattern = pointer_in(
        &[
            StorageClass::Workgroup,
            StorageClass::StorageBuffer,
            StorageClass::PhysicalStorageBuffer,
        ],
        &ANY,
    );
    accessed(cx, pointer)?;
    access_operands(cx, pointer.inst().find::<MemoryAccess>().map(|found| found.0), pointer);
    let is_khr =
        matches!(pointer.inst().op(), Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR);
    if !is_khr || cx.is_vulkan() {
        cx.expect_vuid(
            pointer,
            &BUFFER,
            if is_khr { "VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08973" } else { "" },
        )?;
    }
    Some(())
}

fn layout<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use CooperativeMatrixLayout as L;
    let is_load = inst.op() == Op::CooperativeMatrixLoadKHR;
    let (ty, arg) = if is_load {
        (cx.result_type(inst)?, inst.arg(1)?)
    } else {
        (cx.value(inst.arg(1)?)?, inst.arg(2)?)
    };
    let layout = L(cx.int(arg.id()?)? as u32);
    let is_blocked = matches!(layout, L::RowBlockedInterleavedARM | L::ColumnBlockedInterleavedARM);
    let stride = arg.following().next();
    let needs_stride = is_blocked || matches!(layout, L::RowMajorKHR | L::ColumnMajorKHR);
    ensure!(
        cx,
        stride.is_some() || !needs_stride,
        code::OPERAND_COUNT,
        arg,
        "the layout `{layout}` needs a stride after it"
    );
    let stride = stride.filter(|_| is_blocked)?;
    cx.expect(stride, &INT.constant())?;
    let groups = cx.int(stride.id()?)?;
    ensure!(
        cx,
        matches!(groups, 1 | 2 | 4),
        code::COOPERATIVE_SHAPE,
        stride,
        "the layout `{layout}` needs a stride of 1, 2 or 4, not {groups}"
    );
    let per_block = u64::from(128 / ty.width()?.max(1)).max(1);
    let (rows, columns) = if layout == L::RowBlockedInterleavedARM {
        (4, per_block * groups)
    } else {
        (4 * groups, per_block)
    };
    let fits = ty.fixed(ROWS).is_none_or(|count| count % rows == 0)
        && ty.fixed(COLUMNS).is_none_or(|count| count % columns == 0);
    ensure!(
        cx,
        fits,
        code::COOPERATIVE_SHAPE,
        stride,
        "{ty} is not made of whole blocks of {rows}x{columns}, as `{layout}` needs with this stride"
    );
    Some(())
}

/// One operand of one matrix's type.
type Measure<'a> = (Arg<'a>, usize);

/// Requires one measure to be `factor` times another.
fn agree<'a>(
    cx: &Cx<'a>,
    (arg, position): Measure<'a>,
    (other, theirs): Measure<'a>,
    factor: u64,
) -> Option<()> {
    let ty = cx.type_at(arg)?;
    let reference = cx.type_at(other)?;
    let Some((found, wanted)) = ty.fixed(position).zip(reference.fixed(theirs)) else {
        return Some(());
    };
    if Some(found) == wanted.checked_mul(factor) {
        return Some(());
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
        .stop()
}

fn has_use<'a>(cx: &Cx<'a>, arg: Arg<'a>, wanted: CooperativeMatrixUse) -> Option<()> {
    // An NV matrix has no use. A use that specialization can change is none of the three.
    let ty = cx
        .type_at(arg)
        .filter(|ty| ty.inst.arg(USE).is_none_or(|stated| cx.def_of(stated).is_some()))?;
    let is_right = ty.inst.arg(USE).is_none() || ty.fixed(USE) == Some(wanted.0.into());
    if is_right {
        Some(())
    } else {
        cx.wrong_type(arg, format!("a matrix with the use `{wanted}`")).stop()
    }
}

fn product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use CooperativeMatrixUse as U;
    let [a, b, c] = inst.args()?;
    let result = inst.type_arg()?;
    cx.leniently(|| has_use(cx, result, U::MatrixAccumulatorKHR));
    [(a, U::MatrixAKHR), (b, U::MatrixBKHR), (c, U::MatrixAccumulatorKHR)]
        .into_iter()
        .try_for_each(|(arg, wanted)| has_use(cx, arg, wanted))?;
    let equal: [&[Measure<'a>]; 4] = [
        &[(result, SCOPE), (a, SCOPE), (b, SCOPE), (c, SCOPE)],
        &[(result, ROWS), (a, ROWS), (c, ROWS)],
        &[(result, COLUMNS), (b, COLUMNS), (c, COLUMNS)],
        &[(a, COLUMNS), (b, ROWS)],
    ];
    for measures in equal {
        for (at, &measure) in measures.iter().enumerate() {
            measures[..at].iter().try_for_each(|&earlier| agree(cx, measure, earlier, 1))?;
        }
    }
    Some(())
}

/// The return type and the parameter types of a function that an operand names.
pub(super) fn callback<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Option<(Ty<'a>, Vec<Ty<'a>>)> {
    let ty = cx
        .def_of(cx.defined_by(arg, &[Op::Function])?.arg(1)?)
        .filter(|ty| ty.op() == Op::TypeFunction)?;
    let mut types = ty.args_from(0).map(|part| cx.ty(part.id()?));
    Some((types.next()??, types.collect::<Option<_>>()?))
}

pub(super) fn wrong_callback(cx: &Cx<'_>, arg: Arg<'_>, needed: String) -> Option<()> {
    let message = format!("`{}` needs {} to {needed}", arg.inst().name(), cx.show_arg(arg));
    cx.error(code::FUNCTION_SIGNATURE, arg, message).defined(arg).stop()
}

fn reduce<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use CooperativeMatrixReduce as R;
    let [source, mode, function] = inst.args()?;
    let result = inst.type_arg()?;
    let component = cx.expect(source, &NUMBER.or_cooperative().component_of(RESULT))?.element()?;
    agree(cx, (source, SCOPE), (result, SCOPE), 1)?;
    [source, result]
        .into_iter()
        .try_for_each(|arg| has_use(cx, arg, CooperativeMatrixUse::MatrixAccumulatorKHR))?;
    match mode.get::<R>()? {
        R::Row => agree(cx, (source, ROWS), (result, ROWS), 1)?,
        R::Column => agree(cx, (source, COLUMNS), (result, COLUMNS), 1)?,
        R::_2x2 => [ROWS, COLUMNS]
            .into_iter()
            .try_for_each(|side| agree(cx, (source, side), (result, side), 2))?,
        both if both == R::Row | R::Column => {}
        _ => {
            return cx
                .error(
                    code::COOPERATIVE_SHAPE,
                    mode,
                    "a reduction is by `Row`, by `Column`, by both, or by `2x2` alone",
                )
                .stop();
        }
    }
    if callback(cx, function)? == (component, vec![component; 2]) {
        Some(())
    } else {
        wrong_callback(cx, function, format!("take two {component} and return one"))
    }
}

fn per_element<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [_, function] = inst.args()?;
    let ty = cx.result_type(inst)?;
    let component = ty.element()?;
    let (returned, parameters) = callback(cx, function)?;
    let mut wanted = vec![component];
    for extra in inst.args_from(2) {
        let is_matrix = cx.value(extra)?.is_cooperative_matrix();
        wanted.push(if is_matrix {
            cx.expect(extra, &same(RESULT))?.element()
        } else {
            cx.value(extra)
        }?);
    }
    let has_indices = parameters.split_at_checked(2).is_some_and(|(indices, rest)| {
        indices.iter().all(|&index| cx.matches(inst, &INT32, index)) && rest == wanted
    });
    let listed = || wanted.iter().map(Ty::to_string).collect::<Vec<_>>().join(", ");
    if returned == component && has_indices {
        Some(())
    } else {
        wrong_callback(
            cx,
            function,
            format!("take two 32-bit integers and then {}, and return {component}", listed()),
        )
    }
}
