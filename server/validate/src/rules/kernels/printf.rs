//! The arguments of `printf` and `DebugPrintf`, against their formats.

use super::environment::address_width;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    ext_check("OpenCL.std", "printf", kernel_printf),
    ext_check("NonSemantic.DebugPrintf", "", debug_printf),
];

const SECTION: &str = "OpenCL, Printf Operands";

/// One conversion of a format, such as `%v4hlf`.
struct Conversion<'f> {
    text: &'f str,
    /// The number after `v`.
    lanes: Option<u32>,
    length: &'f str,
    letter: char,
}

/// Splits off the longest start of a text that has only some characters.
fn take<'f>(text: &mut &'f str, characters: &str) -> &'f str {
    let rest = text.trim_start_matches(|c| characters.contains(c));
    let taken = &text[..text.len() - rest.len()];
    *text = rest;
    taken
}

fn conversions(format: &str) -> Vec<Conversion<'_>> {
    let mut found = Vec::new();
    let mut rest = format;
    while let Some(percent) = rest.find('%') {
        let start = &rest[percent..];
        rest = &start[1..];
        take(&mut rest, "-+ #.*0123456789");
        let is_vector = !take(&mut rest, "v").is_empty();
        let lanes = if is_vector { take(&mut rest, "0123456789").parse().ok() } else { None };
        let length = take(&mut rest, "hlzjtL");
        let Some(letter) = rest.chars().next() else { break };
        rest = &rest[letter.len_utf8()..];
        if letter != '%' {
            found.push(Conversion {
                text: &start[..start.len() - rest.len()],
                lanes,
                length,
                letter,
            });
        }
    }
    found
}

/// The constant string that a pointer points to the start of.
fn constant_string<'a>(cx: &Cx<'a>, pointer: Arg<'a>) -> Option<String> {
    const MOST_CASTS: usize = 8;
    let mut def = cx.def_of(pointer)?;
    for _ in 0..MOST_CASTS {
        let keeps_address = def.name() == "OpBitcast" || def.name().ends_with("AccessChain");
        if !keeps_address || def.args_from(1).any(|index| cx.int_at(index) != Some(0)) {
            break;
        }
        def = cx.def_of(def.arg(0)?)?;
    }
    if def.variable_class()? != StorageClass::UniformConstant {
        return None;
    }
    let initializer = cx.def_of(def.args_from(1).next_back()?)?;
    if initializer.op() != Op::ConstantComposite {
        return None;
    }
    let mut bytes = Vec::new();
    for element in initializer.args_from(0) {
        bytes.push(cx.int_at(element)? as u8);
    }
    let before_nul = bytes.split(|&byte| byte == 0).next()?;
    Some(String::from_utf8_lossy(before_nul).into_owned())
}

fn enough_arguments<'a>(cx: &Cx<'a>, inst: &'a Inst, needed: usize, section: &str) -> Checked {
    let given = inst.args_from(1).len();
    if given >= needed {
        return Ok(());
    }
    let format = inst.required(0)?;
    let message = format!("the format needs {}, but gets {given}", counted(needed, "argument"));
    cx.warning(code::PRINTF_FORMAT, format, message)
        .section(section)
        .defined(format)
        .emit_and_stop()
}

/// The client API decides what the conversions of `DebugPrintf` mean, so they are only counted.
fn debug_printf<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let format = cx.definition(inst.required(0)?)?.required(0)?.string().or_missing()?;
    let takes_argument =
        |conversion: &&Conversion<'_>| "diouxXaAeEfFgGp".contains(conversion.letter);
    let needed = conversions(format).iter().filter(takes_argument).count();
    enough_arguments(cx, inst, needed, "NonSemantic.DebugPrintf")
}

fn kernel_printf<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let format = constant_string(cx, inst.required(0)?).or_unknown()?;
    let conversions = conversions(&format);
    if let Some(undefined) = conversions.iter().find(|conversion| is_undefined(conversion)) {
        let message =
            format!("OpenCL does not define the conversion `{}`", undefined.text.escape_debug());
        return cx
            .warning(code::PRINTF_FORMAT, inst.required(0)?, message)
            .section(SECTION)
            .emit_and_stop();
    }
    enough_arguments(cx, inst, conversions.len(), SECTION)?;
    for (conversion, argument) in conversions.iter().zip(inst.args_from(1)) {
        let ty = cx.type_of_value(argument)?;
        if !takes(cx, conversion, ty)? {
            let message = format!(
                "{} is {ty}, which `{}` does not print",
                cx.show_arg(argument),
                conversion.text
            );
            cx.warning(code::PRINTF_FORMAT, argument, message)
                .section(SECTION)
                .defined(argument)
                .emit();
        }
    }
    Ok(())
}

fn is_undefined(conversion: &Conversion<'_>) -> bool {
    conversion.text.contains('*')
        || !matches!(conversion.length, "" | "hh" | "h" | "hl" | "l" | "z" | "t")
        || !"diouxXaAeEfFgGcsp".contains(conversion.letter)
}

fn takes<'a>(cx: &Cx<'a>, conversion: &Conversion<'_>, ty: Ty<'a>) -> Checked<bool> {
    if matches!(conversion.letter, 's' | 'p') {
        return Ok(ty.is_pointer());
    }
    let wants_float = "aAeEfFgG".contains(conversion.letter);
    let Some(width) = ty.width() else { return Ok(false) };
    let is_float = ty.scalar().is_some_and(Ty::is_float);
    if is_float != wants_float || ty.lanes() != Some(conversion.lanes.unwrap_or(1)) {
        return Ok(false);
    }
    let is_vector = conversion.lanes.is_some();
    Ok(match conversion.length {
        // A scalar float is promoted to a double only where the device has those.
        _ if is_float && !is_vector => width >= 32,
        "l" => width == 64,
        "z" | "t" => width == address_width(cx)?,
        "hh" if is_vector => width == 8,
        "h" if is_vector => width == 16,
        "" if is_vector => true,
        _ => width == 32,
    })
}
