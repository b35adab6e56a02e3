//! What each decoration can be applied to.

use spvasm_grammar::{Decoration as D, StorageClass as S};

use super::{builtins, float_controls, is_stage_io, linkage, locations, subject};
use crate::rules::prelude::*;

/// The ids that a decoration can be applied to.
#[derive(Clone, Copy)]
enum On {
    Anything,
    Nothing,
    Struct,
    ArrayOrPointer,
    /// An array of 8-bit integers.
    Bytes,
    SpecConstant,
    Variable,
    /// A variable, a pointer parameter, or a pointer into a raw buffer.
    Memory,
}

/// A rule for one decoration, with the definition of what it decorates.
type Further = for<'a> fn(&Cx<'a>, &'a Inst, Decorated<'a>) -> Option<()>;

#[derive(Clone, Copy)]
struct Row {
    on: On,
    on_members: bool,
    /// For Vulkan, the storage classes that a decorated id can be in, and the VUID. None listed means any.
    classes: (&'static [S], &'static str),
    /// What else must hold, also of a decoration that comes through a group.
    rule: Option<Further>,
}

const fn only(on: On) -> Row {
    Row { on, on_members: false, classes: (&[], ""), rule: None }
}

const fn member_or(on: On) -> Row {
    Row { on_members: true, ..only(on) }
}

impl Row {
    const fn within(self, classes: &'static [S], vuid: &'static str) -> Row {
        Row { classes: (classes, vuid), ..self }
    }

    const fn and(self, rule: Further) -> Row {
        Row { rule: Some(rule), ..self }
    }
}

#[rustfmt::skip]
const LOCATED: &[S] = &[
    S::Input, S::Output, S::RayPayloadKHR, S::IncomingRayPayloadKHR, S::HitAttributeKHR, S::CallableDataKHR,
    S::IncomingCallableDataKHR, S::ShaderRecordBufferKHR, S::HitObjectAttributeNV, S::HitObjectAttributeEXT,
    S::TileImageEXT,
];
const BOUND: &[S] = &[S::StorageBuffer, S::Uniform, S::UniformConstant, S::TileAttachmentQCOM];
const LOCATION_CLASS: &str = "VUID-StandaloneSpirv-Location-06672";

#[rustfmt::skip]
fn row(decoration: D) -> Row {
    use On::*;
    match decoration {
        D::RelaxedPrecision => member_or(Anything).and(relaxed_precision),
        D::SpecId => only(SpecConstant),
        D::Block | D::BufferBlock => only(Struct),
        D::CPacked => only(Struct),
        D::GLSLShared | D::GLSLPacked => only(Struct).and(glsl_layout),
        D::RowMajor | D::ColMajor | D::MatrixStride => member_or(Nothing),
        D::OffsetIdEXT => member_or(Nothing).and(heap_layout),
        D::ArrayStride => only(ArrayOrPointer).and(block_stride),
        D::ArrayStrideIdEXT => only(Anything).and(heap_layout),
        D::BuiltIn => member_or(Anything).and(builtins::declaration),
        D::NoPerspective | D::Flat | D::Centroid | D::Sample => {
            member_or(Memory).within(&[S::Input, S::Output], "VUID-StandaloneSpirv-Flat-04670")
        }
        D::Patch | D::Restrict | D::Stream | D::XfbBuffer | D::XfbStride | D::PerPrimitiveEXT => member_or(Memory),
        D::Volatile | D::Coherent => member_or(Memory).and(superseded),
        D::NonWritable | D::NonReadable => member_or(Memory).and(access),
        D::Aliased | D::RestrictPointer | D::AliasedPointer => only(Memory),
        D::Invariant => member_or(Variable).within(&[S::Input, S::Output], "VUID-StandaloneSpirv-Invariant-04677"),
        D::Constant => only(Variable),
        D::Location => member_or(Variable).within(LOCATED, LOCATION_CLASS),
        D::Component => member_or(Memory).within(LOCATED, LOCATION_CLASS).and(component),
        D::Index => only(Variable).within(&[S::Output], ""),
        D::Binding | D::DescriptorSet => only(Variable).within(BOUND, "VUID-StandaloneSpirv-DescriptorSet-06491"),
        D::InputAttachmentIndex => {
            only(Variable).within(&[S::UniformConstant], "VUID-StandaloneSpirv-InputAttachmentIndex-06678")
        }
        D::PerVertexKHR => member_or(Anything).within(&[S::Input], "VUID-StandaloneSpirv-PerVertexKHR-06777"),
        D::Uniform | D::UniformId => only(Anything).and(uniform),
        D::FPRoundingMode => only(Anything).and(float_controls::rounding),
        D::FPFastMathMode => only(Anything).and(float_controls::fast_math),
        D::LinkageAttributes => only(Anything).and(linkage::imported_variable),
        D::NoSignedWrap | D::NoUnsignedWrap => only(Anything).and(no_wrap),
        D::Alignment => only(Anything).and(alignment),
        D::UTFEncodedKHR => member_or(Bytes),
        D::SaturatedConversion | D::FuncParamAttr | D::NoContraction | D::NonUniform | D::CounterBuffer => only(Anything),
        D::AlignmentId | D::MaxByteOffset | D::MaxByteOffsetId => only(Anything),
        _ => member_or(Anything),
    }
}

