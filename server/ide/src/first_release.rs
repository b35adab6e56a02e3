//! The paths under which the first release published what has moved since.

#![doc(hidden)]

pub use crate::changing::{actions, fixes, rename, target};
pub use crate::diagnostics::unused;
pub use crate::navigating::{
    call_hierarchy, definition as navigation, references, source_lines, value_sources as sources,
};
pub use crate::reading::{folding, graph, hover, inlay_hints, semantic_tokens, symbols};
pub use crate::support::{describe, manual, markdown, mention as cursor, walk};
pub use crate::typing::{completion, signature_help};
