//! What each decoration can be applied to.

use spvasm_grammar::{Decoration as D, StorageClass as S};

use super::float_controls::{fast_math, rounding};
use super::linkage::imported_variable;
use super::wording::wrong_target;
use crate::rules::interface::builtins::builtin_decoration;
use crate::rules::interface::locations::fits_location;
use crate::rules::interface::stage_sets::is_stage_io;
use crate::rules::prelude::*;
use crate::rules::synchronization::scopes::execution_scope;
use crate::rules::types::contents::is_descriptor;
use crate::rules::values::conversions::NUMERIC_CONVERSIONS;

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
type Further = for<'a> fn(&Cx<'a>, &'a Inst, Decorated<'a>) -> Checked;

#[derive(Clone, Copy)]
struct Row {
    on: On,
    on_members: bool,
    /// For Vulkan, the storage classes that a decorated id can be in. None listed means any.
    classes: &'static [StorageClass],
    classes_vuid: &'static str,
    /// What else must hold, also of a decoration that comes through a group.
    rule: Option<Further>,
}

const fn only(on: On) -> Row {
    Row { on, on_members: false, classes: &[], classes_vuid: "", rule: None }
}

const fn member_or(on: On) -> Row {
    Row { on_members: true, ..only(on) }
}

impl Row {
    const fn within(self, classes: &'static [StorageClass], vuid: &'static str) -> Row {
        Row { classes, classes_vuid: vuid, ..self }
    }

    const fn and(self, rule: Further) -> Row {
        Row { rule: Some(rule), ..self }
    }

    fn check_rule<'a>(self, cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
        match self.rule {
            Some(rule) => rule(cx, target, found),
            None => Ok(()),
        }
    }
}

#[rustfmt::skip]
const LOCATED: &[S] = &[
    S::Input, S::Output, S::RayPayloadKHR, S::IncomingRayPayloadKHR, S::HitAttributeKHR,
    S::CallableDataKHR, S::IncomingCallableDataKHR, S::ShaderRecordBufferKHR,
    S::HitObjectAttributeNV, S::HitObjectAttributeEXT, S::TileImageEXT,
];
const BOUND: &[StorageClass] = &[
    StorageClass::StorageBuffer,
    StorageClass::Uniform,
    StorageClass::UniformConstant,
    StorageClass::TileAttachmentQCOM,
];
const LOCATION_CLASS: &str = standalone!("Location-06672");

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
        D::BuiltIn => member_or(Anything).and(builtin_decoration),
        D::NoPerspective | D::Flat | D::Centroid | D::Sample => {
            member_or(Memory).within(&[S::Input, S::Output], standalone!("Flat-04670"))
        }
        D::Patch | D::Restrict | D::Stream | D::XfbBuffer | D::XfbStride | D::PerPrimitiveEXT => {
            member_or(Memory)
        }
        D::Volatile | D::Coherent => member_or(Memory).and(superseded),
        D::NonWritable | D::NonReadable => member_or(Memory).and(access),
        D::Aliased | D::RestrictPointer | D::AliasedPointer => only(Memory),
        D::Invariant => {
            member_or(Variable).within(&[S::Input, S::Output], standalone!("Invariant-04677"))
        }
        D::Constant => only(Variable),
        D::Location => member_or(Variable).within(LOCATED, LOCATION_CLASS),
        D::Component => member_or(Memory).within(LOCATED, LOCATION_CLASS).and(component),
        D::Index => only(Variable).within(&[S::Output], ""),
        D::Binding | D::DescriptorSet => {
            only(Variable).within(BOUND, standalone!("DescriptorSet-06491"))
        }
        D::InputAttachmentIndex => {
            only(Variable).within(&[S::UniformConstant], standalone!("InputAttachmentIndex-06678"))
        }
        D::PerVertexKHR => {
            member_or(Anything).within(&[S::Input], standalone!("PerVertexKHR-06777"))
        }
        D::Uniform | D::UniformId => only(Anything).and(uniform),
        D::FPRoundingMode => only(Anything).and(rounding),
        D::FPFastMathMode => only(Anything).and(fast_math),
        D::LinkageAttributes => only(Anything).and(imported_variable),
        D::NoSignedWrap | D::NoUnsignedWrap => only(Anything).and(no_wrap),
        D::Alignment => only(Anything).and(alignment),
        D::CooperativeMatrixTransposeEXT => only(Anything).and(transposed),
        D::UTFEncodedKHR => member_or(Bytes),
        D::SaturatedConversion
        | D::FuncParamAttr
        | D::NoContraction
        | D::NonUniform
        | D::CounterBuffer => only(Anything),
        D::AlignmentId | D::MaxByteOffset | D::MaxByteOffsetId => only(Anything),
        _ => member_or(Anything),
    }
}

