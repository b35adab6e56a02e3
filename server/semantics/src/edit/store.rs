//! The database, as the edit layer changes it.

use std::sync::Arc;

use crate::db::Snapshot;
use crate::db::inputs::{Chunk, Function};
use crate::db::state::Shared;

/// Sets a field of an input unless it has that value, since every set makes its readers run again.
macro_rules! set_if_changed {
    ($db:expr, $input:ident . $get:ident, $set:ident, $value:expr) => {{
        let value = $value;
        if *$input.$get(&*$db) != value {
            salsa::Setter::to($input.$set(&mut *$db), value);
        }
    }};
}
pub(super) use set_if_changed;

/// A database, with the inputs that it no longer uses.
pub(super) struct Store {
    pub db: Snapshot,
    /// One for each module.
    pub spares: Vec<Spares>,
}

/// Salsa never frees an input, so those that an edit removed wait here to be used again.
#[derive(Default)]
pub(super) struct Spares {
    pub chunks: Vec<Chunk>,
    pub functions: Vec<Function>,
}

impl Store {
    /// The state outside salsa. Every other snapshot must be gone, or it is copied.
    pub fn shared_mut(&mut self) -> &mut Shared {
        Arc::make_mut(&mut self.db.shared)
    }
}
