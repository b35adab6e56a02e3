//! The image processing of `SPV_QCOM_image_processing`.

use super::types::SAMPLED_IMAGE;
use crate::rules::memory::pointers::origin;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    advice(&[Op::ImageSampleWeightedQCOM], COLOR, &[SAMPLED_IMAGE, F32_PAIR, SAMPLED_IMAGE]),
    advice(&[Op::ImageBoxFilterQCOM], COLOR, &[SAMPLED_IMAGE, F32_PAIR, F32_PAIR]),
    advice(BLOCK_MATCHES, COLOR, &[SAMPLED_IMAGE, INT_PAIR, SAMPLED_IMAGE, INT_PAIR, INT_PAIR]),
    check(&[Op::ImageSampleWeightedQCOM], weights),
    check(BLOCK_MATCHES, block_match),
    check(&[Op::Image], |cx, inst| ordinary_use(cx, inst.required(0)?)),
];

pub(super) const COLOR: Pattern = NUMBER.lanes(&[4]);
const F32_PAIR: Pattern = F32.lanes(&[2]);
const INT_PAIR: Pattern = INT32.lanes(&[2]);

#[rustfmt::skip]
pub(super) const BLOCK_MATCHES: &[Op] = &[
    Op::ImageBlockMatchSSDQCOM, Op::ImageBlockMatchSADQCOM, Op::ImageBlockMatchWindowSSDQCOM,
    Op::ImageBlockMatchWindowSADQCOM, Op::ImageBlockMatchGatherSSDQCOM,
    Op::ImageBlockMatchGatherSADQCOM,
];

/// The two operands of `OpSampledImage`.
#[derive(Clone, Copy)]
enum Part {
    Image = 0,
    Sampler = 1,
}

/// The instruction that gives the image or the sampler of an operand.
fn source<'a>(cx: &Cx<'a>, arg: Arg<'a>, part: Part) -> Option<&'a Inst> {
    let def = cx.def_of(arg)?;
    if def.op() == Op::SampledImage { cx.def_of(def.arg(part as usize)?) } else { Some(def) }
}

/// The pointer that the image of an operand is loaded through.
fn image_pointer<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Option<Arg<'a>> {
    let def = source(cx, arg, Part::Image)?;
    if def.op() == Op::Load { def.arg(0) } else { None }
}

/// The variable that the image of an operand is loaded from.
pub(super) fn loaded_from<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Option<&'a Inst> {
    origin(cx, image_pointer(cx, arg)?)
}

/// Image processing needs its textures and samplers to be declared for it.
fn marked<'a>(cx: &Cx<'a>, arg: Arg<'a>, part: Part, mark: Decoration) -> Checked {
    let load = source(cx, arg, part).or_missing()?;
    if load.op() != Op::Load {
        return cx
            .wrong_kind(arg, format!("what is loaded from a variable decorated `{mark}`"))
            .related(load, "this is no load")
            .emit_and_stop();
    }
    let variable = load.required(0)?.required_id()?;
    if !cx.has_decoration(variable, mark) {
        let message =
            format!("`{}` needs {} to be decorated `{mark}`", arg.inst().op(), cx.show(variable));
        let error = cx.error(code::IMAGE_KIND, arg, message).related(load, "it is loaded here");
        return error
            .defined(arg)
            .remedy(Remedy::Decorate(variable, None, mark.to_string()))
            .emit_and_stop();
    }
    Ok(())
}

fn weights<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_texture, _coordinates, weights] = inst.required_args()?;
    marked(cx, weights, Part::Image, Decoration::WeightTextureQCOM)
}

fn block_match<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let is_window =
        matches!(inst.op(), Op::ImageBlockMatchWindowSSDQCOM | Op::ImageBlockMatchWindowSADQCOM);
    let [target, _target_coordinates, reference] = inst.required_args()?;
    for arg in [target, reference] {
        marked(cx, arg, Part::Image, Decoration::BlockMatchTextureQCOM)?;
        if is_window {
            marked(cx, arg, Part::Sampler, Decoration::BlockMatchSamplerQCOM)?;
        }
    }
    Ok(())
}

/// What is declared for image processing is for nothing else.
pub(super) fn ordinary_use<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Checked {
    let is_mark = |found: &Decorated<'a>| {
        matches!(
            found.decoration,
            Decoration::WeightTextureQCOM
                | Decoration::BlockMatchTextureQCOM
                | Decoration::BlockMatchSamplerQCOM
        )
    };
    let Some(variable) = image_pointer(cx, arg).and_then(Arg::id) else { return Ok(()) };
    let Some(mark) = cx.decorations(variable).find(is_mark) else { return Ok(()) };
    let message = format!(
        "{} is only for image processing, so `{}` cannot take it",
        cx.show_arg(arg),
        arg.inst().op()
    );
    cx.error(code::IMAGE_KIND, arg, message)
        .related(mark.arg, "it is declared so here")
        .emit_and_stop()
}
