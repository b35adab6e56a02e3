//! The optional operands of image instructions.

use super::shapes::{Access, Action, FORMAT, has_levels, plane_size, texel_of};
use super::types::{Texels, texels};
use crate::rules::prelude::*;
use crate::rules::synchronization::scopes::memory_scope;

pub(super) fn image_operands<'a>(cx: &Cx<'a>, access: Access<'a>) -> Checked {
    let Access { inst, image, .. } = access;
    let (mask, bits) = match inst.find::<ImageOperands>() {
        Some((mask, bits)) => (Some(mask), bits),
        None => (None, ImageOperands::None),
    };
    if image.multisampled == 1 && !bits.has(ImageOperands::Sample) {
        let message = format!(
            "{} is multisampled, so the `Sample` operand must say which sample",
            cx.show_arg(inst.required(0)?)
        );
        let place = mask.map_or(inst.into(), Place::from);
        return cx.error(code::IMAGE_OPERAND, place, message).emit_and_stop();
    }
    if let Some(mask) = mask {
        combination(cx, mask, bits)?;
        environment(cx, access.action, mask, bits)?;
        each_flag(cx, access, mask, bits)?;
    }
    extended_texel(cx, access, bits)?;
    signedness(cx, access, bits)
}

/// Checks each flag of the mask, and the operands that follow for it.
fn each_flag<'a>(cx: &Cx<'a>, access: Access<'a>, mask: Arg<'a>, bits: ImageOperands) -> Checked {
    if bits == ImageOperands::None {
        return Ok(());
    }
    let mut values = mask.following();
    for row in cx.grammar().kind(Kind::ImageOperands).decode(bits.0) {
        let flag = ImageOperands(row.value);
        if let Some(why) = misuse(cx, access, flag, bits) {
            return cx.error(code::IMAGE_OPERAND, mask, format!("`{flag}` {why}")).emit_and_stop();
        }
        for value in values.by_ref().take(row.parameters.len()) {
            parameter(cx, access, flag, value)?;
        }
    }
    Ok(())
}

/// Refuses flags that exclude each other.
fn combination(cx: &Cx<'_>, mask: Arg<'_>, bits: ImageOperands) -> Checked {
    let every_offset = ImageOperands::Offset
        | ImageOperands::ConstOffset
        | ImageOperands::ConstOffsets
        | ImageOperands::Offsets;
    let offsets = ImageOperands(bits.0 & every_offset.0);
    if offsets.0.count_ones() > 1 {
        let message = format!("there can be only one kind of offset, but this has `{offsets}`");
        return cx.error(code::IMAGE_OPERAND, mask, message).emit_and_stop();
    }
    if bits.has(ImageOperands::Lod) && bits.has(ImageOperands::Grad) {
        let message = "`Lod` and `Grad` both give the level of detail; use one";
        return cx.error(code::IMAGE_OPERAND, mask, message).emit_and_stop();
    }
    Ok(())
}

/// Refuses the flags that OpenCL or Vulkan lacks.
fn environment(cx: &Cx<'_>, action: Action, mask: Arg<'_>, bits: ImageOperands) -> Checked {
    let refuse = |message: &str| cx.error(code::IMAGE_OPERAND, mask, message).by_target();
    if cx.target.is_opencl() {
        if action == Action::Write {
            return refuse("a write takes no image operands in OpenCL").emit_and_stop();
        }
        let reads = matches!(action, Action::Read | Action::Explicit);
        if reads && bits.has(ImageOperands::ConstOffset) {
            return refuse("OpenCL has no `ConstOffset`").emit_and_stop();
        }
    }
    let may_offset = action == Action::Gather
        || cx.options.before_hlsl_legalization
        || cx.options.allow_offset_texture_operand;
    if cx.is_vulkan() && bits.has(ImageOperands::Offset) && !may_offset {
        let help = "use `ConstOffset`, or `--allow-offset-texture-operand` for a device with \
            `maintenance8`";
        return refuse("only a gather takes an `Offset` that is not constant")
            .vuid("VUID-RuntimeSpirv-Offset-10213")
            .help(help)
            .emit_and_stop();
    }
    Ok(())
}

