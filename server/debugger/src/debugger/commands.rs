//! The commands that begin a motion.

use spvasm_run::WrongValue;
use spvasm_script::parse_place;
use spvasm_simulator::stepping::{Activity, Invocation};

use super::state::{Debugger, Start};
use crate::code::{Spot, View};
use crate::debuggee::Result;
use crate::inspect::Frame;
use crate::motion::{Direction, Goal, Reason, Search, StepKind, Stepping, Stop, Time};
use crate::values::{Place, Value};

/// The most steps that can be undone one by one.
const LONGEST_TRAIL: usize = 10_000;

impl<'a> Debugger<'a> {
    /// Begins the run.
    pub fn start(&mut self, start: Start) {
        let from_start = |goal| Search::new(Direction::Forwards, Time::start_of(0), goal);
        self.search = Some(match start {
            Start::Running => from_start(Goal::None).heeding_triggers(),
            Start::AtEntry => {
                from_start(Goal::Entry { view: self.view, dispatch: 0 }).heeding_triggers()
            }
            Start::WithoutStops => {
                self.never_stops = true;
                from_start(Goal::None)
            }
            Start::Asking(question) => {
                self.question = Some(question);
                from_start(Goal::None)
            }
        });
    }

    fn begin(&mut self, search: Search<'a>) {
        self.trail.clear();
        self.search = Some(search);
    }

    /// Goes on until a breakpoint or a fault.
    pub fn resume(&mut self) -> Result<()> {
        let origin = self.stopped()?.time;
        self.begin(Search::new(Direction::Forwards, origin, Goal::None).heeding_triggers());
        Ok(())
    }

    /// Goes back to the last breakpoint or fault, or else to the start.
    pub fn reverse(&mut self) -> Result<()> {
        let origin = self.stopped()?.time;
        let activity = self.debuggee.replay.activity(self.focus());
        self.had_focus_begun = !matches!(activity, Activity::NotStarted | Activity::Absent);
        self.begin(Search::new(Direction::Backwards, origin, Goal::None).heeding_triggers());
        Ok(())
    }

    /// Goes on until the focus is at one of some spots, or until a breakpoint or a fault.
    pub fn run_to(&mut self, spots: Vec<Spot>) -> Result<()> {
        let origin = self.stopped()?.time;
        self.begin(Search::new(Direction::Forwards, origin, Goal::Reach(spots)).heeding_triggers());
        Ok(())
    }

    /// Stops at the next instruction, if a motion is under way.
    pub fn pause(&mut self) {
        let Some(search) = self.search.as_ref().filter(|search| !search.has_found()) else {
            return;
        };
        let origin = search.progress(&self.debuggee);
        self.question = None;
        // An endless loop need not have a line of the source.
        let goal = Goal::Anyone(View::Assembly, Reason::Pause);
        self.begin(Search::new(Direction::Forwards, origin, goal));
    }

    /// Steps an invocation, which becomes the focus. `view` says whether by instruction or by line.
    pub fn step(&mut self, invocation: Invocation, kind: StepKind, view: View) -> Result<()> {
        let mut stop = self.stopped()?.clone();
        let replay = &self.debuggee.replay;
        let has_no_future = replay.activity(invocation) == Activity::Finished
            && replay.dispatch() + 1 == self.debuggee.plan().job.dispatches.len();
        if has_no_future && !replay.is_over() && kind != StepKind::Back {
            let name = self.debuggee.name_of(invocation);
            return Err(format!("{name} has finished; step it back, or choose another"));
        }
        self.move_focus(invocation)?;
        if invocation != stop.invocation || view == View::Assembly {
            stop.hidden_frames = 0;
        }
        let stepping = Stepping::new(&self.debuggee, invocation, kind, view, stop.hidden_frames);
        let here = Stop { invocation, reason: Reason::Step, description: None, ..stop };
        if kind == StepKind::Back {
            let origin = Time::start_of(here.time.moment);
            self.search = Some(match self.trail.pop() {
                Some(earlier) => Search::to(earlier),
                None => Search::new(Direction::Backwards, origin, Goal::Step(stepping)),
            });
            return Ok(());
        }
        self.search = Some(if kind == StepKind::In && here.hidden_frames > 0 {
            Search::to(Stop { hidden_frames: here.hidden_frames - 1, ..here.clone() })
        } else {
            Search::new(Direction::Forwards, here.time, Goal::Step(stepping)).heeding_triggers()
        });
        if self.trail.len() == LONGEST_TRAIL {
            self.trail.remove(0);
        }
        self.trail.push(here);
        Ok(())
    }

