//! Reads a module's [`Interface`](crate::Interface) from its semantics. The module may have errors,
//! as it does while it is typed.

pub(crate) mod accesses;
mod declared;
mod handles;
mod image_uses;
mod kernel;
pub(crate) mod layouts;
pub(crate) mod module;
mod stage;
mod workgroup;

pub use self::accesses::Accesses;
pub use self::image_uses::Sources;
pub use self::layouts::{member_name, scalar};