/// Why a flag does not suit its instruction or its image, as a phrase that follows the flag's name.
fn misuse(
    cx: &Cx<'_>,
    access: Access<'_>,
    flag: ImageOperands,
    bits: ImageOperands,
) -> Option<&'static str> {
    let Access { inst, action, image } = access;
    let gathers_at_level = matches!(inst.op(), Op::ImageGather | Op::ImageSparseGather)
        && cx.has(Capability::ImageGatherBiasLodAMD);
    let stores_at_level =
        matches!(action, Action::Read | Action::Write) && cx.has(Capability::ImageReadWriteLodAMD);
    let why = match flag {
        ImageOperands::Bias if action != Action::Implicit && !gathers_at_level => {
            "is only for sampling with an implicit level of detail"
        }
        ImageOperands::Lod
            if !matches!(action, Action::Explicit | Action::Fetch)
                && !gathers_at_level
                && !stores_at_level =>
        {
            "is only for fetching, and for sampling with an explicit level of detail"
        }
        ImageOperands::Grad if action != Action::Explicit => {
            "is only for sampling with an explicit level of detail"
        }
        ImageOperands::MinLod if action != Action::Implicit && !bits.has(ImageOperands::Grad) => {
            "needs an implicit level of detail, or `Grad`"
        }
        ImageOperands::Bias | ImageOperands::Lod | ImageOperands::MinLod if !has_levels(image) => {
            "needs an image with levels: `1D`, `2D`, `3D` or `Cube`"
        }
        ImageOperands::Lod | ImageOperands::MinLod if image.multisampled != 0 => {
            "is not for a multisampled image, which has one level"
        }
        ImageOperands::ConstOffsets if action != Action::Gather => "is only for gathering",
        ImageOperands::ConstOffset | ImageOperands::Offset | ImageOperands::ConstOffsets
            if image.dim == Dim::Cube =>
        {
            "is not for a `Cube` image"
        }
        ImageOperands::Sample
            if !matches!(action, Action::Fetch | Action::Read | Action::Write) =>
        {
            "is only for fetching, reading and writing"
        }
        ImageOperands::Sample if image.multisampled == 0 => "is only for a multisampled image",
        ImageOperands::MakeTexelAvailable if action != Action::Write => "is only for writing",
        ImageOperands::MakeTexelVisible if action != Action::Read => {
            "is only for reading a storage image"
        }
        ImageOperands::MakeTexelAvailable | ImageOperands::MakeTexelVisible
            if !bits.has(ImageOperands::NonPrivateTexel) =>
        {
            "needs `NonPrivateTexel` beside it"
        }
        _ => return None,
    };
    Some(why)
}

fn parameter<'a>(cx: &Cx<'a>, access: Access<'a>, flag: ImageOperands, value: Arg<'a>) -> Checked {
    const FOUR_OFFSETS: Pattern = array(&INT32.lanes(&[2]), &[4]);
    let Access { action, image, .. } = access;
    let plane: &[u32] = match plane_size(image) {
        1 => &[1],
        2 => &[2],
        _ => &[3],
    };
    let pattern = match flag {
        ImageOperands::Lod if matches!(action, Action::Explicit | Action::Gather) => F32,
        ImageOperands::Bias | ImageOperands::MinLod => F32,
        ImageOperands::Lod | ImageOperands::Sample => INT32,
        ImageOperands::Grad => F32.lanes(plane),
        ImageOperands::Offset => INT32.lanes(plane),
        ImageOperands::ConstOffset => INT32.lanes(plane).constant(),
        ImageOperands::ConstOffsets => FOUR_OFFSETS.constant(),
        ImageOperands::MakeTexelAvailable | ImageOperands::MakeTexelVisible => {
            return memory_scope(cx, value);
        }
        ImageOperands::Offsets => {
            cx.leniently(departures::IMAGE_OFFSETS, || cx.expect(value, &FOUR_OFFSETS))
                .keep_going();
            ANY
        }
        _ => ANY,
    };
    cx.expect(value, &pattern)?;
    Ok(())
}

/// `SignExtend` and `ZeroExtend` are for integer texels, and the latter for unsigned ones.
fn extended_texel<'a>(cx: &Cx<'a>, access: Access<'a>, bits: ImageOperands) -> Checked {
    let (arg, texel) = texel_of(cx, access.inst)?;
    for flag in [ImageOperands::SignExtend, ImageOperands::ZeroExtend] {
        if !bits.has(flag) {
            continue;
        }
        let needs_unsigned = flag == ImageOperands::ZeroExtend;
        let is_int = texel.scalar().or_poisoned()?.is_int();
        if !is_int || (needs_unsigned && texel.is_signed()) {
            let needed = if needs_unsigned { "unsigned integers" } else { "integers" };
            let is_enforced = cx.result_type(access.inst) == Some(texel);
            cx.wrong_type(arg, format!("a texel of {needed} with `{flag}`"))
                .tolerated_if(!is_enforced, departures::EXTENDED_TEXELS)
                .emit();
        }
    }
    Ok(())
}

/// `SignExtend` and `ZeroExtend` override the signedness of the sampled type, and the outcome must
/// suit the format.
fn signedness<'a>(cx: &Cx<'a>, access: Access<'a>, bits: ImageOperands) -> Checked {
    let Access { inst, image, .. } = access;
    if !cx.is_vulkan() || !image.sampled_type.is_int() {
        return Ok(());
    }
    let is_signed = bits.has(ImageOperands::SignExtend)
        || (!bits.has(ImageOperands::ZeroExtend) && image.sampled_type.is_signed());
    let found = match texels(image.format) {
        Some(Texels::Unsigned) if is_signed => "signed",
        Some(Texels::Signed) if !is_signed => "unsigned",
        _ => return Ok(()),
    };
    let message = format!(
        "this accesses the texels as {found} integers, but their format is `{}`",
        image.format
    );
    let format = image.ty.inst.required(FORMAT)?;
    cx.error(code::IMAGE_KIND, inst.required(0)?, message)
        .vuid(standalone!("Image-04965"))
        .related(format, "the format")
        .emit_and_stop()
}