    /// Moves the focus. The run stays where it is if the invocation is under way, and otherwise
    /// goes to that one's first instruction.
    pub fn set_focus(&mut self, invocation: Invocation) -> Result<()> {
        let time = self.stopped()?.time;
        self.move_focus(invocation)?;
        let replay = &mut self.debuggee.replay;
        if !replay.stack(invocation).is_empty() {
            self.begin(Search::to(Stop::new(time, invocation, Reason::Step)));
            return Ok(());
        }
        if replay.activity(invocation) == Activity::Absent {
            replay.seek(0, 0);
        }
        let dispatch = replay.dispatch();
        while replay.moment() > 0
            && replay.dispatch() == dispatch
            && replay.activity(invocation) != Activity::NotStarted
        {
            replay.seek(replay.checkpoint_at_or_before(replay.moment() - 1), 0);
        }
        let origin = Time::start_of(replay.moment());
        let goal = Goal::Entry { view: self.view, dispatch };
        self.begin(Search::new(Direction::Forwards, origin, goal).quietly());
        Ok(())
    }

    /// Goes back to the last write of some memory.
    pub fn find_writer(&mut self, place: Place) -> Result<()> {
        let origin = Time::start_of(self.stopped()?.time.moment);
        let goal = Goal::Access { place, writes: true, by: None };
        self.begin(Search::new(Direction::Backwards, origin, goal));
        Ok(())
    }

    /// Goes back to the last write of a value for which an expectation has failed.
    pub fn find_writer_of_value(&mut self, wrong: &WrongValue) -> Result<()> {
        let invocation = self.stopped()?.invocation;
        let address = self.debuggee.resources[wrong.resource] + wrong.offset as u64;
        let value = Value::in_memory(wrong.scalar.into(), invocation, address);
        self.find_writer(self.debuggee.place(invocation, &wrong.path, &value)?)
    }

    /// Goes back to the last write of what an `expect` statement calls by a path.
    pub fn find_writer_of_path(&mut self, path: &str) -> Result<()> {
        let invocation = self.stopped()?.invocation;
        let debuggee = &self.debuggee;
        let as_expected = parse_place(path).ok();
        let place = match as_expected.and_then(|it| debuggee.resource_at(invocation, &it).ok()) {
            Some(value) => debuggee.place(invocation, path, &value)?,
            None => {
                debuggee.place_of(&debuggee.evaluate(&Frame::outside("", invocation), path)?)?
            }
        };
        self.find_writer(place)
    }

    /// Goes back from a race to its earlier access.
    pub fn find_other_party(&mut self) -> Result<()> {
        const NO_RACE: &str = "the run has not stopped at a race";
        let stop = self.stopped()?;
        let Reason::Fault(caught) = &stop.reason else { return Err(NO_RACE.into()) };
        let (other, earlier) = caught.other.zip(caught.earlier).ok_or(NO_RACE)?;
        let place = self.debuggee.place_of_bytes(other, earlier.address, earlier.size)?;
        let goal = Goal::Access { place, writes: earlier.writes, by: Some((other, earlier.site)) };
        self.begin(Search::new(Direction::Backwards, stop.time, goal));
        Ok(())
    }
}
