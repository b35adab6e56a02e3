//! What a document holds: the salsa database, its inputs, and the state beside it.

pub(crate) mod id_set;
pub(crate) mod imports;
pub(crate) mod inputs;
mod snapshot;
pub(crate) mod stamps;
pub(crate) mod state;

pub use self::inputs::{Chunk, Function, FunctionPart, ModuleId};
pub use self::snapshot::{Db, Snapshot};
