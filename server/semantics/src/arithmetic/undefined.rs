//! What the specifications leave undefined.

/// How far the damage of an undefined case reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UndefinedKind {
    /// The result may be any value. That is harmless if nothing depends on it.
    Value,
    /// The behaviour of the whole invocation is undefined.
    Behaviour,
    /// The behaviour is undefined, because `NoSignedWrap` or `NoUnsignedWrap` does not hold.
    Wrap,
}

/// Why an operation has no defined result for its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Undefined {
    /// What is undefined.
    pub kind: UndefinedKind,
    /// A clause for a message, such as "the divisor is zero".
    pub reason: &'static str,
}

impl Undefined {
    pub(super) fn value_if(condition: bool, reason: &'static str) -> Option<Undefined> {
        if condition { Some(Undefined { kind: UndefinedKind::Value, reason }) } else { None }
    }

    pub(super) fn behaviour_if(condition: bool, reason: &'static str) -> Option<Undefined> {
        if condition { Some(Undefined { kind: UndefinedKind::Behaviour, reason }) } else { None }
    }

    pub(super) fn wrap_if(condition: bool, reason: &'static str) -> Option<Undefined> {
        if condition { Some(Undefined { kind: UndefinedKind::Wrap, reason }) } else { None }
    }

    /// The one to report: undefined behaviour before an undefined value, and otherwise the earlier.
    pub(super) fn worse(earlier: Option<Undefined>, later: Option<Undefined>) -> Option<Undefined> {
        let is_behaviour = |found: Undefined| found.kind != UndefinedKind::Value;
        if later.is_some_and(is_behaviour) && !earlier.is_some_and(is_behaviour) {
            return later;
        }
        earlier.or(later)
    }
}
