//! Going to definitions.

use spvasm_semantics::{Snapshot, TextRange, TextSize};

use crate::cursor::id_at;

/// Where the id at an offset is defined: in several places, if by mistake it is.
pub fn definition(snapshot: &Snapshot, offset: TextSize) -> Vec<TextRange> {
    let definitions = id_at(snapshot, offset).map_or(&[][..], |found| found.module.definitions(found.id));
    definitions.iter().take(100).map(|def| snapshot.range(def.name_place())).collect()
}
