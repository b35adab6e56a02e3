//! Where pointers come from, what logical addressing lets them do, and their comparisons.

use crate::rules::prelude::*;

pub(crate) const TYPED: Pattern = custom("a typed pointer", |ty| ty.op() == Op::TypePointer);
pub(crate) const UNTYPED: Pattern =
    custom("an untyped pointer", |ty| ty.op() == Op::TypeUntypedPointerKHR);

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::PtrEqual, Op::PtrNotEqual], BOOL, &[POINTER, POINTER]),
    signature(&[Op::PtrDiff], INT, &[POINTER, same(arg(0))]),
    check(&[Op::PtrEqual, Op::PtrNotEqual, Op::PtrDiff], comparison),
    advice(&[Op::GenericPtrMemSemantics], INT32, &[pointer_in(&[StorageClass::Generic], &ANY)]),
];

/// An operand that is a pointer, with its type.
#[derive(Clone, Copy)]
pub(super) struct Pointer<'a> {
    pub arg: Arg<'a>,
    pub ty: Ty<'a>,
}

/// Whether the rules for logical pointers apply to the module.
#[inline]
pub(super) fn has_logical_pointers(cx: &Cx<'_>) -> bool {
    matches!(
        cx.features.addressing,
        Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
    ) && !cx.options.relax_logical_pointer
}

/// Whether a type is a pointer without an address, given that [`has_logical_pointers`] holds.
#[inline]
pub(super) fn is_logical(ty: Ty<'_>) -> bool {
    ty.storage().is_some_and(|class| class != StorageClass::PhysicalStorageBuffer)
}

/// The pointer that an access chain or a copy starts from.
pub(super) fn base_of(inst: &Inst) -> Option<Arg<'_>> {
    match inst.op() {
        Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::PtrAccessChain
        | Op::InBoundsPtrAccessChain => inst.arg(0),
        Op::CopyObject | Op::RawAccessChainNV => inst.arg(0),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => inst.arg(1),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => inst.arg(1),
        _ => None,
    }
}

/// No compiler derives a pointer in more steps. Without a bound each access could walk the whole
/// module, or a cycle.
pub(super) const DEEPEST: usize = 256;

/// What a pointer is derived from by access chains and copies.
pub(crate) fn origin<'a>(cx: &Cx<'a>, pointer: Arg<'_>) -> Option<&'a Inst> {
    let mut def = cx.def_of(pointer)?;
    for _ in 0..DEEPEST {
        let Some(base) = base_of(def) else { return Some(def) };
        def = cx.def_of(base)?;
    }
    None
}

/// What a variable holds, if a pointer is that variable or a copy of it.
pub(super) fn held_by<'a>(cx: &Cx<'a>, pointer: Arg<'_>) -> Option<Ty<'a>> {
    let mut def = cx.def_of(pointer)?;
    for _ in 0..DEEPEST {
        if def.is_variable() {
            return cx.variable_type(def);
        }
        if def.op() != Op::CopyObject {
            return None;
        }
        def = cx.def_of(def.arg(0)?)?;
    }
    None
}

/// Whether an opcode gives a pointer to one fixed object.
#[inline]
fn gives_fixed_pointer(op: Op) -> bool {
    matches!(
        op,
        Op::Variable
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::FunctionParameter
            | Op::CopyObject
            | Op::UntypedVariableKHR
            | Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::ImageTexelPointer
            | Op::UntypedImageTexelPointerEXT
            | Op::BufferPointerEXT
            | Op::RawAccessChainNV
            | Op::AllocateNodePayloadsAMDX
    )
}

/// Whether a logical pointer that an opcode gives is a variable pointer.
pub(super) fn gives_variable_pointer(op: Op) -> bool {
    matches!(
        op,
        Op::Select
            | Op::Phi
            | Op::FunctionCall
            | Op::Load
            | Op::ConstantNull
            | Op::PtrAccessChain
            | Op::UntypedPtrAccessChainKHR
    )
}

