//! Assembly inside other files.
//!
//! A handler never sees a host. Its request is [aimed](aim) at regions, and it runs once for each,
//! on a `File` whose [view](view) converts positions and edits. Its [answers](answers) are then
//! joined.

pub mod aim;
pub mod amber;
pub mod answers;
pub mod export;
pub mod open;
mod positions;
pub mod rename;
mod tokens;
pub mod view;