/// Reports that a decoration is for `needed`, a phrase, and that its target is something else.
pub(super) fn wrong_target<'c, 'a>(
    cx: &'c Cx<'a>,
    target: &Inst,
    found: Decorated<'_>,
    needed: &str,
) -> Draft<'c, 'a> {
    let name = target.result().map_or(String::new(), |id| subject(cx, id, found.member));
    let message = format!("`{}` is for {needed}, which {name} is not", found.decoration);
    cx.error(code::DECORATION_TARGET, found.arg, message)
        .related(target.name_place(), format!("it is an `{}`", target.name()))
}

/// Checks one decoration of an id or of its member.
pub(super) fn check_one<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    let row = row(found.decoration);
    let by = found.arg.inst();
    // The rule for the instruction reports a member that does not exist.
    if found.member.is_some_and(|member| {
        target.op() != Op::TypeStruct || target.arg(member as usize).is_none()
    }) {
        return None;
    }
    let all = || placement(cx, target, found, row).and_then(|()| row.rule?(cx, target, found));
    // `spirv-val` ignores what the instructions for strings apply, and judges the targets of a group only for a few.
    let is_judged = || {
        matches!(
            found.decoration,
            D::Block
                | D::BufferBlock
                | D::Location
                | D::Component
                | D::NonWritable
                | D::NonReadable
        )
    };
    if matches!(by.op(), Op::DecorateString | Op::MemberDecorateString) {
        cx.leniently(all)
    } else if by.arg(0)?.id() == target.result() || found.member.is_none() && is_judged() {
        all()
    } else {
        cx.leniently(|| placement(cx, target, found, row));
        row.rule?(cx, target, found)
    }
}

fn placement<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>, row: Row) -> Option<()> {
    if found.member.is_some() {
        ensure!(
            cx,
            row.on_members,
            code::DECORATION_TARGET,
            found.arg,
            "`{}` is not for members of structs",
            found.decoration
        );
        return Some(());
    }
    let op = target.op();
    let (fits, needed) = match row.on {
        On::Anything => (true, ""),
        On::Nothing => (false, "a member of a struct"),
        On::Struct => (op == Op::TypeStruct, "a struct type"),
        On::ArrayOrPointer => (
            matches!(
                op,
                Op::TypeArray | Op::TypeRuntimeArray | Op::TypePointer | Op::TypeUntypedPointerKHR
            ),
            "an array type or a pointer type",
        ),
        On::SpecConstant => (
            matches!(
                op,
                Op::SpecConstant
                    | Op::SpecConstantTrue
                    | Op::SpecConstantFalse
                    | Op::SpecConstantDataKHR
            ),
            "a scalar specialization constant",
        ),
        On::Bytes => {
            let element = Ty::new(cx.module, target).filter(|ty| ty.is_array()).map(Ty::element);
            (
                element.is_some_and(|ty| ty.is_none_or(|ty| ty.is_int() && ty.width() == Some(8))),
                "an array of 8-bit integers",
            )
        }
        On::Variable => (target.is_variable(), "a variable"),
        On::Memory => {
            let is_source =
                matches!(op, Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT);
            (
                target.is_variable() || is_source && cx.result_type(target)?.is_pointer(),
                "a variable or a pointer parameter",
            )
        }
    };
    if !fits {
        return wrong_target(cx, target, found, needed).stop();
    }
    let (classes, vuid) = row.classes;
    if classes.is_empty() || !cx.is_vulkan() {
        return Some(());
    }
    let class = target.variable_class().or_else(|| cx.result_type(target)?.storage());
    if class.is_some_and(|class| classes.contains(&class)) {
        return Some(());
    }
    wrong_target(cx, target, found, &format!("a variable in {}", either(classes)))
        .by_target()
        .vuid(vuid)
        .stop()
}

fn relaxed_precision<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    (target.is_type() && found.member.is_none())
        .then(|| wrong_target(cx, target, found, "a value or a member"))?
        .stop()
}

fn glsl_layout<'a>(cx: &Cx<'a>, _: &'a Inst, found: Decorated<'a>) -> Option<()> {
    ensure!(cx, !cx.is_vulkan(), code::DECORATION_VALUE, found.arg, vuid "VUID-StandaloneSpirv-GLSLShared-04669",
        "`{}` leaves the layout to the driver, but Vulkan needs explicit offsets", found.decoration);
    Some(())
}

