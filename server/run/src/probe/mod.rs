//! Instruments a module, so that the device itself records a trace and the output of `DebugPrintf`.
//!
//! Instrumenting only inserts lines into the text. Within the author's functions they are conversions and calls, which
//! leave every block and so every `OpPhi` as it was; the branches are in the functions that they call.

mod instrument;
mod record;
mod recorder;
mod values;
mod writer;

use spvasm_job::{Backend, Control, Error, Job, Kind, Outcome, Resource, Slot};
use spvasm_script::Plan;
use spvasm_semantics::Module;

use self::record::Site;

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

/// A backend that runs an instrumented module, and reads its records.
pub struct Probed<B> {
    inner: B,
    sites: Vec<Site>,
    /// The records in use, with their bindings in set 0. They are the job's last resources.
    records: Vec<(Record, u32)>,
}

/// Instruments what a plan's entry points reach, and adds the records' buffers to its job. Gives the
/// assembly to run, which is the module's own if there is nothing to record.
pub fn add<B>(module: Module, plan: &mut Plan, inner: B) -> (String, Probed<B>) {
    let variables = &plan.interface.variables;
    let is_free = |binding: &u32| variables.iter().all(|it| it.binding != Some((0, *binding)));
    let trace = plan.job.trace.map(Record::Trace);
    let prints = instrument::prints(module).then_some(Record::Print);
    let records: Vec<_> = trace.into_iter().chain(prints).zip((0..).filter(is_free)).collect();
    let (text, sites) = if records.is_empty() {
        (module.db().slice(module.range()), Vec::new())
    } else {
        instrument::instrument(module, &plan.entries, &records)
    };
    for &(_, binding) in &records {
        plan.job.resources.push(Resource {
            name: "the record of a trace".into(),
            slot: Some(Slot { set: 0, binding, element: 0 }),
            kind: Kind::Storage,
            bytes: vec![0; 4 * (1 + RECORD_WORDS + LONGEST_ENTRY)],
            addresses: Vec::new(),
        });
    }
    (text, Probed { inner, sites, records })
}

impl<B: Backend> Backend for Probed<B> {
    fn run(&self, job: &Job, control: Control) -> Result<Outcome, Error> {
        let mut outcome = self.inner.run(job, control)?;
        let contents = outcome.contents.split_off(job.resources.len() - self.records.len());
        for ((record, _), bytes) in self.records.iter().zip(contents) {
            let (what, is_cut) = match record {
                Record::Trace(_) => {
                    let recording = record::recording(&self.sites, &bytes, RECORD_WORDS);
                    ("the trace", outcome.recording.insert(recording).cut)
                }
                Record::Print => {
                    let sort = job.dispatches.len() == 1;
                    let (printed, is_cut) =
                        record::printed(&self.sites, &bytes, RECORD_WORDS, sort);
                    outcome.printed = printed;
                    ("the printed output", is_cut)
                }
            };
            if is_cut {
                let size = RECORD_WORDS >> 18;
                let note =
                    format!("{what} was cut short, because its record of {size} MiB is full");
                outcome.notes.push(note);
            }
        }
        Ok(outcome)
    }
}
