//! The optional operands of image instructions.

use ImageOperands as I;

use super::image_types::{Texels, texels};
use super::images::{Access, Action, plane_size, texel_of};
use super::memory_scope;
use crate::rules::prelude::*;

pub(super) fn image_operands<'a>(cx: &Cx<'a>, access: Access<'a>) -> Option<()> {
    let Access { inst, image, .. } = access;
    let found = inst.find::<ImageOperands>();
    let bits = found.map_or(I::None, |found| found.1);
    if image.multisampled == 1 && !bits.has(I::Sample) {
        let message = format!(
            "{} is multisampled, so the `Sample` operand must say which sample",
            cx.show_arg(inst.arg(0)?)
        );
        return cx
            .error(
                code::IMAGE_OPERAND,
                found.map_or(inst.into(), |found| Place::from(found.0)),
                message,
            )
            .stop();
    }
    if let Some((mask, _)) = found {
        combination(cx, access, mask, bits)?;
        let mut values = mask.following();
        for row in
            cx.grammar().kind(Kind::ImageOperands).decode(bits.0).filter(|row| row.value != 0)
        {
            let flag = ImageOperands(row.value);
            if let Some(why) = misuse(cx, access, flag, bits) {
                return cx.error(code::IMAGE_OPERAND, mask, format!("`{flag}` {why}")).stop();
            }
            values
                .by_ref()
                .take(row.parameters.len())
                .try_for_each(|value| parameter(cx, access, flag, value))?;
        }
    }
    signedness(cx, access, bits)
}

/// The rules for the mask as a whole, and those of environments.
fn combination<'a>(
    cx: &Cx<'a>,
    Access { action, .. }: Access<'a>,
    mask: Arg<'a>,
    bits: ImageOperands,
) -> Option<()> {
    let offsets = bits.0 & (I::Offset | I::ConstOffset | I::ConstOffsets | I::Offsets).0;
    ensure!(
        cx,
        offsets.count_ones() <= 1,
        code::IMAGE_OPERAND,
        mask,
        "there can be only one kind of offset, but this has `{}`",
        I(offsets)
    );
    ensure!(
        cx,
        !(bits.has(I::Lod) && bits.has(I::Grad)),
        code::IMAGE_OPERAND,
        mask,
        "`Lod` and `Grad` both give the level of detail; use one"
    );
    let refuse = |message: &str| cx.error(code::IMAGE_OPERAND, mask, message).by_target();
    let may_offset = cx.options.before_hlsl_legalization || cx.options.allow_offset_texture_operand;
    match action {
        Action::Write if cx.target.is_opencl() => {
            refuse("a write takes no image operands in OpenCL").stop()
        }
        Action::Read | Action::Explicit if cx.target.is_opencl() && bits.has(I::ConstOffset) => {
            refuse("OpenCL has no `ConstOffset`").stop()
        }
        _ if cx.is_vulkan() && bits.has(I::Offset) && action != Action::Gather && !may_offset => {
            let help = "use `ConstOffset`, or `--allow-offset-texture-operand` for a device with `maintenance8`";
            refuse("only a gather takes an `Offset` that is not constant")
                .vuid("VUID-RuntimeSpirv-Offset-10213")
                .help(help)
                .stop()
        }
        _ => Some(()),
    }
}