/// Checks one decoration of an id or of its member.
pub(super) fn check_one<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    // The rule for the instruction reports a member that does not exist.
    if let Some(member) = found.member
        && (target.op() != Op::TypeStruct || target.arg(member as usize).is_none())
    {
        return Err(Stop::Poisoned);
    }
    let row = row(found.decoration);
    let check_all = || {
        placement(cx, target, found, row)?;
        row.check_rule(cx, target, found)
    };
    let applier = found.arg.inst();
    if matches!(applier.op(), Op::DecorateString | Op::MemberDecorateString) {
        return cx.leniently(departures::STRING_DECORATIONS, check_all);
    }
    let is_direct = applier.required(0)?.id() == target.result();
    if is_direct || is_judged_through_group(found) {
        return check_all();
    }
    cx.leniently(departures::GROUP_DECORATIONS, || placement(cx, target, found, row)).keep_going();
    row.check_rule(cx, target, found)
}

/// Whether `spirv-val` judges the targets of a group that has a decoration.
fn is_judged_through_group(found: Decorated<'_>) -> bool {
    found.member.is_none()
        && matches!(
            found.decoration,
            D::Block
                | D::BufferBlock
                | D::Location
                | D::Component
                | D::NonWritable
                | D::NonReadable
        )
}

impl On {
    fn accepts<'a>(self, cx: &Cx<'a>, target: &'a Inst) -> Checked<bool> {
        let op = target.op();
        let is_accepted = match self {
            On::Anything => true,
            On::Nothing => false,
            On::Struct => op == Op::TypeStruct,
            On::ArrayOrPointer => matches!(
                op,
                Op::TypeArray | Op::TypeRuntimeArray | Op::TypePointer | Op::TypeUntypedPointerKHR
            ),
            On::SpecConstant => matches!(
                op,
                Op::SpecConstant
                    | Op::SpecConstantTrue
                    | Op::SpecConstantFalse
                    | Op::SpecConstantDataKHR
            ),
            On::Bytes => Ty::new(cx.module, target).is_some_and(may_be_bytes),
            On::Variable => target.is_variable(),
            On::Memory => match op {
                Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT => {
                    cx.type_of_result(target)?.is_pointer()
                }
                _ => target.is_variable(),
            },
        };
        Ok(is_accepted)
    }

    /// What follows "is for" in a message.
    fn phrase(self) -> &'static str {
        match self {
            On::Anything => "any id",
            On::Nothing => "a member of a struct",
            On::Struct => "a struct type",
            On::ArrayOrPointer => "an array type or a pointer type",
            On::SpecConstant => "a scalar specialization constant",
            On::Bytes => "an array of 8-bit integers",
            On::Variable => "a variable",
            On::Memory => "a variable or a pointer parameter",
        }
    }
}

/// Whether a type is an array of 8-bit integers, or of something poisoned.
fn may_be_bytes(ty: Ty<'_>) -> bool {
    let is_byte = |element: Ty<'_>| element.is_int() && element.width() == Some(8);
    ty.is_array() && ty.element().is_none_or(is_byte)
}

fn placement<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>, row: Row) -> Checked {
    if found.member.is_some() {
        if !row.on_members {
            let message = format!("`{}` is not for members of structs", found.decoration);
            return cx.error(code::DECORATION_TARGET, found.arg, message).emit_and_stop();
        }
        return Ok(());
    }
    if !row.on.accepts(cx, target)? {
        return wrong_target(cx, target, found, row.on.phrase()).emit_and_stop();
    }
    let classes = row.classes;
    if classes.is_empty() || !cx.is_vulkan() {
        return Ok(());
    }
    let class = target.variable_class().or_else(|| cx.result_type(target)?.storage());
    if class.is_some_and(|class| classes.contains(&class)) {
        return Ok(());
    }
    wrong_target(cx, target, found, &format!("a variable in {}", either(classes)))
        .by_target()
        .vuid(row.classes_vuid)
        .emit_and_stop()
}

fn relaxed_precision<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if !target.is_type() || found.member.is_some() {
        return Ok(());
    }
    wrong_target(cx, target, found, "a value or a member").emit_and_stop()
}

fn glsl_layout<'a>(cx: &Cx<'a>, _: &'a Inst, found: Decorated<'a>) -> Checked {
    if cx.is_vulkan() {
        let message = format!(
            "`{}` leaves the layout to the driver, but Vulkan needs explicit offsets",
            found.decoration
        );
        return cx
            .error(code::DECORATION_VALUE, found.arg, message)
            .vuid(standalone!("GLSLShared-04669"))
            .emit_and_stop();
    }
    Ok(())
}

fn block_stride<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let array = cx.as_type(target)?;
    if !array.is_array() || !cx.has(Capability::Shader) {
        return Ok(());
    }
    if array.element().or_poisoned()?.block_kind().is_none() {
        return Ok(());
    }
    let message = format!(
        "{} is an array of blocks, which are separate resources and have no stride",
        cx.show(array.id())
    );
    cx.error(code::NEEDLESS_LAYOUT, found.arg, message)
        .related(target.name_place(), "the array")
        .emit_and_stop()
}

