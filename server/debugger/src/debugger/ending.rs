//! What happens when the run gets to its end.

use std::ops::Range;

use spvasm_grammar::counted;

use super::state::{Debugger, Question};
use crate::debuggee::Result;
use crate::motion::{Event, FAILED_EXPECTATION, Failure, NoteKind, Reason, Stop, Time};

impl Debugger<'_> {
    pub(super) fn reach_end(&mut self, events: &mut Vec<Event>) {
        let time = Time::start_of(self.debuggee.replay.moment());
        let has_stopped_here = self.stop.as_ref().is_some_and(|stop| stop.time == time);
        let expectations = self.judge();
        let mut faults = self.debuggee.replay.faults();
        faults.retain(|caught| !caught.fault.is_warning && !self.triggers.allows(caught));
        if !has_stopped_here {
            for Failure { why, span, .. } in &self.failures {
                let text = format!("an expectation fails: {why}");
                events.push(Event::note(NoteKind::Complaint, text, span.clone()));
            }
            let summary = summary(faults.len(), expectations, self.failures.len());
            events.push(Event::note(NoteKind::Remark, summary, None));
        }

        let mut stop = Stop::new(time, self.focus(), Reason::Step);
        self.stop = Some(stop.clone());
        if let Some(question) = self.question.take() {
            if let Err(why) = self.answer(question) {
                stop.description = Some(why);
                self.arrive(stop, events);
            }
            return;
        }
        let may_stop = !has_stopped_here && !self.never_stops;
        match self.failures.first() {
            Some(failure) if may_stop && self.triggers.stops_on(FAILED_EXPECTATION) => {
                let difference = failure.wrong.as_ref().map(|wrong| &wrong.difference);
                stop.description = Some(difference.unwrap_or(&failure.why).clone());
                stop.reason = Reason::Expectation(Box::new(failure.clone()));
                self.arrive(stop, events);
            }
            failure => {
                events.push(Event::Ended { has_passed: failure.is_none() && faults.is_empty() });
            }
        }
    }

    /// Notes the expectations that fail, and gives the number of all.
    fn judge(&mut self) -> usize {
        let prepared = self.debuggee.prepared;
        let contents = self.debuggee.replay.contents();
        let verdicts = prepared.verdicts(&contents);
        self.failures.clear();
        for (index, verdict) in verdicts.iter().enumerate() {
            let Some(why) = verdict.failure.clone() else { continue };
            let span = if verdict.flag.is_none() { Some(verdict.span.clone()) } else { None };
            self.failures.push(Failure {
                span,
                why,
                wrong: prepared.wrong_value(&contents, index),
            });
        }
        verdicts.len()
    }

    fn answer(&mut self, question: Question) -> Result<()> {
        let bytes = match question {
            Question::Place(path) => return self.find_writer_of_path(&path),
            Question::Failure(bytes) => bytes,
        };
        let is_asked = |failure: &&Failure| match (&bytes, &failure.span) {
            (Some(bytes), Some(span)) => touch(bytes, span),
            (Some(_), None) => false,
            (None, _) => true,
        };
        let failure = self.failures.iter().find(is_asked);
        let failure = failure.ok_or("no such expectation fails on the simulator")?;
        let wrong = failure.wrong.clone().ok_or_else(|| failure.why.clone())?;
        self.find_writer_of_value(&wrong)
    }
}

fn touch(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start <= other.end && other.start <= one.end
}

fn summary(faults: usize, expectations: usize, failures: usize) -> String {
    let mut line = String::from("the run has ended");
    if faults > 0 {
        line += &format!(", with {}", counted(faults, "fault"));
    }
    match failures {
        _ if expectations == 0 => line,
        0 => format!("{line}; {} met", counted(expectations, "expectation")),
        _ => format!("{line}; {failures} of {} failed", counted(expectations, "expectation")),
    }
}
