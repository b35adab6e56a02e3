//! How a rule ends: it runs to its end, or it stops early and says why.

/// Why a rule stops before its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The rule has emitted a finding, and whatever else it found would follow from that fault.
    Reported,
    /// It needs an id or a line that has a finding of its own: undefined, defined twice or broken.
    Poisoned,
    /// It needs what is not there, such as an optional operand, or the width of a struct.
    Missing,
    /// It needs a value that is not known until specialization or run time.
    Unknown,
}

/// The outcome of a rule, or of a step of one that gives a `T`.
pub(crate) type Checked<T = ()> = Result<T, Stop>;

/// Says what `None` means, so that `?` can stop a rule: `ty.element().or_poisoned()?`.
pub(crate) trait OrStop<T> {
    /// See [`Stop::Poisoned`].
    fn or_poisoned(self) -> Checked<T>;
    /// See [`Stop::Missing`].
    fn or_missing(self) -> Checked<T>;
    /// See [`Stop::Unknown`].
    fn or_unknown(self) -> Checked<T>;
}

impl<T> OrStop<T> for Option<T> {
    #[inline]
    fn or_poisoned(self) -> Checked<T> {
        self.ok_or(Stop::Poisoned)
    }

    #[inline]
    fn or_missing(self) -> Checked<T> {
        self.ok_or(Stop::Missing)
    }

    #[inline]
    fn or_unknown(self) -> Checked<T> {
        self.ok_or(Stop::Unknown)
    }
}

/// The opposite of `?`, for a step that the rest of a rule does not depend on.
pub(crate) trait KeepGoing: Sized {
    /// Goes on with the rule however the step ended. What the step emitted stays emitted.
    #[inline]
    fn keep_going(self) {}
}

/// `Copy` keeps out a draft, which must be emitted.
impl<T: Copy> KeepGoing for Checked<T> {}