fn heap_layout<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let value = found.parameter().or_missing()?;
    let is_stride = found.decoration == Decoration::ArrayStrideIdEXT;
    if found.arg.inst().op() == Op::MemberDecorate {
        return Ok(());
    }
    let suits = |ty: Ty<'a>| (ty.is_array() || !is_stride) && ty.find(is_descriptor).is_some();
    if !Ty::new(cx.module, target).is_some_and(suits) {
        let needed = if is_stride {
            "an array that holds descriptors"
        } else {
            "a member of a struct that holds descriptors"
        };
        return wrong_target(cx, target, found, needed).emit_and_stop();
    }
    cx.expect(value, &INT32)?;
    if is_stride && cx.int_at(value) == Some(0) {
        let message = "a stride cannot be 0";
        return cx.error(code::DECORATION_VALUE, value, message).emit_and_stop();
    }
    block_stride(cx, target, found)
}

/// The rule of `Volatile` and `Coherent`, which the Vulkan memory model replaces.
fn superseded<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let model = cx.features.memory.or_missing()?;
    if model != MemoryModel::Vulkan {
        return Ok(());
    }
    let message = format!("`{}` is not allowed in the `Vulkan` memory model", found.decoration);
    let help = "say it of each access instead, with memory operands, image operands or memory \
        semantics";
    cx.error(code::DECORATION_CONFLICT, found.arg, message)
        .related(target.name_place(), "its target")
        .help(help)
        .emit_and_stop()
}

/// Whether what a variable holds is a buffer, a tensor or a storage image.
fn is_resource(ty: Ty<'_>, class: StorageClass, takes_image: bool) -> bool {
    match ty.op() {
        Op::TypeTensorARM => class == S::UniformConstant,
        Op::TypeImage => takes_image && ty.image().is_none_or(|image| image.sampled == 2),
        _ => match class {
            S::Uniform => ty.is_block(),
            S::StorageBuffer => ty.block_kind() == Some(D::Block),
            _ => false,
        },
    }
}

/// The rule of `NonWritable` and `NonReadable`.
fn access<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if target.op() == Op::BufferPointerEXT {
        let is_uniform = cx.type_of_result(target)?.storage() == Some(StorageClass::Uniform);
        if is_uniform && found.decoration == Decoration::NonWritable {
            return wrong_target(cx, target, found, "a pointer into a storage buffer")
                .emit_and_stop();
        }
        return Ok(());
    }
    if found.member.is_some() || target.op() == Op::RawAccessChainNV {
        return Ok(());
    }
    let pointer = cx.type_of_result(target)?;
    let is_read_only = found.decoration == Decoration::NonWritable;
    let class = pointer.storage().or_missing()?;
    let is_untyped_variable = target.op() == Op::UntypedVariableKHR;
    if is_untyped_variable || pointer.op() == Op::TypePointer {
        let held = cx.variable_type(target).or_poisoned()?.unarrayed().or_poisoned()?;
        let takes_image = matches!(class, S::UniformConstant | S::TileAttachmentQCOM)
            || (is_untyped_variable && is_read_only);
        if is_resource(held, class, takes_image) {
            return Ok(());
        }
    }
    let may_be_local = is_read_only && cx.since(4);
    let is_local = target.op() == Op::Variable && matches!(class, S::Function | S::Private);
    if may_be_local && is_local {
        return Ok(());
    }
    let local = if may_be_local { ", or a `Private` or `Function` variable" } else { "" };
    wrong_target(cx, target, found, &format!("a buffer, a storage image or a tensor{local}"))
        .emit_and_stop()
}

fn component<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if let Some(member) = found.member {
        let ty = cx.as_type(target)?.member(member.into()).or_poisoned()?;
        return fits_location(cx, target, found, ty);
    }
    if target.is_variable() {
        let class = cx.type_of_result(target)?.storage().or_missing()?;
        if !is_stage_io(class) {
            let needed = "a variable in `Input` or `Output`";
            return wrong_target(cx, target, found, needed).emit_and_stop();
        }
    }
    fits_location(cx, target, found, cx.variable_type(target).or_poisoned()?)
}

fn uniform<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if target.type_arg().is_none() || cx.type_of_result(target)?.is_void() {
        return wrong_target(cx, target, found, "a value").emit_and_stop();
    }
    execution_scope(cx, found.parameter().or_missing()?)
}

fn no_wrap<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let can_wrap =
        matches!(target.op(), Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate);
    let needed = "an integer addition, subtraction, multiplication, negation or left shift";
    if can_wrap || target.is_extended() {
        return Ok(());
    }
    wrong_target(cx, target, found, needed).emit_and_stop()
}

fn alignment<'a>(cx: &Cx<'a>, _: &'a Inst, found: Decorated<'a>) -> Checked {
    let bytes = found.word().or_missing()?;
    if bytes.is_power_of_two() {
        return Ok(());
    }
    let message = format!("an alignment is a power of two, not {bytes}");
    cx.error(code::DECORATION_VALUE, found.parameter().or_missing()?, message)
        .tolerated(departures::ALIGNMENT_DECORATION)
        .emit_and_stop()
}

fn transposed<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let converts = target.op() == Op::CooperativeMatrixConvertUseEXT
        || NUMERIC_CONVERSIONS.contains(&target.op());
    if converts && cx.type_of_result(target)?.is_cooperative_matrix() {
        return Ok(());
    }
    wrong_target(cx, target, found, "a conversion of a cooperative matrix").emit_and_stop()
}
