//! A definition dominates its uses.

use spvasm_semantics::Chunk;

use crate::rules::prelude::*;

pub(crate) fn flow(_cx: &Cx<'_>, _chunk: Chunk, _function: Function) {}
