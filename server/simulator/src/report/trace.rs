//! Sorts a trace by instruction.

use rustc_hash::FxHashMap;
use spvasm_job::Recording;

use super::names::Names;
use crate::machine::Trace;
use crate::program::Action;
use crate::undefined::Datum;

fn defined_bits(datum: &Datum) -> Option<u64> {
    if datum.origin.is_defined() { Some(datum.bits) } else { None }
}

pub fn recording(names: Names, trace: &Trace) -> Recording {
    let Names { module, program, .. } = names;
    let mut recording = Recording { cut: trace.is_cut, ..Recording::default() };
    let mut scalars = trace.scalars.iter();
    let mut current_blocks: FxHashMap<u32, String> = FxHashMap::default();
    for &site in &trace.sites {
        let step = program.step(site);
        let (Some(id), Some(function)) = (step.inst.result(), step.function) else { continue };
        let name = module.spell(id);
        if matches!(step.action, Action::Label) {
            *recording.entered.entry(name.clone()).or_default() += 1;
            let function_code = &program.functions[function as usize];
            let is_first = site.0 - function_code.start.0 == function_code.parameters.len() as u32;
            if let Some(previous) = current_blocks.insert(function, name.clone())
                && !is_first
            {
                recording.branches.insert((previous, name));
            }
            continue;
        }
        let values = recording.values.entry(name).or_default();
        let len = program.result_of(site).map_or(0, |value| value.len as usize);
        for datum in scalars.by_ref().take(len) {
            values.push(defined_bits(datum));
        }
    }
    for (&site, turn) in &trace.turns {
        let step = program.step(site);
        let Some(name) = step.inst.result().map(|id| module.spell(id)) else { continue };
        if matches!(step.action, Action::Label) {
            recording.entered.insert(name, turn.times);
            continue;
        }
        let bits = turn.scalars.iter().map(defined_bits);
        recording.values.insert(name.clone(), bits.collect());
        recording.times.insert(name, turn.times);
    }
    recording
}
