//! Finds out whether workgroups that run on several threads communicate.
//!
//! If they do not, no order among them can change the result. If they do, the dispatch starts again
//! on one thread.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

const FREE: u32 = 0;
/// Several workgroups have read the word, and none has written it.
const READ_BY_MANY: u32 = 1;
/// From here on: atomics of one commuting operation have changed it, and nothing has read it.
const ACCUMULATED: u32 = 2;
/// From here on, two numbers for each workgroup: it alone has read the word, or has written it.
const OWNED: u32 = 32;

/// What a workgroup does with a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Read,
    Write,
    /// A commuting atomic operation, by its number.
    Accumulate(u8),
}

/// The answer to a use, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Claim {
    /// Workgroups share the word in a way that cannot race.
    Shared,
    /// No other workgroup has used it.
    Own,
    /// Workgroups communicate through it.
    Conflict,
}

/// Who has used each word of a buffer.
pub struct Claims(Vec<AtomicU32>);

impl Claims {
    pub fn new(bytes: usize) -> Claims {
        Claims(vec![FREE; bytes.div_ceil(4)].into_iter().map(AtomicU32::new).collect())
    }

    /// Records a workgroup's use of some bytes.
    #[inline]
    pub fn claim(&self, offset: usize, size: usize, workgroup: u32, usage: Use) -> Claim {
        let mut worst = Claim::Shared;
        for word in &self.0[offset / 4..(offset + size).div_ceil(4)] {
            worst = worst.max(claim_word(word, workgroup, usage));
        }
        worst
    }
}

#[inline]
fn claim_word(word: &AtomicU32, workgroup: u32, usage: Use) -> Claim {
    let mut state = word.load(Relaxed);
    loop {
        let Some(next) = next_state(state, workgroup, usage) else { return Claim::Conflict };
        if next != state
            && let Err(changed) = word.compare_exchange(state, next, Relaxed, Relaxed)
        {
            state = changed;
            continue;
        }
        return if next >= OWNED { Claim::Own } else { Claim::Shared };
    }
}

#[inline]
fn next_state(state: u32, workgroup: u32, usage: Use) -> Option<u32> {
    let read_by_self = OWNED + 2 * workgroup;
    let written_by_self = read_by_self + 1;
    let is_own = state == read_by_self || state == written_by_self;
    let is_only_read = state == READ_BY_MANY || state >= OWNED && state.is_multiple_of(2);
    match usage {
        Use::Read if state == FREE => Some(read_by_self),
        Use::Read if is_own => Some(state),
        Use::Read if is_only_read => Some(READ_BY_MANY),
        Use::Write if state == FREE => Some(written_by_self),
        Use::Write | Use::Accumulate(_) if is_own => Some(written_by_self),
        Use::Accumulate(operation) => {
            let accumulated = ACCUMULATED + u32::from(operation);
            if state == FREE || state == accumulated { Some(accumulated) } else { None }
        }
        Use::Read | Use::Write => None,
    }
}

#[test]
fn only_a_write_that_another_workgroup_can_see_is_a_conflict() {
    let last_of = |uses: &[(u32, Use)]| {
        let claims = Claims::new(4);
        let answers: Vec<_> =
            uses.iter().map(|&(by, usage)| claims.claim(0, 4, by, usage)).collect();
        answers[answers.len() - 1]
    };
    assert_eq!(last_of(&[(0, Use::Read), (0, Use::Write), (0, Use::Read)]), Claim::Own);
    assert_eq!(last_of(&[(0, Use::Read), (1, Use::Read)]), Claim::Shared);
    assert_eq!(last_of(&[(0, Use::Read), (1, Use::Read), (1, Use::Write)]), Claim::Conflict);
    assert_eq!(last_of(&[(0, Use::Write), (1, Use::Read)]), Claim::Conflict);
    assert_eq!(last_of(&[(0, Use::Accumulate(1)), (1, Use::Accumulate(1))]), Claim::Shared);
    assert_eq!(last_of(&[(0, Use::Accumulate(1)), (1, Use::Accumulate(2))]), Claim::Conflict);
    assert_eq!(last_of(&[(0, Use::Accumulate(1)), (0, Use::Read)]), Claim::Conflict);
}