/// The struct itself if it is a block, or else one among its members. `spirv-val` takes either for a buffer's block.
pub(super) fn inner_block(ty: Ty<'_>) -> Option<Ty<'_>> {
    let mut pending = vec![ty];
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(ty) = pending.pop() {
        if ty.is_block() {
            return Some(ty);
        }
        pending.extend(
            ty.members().flatten().filter(|member| member.is_struct() && seen.insert(member.id())),
        );
    }
    None
}

fn block_stride<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    let array =
        Ty::new(cx.module, target).filter(|ty| ty.is_array() && cx.has(Capability::Shader))?;
    array.element()?.block_kind()?;
    let message = format!(
        "{} is an array of blocks, which are separate resources and have no stride",
        cx.show(array.id())
    );
    cx.error(code::NEEDLESS_LAYOUT, found.arg, message)
        .related(target.name_place(), "the array")
        .stop()
}

/// Whether a type is a descriptor, which a heap can hold.
pub(super) fn is_descriptor(ty: Ty<'_>) -> bool {
    matches!(ty.op(), Op::TypeSampler | Op::TypeImage | Op::TypeSampledImage | Op::TypeBufferEXT)
        || matches!(ty.op(), Op::TypeAccelerationStructureKHR | Op::TypeTensorARM)
}

fn heap_layout<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    let value = found.parameter()?;
    let is_stride = found.decoration == D::ArrayStrideIdEXT;
    if found.arg.inst().op() == Op::MemberDecorate {
        return Some(());
    }
    let ty = Ty::new(cx.module, target).filter(|ty| ty.is_array() || !is_stride);
    if ty.and_then(|ty| ty.find(is_descriptor)).is_none() {
        let needed = if is_stride {
            "an array that holds descriptors"
        } else {
            "a member of a struct that holds descriptors"
        };
        return wrong_target(cx, target, found, needed).stop();
    }
    cx.expect(value, &INT32)?;
    ensure!(
        cx,
        !is_stride || cx.int(value.id()?) != Some(0),
        code::DECORATION_VALUE,
        value,
        "a stride cannot be 0"
    );
    block_stride(cx, target, found)
}

fn superseded<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    cx.features.memory.filter(|&model| model == MemoryModel::Vulkan)?;
    let message = format!("`{}` is not allowed in the `Vulkan` memory model", found.decoration);
    let error = cx
        .error(code::DECORATION_CONFLICT, found.arg, message)
        .related(target.name_place(), "its target");
    error.help("say it of each access instead, with memory operands, image operands or memory semantics").stop()
}

fn access<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    if found.member.is_some() || matches!(target.op(), Op::RawAccessChainNV | Op::BufferPointerEXT)
    {
        return Some(());
    }
    let pointer = cx.result_type(target)?;
    let is_read_only = found.decoration == D::NonWritable;
    let class = pointer.storage()?;
    let held = if target.op() == Op::UntypedVariableKHR || pointer.op() == Op::TypePointer {
        Some(cx.variable_type(target)?)
    } else {
        None
    };
    let fits = held.map(Ty::unarrayed).is_some_and(|ty| {
        ty.is_none_or(|ty| match (class, ty.block_kind()) {
            (S::Uniform, Some(_)) | (S::StorageBuffer, Some(D::Block)) => true,
            _ if ty.op() == Op::TypeTensorARM => class == S::UniformConstant,
            _ if (target.op() != Op::UntypedVariableKHR || !is_read_only)
                && !matches!(class, S::UniformConstant | S::TileAttachmentQCOM) =>
            {
                false
            }
            _ => ty.op() == Op::TypeImage && ty.image().is_none_or(|image| image.sampled == 2),
        })
    });
    let may_be_local = is_read_only && cx.since(4);
    if fits
        || may_be_local && target.op() == Op::Variable && matches!(class, S::Function | S::Private)
    {
        return Some(());
    }
    let local = if may_be_local { ", or a `Private` or `Function` variable" } else { "" };
    wrong_target(cx, target, found, &format!("a buffer, a storage image or a tensor{local}")).stop()
}

fn component<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    let ty = match found.member {
        Some(member) => Ty::new(cx.module, target)?.member(member.into())?,
        None if !target.is_variable() || is_stage_io(cx.result_type(target)?.storage()?) => {
            cx.variable_type(target)?
        }
        None => return wrong_target(cx, target, found, "a variable in `Input` or `Output`").stop(),
    };
    locations::component(cx, target, found, ty)
}

fn uniform<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    if target.type_arg().is_none() || cx.result_type(target)?.is_void() {
        return wrong_target(cx, target, found, "a value").stop();
    }
    crate::rules::memory::execution_scope(cx, found.parameter()?)
}

fn no_wrap<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    let can_wrap =
        matches!(target.op(), Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate);
    let needed = "an integer addition, subtraction, multiplication, negation or left shift";
    (!can_wrap && !target.is_extended()).then(|| wrong_target(cx, target, found, needed))?.stop()
}

fn alignment<'a>(cx: &Cx<'a>, _: &'a Inst, found: Decorated<'a>) -> Option<()> {
    let bytes = found.word().filter(|bytes| !bytes.is_power_of_two())?;
    cx.warning(
        code::DECORATION_VALUE,
        found.parameter()?,
        format!("an alignment is a power of two, not {bytes}"),
    )
    .stop()
}