/// Why a flag does not suit its instruction or its image, as a phrase that follows the flag's name.
fn misuse(
    cx: &Cx<'_>,
    Access { inst, action, image }: Access<'_>,
    flag: ImageOperands,
    bits: ImageOperands,
) -> Option<&'static str> {
    use Action as A;
    let gathers_at_level = matches!(inst.op(), Op::ImageGather | Op::ImageSparseGather)
        && cx.has(Capability::ImageGatherBiasLodAMD);
    let stores_at_level =
        matches!(action, A::Read | A::Write) && cx.has(Capability::ImageReadWriteLodAMD);
    let has_levels = matches!(image.dim, Dim::_1D | Dim::_2D | Dim::_3D | Dim::Cube);
    Some(match flag {
        I::Bias if action != A::Implicit && !gathers_at_level => {
            "is only for sampling with an implicit level of detail"
        }
        I::Lod
            if !matches!(action, A::Explicit | A::Fetch)
                && !gathers_at_level
                && !stores_at_level =>
        {
            "is only for fetching, and for sampling with an explicit level of detail"
        }
        I::Grad if action != A::Explicit => "is only for sampling with an explicit level of detail",
        I::MinLod if action != A::Implicit && !bits.has(I::Grad) => {
            "needs an implicit level of detail, or `Grad`"
        }
        I::Bias | I::Lod | I::MinLod if !has_levels => {
            "needs an image with levels: `1D`, `2D`, `3D` or `Cube`"
        }
        I::Lod | I::MinLod if image.multisampled != 0 => {
            "is not for a multisampled image, which has one level"
        }
        I::ConstOffsets if action != A::Gather => "is only for gathering",
        I::ConstOffset | I::Offset | I::ConstOffsets if image.dim == Dim::Cube => {
            "is not for a `Cube` image"
        }
        I::Sample if !matches!(action, A::Fetch | A::Read | A::Write) => {
            "is only for fetching, reading and writing"
        }
        I::Sample if image.multisampled == 0 => "is only for a multisampled image",
        I::MakeTexelAvailable if action != A::Write => "is only for writing",
        I::MakeTexelVisible if action != A::Read => "is only for reading a storage image",
        I::MakeTexelAvailable | I::MakeTexelVisible if !bits.has(I::NonPrivateTexel) => {
            "needs `NonPrivateTexel` beside it"
        }
        _ => return None,
    })
}

fn parameter<'a>(
    cx: &Cx<'a>,
    Access { action, image, .. }: Access<'a>,
    flag: ImageOperands,
    value: Arg<'a>,
) -> Option<()> {
    const FOUR_OFFSETS: Pattern = array(&INT32.lanes(&[2]), &[4]);
    let plane: &[u32] = match plane_size(image) {
        1 => &[1],
        2 => &[2],
        _ => &[3],
    };
    let pattern = match flag {
        I::Lod if matches!(action, Action::Explicit | Action::Gather) => F32,
        I::Bias | I::MinLod => F32,
        I::Lod | I::Sample => INT32,
        I::Grad => F32.lanes(plane),
        I::Offset => INT32.lanes(plane),
        I::ConstOffset if cx.options.before_hlsl_legalization => INT32.lanes(plane),
        I::ConstOffset => INT32.lanes(plane).constant(),
        I::ConstOffsets => FOUR_OFFSETS.constant(),
        I::MakeTexelAvailable | I::MakeTexelVisible => return memory_scope(cx, value),
        I::Offsets => {
            cx.leniently(|| cx.expect(value, &FOUR_OFFSETS));
            ANY
        }
        _ => ANY,
    };
    cx.expect(value, &pattern).map(drop)
}

/// `SignExtend` and `ZeroExtend` override the signedness of the sampled type, and the outcome must suit the format.
fn signedness<'a>(
    cx: &Cx<'a>,
    Access { inst, image, .. }: Access<'a>,
    bits: ImageOperands,
) -> Option<()> {
    let (texel_arg, texel) = texel_of(cx, inst)?;
    for flag in [I::SignExtend, I::ZeroExtend].into_iter().filter(|&flag| bits.has(flag)) {
        if !texel.scalar()?.is_int() || flag == I::ZeroExtend && texel.is_signed() {
            let needed = if flag == I::ZeroExtend { "unsigned integers" } else { "integers" };
            let is_enforced = cx.result_type(inst) == Some(texel);
            let severity = if is_enforced { Severity::Error } else { Severity::Warning };
            cx.wrong_type(texel_arg, format!("a texel of {needed} with `{flag}`"))
                .severity(severity);
        }
    }
    let is_signed =
        bits.has(I::SignExtend) || !bits.has(I::ZeroExtend) && image.sampled_type.is_signed();
    let kind = texels(image.format).filter(|_| cx.is_vulkan() && image.sampled_type.is_int());
    if kind
        .is_some_and(|(kind, _)| kind == if is_signed { Texels::Unsigned } else { Texels::Signed })
    {
        let found = if is_signed { "signed" } else { "unsigned" };
        let message = format!(
            "this accesses the texels as {found} integers, but their format is `{}`",
            image.format
        );
        let error =
            cx.error(code::IMAGE_KIND, inst.arg(0)?, message).vuid(standalone!("Image-04965"));
        return error.related(image.ty.inst.arg(super::images::FORMAT)?, "the format").stop();
    }
    Some(())
}
