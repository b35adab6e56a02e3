//! Values that come from a variable that no path has written, and that matter.

use rustc_hash::FxHashSet;

use super::contents::{Effect, Origin};
use super::follow::{Use, own_undefined_uses};
use super::survey::survey;
use crate::db::Db;
use crate::db::inputs::Function;
use crate::inst::Place;
use crate::names::Id;

/// A read of a variable that no path has written, whose value matters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnwrittenUse {
    /// The variable.
    pub variable: Id,
    /// The pointer of the read, or of the call that reads.
    pub read: Place,
    /// Whether some other part of the variable has been written.
    pub is_partial: bool,
    /// Where the value first matters, which may be in a function that is called.
    pub place: Place,
    /// How it matters there.
    pub effect: Effect,
}

/// The reads of a function that give an undefined value that matters, one for each variable.
pub fn unwritten_uses(db: &dyn Db, function: Function) -> Vec<UnwrittenUse> {
    let mut found = Vec::new();
    if !survey(db, function).reads_early {
        return found;
    }
    let mut reported = FxHashSet::default();
    for used in own_undefined_uses(db, function) {
        if let Some(Origin { variable, read, is_partial }) = used.origin
            && reported.insert(variable)
        {
            let Use { place, effect, .. } = used;
            found.push(UnwrittenUse { variable, read, is_partial, place, effect });
        }
    }
    found
}
