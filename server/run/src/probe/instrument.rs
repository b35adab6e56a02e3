//! Decides which probes a run needs, and adds them to the module and their buffers to the job.

use rustc_hash::FxHashSet;
use spvasm_grammar::ExecutionModel;
use spvasm_job::{Kind, Resource, Slot};
use spvasm_script::Plan;
use spvasm_semantics::Module;

use super::backend::Probed;
use super::code::Code;
use super::entry::{self, Identity};
use super::loops::{self, LoopChecks};
use super::print::{self, Prints};
use super::record;
use super::recorder::{Buffer, Recorder, Writers};
use super::tracer::Tracer;
use crate::trace::code::{reached, running};

/// Instruments what a plan's entry points reach. Gives the assembly to run, which is the module's
/// own if it needs no probe, and the backend that runs it.
pub fn add(module: Module, plan: &mut Plan) -> (String, Probed) {
    let entries = running(module, &plan.entries);
    let functions = reached(module, &plan.entries);
    let traced = plan.job.trace;
    let prints = print::imports(module).next().is_some();
    let is_compute = entries.iter().all(|entry| entry.model == ExecutionModel::GLCompute);
    let checks_loops = is_compute && loops::exist(module, &functions);
    let mut probed = Probed::default();
    if traced.is_none() && !prints && !checks_loops {
        return (module.db().slice(module.range()), probed);
    }

    let code = &mut Code::new(module);
    let mut variables = Vec::new();
    let mut loop_checks = None;
    if checks_loops {
        let buffer = add_buffer(code, plan, "the check of loops", loops::contents());
        let checks = LoopChecks::new(code, buffer);
        // The probes of a trace are side effects already.
        if traced.is_none() {
            checks.keep_loops(code, &functions);
        }
        variables.extend([checks.buffer.variable.clone(), checks.never.clone()]);
        loop_checks = Some(checks);
        probed.checks_loops = true;
    }
    let identity =
        if prints || traced.is_some() { Some(Identity::new(code, traced)) } else { None };
    if let Some(identity) = &identity {
        variables.extend([identity.invocation.clone(), identity.is_traced.clone()]);
        if prints {
            let buffer = add_buffer(code, plan, "the record of printed messages", record::empty());
            let mut recorder = Recorder::new(buffer, Writers::All);
            probed.prints = Some(Prints::add(code, &mut recorder, &identity.invocation));
            recorder.define_functions(code);
            variables.push(recorder.buffer.variable);
        }
        if traced.is_some() {
            let buffer = add_buffer(code, plan, "the record of the trace", record::empty());
            let is_traced = identity.is_traced.clone();
            let writers = match plan.job.turn {
                Some(turn) => Writers::OneUntil(is_traced, turn),
                None => Writers::One(is_traced),
            };
            let mut recorder = Recorder::new(buffer, writers);
            probed.replay = Some(Tracer::add(code, &mut recorder, &functions));
            if !recorder.keeps_all()
                && let Some(record) = plan.job.resources.last_mut()
            {
                record.bytes = record::empty_of(recorder.rows);
            }
            recorder.define_functions(code);
            variables.push(recorder.buffer.variable);
        }
    }

    let mut wrapped = FxHashSet::default();
    for entry in entries {
        if wrapped.insert(entry.function) {
            entry::wrap(code, entry, identity.as_ref(), loop_checks.as_ref());
        }
    }
    entry::extend_interfaces(code, &variables);
    (code.writer.finish_as_text(), probed)
}

/// Adds a storage buffer to the module and to the job, at the first free binding of set 0.
fn add_buffer(code: &mut Code, plan: &mut Plan, name: &str, bytes: Vec<u8>) -> Buffer {
    let mut slot = Slot { set: 0, binding: 0, element: 0 };
    while plan.interface.variables.iter().any(|it| it.binding == Some((0, slot.binding)))
        || plan.job.resources.iter().any(|it| it.slot == Some(slot))
    {
        slot.binding += 1;
    }
    plan.job.resources.push(Resource {
        name: name.into(),
        slot: Some(slot),
        kind: Kind::Storage,
        bytes,
        addresses: Vec::new(),
    });
    Buffer::new(code, slot.binding)
}
