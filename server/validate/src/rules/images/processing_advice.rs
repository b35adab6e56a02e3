//! What Vulkan asks of the images of `SPV_QCOM_image_processing`.

use super::processing::BLOCK_MATCHES;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::ImageSampleWeightedQCOM], weights), check(BLOCK_MATCHES, blocks)];

/// Requires a plain `2D` image, arrayed or not.
fn plain_image<'a>(cx: &Cx<'a>, arg: Arg<'a>, arrayed: u32, vuid: &'static str) -> Checked {
    let image = cx.type_of_value(arg)?.image().or_poisoned()?;
    let is_plain = image.dim == Dim::_2D && image.depth == 0 && image.multisampled == 0;
    if !cx.is_vulkan() || (is_plain && image.arrayed == arrayed) {
        return Ok(());
    }
    let layers = if arrayed == 1 { "an arrayed" } else { "a single" };
    cx.wrong_type(arg, format!("{layers} `2D` image, neither of depths nor multisampled"))
        .into_warning(code::IMAGE_PROCESSING)
        .vuid(vuid)
        .emit_and_stop()
}

fn weights<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    plain_image(cx, inst.required(2)?, 1, "VUID-RuntimeSpirv-OpImageSampleWeightedQCOM-06980")
}

fn blocks<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let vuid = match inst.op() {
        Op::ImageBlockMatchSSDQCOM | Op::ImageBlockMatchSADQCOM => {
            "VUID-RuntimeSpirv-OpImageBlockMatchSSDQCOM-06983"
        }
        _ => "VUID-RuntimeSpirv-OpImageBlockMatchWindow-09220",
    };
    plain_image(cx, inst.required(0)?, 0, vuid).keep_going();
    plain_image(cx, inst.required(2)?, 0, vuid)
}
