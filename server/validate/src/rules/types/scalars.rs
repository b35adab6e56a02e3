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
        8 => cx.require(&[Capability::Int8], width, "an 8-bit integer"),
        16 => cx.require(&[Capability::Int16], width, "a 16-bit integer"),
        64 => cx.require(&[Capability::Int64], width, "a 64-bit integer"),
        _ if cx.has(ANY_WIDTH) || cx.features.is_incomplete => Ok(()),
        4 => cx.require(&[Capability::Int4TypeINTEL, ANY_WIDTH], width, "a 4-bit integer"),
        _ => {
            let message = format!("an integer has 8, 16, 32 or 64 bits, not {bits}");
            let help = format!("the capability `{ANY_WIDTH}` allows other widths");
            cx.error(code::SCALAR_TYPE, width, message).help(help).emit_and_stop()
        }
    }
}

fn float<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [width] = inst.required_args()?;
    let bits = width.required_word()?;
    if let Some((_, encoding)) = inst.find::<FPEncoding>() {
        let needed = match encoding {
            FPEncoding::BFloat16KHR => 16,
            FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT => 8,
            FPEncoding::Float8UnsignedE8M0EXT | FPEncoding::MXInt8EXT => 8,
            FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT => 6,
            FPEncoding::Float4E2M1EXT => 4,
            _ => bits,
        };
        if bits != needed {
            let message = format!("`{encoding}` has {needed} bits, not {bits}");
            return cx.error(code::SCALAR_TYPE, width, message).emit_and_stop();
        }
        return Ok(());
    }
    let stores_halves = cx.has_any(Features::STORAGE_16)
        || cx.has_extension("SPV_AMD_gpu_shader_half_float")
        || cx.has_extension("SPV_AMD_gpu_shader_half_float_fetch");
    match bits {
        32 => Ok(()),
        16 if stores_halves => Ok(()),
        16 => {
            cx.require(&[Capability::Float16, Capability::Float16Buffer], width, "a 16-bit float")
        }
        64 => cx.require(&[Capability::Float64], width, "a 64-bit float"),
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
