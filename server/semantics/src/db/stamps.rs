//! Salsa inputs that stand for data which is kept beside the database.

use std::cell::Cell;
use std::panic::RefUnwindSafe;

use salsa::plumbing::AsId;
use salsa::{Database, Durability, Setter};

/// Stands for a part of the index. Whoever reads that part reads its stamp, and whoever changes it
/// renews the stamp, so salsa knows which queries to run again.
#[salsa::input]
pub(crate) struct Stamp {
    #[returns(copy)]
    mark: (),
}

impl Stamp {
    pub(crate) fn with_durability(db: &impl Database, durability: Durability) -> Stamp {
        Stamp::builder(()).durability(durability).new(db)
    }

    pub(crate) fn renew(self, db: &mut impl Database) {
        self.set_mark(db).to(());
    }
}

/// Tells one [`Module`](crate::Module) view from the others of its thread. No view leaves the run
/// of the query that made it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ViewNumber(u64);

const SLOTS: usize = 64;

/// The stamps that one thread's views have lately read.
///
/// A chunk's rules read the same few stamps thousands of times. Telling salsa only once saves a
/// fifth of the time of the rules.
pub(crate) struct RecentReads {
    last_view: Cell<ViewNumber>,
    /// Each stamp has one slot that it can be in, since a miss only tells salsa twice.
    slots: [Cell<Option<(ViewNumber, Stamp)>>; SLOTS],
}

/// A panic can only leave reads of views that are gone.
impl RefUnwindSafe for RecentReads {}

impl Default for RecentReads {
    fn default() -> RecentReads {
        RecentReads { last_view: Cell::default(), slots: [const { Cell::new(None) }; SLOTS] }
    }
}

/// A copy is for another thread, which has read nothing.
impl Clone for RecentReads {
    fn clone(&self) -> RecentReads {
        RecentReads::default()
    }
}

impl RecentReads {
    #[inline]
    pub(crate) fn new_view(&self) -> ViewNumber {
        let view = ViewNumber(self.last_view.get().0 + 1);
        self.last_view.set(view);
        view
    }

    /// Makes the query that holds a view depend on a stamp.
    #[inline]
    pub(crate) fn read(&self, db: &impl Database, view: ViewNumber, stamp: Stamp) {
        let slot = &self.slots[stamp.as_id().index() as usize % SLOTS];
        if slot.get() != Some((view, stamp)) {
            stamp.mark(db);
            slot.set(Some((view, stamp)));
        }
    }
}
