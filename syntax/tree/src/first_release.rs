//! The paths that the first release gave to what has moved since.

pub use crate::comments::{header_version, is_module_header};
