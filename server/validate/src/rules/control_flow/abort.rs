//! `OpAbortKHR` and its message.

use crate::rules::prelude::*;
use crate::rules::values::composites::logical_difference;

pub(super) const RULES: &[Rule] = &[check(&[Op::AbortKHR], abort)];

fn abort<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [type_arg, message] = inst.required_args()?;
    let ty = cx.named_type(type_arg)?;
    let own = cx.value(message)?;
    let has_no_layout = |part: Ty<'a>| match part.storage() {
        Some(class) => {
            class != StorageClass::PhysicalStorageBuffer
                && cx.features.addressing == Some(AddressingModel::Logical)
        }
        None => !(part.is_int() || part.is_float() || part.is_struct() || part.has_element()),
    };
    if ty.find(has_no_layout).is_some() {
        return cx
            .wrong_type(type_arg, "a type made of numbers and physical pointers")
            .emit_and_stop();
    }
    if logical_difference(ty, own).is_none() {
        return Ok(());
    }
    cx.wrong_type(message, format_args!("a value with the shape of {ty}")).emit_and_stop()
}
