//! The widths of atomics and the bits of memory semantics that `spirv-val` does not judge.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    class_check("Atomic", width),
    class_check("Atomic", semantics_bits),
    check(&[Op::ControlBarrier, Op::MemoryBarrier], semantics_bits),
];

fn width<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = inst.required(0)?;
    let ty = cx.type_of_value(pointer)?.pointee().or_missing()?;
    let section = match cx.target.env.api {
        Api::Vulkan => "Vulkan, Atomic Operations",
        Api::OpenCl | Api::OpenClEmbedded => "OpenCL, Validation Rules",
        Api::Universal | Api::OpenGl => return Ok(()),
    };
    let has_short_atomics =
        cx.features.extensions.iter().any(|name| name.contains("16bit_atomics"));
    if !ty.is_int() || ty.width().or_missing()? >= 32 || has_short_atomics {
        return Ok(());
    }
    let message =
        format!("{} points to {ty}, but atomic integers have 32 or 64 bits", cx.show_arg(pointer));
    cx.warning(code::ATOMIC_WIDTH, pointer, message)
        .section(section)
        .defined(pointer)
        .emit_and_stop()
}

fn semantics_bits<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    for arg in inst.args_from(0).filter(|arg| arg.kind() == Kind::IdMemorySemantics) {
        let bits = cx.fixed_int(arg)? as u32;
        let flags = cx.grammar().kind(Kind::MemorySemantics).decode(bits);
        let known = flags.fold(0, |known, flag| known | flag.value);
        if bits != known {
            let message = format!(
                "{} sets {:#x}, which is no flag of memory semantics",
                cx.show_arg(arg),
                bits & !known
            );
            cx.warning(code::SEMANTICS_BITS, arg, message)
                .section("SPIR-V, Memory Semantics")
                .defined(arg)
                .help("these are not the numbers of C's `memory_order` or of OpenCL's fence flags")
                .emit();
        }
    }
    Ok(())
}
