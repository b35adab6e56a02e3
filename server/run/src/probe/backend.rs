//! Runs an instrumented module on Vulkan, and reads its probes' buffers.

use spvasm_device::Vulkan;
use spvasm_job::{ASK_FOR_A_TURN, Backend, Control, Error, Job, Outcome};

use super::loops;
use super::print::Prints;
use super::record::{MEBIBYTES, Record};
use super::replay::Replay;

/// With more recorded words than this, optimizing takes a driver longer than it saves.
const MOST_OPTIMIZED_WORDS: usize = 200;

/// The probes of a job. Their buffers are its last resources, in the order of these fields.
#[derive(Default)]
pub struct Probed {
    pub checks_loops: bool,
    pub prints: Option<Prints>,
    pub replay: Option<Replay>,
}

impl Backend for Probed {
    fn run(&self, job: &Job, control: Control) -> Result<Outcome, Error> {
        let mut outcome = self.device().run(job, control)?;
        self.read(job, &mut outcome);
        match outcome.stopped.take() {
            // Only a trace has something to show of a run that did not end.
            Some(error) if outcome.recording.is_none() => Err(error),
            stopped => Ok(Outcome { stopped, ..outcome }),
        }
    }
}

impl Probed {
    fn device(&self) -> Vulkan {
        let Some(replay) = &self.replay else { return Vulkan::default() };
        Vulkan {
            watched: 1 + usize::from(self.prints.is_some()),
            compiles_quickly: replay.words() > MOST_OPTIMIZED_WORDS,
        }
    }

    /// Takes the probes' buffers out of an outcome, and puts in what they say.
    fn read(&self, job: &Job, outcome: &mut Outcome) {
        let mut last_buffer = || outcome.contents.pop().expect("each probe has a buffer");
        let cut_short = |what: &str| {
            format!("{what} was cut short, because its record of {MEBIBYTES} MiB is full")
        };
        if let Some(replay) = &self.replay {
            let record = Record::new(&last_buffer());
            let mut recording = match job.turn {
                Some(_) => replay.read_turn(&record),
                None => replay.read(&record),
            };
            if recording.cut {
                outcome.notes.push(format!("{}; {ASK_FOR_A_TURN}", cut_short("the trace")));
            }
            recording.cut |= outcome.stopped.is_some();
            outcome.recording = Some(recording);
        }
        if let Some(prints) = &self.prints {
            let record = Record::new(&last_buffer());
            if record.is_cut() {
                outcome.notes.push(cut_short("the printed output"));
            }
            outcome.printed = prints.read(&record, job.dispatches.len() == 1);
        }
        if self.checks_loops {
            let buffer = last_buffer();
            if outcome.stopped.is_none() && loops::was_cut(&buffer) {
                outcome.stopped = Some(Error::LoopCut { device: outcome.device.clone() });
            }
        }
    }
}

#[test]
fn a_loop_that_the_driver_cut_short_stops_the_run() {
    let probed = Probed { checks_loops: true, ..Probed::default() };
    let stopped = |buffer: Vec<u8>| {
        let mut outcome = Outcome { contents: vec![buffer], ..Outcome::default() };
        probed.read(&Job::default(), &mut outcome);
        outcome.stopped
    };
    let mut buffer = loops::contents();
    assert_eq!(stopped(buffer.clone()), None);
    buffer[0] = 1;
    assert_eq!(stopped(buffer), Some(Error::LoopCut { device: String::new() }));
}
