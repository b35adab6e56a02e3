//! Runs a dispatch's workgroups on several threads, in the hope that they do not communicate.
//!
//! If they do, the buffers are put back and the caller runs them in order. So the result never
//! depends on the number of threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Instant;

use super::execution::{Execution, Plan};
use super::supervisor::{Ending, Supervisor};
use super::workgroup::{Pause, Workgroup};
use crate::execute::Context;
use crate::launch::Launch;
use crate::machine::Log;
use crate::memory::Claims;

/// A thread takes neighbouring workgroups with about this many invocations at a time. They tend to
/// use neighbouring memory, so threads then seldom share a cache line.
const BATCH_INVOCATIONS: usize = 4096;
/// There are at least this many batches for each thread, if there are enough workgroups.
const BATCHES_PER_THREAD: u32 = 16;

/// What the threads share.
struct Shared<'a> {
    plan: &'a Plan,
    launch: &'a Launch,
    execution: &'a Execution,
    supervisor: &'a Supervisor<'a>,
    batch: u32,
    next: AtomicU32,
    /// A thread has found that the dispatch must run in order, or that the caller has given up.
    is_abandoned: AtomicBool,
}

/// Runs the next dispatch, unless it must run on one thread.
pub fn run_dispatch(
    plan: &Plan,
    execution: &mut Execution,
    supervisor: &Supervisor,
    threads: usize,
) -> Option<Ending> {
    let launch = &plan.launches[execution.dispatch];
    let threads = threads.min(launch.workgroups as usize).min(plan.room(launch));
    // Turns are counted across dispatches, so in one log.
    if threads < 2 || execution.log.trace.turn.is_some() {
        return None;
    }
    let mut originals = Vec::new();
    for (buffer, planned) in execution.buffers.iter_mut().zip(&plan.program.buffers) {
        originals.push(if planned.is_written { Some(buffer.words()) } else { None });
        buffer.claims = planned.granule.map(|_| Claims::new(planned.size));
    }

    let largest_batch = (BATCH_INVOCATIONS / launch.invocations).max(1) as u32;
    let shared = Shared {
        plan,
        launch,
        execution,
        supervisor,
        batch: (launch.workgroups / threads as u32 / BATCHES_PER_THREAD).clamp(1, largest_batch),
        next: AtomicU32::new(0),
        is_abandoned: AtomicBool::new(false),
    };
    let (logs, endings): (Vec<Log>, Vec<Option<Ending>>) = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| shared.work())).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).unzip()
    });
    for buffer in &mut execution.buffers {
        buffer.claims = None;
    }

    if endings.contains(&Some(Ending::Cancelled)) {
        return Some(Ending::Cancelled);
    }
    if endings.contains(&None) {
        for (buffer, original) in execution.buffers.iter_mut().zip(originals) {
            if let Some(original) = original {
                buffer.restore(original);
            }
        }
        execution.restart_dispatch(plan);
        return None;
    }
    execution.log.absorb(logs, |agent| launch.geometry.workgroup_of(agent));
    execution.next_dispatch(plan);
    let worst =
        [Ending::EndlessLoop, Ending::Timeout].into_iter().find(|&it| endings.contains(&Some(it)));
    Some(worst.unwrap_or(Ending::Complete))
}

impl Shared<'_> {
    /// One thread's log, and its ending unless the dispatch is abandoned.
    fn work(&self) -> (Log, Option<Ending>) {
        let mut log = Log::default();
        let ending = self.run_batches(&mut log);
        if matches!(ending, None | Some(Ending::Cancelled)) {
            self.is_abandoned.store(true, Relaxed);
        }
        (log, ending)
    }

    fn run_batches(&self, log: &mut Log) -> Option<Ending> {
        let program = &self.plan.program;
        let launch = self.launch;
        let constants = &self.execution.constants;
        let mut context = Context { program, launch, buffers: &self.execution.buffers, log };
        let mut workgroup = Workgroup::new(program, launch, constants);
        loop {
            let first = self.next.fetch_add(self.batch, Relaxed);
            if first >= launch.workgroups {
                return Some(Ending::Complete);
            }
            for index in first..launch.workgroups.min(first + self.batch) {
                workgroup.start(program, launch, constants, index);
                let ending = self.run_workgroup(&mut workgroup, &mut context, index);
                if ending != Some(Ending::Complete) {
                    return ending;
                }
            }
        }
    }

    fn run_workgroup(
        &self,
        workgroup: &mut Workgroup,
        context: &mut Context,
        index: u32,
    ) -> Option<Ending> {
        let started = Instant::now();
        context.log.polled = false;
        loop {
            let mut steps = u64::MAX;
            let is_finished = workgroup.advance(context, &mut steps) == Pause::Finished;
            let may_be_waiting =
                !is_finished && (context.log.polled || workgroup.stuck_since.is_some());
            if may_be_waiting || context.log.communicated || self.is_abandoned.load(Relaxed) {
                return None;
            }
            let done = self.plan.share_done(self.launch.index, index);
            if let Some(interruption) = self.supervisor.check(Instant::now(), started, done) {
                return Some(interruption.ending(|| workgroup.blame_loops(context, false)));
            }
            if is_finished {
                return Some(Ending::Complete);
            }
        }
    }
}
