//! Tells a slip of the fingers from another word.
//!
//! Nearness is not enough. `Sgn`, `OpLogicalXor` and `%sum_y` are each one key from a name that
//! exists, and each means something else. Short words and their first letters carry meaning, and so
//! do digits. A wrong letter inside a long word carries none.

/// How a typed name differs from another by one keystroke.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Two neighbouring letters changed places.
    Swapped,
    /// A letter was typed twice, or a double letter once.
    Repeated,
    Dropped,
    Inserted,
    Replaced,
}

/// One keystroke, and where it lies in its word of the name that was meant.
struct Slip {
    kind: Kind,
    word_length: usize,
    is_first_letter: bool,
    is_last_letter: bool,
}

/// Whether a typed opcode, enumerant or extended instruction can only be a slip for `meant`.
pub(super) fn is_misspelt_keyword(typed: &str, meant: &str) -> bool {
    if typed.eq_ignore_ascii_case(meant) {
        return true;
    }
    let Some(slip) = Slip::between(typed, meant) else { return false };
    match slip.kind {
        Kind::Swapped | Kind::Repeated => true,
        _ => slip.is_in_long_word() && !slip.is_first_letter,
    }
}

/// Whether a typed id can only be a slip for the id `meant`.
///
/// Authors give related ids near names, such as `%value` and `%values`. So it takes swapped letters
/// in a long word, or else a slip inside a word and that nothing else uses `meant`.
pub(super) fn is_misspelt_id(typed: &str, meant: &str, is_meant_unused: bool) -> bool {
    if typed.eq_ignore_ascii_case(meant) {
        let other_case = typed.bytes().zip(meant.bytes()).position(|(one, other)| one != other);
        return is_meant_unused && other_case.is_some_and(|at| word_at(meant, at).len() >= 3);
    }
    let Some(slip) = Slip::between(typed, meant) else { return false };
    let is_inside = !slip.is_first_letter && !slip.is_last_letter;
    match slip.kind {
        Kind::Swapped => slip.is_in_long_word(),
        _ => is_meant_unused && is_inside && slip.is_in_long_word(),
    }
}

/// What a slip inside a word leaves as it is. Names with different outlines need no comparing.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Outline {
    first: Option<u8>,
    last: Option<u8>,
    digits: Vec<u8>,
}

impl Outline {
    pub fn of(name: &str) -> Outline {
        let bytes = name.as_bytes();
        Outline {
            first: bytes.first().map(u8::to_ascii_lowercase),
            last: bytes.last().map(u8::to_ascii_lowercase),
            digits: digits(name),
        }
    }
}

fn digits(name: &str) -> Vec<u8> {
    name.bytes().filter(u8::is_ascii_digit).collect()
}

impl Slip {
    fn between(typed: &str, meant: &str) -> Option<Slip> {
        let (kind, at) = difference(typed, meant)?;
        if digits(typed) != digits(meant) {
            return None;
        }
        let word = word_at(meant, at);
        Some(Slip {
            kind,
            word_length: word.len(),
            is_first_letter: at <= word.start,
            is_last_letter: at + 1 >= word.end,
        })
    }

    /// The more a kind of slip can change, the longer a word must be for it to give no other word.
    fn is_in_long_word(&self) -> bool {
        let least = match self.kind {
            Kind::Swapped | Kind::Repeated | Kind::Dropped => 5,
            Kind::Inserted => 6,
            Kind::Replaced => 7,
        };
        self.word_length >= least
    }
}

/// The keystroke that parts two names, whatever their case, and its offset in `meant`.
fn difference(typed: &str, meant: &str) -> Option<(Kind, usize)> {
    let typed = typed.to_ascii_lowercase().into_bytes();
    let meant = meant.to_ascii_lowercase().into_bytes();
    let at = typed.iter().zip(&meant).take_while(|(one, other)| one == other).count();
    let previous = meant[..at].last();
    let kind = match (&typed[at..], &meant[at..]) {
        ([a, b, rest @ ..], [c, d, other @ ..]) if (a, b) == (d, c) && rest == other => {
            Kind::Swapped
        }
        ([_, rest @ ..], [_, other @ ..]) if rest == other => Kind::Replaced,
        ([extra, rest @ ..], other) if rest == other && previous == Some(extra) => Kind::Repeated,
        ([_, rest @ ..], other) if rest == other => Kind::Inserted,
        (rest, [lost, other @ ..]) if rest == other && previous == Some(lost) => Kind::Repeated,
        (rest, [_, other @ ..]) if rest == other => Kind::Dropped,
        _ => return None,
    };
    Some((kind, at))
}

/// The word around an offset: a run of small letters, with the capital before it.
fn word_at(name: &str, at: usize) -> std::ops::Range<usize> {
    let bytes = name.as_bytes();
    let at = at.min(bytes.len().saturating_sub(1));
    if !bytes.get(at).is_some_and(u8::is_ascii_alphabetic) {
        return at..at;
    }
    let mut start = at;
    while start > 0 && bytes[start].is_ascii_lowercase() && bytes[start - 1].is_ascii_alphabetic() {
        start -= 1;
    }
    let following = bytes[at + 1..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
    start..at + 1 + following
}

#[cfg(test)]
mod tests {
    use super::{is_misspelt_id, is_misspelt_keyword};

    fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
        text.split_whitespace().map(|pair| pair.split_once('>').unwrap())
    }

    #[test]
    fn another_word_is_no_misspelt_keyword() {
        let slips = "OpIadd>OpIAdd OpRetrun>OpReturn OpIAddd>OpIAdd OpIAd>OpIAdd Sqtr>Sqrt
            OpStor>OpStore GLCompte>GLCompute OpBranche>OpBranch Normalise>Normalize";
        for (typed, meant) in pairs(slips) {
            assert!(is_misspelt_keyword(typed, meant), "{typed}");
        }
        let other_words = "Sgn>Sin Cot>Cos Acot>Acos Rsqrt>Sqrt Sqr>Sqrt Sinc>Sin Exp3>Exp2
            OpLogicalXor>OpLogicalOr OpAtomicNand>OpAtomicAnd OpAtomicFAdd>OpAtomicIAdd
            acotpi>acospi Physical62>Physical64 Unormalize>Normalize";
        for (typed, meant) in pairs(other_words) {
            assert!(!is_misspelt_keyword(typed, meant), "{typed}");
        }
    }

    #[test]
    fn a_sibling_is_no_misspelt_id() {
        for (typed, meant) in pairs("sacle>scale totl>total Total>total positoon>position") {
            assert!(is_misspelt_id(typed, meant, true), "{typed}");
        }
        let siblings = "sum_y>sum_x sumY>sumX scaled>scale value>values total2>total pos_yx>pos_xy
            xzyw>xyzw min>max lead>load N>n row_A>row_a xposition>position m12>m21 lhs>rhs";
        for (typed, meant) in pairs(siblings) {
            assert!(!is_misspelt_id(typed, meant, true), "{typed}");
        }
        assert!(!is_misspelt_id("totl", "total", false));
    }
}
