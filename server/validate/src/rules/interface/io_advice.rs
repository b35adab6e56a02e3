//! The warnings about an entry point's inputs and outputs, which share one reading of them.

use super::io_parts::io_parts;
use super::{interpolation, io_decorations, io_types, transform_feedback};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::EntryPoint], inputs_and_outputs)];

fn inputs_and_outputs<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    if entry.model == ExecutionModel::Kernel {
        return Ok(());
    }
    let parts = io_parts(cx, entry);
    interpolation::check_interpolation(cx, entry, &parts);
    io_decorations::check_decorations(cx, entry, &parts);
    io_types::check_types(cx, entry, &parts);
    transform_feedback::check_captures(cx, &parts);
    Ok(())
}
