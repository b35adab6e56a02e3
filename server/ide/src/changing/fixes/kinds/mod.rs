//! The kinds of fix, one to a file.

pub(super) mod access_qualifier;
pub(super) mod alignment;
pub(super) mod builtin_input;
pub(super) mod capability;
pub(super) mod convert;
pub(super) mod decorate;
pub(super) mod define;
pub(super) mod interface;
pub(super) mod merge_type;
pub(super) mod misplaced;
pub(super) mod replace;
pub(super) mod result_type;
pub(super) mod selection_merge;
pub(super) mod stray_decoration;