/// The type of a pointer that an instruction reads or writes through. It reports any other operand.
#[inline]
pub(crate) fn accessed<'a>(cx: &Cx<'a>, pointer: Arg<'_>) -> Checked<Ty<'a>> {
    let ty = cx.value(pointer)?;
    let op = cx.definition(pointer)?.op();
    if !ty.is_pointer() {
        // A variable or a chain that is no pointer has its own error.
        let is_reported = matches!(op, Op::Variable | Op::AccessChain | Op::InBoundsAccessChain);
        if is_reported {
            return Err(Stop::Poisoned);
        }
        return cx.wrong_type(pointer, "a pointer").emit_and_stop();
    }
    if gives_fixed_pointer(op) || cx.features.addressing != Some(AddressingModel::Logical) {
        return Ok(ty);
    }
    if gives_variable_pointer(op) {
        if !cx.has(Capability::VariablePointersStorageBuffer) {
            let any: &[Capability] = if ty.storage() == Some(StorageClass::StorageBuffer) {
                &[Capability::VariablePointersStorageBuffer, Capability::VariablePointers]
            } else {
                &[Capability::VariablePointers]
            };
            cx.require(any, pointer, format_args!("using a pointer from `{op}`"))?;
        }
        return Ok(ty);
    }
    let message = format!(
        "{} comes from `{op}`, which gives no usable pointer with `Logical` addressing",
        cx.show_arg(pointer)
    );
    cx.error(code::LOGICAL_POINTER, pointer, message).defined(pointer).emit_and_stop()
}

/// Requires that pointers of a type may be variable pointers. In the message, `what` stands before
/// "a pointer", as in "a variable that holds".
pub(super) fn may_vary(
    cx: &Cx<'_>,
    place: Arg<'_>,
    pointer: Ty<'_>,
    what: impl std::fmt::Display,
) -> Checked {
    let class = pointer.storage().or_missing()?;
    let capability = match class {
        StorageClass::StorageBuffer => Capability::VariablePointersStorageBuffer,
        StorageClass::Workgroup => Capability::VariablePointers,
        _ => {
            let message =
                format!("logical addressing does not allow {what} a pointer into `{class}`");
            let help =
                "only pointers into `StorageBuffer` and `Workgroup` can be variable pointers";
            return cx.error(code::LOGICAL_POINTER, place, message).help(help).emit_and_stop();
        }
    };
    cx.require(&[capability], place, format_args!("{what} a pointer into `{class}`"))
}

/// The rule for an instruction whose result is a logical pointer.
pub(super) fn produced<'a>(cx: &Cx<'a>, inst: &'a Inst, ty: Ty<'a>) -> Checked {
    let op = inst.op();
    let place = inst.result_type_arg()?;
    if gives_variable_pointer(op) || op == Op::Function {
        return may_vary(cx, place, ty, format_args!("an `{op}` that gives"));
    }
    let is_allowed =
        gives_fixed_pointer(op) || matches!(op, Op::Undef | Op::ConstantFunctionPointerINTEL);
    if !is_allowed {
        let message = format!("logical addressing does not let `{}` give a pointer", inst.name());
        return cx.error(code::LOGICAL_POINTER, place, message).emit_and_stop();
    }
    Ok(())
}

/// Whether a logical pointer that an opcode takes must be able to be a variable pointer.
fn takes_variable_pointer(op: Op) -> bool {
    matches!(
        op,
        Op::ReturnValue
            | Op::Select
            | Op::Phi
            | Op::Variable
            | Op::PtrAccessChain
            | Op::UntypedPtrAccessChainKHR
            | Op::PtrEqual
            | Op::PtrNotEqual
            | Op::PtrDiff
    )
}

