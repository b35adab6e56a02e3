//! Instruments a module, so that the device itself records a trace and the output of `DebugPrintf`.
//!
//! Instrumenting only inserts lines into the text. Within the author's functions they are conversions and calls, which
//! leave every block and so every `OpPhi` as it was; the branches are in the functions that they call.

mod instrument;
mod printf;
mod record;
mod recorder;
mod values;
mod writer;

use spvasm_device::{Kind, Resource, Slot};
use spvasm_semantics::Module;

use self::record::Site;
pub use self::record::{Trace, TracedBlock, TracedValue};
use crate::interface::Interface;

/// How many words a record holds before it is cut.
pub const RECORD_WORDS: usize = 1 << 20;

/// The most words in one entry. A record has this many to spare, so that an entry that starts in it is whole.
const LONGEST_ENTRY: usize = 128;

/// The two records. Printing is for every invocation, so it would crowd out a trace if they shared one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Record {
    Trace([u32; 3]),
    Print,
}

/// A module's text, with what it takes to read its records.
pub struct Probed {
    /// The assembly to run.
    pub text: String,
    sites: Vec<Site>,
    /// The records in use, with their bindings in set 0.
    records: Vec<(Record, u32)>,
}

/// What the records held.
#[derive(Default)]
pub(crate) struct Readings {
    pub trace: Option<Trace>,
    pub printed: Vec<String>,
    pub printing_was_cut: bool,
}

impl Probed {
    /// Instruments what some compute entry points of a valid module reach. With nothing to record, the text stays.
    pub(crate) fn new(
        module: Module,
        interface: &Interface,
        entries: &[usize],
        trace: Option<[u32; 3]>,
    ) -> Probed {
        let is_free =
            |binding: &u32| interface.variables.iter().all(|it| it.binding != Some((0, *binding)));
        let prints = instrument::prints(module).then_some(Record::Print);
        let records = trace
            .map(Record::Trace)
            .into_iter()
            .chain(prints)
            .zip((0..).filter(is_free))
            .collect::<Vec<_>>();
        let (text, sites) = match records.is_empty() {
            true => (module.db().slice(module.range()), Vec::new()),
            false => instrument::instrument(module, entries, &records),
        };
        Probed { text, sites, records }
    }

    /// The buffers that the records need.
    pub(crate) fn resources(&self) -> impl Iterator<Item = Resource> {
        self.records.iter().map(|&(_, binding)| Resource {
            name: "the record of a trace".into(),
            slot: Some(Slot { set: 0, binding, element: 0 }),
            kind: Kind::Storage,
            bytes: vec![0; 4 * (1 + RECORD_WORDS + LONGEST_ENTRY)],
            addresses: Vec::new(),
        })
    }

    /// Reads the contents of [`Probed::resources`] after a run of this many dispatches.
    pub(crate) fn read(&self, contents: Vec<Vec<u8>>, dispatches: usize) -> Readings {
        let mut readings = Readings::default();
        for ((record, _), bytes) in self.records.iter().zip(contents) {
            match *record {
                Record::Trace(invocation) => {
                    readings.trace = Some(Trace::read(&self.sites, bytes, RECORD_WORDS, invocation))
                }
                Record::Print => {
                    (readings.printed, readings.printing_was_cut) =
                        record::printed(&self.sites, &bytes, RECORD_WORDS, dispatches == 1)
                }
            }
        }
        readings
    }
}
