//! Integer and floating-point types.

use spvasm_semantics::Features;

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::TypeInt], integer), check(&[Op::TypeFloat], float)];

fn integer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [width, signedness] = inst.required_args()?;
    let bits = width.required_word()?;
    integer_width(cx, width, bits).keep_going();
    let message = match signedness.required_word()? {
        0 => return Ok(()),
        1 if !cx.has(Capability::Kernel) => return Ok(()),
        1 => String::from(
            "with the `Kernel` capability signedness must be 0: instructions say how they read an \
             integer",
        ),
        other => format!("signedness is 0 or 1, not {other}"),
    };
    cx.error(code::SCALAR_TYPE, signedness, message)
        .tolerated_if(bits != 32, departures::INTEGER_SIGNEDNESS)
        .emit_and_stop()
}

fn integer_width(cx: &Cx<'_>, width: Arg<'_>, bits: u32) -> Checked {
    const ANY_WIDTH: Capability = Capability::ArbitraryPrecisionIntegersALTERA;
    match bits {
        0 => {
            cx.error(code::SCALAR_TYPE, width, "an integer needs at least one bit").emit_and_stop()
        }
        32 => Ok(()),
        8 if cx.has_any(Features::STORAGE_8) => Ok(()),
        16 if cx.has_any(Features::STORAGE_16) => Ok(()),
        8 => {
            let message = "an 8-bit float needs an encoding, such as `Float8E4M3EXT`";
            cx.error(code::SCALAR_TYPE, width, message).emit_and_stop()
        }
        _ => {
            let message = format!("a float has 16, 32 or 64 bits, not {bits}");
            cx.error(code::SCALAR_TYPE, width, message).emit_and_stop()
        }
    }
}