/// Whether an instruction takes a logical pointer without a capability.
fn takes_logical_pointer(inst: &Inst) -> bool {
    /// How the names begin in the families whose every instruction does.
    const FAMILIES: &[&str] = &[
        "OpAtomic",
        "OpRayQuery",
        "OpHitObject",
        "OpReorderThread",
        "OpCooperative",
        "OpTraceRay",
    ];
    match inst.op() {
        Op::Variable | Op::UntypedVariableKHR | Op::AllocateNodePayloadsAMDX => false,
        Op::FunctionCall
        | Op::CopyMemory
        | Op::CopyMemorySized
        | Op::ArrayLength
        | Op::UntypedArrayLengthKHR
        | Op::TraceMotionNV
        | Op::ExecuteCallableKHR
        | Op::EmitMeshTasksEXT
        | Op::GraphEntryPointARM
        | Op::EntryPoint
        | Op::EnqueueNodePayloadsAMDX
        | Op::NodePayloadArrayLengthAMDX
        | Op::IsNodePayloadValidAMDX
        | Op::FinishWritingNodePayloadAMDX => true,
        op if gives_fixed_pointer(op) => true,
        _ => FAMILIES.iter().any(|prefix| inst.name().starts_with(prefix)),
    }
}

/// The rule for an operand that is a logical pointer.
pub(super) fn consumed<'a>(cx: &Cx<'a>, operand: Arg<'a>, ty: Ty<'a>) -> Checked {
    let inst = operand.inst();
    let op = inst.op();
    if takes_variable_pointer(op) {
        return may_vary(cx, operand, ty, format_args!("an `{op}` that takes"));
    }
    if !takes_logical_pointer(inst) {
        let message = format!(
            "{} is a pointer, which logical addressing does not let `{}` take",
            cx.show_arg(operand),
            inst.name()
        );
        return cx.error(code::LOGICAL_POINTER, operand, message).defined(operand).emit_and_stop();
    }
    Ok(())
}

fn comparison<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [left, right] = inst.required_args()?;
    let one = cx.value(left)?;
    let other = cx.value(right)?;
    let class = one.storage().or_missing()?;
    let are_typed = one.op() == Op::TypePointer && other.op() == Op::TypePointer;
    if other.storage().or_missing()? != class || (are_typed && one != other) {
        return cx.wrong_type(right, one).related(left, format!("this is {one}")).emit_and_stop();
    }
    let addressing = cx.features.addressing.or_missing()?;
    if addressing == AddressingModel::PhysicalStorageBuffer64 && is_logical(one) {
        let what = "comparing logical pointers";
        return cx.require(&[Capability::VariablePointersStorageBuffer], left, what);
    }
    if addressing == AddressingModel::Logical {
        return may_vary(cx, left, one, format_args!("an `{}` that takes", inst.op()));
    }
    if class == StorageClass::PhysicalStorageBuffer {
        let message = format!("`{}` cannot take pointers into `{class}`", inst.op());
        let error = cx.error(code::STORAGE_CLASS, left, message);
        return error.help("convert them with `OpConvertPtrToU` first").emit_and_stop();
    }
    Ok(())
}

/// Where addressing is logical, a pointer whose origin is only known at run time needs a
/// capability.
pub(crate) fn needs_variable_pointers<'a>(
    cx: &Cx<'a>,
    ty: Ty<'a>,
    place: Place,
    what: &str,
) -> Checked {
    if ty.is_pointer() && cx.features.addressing == Some(AddressingModel::Logical) {
        let any = [Capability::VariablePointersStorageBuffer, Capability::VariablePointers];
        cx.require(&any, place, what)?;
    }
    Ok(())
}

/// Refuses an untyped pointer, for an instruction that needs to know the pointee.
pub(crate) fn typed_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    for arg in inst.args_from(0) {
        let ty = arg.id().and_then(|id| cx.type_of(id));
        if ty.is_some_and(|ty| ty.op() == Op::TypeUntypedPointerKHR) {
            return cx.wrong_type(arg, "a typed pointer").emit_and_stop();
        }
    }
    Ok(())
}
