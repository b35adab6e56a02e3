//! How OpenCL's images, samplers and pipes are used.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::ImageRead, Op::ImageWrite, Op::ImageSampleExplicitLod], image_access),
    check(&[Op::ConstantSampler], sampler),
    class_check("Pipe", packet),
    check(&[Op::ConstantPipeStorage], packet),
];

fn image_access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.target.is_opencl() {
        return Ok(());
    }
    let [image_arg, coordinate] = inst.required_args()?;
    let image = cx.type_of_value(image_arg)?.image().or_poisoned()?;
    let coordinates = match (image.dim, image.arrayed) {
        (Dim::_1D | Dim::Buffer, 0) => 1,
        (Dim::_1D, _) | (Dim::_2D, 0) => 2,
        _ => 4,
    };
    exactly(cx, coordinate, coordinates, "a coordinate").keep_going();
    if inst.op() != Op::ImageWrite {
        return Ok(());
    }
    exactly(cx, inst.required(2)?, if image.depth == 1 { 1 } else { 4 }, "a texel")
}

fn exactly<'a>(cx: &Cx<'a>, arg: Arg<'a>, lanes: u32, what: &str) -> Checked {
    if cx.type_of_value(arg)?.lanes().or_unknown()? == lanes {
        return Ok(());
    }
    cx.wrong_type(arg, format!("{what} of {}", counted(lanes as usize, "component")))
        .into_warning(code::OPENCL_IMAGE)
        .section("OpenCL, Image Addressing and Filtering")
        .emit_and_stop()
}

fn sampler<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, mode) = inst.enumerant::<SamplerAddressingMode>()?;
    let is_normalized = inst.required(1)?.required_word()? != 0;
    let repeats =
        matches!(mode, SamplerAddressingMode::Repeat | SamplerAddressingMode::RepeatMirrored);
    if is_normalized || !repeats {
        return Ok(());
    }
    cx.warning(code::OPENCL_IMAGE, arg, format!("`{mode}` needs normalized coordinates"))
        .section("SPIR-V, Sampler Addressing Mode")
        .emit_and_stop()
}

fn packet<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let size_arg = inst.args_from(0).find(|arg| arg.role() == Some("Packet Size")).or_missing()?;
    let align_arg = size_arg.required_next()?;
    let size = cx.number(size_arg).or_unknown()?;
    let align = cx.number(align_arg).or_unknown()?;
    if align > 0 && size.is_multiple_of(align) {
        return Ok(());
    }
    let message = format!("a packet's alignment must divide its size of {size}, but is {align}");
    cx.warning(code::PIPE_PACKET, align_arg, message)
        .section("SPIR-V, Pipe Instructions")
        .emit_and_stop()
}
