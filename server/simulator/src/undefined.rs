//! Undefined values. Each scalar carries its origin through registers and memory, and becomes a
//! fault only where it matters.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::program::Site;

/// Beyond this many origins in a workgroup, new ones keep their instruction but not their values.
const DETAILED_ORIGINS: usize = 4096;

/// Why a scalar is undefined, as an index into its workgroup's [`Origins`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin(u16);

impl Origin {
    /// It is not undefined.
    pub const DEFINED: Origin = Origin(0);
    /// It is memory that nothing has written. A load turns this into [`Why::Unwritten`].
    pub const UNWRITTEN: Origin = Origin(1);
    const FIRST_LISTED: usize = 2;

    #[inline]
    pub fn is_defined(self) -> bool {
        self == Origin::DEFINED
    }

    /// The origin of a value that is computed from two: the first that is undefined.
    #[inline]
    pub fn or(self, other: Origin) -> Origin {
        if self.is_defined() { other } else { self }
    }
}

/// One scalar of one invocation. An undefined one has the bits that hardware commonly gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Datum {
    pub bits: u64,
    pub origin: Origin,
}

impl Datum {
    #[inline]
    pub fn defined(bits: u64) -> Datum {
        Datum { bits, origin: Origin::DEFINED }
    }
}

/// Where and why a value became undefined.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cause {
    pub site: Site,
    pub why: Why,
    /// The step that stored it in an `Output` variable.
    pub output_store: Option<Site>,
}

/// The details in each variant are left out once a workgroup has too many origins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Why {
    /// A load read memory at this address that nothing had written.
    Unwritten(Option<u64>),
    /// `OpUndef`, or a shuffle's component without a source.
    Undef,
    /// The instruction has no defined result for these scalars of its operands.
    Result { reason: &'static str, operands: SmallVec<[u64; 4]> },
    /// An access chain's index is out of bounds.
    Index(Option<StrayIndex>),
}

/// An index outside its array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StrayIndex {
    /// The address of the array.
    pub array: u64,
    pub stride: u64,
    pub index: i64,
    pub length: u64,
}

impl Why {
    fn without_details(&self) -> Why {
        match self {
            Why::Unwritten(_) => Why::Unwritten(None),
            Why::Undef => Why::Undef,
            Why::Result { reason, .. } => Why::Result { reason, operands: SmallVec::new() },
            Why::Index(_) => Why::Index(None),
        }
    }
}

/// The causes of one workgroup's undefined values.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    causes: Vec<Cause>,
    known: FxHashMap<Cause, Origin>,
}

impl Origins {
    /// The origin of a value that a step leaves undefined.
    pub fn arise(&mut self, site: Site, why: Why) -> Origin {
        self.intern(Cause { site, why, output_store: None })
    }

    pub fn intern(&mut self, mut cause: Cause) -> Origin {
        if self.causes.len() >= DETAILED_ORIGINS && !self.known.contains_key(&cause) {
            cause.why = cause.why.without_details();
        }
        if let Some(&known) = self.known.get(&cause) {
            return known;
        }
        let Ok(index) = u16::try_from(self.causes.len() + Origin::FIRST_LISTED) else {
            // The table is full. Missing a fault is better than blaming the wrong instruction.
            return Origin::DEFINED;
        };
        self.causes.push(cause.clone());
        self.known.insert(cause, Origin(index));
        Origin(index)
    }

    /// The cause of an origin that is neither defined nor unwritten.
    pub fn cause(&self, origin: Origin) -> Option<&Cause> {
        self.causes.get(usize::from(origin.0).checked_sub(Origin::FIRST_LISTED)?)
    }

    /// Goes back to the origins of the constants, which `constants` holds.
    pub fn reset(&mut self, constants: &Origins) {
        if self.causes.len() != constants.causes.len() {
            self.clone_from(constants);
        }
    }
}
