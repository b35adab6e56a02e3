//! The simulator as a [`Backend`].

use std::num::NonZero;
use std::sync::Arc;
use std::time::Instant;

use spvasm_grammar::Grammar;
use spvasm_job::{ASK_FOR_A_TURN, Backend, Control, Error, Job, Outcome, Progress};
use spvasm_semantics::{Document, Module, Settings};

use crate::compile::compile;
use crate::lanes::MAX_LANES;
use crate::limits;
use crate::memory::Buffer;
use crate::refusal::Refusal;
use crate::report::{self, Names};
use crate::schedule::{self, Ending, Execution, Plan, Supervisor};

/// What reports call the simulator.
pub const NAME: &str = "the simulator";

/// The subgroup size of a job that requires none.
pub const DEFAULT_SUBGROUP_SIZE: u32 = 32;

/// Runs jobs of one valid module on the CPU, and names their faults.
#[derive(Clone)]
pub struct Simulator {
    /// A copy of the module's file, so that the editor can go on changing its own.
    text: Arc<str>,
    grammar: &'static Grammar,
    module_index: usize,
    /// The most threads that it uses. The results do not depend on this.
    pub threads: usize,
    /// How far its run has got.
    pub progress: Progress,
}

impl Simulator {
    /// The simulator of a module that has no errors.
    pub fn new(module: Module<'_>) -> Simulator {
        let file = module.db();
        Simulator {
            text: file.text().into(),
            grammar: module.grammar(),
            module_index: file.modules().take_while(|other| other.id() != module.id()).count(),
            threads: std::thread::available_parallelism().map_or(1, NonZero::get),
            progress: Progress::default(),
        }
    }

    pub(crate) fn document(&self) -> Document {
        Document::new(&self.text, Settings { grammar: self.grammar, ..Settings::default() })
    }

    pub(crate) fn module<'a>(&self, document: &'a Document) -> Module<'a> {
        document.modules().nth(self.module_index).expect("the same text has the same modules")
    }
}

/// Compiles a job.
pub(crate) fn plan(module: Module<'_>, job: &Job) -> Result<Plan, Error> {
    let size = job.subgroup_size.unwrap_or(DEFAULT_SUBGROUP_SIZE) as usize;
    let planned = if size.is_power_of_two() && size <= MAX_LANES {
        compile(module, job, size).and_then(|program| Plan::new(program, job))
    } else {
        Err(Refusal::new(format!(
            "has subgroups of 1, 2, 4 and so on up to {MAX_LANES}, not {size}"
        )))
    };
    planned.map_err(|Refusal { lack, place }| Error::NotSimulated {
        lack,
        span: place.map(|place| module.db().range(place).into()),
    })
}

/// The error of a run that did not get to its end.
pub(crate) fn interrupted(ending: Ending, control: Control) -> Error {
    match ending {
        Ending::Cancelled => Error::Cancelled,
        _ => Error::TooSlow(control.timeout.as_secs_f64()),
    }
}

impl Backend for Simulator {
    fn run(&self, job: &Job, control: Control) -> Result<Outcome, Error> {
        let document = self.document();
        let module = self.module(&document);
        let plan = plan(module, job)?;
        let supervisor = Supervisor::new(control, &self.progress);
        let mut times = Vec::new();
        loop {
            let mut execution = Execution::new(&plan, job);
            let started = Instant::now();
            let ending = schedule::run(&plan, &mut execution, &supervisor, self.threads);
            times.push(started.elapsed().as_secs_f64() * 1000.0);
            match ending {
                Ending::Cancelled | Ending::Timeout => return Err(interrupted(ending, control)),
                Ending::Complete if times.len() < job.rounds as usize => {}
                Ending::Complete | Ending::EndlessLoop => {
                    let names = Names { module, program: &plan.program, job };
                    return Ok(Outcome { times, ..outcome(names, &plan, execution) });
                }
            }
        }
    }
}

pub(crate) fn outcome(names: Names, plan: &Plan, execution: Execution) -> Outcome {
    let Execution { mut buffers, mut log, .. } = execution;
    let job = names.job;
    buffers.truncate(job.resources.len());
    let launches = &plan.launches;
    log.messages.sort_by_key(|message| {
        let [x, y, z] = launches[message.dispatch].invocation(message.agent);
        (message.dispatch, z, y, x)
    });
    let mut notes = Vec::new();
    if log.printing_was_cut {
        notes.push(format!(
            "the printed output was cut short at {} MiB",
            limits::PRINTED_BYTES >> 20
        ));
    }
    if log.trace.is_cut {
        let most = limits::TRACED_SCALARS;
        notes.push(format!("the trace was cut short at {most} values; {ASK_FOR_A_TURN}"));
    }
    let faults = log.faults.iter().map(|it| report::describe(names, &launches[it.dispatch], it));
    Outcome {
        device: NAME.into(),
        contents: buffers.into_iter().map(Buffer::into_bytes).collect(),
        addresses: names.program.resource_addresses(job),
        faults: Some(faults.collect()),
        recording: job.trace.map(|_| report::recording(names, &log.trace)),
        printed: log.messages.into_iter().map(|message| message.text).collect(),
        notes,
        ..Outcome::default()
    }
}
